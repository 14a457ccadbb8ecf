package astar

import (
	"fmt"
	"math"
)

// networkSpace searches a Network on its flat arrays.
type networkSpace[N comparable] struct {
	r *run[N]
	networkSetup[N]
}

type networkSetup[N comparable] struct {
	network *Network[N]
	edges   *adjacency

	// The estimate comes from one of these, or else from the user.
	fit       *metricFit[N]
	landmarks *landmarkTable

	followRoads bool
}

// maxRoad bounds the nodes that one expansion follows without queueing.
const maxRoad = 64

func (s *networkSpace[N]) prepare(r *run[N], n *Network[N]) (err error) {
	s.r, s.networkSetup = r, networkSetup[N]{network: n, edges: &n.out}
	if r.backward {
		s.edges = &n.in
	}
	if err := r.needHeuristic(); err != nil {
		return err
	}
	if err := r.enter(s); err != nil {
		return err
	}
	if l, ok := r.Heuristic.(*Landmarks[N]); ok {
		r.Heuristic = nil
		if !l.Stale() {
			s.landmarks = &l.table
		}
	} else if s.fit, err = n.fit(r.Heuristic); err != nil {
		return err
	}
	if custom := s.fit == nil && (r.Heuristic != nil || r.goalEstimate != nil); !custom {
		r.trustHeuristic()
		s.followRoads = r.maySkip() && !r.Closest && r.weight == 1
	}
	return nil
}

func (s *networkSpace[N]) locate(n N, role string) (int32, error) {
	id := s.network.number(n)
	if id == none {
		return none, fmt.Errorf("%w: %s %v is an unknown node, not in the network", ErrOutOfBounds, role, n)
	}
	return id, nil
}

func (s *networkSpace[N]) node(id int32) N             { return s.network.table.nodes[id] }
func (s *networkSpace[N]) remoteness(id int32) float64 { return s.estimate(id) }

func (s *networkSpace[N]) estimate(id int32) float64 {
	if s.fit == nil && s.landmarks == nil {
		return s.r.askHeuristic(s.node(id))
	}
	least := infinity
	for _, goal := range s.r.goalIDs {
		var h float64
		if f := s.fit; f != nil {
			h = min(f.scale*f.metric.between(f.places[id], f.places[goal]), math.MaxFloat64)
		} else {
			h = s.landmarks.boundIfKnown(id, goal)
		}
		if h < least {
			least = h
		}
	}
	return least
}

func (s *networkSpace[N]) expand(id int32) {
	r := s.r
	base := r.records[id].g
	for _, a := range s.edges.of(id) {
		if g := base + a.cost; a.cost < infinity && r.improves(a.to, g) {
			if s.followRoads {
				s.follow(id, a.to, g)
			} else {
				r.relax(a.to, id, anyDirection, g, s.estimate(a.to))
			}
		}
	}
}

// follow expands nodes at once for as long as each has a single way on, and
// queues the first that offers a choice. Most nodes of a road map are only
// bends, and so are spared both the estimate and the queue.
func (s *networkSpace[N]) follow(from, id int32, g float64) {
	r := s.r
	goal, stopAt := r.goalIDs[0], r.expanded+maxRoad
	if r.MaxExpanded != 0 {
		stopAt = min(stopAt, r.MaxExpanded)
	}
	for id != goal && g <= r.budget && r.expanded < stopAt {
		arcs := s.edges.of(id)
		if len(arcs) == 0 || len(arcs) > 2 {
			break
		}
		next, other := arcs[0], arcs[len(arcs)-1]
		if next.to == from {
			next, other = other, next
		}
		if len(arcs) == 2 && other.to != from {
			break
		}
		r.passThrough(id, from, g)
		r.expanded++
		from, id, g = id, next.to, g+next.cost
		if next.cost == infinity || !r.improves(id, g) {
			return
		}
	}
	r.relax(id, from, anyDirection, g, s.estimate(id))
}

func (s *networkSpace[N]) path(trail []int32) ([]N, float64) {
	nodes, cost := make([]N, len(trail)), 0.0
	for i, id := range trail {
		nodes[i] = s.node(id)
		if i > 0 {
			cost += s.edges.cheapest(trail[i-1], id)
		}
	}
	return nodes, cost
}
