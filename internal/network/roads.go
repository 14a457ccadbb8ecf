package network

import (
	"cmp"
	"math"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// A roadEngine steps along each edge, and may pass through the nodes that offer no choice.
type roadEngine struct {
	*Space
	followsRoads bool
}

func (s *roadEngine) Applies() bool {
	r := s.request
	aimed := r.GoalCount > 0 && r.Guide.Kind != estimate.ByUser && r.Weight == 1 && !r.Closest
	return !s.followsRoads || aimed && !r.GoesNodeByNode() && !(r.FellBack && r.Counted())
}

// Failed is true if following roads, which breaks ties otherwise, has missed a limit that Plain may meet.
func (s *roadEngine) Failed(_ *search.Tree, o search.Outcome) bool {
	return s.followsRoads && o.Limited && s.request.Counted()
}

func (s *roadEngine) Adjust(p *search.Policy) {
	r := s.request
	// The hierarchy guides a search that it cannot answer.
	wanted := !r.Plain && (r.FellBack || r.Job == search.EveryRoute) && r.GoalCount > 0
	s.byPotentials = wanted && s.inHierarchy && !s.network.SumsMayOverflow() && r.Guide.Kind != estimate.ByUser && !r.Closest && !r.Counted()
	if s.byPotentials {
		p.NeverReopens = false
	} else if r.Guide.Kind == estimate.ByDefault || r.Unguided {
		p.Unguided = true
	}
}

func (s *roadEngine) Prepare(c task.Checkpoint, tree *search.Tree) (search.Expander, error) {
	r := s.request
	s.upstream.Reset()
	s.lookBackAt = math.MaxInt
	if len(r.Goals) > 0 && !r.Closest && !tree.Meets {
		s.lookBackAt = threshold.NetworkLookBack
	}
	return s, s.Aim(c)
}

func (s *roadEngine) Expand(tree *search.Tree, id int32) error {
	if s.edited() {
		return fault.ErrChanged
	}
	if tree.Expanded >= s.lookBackAt && s.goalsAreCutOff(tree) {
		return cmp.Or(s.request.Invalid, fault.ErrNoPath)
	}
	here := tree.LabelOf(id)
	allowance := threshold.LongestRoad * num.OneIf(s.followsRoads)
	edges := s.network.EdgesFor(tree.Backward)
	for _, a := range edges.Of(id) {
		if s.rule != nil && tree.Improves(a.To, here.Plus(a.Cost).G) { // or else no rule can help
			a.Cost = s.costOf(a)
		}
		if there := here.Plus(a.Cost); a.Cost < num.Inf && tree.Improves(a.To, there.G) {
			allowance = s.follow(tree, id, a.To, there, allowance)
		}
	}
	return s.request.Invalid
}

// follow passes through nodes for as long as each has a single way on, and
// returns what is left of the allowance. Most nodes of a road map are only bends,
// and so are spared the estimate and the queue.
func (s *Space) follow(tree *search.Tree, from, to int32, path num.Label, allowance int) int {
	edges := s.network.EdgesFor(tree.Backward)
	for allowance > 0 && path.G <= tree.Budget && !tree.Goals.Has(to) {
		onward := onlyWayOn(edges.Of(to), from)
		if onward == nil {
			break
		}
		tree.PassThrough(to, from, path)
		allowance--
		from, to = to, onward.To
		cost := s.costOf(*onward)
		path = path.Plus(cost)
		if cost == num.Inf || !tree.Improves(to, path.G) {
			return allowance
		}
	}
	tree.Relax(to, from, path, s.Estimate(to))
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
func (s *Space) goalsAreCutOff(tree *search.Tree) bool {
	if len(s.upstream.Members) == 0 {
		for _, goal := range s.request.Goals {
			s.upstream.Add(goal.ID)
		}
	}
	s.lookBackAt += threshold.NetworkLookBack
	for range lookBackNodes {
		id, ok := s.upstream.Next()
		if !ok {
			return true
		}
		if tree.Seen(id) { // the two have met
			s.lookBackAt = math.MaxInt
			return false
		}
		for _, a := range s.network.In.Of(id) {
			if s.costOf(a) < num.Inf {
				s.upstream.Add(a.To)
			}
		}
	}
	return s.upstream.Done()
}

func (s *roadEngine) Path(tree *search.Tree, trail []int32) ([]int32, float64, error) {
	cost := tree.Records[trail[0]].G
	for i, id := range trail[1:] {
		cost += s.cheapestStep(trail[i], id).Cost
	}
	return trail, cost, nil
}
