package astar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"sync"
)

// This file is Dijkstra's algorithm, which is the loop of A* with no goal and no
// estimate, and the fields that it leaves behind.

// Field holds the cheapest cost between some origins and every node within a bound of
// them. It serves as a movement range, an isochrone, or a flow field that steers any
// number of units.
//
// It is a snapshot: later edits do not change it until you call [Field.Update]. Its
// size is that of the area it covers, and any number of goroutines may read it. A nil
// Field is empty.
type Field[N comparable] struct {
	table   fieldTable[N]
	sorting sync.Once
	order   []int32 // cheapest first, once All has asked

	// What it was made from.
	searcher Searcher[N]
	query    FieldQuery[N] // whose MaxCost is the bound, even if 0
	log      *editLog      // or nil
	cursor   uint64

	named   []N  // changes that are not yet in the table
	spoiled bool // an Update has failed, so not all changes are known
	update  *fieldUpdate[N]
}

// An extent says what left nodes out of a field.
type extent uint8

const (
	wholeGraph extent = iota
	toTheBound
	untilSomeNodes
)

// FieldQuery describes a field for [Searcher.Field].
type FieldQuery[N comparable] struct {
	Origins []N

	// OriginCosts, if set, holds the cost at which each origin starts, 0 or more. If one
	// origin can be reached from another for less than that, it counts as an ordinary
	// node.
	OriginCosts []float64

	// Toward measures from every node to the origins, as [Searcher.FieldTo] does.
	Toward bool

	// MaxCost leaves out the nodes that cost more; 0 is no limit.
	MaxCost float64

	// Until, if set, stops the search as soon as the field covers all of these nodes. If
	// one is out of reach, the search runs to its end. Nodes that cost just as much as the
	// dearest of them may or may not be covered.
	Until []N
}

// FieldFrom runs Dijkstra's algorithm from the starts, and returns the cost of
// reaching every node that costs at most bound: a movement range, or an isochrone.
// Pass +Inf for no bound; 0 really is zero.
//
// Plain, MaxExpanded, MaxNodes and Trace apply; the other settings concern a goal and
// do not. If a limit or ctx cuts the work short, there is no field.
func (s *Searcher[N]) FieldFrom(ctx context.Context, bound float64, starts ...N) (*Field[N], error) {
	return s.keepField(ctx, FieldQuery[N]{Origins: starts, MaxCost: bound})
}

// FieldTo returns a flow field: the cost from every node to the nearest of the goals,
// and the next step to take. Its bound and settings are those of [Searcher.FieldFrom].
// The two give different costs on a weighted grid, since a step pays for the cell that
// it enters.
//
// A goal on a wall is ignored, unless all are. The graph must be a [Grid], a [Network]
// or [Reversible].
func (s *Searcher[N]) FieldTo(ctx context.Context, bound float64, goals ...N) (*Field[N], error) {
	return s.keepField(ctx, FieldQuery[N]{Origins: goals, Toward: true, MaxCost: bound})
}

// Field is the general form of [Searcher.FieldFrom] and [Searcher.FieldTo]. It can
// also give each origin a cost, and stop at given nodes.
func (s *Searcher[N]) Field(ctx context.Context, q FieldQuery[N]) (*Field[N], error) {
	q.MaxCost = cmp.Or(q.MaxCost, infinity)
	return s.keepField(ctx, q)
}

// keepField builds a field that outlasts edits, and can follow them.
func (s *Searcher[N]) keepField(ctx context.Context, q FieldQuery[N]) (*Field[N], error) {
	own := FieldQuery[N]{slices.Clone(q.Origins), slices.Clone(q.OriginCosts), q.Toward, q.MaxCost, slices.Clone(q.Until)}
	f, err := s.buildField(ctx, own)
	if err != nil {
		return nil, err
	}
	f.table.detach()
	return f, nil
}

