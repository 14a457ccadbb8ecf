package astar

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/astar/astar/internal/threshold"
)

// This file builds a customizable contraction hierarchy (Dibbelt, Strasser and
// Wagner) and keeps its costs up to date.
//
// The nodes are ranked (hierarchy_order.go). Then, from the lowest up, the higher
// neighbours of each are joined to one another by shortcut arcs. Between any two
// nodes there is now a cheapest path that only goes up in rank and then only
// down, which a query finds (engine_hierarchy.go). Which arcs there are does not
// depend on the costs. Customization works out their costs afterwards, and a
// repair follows a few edits without doing all of that again.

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
	if err := n.checkOwn("Prepare"); err != nil {
		return err
	}
	switch {
	case ctx == nil:
		return errNilContext
	case ctx.Err() != nil:
		return ctx.Err()
	}
	// Ordering the nodes is most of the work, and the last step is the rest.
	total := n.size() + 1
	reported := 0
	report := func(done int) {
		if done > reported && opts.Progress != nil {
			opts.Progress(done, total)
			reported = done
		}
	}
	if err := n.prepare(ctx, report); err != nil {
		return err
	}
	report(total)
	return nil
}

// Prepared reports whether the network has been prepared, and has had no new edge since.
func (n *Network[N]) Prepared() bool { return n != nil && n.base().prepared != nil }

// prepare builds the hierarchy, or repairs the one there is. It tells progress
// how many nodes have been ordered.
func (n *Network[N]) prepare(ctx context.Context, progress func(ordered int)) error {
	c := checkpoint{ctx: ctx}
	if n.prepared != nil {
		return n.needHierarchy(c)
	}
	order, err := orderNodes(ctx, n.size(), n.edges, progress)
	if err != nil {
		return err
	}
	progress(n.size())
	return n.buildHierarchy(c, order)
}

// buildHierarchy prepares the network with its nodes in a given order, lowest first.
func (n *Network[N]) buildHierarchy(c checkpoint, order []int32) error {
	shape, err := newHierarchyShape(c, n.edges, order)
	if err != nil {
		return err
	}
	h := newHierarchy(shape, &n.edgeStore)
	if err := h.need(c, &n.log, h); err != nil {
		return err
	}
	n.recordOther() // ends any paused search, which chose its engine without the hierarchy
	n.prepared = h
	return n.needHierarchy(checkpoint{})
}

// needHierarchy brings the costs of a prepared network's hierarchy up to date.
func (n *Network[N]) needHierarchy(c checkpoint) error {
	return n.prepared.need(c, &n.log, n.prepared)
}

// hierarchyShape is the part of a hierarchy that does not depend on costs. It
// never changes, so clones share it. Within it, nodes are numbered by rank.
//
// The nodes form an elimination tree: a node's parent is its lowest higher
// neighbour, and all its other higher neighbours are its ancestors too.
type hierarchyShape struct {
	rankOf []int32  // by the network's id
	nodeAt []int32  // by rank: the network's id
	depths []uint16 // by rank: the number of ancestors
	height int      // the greatest depth, plus one

	// A shortcut arc joins a lower node, its tail, to a higher one, its head. Two
	// nodes with an edge between them have one too. The arcs are numbered in
	// order of tail, and then of head.
	firstArc   []int32  // by rank
	heads      []int32  // by arc
	headDepths []uint16 // by arc

	lower     adjacencyLists // by rank: the lower neighbours, in order
	triangles int            // how many pairs of arcs share a tail
}

// newHierarchyShape returns the shape for an order of the nodes. Any order gives
// right answers; a good one gives few arcs.
func newHierarchyShape(c checkpoint, edges []edgeRecord, order []int32) (*hierarchyShape, error) {
	s := &hierarchyShape{nodeAt: order, rankOf: inverse(order)}
	if err := s.contract(c, edges); err != nil {
		return nil, err
	}
	if err := s.measureDepths(); err != nil {
		return nil, err
	}
	s.lower = listsOf(len(order), func(yield func(v, w int32)) {
		for tail := range int32(len(order)) {
			first, end := s.arcsOf(tail)
			for _, head := range s.heads[first:end] {
				yield(head, tail)
			}
		}
	})
	return s, c.err()
}

