package astar

import (
	"context"
	"fmt"
	"iter"
	"sync/atomic"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/landmarks"
	"github.com/astar/astar/internal/network"
	"github.com/astar/astar/internal/nodetable"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

// Network is a stored directed [Graph] over any node type, searched on flat
// arrays. It allows parallel edges, loops and zero costs. The zero value is
// empty and ready to use; do not copy it after use.
//
// Edges are numbered from 0 in the order added, so a number can index a slice
// of yours, such as street names.
//
// Any number of goroutines may search a Network at once. An edit needs
// exclusive access, like a write to a map.
type Network[N comparable] struct {
	roads       network.Network
	table       nodetable.Table[N]
	sharesTable atomic.Bool // with a clone or a field, so it must be copied before anything is added
	kin         landmarks.Kinship

	// A view has only these.
	under *Network[N] // which may be a view too
	rule  network.Rule
}

// With returns a view of n under a rule, in O(1), as for one driver's request. The rule
// is given an open edge's number and its cost, and returns that cost or more; +Inf closes
// the edge. Less, or NaN, gives [ErrInvalidCost]. Its answers may change between searches
// but not during one. On a view of a view, both rules apply in turn. A nil rule gives n itself.
//
// The view follows edits to n, and refuses to be edited or prepared itself. If n is
// prepared, a rule that leaves the best route alone costs little, and under any other
// the hierarchy guides the search. A matrix of a view does not use the hierarchy, so for
// a large one, set the costs on a [Network.Clone].
func (n *Network[N]) With(cost func(edge int, cost float64) float64) *Network[N] {
	if n == nil || cost == nil {
		return n
	}
	return &Network[N]{under: n, rule: network.Rule{Under: n.rules(), Raise: cost}}
}

// base returns the network that holds the nodes and edges: n itself, unless it is a view.
func (n *Network[N]) base() *Network[N] {
	for n != nil && n.under != nil {
		n = n.under
	}
	return n
}

// checkOwn returns an error unless n is a network of its own, on which a call makes sense.
func (n *Network[N]) checkOwn(call string) error {
	switch {
	case n == nil:
		return errNilGraph
	case n.under != nil:
		return fmt.Errorf("astar: %s has no meaning on a view; call it on the network that the view was made from", call)
	}
	return nil
}

// rules returns nil unless n is a view.
func (n *Network[N]) rules() *network.Rule {
	if n.under == nil {
		return nil
	}
	return &n.rule
}

// name is for errors.
func (n *Network[N]) name(id int32) string { return fmt.Sprint(n.table.Nodes[id]) }

// AddNode adds a node with no edges, unless it is there already.
func (n *Network[N]) AddNode(node N) error {
	if err := n.checkOwn("AddNode"); err != nil {
		return err
	}
	switch {
	case node != node:
		return fmt.Errorf("%w: node %v holds a NaN", ErrOutOfBounds, node)
	case n.number(node) == graph.None:
		n.roads.BeginAddition()
		n.intern(node)
	}
	return nil
}

// AddEdge adds a one-way edge, and its ends if they are new. A cost of +Inf
// adds it closed; a negative or NaN cost gives [ErrInvalidCost] and adds
// nothing.
func (n *Network[N]) AddEdge(from, to N, cost float64) error {
	if err := n.checkOwn("AddEdge"); err != nil {
		return err
	}
	switch {
	case !(cost >= 0):
		return invalidEdge(from, to, cost)
	case from != from || to != to:
		return fmt.Errorf("%w: an end of the edge from %v to %v holds a NaN", ErrOutOfBounds, from, to)
	}
	n.roads.BeginAddition()
	a := n.intern(from)
	b := n.intern(to)
	n.roads.AddEdge(a, b, cost)
	return nil
}

// AddTwoWay adds an edge from a to b and then one back, as [Network.AddEdge]
// does, so it takes two numbers.
func (n *Network[N]) AddTwoWay(a, b N, cost float64) error {
	if err := n.checkOwn("AddTwoWay"); err != nil {
		return err
	}
	if err := n.AddEdge(a, b, cost); err != nil {
		return err
	}
	return n.AddEdge(b, a, cost)
}

// intern returns the id of a node, adding the node if it is new.
func (n *Network[N]) intern(node N) int32 {
	if n.sharesTable.Load() {
		if id := n.table.Find(node); id != graph.None {
			return id
		}
		n.table = n.table.Clone()
		n.sharesTable.Store(false)
	}
	id := n.table.Intern(node)
	n.roads.Cover(id)
	return id
}

// SetCost sets the cost of every edge from one node to another, in that
// direction only; +Inf closes them. If there is no such edge, the error is
// [ErrOutOfBounds].
func (n *Network[N]) SetCost(from, to N, cost float64) error {
	if n != n.base() {
		return n.checkOwn("SetCost")
	}
	if !(cost >= 0) {
		return invalidEdge(from, to, cost)
	}
	if a := n.number(from); a == graph.None || !n.roads.RepriceBetween(a, n.number(to), cost) {
		return fmt.Errorf("%w: the network has no edge from %v to %v", ErrOutOfBounds, from, to)
	}
	return nil
}

// SetEdgeCost sets the cost of one edge; +Inf closes it. An unknown number
// gives [ErrOutOfBounds].
func (n *Network[N]) SetEdgeCost(edge int, cost float64) error {
	if n != n.base() {
		return n.checkOwn("SetEdgeCost")
	}
	from, e, err := n.Edge(edge)
	if err != nil {
		return err
	}
	if !(cost >= 0) {
		return fmt.Errorf("%w: edge %d, from %v to %v, cannot cost %v", ErrInvalidCost, edge, from, e.To, cost)
	}
	n.roads.Reprice(int32(edge), cost)
	return nil
}

// NodeCount returns the number of nodes.
func (n *Network[N]) NodeCount() int {
	if n == nil {
		return 0
	}
	return n.size()
}

// Nodes yields the nodes in the order added.
func (n *Network[N]) Nodes() iter.Seq[N] {
	return func(yield func(N) bool) {
		for id := 0; id < n.NodeCount(); id++ {
			if !yield(n.base().table.Nodes[id]) {
				return
			}
		}
	}
}

// EdgeCount returns the number of edges, open or closed.
func (n *Network[N]) EdgeCount() int {
	if n == nil {
		return 0
	}
	return len(n.base().roads.Edges)
}

// Edge returns the edge with a given number, and the node that it leaves. On a view, its
// cost is that under the rule.
func (n *Network[N]) Edge(edge int) (from N, e Edge[N], err error) {
	if edge < 0 || edge >= n.EdgeCount() {
		return from, e, fmt.Errorf("%w: there is no edge %d; the network has %d", ErrOutOfBounds, edge, n.EdgeCount())
	}
	base := n.base()
	record := base.roads.Edges[edge]
	cost, bad := n.rules().Cost(base.roads.ArcOf(int32(edge)))
	if bad != nil {
		err = bad.ErrorOn(&base.roads, base.name)
	}
	return base.table.Nodes[record.From], Edge[N]{base.table.Nodes[record.To], cost}, err
}

// EdgesFrom yields the numbers of the edges that leave a node, open or closed, in the
// order added. With [Network.Edge], it lets a graph of your own wrap the network.
func (n *Network[N]) EdgesFrom(node N) iter.Seq[int] {
	return func(yield func(int) bool) {
		id := n.number(node)
		if id == graph.None {
			return
		}
		for _, a := range n.base().roads.Out.Of(id) {
			if !yield(int(a.Tag)) {
				return
			}
		}
	}
}

// EdgesAlong returns the number of the cheapest edge for each step of a path;
// of equals, the first added. A step with no open edge gives [ErrOutOfBounds].
func (n *Network[N]) EdgesAlong(nodes []N) ([]int, error) {
	edges := make([]int, 0, max(len(nodes)-1, 0))
	from := graph.None
	for i, node := range nodes {
		to := n.number(node)
		if to == graph.None {
			return nil, unknownNode(fmt.Sprint(node), "node")
		}
		if i > 0 {
			base := n.base()
			best, bad := n.rules().CheapestTo(base.roads.Out.Of(from), to)
			if bad != nil {
				return nil, bad.ErrorOn(&base.roads, base.name)
			}
			if best.Cost == num.Inf {
				return nil, fmt.Errorf("%w: the network has no open edge from %v to %v", ErrOutOfBounds, nodes[i-1], node)
			}
			edges = append(edges, int(best.Tag))
		}
		from = to
	}
	return edges, nil
}

func unknownNode(name, role string) error {
	return fmt.Errorf("%w: %s %s is an unknown node, not in the network", ErrOutOfBounds, role, name)
}

// Clone returns a network that can be edited without touching n, and may be
// called while n is being searched. It copies the costs and shares the rest,
// and is prepared if n is. [Landmarks] serve both, for as long as no cost is lower
// than when they were made. The clone of a view is that view of a clone.
func (n *Network[N]) Clone() *Network[N] {
	if n == nil {
		return nil
	}
	if n.under != nil {
		return n.under.Clone().With(n.rule.Raise)
	}
	c := &Network[N]{table: n.table}
	n.sharesTable.Store(true)
	c.sharesTable.Store(true)
	c.kin.Join(&n.kin)
	c.roads.CopyFrom(&n.roads)
	return c
}

// AppendEdges appends the open edges that leave from, in the order added. One whose
// cost a rule lowers is given a cost of NaN.
func (n *Network[N]) AppendEdges(dst []Edge[N], from N) []Edge[N] {
	if id := n.number(from); id != graph.None {
		base := n.base()
		for _, a := range base.roads.Out.Of(id) {
			if cost, _ := n.rules().Cost(a); cost != num.Inf { // a bad rule shows as NaN
				dst = append(dst, Edge[N]{base.table.Nodes[a.To], cost})
			}
		}
	}
	return dst
}

// number returns the id of a node, or none.
func (n *Network[N]) number(node N) int32 {
	if n == nil {
		return graph.None
	}
	return n.base().table.Find(node)
}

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
	return n.roads.Prepare(ctx, opts.Progress)
}

