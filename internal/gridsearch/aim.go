package gridsearch

import (
	"image"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
)

// gridAim is how a search estimates cells: by the goal boxes, raised by any
// landmarks, unless the user's heuristic is asked.
type gridAim struct {
	asksUser    bool
	asksBarrier bool // only whether the user's heuristic closes a cell
	byLandmarks bool

	// With one goal, most metrics come to long·max(dx,dy) + short·min(dx,dy).
	linear      bool
	hexagonal   bool // the like on hexagons, with the goal in doubled coordinates
	goal        image.Point
	long, short float64

	longLength, shortLength int     // the same for the length still to walk
	lengthPerCost           float64 // stands in where there is no goal to measure to
}

func (s *Space) aim() {
	t := s.t
	r := s.request
	goals := s.request.Goals
	g := &r.Guide
	metric := t.Moves.Metric()
	if g.Kind == estimate.ByMetric && !s.standIns {
		metric = g.Metric
	}
	s.aimBoxes(t.Fit(metric))

	s.gridAim = gridAim{longLength: grid.StraightLength, shortLength: grid.DiagonalLength - grid.StraightLength}
	// The user's heuristic knows nothing of stand-ins, but may still close cells.
	s.asksBarrier = g.Kind == estimate.ByUser && (s.standIns || r.Unguided)
	s.asksUser = g.Kind == estimate.ByUser && !s.asksBarrier
	s.byLandmarks = g.Kind == estimate.ByLandmarks && len(goals) > 0
	if s.byLandmarks {
		s.landmarks.Aim(g.Landmarks, s.request.FirstStart(), goals, r.Closest)
	}
	if t.Moves == grid.Four {
		s.shortLength = grid.StraightLength
	} else if t.Moves.Hex() {
		s.shortLength = 0
	}
	// Short of the truth, this would let ties spread; beyond it, it may miss the
	// shortest of them, which shows only with UnitDiagonals.
	s.lengthPerCost = (grid.DiagonalLength + 1) / min(max(t.CostRange().Least, num.Tiny), num.Vast)
	if t.Moves&grid.UnitDiagonals != 0 {
		s.lengthPerCost *= grid.StraightLength / (grid.DiagonalLength + 1.0)
	}
	if g.Kind == estimate.NoGoal {
		s.gridAim = gridAim{linear: true}
	} else if len(goals) == 1 && len(s.boxes.All) == 1 && s.boxes.Warp == nil && goals[0].Cost == 0 && g.Kind != estimate.ByUser {
		s.aimAtOneCell(t.Point(goals[0].ID))
	}
}

func (s *Space) aimBoxes(fitted grid.FittedMetric) {
	t := s.t
	r := s.request
	s.fitted = fitted
	s.boxes.Reset(fitted.Metric, fitted.Scale)
	for _, goal := range r.Goals {
		s.boxes.Add(estimate.Target{Position: fitted.PositionOf(t.Point(goal.ID)), Cost: goal.Cost})
	}
	if len(r.Goals) > 0 && len(r.Starts) > 0 {
		s.boxes.Group(fitted.PositionOf(t.Point(r.Starts[0].ID)))
		s.boxes.AllowFor(fitted.Undercuts)
	}
}

func (s *Space) aimAtOneCell(goal image.Point) {
	t := s.t
	metric := s.fitted.Metric
	scale := s.fitted.Scale
	switch metric {
	case geom.Euclidean:
	case geom.Cubic:
		s.hexagonal = true
		s.goal = t.Moves.Doubled(goal)
		s.long = scale
	default:
		s.goal = goal
		s.long = float64(scale * metric.Span(geom.Position{X: 1}))
		s.short = float64(scale*metric.Span(geom.Position{X: 1, Y: 1})) - s.long
		s.linear = metric == t.Moves.Metric() || s.long*float64(t.Width+t.Height) < num.Coarse // see shave
	}
}

func (s *Space) Estimate(id int32) search.Estimate { return s.estimateAt(id, s.t.Point(id)) }

func (s *Space) estimateAt(id int32, p image.Point) search.Estimate {
	if !s.linear {
		return s.estimateOtherwise(id, p)
	}
	h := s.linearEstimate(p)
	if s.byLandmarks {
		h.Cost = num.FromOrderedBits(max(num.OrderedBits(h.Cost), num.OrderedBits(s.landmarks.Bound(id))))
	}
	return h
}

func (a *gridAim) linearEstimate(p image.Point) search.Estimate {
	dx, dy := max(p.X-a.goal.X, a.goal.X-p.X), max(p.Y-a.goal.Y, a.goal.Y-p.Y)
	far, near := max(dx, dy), min(dx, dy)
	return search.Estimate{Cost: float64(a.long*float64(far)) + float64(a.short*float64(near)), Length: uint32(a.longLength*far + a.shortLength*near)}
}

func (s *Space) estimateOtherwise(id int32, p image.Point) search.Estimate {
	if s.hexagonal && !s.byLandmarks {
		steps := grid.HexDistance(s.t.Moves.Doubled(p).Sub(s.goal))
		return search.Estimate{Cost: s.long * float64(steps), Length: uint32(grid.StraightLength * steps)}
	}
	here := s.fitted.PositionOf(p)
	cost, best := s.boxes.Estimate(here)
	switch {
	case s.asksUser:
		cost = s.request.Caller.Ask(id)
	case s.asksBarrier:
		cost += s.request.Caller.Barrier(id)
	case s.byLandmarks:
		cost = max(cost, s.landmarks.Bound(id))
	}
	const longest = 1 << 31
	if best == nil {
		return search.Estimate{Cost: cost, Length: uint32(min(cost*s.lengthPerCost, longest))}
	}
	gap := best.Gap(s.boxes.Warp.Move(here))
	x, y := int(gap.X), int(gap.Y)
	length := uint32(grid.StraightLength*max(x, y, int(gap.Z)) + s.shortLength*min(x, y))
	if best.IsPortal {
		length += uint32(min(best.Beyond*s.lengthPerCost, longest))
	}
	return search.Estimate{Cost: cost, Length: length}
}
