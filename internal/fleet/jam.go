package fleet

import (
	"context"
	"math"
	"slices"

	"github.com/astar/astar/internal/graph"
)

// This file solves one area of a rescue, by the fleet's complete search (solve.go).
// If that takes too long, the units are put in order by swaps (swaps.go).

// A jam is a copy of an area and its units. It shares nothing with the crowd but the numbers of the nodes.
type jam struct {
	passages   []passage
	needed     []journey // which must be made; the leader's is first
	bystanders []journey // which may end anywhere
	effort
}

type passage struct {
	from int32
	exit
}

type journey struct{ start, goal int32 }

// An effort is what may be spent on a jam.
type effort struct {
	seed        uint64
	leastMoves  int // joint moves to try, however little work is left
	work        int
	workOnSwaps int
}

// An outcome has the routes of a jam's units, or nil.
type outcome struct {
	routes    [][]int32
	hadRivals bool   // a unit besides the leader had to reach its goal
	left      effort // for a larger area
}

func (j *jam) equal(other *jam) bool {
	return j.effort == other.effort && slices.Equal(j.passages, other.passages) &&
		slices.Equal(j.needed, other.needed) && slices.Equal(j.bystanders, other.bystanders)
}

// solve spends up to half of each kind of work.
func (j *jam) solve(ctx context.Context) outcome {
	s := j.jointSearch(ctx)
	s.random.Seed(j.seed, 0)
	result := outcome{hadRivals: s.needed > 1, left: j.effort}
	perMove := len(s.units) + overhead
	routes, err := s.solveWithin(max(j.work/2/perMove, j.leastMoves))
	result.left.work -= s.expanded * perMove
	if err != nil {
		var spent int
		routes, spent = s.solveBySwaps(j.workOnSwaps / 2)
		result.left.workOnSwaps -= spent
	}
	for _, route := range routes {
		for tick, node := range route {
			route[tick] = s.roadmap.ids[node]
		}
	}
	result.routes = routes
	return result
}

// jointSearch makes a bystander of any unit whose goal cannot be reached within the area.
func (j *jam) jointSearch(ctx context.Context) *jointSearch {
	m := j.roadmap(ctx)
	var needed, others []*unit
	for k, trip := range slices.Concat(j.needed, j.bystanders) {
		start := m.number(trip.start)
		u := newUnit(m, start, m.number(trip.goal))
		switch {
		case u.distance(start) == unreachable:
			others = append(others, newUnit(m, start, start))
		case k < len(j.needed):
			needed = append(needed, u)
		default:
			others = append(others, u)
		}
	}
	return newJointSearch(m, slices.Concat(needed, others), len(needed))
}

// roadmap treats the area as a graph of its own.
func (j *jam) roadmap(ctx context.Context) *roadmap {
	forward := map[int32][]graph.Arc{}
	backward := map[int32][]graph.Arc{}
	crossed := map[diagonal]diagonal{}
	for _, p := range j.passages {
		forward[p.from] = append(forward[p.from], graph.Arc{To: p.to, Cost: p.cost})
		backward[p.to] = append(backward[p.to], graph.Arc{To: p.from, Cost: p.cost})
		crossed[diagonal{p.from, p.to}] = p.crosses
	}
	arcs := func(dst []graph.Arc, node int32, isBackward bool) ([]graph.Arc, error) {
		if isBackward {
			return append(dst, backward[node]...), nil
		}
		return append(dst, forward[node]...), nil
	}
	return newRoadmap(ctx, arcs, func(from, to int32) (a, b int32) {
		other := crossed[diagonal{from, to}]
		return other.a, other.b
	})
}

// solveWithin is solve for a search in which some units may have no goal to reach.
func (s *jointSearch) solveWithin(maxExpanded int) ([][]int32, error) {
	if s.needed == len(s.units) {
		return s.solve(maxExpanded)
	}
	last, err := s.run(maxExpanded, math.MaxInt)
	if err != nil {
		return nil, err
	}
	return s.routesTo(last), nil
}
