package astar

import (
	"cmp"
	"errors"
	"image"
	"math"
	"slices"

	"github.com/astar/astar/internal/threshold"
)

// jumpEngine is jump point search: a rule for successors, in the ordinary loop.
//
// Of the many equal paths across even ground it follows only those that sweep
// first and then run straight. A sweep is diagonal, or horizontal on Four. From
// each cell of a sweep, the jump table gives the end of the two runs that branch
// off it, and only ends at a jump point are queued. Where costs change, the runs
// and sweeps are a single step.
//
// It takes no notice of rules that are not Fixed. They only raise costs, so if
// they leave its path untouched, that path is still the best.
type jumpEngine struct {
	*gridSpace
	flat     bool    // all open cells cost the same
	flatCost float64 // and this is it
	doubt    float64 // scales a plain sum by its noise, up or down
	perSweep float64 // cells of a sweep for each unit of f
	lossFrom float64 // the g from which rounding may hide the cheapest cell

	goalArea              image.Rectangle
	goalColumns, goalRows idSet

	// The node being expanded.
	from int32
	here label

	legs []leg
}

const (
	jumpBuckets = 8 // queue buckets for each straight step
	// A sweep that leads away from the goals may never be needed, so it goes this
	// fraction of the query's length at a time.
	sweepShare = 1.0 / 8
)

func (e *jumpEngine) prepare(c checkpoint, s *gridSpace, tree *searchTree) error {
	t := s.t
	costs := t.costRanges.all()
	e.gridSpace = s
	e.flat = t.even()
	e.flatCost = costs.least
	e.perSweep = sweepShare / costs.leastPositive
	e.lossFrom = costs.leastPositive / finestStep
	e.doubt = noisyBound
	if tree.tiesByLength {
		e.doubt = tiedBound
	}
	e.goalArea = image.Rectangle{}
	e.goalColumns.reset()
	e.goalRows.reset()
	for _, goal := range s.ends.goals {
		p := t.point(goal.id)
		e.goalArea = e.goalArea.Union(cellRect(p))
		e.goalColumns.add(int32(p.X))
		e.goalRows.add(int32(p.Y))
	}
	tree.queue.setWidth(jumpBuckets / t.cheapestStep())
	return t.needJumps(c)
}

func (e *jumpEngine) expand(tree *searchTree, id int32) error {
	t := e.t
	e.from = id
	e.here = tree.labelOf(id)
	if e.here.g > e.lossFrom && t.losesStepsAround(id, e.here.g) {
		e.takeEveryStep(tree)
		return e.finishExpansion(tree)
	}
	if t.hasOpenEdge(id) {
		e.relaxSteps(tree, id, e.settledSteps(id))
		return e.finishExpansion(tree)
	}
	var onward directions
	if arrival := tree.records[id].arrival(); arrival < anyDirection {
		onward = t.onwardFrom(id, arrival)
	} else {
		onward = t.exits(id)
	}
	p := t.point(id)
	area := &e.goalArea
	inLine := p.X >= area.Min.X && p.X < area.Max.X || p.Y >= area.Min.Y && p.Y < area.Max.Y
	sweeping := onward & sweeps(t.moves)
	for rest := onward &^ sweeping; rest != 0; rest &= rest - 1 {
		d := firstOf(rest) & 3
		cost := e.costAt(id + t.offsets[d])
		if j := t.jumps.cells[id][d]; j&atJumpPoint != 0 {
			n := j.steps()
			e.reach(tree, id+int32(n)*t.offsets[d], d, float64(float64(n)*cost), n*straightLength)
		}
		if inLine {
			e.runToGoals(tree, p, d, 0, 0, cost)
		}
	}
	for rest := sweeping; rest != 0; rest &= rest - 1 {
		e.sweep(tree, p, firstOf(rest))
	}
	return e.finishExpansion(tree)
}

// losesStepsAround reports whether a cell or a neighbour is so cheap that it is lost
// in the rounding of g. Pruning relies on telling such steps apart.
func (t *terrain) losesStepsAround(id int32, g float64) bool {
	for _, offset := range &t.window {
		if cost := t.costs[id+offset]; cost > 0 && cost < g*finestStep {
			return true
		}
	}
	return false
}