// contract makes the shortcut arcs. Those of a node go to the higher nodes that
// it shares an edge with, and to the other heads of its children's arcs.
func (s *hierarchyShape) contract(c checkpoint, edges []edgeRecord) error {
	n := len(s.nodeAt)
	budget := budgetFor(n, len(edges))
	higher := s.higherByEdge(edges)
	lastChild := slices.Repeat([]int32{none}, n)
	previousSibling := make([]int32, n)
	lastTail := slices.Repeat([]int32{none}, n) // by head, so that no arc is made twice

	s.firstArc = make([]int32, n+1)
	heads := make([]int32, 0, 3*n)
	addArcs := func(tail int32, to []int32) {
		for _, head := range to {
			if lastTail[head] != tail {
				lastTail[head] = tail
				heads = append(heads, head)
			}
		}
	}
	var triangles int64
	for v := range int32(n) {
		for child := lastChild[v]; child != none; child = previousSibling[child] {
			first, end := s.arcsOf(child)
			addArcs(v, heads[first+1:end]) // the first leads to v itself
		}
		addArcs(v, higher.of(v))
		s.firstArc[v+1] = int32(len(heads))

		own := heads[s.firstArc[v]:]
		slices.Sort(own)
		if len(own) > 0 {
			parent := own[0]
			previousSibling[v] = lastChild[parent]
			lastChild[parent] = v
		}

		triangles += int64(len(own)) * int64(len(own)-1) / 2
		if int64(len(heads)) > budget.arcs || triangles > budget.triangles {
			return errNoSeparators
		}
		if v%256 == 0 && c.err() != nil {
			return c.err()
		}
	}
	s.heads = slices.Clone(heads) // without the spare capacity
	s.triangles = int(min(triangles, math.MaxInt32))
	return nil
}

// higherByEdge lists, for each rank, the higher ones that it shares an edge with.
func (s *hierarchyShape) higherByEdge(edges []edgeRecord) adjacencyLists {
	return listsOf(len(s.nodeAt), func(yield func(v, w int32)) {
		for _, e := range edges {
			if tail, head := s.endsOf(e); tail != head {
				yield(tail, head)
			}
		}
	})
}

// measureDepths finds the depth of each node in the elimination tree.
func (s *hierarchyShape) measureDepths() error {
	s.depths = make([]uint16, len(s.nodeAt))
	for v := int32(len(s.nodeAt)) - 1; v >= 0; v-- {
		if parent := s.parentOf(v); parent != none {
			s.depths[v] = s.depths[parent] + 1
		}
		if s.depths[v] == math.MaxUint16 {
			return errNoSeparators
		}
		s.height = max(s.height, int(s.depths[v])+1)
	}
	s.headDepths = make([]uint16, len(s.heads))
	for shortcut, head := range s.heads {
		s.headDepths[shortcut] = s.depths[head]
	}
	return nil
}

// arcsOf returns the range of the arcs that go up from a node.
func (s *hierarchyShape) arcsOf(v int32) (first, end int32) { return s.firstArc[v], s.firstArc[v+1] }

// parentOf returns a node's parent in the elimination tree, or none.
func (s *hierarchyShape) parentOf(v int32) int32 {
	if first, end := s.arcsOf(v); first < end {
		return s.heads[first]
	}
	return none
}

// endsOf returns the ranks of an edge's ends, the lower first.
func (s *hierarchyShape) endsOf(e edgeRecord) (tail, head int32) {
	a, b := s.rankOf[e.from], s.rankOf[e.to]
	return min(a, b), max(a, b)
}

// findArc returns the arc from tail to head or, if there is none, another of
// tail's. It is a binary search that does not branch on the data.
func (s *hierarchyShape) findArc(tail, head int32) int32 {
	at, end := s.arcsOf(tail)
	for n := end - at; n > 1; n -= n / 2 {
		at += n / 2 * int32(oneIf(s.heads[at+n/2] <= head))
	}
	return at
}

// hierarchyBudget bounds the memory and the time that a hierarchy may take.
type hierarchyBudget struct{ arcs, triangles int64 }

