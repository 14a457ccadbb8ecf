package main

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/astar/astar"
)

// routes returns the quickest drive from any of some spots to any of some others,
// and then its alternatives.
func (r *router) routes(ctx context.Context, req request, starts, goals []spot) ([]route, error) {
	t := r.newTrip(starts, goals, req.avoidTolls)
	paths, err := r.search(ctx, req, t.query)
	if err != nil && !errors.Is(err, astar.ErrNoPath) {
		return nil, err
	}
	// The network cannot see a drive that stays on one segment.
	direct, seconds := r.directRoute(starts, goals, req.avoidTolls)
	if !math.IsInf(seconds, 1) && (err != nil || seconds <= paths[0].Cost) {
		return []route{direct}, nil
	}
	if err != nil {
		return nil, err
	}
	var routes []route
	for _, path := range paths {
		routes = append(routes, r.routeAlong(t, path.Nodes))
	}
	return routes, nil
}

// A trip is a query, with the spot that each of its starts and goals stands for.
type trip struct {
	query         astar.Query[state]
	starts, goals []spot
}

// newTrip has a car first finish the segment that it is on, and last turn into
// one and drive part of it.
func (r *router) newTrip(starts, goals []spot, avoidTolls bool) trip {
	var t trip
	for _, start := range starts {
		s := r.segments[start.segment]
		if avoidTolls && s.toll && start.share < 1 {
			continue
		}
		t.starts = append(t.starts, start)
		t.query.Starts = append(t.query.Starts, state{segment: start.segment})
		t.query.StartCosts = append(t.query.StartCosts, (1-start.share)*s.seconds)
	}
	for _, goal := range goals {
		seconds := goal.share * r.segments[goal.segment].seconds
		for _, last := range r.into[goal.segment] {
			if avoidTolls && last.toll {
				continue
			}
			t.goals = append(t.goals, goal)
			t.query.Goals = append(t.query.Goals, last.from)
			t.query.GoalCosts = append(t.query.GoalCosts, last.penalty+seconds)
		}
	}
	return t
}

func (r *router) search(ctx context.Context, req request, q astar.Query[state]) ([]astar.Path[state], error) {
	if len(q.Starts) == 0 || len(q.Goals) == 0 {
		return nil, astar.ErrNoPath
	}
	searcher := astar.Searcher[state]{Graph: r.network}
	if req.avoidTolls {
		searcher.Graph = r.tollFree
	}
	return searcher.Alternatives(ctx, q, astar.AlternativeOptions{Count: 1 + req.alternatives})
}

// directRoute returns the quickest drive within one segment and its time, which is
// +Inf if there is none.
func (r *router) directRoute(starts, goals []spot, avoidTolls bool) (route, float64) {
	var best route
	least := math.Inf(1)
	for _, start := range starts {
		s := r.segments[start.segment]
		if avoidTolls && s.toll {
			continue
		}
		for _, goal := range goals {
			ahead := goal.segment == start.segment && goal.share >= start.share
			seconds := (goal.share - start.share) * s.seconds
			if ahead && seconds < least {
				least = seconds
				best = r.drive(nil, start.segment, start.share, goal.share)
			}
		}
	}
	return best, least
}

// routeAlong turns a path into streets, with the parts of a segment at each end.
func (r *router) routeAlong(t trip, states []state) route {
	start := t.starts[slices.Index(t.query.Starts, states[0])]
	legs := r.drive(nil, start.segment, start.share, 1)
	for _, s := range states[1:] {
		legs = r.drive(legs, s.segment, 0, 1)
	}
	goal := t.goalAfter(states[len(states)-1])
	return r.drive(legs, goal.segment, 0, goal.share)
}

// goalAfter returns the cheapest spot to finish at from the last state of a path.
func (t trip) goalAfter(last state) spot {
	var best spot
	least := math.Inf(1)
	for i, s := range t.query.Goals {
		if s == last && t.query.GoalCosts[i] < least {
			least = t.query.GoalCosts[i]
			best = t.goals[i]
		}
	}
	return best
}