// takeEveryStep allows nothing for noise. It tags the steps as edges, so that nothing
// is pruned after them either.
func (e *jumpEngine) takeEveryStep(tree *searchTree) {
	for _, a := range e.settledSteps(e.from) {
		there := e.here.then(byEdge, a.cost, int(e.t.wholeLengths[a.tag&7]))
		if tree.improves(a.to, there.g) {
			tree.relax(a.to, e.from, there, e.estimate(a.to))
		}
	}
}

// settledSteps returns the steps from a cell as jumps see them, valid until the next call.
func (e *jumpEngine) settledSteps(id int32) []arc {
	e.arcs = e.t.appendSteps(e.arcs[:0], id, false)
	return e.arcs
}

// costAt spares even ground a cache miss.
func (e *jumpEngine) costAt(id int32) float64 {
	if e.flat {
		return e.flatCost
	}
	return e.t.costs[id]
}

// mightImprove is a quick test of a path that goes on from the node being expanded.
// It is the whole test unless ties go by length.
func (e *jumpEngine) mightImprove(tree *searchTree, id int32, cost float64) bool {
	r := &tree.records[id]
	return r.mark < tree.generation || (e.here.g+cost)*e.doubt <= r.g
}

// reach offers a cell a path that goes on from the node being expanded.
func (e *jumpEngine) reach(tree *searchTree, id int32, arrival direction, cost float64, length int) {
	if !e.mightImprove(tree, id, cost) {
		return
	}
	there := label{g: e.here.g + cost, tag: uint8(arrival)}
	if tree.tiesByLength {
		there = e.here.then(arrival, cost, length)
		if !tree.improvesOrShortens(id, there) {
			return
		}
	}
	if s := e.gridSpace; s.simple { // which is inlined
		tree.relax(id, e.from, there, s.linearEstimate(s.t.point(id)))
	} else {
		tree.relax(id, e.from, there, s.estimateAt(id, s.t.point(id)))
	}
}

// passThrough records a sweep's path to a cell, so that others can stop there. It
// returns false if the path is no better than one already known.
func (e *jumpEngine) passThrough(tree *searchTree, id int32, d direction, cost float64, length int) bool {
	there := label{g: e.here.g + cost, tag: uint8(d)}
	if tree.tiesByLength {
		there = e.here.then(d, cost, length)
		if !tree.improvesOrShortens(id, there) {
			return false
		}
	}
	if !tree.goals.has(id) {
		tree.passThrough(id, e.from, there)
	}
	return true
}

// stepsInto returns the range of steps that bring a coordinate from low up to high.
func stepsInto(at, step, low, high int) (first, last int) {
	if step > 0 {
		return low - at, high - 1 - at
	}
	return at - high + 1, at - low
}

// sweep walks from the node at p in direction d, and takes the branches of each cell.
func (e *jumpEngine) sweep(tree *searchTree, p Point, d direction) {
	t := e.t
	first := e.from + t.offsets[d&7]
	cost := e.costAt(first)
	if t.jumps.cells[first][d&3]&sweepStops != 0 {
		e.reach(tree, first, d, t.stepCost(d, cost), int(t.wholeLengths[d&7]))
		return
	}
	firstColumn, lastColumn := stepsInto(p.X, steps[d&7].X, e.goalArea.Min.X, e.goalArea.Max.X)
	firstRow, lastRow := math.MaxInt, 0
	if d >= firstDiagonal {
		firstRow, lastRow = stepsInto(p.Y, steps[d&7].Y, e.goalArea.Min.Y, e.goalArea.Max.Y)
	}
	limit := min(firstColumn, firstRow, threshold.LongestSweep) // as far as level with the goals
	if limit <= 0 {
		share := fromOrderedBits(tree.queue.current) * e.perSweep
		limit = 2 + int(fromOrderedBits(min(orderedBits(share), orderedBits(threshold.LongestSweep))))
	}
	swept := e.takeBranches(tree, d, cost, limit)

	// The jump table knows nothing of goals, so look for them where the sweep is in line.
	upright, level := d.branches()
	if upright&1 == 0 {
		upright, level = level, upright
	}
	for k := max(firstColumn, 1); k <= min(lastColumn, swept); k++ {
		e.branchToGoals(tree, p, d, k, upright, cost)
		if d < firstDiagonal {
			e.branchToGoals(tree, p, d, k, level, cost)
		}
	}
	for k := max(firstRow, 1); k <= min(lastRow, swept); k++ {
		e.branchToGoals(tree, p, d, k, level, cost)
	}
}

