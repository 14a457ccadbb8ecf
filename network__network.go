package astar

import (
	"context"
	"sync"

	"github.com/astar/astar/internal/cch"
	"github.com/astar/astar/internal/digraph"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

// A roadNetwork is a stored graph, with what has been derived from it. The zero value is empty.
type roadNetwork struct {
	digraph.Store
	prepared  *cch.Hierarchy // or nil
	metrics   metricCache
	estimates sync.Pool // of *GoalPotentials
}

// AddEdge ends the preparation.
func (n *roadNetwork) addEdge(a, b int32, cost float64) {
	n.prepared = nil
	n.Store.AddEdge(a, b, cost)
}

// CopyFrom makes an empty network a clone. Catching up on the original spares each later clone the same work.
func (n *roadNetwork) copyFrom(other *roadNetwork) {
	n.Store.CopyFrom(&other.Store)
	n.metrics.copyFrom(&other.metrics, &n.Store)
	if other.prepared != nil {
		_ = other.prepared.Update(task.Checkpoint{}) // which cannot fail
		n.prepared = other.prepared.CloneFor(&n.Store)
	}
}

// prepare builds the hierarchy, or repairs the one there is. Progress may be nil.
func (n *roadNetwork) prepare(ctx context.Context, progress func(done, total int)) error {
	// Ordering the nodes is most of the work, and the last step is the rest.
	total := n.Size() + 1
	reported := 0
	report := func(done int) {
		if done > reported && progress != nil {
			progress(done, total)
			reported = done
		}
	}
	if err := n.buildOrRepair(ctx, report); err != nil {
		return err
	}
	report(total)
	return nil
}

func (n *roadNetwork) buildOrRepair(ctx context.Context, progress func(ordered int)) error {
	c := task.Checkpoint{Ctx: ctx}
	if n.prepared != nil {
		return n.prepared.Update(c)
	}
	order, err := cch.OrderNodes(ctx, n.Size(), n.Edges, progress)
	if err != nil {
		return err
	}
	progress(n.Size())
	return n.prepareInOrder(c, order)
}

// prepareInOrder builds the hierarchy with the nodes in a given order, lowest first.
func (n *roadNetwork) prepareInOrder(c task.Checkpoint, order []int32) error {
	h, err := cch.Build(c, &n.Store, order)
	if err != nil {
		return err
	}
	n.RecordOther() // ends any paused search, which chose its engine without the hierarchy
	n.prepared = h
	return h.Update(task.Checkpoint{})
}

// exactHierarchy returns the hierarchy, up to date, or nil if there is none or its sums may overflow.
func (n *roadNetwork) exactHierarchy(c task.Checkpoint) (*cch.Hierarchy, error) {
	if n.prepared == nil || n.SumsMayOverflow() {
		return nil, nil
	}
	return n.prepared, n.prepared.Update(c)
}

// estimate returns the cost of the cheapest path between two nodes, or 0 if no hierarchy can tell.
func (n *roadNetwork) estimate(from, goal int32) float64 {
	if from == graph.None || goal == graph.None || from == goal {
		return 0
	}
	h, _ := n.exactHierarchy(task.Checkpoint{}) // which cannot fail
	switch {
	case h == nil:
		return 0
	case !h.Has(goal):
		return num.Inf
	}
	goals, _ := n.estimates.Get().(*cch.GoalPotentials)
	if goals == nil {
		goals = new(cch.GoalPotentials)
	}
	defer n.estimates.Put(goals)
	return goals.To(goal, h).Of(from)
}
