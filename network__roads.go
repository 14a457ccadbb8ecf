package astar

import (
	"cmp"
	"math"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// A roadEngine steps along each edge, and may pass through the nodes that offer no choice.
type roadEngine struct {
	*networkSpace
	followsRoads bool
}

func (s *roadEngine) applies() bool {
	r := s.request
	aimed := r.goalCount > 0 && r.guide.Kind != estimate.ByUser && r.weight == 1 && !r.closest
	return !s.followsRoads || aimed && !r.goesNodeByNode() && !(r.fellBack && r.counted())
}

// failed is true if following roads, which breaks ties otherwise, has missed a limit that Plain may meet.
func (s *roadEngine) failed(_ *searchTree, o outcome) bool {
	return s.followsRoads && o.limited && s.request.counted()
}

func (s *roadEngine) adjust(p *policy) {
	r := s.request
	// The hierarchy guides a search that it cannot answer.
	wanted := !r.plain && (r.fellBack || r.job == everyRoute) && r.goalCount > 0
	s.byPotentials = wanted && s.inHierarchy && !s.network.sumsMayOverflow() && r.guide.Kind != estimate.ByUser && !r.closest && !r.counted()
	if s.byPotentials {
		p.neverReopens = false
	} else if r.guide.Kind == estimate.ByDefault || r.unguided {
		p.unguided = true
	}
}

func (s *roadEngine) prepare(c task.Checkpoint, tree *searchTree) (expander, error) {
	r := s.request
	s.upstream.Reset()
	s.lookBackAt = math.MaxInt
	if len(r.goals) > 0 && !r.closest && !tree.meets {
		s.lookBackAt = threshold.NetworkLookBack
	}
	return s, s.aim(c)
}

func (s *roadEngine) expand(tree *searchTree, id int32) error {
	if s.edited() {
		return fault.ErrChanged
	}
	if tree.Expanded >= s.lookBackAt && s.goalsAreCutOff(tree) {
		return cmp.Or(s.request.invalid, fault.ErrNoPath)
	}
	here := tree.labelOf(id)
	allowance := threshold.LongestRoad * num.OneIf(s.followsRoads)
	edges := s.network.edgesFor(tree.backward)
	for _, a := range edges.of(id) {
		if s.rule != nil && tree.improves(a.To, here.Plus(a.Cost).G) { // or else no rule can help
			a.Cost = s.costOf(a)
		}
		if there := here.Plus(a.Cost); a.Cost < num.Inf && tree.improves(a.To, there.G) {
			allowance = s.follow(tree, id, a.To, there, allowance)
		}
	}
	return s.request.invalid
}

// follow passes through nodes for as long as each has a single way on, and
// returns what is left of the allowance. Most nodes of a road map are only bends,
// and so are spared the estimate and the queue.
func (s *networkSpace) follow(tree *searchTree, from, to int32, path num.Label, allowance int) int {
	edges := s.network.edgesFor(tree.backward)
	for allowance > 0 && path.G <= tree.budget && !tree.goals.Has(to) {
		onward := onlyWayOn(edges.of(to), from)
		if onward == nil {
			break
		}
		tree.passThrough(to, from, path)
		allowance--
		from, to = to, onward.To
		cost := s.costOf(*onward)
		path = path.Plus(cost)
		if cost == num.Inf || !tree.improves(to, path.G) {
			return allowance
		}
	}
	tree.relax(to, from, path, s.estimate(to))
	return allowance
}

// onlyWayOn returns the arc of a node that does not go back, if it has just one.
func onlyWayOn(arcs []graph.Arc, from int32) *graph.Arc {
	switch {
	case len(arcs) == 1, len(arcs) == 2 && arcs[1].To == from:
		return &arcs[0]
	case len(arcs) == 2 && arcs[0].To == from:
		return &arcs[1]
	}
	return nil
}

// lookBackNodes is how many more nodes each look back from the goals takes in.
const lookBackNodes = 4

// goalsAreCutOff spreads backward from the goals a little further. If that dries
// up, closures or one-way streets have cut them off, and the search can stop.
func (s *networkSpace) goalsAreCutOff(tree *searchTree) bool {
	if len(s.upstream.Members) == 0 {
		for _, goal := range s.request.goals {
			s.upstream.Add(goal.ID)
		}
	}
	s.lookBackAt += threshold.NetworkLookBack
	for range lookBackNodes {
		id, ok := s.upstream.Next()
		if !ok {
			return true
		}
		if tree.seen(id) { // the two have met
			s.lookBackAt = math.MaxInt
			return false
		}
		for _, a := range s.network.in.of(id) {
			if s.costOf(a) < num.Inf {
				s.upstream.Add(a.To)
			}
		}
	}
	return s.upstream.Done()
}

func (s *roadEngine) path(tree *searchTree, trail []int32) ([]int32, float64, error) {
	cost := tree.records[trail[0]].g
	for i, id := range trail[1:] {
		cost += s.stepCost(trail[i], id)
	}
	return trail, cost, nil
}
