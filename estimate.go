package astar

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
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
	case l == nil || l.watch == nil || searched != nil && searched.identity() != l.watch.log.identity():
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

// A beacon is a box to head for, and the least that is left to pay from there.
type goalBox struct {
	box
	beyond float64
	first  int32 // of its targets; none for the way into a shortcut
}

func (b *goalBox) absorb(other goalBox) {
	b.box, b.beyond = b.join(other.low).join(other.high), min(b.beyond, other.beyond)
}

type target struct {
	position
	cost float64
	next int32 // in the same beacon, or none
}

// Many goals are sorted into a square of this many bins each way, which bounds
// the work of an estimate.
const binsAcross, mostGoalBoxes = 4, 4 * 4

// beacons estimate the cost to the nearest of many goals by a metric.
type goalBoxes struct {
	metric  Metric
	scale   float64
	targets []target
	bins    []goalBox // the targets, grouped
	all     []goalBox // those, or fewer that serve as well, and then any shortcuts
}

func (b *goalBoxes) reset(m Metric, scale float64) {
	b.metric, b.scale, b.targets, b.bins, b.all = m, scale, b.targets[:0], b.bins[:0], b.all[:0]
}

func (b *goalBoxes) add(p position, cost float64) {
	b.targets = extend(b.targets, len(b.targets)+1)
	t := &b.targets[len(b.targets)-1]
	t.position, t.cost, t.next = p, cost, none
}

// group makes a beacon of each target or, if they are many, of each bin. As every
// estimate asks every beacon, it merges bins if that loses little at the start.
func (b *goalBoxes) group(start position) {
	if len(b.targets) <= mostGoalBoxes {
		for i, t := range b.targets {
			b.bins = append(b.bins, goalBox{boxAt(t.position), t.cost, int32(i)})
		}
		b.all = append(b.all, b.bins...)
		return
	}
	bins := b.sortIntoBins()
	const goodEnough = 0.75
	var finest float64
	for _, across := range [...]int{binsAcross, 1, 2, binsAcross} {
		var merged [mostGoalBoxes]*goalBox
		b.all = slices.Grow(b.all[:0], mostGoalBoxes)
		for i, bin := range bins {
			into := &merged[i/binsAcross*across/binsAcross*across+i%binsAcross*across/binsAcross]
			if bin.first != none && *into == nil {
				b.all = append(b.all, bin)
				*into = &b.all[len(b.all)-1]
			} else if bin.first != none {
				(*into).absorb(bin)
			}
		}
		h, _ := b.estimate(start)
		if len(b.bins) == 0 {
			b.bins, finest = append(b.bins, b.all...), h
		} else if h >= goodEnough*finest {
			return
		}
	}
}

func (b *goalBoxes) sortIntoBins() (bins [mostGoalBoxes]goalBox) {
	whole := boxAt(b.targets[0].position)
	for i := range b.targets {
		whole.stretch(b.targets[i].position)
	}
	for i := range bins {
		bins[i].first = none
	}
	// Any two axes will do, but on the globe the widest two do best.
	axes := func(p position) (u, v float64) { return p.x, p.y }
	if x, y, z := whole.high.x-whole.low.x, whole.high.y-whole.low.y, whole.high.z-whole.low.z; z > x && y > x {
		axes = func(p position) (u, v float64) { return p.z, p.y }
	} else if z > y {
		axes = func(p position) (u, v float64) { return p.x, p.z }
	}
	left, top := axes(whole.low)
	right, bottom := axes(whole.high)
	perU, perV := binsAcross/max(right-left, tiny), binsAcross/max(bottom-top, tiny)
	for i := range b.targets {
		t := &b.targets[i]
		u, v := axes(t.position)
		bin := &bins[min(int((v-top)*perV), binsAcross-1)*binsAcross+min(int((u-left)*perU), binsAcross-1)]
		if bin.first == none {
			bin.box, bin.beyond = boxAt(t.position), t.cost
		} else if bin.stretch(t.position); t.cost < bin.beyond {
			bin.beyond = t.cost
		}
		t.next, bin.first = bin.first, int32(i)
	}
	return bins
}

