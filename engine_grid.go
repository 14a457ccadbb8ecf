package astar

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/astar/astar/internal/threshold"
)

// This file is what the two engines for a Grid share: its ends and its estimates.

// gridSpace searches a Grid on its flat arrays.
type gridSpace struct {
	estimator[Point]
	gridAim
	t    *terrain // once surveyed, under all that the view remembers
	view *view    // or nil
	ends *ends

	dynamic bool // some rule is not Fixed, so costs come from memo
	sweeps  bool // and any step may graze a cell that such a rule closes
	memo    ruleMemo

	rulesSteps bool // there is a Step rule

	standIns  bool         // the goals have been replaced by the cells nearest to them
	regions   breadthFirst // those that the starts can reach
	closeness goalBoxes    // the goals as asked for, by straight-line distance
	clamped   []Point      // and each brought onto the grid
	lookBack  lookBack
	cutOff    idSet // cells that looking back has shown to be out of reach

	standInSearch standInSearch
	visited       idSet // scratch
	arcs          []arc
	cells         cellEngine
	jumps         jumpEngine
	straightener  straightener
}

func (s *gridSpace) bind(r *request[Point], e *ends, g *Grid) error {
	s.estimator.bind(r)
	s.ends = e
	s.t = g.terrain()
	s.view = g.view()
	s.dynamic = s.view.dynamic()
	s.rulesSteps = s.view.rulesSteps()
	s.sweeps = s.dynamic && s.view.sweeps()
	s.standIns = false
	s.standInSearch.begun = false
	s.cutOff.reset()
	if s.dynamic {
		s.memo.reset(s.view, &s.invalid)
	}
	if s.view == nil {
		return nil
	}
	return s.view.shape.checkOn(s.t.moves) // a load may have changed the moves
}

func (s *gridSpace) release() {
	s.estimator.bind(nil)
	s.t = nil
	s.view = nil
	s.memo.view = nil
	s.memo.settled = nil
}

func (s *gridSpace) node(id int32) Point { return s.t.point(id) }
func (s *gridSpace) lasting() []Point    { return nil }
func (s *gridSpace) size() int           { return len(s.t.costs) }

// locate lets a goal lie off the grid under Closest, and numbers it none.
func (s *gridSpace) locate(p Point, role string) (int32, error) {
	if p.In(s.t.bounds()) {
		return s.t.id(p), nil
	}
	if s.request.closest && role == "goal" {
		return none, nil
	}
	return none, offTheGrid(p, role, s.t.bounds())
}

// cost returns what it costs the unit to stand on a cell.
func (s *gridSpace) cost(id int32) (float64, error) {
	switch {
	case s.dynamic:
		return s.memo.cost(id), s.invalid
	case s.view != nil:
		return s.view.cost(s.t.point(id))
	}
	return s.t.costs[id], nil
}

func (s *gridSpace) canEnter(id int32) bool {
	cost, _ := s.cost(id)
	return cost < infinity
}

// stepsAt returns the steps to follow from a cell, valid until the next call.
func (s *gridSpace) stepsAt(id int32) []arc {
	s.arcs, _ = s.appendArcs(s.arcs[:0], id, s.request.backward)
	return s.arcs
}

func (s *gridSpace) appendArcs(dst []arc, id int32, backward bool) ([]arc, error) {
	first := len(dst)
	switch {
	case !s.dynamic:
		dst = s.t.appendSteps(dst, id, backward)
	case s.memo.cost(id) < infinity:
		dst = s.view.appendDynamicSteps(dst, s.t, id, s.memo.cost, s.memo.dearest, backward)
	}
	dst, err := s.view.applyStepRules(dst, first, id, backward)
	if err != nil {
		s.invalid = cmp.Or(s.invalid, err)
		dst = dst[:first]
	}
	return dst, s.fault()
}

// ruledCost returns the cost of a step under the Step rules; +Inf after a fault.
func (s *gridSpace) ruledCost(from, to Point, cost float64) float64 {
	cost, err := s.view.stepCost(from, to, cost)
	if err != nil {
		s.invalid = cmp.Or(s.invalid, err)
		return infinity
	}
	return cost
}

