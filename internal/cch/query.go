package cch

import (
	"slices"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

// This file answers queries on a hierarchy. It searches upward from both ends,
// finds the best common ancestor, and unpacks the shortcut arcs into edges.

// UpwardSearcher is the scratch memory of a query.
type UpwardSearcher struct {
	sides  [2]upwardSearch // by direction: up from the start, and down to the goal
	kept   []*upwardSearch // for EachPair
	pieces []piece         // for unpack
	seen   graph.IDSet     // for removeLoops

	// The path found: each node after the start, and the cost of the step to it.
	nodes []int32
	costs []float64
}

// An upwardSearch holds the cheapest path between a node and each of its
// ancestors in the elimination tree, by their depth. It needs no priority queue:
// going from parent to parent meets each node after all that have an arc to it.
type upwardSearch struct {
	costs     []float64
	via       []arrivalArc
	ancestors []int32 // filled in only by searchToRoot
	climbs    []int32 // and these by a Summer
}

// An arrivalArc is the shortcut arc by which a search reached a node, in the low
// half, and the depth of that arc's tail in the high. One store sets both.
type arrivalArc int64

func (a arrivalArc) shortcut() int32  { return int32(a) }
func (a arrivalArc) tailDepth() int32 { return int32(a >> 32) }

// Route returns the nodes after start on a cheapest path, and the cost of each
// step. Both slices belong to s.
func (h *Hierarchy) Route(s *UpwardSearcher, start, goal graph.End) (nodes []int32, steps []float64, found bool) {
	common := h.searchToCommonAncestor(s, h.RankOf[start.ID], h.RankOf[goal.ID])
	meetingDepth, cost := h.searchCommonAncestors(s, common)
	if meetingDepth == graph.None {
		return nil, nil, false
	}
	h.listArcs(s, meetingDepth)
	h.unpack(s)
	// The path can visit a node twice only if the loop costs next to nothing.
	if s.cheapestStep() <= cost*num.Negligible {
		s.removeLoops(start.ID)
	}
	return s.nodes, s.costs, true
}

// Distance returns the cost of the cheapest path between two nodes.
func (h *Hierarchy) Distance(s *UpwardSearcher, from, to int32) float64 {
	_, least := h.searchCommonAncestors(s, h.searchToCommonAncestor(s, h.RankOf[from], h.RankOf[to]))
	return least
}

// CommonAncestor returns the rank of the lowest that two nodes have, or none.
func (h *Hierarchy) CommonAncestor(s *UpwardSearcher, a, b int32) int32 {
	return h.searchToCommonAncestor(s, h.RankOf[a], h.RankOf[b])
}

// searchToCommonAncestor searches upward from a start and a goal as far as their
// lowest common ancestor, and returns that, or none. The two searches take turns,
// so that their cache misses overlap.
func (h *Hierarchy) searchToCommonAncestor(s *UpwardSearcher, a, b int32) int32 {
	h.beginSearch(&s.sides[Up], a, 0)
	h.beginSearch(&s.sides[Down], b, 0)
	depthA, depthB := int(h.depths[a]), int(h.depths[b])
	for depth := max(depthA, depthB); a != b; depth-- {
		if depth <= depthA {
			a = h.relaxArcs(&s.sides[Up], Up, a, num.Inf)
		}
		if depth <= depthB {
			b = h.relaxArcs(&s.sides[Down], Down, b, num.Inf)
		}
	}
	return a
}

// searchCommonAncestors takes both searches on from v to the root. It returns the
// depth at which they meet most cheaply, or none, and the cost of that path.
func (h *Hierarchy) searchCommonAncestors(s *UpwardSearcher, v int32) (meetingDepth int32, best float64) {
	meetingDepth = graph.None
	best = num.Inf
	for v != graph.None {
		depth := h.depths[v]
		if cost := s.sides[Up].costs[depth] + s.sides[Down].costs[depth]; cost < best {
			best = cost
			meetingDepth = int32(depth)
		}
		h.relaxArcs(&s.sides[Up], Up, v, best)
		v = h.relaxArcs(&s.sides[Down], Down, v, best)
	}
	return meetingDepth, best
}

// beginSearch starts an upward search at v, with some cost already paid.
func (h *Hierarchy) beginSearch(search *upwardSearch, v int32, cost float64) {
	depth := int(h.depths[v])
	search.costs = container.Extend(search.costs, h.height)[:depth+1]
	search.via = container.Extend(search.via, h.height)
	for i := range search.costs {
		search.costs[i] = num.Inf
	}
	search.costs[depth] = cost
	search.via[depth] = arrivalArc(graph.None)
}

// relaxArcs relaxes the arcs of v, if v was reached for less than bound. It
// returns v's parent, or none.
func (h *Hierarchy) relaxArcs(search *upwardSearch, direction int, v int32, bound float64) int32 {
	first, end := h.arcsOf(v)
	if first == end {
		return graph.None
	}
	headDepths := h.headDepths[first:end]
	arcCosts := h.costs[direction][first:end]
	depth := int32(headDepths[0]) + 1 // reading h.depths would be one more cache miss
	if soFar := search.costs[depth]; soFar < bound {
		firstArrival := arrivalArc(depth)<<32 | arrivalArc(first)
		relaxHeads(search.costs, search.via[:len(search.costs)], headDepths, arcCosts, soFar, firstArrival)
	}
	return h.heads[first]
}

// relaxHeads is the inner loop of relaxArcs. Which arcs improve their heads cannot
// be predicted, so it is written to compile to conditional moves, not branches.
func relaxHeads(costs []float64, via []arrivalArc, headDepths []uint16, arcCosts []float64, soFar float64, arrival arrivalArc) {
	arcCosts = arcCosts[:len(headDepths)] // spares a bounds check
	for i, depth := range headDepths {
		held := num.OrderedBits(costs[depth])
		by := via[depth]
		offered := num.OrderedBits(soFar + arcCosts[i])
		if offered < held {
			by = arrival
		}
		costs[depth] = num.FromOrderedBits(min(held, offered))
		via[depth] = by
		arrival++ // the next arc of the same tail
	}
}

// A piece is a part of a path that is still to be unpacked.
type piece struct {
	unpacking uint32 // its index in hierarchy.unpackings
	at        int32  // the index in the path of its first edge
}

// listArcs sets s.pieces to the arcs from the start up to where the searches
// meet, and from there down to the goal.
func (h *Hierarchy) listArcs(s *UpwardSearcher, meetingDepth int32) {
	pieces := s.pieces[:0]
	for direction := range s.sides {
		via := s.sides[direction].via
		for at := via[meetingDepth]; at.shortcut() != graph.None; at = via[at.tailDepth()] {
			pieces = append(pieces, piece{unpacking: unpackingIndex(at.shortcut(), direction)})
		}
		if direction == Up {
			slices.Reverse(pieces)
		}
	}
	s.pieces = pieces
}

// unpack turns s.pieces into the edges of s.nodes and s.costs. It goes level by
// level and without branching, so that the cache misses of all the arcs overlap.
func (h *Hierarchy) unpack(s *UpwardSearcher) {
	var edges int32
	for i, p := range s.pieces {
		s.pieces[i].at = edges
		edges += h.unpackings[p.unpacking].edges()
	}
	count := len(s.pieces)
	pieces := container.Extend(s.pieces, 2*int(edges)+2)
	nodes := container.Extend(s.nodes, int(edges))[:edges]
	costs := container.Extend(s.costs, int(edges))[:edges]
	for i := 0; i < count; i++ {
		p := pieces[i]
		u := h.unpackings[p.unpacking]
		// Treat it as an edge. If it is a triangle, its first edge overwrites this.
		nodes[p.at] = u.detail
		costs[p.at] = u.edgeCost()
		// Treat it as a triangle. If it is an edge, these two are not counted.
		pieces[count] = piece{u.first, p.at}
		pieces[count+1] = piece{u.second, p.at + u.detail}
		count += 2 * num.OneIf(u.isTriangle())
	}
	s.pieces = pieces
	s.nodes = nodes
	s.costs = costs
}

// cheapestStep returns the least cost of a step of the path found.
func (s *UpwardSearcher) cheapestStep() float64 {
	least := num.OrderedBits(num.Inf)
	for _, cost := range s.costs {
		least = min(least, num.OrderedBits(cost))
	}
	return num.FromOrderedBits(least)
}

// removeLoops cuts out of the path found all that lies between two visits to a node.
func (s *UpwardSearcher) removeLoops(start int32) {
	s.seen.Reset()
	s.seen.Add(start)
	kept := 0
	for i, id := range s.nodes {
		isNew := s.seen.Add(id)
		if !isNew {
			// The earlier visit may itself have been cut out.
			if at := slices.Index(s.nodes[:kept], id); at >= 0 || id == start {
				kept = at + 1
				continue
			}
		}
		s.nodes[kept] = id
		s.costs[kept] = s.costs[i]
		kept++
	}
	s.nodes = s.nodes[:kept]
	s.costs = s.costs[:kept]
}