func budgetFor(nodes, edges int) hierarchyBudget {
	size := int64(nodes + edges/2)
	return hierarchyBudget{
		arcs:      min(20*size+1<<20, int64(maxCells/4)),
		triangles: 5000*size + 1<<28,
	}
}

var errNoSeparators = fmt.Errorf("%w: the network has no small separators, so its hierarchy would be too large", ErrLimit)

// The directions along a shortcut arc: up is from its tail to its head.
const up, down = 0, 1

// hierarchy is a shape with a network's costs on it. Each direction of an arc
// stands for the cheapest path through lower nodes; of equals, the one of fewest
// edges, and then the one through the lowest node. So a repair and a full
// customization give the same result.
type hierarchy struct {
	*hierarchyShape
	costs      [2][]float64 // by direction and arc
	unpackings []unpacking  // by unpackingIndex

	lazy
	network    *edgeStore
	customized int // steps done; each stage of customization has one for each node

	// The state of a repair.
	pending    Heap[int32] // the tails of the arcs to visit, with the arc as the priority
	inDoubt    idSet       // pending arcs that may cost more now, so must be recomputed
	improved   idSet       // pending arcs that have already taken a better path
	repairWork int         // triangles looked at
}

// An unpacking says what one direction of a shortcut arc stands for: an edge of
// the network, or a lower triangle, which goes down one arc and up another.
// The two kinds share their fields, so that unpack need not branch.
type unpacking struct {
	edges int32 // how many it unpacks to: 0 if closed, 1 for an edge, more for a triangle

	// For a triangle, the indexes of its two arcs' unpackings.
	// For an edge, the high and low bits of its cost.
	first, second uint32

	// For a triangle, how many edges its first arc unpacks to.
	// For an edge, the network's id of the node where it ends.
	detail int32
}

func unpackingIndex(shortcut int32, direction int) uint32 {
	return uint32(2*shortcut) + uint32(direction)
}

func (u unpacking) edgeCost() float64 {
	return math.Float64frombits(uint64(u.first)<<32 | uint64(u.second))
}

// newHierarchy returns a hierarchy that is yet to be customized.
func newHierarchy(s *hierarchyShape, network *edgeStore) *hierarchy {
	n := len(s.heads)
	return &hierarchy{
		hierarchyShape: s,
		network:        network,
		costs:          [2][]float64{make([]float64, n), make([]float64, n)},
		unpackings:     make([]unpacking, 2*n),
	}
}

// cloneFor copies a hierarchy that is up to date, for a clone of its network.
func (h *hierarchy) cloneFor(network *edgeStore) *hierarchy {
	clone := &hierarchy{
		hierarchyShape: h.hierarchyShape,
		network:        network,
		costs:          [2][]float64{slices.Clone(h.costs[up]), slices.Clone(h.costs[down])},
		unpackings:     slices.Clone(h.unpackings),
		customized:     h.customized,
	}
	clone.markCurrent(&network.log)
	return clone
}

// restart begins a full customization.
func (h *hierarchy) restart() {
	h.customized = 0
	h.endRepair()
}

// follow queues the arc of each edited edge for repair. It returns false if a
// full customization is less work.
func (h *hierarchy) follow(edits []edit) bool {
	const arcsPerEdit = 256 // repairing one edit takes about as long as customizing these
	if !h.complete() || len(edits) > len(h.heads)/arcsPerEdit+threshold.HierarchyRepair {
		return false
	}
	h.pending.unindexed = true
	for _, e := range edits {
		if e.detail == none {
			continue
		}
		if tail, head := h.endsOf(h.network.edges[e.detail]); tail != head {
			h.enqueue(&h.inDoubt, tail, h.findArc(tail, head))
		}
	}
	return true
}

// advance does one chunk of customization or of repair.
func (h *hierarchy) advance() (done bool, err error) {
	if h.complete() {
		return h.repairSome(), nil
	}
	h.customizeSome()
	return h.complete(), nil
}

// The stages of a full customization. Each goes over all nodes, lowest first.
const (
	closingArcs = iota
	offeringEdges
	offeringTriangles
	customizationStages
)

// complete reports whether a full customization has finished.
func (h *hierarchy) complete() bool { return h.customized == customizationStages*len(h.nodeAt) }

