package astar

import (
	"fmt"
	"math"
	"slices"
)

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

// neighbourLists is an undirected graph with each node's neighbours side by side.
type adjacencyLists struct{ first, all []int32 }

func (g *adjacencyLists) size() int          { return len(g.first) - 1 }
func (g *adjacencyLists) of(v int32) []int32 { return g.all[g.first[v]:g.first[v+1]] }

// listsOf groups the pairs that each yields by their first, keeping their order.
func listsOf(size int, each func(yield func(v, w int32))) adjacencyLists {
	g := adjacencyLists{first: make([]int32, size+2)}
	each(func(v, _ int32) { g.first[v+2]++ })
	for v := range size {
		g.first[v+2] += g.first[v+1]
	}
	g.all = make([]int32, g.first[size+1])
	each(func(v, w int32) {
		g.all[g.first[v+1]] = w
		g.first[v+1]++
	})
	g.first = g.first[:size+1]
	return g
}

func inverse(order []int32) []int32 {
	places := make([]int32, len(order))
	for i, v := range order {
		places[v] = int32(i)
	}
	return places
}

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
