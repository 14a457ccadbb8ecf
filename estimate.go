package astar

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
)

// This file turns the caller's heuristic into an estimate to the nearest goal.

// A guideKind says where a search's estimates come from.
type guideKind uint8

const (
	noGoal      guideKind = iota // Dijkstra's algorithm, with nothing to aim at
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
	network   hierarchyHost[N] // if the heuristic is a Network, or a type that embeds one
	isNetwork bool             // the former

	// A metric over positions guides the search if kind is byMetric. Otherwise it
	// may still measure closeness.
	metric     Metric
	metricKey  serial // the same for the same metric and positions
	positionOf func(N) position
	host       metricHost[N] // whose scale it starts from on a graph of the user's
}

// asksEachGoal reports whether an estimate takes time in proportion to the number of goals.
func (g *guide[N]) asksEachGoal() bool { return g.kind == byUser && !g.isNetwork }

// ownHeuristic is one of this package's heuristics, or a user's type that
// embeds one and must be asked for its own estimates.
type ownHeuristic[N comparable] interface {
	// describe fills in g, if g.heuristic is the receiver itself. The log is that
	// of the graph to be searched, if it has one.
	describe(g *guide[N], searched *editLog) error
}

// classify is the only place that asks what kind a heuristic is.
func (g *guide[N]) classify(h Heuristic[N], q *Query[N], searched *editLog) error {
	*g = guide[N]{kind: byDefault}
	function, isFunction := h.(HeuristicFunc[N])
	switch {
	case q.Estimate != nil:
		g.kind = byUser
	case len(q.Goals) == 0 && q.IsGoal == nil:
		g.kind = noGoal
	case len(q.Goals) == 0 || h == nil || isFunction && function == nil:
	case isFunction:
		g.kind = byUser
		g.heuristic = h
	default:
		return g.identify(h, searched)
	}
	return nil
}

func (g *guide[N]) identify(h Heuristic[N], searched *editLog) error {
	g.kind = byUser
	g.heuristic = h
	own, ok := h.(ownHeuristic[N])
	if !ok {
		return nil
	}
	if v := reflect.ValueOf(h); v.Type() == reflect.TypeFor[*Metric]() && v.IsNil() {
		return errors.New("astar: the heuristic is a nil *Metric")
	}
	return own.describe(g, searched)
}

func (g *guide[N]) useMetric(m Metric, key serial, positionOf func(N) position) {
	g.metricKey = key
	g.kind = byMetric
	g.metric = m
	g.positionOf = positionOf
}

func (m Metric) describe(g *guide[Point], _ *editLog) error {
	switch g.heuristic.(type) {
	case Metric, *Metric:
		if m.valid() {
			g.heuristic = m
			g.useMetric(m, serial(m), positionOfPoint)
		}
	}
	return nil
}

func (p *planeMetric[N]) describe(g *guide[N], _ *editLog) error {
	if p.metric.valid() {
		g.useMetric(p.metric, p.key, p.positionOf)
	}
	return nil
}

func (s *sphereMetric[N]) describe(g *guide[N], _ *editLog) error {
	g.useMetric(spatial, s.key, s.positionOf)
	return nil
}

func (g *Grid) describe(guide *guide[Point], _ *editLog) error {
	switch {
	case guide.heuristic != Heuristic[Point](g):
	case g.edits() == nil:
		guide.kind = byDefault
		guide.heuristic = nil
	default:
		moves := g.terrain().moves
		guide.useMetric(moves.metric(), serial(moves)<<8, g.terrain().positionOf)
		guide.host = g
	}
	return nil
}

func (l *Landmarks[N]) describe(g *guide[N], searched *editLog) error {
	if g.heuristic != Heuristic[N](l) {
		return nil
	}
	if l == nil || l.watch == nil || searched != nil && searched.identity() != l.watch.log.identity() {
		return errors.New("astar: the landmarks are nil or were made for another graph")
	}
	*g = guide[N]{kind: byDefault}
	if l.fallback != nil {
		if err := g.identify(l.fallback, searched); err != nil {
			return err
		}
	}
	if !l.Stale() {
		g.kind = byLandmarks
		g.heuristic = l
		g.landmarks = &l.table
	}
	return nil
}

