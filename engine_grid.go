package astar

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"
)

// gridSpace searches a Grid on its flat arrays. As an engine it goes cell by cell.
type gridSpace struct {
	gridSetup
	memo      ruleMemo
	landmarks landmarkAim
	closeness goalBoxes    // the goals as asked for, by straight-line distance
	regions   breadthFirst // those that the starts can reach
	goalLines [2]idSet     // the columns and the rows that hold a goal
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
		s.arcs = s.memo.view.appendDynamicSteps(s.arcs[:0], t, id, s.memo.cost, s.memo.cellCost, s.request.backward)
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

// locate lets a goal lie off the grid under Closest, and numbers it none.
func (s *gridSpace) locate(p Point, role string) (int32, error) {
	if p.In(s.t.bounds()) {
		return s.t.id(p), nil
	} else if role == "goal" && s.request.Closest {
		return none, nil
	}
	return none, s.grid.checkBounds(p, role)
}

// screen refuses a start on a wall, and drops the goals on walls.
func (s *gridSpace) screen(e *ends) (err error) {
	r := s.request
	s.ends = e
	var wall error
	closed := func(role string) func(end) bool {
		return func(cell end) bool {
			if cell.id == none || err != nil {
				return true
			}
			var cost float64
			if cost, err = s.cost(cell.id); cost == infinity && wall == nil {
				wall = fmt.Errorf("%w: %s %v is not open", ErrBlocked, role, s.t.point(cell.id))
			}
			return cost == infinity
		}
	}
	e.starts = slices.DeleteFunc(e.starts, closed(r.startRole()))
	if err != nil || wall != nil && (!r.backward || len(e.starts) == 0) {
		return cmp.Or(err, wall)
	}
	wall = nil
	e.goals = slices.DeleteFunc(e.goals, closed("goal"))
	if len(e.goals) == 0 && len(r.Goals) > 0 && e.hopeless == nil {
		if e.hopeless = wall; wall == nil {
			off := r.Goals[slices.IndexFunc(r.Goals, func(p Point) bool { return !p.In(s.t.bounds()) })]
			e.hopeless = fmt.Errorf("%w; %w", s.grid.checkBounds(off, "goal"), ErrBlocked)
		}
	}
	if r.Closest {
		s.measureToGoals()
	}
	return err
}

// weighGoals uses the regions to see whether any goal is in reach, but works them
// out only if it must. If they are not known, it returns how long to search before
// asking again. The goals that a search sees, and so its path, never depend on
// whether the regions happened to be known.
func (s *gridSpace) weighGoals(p checkpoint, e *ends, must bool) (checkAt int, err error) {
	t, closest := s.t, s.request.Closest
	if len(s.request.Goals) == 0 || len(e.starts) == 0 || s.standIns || e.hopeless != nil && !closest {
		return 0, nil
	}
	small := len(t.costs) < smallGrid
	if must || small || e.hopeless != nil || s.request.Trace != nil {
		if err := t.needRegions(p); err != nil {
			return 0, err
		}
	}
	if !t.knowsRegions() {
		return len(t.costs) / 16, nil // about as much work as the regions are
	}
	s.listStartRegions()
	inReach := func(goal end) bool { return s.connected(goal.id) }
	if (!small || len(e.goals) == 1) && slices.ContainsFunc(e.goals, inReach) {
		return 0, nil
	}
	t.addReachable(&s.regions, false)
	if small || !slices.ContainsFunc(e.goals, inReach) {
		e.goals = slices.DeleteFunc(e.goals, func(goal end) bool { return !inReach(goal) })
	}
	if len(e.goals) > 0 {
		return 0, nil
	}
	e.hopeless = cmp.Or(e.hopeless, ErrNoPath)
	if closest {
		return 0, s.findStandIns(p, e)
	}
	return 0, nil
}

func (s *gridSpace) listStartRegions() {
	s.regions.reset()
	for _, start := range s.ends.starts {
		s.regions.add(s.t.regions.of(start.id))
	}
}

func (s *gridSpace) dropCutOff(p checkpoint, nodes []end) ([]end, error) {
	if err := s.t.needRegions(p); err != nil {
		return nil, err
	}
	s.listStartRegions()
	s.t.addReachable(&s.regions, s.request.backward)
	return slices.DeleteFunc(nodes, func(node end) bool { return !s.connected(node.id) || !s.canEnter(node.id) }), nil
}

// connected reports whether a cell is in a region that a start can reach. Rules
// and ledges may still bar the way.
func (s *gridSpace) connected(id int32) bool {
	return s.regions.has(s.t.regions.of(id))
}

// pullIn brings a point that is absurdly far off the grid along the line to it,
// until distances to cells can be told apart.
func (t *terrain) pullIn(p Point) Point {
	const farthest = 1 << 24
	edge := t.clamp(p)
	dx, dy := float64(p.X)-float64(edge.X), float64(p.Y)-float64(edge.Y)
	if excess := max(math.Abs(dx), math.Abs(dy)) / farthest; excess > 1 {
		return edge.Add(Pt(int(dx/excess), int(dy/excess)))
	}
	return p
}

func (t *terrain) clamp(p Point) Point {
	return Pt(min(max(p.X, 0), t.width-1), min(max(p.Y, 0), t.height-1))
}

// A ringScan finds the acceptable cells nearest to some points, by looking at
// ever wider rings about each.
type ringScan struct {
	t       *terrain
	centres []Point // may be off the grid
	measure func(Point) float64
	radius  int
	next    int // the centre whose ring is due
	work    int
	best    float64
	found   []int32
}

func (r *ringScan) consider(id int32, accept func(int32) bool) {
	if d := r.measure(r.t.point(id)); d <= r.best && accept(id) {
		if d < r.best {
			r.best, r.found = d, r.found[:0]
		}
		r.found = append(r.found, id)
	}
}

// widen scans one more ring, and returns false once no other could matter.
func (r *ringScan) widen(accept func(int32) bool) bool {
	if r.next == len(r.centres) {
		r.next, r.radius = 0, r.radius+1
	}
	if len(r.centres) == 0 || r.radius >= max(r.t.width, r.t.height) {
		return false
	}
	t, n, centre := r.t, r.radius, r.centres[r.next]
	// No cell of the ring is nearer than this, in any layout, allowing one cell
	// for the stagger of hexagons.
	edge := t.clamp(centre)
	off := func(a, b int) float64 { return float64(max(abs(a-b)-1, 0)) }
	if hypot(hypot(off(centre.X, edge.X), off(centre.Y, edge.Y)), float64(max(n-1, 0))) > r.best+1 {
		r.centres[r.next] = r.centres[len(r.centres)-1]
		r.centres = r.centres[:len(r.centres)-1]
		return true
	}
	for _, side := range [4]image.Rectangle{
		image.Rect(-n, -n, n+1, 1-n), image.Rect(-n, n, n+1, n+1),
		image.Rect(-n, 1-n, 1-n, n), image.Rect(n, 1-n, n+1, n),
	} {
		eachCell(side.Add(edge).Intersect(t.bounds()), func(p Point) {
			if r.work++; t.isOpen(t.id(p)) {
				r.consider(t.id(p), accept)
			}
		})
	}
	r.next, r.work = r.next+1, r.work+1
	return true
}

// measureToGoals prepares remoteness, and keeps goals that are off the grid from
// the user's heuristic.
func (s *gridSpace) measureToGoals() {
	r, t := s.request, s.t
	s.closeness.reset(spatial, 1)
	s.clamped = s.clamped[:0]
	for i, p := range r.Goals {
		if s.clamped = append(s.clamped, t.clamp(p)); costAt(r.GoalCosts, i) < infinity {
			s.closeness.add(t.moves.positionOf(t.pullIn(p)), 0)
		}
	}
	s.closeness.group(position{})
	r.guide.goals = s.clamped
}

func (s *gridSpace) remoteness(id int32) float64 {
	if s.request.IsGoal != nil {
		return s.request.guide.ask(s.t.point(id))
	}
	return s.closeness.nearest(s.t.moves.positionOf(s.t.point(id)))
}

// findStandIns aims the search at the nearest cells that might be reached, so
// that it need not flood the map to prove which is closest. It looks outward
// from the goals and from the starts in turn, and so costs the less of the two.
func (s *gridSpace) findStandIns(p checkpoint, e *ends) error {
	t := s.t
	measure := func(p Point) float64 { return s.closeness.nearest(t.moves.positionOf(p)) }
	fromGoals, fromStarts := &ringScan{t: t, measure: measure, best: infinity}, &ringScan{t: t, measure: measure, best: infinity}
	for _, goal := range s.request.Goals {
		fromGoals.centres = append(fromGoals.centres, t.pullIn(goal))
	}
	fromGoals.measure = func(p Point) float64 {
		if !s.connected(t.id(p)) {
			return math.NaN()
		}
		return measure(p)
	}
	s.flooded.reset()
	for _, start := range e.starts {
		s.flooded.add(start.id)
	}
	const floodCost = 8 // in cells of a ring
	finished := fromGoals
	for fromGoals.widen(s.canEnter) && finished == fromGoals {
		for ; fromStarts.work*floodCost < fromGoals.work && fromStarts.work < len(s.flooded.members); fromStarts.work++ {
			id := s.flooded.members[fromStarts.work]
			fromStarts.consider(id, s.canEnter)
			for _, a := range s.stepsAt(id) {
				s.flooded.add(a.to)
			}
		}
		if fromStarts.work == len(s.flooded.members) {
			finished = fromStarts
		}
		if err := cmp.Or(p.err(), s.fault()); err != nil {
			return err
		}
	}
	slices.Sort(finished.found)
	for _, id := range slices.Compact(finished.found) {
		e.goals = append(e.goals, end{id: id})
	}
	s.standIns = true
	return nil
}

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
	if g.shortcuts = t.portalGroups(); g.metric == Zero {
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

// This file is the engine that goes cell by cell.

func (s *gridSpace) expand(f *frontier, id int32) error {
	t := s.t
	if t.nearEdge(id) || s.sweeps {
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
		s.relaxFlat(f, id, soFar, worth&s.siftFlat(f, id, soFar, here), here, !f.tiesByLength)
	default:
		p := t.point(id)
		for worth &= s.sift(f, id, soFar, costs); worth != 0; worth &= worth - 1 {
			d := firstOf(worth)
			to := id + t.offsets[d]
			if w := soFar.then(d, t.stepCost(d, costs[to]), int(t.wholeLengths[d])); f.betters(to, w) {
				f.relax(to, id, w, s.estimateAt(to, p.Add(steps[d])))
			}
		}
	}
	return s.fault()
}

// relaxFlat takes some steps that all pay for the same cost. If sure, each is
// known to be an improvement.
func (s *gridSpace) relaxFlat(f *frontier, id int32, soFar label, worth directions, cost float64, sure bool) {
	t := s.t
	p, ways := t.point(id), [2]label{soFar.then(0, cost, straightLength), soFar.then(0, t.stepCost(4, cost), int(t.wholeLengths[4]))}
	for ; worth != 0; worth &= worth - 1 {
		d := firstOf(worth)
		to, w := id+t.offsets[d], ways[d>>2]
		if w.tag = d; !sure && f.seen(to) && !f.betters(to, w) {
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
	return oneIf(r.mark < generation) | oneIf(rankOfWay < orderedBits(r.g))
}

// sift returns the neighbours that a step might improve. Testing them all before
// acting on any lets their cache misses overlap, and saves mispredicted branches.
func (s *gridSpace) sift(f *frontier, id int32, soFar label, costs []float64) directions {
	above, left, below := int(id-s.t.stride-1), int(id-1), int(id+s.t.stride-1)
	r0, r1, r2 := f.records[above:above+3], f.records[left:left+3], f.records[below:below+3]
	c0, c1, c2 := costs[above:above+3], costs[left:left+3], costs[below:below+3]
	generation, diagonal, tie := f.generation, s.t.lengths[4], s.tieRanks
	might := func(r *record, step float64) int { return r.mightImprove(orderedBits(soFar.g+step)-tie, generation) }
	likely := might(&r1[2], c1[2]) | might(&r2[1], c2[1])<<1 | might(&r1[0], c1[0])<<2 | might(&r0[1], c0[1])<<3
	if s.t.moves != Four {
		likely |= might(&r2[2], float64(diagonal*c2[2]))<<4 | might(&r2[0], float64(diagonal*c2[0]))<<5 |
			might(&r0[0], float64(diagonal*c0[0]))<<6 | might(&r0[2], float64(diagonal*c0[2]))<<7
	}
	return directions(likely)
}

// siftFlat is sift where every step pays for the same cost.
func (s *gridSpace) siftFlat(f *frontier, id int32, soFar label, cost float64) directions {
	above, left, below := int(id-s.t.stride-1), int(id-1), int(id+s.t.stride-1)
	r0, r1, r2 := f.records[above:above+3], f.records[left:left+3], f.records[below:below+3]
	g, generation := orderedBits(soFar.g+(cost+soFar.carry))-s.tieRanks, f.generation
	likely := r1[2].mightImprove(g, generation) | r2[1].mightImprove(g, generation)<<1 |
		r1[0].mightImprove(g, generation)<<2 | r0[1].mightImprove(g, generation)<<3
	if s.t.moves != Four {
		g = orderedBits(soFar.g+(s.t.stepCost(4, cost)+soFar.carry)) - s.tieRanks
		likely |= r2[2].mightImprove(g, generation)<<4 | r2[0].mightImprove(g, generation)<<5 |
			r0[0].mightImprove(g, generation)<<6 | r0[2].mightImprove(g, generation)<<7
	}
	return directions(likely)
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
		w.tag, w.length = direction(a.tag), w.length+s.t.wholeLengths[a.tag&7]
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
			cost += cheapestTo(s.stepsAt(trail[i-1]), id).cost
		} else if i > 0 {
			cost += s.t.stepCost(d, entered)
		}
	}
	return cells, cost, nil
}

// ruleMemo remembers for one search what a view's rules said, so that they are
// asked once about each cell.
type ruleMemo struct {
	view          *view
	cells, places costMemo // the latter for a unit that covers several cells
	touched       idSet    // the places whose cost the rules may have changed
	settled       *terrain
	fault         error
}

type costMemo struct {
	costs []float64
	known idSet
}

func (m *costMemo) reset(size int) {
	m.costs = extend(m.costs, size)
	m.known.reset()
	m.known.reserve(size)
}

func (m *ruleMemo) reset(v *view) {
	m.view, m.settled, m.fault = v, nil, nil
	m.touched.reset()
	m.touched.reserve(len(v.base.costs))
	if m.places.reset(len(v.base.costs)); !v.shape.point() {
		m.cells.reset(len(v.base.costs))
	}
}

// cost returns what it costs the unit to stand on a cell; +Inf after a fault.
func (m *ruleMemo) cost(id int32) float64 {
	if !m.places.known.has(id) {
		m.learn(id, m.bare(id))
	}
	return m.places.costs[id]
}

// bare returns a cell's cost without the passing rules, or NaN if not yet known.
func (m *ruleMemo) bare(id int32) float64 {
	if m.settled == nil {
		return math.NaN()
	}
	return m.settled.costs[id]
}

// untouchedAround asks about the neighbours of a cell, and reports whether the
// rules leave it and them as they are on t. Its flat is t's one cost, or 0.
func (m *ruleMemo) untouchedAround(t *terrain, id int32, flat float64) bool {
	v, p := m.view, t.point(id)
	for rest := t.around[id] &^ t.setAround(&m.places.known, id); rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		next, bare := id+t.offsets[d], flat
		if flat == 0 {
			bare = t.costs[next]
		}
		if !v.shape.point() {
			m.learn(next, bare)
			continue
		}
		cost, err := applyRules(v.rules[v.fixed:], p.Add(steps[d]), bare, "rule")
		m.note(next, cost, bare, err)
	}
	return t.setAround(&m.touched, id) == 0 && !m.touched.has(id)
}

// setAround returns the neighbours of a cell that are in a set.
func (t *terrain) setAround(set *idSet, id int32) directions {
	above, level, below := set.three(id-t.stride-1), set.three(id-1), set.three(id+t.stride-1)
	return level>>2 | below&2 | level&1<<2 | above&2<<2 | below&4<<2 | below&1<<5 | above&1<<6 | above&4<<5
}

// learn asks about a cell whose cost without the passing rules is bare.
func (m *ruleMemo) learn(id int32, bare float64) {
	var cost float64
	var err error
	if v, p := m.view, m.view.base.point(id); v.shape.point() {
		cost, err = v.cellCost(p)
	} else {
		cost, err = v.top().body.cost(v.base, p, m.cellCost)
	}
	m.note(id, cost, bare, err)
}

func (m *ruleMemo) note(id int32, cost, bare float64, err error) {
	if cost != bare {
		if m.touched.add(id); err != nil {
			cost, m.fault = infinity, cmp.Or(m.fault, err)
		}
	}
	m.places.costs[id] = cost
	m.places.known.add(id)
}

func (m *ruleMemo) cellCost(p Point) (cost float64, err error) {
	id := m.view.base.id(p)
	if !m.cells.known.has(id) {
		if m.cells.costs[id], err = m.view.cellCost(p); err != nil {
			m.fault = cmp.Or(m.fault, err)
			return math.NaN(), err
		}
		m.cells.known.add(id)
	}
	return m.cells.costs[id], nil
}

func (g *Grid) fitMetric(_ checkpoint, guide *guide[Point]) error {
	g.terrain().fitMetric(guide)
	if guide.shortcuts != nil {
		guide.declared = func(from Point, e Edge[Point]) bool {
			t := g.terrain()
			if !from.In(t.bounds()) || !e.To.In(t.bounds()) {
				return false
			}
			cost := t.edgeCost(t.id(from), t.id(e.To))
			return cost != unset && e.Cost >= cost
		}
	}
	return nil
}

func (g *Grid) is(other Graph[Point]) bool { return other == Graph[Point](g) }

func (g *Grid) reversible() bool { return true }

func (g *Grid) space(scratch *spaces[Point], r *request[Point]) (space[Point], error) {
	scratch.grid.bind(r, g)
	if v := g.view(); v != nil {
		return &scratch.grid, v.shape.checkOn(v.base.moves) // a load may have changed the moves
	}
	return &scratch.grid, nil
}
