package astar

// An arc is an edge between numbered nodes.
type arc struct {
	cost float64
	to   int32
	tag  int32 // on a network, the edge's number; on a grid, the step's direction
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

// add returns the place of the new arc among those of its node.
func (a *adjacency) add(from int32, added arc) uint32 {
	s := &a.spans[from]
	if full := s.count != 1 && s.count&(s.count-1) == 0; full {
		end := len(a.arcs)
		a.arcs = extend(a.arcs, end+max(2*int(s.count), 2))
		copy(a.arcs[end:], a.of(from))
		s.first = uint32(end)
	}
	a.arcs[s.first+s.count] = added
	s.count++
	return s.count - 1
}

func (a *adjacency) cheapest(from, to int32) arc { return cheapestTo(a.of(from), to) }

// cheapestTo returns the first of the cheapest open arcs to a node. If there is
// none, its cost is +Inf.
func cheapestTo(arcs []arc, to int32) arc {
	best := arc{cost: infinity}
	for _, a := range arcs {
		if a.to == to && a.cost < best.cost {
			best = a
		}
	}
	return best
}
