package astar

import "image"

// gridSpace searches a Grid on its flat arrays. As an engine it goes cell by cell.
type gridSpace struct {
	gridSetup
	memo      ruleMemo
	landmarks landmarkAim
	closeness beacons  // the goals as asked for, by straight-line distance
	regions   []int32  // those that the starts can reach, sorted
	goalLines [2]idSet // the columns and the rows that hold a goal
	flooded   idSet
	clamped   []Point
	arcs      []arc
}

type gridSetup struct {
	request  *request[Point]
	ends     *ends
	grid     *Grid
	t        *terrain // once surveyed, under all that the view remembers
	ruled    bool     // costs come from memo
	standIns bool     // the goals have been replaced by the cells nearest to them
	gridAim
	jumpSetup
}

func (s *gridSpace) bind(r *request[Point], g *Grid) {
	s.gridSetup = gridSetup{request: r, grid: g, t: g.terrain, ruled: g.view.ruled()}
	r.guide.measures = true
	if s.ruled {
		s.memo.reset(g.view)
	}
}

func (s *gridSpace) release() { s.gridSetup, s.memo.view, s.landmarks.table = gridSetup{}, nil, nil }

func (s *gridSpace) node(id int32) Point { return s.t.point(id) }
func (s *gridSpace) size() int           { return len(s.t.costs) }

// cost returns what it costs the unit to stand on a cell.
func (s *gridSpace) cost(id int32) (float64, error) {
	if s.ruled {
		return s.memo.cost(id), s.memo.fault
	}
	return s.grid.cost(s.t.point(id))
}

func (s *gridSpace) canEnter(id int32) bool {
	cost, _ := s.cost(id)
	return cost < infinity
}

// finestStep is the least share of g that a cell may cost for sums to be told
// apart through their noise.
const finestStep = 0x1p-30

func (s *gridSpace) survey(p pace, e *ends, setbacks setback) (traits, error) {
	t, err := s.grid.settled(p)
	if err != nil {
		return traits{}, err
	}
	s.t = t
	costs := t.costRanges.all()
	found := traits{
		basic: cellByCell, jumpable: t.canJump(), ruled: s.ruled,
		unequalTies: t.moves&UnitDiagonals != 0 || !t.even() || costs.least == 0 || s.ruled || t.hasEdges(),
		noisyBelow:  min(costs.leastPositive/finestStep, coarse),
	}
	if t.even() && !s.ruled && !t.hasEdges() && len(s.request.StartCosts) == 0 {
		found.noisyBelow = max(found.noisyBelow, min(costs.leastPositive/finestStep, vast))
	}
	found.regionsAfter, err = s.weighGoals(p, e, setbacks&regionsNeeded != 0)
	return found, err
}

// widestRise bounds the span of f that the ring covers, in cheapest steps.
const widestRise = 64

func (s *gridSpace) engine(p pace, chosen *plan, f *frontier) (engine[Point], error) {
	s.aim(chosen)
	costs := s.t.costRanges.all()
	unit := min(max(costs.leastPositive, tiny), vast)
	if chosen.engine == jumping {
		f.queue.perCost = jumpBuckets / unit
		if !s.t.even() {
			f.queue.perCost = unevenJumpBuckets / unit
		}
		return (*jumpEngine)(s), (*jumpEngine)(s).prepare(p)
	}
	// One step raises f by less than this many cheapest steps.
	rise := min(2*(costs.most/unit+f.weight), widestRise)
	f.queue.perCost = ringSize / rise / unit
	return s, nil
}

