package astar

import (
	"image"
	"slices"
	"sync"
)

// A jump says how far a straight run goes from a cell, over cells of one cost,
// and whether it ends at a jump point: a cell that offers more than straight
// on. Its spare bits say what a sweep does at the cell; jump i speaks for
// diagonal 4+i or, on Four, for direction i.
type jump uint16 // steps<<3 | sweep | atJumpPoint

const (
	atJumpPoint jump = 1

	sweepEnds   jump = 0 << 1 // after taking its branches
	sweepGoesOn jump = 1 << 1
	sweepStops  jump = 2 << 1 // the cell is a jump point
	sweepMixed  jump = 3 << 1 // likewise, as its window is not even ground
	sweepBits        = sweepMixed

	oneStep     jump = 1 << 3
	longestJump      = ^sweepBits // longer runs pause at a false jump point
)

func (j jump) steps() int     { return int(j >> 3) }
func (j jump) run() jump      { return j &^ sweepBits }
func (j jump) extended() jump { return min(j.run(), longestJump-oneStep) + oneStep }

// jumpTable holds the four jumps of every cell; a wall's are zero. A jump
// depends only on its own row or column and the two beside it.
type jumpTable struct {
	lazy
	terrain *terrain
	cells   [][4]jump
	even    *evenGround
	onward  []onward // for cells that are mixed or near an edge; nil until there are any

	built int               // a build goes down the cells and then up them, to twice their number
	seen  map[window]onward // during a build

	// A repair classifies every edited area before it renews the runs of any.
	unclassified, unrenewed editedAreas
	repairWork              int // in jumps written
}

func (j *jumpTable) mixed(id int32) bool { return j.cells[id][0]&sweepBits == sweepMixed }

// canJump reports whether jump search suits the grid as it is now. Where costs
// change at nearly every cell it would be right, but no faster.
func (t *terrain) canJump() bool {
	costs := t.costRanges.all()
	return !t.moves.hex() && costs.leastPositive > tiny && costs.most < vast && t.texture.uneven < t.texture.open/2+smallGrid/4
}

func (t *terrain) needJumps(c checkpoint) error { return t.jumps.need(c, t.log, &t.jumps) }

func (j *jumpTable) complete() bool { return j.built == 2*len(j.terrain.costs) }

func (j *jumpTable) restart() {
	j.built = 0
	j.unclassified = nil
	j.unrenewed = nil
	j.repairWork = 0
}

func (j *jumpTable) follow(edits []edit) bool {
	if !j.complete() {
		return false
	}
	j.unclassified.addEdits(j.terrain, edits)
	return true
}

func (j *jumpTable) advance() (bool, error) {
	if j.complete() {
		return j.repairSome(), nil
	}
	j.buildSome()
	return j.complete(), nil
}

// buildSome goes down the grid for the runs west and north, and then up it for
// the others.
func (j *jumpTable) buildSome() {
	const pruneCost = 32 // in cells
	t := j.terrain
	size, even := len(t.costs), t.even()
	if j.built == 0 {
		j.cells = extend(j.cells, size)
		j.even = evenGroundFor(t.moves)
		j.seen = map[window]onward{}
	}
	for work := 0; work < 4*chunkCells && !j.complete(); work++ {
		id, d := int32(j.built), west
		if j.built >= size {
			id, d = int32(2*size-1-j.built), east
		} else if t.classify(id, even) {
			work += pruneCost
		}
		t.setRun(id, d, t.runFrom(id, d))
		t.setRun(id, d+1, t.runFrom(id, d+1))
		j.built++
	}
	if j.complete() {
		j.seen = nil
	}
}

// repairSome works on the edited areas, and reports whether all are done. Once
// that has cost as much as a build, it turns to one instead.
func (j *jumpTable) repairSome() bool {
	const pruneCost = 128 // in jumps written
	t := j.terrain
	for stop := j.repairWork + 16*chunkCells; j.repairWork < stop; {
		switch {
		case len(j.unclassified) > 0:
			area := j.unclassified.pop().Inset(-1).Intersect(t.bounds())
			eachCell(area, func(p Point) { j.repairWork += 4 + pruneCost*oneIf(t.classify(t.id(p), false)) })
			j.unrenewed = append(j.unrenewed, area)
		case len(j.unrenewed) > 0:
			j.repairWork += t.renewRuns(j.unrenewed.pop())
		default:
			j.repairWork = 0
			return true
		}
	}
	if j.repairWork > 4*len(j.cells) {
		j.restart()
	}
	return false
}

