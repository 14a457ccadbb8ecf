package astar

import (
	"cmp"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/nodetable"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// This file is the engine for a graph of the user's, but for the loop over a node's edges.

func (s *implicitSpace) applies() bool                    { return true }
func (s *implicitSpace) failed(*searchTree, outcome) bool { return false }

func (s *implicitSpace) adjust(p *policy) {
	r := s.request
	if s.kind.hashed {
		p.maxNodes = min(cmp.Or(r.maxNodes, defaultMaxNodes), nodetable.MaxNodes)
	}
	p.pollEvery = 1            // an expansion may take any time
	p.uncarried = s.kind.timed // the time shown to a graph is the plain cost of the path
	p.unguided = r.guide.Kind == estimate.NoGoal || r.guide.Kind == estimate.ByDefault
	p.neverReopens = r.guide.Kind == estimate.NoGoal
	// An estimate that may yet be refuted must not rule anything out.
	p.spendsBudget = p.spendsBudget || r.guide.Kind == estimate.ByMetric
	r.unguided = r.isCrowded(threshold.CrowdOfEnds) // but only at first, as the graph may be endless
}

func (s *implicitSpace) prepare(_ task.Checkpoint, tree *searchTree) (expander, error) {
	s.checksTwins = s.kind.undirected && (tree.backward || tree.meets)
	s.back = noWayBack
	s.resetSteps(!tree.meets && s.request.guide.Kind != estimate.NoGoal)
	return s.nodes, nil
}

// noteIdleEdge takes note of an edge that improves nothing. It need be called only if
// the space checks twins, or the edge is parallel to the last step to its end.
func (s *implicitSpace) noteIdleEdge(tree *searchTree, from, to int32, cost float64) {
	if s.checksTwins {
		s.back.note(tree, from, to, cost)
	} else if s.needsSteps && cost < s.stepTo(tree, to) {
		s.keepStep(tree, to, cost) // it is cheaper by less than g can show
	}
}

// finishExpansion returns any reason to stop.
func (s *implicitSpace) finishExpansion(tree *searchTree, id int32) error {
	if s.checksTwins || s.request.unguided {
		return s.review(tree, id)
	}
	return s.request.invalid
}

func (s *implicitSpace) review(tree *searchTree, id int32) error {
	if s.checksTwins {
		back := s.back
		s.back = noWayBack
		return s.judge(tree, id, back)
	}
	if s.needsGuide(tree) {
		s.request.unguided = false
		s.requeue(tree)
	}
	return s.request.invalid
}

// needsGuide reports whether it is time to ask a heuristic about each of many goals. Till
// then, one of them may be near enough to find without it. The search so far and the
// estimates of its open nodes both take at most about the square of their number.
func (s *implicitSpace) needsGuide(tree *searchTree) bool {
	const share = 100
	goals := s.request.goalCount
	tooLong := tree.reached > tree.maxNodes/share || int64(tree.reached)*share >= int64(goals)*int64(goals)
	return tooLong || tree.reached-tree.Expanded >= goals
}

// requeue orders the open nodes afresh, once their estimates have changed.
func (s *implicitSpace) requeue(tree *searchTree) {
	tree.drain()
	for id := range s.reachedBy(tree) {
		if tree.isOpen(id) {
			tree.requeue(id, s.estimate(id))
		}
	}
}

// dropMetric is for when an edge has cost less than the metric allows. Any open nodes must be requeued.
func (s *implicitSpace) dropMetric() {
	s.guided = false
	s.checksMetric = false
}

func (s *implicitSpace) path(tree *searchTree, trail []int32) ([]int32, float64, error) {
	cost := tree.records[trail[0]].g
	for i, id := range trail[1:] {
		next := cost + s.stepTo(tree, id)
		if s.kind.timed && next != tree.records[id].g { // a node has been reached earlier since its edge was taken
			return trail, s.request.caller.reprice(cost, trail[i:]), nil
		}
		cost = next
	}
	return trail, cost, nil
}