// workPerNode is what a stage of customization spends on a node, apart from its arcs.
const workPerNode = 4

// customizeSome does one chunk of a full customization.
func (h *hierarchy) customizeSome() {
	n := len(h.nodeAt)
	out := &h.network.out
	for work := 0; work < 16*threshold.Chunk && !h.complete(); h.customized++ {
		stage := h.customized / n
		v := int32(h.customized % n)
		first, end := h.arcsOf(v)
		arcs := int(end - first)
		work += workPerNode + arcs
		switch stage {
		case closingArcs:
			h.closeArcs(first, end)
		case offeringEdges:
			for _, edge := range out.of(h.nodeAt[v]) {
				if w := h.rankOf[edge.to]; w > v {
					h.offerEdge(h.findArc(v, w), up, edge)
				} else if w < v {
					h.offerEdge(h.findArc(w, v), down, edge)
				}
			}
		case offeringTriangles:
			h.offerTriangles(first, end)
			work += arcs * arcs / 2
		}
	}
}

// closeArcs closes both directions of a range of arcs.
func (h *hierarchy) closeArcs(first, end int32) {
	for shortcut := first; shortcut < end; shortcut++ {
		h.costs[up][shortcut] = infinity
		h.costs[down][shortcut] = infinity
	}
	clear(h.unpackings[2*first : 2*end])
}

// offerEdge makes one direction of an arc stand for an edge, if that is cheaper.
func (h *hierarchy) offerEdge(shortcut int32, direction int, edge arc) {
	if edge.cost < h.costs[direction][shortcut] {
		bits := math.Float64bits(edge.cost)
		h.costs[direction][shortcut] = edge.cost
		h.unpackings[unpackingIndex(shortcut, direction)] = unpacking{1, uint32(bits >> 32), uint32(bits), edge.to}
	}
}

// offerTriangles takes the arcs of one node, and offers each pair of them to the
// arc across their heads.
func (h *hierarchy) offerTriangles(first, end int32) {
	heads := h.heads
	ups, downs := h.costs[up], h.costs[down]
	for low := first; low < end-1; low++ {
		lowUp, lowDown := ups[low], downs[low]
		across := h.firstArc[heads[low]]
		for high := low + 1; high < end; high++ {
			for heads[across] != heads[high] { // contract made sure that it is there
				across++
			}
			// Most offers would lose, and these tests spare the call.
			if lowDown+ups[high] <= ups[across] {
				h.offerTriangle(across, up, low, high)
			}
			if downs[high]+lowUp <= downs[across] {
				h.offerTriangle(across, down, high, low)
			}
		}
	}
}

// offerTriangle makes one direction of an arc stand for going down the arc
// descent and up the arc ascent, if that is better. It reports whether it was.
func (h *hierarchy) offerTriangle(shortcut int32, direction int, descent, ascent int32) bool {
	cost := h.costs[down][descent] + h.costs[up][ascent]
	if cost > h.costs[direction][shortcut] || cost == infinity {
		return false
	}
	first, second := unpackingIndex(descent, down), unpackingIndex(ascent, up)
	firstEdges := h.unpackings[first].edges
	edges := firstEdges + h.unpackings[second].edges
	held := &h.unpackings[unpackingIndex(shortcut, direction)]
	if cost == h.costs[direction][shortcut] {
		// A lower index means a lower middle node.
		winsTie := edges < held.edges || edges == held.edges && first < held.first
		if !winsTie {
			return false
		}
	}
	h.costs[direction][shortcut] = cost
	*held = unpacking{edges, first, second, firstEdges}
	return true
}

// repairSome does one chunk of a repair. An arc depends only on arcs with lower
// numbers, so the lowest pending one goes first.
func (h *hierarchy) repairSome() (done bool) {
	stop := h.repairWork + 4*threshold.Chunk
	for h.pending.Len() > 0 && h.repairWork < stop {
		item, shortcut, _ := h.pending.Pop()
		tail := int32(item)
		// Leaving the sets lets an edit queue the arc again before this repair is over.
		inDoubt := h.inDoubt.remove(shortcut)
		improved := h.improved.remove(shortcut)
		changed := false
		if inDoubt {
			changed = h.recompute(tail, shortcut)
		}
		if changed || improved {
			h.propagate(tail, shortcut)
		}
	}
	if h.pending.Len() == 0 {
		h.endRepair()
		return true
	}
	// Give up only once the repair has taken as long as a full customization would, so
	// that giving up at most doubles the time.
	const repairSlowdown = 4 // a triangle takes at least this many times as long in a repair
	if int64(h.repairWork) > h.customizationWork()/repairSlowdown {
		h.restart()
	}
	return false
}