// buildField builds a field that may be read until its graph is edited.
func (s *Searcher[N]) buildField(ctx context.Context, q FieldQuery[N]) (*Field[N], error) {
	search, err := s.acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer s.release()
	if err := search.beginDijkstra(q); err != nil {
		return nil, err
	}
	visitor, err := search.openField(ctx, q)
	if err != nil {
		return nil, err
	}
	extent, err := search.runDijkstra(ctx, visitor)
	if err != nil {
		return nil, err
	}
	f := &Field[N]{query: q, log: search.log, cursor: search.editsSeen}
	f.searcher = Searcher[N]{Graph: search.graph, Plain: search.plain, MaxExpanded: search.maxExpanded, MaxNodes: search.maxNodes}
	if err := f.table.fill(ctx, search.space, &search.tree, extent, math.MaxFloat64); err != nil {
		return nil, err
	}
	return f, nil
}

func (s *search[N]) openField(ctx context.Context, q FieldQuery[N]) (*dijkstraVisitor, error) {
	until, err := s.locateAll(nil, q.Until, nil, "node")
	if err != nil {
		return nil, err
	}
	return s.openDijkstra(ctx, until, false)
}

// beginDijkstra sets up a search with no goal.
func (s *search[N]) beginDijkstra(q FieldQuery[N]) error {
	bound := q.MaxCost
	s.Query = Query[N]{Starts: q.Origins, StartCosts: q.OriginCosts}
	s.bound = bound
	s.backward = q.Toward
	s.seekCheapest()
	if !(bound >= 0) {
		return fmt.Errorf("astar: the bound of a field is %v; it must be 0 or more", bound)
	}
	if q.Toward {
		if err := s.refuseTimed("FieldTo"); err != nil {
			return err
		}
	}
	if len(q.Origins) == 0 {
		return errors.New("astar: the field has no " + s.startRole() + "s")
	}
	if err := checkEndCosts("OriginCosts", q.OriginCosts, q.Origins); err != nil {
		return err
	}
	return s.begin()
}

// openDijkstra opens the origins of a search that will stop once it has closed all
// of until, or with skipCutOff all of them that may be in reach.
func (s *search[N]) openDijkstra(ctx context.Context, until []end, skipCutOff bool) (_ *dijkstraVisitor, err error) {
	tree := &s.tree
	if err := s.prepare(ctx); err != nil && err != errExhausted {
		return nil, err
	}
	visitor := &dijkstraVisitor{tree: tree, bound: s.bound, until: &s.listed, stopsEarly: len(until) > 0, last: none}
	if skipCutOff {
		until, err = s.space.dropCutOff(checkpoint{ctx: ctx}, until)
		if err != nil {
			return nil, err
		}
	}
	visitor.until.reset()
	for _, node := range until {
		visitor.until.add(node.id)
	}
	visitor.wanted = len(visitor.until.members)
	if !s.backward {
		visitor.vague, _ = s.space.(vagueSpace)
	}
	tree.testsEvery = true
	tree.trail = tree.trail[:0]
	return visitor, nil
}

// runDijkstra closes the nodes within the bound, and lists them in the tree's trail,
// cheapest first. If ctx stops it, it may be called again.
func (s *search[N]) runDijkstra(ctx context.Context, visitor *dijkstraVisitor) (extent, error) {
	tree := &s.tree
	stop := tree.run(ctx, s.expander, visitor)
	if own, ok := s.space.(*graphSpace[N]); ok && (stop == nil || stop == errExhausted) {
		stop = cmp.Or(own.checkFrontier(context.Background(), tree, visitor.last), stop)
	}
	switch {
	case s.edited():
		return 0, ErrChanged
	case stop != nil && stop != errExhausted:
		return 0, s.explain(stop)
	case stop == nil && !visitor.overBound:
		return untilSomeNodes, nil
	case tree.overflowed():
		return 0, s.overflow()
	case visitor.overBound || tree.overBudget > 0:
		return toTheBound, nil
	}
	return wholeGraph, nil
}

// leastAt returns the least g among the accepted nodes that count as being at one, or +Inf.
func (s *search[N]) leastAt(id int32, accept func(id int32) bool) float64 {
	least := infinity
	consider := func(id int32) {
		if accept(id) {
			least = min(least, s.tree.records[id].g)
		}
	}
	consider(id)
	if vague, ok := s.space.(vagueSpace); ok && !s.backward {
		for other, stop := vague.alike(id); other < stop; other++ {
			consider(other)
		}
	}
	return least
}

