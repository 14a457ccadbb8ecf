package oracle

import (
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/astar/astar"
)

// Under applies rules by copying, as the package must not. It does not follow later edits.
func (m Model) Under(rules astar.Rules) Model {
	m = m.Clone()
	ground := func(cell point) float64 {
		if cost := m.Cost(cell); cost == inf || rules.Cost == nil {
			return cost
		}
		return rules.Cost(cell, m.Cost(cell))
	}
	closed := func(cell point) bool { return ground(cell) == inf }
	fresh := sync.OnceValue(func() *astar.Grid { return must(m.Grid().With(rules)) })
	unit, under := Model{Costs: make([][]float64, len(m.Costs)), Moves: m.Moves}, map[point][]point{}
	for _, p := range m.Cells() {
		dearest := 0.0
		under[p] = m.Covered(p, rules)
		for _, cell := range under[p] {
			if cell == p || rules.Radius == 0 || closed(cell) {
				dearest = max(dearest, ground(cell))
			}
		}
		if m.fenceAmong(under[p]) {
			dearest = inf
		}
		if rules.Margin > 0 && dearest < inf {
			dearest += float64(rules.MarginCost * max(1-max(m.Clearance(p, closed)-rules.Radius, 0)/rules.Margin, 0))
			if rounded := fresh().Cost(p); Near(rounded+1, dearest+1) { // the last bits are the package's to choose
				dearest = rounded
			}
		}
		unit.Costs[p.Y] = append(unit.Costs[p.Y], dearest)
	}
	// ownStep returns what edges make of a body's step: each cell takes it, and cuts no corner.
	ownStep := func(from, to point) (cost float64, anyOrdinary bool) {
		for j, cell := range under[from] {
			next, pays := under[to][j], rules.Radius == 0 || j == 0
			each, set := m.Links[[2]point{cell, next}]
			if (!set || !pays) && m.Diagonal(from, to) {
				if toll := m.cornerToll(cell, next, false, closed); toll > 0 {
					each = max(each, m.ordinary(from, to, m.Cost(next))+toll)
				}
			}
			if pays || each == inf {
				cost, anyOrdinary = max(cost, each), anyOrdinary || !set
			}
		}
		return cost, anyOrdinary
	}
	bodyStep := func(unit Model, from, to point) float64 {
		if m.Diagonal(from, to) && !unit.cornerOpen(pt(from.X, to.Y), pt(to.X, from.Y)) {
			return inf
		}
		if rules.Radius > 0 {
			if swept := m.swept(from, to, rules.Radius); slices.ContainsFunc(swept, closed) || m.Hex() && m.fenceAmong(swept) {
				return inf
			}
		}
		cost, anyOrdinary := ownStep(from, to)
		if anyOrdinary {
			cost = max(cost, m.ordinary(from, to, unit.Cost(to)))
		}
		return cost
	}
	step := m.cellStep
	if rules.Size > 1 || rules.Radius > 0 {
		step = bodyStep
	}
	positions := unit
	unit.steps = func(from point) []astar.Edge[point] {
		edges := m.edgesWith(positions, from, step)
		for i := 0; rules.Step != nil && i < len(edges); i++ {
			edges[i].Cost = rules.Step(from, edges[i].To, edges[i].Cost)
		}
		return slices.DeleteFunc(edges, func(e astar.Edge[point]) bool { return e.Cost == inf })
	}
	return unit
}

// OneCellRules draws rules for a unit that covers one cell.
func (m Model) OneCellRules(random *rand.Rand) astar.Rules {
	rules := m.RandomRules(random)
	rules.Size = min(rules.Size, 1)
	rules.Radius = min(rules.Radius, 0.5)
	return rules
}

// RandomRules draws rules of every kind that suit the model.
func (m Model) RandomRules(random *rand.Rand) (rules astar.Rules) {
	if period := Pick(random, []int{0, 3, 5, 11, 47, 199}); period > 0 {
		rules.Fixed, rules.Cost = random.IntN(2) == 0, func(p point, cost float64) float64 {
			return cost + []float64{inf, 2.5, 0}[min((p.X*p.X+3*p.Y+2)%period, 2)]
		}
	}
	if period := Pick(random, []int{0, 0, 0, 4, 13, 61}); period > 0 {
		rules.Step = func(from, to point, cost float64) float64 {
			return cost + []float64{inf, 1.25, 0}[min((from.X+5*from.Y*to.X+2*to.Y*to.Y)%period, 2)]
		}
	}
	if random.IntN(3) == 0 {
		rules.Radius = Pick(random, []float64{0.3, 0.5, 0.6, 1, 1.5, 1.7})
	} else if !m.Hex() {
		rules.Size = random.IntN(4)
	}
	if rules.Size <= 1 && random.IntN(3) == 0 {
		rules.Margin, rules.MarginCost = Pick(random, []float64{0.4, 1, 2.3, 5, 1e3}), Pick(random, []float64{0.5, 3})
	}
	return rules
}
