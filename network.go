package astar

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"sync"
	"sync/atomic"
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
	edgeStore
	table    nodeTable[N]
	shared   atomic.Bool // a clone or a field holds the nodes and edges too, so copy before adding any
	metrics  metricCache[N]
	prepared *hierarchy // or nil
}

// edgeStore is the part of a Network that knows its nodes only by number.
type edgeStore struct {
	edges      []edgeRecord
	out, in    adjacency
	components unionFind // the nodes joined by any edge, open or closed, either way
	vastEdges  int       // open ones so dear that a sum might overflow
	log        editLog
}

// An edgeSite is an edge's ends, and its place among the arcs of each.
type edgeRecord struct {
	from, to    int32
	outAt, inAt uint32
}

// AddNode adds a node with no edges, unless it is there already.
func (n *Network[N]) AddNode(node N) error {
	switch {
	case n == nil:
		return errNilGraph
	case node != node:
		return fmt.Errorf("%w: node %v holds a NaN", ErrOutOfBounds, node)
	case n.number(node) == none:
		n.reshape()
		n.recordOther()
		n.intern(node)
	}
	return nil
}

// AddEdge adds a one-way edge, and its ends if they are new. A cost of +Inf
// adds it closed; a negative or NaN cost gives [ErrInvalidCost] and adds
// nothing.
func (n *Network[N]) AddEdge(from, to N, cost float64) error {
	switch {
	case n == nil:
		return errNilGraph
	case !(cost >= 0):
		return invalidEdge(from, to, cost)
	case from != from || to != to:
		return fmt.Errorf("%w: an end of the edge from %v to %v holds a NaN", ErrOutOfBounds, from, to)
	}
	n.reshape()
	n.prepared = nil
	n.recordOther()
	a, b, edge := n.intern(from), n.intern(to), int32(len(n.edges))
	n.edges = extend(n.edges, len(n.edges)+1)
	n.edges[edge] = edgeRecord{a, b, n.out.add(a, arc{infinity, b, edge}), n.in.add(b, arc{infinity, a, edge})}
	n.components.merge(a, b)
	n.reprice(edge, cost)
	return nil
}

// reshape prepares for a new node or edge.
func (n *Network[N]) reshape() {
	if n.shared.Load() {
		n.table = n.table.clone()
		n.edges = slices.Clone(n.edges)
		n.components = slices.Clone(n.components)
		n.out.spans, n.in.spans = slices.Clone(n.out.spans), slices.Clone(n.in.spans)
		n.shared.Store(false)
	}
}

func (n *Network[N]) intern(node N) int32 {
	id := n.table.intern(node)
	if int(id) == len(n.components) {
		n.components.add()
		n.out.spans, n.in.spans = extend(n.out.spans, n.size()), extend(n.in.spans, n.size())
	}
	return id
}

// AddTwoWay adds an edge from a to b and then one back, as [Network.AddEdge]
// does, so it takes two numbers.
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
	if a == none || !slices.ContainsFunc(n.out.of(a), func(e arc) bool { return e.to == b }) {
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
	site := n.edges[edge]
	out := &n.out.of(site.from)[site.outAt]
	if out.cost == cost {
		return
	}
	n.log.record(edit{costKey{site.from, edge}, out.cost}, len(n.edges))
	n.vastEdges += oneIf(cost > vast && cost < infinity) - oneIf(out.cost > vast && out.cost < infinity)
	out.cost = math.Abs(cost) // not -0
	n.in.of(site.to)[site.inAt].cost = out.cost
}

// recordOther logs an edit that changes no cost.
func (n *Network[N]) recordOther() { n.log.record(edit{costKey: costKey{none, none}}, len(n.edges)) }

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
		for id := 0; id < n.NodeCount() && yield(n.table.nodes[id]); id++ {
		}
	}
}

// EdgeCount returns the number of edges, open or closed.
func (n *Network[N]) EdgeCount() int {
	if n == nil {
		return 0
	}
	return len(n.edges)
}

// Edge returns the edge with a given number, and the node that it leaves.
func (n *Network[N]) Edge(edge int) (from N, e Edge[N], err error) {
	if edge < 0 || edge >= n.EdgeCount() {
		return from, e, fmt.Errorf("%w: there is no edge %d; the network has %d", ErrOutOfBounds, edge, n.EdgeCount())
	}
	site := n.edges[edge]
	return n.table.nodes[site.from], Edge[N]{n.table.nodes[site.to], n.out.of(site.from)[site.outAt].cost}, nil
}

