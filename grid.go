package astar

import (
	"fmt"
	"image"
)

// Point is a cell of a [Grid]: x runs right and y down from (0, 0).
type Point = image.Point

// Pt is short for Point{X: x, Y: y}.
func Pt(x, y int) Point { return Point{X: x, Y: y} }

// Grid is a rectangle of cells, each a wall or open at some cost. A step costs
// its length times the cost of the cell it enters.
//
// Any number of goroutines may search a Grid at once. An edit needs exclusive
// access, like a write to a map.
type Grid struct {
	terrain *terrain
	rules   *rules // nil unless made by With
}

// NewGrid returns a grid of open cells that cost 1. It refuses with [ErrLimit]
// a grid of more than 2^28 cells, or 2^24 on 32-bit platforms and WebAssembly.
func NewGrid(width, height int, moves Moves) (*Grid, error) {
	return buildGrid(width, height, moves, func(Point) float64 { return 1 })
}

// GridFromMatrix returns a grid in which the cell at (x, y) costs
// cost(rows[y][x]); +Inf is a wall. The rows must be of one length.
func GridFromMatrix[T any](rows [][]T, moves Moves, cost func(T) float64) (*Grid, error) {
	if cost == nil {
		return nil, errNilCost
	}
	width := 0
	for y, row := range rows {
		if width = len(rows[0]); len(row) != width {
			return nil, fmt.Errorf("astar: ragged matrix: row %d has %d cells, but row 0 has %d", y, len(row), width)
		}
	}
	return loadGrid(width, len(rows), moves, func(p Point) float64 { return cost(rows[p.Y][p.X]) })
}

func buildGrid(width, height int, moves Moves, cost func(Point) float64) (*Grid, error) {
	t, err := newTerrain(width, height, moves, cost)
	if err != nil {
		return nil, err
	}
	return &Grid{terrain: t}, nil
}

// loadGrid builds a finished map, and does now what its first search would.
func loadGrid(width, height int, moves Moves, cost func(Point) float64) (*Grid, error) {
	g, err := buildGrid(width, height, moves, cost)
	if err == nil {
		g.terrain.needRegions()
		if g.terrain.canJump() {
			g.terrain.needJumps()
		}
	}
	return g, err
}

// Bounds returns the rectangle that holds the cells. Its Min is (0, 0).
func (g *Grid) Bounds() image.Rectangle {
	if g == nil || g.terrain == nil {
		return image.Rectangle{}
	}
	return image.Rectangle{Max: Pt(g.terrain.width, g.terrain.height)}
}

// Cost returns the cost of entering p: +Inf for a wall or off the grid, and
// NaN where one of the [Rules] gives an invalid cost.
func (g *Grid) Cost(p Point) float64 {
	cost, _ := g.cost(p)
	return cost
}

func (g *Grid) cost(p Point) (float64, error) {
	switch {
	case !p.In(g.Bounds()):
		return infinity, nil
	case g.rules != nil:
		return g.rules.cost(g.terrain, p)
	}
	return g.terrain.costs[g.terrain.id(p)], nil
}

// SetCost sets the cost of entering p to zero or more; +Inf makes it a wall.
// What the grid has precomputed is repaired around p: there is no rebuild to
// call.
func (g *Grid) SetCost(p Point, cost float64) error {
	if err := g.checkBounds(p, "cell"); err != nil {
		return err
	}
	if !(cost >= 0) {
		return invalidCell(p, cost)
	}
	g.terrain.set(g.terrain.id(p), cost)
	return nil
}

func invalidCell(p Point, cost float64) error {
	return fmt.Errorf("%w: cell %v costs %v", ErrInvalidCost, p, cost)
}

func (g *Grid) checkBounds(p Point, role string) error {
	if b := g.Bounds(); !p.In(b) {
		return fmt.Errorf("%w: %s %v is off the %d×%d grid", ErrOutOfBounds, role, p, b.Dx(), b.Dy())
	}
	return nil
}

// Estimate is the tightest metric that cannot overestimate on g as it is now.
// It makes g a [Heuristic], for a graph of your own that wraps the grid and
// makes no step cheaper.
func (g *Grid) Estimate(from, goal Point) float64 {
	if g.Bounds().Empty() {
		return 0
	}
	m := g.terrain.moves.metric()
	return g.terrain.scale(m) * m.Estimate(from, goal)
}

// AppendEdges appends the steps allowed from a cell; a wall has none.
func (g *Grid) AppendEdges(dst []Edge[Point], from Point) []Edge[Point] {
	if g.Cost(from) == infinity {
		return dst
	}
	var buffer [8]arc
	arcs, _ := g.appendSteps(buffer[:0], g.terrain.id(from), false) // a bad rule shows as NaN
	for _, a := range arcs {
		dst = append(dst, Edge[Point]{from.Add(steps[a.direction]), a.cost})
	}
	return dst
}

func (g *Grid) is(other Graph[Point]) bool { return other == Graph[Point](g) }
func (g *Grid) size() int                  { return len(g.terrain.costs) }
func (g *Grid) space(scratch *spaces[Point], r *request[Point]) (space[Point], error) {
	scratch.grid.gridSetup = gridSetup{request: r, grid: g, t: g.terrain, unit: g.terrain.costRanges.all().least}
	return &scratch.grid, nil
}

func (g *Grid) edits() *history {
	if g.Bounds().Empty() {
		return nil
	}
	return &g.terrain.history
}
