package field

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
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
	search *search.Search
	index  fieldIndex
	until  []graph.End // the nodes at which the field stops; only if there is no base
	base   *Table      // nil if the tree holds all that there is

	allowance   int     // lists of edges that may yet be read, before a new field is less work
	toCheck     []int32 // may have lost their paths
	toReconnect []int32 // may have better ones
	originsDue  bool
	origins     *graph.IDSet
	changed     *graph.IDSet // the nodes that differ from the base
	children    childLists
	arcs        []graph.Arc

	extent    search.Extent
	tooDear   []int32 // nodes that were offered a path beyond the bound
	unscanned int     // nodes that may have an edge out of the bound
}

// reset forgets any earlier repair.
func (r *fieldRepair) reset(base *Table, allowance int) {
	s := r.search
	*r = fieldRepair{search: s, index: r.index, until: r.until, base: base, allowance: allowance, origins: &s.Spare, changed: &s.Other}
	r.changed.Reset()
	s.Tree.Goals.Reset()
}

func (r *fieldRepair) beginRepair(ctx context.Context, base *Table) error {
	s := r.search
	if err := s.MakeRoom(ctx, &s.Tree); err != nil {
		return err
	}
	// A repair reads about four lists for each node that it changes.
	const share = 5
	r.reset(base, base.covered/share+threshold.FieldRepair)
	p := search.Dijkstra
	p.PollEvery = s.Policy.PollEvery
	p.TiesByLength = s.Policy.TiesByLength
	s.Tree.Reset(&p, s.Space.Size())
	if base.Extent == search.ToTheBound {
		r.unscanned = len(base.Costs)
	}
	return nil
}