// screen refuses a start on a wall, and drops the goals on walls. The origins of a
// backward search are goals.
func (s *gridSpace) screen() error {
	e := s.ends
	r := s.request
	wall, err := s.dropWalls(&e.starts, r.startRole())
	if err != nil {
		return err
	}
	if wall != nil && (!r.backward || len(e.starts) == 0) {
		return wall
	}
	wall, err = s.dropWalls(&e.goals, "goal")
	if err != nil {
		return err
	}
	if len(e.goals) == 0 && len(r.Goals) > 0 && e.hopeless == nil {
		e.hopeless = wall
		if wall == nil {
			off := slices.IndexFunc(r.Goals, func(p Point) bool { return !p.In(s.t.bounds()) })
			e.hopeless = fmt.Errorf("%w; %w", offTheGrid(r.Goals[off], "goal", s.t.bounds()), ErrBlocked)
		}
	}
	if r.closest {
		s.measureToGoals()
	}
	return nil
}

// dropWalls keeps the cells that are on the grid and open. It returns an error
// that names the first wall, and any that a rule gives.
func (s *gridSpace) dropWalls(cells *[]end, role string) (wall, err error) {
	kept := (*cells)[:0]
	for _, cell := range *cells {
		if cell.id == none {
			continue
		}
		cost, err := s.cost(cell.id)
		switch {
		case err != nil:
			return nil, err
		case cost < infinity:
			kept = append(kept, cell)
		case wall == nil:
			wall = fmt.Errorf("%w: %s %v is not open", ErrBlocked, role, s.t.point(cell.id))
		}
	}
	*cells = kept
	return wall, nil
}

func (s *gridSpace) survey(c checkpoint) (traits, error) {
	if s.view != nil {
		settled, err := s.view.settled(c)
		if err != nil {
			return traits{}, err
		}
		s.t = settled
		s.memo.settled = settled
	}
	t := s.t
	costs := t.costRanges.all()
	uniform := t.even() && !s.dynamic && !s.rulesSteps && !t.hasEdges()
	found := traits{
		basic:       cellByCell,
		jumpable:    t.canJump(),
		dynamic:     s.dynamic || s.rulesSteps,
		unequalTies: !uniform || costs.least == 0 || t.moves&UnitDiagonals != 0,
		noisyBelow:  min(costs.leastPositive/finestStep, coarse),
	}
	if uniform && len(s.request.StartCosts) == 0 { // no two sums are a mere whole number apart
		found.noisyBelow = min(costs.leastPositive/finestStep, vast)
		found.wholeSums = !t.moves.hasDiagonals() && costs.most == math.Trunc(costs.most) && costs.most*float64(len(t.costs)) < coarse
	}
	sure, err := s.weighGoals(c)
	if s.rulesSteps && s.isShort() {
		found.jumpable = false
	}
	if !sure {
		found.checkAt = len(t.costs) / 16 // about as much work as the regions are
	}
	return found, err
}

// isShort reports whether a query is so short that trying jumps first would save
// little, if a rule may well spoil them.
func (s *gridSpace) isShort() bool {
	const short = 16 // steps
	t := s.t
	e := s.ends
	return len(e.starts) > 0 && len(e.goals) > 0 && t.moves.Distance(t.point(e.starts[0].id), t.point(e.goals[0].id)) <= short
}

// weighGoals sees by the regions whether any goal is in reach, and reports whether
// it could tell. It leaves a large grid's regions unknown if it can. The goals that
// a search sees, and so its path, never depend on whether they were known.
func (s *gridSpace) weighGoals(c checkpoint) (sure bool, err error) {
	t := s.t
	e := s.ends
	r := s.request
	if len(r.Goals) == 0 || len(e.starts) == 0 || s.standIns || e.hopeless != nil && !r.closest {
		return true, nil
	}
	small := len(t.costs) < threshold.SmallGrid
	if small || r.watched || e.hopeless != nil {
		if err := t.needRegions(c); err != nil {
			return false, err
		}
	}
	if !t.knowsRegions() {
		return false, nil
	}
	s.findStartRegions()
	dropsSome := small && len(e.goals) > 1
	if !dropsSome && slices.ContainsFunc(e.goals, s.inReach) {
		return true, nil
	}
	t.addReachable(&s.regions, false)
	if dropsSome || !slices.ContainsFunc(e.goals, s.inReach) {
		e.goals = slices.DeleteFunc(e.goals, func(goal end) bool { return !s.inReach(goal) })
	}
	if len(e.goals) > 0 {
		return true, nil
	}
	e.hopeless = cmp.Or(e.hopeless, ErrNoPath)
	if r.closest {
		return true, s.findStandIns(c)
	}
	return true, nil
}

