package gridsearch

import (
	"context"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/task"
)

// plainSight answers a query whose goal is one sweep and one run away, over cells that
// cost the least there is. No path can beat that, and most short queries are such, so it
// spares them the set-up of a search. If a rule touches the path, it spares them the
// jumps, which would find the same one.
type plainSight struct{ jumps *jumpEngine }

func (p plainSight) Applies() bool {
	j := p.jumps
	r := j.space.request
	usual := len(r.Starts) == 1 && len(r.Goals) == 1 && r.Hopeless == nil
	return usual && j.Applies() && !j.space.t.HasEdges() && r.Guide.Kind != estimate.ByUser
}

func (plainSight) SetUpWork() int { return 0 }

func (p plainSight) Solve(ctx context.Context, s *search.Search) (search.Result, error) {
	j := p.jumps
	t := j.space.t
	r := j.space.request
	switch err := j.useTable(s.Checkpoint(ctx)); {
	case err == task.ErrPaused:
		return search.Result{}, err
	case err != nil: // the jumps will meet it too, and say what Closest makes of it
		return search.Result{}, search.ErrDeclined
	}
	j.flat = true
	j.flatCost = t.CostRange().Least
	start, goal := r.Starts[0].ID, r.Goals[0].ID
	l := j.lattice
	j.legs = j.legs[:0]
	var gap place
	shift := l.measure(t.Point(start), t.Point(goal), &gap)
	j.addLegs(&gap, shift, l.runAcross(&gap))
	if !j.legsAreClear(start) {
		return search.Result{}, search.ErrDeclined
	}
	cells, cost := j.walkLegs(start, r.Starts[0].Cost)
	cost += r.Goals[0].Cost
	if cost > r.Bound || cost == num.Inf {
		return search.Result{}, search.ErrDeclined
	}
	if !j.untouchedByRules(cells) {
		return search.Result{}, search.ErrFallBack
	}
	bends := j.legs[0].count > 0 && j.legs[1].count > 0
	if bends && j.space.straightens() {
		cells, _, _ = j.space.straightened(cells, 0) // whose steps all cost the least there is, as these do
	}
	return search.Result{IDs: cells, Cost: cost, Expanded: min(len(cells)-1, 1)}, nil
}

// legsAreClear reports whether the legs from a cell can be walked at flatCost. The
// jump table lets it take a run at a time.
func (e *jumpEngine) legsAreClear(id int32) bool {
	t := e.space.t
	l := e.lattice
	for _, leg := range e.legs {
		h := leg.heading & 7
		shift := int(leg.shift)
		for left := int(leg.count); left > 0; {
			if !l.directions[shift&1][h].In(t.Exits(id)) || t.Costs[id+l.offsets[shift&1][h]] != e.flatCost {
				return false
			}
			count := 1
			if h.In(l.runs) {
				count = min(e.jumps[id][h&3].steps(), left)
			}
			id = l.advance(id, shift, h, count)
			shift = l.shiftAfter(shift, h, count)
			left -= count
		}
	}
	return true
}
