package astar

import (
	"errors"
	"fmt"
)

// graphSpace searches a user's graph through its interface. It numbers nodes
// by hashing, or by the index of a Dense graph.
type graphSpace[N comparable] struct {
	guide *guide[N]
	graph Graph[N]
	back  Reversible[N] // set when searching against the edges
	dense *dense[N]

	table   nodeTable[N]
	indexed []claim[N] // by index, when dense
	search  uint64
	edges   []Edge[N]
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
	return r.needMeasure()
}

func (s *graphSpace[N]) release() {
	s.guide, s.graph, s.back, s.dense = nil, nil, nil, nil
	s.table.reset()
}

func (s *graphSpace[N]) screen(*ends) error               { return nil }
func (s *graphSpace[N]) traits() traits                   { return traits{basic: ownEdges} }
func (s *graphSpace[N]) engine(plan, *frontier) engine[N] { return s }

func (s *graphSpace[N]) locate(f *frontier, n N, role string) (int32, error) {
	if n != n {
		return none, fmt.Errorf("%w: %s %v holds a NaN, so it equals no node", ErrOutOfBounds, role, n)
	}
	return s.number(f, n, role)
}

// number returns the id of n, and gives it a record if it is new.
func (s *graphSpace[N]) number(f *frontier, n N, role string) (int32, error) {
	if s.dense == nil {
		id := s.table.intern(n)
		if int(id) >= len(f.records) {
			f.reserve(int(id) + 1)
		}
		return id, nil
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

func (s *graphSpace[N]) node(id int32) N {
	if s.dense != nil {
		return s.indexed[id].node
	}
	return s.table.nodes[id]
}

func (s *graphSpace[N]) estimate(id int32) float64   { return s.guide.ask(s.node(id)) }
func (s *graphSpace[N]) remoteness(id int32) float64 { return s.estimate(id) }

// edgesOf returns the edges to follow from a node, valid until the next call.
func (s *graphSpace[N]) edgesOf(n N) []Edge[N] {
	if s.back != nil {
		s.edges = s.back.AppendIncoming(s.edges[:0], n)
	} else {
		s.edges = s.graph.AppendEdges(s.edges[:0], n)
	}
	return s.edges
}

func (s *graphSpace[N]) invalidEdge(n N, e Edge[N]) error {
	if s.back != nil {
		return invalidEdge(e.To, n, e.Cost)
	}
	return invalidEdge(n, e.To, e.Cost)
}

func invalidEdge[N comparable](from, to N, cost float64) error {
	return fmt.Errorf("%w: the edge from %v to %v costs %v", ErrInvalidCost, from, to, cost)
}

func (s *graphSpace[N]) path(f *frontier, trail []int32) ([]N, float64) {
	nodes := nodesOf(s, trail)
	if !f.reopened {
		return nodes, f.records[trail[len(trail)-1]].g
	}
	cost := 0.0
	for i, to := range nodes[1:] {
		step := infinity
		for _, e := range s.edgesOf(nodes[i]) {
			if e.To == to {
				step = min(step, e.Cost)
			}
		}
		cost += step
	}
	return nodes, cost
}
