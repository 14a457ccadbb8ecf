package gridsearch

import (
	"cmp"
	"context"
	"image"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/grid"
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
	j.table = jumpsOf(t)
	switch err := j.table.update(s.Checkpoint(ctx)); {
	case err == task.ErrPaused:
		return search.Result{}, err
	case err != nil: // the jumps will meet it too, and say what Closest makes of it
		return search.Result{}, search.ErrDeclined
	}
	j.flat = true
	j.flatCost = t.CostRange().Least
	start := t.Point(r.Starts[0].ID)
	gap := t.Point(r.Goals[0].ID).Sub(start)
	run := grid.DirectionOf(image.Pt(0, cmp.Compare(gap.Y, 0)))
	if t.Moves != grid.Four && num.Abs(gap.X) > num.Abs(gap.Y) {
		run = grid.DirectionOf(image.Pt(cmp.Compare(gap.X, 0), 0))
	}
	j.legs = j.legs[:0]
	j.addLegs(gap, run)
	if !j.legsAreClear(r.Starts[0].ID) {
		return search.Result{}, search.ErrDeclined
	}
	cells, cost := j.walkLegs(r.Starts[0].ID, r.Starts[0].Cost)
	cost += r.Goals[0].Cost
	if cost > r.Bound || cost == num.Inf {
		return search.Result{}, search.ErrDeclined
	}
	if !j.untouchedByRules(cells) {
		return search.Result{}, search.ErrFallBack
	}
	return search.Result{IDs: cells, Cost: cost, Expanded: min(len(cells)-1, 1)}, nil
}

// legsAreClear reports whether the legs from a cell can be walked at flatCost. The
// jump table lets it take a run at a time.
func (e *jumpEngine) legsAreClear(id int32) bool {
	t := e.space.t
	for _, l := range e.legs {
		if l.count == 0 {
			continue
		}
		d := grid.DirectionOf(l.step) & 7
		for left := l.count; left > 0; {
			if !d.In(t.Exits(id)) || t.Costs[id+t.Offsets[d]] != e.flatCost {
				return false
			}
			count := 1
			if !d.In(sweeps(t.Moves)) {
				count = min(e.table.cells[id][d&3].steps(), left)
			}
			id += int32(count) * t.Offsets[d]
			left -= count
		}
	}
	return true
}
