package astar

import (
	"fmt"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/implicit"
	"github.com/astar/astar/internal/nodetable"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
)

// This file is the part of a search of the user's graph that must know its nodes: numbering
// them, and the loops over their edges.

// ownGraph numbers nodes by hashing, or by the index of a Dense graph.
type ownGraph[N comparable] struct {
	space     implicit.Space
	estimator *estimator[N]
	graph     Graph[N]
	back      Reversible[N] // the same, if it is one
	timed     TimedFunc[N]  // likewise
	function  GraphFunc[N]  // likewise, or what Undirected wraps
	dense     *dense[N]

	table   nodetable.Table[N]
	claims  []claim[N] // by index, when dense
	claimed []int32    // the indices taken

	descent descent[N]
	behind  nodetable.Table[N] // the nodes that are known to lead to a goal, nearest first

	edges  []Edge[N] // always empty: room for the graph to append to
	hashes []uint32
	room   int // nodes for which every array has room
}

// A claim is the node that took an index.
type claim[N comparable] struct {
	node  N
	taken bool
}

// bind takes a session's graph, and d too if that is its numbering.
func (g *ownGraph[N]) bind(c *session[N], d *dense[N]) (nodeSource[N], search.Space, error) {
	g.estimator = &c.estimator
	g.graph = withoutDense(c.graph)
	if d != nil {
		g.graph = withoutDense[N](d)
	}
	g.timed, _ = g.graph.(TimedFunc[N])
	g.back = nil
	g.function, _ = g.graph.(GraphFunc[N])
	undirected := false
	if g.function == nil { // which spares most searches these tests
		g.back, _ = g.graph.(Reversible[N])
		var inner Graph[N]
		inner, undirected = unwrap(g.graph)
		g.function, _ = inner.(GraphFunc[N])
	}
	g.dense = d
	g.room = 0
	g.space.Bind(&c.core.Request, g, implicit.Kind{Hashed: d == nil, Timed: g.timed != nil, Reversible: g.back != nil, Undirected: undirected})
	switch {
	case d == nil:
	case d.index == nil || d.size() == 0:
		return g, &g.space, fmt.Errorf("astar: Dense needs an index function and a size from 1 to %d, not %d", graph.MaxCells, d.count)
	case len(g.claims) < d.count:
		g.claims = append(g.claims, make([]claim[N], d.count-len(g.claims))...)
	}
	return g, &g.space, nil
}

func (g *ownGraph[N]) release() {
	g.graph = nil
	g.back = nil
	g.timed = nil
	g.function = nil
	g.dense = nil
	g.table.Reset()
	g.descent.release()
	if len(g.behind.Nodes) > 0 {
		g.behind.Reset()
	}
	for _, id := range g.claimed {
		g.claims[id] = claim[N]{}
	}
	g.claimed = g.claimed[:0]
	g.edges = container.Wipe(g.edges)
}

func (g *ownGraph[N]) Size() int {
	if g.dense != nil {
		return g.dense.count
	}
	return len(g.table.Nodes)
}

func (g *ownGraph[N]) Node(id int32) N {
	if g.dense != nil {
		return g.claims[id].node
	}
	return g.table.Nodes[id]
}

func (g *ownGraph[N]) nodes(ids []int32) []N {
	nodes := make([]N, len(ids))
	for i, id := range ids {
		nodes[i] = g.Node(id)
	}
	return nodes
}

func (g *ownGraph[N]) lasting() []N { return nil }

func (g *ownGraph[N]) locate(n N, role string) (int32, error) {
	if holdsNaN(n) {
		return graph.None, notANode(fmt.Sprint(n), role)
	}
	if g.dense == nil {
		return g.table.Intern(n), nil
	}
	i := g.dense.index(n)
	switch {
	case i < 0 || i >= g.dense.count:
		return graph.None, fmt.Errorf("%w: %s %v has index %d, outside [0, %d)", ErrOutOfBounds, role, n, i, g.dense.count)
	case !g.claims[i].taken:
		g.claims[i] = claim[N]{n, true}
		g.claimed = append(g.claimed, int32(i))
	case g.claims[i].node != n:
		return graph.None, fmt.Errorf("astar: nodes %v and %v share index %d", g.claims[i].node, n, i)
	}
	return int32(i), nil
}

