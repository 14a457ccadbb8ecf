package cch

import (
	"fmt"
	"math"
	"slices"

	"github.com/astar/astar/internal/digraph"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

// hierarchyShape is the part of a hierarchy that does not depend on costs. It
// never changes, so clones share it. Within it, nodes are numbered by rank.
//
// The nodes form an elimination tree: a node's parent is its lowest higher
// neighbour, and all its other higher neighbours are its ancestors too.
type hierarchyShape struct {
	RankOf []int32  // by the network's id
	NodeAt []int32  // by rank: the network's id
	depths []uint16 // by rank: the number of ancestors
	height int      // the greatest depth, plus one

	// A shortcut arc joins a lower node, its tail, to a higher one, its head. Two
	// nodes with an edge between them have one too. The arcs are numbered in
	// order of tail, and then of head.
	firstArc   []int32  // by rank
	heads      []int32  // by arc
	headDepths []uint16 // by arc

	lower     graph.AdjacencyLists // by rank: the lower neighbours, in order
	triangles int                  // how many pairs of arcs share a tail
}

// newHierarchyShape returns the shape for an order of the nodes. Any order gives
// right answers; a good one gives few arcs.
func newHierarchyShape(c task.Checkpoint, edges []digraph.Edge, order []int32) (*hierarchyShape, error) {
	s := &hierarchyShape{NodeAt: order, RankOf: graph.Inverse(order)}
	if err := s.contract(c, edges); err != nil {
		return nil, err
	}
	if err := s.measureDepths(); err != nil {
		return nil, err
	}
	s.lower = graph.ListsOf(len(order), func(yield func(v, w int32)) {
		for tail := range int32(len(order)) {
			first, end := s.arcsOf(tail)
			for _, head := range s.heads[first:end] {
				yield(head, tail)
			}
		}
	})
	return s, c.Err()
}

// contract makes the shortcut arcs. Those of a node go to the higher nodes that
// it shares an edge with, and to the other heads of its children's arcs.
func (s *hierarchyShape) contract(c task.Checkpoint, edges []digraph.Edge) error {
	n := len(s.NodeAt)
	budget := budgetFor(n, len(edges))
	higher := s.higherByEdge(edges)
	lastChild := slices.Repeat([]int32{graph.None}, n)
	previousSibling := make([]int32, n)
	lastTail := slices.Repeat([]int32{graph.None}, n) // by head, so that no arc is made twice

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
		for child := lastChild[v]; child != graph.None; child = previousSibling[child] {
			first, end := s.arcsOf(child)
			addArcs(v, heads[first+1:end]) // the first leads to v itself
		}
		addArcs(v, higher.Of(v))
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
		if v%256 == 0 && c.Err() != nil {
			return c.Err()
		}
	}
	s.heads = slices.Clone(heads) // without the spare capacity
	s.triangles = int(min(triangles, math.MaxInt32))
	return nil
}

// higherByEdge lists, for each rank, the higher ones that it shares an edge with.
func (s *hierarchyShape) higherByEdge(edges []digraph.Edge) graph.AdjacencyLists {
	return graph.ListsOf(len(s.NodeAt), func(yield func(v, w int32)) {
		for _, e := range edges {
			if tail, head := s.endsOf(e); tail != head {
				yield(tail, head)
			}
		}
	})
}

// measureDepths finds the depth of each node in the elimination tree.
func (s *hierarchyShape) measureDepths() error {
	s.depths = make([]uint16, len(s.NodeAt))
	for v := int32(len(s.NodeAt)) - 1; v >= 0; v-- {
		if parent := s.ParentOf(v); parent != graph.None {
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

// ParentOf returns a node's parent in the elimination tree, or none.
func (s *hierarchyShape) ParentOf(v int32) int32 {
	if first, end := s.arcsOf(v); first < end {
		return s.heads[first]
	}
	return graph.None
}

// endsOf returns the ranks of an edge's ends, the lower first.
func (s *hierarchyShape) endsOf(e digraph.Edge) (tail, head int32) {
	a, b := s.RankOf[e.From], s.RankOf[e.To]
	return min(a, b), max(a, b)
}

// findArc returns the arc from tail to head or, if there is none, another of
// tail's. It is a binary search that does not branch on the data.
func (s *hierarchyShape) findArc(tail, head int32) int32 {
	at, end := s.arcsOf(tail)
	for n := end - at; n > 1; n -= n / 2 {
		at += n / 2 * int32(num.OneIf(s.heads[at+n/2] <= head))
	}
	return at
}

// hierarchyBudget bounds the memory and the time that a hierarchy may take.
type hierarchyBudget struct{ arcs, triangles int64 }

func budgetFor(nodes, edges int) hierarchyBudget {
	size := int64(nodes + edges/2)
	return hierarchyBudget{
		arcs:      min(20*size+1<<20, int64(graph.MaxCells/4)),
		triangles: 5000*size + 1<<28,
	}
}

var errNoSeparators = fmt.Errorf("%w: the network has no small separators, so its hierarchy would be too large", fault.ErrLimit)
