package anyangle

import (
	"image"
	"slices"

	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
)

// This file says what a straight line pays to cross from cell to cell.

// excess returns what a step between neighbours costs beyond the ordinary.
func (l *line) excess(from, to image.Point) float64 {
	t := l.t
	if !t.HasEdges() && !l.view.RulesSteps() || from == to {
		return 0
	}
	if !from.In(t.Bounds()) || !to.In(t.Bounds()) {
		return 0
	}
	cost := t.EdgeCost(t.ID(from), t.ID(to))
	if cost == num.Inf {
		return num.Inf
	}
	d := t.StepBetween(from, to)
	if d == grid.AnyDirection {
		return 0
	}
	ordinary := t.StepCost(d, l.cost(to))
	if !(ordinary < num.Inf) { // the line is stopped by the cell
		return 0
	}
	if cost == grid.Unset {
		cost = ordinary
	}
	if l.view.RulesSteps() && l.cost(from) < num.Inf {
		cost, _ = l.view.StepCost(from, to, cost)
	}
	return max(cost-ordinary, 0)
}

// excessRound returns the greater excess of the two ways round a corner.
func (l *line) excessRound(p, stepX, stepY image.Point) float64 {
	sideX, sideY := p.Add(stepX), p.Add(stepY)
	far := sideX.Add(stepY)
	return max(l.excess(p, sideX)+l.excess(sideX, far), l.excess(p, sideY)+l.excess(sideY, far))
}

// cornerCost returns the excess of passing exactly through a corner; +Inf if that is barred.
func (l *line) cornerCost(p, stepX, stepY image.Point) float64 {
	t := l.t
	id := t.ID(p)
	openX := l.cost(p.Add(stepX)) < num.Inf
	openY := l.cost(p.Add(stepY)) < num.Inf
	if !t.Moves.Passes(openX, openY) && !(l.touches && (openX || openY)) {
		return num.Inf
	}
	// Where there is no diagonal for a Step rule to charge, it charges the way round.
	goesRound := t.Moves == grid.Four || l.view.RulesSteps() && !t.Moves.Passes(openX, openY)
	if !t.NearEdge(id) && goesRound {
		return l.excessRound(p, stepX, stepY)
	}
	if !t.NearEdge(id) {
		return 0
	}

	var around grid.Directions
	if openX {
		around |= grid.DirectionOf(stepX).Bit()
	}
	if openY {
		around |= grid.DirectionOf(stepY).Bit()
	}
	d := grid.DirectionOf(stepX.Add(stepY))
	switch {
	case !t.ClearsFences(id, d, around):
		return num.Inf
	case goesRound: // and Four marks no tolls
		return l.excessRound(p, stepX, stepY)
	case t.EdgeCost(id, id+t.Offsets[d]) != grid.Unset: // the diagonal's own edge overrides a toll
		return 0
	case !l.disc && t.CutsCorner(id, d, around):
		return 0
	}
	return t.Toll(id, d)
}

// excessBetween is excess for cells that may touch only at a corner.
func (l *line) excessBetween(from, to image.Point) float64 {
	step := to.Sub(from)
	if step.X == 0 || step.Y == 0 {
		return l.excess(from, to)
	}
	return l.excess(from, to) + l.cornerCost(from, image.Pt(step.X, 0), image.Pt(0, step.Y))
}

// excessAtRest is excessBetween for a unit that stands where the cells meet, and so
// may go round a corner by either side.
func (l *line) excessAtRest(from, to image.Point) float64 {
	least := l.excessBetween(from, to)
	for _, side := range [2]image.Point{{from.X, to.Y}, {to.X, from.Y}} {
		if l.cost(side) < num.Inf {
			least = min(least, l.excess(from, side)+l.excess(side, to))
		}
	}
	return least
}

// excessAcross returns the most that a square unit's steps among some positions exceed
// the ordinary, going the way of a line.
func (l *line) excessAcross(positions []image.Point, course geom.Position) float64 {
	stepX, stepY := image.Pt(num.Sign(course.X), 0), image.Pt(0, num.Sign(course.Y))
	most := 0.0
	for _, p := range positions {
		for _, step := range [2]image.Point{stepX, stepY} {
			if slices.Contains(positions, p.Add(step)) {
				most = max(most, l.excess(p, p.Add(step)))
			}
		}
	}
	return most
}
