package network

import (
	"github.com/astar/astar/internal/cch"
	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

// An Aim is a network as the heuristic of another graph, aimed at all the goals at once.
type Aim struct {
	network    *Network
	aimed      bool   // it has estimates to give
	cursor     uint64 // in its log
	potentials cch.Potentials
	offNetwork float64 // the least cost of a goal that it does not have
}

// Bind takes a network.
func (a *Aim) Bind(n *Network) {
	a.network = n
	a.aimed = false
}

// Repair brings any hierarchy up to date. It may be stopped and called again.
func (a *Aim) Repair(c task.Checkpoint) error {
	_, err := a.network.exactHierarchy(c)
	return err
}

// Aim takes the goals by the network's numbers, which may be none, and may reorder them.
// It may be stopped and called again.
func (a *Aim) Aim(c task.Checkpoint, goals []graph.End) error {
	n := a.network
	h, err := n.exactHierarchy(c)
	if err != nil || h == nil {
		return err
	}
	a.aimed = true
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

// Estimate returns the cost from a node to the nearest goal. It returns false if the
// node is not in the hierarchy, or the network has been edited.
func (a *Aim) Estimate(id int32) (float64, bool) {
	switch n := a.network; {
	case !a.aimed:
		return 0, true
	case n.Log.Count != a.cursor || !n.Prepared.Has(id):
		return 0, false
	}
	return min(a.potentials.Of(id), a.offNetwork), true
}

// Release lets go of the network.
func (a *Aim) Release() {
	a.network = nil
	a.potentials.Release()
}
