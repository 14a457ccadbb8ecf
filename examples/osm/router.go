package main

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/astar/astar"

	"github.com/paulmach/osm"
)

// A router holds a prepared network whose nodes are road segments, and whose
// edges are the turns allowed. An edge costs the time of the segment it enters.
type router struct {
	*roadMap
	positions map[osm.NodeID]position
	network   astar.Network[state]
	before    map[int][]state // by segment: the states that may turn into it
}

func newRouter(data *extract) (*router, error) {
	r := &router{roadMap: newRoadMap(data), positions: data.positions, before: map[int][]state{}}
	if len(r.segments) == 0 {
		return nil, errors.New("the extract has no roads for cars")
	}
	var states []state
	for i := range r.segments {
		states = append(states, state{segment: i})
	}
	seen := map[state]bool{}
	for i := 0; i < len(states); i++ {
		err := r.network.AddNode(states[i])
		for _, next := range r.next(states[i]) {
			err = cmp.Or(err, r.network.AddEdge(states[i], next, r.segments[next.segment].seconds))
			if r.before[next.segment] = append(r.before[next.segment], states[i]); next.run != "" && !seen[next] {
				seen[next], states = true, append(states, next)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return r, r.network.Prepare(context.Background(), astar.PrepareOptions{})
}

// A spot is some share of the way along a segment.
type spot struct {
	segment int
	share   float64
}

// snap returns the nearest spot on a road, once for each direction that it has.
func (r *router) snap(p position) (spots []spot) {
	least := math.Inf(1)
	for i, s := range r.segments {
		// Close to p the Earth is flat.
		flatten := func(q position) (x, y float64) {
			return math.Remainder(q.lon-p.lon, 360) * math.Cos(p.lat*math.Pi/180), q.lat - p.lat
		}
		ax, ay := flatten(r.positions[s.from])
		bx, by := flatten(r.positions[s.to])
		dx, dy := bx-ax, by-ay
		share := min(max(-(ax*dx+ay*dy)/max(dx*dx+dy*dy, 1e-30), 0), 1)
		const aMillimetre = 1e-8 // in degrees
		if gap := math.Hypot(ax+share*dx, ay+share*dy); gap < least-aMillimetre {
			least, spots = gap, []spot{{i, share}}
		} else if gap <= least+aMillimetre {
			spots = append(spots, spot{i, share})
		}
	}
	return spots
}

// A leg is a stretch of one street.
type leg struct {
	street          string
	metres, seconds float64
	line            []position
}

// route returns the quickest drive from any of some spots to any of some others.
func (r *router) route(starts, goals []spot) ([]leg, error) {
	// A car first finishes the segment that it is on, and last drives part of one.
	var q astar.Query[state]
	for _, start := range starts {
		q.Starts = append(q.Starts, state{segment: start.segment})
		q.StartCosts = append(q.StartCosts, (1-start.share)*r.segments[start.segment].seconds)
	}
	var finishes []spot
	for _, goal := range goals {
		for _, s := range r.before[goal.segment] {
			q.Goals, finishes = append(q.Goals, s), append(finishes, goal)
			q.GoalCosts = append(q.GoalCosts, goal.share*r.segments[goal.segment].seconds)
		}
	}
	path, err := astar.Path[state]{}, astar.ErrNoPath
	if len(q.Goals) > 0 {
		path, err = (&astar.Searcher[state]{Graph: &r.network}).Find(context.Background(), q)
	}
	var legs []leg
	for _, start := range starts {
		for _, goal := range goals {
			direct := (goal.share - start.share) * r.segments[start.segment].seconds
			if start.segment == goal.segment && direct >= 0 && (err != nil || direct <= path.Cost) {
				legs, path.Cost, err = r.appendLeg(make([]leg, 0, 1), start.segment, start.share, goal.share), direct, nil
			}
		}
	}
	if legs != nil || err != nil {
		return legs, err
	}

	first := starts[slices.Index(q.Starts, path.Nodes[0])]
	legs = r.appendLeg(legs, first.segment, first.share, 1)
	for _, s := range path.Nodes[1:] {
		legs = r.appendLeg(legs, s.segment, 0, 1)
	}
	last := -1
	for i, s := range q.Goals {
		if s == path.Nodes[len(path.Nodes)-1] && (last < 0 || q.GoalCosts[i] < q.GoalCosts[last]) {
			last = i
		}
	}
	return r.appendLeg(legs, finishes[last].segment, 0, finishes[last].share), nil
}

// appendLeg drives part of a segment.
func (r *router) appendLeg(legs []leg, segment int, from, to float64) []leg {
	s := r.segments[segment]
	at := func(share float64) position {
		a, b := r.positions[s.from], r.positions[s.to]
		return position{a.lat + share*(b.lat-a.lat), math.Remainder(a.lon+share*math.Remainder(b.lon-a.lon, 360), 360)}
	}
	if from == to {
		return legs
	}
	tag := s.way.Tags.Find
	street := cmp.Or(tag("name"), tag("ref"), "("+strings.ReplaceAll(tag("highway"), "_", " ")+")")
	if len(legs) == 0 || legs[len(legs)-1].street != street {
		legs = append(legs, leg{street: street, line: []position{at(from)}})
	}
	l := &legs[len(legs)-1]
	l.metres, l.seconds, l.line = l.metres+(to-from)*s.metres, l.seconds+(to-from)*s.seconds, append(l.line, at(to))
	return legs
}
