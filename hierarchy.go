package astar

import (
	"context"
	"fmt"
	"math"
	"slices"
)

// PrepareOptions tunes [Network.Prepare]. The zero value is good.
type PrepareOptions struct {
	// Progress, if set, is called on the caller's goroutine as the work
	// advances, the last time with done equal to total.
	Progress func(done, total int)
}

// Prepare makes searches of a road network take microseconds, by building a
// customizable contraction hierarchy on all cores. It needs no coordinates and
// no heuristic, and the costs found are the same. Like an edit, it needs
// exclusive access.
//
// Costs may then rise, fall, close and reopen: the next search repairs the
// hierarchy, or calling Prepare again does so at once. A new edge ends the
// preparation. A search with Plain, Trace, IsGoal or a heuristic of your own
// goes on as if there were none.
//
// A graph with no small separators, such as a random one, gives [ErrLimit].
// After any error the network is as it was.
func (n *Network[N]) Prepare(ctx context.Context, opts PrepareOptions) error {
	switch {
	case n == nil:
		return errNilGraph
	case ctx == nil:
		return errNilContext
	case ctx.Err() != nil:
		return ctx.Err()
	}
	// Ordering the nodes is most of the work, and the last step is the rest.
	total, reported := n.size()+1, 0
	report := func(done int) {
		if done > reported && opts.Progress != nil {
			opts.Progress(done, total)
			reported = done
		}
	}
	var err error
	if n.prepared != nil {
		err = n.needHierarchy(checkpoint{ctx: ctx})
	} else if order, failure := orderNodes(ctx, n.size(), n.edges, report); failure != nil {
		err = failure
	} else {
		report(total - 1)
		err = n.adopt(checkpoint{ctx: ctx}, order)
	}
	if err == nil {
		report(total)
	}
	return err
}

// adopt prepares the network with its nodes in a given order.
func (n *Network[N]) adopt(p checkpoint, order []int32) error {
	shape, err := newHierarchyShape(p, n.edges, order)
	if err != nil {
		return err
	}
	h := newHierarchy(shape, &n.edgeStore)
	if err := h.need(p, &n.log, h); err != nil {
		return err
	}
	n.recordOther() // a paused search chose its engine without the hierarchy
	n.prepared = h
	return n.needHierarchy(checkpoint{})
}

// needHierarchy brings the costs of a prepared network's hierarchy up to date.
func (n *Network[N]) needHierarchy(c checkpoint) error { return n.prepared.need(c, &n.log, n.prepared) }

// Prepared reports whether the network has been prepared, and has had no new edge since.
func (n *Network[N]) Prepared() bool { return n != nil && n.prepared != nil }

// A customizable contraction hierarchy (Dibbelt, Strasser and Wagner) ranks the
// nodes, and joins the higher neighbours of each node to one another by
// shortcuts. Between any two nodes there is then a cheapest path that only
// climbs and then only descends. Its shape depends on the edges alone, so costs
// can change under it.

// hierarchyShape does not change once made, and clones share it. Within it,
// nodes go by rank. A node's parent is its lowest higher neighbour, and all the
// others are its ancestors too.
type hierarchyShape struct {
	rankOf, nodeAt []int32
	depths         []uint16 // by rank: the number of ancestors
	height         int

	// A rung joins a node to a higher one. Those of a node are side by side, in
	// order of their top.
	firstRung []int32
	tops      []int32
	topDepths []uint16

	firstBelow []int32 // by rank, into below
	below      []int32 // the lower neighbours of each node, in order
	triangles  int
}

// rungsOf returns the numbers of the rungs that go up from a node.
func (s *hierarchyShape) rungsOf(v int32) (first, end int32) { return s.firstRung[v], s.firstRung[v+1] }

func (s *hierarchyShape) parentOf(v int32) int32 {
	if first, end := s.rungsOf(v); first < end {
		return s.tops[first]
	}
	return none
}

// rung returns the number of the one that joins two nodes, the lower first.
func (s *hierarchyShape) rung(foot, top int32) int32 {
	at, end := s.rungsOf(foot)
	for n := end - at; n > 1; n -= n / 2 {
		at += n / 2 * int32(oneIf(s.tops[at+n/2] <= top))
	}
	return at
}

