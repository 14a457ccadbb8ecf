package grid

import (
	"cmp"
	"image"
	"math"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

// RuleMemo remembers for one search what a view's rules said, so that they are
// asked once about each cell.
type RuleMemo struct {
	view      *View
	plain     bool        // the unit covers one cell and keeps no margin
	Settled   *Terrain    // under the Fixed rules, once surveyed
	positions costMemo    // what it costs the unit to stand on a cell
	cells     costMemo    // what each cell costs, for a unit that covers several
	touched   graph.IDSet // the positions whose cost the rules may have changed
	fault     *error      // the search's first
}

type costMemo struct {
	costs []float64
	known graph.IDSet
}

func (m *costMemo) reset(size int) {
	m.costs = container.Extend(m.costs, size)
	m.known.Reset()
	m.known.Reserve(size)
}

// put stores a cost that was not known.
func (m *costMemo) put(id int32, cost float64) {
	m.costs[id] = cost
	m.known.AddNew(id)
}

func (m *RuleMemo) Reset(v *View, fault *error) {
	size := len(v.base.Costs)
	m.view = v
	m.plain = v.Shape.plain()
	m.Settled = nil
	m.fault = fault
	m.touched.Reset()
	m.touched.Reserve(size)
	m.positions.reset(size)
	if !m.plain {
		m.cells.reset(size)
	}
}

// Release lets go of the view.
func (m *RuleMemo) Release() {
	m.view = nil
	m.Settled = nil
}

// Known returns the costs of the positions, of which only those asked about are set.
func (m *RuleMemo) Known() []float64 { return m.positions.costs }

// Cost returns what it costs the unit to stand on a cell; +Inf after a fault.
func (m *RuleMemo) Cost(id int32) float64 {
	if !m.positions.known.Has(id) {
		m.learn(id, m.settledCost(id))
	}
	return m.positions.costs[id]
}

// settledCost returns a cell's cost under the Fixed rules, or NaN if not yet known.
func (m *RuleMemo) settledCost(id int32) float64 {
	if m.Settled == nil {
		return math.NaN()
	}
	return m.Settled.Costs[id]
}

// learn asks about a position, given its cost under the Fixed rules.
func (m *RuleMemo) learn(id int32, settled float64) {
	v := m.view
	var cost float64
	var err error
	if p := v.base.Point(id); m.plain {
		cost, err = v.cellCost(p)
	} else {
		cost, err = v.top().body.cost(v.base, p, m.Dearest)
	}
	m.note(id, cost, settled, err)
}

func (m *RuleMemo) note(id int32, cost, settled float64, err error) {
	if cost != settled {
		m.touched.Add(id)
	}
	if err != nil {
		cost = num.Inf
		*m.fault = cmp.Or(*m.fault, err)
	}
	m.positions.put(id, cost)
}

// CostFrom is cost for a caller that has the cell's place and its cost under the Fixed
// rules at hand. It is made for the long runs of cells that the rules leave alone, where
// the general bookkeeping would take several times as long as a simple rule.
func (m *RuleMemo) CostFrom(id int32, p image.Point, settled float64) float64 {
	if m.positions.known.Has(id) || !m.plain || settled == num.Inf {
		return m.Cost(id)
	}
	rules := m.view.rules
	for i := m.view.fixed; i < len(rules); i++ {
		answer := rules[i](p, settled)
		if answer != settled {
			m.noteChange(id, settled, answer, rules[i+1:])
			return m.positions.costs[id]
		}
	}
	m.positions.put(id, settled)
	return settled
}

// noteChange takes the first answer that changed a cell's cost through the remaining rules.
func (m *RuleMemo) noteChange(id int32, settled, answer float64, remaining []rule) {
	p := m.view.base.Point(id)
	if !(answer > settled) {
		m.note(id, math.NaN(), settled, loweredCell("rule", p, settled, answer))
		return
	}
	cost, err := applyRules(remaining, p, answer, "rule")
	m.note(id, cost, settled, err)
}

// Dearest is a dearestFunc that asks the rules only about cells that are new.
func (m *RuleMemo) Dearest(first image.Point, count int) (float64, error) {
	firstID := m.view.base.ID(first)
	end := firstID + int32(count)
	for id := m.cells.known.SkipMembers(firstID); id < end; id = m.cells.known.SkipMembers(id + 1) {
		if m.cells.known.Has(id) {
			continue
		}
		cost, err := m.view.cellCost(first.Add(image.Pt(int(id-firstID), 0)))
		if err != nil {
			*m.fault = cmp.Or(*m.fault, err)
			return math.NaN(), err
		}
		m.cells.put(id, cost)
	}
	return greatest(m.cells.costs[firstID:end]), nil
}

// UntouchedAround asks about the neighbours of a cell, and reports whether the
// rules leave it and them as they are on t. Its flat is t's one cost, or 0.
func (m *RuleMemo) UntouchedAround(t *Terrain, id int32, flat float64) bool {
	v := m.view
	p := t.Point(id)
	for rest := t.Around[id] &^ t.neighboursIn(&m.positions.known, id); rest != 0; rest &= rest - 1 {
		d := FirstOf(rest)
		next := id + t.Offsets[d]
		settled := flat
		if flat == 0 {
			settled = t.Costs[next]
		}
		if !m.plain {
			m.learn(next, settled)
			continue
		}
		cost, err := applyRules(v.rules[v.fixed:], p.Add(Steps[d]), settled, "rule")
		m.note(next, cost, settled, err)
	}
	return t.neighboursIn(&m.touched, id) == 0 && !m.touched.Has(id)
}

// neighboursIn returns the neighbours of a cell that are in a set.
func (t *Terrain) neighboursIn(set *graph.IDSet, id int32) Directions {
	above, level, below := set.Three(id-t.Stride-1), set.Three(id-1), set.Three(id+t.Stride-1)
	return level>>2 | below&2 | level&1<<2 | above&2<<2 | below&4<<2 | below&1<<5 | above&1<<6 | above&4<<5
}
