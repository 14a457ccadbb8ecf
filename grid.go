package astar

import (
	"context"
	"fmt"
	"image"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/gridsearch"
)

// Grid is a rectangle of cells, each a wall or open at some cost. A step costs
// its length times the cost of the cell it enters, unless [Grid.SetEdge] says
// otherwise.
//
// Any number of goroutines may search a Grid at once. An edit needs exclusive
// access, like a write to a map.
type Grid struct{ cells grid.Grid }

// inner allows for a nil Grid.
func (g *Grid) inner() *grid.Grid {
	if g == nil {
		return nil
	}
	return &g.cells
}

// loaded wraps a finished map, and precomputes what its first search would otherwise have to.
func loaded(cells *grid.Grid, err error) (*Grid, error) {
	if err != nil {
		return nil, err
	}
	gridsearch.Precompute(cells.Terrain())
	return &Grid{*cells}, nil
}

// Moves says how a unit may step on a [Grid].
type Moves uint8

// The move rules. A diagonal step is √2 long unless UnitDiagonals is added, as
// in Eight|UnitDiagonals.
const (
	Four            Moves = iota + 1 // up, down, left and right
	Eight                            // diagonals too, where both side cells are open
	EightCutCorners                  // a diagonal may pass one wall
	EightSqueeze                     // a diagonal may pass between two walls

	UnitDiagonals Moves = 8 // diagonal steps are 1 long, like a king's in chess
)

// The layouts of hexagons, each with six steps of length 1. The named lines are
// shifted right or down by half a cell, counting from 0.
const (
	HexOddRows Moves = iota + 16
	HexEvenRows
	HexOddColumns
	HexEvenColumns
)

// String returns the rule as it is written in Go.
func (m Moves) String() string { return grid.Moves(m).String() }

// Distance returns the number of steps between two cells on open ground: the range
// of a weapon or a spell. It is 0 if m is not a move rule.
func (m Moves) Distance(a, b Point) int { return grid.Moves(m).Distance(a, b) }

// NewGrid returns a grid of open cells that cost 1. It refuses with [ErrLimit]
// a grid of more than 2^28 cells, or 2^24 on 32-bit platforms and WebAssembly.
func NewGrid(width, height int, moves Moves) (*Grid, error) {
	cells, err := grid.Build(width, height, grid.Moves(moves), func(Point) float64 { return 1 })
	if err != nil {
		return nil, err
	}
	return &Grid{*cells}, nil
}

// GridFromMatrix returns a grid in which the cell at (x, y) costs
// cost(rows[y][x]); +Inf is a wall. The rows must be of one length.
func GridFromMatrix[T any](rows [][]T, moves Moves, cost func(T) float64) (*Grid, error) {
	if cost == nil {
		return nil, errNilCost
	}
	width := 0
	if len(rows) > 0 {
		width = len(rows[0])
	}
	for y, row := range rows {
		if len(row) != width {
			return nil, fmt.Errorf("astar: ragged matrix: row %d has %d cells, but row 0 has %d", y, len(row), width)
		}
	}
	return loaded(grid.Build(width, len(rows), grid.Moves(moves), func(p Point) float64 { return cost(rows[p.Y][p.X]) }))
}

// Bounds returns the rectangle that holds the cells. Its Min is (0, 0).
func (g *Grid) Bounds() image.Rectangle { return g.inner().Bounds() }

// Moves returns the grid's move rule.
func (g *Grid) Moves() Moves { return Moves(g.inner().Moves()) }

// Cost returns the cost of entering p: +Inf for a wall or off the grid, and
// NaN where one of the [Rules] gives an invalid cost.
func (g *Grid) Cost(p Point) float64 { return g.inner().Cost(p) }

// SetCost sets the cost of entering p to zero or more; +Inf makes it a wall.
// The next search repairs what the grid has precomputed around p: there is no
// rebuild to call.
func (g *Grid) SetCost(p Point, cost float64) error { return g.inner().SetCost(p, cost) }

