package astar

import (
	"cmp"
	"fmt"
	"math"
)

// networkSpace searches a Network on its flat arrays.
type networkSpace[N comparable] struct {
	network *Network[N]
	edges   *adjacency
	guide   *guide[N]
	scaled  *scaledMetric[N] // set if the guide is a metric
	goals   []int32

	followRoads bool
}

// maxRoad bounds the nodes that one expansion follows without queueing.
const maxRoad = 64

func (s *networkSpace[N]) bind(r *request[N], n *Network[N]) (err error) {
	*s = networkSpace[N]{network: n, edges: &n.out, guide: &r.guide}
	if r.backward {
		s.edges = &n.in
	}
	if r.guide.kind == byMetric {
		s.scaled, err = n.scaleMetric(&r.guide)
	}
	return cmp.Or(r.needMeasure(), err)
}

func (s *networkSpace[N]) screen(e *ends) error {
	s.goals = e.goals
	return nil
}

func (s *networkSpace[N]) traits() traits {
	return traits{basic: nodeByNode, consistent: s.guide.kind != byUser}
}

func (s *networkSpace[N]) engine(p plan, _ *frontier) engine[N] {
	s.followRoads = p.engine == followingRoads
	return s
}

func (s *networkSpace[N]) locate(_ *frontier, n N, role string) (int32, error) {
	id := s.network.number(n)
	if id == none {
		return none, fmt.Errorf("%w: %s %v is an unknown node, not in the network", ErrOutOfBounds, role, n)
	}
	return id, nil
}

func (s *networkSpace[N]) node(id int32) N             { return s.network.table.nodes[id] }
func (s *networkSpace[N]) remoteness(id int32) float64 { return s.estimate(id) }

func (s *networkSpace[N]) estimate(id int32) float64 {
	switch s.guide.kind {
	case byUser:
		return s.guide.ask(s.node(id))
	case noGoal, byDefault:
		return 0
	}
	least := infinity
	for _, goal := range s.goals {
		var h float64
		if m := s.scaled; m != nil {
			h = min(m.scale*m.metric.between(m.places[id], m.places[goal]), math.MaxFloat64)
		} else {
			h = s.guide.landmarks.boundIfKnown(id, goal)
		}
		if h < least {
			least = h
		}
	}
	return least
}

func (s *networkSpace[N]) expand(f *frontier, id int32) error {
	base := f.records[id].g
	for _, a := range s.edges.of(id) {
		if g := base + a.cost; a.cost < infinity && f.improves(a.to, g) {
			if s.followRoads {
				s.follow(f, id, a.to, g)
			} else {
				f.relax(a.to, id, anyDirection, g, s.estimate(a.to))
			}
		}
	}
	return s.guide.fault
}

// follow expands nodes at once for as long as each has a single way on, and
// queues the first that offers a choice. Most nodes of a road map are only
// bends, and so are spared both the estimate and the queue.
func (s *networkSpace[N]) follow(f *frontier, from, id int32, g float64) {
	goal, stopAt := s.goals[0], min(f.expanded+maxRoad, f.maxExpanded)
	for id != goal && g <= f.budget && f.expanded < stopAt {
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
		f.passThrough(id, from, g)
		f.expanded++
		from, id, g = id, next.to, g+next.cost
		if next.cost == infinity || !f.improves(id, g) {
			return
		}
	}
	f.relax(id, from, anyDirection, g, s.estimate(id))
}

func (s *networkSpace[N]) path(_ *frontier, trail []int32) ([]N, float64) {
	nodes, cost := make([]N, len(trail)), 0.0
	for i, id := range trail {
		nodes[i] = s.node(id)
		if i > 0 {
			cost += s.edges.cheapest(trail[i-1], id)
		}
	}
	return nodes, cost
}