// A hierarchyHost is a Network.
type hierarchyHost[N comparable] interface {
	number(node N) int32
	exactHierarchy(c checkpoint) (*hierarchy, error)
}

func (n *Network[N]) describe(g *guide[N], _ *editLog) error {
	g.network = n
	g.isNetwork = g.heuristic == Heuristic[N](n)
	return nil
}

// A fittedMetric is a guide's metric, made safe for one graph.
type fittedMetric[N comparable] struct {
	metric     Metric
	positionOf func(N) position
	scale      float64

	// A grid's edges that undercut the metric, and a test for one of them.
	undercuts
	isPortal func(from N, e Edge[N]) bool
}

// metricHost is a Grid or Network, or a user's type that embeds one.
type metricHost[N comparable] interface {
	// fitMetric scales a guide's metric so that it is safe on the host's edges.
	fitMetric(c checkpoint, g *guide[N]) (fittedMetric[N], error)
}

func (g *Grid) fitMetric(_ checkpoint, guide *guide[Point]) (fittedMetric[Point], error) {
	t := g.terrain()
	fitted := t.fit(guide.metric)
	if fitted.undercuts.exist() {
		fitted.isPortal = func(from Point, e Edge[Point]) bool {
			if !from.In(t.bounds()) || !e.To.In(t.bounds()) {
				return false
			}
			cost := t.edgeCost(t.id(from), t.id(e.To))
			return cost != unset && e.Cost >= cost
		}
	}
	return fitted, nil
}

// fit scales a metric to the terrain. It measures the grid's own cells, as only
// those can be scaled safely.
func (t *terrain) fit(m Metric) fittedMetric[Point] {
	fitted := fittedMetric[Point]{metric: m, positionOf: positionOfPoint}
	if m != Zero {
		fitted.undercuts = t.undercuts()
	}
	if m == cubic || fitted.undercuts.exist() && t.moves.hex() {
		fitted.metric = t.moves.metric()
	} else if m == spatial {
		fitted.metric = Euclidean
	}
	if fitted.metric == cubic {
		fitted.positionOf = t.positionOf
	}
	fitted.scale = t.scale(fitted.metric)
	return fitted
}

func (n *Network[N]) fitMetric(c checkpoint, g *guide[N]) (fittedMetric[N], error) {
	m, err := n.base().scaleMetric(c, g.metricKey, g.metric, g.positionOf)
	if err != nil {
		return fittedMetric[N]{}, err
	}
	return fittedMetric[N]{metric: g.metric, positionOf: g.positionOf, scale: m.scale()}, nil
}

// Scaled returns a [Metric], or the result of [MetricOver] or [GreatCircle],
// scaled to the network's costs as a search of the network would scale it. It
// follows later edits. Use it to guide a graph of your own that wraps the
// network and makes no step cheaper, as for turn restrictions.
func (n *Network[N]) Scaled(metric Heuristic[N]) (Heuristic[N], error) {
	if n == nil {
		return nil, errNilGraph
	}
	h := new(networkMetric[N])
	if err := h.guide.identify(metric, nil); err != nil {
		return nil, err
	}
	if h.guide.kind != byMetric {
		return nil, fmt.Errorf("astar: only a Metric, MetricOver or GreatCircle can be scaled, not %T", metric)
	}
	h.guide.host = n
	if _, err := n.fitMetric(checkpoint{}, &h.guide); err != nil {
		return nil, err
	}
	return h, nil
}

// networkMetric is a metric whose host is a network.
type networkMetric[N comparable] struct{ guide guide[N] }