// takeBranches goes along a sweep over cells of one cost, for at most limit steps,
// and reaches the jump points on either side. It returns how many cells it did that for.
func (e *jumpEngine) takeBranches(tree *searchTree, d direction, cost float64, limit int) (taken int) {
	t := e.t
	table := t.jumps.cells
	offset := t.offsets[d&7]
	stepCost, stepLength := t.stepCost(d, cost), int(t.wholeLengths[d&7])
	a, b := d.branches()
	a, b = a&3, b&3
	// A dull cell has no jump point on either branch, and the sweep goes on.
	telling := packed(d, sweepBits) | packed(a, atJumpPoint) | packed(b, atJumpPoint)
	dull := packed(d, sweepGoesOn)
	leavesRecords := d < firstDiagonal || !e.flat // many nodes share a line there, so it pays to sweep it once
	for id := e.from + offset; ; id += offset {
		for taken+1 < limit && pack(&table[id])&telling == dull {
			taken++
			id += offset
		}
		jumps := &table[id]
		swept, walked := float64(float64(taken+1)*stepCost), (taken+1)*stepLength
		if jumps[d&3]&sweepStops != 0 || taken+1 == limit && jumps[d&3]&sweepGoesOn != 0 {
			e.reach(tree, id, d, swept, walked)
			return taken
		}
		// Stop where another path is as good. Looking costs a cache miss, so it
		// waits for a cell that has a branch to queue.
		if (jumps[a]|jumps[b])&atJumpPoint != 0 {
			if !e.mightImprove(tree, id, swept) || leavesRecords && !e.passThrough(tree, id, d, swept, walked) {
				return taken
			}
			if n := jumps[a].steps(); jumps[a]&atJumpPoint != 0 {
				e.reach(tree, id+int32(n)*t.offsets[a], a, swept+float64(float64(n)*cost), walked+n*straightLength)
			}
			if n := jumps[b].steps(); jumps[b]&atJumpPoint != 0 {
				e.reach(tree, id+int32(n)*t.offsets[b], b, swept+float64(float64(n)*cost), walked+n*straightLength)
			}
		}
		taken++
		if jumps[d&3]&sweepGoesOn == 0 {
			return taken
		}
	}
}

// pack reads a cell's jumps as one word, so that one test covers them all.
func pack(j *[4]jump) uint64 {
	return uint64(j[0]) | uint64(j[1])<<16 | uint64(j[2])<<32 | uint64(j[3])<<48
}

func packed(d direction, bits jump) uint64 { return uint64(bits) << (16 * (d & 3)) }

// branchToGoals reaches a goal at step k of a sweep, or on one of its branches.
func (e *jumpEngine) branchToGoals(tree *searchTree, p Point, d direction, k int, branch direction, cost float64) {
	t := e.t
	swept, walked := float64(float64(k)*t.stepCost(d, cost)), k*int(t.wholeLengths[d])
	if id := e.from + int32(k)*t.offsets[d]; tree.goals.has(id) {
		e.reach(tree, id, d, swept, walked)
	}
	e.runToGoals(tree, p.Add(steps[d].Mul(k)), branch, swept, walked, cost)
}