// customizationWork returns the work of a full customization, in triangles. Roads
// have so few of those that the passes over the nodes and arcs take most of the time.
func (h *hierarchy) customizationWork() int64 {
	eachStage := workPerNode*int64(len(h.nodeAt)) + int64(len(h.heads))
	return customizationStages*eachStage + int64(h.triangles)
}

func (h *hierarchy) endRepair() {
	h.pending.Clear()
	h.inDoubt.reset()
	h.improved.reset()
	h.repairWork = 0
}

// enqueue makes an arc pending, for a reason that is h.inDoubt or h.improved.
func (h *hierarchy) enqueue(reason *idSet, tail, shortcut int32) {
	if !h.inDoubt.has(shortcut) && !h.improved.has(shortcut) {
		h.pending.offer(heapEntry[int32]{priority: shortcut, item: tail})
	}
	reason.add(shortcut)
}

// recompute customizes one arc afresh from its edges and its lower triangles,
// and reports whether higher arcs could tell the difference.
func (h *hierarchy) recompute(tail, shortcut int32) (changed bool) {
	before := h.weightsOf(shortcut)
	head := h.heads[shortcut]
	out := &h.network.out
	h.closeArcs(shortcut, shortcut+1)
	h.offerEdge(shortcut, up, out.cheapest(h.nodeAt[tail], h.nodeAt[head]))
	h.offerEdge(shortcut, down, out.cheapest(h.nodeAt[head], h.nodeAt[tail]))
	for _, v := range h.lower.of(tail) {
		if toHead := h.findArc(v, head); h.heads[toHead] == head {
			toTail := h.findArc(v, tail)
			h.offerTriangle(shortcut, up, toTail, toHead)
			h.offerTriangle(shortcut, down, toHead, toTail)
		}
		h.repairWork++
	}
	return h.weightsOf(shortcut) != before
}

// arcWeights is all that a higher arc reads of a lower one.
type arcWeights struct {
	upCost, downCost   float64
	upEdges, downEdges int32
}

func (h *hierarchy) weightsOf(shortcut int32) arcWeights {
	return arcWeights{
		upCost:    h.costs[up][shortcut],
		downCost:  h.costs[down][shortcut],
		upEdges:   h.unpackings[unpackingIndex(shortcut, up)].edges,
		downEdges: h.unpackings[unpackingIndex(shortcut, down)].edges,
	}
}

// propagate offers again each triangle that has a changed arc as a lower side,
// and queues the arcs that this improves or puts in doubt.
func (h *hierarchy) propagate(tail, changed int32) {
	first, end := h.arcsOf(tail)
	for other := first; other < end; other++ {
		if other == changed {
			continue
		}
		low, high := min(changed, other), max(changed, other)
		across := h.findArc(h.heads[low], h.heads[high])
		for direction, sides := range [2][2]int32{up: {low, high}, down: {high, low}} {
			descent, ascent := sides[0], sides[1]
			improved := h.offerTriangle(across, direction, descent, ascent)
			if improved {
				h.enqueue(&h.improved, h.heads[low], across)
				continue
			}
			held := &h.unpackings[unpackingIndex(across, direction)]
			usesTriangle := held.edges > 1 && held.first == unpackingIndex(descent, down)
			if !usesTriangle {
				continue
			}
			sameCost := h.costs[direction][across] == h.costs[down][descent]+h.costs[up][ascent]
			firstEdges, secondEdges := h.unpackings[held.first].edges, h.unpackings[held.second].edges
			sameEdges := held.detail == firstEdges && held.edges == firstEdges+secondEdges
			if !sameCost || !sameEdges {
				h.enqueue(&h.inDoubt, h.heads[low], across)
			}
		}
	}
	h.repairWork += int(end - first)
}
