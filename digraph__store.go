package astar

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

// edgeStore holds the edges of a network. The zero value is empty.
type edgeStore struct {
	edges      []edgeRecord
	out, in    adjacency
	components graph.UnionFind // of nodes joined by any edge, open or closed, in either direction
	vastEdges  int             // how many open edges cost so much that a sum might overflow
	log        editlog.Log
	shared     atomic.Bool // a clone holds the same arrays, so they must be copied before anything is added
}

// An edgeRecord is an edge's ends, and its index among the arcs of each.
type edgeRecord struct {
	from, to    int32
	outAt, inAt uint32
}

func (n *edgeStore) size() int { return len(n.components) }

// beginAddition must come before new nodes or a new edge. It logs the edit.
func (n *edgeStore) beginAddition() {
	n.recordOther()
	if !n.shared.Load() {
		return
	}
	n.edges = slices.Clone(n.edges)
	n.components = slices.Clone(n.components)
	n.out.spans = slices.Clone(n.out.spans)
	n.in.spans = slices.Clone(n.in.spans)
	n.shared.Store(false)
}

// cover adds the node with a given number, if that is the next.
func (n *edgeStore) cover(id int32) {
	if int(id) == n.size() {
		n.components.Add()
		n.out.spans = container.Extend(n.out.spans, n.size())
		n.in.spans = container.Extend(n.in.spans, n.size())
	}
}

func (n *edgeStore) addEdge(a, b int32, cost float64) {
	// The edge starts closed, so that reprice accounts for its cost.
	edge := int32(len(n.edges))
	n.edges = container.Extend(n.edges, len(n.edges)+1)
	n.edges[edge] = edgeRecord{
		from:  a,
		to:    b,
		outAt: n.out.add(a, graph.Arc{Cost: num.Inf, To: b, Tag: edge}),
		inAt:  n.in.add(b, graph.Arc{Cost: num.Inf, To: a, Tag: edge}),
	}
	n.components.Merge(a, b)
	n.reprice(edge, cost)
}

// arcOf returns an edge as it leaves its node.
func (n *edgeStore) arcOf(edge int32) graph.Arc {
	record := n.edges[edge]
	return n.out.of(record.from)[record.outAt]
}

// componentOf is the same for two nodes if any edges join them, open or closed, in either direction.
func (n *edgeStore) componentOf(id int32) int32 { return n.components.Root(id) }

// sumsMayOverflow reports whether some open edge costs so much.
func (n *edgeStore) sumsMayOverflow() bool { return n.vastEdges > 0 }

// copyFrom makes an empty store a clone. It copies the costs and shares the rest.
func (n *edgeStore) copyFrom(other *edgeStore) {
	n.edges = other.edges
	n.out = adjacency{other.out.spans, slices.Clone(other.out.arcs)}
	n.in = adjacency{other.in.spans, slices.Clone(other.in.arcs)}
	n.components = other.components
	n.vastEdges = other.vastEdges
	n.shared.Store(true)
	other.shared.Store(true)
}

// reprice is the only place where a cost changes.
func (n *edgeStore) reprice(edge int32, cost float64) {
	record := n.edges[edge]
	out := &n.out.of(record.from)[record.outAt]
	if out.Cost == cost {
		return
	}
	n.log.Record(editlog.Edit{CostKey: editlog.CostKey{Node: record.from, Detail: edge}, Old: out.Cost}, len(n.edges))
	n.vastEdges += num.OneIf(mayOverflow(cost)) - num.OneIf(mayOverflow(out.Cost))
	out.Cost = math.Abs(cost) // not -0
	n.in.of(record.to)[record.inAt].Cost = out.Cost
}

// mayOverflow reports whether an edge of some cost counts among the vastEdges.
func mayOverflow(cost float64) bool { return cost > num.Vast && cost < num.Inf }

// recordOther logs an edit that changes no cost.
func (n *edgeStore) recordOther() {
	n.log.Record(editlog.Edit{CostKey: editlog.CostKey{Node: graph.None, Detail: graph.None}}, len(n.edges))
}

func (n *edgeStore) edgesFor(backward bool) *adjacency {
	if backward {
		return &n.in
	}
	return &n.out
}

func (n *edgeStore) CostNow(key editlog.CostKey) float64 {
	return n.arcOf(key.Detail).Cost
}

func (n *edgeStore) HasFallen(key editlog.CostKey, before func(editlog.CostKey) float64) (editlog.CostKey, bool) {
	from, to := key.Node, n.edges[key.Detail].to
	step := editlog.CostKey{Node: from, Detail: to}
	if from == to {
		return step, false // a loop shortens no path
	}
	original := num.Inf
	for _, a := range n.out.of(from) {
		if a.To == to {
			original = min(original, before(editlog.CostKey{Node: from, Detail: a.Tag}))
		}
	}
	return step, n.out.cheapest(from, to).Cost < original
}

// repriceBetween sets the cost of every edge from one node to another, and reports whether there is any.
func (n *edgeStore) repriceBetween(from, to int32, cost float64) (found bool) {
	for _, a := range n.out.of(from) {
		if a.To == to {
			n.reprice(a.Tag, cost)
			found = true
		}
	}
	return found
}
