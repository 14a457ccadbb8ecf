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

	named   []N  // changes that an Update has not yet finished with
	spoiled bool // an Update has failed, so not all changes are known
	update  *fieldUpdate[N]
}

// A fieldTable is the contents of a Field, with its nodes by index.
type fieldTable[N comparable] struct {
	numbering numbering[N]
	numbered  int32         // the indexes that it gives
	added     *nodeTable[N] // by updates, and indexed after those of the numbering; or nil
	costs     []float64     // +Inf for a node that is not covered
	next      []int32       // the neighbour one step nearer an origin, or none
	covered   int
	extent    extent
	arrivals  func(goal N) []N // the others that count as being at a goal; nil if none ever do

	// Updates work these out as they need them.
	lengths  []uint32 // one more than that of each path on a grid, or 0
	children childLists
	rim      int32 // a node that may have an edge out of the bound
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
	if err := f.table.fill(ctx, search.space, &search.tree, extent); err != nil {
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
	visitor := &dijkstraVisitor{tree: tree, bound: s.bound, until: &s.listed, stopsEarly: len(until) > 0}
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

// A dijkstraVisitor is a goal test that lists the nodes in the tree's trail.
type dijkstraVisitor struct {
	tree       *searchTree
	bound      float64
	until      *idSet
	stopsEarly bool // once those are closed
	wanted     int  // of those, still
	overBound  bool
	vague      vagueSpace // or nil
}

func (v *dijkstraVisitor) arrive(id int32) bool {
	tree := v.tree
	if tree.records[id].g > v.bound && !tree.labelOf(id).fits(v.bound, tree.depth(id)) {
		v.overBound = true
		return true
	}
	tree.trail = append(tree.trail, id)
	v.wanted -= oneIf(v.until.remove(id))
	if v.vague != nil {
		for other, stop := v.vague.alike(id); other < stop; other++ {
			v.wanted -= oneIf(v.until.remove(other))
		}
	}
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
	return networkNumbering[N]{&s.network.table, s.network}, s.size(), func(id int32) int32 { return id }
}

// A networkNumbering is a network's own table, which may yet grow.
type networkNumbering[N comparable] struct {
	*nodeTable[N]
	network *Network[N]
}

func (n networkNumbering[N]) snapshot() numbering[N] {
	n.network.sharesTable.Store(true)
	table := *n.nodeTable
	return &table
}

// detach keeps the nodes that a graph gains out of the field's numbering.
func (t *fieldTable[N]) detach() {
	if live, ok := t.numbering.(interface{ snapshot() numbering[N] }); ok {
		t.numbering = live.snapshot()
	}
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

func (s *poseSpace) arrivalFinder() func(Pose) []Pose {
	headings := slices.Clone(s.headings[1:])
	return func(goal Pose) (poses []Pose) {
		if goal.Heading != 0 && slices.Contains(headings, goal.Heading) {
			return []Pose{{Cell: goal.Cell}}
		}
		for i := 0; goal.Heading == 0 && i < len(headings); i++ {
			poses = append(poses, Pose{goal.Cell, headings[i]})
		}
		return poses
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
func (t *fieldTable[N]) fill(ctx context.Context, s space[N], tree *searchTree, extent extent) error {
	order := tree.trail
	*t = fieldTable[N]{covered: len(order), extent: extent}
	if vague, ok := s.(interface{ arrivalFinder() func(N) []N }); ok && !tree.backward {
		t.arrivals = vague.arrivalFinder()
	}
	var number func(id int32) int32
	size := 0
	if flat, ok := s.(flatSpace[N]); ok && len(order) > 0 {
		t.numbering, size, number = flat.flatten(ctx, order)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if t.numbering == nil || size/mostWaste > len(order) {
		numbers := tree.carries // the search has no more use for them
		for i, id := range order {
			numbers[id] = uint32(i)
		}
		t.numbering = tableOf(nodesOf(s, order))
		size = len(order)
		number = func(id int32) int32 { return int32(numbers[id]) }
	}
	t.numbered = int32(size)
	t.costs = slices.Repeat([]float64{infinity}, size)
	t.next = make([]int32, size)
	enter := func(id int32) {
		r := tree.records[id]
		i := number(id)
		t.costs[i] = r.g
		t.next[i] = none
		if r.parent != none {
			t.next[i] = number(r.parent)
		}
	}
	if len(order) <= s.size()/mostWaste {
		for _, id := range order {
			enter(id)
		}
		return ctx.Err()
	}
	// Going through the records in turn saves a cache miss on each.
	for id := range int32(s.size()) {
		if id%chunkCells == 0 && ctx.Err() != nil {
			break
		}
		if tree.isClosed(id) {
			enter(id)
		}
	}
	return ctx.Err()
}

// indexOf returns the index of n, covered or not, or none.
func (t *fieldTable[N]) indexOf(n N) int32 {
	if i := t.numbering.find(n); i != none || t.added == nil {
		return i
	}
	if i := t.added.find(n); i != none {
		return t.numbered + i
	}
	return none
}

func (t *fieldTable[N]) nodeAt(i int32) N {
	if i >= t.numbered {
		return t.added.node(i - t.numbered)
	}
	return t.numbering.node(i)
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
	if f != nil && f.table.numbering != nil {
		if i := f.table.indexOf(n); i != none && f.table.costs[i] < infinity {
			return i
		}
	}
	return none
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
