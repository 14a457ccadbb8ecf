package implicit

import (
	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
)

// This file remembers what each step of a search cost, so that adding up a path does
// not ask the user's graph again.

// stepCosts knows the cost of the edge into each node from its parent. With whole numbers
// that is the difference of their g, so nothing is stored until a difference would be wrong.
type stepCosts struct {
	needsSteps bool      // a path will be read off the tree
	steps      []float64 // by node; empty until they are kept

	askedAgain bool
	repeats    bool // the graph gave the same edge when it was asked again
}

func (c *stepCosts) resetSteps(needed bool) { *c = stepCosts{needsSteps: needed, steps: c.steps[:0]} }

// MustKeep reports whether KeepStep must be called before a node is relaxed, given what
// the step costs and how much it raises g.
func (c *stepCosts) MustKeep(tree *search.Tree, id int32, cost, rise float64) bool {
	return c.needsSteps && (len(c.steps) > 0 || rise != cost || tree.IsClosed(id))
}

// stepTo returns the cost of the last step to a node that has a parent.
func (c *stepCosts) stepTo(tree *search.Tree, id int32) float64 {
	if len(c.steps) > 0 {
		return c.steps[id]
	}
	r := &tree.Records[id]
	return r.G - tree.Records[r.Parent].G
}

// KeepStep stores the cost of the last step to a node, before its record is changed.
func (s *Space) KeepStep(tree *search.Tree, id int32, cost float64) {
	if int(id) >= len(s.steps) {
		s.coverSteps(tree)
	}
	s.steps[id] = cost
}

// coverSteps makes room for every node. The first time, it fills in those reached so far.
func (s *Space) coverSteps(tree *search.Tree) {
	first := len(s.steps) == 0
	steps := container.Extend(s.steps, s.Size())
	if first {
		for id := range s.ReachedBy(tree) {
			if tree.Records[id].Parent != graph.None {
				steps[id] = s.stepTo(tree, id)
			}
		}
	}
	s.steps = steps[:cap(steps)]
}

func (s *Space) Pause(tree *search.Tree) bool { return s.offersAgain(tree) }

// offersAgain reports whether the graph is known to give a step each time that it is asked.
func (s *Space) offersAgain(tree *search.Tree) bool {
	if s.needsSteps && !s.askedAgain {
		s.askAgain(tree)
	}
	return s.repeats
}

// askAgain finds out whether the graph offers a step twice. One that prunes by itself
// does not, and so cannot be asked later whether a path has changed.
func (s *Space) askAgain(tree *search.Tree) {
	child := graph.None
	for id := range s.ReachedBy(tree) {
		if tree.Records[id].Parent != graph.None && (child == graph.None || tree.IsClosed(id)) {
			child = id
		}
		if child != graph.None && tree.IsClosed(child) { // which the graph is surest to have pruned
			break
		}
	}
	if child == graph.None {
		return
	}
	parent := tree.Records[child].Parent
	s.askedAgain = true
	s.repeats = s.nodes.EdgeCost(parent, child, tree.Records[parent].G, false) < num.Inf
}
