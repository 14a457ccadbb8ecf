package field

import (
	"slices"

	"github.com/astar/astar/internal/graph"
)

// This file keeps the paths of a grid the shortest of their kind.

// A measuredSpace is one whose ties go by length.
type measuredSpace interface{ StepLength(from, to int32) uint32 }

func (r *fieldRepair) StepLength(from, to int32) uint32 {
	if !r.search.Tree.TiesByLength {
		return 0
	}
	return r.search.Space.(measuredSpace).StepLength(from, to)
}

// lengthAt returns the length of the base's path at an index, and remembers it for
// each node along that path.
func (r *fieldRepair) lengthAt(i int32) uint32 {
	t := r.base
	if t.lengths == nil {
		t.lengths = make([]uint32, len(t.Costs))
	}
	unknown := r.search.Tree.Trail[:0]
	for at := i; at != graph.None && t.lengths[at] == 0; at = t.Next[at] {
		unknown = append(unknown, at)
	}
	for _, at := range slices.Backward(unknown) {
		t.lengths[at] = 1
		if next := t.Next[at]; next != graph.None {
			// A cell always has a number.
			from, _ := r.index.IDOf(next)
			to, _ := r.index.IDOf(at)
			t.lengths[at] = t.lengths[next] + r.StepLength(from, to)
		}
	}
	r.search.Tree.Trail = unknown
	return t.lengths[i] - 1
}
