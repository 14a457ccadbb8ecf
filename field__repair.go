package astar

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// A fieldRepair mends a field by the method of Ramalingam and Reps. The nodes whose paths
// have got dearer lose their costs. Dijkstra's algorithm then starts from the nodes about
// those and about the changes, and goes on only where it improves on the field.
//
// It works in the tree of its search, into which it copies each node that it touches.
// Between any two of its steps, it may be given more nodes to suspect.
type fieldRepair struct {
	search *search
	index  fieldIndex
	until  []graph.End // the nodes at which the field stops; only if there is no base
	base   *fieldTable // nil if the tree holds all that there is

	allowance   int     // lists of edges that may yet be read, before a new field is less work
	toCheck     []int32 // may have lost their paths
	toReconnect []int32 // may have better ones
	originsDue  bool
	origins     *graph.IDSet
	changed     *graph.IDSet // the nodes that differ from the base
	children    childLists
	arcs        []graph.Arc

	extent    extent
	tooDear   []int32 // nodes that were offered a path beyond the bound
	unscanned int     // nodes that may have an edge out of the bound
}

// reset forgets any earlier repair.
func (r *fieldRepair) reset(base *fieldTable, allowance int) {
	s := r.search
	*r = fieldRepair{search: s, index: r.index, until: r.until, base: base, allowance: allowance, origins: &s.spare, changed: &s.other}
	r.changed.Reset()
	s.tree.goals.Reset()
}

func (r *fieldRepair) beginRepair(ctx context.Context, base *fieldTable) error {
	s := r.search
	if err := s.makeRoom(ctx, &s.tree); err != nil {
		return err
	}
	// A repair reads about four lists for each node that it changes.
	const share = 5
	r.reset(base, base.covered/share+threshold.FieldRepair)
	p := dijkstra
	p.pollEvery = s.policy.pollEvery
	p.tiesByLength = s.policy.tiesByLength
	s.tree.reset(&p, s.space.size())
	if base.extent == toTheBound {
		r.unscanned = len(base.costs)
	}
	return nil
}

// takeOver carries on from a new field that is partly built.
func (r *fieldRepair) takeOver(f *flood) error {
	s := r.search
	tree := &s.tree
	if tree.overflowed() {
		return errFallBack
	}
	r.reset(nil, math.MaxInt)
	for _, id := range tree.trail {
		r.changed.Add(id)
	}
	if s.bound < num.Inf {
		r.unscanned = len(tree.trail)
	}
	f.handOver()
	if own, ok := s.space.(listedSpace); ok && own.doubtsOpenNodes() {
		for id := range own.reachedBy(tree) {
			if !tree.isClosed(id) {
				r.suspect(id)
			}
		}
	}
	return nil
}

// suspect queues some nodes whose incoming edges may have changed.
func (r *fieldRepair) suspect(ids ...int32) {
	r.toCheck = append(r.toCheck, ids...)
	r.toReconnect = append(r.toReconnect, ids...)
	r.originsDue = true
	r.origins.Reset()
}

