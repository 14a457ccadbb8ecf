package implicit

import (
	"cmp"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/nodetable"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// This file is the engine for a graph of the user's, but for the loop over a node's edges.

func (s *Space) Applies() bool                            { return true }
func (s *Space) Failed(*search.Tree, search.Outcome) bool { return false }

func (s *Space) Adjust(p *search.Policy) {
	r := s.request
	if s.kind.Hashed {
		p.MaxNodes = min(cmp.Or(r.MaxNodes, search.DefaultMaxNodes), nodetable.MaxNodes)
	}
	p.PollEvery = 1            // an expansion may take any time
	p.Uncarried = s.kind.Timed // the time shown to a graph is the plain cost of the path
	p.Unguided = r.Guide.Kind == estimate.NoGoal || r.Guide.Kind == estimate.ByDefault
	p.NeverReopens = r.Guide.Kind == estimate.NoGoal
	// An estimate that may yet be refuted must not rule anything out.
	p.SpendsBudget = p.SpendsBudget || r.Guide.Kind == estimate.ByMetric
	r.Unguided = r.IsCrowded(threshold.CrowdOfEnds) // but only at first, as the graph may be endless
}

func (s *Space) Prepare(_ task.Checkpoint, tree *search.Tree) (search.Expander, error) {
	s.ChecksTwins = s.kind.Undirected && (tree.Backward || tree.Meets)
	s.back = noWayBack
	s.resetLookBack(tree)
	s.resetSteps(!tree.Meets && s.request.Guide.Kind != estimate.NoGoal)
	return s.nodes, nil
}

// MayDescend reports whether the graph and its guide allow a search.Descent.
func (s *Space) MayDescend() bool { return s.Guided && !s.kind.Timed }

// NoteIdleEdge takes note of an edge that improves nothing. It need be called only if
// the space checks twins, or the edge is parallel to the last step to its end.
func (s *Space) NoteIdleEdge(tree *search.Tree, from, to int32, cost float64) {
	if s.ChecksTwins {
		s.back.note(tree, from, to, cost)
	} else if s.needsSteps && cost < s.stepTo(tree, to) {
		s.KeepStep(tree, to, cost) // it is cheaper by less than g can show
	}
}

// FinishExpansion returns any reason to stop.
func (s *Space) FinishExpansion(tree *search.Tree, id int32) error {
	if s.ChecksTwins || s.request.Unguided || tree.Expanded >= s.lookBackAt {
		return s.review(tree, id)
	}
	return s.request.Invalid
}

func (s *Space) review(tree *search.Tree, id int32) error {
	if s.ChecksTwins {
		back := s.back
		s.back = noWayBack
		return s.judge(tree, id, back)
	}
	if s.request.Unguided && s.needsGuide(tree) {
		s.request.Unguided = false
		s.Requeue(tree)
	}
	if s.request.Invalid == nil && tree.Expanded >= s.lookBackAt {
		return s.advanceLookBack(tree)
	}
	return s.request.Invalid
}

// needsGuide reports whether it is time to ask a heuristic about each of many goals. Till
// then, one of them may be near enough to find without it. The search so far and the
// estimates of its open nodes both take at most about the square of their number.
func (s *Space) needsGuide(tree *search.Tree) bool {
	const share = 100
	goals := s.request.GoalCount
	tooLong := tree.Reached > tree.MaxNodes/share || int64(tree.Reached)*share >= int64(goals)*int64(goals)
	return tooLong || tree.Reached-tree.Expanded >= goals
}

// Requeue orders the open nodes afresh, once their estimates have changed.
func (s *Space) Requeue(tree *search.Tree) {
	tree.Drain()
	for id := range s.ReachedBy(tree) {
		if tree.IsOpen(id) {
			tree.Requeue(id, s.Estimate(id))
		}
	}
}

// DropMetric is for when an edge has cost less than the metric allows. Any open nodes must be requeued.
func (s *Space) DropMetric() {
	s.Guided = false
	s.ChecksMetric = false
}

func (s *Space) Path(tree *search.Tree, trail []int32) ([]int32, float64, error) {
	cost := tree.Records[trail[0]].G
	for i, id := range trail[1:] {
		next := cost + s.stepTo(tree, id)
		if s.kind.Timed && next != tree.Records[id].G { // a node has been reached earlier since its edge was taken
			return trail, s.request.Caller.Reprice(cost, trail[i:]), nil
		}
		cost = next
	}
	return trail, cost, nil
}
