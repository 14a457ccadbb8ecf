package astar

import (
	"fmt"
	"math"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/task"
)

// This file turns the caller's heuristic into an estimate to the nearest goal.

// An estimator asks a session's heuristic about nodes. A Grid or Network has no need of
// it for a metric or landmarks.
type estimator[N comparable] struct {
	request   *search.Request
	guide     guidance[N]
	estimate  func(N) float64 // of a query with IsGoal
	goals     []N             // as a heuristic of the user's is shown them
	goalCosts []float64
	direct    HeuristicFunc[N] // the heuristic, if it is a function and there is one goal, as is usual

	fitted    safeMetric[N]
	boxes     estimate.GoalBoxes
	positions []geom.Position // of the ends of the edges that were last checked against it

	// A network or landmarks are aimed at all the goals at once, by their own numbers.
	numbered  []graph.End
	landmarks estimate.LandmarkAim
	network   networkAim // nil until one is used
}

// A networkAim is an interface so that a program with no network compiles and links none of its code.
type networkAim interface {
	Repair(at task.Checkpoint) error
	Aim(at task.Checkpoint, goals []graph.End) error
	Estimate(id int32) (h float64, known bool)
	Release()
}

// classify takes the heuristic and the query of a session, and tells its search of them.
func (e *estimator[N]) classify(c *session[N]) (err error) {
	q := &c.query
	g := &e.guide
	e.request = &c.core.Request
	e.estimate = q.Estimate
	e.goals = q.Goals
	e.goalCosts = q.GoalCosts
	function, isFunction := c.heuristic.(HeuristicFunc[N])
	switch {
	case q.Estimate != nil:
		g.plain.Kind = estimate.ByUser
	case len(q.Goals) == 0 && q.IsGoal == nil:
		g.plain.Kind = estimate.NoGoal
	case len(q.Goals) == 0 || c.heuristic == nil || isFunction && function == nil:
		g.plain.Kind = estimate.ByDefault
	case isFunction:
		g.plain.Kind = estimate.ByUser
		g.heuristic = c.heuristic
		if len(q.Goals) == 1 && len(q.GoalCosts) == 0 {
			e.direct = function
		}
	default:
		err = g.identify(c.heuristic, c)
	}
	_, isDense := c.stored.(*dense[N])
	isOwn := c.stored == nil || isDense
	g.plain.AsksEachGoal = g.plain.Kind == estimate.ByUser && !g.isNetwork
	g.plain.NeedsAiming = g.hasNetwork || isOwn && (g.plain.HasMetric || g.landmarks != nil)
	e.request.Guide = g.plain
	return err
}

// release lets go of the caller's data.
func (e *estimator[N]) release() {
	if e.guide.plain.NeedsAiming {
		e.fitted = safeMetric[N]{}
		e.landmarks.Release()
	}
	if e.guide.hasNetwork {
		e.network.Release()
	}
	e.guide = guidance[N]{}
	e.estimate = nil
	e.goals = nil
	e.goalCosts = nil
	e.direct = nil
}

// aim points the heuristic at the goals. It may be stopped and called again.
func (e *estimator[N]) aim(at task.Checkpoint, c *session[N]) error {
	g := &e.guide
	if g.hasNetwork && !g.isNetwork { // whose Estimate would repair it with no context
		return e.network.Repair(at)
	}
	e.numbered = e.numbered[:0]
	for i := 0; g.numberer != nil && i < len(e.goals); i++ {
		if cost := graph.CostAt(e.goalCosts, i); cost < num.Inf {
			e.numbered = append(e.numbered, graph.End{ID: g.numberer.number(e.goals[i]), Cost: cost})
		}
	}
	start := c.query.Starts[0]
	switch {
	case g.isNetwork:
		return e.network.Aim(at, e.numbered)
	case g.landmarks != nil:
		e.landmarks.Aim(g.plain.Landmarks, g.numberer.number(start), e.numbered, false)
	}
	if !g.plain.HasMetric {
		return nil
	}
	return e.aimMetric(at, c.graph, start)
}

