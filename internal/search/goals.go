package search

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

func (s *Search) IsGoal(id int32) bool {
	return s.Tree.Goals.Has(id) || s.TestsGoals && s.Caller.IsGoal(id)
}

// GoalCost returns the least cost with which a goal is listed.
func (s *Search) GoalCost(id int32) float64 { return s.goalCosts[id] }

func (s *Search) arrive(id int32) bool {
	if s.IsGoal(id) && s.finishAt(id) {
		return true
	}
	s.considerClosest(id)
	return false
}

// TotalFor returns the cost of finishing at a goal, and whether that is within the bound.
func (s *Search) TotalFor(goal graph.End) (total num.Label, affordable bool) {
	total = s.Tree.LabelOf(goal.ID).Plus(goal.Cost)
	affordable = total.G < num.Inf && (total.G <= s.Bound || s.withinDrift(goal, total))
	if !affordable {
		s.best.tooDear = true
		s.Tree.lastCut = goal.ID
	}
	return total, affordable
}

// withinDrift reports whether a path is over the bound by no more than a plain sum may drift.
func (s *Search) withinDrift(goal graph.End, total num.Label) bool {
	ids, cost, _ := s.engine.Path(&s.Tree, s.Tree.WalkBack(goal.ID))
	return ids == nil || cost+goal.Cost <= s.Bound || total.Fits(s.Bound, len(ids))
}

// finishAt notes a goal, and reports whether the search is over. It goes on only
// while a path might beat the goal's own cost, or tie and be shorter.
func (s *Search) finishAt(id int32) bool {
	tree := &s.Tree
	goal := graph.End{ID: id, Cost: s.GoalCost(id)}
	total, affordable := s.TotalFor(goal)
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
	return !tree.TiesByLength || tree.LeastF() == num.Inf
}

// beats reports whether a is cheaper than b, or ties and is shorter.
func beats(a, b num.Label) bool { return a.G < b.G || !num.Above(a.G, b.G) && a.Length < b.Length }

func (s *Search) considerClosest(id int32) {
	records := s.Tree.Records
	if !s.Closest || num.Above(records[id].G, s.Bound) {
		return
	}
	d := s.Space.Remoteness(id)
	known := &s.nearest
	if !known.found || d < known.remoteness || d == known.remoteness && records[id].G < records[known.id].G {
		*known = nearestNode{true, id, d}
	}
}