// SetEdge makes the step from one cell to another cost exactly this much, in that
// direction only. Both cells must be open for it to be used.
//
// Between neighbours it replaces the ordinary step: +Inf both ways is a fence, +Inf
// one way is a ledge or a one-way aisle, and a finite cost is a door or a climb.
// Between other cells it adds a portal, stairs or a jump.
//
// A diagonal step cannot be used to dodge an edge on the straight steps beside it. It
// is closed where those are closed, and pays the extra where they are dearer. To
// override that, give the diagonal an edge of its own.
func (g *Grid) SetEdge(from, to Point, cost float64) error {
	if !(cost >= 0) {
		return invalidEdge(from, to, cost)
	}
	return g.inner().SetEdge(from, to, cost)
}

// ClearEdge undoes [Grid.SetEdge] for one direction. It does nothing if no edge is set.
func (g *Grid) ClearEdge(from, to Point) error { return g.inner().ClearEdge(from, to) }

// Clone returns a grid that can be edited without touching g, and may be called
// while g is being searched. The clone of a view is that view of a clone.
// [Landmarks] stay with the grid that made them.
func (g *Grid) Clone() *Grid {
	if g.Bounds().Empty() {
		return nil
	}
	return &Grid{*g.cells.Clone()}
}

// Estimate is the tightest metric that cannot overestimate on g as it is now,
// allowing for any portals. It makes g a [Heuristic], for a graph of your own
// that wraps the grid and makes no step cheaper.
func (g *Grid) Estimate(from, goal Point) float64 { return g.inner().Estimate(from, goal) }

// AppendEdges appends the steps allowed from a cell; a wall has none.
func (g *Grid) AppendEdges(dst []Edge[Point], from Point) []Edge[Point] {
	var room [8]graph.Arc
	for _, step := range g.inner().AppendSteps(room[:0], from) {
		dst = append(dst, Edge[Point]{g.cells.Terrain().EndOf(from, step), step.Cost})
	}
	return dst
}

// Nearest returns the open cell nearest to p, or false if there is none. If p is open,
// that is p itself. Ties go to the first cell, row by row. For the nearest of some
// goals by the cost of the path, use [Searcher.Nearest].
//
// From a wall or from off the grid, it measures in a straight line. From a cell that
// is closed only in this view, as where a robot is too near a wall to fit, it measures
// by the cheapest walk over the grid without the view's rules. So it never moves a
// robot through a wall.
func (g *Grid) Nearest(p Point) (Point, bool) {
	if g.Bounds().Empty() {
		return p, false
	}
	if g.cells.IsOpen(p) {
		return p, true
	}
	if bare := (&Grid{*g.cells.Bare()}); bare.cells.IsOpen(p) {
		return g.nearestByWalking(bare, p)
	}
	return g.cells.NearestOpen(p)
}

func (g *Grid) nearestByWalking(bare *Grid, p Point) (Point, bool) {
	ctx := context.Background()
	s := Searcher[Point]{Graph: bare}
	walk, err := s.Find(ctx, Query[Point]{Starts: []Point{p}, IsGoal: g.cells.IsOpen})
	if err != nil {
		return p, false
	}
	best := walk.Nodes[len(walk.Nodes)-1]
	asNear, _ := s.FieldFrom(ctx, walk.Cost, p) // if this fails, the field is empty
	for cell := range asNear.All() {
		if g.number(cell) < g.number(best) && g.cells.IsOpen(cell) {
			best = cell
		}
	}
	return best, true
}

// Connected reports whether [Search] would find a path from one cell to another.
// To ask whether a tower would seal a route, set its cost, ask, and set it back.
//
// The grid follows its connected components through small edits, so this mostly
// takes constant time. Otherwise it is a greedy search.
func (g *Grid) Connected(from, to Point) bool {
	if !g.inner().IsOpen(from) || !g.inner().IsOpen(to) {
		return false
	}
	connected, known := g.cells.ConnectedByRegions(from, to)
	if known {
		return connected
	}
	s := Searcher[Point]{Graph: g}
	if g.cells.HasModerateCosts() {
		s.Weight = 4
	}
	_, err := s.Search(context.Background(), from, to)
	return err == nil
}