func (s *gridSpace) findStartRegions() {
	s.regions.reset()
	for _, start := range s.ends.starts {
		s.regions.add(s.t.regions.of(start.id))
	}
}

// inReach reports whether a cell is in a region that a start can reach. Rules
// and ledges may still bar the way.
func (s *gridSpace) inReach(cell end) bool { return s.regions.has(s.t.regions.of(cell.id)) }

func (s *gridSpace) dropCutOff(c checkpoint, nodes []end) ([]end, error) {
	if err := s.t.needRegions(c); err != nil {
		return nil, err
	}
	s.findStartRegions()
	s.t.addReachable(&s.regions, s.request.backward)
	return slices.DeleteFunc(nodes, func(node end) bool { return !s.inReach(node) || !s.canEnter(node.id) }), nil
}

func (s *gridSpace) engine(c checkpoint, p *plan, tree *searchTree) (engine[Point], error) {
	s.aim(p)
	// Jumps take no notice of dynamic rules, so their costs are not those that a look back would find.
	blind := p.engine == jumpPoints && (s.dynamic || s.rulesSteps)
	s.lookBack.reset(s, lookBackJobOf(s.request, s.ends, p), p.fastPaths && !blind)
	if p.engine == jumpPoints {
		return &s.jumps, s.jumps.prepare(c, s, tree)
	}
	s.cells.prepare(s, p, tree)
	return &s.cells, nil
}

// finishExpansion returns any reason to stop, and looks back if that is due.
func (s *gridSpace) finishExpansion(tree *searchTree) error {
	if tree.expanded >= s.lookBack.dueAt {
		return s.lookBack.advance(tree)
	}
	return s.invalid
}

func (s *gridSpace) ruleOut(cells []int32, why error) {
	for _, id := range cells {
		s.cutOff.add(id)
	}
	s.ends.goals = s.ends.goals[:0]
	if why == ErrNoPath {
		s.ends.hopeless = cmp.Or(s.ends.hopeless, why)
	} else {
		s.ends.hopeless = s.ends.stoppedBy(why)
	}
	s.standIns = false
}

// cheapestStep returns a cost by which to size the queue's buckets.
func (t *terrain) cheapestStep() float64 {
	return min(max(t.costRanges.all().leastPositive, tiny), vast)
}

// then extends a path by some steps, the last in direction d.
func (l label) then(d direction, cost float64, length int) label {
	l = l.plus(cost)
	l.tag = uint8(d)
	l.length += uint32(length)
	return l
}

// arrival returns the direction of the last step to a cell.
func (r *record) arrival() direction { return direction(r.tag()) }

// relaxSteps is relaxAll for a cell that may have edges. A portal counts as one step.
func (s *gridSpace) relaxSteps(tree *searchTree, id int32, steps []arc) {
	here := tree.labelOf(id)
	for _, a := range steps {
		there := here.then(direction(a.tag), a.cost, int(s.t.wholeLengths[a.tag&7]))
		if tree.improvesOrShortens(a.to, there) {
			tree.relax(a.to, id, there, s.estimate(a.to))
		}
	}
}

// gridAim is how a search estimates cells: by the goal boxes, raised by any
// landmarks, unless the user's heuristic is asked.
type gridAim struct {
	asksUser    bool
	asksBarrier bool // only whether the user's heuristic closes a cell
	byLandmarks bool

	// With one goal, most metrics come to long·max(dx,dy) + short·min(dx,dy).
	linear      bool
	simple      bool // linear, with no landmarks
	hexagonal   bool // the like on hexagons, with the goal in doubled coordinates
	goal        Point
	long, short float64

	longLength, shortLength int     // the same for the length still to walk
	lengthPerCost           float64 // stands in where there is no goal to measure to
}

