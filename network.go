package astar

import (
	"fmt"
	"sync/atomic"
)

// Network is a stored directed [Graph] over any node type, searched on flat
// arrays. It allows parallel edges, loops and zero costs. The zero value is
// empty and ready to use; do not copy it after use.
//
// Any number of goroutines may search a Network at once. An edit needs
// exclusive access, like a write to a map.
type Network[N comparable] struct {
	table   nodeTable[N]
	out, in adjacency
	history history
	metrics atomic.Pointer[[]*scaledMetric[N]]
}

// AddEdge adds a one-way edge, and its ends if they are new. A cost of +Inf
// adds it closed; a negative or NaN cost gives [ErrInvalidCost] and adds
// nothing. To add a node with no way in or out, give it a loop.
func (n *Network[N]) AddEdge(from, to N, cost float64) error {
	switch {
	case n == nil:
		return errNilGraph
	case !(cost >= 0):
		return invalidEdge(from, to, cost)
	case from != from || to != to:
		return fmt.Errorf("%w: an end of the edge from %v to %v holds a NaN", ErrOutOfBounds, from, to)
	}
	a, b := n.table.intern(from), n.table.intern(to)
	n.out.spans, n.in.spans = extend(n.out.spans, n.size()), extend(n.in.spans, n.size())
	n.out.add(a, arc{cost: cost, to: b})
	n.in.add(b, arc{cost: cost, to: a})
	n.history.note(cost < infinity)
	return nil
}

// AddTwoWay adds an edge in each direction, as [Network.AddEdge] does.
func (n *Network[N]) AddTwoWay(a, b N, cost float64) error {
	if err := n.AddEdge(a, b, cost); err != nil {
		return err
	}
	return n.AddEdge(b, a, cost)
}

// SetCost sets the cost of every edge from one node to another, in that
// direction only; +Inf closes them. If there is no such edge, the error is
// [ErrOutOfBounds].
func (n *Network[N]) SetCost(from, to N, cost float64) error {
	if !(cost >= 0) {
		return invalidEdge(from, to, cost)
	}
	a, b := n.number(from), n.number(to)
	if a == none || b == none || n.out.count(a, b) == 0 {
		return fmt.Errorf("%w: the network has no edge from %v to %v", ErrOutOfBounds, from, to)
	}
	cheaper := cost < n.out.cheapest(a, b)
	if n.out.set(a, b, cost) {
		n.in.set(b, a, cost)
		n.history.note(cheaper)
	}
	return nil
}

// AppendEdges appends the open edges that leave from, in the order added.
func (n *Network[N]) AppendEdges(dst []Edge[N], from N) []Edge[N] {
	if id := n.number(from); id != none {
		for _, a := range n.out.of(id) {
			if a.cost < infinity {
				dst = append(dst, Edge[N]{n.table.nodes[a.to], a.cost})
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
	return n.table.find(node)
}

func (n *Network[N]) is(g Graph[N]) bool { return g == Graph[N](n) }
func (n *Network[N]) size() int          { return len(n.table.nodes) }
func (n *Network[N]) space(scratch *spaces[N], r *request[N]) (space[N], error) {
	return &scratch.network, scratch.network.bind(r, n)
}

func (n *Network[N]) edits() *history {
	if n == nil {
		return nil
	}
	return &n.history
}
