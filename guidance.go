package astar

import (
	"errors"
	"fmt"
	"math"
	"reflect"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/landmarks"
	"github.com/astar/astar/internal/network"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

// This file says what kind each heuristic is, and scales a metric to the graph that hosts it.

// A guidance is a heuristic, classified.
type guidance[N comparable] struct {
	plain     estimate.Guide // what the search is told
	heuristic Heuristic[N]   // may be nil

	positionOf func(N) geom.Position // if it has a metric
	host       metricHost[N]         // whose scale that starts from on a graph of the user's

	landmarks  interface{ Stale() bool }
	hasNetwork bool        // it is a Network, or a type that embeds one
	isNetwork  bool        // the former
	numberer   numberer[N] // for either of those
}

// A numberer gives a node's number in a stored graph, or none.
type numberer[N comparable] interface{ number(n N) int32 }

// ownHeuristic is one of this package's heuristics, or a user's type that
// embeds one and must be asked for its own estimates.
type ownHeuristic[N comparable] interface {
	// describe fills in g, if g.heuristic is the receiver itself. The session may be nil.
	describe(g *guidance[N], c *session[N]) error
}

// identify is the only place that asks what kind a heuristic is.
func (g *guidance[N]) identify(h Heuristic[N], c *session[N]) error {
	g.plain.Kind = estimate.ByUser
	g.heuristic = h
	own, ok := h.(ownHeuristic[N])
	if !ok {
		return nil
	}
	if isNilMetric(reflect.ValueOf(h)) {
		return errors.New("astar: the heuristic is a nil *Metric")
	}
	return own.describe(g, c)
}

func isNilMetric(v reflect.Value) bool { return v.Type() == reflect.TypeFor[*Metric]() && v.IsNil() }

func (g *guidance[N]) useMetric(m geom.Metric, key container.Serial, positionOf func(N) geom.Position) {
	g.plain = estimate.Guide{Kind: estimate.ByMetric, HasMetric: true, Metric: m, MetricKey: key}
	g.positionOf = positionOf
}

func (m Metric) describe(g *guidance[Point], _ *session[Point]) error {
	switch g.heuristic.(type) {
	case Metric, *Metric:
		if geom.Metric(m).Valid() {
			g.useMetric(geom.Metric(m), container.Serial(m), geom.PositionOfPoint)
		}
	}
	return nil
}

func (p *nodeMetric[N]) describe(g *guidance[N], _ *session[N]) error {
	if p.metric.Valid() {
		g.useMetric(p.metric, p.key, p.positionOf)
	}
	return nil
}

func (s *sphereMetric[N]) describe(g *guidance[N], _ *session[N]) error {
	g.useMetric(geom.Spatial, s.key, s.positionOf)
	return nil
}

func (g *Grid) describe(guide *guidance[Point], _ *session[Point]) error {
	switch {
	case guide.heuristic != Heuristic[Point](g):
	case g.edits() == nil:
		guide.plain.Kind = estimate.ByDefault
	default:
		t := g.cells.Terrain()
		guide.useMetric(t.Moves.Metric(), container.Serial(t.Moves)<<8, t.MetricPosition)
		guide.host = g
	}
	return nil
}

func (n *Network[N]) describe(g *guidance[N], c *session[N]) error {
	if n == nil || c == nil {
		return nil
	}
	if c.estimator.network == nil {
		c.estimator.network = new(network.Aim)
	}
	c.estimator.network.(*network.Aim).Bind(&n.base().roads)
	g.hasNetwork = true
	g.isNetwork = g.heuristic == Heuristic[N](n)
	g.numberer = n
	return nil
}

// A landmarkHost is a Network, or a user's type that embeds one.
type landmarkHost[N comparable] interface {
	numberer[N]
	adopt(l *landmarks.Set) *landmarks.Set
}

func (n *Network[N]) adopt(l *landmarks.Set) *landmarks.Set {
	return n.base().kin.Adopt(l, &n.base().roads.Store)
}

func (l *Landmarks[N]) describe(g *guidance[N], c *session[N]) error {
	if g.heuristic != Heuristic[N](l) {
		return nil
	}
	if l == nil || l.set == nil {
		return errOtherLandmarks
	}
	*g = guidance[N]{plain: estimate.Guide{Kind: estimate.ByDefault}}
	set := l.set
	numberer := l.nodes
	if c != nil && c.log != nil {
		inner, _ := unwrap(c.graph)
		if host, ok := inner.(landmarkHost[N]); ok {
			set = host.adopt(set)
			numberer = host
		}
		if !set.BelongsTo(c.log) {
			return errOtherLandmarks
		}
	}
	if l.fallback != nil {
		if err := g.identify(l.fallback, c); err != nil {
			return err
		}
	}
	if !set.Stale() {
		g.plain.Kind = estimate.ByLandmarks
		g.plain.Landmarks = &set.Table
		g.landmarks = set
		g.numberer = numberer
	}
	return nil
}

var errOtherLandmarks = errors.New("astar: the landmarks are nil or were made for another graph")

// A safeMetric is a guide's metric, scaled for one graph.
type safeMetric[N comparable] struct {
	metric     geom.Metric
	positionOf func(N) geom.Position
	scale      float64

	// A grid's edges that undercut the metric, and a test for one of them.
	undercuts estimate.Undercuts
	isPortal  func(from, to N, cost float64) bool
}

// metricHost is a Grid or Network, or a user's type that embeds one.
type metricHost[N comparable] interface {
	// fitMetric scales a guide's metric so that it is safe on the host's edges.
	fitMetric(c task.Checkpoint, g *guidance[N]) (safeMetric[N], error)
}

func (g *Grid) fitMetric(_ task.Checkpoint, guide *guidance[Point]) (safeMetric[Point], error) {
	t := g.cells.Terrain()
	fitted := t.Fit(guide.plain.Metric)
	safe := safeMetric[Point]{metric: fitted.Metric, positionOf: fitted.PositionOf, scale: fitted.Scale, undercuts: fitted.Undercuts}
	if fitted.Undercuts.Exist() {
		safe.isPortal = t.IsPortal
	}
	return safe, nil
}

func (n *Network[N]) fitMetric(c task.Checkpoint, g *guidance[N]) (safeMetric[N], error) {
	base := n.base()
	scale, err := base.roads.ScaleOf(c, &g.plain, func(id int32) (geom.Position, error) { return g.Position(base.table.Nodes[id]) })
	return safeMetric[N]{metric: g.plain.Metric, positionOf: g.positionOf, scale: scale}, err
}

// Position refuses one that no metric can measure from.
func (g *guidance[N]) Position(n N) (geom.Position, error) {
	p := g.positionOf(n)
	if !p.Valid() {
		return geom.Position{}, invalidPosition(fmt.Sprint(n), p, g.plain.Metric)
	}
	return p, nil
}

func invalidPosition(name string, p geom.Position, m geom.Metric) error {
	if m == geom.Spatial {
		return fmt.Errorf("%w: %v has latitude %v and longitude %v; a latitude must be within ±90°",
			ErrInvalidCost, name, p.X, p.Y)
	}
	if p.Z != 0 {
		return fmt.Errorf("%w: the position of %v is (%v, %v, %v)", ErrInvalidCost, name, p.X, p.Y, p.Z)
	}
	return fmt.Errorf("%w: the position of %v is (%v, %v)", ErrInvalidCost, name, p.X, p.Y)
}

// networkMetric is a metric whose host is a network.
type networkMetric[N comparable] struct{ guide guidance[N] }

func (h *networkMetric[N]) Estimate(from, goal N) float64 {
	m, err := h.guide.host.fitMetric(task.Checkpoint{}, &h.guide)
	if err != nil {
		return math.NaN()
	}
	return num.Shave(m.scale * m.metric.Between(m.positionOf(from), m.positionOf(goal)))
}

func (h *networkMetric[N]) describe(g *guidance[N], _ *session[N]) error {
	*g = h.guide
	return nil
}
