package astar

import (
	"errors"
	"fmt"
)

// graphSpace searches a user's graph through its interface. It numbers nodes
// by hashing, or by the index of a Dense graph.
type graphSpace[N comparable] struct {
	r     *run[N]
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

func (s *graphSpace[N]) prepare(r *run[N], g Graph[N], d *dense[N]) error {
	s.release()
	s.r, s.graph, s.dense = r, g, d
	if d != nil {
		if d.index == nil || d.size() == 0 {
			return fmt.Errorf("astar: Dense needs an index function and a size from 1 to %d, not %d", maxCells, d.count)
		}
		s.indexed = extend(s.indexed, d.count)
		s.search++
	}
	if r.backward {
		var ok bool
		if s.back, ok = g.(Reversible[N]); !ok {
			return errors.New("astar: FieldTo needs a Grid, a Network or a Reversible graph")
		}
	}
	if err := r.needHeuristic(); err != nil {
		return err
	}
	return r.enter(s)
}

func (s *graphSpace[N]) release() {
	s.graph, s.back, s.dense = nil, nil, nil
	s.table.reset()
}

func (s *graphSpace[N]) locate(n N, role string) (int32, error) {
	if n != n {
		return none, fmt.Errorf("%w: %s %v holds a NaN, so it equals no node", ErrOutOfBounds, role, n)
	}
	id := s.number(n, role)
	return id, s.r.fault
}

// number returns the id of n, or none after a fault.
func (s *graphSpace[N]) number(n N, role string) int32 {
	r := s.r
	if s.dense == nil {
		id := s.table.intern(n)
		if int(id) >= len(r.records) {
			r.reserve(int(id) + 1)
		}
		return id
	}
	i := s.dense.index(n)
	switch {
	case i < 0 || i >= s.dense.count:
		r.fail(fmt.Errorf("%w: %s %v has index %d, outside [0, %d)", ErrOutOfBounds, role, n, i, s.dense.count))
		return none
	case s.indexed[i].search != s.search:
		s.indexed[i] = claim[N]{n, s.search}
	case s.indexed[i].node != n:
		r.fail(fmt.Errorf("astar: nodes %v and %v share index %d", s.indexed[i].node, n, i))
		return none
	}
	return int32(i)
}

func (s *graphSpace[N]) node(id int32) N {
	if s.dense != nil {
		return s.indexed[id].node
	}
	return s.table.nodes[id]
}

func (s *graphSpace[N]) estimate(id int32) float64   { return s.r.askHeuristic(s.node(id)) }
func (s *graphSpace[N]) remoteness(id int32) float64 { return s.estimate(id) }

func (s *graphSpace[N]) expand(id int32) {
	r, from := s.r, s.node(id)
	base := r.records[id].g
	if s.back != nil {
		s.edges = s.back.AppendIncoming(s.edges[:0], from)
	} else {
		s.edges = s.graph.AppendEdges(s.edges[:0], from)
	}
	for _, e := range s.edges {
		if !(e.Cost >= 0) {
			if r.backward {
				from, e.To = e.To, from
			}
			r.fail(invalidEdge(from, e.To, e.Cost))
			return
		}
		if e.Cost == infinity {
			continue
		}
		to := s.number(e.To, "node")
		if g := base + e.Cost; to != none && r.improves(to, g) {
			r.relax(to, id, anyDirection, g, r.askHeuristic(e.To))
		}
	}
}

func invalidEdge[N comparable](from, to N, cost float64) error {
	return fmt.Errorf("%w: the edge from %v to %v costs %v", ErrInvalidCost, from, to, cost)
}

func (s *graphSpace[N]) path(trail []int32) ([]N, float64) {
	nodes := s.r.nodesOf(trail)
	if !s.r.closedBetter {
		return nodes, s.r.records[trail[len(trail)-1]].g
	}
	cost := 0.0
	for i, to := range nodes[1:] {
		step := infinity
		s.edges = s.graph.AppendEdges(s.edges[:0], nodes[i])
		for _, e := range s.edges {
			if e.To == to {
				step = min(step, e.Cost)
			}
		}
		cost += step
	}
	return nodes, cost
}
