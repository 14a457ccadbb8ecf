package astar

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/astar/astar/internal/threshold"
)

// A fieldRepair mends a field by the method of Ramalingam and Reps. The nodes whose paths
// have got dearer lose their costs. Dijkstra's algorithm then starts from the nodes about
// those and about the changes, and goes on only where it improves on the field.
//
// It works in the tree of its search, into which it copies each node that it touches.
// Between any two of its steps, it may be given more nodes to suspect.
type fieldRepair[N comparable] struct {
	search *search[N]
	base   *fieldTable[N] // nil if the tree holds all that there is
	until  []end          // and then, the nodes at which the field stops

	allowance   int     // lists of edges that may yet be read, before a new field is less work
	toCheck     []int32 // may have lost their paths
	toReconnect []int32 // may have better ones
	originsDue  bool
	origins     *idSet
	changed     *idSet // the nodes that differ from the base
	children    childLists
	arcs        []arc

	extent    extent
	tooDear   []int32 // nodes that were offered a path beyond the bound
	unscanned int     // nodes that may have an edge out of the bound
}

// reset forgets any earlier repair.
func (r *fieldRepair[N]) reset(base *fieldTable[N], allowance int) {
	s := r.search
	*r = fieldRepair[N]{search: s, base: base, allowance: allowance, origins: &s.sets[0], changed: &s.sets[1]}
	r.changed.reset()
	s.tree.goals.reset()
}

func (r *fieldRepair[N]) beginRepair(ctx context.Context, base *fieldTable[N]) error {
	s := r.search
	if err := s.makeRoom(s.checkpoint(ctx), &s.tree); err != nil {
		return err
	}
	// A repair reads about four lists for each node that it changes.
	const share = 5
	r.reset(base, base.covered/share+threshold.FieldRepair)
	p := dijkstra
	p.pollEvery = s.plan.policy.pollEvery
	p.tiesByLength = s.plan.policy.tiesByLength
	s.tree.reset(&p, s.space.size())
	if base.extent == toTheBound {
		r.unscanned = len(base.costs)
	}
	return nil
}

// takeOverSearch carries on from a new field that is partly built.
func (r *fieldRepair[N]) takeOverSearch(v *dijkstraVisitor, until []N) (err error) {
	s := r.search
	tree := &s.tree
	if tree.overflowed() {
		return errFallBack
	}
	r.reset(nil, math.MaxInt)
	for _, id := range tree.trail {
		r.changed.add(id)
	}
	if s.bound < infinity {
		r.unscanned = len(tree.trail)
	}
	tree.budget = math.MaxFloat64
	tree.usualUpTo = tree.budget
	tree.maxExpanded = math.MaxInt
	tree.neverReopens = false
	tree.testsEvery = false
	if v.last != none {
		tree.relax(v.last, tree.records[v.last].parent, tree.labelOf(v.last), estimate{})
	}
	if own, ok := s.space.(*graphSpace[N]); ok && own.checksTwins { // whose open nodes have yet to be judged
		for id := range own.reachedBy(tree) {
			if !tree.isClosed(id) {
				r.suspect(id)
			}
		}
	}
	r.until, err = s.locateAll(nil, until, nil, "node")
	return err
}

// suspect queues some nodes whose incoming edges may have changed.
func (r *fieldRepair[N]) suspect(ids ...int32) {
	r.toCheck = append(r.toCheck, ids...)
	r.toReconnect = append(r.toReconnect, ids...)
	r.originsDue = true
	r.origins.reset()
}

// repairSome takes one step, and reports whether the tree is right.
func (r *fieldRepair[N]) repairSome(ctx context.Context) (done bool, err error) {
	tree := &r.search.tree
	if len(r.origins.members) == 0 {
		for _, origin := range r.search.ends.starts {
			r.origins.add(origin.id)
		}
	}
	switch {
	case len(r.toCheck) > 0:
		return false, r.check(takeFirst(&r.toCheck))
	case r.originsDue:
		r.originsDue = false
		return false, r.offerOrigins()
	case len(r.toReconnect) > 0:
		return false, r.reconnect(takeFirst(&r.toReconnect))
	}
	radius := r.radius()
	if least := tree.queue.peek(tree.records); least < infinity && least <= radius {
		return false, r.spreadSome(ctx)
	}
	if radius < infinity {
		r.extent = untilSomeNodes
		return true, nil
	}
	return r.seekRim()
}