// runToGoals reaches the first goal, if any, on the run from p.
func (e *jumpEngine) runToGoals(tree *searchTree, p Point, d direction, swept float64, walked int, cost float64) {
	t := e.t
	area := &e.goalArea
	first, last := stepsInto(p.X, steps[d].X, area.Min.X, area.Max.X)
	inLine := e.goalRows.has(int32(p.Y))
	if d == south || d == north {
		first, last = stepsInto(p.Y, steps[d].Y, area.Min.Y, area.Max.Y)
		inLine = e.goalColumns.has(int32(p.X))
	}
	if !inLine {
		return
	}
	start := t.id(p)
	length := t.jumps.cells[start][d&3].steps()
	if length == threshold.LongestJump {
		length = t.runLength(start, d, last)
	}
	for n := max(first, 1); n <= min(last, length); n++ {
		if id := start + int32(n)*t.offsets[d]; tree.goals.has(id) {
			e.reach(tree, id, d, swept+float64(float64(n)*cost), walked+n*straightLength)
			return
		}
	}
}

// A leg is some steps in one direction.
type leg struct {
	step      Point
	direction direction
	count     int
}

// path fills in the cells between jump points. Its error is errFallBack if a rule
// or the user's heuristic objects to one of them.
func (e *jumpEngine) path(tree *searchTree, trail []int32) ([]Point, float64, error) {
	start := e.t.point(trail[0])
	e.legs = e.legs[:0]
	from := start
	for _, id := range trail[1:] {
		to := e.t.point(id)
		e.addLegs(to.Sub(from), tree.records[id].arrival())
		from = to
	}
	startCost := tree.records[trail[0]].g
	cells, cost := e.walkLegs(start, startCost)

	barred := func(p Point) bool { return e.barrier(p) == infinity }
	if !e.untouchedByRules(cells) || (e.asksUser || e.asksBarrier) && slices.ContainsFunc(cells, barred) {
		return nil, 0, cmp.Or(e.fault(), errFallBack)
	}
	if tree.weight > 1 || e.asksUser {
		// Jumps may cross where an estimate is too high.
		direct := withoutLoops(cells, e.t.id, &e.visited)
		if len(direct) < len(cells) {
			return direct, e.sum(startCost, direct), e.fault()
		}
	}
	return cells, cost, e.fault()
}

// addLegs splits the way from one jump point to the next into its sweep and its run.
func (e *jumpEngine) addLegs(gap Point, arrival direction) {
	dx, dy := abs(gap.X), abs(gap.Y)
	leftward, upward := oneIf(gap.X < 0), oneIf(gap.Y < 0)
	switch {
	case arrival == byEdge:
		e.legs = append(e.legs, leg{gap, byEdge, 1})
	case e.t.moves == Four:
		e.legs = append(e.legs, leg{steps[2*leftward], east, dx}, leg{steps[arrival&7], arrival, dy})
	default:
		sweep := direction(4 + 2*upward + (leftward ^ upward))
		e.legs = append(e.legs, leg{steps[sweep&7], sweep, min(dx, dy)}, leg{steps[arrival&7], arrival, abs(dx - dy)})
	}
}

// walkLegs lists the cells of the legs from p, and adds their steps to a cost.
func (e *jumpEngine) walkLegs(p Point, cost float64) ([]Point, float64) {
	t := e.t
	count := 1
	for _, l := range e.legs {
		count += l.count
	}
	cells := make([]Point, count)
	cells[0] = p
	rest := cells[1:]
	for _, l := range e.legs {
		if l.count == 0 {
			continue
		}
		next := t.id(p.Add(l.step))
		each := t.stepCost(l.direction, e.costAt(next))
		if l.direction == byEdge {
			each = cheapestTo(e.settledSteps(t.id(p)), next).cost
		}
		p, cost = fillLeg(rest[:l.count], p, l.step, cost, each)
		rest = rest[l.count:]
	}
	return cells, cost
}

// fillLeg is not inlined, so that its loop has the registers to itself.
//
//go:noinline
func fillLeg(cells []Point, p, step Point, cost, each float64) (Point, float64) {
	for i := range cells {
		p = p.Add(step)
		cells[i] = p
		cost += each
	}
	return p, cost
}

