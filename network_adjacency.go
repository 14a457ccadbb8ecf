package astar

import "cmp"

// An arc is an edge between numbered nodes.
type arc struct {
	cost      float64
	to        int32
	direction direction // on a grid
}

// adjacency keeps each node's arcs side by side in one slice. A node has room
// for a power of two of them, and moves to the end when that is full.
type adjacency struct {
	spans []span
	arcs  []arc
}

type span struct{ first, count uint32 }

func (a *adjacency) of(id int32) []arc {
	s := a.spans[id]
	return a.arcs[s.first : s.first+s.count]
}

func (a *adjacency) add(from int32, added arc) {
	s := &a.spans[from]
	if full := s.count != 1 && s.count&(s.count-1) == 0; full {
		end := len(a.arcs)
		a.arcs = extend(a.arcs, end+max(2*int(s.count), 2))
		copy(a.arcs[end:], a.of(from))
		s.first = uint32(end)
	}
	a.arcs[s.first+s.count] = added
	s.count++
}

// count returns the number of arcs from one node to another.
func (a *adjacency) count(from, to int32) (n int) {
	for _, e := range a.of(from) {
		n += oneIf(e.to == to)
	}
	return n
}

// cheapest returns the least cost among the arcs from one node to another.
func (a *adjacency) cheapest(from, to int32) float64 {
	least := infinity
	for _, e := range a.of(from) {
		if e.to == to && e.cost < least {
			least = e.cost
		}
	}
	return least
}

// set gives the arcs from one node to another a cost, and reports any change.
func (a *adjacency) set(from, to int32, cost float64) (changed bool) {
	arcs := a.of(from)
	for i, e := range arcs {
		if e.to == to && e.cost != cost {
			arcs[i].cost, changed = cost, true
		}
	}
	return changed
}

func compareArcs(a, b arc) int {
	return cmp.Or(cmp.Compare(a.to, b.to), cmp.Compare(a.cost, b.cost))
}
