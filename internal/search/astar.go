package search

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

// Open begins a search at a node.
func (tree *Tree) Open(start int32, cost float64, h Estimate) {
	tree.Relax(start, graph.None, num.StartLabel(cost), h)
}

// Run is the loop. It returns nil once it has arrived, or else why it stopped.
func (tree *Tree) Run(ctx context.Context, engine Expander, goal goalTest) error {
	for {
		if err := tree.mayGoOn(ctx); err != nil {
			return err
		}
		// Take the open node of least f.
		node := tree.takeBest()
		if node == graph.None {
			return ErrExhausted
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
		if err := engine.Expand(tree, node); err != nil {
			return err
		}
	}
}

// RelaxAll offers each neighbour the path through a node. It is the plain way to
// expand, which Paths uses; each engine does the same faster for its own graphs.
func (tree *Tree) RelaxAll(node int32, edges []graph.Arc, h func(node int32) Estimate) {
	here := tree.LabelOf(node)
	for _, edge := range edges {
		there := here.Plus(edge.Cost)
		if tree.Improves(edge.To, there.G) {
			tree.Relax(edge.To, node, there, h(edge.To))
		}
	}
}

// Relax records a path that improves on a node's, and opens the node under its new f.
func (tree *Tree) Relax(node, parent int32, path num.Label, h Estimate) {
	f := path.G + h.Cost
	if tree.isUnusual(node, f) { // as when it must be reopened, or Weight or a budget applies
		tree.relaxUnusual(node, parent, path, h)
		return
	}
	tree.SetLabel(node, parent, path)
	tree.queue.push(node, f, tree.tieBreak(path, h))
}

// WalkBack follows the parents from the goal, and returns the nodes start first.
func (tree *Tree) WalkBack(goal int32) []int32 {
	tree.Trail = tree.Trail[:0]
	for node := goal; node != graph.None; node = tree.Records[node].Parent {
		tree.Trail = append(tree.Trail, node)
	}
	slices.Reverse(tree.Trail)
	return tree.Trail
}
