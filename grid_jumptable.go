package astar

import (
	"image"
	"slices"
	"sync"

	"github.com/astar/astar/internal/threshold"
)

// This file builds and repairs the table that jump point search reads, as in JPS+.
//
// The search moves in sweeps and runs. A sweep goes along a diagonal or, on Four,
// along a row. From each of its cells, two straight runs branch off. A run ends
// at a jump point: a cell where more than going straight on is worth trying.
// What is worth trying depends only on a cell's window, the 3×3 cells about it,
// which is even if the open ones all cost the same, and otherwise mixed.

// A jump says how far a straight run goes from a cell, over cells of one cost,
// and whether it ends at a jump point. Its spare bits say what a sweep does at
// the cell: jump i speaks for diagonal 4+i or, on Four, for direction i.
type jump uint16 // steps<<3 | sweep | atJumpPoint

const (
	atJumpPoint jump = 1

	sweepEnds   jump = 0 << 1 // after taking its branches
	sweepGoesOn jump = 1 << 1
	sweepStops  jump = 2 << 1 // the cell is a jump point
	sweepMixed  jump = 3 << 1 // the cell is a jump point because its window is mixed
	sweepBits        = sweepMixed

	oneStep jump = 1 << 3
)

// steps stops counting at threshold.LongestJump. A longer run that ends at a jump point pauses at a false one.
func (j jump) steps() int { return int(j >> 3) }

// run returns the jump without its sweep bits.
func (j jump) run() jump { return j &^ sweepBits }

// extended returns the run from one cell farther back.
func (j jump) extended() jump {
	return j.run() + oneStep*jump(oneIf(j.steps() < threshold.LongestJump))
}

// runLength returns the steps of a run, however long it is, or most if that is less.
func (t *terrain) runLength(id int32, d direction, most int) int {
	const hop = threshold.LongestJump - 1 // which stops short of the run's end
	length := 0
	for length+threshold.LongestJump < most && t.jumps.cells[id][d&3].steps() == threshold.LongestJump {
		length += hop
		id += hop * t.offsets[d&3]
	}
	return min(length+t.jumps.cells[id][d&3].steps(), most)
}

// A jumpTable holds the four jumps of every cell; a wall's are zero. A jump
// depends only on its own row or column and the two beside it. It is a builder.
type jumpTable struct {
	lazy
	terrain *terrain
	cells   [][4]jump
	even    *evenGround
	onward  []onward // for cells that are mixed or near an edge; nil until there are any

	built int                 // cells visited; a build visits each twice
	seen  map[[9]int64]onward // windows already pruned, by their ordered bits, which hash faster

	// A repair classifies every edited area before it renews the runs of any.
	unclassified, unrenewed editedAreas
	repairWork              int // in jumps written
}

// mixed reports whether a cell's window is mixed.
func (j *jumpTable) mixed(id int32) bool { return j.cells[id][0]&sweepBits == sweepMixed }

// onwardFrom returns the directions worth taking from a cell.
func (t *terrain) onwardFrom(id int32, arrival direction) directions {
	if t.jumps.mixed(id) || t.nearEdge(id) {
		return t.jumps.onward[id][arrival&7]
	}
	return t.jumps.even.onward[t.around[id]][arrival&7]
}

// canJump reports whether jump search suits the grid as it is now. Where costs
// change at nearly every cell it would be right, but no faster.
func (t *terrain) canJump() bool {
	costs := t.costRanges.all()
	moderateCosts := costs.leastPositive > tiny && costs.most < vast
	mostlyEven := t.texture.uneven < t.texture.open/2+threshold.SmallGrid/4
	return !t.moves.hex() && moderateCosts && mostlyEven
}

// needJumps brings the table up to date.
func (t *terrain) needJumps(c checkpoint) error { return t.jumps.need(c, t.log, &t.jumps) }

// complete reports whether the build is over, though repairs may be due.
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

