package anyangle

import (
	"cmp"
	"image"
	"math"

	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

// This file follows straight lines over a grid, for line of sight and the cost of a line.

// Lines is a grid on which a unit may go straight from any cell to any other.
type Lines struct{ *grid.Grid }

func (g Lines) LineOfSight(a, b image.Point) bool {
	_, clear := g.lineCost(a, b)
	return clear
}

// LineCost adds up the legs between some waypoints.
func (g Lines) LineCost(points []image.Point) float64 {
	total := 0.0
	for i, p := range points {
		cost, _ := g.legCost(points[max(i-1, 0)], p)
		total += cost
	}
	return total
}

// legCost returns the cost of one leg, and whether it goes by an edge.
func (g Lines) legCost(a, b image.Point) (cost float64, isEdge bool) {
	cost, _ = g.lineCost(a, b)
	if !g.IsOpen(a) || !g.IsOpen(b) {
		return cost, false
	}
	t := g.withEdges()
	set := t.EdgeCost(t.ID(a), t.ID(b))
	if set == grid.Unset {
		return cost, false
	}
	if v := g.View(); v != nil {
		set, _ = v.StepCost(a, b, set)
	}
	// An edge replaces the step to a neighbour, but a portal competes with the line.
	takesEdge := t.Adjacent(a, b) || set <= cost
	if !takesEdge {
		return cost, false
	}
	if !g.hasStep(a, b) {
		return num.Inf, true
	}
	return set, true
}

// lineCost is sweepCost, but also lets a big or round unit make a straight run of
// steps that the move rule allows, even if its body then cuts a corner.
func (g Lines) lineCost(a, b image.Point) (cost float64, clear bool) {
	cost, clear = g.sweepCost(a, b)
	if clear || !g.IsOpen(a) || !g.IsOpen(b) {
		return cost, clear
	}
	v := g.View()
	if v == nil || v.Shape.Point() {
		return cost, false
	}
	t := g.withEdges()
	if !isRunOfSteps(t, a, b) {
		return num.Inf, false
	}
	if v.Shape.Radius > 0 && !g.hasEveryStep(a, b) {
		return num.Inf, false
	}
	run := line{t: t, view: v, grid: g.Grid, a: a, b: b}
	return run.walk()
}

// isRunOfSteps reports whether the line between two cells is one step or, on
// squares, runs along a row, a column or a diagonal.
func isRunOfSteps(t *grid.Terrain, a, b image.Point) bool {
	dx, dy := num.Abs(b.X-a.X), num.Abs(b.Y-a.Y)
	aligned := dx == 0 || dy == 0 || dx == dy
	return t.Adjacent(a, b) || aligned && !t.Moves.Hex()
}

// hasEveryStep reports whether the unit may take each of a run of steps.
func (g Lines) hasEveryStep(a, b image.Point) bool {
	step := image.Pt(cmp.Compare(b.X, a.X), cmp.Compare(b.Y, a.Y))
	for p := a; p != b; p = p.Add(step) {
		if !g.hasStep(p, p.Add(step)) {
			return false
		}
	}
	return true
}

func (g Lines) hasStep(from, to image.Point) bool {
	return g.StepCost(from, to) < num.Inf
}

// withEdges returns the terrain that holds the unit's own edges.
func (g Lines) withEdges() *grid.Terrain {
	if !g.Terrain().HasEdges() {
		return g.Terrain()
	}
	t, _ := g.Settled(task.Checkpoint{}) // a bad rule shows in the costs
	return t
}

// sweepCost returns the cost of moving the whole unit along a line, and whether
// it can be done.
func (g Lines) sweepCost(a, b image.Point) (cost float64, clear bool) {
	if !g.IsOpen(a) || !g.IsOpen(b) {
		return num.Inf, false
	}
	l := g.lineOf(a, b)
	if l.disc && !l.isSingleStep() && !l.clearsDisc(l.t.Moves.Centre(a), l.t.Moves.Centre(b)) {
		return num.Inf, false
	}
	return l.walk()
}

// lineOf returns the line between two cells, as the grid's unit takes it.
func (g Lines) lineOf(a, b image.Point) line {
	v := g.View()
	l := line{t: g.Terrain(), view: v, grid: g.Grid, a: a, b: b}
	switch {
	case v == nil:
		l.costs = l.t.Costs
		return l
	case v.Shape.Size > 1:
		l.t = g.withEdges()
		l.square = true
	case v.Shape.Radius > 0:
		l.disc = true
	}
	if ready := v.Ready(); ready != nil {
		l.costs = ready.Costs
	}
	return l
}

// cost returns what the unit pays on a cell of the line.
func (l *line) cost(p image.Point) float64 {
	var cost float64
	if l.costs != nil && p.In(l.t.Bounds()) {
		cost = l.costs[l.t.ID(p)]
	} else if !l.disc || l.view.Shape.HasMargin() {
		cost = l.grid.Cost(p)
	} else {
		cost = num.Inf
	}
	if cost != num.Inf || !l.disc {
		return cost
	}
	// A disc pays for the cell under its centre. It may fit on the line, though not at the middle of that cell.
	return l.view.GroundCost(p) + l.view.Shape.MarginAt(0)
}

// isSingleStep reports whether the line is a step that a disc's layer already shows to be clear.
func (l *line) isSingleStep() bool {
	if l.costs == nil || l.t.HasEdges() {
		return false
	}
	t := l.view.Ready()
	d := t.StepBetween(l.a, l.b)
	return d != grid.AnyDirection && d.In(t.Exits(t.ID(l.a)))
}

// A line joins the centres of two open cells of a terrain.
type line struct {
	t    *grid.Terrain
	view *grid.View // or nil
	a, b image.Point

	grid  *grid.Grid
	costs []float64 // the grid's, by cell number, if they can be read directly

	// The cells are the positions of a square unit. Between positions, it covers
	// all that it would at any of them.
	square bool
	// The line is the track of a disc, which cannot cut a corner to avoid a toll.
	disc bool
	// The line may touch the corner of a wall, whatever the move rule.
	touches bool
}

// walk returns the cost of the line, and whether it is clear.
func (l *line) walk() (cost float64, clear bool) {
	if l.t.Moves.Hex() {
		return l.walkHexagons()
	}
	return l.walkSquares()
}

// walkSquares visits the cells under a line. Progress along it is counted in
// whole ticks, so that a corner is hit or missed exactly.
func (l *line) walkSquares() (cost float64, clear bool) {
	a, b := l.a, l.b
	dx, dy := int64(num.Abs(b.X-a.X)), int64(num.Abs(b.Y-a.Y))
	stepX, stepY := image.Pt(cmp.Compare(b.X, a.X), 0), image.Pt(0, cmp.Compare(b.Y, a.Y))
	halfColumn, halfRow := max(dy, 1), max(dx, 1) // the ticks to cross half a cell
	end := 2 * halfColumn * halfRow
	lengthOfTick := geom.Euclidean.Distance(a, b) / float64(end)

	// The ticks at which the line enters the next column and the next row.
	nextX, nextY := halfColumn, halfRow
	if l.square { // which reaches the next position only after a whole cell
		nextX, nextY = 2*nextX, 2*nextY
	}
	if dx == 0 {
		nextX = end + 1
	}
	if dy == 0 {
		nextY = end + 1
	}

	var total num.Label
	p := a
	for tick := int64(0); tick < end; {
		leave := min(nextX, nextY, end)
		to := p
		if nextX == leave {
			to = to.Add(stepX)
			nextX += 2 * halfColumn
		}
		if nextY == leave {
			to = to.Add(stepY)
			nextY += 2 * halfRow
		}
		here := l.cost(p)
		excess := l.excess(p, to)
		if l.square {
			here = max(here, l.cost(p.Add(stepX)), l.cost(p.Add(stepY)), l.cost(p.Add(stepX).Add(stepY)))
			excess = max(excess, l.excessRound(p, stepX, stepY))
		} else if to.X != p.X && to.Y != p.Y {
			excess += l.cornerCost(p, stepX, stepY)
		}
		if !(here < num.Inf && excess < num.Inf) {
			return num.Inf, false
		}
		total = total.Plus(float64(float64(leave-tick)*lengthOfTick*here) + excess)
		if total.G == num.Inf {
			total.Carry = 0 // an overflow leaves NaN there
		}
		p = to
		tick = leave
	}
	return total.G, true
}

// walkHexagons visits the hexagons under a line: one at a time, or two where it
// runs along the side that they share. A single one is held as a pair of the same.
func (l *line) walkHexagons() (cost float64, clear bool) {
	m := l.t.Moves
	length := geom.Euclidean.Between(m.Centre(l.a), m.Centre(l.b))
	here := [2]image.Point{l.a, l.a}
	for done := 0.0; done < 1; {
		_, leave := l.within(m.Doubled(here[0]))
		dearest := max(l.cost(here[0]), l.cost(here[1]))

		// Find the neighbours in which the line carries on.
		next := here
		found := 0
		excess := 0.0
		for _, step := range grid.HexSteps {
			hexagon := m.Doubled(here[0]).Add(step)
			enter, end := l.within(hexagon)
			carriesOn := enter <= leave && leave < end
			if !carriesOn || found == len(next) {
				continue
			}
			p := m.Undoubled(hexagon)
			if found == 0 {
				next[0] = p
			}
			next[1] = p
			found++
			excess = max(excess, l.excess(here[0], p), l.excess(here[1], p))
		}

		if !(dearest < num.Inf && excess < num.Inf) {
			return num.Inf, false
		}
		cost += float64((leave-done)*length*dearest) + excess
		here = next
		done = leave
	}
	return cost, true
}

// within returns the part of the line, from 0 to 1, that lies in a hexagon given
// in doubled coordinates. Equal fractions give equal floats, so corners and sides
// are met exactly.
func (l *line) within(hexagon image.Point) (enter, leave float64) {
	m := l.t.Moves
	start := m.Doubled(l.a).Sub(hexagon)
	course := m.Doubled(l.b).Sub(m.Doubled(l.a))
	enter, leave = 0, 1
	// Clip the line to each pair of opposite sides, which lie at ±2 along their normal.
	for _, normal := range [3]image.Point{{X: 2}, {X: 1, Y: 3}, {X: 1, Y: -3}} {
		at := float64(normal.X*start.X + normal.Y*start.Y)
		rate := float64(normal.X*course.X + normal.Y*course.Y)
		if rate != 0 {
			first, second := (-2-at)/rate, (2-at)/rate
			enter = max(enter, min(first, second))
			leave = min(leave, max(first, second))
		} else if math.Abs(at) > 2 {
			return 1, 0
		}
	}
	return enter, leave
}