func (s *gridSpace) aim(p *plan) {
	t := s.t
	r := s.request
	goals := s.ends.goals
	g := &r.guide
	metric := t.moves.metric()
	if g.kind == byMetric && !s.standIns {
		metric = g.metric
	}
	s.unguided = p.unguided
	s.aimBoxes(t.fit(metric))

	s.gridAim = gridAim{longLength: straightLength, shortLength: diagonalLength - straightLength}
	// The user's heuristic knows nothing of stand-ins, but may still close cells.
	s.asksBarrier = g.kind == byUser && r.Estimate == nil && (s.standIns || p.unguided)
	s.asksUser = g.kind == byUser && !s.asksBarrier
	s.byLandmarks = g.kind == byLandmarks && len(goals) > 0
	if s.byLandmarks {
		s.landmarks.aim(g.landmarks, s.ends.firstStart(), goals, r.closest)
	}
	if t.moves == Four {
		s.shortLength = straightLength
	} else if t.moves.hex() {
		s.shortLength = 0
	}
	// Short of the truth, this would let ties spread; beyond it, it may miss the
	// shortest of them, which shows only with UnitDiagonals.
	s.lengthPerCost = (diagonalLength + 1) / min(max(t.costRanges.all().least, tiny), vast)
	if t.moves&UnitDiagonals != 0 {
		s.lengthPerCost *= straightLength / (diagonalLength + 1.0)
	}
	if g.kind == noGoal {
		s.gridAim = gridAim{linear: true}
	} else if len(goals) == 1 && len(s.boxes.all) == 1 && s.boxes.warp == nil && goals[0].cost == 0 && g.kind != byUser {
		s.aimAtOneCell(t.point(goals[0].id))
	}
	s.simple = s.linear && !s.byLandmarks
}

func (s *gridSpace) aimBoxes(fitted fittedMetric[Point]) {
	t := s.t
	e := s.ends
	s.fitted = fitted
	s.boxes.reset(fitted.metric, fitted.scale)
	for _, goal := range e.goals {
		s.boxes.add(target{position: fitted.positionOf(t.point(goal.id)), cost: goal.cost})
	}
	if len(e.goals) > 0 && len(e.starts) > 0 {
		s.boxes.group(fitted.positionOf(t.point(e.starts[0].id)))
		s.boxes.allowFor(fitted.undercuts)
	}
}

func (s *gridSpace) aimAtOneCell(goal Point) {
	t := s.t
	metric := s.fitted.metric
	scale := s.fitted.scale
	switch metric {
	case Euclidean:
	case cubic:
		s.hexagonal = true
		s.goal = t.moves.doubled(goal)
		s.long = scale
	default:
		s.goal = goal
		s.long = float64(scale * metric.span(position{x: 1}))
		s.short = float64(scale*metric.span(position{x: 1, y: 1})) - s.long
		s.linear = metric == t.moves.metric() || s.long*float64(t.width+t.height) < coarse // see shave
	}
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
	return estimate{float64(a.long*float64(far)) + float64(a.short*float64(near)), uint32(a.longLength*far + a.shortLength*near)}
}

func (s *gridSpace) estimateOtherwise(id int32, p Point) estimate {
	if s.hexagonal && !s.byLandmarks {
		steps := hexDistance(s.t.moves.doubled(p).Sub(s.goal))
		return estimate{s.long * float64(steps), uint32(straightLength * steps)}
	}
	here := s.fitted.positionOf(p)
	cost, best := s.boxes.estimate(here)
	switch {
	case s.asksUser:
		cost = s.ask(p)
	case s.asksBarrier:
		cost += s.barrier(p)
	case s.byLandmarks:
		cost = max(cost, s.landmarks.bound(id))
	}
	const longest = 1 << 31
	if best == nil {
		return estimate{cost, uint32(min(cost*s.lengthPerCost, longest))}
	}
	gap := best.gap(s.boxes.warp.move(here))
	x, y := int(gap.x), int(gap.y)
	length := uint32(straightLength*max(x, y, int(gap.z)) + s.shortLength*min(x, y))
	if best.isPortal {
		length += uint32(min(best.beyond*s.lengthPerCost, longest))
	}
	return estimate{cost, length}
}