// hierarchyBudget bounds a hierarchy by the size of its network.
type hierarchyBudget struct{ rungs, triangles int64 }

func budgetFor(nodes, edges int) hierarchyBudget {
	size := int64(nodes + edges/2)
	return hierarchyBudget{min(20*size+1<<20, int64(maxCells/4)), 5000*size + 1<<28}
}

var errNoSeparators = fmt.Errorf("%w: the network has no small separators, so its hierarchy would be too large", ErrLimit)

// newHierarchyShape adds the shortcuts for an order of the nodes. Any order gives
// right answers.
func newHierarchyShape(p checkpoint, edges []edgeRecord, order []int32) (*hierarchyShape, error) {
	n, budget := len(order), budgetFor(len(order), len(edges))
	s := &hierarchyShape{nodeAt: order, rankOf: inverse(order), depths: make([]uint16, n), firstRung: make([]int32, n+1)}
	higher := listsOf(n, func(yield func(v, w int32)) {
		for _, e := range edges {
			if a, b := s.rankOf[e.from], s.rankOf[e.to]; a != b {
				yield(min(a, b), max(a, b))
			}
		}
	})
	// A node's rungs go to its own higher neighbours and to those of its children.
	lastChild, sibling, listedFor := slices.Repeat([]int32{none}, n), make([]int32, n), slices.Repeat([]int32{none}, n)
	tops, triangles := make([]int32, 0, 3*n), int64(0)
	for v := range int32(n) {
		first := len(tops)
		list := func(neighbours []int32) {
			for _, w := range neighbours {
				if listedFor[w] != v {
					listedFor[w], tops = v, append(tops, w)
				}
			}
		}
		for child := lastChild[v]; child != none; child = sibling[child] {
			list(tops[s.firstRung[child]+1 : s.firstRung[child+1]])
		}
		list(higher.of(v))
		own := tops[first:]
		if slices.Sort(own); len(own) > 0 {
			sibling[v], lastChild[own[0]] = lastChild[own[0]], v
		}
		s.firstRung[v+1], triangles = int32(len(tops)), triangles+int64(len(own))*int64(len(own)-1)/2
		if int64(len(tops)) > budget.rungs || triangles > budget.triangles {
			return nil, errNoSeparators
		} else if v%256 == 0 && p.err() != nil {
			return nil, p.err()
		}
	}
	s.tops, s.topDepths, s.triangles = slices.Clone(tops), make([]uint16, len(tops)), int(min(triangles, math.MaxInt32))
	for v := int32(n) - 1; v >= 0; v-- {
		if parent := s.parentOf(v); parent != none {
			if s.depths[v] = s.depths[parent] + 1; s.depths[v] == math.MaxUint16 {
				return nil, errNoSeparators
			}
		}
		s.height = max(s.height, int(s.depths[v])+1)
	}
	for rung, top := range s.tops {
		s.topDepths[rung] = s.depths[top]
	}
	lower := listsOf(n, func(yield func(v, w int32)) {
		for v := range int32(n) {
			for _, top := range s.tops[s.firstRung[v]:s.firstRung[v+1]] {
				yield(top, v)
			}
		}
	})
	s.firstBelow, s.below = lower.first, lower.all
	return s, p.err()
}

// The two ways along a rung.
const up, down = 0, 1

// A recipe says what one way along a rung stands for: an edge of the network, or
// down one rung to a lower node and up another.
type recipe struct {
	edges int32 // how many it comes to; 0 if the way is closed
	// For a shortcut: its two recipes, and the edges that the first comes to.
	// For an edge: the two halves of its cost, and the node where it ends.
	first, second uint32
	detail        int32
}

func recipeOf(rung int32, way int) uint32 { return uint32(2*rung) + uint32(way) }

func (r recipe) edgeCost() float64 {
	return math.Float64frombits(uint64(r.first)<<32 | uint64(r.second))
}

// hierarchy is a shape with a network's costs on it. Each way along a rung is
// the cheapest through lower nodes; of equals, the one of fewest edges, and then
// the one through the lowest node. So it depends only on the costs as they are.
type hierarchy struct {
	*hierarchyShape
	costs   [2][]float64 // by way and rung
	recipes []recipe

	lazy
	network *edgeStore
	passed  int // a full pass goes over the nodes three times

	changed  Heap[int32]
	inDoubt  idSet // of the changed rungs, those that may have become dearer
	improved idSet // and those that are known to differ
	repairs  int
}