// copyFrom takes over jumps that are up to date, for a clone.
func (j *jumpTable) copyFrom(other *jumpTable) {
	j.cells = slices.Clone(other.cells)
	j.onward = slices.Clone(other.onward)
	j.even = other.even
	j.built = other.built
	j.markCurrent(j.terrain.log)
}

func (t *terrain) setRun(id int32, d direction, run jump) {
	cell := &t.jumps.cells[id][d&3]
	*cell = *cell&sweepBits | run
}

// classify works out where a search may go on to from a cell, and reports
// whether its window is mixed.
func (t *terrain) classify(id int32, even bool) (mixed bool) {
	j, around := &t.jumps, t.around[id]
	mixed = around != 0 && !even && !t.evenAround(t.costs, id, around)
	flags := j.even.sweeps[around]
	if mixed || t.nearEdge(id) && t.isOpen(id) {
		j.onward = extend(j.onward, len(t.costs))
		j.onward[id] = t.pruneAt(id)
		if flags = j.onward[id].sweepFlags(t.moves); mixed {
			flags = [4]jump{sweepMixed, sweepMixed, sweepMixed, sweepMixed}
		}
	}
	for i, old := range j.cells[id] {
		j.cells[id][i] = old.run() | flags[i]
	}
	return mixed
}

func (t *terrain) pruneAt(id int32) onward {
	const mostSeen = 1 << 15
	if t.hasOpenEdge(id) {
		return onward{255, 255, 255, 255, 255, 255, 255, 255}
	}
	w := window{8: t.costs[id]}
	for d, offset := range &t.offsets {
		w[d] = t.costs[id+offset]
	}
	var barred [9]directions
	if t.nearEdge(id) {
		for d, offset := range &t.window {
			barred[d] = ^t.ordinaryExits(id + offset)
		}
		return t.prune(&w, &barred)
	}
	result, known := t.jumps.seen[w]
	if !known {
		if result = t.prune(&w, &barred); t.jumps.seen != nil && len(t.jumps.seen) < mostSeen {
			t.jumps.seen[w] = result
		}
	}
	return result
}

// onwardFrom returns the directions worth taking from a cell.
func (t *terrain) onwardFrom(id int32, arrival direction) directions {
	if t.jumps.mixed(id) || t.nearEdge(id) {
		return t.jumps.onward[id][arrival&7]
	}
	return t.jumps.even.onward[t.around[id]][arrival&7]
}

// runFrom derives a cell's run from that of the next cell along.
func (t *terrain) runFrom(id int32, d direction) jump {
	if !d.in(t.exits(id) &^ sweeps(t.moves)) {
		return 0
	}
	next := id + t.offsets[d]
	switch ahead := t.onwardFrom(next, d); {
	case ahead == 0:
		return oneStep
	case ahead != d.bit(), t.jumps.mixed(next) && t.costs[next+t.offsets[d]] != t.costs[next]:
		return oneStep | atJumpPoint
	}
	return t.jumps.cells[next][d].extended()
}

// renewRuns rewrites the runs that start in an area or pass through it, and
// returns how many lay outside.
func (t *terrain) renewRuns(area image.Rectangle) (work int) {
	j := &t.jumps
	last := area.Max.Sub(Pt(1, 1))
	for d := east; d <= north; d++ {
		// In each lane, start from the far side of the area and work back.
		ahead, front, lanes, depth, aside := t.offsets[d], t.id(area.Min), area.Dy(), area.Dx(), t.stride
		if d == east || d == south {
			front, aside = t.id(last), -aside
		}
		if d == south || d == north {
			lanes, depth, aside = depth, lanes, aside/t.stride
		}
		for lane := range int32(lanes) {
			id, run, differs := front+lane*aside, jump(0), false
			for range depth + 1 {
				run = t.runFrom(id, d)
				differs = run != j.cells[id][d].run()
				t.setRun(id, d, run)
				id -= ahead
			}
			// Farther back, a run either ends short of here or extends this one.
			for ; differs && j.cells[id][d].steps() > 1; id, work = id-ahead, work+1 {
				run = run.extended()
				differs = run != j.cells[id][d].run()
				t.setRun(id, d, run)
			}
		}
	}
	return work
}

// Jump search rests on one rule. Having stepped from a parent to a cell, it
// need not step on to a neighbour that the parent can reach another way within
// the 3×3 window, if that way is cheaper, or as cheap and shorter, or as cheap
// and as short but ends in a run rather than a sweep. The best last step into a
// cell is thus never pruned, so every cell keeps a cheapest path.

// A window holds the costs of a cell's neighbours, by direction, and then its own.
type window [9]float64

