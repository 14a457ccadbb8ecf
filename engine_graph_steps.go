package astar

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

// coverSteps makes room for so many nodes.
func (c *stepCosts) coverSteps(size int) {
	if c.keepsSteps {
		c.steps = extend(c.steps, size)
	}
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
func (s *graphSpace[N]) keepStep(tree *searchTree, id int32, cost float64) {
	if !s.keepsSteps {
		s.keepAllSteps(tree)
	}
	s.steps[id] = cost
}

func (s *graphSpace[N]) keepAllSteps(tree *searchTree) {
	s.steps = extend(s.steps, max(s.size(), s.room))
	for id := range s.reachedBy(tree) {
		if tree.records[id].parent != none {
			s.steps[id] = s.stepTo(tree, id)
		}
	}
	s.keepsSteps = true
}

// askAgain finds out whether the graph offers a step twice. One that prunes by itself
// does not, and so cannot be asked later whether a path has changed.
func (s *graphSpace[N]) askAgain(tree *searchTree) {
	if s.askedAgain {
		return
	}
	child := none
	for id := range s.reachedBy(tree) {
		if tree.records[id].parent != none && (child == none || tree.isClosed(id)) {
			child = id
		}
		if child != none && tree.isClosed(child) { // which the graph is surest to have pruned
			break
		}
	}
	if child == none {
		return
	}
	parent := tree.records[child].parent
	edges := s.rawEdges(s.node(parent), tree.records[parent].g, false)
	s.askedAgain = true
	s.repeats = cheapestEdge(edges, s.node(child)) < infinity
}
