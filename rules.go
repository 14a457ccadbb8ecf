package astar

import "github.com/astar/astar/internal/grid"

// Rules adapt a shared [Grid] to one unit or one query. They can only raise a
// cost or close a cell, so any heuristic that is safe on the grid stays safe.
type Rules struct {
	// Cost, if set, is given an open cell and its cost, and returns that cost
	// or more; +Inf closes the cell. Less, or NaN, gives [ErrInvalidCost]. Its
	// answers may change between searches but not during one.
	Cost func(p Point, cost float64) float64

	// Fixed says that Cost depends only on its arguments. The view then
	// remembers its answers and is as fast as a grid of its own, so keep it
	// rather than make one for each search.
	Fixed bool

	// Step, if set, is given a step that the grid allows and its cost, and returns that
	// cost or more; +Inf forbids it. It suits heights, zones of control and occupied
	// cells. Because it charges for moves and not for cells, a unit is never blocked by
	// the cell that it stands on.
	//
	// It is applied after all the other rules, and to edges from SetEdge too. Fixed does
	// not apply to it: each search asks it anew.
	Step func(from, to Point, cost float64) float64

	// Size is the side of a square unit in cells; 0 means 1. The unit's
	// position is its top left cell. It needs every cell it covers to be open,
	// and pays for the dearest.
	Size int

	// Radius makes the unit a disc about the centre of its cell, in cells. It
	// may touch but never overlap a closed cell or the edge of the grid, standing
	// or moving, and pays for the cell under its centre.
	//
	// For a diagonal step, the move rule asks whether a square or a disc could
	// stand on the cells at either side.
	Radius float64

	// Margin and MarginCost keep a unit away from walls. A cell where the unit would touch
	// a wall costs MarginCost more, and that falls to nothing at a gap of Margin cells. To
	// be exact, the extra is MarginCost·(1 − d/Margin) while that is positive. Here d is
	// the distance from the cell's centre to the nearest closed cell or the edge of the
	// grid, less Radius. Fences do not count.
	//
	// Both must be above 0 to have any effect. A unit with a Size above 1 cannot have a
	// margin.
	Margin, MarginCost float64
}

// With returns a view of g under r, in O(1). The view shares g's cells, so an edit to
// either shows in both. On a view of a view, both Cost functions apply in turn, as do
// both Step functions, and the larger Size, Radius, Margin and MarginCost count.
//
// The first search with a given Size, Radius or Margin works out where the unit fits
// and at what cost, which takes as much memory as the grid. The grid keeps the results
// for the shapes in use, shares them among its views, and updates them locally
// after an edit.
func (g *Grid) With(r Rules) (*Grid, error) {
	if g.Bounds().Empty() {
		return nil, errNilGraph
	}
	view, err := g.cells.With(grid.Rules(r))
	switch {
	case err != nil:
		return nil, err
	case view == &g.cells:
		return g, nil
	}
	return &Grid{*view}, nil
}
