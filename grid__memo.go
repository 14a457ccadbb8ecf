package astar

import (
	"cmp"
	"math"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

// ruleMemo remembers for one search what a view's rules said, so that they are
// asked once about each cell.
type ruleMemo struct {
	view      *view
	plain     bool        // the unit covers one cell and keeps no margin
	settled   *terrain    // under the Fixed rules, once surveyed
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

func (m *ruleMemo) reset(v *view, fault *error) {
	size := len(v.base.costs)
	m.view = v
	m.plain = v.shape.plain()
	m.settled = nil
	m.fault = fault
	m.touched.Reset()
	m.touched.Reserve(size)
	m.positions.reset(size)
	if !m.plain {
		m.cells.reset(size)
	}
}

// release lets go of the view.
func (m *ruleMemo) release() {
	m.view = nil
	m.settled = nil
}

// known returns the costs of the positions, of which only those asked about are set.
func (m *ruleMemo) known() []float64 { return m.positions.costs }

// cost returns what it costs the unit to stand on a cell; +Inf after a fault.
func (m *ruleMemo) cost(id int32) float64 {
	if !m.positions.known.Has(id) {
		m.learn(id, m.settledCost(id))
	}
	return m.positions.costs[id]
}

// settledCost returns a cell's cost under the Fixed rules, or NaN if not yet known.
func (m *ruleMemo) settledCost(id int32) float64 {
	if m.settled == nil {
		return math.NaN()
	}
	return m.settled.costs[id]
}

// learn asks about a position, given its cost under the Fixed rules.
func (m *ruleMemo) learn(id int32, settled float64) {
	v := m.view
	var cost float64
	var err error
	if p := v.base.point(id); m.plain {
		cost, err = v.cellCost(p)
	} else {
		cost, err = v.top().body.cost(v.base, p, m.dearest)
	}
	m.note(id, cost, settled, err)
}

func (m *ruleMemo) note(id int32, cost, settled float64, err error) {
	if cost != settled {
		m.touched.Add(id)
	}
	if err != nil {
		cost = num.Inf
		*m.fault = cmp.Or(*m.fault, err)
	}
	m.positions.put(id, cost)
}

// costFrom is cost for a caller that has the cell's place and its cost under the Fixed
// rules at hand. It is made for the long runs of cells that the rules leave alone, where
// the general bookkeeping would take several times as long as a simple rule.
func (m *ruleMemo) costFrom(id int32, p Point, settled float64) float64 {
	if m.positions.known.Has(id) || !m.plain || settled == num.Inf {
		return m.cost(id)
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
func (m *ruleMemo) noteChange(id int32, settled, answer float64, remaining []rule) {
	p := m.view.base.point(id)
	if !(answer > settled) {
		m.note(id, math.NaN(), settled, loweredCell("rule", p, settled, answer))
		return
	}
	cost, err := applyRules(remaining, p, answer, "rule")
	m.note(id, cost, settled, err)
}

// dearest is a dearestFunc that asks the rules only about cells that are new.
func (m *ruleMemo) dearest(first Point, count int) (float64, error) {
	firstID := m.view.base.id(first)
	end := firstID + int32(count)
	for id := m.cells.known.SkipMembers(firstID); id < end; id = m.cells.known.SkipMembers(id + 1) {
		if m.cells.known.Has(id) {
			continue
		}
		cost, err := m.view.cellCost(first.Add(Pt(int(id-firstID), 0)))
		if err != nil {
			*m.fault = cmp.Or(*m.fault, err)
			return math.NaN(), err
		}
		m.cells.put(id, cost)
	}
	return greatest(m.cells.costs[firstID:end]), nil
}

// untouchedAround asks about the neighbours of a cell, and reports whether the
// rules leave it and them as they are on t. Its flat is t's one cost, or 0.
func (m *ruleMemo) untouchedAround(t *terrain, id int32, flat float64) bool {
	v := m.view
	p := t.point(id)
	for rest := t.around[id] &^ t.neighboursIn(&m.positions.known, id); rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		next := id + t.offsets[d]
		settled := flat
		if flat == 0 {
			settled = t.costs[next]
		}
		if !m.plain {
			m.learn(next, settled)
			continue
		}
		cost, err := applyRules(v.rules[v.fixed:], p.Add(steps[d]), settled, "rule")
		m.note(next, cost, settled, err)
	}
	return t.neighboursIn(&m.touched, id) == 0 && !m.touched.Has(id)
}

// neighboursIn returns the neighbours of a cell that are in a set.
func (t *terrain) neighboursIn(set *graph.IDSet, id int32) directions {
	above, level, below := set.Three(id-t.stride-1), set.Three(id-1), set.Three(id+t.stride-1)
	return level>>2 | below&2 | level&1<<2 | above&2<<2 | below&4<<2 | below&1<<5 | above&1<<6 | above&4<<5
}
