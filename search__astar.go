package astar

import (
	"context"
	"slices"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

// This file is A*, and it is the code that runs. Every node that a search has
// reached has three numbers:
//
//	g  the cost of the best path to it found so far
//	h  an estimate of the cost from it to the goal
//	f  g + h, which no path that goes on from there can beat
//
// A node is open until its neighbours have been looked at, and then closed. Nodes
// go by number here, and none is no node. A label holds a g, and an estimate an h.

// open begins a search at a node.
func (tree *searchTree) open(start int32, cost float64, h searchEstimate) {
	tree.relax(start, graph.None, num.StartLabel(cost), h)
}

// run is the loop. It returns nil once it has arrived, or else why it stopped.
func (tree *searchTree) run(ctx context.Context, g expander, goal goalTest) error {
	for {
		if err := tree.mayGoOn(ctx); err != nil {
			return err
		}
		// Take the open node of least f.
		node := tree.takeBest()
		if node == graph.None {
			return errExhausted
		}
		// Test for the goal now, not when it is first seen: only now is it
		// certain that no open node leads there more cheaply. The first
		// call is a quick filter for the second.
		if tree.mayBeGoal(node) && goal.arrive(node) {
			return nil
		}
		// Close the node, unless a limit forbids it, and relax the edges that leave it.
		if err := tree.close(node); err != nil {
			return err
		}
		if err := g.expand(tree, node); err != nil {
			return err
		}
	}
}

// relaxAll offers each neighbour the path through a node. It is the plain way to
// expand, which Paths uses; each engine does the same faster for its own graphs.
func (tree *searchTree) relaxAll(node int32, edges []graph.Arc, h func(node int32) searchEstimate) {
	here := tree.labelOf(node)
	for _, edge := range edges {
		there := here.Plus(edge.Cost)
		if tree.improves(edge.To, there.G) {
			tree.relax(edge.To, node, there, h(edge.To))
		}
	}
}

// relax records a path that improves on a node's, and opens the node under its new f.
func (tree *searchTree) relax(node, parent int32, path num.Label, h searchEstimate) {
	f := path.G + h.cost
	if tree.isUnusual(node, f) { // as when it must be reopened, or Weight or a budget applies
		tree.relaxUnusual(node, parent, path, h)
		return
	}
	tree.setLabel(node, parent, path)
	tree.queue.push(node, f, tree.tieBreak(path, h))
}

// walkBack follows the parents from the goal, and returns the nodes start first.
func (tree *searchTree) walkBack(goal int32) []int32 {
	tree.trail = tree.trail[:0]
	for node := goal; node != graph.None; node = tree.records[node].parent {
		tree.trail = append(tree.trail, node)
	}
	slices.Reverse(tree.trail)
	return tree.trail
}