// onward holds the directions worth taking from a cell, by direction of arrival.
type onward [8]directions

// sweeps returns the directions that a path takes first, where it has a choice.
func sweeps(moves Moves) directions {
	if moves == Four {
		return east.bit() | west.bit()
	}
	return diagonals
}

// branches returns the two runs that leave each cell of a sweep.
func (d direction) branches() (direction, direction) {
	if d < 4 {
		return south, north
	}
	return d.sides()
}

// ring lists the neighbours clockwise.
var ring = [8]direction{0, 4, 1, 5, 2, 6, 3, 7}

// A detour is a way round the ring.
type detour struct {
	cost   float64
	length uint32
	swept  bool // its last step is in a direction of sweeping
}

func (a detour) beatsEqual(b detour) bool {
	return a.length < b.length || a.length == b.length && !a.swept && b.swept
}

// prune works out a window. Barred lists, for each of its cells, the ordinary
// steps that edges take away.
func (s *stepping) prune(w *window, barred *[9]directions) (result onward) {
	var around directions
	costs := noCosts
	for d, cost := range w {
		if costs.add(cost); d < 8 && cost < infinity {
			around |= direction(d).bit()
		}
	}
	exits := s.legal[around]
	then := func(from detour, d direction, entered float64) detour {
		return detour{from.cost + s.stepCost(d, entered), from.length + s.wholeLengths[d], d.in(sweeps(s.moves))}
	}
	for parent, back := range ring {
		arrival := back.turn(2)
		if !back.in(exits) || arrival.in(barred[back]) {
			continue
		}
		var best [8]detour
		for i := range best {
			best[i].cost = infinity
		}
		best[parent] = detour{}
		for _, turn := range [2]int{1, -1} {
			for n := range 7 {
				i := (parent + n*turn) & 7
				for _, hop := range [3]int{turn, 2 * turn, -turn} {
					j := (i + hop) & 7
					if abs(hop) == 2 && (i&1 == 1 || s.moves == Four || !s.moves.passes(ring[(i+turn)&7].in(around), true)) {
						continue
					}
					if ringSteps[i][j].in(barred[ring[i]]) {
						continue
					}
					next := then(best[i], ringSteps[i][j], w[ring[j]])
					if next.cost < best[j].cost || next.cost == best[j].cost && next.beatsEqual(best[j]) {
						best[j] = next
					}
				}
			}
		}
		for i, d := range ring {
			through := then(then(detour{}, arrival, w[8]), d, w[d])
			gain := through.cost - best[i].cost
			telling := through.cost < costs.leastPositive/finestStep
			cheaper := gain > costs.leastPositive*clearGain && above(through.cost, best[i].cost)
			tied := telling && abs(orderedBits(through.cost)-orderedBits(best[i].cost)) <= 2
			if d.in(exits&^barred[8]) && i != parent && !cheaper && !(tied && best[i].beatsEqual(through)) {
				result[arrival] |= d.bit()
			}
		}
	}
	return result
}

// ringSteps holds the direction from one place on the ring to another close by.
var ringSteps = func() (table [8][8]direction) {
	for i, from := range ring {
		for j, to := range ring {
			table[i][j] = directionOf(steps[to].Sub(steps[from])) & 7
		}
	}
	return table
}()

// evenGround is the pruning of every window whose open cells cost the same, by
// its open neighbours. The length of diagonals makes no difference to it.
type evenGround struct {
	onward [256]onward
	sweeps [256][4]jump
}

var evenGrounds [EightSqueeze + 1]struct {
	sync.Once
	*evenGround
}

func evenGroundFor(moves Moves) *evenGround {
	shared := &evenGrounds[moves.corners()]
	shared.Do(func() {
		e, s := new(evenGround), newStepping(moves.corners(), 0)
		for around := range 256 {
			w := window{8: 1}
			for d := range direction(8) {
				if w[d] = infinity; d.in(directions(around)) {
					w[d] = 1
				}
			}
			e.onward[around] = s.prune(&w, new([9]directions))
			e.sweeps[around] = e.onward[around].sweepFlags(moves)
		}
		shared.evenGround = e
	})
	return shared.evenGround
}

// sweepFlags says what each sweep does at a cell whose window is even.
func (o *onward) sweepFlags(moves Moves) (flags [4]jump) {
	for rest := sweeps(moves); rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		if a, b := d.branches(); o[d]&^(d.bit()|a.bit()|b.bit()) != 0 {
			flags[d&3] = sweepStops
		} else if d.in(o[d]) {
			flags[d&3] = sweepGoesOn
		}
	}
	return flags
}
