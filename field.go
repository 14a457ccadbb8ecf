package astar

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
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
	return s.buildField(ctx, starts, job{field: true, bound: bound})
}

// FieldTo is like [Searcher.FieldFrom] for the cost from every node to the
// nearest of goals. The two differ on a weighted grid, where a step pays for
// the cell it enters. The graph must be a Grid, a Network or [Reversible].
func (s *Searcher[N]) FieldTo(ctx context.Context, bound float64, goals ...N) (*Field[N], error) {
	return s.buildField(ctx, goals, job{field: true, backward: true, bound: bound})
}

func (s *Searcher[N]) buildField(ctx context.Context, origins []N, j job) (*Field[N], error) {
	switch {
	case ctx == nil:
		return nil, errNilContext
	case !(j.bound >= 0):
		return nil, fmt.Errorf("astar: the bound of a field is %v; it must be 0 or more", j.bound)
	case len(origins) == 0:
		return nil, errors.New("astar: the field has no " + j.startRole() + "s")
	}
	if err := s.begin(Query[N]{Starts: origins}, j); err != nil {
		return nil, err
	}
	defer s.release()
	r := s.run
	if _, _, err := r.resume(ctx, math.MaxInt); err != nil {
		return nil, err
	}
	size := len(r.trail)
	f := &Field[N]{
		costs: make([]float64, size), next: make([]int32, size),
		backward: j.backward, bound: j.bound, bounded: r.cut > 0,
	}
	f.table.nodes = r.nodesOf(r.trail)
	f.table.reserve(size)
	for i, id := range r.trail {
		rec := &r.records[id]
		f.costs[i], f.next[i] = rec.g, none
		if rec.parent != none {
			f.next[i] = r.records[rec.parent].parent
		}
		rec.parent = int32(i) // its children, which come later, find its place here
	}
	return f, nil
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