// estimate returns a cost that no path from p can beat, and the beacon that gives it.
func (b *goalBoxes) estimate(p position) (least float64, best *goalBox) {
	for i := range b.all {
		lit := &b.all[i]
		gap := position{x: outside(p.x, lit.low.x, lit.high.x), y: outside(p.y, lit.low.y, lit.high.y)}
		// No metric but Zero is shorter than the longer side, which is quick to find.
		if best != nil && b.metric != Zero && float64(b.scale*fromOrderedBits(max(orderedBits(gap.x), orderedBits(gap.y))))+lit.beyond >= least {
			continue
		}
		gap.z = outside(p.z, lit.low.z, lit.high.z)
		if h := float64(b.scale*b.metric.span(gap)) + lit.beyond; best == nil || h < least {
			least, best = h, lit
		}
	}
	return shave(least), best
}

// nearest returns the unscaled distance from p to the nearest target.
func (b *goalBoxes) nearest(p position) float64 {
	least := infinity
	for i := range b.bins {
		if bin := &b.bins[i]; b.metric.span(bin.gap(p)) < least {
			for t := bin.first; t != none; t = b.targets[t].next {
				least = min(least, b.metric.between(p, b.targets[t].position))
			}
		}
	}
	return least
}

// addShortcuts lights a beacon at the entry of each shortcut that might help,
// cheapest first as in Dijkstra's algorithm.
func (b *goalBoxes) addShortcuts(shortcuts []portal) {
	if len(shortcuts) == 0 {
		return
	}
	var all [mostPortalGroups]float64
	beyond, done, lit := all[:len(shortcuts)], uint64(0), 0
	for i := range beyond {
		beyond[i] = infinity
	}
	for range shortcuts {
		next := -1
		for i, s := range shortcuts {
			if done>>i&1 != 0 {
				continue
			}
			for j := lit; j < len(b.all); j++ {
				beyond[i] = min(beyond[i], s.cost+float64(b.scale*b.metric.span(b.all[j].apart(s.exit)))+b.all[j].beyond)
			}
			if next < 0 || beyond[i] < beyond[next] {
				next = i
			}
		}
		done, lit = done|1<<next, len(b.all)
		entry := shortcuts[next].entry
		if !slices.ContainsFunc(b.all, func(other goalBox) bool {
			return float64(b.scale*b.metric.span(other.farthest(entry)))+other.beyond <= beyond[next]
		}) {
			b.all = append(b.all, goalBox{entry, beyond[next], none})
		}
	}
}

func (s *sphereMetric[N]) describe(g *guide[N], _ *editLog) error {
	g.kind, g.metric, g.place = byMetric, spatial, s.positionOf
	return nil
}

// landmarkAim bounds the cost to the nearest of a search's goals.
type landmarkAim struct {
	table     *landmarkTable
	goals     []end
	low, high []int64 // with many goals: the range of each column among them
	beyond    float64 // and the least of their own costs
	keepOpen  bool    // a node that cannot reach a goal is still of interest
}

func (a *landmarkAim) aim(t *landmarkTable, goals []end, keepOpen bool) {
	*a = landmarkAim{t, goals, a.low[:0], a.high[:0], infinity, keepOpen}
	if len(goals) <= mostGoalBoxes {
		return
	}
	for range t.width {
		a.low, a.high = append(a.low, math.MaxInt64/2), append(a.high, math.MinInt64/2)
	}
	for _, goal := range goals {
		if a.beyond = min(a.beyond, goal.cost); !t.knows(goal.id) {
			a.goals, a.low = []end{{id: none}}, a.low[:0]
			return
		}
		for column := range a.low {
			d := t.entry(goal.id, column)
			a.low[column], a.high[column] = min(a.low[column], d), max(a.high[column], d)
		}
	}
}

func (a *landmarkAim) bound(id int32) float64 {
	least := infinity
	if t := a.table; len(a.goals) == 1 && t.narrow != nil && t.knows(id) && t.knows(a.goals[0].id) {
		least = t.costOf(widestGaps(t.narrow, t.width, id, a.goals[0].id)) + a.goals[0].cost
	} else if len(a.low) == 0 {
		for _, goal := range a.goals {
			if h := a.table.bound(id, goal.id) + goal.cost; h < least {
				least = h
			}
		}
	} else if least = 0; a.table.knows(id) {
		var ahead, behind int64
		for column := range a.low {
			d := a.table.entry(id, column)
			ahead, behind = max(ahead, a.low[column]-d), max(behind, d-a.high[column])
		}
		least = a.table.costOf(ahead, behind) + a.beyond
	}
	if a.keepOpen && least == infinity {
		return 0
	}
	return least
}
