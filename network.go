package astar

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"sync"
	"sync/atomic"
)

// This file holds Network: its edits and readers, and how it stores its edges.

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
	edgeStore
	table    nodeTable[N]
	metrics  metricCache[N]
	prepared *hierarchy // or nil

	// What others hold too must be copied before anything is added to it.
	sharesTable atomic.Bool // with a clone or a field
	sharesEdges atomic.Bool // with a clone

	family    atomic.Pointer[family] // nil until it has a clone or landmarks
	adopted   adoptedLandmarks[N]
	estimates sync.Pool // of *goalPotentials

	// A view has only these.
	under *Network[N] // which may be a view too
	rule  func(edge int, cost float64) float64
}

// With returns a view of n under a rule, in O(1), as for one driver's request. The rule
// is given an open edge's number and its cost, and returns that cost or more; +Inf closes
// the edge. Less, or NaN, gives [ErrInvalidCost]. Its answers may change between searches
// but not during one. On a view of a view, both rules apply in turn. A nil rule gives n itself.
//
// The view follows edits to n, and refuses to be edited or prepared itself. If n is
// prepared, a rule that leaves the best route alone costs little, and under any other
// the hierarchy guides the search.
func (n *Network[N]) With(cost func(edge int, cost float64) float64) *Network[N] {
	if n == nil || cost == nil {
		return n
	}
	return &Network[N]{under: n, rule: cost}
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

// ruledCost returns the cost of an arc under all the rules. After a bad one it is NaN.
func (n *Network[N]) ruledCost(a arc) (float64, error) {
	if n.under == nil {
		return a.cost, nil
	}
	cost := a.cost
	if n.under.under != nil {
		var err error
		cost, err = n.under.ruledCost(a)
		if err != nil {
			return cost, err
		}
	}
	if cost == infinity {
		return cost, nil
	}
	raised := n.rule(int(a.tag), cost)
	if !(raised >= cost) {
		return math.NaN(), n.base().loweredEdge(a.tag, cost, raised)
	}
	return math.Abs(raised), nil // not -0
}

func (n *Network[N]) loweredEdge(edge int32, cost, lowered float64) error {
	from, to := n.table.node(n.edges[edge].from), n.table.node(n.edges[edge].to)
	return fmt.Errorf("%w: a rule changes the cost of edge %d (%v to %v) from %v to %v; it may only raise a cost",
		ErrInvalidCost, edge, from, to, cost, lowered)
}

// cheapestOf is cheapestTo under the rules.
func (n *Network[N]) cheapestOf(arcs []arc, to int32) (best arc, err error) {
	best.cost = infinity
	for _, a := range arcs {
		if a.to != to {
			continue
		}
		a.cost, err = n.ruledCost(a)
		if err != nil {
			return best, err
		}
		if a.cost < best.cost {
			best = a
		}
	}
	return best, nil
}

// edgeStore is the part of a Network that knows its nodes only by number.
type edgeStore struct {
	edges      []edgeRecord
	out, in    adjacency
	components unionFind // of nodes joined by any edge, open or closed, in either direction
	vastEdges  int       // how many open edges cost so much that a sum might overflow
	log        editLog
}

// An edgeRecord is an edge's ends, and its index among the arcs of each.
type edgeRecord struct {
	from, to    int32
	outAt, inAt uint32
}

// AddNode adds a node with no edges, unless it is there already.
func (n *Network[N]) AddNode(node N) error {
	if err := n.checkOwn("AddNode"); err != nil {
		return err
	}
	switch {
	case node != node:
		return fmt.Errorf("%w: node %v holds a NaN", ErrOutOfBounds, node)
	case n.number(node) == none:
		n.unshare()
		n.recordOther()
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
	n.unshare()
	n.prepared = nil
	n.recordOther()
	a := n.intern(from)
	b := n.intern(to)

	// The edge starts closed, so that reprice accounts for its cost.
	edge := int32(len(n.edges))
	n.edges = extend(n.edges, len(n.edges)+1)
	n.edges[edge] = edgeRecord{
		from:  a,
		to:    b,
		outAt: n.out.add(a, arc{cost: infinity, to: b, tag: edge}),
		inAt:  n.in.add(b, arc{cost: infinity, to: a, tag: edge}),
	}
	n.components.merge(a, b)
	n.reprice(edge, cost)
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

// unshare copies what a clone also holds, before a node or edge is added.
func (n *Network[N]) unshare() {
	if !n.sharesEdges.Load() {
		return
	}
	n.edges = slices.Clone(n.edges)
	n.components = slices.Clone(n.components)
	n.out.spans = slices.Clone(n.out.spans)
	n.in.spans = slices.Clone(n.in.spans)
	n.sharesEdges.Store(false)
}

// intern returns the id of a node, adding the node if it is new.
func (n *Network[N]) intern(node N) int32 {
	if n.sharesTable.Load() {
		if id := n.table.find(node); id != none {
			return id
		}
		n.table = n.table.clone()
		n.sharesTable.Store(false)
	}
	id := n.table.intern(node)
	if isNew := int(id) == len(n.components); isNew {
		n.components.add()
		n.out.spans = extend(n.out.spans, n.size())
		n.in.spans = extend(n.in.spans, n.size())
	}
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
	a, b := n.number(from), n.number(to)
	joined := a != none && slices.ContainsFunc(n.out.of(a), func(e arc) bool { return e.to == b })
	if !joined {
		return fmt.Errorf("%w: the network has no edge from %v to %v", ErrOutOfBounds, from, to)
	}
	for _, e := range n.out.of(a) {
		if e.to == b {
			n.reprice(e.tag, cost)
		}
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
	n.reprice(int32(edge), cost)
	return nil
}

// reprice is the only place where a cost changes.
func (n *Network[N]) reprice(edge int32, cost float64) {
	record := n.edges[edge]
	out := &n.out.of(record.from)[record.outAt]
	if out.cost == cost {
		return
	}
	n.log.record(edit{costKey{record.from, edge}, out.cost}, len(n.edges))
	n.vastEdges += oneIf(mayOverflow(cost)) - oneIf(mayOverflow(out.cost))
	out.cost = math.Abs(cost) // not -0
	n.in.of(record.to)[record.inAt].cost = out.cost
}

// mayOverflow reports whether an edge of some cost counts among the vastEdges.
func mayOverflow(cost float64) bool { return cost > vast && cost < infinity }

// recordOther logs an edit that changes no cost.
func (n *Network[N]) recordOther() {
	n.log.record(edit{costKey: costKey{none, none}}, len(n.edges))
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
			if !yield(n.base().table.nodes[id]) {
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
	return len(n.base().edges)
}

// Edge returns the edge with a given number, and the node that it leaves. On a view, its
// cost is that under the rule.
func (n *Network[N]) Edge(edge int) (from N, e Edge[N], err error) {
	if edge < 0 || edge >= n.EdgeCount() {
		return from, e, fmt.Errorf("%w: there is no edge %d; the network has %d", ErrOutOfBounds, edge, n.EdgeCount())
	}
	base := n.base()
	record := base.edges[edge]
	cost, err := n.ruledCost(base.out.of(record.from)[record.outAt])
	return base.table.nodes[record.from], Edge[N]{base.table.nodes[record.to], cost}, err
}

// EdgesFrom yields the numbers of the edges that leave a node, open or closed, in the
// order added. With [Network.Edge], it lets a graph of your own wrap the network.
func (n *Network[N]) EdgesFrom(node N) iter.Seq[int] {
	return func(yield func(int) bool) {
		id := n.number(node)
		if id == none {
			return
		}
		for _, a := range n.base().out.of(id) {
			if !yield(int(a.tag)) {
				return
			}
		}
	}
}

// EdgesAlong returns the number of the cheapest edge for each step of a path;
// of equals, the first added. A step with no open edge gives [ErrOutOfBounds].
func (n *Network[N]) EdgesAlong(nodes []N) ([]int, error) {
	edges := make([]int, 0, max(len(nodes)-1, 0))
	from := none
	for i, node := range nodes {
		to := n.number(node)
		if to == none {
			return nil, unknownNode(node, "node")
		}
		if i > 0 {
			best, err := n.cheapestOf(n.base().out.of(from), to)
			if err != nil {
				return nil, err
			}
			if best.cost == infinity {
				return nil, fmt.Errorf("%w: the network has no open edge from %v to %v", ErrOutOfBounds, nodes[i-1], node)
			}
			edges = append(edges, int(best.tag))
		}
		from = to
	}
	return edges, nil
}

func unknownNode[N comparable](n N, role string) error {
	return fmt.Errorf("%w: %s %v is an unknown node, not in the network", ErrOutOfBounds, role, n)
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
		return n.under.Clone().With(n.rule)
	}
	c := &Network[N]{
		table: n.table,
		edgeStore: edgeStore{
			edges:      n.edges,
			out:        adjacency{n.out.spans, slices.Clone(n.out.arcs)},
			in:         adjacency{n.in.spans, slices.Clone(n.in.arcs)},
			components: n.components,
			vastEdges:  n.vastEdges,
		},
	}
	for _, network := range [2]*Network[N]{n, c} {
		network.sharesTable.Store(true)
		network.sharesEdges.Store(true)
	}
	c.family.Store(n.ownFamily())
	// Catching up on the original spares each later clone the same work.
	c.metrics.copyFrom(&n.metrics, c)
	if n.prepared != nil {
		_ = n.needHierarchy(checkpoint{}) // which cannot fail
		c.prepared = n.prepared.cloneFor(&c.edgeStore)
	}
	return c
}

// AppendEdges appends the open edges that leave from, in the order added. One whose
// cost a rule lowers is given a cost of NaN.
func (n *Network[N]) AppendEdges(dst []Edge[N], from N) []Edge[N] {
	if id := n.number(from); id != none {
		base := n.base()
		for _, a := range base.out.of(id) {
			if cost, _ := n.ruledCost(a); cost != infinity { // a bad rule shows as NaN
				dst = append(dst, Edge[N]{base.table.nodes[a.to], cost})
			}
		}
	}
	return dst
}

// number returns the id of a node, or none.
func (n *Network[N]) number(node N) int32 {
	if n == nil {
		return none
	}
	return n.base().table.find(node)
}

func (n *Network[N]) size() int { return len(n.base().table.nodes) }

func (n *Network[N]) edits() *editLog {
	if n == nil {
		return nil
	}
	return &n.base().log
}

// adjacency keeps each node's arcs side by side in one slice. A node has room
// for a power of two of them, and moves to the end when that is full.
type adjacency struct {
	spans []span
	arcs  []arc
}

// A span is where one node's arcs lie in an adjacency.
type span struct{ first, count uint32 }

func (a *adjacency) of(id int32) []arc {
	s := a.spans[id]
	return a.arcs[s.first : s.first+s.count]
}

// add appends an arc to those of a node, and returns its index among them.
func (a *adjacency) add(from int32, added arc) uint32 {
	s := &a.spans[from]
	full := s.count != 1 && s.count&(s.count-1) == 0 // the room is 0, 2, 4, 8...
	if full {
		end := len(a.arcs)
		a.arcs = extend(a.arcs, end+max(2*int(s.count), 2))
		copy(a.arcs[end:], a.of(from))
		s.first = uint32(end)
	}
	a.arcs[s.first+s.count] = added
	s.count++
	return s.count - 1
}

func (a *adjacency) cheapest(from, to int32) arc { return cheapestTo(a.of(from), to) }