// A dijkstraVisitor is a goal test that lists the nodes in the tree's trail.
type dijkstraVisitor struct {
	tree       *searchTree
	bound      float64
	until      *idSet
	stopsEarly bool  // once those are closed
	wanted     int   // of those, still
	last       int32 // the one that it stopped at, which is neither queued nor expanded; or none
	overBound  bool
	vague      vagueSpace // or nil
}

func (v *dijkstraVisitor) arrive(id int32) bool {
	tree := v.tree
	if tree.records[id].g > v.bound && !tree.labelOf(id).fits(v.bound, tree.depth(id)) {
		v.overBound = true
		v.last = id
		return true
	}
	tree.trail = push(tree.trail, id)
	v.wanted -= oneIf(v.until.remove(id))
	if v.vague != nil {
		for other, stop := v.vague.alike(id); other < stop; other++ {
			v.wanted -= oneIf(v.until.remove(other))
		}
	}
	if v.wanted > 0 || !v.stopsEarly {
		return false
	}
	v.last = id
	tree.markClosed(id)
	return true
}

// find is findExactly, but takes the cheapest of the nodes that count as being at n.
func (f *Field[N]) find(n N) int32 {
	best := f.findExactly(n)
	if f == nil || f.table.arrivals == nil {
		return best
	}
	for _, arrival := range f.table.arrivals(n) {
		if i := f.findExactly(arrival); i != none && (best == none || f.table.costs[i] < f.table.costs[best]) {
			best = i
		}
	}
	return best
}

// findExactly returns the index of n, or none if it is not covered.
func (f *Field[N]) findExactly(n N) int32 {
	if f == nil || f.table.numbering == nil {
		return none
	}
	return f.table.findCovered(n)
}

// Cost returns the cost between n and the nearest origin, or +Inf if n is not
// in the field.
func (f *Field[N]) Cost(n N) float64 {
	if i := f.find(n); i != none {
		return f.table.costs[i]
	}
	return infinity
}

// Next returns the neighbour of n that is one step nearer an origin: where a
// unit goes next in a field from FieldTo, and where it came from in one from
// FieldFrom. At an origin or outside the field it returns n and false.
func (f *Field[N]) Next(n N) (next N, ok bool) {
	if i := f.find(n); i != none && f.table.next[i] != none {
		return f.table.nodeAt(f.table.next[i]), true
	}
	return n, false
}

// Path returns the cheapest path between n and an origin, in the direction of
// travel. For a node outside the field, the error is [ErrLimit] if the bound
// left any node out, and [ErrNoPath] if not.
func (f *Field[N]) Path(n N) (Path[N], error) {
	i := f.find(n)
	switch {
	case i != none:
	case f == nil || f.table.extent == wholeGraph:
		return Path[N]{}, ErrNoPath
	case f.table.extent == toTheBound:
		return Path[N]{}, fmt.Errorf("%w: %v is not within the field's bound of %v", ErrLimit, n, f.query.MaxCost)
	default:
		return Path[N]{}, fmt.Errorf("%w: %v is not within the field's reach, as it stopped early", ErrLimit, n)
	}
	path := Path[N]{Cost: f.table.costs[i]}
	for ; i != none; i = f.table.next[i] {
		path.Nodes = append(path.Nodes, f.table.nodeAt(i))
	}
	if !f.query.Toward {
		slices.Reverse(path.Nodes)
	}
	return path, nil
}

// All yields every node in the field with its cost, cheapest first.
func (f *Field[N]) All() iter.Seq2[N, float64] {
	return func(yield func(N, float64) bool) {
		if f == nil {
			return
		}
		f.sorting.Do(f.sort)
		table := f.table // which an Update in the loop may replace
		for _, i := range f.order {
			if !yield(table.nodeAt(i), table.costs[i]) {
				return
			}
		}
	}
}

func (f *Field[N]) sort() {
	f.order = make([]int32, 0, f.table.covered)
	for i, cost := range f.table.costs {
		if cost < infinity {
			f.order = append(f.order, int32(i))
		}
	}
	slices.SortFunc(f.order, func(a, b int32) int { return cmp.Or(cmp.Compare(f.table.costs[a], f.table.costs[b]), int(a-b)) })
}
