package astar

import "math/bits"

// cellSpace searches a Grid cell by cell, on its flat arrays.
type cellSpace struct {
	r *run[Point]
	cellSetup
	targets []Point // the goals still worth aiming at
	regions []int32 // those of the starts, sorted
}

type cellSetup struct {
	grid *Grid
	t    *terrain
	unit float64 // the cost of the cheapest cell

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

func (s *cellSpace) prepare(r *run[Point], g *Grid) error {
	s.r, s.cellSetup = r, cellSetup{grid: g, t: g.terrain, unit: g.terrain.spread.all().least}
	if err := r.enter(s); err != nil {
		return err
	}
	if err := s.screenEnds(); err != nil {
		return err
	}
	s.chooseEstimate()

	// A search that may stop short must weigh every cell for Closest.
	limited := r.MaxCost != 0 || r.MaxExpanded != 0 || r.MaxNodes != 0
	if r.maySkip() && g.rules == nil && s.t.canJump() && !(r.Closest && limited) {
		s.t.needJumps()
		r.space, r.jumping = &r.grids, true
		r.queue.perCost = jumpBuckets / s.unit
		return nil
	}
	if !s.custom {
		r.trustHeuristic()
	}
	if s.unit > 0x1p-900 {
		// One step raises f by less than this many cheapest steps.
		rise := min(2*(s.t.spread.all().most/s.unit+r.weight), 64)
		r.queue.perCost = ringSize / rise / s.unit
	}
	return nil
}

func (s *cellSpace) chooseEstimate() {
	r := s.r
	s.metric, s.custom = s.t.moves.metric(), r.goalEstimate != nil
	h := r.Heuristic
	if r.verdict != nil {
		h = nil // it knows nothing of the stand-ins for the goal
	}
	switch h := h.(type) {
	case nil:
	case Metric:
		s.metric, s.custom = h, !h.valid()
	case *placedMetric[Point]:
		// Only the grid's own coordinates can be scaled safely.
		s.metric, s.custom = h.metric, !h.metric.valid()
	case *Grid:
		s.custom = h.edits() != &s.t.history
	case *Landmarks[Point]:
		// They would prune a start cut off from the goals, which may be closest.
		scattered := s.regions[0] != s.regions[len(s.regions)-1]
		if !h.Stale() && !(r.Closest && scattered) {
			s.landmarks = &h.table
		}
	default:
		s.custom = true
	}
	s.scale = s.t.scale(s.metric)
	if len(s.targets) == 1 {
		s.goal, s.goalID = s.targets[0], s.t.id(s.targets[0])
		s.linear = !s.custom && s.metric != Euclidean
		s.long = float64(s.scale * s.metric.length(1, 0))
		s.short = float64(s.scale*s.metric.length(1, 1)) - s.long
	}
}

func (s *cellSpace) locate(p Point, role string) (int32, error) {
	return s.t.id(p), s.grid.checkBounds(p, role)
}

func (s *cellSpace) node(id int32) Point { return s.t.point(id) }

func (s *cellSpace) estimate(id int32) float64 { return s.estimateAt(id, s.t.point(id)) }

func (s *cellSpace) estimateAt(id int32, p Point) float64 {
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

func (s *cellSpace) estimateInFull(id int32, p Point) float64 {
	if s.custom {
		return s.r.askHeuristic(p)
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

func (s *cellSpace) expand(id int32) {
	r, t := s.r, s.t
	if s.grid.rules != nil || r.backward {
		s.expandInFull(id)
		return
	}
	base, p := r.records[id].g, t.point(id)
	// Testing all neighbours before acting on any lets their cache misses
	// overlap, and saves mispredicted branches.
	above, left, below := int(id-t.stride-1), int(id-1), int(id+t.stride-1)
	r0, r1, r2 := r.records[above:above+3], r.records[left:left+3], r.records[below:below+3]
	c0, c1, c2 := t.costs[above:above+3], t.costs[left:left+3], t.costs[below:below+3]
	generation, diagonal := r.generation, t.lengths[4]
	improves := func(r *record, step float64) int { return r.beatenBy(base+step, generation) }
	better := improves(&r1[2], c1[2]) | improves(&r2[1], c2[1])<<1 | improves(&r1[0], c1[0])<<2 | improves(&r0[1], c0[1])<<3
	if t.moves != Four {
		better |= improves(&r2[2], float64(diagonal*c2[2]))<<4 | improves(&r2[0], float64(diagonal*c2[0]))<<5 |
			improves(&r0[0], float64(diagonal*c0[0]))<<6 | improves(&r0[2], float64(diagonal*c0[2]))<<7
	}
	for better &= int(t.legal[t.around[id]]); better != 0; better &= better - 1 {
		d := bits.TrailingZeros8(uint8(better)) & 7
		to := id + t.offsets[d]
		r.relax(to, id, direction(d), base+float64(t.lengths[d]*t.costs[to]), s.estimateAt(to, p.Add(steps[d])))
	}
}

// expandInFull is slower than expand, but handles rules and searching against the edges.
func (s *cellSpace) expandInFull(id int32) {
	r, t := s.r, s.t
	base, p := r.records[id].g, t.point(id)
	var costs [8]float64
	allowed, err := s.grid.exits(id, &costs)
	if err != nil {
		r.fail(err)
		return
	}
	if r.backward {
		here := s.grid.Cost(p)
		costs = [8]float64{here, here, here, here, here, here, here, here}
	}
	for ; allowed != 0; allowed &= allowed - 1 {
		d := bits.TrailingZeros8(allowed)
		to := id + t.offsets[d]
		if g := base + float64(t.lengths[d]*costs[d]); r.improves(to, g) {
			r.relax(to, id, direction(d), g, s.estimateAt(to, p.Add(steps[d])))
		}
	}
}

func (s *cellSpace) path(trail []int32) ([]Point, float64) {
	cells, cost := s.r.nodesOf(trail), 0.0
	for i := 1; i < len(cells); i++ {
		cost += float64(s.t.lengths[s.r.records[trail[i]].arrival()] * s.grid.Cost(cells[i]))
	}
	return cells, cost
}
