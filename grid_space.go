package astar

// gridSpace searches a Grid on its flat arrays. As an engine it goes cell by cell.
type gridSpace struct {
	gridSetup
	targets []Point // the goals still worth aiming at
	regions []int32 // those of the starts, sorted
	arcs    []arc
}

type gridSetup struct {
	request *request[Point]
	grid    *Grid
	t       *terrain
	unit    float64 // the cost of the cheapest cell

	// Unless custom, the estimate is scale·metric, raised by any landmarks.
	custom    bool
	metric    Metric
	scale     float64
	landmarks *landmarkTable
	// With one goal and a metric that is long·max(dx,dy) + short·min(dx,dy),
	// the estimate takes a short cut.
	linear      bool
	long, short float64
	goal        Point
	goalID      int32
}

func (s *gridSpace) traits() traits {
	return traits{basic: cellByCell, jumpable: s.grid.rules == nil && s.t.canJump(), consistent: !s.custom}
}

// widestRise bounds the span of f that the ring covers, in cheapest steps.
const widestRise = 64

func (s *gridSpace) engine(p plan, f *frontier) engine[Point] {
	if p.engine == jumping {
		s.t.needJumps()
		f.queue.perCost = jumpBuckets / s.unit
		return (*jumpEngine)(s)
	}
	if s.unit > tiny {
		// One step raises f by less than this many cheapest steps.
		rise := min(2*(s.t.costRanges.all().most/s.unit+f.weight), widestRise)
		f.queue.perCost = ringSize / rise / s.unit
	}
	return s
}

// aim settles how cells are estimated.
func (s *gridSpace) aim(standIns bool) {
	guide := &s.request.guide
	s.metric = s.t.moves.metric()
	switch {
	case standIns: // the heuristic knows nothing of them
	case guide.kind == byUser:
		s.custom = true
	case guide.kind == byMetric:
		s.metric = guide.metric // over the grid's own cells: only those can be scaled safely
	case guide.kind == byLandmarks:
		// They would prune a start cut off from the goals, which may be closest.
		if scattered := s.regions[0] != s.regions[len(s.regions)-1]; !(s.request.Closest && scattered) {
			s.landmarks = guide.landmarks
		}
	}
	s.scale = s.t.scale(s.metric)
	if len(s.targets) == 1 {
		s.goal, s.goalID = s.targets[0], s.t.id(s.targets[0])
		s.linear = !s.custom && s.metric != Euclidean
		s.long = float64(s.scale * s.metric.length(1, 0))
		s.short = float64(s.scale*s.metric.length(1, 1)) - s.long
	}
}

func (s *gridSpace) locate(_ *frontier, p Point, role string) (int32, error) {
	return s.t.id(p), s.grid.checkBounds(p, role)
}

func (s *gridSpace) node(id int32) Point { return s.t.point(id) }

func (s *gridSpace) estimate(id int32) float64 { return s.estimateAt(id, s.t.point(id)) }

func (s *gridSpace) estimateAt(id int32, p Point) float64 {
	if !s.linear {
		return s.estimateInFull(id, p)
	}
	dx, dy := abs(p.X-s.goal.X), abs(p.Y-s.goal.Y)
	h := float64(s.long*float64(max(dx, dy))) + float64(s.short*float64(min(dx, dy)))
	if s.landmarks != nil {
		h = max(h, s.landmarks.bound(id, s.goalID))
	}
	return h
}

func (s *gridSpace) estimateInFull(id int32, p Point) float64 {
	if s.custom {
		return s.request.guide.ask(p)
	}
	if len(s.targets) == 0 {
		return 0
	}
	least := infinity
	for _, goal := range s.targets {
		h := s.scale * s.metric.Estimate(p, goal)
		if s.landmarks != nil && h < least {
			h = max(h, s.landmarks.bound(id, s.t.id(goal)))
		}
		least = min(least, h)
	}
	return least
}

func (s *gridSpace) expand(f *frontier, id int32) error {
	t := s.t
	if s.grid.rules != nil || s.request.backward {
		return s.expandInFull(f, id)
	}
	base, p := f.records[id].g, t.point(id)
	// Testing all neighbours before acting on any lets their cache misses
	// overlap, and saves mispredicted branches.
	above, left, below := int(id-t.stride-1), int(id-1), int(id+t.stride-1)
	r0, r1, r2 := f.records[above:above+3], f.records[left:left+3], f.records[below:below+3]
	c0, c1, c2 := t.costs[above:above+3], t.costs[left:left+3], t.costs[below:below+3]
	generation, diagonal := f.generation, t.lengths[4]
	improves := func(r *record, step float64) int { return r.beatenBy(base+step, generation) }
	better := improves(&r1[2], c1[2]) | improves(&r2[1], c2[1])<<1 | improves(&r1[0], c1[0])<<2 | improves(&r0[1], c0[1])<<3
	if t.moves != Four {
		better |= improves(&r2[2], float64(diagonal*c2[2]))<<4 | improves(&r2[0], float64(diagonal*c2[0]))<<5 |
			improves(&r0[0], float64(diagonal*c0[0]))<<6 | improves(&r0[2], float64(diagonal*c0[2]))<<7
	}
	for rest := directions(better) & t.exits(id); rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		to := id + t.offsets[d]
		f.relax(to, id, d, base+t.stepCost(d, t.costs[to]), s.estimateAt(to, p.Add(steps[d])))
	}
	return s.request.guide.fault
}

// expandInFull is slower than expand, but handles rules and searching against the edges.
func (s *gridSpace) expandInFull(f *frontier, id int32) (err error) {
	if s.arcs, err = s.grid.appendSteps(s.arcs[:0], id, s.request.backward); err != nil {
		return err
	}
	base, p := f.records[id].g, s.t.point(id)
	for _, a := range s.arcs {
		if g := base + a.cost; f.improves(a.to, g) {
			f.relax(a.to, id, a.direction, g, s.estimateAt(a.to, p.Add(steps[a.direction])))
		}
	}
	return s.request.guide.fault
}

func (s *gridSpace) path(f *frontier, trail []int32) ([]Point, float64) {
	cells, cost := nodesOf(s, trail), 0.0
	for i := 1; i < len(cells); i++ {
		cost += s.t.stepCost(f.records[trail[i]].arrival(), s.grid.Cost(cells[i]))
	}
	return cells, cost
}
