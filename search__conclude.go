package astar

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

// conclude turns the end of the loop into a path, an error or both.
func (s *search) conclude(ctx context.Context, stop error) (result, error) {
	exhausted := stop == errExhausted
	limited := stop != nil && !exhausted && errors.Is(stop, fault.ErrLimit)
	// The loop may have gone on past a goal, for one with less to pay or a shorter tie.
	arrived := stop == nil || s.best.found && (exhausted || limited && s.best.goal.Cost == 0)
	switch {
	case stop != nil && !exhausted && !limited && stop != ctx.Err() || s.edited():
		return s.nothing(), stop // a pause, bad data, or the attempt is to be dropped
	case s.expander != nil && s.failed(outcome{exhausted && !arrived, limited && !arrived, s.best.total.G}):
		return s.nothing(), errFallBack
	case arrived:
		return s.pathTo(s.best.goal, s.hopeless) // if hopeless, the goal is a stand-in
	}
	err := s.explain(stop)
	switch {
	case !s.closest || errors.Is(err, fault.ErrInvalidCost):
		return s.nothing(), err
	case !s.space.hasRemoteness():
		return s.nothing(), fmt.Errorf("%w; Closest has no path to offer, as the heuristic is neither a distance nor your own", err)
	case s.nearest.found:
		return s.pathTo(graph.End{ID: s.nearest.id}, err)
	case len(s.starts) > 0 && s.starts[0].Cost <= s.bound: // stopped during set-up
		return result{[]int32{s.starts[0].ID}, s.starts[0].Cost, s.tree.Expanded}, err
	}
	return s.nothing(), err
}

func (s *search) failed(o outcome) bool {
	if s.scoutsFor > 0 {
		return o.limited
	}
	return s.engine.failed(&s.tree, o)
}

// explain says why a search reached no goal.
func (s *search) explain(stop error) error {
	anyCut := s.tree.overBudget > 0 || s.best.tooDear
	switch {
	case stop == errSpent:
		stop = fault.LimitReached("MaxExpanded", s.maxExpanded)
	case stop != errExhausted:
	case !anyCut:
		return cmp.Or(s.hopeless, fault.ErrNoPath)
	case s.tree.budget == math.MaxFloat64:
		return s.overflow()
	default:
		stop = fault.LimitReached("MaxCost", s.bound)
	}
	return s.stoppedBy(stop)
}

func (s *search) overflow() error {
	return fmt.Errorf("%w: the total overflows at %s", fault.ErrInvalidCost, s.caller.name(s.tree.lastCut))
}

// pathTo builds the path to a node, and returns it with the outcome of the search.
func (s *search) pathTo(goal graph.End, outcome error) (result, error) {
	tree := &s.tree
	trail := tree.walkBack(goal.ID)
	startCost := tree.records[trail[0]].g
	ids, cost, err := s.engine.path(tree, trail)
	err = cmp.Or(s.invalid, err)
	// The log shows edits between slices, but not changes to a rule or a graph of the user's.
	if err == nil && (!(cost < num.Inf) || s.inDoubt && s.caller.reprice(startCost, ids) != cost) {
		err = fmt.Errorf("%w: a step of the path found is gone, or has another cost", fault.ErrChanged)
	}
	if err != nil {
		return s.nothing(), err
	}
	return result{ids, cost + goal.Cost, tree.Expanded}, outcome
}
