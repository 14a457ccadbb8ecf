package astar

// gridAim is how a search estimates cells: by the guide's beacons, raised by any
// landmarks, unless the user's heuristic is asked.
type gridAim struct {
	asksUser, barred, byLandmarks bool
	placer                        func(Point) position
	groundPerCost                 float64 // stands in where there is no goal to measure to

	// With one beacon, at one cell, and a metric that is long·max(dx,dy) +
	// short·min(dx,dy), the estimate takes a short cut.
	linear                  bool
	hexagonal               bool // likewise, with the goal in doubled form
	simple                  bool // linear, with no landmarks
	long, short             float64
	goal                    Point
	longGround, shortGround int // the same for the length on the ground
}

// fitMetric scales a guide's metric to the terrain. It measures the grid's own
// cells, as only those can be scaled safely.
func (t *terrain) fitMetric(g *guide[Point]) {
	if g.metric == spatial {
		g.metric = Euclidean
	}
	if g.shortcuts = t.portals(); g.metric == Zero {
		g.shortcuts = nil
	} else if g.metric == cubic || g.shortcuts != nil && t.moves.hex() {
		g.metric = t.moves.metric()
	}
	if g.place, g.scale = positionOfPoint, t.scale(g.metric); g.metric == cubic {
		g.place = t.positionOf
	}
}

func (s *gridSpace) aim(chosen *plan) {
	t, g, goals := s.t, &s.request.guide, s.ends.goals
	if g.kind != byMetric || s.standIns {
		g.metric = t.moves.metric()
	}
	t.fitMetric(g)
	b := &g.beacons
	b.reset(g.metric, g.scale)
	for _, goal := range goals {
		b.add(g.place(t.point(goal.id)), goal.cost)
	}
	if len(goals) > 0 && len(s.ends.starts) > 0 {
		b.group(g.place(t.point(s.ends.starts[0].id)))
		b.addShortcuts(g.shortcuts)
	}
	// The user's heuristic knows nothing of stand-ins, but may still close cells.
	s.gridAim = gridAim{placer: g.place, longGround: straightLength, shortGround: diagonalLength - straightLength}
	s.barred = g.kind == byUser && g.toAnyGoal == nil && (s.standIns || chosen.silent)
	s.asksUser = g.kind == byUser && !s.barred
	if s.byLandmarks = g.kind == byLandmarks && len(goals) > 0; s.byLandmarks {
		s.landmarks.aim(g.landmarks, goals, s.request.Closest)
	}
	if t.moves == Four {
		s.shortGround = straightLength
	} else if t.moves.hex() {
		s.shortGround = 0
	}
	// Short of the truth, this would flood ties; beyond it, it may miss the
	// shortest of them, which shows only with UnitDiagonals.
	s.groundPerCost = (diagonalLength + 1) / min(max(t.costRanges.all().least, tiny), vast)
	if t.moves&UnitDiagonals != 0 {
		s.groundPerCost *= straightLength / (diagonalLength + 1.0)
	}
	single := len(goals) == 1 && len(b.all) == 1 && goals[0].cost == 0 && g.kind != byUser
	if g.kind == noGoal {
		s.linear, s.longGround, s.shortGround = true, 0, 0
	} else if single && g.metric == cubic {
		s.hexagonal, s.goal, s.long = true, t.moves.doubled(t.point(goals[0].id)), g.scale
	} else if single && g.metric != Euclidean {
		s.goal, s.long = t.point(goals[0].id), float64(g.scale*g.metric.length(1, 0))
		s.short = float64(g.scale*g.metric.length(1, 1)) - s.long
		s.linear = g.metric == t.moves.metric() || s.long*float64(t.width+t.height) < coarse // see shave
	}
	s.simple = s.linear && !s.byLandmarks
}

func (s *gridSpace) estimate(id int32) estimate { return s.estimateAt(id, s.t.point(id)) }

func (s *gridSpace) estimateAt(id int32, p Point) estimate {
	if !s.linear {
		return s.estimateOtherwise(id, p)
	}
	h := s.linearEstimate(p)
	if s.byLandmarks {
		h.cost = fromOrderedBits(max(orderedBits(h.cost), orderedBits(s.landmarks.bound(id))))
	}
	return h
}

func (a *gridAim) linearEstimate(p Point) estimate {
	dx, dy := max(p.X-a.goal.X, a.goal.X-p.X), max(p.Y-a.goal.Y, a.goal.Y-p.Y)
	far, near := max(dx, dy), min(dx, dy)
	return estimate{float64(a.long*float64(far)) + float64(a.short*float64(near)), uint32(a.longGround*far + a.shortGround*near)}
}

func (s *gridSpace) estimateOtherwise(id int32, p Point) (h estimate) {
	if s.hexagonal && !s.byLandmarks {
		gap := s.t.moves.doubled(p).Sub(s.goal)
		steps := max(abs(gap.Y), (abs(gap.X)+abs(gap.Y))/2)
		return estimate{s.long * float64(steps), uint32(straightLength * steps)}
	}
	g, here := &s.request.guide, s.placer(p)
	var best *goalBox
	h.cost, best = g.beacons.estimate(here)
	switch {
	case s.asksUser:
		h.cost = g.ask(p)
	case s.barred:
		h.cost += g.barrier(p)
	case s.byLandmarks:
		h.cost = max(h.cost, s.landmarks.bound(id))
	}
	const longest = 1 << 31
	if best == nil {
		h.length = uint32(min(h.cost*s.groundPerCost, longest))
		return h
	}
	gap := best.gap(here)
	x, y := int(gap.x), int(gap.y)
	h.length = uint32(straightLength*max(x, y, int(gap.z)) + s.shortGround*min(x, y))
	if best.first == none { // a portal
		h.length += uint32(min(best.beyond*s.groundPerCost, longest))
	}
	return h
}
