package astar

import (
	"context"
	"image"
	"iter"
	"math"
	"slices"

	"github.com/astar/astar/internal/threshold"
)

// This file stores a field, on flat arrays where it can.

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
		if i%threshold.Chunk == 0 && ctx.Err() != nil {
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

func (s *poseSpace) flatten(ctx context.Context, ids []int32) (numbering[Pose], int, func(int32) int32) {
	cells := make([]int32, len(s.blocks))
	for i, block := range s.blocks {
		cells[i] = block.cell
	}
	byCell, size, numberCell := s.cells.flatten(ctx, cells)
	if size > math.MaxInt32/len(s.headings) {
		return nil, 0, nil
	}
	return poseNumbering{byCell, slices.Clone(s.headings)}, size * len(s.headings), func(id int32) int32 {
		block, slot := s.split(id)
		return numberCell(block.cell)*s.width() + slot
	}
}

// poseNumbering gives each cell a number for each heading.
type poseNumbering struct {
	cells    numbering[Point]
	headings []int
}

func (n poseNumbering) find(p Pose) int32 {
	cell := n.cells.find(p.Cell)
	slot := slices.Index(n.headings, p.Heading)
	if cell == none || slot < 0 {
		return none
	}
	return cell*int32(len(n.headings)) + int32(slot)
}

func (n poseNumbering) node(i int32) Pose {
	width := int32(len(n.headings))
	return Pose{n.cells.node(i / width), n.headings[i%width]}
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

// fill copies the nodes of a tree's trail, which are all those closed within a radius, unless ctx ends first.
func (t *fieldTable[N]) fill(ctx context.Context, s space[N], tree *searchTree, extent extent, radius float64) error {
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
	if t.numbering == nil || size/threshold.FieldWaste > len(order) {
		ctx = context.Background() // as the tree is of no use once its carries hold the numbers
		numbers := tree.carries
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
	if len(order) <= s.size()/threshold.FieldWaste {
		for _, id := range order {
			enter(id)
		}
		return ctx.Err()
	}
	// Going through the records in turn saves a cache miss on each.
	for id := range int32(s.size()) {
		if id%threshold.Chunk == 0 && ctx.Err() != nil {
			break
		}
		if tree.isClosed(id) && tree.records[id].g <= radius {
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

// findCovered is indexOf for a node that is covered.
func (t *fieldTable[N]) findCovered(n N) int32 {
	if i := t.indexOf(n); i != none && t.costs[i] < infinity {
		return i
	}
	return none
}

func (t *fieldTable[N]) nodeAt(i int32) N {
	if i >= t.numbered {
		return t.added.node(i - t.numbered)
	}
	return t.numbering.node(i)
}

// place returns the index of a node, and gives it one if it has none.
func (t *fieldTable[N]) place(n N) int32 {
	if i := t.indexOf(n); i != none {
		return i
	}
	if t.added == nil {
		t.added = new(nodeTable[N])
	}
	t.costs = append(t.costs, infinity)
	t.next = append(t.next, none)
	if t.lengths != nil {
		t.lengths = append(t.lengths, 0)
	}
	return t.numbered + t.added.intern(n)
}

// childLists holds, for each node, a linked list of those that have had it as their
// parent. It is the only way to find the far end of an edge that is gone.
type childLists struct {
	heads []int32     // by node: a link, or 0
	links []childLink // nil until the lists are wanted
}

type childLink struct{ child, next int32 }

// start empties the lists, and keeps them from now on.
func (c *childLists) start() { *c = childLists{links: make([]childLink, 1)} }

func (c *childLists) add(parent, child int32) {
	if c.links != nil && parent != none {
		c.heads = extend(c.heads, int(parent)+1)
		c.links = push(c.links, childLink{child, c.heads[parent]})
		c.heads[parent] = int32(len(c.links) - 1)
	}
}

func (c *childLists) of(parent int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		if uint(parent) >= uint(len(c.heads)) {
			return
		}
		for at := c.heads[parent]; at != 0 && yield(c.links[at].child); {
			at = c.links[at].next
		}
	}
}

// listChildren brings the lists into use, or clears them of old entries.
func (t *fieldTable[N]) listChildren() {
	if c := &t.children; c.links == nil || len(c.links) > 2*len(t.next)+1 {
		c.start()
		for i, next := range t.next {
			if t.costs[i] < infinity {
				c.add(next, int32(i))
			}
		}
	}
}
