package astar

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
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
	heuristic Heuristic[N] // may be nil
	landmarks *landmarkTable

	// A metric over places guides the search if kind is byMetric. Otherwise it
	// may still measure closeness.
	metric   Metric
	place    func(N) position
	scale    float64
	host     metricHost[N] // whose scale it starts from on a graph of the user's
	beacons  goalBoxes
	measures bool // closeness, for Closest

	// A grid's edges that undercut the metric, and a test for one of them.
	shortcuts []portal
	declared  func(from N, e Edge[N]) bool

	goals     []N
	goalCosts []float64
	toAnyGoal func(N) float64 // Query.Estimate
	silent    bool            // the plan wants no guidance
	fault     error           // the first invalid estimate
}

// ownHeuristic is one of this package's heuristics, or a user's type that
// embeds one and must be asked for its own estimates.
type ownHeuristic[N comparable] interface {
	// describe fills in g, if g.heuristic is the receiver itself. The history
	// is that of the graph to be searched, if it has one.
	describe(g *guide[N], searched *editLog) error
}

// classify is the only place that asks what kind a heuristic is.
func (g *guide[N]) classify(r *request[N], searched *editLog) (err error) {
	*g = guide[N]{kind: byDefault, scale: 1, beacons: g.beacons, goals: r.Goals, goalCosts: r.GoalCosts, toAnyGoal: r.Estimate}
	function, isFunction := r.Heuristic.(HeuristicFunc[N])
	switch {
	case r.Estimate != nil:
		g.kind = byUser
	case len(r.Goals) == 0 && r.IsGoal == nil:
		g.kind = noGoal
	case len(r.Goals) > 0 && r.Heuristic != nil && (function != nil || !isFunction):
		err = g.identify(r.Heuristic, searched)
	}
	g.measures = g.kind == byUser || g.place != nil && g.metric != Zero
	return err
}

func (g *guide[N]) identify(h Heuristic[N], searched *editLog) error {
	g.kind, g.heuristic = byUser, h
	own, ok := h.(ownHeuristic[N])
	if !ok {
		return nil
	}
	if v := reflect.ValueOf(h); v.Type() == reflect.TypeFor[*Metric]() && v.IsNil() {
		return errors.New("astar: the heuristic is a nil *Metric")
	}
	return own.describe(g, searched)
}

func (m Metric) describe(g *guide[Point], _ *editLog) error {
	switch g.heuristic.(type) {
	case Metric, *Metric:
		if m.valid() {
			g.kind, g.heuristic, g.metric, g.place = byMetric, m, m, positionOfPoint
		}
	}
	return nil
}

func (p *planeMetric[N]) describe(g *guide[N], _ *editLog) error {
	if p.metric.valid() {
		g.kind, g.metric, g.place = byMetric, p.metric, p.positionOf
	}
	return nil
}

func (grid *Grid) describe(g *guide[Point], searched *editLog) error {
	switch {
	case g.heuristic != Heuristic[Point](grid):
	case grid.edits() == nil:
		g.kind, g.heuristic = byDefault, nil
	default:
		g.kind, g.metric, g.place, g.host = byMetric, grid.terrain().moves.metric(), grid.terrain().positionOf, grid
	}
	return nil
}

func (l *Landmarks[N]) describe(g *guide[N], searched *editLog) error {
	switch {
	case g.heuristic != Heuristic[N](l):
		return nil
	case l == nil || l.history == nil || searched != nil && searched != l.history:
		return errors.New("astar: the landmarks are nil or were made for another graph")
	}
	var err error
	if g.kind, g.heuristic = byDefault, nil; l.fallback != nil {
		err = g.identify(l.fallback, searched)
	}
	if !l.Stale() {
		g.kind, g.heuristic, g.landmarks = byLandmarks, l, &l.table
	}
	return err
}

// metricHost is a Grid or Network, or a user's type that embeds one.
type metricHost[N comparable] interface {
	// fitMetric scales a guide's metric so that it is safe on the host's edges.
	fitMetric(p checkpoint, g *guide[N]) error
}

// lightBeacons aims the guide's metric at its goals.
func (g *guide[N]) lightBeacons(start N) {
	b := &g.beacons
	b.reset(g.metric, g.scale)
	for i, goal := range g.goals {
		if cost := costAt(g.goalCosts, i); cost < infinity {
			b.add(g.placeOf(goal), cost)
		}
	}
	b.group(g.placeOf(start))
	b.addShortcuts(g.shortcuts)
}

func (g *guide[N]) placeOf(n N) position {
	p := g.place(n)
	if !p.valid() {
		g.fault = cmp.Or(g.fault, invalidPosition(n, p, g.metric))
		return position{}
	}
	return p
}

// refutation returns an edge that costs less than the scaled metric says it must.
func (g *guide[N]) refutation(from N, edges []Edge[N]) (Edge[N], bool) {
	here := g.place(from)
	for _, e := range edges {
		if least := g.scale * g.metric.between(here, g.place(e.To)); least > e.Cost && above(shave(least), math.Abs(e.Cost)) &&
			(g.declared == nil || !g.declared(from, e)) {
			return e, true
		}
	}
	return Edge[N]{}, false
}

// ask returns the estimate from n to the nearest goal.
func (g *guide[N]) ask(n N) float64 {
	switch {
	case g.toAnyGoal != nil:
		return g.check(n, g.toAnyGoal(n))
	case g.heuristic == nil || g.silent && g.kind != byUser:
		return 0
	case g.kind == byMetric:
		h, _ := g.beacons.estimate(g.placeOf(n))
		return h
	case g.silent:
		return g.barrier(n)
	case len(g.goals) == 1 && len(g.goalCosts) == 0:
		return g.check(n, g.heuristic.Estimate(n, g.goals[0]))
	}
	return g.leastOverGoals(n, g.goalCosts)
}

func (g *guide[N]) leastOverGoals(n N, goalCosts []float64) float64 {
	least := infinity
	for i, goal := range g.goals {
		if h := g.check(n, g.heuristic.Estimate(n, goal)) + costAt(goalCosts, i); h < least {
			least = h
		}
	}
	return least
}

// barrier returns +Inf if the user's heuristic keeps the search out of n, else 0.
func (g *guide[N]) barrier(n N) float64 {
	for _, goal := range g.goals {
		if g.check(n, g.heuristic.Estimate(n, goal)) < infinity {
			return 0
		}
	}
	return infinity
}

// remoteness returns how far n is from the nearest goal, if the guide measures that.
func (g *guide[N]) remoteness(n N) float64 {
	switch {
	case g.toAnyGoal != nil:
		return g.ask(n)
	case g.place != nil:
		return g.beacons.nearest(g.placeOf(n))
	case g.kind == byUser:
		return g.leastOverGoals(n, nil)
	}
	return 0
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
	if r.Closest && r.Estimate == nil && (r.Heuristic == nil || len(r.Goals) == 0) {
		return errors.New("astar: Closest needs a Heuristic, except on a Grid")
	}
	return nil
}