func holdsNaN[N comparable](n N) bool { return n != n }

func notANode(name, role string) error {
	return fmt.Errorf("%w: %s %s holds a NaN, so it equals no node", ErrOutOfBounds, role, name)
}

// Find returns the number of a node that has one, or none.
func (g *ownGraph[N]) Find(n N) int32 {
	if g.dense == nil {
		return g.table.Find(n)
	}
	if i := g.dense.index(n); i >= 0 && i < g.dense.count && g.claims[i].taken && g.claims[i].node == n {
		return int32(i)
	}
	return graph.None
}

func (g *ownGraph[N]) Numbered(i int) int32 {
	switch {
	case i < len(g.claimed):
		return g.claimed[i]
	case i < len(g.table.Nodes):
		return int32(i)
	}
	return graph.None
}

// forgetNodes gives up the table, and its memory.
func (g *ownGraph[N]) forgetNodes() {
	g.table = nodetable.Table[N]{}
	g.room = 0
}

func (g *ownGraph[N]) KeepFirst(count int) {
	if g.dense == nil {
		g.table.KeepFirst(count)
		g.room = 0
	}
}

func (g *ownGraph[N]) Expand(tree *search.Tree, id int32) error {
	s := &g.space
	e := g.estimator
	from := g.Node(id)
	here := tree.LabelOf(id)
	edges := g.rawEdges(from, here.G, tree.Backward)
	if s.ChecksMetric && e.refutation(from, edges) != graph.None {
		s.DropMetric()
		s.Requeue(tree)
	}
	table := &g.table
	hashed := g.dense == nil
	if hashed {
		if len(table.Nodes)+len(edges) > min(g.room, len(tree.Records)) || len(edges) > len(g.hashes) {
			g.grow(tree, len(edges))
		}
		nodetable.HashAll(table, edges, g.hashes)
	}
	for i := range edges {
		edge := &edges[i]
		if !num.IsUsual(edge.Cost) && edge.Cost != 0 {
			if edge.Cost == num.Inf {
				continue
			}
			return invalidEdgeAt(from, *edge, tree.Backward)
		}
		to := graph.None
		var slot uint32
		if hashed {
			to, slot = table.Probe(&edge.To, g.hashes[i])
		}
		if n := edge.To; to == graph.None && hashed && n == n {
			to = table.Add(&edge.To, g.hashes[i], slot)
		} else {
			if to == graph.None { // it has an index, or holds a NaN
				var err error
				to, err = g.locate(edge.To, "node")
				if err != nil {
					return err
				}
			}
			if tree.HasAsGood(to, here.G+(edge.Cost+here.Carry)) {
				if s.ChecksTwins || tree.Records[to].Parent == id {
					s.NoteIdleEdge(tree, id, to, edge.Cost)
				}
				continue
			}
		}
		var h float64
		switch {
		case !s.Guided:
		case e.direct != nil:
			h = e.checked(edge.To, e.direct(edge.To, e.goals[0]))
		case s.ChecksMetric:
			h = e.measure(edge.To, e.positions[i])
		case e.request.Unguided:
			h = e.barrier(edge.To)
		default:
			h = e.ask(edge.To)
		}
		there := here.Plus(edge.Cost)
		if s.MustKeep(tree, to, edge.Cost, there.G-here.G) {
			s.KeepStep(tree, to, edge.Cost)
		}
		tree.Relax(to, id, there, search.Estimate{Cost: h})
	}
	return s.FinishExpansion(tree, id)
}

// grow prepares for so many more nodes.
func (g *ownGraph[N]) grow(tree *search.Tree, more int) {
	const usual = 128 // nodes in a short search
	g.table.MakeRoom(max(more, usual-len(g.table.Nodes)))
	g.room = g.table.Room
	tree.Cover(g.room)
	if more > len(g.hashes) {
		g.hashes = make([]uint32, 2*more)
	}
}

