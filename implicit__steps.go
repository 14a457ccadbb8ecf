package astar

import (
	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

// This file remembers what each step of a search cost, so that adding up a path does
// not ask the user's graph again.

// stepCosts knows the cost of the edge into each node from its parent. With whole numbers
// that is the difference of their g, so nothing is stored until a difference would be wrong.
type stepCosts struct {
	needsSteps bool // a path will be read off the tree
	keepsSteps bool
	steps      []float64 // by node, if kept

	askedAgain bool
	repeats    bool // the graph gave the same edge when it was asked again
}

func (c *stepCosts) resetSteps(needed bool) { *c = stepCosts{needsSteps: needed, steps: c.steps} }

// mustKeep reports whether keepStep must be called before a node is relaxed, given what
// the step costs and how much it raises g.
func (c *stepCosts) mustKeep(tree *searchTree, id int32, cost, rise float64) bool {
	return c.needsSteps && (c.keepsSteps || rise != cost || tree.isClosed(id))
}

// stepTo returns the cost of the last step to a node that has a parent.
func (c *stepCosts) stepTo(tree *searchTree, id int32) float64 {
	if c.keepsSteps {
		return c.steps[id]
	}
	r := &tree.records[id]
	return r.g - tree.records[r.parent].g
}

// keepStep stores the cost of the last step to a node, before its record is changed.
func (s *implicitSpace) keepStep(tree *searchTree, id int32, cost float64) {
	if !s.keepsSteps {
		s.keepAllSteps(tree)
	}
	if int(id) >= len(s.steps) {
		s.steps = container.Extend(s.steps, int(id)+1)
		s.steps = s.steps[:cap(s.steps)]
	}
	s.steps[id] = cost
}

func (s *implicitSpace) keepAllSteps(tree *searchTree) {
	s.steps = container.Extend(s.steps, s.size())
	for id := range s.reachedBy(tree) {
		if tree.records[id].parent != graph.None {
			s.steps[id] = s.stepTo(tree, id)
		}
	}
	s.keepsSteps = true
}

func (s *implicitSpace) pause(tree *searchTree) bool {
	if s.needsSteps && !s.askedAgain {
		s.askAgain(tree)
	}
	return s.repeats
}

// askAgain finds out whether the graph offers a step twice. One that prunes by itself
// does not, and so cannot be asked later whether a path has changed.
func (s *implicitSpace) askAgain(tree *searchTree) {
	child := graph.None
	for id := range s.reachedBy(tree) {
		if tree.records[id].parent != graph.None && (child == graph.None || tree.isClosed(id)) {
			child = id
		}
		if child != graph.None && tree.isClosed(child) { // which the graph is surest to have pruned
			break
		}
	}
	if child == graph.None {
		return
	}
	parent := tree.records[child].parent
	s.askedAgain = true
	s.repeats = s.nodes.edgeCost(parent, child, tree.records[parent].g, false) < num.Inf
}
