package cch

import (
	"slices"
	"sort"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

// This file answers queries between many starts and many goals.

// BestPair returns the start and the goal of the cheapest path, or the first of
// each if there is no path.
func (h *Hierarchy) BestPair(c task.Checkpoint, s *UpwardSearcher, starts, goals []graph.End) (start, goal graph.End, err error) {
	start, goal = starts[0], goals[0]
	if len(starts) == 1 && len(goals) == 1 {
		return start, goal, nil
	}
	best := num.Inf
	err = h.EachPair(c, s, starts, goals, func(i, j int, m Meeting) {
		if m.Cost < best {
			best = m.Cost
			start, goal = starts[i], goals[j]
		}
	})
	return start, goal, err
}

// EachPair gives visit the cheapest path between every start and every goal, with one
// upward search for each. To save memory, it keeps only the shorter list's.
func (h *Hierarchy) EachPair(c task.Checkpoint, s *UpwardSearcher, starts, goals []graph.End, visit func(start, goal int, m Meeting)) error {
	ends := [2][]graph.End{Up: starts, Down: goals}
	shorter, longer := Up, Down
	if len(goals) < len(starts) {
		shorter, longer = Down, Up
	}

	s.kept = container.Extend(s.kept, len(ends[shorter]))
	kept := s.kept[:len(ends[shorter])]
	for i, e := range ends[shorter] {
		if kept[i] == nil {
			kept[i] = new(upwardSearch)
		}
		h.searchToRoot(kept[i], shorter, e)
		if err := c.Err(); err != nil {
			return err
		}
	}

	current := &s.sides[0]
	for j, e := range ends[longer] {
		h.searchToRoot(current, longer, e)
		for i, other := range kept {
			if shorter == Up {
				visit(i, j, meet(other, current))
			} else {
				visit(j, i, meet(current, other))
			}
		}
		if err := c.Err(); err != nil {
			return err
		}
	}
	return nil
}

// searchToRoot does a whole upward search, and notes the ancestors that it passes.
func (h *Hierarchy) searchToRoot(search *upwardSearch, direction int, from graph.End) {
	v := h.RankOf[from.ID]
	h.beginSearch(search, v, from.Cost)
	search.ancestors = container.Extend(search.ancestors, len(search.costs))[:len(search.costs)]
	search.climbs = search.climbs[:0]
	for v != graph.None {
		search.ancestors[h.depths[v]] = v
		v = h.relaxArcs(search, direction, v, num.Inf)
	}
}

// A Meeting is the cheapest path through a common ancestor of a start and a goal.
type Meeting struct {
	Cost     float64
	up, down *upwardSearch
	common   int // how many ancestors they share
}

// meet takes two searches that have reached the root.
func meet(up, down *upwardSearch) Meeting {
	depths := min(len(up.ancestors), len(down.ancestors))
	common := sort.Search(depths, func(depth int) bool { return up.ancestors[depth] != down.ancestors[depth] })
	best := num.OrderedBits(num.Inf)
	downCosts := down.costs[:common]
	for depth, upCost := range up.costs[:common] {
		best = min(best, num.OrderedBits(upCost+downCosts[depth]))
	}
	return Meeting{num.FromOrderedBits(best), up, down, common}
}

// depth returns that of the lowest ancestor through which the path is cheapest.
func (m Meeting) depth() int32 {
	downCosts := m.down.costs[:m.common]
	for depth, upCost := range slices.Backward(m.up.costs[:m.common]) {
		if upCost+downCosts[depth] == m.Cost {
			return int32(depth)
		}
	}
	return graph.None
}
