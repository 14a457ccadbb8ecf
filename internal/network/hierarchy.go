package network

import (
	"cmp"
	"context"
	"math"

	"github.com/astar/astar/internal/cch"
	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// A hierarchySolver reads the answer off a prepared network's hierarchy.
type hierarchySolver struct {
	*Space
	upward cch.UpwardSearcher
	ids    []int32
}

func (s *hierarchySolver) Applies() bool {
	r := s.request
	most := min(cmp.Or(r.MaxExpanded, math.MaxInt), cmp.Or(r.MaxNodes, math.MaxInt))
	return s.inHierarchy && r.IsFirstTry() && r.Guide.Kind != estimate.ByUser && r.StartCount+r.GoalCount <= most
}

// SetUpWork is about what the ends beyond the first few cost, so that one more never adds much to the time.
func (s *hierarchySolver) SetUpWork() int {
	const upwardSearchCost, pairsInAnExpansion = 8, 4
	r := s.request
	extra := max(r.StartCount+r.GoalCount-threshold.CrowdOfEnds, 0)
	perEnd := upwardSearchCost + min(r.StartCount, r.GoalCount)/pairsInAnExpansion
	return min(extra, math.MaxInt/perEnd) * perEnd
}

func (s *hierarchySolver) Solve(ctx context.Context, within *search.Search) (search.Result, error) {
	path, err := s.query(within.Checkpoint(ctx))
	s.answered = err == nil
	if err != nil && err != task.ErrPaused && s.request.Closest { // it knows nothing of which nodes are close to a goal
		return path, search.ErrFallBack
	}
	return path, err
}

func (s *hierarchySolver) query(c task.Checkpoint) (search.Result, error) {
	n := s.network
	r := s.request
	if err := n.Prepared.Update(c); err != nil {
		return search.Result{}, err
	}
	path := search.Result{Expanded: len(r.Starts) + len(r.Goals)}
	start, goal, err := n.Prepared.BestPair(c, &s.upward, r.Starts, r.Goals)
	if err != nil {
		return path, err
	}
	ids, steps, found := n.Prepared.Route(&s.upward, start, goal)
	cost := start.Cost
	for _, step := range steps {
		cost += step
	}
	cost += goal.Cost
	mayHaveOverflowed := n.SumsMayOverflow() || start.Cost+goal.Cost > num.Vast
	switch {
	case cost == num.Inf || !found && mayHaveOverflowed:
		return path, search.ErrFallBack
	case !found:
		return path, fault.ErrNoPath
	case cost > s.request.Bound && !num.ExactSum(start.Cost, steps).Plus(goal.Cost).Fits(s.request.Bound, len(steps)):
		return path, fault.LimitReached("MaxCost", s.request.Bound)
	case !s.UntouchedByRule(start.ID, ids, steps):
		return path, cmp.Or(s.request.Invalid, search.ErrFallBack)
	}
	s.ids = append(append(s.ids[:0], start.ID), ids...)
	return search.Result{IDs: s.ids, Cost: cost, Expanded: path.Expanded}, nil
}

// UntouchedByRule reports whether each step from a start still has its cost. As a rule
// only raises costs, the best route is then still the best.
func (s *Space) UntouchedByRule(from int32, ids []int32, steps []float64) bool {
	if s.rule == nil {
		return true
	}
	for i, to := range ids {
		if s.cheapestStep(from, to).Cost != steps[i] {
			return false
		}
		from = to
	}
	return s.request.Invalid == nil
}

// IsPrepared reports whether the network is.
func (s *Space) IsPrepared() bool { return s.network.Prepared != nil }

// EstimatesExactly reports whether the hierarchy guides the engine in use.
func (s *Space) EstimatesExactly() bool { return s.byPotentials }

// HierarchyUsed returns the hierarchy if it has answered the query, or has guided it round a rule; else nil.
func (s *Space) HierarchyUsed() *cch.Hierarchy {
	if s.answered || s.rule != nil && s.byPotentials {
		return s.network.Prepared
	}
	return nil
}

// HasRule reports whether the network is a view.
func (s *Space) HasRule() bool { return s.rule != nil }