func takeFirst(queue *[]int32) int32 {
	first := (*queue)[0]
	*queue = (*queue)[1:]
	return first
}

// radius returns the cost so far of the dearest node at which the field stops, or +Inf.
func (r *fieldRepair[N]) radius() float64 {
	if len(r.until) == 0 {
		return infinity
	}
	s := r.search
	s.tree.cover(s.space.size())
	radius := 0.0
	for _, node := range r.until {
		radius = max(radius, s.leastAt(node.id, r.changed.has))
	}
	return radius
}

// spreadSome passes improvements on. It stops now and then to see if the radius has been reached.
func (r *fieldRepair[N]) spreadSome(ctx context.Context) error {
	const slice = 64 // expansions
	tree := &r.search.tree
	tree.allow(slice + len(r.until))
	switch err := tree.run(ctx, expandFunc(r.spread), nil); {
	case err == errPaused || err == errExhausted:
		return nil
	case errors.Is(err, ErrLimit):
		return errFallBack // a new field says which
	default:
		return err
	}
}

// The ways to go from a node of a field.
const (
	outward = false // away from the origins
	inward  = true
)

// readArcs lists a node's edges in r.arcs, and loads it and the nodes at their ends.
func (r *fieldRepair[N]) readArcs(id int32, way bool) (err error) {
	s := r.search
	r.allowance--
	if r.allowance < 0 {
		return errFallBack
	}
	r.arcs, err = s.space.appendArcs(r.arcs[:0], id, s.backward != way)
	s.tree.cover(s.space.size())
	err = cmp.Or(err, r.load(id))
	for _, a := range r.arcs {
		if err == nil && (r.base == nil || !s.tree.seen(a.to)) {
			err = r.load(a.to)
		}
	}
	return err
}

// indexOf returns the index in the base of a node that it covers, or none.
func (r *fieldRepair[N]) indexOf(id int32) int32 {
	if r.base == nil {
		return none
	}
	return r.base.findCovered(r.search.space.node(id))
}

// locate returns the number in the tree of the node at an index of the base.
func (r *fieldRepair[N]) locate(i int32) (int32, error) {
	s := r.search
	id, err := s.space.locate(r.base.nodeAt(i), "node")
	s.tree.cover(s.space.size())
	return id, err
}

// load copies a node from the base into the tree, if it is not there yet.
func (r *fieldRepair[N]) load(id int32) (err error) {
	tree := &r.search.tree
	if tree.seen(id) {
		// A search that has been taken over may have gone a little past the bound.
		g := tree.records[id].g
		if r.base != nil || g <= r.search.bound || g == infinity || r.changed.has(id) {
			return nil
		}
		r.toReconnect = append(r.toReconnect, id)
	}
	path := startLabel(infinity)
	parent := none
	if i := r.indexOf(id); i != none {
		path.g = r.base.costs[i]
		if tree.tiesByLength {
			path.length = r.lengthAt(i)
		}
		if r.base.next[i] != none {
			parent, err = r.locate(r.base.next[i])
		}
	}
	tree.setLabel(id, parent, path)
	tree.markClosed(id)
	return err
}

// compareThroughNoise returns -1, 0 or 1 as a path that ends in a step of some cost is cheaper
// than g, ties or is dearer. A step that noise would hide is allowed none.
func compareThroughNoise(path label, step, g float64) int {
	if step < g*finestStep {
		return cmp.Compare(path.g, g)
	}
	return oneIf(above(path.g, g)) - oneIf(above(g, path.g))
}

