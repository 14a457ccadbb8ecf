package astar

import (
	"errors"
	"fmt"
	"slices"
)

// This file is the engine for a graph of the user's.

// Dense returns g as a graph that is searched on flat arrays, without hashing.
// The function index gives each node its own number in [0, size); a search
// that meets a number out of range or shared by two nodes returns an error.
func Dense[N comparable](g Graph[N], size int, index func(N) int) Graph[N] {
	return &dense[N]{g, size, index}
}

type dense[N comparable] struct {
	Graph[N]
	count int
	index func(N) int
}

func (d *dense[N]) edits() *editLog { return logOf(d.Graph) }

func (d *dense[N]) size() int {
	if d.count < 0 || d.count > maxCells {
		return 0 // refused by bind
	}
	return d.count
}

// graphSpace searches a user's graph through its interface. It numbers nodes
// by hashing, or by the index of a Dense graph.
type graphSpace[N comparable] struct {
	estimator[N]
	graph Graph[N]
	back  Reversible[N] // set when searching against the edges
	dense *dense[N]
	ends  *ends

	table   nodeTable[N]
	claims  []claim[N] // by index, when dense
	claimed []int32    // the indices taken

	edges      []Edge[N] // always empty: room for the graph to append to
	neighbours []int32
}

// A claim is the node that took an index.
type claim[N comparable] struct {
	node  N
	taken bool
}

// errMetricRefuted says that an edge costs less than the metric allows, so that
// every estimate so far is in doubt. It never reaches the user.
var errMetricRefuted = errors.New("metric refuted")

// bind takes a graph, and d too if that is its numbering.
func (s *graphSpace[N]) bind(r *request[N], e *ends, g Graph[N], d *dense[N]) error {
	s.estimator.bind(r)
	s.ends = e
	s.graph = g
	s.dense = d
	if d != nil {
		if d.index == nil || d.size() == 0 {
			return fmt.Errorf("astar: Dense needs an index function and a size from 1 to %d, not %d", maxCells, d.count)
		}
		s.claims = extend(s.claims, d.count)
	}
	if r.backward {
		back, ok := g.(Reversible[N])
		if !ok {
			return errors.New("astar: FieldTo needs a Grid, a Network or a Reversible graph")
		}
		s.back = back
	}
	return nil
}

func (s *graphSpace[N]) release() {
	s.estimator.bind(nil)
	s.graph = nil
	s.back = nil
	s.dense = nil
	s.table.reset()
	for _, id := range s.claimed {
		s.claims[id] = claim[N]{}
	}
	s.claimed = s.claimed[:0]
	s.edges = wipe(s.edges)
}

func (s *graphSpace[N]) size() int {
	if s.dense != nil {
		return s.dense.count
	}
	return len(s.table.nodes)
}

func (s *graphSpace[N]) node(id int32) N {
	if s.dense != nil {
		return s.claims[id].node
	}
	return s.table.nodes[id]
}

func (s *graphSpace[N]) locate(n N, role string) (int32, error) {
	if n != n {
		return none, notANode(n, role)
	}
	if s.dense == nil {
		return s.table.intern(n), nil
	}
	i := s.dense.index(n)
	switch {
	case i < 0 || i >= s.dense.count:
		return none, fmt.Errorf("%w: %s %v has index %d, outside [0, %d)", ErrOutOfBounds, role, n, i, s.dense.count)
	case !s.claims[i].taken:
		s.claims[i] = claim[N]{n, true}
		s.claimed = append(s.claimed, int32(i))
	case s.claims[i].node != n:
		return none, fmt.Errorf("astar: nodes %v and %v share index %d", s.claims[i].node, n, i)
	}
	return int32(i), nil
}

func notANode[N comparable](n N, role string) error {
	return fmt.Errorf("%w: %s %v holds a NaN, so it equals no node", ErrOutOfBounds, role, n)
}

// locateAll returns the number of the node at the end of each edge. Doing them
// together lets their cache misses overlap.
func (s *graphSpace[N]) locateAll(edges []Edge[N]) ([]int32, error) {
	s.neighbours = extend(s.neighbours, len(edges))
	ids := s.neighbours[:len(edges)]
	done := 0
	if s.dense == nil {
		done = s.table.internAll(edges, ids)
	}
	for i := done; i < len(edges); i++ {
		id, err := s.locate(edges[i].To, "node")
		if err != nil {
			return nil, err
		}
		ids[i] = id
	}
	return ids, nil
}

func (s *graphSpace[N]) screen() error { return nil }

