package network

import (
	"context"
	"sync"

	"github.com/astar/astar/internal/cch"
	"github.com/astar/astar/internal/digraph"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

// A Network is a stored graph, with what has been derived from it. The zero value is empty.
type Network struct {
	digraph.Store
	Prepared  *cch.Hierarchy // or nil
	metrics   metricCache
	estimates sync.Pool // of *GoalPotentials
}

// AddEdge ends the preparation.
func (n *Network) AddEdge(a, b int32, cost float64) {
	n.Prepared = nil
	n.Store.AddEdge(a, b, cost)
}

// CopyFrom makes an empty network a clone. Catching up on the original spares each later clone the same work.
func (n *Network) CopyFrom(other *Network) {
	n.Store.CopyFrom(&other.Store)
	n.metrics.copyFrom(&other.metrics, &n.Store)
	if other.Prepared != nil {
		_ = other.Prepared.Update(task.Checkpoint{}) // which cannot fail
		n.Prepared = other.Prepared.CloneFor(&n.Store)
	}
}

// Prepare builds the hierarchy, or repairs the one there is. Progress may be nil.
func (n *Network) Prepare(ctx context.Context, progress func(done, total int)) error {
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

func (n *Network) buildOrRepair(ctx context.Context, progress func(ordered int)) error {
	c := task.Checkpoint{Ctx: ctx}
	if n.Prepared != nil {
		return n.Prepared.Update(c)
	}
	order, err := cch.OrderNodes(ctx, n.Size(), n.Edges, progress)
	if err != nil {
		return err
	}
	progress(n.Size())
	return n.PrepareInOrder(c, order)
}

// PrepareInOrder builds the hierarchy with the nodes in a given order, lowest first.
func (n *Network) PrepareInOrder(c task.Checkpoint, order []int32) error {
	h, err := cch.Build(c, &n.Store, order)
	if err != nil {
		return err
	}
	n.RecordOther() // ends any paused search, which chose its engine without the hierarchy
	n.Prepared = h
	return h.Update(task.Checkpoint{})
}

// exactHierarchy returns the hierarchy, up to date, or nil if there is none or its sums may overflow.
func (n *Network) exactHierarchy(c task.Checkpoint) (*cch.Hierarchy, error) {
	if n.Prepared == nil || n.SumsMayOverflow() {
		return nil, nil
	}
	return n.Prepared, n.Prepared.Update(c)
}

// Estimate returns the cost of the cheapest path between two nodes, or 0 if no hierarchy can tell.
func (n *Network) Estimate(from, goal int32) float64 {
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
