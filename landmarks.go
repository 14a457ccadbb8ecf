package astar

import (
	"slices"
	"sync"
)

// This file holds Landmarks, the watch that tells when they are stale, and their
// table of distances. landmarks_build.go fills the table.

// Landmarks is a [Heuristic] that knows the cost between every node and a few
// far-flung ones, and bounds the rest by the triangle inequality (the ALT
// method). Unlike a metric it sees walls, one-way streets and slow roads.
//
// It belongs to the Grid or Network that made it, and also serves views of
// that, clones of the network, and wrappers that make no step cheaper. Any number of searches may
// share it.
type Landmarks[N comparable] struct {
	table    landmarkTable
	watch    *costWatch
	number   func(N) int32 // none for an unknown node
	fallback Heuristic[N]  // nil for zero
	family   *family       // of the network that made it; nil for a grid
	key      serial
}

// Stale reports whether some cost is now below what it was when l was made; a
// wall or a missing edge costs +Inf. Searches with stale landmarks are still
// right, but slower: Estimate falls back to [Grid.Estimate], or to zero on a
// Network. They come back into use when the cost does. After
// [Grid.UnmarshalBinary] they are stale for good.
func (l *Landmarks[N]) Stale() bool {
	return l == nil || l.watch == nil || l.watch.anyFallen()
}

// Estimate returns a cost that no path from from to goal can beat. It is
// consistent, and +Inf only if there is no path.
func (l *Landmarks[N]) Estimate(from, goal N) (h float64) {
	if l != nil && l.fallback != nil {
		h = l.fallback.Estimate(from, goal)
	}
	if l.Stale() {
		return h
	}
	return max(h, l.table.bound(l.number(from), l.number(goal)))
}

// A costWatch knows whether any cost of a graph is below what it was when the
// watch began.
type costWatch struct {
	lazy
	subscriber
	log    *editLog
	judge  costJudge
	lost   bool                // the graph was replaced by a load
	before map[costKey]float64 // the original of each cost that differs now
	fallen map[costKey]bool    // the steps that cost less than they did
}

// A costJudge is a graph as a watch sees it.
type costJudge interface {
	costNow(key costKey) float64
	// hasFallen reports whether a step costs less than it did before. Parallel
	// edges make one step, so it also returns a key that they share.
	hasFallen(key costKey, before func(costKey) float64) (step costKey, fallen bool)
}

func watchCosts(log *editLog, judge costJudge) *costWatch {
	w := &costWatch{log: log, judge: judge, before: map[costKey]float64{}, fallen: map[costKey]bool{}}
	w.markCurrent(log)
	w.catchUp = func() { _ = w.need(checkpoint{}, log, w) } // which cannot fail
	log.subscribe(&w.subscriber)
	return w
}

func (w *costWatch) anyFallen() bool {
	if !w.current(w.log) {
		w.catchUp()
	}
	return w.lost || len(w.fallen) > 0
}

// restart gives up for good, since the original costs cannot be found again.
func (w *costWatch) restart() {
	w.lost = true
	w.judge = nil
}

// advance has nothing to do, since follow does it all.
func (w *costWatch) advance() (bool, error) { return true, nil }

// follow notes all the original costs first, since judging one step may read
// those of others.
func (w *costWatch) follow(edits []edit) bool {
	edits = slices.DeleteFunc(slices.Clone(edits), func(e edit) bool { return e.node == none })
	for _, e := range edits {
		if _, known := w.before[e.costKey]; !known {
			w.before[e.costKey] = e.old
		}
	}
	for _, e := range edits {
		if w.original(e.costKey) == w.judge.costNow(e.costKey) {
			delete(w.before, e.costKey)
		}
		if step, fallen := w.judge.hasFallen(e.costKey, w.original); fallen {
			w.fallen[step] = true
		} else {
			delete(w.fallen, step)
		}
	}
	return true
}

// original returns a cost as it was when the watch began.
func (w *costWatch) original(key costKey) float64 {
	if cost, differs := w.before[key]; differs {
		return cost
	}
	return w.judge.costNow(key)
}

func (t *terrain) costNow(key costKey) float64 {
	if isCell := key.node == key.detail; isCell {
		return t.costs[key.node]
	}
	return t.edgeCost(key.node, key.detail)
}

func (t *terrain) hasFallen(key costKey, before func(costKey) float64) (costKey, bool) {
	now, original := t.costNow(key), before(key)
	newEdge := original == unset && now != unset
	if !newEdge {
		return key, now < original
	}
	// Compare the edge with the ordinary step that it replaces.
	d := t.stepBetween(t.point(key.node), t.point(key.detail))
	if d == anyDirection || t.moves.crossesCorner(d) {
		return key, now < infinity // there may have been no step here
	}
	cellEntered := costKey{key.detail, key.detail}
	return key, now < t.stepCost(d, before(cellEntered))
}

func (s *edgeStore) costNow(key costKey) float64 {
	return s.out.of(key.node)[s.edges[key.detail].outAt].cost
}

func (s *edgeStore) hasFallen(key costKey, before func(costKey) float64) (costKey, bool) {
	from, to := key.node, s.edges[key.detail].to
	step := costKey{from, to}
	if from == to {
		return step, false // a loop shortens no path
	}
	original := infinity
	for _, a := range s.out.of(from) {
		if a.to == to {
			original = min(original, before(costKey{from, a.tag}))
		}
	}
	return step, s.out.cheapest(from, to).cost < original
}

