package astar

import (
	"cmp"
	"image"
	"math"
	"slices"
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
type jumpEngine gridSpace

type jumpSetup struct {
	goalArea image.Rectangle
	even     bool
	doubt    float64 // scales a cost by its noise, up or down
	perSweep float64 // cells of a sweep for each unit of f

	// The node being expanded.
	from  int32
	soFar label
}

const (
	jumpBuckets  = 8  // queue buckets for each straight step
	longestSweep = 64 // bounds the work of one expansion on any size of grid
	// A sweep that leads away from the goals may never be needed, so it goes this
	// fraction of the query's length at a time.
	sweepShare = 1.0 / 8
)

func (s *jumpEngine) prepare(p checkpoint, f *frontier) error {
	costs := s.t.costRanges.all()
	s.jumpSetup = jumpSetup{even: s.t.even(), perSweep: sweepShare / costs.leastPositive}
	if s.doubt = 1 + noise*drift; f.tiesByLength {
		s.doubt = 1 - 4*noise*drift
	}
	s.goalLines[0].reset()
	s.goalLines[1].reset()
	for _, goal := range s.ends.goals {
		p := s.t.point(goal.id)
		s.goalArea = s.goalArea.Union(cellRect(p))
		s.goalLines[0].add(int32(p.X))
		s.goalLines[1].add(int32(p.Y))
	}
	return s.t.needJumps(p)
}

func (s *jumpEngine) expand(f *frontier, id int32) error {
	t := s.t
	if t.hasOpenEdge(id) {
		s.arcs = t.appendSteps(s.arcs[:0], id, false)
		(*gridSpace)(s).relaxAll(f, id, s.arcs)
		return s.request.guide.fault
	}
	s.from, s.soFar = id, f.wayTo(id)
	var set directions
	if arrival := f.records[id].arrival(); arrival < anyDirection {
		set = t.onwardFrom(id, arrival)
	} else {
		set = t.exits(id)
	}
	p, sweeping := t.point(id), set&sweeps(t.moves)
	inLine := p.X >= s.goalArea.Min.X && p.X < s.goalArea.Max.X || p.Y >= s.goalArea.Min.Y && p.Y < s.goalArea.Max.Y
	for rest := set &^ sweeping; rest != 0; rest &= rest - 1 {
		d := firstOf(rest) & 3
		j, unit := t.jumps.cells[id][d], s.costAt(id+t.offsets[d])
		if n := j.steps(); j&atJumpPoint != 0 {
			s.reach(f, id+int32(n)*t.offsets[d], d, float64(float64(n)*unit), n*straightLength)
		}
		if inLine {
			s.runToGoals(f, p, d, 0, 0, unit)
		}
	}
	for ; sweeping != 0; sweeping &= sweeping - 1 {
		s.sweep(f, p, firstOf(sweeping))
	}
	return s.request.guide.fault
}

// costAt spares even ground a cache miss.
func (s *jumpEngine) costAt(id int32) float64 {
	if s.even {
		return s.unit
	}
	return s.t.costs[id]
}

// then extends a way by some steps, the last in direction d.
func (w label) then(d direction, cost float64, ground int) label {
	w = w.plus(cost)
	w.tag, w.length = d, w.length+uint32(ground)
	return w
}

// mightBeat is a quick test of a way from the node being expanded. It is the
// whole test unless ties go by ground.
func (s *jumpEngine) mightBeat(f *frontier, id int32, cost float64) bool {
	r := &f.records[id]
	return r.mark < f.generation || (s.soFar.g+cost)*s.doubt <= r.g
}

// reach offers a cell a way from the node being expanded.
func (s *jumpEngine) reach(f *frontier, id int32, arrival direction, cost float64, ground int) {
	if !s.mightBeat(f, id, cost) {
		return
	}
	w := label{g: s.soFar.g + cost, tag: arrival}
	if f.tiesByLength {
		if w = s.soFar.then(arrival, cost, ground); !f.betters(id, w) {
			return
		}
	}
	if p := s.t.point(id); s.simple {
		f.relax(id, s.from, w, s.linearEstimate(p))
	} else {
		f.relax(id, s.from, w, (*gridSpace)(s).estimateAt(id, p))
	}
}

// stepsInto returns the range of steps that bring a coordinate from low up to high.
func stepsInto(at, step, low, high int) (first, last int) {
	if step > 0 {
		return low - at, high - 1 - at
	}
	return at - high + 1, at - low
}

// sweep walks from the node at p in direction d, and takes the branches of each cell.
func (s *jumpEngine) sweep(f *frontier, p Point, d direction) {
	t := s.t
	table, offset := t.jumps.cells, t.offsets[d&7]
	id := s.from + offset
	unit := s.costAt(id)
	step, ground := t.stepCost(d, unit), int(t.wholeLengths[d&7])
	if table[id][d&3]&sweepStops != 0 {
		s.reach(f, id, d, step, ground)
		return
	}
	firstColumn, lastColumn := stepsInto(p.X, steps[d&7].X, s.goalArea.Min.X, s.goalArea.Max.X)
	firstRow, lastRow := math.MaxInt, 0
	if d >= 4 {
		firstRow, lastRow = stepsInto(p.Y, steps[d&7].Y, s.goalArea.Min.Y, s.goalArea.Max.Y)
	}
	limit := min(firstColumn, firstRow, longestSweep) // as far as level with the goals
	if limit <= 0 {
		limit = 2 + int(fromOrderedBits(min(orderedBits(fromOrderedBits(f.queue.current)*s.perSweep), orderedBits(longestSweep))))
	}

	a, b := d.branches()
	a, b = a&3, b&3
	flags := packed(d&3, sweepBits)
	telling, dull := flags|packed(a, atJumpPoint)|packed(b, atJumpPoint), packed(d&3, sweepGoesOn)
	records := d < 4 || !s.even // many nodes share a line there, so it pays to sweep it once
	n := 0                      // cells whose branches have been taken
	for ; ; id += offset {
		for n+1 < limit && pack(&table[id])&telling == dull {
			n, id = n+1, id+offset
		}
		jumps, swept, walked := &table[id], float64(float64(n+1)*step), (n+1)*ground
		if jumps[d&3]&sweepStops != 0 || n+1 == limit && jumps[d&3]&sweepGoesOn != 0 {
			s.reach(f, id, d, swept, walked)
			break
		}
		// Stop where another way is as good. Looking costs a cache miss, so it
		// waits for a cell that has a branch to queue.
		if (jumps[a]|jumps[b])&atJumpPoint != 0 {
			if !s.mightBeat(f, id, swept) || records && !s.passThrough(f, id, d, swept, walked) {
				break
			}
			if m := jumps[a].steps(); jumps[a]&atJumpPoint != 0 {
				s.reach(f, id+int32(m)*t.offsets[a], a, swept+float64(float64(m)*unit), walked+m*straightLength)
			}
			if m := jumps[b].steps(); jumps[b]&atJumpPoint != 0 {
				s.reach(f, id+int32(m)*t.offsets[b], b, swept+float64(float64(m)*unit), walked+m*straightLength)
			}
		}
		if n++; jumps[d&3]&sweepGoesOn == 0 {
			break
		}
	}

	upright, level := a, b
	if a&1 == 0 {
		upright, level = b, a
	}
	for k := max(firstColumn, 1); k <= min(lastColumn, n); k++ {
		s.branchToGoals(f, p, d, k, upright, unit)
		if d < 4 {
			s.branchToGoals(f, p, d, k, level, unit)
		}
	}
	for k := max(firstRow, 1); k <= min(lastRow, n); k++ {
		s.branchToGoals(f, p, d, k, level, unit)
	}
}

// passThrough records a sweep's way to a cell, so that others can stop there. It
// returns false if the way is no better than one already known.
func (s *jumpEngine) passThrough(f *frontier, id int32, d direction, cost float64, ground int) bool {
	w := label{g: s.soFar.g + cost, tag: d}
	if f.tiesByLength {
		if w = s.soFar.then(d, cost, ground); !f.betters(id, w) {
			return false
		}
	}
	if !s.ends.isGoal.has(id) {
		f.passThrough(id, s.from, w)
	}
	return true
}

// pack reads a cell's jumps as one word, so that one test covers them all.
func pack(j *[4]jump) uint64 {
	return uint64(j[0]) | uint64(j[1])<<16 | uint64(j[2])<<32 | uint64(j[3])<<48
}

func packed(d direction, bits jump) uint64 { return uint64(bits) << (16 * (d & 3)) }

// branchToGoals reaches a goal at step k of a sweep, or on one of its branches.
func (s *jumpEngine) branchToGoals(f *frontier, p Point, d direction, k int, branch direction, unit float64) {
	t := s.t
	swept, walked := float64(float64(k)*t.stepCost(d, unit)), k*int(t.wholeLengths[d])
	if id := s.from + int32(k)*t.offsets[d]; s.ends.isGoal.has(id) {
		s.reach(f, id, d, swept, walked)
	}
	s.runToGoals(f, p.Add(steps[d].Mul(k)), branch, swept, walked, unit)
}

// runToGoals reaches the first goal, if any, on the run from p.
func (s *jumpEngine) runToGoals(f *frontier, p Point, d direction, swept float64, walked int, unit float64) {
	t, area := s.t, s.goalArea
	first, last := stepsInto(p.X, steps[d].X, area.Min.X, area.Max.X)
	lines, line := &s.goalLines[1], p.Y
	if d&1 == 1 {
		first, last = stepsInto(p.Y, steps[d].Y, area.Min.Y, area.Max.Y)
		lines, line = &s.goalLines[0], p.X
	}
	if !lines.has(int32(line)) {
		return
	}
	start := t.id(p)
	for n := max(first, 1); n <= min(last, t.jumps.cells[start][d&3].steps()); n++ {
		if id := start + int32(n)*t.offsets[d]; s.ends.isGoal.has(id) {
			s.reach(f, id, d, swept+float64(float64(n)*unit), walked+n*straightLength)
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

// appendLegs splits the way from one jump point to the next into its sweep and its run.
func (s *jumpEngine) appendLegs(legs []leg, gap Point, arrival direction) []leg {
	dx, dy, leftward, upward := abs(gap.X), abs(gap.Y), oneIf(gap.X < 0), oneIf(gap.Y < 0)
	switch {
	case arrival == byEdge:
		return append(legs, leg{gap, byEdge, 1})
	case s.t.moves == Four:
		return append(legs, leg{steps[2*leftward], east, dx}, leg{steps[arrival&7], arrival, dy})
	}
	sweep := direction(4 + 2*upward + (leftward ^ upward))
	return append(legs, leg{steps[sweep&7], sweep, min(dx, dy)}, leg{steps[arrival&7], arrival, abs(dx - dy)})
}

// path fills in the cells between jump points.
func (s *jumpEngine) path(f *frontier, trail []int32) ([]Point, float64, error) {
	t, count := s.t, 1
	start := t.point(trail[0])
	p, legs := start, s.legs[:0]
	for _, id := range trail[1:] {
		next := t.point(id)
		p, legs = next, s.appendLegs(legs, next.Sub(p), f.records[id].arrival())
	}
	for _, l := range legs {
		count += l.count
	}
	cells, cost := make([]Point, count), f.records[trail[0]].g
	rest := cells[1:]
	cells[0], p, s.legs = start, start, legs
	for _, l := range legs {
		if l.count == 0 {
			continue
		}
		next := t.id(p.Add(l.step))
		each := t.stepCost(l.direction, s.costAt(next))
		if l.direction == byEdge {
			each = s.unruledCost(t.id(p), next)
		}
		p, cost = fillLeg(rest[:l.count], p, l.step, cost, each)
		rest = rest[l.count:]
	}
	if s.ruled && !s.untouchedByRules(cells) || (s.asksUser || s.barred) && slices.ContainsFunc(cells, func(p Point) bool {
		return s.request.guide.barrier(p) == infinity
	}) {
		return nil, 0, cmp.Or((*gridSpace)(s).fault(), error(shortCutFailed))
	}
	if f.weight > 1 || s.asksUser {
		cells, cost = s.withoutLoops(cells, f.records[trail[0]].g, cost)
	}
	return cells, cost, (*gridSpace)(s).fault()
}

// unruledCost returns the cost of a step as jumps see it.
func (s *jumpEngine) unruledCost(from, to int32) float64 {
	s.arcs = s.t.appendSteps(s.arcs[:0], from, false)
	return cheapestTo(s.arcs, to).cost
}

// withoutLoops cuts out what lies between two visits to a cell. Jumps may cross
// where an estimate is too high.
func (s *jumpEngine) withoutLoops(cells []Point, startCost, cost float64) ([]Point, float64) {
	t, visited, kept := s.t, &s.flooded, cells[:0]
	visited.reset()
	for _, p := range cells {
		for visited.has(t.id(p)) {
			visited.remove(t.id(kept[len(kept)-1]))
			kept = kept[:len(kept)-1]
		}
		visited.add(t.id(p))
		kept = append(kept, p)
	}
	if len(kept) == len(cells) {
		return cells, cost
	}
	cost = startCost
	for i, p := range kept[1:] {
		cost += cheapestTo((*gridSpace)(s).stepsAt(t.id(kept[i])), t.id(p)).cost
	}
	return kept, cost
}

// fillLeg is not inlined, so that its loop has the registers to itself.
//
//go:noinline
func fillLeg(cells []Point, p, step Point, cost, each float64) (Point, float64) {
	for i := range cells {
		p, cost = p.Add(step), cost+each
		cells[i] = p
	}
	return p, cost
}

// untouchedByRules reports whether every step is still allowed, at the same cost.
func (s *jumpEngine) untouchedByRules(cells []Point) bool {
	t := s.t
	isOpen := func(id int32) bool { return s.memo.cost(id) < infinity }
	for i, p := range cells[1:] {
		from, to := t.id(cells[i]), t.id(p)
		if s.memo.cost(to) != s.costAt(to) {
			return false
		}
		if t.nearEdge(from) || s.sweeps {
			if ruled := cheapestTo((*gridSpace)(s).stepsAt(from), to).cost; ruled != s.unruledCost(from, to) {
				return false
			}
		} else if dx := int32(p.X - cells[i].X); dx != 0 && p.Y != cells[i].Y && !t.moves.passes(isOpen(from+dx), isOpen(to-dx)) {
			return false
		}
	}
	return true
}