func newHierarchy(s *hierarchyShape, network *edgeStore) *hierarchy {
	n := len(s.tops)
	return &hierarchy{
		hierarchyShape: s,
		network:        network,
		costs:          [2][]float64{make([]float64, n), make([]float64, n)},
		recipes:        make([]recipe, 2*n),
	}
}

// cloneFor copies costs that are up to date, for a clone of the network.
func (h *hierarchy) cloneFor(network *edgeStore) *hierarchy {
	c := &hierarchy{
		hierarchyShape: h.hierarchyShape,
		network:        network,
		costs:          [2][]float64{slices.Clone(h.costs[up]), slices.Clone(h.costs[down])},
		recipes:        slices.Clone(h.recipes),
		passed:         h.passed,
	}
	c.markCurrent(&network.log)
	return c
}

func (h *hierarchy) complete() bool { return h.passed == 3*len(h.nodeAt) }

func (h *hierarchy) restart() {
	h.passed = 0
	h.endRepair()
}

// follow queues the rung of each edited edge, unless a full pass is less work.
func (h *hierarchy) follow(edits []edit) bool {
	const shareForFullPass = 256 // of the rungs
	if !h.complete() || len(edits) > len(h.tops)/shareForFullPass+8 {
		return false
	}
	h.changed.unindexed = true
	for _, e := range edits {
		if e.detail == none {
			continue
		}
		edge := h.network.edges[e.detail]
		if a, b := h.rankOf[edge.from], h.rankOf[edge.to]; a != b {
			h.mark(&h.inDoubt, min(a, b), h.rung(min(a, b), max(a, b)))
		}
	}
	return true
}

func (h *hierarchy) advance() (bool, error) {
	if h.complete() {
		return h.repairSome(&h.network.out), nil
	}
	h.passSome(&h.network.out)
	return h.complete(), nil
}

// offerEdge lets an edge stand for its way along a rung, if it is the cheapest.
func (h *hierarchy) offerEdge(rung int32, way int, a arc) {
	if a.cost < h.costs[way][rung] {
		bits := math.Float64bits(a.cost)
		h.costs[way][rung], h.recipes[recipeOf(rung, way)] = a.cost, recipe{1, uint32(bits >> 32), uint32(bits), a.to}
	}
}

// offerShortcut lets two rungs stand for a way along a third, if they are best.
func (h *hierarchy) offerShortcut(rung int32, way int, descent, ascent int32) bool {
	cost, held := h.costs[down][descent]+h.costs[up][ascent], &h.recipes[recipeOf(rung, way)]
	first, second := recipeOf(descent, down), recipeOf(ascent, up)
	if cost > h.costs[way][rung] || cost == infinity {
		return false
	}
	leading := h.recipes[first].edges
	offered := recipe{leading + h.recipes[second].edges, first, second, leading}
	if cost == h.costs[way][rung] && (offered.edges > held.edges || offered.edges == held.edges && first >= held.first) {
		return false
	}
	h.costs[way][rung], *held = cost, offered
	return true
}

func (h *hierarchy) clear(first, end int32) {
	for rung := first; rung < end; rung++ {
		h.costs[up][rung], h.costs[down][rung] = infinity, infinity
	}
	clear(h.recipes[2*first : 2*end])
}

// passSome does one stint of a full pass: it closes every rung, offers every
// edge, and then offers the shortcuts through each node from the lowest up.
func (h *hierarchy) passSome(out *adjacency) {
	n := len(h.nodeAt)
	for work := 0; work < 16*chunkCells && h.passed < 3*n; h.passed++ {
		stage, v := h.passed/n, int32(h.passed%n)
		first, end := h.rungsOf(v)
		switch work += 4 + int(end-first); stage {
		case 0:
			h.clear(first, end)
		case 1:
			for _, a := range out.of(h.nodeAt[v]) {
				if w := h.rankOf[a.to]; w > v {
					h.offerEdge(h.rung(v, w), up, a)
				} else if w < v {
					h.offerEdge(h.rung(w, v), down, a)
				}
			}
		default:
			h.offerShortcutsThrough(first, end)
			work += int(end-first) * int(end-first) / 2
		}
	}
}