// survey aims any metric. One that belongs to a Grid or Network, or is used on a
// type that embeds one, starts from that one's scale.
func (s *graphSpace[N]) survey(c checkpoint) (traits, error) {
	g := &s.request.guide
	if g.positionOf == nil || len(s.ends.starts) == 0 {
		return traits{basic: ownEdges}, nil
	}
	host := g.host
	if embedded, ok := s.graph.(metricHost[N]); ok && host == nil && logOf(s.graph) != nil {
		host = embedded
	}
	fitted := g.unscaled()
	if g.kind == byMetric && host != nil {
		scaled, err := host.fitMetric(c, g)
		if err != nil {
			return traits{}, err
		}
		fitted = scaled
	}
	s.aimMetric(fitted, s.node(s.ends.starts[0].id))
	return traits{basic: ownEdges}, nil
}

func (s *graphSpace[N]) dropCutOff(_ checkpoint, nodes []end) ([]end, error) { return nodes, nil }

func (s *graphSpace[N]) engine(_ checkpoint, p *plan, _ *searchTree) (engine[N], error) {
	s.unguided = p.unguided
	return s, nil
}

func (s *graphSpace[N]) estimate(id int32) estimate  { return estimate{cost: s.ask(s.node(id))} }
func (s *graphSpace[N]) remoteness(id int32) float64 { return s.remotenessOf(s.node(id)) }

func (s *graphSpace[N]) expand(tree *searchTree, id int32) error {
	edges, err := s.edgesOf(s.node(id))
	if err == errMetricRefuted {
		s.requeue(tree)
	} else if err != nil {
		return err
	}
	neighbours, err := s.locateAll(edges)
	if err != nil {
		return err
	}
	tree.cover(s.size())
	here := tree.labelOf(id)
	for i, to := range neighbours {
		if there := here.plus(edges[i].Cost); tree.improves(to, there.g) {
			tree.resum = tree.resum || there.carry != 0
			tree.relax(to, id, there, estimate{cost: s.ask(edges[i].To)})
		}
	}
	return s.invalid
}

// requeue orders the open nodes by g alone, once the metric has been dropped.
func (s *graphSpace[N]) requeue(tree *searchTree) {
	tree.queue.drain()
	push := func(id int32) {
		if tree.isOpen(id) {
			tree.queue.push(id, tree.records[id].g, 0)
		}
	}
	for id := range s.table.nodes {
		push(int32(id))
	}
	for _, id := range s.claimed {
		push(id)
	}
}

// rawEdges asks the graph. The result may be the graph's own slice, so it is
// neither changed nor kept.
func (s *graphSpace[N]) rawEdges(n N) (edges []Edge[N]) {
	if s.back != nil {
		edges = s.back.AppendIncoming(s.edges, n)
	} else {
		edges = s.graph.AppendEdges(s.edges, n)
	}
	if len(edges) > cap(s.edges) {
		s.edges = make([]Edge[N], 0, 2*len(edges))
	}
	return edges
}

// edgesOf returns the open edges to follow from a node, valid until the next call.
// If one refutes the metric, it drops that, and returns errMetricRefuted too.
func (s *graphSpace[N]) edgesOf(n N) ([]Edge[N], error) {
	edges := s.rawEdges(n)
	for i := range edges {
		// One comparison finds +Inf, NaN and all that is negative.
		if uint64(orderedBits(edges[i].Cost)) >= uint64(orderedBits(infinity)) {
			open, err := s.openOnly(n, edges)
			if err != nil {
				return nil, err
			}
			edges = open
			break
		}
	}
	if s.request.guide.kind != byMetric || s.unguided {
		return edges, nil
	}
	if _, refuted := s.refutation(n, edges); refuted {
		s.unguided = true
		return edges, errMetricRefuted
	}
	return edges, nil
}

// openOnly drops the closed edges, and refuses a bad cost.
func (s *graphSpace[N]) openOnly(n N, edges []Edge[N]) ([]Edge[N], error) {
	for _, e := range edges {
		switch {
		case e.Cost >= 0:
		case s.back != nil:
			return nil, invalidEdge(e.To, n, e.Cost)
		default:
			return nil, invalidEdge(n, e.To, e.Cost)
		}
	}
	return slices.DeleteFunc(append(s.edges, edges...), func(e Edge[N]) bool { return e.Cost == infinity }), nil
}

func (s *graphSpace[N]) appendArcs(dst []arc, id int32) ([]arc, error) {
	edges, err := s.edgesOf(s.node(id))
	if err != nil {
		return dst, err
	}
	ids, err := s.locateAll(edges)
	for i, to := range ids {
		dst = append(dst, arc{cost: edges[i].Cost, to: to})
	}
	return dst, err
}

func (s *graphSpace[N]) path(tree *searchTree, trail []int32) ([]N, float64, error) {
	nodes := nodesOf(s, trail)
	if !tree.resum {
		return nodes, tree.records[trail[len(trail)-1]].g, nil
	}
	cost := tree.records[trail[0]].g
	for i, to := range nodes[1:] {
		cost += cheapestEdge(s.rawEdges(nodes[i]), to)
	}
	return nodes, cost, nil
}