// aimMetric is for a graph of the user's. A metric that belongs to a Grid or Network, or
// is used on a type that embeds one, starts from that one's scale.
func (e *estimator[N]) aimMetric(at task.Checkpoint, searched Graph[N], start N) (err error) {
	g := &e.guide
	host := g.host
	inner, _ := unwrap(searched)
	if embedded, ok := inner.(metricHost[N]); ok && host == nil && logOf(inner) != nil {
		host = embedded
	}
	e.fitted = safeMetric[N]{metric: g.plain.Metric, positionOf: g.positionOf, scale: 1}
	if host != nil {
		e.fitted, err = host.fitMetric(at, g)
		if err != nil {
			return err
		}
	}
	e.boxes.Reset(e.fitted.metric, e.fitted.scale)
	for i, goal := range e.goals {
		if cost := graph.CostAt(e.goalCosts, i); cost < num.Inf {
			e.boxes.Add(estimate.Target{Position: e.checkedPosition(goal), Cost: cost})
		}
	}
	e.boxes.Group(e.checkedPosition(start))
	e.boxes.AllowFor(e.fitted.undercuts)
	return nil
}

func (e *estimator[N]) checkedPosition(n N) geom.Position {
	p := e.fitted.positionOf(n)
	if !p.Valid() {
		e.request.Refuse(invalidPosition(fmt.Sprint(n), p, e.fitted.metric))
		return geom.Position{}
	}
	return p
}

// refutation returns the index of an edge that costs less than the scaled metric says it must, or none.
// An invalid position is left for the estimate to refuse.
func (e *estimator[N]) refutation(from N, edges []Edge[N]) int32 {
	m := &e.fitted
	here := m.positionOf(from)
	e.positions = container.Extend(e.positions, len(edges))
	for i := range edges {
		edge := &edges[i]
		there := m.positionOf(edge.To)
		e.positions[i] = there
		least := m.scale * m.metric.Span(here.GapTo(there))
		tooCheap := least > edge.Cost && edge.Cost >= 0 && num.Above(num.Shave(least), math.Abs(edge.Cost))
		if tooCheap && there.Valid() && (m.isPortal == nil || !m.isPortal(from, edge.To, edge.Cost)) {
			return int32(i)
		}
	}
	return graph.None
}

// measure is ask for a metric alone, and a node whose position is known.
func (e *estimator[N]) measure(n N, p geom.Position) float64 {
	if !p.Valid() {
		p = e.checkedPosition(n)
	}
	h, _ := e.boxes.Estimate(p)
	return h
}

// ask returns the estimate from n to the nearest goal.
func (e *estimator[N]) ask(n N) (h float64) {
	switch g := &e.guide; {
	case e.direct != nil:
		return e.checked(n, e.direct(n, e.goals[0]))
	case e.estimate != nil:
		return e.checked(n, e.estimate(n))
	case g.isNetwork:
		if h, known := e.network.Estimate(g.numberer.number(n)); known {
			return h
		}
	case g.plain.Kind != estimate.ByUser:
		if g.plain.HasMetric {
			h, _ = e.boxes.Estimate(e.checkedPosition(n))
		}
		if g.landmarks != nil && !g.landmarks.Stale() { // as they may be by now
			h = max(h, e.landmarks.Bound(g.numberer.number(n)))
		}
		return h
	}
	return e.leastOverGoals(n, e.goalCosts)
}

func (e *estimator[N]) leastOverGoals(n N, goalCosts []float64) float64 {
	least := num.Inf
	for i, goal := range e.goals {
		if h := e.checked(n, e.guide.heuristic.Estimate(n, goal)) + graph.CostAt(goalCosts, i); h < least {
			least = h
		}
	}
	return least
}

// barrier returns +Inf if the user's heuristic keeps the search out of n, else 0.
func (e *estimator[N]) barrier(n N) float64 {
	for _, goal := range e.goals {
		if e.checked(n, e.guide.heuristic.Estimate(n, goal)) < num.Inf {
			return 0
		}
	}
	return num.Inf
}

// checked passes on a valid estimate. Any other is noted, and closes the node.
func (e *estimator[N]) checked(n N, h float64) float64 {
	if h >= 0 {
		return h
	}
	return e.refuse(n, h)
}

func (e *estimator[N]) refuse(n N, h float64) float64 {
	e.request.Refuse(fmt.Errorf("%w: the estimate at %v is %v", ErrInvalidCost, n, h))
	return num.Inf
}

// remoteness returns how far n is from the nearest goal, if the guide measures that.
func (e *estimator[N]) remoteness(n N) float64 {
	switch {
	case e.estimate != nil:
		return e.ask(n)
	case e.guide.plain.HasMetric:
		return e.boxes.Nearest(e.checkedPosition(n), num.Inf)
	case e.guide.plain.Kind == estimate.ByUser:
		return e.leastOverGoals(n, nil)
	}
	return 0
}
