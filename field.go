package astar

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
)

// Field holds the cheapest cost between a set of origins and every node within
// a bound of them: a movement range, or a flow field that steers any number of
// units. It is a snapshot that later edits and searches do not touch, its size
// is that of the area it covers, and any number of goroutines may read it.
type Field[N comparable] struct {
	table    nodeTable[N] // in order of cost
	costs    []float64
	next     []int32 // the neighbour one step nearer an origin, or none
	backward bool
	bound    float64
	bounded  bool // the bound left some node out
}

// FieldFrom returns the cost from the nearest of starts to every node that
// costs at most bound to reach. A bound of 0 is zero, and +Inf is none.
//
// MaxExpanded, MaxNodes and Trace apply; the other settings concern a goal and
// do not. If a limit or ctx cuts the work short, there is no field.
func (s *Searcher[N]) FieldFrom(ctx context.Context, bound float64, starts ...N) (*Field[N], error) {
	return s.buildField(ctx, request[N]{Query: Query[N]{Starts: starts}, bound: bound})
}

// FieldTo is like [Searcher.FieldFrom] for the cost from every node to the
// nearest of goals. The two differ on a weighted grid, where a step pays for
// the cell it enters. The graph must be a Grid, a Network or [Reversible].
func (s *Searcher[N]) FieldTo(ctx context.Context, bound float64, goals ...N) (*Field[N], error) {
	return s.buildField(ctx, request[N]{Query: Query[N]{Starts: goals}, bound: bound, backward: true})
}

func (s *Searcher[N]) buildField(ctx context.Context, r request[N]) (*Field[N], error) {
	switch {
	case ctx == nil:
		return nil, errNilContext
	case !(r.bound >= 0):
		return nil, fmt.Errorf("astar: the bound of a field is %v; it must be 0 or more", r.bound)
	case len(r.Starts) == 0:
		return nil, errors.New("astar: the field has no " + r.startRole() + "s")
	}
	r.Searcher = Searcher[N]{Graph: s.Graph, MaxExpanded: s.MaxExpanded, MaxNodes: s.MaxNodes, Trace: s.Trace}
	if err := s.begin(r, nil); err != nil {
		return nil, err
	}
	defer s.release()
	order, err := s.search.flood(ctx)
	if err != nil {
		return nil, err
	}
	records := s.search.frontier.records
	f := &Field[N]{
		costs: make([]float64, len(order)), next: make([]int32, len(order)),
		backward: r.backward, bound: r.bound, bounded: s.search.frontier.cut > 0,
	}
	f.table.nodes = nodesOf(s.search.space, order)
	f.table.reserve(len(order))
	for i, id := range order {
		rec := &records[id]
		f.costs[i], f.next[i] = rec.g, none
		if rec.parent != none {
			f.next[i] = records[rec.parent].parent
		}
		rec.parent = int32(i) // its children, which come later, find its place here
	}
	return f, nil
}

// flood closes every node within the bound, and returns them cheapest first.
func (s *search[N]) flood(ctx context.Context) ([]int32, error) {
	s.busy, s.underWay = true, false
	defer func() { s.busy = false }()

	f := &s.frontier
	f.trail = f.trail[:0]
	err := f.flood(ctx, s.engine.expand, func(id int32) { f.trail = append(f.trail, id) })
	if s.edited() {
		return nil, ErrChanged
	} else if err == nil && f.overflowed() {
		return nil, s.overflow()
	}
	return f.trail, err
}

// Cost returns the cost between n and the nearest origin, or +Inf if n is not
// in the field.
func (f *Field[N]) Cost(n N) float64 {
	if i := f.table.find(n); i != none {
		return f.costs[i]
	}
	return infinity
}

// Next returns the neighbour of n that is one step nearer an origin: where a
// unit goes next in a field from FieldTo, and where it came from in one from
// FieldFrom. At an origin or outside the field it returns n and false.
func (f *Field[N]) Next(n N) (next N, ok bool) {
	if i := f.table.find(n); i != none && f.next[i] != none {
		return f.table.nodes[f.next[i]], true
	}
	return n, false
}

// Path returns the cheapest path between n and an origin, in the direction of
// travel. For a node outside the field, the error is [ErrLimit] if the bound
// left any node out, and [ErrNoPath] if not.
func (f *Field[N]) Path(n N) (Path[N], error) {
	i := f.table.find(n)
	switch {
	case i == none && f.bounded:
		return Path[N]{}, fmt.Errorf("%w: %v is not within the field's bound of %v", ErrLimit, n, f.bound)
	case i == none:
		return Path[N]{}, ErrNoPath
	}
	path := Path[N]{Cost: f.costs[i]}
	for ; i != none; i = f.next[i] {
		path.Nodes = append(path.Nodes, f.table.nodes[i])
	}
	if !f.backward {
		slices.Reverse(path.Nodes)
	}
	return path, nil
}

// All yields every node in the field with its cost, cheapest first.
func (f *Field[N]) All() iter.Seq2[N, float64] {
	return func(yield func(N, float64) bool) {
		for i, n := range f.table.nodes {
			if !yield(n, f.costs[i]) {
				return
			}
		}
	}
}