// A family is shared by a network and its clones. It has a size, so that each has its own address.
type family struct{ _ byte }

func (n *Network[N]) ownFamily() *family {
	n.family.CompareAndSwap(nil, new(family))
	return n.family.Load()
}

// adoptedLandmarks holds the landmarks of its family that a network uses, as they serve it.
type adoptedLandmarks[N comparable] struct {
	sync.Mutex
	kept workingSet[serial, *Landmarks[N]]
}

// adopt returns a heuristic as it serves n. Landmarks from another network of its family
// do so with a watch of their own, which takes one pass over the edges to set up.
func (n *Network[N]) adopt(h Heuristic[N]) Heuristic[N] {
	n = n.base()
	l, ok := h.(*Landmarks[N])
	if !ok || l == nil || n == nil || l.family == nil || l.family != n.family.Load() || l.watch.log == &n.log {
		return h
	}
	a := &n.adopted
	a.Lock()
	defer a.Unlock()
	if own := a.kept.get(l.key); own != nil {
		return own
	}
	judge := tableJudge{&n.edgeStore, &l.table}
	watch := watchCosts(&n.log, judge)
	for edge, record := range n.edges {
		if key, fallen := judge.hasFallen(costKey{record.from, int32(edge)}, nil); fallen {
			watch.fallen[key] = true
		}
	}
	own := &Landmarks[N]{table: l.table, watch: watch, number: n.number}
	a.kept.makeRoom(l.key, 4*int64(l.table.width)*int64(l.table.nodes+1))
	a.kept.put(l.key, own)
	return own
}

// A tableJudge has no record of the costs that a table was made from. It needs none, as
// the table is safe while no edge costs less than the bound between its ends.
type tableJudge struct {
	*edgeStore
	table *landmarkTable
}

func (j tableJudge) hasFallen(key costKey, _ func(costKey) float64) (costKey, bool) {
	from, to := key.node, j.edges[key.detail].to
	least := infinity
	if j.table.knows(from) && j.table.knows(to) {
		least = j.table.bound(from, to)
	}
	return key, j.costNow(key) < least
}

// landmarkTable holds a row of distances for each node, in whole units. They
// are exact on the graph whose edges are rounded down to whole units, so no
// rounding can make a difference of two overestimate.
type landmarkTable struct {
	// A row has the distance from each landmark and then, unless twoWay, the
	// negated distance to each. Only one of these is used: wide, if the costs
	// need the room.
	narrow []int32
	wide   []int64

	width  int     // entries in a row
	nodes  int     // rows
	twoWay bool    // each distance is the same in both directions
	unit   float64 // the cost of one unit
}

// Distances are capped at these. A node out of reach holds more than twice the
// cap, so a difference above the cap proves that there is no path.
const farthestNarrow, farthestWide = 1<<30 - 1, 1<<52 - 1

func (t *landmarkTable) farthest() float64 {
	if t.wide != nil {
		return farthestWide
	}
	return farthestNarrow
}

// set stores a distance in units: from a landmark or, if backward, to it.
func (t *landmarkTable) set(id, column int, distance float64, backward bool) {
	units := 2*int64(t.farthest()) + 1
	if distance < infinity {
		units = int64(min(distance, t.farthest()))
	}
	if backward {
		units = -units
	}
	if at := id*t.width + column; t.wide != nil {
		t.wide[at] = units
	} else {
		t.narrow[at] = int32(units)
	}
}

func (t *landmarkTable) entry(id int32, column int) int64 {
	at := int(id)*t.width + column
	if t.wide != nil {
		return t.wide[at]
	}
	return int64(t.narrow[at])
}

// knows is false for none, and for a node newer than the table.
func (t *landmarkTable) knows(id int32) bool { return uint(id) < uint(t.nodes) }

// bound returns a lower bound on the cost between two nodes.
func (t *landmarkTable) bound(from, goal int32) float64 {
	switch {
	case !t.knows(from) || !t.knows(goal):
		return 0
	case t.wide != nil:
		return t.costOf(widestGaps(t.wide, t.width, from, goal))
	}
	return t.costOf(widestGaps(t.narrow, t.width, from, goal))
}

// widestGaps returns the most by which an entry of goal's row is above that of
// from's, and the most by which one is below. Neither is less than 0.
func widestGaps[T int32 | int64](rows []T, width int, from, goal int32) (ahead, behind int64) {
	here := rows[int(from)*width:][:width]
	there := rows[int(goal)*width:][:len(here)]
	var most, least T
	i := 0
	for ; i+4 <= len(here); i += 4 { // unrolled for speed
		p, q := (*[4]T)(here[i:i+4]), (*[4]T)(there[i:i+4])
		a, b := q[0]-p[0], q[1]-p[1]
		c, d := q[2]-p[2], q[3]-p[3]
		most = max(most, max(a, b), max(c, d))
		least = min(least, min(a, b), min(c, d))
	}
	for ; i < len(here); i++ {
		gap := there[i] - here[i]
		most = max(most, gap)
		least = min(least, gap)
	}
	return int64(most), -int64(least)
}

// costOf turns the result of widestGaps into a lower bound on the cost.
func (t *landmarkTable) costOf(ahead, behind int64) float64 {
	if t.twoWay {
		ahead = max(ahead, behind)
	}
	if float64(ahead) > t.farthest() {
		return infinity
	}
	return float64(ahead) * t.unit
}
