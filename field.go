package astar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"iter"
	"slices"
	"sync"
)

// This file is Dijkstra's algorithm, which is the loop of A* with no goal and no
// estimate, and the fields that it leaves behind.

// Field holds the cheapest cost between a set of origins and every node within
// a bound of them: a movement range, or a flow field that steers any number of
// units. It is a snapshot that later edits and searches do not touch, its size
// is that of the area it covers, and any number of goroutines may read it. A nil
// Field is empty.
type Field[N comparable] struct {
	numbering numbering[N]
	costs     []float64 // +Inf for a number that is not covered
	next      []int32   // the neighbour one step nearer an origin, or none
	backward  bool
	shortOf   string // what left some node out, if anything did

	sorting sync.Once
	order   []int32 // cheapest first, once All has asked
}

// FieldQuery describes a field for [Searcher.Field].
type FieldQuery[N comparable] struct {
	Origins []N

	// OriginCosts, if set, holds the cost already run up at each origin, 0 or
	// more. An origin that another reaches for less is an origin no longer.
	OriginCosts []float64

	// Toward measures from every node to the origins, as [Searcher.FieldTo] does.
	Toward bool

	// MaxCost leaves out the nodes that cost more; 0 is no limit.
	MaxCost float64

	// Until, if set, ends the field as soon as it covers all of these nodes. If
	// one is out of reach, the field is whole.
	Until []N
}

// FieldFrom returns the cost from the nearest of starts to every node that
// costs at most bound to reach. A bound of 0 is zero, and +Inf is none.
//
// Plain, MaxExpanded, MaxNodes and Trace apply; the other settings concern a goal
// and do not. If a limit or ctx cuts the work short, there is no field.
func (s *Searcher[N]) FieldFrom(ctx context.Context, bound float64, starts ...N) (*Field[N], error) {
	return s.buildField(ctx, FieldQuery[N]{Origins: starts}, bound)
}

// FieldTo is like [Searcher.FieldFrom] for the cost from every node to the
// nearest of goals. The two differ on a weighted grid, where a step pays for
// the cell it enters. A goal on a wall is ignored unless all are. The graph
// must be a Grid, a Network or [Reversible].
func (s *Searcher[N]) FieldTo(ctx context.Context, bound float64, goals ...N) (*Field[N], error) {
	return s.buildField(ctx, FieldQuery[N]{Origins: goals, Toward: true}, bound)
}

// Field is [Searcher.FieldFrom] or [Searcher.FieldTo] with more to say.
func (s *Searcher[N]) Field(ctx context.Context, q FieldQuery[N]) (*Field[N], error) {
	return s.buildField(ctx, q, cmp.Or(q.MaxCost, infinity))
}

func (s *Searcher[N]) buildField(ctx context.Context, q FieldQuery[N], bound float64) (*Field[N], error) {
	search, err := s.acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer s.release()
	if err := search.beginDijkstra(q, bound); err != nil {
		return nil, err
	}
	until, err := search.locateAll(nil, q.Until, nil, "node")
	if err != nil {
		return nil, err
	}
	order, shortOf, err := search.runDijkstra(ctx, until, false)
	if err != nil {
		return nil, err
	}
	f := &Field[N]{backward: q.Toward, shortOf: shortOf}
	f.fill(ctx, search.space, &search.tree, order)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return f, nil
}

