package astar

import (
	"cmp"
	"context"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

// plainSight answers a query whose goal is one sweep and one run away, over cells that
// cost the least there is. No path can beat that, and most short queries are such, so it
// spares them the set-up of a search. If a rule touches the path, it spares them the
// jumps, which would find the same one.
type plainSight struct{ jumps *jumpEngine }

func (p plainSight) applies() bool {
	j := p.jumps
	r := j.request
	usual := len(r.starts) == 1 && len(r.goals) == 1 && r.hopeless == nil
	return usual && j.applies() && !j.t.hasEdges() && r.guide.Kind != estimate.ByUser
}

func (plainSight) setUpWork() int { return 0 }

func (p plainSight) solve(ctx context.Context, s *search) (result, error) {
	j := p.jumps
	t := j.t
	r := j.request
	j.table = jumpsOf(t)
	switch err := j.table.update(s.checkpoint(ctx)); {
	case err == task.ErrPaused:
		return result{}, err
	case err != nil: // the jumps will meet it too, and say what Closest makes of it
		return result{}, errDeclined
	}
	j.flat = true
	j.flatCost = t.costRange().Least
	start := t.point(r.starts[0].ID)
	gap := t.point(r.goals[0].ID).Sub(start)
	run := directionOf(Pt(0, cmp.Compare(gap.Y, 0)))
	if t.moves != gridFour && num.Abs(gap.X) > num.Abs(gap.Y) {
		run = directionOf(Pt(cmp.Compare(gap.X, 0), 0))
	}
	j.legs = j.legs[:0]
	j.addLegs(gap, run)
	if !j.legsAreClear(r.starts[0].ID) {
		return result{}, errDeclined
	}
	cells, cost := j.walkLegs(r.starts[0].ID, r.starts[0].Cost)
	cost += r.goals[0].Cost
	if cost > r.bound || cost == num.Inf {
		return result{}, errDeclined
	}
	if !j.untouchedByRules(cells) {
		return result{}, errFallBack
	}
	return result{cells, cost, min(len(cells)-1, 1)}, nil
}

// legsAreClear reports whether the legs from a cell can be walked at flatCost. The
// jump table lets it take a run at a time.
func (e *jumpEngine) legsAreClear(id int32) bool {
	t := e.t
	for _, l := range e.legs {
		if l.count == 0 {
			continue
		}
		d := directionOf(l.step) & 7
		for left := l.count; left > 0; {
			if !d.in(t.exits(id)) || t.costs[id+t.offsets[d]] != e.flatCost {
				return false
			}
			count := 1
			if !d.in(sweeps(t.moves)) {
				count = min(e.table.cells[id][d&3].steps(), left)
			}
			id += int32(count) * t.offsets[d]
			left -= count
		}
	}
	return true
}