// buildSome does one chunk of a build. A run is derived from the next cell's, so
// the first pass goes down the grid for the runs west and north, and the second
// goes up it for those east and south.
func (j *jumpTable) buildSome() {
	const pruneCost = 32 // in cells
	t := j.terrain
	size := len(t.costs)
	even := t.even()
	if j.built == 0 {
		j.cells = extend(j.cells, size)
		j.even = evenGroundFor(t.moves)
	}
	for work := 0; work < 4*threshold.Chunk && !j.complete(); work++ {
		if j.built < size {
			id := int32(j.built)
			if mixed := t.classify(id, even); mixed {
				work += pruneCost
			}
			t.setRun(id, west, t.runFrom(id, west))
			t.setRun(id, north, t.runFrom(id, north))
		} else {
			id := int32(2*size - 1 - j.built)
			t.setRun(id, east, t.runFrom(id, east))
			t.setRun(id, south, t.runFrom(id, south))
		}
		j.built++
	}
	if j.complete() {
		j.seen = nil // so that a grid that is never edited keeps none
	}
}

// repairSome works on the edited areas, and reports whether all are done. Once
// that has cost as much as a build, it turns to one instead.
func (j *jumpTable) repairSome() bool {
	const pruneCost = 128 // in jumps written
	t := j.terrain
	for stop := j.repairWork + 16*threshold.Chunk; j.repairWork < stop; {
		switch {
		case len(j.unclassified) > 0:
			area := j.unclassified.pop().Inset(-1).Intersect(t.bounds())
			eachCell(area, func(p Point) {
				mixed := t.classify(t.id(p), false)
				j.repairWork += 4 + pruneCost*oneIf(mixed)
			})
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

// classify works out which directions are worth taking from a cell, and sets its
// sweep bits. It reports whether the cell's window is mixed, which it need not
// check if the whole grid is even.
func (t *terrain) classify(id int32, even bool) (mixed bool) {
	j := &t.jumps
	around := t.around[id]
	mixed = around != 0 && !even && !t.evenAround(t.costs, id, around)
	flags := j.even.sweeps[around]
	if mixed || t.nearEdge(id) && t.isOpen(id) {
		j.onward = extend(j.onward, len(t.costs))
		j.onward[id] = t.pruneAt(id)
		flags = j.onward[id].sweepFlags(t.moves)
	}
	if mixed {
		flags = [4]jump{sweepMixed, sweepMixed, sweepMixed, sweepMixed}
	}
	for i, old := range j.cells[id] {
		j.cells[id][i] = old.run() | flags[i]
	}
	return mixed
}

// pruneAt prunes the window of a cell that is mixed or near an edge.
func (t *terrain) pruneAt(id int32) onward {
	if t.hasOpenEdge(id) { // the window does not say what its steps cost
		const all = allDirections
		return onward{all, all, all, all, all, all, all, all}
	}
	var w window
	for i, offset := range &t.window {
		w[i] = t.costs[id+offset]
	}
	var barred [9]directions
	if t.nearEdge(id) {
		for i, offset := range &t.window {
			barred[i] = ^t.ordinaryExits(id + offset)
		}
		return t.prune(&w, &barred)
	}
	var key [9]int64
	for i, cost := range w {
		key[i] = orderedBits(cost)
	}
	j := &t.jumps
	result, known := j.seen[key]
	if known {
		return result
	}
	if j.seen == nil || len(j.seen) >= threshold.SeenWindows {
		j.seen = map[[9]int64]onward{}
	}
	result = t.prune(&w, &barred)
	j.seen[key] = result
	return result
}

// runFrom derives a cell's run from that of the next cell along.
func (t *terrain) runFrom(id int32, d direction) jump {
	if !d.in(t.exits(id) &^ sweeps(t.moves)) {
		return 0
	}
	next := id + t.offsets[d]
	ahead := t.onwardFrom(next, d)
	switch {
	case ahead == 0: // a dead end
		return oneStep
	case ahead != d.bit(): // a turn is worth trying
		return oneStep | atJumpPoint
	case t.jumps.mixed(next) && t.costs[next+t.offsets[d]] != t.costs[next]: // the cost changes
		return oneStep | atJumpPoint
	case t.jumps.mixed(next) && t.costs[next] == 0: // only the search can tell if rounding hides the cells beside
		return oneStep | atJumpPoint
	}
	return t.jumps.cells[next][d].extended()
}

func (t *terrain) setRun(id int32, d direction, run jump) {
	cell := &t.jumps.cells[id][d&3]
	*cell = *cell&sweepBits | run
}

// renewRuns rewrites the runs that start in an area or pass through it, and
// returns how many lay outside.
func (t *terrain) renewRuns(area image.Rectangle) (work int) {
	first := t.id(area.Min)
	last := t.id(area.Max.Sub(Pt(1, 1)))
	for y := range int32(area.Dy()) {
		work += t.renewLane(last-y*t.stride, east, area.Dx())
		work += t.renewLane(first+y*t.stride, west, area.Dx())
	}
	for x := range int32(area.Dx()) {
		work += t.renewLane(last-x, south, area.Dy())
		work += t.renewLane(first+x, north, area.Dy())
	}
	return work
}

// renewLane is renewRuns for one direction along one row or column of an area,
// depth cells long. It starts at the far end, id, and works back.
func (t *terrain) renewLane(id int32, d direction, depth int) (work int) {
	cells := t.jumps.cells
	step := t.offsets[d]
	var run jump
	var changed bool
	for range depth + 1 {
		run = t.runFrom(id, d)
		changed = run != cells[id][d].run()
		t.setRun(id, d, run)
		id -= step
	}
	// Farther back, a run either ends short of here or extends this one.
	for changed && cells[id][d].steps() > 1 {
		run = run.extended()
		changed = run != cells[id][d].run()
		t.setRun(id, d, run)
		id -= step
		work++
	}
	return work
}

// Pruning rests on one rule. Having stepped from a parent to a cell, the search
// need not step on to a neighbour that the parent can reach by a detour within
// the window, if the detour is cheaper, or as cheap and shorter, or as cheap
// and as short but ends in a run rather than a sweep. The best last step into a
// cell is thus never pruned, so every cell keeps a cheapest path.

// A window holds the costs of a cell's neighbours, by direction, and then its own.
type window [9]float64

// windowCentre is the index of the cell itself.
const windowCentre = 8

// onward holds the directions worth taking from a cell, by direction of arrival.
type onward [8]directions

// sweeps returns the directions of sweeping, which a path takes first where it has a choice.
func sweeps(moves Moves) directions {
	if moves == Four {
		return east.bit() | west.bit()
	}
	return diagonals
}

// branches returns the two runs that leave each cell of a sweep.
func (d direction) branches() (direction, direction) {
	if d < firstDiagonal {
		return south, north
	}
	return d.sides()
}

// ring lists the neighbours clockwise. The diagonal ones have odd indexes.
var ring = [8]direction{0, 4, 1, 5, 2, 6, 3, 7}

func ringIndex(d direction) int { return int(d&3)<<1 | int(d>>2&1) }

// ringSteps holds the direction from one cell of the ring to another close by, by their indexes.
var ringSteps = func() (table [8][8]direction) {
	for i, from := range ring {
		for j, to := range ring {
			table[i][j] = directionOf(steps[to].Sub(steps[from])) & 7
		}
	}
	return table
}()

// A detour is a path within a window, from the parent.
type detour struct {
	cost float64
	// Of two that cost the same, the one with the lesser tie is preferred. It is twice
	// the length, and one more if the last step is in a direction of sweeping.
	tie uint32
}

// then returns a detour with one more step.
func (a detour) then(step detour) detour { return detour{a.cost + step.cost, a.tie&^1 + step.tie} }

func (a *detour) improve(b detour) {
	if b.cost < a.cost || b.cost == a.cost && b.tie < a.tie {
		*a = b
	}
}

// prunes reports whether a detour makes the path through the centre needless,
// given the gain that is clear and the cost below which sums are precise.
func (a detour) prunes(through detour, clear, precise float64) bool {
	gap := orderedBits(through.cost) - orderedBits(a.cost)
	if abs(gap) <= shortSumNoise {
		return through.cost < precise && a.tie < through.tie
	}
	return gap > noise && through.cost-a.cost > clear
}

// stepInto returns a detour of one step, into a cell of some cost.
func (s *stepping) stepInto(d direction, entered float64) detour {
	return detour{s.stepCost(d, entered), 2*s.wholeLengths[d&7] + uint32(oneIf(d.in(sweeps(s.moves))))}
}

// prune returns the directions worth taking from the centre of a window. Barred
// lists, for each cell of the window, the ordinary steps that edges take away.
func (s *stepping) prune(w *window, barred *[9]directions) (result onward) {
	costs := noCosts
	for _, cost := range w {
		costs.add(cost)
	}
	var around directions
	for d := range direction(8) {
		if w[d] < infinity {
			around |= d.bit()
		}
	}
	legal := s.legal[around]
	exits := legal &^ barred[windowCentre]
	clear := max(w[windowCentre], costs.leastPositive) * clearGain
	// Equal sums prove a tie only if no cell is so cheap as to be lost in rounding.
	precise := costs.leastPositive / finestStep
	var outward [8]detour
	for i, d := range ring {
		outward[i] = s.stepInto(d, w[d])
	}
	road := s.ringRoadOf(w, barred, around)
	for parent, back := range ring {
		arrival := back.opposite()
		if !back.in(legal) || arrival.in(barred[back]) {
			continue
		}
		best := road.bestDetours(parent)
		toCentre := s.stepInto(arrival, w[windowCentre])
		for rest := exits &^ back.bit(); rest != 0; rest &= rest - 1 {
			d := firstOf(rest)
			if i := ringIndex(d); !best[i].prunes(toCentre.then(outward[i]), clear, precise) {
				result[arrival] |= d.bit()
			}
		}
	}
	return result
}

// A ringRoad holds the steps that avoid the centre of a window. They go by turn, clockwise
// first, and then by the index in the ring of the cell left. A closed one costs +Inf.
type ringRoad struct {
	next, skipping [2][8]detour // to the next cell, and diagonally to the one after
	fenced         bool
}

var ringTurns = [2]int{1, -1}

func (s *stepping) ringRoadOf(w *window, barred *[9]directions, around directions) (road ringRoad) {
	step := func(i, hop int, allowed bool) detour {
		j := (i + hop) & 7
		d := ringSteps[i][j]
		if !allowed || d.in(barred[ring[i]]) {
			return detour{cost: infinity}
		}
		return s.stepInto(d, w[ring[j]])
	}
	for way, turn := range ringTurns {
		for i := range ring {
			road.next[way][i] = step(i, turn, true)
			if i&1 == 0 {
				skipped := ring[(i+turn)&7]
				road.skipping[way][i] = step(i, 2*turn, s.moves != Four && s.moves.passes(skipped.in(around), true))
			}
		}
	}
	road.fenced = *barred != [9]directions{}
	return road
}

// bestDetours returns the best path from the parent to each cell of the ring. It
// relaxes the steps once clockwise and once anticlockwise.
func (r *ringRoad) bestDetours(parent int) (best [8]detour) {
	for i := range best {
		best[i].cost = infinity
	}
	best[parent&7] = detour{}
	for way, turn := range ringTurns {
		for n, i := 0, parent&7; n < 7; n, i = n+1, (i+turn)&7 {
			here := best[i]
			best[(i+turn)&7].improve(here.then(r.next[way][i]))
			if i&1 == 0 {
				best[(i+2*turn)&7].improve(here.then(r.skipping[way][i]))
			}
			if r.fenced { // so that a corner may be reached only from its far side
				best[(i-turn)&7].improve(here.then(r.next[1-way][i]))
			}
		}
	}
	return best
}

// An evenGround holds the pruning of every even window, by its set of open
// neighbours. The length of diagonals makes no difference to it.
type evenGround struct {
	onward [256]onward
	sweeps [256][4]jump
}

// evenGrounds holds one for each move rule, built on first use and shared by all grids.
var evenGrounds [EightSqueeze + 1]struct {
	sync.Once
	*evenGround
}

func evenGroundFor(moves Moves) *evenGround {
	shared := &evenGrounds[moves.corners()]
	shared.Do(func() { shared.evenGround = newEvenGround(moves) })
	return shared.evenGround
}

func newEvenGround(moves Moves) *evenGround {
	e := new(evenGround)
	s := newStepping(moves.corners(), 0)
	for around := range 256 {
		w := window{windowCentre: 1}
		for d := range direction(8) {
			w[d] = infinity
			if d.in(directions(around)) {
				w[d] = 1
			}
		}
		e.onward[around] = s.prune(&w, new([9]directions))
		e.sweeps[around] = e.onward[around].sweepFlags(moves)
	}
	return e
}

// sweepFlags says what each sweep does at a cell whose window is even.
func (o *onward) sweepFlags(moves Moves) (flags [4]jump) {
	for rest := sweeps(moves); rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		a, b := d.branches()
		natural := d.bit() | a.bit() | b.bit()
		forced := o[d] &^ natural
		switch {
		case forced != 0:
			flags[d&3] = sweepStops
		case d.in(o[d]):
			flags[d&3] = sweepGoesOn
		default:
			flags[d&3] = sweepEnds
		}
	}
	return flags
}
