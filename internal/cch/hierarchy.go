package cch

import (
	"math"
	"slices"

	"github.com/astar/astar/internal/digraph"
	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/heap"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// The directions along a shortcut arc: up is from its tail to its head.
const Up, Down = 0, 1

// Hierarchy is a shape with a network's costs on it. Each direction of an arc
// stands for the cheapest path through lower nodes; of equals, the one of fewest
// edges, and then the one through the lowest node. So a repair and a full
// customization give the same result.
type Hierarchy struct {
	*hierarchyShape
	costs      [2][]float64 // by direction and arc
	unpackings []unpacking  // by unpackingIndex

	editlog.Lazy
	Network    *digraph.Store
	customized int // steps done; each stage of customization has one for each node

	// The state of a repair.
	pending    heap.Heap[int32] // the tails of the arcs to visit, with the arc as the priority
	inDoubt    graph.IDSet      // pending arcs that may cost more now, so must be recomputed
	improved   graph.IDSet      // pending arcs that have already taken a better path
	repairWork int              // triangles looked at
}

// An unpacking says what one direction of a shortcut arc stands for: an edge of
// the network, or a lower triangle, which goes down one arc and up another.
// The two kinds share their fields, so that unpack need not branch.
type unpacking struct {
	// For a triangle, how many edges it unpacks to. For an edge, the complement of its number. 0 if closed.
	kind int32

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

func (u unpacking) isTriangle() bool { return u.kind > 0 }
func (u unpacking) edge() int32      { return ^u.kind }

// edges returns how many an open arc unpacks to.
func (u unpacking) edges() int32 { return max(u.kind, 1) }

func (u unpacking) edgeCost() float64 {
	return math.Float64frombits(uint64(u.first)<<32 | uint64(u.second))
}

// Build returns one for a network with its nodes in a given order, lowest first.
func Build(c task.Checkpoint, network *digraph.Store, order []int32) (*Hierarchy, error) {
	shape, err := newHierarchyShape(c, network.Edges, order)
	if err != nil {
		return nil, err
	}
	h := newHierarchy(shape, network)
	return h, h.Update(c)
}

// Update brings the costs up to date with the network's.
func (h *Hierarchy) Update(c task.Checkpoint) error { return h.Need(c, &h.Network.Log, h) }

// Has is false for none, and for a node added since, which has no edges.
func (h *Hierarchy) Has(id int32) bool { return uint(id) < uint(len(h.RankOf)) }

// newHierarchy returns a hierarchy that is yet to be customized.
func newHierarchy(s *hierarchyShape, network *digraph.Store) *Hierarchy {
	n := len(s.heads)
	return &Hierarchy{
		hierarchyShape: s,
		Network:        network,
		costs:          [2][]float64{make([]float64, n), make([]float64, n)},
		unpackings:     make([]unpacking, 2*n),
	}
}

// CloneFor copies a hierarchy that is up to date, for a clone of its network.
func (h *Hierarchy) CloneFor(network *digraph.Store) *Hierarchy {
	clone := &Hierarchy{
		hierarchyShape: h.hierarchyShape,
		Network:        network,
		costs:          [2][]float64{slices.Clone(h.costs[Up]), slices.Clone(h.costs[Down])},
		unpackings:     slices.Clone(h.unpackings),
		customized:     h.customized,
	}
	clone.endRepair()
	clone.MarkCurrent(&network.Log)
	return clone
}

// Restart begins a full customization.
func (h *Hierarchy) Restart() {
	h.customized = 0
	h.endRepair()
}

// Follow queues the arc of each edited edge for repair. It returns false if a
// full customization is less work.
func (h *Hierarchy) Follow(edits []editlog.Edit) bool {
	const arcsPerEdit = 256 // repairing one edit takes about as long as customizing these
	if !h.complete() || len(edits) > len(h.heads)/arcsPerEdit+threshold.HierarchyRepair {
		return false
	}
	for _, e := range edits {
		if e.Detail == graph.None {
			continue
		}
		if tail, head := h.endsOf(h.Network.Edges[e.Detail]); tail != head {
			h.enqueue(&h.inDoubt, tail, h.findArc(tail, head))
		}
	}
	return true
}

// Advance does one chunk of customization or of repair.
func (h *Hierarchy) Advance() (done bool, err error) {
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
func (h *Hierarchy) complete() bool { return h.customized == customizationStages*len(h.NodeAt) }

// workPerNode is what a stage of customization spends on a node, apart from its arcs.
const workPerNode = 4

// customizeSome does one chunk of a full customization.
func (h *Hierarchy) customizeSome() {
	n := len(h.NodeAt)
	out := &h.Network.Out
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
			for _, edge := range out.Of(h.NodeAt[v]) {
				if w := h.RankOf[edge.To]; w > v {
					h.offerEdge(h.findArc(v, w), Up, edge)
				} else if w < v {
					h.offerEdge(h.findArc(w, v), Down, edge)
				}
			}
		case offeringTriangles:
			h.offerTriangles(first, end)
			work += arcs * arcs / 2
		}
	}
}

// closeArcs closes both directions of a range of arcs.
func (h *Hierarchy) closeArcs(first, end int32) {
	for shortcut := first; shortcut < end; shortcut++ {
		h.costs[Up][shortcut] = num.Inf
		h.costs[Down][shortcut] = num.Inf
	}
	clear(h.unpackings[2*first : 2*end])
}

// offerEdge makes one direction of an arc stand for an edge, if that is cheaper.
func (h *Hierarchy) offerEdge(shortcut int32, direction int, edge graph.Arc) {
	if edge.Cost < h.costs[direction][shortcut] {
		bits := math.Float64bits(edge.Cost)
		h.costs[direction][shortcut] = edge.Cost
		h.unpackings[unpackingIndex(shortcut, direction)] = unpacking{^edge.Tag, uint32(bits >> 32), uint32(bits), edge.To}
	}
}

// offerTriangles takes the arcs of one node, and offers each pair of them to the
// arc across their heads.
func (h *Hierarchy) offerTriangles(first, end int32) {
	heads := h.heads
	ups, downs := h.costs[Up], h.costs[Down]
	for low := first; low < end-1; low++ {
		lowUp, lowDown := ups[low], downs[low]
		across := h.firstArc[heads[low]]
		for high := low + 1; high < end; high++ {
			for heads[across] != heads[high] { // contract made sure that it is there
				across++
			}
			// Most offers would lose, and these tests spare the call.
			if lowDown+ups[high] <= ups[across] {
				h.offerTriangle(across, Up, low, high)
			}
			if downs[high]+lowUp <= downs[across] {
				h.offerTriangle(across, Down, high, low)
			}
		}
	}
}

// offerTriangle makes one direction of an arc stand for going down the arc
// descent and up the arc ascent, if that is better. It reports whether it was.
func (h *Hierarchy) offerTriangle(shortcut int32, direction int, descent, ascent int32) bool {
	cost := h.costs[Down][descent] + h.costs[Up][ascent]
	if cost > h.costs[direction][shortcut] || cost == num.Inf {
		return false
	}
	first, second := unpackingIndex(descent, Down), unpackingIndex(ascent, Up)
	firstEdges := h.unpackings[first].edges()
	edges := firstEdges + h.unpackings[second].edges()
	held := &h.unpackings[unpackingIndex(shortcut, direction)]
	if cost == h.costs[direction][shortcut] {
		// A lower index means a lower middle node.
		winsTie := edges < held.edges() || edges == held.edges() && first < held.first
		if !winsTie {
			return false
		}
	}
	h.costs[direction][shortcut] = cost
	*held = unpacking{edges, first, second, firstEdges}
	return true
}
