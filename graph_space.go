package astar

import (
	"errors"
	"fmt"
	"slices"
)

// graphSpace searches a user's graph through its interface. It numbers nodes
// by hashing, or by the index of a Dense graph.
type graphSpace[N comparable] struct {
	guide *guide[N]
	graph Graph[N]
	back  Reversible[N] // set when searching against the edges
	dense *dense[N]

	table      nodeTable[N]
	indexed    []claim[N] // by index, when dense
	search     uint64
	edges      []Edge[N]
	neighbours []int32
}

// A claim is the node that took an index, and in which search.
type claim[N comparable] struct {
	node   N
	search uint64
}

func (s *graphSpace[N]) bind(r *request[N], g Graph[N], d *dense[N]) error {
	s.release()
	s.guide, s.graph, s.dense = &r.guide, g, d
	if d != nil {
		s.indexed = extend(s.indexed, d.count)
		s.search++
	}
	if r.backward {
		var ok bool
		if s.back, ok = g.(Reversible[N]); !ok {
			return errors.New("astar: FieldTo needs a Grid, a Network or a Reversible graph")
		}
	}
	if host, ok := g.(metricHost[N]); ok && r.guide.host == nil && historyOf(g) != nil {
		r.guide.host = host
	}
	return r.needMeasure()
}

func (s *graphSpace[N]) release() {
	s.guide, s.graph, s.back, s.dense = nil, nil, nil, nil
	s.table.reset()
}

func (s *graphSpace[N]) dropCutOff(_ pace, nodes []end) ([]end, error) { return nodes, nil }

func (s *graphSpace[N]) screen(*ends) error { return nil }

func (s *graphSpace[N]) survey(p pace, e *ends, _ setback) (_ traits, err error) {
	if g := s.guide; g.place != nil && len(e.starts) > 0 {
		if g.kind == byMetric && g.host != nil {
			err = g.host.fitMetric(p, g)
		}
		g.lightBeacons(s.node(e.starts[0].id))
	}
	return traits{basic: ownEdges}, err
}

func (s *graphSpace[N]) engine(pace, *plan, *frontier) (engine[N], error) { return s, nil }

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
	case s.indexed[i].search != s.search:
		s.indexed[i] = claim[N]{n, s.search}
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

func (s *graphSpace[N]) rawEdges(n N) []Edge[N] {
	if s.back != nil {
		s.edges = s.back.AppendIncoming(s.edges[:0], n)
	} else {
		s.edges = s.graph.AppendEdges(s.edges[:0], n)
	}
	return s.edges
}

// edgesOf returns the open edges to follow from a node, valid until the next
// call. It holds their costs, and any metric, to account.
func (s *graphSpace[N]) edgesOf(n N) ([]Edge[N], error) {
	edges, anyClosed := s.rawEdges(n), false
	for i := range edges {
		if cost := edges[i].Cost; uint64(rank(cost)) >= uint64(rank(infinity)) { // rare
			if !(cost >= 0) && s.back != nil {
				return nil, invalidEdge(edges[i].To, n, cost)
			} else if !(cost >= 0) {
				return nil, invalidEdge(n, edges[i].To, cost)
			}
			anyClosed = true
		}
	}
	if anyClosed {
		edges = slices.DeleteFunc(edges, func(e Edge[N]) bool { return e.Cost == infinity })
	}
	if g := s.guide; g.kind == byMetric && !g.silent {
		if _, refuted := g.refutation(n, edges); refuted {
			return nil, metricRefuted
		}
	}
	return edges, nil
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

func invalidEdge[N comparable](from, to N, cost float64) error {
	return fmt.Errorf("%w: the edge from %v to %v costs %v", ErrInvalidCost, from, to, cost)
}

func (s *graphSpace[N]) path(f *frontier, trail []int32) ([]N, float64, error) {
	nodes, last := nodesOf(s, trail), trail[len(trail)-1]
	if !f.unsettled {
		return nodes, f.records[last].g, nil
	}
	cost := f.records[trail[0]].g
	for i, to := range nodes[1:] {
		step := infinity
		for _, e := range s.rawEdges(nodes[i]) {
			if e.To == to {
				step = min(step, e.Cost)
			}
		}
		cost += step
	}
	return nodes, cost, nil
}
