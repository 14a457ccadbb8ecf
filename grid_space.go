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
	legs      []leg
}

type gridSetup struct {
	request  *request[Point]
	ends     *ends
	grid     *Grid
	t        *terrain // once surveyed, under all that the view remembers
	ruled    bool     // costs come from memo
	standIns bool     // the goals have been replaced by the cells nearest to them
	unit     float64  // the cost of the cheapest cell
	flat     bool     // and of every other
	tieRanks int64    // how much dearer a way may look and still be worth a closer look

	pruning     *evenGround // if steps on even ground are to be pruned
	prunesBelow float64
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

func (s *gridSpace) release() {
	s.gridSetup, s.memo.view, s.memo.settled, s.landmarks.table = gridSetup{}, nil, nil, nil
}

func (s *gridSpace) node(id int32) Point { return s.t.point(id) }
func (s *gridSpace) size() int           { return len(s.t.costs) }

// cost returns what it costs the unit to stand on a cell.
func (s *gridSpace) cost(id int32) (float64, error) {
	if s.ruled {
		return s.memo.cost(id), s.memo.fault
	}
	if s.grid.view == nil {
		return s.t.costs[id], nil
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
	s.t, s.memo.settled = t, t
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
	s.unit, s.flat, s.pruning, s.tieRanks = costs.least, s.t.even(), nil, 0
	if f.tiesByGround {
		s.tieRanks = 2 * noise
	}
	if chosen.engine == pruning && s.t.moves != Four { // four steps are sifted faster than pruned
		s.pruning, s.prunesBelow = evenGroundFor(s.t.moves), f.noisyBelow/2
	}
	if chosen.engine == jumping {
		f.queue.perCost = jumpBuckets / unit
		if !s.t.even() {
			f.queue.perCost = unevenJumpBuckets / unit
		}
		return (*jumpEngine)(s), (*jumpEngine)(s).prepare(p, f)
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
	around, costs, flat, here := t.around[id], t.costs, s.flat, s.unit
	if s.ruled && !s.memo.untouchedAround(t, id, here*float64(oneIf(flat))) {
		costs, flat = s.memo.places.costs, false
		around &= t.openAround(costs, id)
	}
	if !flat {
		here = costs[id]
	}
	soFar, worth := f.wayTo(id), t.legal[around]
	switch arrival := f.records[id].arrival(); {
	case s.pruning != nil && arrival < anyDirection && soFar.g < s.prunesBelow && (flat || t.evenAround(costs, id, around)):
		s.relaxFlat(f, id, soFar, s.pruning.onward[around][arrival&7], here, false)
	case flat || s.request.backward:
		s.relaxFlat(f, id, soFar, worth&s.siftFlat(f, id, soFar, here), here, !f.tiesByGround)
	default:
		p := t.point(id)
		for worth &= s.sift(f, id, soFar, costs); worth != 0; worth &= worth - 1 {
			d := firstOf(worth)
			to := id + t.offsets[d]
			if w := soFar.then(d, t.stepCost(d, costs[to]), int(t.grounds[d])); f.betters(to, w) {
				f.relax(to, id, w, s.estimateAt(to, p.Add(steps[d])))
			}
		}
	}
	return s.fault()
}

// relaxFlat takes some steps that all pay for the same cost. If sure, each is
// known to be an improvement.
func (s *gridSpace) relaxFlat(f *frontier, id int32, soFar way, worth directions, cost float64, sure bool) {
	t := s.t
	p, ways := t.point(id), [2]way{soFar.then(0, cost, straightGround), soFar.then(0, t.stepCost(4, cost), int(t.grounds[4]))}
	for ; worth != 0; worth &= worth - 1 {
		d := firstOf(worth)
		to, w := id+t.offsets[d], ways[d>>2]
		if w.arrival = d; !sure && f.seen(to) && !f.betters(to, w) {
			continue
		}
		if q := p.Add(steps[d]); s.simple {
			f.relax(to, id, w, s.linearEstimate(q))
		} else {
			f.relax(to, id, w, s.estimateAt(to, q))
		}
	}
}

// mightImprove returns 1 unless a way of this rank is sure to be no better than
// the record's. It does not branch, so that answers can be packed into a mask.
func (r *record) mightImprove(rankOfWay int64, generation uint32) int {
	return oneIf(r.mark < generation) | oneIf(rankOfWay < rank(r.g))
}

// sift returns the neighbours that a step might improve. Testing them all before
// acting on any lets their cache misses overlap, and saves mispredicted branches.
func (s *gridSpace) sift(f *frontier, id int32, soFar way, costs []float64) directions {
	above, left, below := int(id-s.t.stride-1), int(id-1), int(id+s.t.stride-1)
	r0, r1, r2 := f.records[above:above+3], f.records[left:left+3], f.records[below:below+3]
	c0, c1, c2 := costs[above:above+3], costs[left:left+3], costs[below:below+3]
	generation, diagonal, tie := f.generation, s.t.lengths[4], s.tieRanks
	might := func(r *record, step float64) int { return r.mightImprove(rank(soFar.g+step)-tie, generation) }
	likely := might(&r1[2], c1[2]) | might(&r2[1], c2[1])<<1 | might(&r1[0], c1[0])<<2 | might(&r0[1], c0[1])<<3
	if s.t.moves != Four {
		likely |= might(&r2[2], float64(diagonal*c2[2]))<<4 | might(&r2[0], float64(diagonal*c2[0]))<<5 |
			might(&r0[0], float64(diagonal*c0[0]))<<6 | might(&r0[2], float64(diagonal*c0[2]))<<7
	}
	return directions(likely)
}

// siftFlat is sift where every step pays for the same cost.
func (s *gridSpace) siftFlat(f *frontier, id int32, soFar way, cost float64) directions {
	above, left, below := int(id-s.t.stride-1), int(id-1), int(id+s.t.stride-1)
	r0, r1, r2 := f.records[above:above+3], f.records[left:left+3], f.records[below:below+3]
	g, generation := rank(soFar.g+(cost+soFar.carry))-s.tieRanks, f.generation
	likely := r1[2].mightImprove(g, generation) | r2[1].mightImprove(g, generation)<<1 |
		r1[0].mightImprove(g, generation)<<2 | r0[1].mightImprove(g, generation)<<3
	if s.t.moves != Four {
		g = rank(soFar.g+(s.t.stepCost(4, cost)+soFar.carry)) - s.tieRanks
		likely |= r2[2].mightImprove(g, generation)<<4 | r2[0].mightImprove(g, generation)<<5 |
			r0[0].mightImprove(g, generation)<<6 | r0[2].mightImprove(g, generation)<<7
	}
	return directions(likely)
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

func (s *gridSpace) appendArcs(dst []arc, id int32) ([]arc, error) {
	return append(dst, s.stepsAt(id)...), s.fault()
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