// Prepared reports whether the network has been prepared, and has had no new edge since.
func (n *Network[N]) Prepared() bool { return n != nil && n.base().roads.Prepared != nil }

// Estimate returns the cost of the cheapest path if n is prepared and has both nodes,
// and otherwise 0. On a view it ignores the view's rule.
//
// So a prepared network is a [Heuristic]. Use it to guide a graph of your own that
// wraps the network and makes no step cheaper, as for turn costs or rush hours. A search
// that is given the network itself aims at all its goals at once.
//
// From a function of your own, calls for the same goals share their work, so each takes
// far less time than a search. The first after an edit repairs the hierarchy, and has no
// context to stop it; [Network.Prepare] does that under one.
func (n *Network[N]) Estimate(from, goal N) float64 {
	if n == nil {
		return 0
	}
	return n.base().roads.Estimate(n.number(from), n.number(goal))
}

// Scaled returns a [Metric], or the result of [MetricOver] or [GreatCircle],
// scaled to the network's costs as a search of the network would scale it. It
// follows later edits. Use it to guide a graph of your own that wraps the
// network and makes no step cheaper, as for turn restrictions.
func (n *Network[N]) Scaled(metric Heuristic[N]) (Heuristic[N], error) {
	if n == nil {
		return nil, errNilGraph
	}
	h := new(networkMetric[N])
	if err := h.guide.identify(metric, nil); err != nil {
		return nil, err
	}
	if h.guide.plain.Kind != estimate.ByMetric {
		return nil, fmt.Errorf("astar: only a Metric, MetricOver or GreatCircle can be scaled, not %T", metric)
	}
	h.guide.host = n
	if _, err := n.fitMetric(task.Checkpoint{}, &h.guide); err != nil {
		return nil, err
	}
	return h, nil
}
