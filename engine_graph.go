package astar

import (
	"errors"
	"fmt"
	"slices"
)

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

func (d *dense[N]) is(g Graph[N]) bool { return g == Graph[N](d) }

func (d *dense[N]) edits() *editLog { return logOf(d.Graph) }

func (d *dense[N]) space(scratch *spaces[N], r *request[N]) (space[N], error) {
	if d.index == nil || d.size() == 0 {
		return nil, fmt.Errorf("astar: Dense needs an index function and a size from 1 to %d, not %d", maxCells, d.count)
	}
	return &scratch.graph, scratch.graph.bind(r, d.Graph, d)
}

func (d *dense[N]) size() int {
	if d.count < 0 || d.count > maxCells {
		return 0 // refused by space
	}
	return d.count
}

func (d *dense[N]) reversible() bool {
	_, ok := d.Graph.(Reversible[N])
	return ok
}

// graphSpace searches a user's graph through its interface. It numbers nodes
// by hashing, or by the index of a Dense graph.
type graphSpace[N comparable] struct {
	guide *guide[N]
	graph Graph[N]
	back  Reversible[N] // set when searching against the edges
	dense *dense[N]

	table      nodeTable[N]
	indexed    []claim[N] // by index, when dense
	claimed    []int32    // the indices taken
	edges      []Edge[N]
	neighbours []int32
}

// A claim is the node that took an index.
type claim[N comparable] struct {
	node  N
	taken bool
}

func (s *graphSpace[N]) bind(r *request[N], g Graph[N], d *dense[N]) error {
	s.release()
	s.guide, s.graph, s.dense = &r.guide, g, d
	if d != nil {
		s.indexed = extend(s.indexed, d.count)
	}
	if r.backward {
		var ok bool
		if s.back, ok = g.(Reversible[N]); !ok {
			return errors.New("astar: FieldTo needs a Grid, a Network or a Reversible graph")
		}
	}
	if host, ok := g.(metricHost[N]); ok && r.guide.host == nil && logOf(g) != nil {
		r.guide.host = host
	}
	return r.needMeasure()
}

func (s *graphSpace[N]) release() {
	s.guide, s.graph, s.back, s.dense = nil, nil, nil, nil
	s.table.reset()
	for _, id := range s.claimed {
		s.indexed[id] = claim[N]{}
	}
	s.claimed, s.edges = s.claimed[:0], wipe(s.edges)
}

func (s *graphSpace[N]) dropCutOff(_ checkpoint, nodes []end) ([]end, error) { return nodes, nil }

func (s *graphSpace[N]) screen(*ends) error { return nil }

func (s *graphSpace[N]) survey(p checkpoint, e *ends, _ setback) (_ traits, err error) {
	if g := s.guide; g.place != nil && len(e.starts) > 0 {
		if g.kind == byMetric && g.host != nil {
			err = g.host.fitMetric(p, g)
		}
		g.lightBeacons(s.node(e.starts[0].id))
	}
	return traits{basic: ownEdges}, err
}

func (s *graphSpace[N]) engine(checkpoint, *plan, *frontier) (engine[N], error) { return s, nil }

func (s *graphSpace[N]) size() int {
	if s.dense != nil {
		return s.dense.count
	}
	return len(s.table.nodes)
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
	case !s.indexed[i].taken:
		s.indexed[i] = claim[N]{n, true}
		s.claimed = append(s.claimed, int32(i))
	case s.indexed[i].node != n:
		return none, fmt.Errorf("astar: nodes %v and %v share index %d", s.indexed[i].node, n, i)
	}
	return int32(i), nil
}

// numberEnds returns the number of the node at the end of each edge. Doing them
// together lets their cache misses overlap.
func (s *graphSpace[N]) numberEnds(edges []Edge[N]) (ids []int32, err error) {
	s.neighbours = extend(s.neighbours, len(edges))
	ids = s.neighbours[:len(edges)]
	done := 0
	if s.dense == nil {
		done = s.table.internAll(edges, ids)
	}
	for i := done; i < len(edges); i++ {
		if ids[i], err = s.locate(edges[i].To, "node"); err != nil {
			return nil, err
		}
	}
	return ids, nil
}

func (s *graphSpace[N]) node(id int32) N {
	if s.dense != nil {
		return s.indexed[id].node
	}
	return s.table.nodes[id]
}

func (s *graphSpace[N]) estimate(id int32) estimate  { return estimate{cost: s.guide.ask(s.node(id))} }
func (s *graphSpace[N]) remoteness(id int32) float64 { return s.guide.remoteness(s.node(id)) }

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

// edgesOf returns the open edges to follow from a node, valid until the next
// call. It holds their costs, and any metric, to account.
func (s *graphSpace[N]) edgesOf(n N) ([]Edge[N], error) {
	edges, anyClosed := s.rawEdges(n), false
	for i := range edges {
		if cost := edges[i].Cost; uint64(orderedBits(cost)) >= uint64(orderedBits(infinity)) { // rare
			if !(cost >= 0) && s.back != nil {
				return nil, invalidEdge(edges[i].To, n, cost)
			} else if !(cost >= 0) {
				return nil, invalidEdge(n, edges[i].To, cost)
			}
			anyClosed = true
		}
	}
	if anyClosed {
		edges = slices.DeleteFunc(append(s.edges, edges...), func(e Edge[N]) bool { return e.Cost == infinity })
	}
	if g := s.guide; g.kind == byMetric && !g.silent {
		if _, refuted := g.refutation(n, edges); refuted {
			return edges, metricRefuted
		}
	}
	return edges, nil
}

// dropMetric lets the search go on without a metric that an edge has refuted.
func (s *graphSpace[N]) dropMetric(f *frontier) {
	s.guide.silent = true
	f.queue.drain()
	requeue := func(id int32) {
		if int(id) < len(f.records) && f.seen(id) && f.records[id].state() == open {
			f.queue.push(id, f.records[id].g, 0)
		}
	}
	for id := range s.table.nodes {
		requeue(int32(id))
	}
	for _, id := range s.claimed {
		requeue(id)
	}
}

func (s *graphSpace[N]) appendArcs(dst []arc, id int32) ([]arc, error) {
	edges, err := s.edgesOf(s.node(id))
	if err != nil {
		return dst, err
	}
	ids, err := s.numberEnds(edges)
	for i, to := range ids {
		dst = append(dst, arc{cost: edges[i].Cost, to: to})
	}
	return dst, err
}

func notANode[N comparable](n N, role string) error {
	return fmt.Errorf("%w: %s %v holds a NaN, so it equals no node", ErrOutOfBounds, role, n)
}

func (s *graphSpace[N]) path(f *frontier, trail []int32) ([]N, float64, error) {
	nodes, last := nodesOf(s, trail), trail[len(trail)-1]
	if !f.unsettled {
		return nodes, f.records[last].g, nil
	}
	cost := f.records[trail[0]].g
	for i, to := range nodes[1:] {
		cost += cheapestEdge(s.rawEdges(nodes[i]), to)
	}
	return nodes, cost, nil
}
