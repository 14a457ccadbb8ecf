package astar

import (
	"cmp"
	"errors"
	"fmt"
)

// A guideKind says where a search's estimates come from.
type guideKind uint8

const (
	noGoal      guideKind = iota // a flood, with nothing to aim at
	byDefault                    // the best that the graph knows to be safe
	byMetric                     // a Metric or MetricOver, which a graph may scale
	byLandmarks                  // that are not stale
	byUser                       // taken at its word
)

// A guide is a request's heuristic, classified.
type guide[N comparable] struct {
	kind      guideKind
	metric    Metric
	place     func(N) place
	landmarks *landmarkTable

	heuristic Heuristic[N] // may be nil
	goals     []N
	toAnyGoal func(N) float64 // Query.Estimate
	fault     error           // the first invalid estimate
}

// ownHeuristic is one of this package's heuristics, or a user's type that
// embeds one and must be asked for its own estimates.
type ownHeuristic[N comparable] interface {
	// describe fills in g, if g.heuristic is the receiver itself. The history
	// is that of the graph to be searched, if it has one.
	describe(g *guide[N], searched *history) error
}

// classify is the only place that asks what kind a heuristic is.
func (g *guide[N]) classify(r *request[N], searched *history) error {
	*g = guide[N]{kind: byDefault, goals: r.Goals, toAnyGoal: r.Estimate}
	function, isFunction := r.Heuristic.(HeuristicFunc[N])
	switch {
	case r.Estimate != nil:
		g.kind = byUser
	case len(r.Goals) == 0 && r.IsGoal == nil:
		g.kind = noGoal
	case len(r.Goals) > 0 && r.Heuristic != nil && (function != nil || !isFunction):
		g.kind, g.heuristic = byUser, r.Heuristic
		if own, ok := r.Heuristic.(ownHeuristic[N]); ok {
			return own.describe(g, searched)
		}
	}
	return nil
}

func (m Metric) describe(g *guide[Point], _ *history) error {
	if _, itself := g.heuristic.(Metric); itself && m.valid() {
		g.kind, g.metric, g.place = byMetric, m, placeOfPoint
	}
	return nil
}

func (p *placedMetric[N]) describe(g *guide[N], _ *history) error {
	if p.metric.valid() {
		g.kind, g.metric, g.place = byMetric, p.metric, p.place
	}
	return nil
}

func (grid *Grid) describe(g *guide[Point], searched *history) error {
	if g.heuristic == Heuristic[Point](grid) && searched != nil && grid.edits() == searched {
		g.kind = byDefault
	}
	return nil
}

func (l *Landmarks[N]) describe(g *guide[N], searched *history) error {
	switch {
	case g.heuristic != Heuristic[N](l):
	case l == nil || l.history == nil || searched != nil && searched != l.history:
		return errors.New("astar: the landmarks are nil or were made for another graph")
	case l.Stale():
		g.kind = byDefault
	default:
		g.kind, g.landmarks = byLandmarks, &l.table
	}
	return nil
}

// ask returns the heuristic's own estimate from n to the nearest goal.
func (g *guide[N]) ask(n N) float64 {
	if g.toAnyGoal != nil {
		return g.check(n, g.toAnyGoal(n))
	}
	if g.heuristic == nil {
		return 0
	}
	least := infinity
	for _, goal := range g.goals {
		if h := g.check(n, g.heuristic.Estimate(n, goal)); h < least {
			least = h
		}
	}
	return least
}

func (g *guide[N]) check(n N, h float64) float64 {
	if h >= 0 {
		return h
	}
	g.refuse(n, h)
	return infinity
}

func (g *guide[N]) refuse(n N, h float64) {
	g.fault = cmp.Or(g.fault, fmt.Errorf("%w: the estimate at %v is %v", ErrInvalidCost, n, h))
}

// needMeasure refuses Closest where nothing measures closeness.
func (r *request[N]) needMeasure() error {
	if r.Closest && r.guide.heuristic == nil && r.Estimate == nil {
		return errors.New("astar: Closest needs a Heuristic, except on a Grid")
	}
	return nil
}
