package astar

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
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

	// A metric over positions guides the search if kind is byMetric. Otherwise it
	// may still measure closeness.
	metric     Metric
	positionOf func(N) position
	host       metricHost[N] // whose scale it starts from on a graph of the user's
}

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

func (g *guide[N]) useMetric(m Metric, positionOf func(N) position) {
	g.kind = byMetric
	g.metric = m
	g.positionOf = positionOf
}

func (m Metric) describe(g *guide[Point], _ *editLog) error {
	switch g.heuristic.(type) {
	case Metric, *Metric:
		if m.valid() {
			g.heuristic = m
			g.useMetric(m, positionOfPoint)
		}
	}
	return nil
}

func (p *planeMetric[N]) describe(g *guide[N], _ *editLog) error {
	if p.metric.valid() {
		g.useMetric(p.metric, p.positionOf)
	}
	return nil
}

func (s *sphereMetric[N]) describe(g *guide[N], _ *editLog) error {
	g.useMetric(spatial, s.positionOf)
	return nil
}

func (g *Grid) describe(guide *guide[Point], _ *editLog) error {
	switch {
	case guide.heuristic != Heuristic[Point](g):
	case g.edits() == nil:
		guide.kind = byDefault
		guide.heuristic = nil
	default:
		guide.useMetric(g.terrain().moves.metric(), g.terrain().positionOf)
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
	m, err := n.base().scaleMetric(c, g.heuristic, g.metric, g.positionOf)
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
}

// bind readies the estimator for a request, or with nil lets go of the last.
func (e *estimator[N]) bind(r *request[N]) {
	e.request = r
	e.goals = nil
	e.fitted = fittedMetric[N]{}
	e.unguided = false
	e.invalid = nil
	if r != nil {
		e.goals = r.Goals
	}
}

func (e *estimator[N]) fault() error { return e.invalid }

// aimMetric points a metric at the goals of the request.
func (e *estimator[N]) aimMetric(fitted fittedMetric[N], start N) {
	e.fitted = fitted
	e.boxes.reset(fitted.metric, fitted.scale)
	for i, goal := range e.goals {
		if cost := costAt(e.request.GoalCosts, i); cost < infinity {
			e.boxes.add(e.checkedPosition(goal), cost)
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

// goalBoxes estimate the cost to the nearest of many goals by a metric. Goals that
// lie together share one bounding box, so an estimate takes bounded work.
type goalBoxes struct {
	metric  Metric
	scale   float64
	warp    *warp
	targets []target
	all     []goalBox // the targets, grouped and warped, and then the entries of portals
	index   kdTree    // of the targets, once nearest has asked
}

// A goalBox is a box to head for, and the least that is left to pay from there.
type goalBox struct {
	box
	beyond   float64
	isPortal bool
}

// A target is one goal.
type target struct {
	position
	cost float64
}

// Many goals are sorted into a square of this many bins each way.
const (
	binsAcross    = 4
	mostGoalBoxes = binsAcross * binsAcross
)

func (b *goalBoxes) reset(m Metric, scale float64) {
	b.metric = m
	b.scale = scale
	b.targets = b.targets[:0]
	b.warp = nil
	b.index.reset()
	b.all = b.all[:0]
}

func (b *goalBoxes) add(p position, cost float64) {
	b.targets = extend(b.targets, len(b.targets)+1)
	b.targets[len(b.targets)-1] = target{p, cost}
}

// group makes a box of each target or, if they are many, of each bin. As every
// estimate asks every box, it merges bins if that loses little at the start.
func (b *goalBoxes) group(start position) {
	if len(b.targets) <= mostGoalBoxes {
		for _, t := range b.targets {
			b.all = append(b.all, goalBox{box: boxAt(t.position), beyond: t.cost})
		}
		return
	}
	const goodEnough = 0.75
	bins := b.sortIntoBins()
	b.mergeBins(&bins, binsAcross)
	finest, _ := b.estimate(start)
	for across := 1; across <= binsAcross; across *= 2 {
		b.mergeBins(&bins, across)
		if h, _ := b.estimate(start); h >= goodEnough*finest {
			return
		}
	}
}

// mergeBins makes the boxes of a coarser square, with so many each way.
func (b *goalBoxes) mergeBins(bins *[mostGoalBoxes]goalBox, across int) {
	var merged [mostGoalBoxes]*goalBox
	b.all = slices.Grow(b.all[:0], mostGoalBoxes)
	for i, bin := range bins {
		if bin.beyond == infinity {
			continue
		}
		row, column := i/binsAcross*across/binsAcross, i%binsAcross*across/binsAcross
		if into := merged[row*across+column]; into != nil {
			into.box = into.join(bin.low).join(bin.high)
			into.beyond = min(into.beyond, bin.beyond)
			continue
		}
		b.all = append(b.all, bin)
		merged[row*across+column] = &b.all[len(b.all)-1]
	}
}

// sortIntoBins leaves +Inf to pay beyond a bin that is empty.
func (b *goalBoxes) sortIntoBins() (bins [mostGoalBoxes]goalBox) {
	whole := boxAt(b.targets[0].position)
	for i := range b.targets {
		whole.stretch(b.targets[i].position)
	}
	for i := range bins {
		bins[i].beyond = infinity
	}
	axes := widestAxes(whole)
	left, top := axes(whole.low)
	right, bottom := axes(whole.high)
	perU, perV := binsAcross/max(right-left, tiny), binsAcross/max(bottom-top, tiny)
	for i := range b.targets {
		t := &b.targets[i]
		u, v := axes(t.position)
		row, column := min(int((v-top)*perV), binsAcross-1), min(int((u-left)*perU), binsAcross-1)
		bin := &bins[row*binsAcross+column]
		if bin.beyond == infinity {
			bin.box = boxAt(t.position)
		}
		bin.stretch(t.position)
		if t.cost < bin.beyond {
			bin.beyond = t.cost
		}
	}
	return bins
}

// widestAxes picks two axes to sort by. Any would do, but on the globe these do best.
func widestAxes(b box) func(position) (u, v float64) {
	switch x, y, z := b.high.x-b.low.x, b.high.y-b.low.y, b.high.z-b.low.z; {
	case z > x && y > x:
		return func(p position) (u, v float64) { return p.z, p.y }
	case z > y:
		return func(p position) (u, v float64) { return p.x, p.z }
	}
	return func(p position) (u, v float64) { return p.x, p.y }
}

// costAcross returns the least that it can cost to cross a gap.
func (b *goalBoxes) costAcross(gap position) float64 { return float64(b.scale * b.metric.span(gap)) }

// estimate returns a cost that no path from p can beat, and the box that gives it.
func (b *goalBoxes) estimate(p position) (least float64, best *goalBox) {
	p = b.warp.move(p)
	for i := range b.all {
		goal := &b.all[i]
		gap := position{x: outside(p.x, goal.low.x, goal.high.x), y: outside(p.y, goal.low.y, goal.high.y)}
		// No metric but Zero is shorter than the longer side, which is quick to find.
		longer := fromOrderedBits(max(orderedBits(gap.x), orderedBits(gap.y)))
		if best != nil && b.metric != Zero && float64(b.scale*longer)+goal.beyond >= least {
			continue
		}
		gap.z = outside(p.z, goal.low.z, goal.high.z)
		if h := b.costAcross(gap) + goal.beyond; best == nil || h < least {
			least, best = h, goal
		}
	}
	return shave(least), best
}

// nearest returns the unscaled distance from p to the nearest target, or bound if that is less.
func (b *goalBoxes) nearest(p position, bound float64) float64 {
	if len(b.index.points) == 0 {
		for _, t := range b.targets {
			b.index.points = append(b.index.points, t.position)
		}
	}
	return b.index.nearest(b.metric, p, bound)
}

// allowFor makes the boxes safe from a grid's cheap edges.
func (b *goalBoxes) allowFor(u undercuts) {
	b.warp = u.warp
	for i := 0; b.warp != nil && i < len(b.all); i++ {
		b.all[i].box = b.warp.moveBox(b.all[i].box)
	}
	b.addPortals(u.portals)
}

// addPortals adds a box at the entry of each portal that might help. It takes the
// portals in order of the cost beyond their entry, as Dijkstra's algorithm would.
func (b *goalBoxes) addPortals(portals []portal) {
	if len(portals) == 0 {
		return
	}
	var beyond [mostPortalGroups]float64
	var taken [mostPortalGroups]bool
	for i := range portals {
		beyond[i] = infinity
	}
	counted := 0 // boxes that beyond allows for
	for range portals {
		next := -1
		for i, p := range portals {
			if taken[i] {
				continue
			}
			for j := counted; j < len(b.all); j++ {
				beyond[i] = min(beyond[i], p.cost+b.costAcross(b.all[j].apart(p.exit))+b.all[j].beyond)
			}
			if next < 0 || beyond[i] < beyond[next] {
				next = i
			}
		}
		taken[next] = true
		counted = len(b.all)
		entry := portals[next].entry
		servesAsWell := func(other goalBox) bool { return b.costAcross(other.farthest(entry))+other.beyond <= beyond[next] }
		if !slices.ContainsFunc(b.all, servesAsWell) {
			b.all = append(b.all, goalBox{entry, beyond[next], true})
		}
	}
}

// landmarkAim bounds the cost to the nearest of a search's goals.
type landmarkAim struct {
	table    *landmarkTable
	goals    []end
	keepOpen bool // a node that cannot reach a goal is still of interest

	// With one goal that has no cost of its own, as is usual: its number. Else none.
	only int32

	// With many goals: the range of each column among them, and the least of their own costs.
	low, high []int64
	beyond    float64
}

func (a *landmarkAim) aim(t *landmarkTable, goals []end, keepOpen bool) {
	*a = landmarkAim{table: t, goals: goals, keepOpen: keepOpen, only: none, low: a.low[:0], high: a.high[:0], beyond: infinity}
	if len(goals) == 1 && goals[0].cost == 0 && !keepOpen && t.narrow != nil && t.knows(goals[0].id) {
		a.only = goals[0].id
	}
	if len(goals) <= mostGoalBoxes {
		return
	}
	if slices.ContainsFunc(goals, func(goal end) bool { return !t.knows(goal.id) }) {
		a.goals = []end{{id: none}} // which gives 0 everywhere
		return
	}
	for range t.width {
		a.low = append(a.low, math.MaxInt64/2)
		a.high = append(a.high, math.MinInt64/2)
	}
	for _, goal := range goals {
		a.beyond = min(a.beyond, goal.cost)
		for column := range a.low {
			d := t.entry(goal.id, column)
			a.low[column] = min(a.low[column], d)
			a.high[column] = max(a.high[column], d)
		}
	}
}

func (a *landmarkAim) bound(id int32) float64 {
	t := a.table
	if a.only != none && t.knows(id) {
		return t.costOf(widestGaps(t.narrow, t.width, id, a.only))
	}
	least := infinity
	if len(a.low) > 0 {
		least = a.boundToRanges(id)
	} else {
		for _, goal := range a.goals {
			if h := t.bound(id, goal.id) + goal.cost; h < least {
				least = h
			}
		}
	}
	if a.keepOpen && least == infinity {
		return 0
	}
	return least
}

func (a *landmarkAim) boundToRanges(id int32) float64 {
	if !a.table.knows(id) {
		return 0
	}
	var ahead, behind int64
	for column := range a.low {
		d := a.table.entry(id, column)
		ahead = max(ahead, a.low[column]-d)
		behind = max(behind, d-a.high[column])
	}
	return a.table.costOf(ahead, behind) + a.beyond
}