func (h *networkMetric[N]) Estimate(from, goal N) float64 {
	m, err := h.guide.host.fitMetric(checkpoint{}, &h.guide)
	if err != nil {
		return math.NaN()
	}
	return shave(m.scale * m.metric.between(m.positionOf(from), m.positionOf(goal)))
}

func (h *networkMetric[N]) describe(g *guide[N], _ *editLog) error {
	*g = h.guide
	return nil
}

// An estimator is a space's own working state for its request's guide.
type estimator[N comparable] struct {
	request  *request[N]
	goals    []N // as a heuristic of the user's is shown them
	fitted   fittedMetric[N]
	boxes    goalBoxes
	unguided bool
	invalid  error // the first bad estimate or position

	// A network or landmarks are aimed at all the goals at once, by their own numbers.
	numbered   []end
	landmarks  landmarkAim
	byNetwork  potentials // whose hierarchy is nil unless it is aimed
	networkAt  uint64     // the cursor in the network's log
	offNetwork float64    // the least cost of a goal that it does not have
}

// bind readies the estimator for a request, or with nil lets go of the last.
func (e *estimator[N]) bind(r *request[N]) {
	e.request = r
	e.goals = nil
	e.fitted = fittedMetric[N]{}
	e.unguided = false
	e.invalid = nil
	e.landmarks.table = nil
	e.byNetwork.h = nil
	if r != nil {
		e.goals = r.Goals
	}
}

func (e *estimator[N]) fault() error { return e.invalid }

// aimNetwork readies a heuristic that is a network. It may be stopped and called again.
func (e *estimator[N]) aimNetwork(c checkpoint) error {
	g := &e.request.guide
	if g.network == nil {
		return nil
	}
	h, err := g.network.exactHierarchy(c)
	if err != nil || h == nil || !g.isNetwork {
		return err
	}
	e.offNetwork = infinity
	e.numbered = e.numbered[:0]
	for i, goal := range e.goals {
		switch id, cost := g.network.number(goal), costAt(e.request.GoalCosts, i); {
		case id == none:
			e.offNetwork = min(e.offNetwork, cost)
		case int(id) < len(h.rankOf): // or else it has no edges
			e.numbered = append(e.numbered, end{id, cost})
		}
	}
	e.byNetwork.aim(h, up, e.numbered)
	e.networkAt = h.network.log.count
	return nil
}

func (e *estimator[N]) askNetwork(n N) float64 {
	h := e.byNetwork.h
	id := e.request.guide.network.number(n)
	if uint(id) >= uint(len(h.rankOf)) || h.network.log.count != e.networkAt {
		return e.leastOverGoals(n, e.request.GoalCosts)
	}
	return min(e.byNetwork.of(id), e.offNetwork)
}

// aimLandmarks readies landmarks for a graph that numbers its nodes otherwise.
func (e *estimator[N]) aimLandmarks() {
	l := e.request.guide.heuristic.(*Landmarks[N])
	e.numbered = e.numbered[:0]
	for i, goal := range e.goals {
		if cost := costAt(e.request.GoalCosts, i); cost < infinity {
			e.numbered = append(e.numbered, end{l.number(goal), cost})
		}
	}
	e.landmarks.aim(&l.table, l.number(e.request.Starts[0]), e.numbered, false)
}

func (e *estimator[N]) askLandmarks(n N) (h float64) {
	g := &e.request.guide
	l := g.heuristic.(*Landmarks[N])
	if l.Stale() { // since the search began
		return e.leastOverGoals(n, e.request.GoalCosts)
	}
	if g.positionOf != nil {
		h, _ = e.boxes.estimate(e.checkedPosition(n))
	}
	return max(h, e.landmarks.bound(l.number(n)))
}

// aimMetric points a metric at the goals of the request.
func (e *estimator[N]) aimMetric(fitted fittedMetric[N], start N) {
	e.fitted = fitted
	e.boxes.reset(fitted.metric, fitted.scale)
	for i, goal := range e.goals {
		if cost := costAt(e.request.GoalCosts, i); cost < infinity {
			e.boxes.add(target{position: e.checkedPosition(goal), cost: cost})
		}
	}
	e.boxes.group(e.checkedPosition(start))
	e.boxes.allowFor(fitted.undercuts)
}

