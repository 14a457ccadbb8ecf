package astar

import (
	"cmp"
	"math"
)

// ruleMemo remembers for one search what a view's rules said, so that they are
// asked once about each cell.
type ruleMemo struct {
	view          *view
	cells, places costMemo // the latter for a unit that covers several cells
	touched       idSet    // the places whose cost the rules may have changed
	settled       *terrain
	fault         error
}

type costMemo struct {
	costs []float64
	known idSet
}

func (m *costMemo) reset(size int) {
	m.costs = extend(m.costs, size)
	m.known.reset()
	m.known.reserve(size)
}

func (m *ruleMemo) reset(v *view) {
	m.view, m.settled, m.fault = v, nil, nil
	m.touched.reset()
	m.touched.reserve(len(v.base.costs))
	if m.places.reset(len(v.base.costs)); !v.shape.point() {
		m.cells.reset(len(v.base.costs))
	}
}

// cost returns what it costs the unit to stand on a cell; +Inf after a fault.
func (m *ruleMemo) cost(id int32) float64 {
	if !m.places.known.has(id) {
		m.learn(id, m.bare(id))
	}
	return m.places.costs[id]
}

// bare returns a cell's cost without the passing rules, or NaN if not yet known.
func (m *ruleMemo) bare(id int32) float64 {
	if m.settled == nil {
		return math.NaN()
	}
	return m.settled.costs[id]
}

// untouchedAround asks about the neighbours of a cell, and reports whether the
// rules leave it and them as they are on t. Its flat is t's one cost, or 0.
func (m *ruleMemo) untouchedAround(t *terrain, id int32, flat float64) bool {
	v, p := m.view, t.point(id)
	for rest := t.around[id] &^ t.setAround(&m.places.known, id); rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		next, bare := id+t.offsets[d], flat
		if flat == 0 {
			bare = t.costs[next]
		}
		if !v.shape.point() {
			m.learn(next, bare)
			continue
		}
		cost, err := applyRules(v.rules[v.fixed:], p.Add(steps[d]), bare, "rule")
		m.note(next, cost, bare, err)
	}
	return t.setAround(&m.touched, id) == 0 && !m.touched.has(id)
}

// setAround returns the neighbours of a cell that are in a set.
func (t *terrain) setAround(set *idSet, id int32) directions {
	above, level, below := set.three(id-t.stride-1), set.three(id-1), set.three(id+t.stride-1)
	return level>>2 | below&2 | level&1<<2 | above&2<<2 | below&4<<2 | below&1<<5 | above&1<<6 | above&4<<5
}

// learn asks about a cell whose cost without the passing rules is bare.
func (m *ruleMemo) learn(id int32, bare float64) {
	var cost float64
	var err error
	if v, p := m.view, m.view.base.point(id); v.shape.point() {
		cost, err = v.cellCost(p)
	} else {
		cost, err = v.top().body.cost(v.base, p, m.cellCost)
	}
	m.note(id, cost, bare, err)
}

func (m *ruleMemo) note(id int32, cost, bare float64, err error) {
	if cost != bare {
		if m.touched.add(id); err != nil {
			cost, m.fault = infinity, cmp.Or(m.fault, err)
		}
	}
	m.places.costs[id] = cost
	m.places.known.add(id)
}

func (m *ruleMemo) cellCost(p Point) (cost float64, err error) {
	id := m.view.base.id(p)
	if !m.cells.known.has(id) {
		if m.cells.costs[id], err = m.view.cellCost(p); err != nil {
			m.fault = cmp.Or(m.fault, err)
			return math.NaN(), err
		}
		m.cells.known.add(id)
	}
	return m.cells.costs[id], nil
}
