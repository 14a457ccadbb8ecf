package astar

import (
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

// This file is the goal test of a search for one path.

// bestGoal is the best goal reached so far.
type bestGoal struct {
	found   bool
	goal    graph.End
	total   num.Label // with the goal's own cost
	tooDear bool      // some goal was reached just beyond MaxCost
}

// nearestNode is the answer to Closest so far.
type nearestNode struct {
	found      bool
	id         int32
	remoteness float64
}

func (s *search) isGoal(id int32) bool {
	return s.tree.goals.Has(id) || s.testsGoals && s.caller.isGoal(id)
}

// goalCost returns the least cost with which a goal is listed.
func (s *search) goalCost(id int32) float64 { return s.goalCosts[id] }

func (s *search) arrive(id int32) bool {
	if s.isGoal(id) && s.finishAt(id) {
		return true
	}
	s.considerClosest(id)
	return false
}

// totalFor returns the cost of finishing at a goal, and whether that is within the bound.
func (s *search) totalFor(goal graph.End) (total num.Label, affordable bool) {
	total = s.tree.labelOf(goal.ID).Plus(goal.Cost)
	affordable = total.G < num.Inf && (total.G <= s.bound || s.withinDrift(goal, total))
	if !affordable {
		s.best.tooDear = true
		s.tree.lastCut = goal.ID
	}
	return total, affordable
}

// withinDrift reports whether a path is over the bound by no more than a plain sum may drift.
func (s *search) withinDrift(goal graph.End, total num.Label) bool {
	ids, cost, _ := s.engine.path(&s.tree, s.tree.walkBack(goal.ID))
	return ids == nil || cost+goal.Cost <= s.bound || total.Fits(s.bound, len(ids))
}

// finishAt notes a goal, and reports whether the search is over. It goes on only
// while a path might beat the goal's own cost, or tie and be shorter.
func (s *search) finishAt(id int32) bool {
	tree := &s.tree
	goal := graph.End{ID: id, Cost: s.goalCost(id)}
	total, affordable := s.totalFor(goal)
	if !affordable || s.best.found && !beats(total, s.best.total) {
		return false
	}
	s.best.found = true
	s.best.goal = goal
	s.best.total = total
	tree.queue.lowerCeiling(total)
	if goal.Cost > 0 {
		return false // a path on from here may reach another goal for less
	}
	return !tree.tiesByLength || tree.leastF() == num.Inf
}

// beats reports whether a is cheaper than b, or ties and is shorter.
func beats(a, b num.Label) bool { return a.G < b.G || !num.Above(a.G, b.G) && a.Length < b.Length }

func (s *search) considerClosest(id int32) {
	records := s.tree.records
	if !s.closest || num.Above(records[id].g, s.bound) {
		return
	}
	d := s.space.remoteness(id)
	known := &s.nearest
	if !known.found || d < known.remoteness || d == known.remoteness && records[id].g < records[known.id].g {
		*known = nearestNode{true, id, d}
	}
}
