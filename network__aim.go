package astar

import (
	"github.com/astar/astar/internal/cch"
	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

// A networkAim is a network as the heuristic of another graph, aimed at all the goals at once.
type networkAim struct {
	network    *roadNetwork // nil if it has no estimates to give
	cursor     uint64       // in its log
	potentials cch.Potentials
	offNetwork float64 // the least cost of a goal that it does not have
}

// aim takes the goals by the network's numbers, which may be none, and may reorder them.
// It may be stopped and called again.
func (a *networkAim) aim(c task.Checkpoint, n *roadNetwork, goals []graph.End) error {
	h, err := n.exactHierarchy(c)
	if err != nil || h == nil {
		return err
	}
	a.network = n
	a.cursor = n.Log.Count
	a.offNetwork = num.Inf
	known, others := container.Partition(goals, func(goal graph.End) bool { return h.Has(goal.ID) })
	for _, goal := range others {
		if goal.ID == graph.None {
			a.offNetwork = min(a.offNetwork, goal.Cost)
		}
	}
	a.potentials.Aim(h, cch.Up, known)
	return nil
}

// estimate returns the cost from a node to the nearest goal. It returns false if the
// node is not in the hierarchy, or the network has been edited.
func (a *networkAim) estimate(id int32) (float64, bool) {
	switch n := a.network; {
	case n == nil:
		return 0, true
	case n.Log.Count != a.cursor || !n.prepared.Has(id):
		return 0, false
	}
	return min(a.potentials.Of(id), a.offNetwork), true
}

// release lets go of the network.
func (a *networkAim) release() {
	a.network = nil
	a.potentials.Release()
}
