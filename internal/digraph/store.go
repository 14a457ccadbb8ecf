package digraph

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

// Store holds the edges of a network. The zero value is empty.
type Store struct {
	Edges      []Edge
	Out, In    adjacency
	components graph.UnionFind // of nodes joined by any edge, open or closed, in either direction
	vastEdges  int             // how many open edges cost so much that a sum might overflow
	Log        editlog.Log
	shared     atomic.Bool // a clone holds the same arrays, so they must be copied before anything is added
}

// An Edge is an edge's ends, and its index among the arcs of each.
type Edge struct {
	From, To    int32
	outAt, inAt uint32
}

func (n *Store) Size() int { return len(n.components) }

// BeginAddition must come before new nodes or a new edge. It logs the edit.
func (n *Store) BeginAddition() {
	n.RecordOther()
	if !n.shared.Load() {
		return
	}
	n.Edges = slices.Clone(n.Edges)
	n.components = slices.Clone(n.components)
	n.Out.spans = slices.Clone(n.Out.spans)
	n.In.spans = slices.Clone(n.In.spans)
	n.shared.Store(false)
}

// Cover adds the node with a given number, if that is the next.
func (n *Store) Cover(id int32) {
	if int(id) == n.Size() {
		n.components.Add()
		n.Out.spans = container.Extend(n.Out.spans, n.Size())
		n.In.spans = container.Extend(n.In.spans, n.Size())
	}
}

func (n *Store) AddEdge(a, b int32, cost float64) {
	// The edge starts closed, so that reprice accounts for its cost.
	edge := int32(len(n.Edges))
	n.Edges = container.Extend(n.Edges, len(n.Edges)+1)
	n.Edges[edge] = Edge{
		From:  a,
		To:    b,
		outAt: n.Out.add(a, graph.Arc{Cost: num.Inf, To: b, Tag: edge}),
		inAt:  n.In.add(b, graph.Arc{Cost: num.Inf, To: a, Tag: edge}),
	}
	n.components.Merge(a, b)
	n.Reprice(edge, cost)
}

// ArcOf returns an edge as it leaves its node.
func (n *Store) ArcOf(edge int32) graph.Arc {
	record := n.Edges[edge]
	return n.Out.Of(record.From)[record.outAt]
}

// ComponentOf is the same for two nodes if any edges join them, open or closed, in either direction.
func (n *Store) ComponentOf(id int32) int32 { return n.components.Root(id) }

// SumsMayOverflow reports whether some open edge costs so much.
func (n *Store) SumsMayOverflow() bool { return n.vastEdges > 0 }

// CopyFrom makes an empty store a clone. It copies the costs and shares the rest.
func (n *Store) CopyFrom(other *Store) {
	n.Edges = other.Edges
	n.Out = adjacency{other.Out.spans, slices.Clone(other.Out.arcs)}
	n.In = adjacency{other.In.spans, slices.Clone(other.In.arcs)}
	n.components = other.components
	n.vastEdges = other.vastEdges
	n.shared.Store(true)
	other.shared.Store(true)
}

// Reprice is the only place where a cost changes.
func (n *Store) Reprice(edge int32, cost float64) {
	record := n.Edges[edge]
	out := &n.Out.Of(record.From)[record.outAt]
	if out.Cost == cost {
		return
	}
	n.Log.Record(editlog.Edit{CostKey: editlog.CostKey{Node: record.From, Detail: edge}, Old: out.Cost}, len(n.Edges))
	n.vastEdges += num.OneIf(mayOverflow(cost)) - num.OneIf(mayOverflow(out.Cost))
	out.Cost = math.Abs(cost) // not -0
	n.In.Of(record.To)[record.inAt].Cost = out.Cost
}

// mayOverflow reports whether an edge of some cost counts among the vastEdges.
func mayOverflow(cost float64) bool { return cost > num.Vast && cost < num.Inf }

// RecordOther logs an edit that changes no cost.
func (n *Store) RecordOther() {
	n.Log.Record(editlog.Edit{CostKey: editlog.CostKey{Node: graph.None, Detail: graph.None}}, len(n.Edges))
}

func (n *Store) EdgesFor(backward bool) *adjacency {
	if backward {
		return &n.In
	}
	return &n.Out
}

func (n *Store) CostNow(key editlog.CostKey) float64 {
	return n.ArcOf(key.Detail).Cost
}

func (n *Store) HasFallen(key editlog.CostKey, before func(editlog.CostKey) float64) (editlog.CostKey, bool) {
	from, to := key.Node, n.Edges[key.Detail].To
	step := editlog.CostKey{Node: from, Detail: to}
	if from == to {
		return step, false // a loop shortens no path
	}
	original := num.Inf
	for _, a := range n.Out.Of(from) {
		if a.To == to {
			original = min(original, before(editlog.CostKey{Node: from, Detail: a.Tag}))
		}
	}
	return step, n.Out.Cheapest(from, to).Cost < original
}

// RepriceBetween sets the cost of every edge from one node to another, and reports whether there is any.
func (n *Store) RepriceBetween(from, to int32, cost float64) (found bool) {
	for _, a := range n.Out.Of(from) {
		if a.To == to {
			n.Reprice(a.Tag, cost)
			found = true
		}
	}
	return found
}