// beginDijkstra sets up a search with no goal.
func (s *search[N]) beginDijkstra(q FieldQuery[N], bound float64) error {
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

// runDijkstra closes every node within the bound, or stops once it has closed all
// of until, or with skipCutOff all of them that may be in reach. It returns the
// closed nodes cheapest first, and what left others out if anything did.
func (s *search[N]) runDijkstra(ctx context.Context, until []end, skipCutOff bool) (order []int32, shortOf string, err error) {
	tree := &s.tree
	if err := s.prepare(ctx); err == errExhausted {
		return nil, "", nil
	} else if err != nil {
		return nil, "", err
	}
	visitor := dijkstraVisitor{tree: tree, bound: s.bound, stopsEarly: len(until) > 0}
	if skipCutOff {
		until, err = s.space.dropCutOff(checkpoint{ctx: ctx}, until)
		if err != nil {
			return nil, "", err
		}
	}
	for _, node := range until {
		tree.goals.add(node.id)
	}
	visitor.wanted = len(tree.goals.members)
	tree.testsEvery = true
	tree.trail = tree.trail[:0]

	stop := tree.run(ctx, s.expander, &visitor)
	switch {
	case s.edited():
		return nil, "", ErrChanged
	case stop != nil && stop != errExhausted:
		return nil, "", s.explain(stop)
	case stop == nil && !visitor.overBound:
		shortOf = "reach, as it stopped early"
	case tree.overflowed():
		return nil, "", s.overflow()
	case visitor.overBound || tree.overBudget > 0:
		shortOf = fmt.Sprint("bound of ", s.bound)
	}
	return tree.trail, shortOf, nil
}

// A dijkstraVisitor is a goal test that lists the nodes in the tree's trail.
type dijkstraVisitor struct {
	tree       *searchTree
	bound      float64
	stopsEarly bool // once the tree's goals are closed
	wanted     int  // of those, still
	overBound  bool
}

func (v *dijkstraVisitor) arrive(id int32) bool {
	tree := v.tree
	if tree.records[id].g > v.bound && !tree.labelOf(id).fits(v.bound, tree.depth(id)) {
		v.overBound = true
		return true
	}
	tree.trail = append(tree.trail, id)
	v.wanted -= oneIf(tree.goals.has(id))
	if v.wanted > 0 || !v.stopsEarly {
		return false
	}
	tree.markClosed(id)
	return true
}

// A numbering gives each node of a field its index in the arrays.
type numbering[N comparable] interface {
	find(n N) int32 // or none
	node(i int32) N
}

// flatSpace is a space whose nodes a field can number without hashing them anew.
type flatSpace[N comparable] interface {
	// flatten numbers some nodes below size, and gives the number of each id.
	flatten(ctx context.Context, ids []int32) (n numbering[N], size int, number func(id int32) int32)
}

func (s *networkSpace[N]) flatten(context.Context, []int32) (numbering[N], int, func(int32) int32) {
	s.network.shared.Store(true)
	table := s.network.table
	return &table, len(table.nodes), func(id int32) int32 { return id }
}

func (s *gridSpace) flatten(ctx context.Context, ids []int32) (numbering[Point], int, func(int32) int32) {
	t := s.t
	low := t.point(ids[0])
	high := low
	for i, id := range ids {
		if i%chunkCells == 0 && ctx.Err() != nil {
			break
		}
		p := t.point(id)
		low = Pt(min(low.X, p.X), min(low.Y, p.Y))
		high = Pt(max(high.X, p.X), max(high.Y, p.Y))
	}
	area := image.Rectangle{Min: low, Max: high.Add(Pt(1, 1))}
	first := t.id(low)
	skipped := t.stride - int32(area.Dx()) // in each row
	return cellNumbering(area), area.Dx() * area.Dy(), func(id int32) int32 {
		return id - first - int32(uint32(id-first)/uint32(t.stride))*skipped
	}
}

// cellNumbering numbers the cells of a rectangle row by row.
type cellNumbering image.Rectangle

func (n cellNumbering) find(p Point) int32 {
	if !p.In(image.Rectangle(n)) {
		return none
	}
	return int32((p.Y-n.Min.Y)*(n.Max.X-n.Min.X) + p.X - n.Min.X)
}

func (n cellNumbering) node(i int32) Point {
	width := n.Max.X - n.Min.X
	return n.Min.Add(Pt(int(i)%width, int(i)/width))
}

// mostWaste is how many times the nodes covered a field's flat arrays may be.
const mostWaste = 8

// fill copies the closed nodes out of a tree, unless ctx ends first.
func (f *Field[N]) fill(ctx context.Context, s space[N], tree *searchTree, order []int32) {
	var number func(id int32) int32
	size := 0
	if flat, ok := s.(flatSpace[N]); ok && len(order) > 0 {
		f.numbering, size, number = flat.flatten(ctx, order)
	}
	if ctx.Err() != nil {
		return
	}
	if f.numbering == nil || size/mostWaste > len(order) {
		numbers := tree.carries // the search has no more use for them
		for i, id := range order {
			numbers[id] = uint32(i)
		}
		f.numbering = tableOf(nodesOf(s, order))
		size = len(order)
		number = func(id int32) int32 { return int32(numbers[id]) }
	}
	f.costs = slices.Repeat([]float64{infinity}, size)
	f.next = make([]int32, size)
	enter := func(id int32) {
		r := tree.records[id]
		i := number(id)
		f.costs[i] = r.g
		f.next[i] = none
		if r.parent != none {
			f.next[i] = number(r.parent)
		}
	}
	if len(order) <= s.size()/mostWaste {
		for _, id := range order {
			enter(id)
		}
		return
	}
	// Going through the records in turn saves a cache miss on each.
	for id := range int32(s.size()) {
		if id%chunkCells == 0 && ctx.Err() != nil {
			return
		}
		if tree.isClosed(id) {
			enter(id)
		}
	}
}

// find returns the index of n in the arrays, or none if it is not covered.
func (f *Field[N]) find(n N) int32 {
	if f != nil && f.numbering != nil {
		if i := f.numbering.find(n); i != none && f.costs[i] < infinity {
			return i
		}
	}
	return none
}

// Cost returns the cost between n and the nearest origin, or +Inf if n is not
// in the field.
func (f *Field[N]) Cost(n N) float64 {
	if i := f.find(n); i != none {
		return f.costs[i]
	}
	return infinity
}

// Next returns the neighbour of n that is one step nearer an origin: where a
// unit goes next in a field from FieldTo, and where it came from in one from
// FieldFrom. At an origin or outside the field it returns n and false.
func (f *Field[N]) Next(n N) (next N, ok bool) {
	if i := f.find(n); i != none && f.next[i] != none {
		return f.numbering.node(f.next[i]), true
	}
	return n, false
}

// Path returns the cheapest path between n and an origin, in the direction of
// travel. For a node outside the field, the error is [ErrLimit] if the bound
// left any node out, and [ErrNoPath] if not.
func (f *Field[N]) Path(n N) (Path[N], error) {
	i := f.find(n)
	switch {
	case i == none && f != nil && f.shortOf != "":
		return Path[N]{}, fmt.Errorf("%w: %v is not within the field's %s", ErrLimit, n, f.shortOf)
	case i == none:
		return Path[N]{}, ErrNoPath
	}
	path := Path[N]{Cost: f.costs[i]}
	for ; i != none; i = f.next[i] {
		path.Nodes = append(path.Nodes, f.numbering.node(i))
	}
	if !f.backward {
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
		for _, i := range f.order {
			if !yield(f.numbering.node(i), f.costs[i]) {
				return
			}
		}
	}
}

func (f *Field[N]) sort() {
	for i, cost := range f.costs {
		if cost < infinity {
			f.order = append(f.order, int32(i))
		}
	}
	slices.SortFunc(f.order, func(a, b int32) int { return cmp.Or(cmp.Compare(f.costs[a], f.costs[b]), int(a-b)) })
}
