package astar

// gridSpace searches a Grid on its flat arrays. As an engine it goes cell by cell.
type gridSpace struct {
	gridSetup
	memo      ruleMemo
	landmarks landmarkAim
	closeness goalBoxes // the goals as asked for, by straight-line distance
	regions   []int32   // those that the starts can reach, sorted
	goalLines [2]idSet  // the columns and the rows that hold a goal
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
	sweeps   bool     // and any step may graze a cell that a rule closes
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
	s.gridSetup = gridSetup{request: r, grid: g, t: g.terrain(), ruled: g.view().dynamic()}
	r.guide.measures = true
	if s.ruled {
		s.memo.reset(g.view())
		s.sweeps = g.view().sweeps()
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
	if s.grid.view() == nil {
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

func (s *gridSpace) survey(p checkpoint, e *ends, setbacks setback) (traits, error) {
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

func (s *gridSpace) engine(p checkpoint, chosen *plan, f *frontier) (engine[Point], error) {
	s.aim(chosen)
	costs := s.t.costRanges.all()
	unit := min(max(costs.leastPositive, tiny), vast)
	s.unit, s.flat, s.pruning, s.tieRanks = costs.least, s.t.even(), nil, 0
	if f.tiesByLength {
		s.tieRanks = 2 * noise
	}
	if chosen.engine == pruning && s.t.moves != Four { // four steps are sifted faster than pruned
		s.pruning, s.prunesBelow = evenGroundFor(s.t.moves), f.noisyBelow/2
	}
	if chosen.engine == jumping {
		f.queue.perCost = jumpBuckets / unit
		return (*jumpEngine)(s), (*jumpEngine)(s).prepare(p, f)
	}
	// One step raises f by less than this many cheapest steps.
	rise := min(2*(costs.most/unit+f.weight), widestRise)
	f.queue.perCost = ringSize / rise / unit
	return s, nil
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
		around := t.stillOpen(id, s.memo.cost)
		grazing := s.memo.view.grazing(t.point(id), t.legal[around], s.memo.cellCost)
		s.arcs = t.appendStepsOver(s.arcs[:0], s.memo.cost, id, around, grazing, s.request.backward)
	} else {
		s.arcs = t.appendSteps(s.arcs[:0], id, s.request.backward)
	}
	return s.arcs
}

func (s *gridSpace) appendArcs(dst []arc, id int32) ([]arc, error) {
	if !s.ruled {
		return s.t.appendSteps(dst, id, s.request.backward), s.fault()
	}
	return append(dst, s.stepsAt(id)...), s.fault()
}