// EdgesAlong returns the number of the cheapest edge for each step of a path;
// of equals, the first added. A step with no open edge gives [ErrOutOfBounds].
func (n *Network[N]) EdgesAlong(nodes []N) ([]int, error) {
	edges, from := make([]int, 0, max(len(nodes)-1, 0)), none
	for i, node := range nodes {
		to := n.number(node)
		if to == none {
			return nil, unknownNode(node, "node")
		}
		if i > 0 {
			best := n.out.cheapest(from, to)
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
// and is prepared if n is.
// [Landmarks] stay with the network that made them.
func (n *Network[N]) Clone() *Network[N] {
	if n == nil {
		return nil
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
	n.shared.Store(true)
	c.shared.Store(true)
	// Catching up on the original spares each later clone the same work.
	c.metrics.copyFrom(&n.metrics, c)
	if n.prepared != nil {
		_ = n.needHierarchy(checkpoint{}) // which cannot fail
		c.prepared = n.prepared.cloneFor(&c.edgeStore)
	}
	return c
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

func (n *Network[N]) size() int { return len(n.table.nodes) }

func (n *Network[N]) edits() *editLog {
	if n == nil {
		return nil
	}
	return &n.log
}

// adjacency keeps each node's arcs side by side in one slice. A node has room
// for a power of two of them, and moves to the end when that is full.
type adjacency struct {
	spans []span
	arcs  []arc
}

type span struct{ first, count uint32 }

func (a *adjacency) of(id int32) []arc {
	s := a.spans[id]
	return a.arcs[s.first : s.first+s.count]
}

// add returns the place of the new arc among those of its node.
func (a *adjacency) add(from int32, added arc) uint32 {
	s := &a.spans[from]
	if full := s.count != 1 && s.count&(s.count-1) == 0; full {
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

// scaledMetric is a metric fitted to the edge costs of a Network. By the
// triangle inequality, no path costs less for its length than the edge that
// costs least for its own.
type scaledMetric[N comparable] struct {
	source     Heuristic[N]
	metric     Metric
	positionOf func(N) position

	lazy
	network   *Network[N]
	positions []position // by node
	ratios    []float64  // by node: the least cost for a unit of distance among its edges
	least     costTree   // over ratios
	rated     int        // nodes whose ratio has been worked out
	changed   []int32    // of those, the ones edited since
}

// metricCache holds the metrics that a network has seen lately, newest first.
type metricCache[N comparable] struct {
	adding sync.Mutex
	kept   atomic.Pointer[[]*scaledMetric[N]]
}

const keptMetrics = 8

func (c *metricCache[N]) all() []*scaledMetric[N] {
	if p := c.kept.Load(); p != nil {
		return *p
	}
	return nil
}

// copyFrom takes over the metrics of another network, for its clone.
func (c *metricCache[N]) copyFrom(other *metricCache[N], clone *Network[N]) {
	var kept []*scaledMetric[N]
	for _, m := range other.all() {
		if m.catchUp(checkpoint{}) != nil {
			continue // a search of the clone will meet the same fault
		}
		copied := &scaledMetric[N]{
			source:     m.source,
			metric:     m.metric,
			positionOf: m.positionOf,
			network:    clone,
			positions:  slices.Clip(m.positions),
			ratios:     slices.Clone(m.ratios),
			least:      slices.Clone(m.least),
			rated:      m.rated,
		}
		copied.markCurrent(&clone.log)
		kept = append(kept, copied)
	}
	c.kept.Store(&kept)
}

func (c *metricCache[N]) find(source Heuristic[N]) *scaledMetric[N] {
	for _, m := range c.all() {
		if m.source == source {
			return m
		}
	}
	return nil
}

// scaleMetric returns a metric, fitted to the network as it is now.
func (n *Network[N]) scaleMetric(c checkpoint, source Heuristic[N], metric Metric, positionOf func(N) position) (*scaledMetric[N], error) {
	cache := &n.metrics
	m := cache.find(source)
	if m == nil {
		m = cache.add(&scaledMetric[N]{source: source, metric: metric, positionOf: positionOf, network: n})
	}
	return m, m.catchUp(c)
}

// add keeps m, unless another search has just added its like.
func (c *metricCache[N]) add(m *scaledMetric[N]) *scaledMetric[N] {
	c.adding.Lock()
	defer c.adding.Unlock()
	if other := c.find(m.source); other != nil {
		return other
	}
	older := c.all()[:min(len(c.all()), keptMetrics-1)]
	kept := append([]*scaledMetric[N]{m}, older...)
	c.kept.Store(&kept)
	return m
}

func (m *scaledMetric[N]) catchUp(c checkpoint) error { return m.need(c, &m.network.log, m) }

// restart keeps the positions, which never change.
func (m *scaledMetric[N]) restart() {
	m.rated = 0
	m.changed = m.changed[:0]
}

func (m *scaledMetric[N]) follow(edits []edit) bool {
	for _, e := range edits {
		if e.node != none && int(e.node) < m.rated {
			m.changed = append(m.changed, e.node)
		}
	}
	return true
}

func (m *scaledMetric[N]) advance() (bool, error) {
	n := m.network
	for work := 0; len(m.positions) < n.size(); work++ {
		if work == chunkCells {
			return false, nil
		}
		node := n.table.nodes[len(m.positions)]
		p := m.positionOf(node)
		if !p.valid() {
			return false, invalidPosition(node, p, m.metric)
		}
		m.positions = append(m.positions, p)
	}
	if len(m.ratios) <= n.size() {
		m.ratios, m.rated, m.changed = slices.Repeat([]float64{infinity}, n.size()+n.size()/4+1), 0, m.changed[:0]
		m.least = emptyCostTree(len(m.ratios))
	}
	for range chunkCells {
		var id int32
		if last := len(m.changed) - 1; last >= 0 {
			id, m.changed = m.changed[last], m.changed[:last]
		} else if id = int32(m.rated); m.rated < n.size() {
			m.rated++
		} else {
			return true, nil
		}
		least := infinity
		for _, a := range n.out.of(id) {
			if ratio := a.cost / m.metric.between(m.positions[id], m.positions[a.to]); ratio < least { // 0/0 is no bound
				least = ratio
			}
		}
		old := m.ratios[id]
		m.ratios[id] = least
		m.least.update(m.ratios, int(id), old)
	}
	return false, nil
}

func (m *scaledMetric[N]) scale() float64 {
	if least := m.least.all().least; least < infinity {
		return least
	}
	return 1 // no open edge covers any ground
}
