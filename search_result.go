package astar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
)

// arrival is the best goal reached so far.
type arrival struct {
	found   bool
	goal    end
	total   label // with the goal's own cost
	tooDear bool  // some goal was reached just beyond MaxCost
}

// closest is the best stand-in for a goal so far.
type closest struct {
	found      bool
	id         int32
	remoteness float64
}

func (s *search[N]) noteGoals() {
	s.ends.markGoals()
	if s.goalCosts = nil; len(s.GoalCosts) == 0 {
		return
	}
	s.goalCosts = make(map[int32]float64, len(s.ends.goals))
	for _, goal := range s.ends.goals {
		if cost, listed := s.goalCosts[goal.id]; !listed || goal.cost < cost {
			s.goalCosts[goal.id] = goal.cost
		}
	}
}

func (s *search[N]) accepts(id int32) bool { return s.IsGoal(s.space.node(id)) }

// arriveAt notes a goal, and reports whether the search is over. It goes on
// only while a path might beat the goal's own cost, or tie and be shorter.
func (s *search[N]) arriveAt(id int32) bool {
	f, best := &s.frontier, &s.arrival
	goal := end{id, s.goalCosts[id]}
	total := f.wayTo(id).plus(goal.cost)
	if total.g > s.bound && !s.affordable(goal, total) || total.g == infinity {
		best.tooDear, f.lastCut = true, id
		return false
	}
	if best.found && (above(total.g, best.total.g) || !above(best.total.g, total.g) && total.length >= best.total.length && total.g >= best.total.g) {
		return false
	}
	best.found, best.goal, best.total = true, goal, total
	f.queue.lowerCeiling(total)
	if goal.cost > 0 {
		return false // a way on from here may reach another goal for less
	}
	return !f.tiesByLength || f.queue.spent(f.records)
}

// affordable settles a way that is over MaxCost by no more than drift might be.
func (s *search[N]) affordable(goal end, total label) bool {
	nodes, cost, _ := s.engine.path(&s.frontier, s.frontier.walkBack(goal.id))
	return nodes == nil || cost+goal.cost <= s.bound || total.fits(s.bound, len(nodes))
}

func (s *search[N]) considerClosest(id int32) {
	f, c := &s.frontier, &s.closest
	if above(f.records[id].g, s.bound) {
		return
	}
	d := s.space.remoteness(id)
	if !c.found || d < c.remoteness || d == c.remoteness && f.records[id].g < f.records[c.id].g {
		*c = closest{true, id, d}
	}
}

// conclude builds the path to the goal, or to the closest node if one is due.
// Its error is a setback if another plan should be tried.
func (s *search[N]) conclude(ctx context.Context, stop error) (Path[N], error) {
	f, best := &s.frontier, &s.arrival
	nothing := Path[N]{Expanded: f.expanded}
	limited := stop != nil && stop != errExhausted && errors.Is(stop, ErrLimit)
	switch {
	case stop != nil && stop != errExhausted && !limited && stop != ctx.Err():
		return nothing, stop // bad data, or a setback
	case s.plan.engine == jumping && f.anyPruned:
		return nothing, shortCutFailed // the heuristic closes cells, which jumps cannot go round
	case s.plan.engine == jumping && best.found && best.total.g > f.noisyBelow:
		return nothing, shortCutFailed // a better way may have been left out
	case stop == nil, best.found && (stop == errExhausted || limited && best.goal.cost == 0):
		return s.pathTo(best.goal, s.ends.hopeless) // if hopeless, the goal is a stand-in
	case stop == errExhausted || limited:
		if learned := s.plan.setbackAfter(stop, f); learned != 0 {
			return nothing, learned
		}
	}
	err := s.explain(stop)
	switch {
	case !s.Closest || errors.Is(err, ErrInvalidCost):
		return nothing, err
	case !s.guide.measures:
		return nothing, fmt.Errorf("%w; Closest has no path to offer, as the heuristic is neither a distance nor your own", err)
	case s.closest.found:
		return s.pathTo(end{id: s.closest.id}, err)
	case len(s.ends.starts) > 0 && s.ends.starts[0].cost <= s.bound: // stopped during set-up
		start := s.ends.starts[0]
		nothing.Nodes, nothing.Cost = []N{s.space.node(start.id)}, start.cost
	}
	return nothing, err
}

// explain says why a search reached no goal.
func (s *search[N]) explain(stop error) error {
	hopeless := s.ends.hopeless
	switch cut := s.frontier.cut > 0 || s.arrival.tooDear; {
	case stop == errSpent:
		stop = limitReached("MaxExpanded", s.MaxExpanded)
	case stop != errExhausted:
	case !cut:
		return cmp.Or(hopeless, ErrNoPath)
	case s.frontier.budget == math.MaxFloat64:
		return s.overflow()
	default:
		stop = limitReached("MaxCost", s.MaxCost)
	}
	if errors.Is(hopeless, ErrBlocked) {
		return fmt.Errorf("%w; %w", hopeless, stop)
	}
	return stop
}

func (s *search[N]) pathTo(goal end, outcome error) (Path[N], error) {
	f := &s.frontier
	nodes, cost, err := s.engine.path(f, f.walkBack(goal.id))
	if err = cmp.Or(s.guide.fault, err); err == nil && (!(cost < infinity) || s.paused && !s.stillCosts(nodes, cost)) {
		err = fmt.Errorf("%w: a step of the path found is gone, or has another cost", ErrChanged)
	}
	if err != nil {
		return Path[N]{Expanded: f.expanded}, err
	}
	return Path[N]{nodes, cost + goal.cost, f.expanded}, outcome
}

// stillCosts asks the graph anew about a path, as a rule or a graph of the user's
// may have changed between slices.
func (s *search[N]) stillCosts(nodes []N, cost float64) bool {
	sum := s.frontier.records[s.frontier.trail[0]].g
	buffer := make([]Edge[N], 0, 16)
	for i, to := range nodes[1:] {
		sum += cheapestEdge(s.Graph.AppendEdges(buffer, nodes[i]), to)
	}
	return sum == cost
}

func (s *search[N]) overflow() error {
	return fmt.Errorf("%w: the total overflows at %v", ErrInvalidCost, s.space.node(s.frontier.lastCut))
}