// offerShortcutsThrough joins the tops of each two rungs of one node.
func (h *hierarchy) offerShortcutsThrough(first, end int32) {
	tops, ups, downs := h.tops, h.costs[up], h.costs[down]
	for low := first; low < end-1; low++ {
		across, descent, ascent := h.firstRung[tops[low]], downs[low], ups[low]
		for high := low + 1; high < end; high++ {
			for tops[across] != tops[high] {
				across++
			}
			if descent+ups[high] <= ups[across] {
				h.offerShortcut(across, up, low, high)
			}
			if downs[high]+ascent <= downs[across] {
				h.offerShortcut(across, down, high, low)
			}
		}
	}
}

// repairSome does one stint of following a few changes upward, lowest rung first.
func (h *hierarchy) repairSome(out *adjacency) (done bool) {
	for stop := h.repairs + 4*chunkCells; h.changed.Len() > 0 && h.repairs < stop; {
		foot, rung, _ := h.changed.Pop()
		// An edit may queue the rung again before this repair is over.
		inDoubt := h.inDoubt.remove(rung)
		improved := h.improved.remove(rung)
		if inDoubt && h.rework(int32(foot), rung, out) || improved {
			h.passOn(int32(foot), rung)
		}
	}
	if h.changed.Len() == 0 {
		h.endRepair()
		return true
	}
	// A step of repair costs several of a full pass, so by now one may be cheaper.
	const repairCost = 16
	if h.repairs > h.triangles/repairCost {
		h.restart()
	}
	return false
}

func (h *hierarchy) endRepair() {
	h.changed.Clear()
	h.inDoubt.reset()
	h.improved.reset()
	h.repairs = 0
}

func (h *hierarchy) mark(set *idSet, foot, rung int32) {
	if !h.inDoubt.has(rung) && !h.improved.has(rung) {
		h.changed.offer(heapEntry[int32]{priority: rung, item: foot})
	}
	set.add(rung)
}

// rework finds both ways along a rung afresh, and reports whether they changed.
func (h *hierarchy) rework(foot, rung int32, out *adjacency) bool {
	state := func() [4]float64 {
		return [4]float64{h.costs[up][rung], h.costs[down][rung], float64(h.recipes[2*rung].edges), float64(h.recipes[2*rung+1].edges)}
	}
	top, before := h.tops[rung], state()
	h.clear(rung, rung+1)
	h.offerEdge(rung, up, out.cheapest(h.nodeAt[foot], h.nodeAt[top]))
	h.offerEdge(rung, down, out.cheapest(h.nodeAt[top], h.nodeAt[foot]))
	for _, v := range h.below[h.firstBelow[foot]:h.firstBelow[foot+1]] {
		if high := h.rung(v, top); h.tops[high] == top {
			low := h.rung(v, foot)
			h.offerShortcut(rung, up, low, high)
			h.offerShortcut(rung, down, high, low)
		}
		h.repairs++
	}
	return state() != before
}

// passOn tells the rungs that a changed one may be part of.
func (h *hierarchy) passOn(foot, rung int32) {
	first, end := h.rungsOf(foot)
	for other := first; other < end; other++ {
		if other == rung {
			continue
		}
		low, high := min(rung, other), max(rung, other)
		across := h.rung(h.tops[low], h.tops[high])
		for way, via := range [2][2]int32{up: {low, high}, down: {high, low}} {
			descent, ascent := via[0], via[1]
			held := &h.recipes[recipeOf(across, way)]
			used := held.edges > 1 && held.first == recipeOf(descent, down)
			if h.offerShortcut(across, way, descent, ascent) {
				h.mark(&h.improved, h.tops[low], across)
			} else if used && (h.costs[down][descent]+h.costs[up][ascent] != h.costs[way][across] ||
				held.detail != h.recipes[held.first].edges || held.edges != held.detail+h.recipes[held.second].edges) {
				h.mark(&h.inDoubt, h.tops[low], across)
			}
		}
	}
	h.repairs += int(end - first)
}