// takeOver carries on from a new field that is partly built.
func (r *fieldRepair) takeOver(f *search.Flood) error {
	s := r.search
	tree := &s.Tree
	if tree.Overflowed() {
		return search.ErrFallBack
	}
	r.reset(nil, math.MaxInt)
	for _, id := range tree.Trail {
		r.changed.Add(id)
	}
	if s.Bound < num.Inf {
		r.unscanned = len(tree.Trail)
	}
	f.HandOver()
	if own, ok := s.Space.(listedSpace); ok && own.DoubtsOpenNodes() {
		for id := range own.ReachedBy(tree) {
			if !tree.IsClosed(id) {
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
	tree := &r.search.Tree
	if len(r.origins.Members) == 0 {
		for _, origin := range r.search.Starts {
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
	if least := tree.LeastF(); least < num.Inf && least <= radius {
		return false, r.spreadSome(ctx)
	}
	if radius < num.Inf {
		r.extent = search.UntilSomeNodes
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
	s.Tree.Cover(s.Space.Size())
	radius := 0.0
	for _, node := range r.until {
		radius = max(radius, s.LeastAt(node.ID, r.changed.Has))
	}
	return radius
}

// spreadSome passes improvements on. It stops now and then to see if the radius has been reached.
func (r *fieldRepair) spreadSome(ctx context.Context) error {
	const slice = 64 // expansions
	tree := &r.search.Tree
	tree.Allow(slice + len(r.until))
	switch err := tree.Run(ctx, search.ExpandFunc(r.spread), nil); {
	case err == task.ErrPaused || err == search.ErrExhausted:
		return nil
	case errors.Is(err, fault.ErrLimit):
		return search.ErrFallBack // a new field says which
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
		return search.ErrFallBack
	}
	r.arcs, err = s.Space.AppendArcs(r.arcs[:0], id, s.Backward != way)
	s.Tree.Cover(s.Space.Size())
	err = cmp.Or(err, r.load(id))
	for _, a := range r.arcs {
		if err == nil && (r.base == nil || !s.Tree.Seen(a.To)) {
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
	return r.base.IfCovered(r.index.IndexOf(id))
}

// locate returns the number in the tree of the node at an index of the base.
func (r *fieldRepair) locate(i int32) (int32, error) {
	s := r.search
	id, err := r.index.IDOf(i)
	s.Tree.Cover(s.Space.Size())
	return id, err
}

// load copies a node from the base into the tree, if it is not there yet.
func (r *fieldRepair) load(id int32) (err error) {
	tree := &r.search.Tree
	if tree.Seen(id) {
		// A search that has been taken over may have gone a little past the bound.
		g := tree.Records[id].G
		if r.base != nil || g <= r.search.Bound || g == num.Inf || r.changed.Has(id) {
			return nil
		}
		r.toReconnect = append(r.toReconnect, id)
	}
	path := num.StartLabel(num.Inf)
	parent := graph.None
	if i := r.indexOf(id); i != graph.None {
		path.G = r.base.Costs[i]
		if tree.TiesByLength {
			path.Length = r.lengthAt(i)
		}
		if r.base.Next[i] != graph.None {
			parent, err = r.locate(r.base.Next[i])
		}
	}
	tree.SetLabel(id, parent, path)
	tree.MarkClosed(id)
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
	tree := &r.search.Tree
	if err := r.load(id); err != nil {
		return err
	}
	known := tree.Records[id]
	if known.G == num.Inf || known.Parent == graph.None && r.origins.Has(id) {
		return nil
	}
	if err := r.readArcs(id, inward); err != nil {
		return err
	}
	parent := graph.None
	for _, a := range r.arcs {
		from := tree.LabelOf(a.To)
		if from.G == num.Inf {
			continue
		}
		order := compareThroughNoise(from.Plus(a.Cost), a.Cost, known.G)
		if a.To == known.Parent && order <= 0 {
			return nil
		}
		// A neighbour that costs as much as the node might depend on it.
		if parent == graph.None && order == 0 && from.G < known.G && from.Length+r.StepLength(a.To, id) == tree.LabelOf(id).Length {
			parent = a.To
		}
	}
	r.changed.Add(id)
	r.children.add(parent, id)
	tree.Records[id].Parent = parent
	if parent != graph.None {
		return nil
	}
	tree.Records[id].G = num.Inf
	tree.MarkClosed(id)
	if !r.search.Listed.Has(id) { // or else it is queued already
		r.toReconnect = append(r.toReconnect, id)
	}
	err := r.readArcs(id, outward)
	for _, a := range r.arcs {
		if tree.Records[a.To].Parent == id {
			r.toCheck = append(r.toCheck, a.To)
		}
	}
	return err
}

func (r *fieldRepair) offerOrigins() error {
	s := r.search
	for _, origin := range s.Starts {
		if !s.Tree.Seen(origin.ID) && origin.Cost <= s.Bound { // so nothing has happened to it
			continue
		}
		if err := r.load(origin.ID); err != nil {
			return err
		}
		switch {
		case origin.Cost >= s.Tree.Records[origin.ID].G:
		case num.Above(origin.Cost, s.Bound):
			r.tooDear = append(r.tooDear, origin.ID)
		default:
			r.changed.Add(origin.ID)
			s.Tree.Open(origin.ID, origin.Cost, search.Estimate{})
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

func (r *fieldRepair) spread(_ *search.Tree, id int32) error {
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
	tree := &r.search.Tree
	path := tree.LabelOf(from).Plus(cost)
	order := compareThroughNoise(path, cost, tree.Records[to].G)
	switch {
	case path.G == num.Inf && r.isLeftOut(to):
		return search.ErrFallBack // a new field says where it overflows
	case order > 0:
		return nil
	}
	known := tree.LabelOf(to)
	path.Length += r.StepLength(from, to)
	followsParent := improved && tree.Records[to].Parent == from && (path.G != known.G || path.Length != known.Length)
	if order == 0 && path.Length >= known.Length && !followsParent {
		return nil
	}
	if path.G > r.search.Bound && known.G == num.Inf {
		within, err := r.fitsBound(path, from)
		if !within {
			r.tooDear = append(r.tooDear, to)
			return err
		}
	}
	r.changed.Add(to)
	r.children.add(from, to)
	tree.Relax(to, from, path, search.Estimate{})
	return nil
}

// fitsBound reports whether a path is over the bound by no more than a plain sum may drift.
func (r *fieldRepair) fitsBound(path num.Label, parent int32) (bool, error) {
	s := r.search
	if path.G > num.WithDrift(s.Bound) {
		return false, nil
	}
	depth := 1
	for id := parent; id != graph.None; id = s.Tree.Records[id].Parent {
		if err := r.load(id); err != nil {
			return false, err
		}
		depth++
	}
	return path.Fits(s.Bound, depth), nil
}

func (r *fieldRepair) isLeftOut(id int32) bool { return r.search.Tree.Records[id].G == num.Inf }
