package astar

import (
	"fmt"
	"image"
	"math"
	"sync/atomic"
)

// Point is a cell of a [Grid]: x runs right and y down from (0, 0).
type Point = image.Point

// Pt is short for Point{X: x, Y: y}.
func Pt(x, y int) Point { return Point{X: x, Y: y} }

// Grid is a rectangle of cells, each a wall or open at some cost. A step costs
// its length times the cost of the cell it enters, unless [Grid.SetEdge] says
// otherwise.
//
// Any number of goroutines may search a Grid at once. An edit needs exclusive
// access, like a write to a map.
type Grid struct {
	level *level
	rules *atomic.Pointer[view] // nil unless made by With
}

// A level is what a grid shares with its views. A load replaces its terrain.
type level struct{ terrain *terrain }

// gridOf returns a level under a view, which may be nil.
func gridOf(l *level, v *view) *Grid {
	g := &Grid{level: l}
	if v != nil {
		g.rules = new(atomic.Pointer[view])
		g.rules.Store(v)
	}
	return g
}

func (g *Grid) terrain() *terrain { return g.level.terrain }

// view returns the grid's rules as they apply to its present terrain, or nil if it has none.
func (g *Grid) view() *view {
	if g.rules == nil {
		return nil
	}
	v := g.rules.Load()
	if v.base != g.terrain() {
		g.rules.CompareAndSwap(v, v.over(g.terrain()))
		return g.rules.Load()
	}
	return v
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
	return gridOf(&level{t}, nil), nil
}

// loadGrid builds a finished map, and does now what its first search would.
func loadGrid(width, height int, moves Moves, cost func(Point) float64) (*Grid, error) {
	g, err := buildGrid(width, height, moves, cost)
	if err == nil {
		err = g.terrain().needRegions(checkpoint{})
	}
	if err == nil && g.terrain().canJump() {
		err = g.terrain().needJumps(checkpoint{})
	}
	return g, err
}

// Bounds returns the rectangle that holds the cells. Its Min is (0, 0).
func (g *Grid) Bounds() image.Rectangle {
	if g == nil || g.level == nil {
		return image.Rectangle{}
	}
	return g.terrain().bounds()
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
	case g.view() != nil:
		return g.view().cost(p)
	}
	return g.terrain().costs[g.terrain().id(p)], nil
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
	t := g.terrain()
	if id, old := t.id(p), t.costs[t.id(p)]; cost != old {
		t.journal.note(t.log, id)
		t.log.note(func(w *watcher) { w.change(price{id, id}, old, cost) })
		t.set(id, math.Abs(cost)) // not -0
		t.repairJumps(cellRect(p))
	}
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

// Clone returns a grid that can be edited without touching g, and may be called
// while g is being searched. The clone of a view is that view of a clone.
// [Landmarks] stay with the grid that made them.
func (g *Grid) Clone() *Grid {
	if g.Bounds().Empty() {
		return nil
	}
	t := g.terrain().clone()
	return gridOf(&level{t}, g.view().over(t))
}

// Estimate is the tightest metric that cannot overestimate on g as it is now,
// allowing for any portals. It makes g a [Heuristic], for a graph of your own
// that wraps the grid and makes no step cheaper.
func (g *Grid) Estimate(from, goal Point) float64 {
	if g.Bounds().Empty() {
		return 0
	}
	t := g.terrain()
	m, a, b := t.moves.metric(), t.moves.positionOf(from), t.moves.positionOf(goal)
	scale, toEntry, fromEntry := t.scale(m), infinity, infinity
	for _, s := range t.portals() {
		toEntry = min(toEntry, float64(scale*m.span(s.entry.gap(a))))
		fromEntry = min(fromEntry, s.cost+float64(scale*m.span(s.exit.gap(b))))
	}
	return min(scale*m.between(a, b), toEntry+fromEntry)
}

func (g *Grid) fitMetric(_ checkpoint, guide *guide[Point]) error {
	g.terrain().fitMetric(guide)
	if guide.shortcuts != nil {
		guide.declared = func(from Point, e Edge[Point]) bool {
			t := g.terrain()
			if !from.In(t.bounds()) || !e.To.In(t.bounds()) {
				return false
			}
			cost := t.edgeCost(t.id(from), t.id(e.To))
			return cost != unset && e.Cost >= cost
		}
	}
	return nil
}

// AppendEdges appends the steps allowed from a cell; a wall has none.
func (g *Grid) AppendEdges(dst []Edge[Point], from Point) []Edge[Point] {
	if !from.In(g.Bounds()) {
		return dst
	}
	var buffer [8]arc
	var arcs []arc
	t := g.terrain()
	if g.view() == nil {
		arcs = t.appendSteps(buffer[:0], t.id(from), false)
	} else {
		arcs = g.view().appendSteps(buffer[:0], from)
	}
	for _, a := range arcs {
		to := from.Add(steps[a.tag&7])
		if direction(a.tag) == byEdge {
			to = t.point(a.to)
		}
		dst = append(dst, Edge[Point]{to, a.cost})
	}
	return dst
}

func (g *Grid) is(other Graph[Point]) bool { return other == Graph[Point](g) }
func (g *Grid) reversible() bool           { return true }
func (g *Grid) size() int                  { return len(g.terrain().costs) }

func (g *Grid) space(scratch *spaces[Point], r *request[Point]) (space[Point], error) {
	scratch.grid.bind(r, g)
	if v := g.view(); v != nil {
		return &scratch.grid, v.shape.checkOn(v.base.moves) // a load may have changed the moves
	}
	return &scratch.grid, nil
}

func (g *Grid) edits() *editLog {
	if g.Bounds().Empty() {
		return nil
	}
	return g.terrain().log
}

func cellRect(p Point) image.Rectangle { return image.Rectangle{Min: p, Max: p.Add(Pt(1, 1))} }

func eachCell(area image.Rectangle, visit func(Point)) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			visit(Pt(x, y))
		}
	}
}