// check keeps a node's cost if some neighbour still gives it a path as good.
// Otherwise the node loses it, and those that depend on it must be checked.
func (r *fieldRepair[N]) check(id int32) error {
	tree := &r.search.tree
	if err := r.load(id); err != nil {
		return err
	}
	known := tree.records[id]
	if known.g == infinity || known.parent == none && r.origins.has(id) {
		return nil
	}
	if err := r.readArcs(id, inward); err != nil {
		return err
	}
	parent := none
	for _, a := range r.arcs {
		from := tree.labelOf(a.to)
		if from.g == infinity {
			continue
		}
		order := compareThroughNoise(from.plus(a.cost), a.cost, known.g)
		if a.to == known.parent && order <= 0 {
			return nil
		}
		// A neighbour that costs as much as the node might depend on it.
		if parent == none && order == 0 && from.g < known.g && from.length+r.stepLength(a.to, id) == tree.labelOf(id).length {
			parent = a.to
		}
	}
	r.changed.add(id)
	r.children.add(parent, id)
	tree.records[id].parent = parent
	if parent != none {
		return nil
	}
	tree.records[id].g = infinity
	tree.markClosed(id)
	if !r.search.listed.has(id) { // or else it is queued already
		r.toReconnect = append(r.toReconnect, id)
	}
	err := r.readArcs(id, outward)
	for _, a := range r.arcs {
		if tree.records[a.to].parent == id {
			r.toCheck = append(r.toCheck, a.to)
		}
	}
	return err
}

func (r *fieldRepair[N]) offerOrigins() error {
	s := r.search
	for _, origin := range s.ends.starts {
		if !s.tree.seen(origin.id) && origin.cost <= s.bound { // so nothing has happened to it
			continue
		}
		if err := r.load(origin.id); err != nil {
			return err
		}
		switch {
		case origin.cost >= s.tree.records[origin.id].g:
		case above(origin.cost, s.bound):
			r.tooDear = append(r.tooDear, origin.id)
		default:
			r.changed.add(origin.id)
			s.tree.open(origin.id, origin.cost, estimate{})
		}
	}
	return nil
}

// reconnect offers a node the paths through its neighbours.
func (r *fieldRepair[N]) reconnect(id int32) error {
	err := r.readArcs(id, inward)
	for _, a := range r.arcs {
		if err == nil && !r.isLeftOut(a.to) {
			err = r.offer(a.to, id, a.cost, false)
		}
	}
	return err
}

func (r *fieldRepair[N]) spread(_ *searchTree, id int32) error {
	err := r.readArcs(id, outward)
	if err != nil || r.isLeftOut(id) {
		return err
	}
	r.changed.add(id)
	for _, a := range r.arcs {
		if err == nil {
			err = r.offer(id, a.to, a.cost, true)
		}
	}
	return err
}

// offer relaxes one edge, where that gains more than rounding, or its tail has
// improved and its head is to follow.
func (r *fieldRepair[N]) offer(from, to int32, cost float64, improved bool) error {
	tree := &r.search.tree
	path := tree.labelOf(from).plus(cost)
	order := compareThroughNoise(path, cost, tree.records[to].g)
	switch {
	case path.g == infinity && r.isLeftOut(to):
		return errFallBack // a new field says where it overflows
	case order > 0:
		return nil
	}
	known := tree.labelOf(to)
	path.length += r.stepLength(from, to)
	followsParent := improved && tree.records[to].parent == from && (path.g != known.g || path.length != known.length)
	if order == 0 && path.length >= known.length && !followsParent {
		return nil
	}
	if path.g > r.search.bound && known.g == infinity {
		within, err := r.fitsBound(path, from)
		if !within {
			r.tooDear = append(r.tooDear, to)
			return err
		}
	}
	r.changed.add(to)
	r.children.add(from, to)
	tree.relax(to, from, path, estimate{})
	return nil
}

// fitsBound reports whether a path is over the bound by no more than a plain sum may drift.
func (r *fieldRepair[N]) fitsBound(path label, parent int32) (bool, error) {
	s := r.search
	if path.g > withDrift(s.bound) {
		return false, nil
	}
	depth := 1
	for id := parent; id != none; id = s.tree.records[id].parent {
		if err := r.load(id); err != nil {
			return false, err
		}
		depth++
	}
	return path.fits(s.bound, depth), nil
}

func (r *fieldRepair[N]) isLeftOut(id int32) bool { return r.search.tree.records[id].g == infinity }

// seekRim looks at one more node, to see if the bound leaves any out. It reports whether that is settled.
func (r *fieldRepair[N]) seekRim() (settled bool, err error) {
	found := false
	switch {
	case len(r.tooDear) > 0:
		last := len(r.tooDear) - 1
		found, err = r.isJustOutside(r.tooDear[last])
		r.tooDear = r.tooDear[:last+oneIf(found)]
	case r.unscanned > 0:
		found, err = r.scanForRim()
	default:
		r.extent = wholeGraph
		return true, nil
	}
	r.extent = toTheBound
	return found && err == nil, err
}

