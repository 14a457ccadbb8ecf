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
	fault         error
}

type costMemo struct {
	costs []float64
	known idSet
}

func (m *costMemo) reset(size int) {
	m.costs = extend(m.costs, size)
	m.known.reset()
}

func (m *ruleMemo) reset(v *view) {
	m.view, m.fault = v, nil
	if m.places.reset(len(v.base.costs)); !v.shape.point() {
		m.cells.reset(len(v.base.costs))
	}
}

// cost returns what it costs the unit to stand on a cell; +Inf after a fault.
func (m *ruleMemo) cost(id int32) float64 {
	if m.places.known.has(id) {
		return m.places.costs[id]
	}
	return m.learn(id)
}

func (m *ruleMemo) learn(id int32) (cost float64) {
	var err error
	if v, p := m.view, m.view.base.point(id); v.shape.point() {
		cost, err = v.cellCost(p)
	} else {
		cost, err = v.top().body.cost(v.base, p, m.cellCost)
	}
	if err != nil {
		cost, m.fault = infinity, cmp.Or(m.fault, err)
	}
	m.places.costs[id] = cost
	m.places.known.add(id)
	return cost
}

func (m *ruleMemo) cellCost(p Point) (cost float64, err error) {
	id := m.view.base.id(p)
	if !m.cells.known.has(id) {
		if m.cells.costs[id], err = m.view.cellCost(p); err != nil {
			return math.NaN(), err
		}
		m.cells.known.add(id)
	}
	return m.cells.costs[id], nil
}