// untouchedByRules reports whether every step is still allowed, at the same cost.
func (e *jumpEngine) untouchedByRules(cells []Point) bool {
	t := e.t
	if !e.dynamic && !e.rulesSteps {
		return true
	}
	isOpen := func(p Point) bool {
		id := t.id(p)
		return e.memo.costFrom(id, p, t.costs[id]) < infinity
	}
	for i, p := range cells[1:] {
		before := cells[i]
		from, to := t.id(before), t.id(p)
		entered := e.costAt(to)
		diagonal := p.X != before.X && p.Y != before.Y
		switch {
		case e.dynamic && e.memo.costFrom(to, p, entered) != entered:
			return false
		case t.nearEdge(from) || e.sweeps:
			dynamic := cheapestTo(e.stepsAt(from), to).cost
			if dynamic != cheapestTo(e.settledSteps(from), to).cost {
				return false
			}
		case e.dynamic && diagonal && !t.moves.passes(isOpen(Pt(p.X, before.Y)), isOpen(Pt(before.X, p.Y))):
			return false
		case e.rulesSteps:
			step := t.stepCost(firstDiagonal*direction(oneIf(diagonal)), entered)
			if e.ruledCost(before, p, step) != step {
				return false
			}
		}
	}
	return true
}

// sum adds the steps of a path to a cost.
func (e *jumpEngine) sum(cost float64, cells []Point) float64 {
	for i, p := range cells[1:] {
		cost += cheapestTo(e.stepsAt(e.t.id(cells[i])), e.t.id(p)).cost
	}
	return cost
}

// errOutOfSight says that solve has left the query to the jumps. It never reaches the user.
var errOutOfSight = errors.New("out of sight")

// solve answers a query whose goal is in plain sight: one sweep and one run away,
// over cells that cost the least there is. No path can beat that, and most short
// queries are such, so it spares them the set-up of a search. If a rule touches the
// path, it spares them the jumps, which would find the same one.
func (s *gridSpace) solve(c checkpoint) (Path[Point], error) {
	t := s.t
	e := s.ends
	usual := len(e.starts) == 1 && len(e.goals) == 1 && e.hopeless == nil
	if !usual || t.hasEdges() || s.request.guide.kind == byUser {
		return Path[Point]{}, errOutOfSight
	}
	if err := t.needJumps(c); err != nil {
		return Path[Point]{}, err
	}
	j := &s.jumps
	j.gridSpace = s
	j.flat = true
	j.flatCost = t.costRanges.all().least
	start := t.point(e.starts[0].id)
	gap := t.point(e.goals[0].id).Sub(start)
	run := directionOf(Pt(0, cmp.Compare(gap.Y, 0)))
	if t.moves != Four && abs(gap.X) > abs(gap.Y) {
		run = directionOf(Pt(cmp.Compare(gap.X, 0), 0))
	}
	j.legs = j.legs[:0]
	j.addLegs(gap, run)
	if !j.legsAreClear(e.starts[0].id) {
		return Path[Point]{}, errOutOfSight
	}
	cells, cost := j.walkLegs(start, e.starts[0].cost)
	cost += e.goals[0].cost
	if cost > s.request.bound || cost == infinity {
		return Path[Point]{}, errOutOfSight
	}
	if !j.untouchedByRules(cells) {
		return Path[Point]{}, errFallBack
	}
	return Path[Point]{cells, cost, min(len(cells)-1, 1)}, nil
}

// legsAreClear reports whether the legs from a cell can be walked at flatCost. The
// jump table lets it take a run at a time.
func (e *jumpEngine) legsAreClear(id int32) bool {
	t := e.t
	for _, l := range e.legs {
		if l.count == 0 {
			continue
		}
		d := directionOf(l.step) & 7
		for left := l.count; left > 0; {
			if !d.in(t.exits(id)) || t.costs[id+t.offsets[d]] != e.flatCost {
				return false
			}
			count := 1
			if !d.in(sweeps(t.moves)) {
				count = min(t.jumps.cells[id][d&3].steps(), left)
			}
			id += int32(count) * t.offsets[d]
			left -= count
		}
	}
	return true
}