// unscaled returns the guide's metric as it is.
func (g *guide[N]) unscaled() fittedMetric[N] {
	return fittedMetric[N]{metric: g.metric, positionOf: g.positionOf, scale: 1}
}

func (e *estimator[N]) checkedPosition(n N) position {
	p := e.fitted.positionOf(n)
	if !p.valid() {
		e.invalid = cmp.Or(e.invalid, invalidPosition(n, p, e.fitted.metric))
		return position{}
	}
	return p
}

// refutation returns an edge that costs less than the scaled metric says it must.
func (e *estimator[N]) refutation(from N, edges []Edge[N]) (Edge[N], bool) {
	m := &e.fitted
	here := m.positionOf(from)
	for _, edge := range edges {
		least := m.scale * m.metric.between(here, m.positionOf(edge.To))
		tooCheap := least > edge.Cost && edge.Cost >= 0 && above(shave(least), math.Abs(edge.Cost))
		if tooCheap && (m.isPortal == nil || !m.isPortal(from, edge)) {
			return edge, true
		}
	}
	return Edge[N]{}, false
}

// ask returns the estimate from n to the nearest goal.
func (e *estimator[N]) ask(n N) float64 {
	r := e.request
	switch g := &r.guide; {
	case r.Estimate != nil:
		return e.checked(n, r.Estimate(n))
	case g.heuristic == nil || e.unguided && g.kind != byUser:
		return 0
	case g.kind == byMetric:
		h, _ := e.boxes.estimate(e.checkedPosition(n))
		return h
	case e.unguided:
		return e.barrier(n)
	case g.isNetwork && e.byNetwork.h == nil: // it is not prepared
		return 0
	case g.kind == byLandmarks:
		return e.askLandmarks(n)
	case g.isNetwork:
		return e.askNetwork(n)
	case len(e.goals) == 1 && len(r.GoalCosts) == 0:
		return e.checked(n, g.heuristic.Estimate(n, e.goals[0]))
	}
	return e.leastOverGoals(n, r.GoalCosts)
}

func (e *estimator[N]) leastOverGoals(n N, goalCosts []float64) float64 {
	least := infinity
	for i, goal := range e.goals {
		if h := e.checked(n, e.request.guide.heuristic.Estimate(n, goal)) + costAt(goalCosts, i); h < least {
			least = h
		}
	}
	return least
}

// barrier returns +Inf if the user's heuristic keeps the search out of n, else 0.
func (e *estimator[N]) barrier(n N) float64 {
	for _, goal := range e.goals {
		if e.checked(n, e.request.guide.heuristic.Estimate(n, goal)) < infinity {
			return 0
		}
	}
	return infinity
}

// checked passes on a valid estimate. Any other is noted, and closes the node.
func (e *estimator[N]) checked(n N, h float64) float64 {
	if h >= 0 {
		return h
	}
	e.refuse(n, h)
	return infinity
}

func (e *estimator[N]) refuse(n N, h float64) {
	e.invalid = cmp.Or(e.invalid, fmt.Errorf("%w: the estimate at %v is %v", ErrInvalidCost, n, h))
}

func (e *estimator[N]) hasRemoteness() bool {
	g := &e.request.guide
	return g.kind == byUser || g.positionOf != nil && g.metric != Zero
}

// remotenessOf returns how far n is from the nearest goal, if the guide measures that.
func (e *estimator[N]) remotenessOf(n N) float64 {
	switch r := e.request; {
	case r.Estimate != nil:
		return e.ask(n)
	case r.guide.positionOf != nil:
		return e.boxes.nearest(e.checkedPosition(n), infinity)
	case r.guide.kind == byUser:
		return e.leastOverGoals(n, nil)
	}
	return 0
}
