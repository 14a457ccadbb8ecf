package main

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/paulmach/osm"

	"github.com/astar/astar"
)

// routes returns the quickest drive from any of some spots to any of some others,
// and then its alternatives.
func (r *router) routes(ctx context.Context, req request, starts, goals []spot) ([]route, error) {
	rules := terms{avoidTolls: req.avoidTolls}
	t := r.newTrip(starts, goals, rules)
	paths, err := r.search(ctx, t, req.alternatives)
	// A penalty that cannot be avoided would dwarf the drive, by which its alternatives are measured.
	if err == nil && req.alternatives > 0 && paths[0].Cost >= throughPenalty {
		rules.waivedAt = r.placesOfPenalties(t, paths[0].Nodes)
		t = r.newTrip(starts, goals, rules)
		paths, err = r.search(ctx, t, req.alternatives)
	}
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
	terms
	query         astar.Query[state]
	starts, goals []spot
	lastTurns     []turn // by goal
}

// newTrip has a car first finish the segment that it is on, and last turn into
// one and drive part of it.
func (r *router) newTrip(starts, goals []spot, rules terms) trip {
	t := trip{terms: rules}
	for _, start := range starts {
		s := r.segments[start.segment]
		if rules.avoidTolls && s.toll && start.share < 1 {
			continue
		}
		t.starts = append(t.starts, start)
		t.query.Starts = append(t.query.Starts, state{segment: start.segment})
		t.query.StartCosts = append(t.query.StartCosts, (1-start.share)*s.seconds)
	}
	for _, goal := range goals {
		seconds := goal.share * r.segments[goal.segment].seconds
		for _, last := range r.into[goal.segment] {
			if !rules.allow(last) {
				continue
			}
			t.goals = append(t.goals, goal)
			t.lastTurns = append(t.lastTurns, last)
			t.query.Goals = append(t.query.Goals, last.from)
			t.query.GoalCosts = append(t.query.GoalCosts, rules.penaltyOf(last)+seconds)
		}
	}
	return t
}

func (r *router) search(ctx context.Context, t trip, alternatives int) ([]astar.Path[state], error) {
	if len(t.query.Starts) == 0 || len(t.query.Goals) == 0 {
		return nil, astar.ErrNoPath
	}
	searcher := astar.Searcher[state]{Graph: r.networkUnder(t.terms)}
	return searcher.Alternatives(ctx, t.query, astar.AlternativeOptions{Count: 1 + alternatives})
}

// placesOfPenalties returns the nodes at which a path pays one.
func (r *router) placesOfPenalties(t trip, states []state) map[osm.NodeID]bool {
	turns := []turn{t.lastTurns[t.goalAfter(states[len(states)-1])]}
	edges, _ := r.network.EdgesAlong(states) // the path is the network's own
	for _, edge := range edges {
		turns = append(turns, r.turns[edge])
	}
	places := map[osm.NodeID]bool{}
	for _, made := range turns {
		if made.penalty > 0 {
			places[made.at] = true
		}
	}
	return places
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
	goal := t.goals[t.goalAfter(states[len(states)-1])]
	return r.drive(legs, goal.segment, 0, goal.share)
}

// goalAfter returns the index of the cheapest goal to finish at from the last state of a path.
func (t trip) goalAfter(last state) int {
	best := 0
	least := math.Inf(1)
	for i, s := range t.query.Goals {
		if s == last && t.query.GoalCosts[i] < least {
			least = t.query.GoalCosts[i]
			best = i
		}
	}
	return best
}