func (s *gridSpace) expand(f *frontier, id int32) error {
	t := s.t
	if t.nearEdge(id) {
		return s.expandNearEdge(f, id)
	}
	around, costs := t.around[id], t.costs
	if s.ruled {
		around, costs = t.stillOpen(id, s.memo.cost), s.memo.places.costs
	}
	soFar, p := f.wayTo(id), t.point(id)
	above, left, below := int(id-t.stride-1), int(id-1), int(id+t.stride-1)
	r0, r1, r2 := f.records[above:above+3], f.records[left:left+3], f.records[below:below+3]
	c0, c1, c2 := costs[above:above+3], costs[left:left+3], costs[below:below+3]
	if s.request.backward {
		here := [3]float64{c1[1], c1[1], c1[1]}
		c0, c1, c2 = here[:], here[:], here[:]
	}
	// Sifting all neighbours before acting on any lets their cache misses
	// overlap, and saves mispredicted branches.
	generation, diagonal, reach := f.generation, t.lengths[4], (noise+1)*int64(oneIf(f.tiesByGround))
	might := func(r *record, step float64) int {
		return oneIf(r.mark < generation) | oneIf(rank(soFar.g+(step+soFar.carry)) < rank(r.g)+reach)
	}
	likely := might(&r1[2], c1[2]) | might(&r2[1], c2[1])<<1 | might(&r1[0], c1[0])<<2 | might(&r0[1], c0[1])<<3
	if t.moves != Four {
		likely |= might(&r2[2], float64(diagonal*c2[2]))<<4 | might(&r2[0], float64(diagonal*c2[0]))<<5 |
			might(&r0[0], float64(diagonal*c0[0]))<<6 | might(&r0[2], float64(diagonal*c0[2]))<<7
	}
	for rest := directions(likely) & t.legal[around]; rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		to, entered := id+t.offsets[d], c1[1]
		if !s.request.backward {
			entered = costs[to]
		}
		w := soFar.plus(t.stepCost(d, entered))
		if w.ground, w.arrival = w.ground+t.grounds[d], d; reach == 0 || f.betters(to, w) {
			f.relax(to, id, w, s.estimateAt(to, p.Add(steps[d])))
		}
	}
	return s.fault()
}

func (s *gridSpace) fault() error {
	if s.ruled && s.memo.fault != nil {
		return s.memo.fault
	}
	return s.request.guide.fault
}

// stepsAt returns the steps to follow from a cell, valid until the next call.
func (s *gridSpace) stepsAt(id int32) []arc {
	if t := s.t; s.ruled {
		s.arcs = t.appendStepsOver(s.arcs[:0], s.memo.cost, id, t.stillOpen(id, s.memo.cost), s.request.backward)
	} else {
		s.arcs = t.appendSteps(s.arcs[:0], id, s.request.backward)
	}
	return s.arcs
}

func (s *gridSpace) expandNearEdge(f *frontier, id int32) error {
	s.relaxAll(f, id, s.stepsAt(id))
	return s.fault()
}

func (s *gridSpace) relaxAll(f *frontier, id int32, arcs []arc) {
	soFar := f.wayTo(id)
	for _, a := range arcs {
		w := soFar.plus(a.cost)
		// A portal counts as one step.
		w.arrival, w.ground = direction(a.tag), w.ground+s.t.grounds[a.tag&7]
		if f.betters(a.to, w) {
			f.relax(a.to, id, w, s.estimate(a.to))
		}
	}
}

func (s *gridSpace) path(f *frontier, trail []int32) ([]Point, float64, error) {
	cells, cost := make([]Point, len(trail)), f.records[trail[0]].g
	for i, id := range trail {
		cells[i] = s.t.point(id)
		entered := s.t.costs[id]
		if s.ruled {
			entered = s.memo.cost(id)
		}
		if d := f.records[id].arrival(); d == byEdge {
			cost += s.t.edgeCost(trail[i-1], id)
		} else if i > 0 {
			cost += s.t.stepCost(d, entered)
		}
	}
	return cells, cost, nil
}

// cellNumbering numbers the cells of a rectangle row by row.
type cellNumbering image.Rectangle

func (n cellNumbering) find(p Point) int32 {
	if !p.In(image.Rectangle(n)) {
		return none
	}
	return int32((p.Y-n.Min.Y)*(n.Max.X-n.Min.X) + p.X - n.Min.X)
}

func (n cellNumbering) node(i int32) Point {
	width := n.Max.X - n.Min.X
	return n.Min.Add(Pt(int(i)%width, int(i)/width))
}

func (s *gridSpace) flatten(ids []int32) (numbering[Point], int, func(int32) int32) {
	t := s.t
	low := t.point(ids[0])
	high := low
	for _, id := range ids {
		p := t.point(id)
		low, high = Pt(min(low.X, p.X), min(low.Y, p.Y)), Pt(max(high.X, p.X), max(high.Y, p.Y))
	}
	area := image.Rectangle{Min: low, Max: high.Add(Pt(1, 1))}
	first, skipped := t.id(low), t.stride-int32(area.Dx())
	return cellNumbering(area), area.Dx() * area.Dy(), func(id int32) int32 {
		return id - first - int32(uint32(id-first)/uint32(t.stride))*skipped
	}
}