// repairSome takes one step, and reports whether the tree is right.
func (r *fieldRepair) repairSome(ctx context.Context) (done bool, err error) {
	tree := &r.search.tree
	if len(r.origins.Members) == 0 {
		for _, origin := range r.search.starts {
			r.origins.Add(origin.ID)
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
	if least := tree.leastF(); least < num.Inf && least <= radius {
		return false, r.spreadSome(ctx)
	}
	if radius < num.Inf {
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
func (r *fieldRepair) radius() float64 {
	if len(r.until) == 0 {
		return num.Inf
	}
	s := r.search
	s.tree.cover(s.space.size())
	radius := 0.0
	for _, node := range r.until {
		radius = max(radius, s.leastAt(node.ID, r.changed.Has))
	}
	return radius
}

// spreadSome passes improvements on. It stops now and then to see if the radius has been reached.
func (r *fieldRepair) spreadSome(ctx context.Context) error {
	const slice = 64 // expansions
	tree := &r.search.tree
	tree.allow(slice + len(r.until))
	switch err := tree.run(ctx, expandFunc(r.spread), nil); {
	case err == task.ErrPaused || err == errExhausted:
		return nil
	case errors.Is(err, fault.ErrLimit):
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
func (r *fieldRepair) readArcs(id int32, way bool) (err error) {
	s := r.search
	r.allowance--
	if r.allowance < 0 {
		return errFallBack
	}
	r.arcs, err = s.space.appendArcs(r.arcs[:0], id, s.backward != way)
	s.tree.cover(s.space.size())
	err = cmp.Or(err, r.load(id))
	for _, a := range r.arcs {
		if err == nil && (r.base == nil || !s.tree.seen(a.To)) {
			err = r.load(a.To)
		}
	}
	return err
}

// indexOf returns the index in the base of a node that it covers, or none.
func (r *fieldRepair) indexOf(id int32) int32 {
	if r.base == nil {
		return graph.None
	}
	return r.base.ifCovered(r.index.indexOf(id))
}

// locate returns the number in the tree of the node at an index of the base.
func (r *fieldRepair) locate(i int32) (int32, error) {
	s := r.search
	id, err := r.index.idOf(i)
	s.tree.cover(s.space.size())
	return id, err
}

// load copies a node from the base into the tree, if it is not there yet.
func (r *fieldRepair) load(id int32) (err error) {
	tree := &r.search.tree
	if tree.seen(id) {
		// A search that has been taken over may have gone a little past the bound.
		g := tree.records[id].g
		if r.base != nil || g <= r.search.bound || g == num.Inf || r.changed.Has(id) {
			return nil
		}
		r.toReconnect = append(r.toReconnect, id)
	}
	path := num.StartLabel(num.Inf)
	parent := graph.None
	if i := r.indexOf(id); i != graph.None {
		path.G = r.base.costs[i]
		if tree.tiesByLength {
			path.Length = r.lengthAt(i)
		}
		if r.base.next[i] != graph.None {
			parent, err = r.locate(r.base.next[i])
		}
	}
	tree.setLabel(id, parent, path)
	tree.markClosed(id)
	return err
}

// compareThroughNoise returns -1, 0 or 1 as a path that ends in a step of some cost is cheaper
// than g, ties or is dearer. A step that noise would hide is allowed none.
func compareThroughNoise(path num.Label, step, g float64) int {
	if step < g*num.FinestStep {
		return cmp.Compare(path.G, g)
	}
	return num.OneIf(num.Above(path.G, g)) - num.OneIf(num.Above(g, path.G))
}

// check keeps a node's cost if some neighbour still gives it a path as good.
// Otherwise the node loses it, and those that depend on it must be checked.
func (r *fieldRepair) check(id int32) error {
	tree := &r.search.tree
	if err := r.load(id); err != nil {
		return err
	}
	known := tree.records[id]
	if known.g == num.Inf || known.parent == graph.None && r.origins.Has(id) {
		return nil
	}
	if err := r.readArcs(id, inward); err != nil {
		return err
	}
	parent := graph.None
	for _, a := range r.arcs {
		from := tree.labelOf(a.To)
		if from.G == num.Inf {
			continue
		}
		order := compareThroughNoise(from.Plus(a.Cost), a.Cost, known.g)
		if a.To == known.parent && order <= 0 {
			return nil
		}
		// A neighbour that costs as much as the node might depend on it.
		if parent == graph.None && order == 0 && from.G < known.g && from.Length+r.stepLength(a.To, id) == tree.labelOf(id).Length {
			parent = a.To
		}
	}
	r.changed.Add(id)
	r.children.add(parent, id)
	tree.records[id].parent = parent
	if parent != graph.None {
		return nil
	}
	tree.records[id].g = num.Inf
	tree.markClosed(id)
	if !r.search.listed.Has(id) { // or else it is queued already
		r.toReconnect = append(r.toReconnect, id)
	}
	err := r.readArcs(id, outward)
	for _, a := range r.arcs {
		if tree.records[a.To].parent == id {
			r.toCheck = append(r.toCheck, a.To)
		}
	}
	return err
}

func (r *fieldRepair) offerOrigins() error {
	s := r.search
	for _, origin := range s.starts {
		if !s.tree.seen(origin.ID) && origin.Cost <= s.bound { // so nothing has happened to it
			continue
		}
		if err := r.load(origin.ID); err != nil {
			return err
		}
		switch {
		case origin.Cost >= s.tree.records[origin.ID].g:
		case num.Above(origin.Cost, s.bound):
			r.tooDear = append(r.tooDear, origin.ID)
		default:
			r.changed.Add(origin.ID)
			s.tree.open(origin.ID, origin.Cost, searchEstimate{})
		}
	}
	return nil
}

// reconnect offers a node the paths through its neighbours.
func (r *fieldRepair) reconnect(id int32) error {
	err := r.readArcs(id, inward)
	for _, a := range r.arcs {
		if err == nil && !r.isLeftOut(a.To) {
			err = r.offer(a.To, id, a.Cost, false)
		}
	}
	return err
}

func (r *fieldRepair) spread(_ *searchTree, id int32) error {
	err := r.readArcs(id, outward)
	if err != nil || r.isLeftOut(id) {
		return err
	}
	r.changed.Add(id)
	for _, a := range r.arcs {
		if err == nil {
			err = r.offer(id, a.To, a.Cost, true)
		}
	}
	return err
}

// offer relaxes one edge, where that gains more than rounding, or its tail has
// improved and its head is to follow.
func (r *fieldRepair) offer(from, to int32, cost float64, improved bool) error {
	tree := &r.search.tree
	path := tree.labelOf(from).Plus(cost)
	order := compareThroughNoise(path, cost, tree.records[to].g)
	switch {
	case path.G == num.Inf && r.isLeftOut(to):
		return errFallBack // a new field says where it overflows
	case order > 0:
		return nil
	}
	known := tree.labelOf(to)
	path.Length += r.stepLength(from, to)
	followsParent := improved && tree.records[to].parent == from && (path.G != known.G || path.Length != known.Length)
	if order == 0 && path.Length >= known.Length && !followsParent {
		return nil
	}
	if path.G > r.search.bound && known.G == num.Inf {
		within, err := r.fitsBound(path, from)
		if !within {
			r.tooDear = append(r.tooDear, to)
			return err
		}
	}
	r.changed.Add(to)
	r.children.add(from, to)
	tree.relax(to, from, path, searchEstimate{})
	return nil
}

// fitsBound reports whether a path is over the bound by no more than a plain sum may drift.
func (r *fieldRepair) fitsBound(path num.Label, parent int32) (bool, error) {
	s := r.search
	if path.G > num.WithDrift(s.bound) {
		return false, nil
	}
	depth := 1
	for id := parent; id != graph.None; id = s.tree.records[id].parent {
		if err := r.load(id); err != nil {
			return false, err
		}
		depth++
	}
	return path.Fits(s.bound, depth), nil
}

func (r *fieldRepair) isLeftOut(id int32) bool { return r.search.tree.records[id].g == num.Inf }
