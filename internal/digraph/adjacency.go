package digraph

import (
	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/graph"
)

// adjacency keeps each node's arcs side by side in one slice. A node has room
// for a power of two of them, and moves to the end when that is full.
type adjacency struct {
	spans []graph.Span
	arcs  []graph.Arc
}

func (a *adjacency) Of(id int32) []graph.Arc {
	s := a.spans[id]
	return a.arcs[s.First : s.First+s.Count]
}

// add appends an arc to those of a node, and returns its index among them.
func (a *adjacency) add(from int32, added graph.Arc) uint32 {
	s := &a.spans[from]
	full := s.Count != 1 && s.Count&(s.Count-1) == 0 // the room is 0, 2, 4, 8...
	if full {
		end := len(a.arcs)
		a.arcs = container.Extend(a.arcs, end+max(2*int(s.Count), 2))
		copy(a.arcs[end:], a.Of(from))
		s.First = uint32(end)
	}
	a.arcs[s.First+s.Count] = added
	s.Count++
	return s.Count - 1
}

func (a *adjacency) Cheapest(from, to int32) graph.Arc { return graph.CheapestTo(a.Of(from), to) }
