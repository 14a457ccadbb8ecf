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

// costOnHexagons returns the cost of any step, or +Inf. With no corners to pass, only
// edges and the cell entered can bar one.
func (s *Space) costOnHexagons(from, to int32) float64 {
	t := s.t
	d := grid.East
	if t.NearEdge(from) || s.sweeps {
		d = grid.ByEdge
	} else if !t.IsOpen(to) {
		return num.Inf
	}
	return s.costOfStep(from, to, d)
}

// straightens is true on hexagons, where so many paths tie that most stray far from the line.
// But the user's heuristic may keep the search out of cells that a line would cross.
func (s *Space) straightens() bool {
	return s.t.Moves.Hex() && s.request.AllowsShortCuts() && s.request.Guide.Kind != estimate.ByUser
}

// straightened straightens a path in place, and adds its steps to a cost.
func (s *Space) straightened(cells []int32, cost float64) ([]int32, float64, error) {
	if s.anyStep == nil {
		s.anyStep = s.costOnHexagons
	}
	uniform := s.straightener.StraightenFound(s.t, cells, s.anyStep, s.dynamic || s.rulesSteps)
	if s.request.Weight > 1 { // so that a line may cross another part of the path
		cells = graph.WithoutLoops(cells, &s.visited)
	}
	each := s.t.Costs[cells[0]]
	for i, id := range cells[1:] {
		if !uniform {
			each = s.costOnHexagons(cells[i], id)
		}
		cost += each
	}
	return cells, cost, nil
}
