package astar

import (
	"fmt"
	"image"
	"math"
	"sync/atomic"

	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

// A cellGrid is a terrain, or a view of one. Its methods do what the public ones say.
// Those that read it allow for a nil or zero one.
type cellGrid struct {
	level *level
	rules *atomic.Pointer[view] // nil unless made by With
}

// A level is what a grid shares with its views, so that they all see the new
// terrain when a stored grid is loaded into one.
type level struct{ terrain *terrain }

// gridOf returns the Grid that shows a level through a view, which may be nil.
func gridOf(l *level, v *view) *cellGrid {
	g := &cellGrid{level: l}
	if v != nil {
		g.rules = new(atomic.Pointer[view])
		g.rules.Store(v)
	}
	return g
}

func (g *cellGrid) terrain() *terrain { return g.level.terrain }

// view returns the grid's rules as they apply to its present terrain, or nil if it has none.
func (g *cellGrid) view() *view {
	if g.rules == nil {
		return nil
	}
	v := g.rules.Load()
	if v.base != g.terrain() { // a load has replaced it
		g.rules.CompareAndSwap(v, v.over(g.terrain()))
		return g.rules.Load()
	}
	return v
}

// buildGrid asks for the cost of each cell, row by row.
func buildGrid(width, height int, moves gridMoves, cost func(Point) float64) (*cellGrid, error) {
	t, err := newTerrain(width, height, moves, cost)
	if err != nil {
		return nil, err
	}
	return gridOf(&level{t}, nil), nil
}

// Bounds is empty for a nil or zero grid.
func (g *cellGrid) Bounds() image.Rectangle {
	if g == nil || g.level == nil {
		return image.Rectangle{}
	}
	return g.terrain().bounds()
}

func (g *cellGrid) Moves() gridMoves {
	if g.Bounds().Empty() {
		return 0
	}
	return g.terrain().moves
}

// Cost is +Inf for a wall or off the grid, and NaN for a bad rule.
func (g *cellGrid) Cost(p Point) float64 {
	cost, _ := g.checkedCost(p)
	return cost
}

// checkedCost is Cost with the error of a bad rule.
func (g *cellGrid) checkedCost(p Point) (float64, error) {
	switch {
	case !p.In(g.Bounds()):
		return num.Inf, nil
	case g.view() != nil:
		return g.view().cost(p)
	}
	return g.terrain().costs[g.terrain().id(p)], nil
}

func (g *cellGrid) SetCost(p Point, cost float64) error {
	if err := g.checkBounds(p, "cell"); err != nil {
		return err
	}
	if !(cost >= 0) {
		return invalidCell(p, cost)
	}
	t := g.terrain()
	t.set(t.id(p), math.Abs(cost)) // not -0
	return nil
}

func invalidCell(p Point, cost float64) error {
	return fmt.Errorf("%w: cell %v costs %v", fault.ErrInvalidCost, p, cost)
}

// checkBounds returns an error, which calls p by its role, if p is off the grid.
func (g *cellGrid) checkBounds(p Point, role string) error {
	if b := g.Bounds(); !p.In(b) {
		return offTheGrid(p, role, b)
	}
	return nil
}

// Clone of a view is that view of a clone.
func (g *cellGrid) Clone() *cellGrid {
	t := g.terrain().clone()
	return gridOf(&level{t}, g.view().over(t))
}

// Estimate is the tightest metric that cannot overestimate, allowing for any portals.
func (g *cellGrid) Estimate(from, goal Point) float64 {
	if g.Bounds().Empty() {
		return 0
	}
	t := g.terrain()
	metric := t.moves.metric()
	scale := t.scale(metric)
	cheap := t.undercuts()
	a, b := cheap.Warp.Move(t.moves.positionOf(from)), cheap.Warp.Move(t.moves.positionOf(goal))
	// A path that takes portals must reach the entry of one, and come from the exit of one.
	toEntry, fromEntry := num.Inf, num.Inf
	for _, group := range cheap.Portals {
		toEntry = min(toEntry, float64(scale*metric.Span(group.Entry.Gap(a))))
		fromEntry = min(fromEntry, group.Cost+float64(scale*metric.Span(group.Exit.Gap(b))))
	}
	return min(scale*metric.Between(a, b), toEntry+fromEntry)
}

// appendSteps appends the steps allowed from a cell. A bad rule shows as a cost of NaN.
func (g *cellGrid) appendSteps(dst []graph.Arc, from Point) []graph.Arc {
	switch {
	case !from.In(g.Bounds()):
	case g.view() == nil:
		dst = g.terrain().appendSteps(dst, g.terrain().id(from), false)
	default:
		dst, _ = g.view().appendSteps(dst, from)
	}
	return dst
}

// stepCost returns the cost of one step between cells of the grid, or +Inf.
func (g *cellGrid) stepCost(from, to Point) float64 {
	var room [8]graph.Arc
	least := num.Inf
	for _, a := range g.appendSteps(room[:0], from) {
		if g.terrain().endOf(from, a) == to {
			least = min(least, a.Cost)
		}
	}
	return least
}

// endOf returns the cell that a step from another leads to.
func (t *terrain) endOf(from Point, step graph.Arc) Point {
	if direction(step.Tag) == byEdge {
		return t.point(step.To)
	}
	return from.Add(steps[step.Tag&7])
}

// replaceWith loads another grid into g, so that its views follow.
func (g *cellGrid) replaceWith(loaded *cellGrid) {
	if g.level != nil {
		// Views hold the level by its address, so load into it.
		loaded.editLog().Succeed(g.editLog())
		*g.level = *loaded.level
		loaded.level = g.level
	}
	*g = *loaded
}

func (g *cellGrid) isOpen(p Point) bool { return g.Cost(p) < num.Inf }

// whyBlocked names the cause of a step or a line that is lacking.
func (g *cellGrid) whyBlocked(from, to Point, lacking string) error {
	if !g.isOpen(from) {
		return fmt.Errorf("%w: point %v is not open", fault.ErrBlocked, from)
	}
	if v := g.view(); v != nil {
		if _, badRule := v.appendSteps(nil, from); badRule != nil {
			return badRule
		}
	}
	return fmt.Errorf("%w: there is no %s from %v to %v", fault.ErrBlocked, lacking, from, to)
}

// size returns how many cell numbers there are, with those of the border.
func (g *cellGrid) size() int { return len(g.terrain().costs) }

func (g *cellGrid) editLog() *editlog.Log {
	if g.Bounds().Empty() {
		return nil
	}
	return g.terrain().log
}

func offTheGrid(p Point, role string, b image.Rectangle) error {
	return fmt.Errorf("%w: %s %v is off the %d×%d grid", fault.ErrOutOfBounds, role, p, b.Dx(), b.Dy())
}

// bare returns g under no rules.
func (g *cellGrid) bare() *cellGrid { return gridOf(g.level, nil) }

// diagonalsMayCross reports whether two steps may pass through one corner.
func (g *cellGrid) diagonalsMayCross() bool {
	t := g.terrain()
	return !t.moves.hex() && (t.moves != gridFour || t.hasEdges())
}
