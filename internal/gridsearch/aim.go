package gridsearch

import (
	"image"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/task"
)

// gridAim is how a search estimates cells: by the goal boxes, raised by any
// landmarks, unless the user's heuristic is asked.
type gridAim struct {
	asksUser    bool
	asksBarrier bool // only whether the user's heuristic closes a cell
	byLandmarks bool

	// With one goal, most metrics come to long·max(dx,dy) + short·min(dx,dy).
	// On hexagons it is long times the steps.
	linear      bool
	hexagonal   bool
	goal        image.Point    // in the metric's coordinates
	warp        *estimate.Warp // if the same holds of warped gaps
	warpedGoal  geom.Position
	long, short float64

	longLength, shortLength int     // the same for the length still to walk
	lengthPerCost           float64 // stands in where there is no goal to measure to
}

// Aim readies the estimates for a driver that uses no engine.
func (s *Space) Aim(task.Checkpoint) error {
	s.aim()
	return nil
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
	} else if len(goals) == 1 && len(s.boxes.All) == 1 && goals[0].Cost == 0 && g.Kind != estimate.ByUser {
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
	if metric == geom.Euclidean {
		return
	}
	s.goal = goal
	s.long = float64(scale * metric.Span(geom.Position{Y: 1}))
	s.short = float64(scale*metric.Span(geom.Position{X: 1, Y: 1})) - s.long
	moderate := s.long*float64(t.Width+t.Height) < num.Coarse // see shave
	switch {
	case s.boxes.Warp != nil && moderate:
		s.warp = s.boxes.Warp
		s.warpedGoal = s.boxes.All[0].Low
	case s.boxes.Warp != nil:
	case metric == geom.Hexagonal:
		s.hexagonal = true
		s.goal = t.Moves.Doubled(goal)
	default:
		s.linear = metric == t.Moves.Metric() || moderate
	}
}

func (s *Space) Estimate(id int32) search.Estimate { return s.estimateAt(id, s.t.Point(id)) }

func (s *Space) estimateAt(id int32, p image.Point) search.Estimate {
	var h search.Estimate
	switch {
	case s.linear:
		h = s.linearEstimate(p)
	case s.hexagonal:
		steps := grid.HexDistance(s.t.Moves.Doubled(p).Sub(s.goal))
		h = search.Estimate{Cost: s.long * float64(steps), Length: uint32(grid.StraightLength * steps)}
	case s.warp != nil:
		h = s.warpedEstimate(p)
	default:
		return s.estimateOtherwise(id, p)
	}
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

func (s *Space) warpedEstimate(p image.Point) search.Estimate {
	m := s.t.Moves
	dx, dy := s.warp.GapTo(m.Coordinates(p), s.warpedGoal)
	if m.Hex() {
		dx = float64((dx + dy) / 2) // and only the longer counts
	}
	far := num.FromOrderedBits(max(num.OrderedBits(dx), num.OrderedBits(dy)))
	near := num.FromOrderedBits(min(num.OrderedBits(dx), num.OrderedBits(dy)))
	return search.Estimate{Cost: float64(s.long*far) + float64(s.short*near), Length: uint32(s.longLength*int(far) + s.shortLength*int(near))}
}

func (s *Space) estimateOtherwise(id int32, p image.Point) search.Estimate {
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
	gap := s.boxes.Warp.Shorten(best.Gap(s.boxes.Warp.Move(here)), best.Extent())
	x, y := int(gap.X), int(gap.Y)
	if s.fitted.Metric == geom.Hexagonal {
		x = (x + y) / 2
	}
	length := uint32(grid.StraightLength*max(x, y) + s.shortLength*min(x, y))
	if best.IsPortal {
		length += uint32(min(best.Beyond*s.lengthPerCost, longest))
	}
	return search.Estimate{Cost: cost, Length: length}
}