func invalidEdgeAt[N comparable](at N, e Edge[N], backward bool) error {
	if backward {
		return invalidEdge(e.To, at, e.Cost)
	}
	return invalidEdge(at, e.To, e.Cost)
}

// rawEdges asks the graph. The result may be the graph's own slice, so it is
// neither changed nor kept.
func (g *ownGraph[N]) rawEdges(n N, elapsed float64, backward bool) (edges []Edge[N]) {
	switch {
	case g.descent.isReplaying && g.descent.isNext(n) && !backward:
		edges = g.descent.replay()
	case g.function != nil:
		edges = g.function(g.edges, n)
	case backward:
		edges = g.back.AppendIncoming(g.edges, n)
	case g.timed != nil:
		edges = g.timed(g.edges, n, elapsed)
	default:
		edges = g.graph.AppendEdges(g.edges, n)
	}
	if len(edges) > cap(g.edges) {
		g.edges = make([]Edge[N], 0, 2*len(edges))
	}
	return edges
}

// checkedEdges is rawEdges, but refuses a bad cost. If an edge refutes the metric, it drops
// that, and its error is ErrMetricRefuted.
func (g *ownGraph[N]) checkedEdges(n N, elapsed float64, backward bool) ([]Edge[N], error) {
	edges := g.rawEdges(n, elapsed, backward)
	for i := range edges {
		if !(edges[i].Cost >= 0) {
			return nil, invalidEdgeAt(n, edges[i], backward)
		}
	}
	if !g.space.ChecksMetric {
		return edges, nil
	}
	if i := g.estimator.refutation(n, edges); i != graph.None {
		g.space.DropMetric()
		return nil, fmt.Errorf("the edge from %v to %v costs %v, less than the distance it spans, so %w",
			n, edges[i].To, edges[i].Cost, search.ErrMetricRefuted)
	}
	return edges, nil
}

func (g *ownGraph[N]) AppendOpen(dst []graph.Arc, id int32, backward bool) ([]graph.Arc, error) {
	edges, err := g.checkedEdges(g.Node(id), 0, backward)
	for _, edge := range edges {
		if edge.Cost == num.Inf {
			continue
		}
		to, err := g.locate(edge.To, "node")
		if err != nil {
			return dst, err
		}
		dst = append(dst, graph.Arc{Cost: edge.Cost, To: to})
	}
	return dst, err
}

func (g *ownGraph[N]) AppendKnown(dst []graph.Arc, id int32) []graph.Arc {
	for _, edge := range g.rawEdges(g.Node(id), 0, false) {
		if to := g.Find(edge.To); to != graph.None {
			dst = append(dst, graph.Arc{Cost: edge.Cost, To: to})
		}
	}
	return dst
}

func (g *ownGraph[N]) EdgeCost(at, other int32, elapsed float64, backward bool) float64 {
	return cheapestEdge(g.rawEdges(g.Node(at), elapsed, backward), g.Node(other))
}

func (g *ownGraph[N]) BeginLookBack(goals []graph.End) {
	g.behind.Reset()
	for _, goal := range goals {
		g.behind.Intern(g.Node(goal.ID))
	}
}

func (g *ownGraph[N]) LookBackFrom(i int) (known int, valid bool) {
	for _, edge := range g.rawEdges(g.behind.Nodes[i], 0, true) {
		if edge.Cost == num.Inf {
			continue
		}
		if !(edge.Cost >= 0) || holdsNaN(edge.To) {
			return 0, false
		}
		g.behind.Intern(edge.To)
	}
	return len(g.behind.Nodes), true
}

func (g *ownGraph[N]) FindLookedBack(i int) int32 { return g.Find(g.behind.Nodes[i]) }

func (g *ownGraph[N]) NumberLookedBack() int {
	for _, n := range g.behind.Nodes {
		g.locate(n, "node") // a bad index is for the search to report, if it ever comes there
	}
	return max(len(g.table.Nodes), len(g.claimed))
}
