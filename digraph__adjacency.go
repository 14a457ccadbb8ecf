package astar

import "github.com/astar/astar/internal/container"

// adjacency keeps each node's arcs side by side in one slice. A node has room
// for a power of two of them, and moves to the end when that is full.
type adjacency struct {
	spans []span
	arcs  []arc
}

func (a *adjacency) of(id int32) []arc {
	s := a.spans[id]
	return a.arcs[s.first : s.first+s.count]
}

// add appends an arc to those of a node, and returns its index among them.
func (a *adjacency) add(from int32, added arc) uint32 {
	s := &a.spans[from]
	full := s.count != 1 && s.count&(s.count-1) == 0 // the room is 0, 2, 4, 8...
	if full {
		end := len(a.arcs)
		a.arcs = container.Extend(a.arcs, end+max(2*int(s.count), 2))
		copy(a.arcs[end:], a.of(from))
		s.first = uint32(end)
	}
	a.arcs[s.first+s.count] = added
	s.count++
	return s.count - 1
}

func (a *adjacency) cheapest(from, to int32) arc { return cheapestTo(a.of(from), to) }
