package grid

import (
	"fmt"
	"image"
	"math"
	"sync/atomic"

	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

// A Grid is a terrain, or a view of one. Its methods do what the public ones say.
// Those that read it allow for a nil or zero one.
type Grid struct {
	level *level
	rules *atomic.Pointer[View] // nil unless made by With
}

// A level is what a grid shares with its views, so that they all see the new
// terrain when a stored grid is loaded into one.
type level struct{ terrain *Terrain }

// gridOf returns the Grid that shows a level through a view, which may be nil.
func gridOf(l *level, v *View) *Grid {
	g := &Grid{level: l}
	if v != nil {
		g.rules = new(atomic.Pointer[View])
		g.rules.Store(v)
	}
	return g
}

func (g *Grid) Terrain() *Terrain { return g.level.terrain }

// View returns the grid's rules as they apply to its present terrain, or nil if it has none.
func (g *Grid) View() *View {
	if g.rules == nil {
		return nil
	}
	v := g.rules.Load()
	if v.base != g.Terrain() { // a load has replaced it
		g.rules.CompareAndSwap(v, v.over(g.Terrain()))
		return g.rules.Load()
	}
	return v
}

// Build asks for the cost of each cell, row by row.
func Build(width, height int, moves Moves, cost func(image.Point) float64) (*Grid, error) {
	t, err := newTerrain(width, height, moves, cost)
	if err != nil {
		return nil, err
	}
	return gridOf(&level{t}, nil), nil
}

// Bounds is empty for a nil or zero grid.
func (g *Grid) Bounds() image.Rectangle {
	if g == nil || g.level == nil {
		return image.Rectangle{}
	}
	return g.Terrain().Bounds()
}

func (g *Grid) Moves() Moves {
	if g.Bounds().Empty() {
		return 0
	}
	return g.Terrain().Moves
}

// Cost is +Inf for a wall or off the grid, and NaN for a bad rule.
func (g *Grid) Cost(p image.Point) float64 {
	cost, _ := g.CheckedCost(p)
	return cost
}

// CheckedCost is Cost with the error of a bad rule.
func (g *Grid) CheckedCost(p image.Point) (float64, error) {
	switch {
	case !p.In(g.Bounds()):
		return num.Inf, nil
	case g.View() != nil:
		return g.View().Cost(p)
	}
	return g.Terrain().Costs[g.Terrain().ID(p)], nil
}

func (g *Grid) SetCost(p image.Point, cost float64) error {
	if err := g.CheckBounds(p, "cell"); err != nil {
		return err
	}
	if !(cost >= 0) {
		return invalidCell(p, cost)
	}
	t := g.Terrain()
	t.set(t.ID(p), math.Abs(cost)) // not -0
	return nil
}

func invalidCell(p image.Point, cost float64) error {
	return fmt.Errorf("%w: cell %v costs %v", fault.ErrInvalidCost, p, cost)
}

// CheckBounds returns an error, which calls p by its role, if p is off the grid.
func (g *Grid) CheckBounds(p image.Point, role string) error {
	if b := g.Bounds(); !p.In(b) {
		return OffTheGrid(p, role, b)
	}
	return nil
}

// Clone of a view is that view of a clone.
func (g *Grid) Clone() *Grid {
	t := g.Terrain().clone()
	return gridOf(&level{t}, g.View().over(t))
}

// Estimate is the tightest metric that cannot overestimate, allowing for any portals.
func (g *Grid) Estimate(from, goal image.Point) float64 {
	if g.Bounds().Empty() {
		return 0
	}
	t := g.Terrain()
	metric := t.Moves.Metric()
	scale := t.scale(metric)
	cheap := t.undercuts()
	warp := cheap.Warp
	a, b := warp.Move(t.Moves.MetricPosition(from)), warp.Move(t.Moves.MetricPosition(goal))
	costTo := func(box geom.Box, p geom.Position) float64 {
		return float64(scale * metric.Span(warp.Shorten(box.Gap(p), box.Extent())))
	}
	// A path that takes portals must reach the entry of one, and come from the exit of one.
	toEntry, fromEntry := num.Inf, num.Inf
	for _, group := range cheap.Portals {
		toEntry = min(toEntry, costTo(group.Entry, a))
		fromEntry = min(fromEntry, group.Cost+costTo(group.Exit, b))
	}
	return min(scale*metric.Span(warp.Shorten(a.GapTo(b), geom.Position{})), toEntry+fromEntry)
}

// AppendSteps appends the steps allowed from a cell. A bad rule shows as a cost of NaN.
func (g *Grid) AppendSteps(dst []graph.Arc, from image.Point) []graph.Arc {
	switch {
	case !from.In(g.Bounds()):
	case g.View() == nil:
		dst = g.Terrain().AppendSteps(dst, g.Terrain().ID(from), false)
	default:
		dst, _ = g.View().appendSteps(dst, from)
	}
	return dst
}

// StepCost returns the cost of one step between cells of the grid, or +Inf.
func (g *Grid) StepCost(from, to image.Point) float64 {
	var room [8]graph.Arc
	least := num.Inf
	for _, a := range g.AppendSteps(room[:0], from) {
		if g.Terrain().EndOf(from, a) == to {
			least = min(least, a.Cost)
		}
	}
	return least
}

// EndOf returns the cell that a step from another leads to.
func (t *Terrain) EndOf(from image.Point, step graph.Arc) image.Point {
	if Direction(step.Tag) == ByEdge {
		return t.Point(step.To)
	}
	return from.Add(Steps[step.Tag&7])
}

// ReplaceWith loads another grid into g, so that its views follow.
func (g *Grid) ReplaceWith(loaded *Grid) {
	if g.level != nil {
		// Views hold the level by its address, so load into it.
		loaded.EditLog().Succeed(g.EditLog())
		*g.level = *loaded.level
		loaded.level = g.level
	}
	*g = *loaded
}

func (g *Grid) IsOpen(p image.Point) bool { return g.Cost(p) < num.Inf }

// WhyBlocked names the cause of a step or a line that is lacking.
func (g *Grid) WhyBlocked(from, to image.Point, lacking string) error {
	if !g.IsOpen(from) {
		return fmt.Errorf("%w: point %v is not open", fault.ErrBlocked, from)
	}
	if v := g.View(); v != nil {
		if _, badRule := v.appendSteps(nil, from); badRule != nil {
			return badRule
		}
	}
	return fmt.Errorf("%w: there is no %s from %v to %v", fault.ErrBlocked, lacking, from, to)
}

// Size returns how many cell numbers there are, with those of the border.
func (g *Grid) Size() int { return len(g.Terrain().Costs) }

func (g *Grid) EditLog() *editlog.Log {
	if g.Bounds().Empty() {
		return nil
	}
	return g.Terrain().Log
}

func OffTheGrid(p image.Point, role string, b image.Rectangle) error {
	return fmt.Errorf("%w: %s %v is off the %d×%d grid", fault.ErrOutOfBounds, role, p, b.Dx(), b.Dy())
}

// Bare returns g under no rules.
func (g *Grid) Bare() *Grid { return gridOf(g.level, nil) }

// DiagonalsMayCross reports whether two steps may pass through one corner.
func (g *Grid) DiagonalsMayCross() bool {
	t := g.Terrain()
	return !t.Moves.Hex() && (t.Moves != Four || t.HasEdges())
}
