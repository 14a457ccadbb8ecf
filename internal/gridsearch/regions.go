package gridsearch

import (
	"cmp"
	"slices"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// This file sees by a grid's regions whether any goal is in reach.

// weighGoals sees by the regions whether any goal is in reach, and reports whether
// it could tell. It leaves a large grid's regions unknown if it can. The goals that
// a search sees, and so its path, never depend on whether they were known.
func (s *Space) weighGoals(c task.Checkpoint) (sure bool, err error) {
	t := s.t
	r := s.request
	if r.GoalCount == 0 || len(r.Starts) == 0 || s.standIns || r.Hopeless != nil && !r.Closest {
		return true, nil
	}
	small := len(t.Costs) < threshold.SmallGrid
	// Without regions, a coarse search for a goal out of reach would work out every block.
	if small || r.Watched || r.Hopeless != nil || s.coarse.Applies() {
		if err := t.NeedRegions(c); err != nil {
			return false, err
		}
	}
	if !t.KnowsRegions() {
		return false, nil
	}
	s.findStartRegions()
	dropsSome := small && len(r.Goals) > 1
	if !dropsSome && slices.ContainsFunc(r.Goals, s.inReach) {
		return true, nil
	}
	t.AddReachable(&s.regions, false)
	if dropsSome || !slices.ContainsFunc(r.Goals, s.inReach) {
		r.Goals = slices.DeleteFunc(r.Goals, func(goal graph.End) bool { return !s.inReach(goal) })
	}
	if len(r.Goals) > 0 {
		return true, nil
	}
	r.Hopeless = cmp.Or(r.Hopeless, fault.ErrNoPath)
	if r.Closest {
		return true, s.findStandIns(c)
	}
	return true, nil
}

func (s *Space) findStartRegions() {
	s.regions.Reset()
	for _, start := range s.request.Starts {
		s.regions.Add(s.t.RegionOf(start.ID))
	}
}

// inReach reports whether a cell is in a region that a start can reach. Rules
// and ledges may still bar the way.
func (s *Space) inReach(cell graph.End) bool { return s.regions.Has(s.t.RegionOf(cell.ID)) }

func (s *Space) DropCutOff(c task.Checkpoint, nodes []graph.End) ([]graph.End, error) {
	if err := s.t.NeedRegions(c); err != nil {
		return nil, err
	}
	s.findStartRegions()
	s.t.AddReachable(&s.regions, s.request.Backward)
	return slices.DeleteFunc(nodes, func(node graph.End) bool { return !s.inReach(node) || !s.canEnter(node.ID) }), nil
}