// isJustOutside reports whether a node is left out for its cost alone.
func (r *fieldRepair[N]) isJustOutside(id int32) (bool, error) {
	if !r.isLeftOut(id) || r.origins.has(id) {
		return r.isLeftOut(id), nil
	}
	err := r.readArcs(id, inward)
	return err == nil && slices.ContainsFunc(r.arcs, func(a arc) bool { return !r.isLeftOut(a.to) }), err
}

// scanForRim sees whether one more node has an edge to a node that is left out. It
// starts with the one that had last time, and goes from the dearest to the cheapest.
func (r *fieldRepair[N]) scanForRim() (found bool, err error) {
	id := none
	if r.base == nil {
		id = r.changed.members[r.unscanned-1]
	} else if r.base.costs[r.base.rim] < infinity {
		id, err = r.locate(r.base.rim)
	}
	if id != none && err == nil {
		err = r.readArcs(id, outward)
		found = err == nil && !r.isLeftOut(id) && slices.ContainsFunc(r.arcs, func(a arc) bool { return r.isLeftOut(a.to) })
	}
	if found {
		return true, nil
	}
	r.unscanned--
	if r.base != nil {
		r.base.rim = cmp.Or(r.base.rim, int32(len(r.base.costs))) - 1
	}
	return false, err
}

func (r *fieldRepair[N]) isOverLimit(covered int) bool {
	limits := &r.search.plan.policy
	return covered > min(limits.maxExpanded, limits.maxNodes)
}

// commit writes the changes into the base.
func (r *fieldRepair[N]) commit() error {
	const small = 64 // indexes
	t := r.base
	tree := &r.search.tree
	space := r.search.space
	covered := t.covered
	for _, id := range r.changed.members {
		covered += oneIf(!r.isLeftOut(id)) - oneIf(r.indexOf(id) != none)
	}
	// A new field says which limit is met, and has no room for the nodes that were once covered.
	if r.isOverLimit(covered) || (len(t.costs)-small)/(2*threshold.FieldWaste) > covered {
		return errFallBack
	}
	t.covered = covered
	t.extent = r.extent
	if !tree.tiesByLength {
		t.lengths = nil
	}
	for _, id := range r.changed.members {
		i := t.place(space.node(id))
		t.costs[i] = tree.records[id].g
		t.next[i] = none
		if parent := tree.records[id].parent; parent != none {
			next := t.place(space.node(parent))
			t.next[i] = next
			t.children.add(next, i)
		}
		if t.lengths != nil {
			t.lengths[i] = tree.lengths[id] + 1
		}
	}
	return nil
}

// A measuredSpace is one whose ties go by length.
type measuredSpace[N comparable] interface{ stepLength(from, to N) uint32 }

func (s *gridSpace) stepLength(from, to Point) uint32 {
	return s.t.wholeLengths[directionOf(to.Sub(from))&7]
}

func (r *fieldRepair[N]) stepLength(from, to int32) uint32 {
	if !r.search.tree.tiesByLength {
		return 0
	}
	return r.search.space.(measuredSpace[N]).stepLength(r.search.space.node(from), r.search.space.node(to))
}

// lengthAt returns the length of the base's path at an index, and remembers it for
// each node along that path.
func (r *fieldRepair[N]) lengthAt(i int32) uint32 {
	t := r.base
	if t.lengths == nil {
		t.lengths = make([]uint32, len(t.costs))
	}
	unknown := r.search.tree.trail[:0]
	for at := i; at != none && t.lengths[at] == 0; at = t.next[at] {
		unknown = append(unknown, at)
	}
	for _, at := range slices.Backward(unknown) {
		t.lengths[at] = 1
		if next := t.next[at]; next != none {
			t.lengths[at] = t.lengths[next] + r.search.space.(measuredSpace[N]).stepLength(t.nodeAt(next), t.nodeAt(at))
		}
	}
	r.search.tree.trail = unknown
	return t.lengths[i] - 1
}
