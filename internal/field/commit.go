package field

import (
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/threshold"
)

// This file writes a finished repair into its table.

func (r *fieldRepair) isOverLimit(covered int) bool {
	limits := &r.search.Policy
	return covered > min(limits.MaxExpanded, limits.MaxNodes)
}

// commit writes the changes into the base.
func (r *fieldRepair) commit() error {
	const small = 64 // indexes
	t := r.base
	tree := &r.search.Tree
	covered := t.covered
	for _, id := range r.changed.Members {
		covered += num.OneIf(!r.isLeftOut(id)) - num.OneIf(r.indexOf(id) != graph.None)
	}
	// A new field says which limit is met, and has no room for the nodes that were once covered.
	if r.isOverLimit(covered) || (len(t.Costs)-small)/(2*threshold.FieldWaste) > covered {
		return search.ErrFallBack
	}
	t.covered = covered
	t.Extent = r.extent
	if !tree.TiesByLength {
		t.lengths = nil
	}
	for _, id := range r.changed.Members {
		i := t.cover(r.index.Place(id))
		t.Costs[i] = tree.Records[id].G
		t.Next[i] = graph.None
		if parent := tree.Records[id].Parent; parent != graph.None {
			next := t.cover(r.index.Place(parent))
			t.Next[i] = next
			t.children.add(next, i)
		}
		if t.lengths != nil {
			t.lengths[i] = tree.Lengths[id] + 1
		}
	}
	return nil
}
