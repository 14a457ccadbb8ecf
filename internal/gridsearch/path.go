package gridsearch

import (
	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
)

// This file prices the steps of a path that has been found, and straightens one on hexagons.

// costOfStep returns the cost of a step that the move rule allows.
func (s *Space) costOfStep(from, to int32, d grid.Direction) float64 {
	t := s.t
	if d == grid.ByEdge {
		return graph.CheapestTo(s.stepsAt(from), to).Cost
	}
	entered := t.Costs[to]
	if s.dynamic {
		entered = s.memo.Cost(to)
	}
	if s.rulesSteps {
		return s.ruledCost(t.Point(from), t.Point(to), t.StepCost(d, entered))
	}
	return t.StepCost(d, entered)
}

// costOfAnyStep returns +Inf for one that is not allowed.
func (s *Space) costOfAnyStep(from, to int32) float64 {
	t := s.t
	d := grid.East // which is as long as any step between hexagons
	if t.IsIrregular(from) || s.sweeps || !t.Moves.Hex() {
		d = grid.ByEdge
	} else if !t.IsOpen(to) {
		return num.Inf
	}
	return s.costOfStep(from, to, d)
}

// sum adds the steps of a path to a cost.
func (s *Space) sum(cost float64, cells []int32) float64 {
	for i, id := range cells[1:] {
		cost += s.costOfAnyStep(cells[i], id)
	}
	return cost
}

// straightens is true on hexagons, where so many paths tie that most stray far from the line.
// But the user's heuristic may keep the search out of cells that a line would cross.
func (s *Space) straightens() bool {
	return s.t.Moves.Hex() && s.request.AllowsShortCuts() && s.request.Guide.Kind != estimate.ByUser
}

// straightened straightens a path in place, and adds its steps to a cost.
func (s *Space) straightened(cells []int32, cost float64) ([]int32, float64, error) {
	if s.anyStep == nil {
		s.anyStep = s.costOfAnyStep
	}
	if !s.straightener.StraightenFound(s.t, cells, s.anyStep, s.dynamic || s.rulesSteps) {
		return cells, num.Inf, nil
	}
	if s.request.Weight > 1 { // so that a line may cross another part of the path
		cells = graph.WithoutLoops(cells, &s.visited)
		return cells, s.sum(cost, cells), nil
	}
	return cells, s.straightener.AddSteps(s.t, cost), nil
}
