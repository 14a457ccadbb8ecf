package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

// Conclude turns the end of the loop into a path, an error or both.
func (s *Search) Conclude(ctx context.Context, stop error) (Result, error) {
	exhausted := stop == ErrExhausted
	limited := stop != nil && !exhausted && errors.Is(stop, fault.ErrLimit)
	// The loop may have gone on past a goal, for one with less to pay or a shorter tie.
	arrived := stop == nil || s.best.found && (exhausted || limited && s.best.goal.Cost == 0)
	switch {
	case stop != nil && !exhausted && !limited && stop != ctx.Err() || s.Edited():
		return s.Nothing(), stop // a pause, bad data, or the attempt is to be dropped
	case s.Expander != nil && s.failed(Outcome{exhausted && !arrived, limited && !arrived, s.best.total.G}):
		return s.Nothing(), ErrFallBack
	case arrived:
		return s.PathTo(s.best.goal, s.Hopeless) // if hopeless, the goal is a stand-in
	}
	err := s.Explain(stop)
	switch {
	case !s.Closest || errors.Is(err, fault.ErrInvalidCost):
		return s.Nothing(), err
	case !s.Space.HasRemoteness():
		return s.Nothing(), fmt.Errorf("%w; Closest has no path to offer, as the heuristic is neither a distance nor your own", err)
	case s.nearest.found:
		return s.PathTo(graph.End{ID: s.nearest.id}, err)
	case len(s.Starts) > 0 && s.Starts[0].Cost <= s.Bound: // stopped during set-up
		return Result{[]int32{s.Starts[0].ID}, s.Starts[0].Cost, s.Tree.Expanded}, err
	}
	return s.Nothing(), err
}

func (s *Search) failed(o Outcome) bool {
	if s.scoutsFor > 0 {
		return o.Limited
	}
	return s.engine.Failed(&s.Tree, o)
}

// Explain says why a search reached no goal.
func (s *Search) Explain(stop error) error {
	anyCut := s.Tree.OverBudget > 0 || s.best.tooDear
	switch {
	case stop == ErrSpent:
		stop = fault.LimitReached("MaxExpanded", s.MaxExpanded)
	case stop != ErrExhausted:
	case !anyCut:
		return cmp.Or(s.Hopeless, fault.ErrNoPath)
	case s.Tree.Budget == math.MaxFloat64:
		return s.Overflow()
	default:
		stop = fault.LimitReached("MaxCost", s.Bound)
	}
	return s.StoppedBy(stop)
}

func (s *Search) Overflow() error {
	return fmt.Errorf("%w: the total overflows at %s", fault.ErrInvalidCost, s.Caller.Name(s.Tree.lastCut))
}

// PathTo builds the path to a node, and returns it with the outcome of the search.
func (s *Search) PathTo(goal graph.End, outcome error) (Result, error) {
	tree := &s.Tree
	trail := tree.WalkBack(goal.ID)
	startCost := tree.Records[trail[0]].G
	ids, cost, err := s.engine.Path(tree, trail)
	err = cmp.Or(s.Invalid, err)
	// The log shows edits between slices, but not changes to a rule or a graph of the user's.
	if err == nil && (!(cost < num.Inf) || s.inDoubt && s.Caller.Reprice(startCost, ids) != cost) {
		err = fmt.Errorf("%w: a step of the path found is gone, or has another cost", fault.ErrChanged)
	}
	if err != nil {
		return s.Nothing(), err
	}
	return Result{ids, cost + goal.Cost, tree.Expanded}, outcome
}
