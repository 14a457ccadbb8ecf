package gridsearch

import (
	"image"
	"slices"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// This file builds and repairs the table that jump point search reads, as in JPS+.
//
// The search moves in sweeps and runs. From each cell of a sweep, two straight runs branch
// off. A run ends at a jump point: a cell where more than going straight on is worth trying.
// What is worth trying depends only on a cell's window, the 3×3 cells about it,
// which is even if the open ones all cost the same, and otherwise mixed.

// A jump says how far a straight run goes from a cell, over cells of one cost,
// and whether it ends at a jump point. Its spare bits say what a sweep does at
// the cell: jump i speaks for heading 4+i or, on Four, for heading i.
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
	return j.run() + oneStep*jump(num.OneIf(j.steps() < threshold.LongestJump))
}

// runLength returns the steps of a run, however long it is, or most if that is less.
func (j *jumpTable) runLength(id int32, shift int, run heading, most int) int {
	const hop = (threshold.LongestJump - 1) &^ 1 // which stops short of the run's end, on a line of the same shift
	length := 0
	for length+threshold.LongestJump < most && j.cells[id][run&3].steps() == threshold.LongestJump {
		length += hop
		id = j.lattice.advance(id, shift, run, hop)
	}
	return min(length+j.cells[id][run&3].steps(), most)
}

// A jumpTable holds a jump for each run from every cell; a wall's are zero. A jump
// depends only on its own line of cells and the two beside it. It is a builder.
type jumpTable struct {
	editlog.Lazy
	terrain *grid.Terrain
	lattice *lattice
	memory  task.BackgroundAllocation
	cells   [][4]jump
	even    *evenGround
	onward  []onward // for cells that are mixed or near an edge; nil until there are any

	hexWindow hexWindow // scratch

	built int                 // cells visited; a build visits each twice
	seen  map[[9]int64]onward // windows already pruned, by their ordered bits, which hash faster

	// A repair classifies every edited area before it renews the runs of any.
	unclassified, unrenewed grid.EditedAreas
	repairWork              int // in jumps written
}

// mixed reports whether a cell's window is mixed.
func (j *jumpTable) mixed(id int32) bool { return j.cells[id][0]&sweepBits == sweepMixed }

// onwardFrom returns the headings worth taking from a cell.
func (j *jumpTable) onwardFrom(id int32, shift int, arrival heading) grid.Directions {
	t := j.terrain
	if j.mixed(id) || t.NearEdge(id) {
		return j.onward[id][arrival&7]
	}
	return j.even.onward[j.lattice.headings[shift&1][t.Around[id]]][arrival&7]
}

// canJump reports whether jump search suits the grid as it is now. Where costs
// change at nearly every cell it would be right, but no faster.
func canJump(t *grid.Terrain) bool {
	costs := t.CostRange()
	moderateCosts := costs.LeastPositive > num.Tiny && costs.Most < num.Vast
	return moderateCosts && t.IsMostlyEven()
}

// jumpsOf returns the table of a terrain, which may need building.
func jumpsOf(t *grid.Terrain) *jumpTable {
	return grid.Attached(t, func(t *grid.Terrain) *jumpTable { return &jumpTable{terrain: t, lattice: newLattice(&t.Stepping)} })
}

// Precompute does what the first search of a terrain would otherwise have to.
func Precompute(t *grid.Terrain) {
	// Neither can fail.
	_ = t.NeedRegions(task.Checkpoint{})
	if canJump(t) {
		_ = jumpsOf(t).update(task.Checkpoint{})
	}
}

// update brings the table up to date.
func (j *jumpTable) update(c task.Checkpoint) error {
	t := j.terrain
	if j.Current(t.Log) {
		return nil
	}
	if !j.EverFinished() {
		err := j.memory.Await(c, len(t.Costs), func() { j.cells = make([][4]jump, len(t.Costs)) })
		if err != nil {
			return err
		}
	}
	return j.Need(c, t.Log, j)
}

// complete reports whether the build is over, though repairs may be due.
func (j *jumpTable) complete() bool { return j.built == 2*len(j.terrain.Costs) }

func (j *jumpTable) Restart() {
	j.built = 0
	j.unclassified = nil
	j.unrenewed = nil
	j.repairWork = 0
}

func (j *jumpTable) Follow(edits []editlog.Edit) bool {
	if !j.complete() {
		return false
	}
	j.unclassified.AddEdits(j.terrain, edits)
	return true
}

func (j *jumpTable) Advance() (bool, error) {
	if j.complete() {
		return j.repairSome(), nil
	}
	j.buildSome()
	return j.complete(), nil
}

// buildSome does one chunk of a build. A run is derived from the next cell's, so
// the first pass goes down the grid for the runs that lead back to cells already passed,
// and the second goes up it for the rest.
func (j *jumpTable) buildSome() {
	const pruneCost = 32 // in cells
	t := j.terrain
	size := len(t.Costs)
	even := t.Even()
	if j.built == 0 {
		j.even = evenGroundFor(t.Moves)
	}
	l := j.lattice
	var early grid.Directions
	for rest := l.runs; rest != 0; rest &= rest - 1 {
		if run := grid.FirstOf(rest); max(l.offsets[0][run], l.offsets[1][run]) < 0 {
			early |= run.Bit()
		}
	}
	for work := 0; work < 4*threshold.Chunk && !j.complete(); work++ {
		if j.built < size {
			id := int32(j.built)
			if mixed := j.classify(id, even); mixed {
				work += pruneCost
			}
			j.deriveRuns(id, early)
		} else {
			j.deriveRuns(int32(2*size-1-j.built), l.runs&^early)
		}
		j.built++
	}
	if j.complete() {
		j.seen = nil // so that a grid that is never edited keeps none
	}
}

func (j *jumpTable) deriveRuns(id int32, runs grid.Directions) {
	shift := j.shiftOf(id)
	for rest := runs; rest != 0; rest &= rest - 1 {
		run := grid.FirstOf(rest)
		// Across columns of hexagons, one run leads back along the row and then down, by turns.
		if offsets := &j.lattice.offsets; offsets[shift][run] < 0 && offsets[shift^1][run] > 0 && j.terrain.IsOpen(id) {
			next := id + offsets[shift][run]
			j.setRun(next, run, j.runFrom(next, shift^1, run))
		}
		j.setRun(id, run, j.runFrom(id, shift, run))
	}
}

func (j *jumpTable) shiftOf(id int32) int {
	t := j.terrain
	if !t.Moves.Hex() {
		return 0
	}
	return t.Moves.Shift(t.Point(id))
}

// repairSome works on the edited areas, and reports whether all are done. Once
// that has cost as much as a build, it turns to one instead.
func (j *jumpTable) repairSome() bool {
	const pruneCost = 128 // in jumps written
	t := j.terrain
	for stop := j.repairWork + 16*threshold.Chunk; j.repairWork < stop; {
		switch {
		case len(j.unclassified) > 0:
			area := j.unclassified.Pop().Inset(-1).Intersect(t.Bounds())
			grid.EachCell(area, func(p image.Point) {
				mixed := j.classify(t.ID(p), false)
				j.repairWork += 4 + pruneCost*num.OneIf(mixed)
			})
			j.unrenewed = append(j.unrenewed, area)
		case len(j.unrenewed) > 0:
			j.repairWork += j.renewRuns(j.unrenewed.Pop())
		default:
			j.repairWork = 0
			return true
		}
	}
	if j.repairWork > 4*len(j.cells) {
		j.Restart()
	}
	return false
}

func (j *jumpTable) CloneFor(t *grid.Terrain) grid.Attachment {
	if !j.EverFinished() || !canJump(t) {
		return nil
	}
	// Repairing the original spares each later clone the same work.
	_ = j.update(task.Checkpoint{}) // which cannot fail
	clone := &jumpTable{terrain: t, lattice: j.lattice, cells: slices.Clone(j.cells), onward: slices.Clone(j.onward), even: j.even, built: j.built}
	clone.MarkCurrent(t.Log)
	return clone
}

// classify works out which headings are worth taking from a cell, and sets its
// sweep bits. It reports whether the cell's window is mixed, which it need not
// check if the whole grid is even.
func (j *jumpTable) classify(id int32, even bool) (mixed bool) {
	t := j.terrain
	around := t.Around[id]
	mixed = around != 0 && !even && !t.EvenAround(t.Costs, id, around)
	flags := j.even.sweeps[j.lattice.headings[j.shiftOf(id)][around]]
	if mixed || t.NearEdge(id) && t.IsOpen(id) {
		j.onward = container.Extend(j.onward, len(t.Costs))
		j.onward[id] = j.pruneAt(id)
		flags = j.onward[id].sweepFlags(t.Moves)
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
func (j *jumpTable) pruneAt(id int32) onward {
	t := j.terrain
	if t.HasOpenEdge(id) { // the window does not say what its steps cost
		const all = grid.AllDirections
		return onward{all, all, all, all, all, all, all, all}
	}
	if t.Moves.Hex() {
		return pruneHexagon(j.hexWindowAt(id))
	}
	var w window
	for i, offset := range &t.Window {
		w[i] = t.Costs[id+offset]
	}
	var barred [9]grid.Directions
	if t.NearEdge(id) {
		for i, offset := range &t.Window {
			barred[i] = ^t.OrdinaryExits(id + offset)
		}
		return prune(&t.Stepping, &w, &barred)
	}
	var key [9]int64
	for i, cost := range w {
		key[i] = num.OrderedBits(cost)
	}
	result, known := j.seen[key]
	if known {
		return result
	}
	if j.seen == nil || len(j.seen) >= threshold.SeenWindows {
		j.seen = map[[9]int64]onward{}
	}
	result = prune(&t.Stepping, &w, &barred)
	j.seen[key] = result
	return result
}

// hexWindowAt reads the window of a hexagon.
func (j *jumpTable) hexWindowAt(id int32) *hexWindow {
	t := j.terrain
	l := j.lattice
	shift := j.shiftOf(id)
	w := &j.hexWindow
	w.centre = t.Costs[id]
	w.exits = l.headings[shift][t.Exits(id)]
	for i, h := range hexHeadings {
		neighbour := id + l.offsets[shift][h]
		w.costs[i] = t.Costs[neighbour]
		w.ordinary[i] = grid.AllDirections
		if t.IsIrregular(neighbour) {
			w.ordinary[i] = l.headings[l.shiftAfter(shift, h, 1)][t.OrdinaryExits(neighbour)]
		}
	}
	return w
}

// runFrom derives a cell's run from that of the next cell along.
func (j *jumpTable) runFrom(id int32, shift int, run heading) jump {
	t := j.terrain
	l := j.lattice
	if !l.directions[shift&1][run&7].In(t.Exits(id)) {
		return 0
	}
	next := id + l.offsets[shift&1][run&7]
	shift = l.shiftAfter(shift, run, 1)
	ahead := j.onwardFrom(next, shift, run)
	switch {
	case ahead == 0: // a dead end
		return oneStep
	case ahead != run.Bit(): // a turn is worth trying
		return oneStep | atJumpPoint
	case j.mixed(next) && t.Costs[next+l.offsets[shift&1][run&7]] != t.Costs[next]: // the cost changes
		return oneStep | atJumpPoint
	case j.mixed(next) && t.Costs[next] == 0: // only the search can tell if rounding hides the cells beside
		return oneStep | atJumpPoint
	}
	return j.cells[next][run&3].extended()
}

func (j *jumpTable) setRun(id int32, run heading, to jump) {
	cell := &j.cells[id][run&3]
	*cell = *cell&sweepBits | to
}

// renewRuns rewrites the runs that start in an area or pass through it, and
// returns how many lay outside.
func (j *jumpTable) renewRuns(area image.Rectangle) (work int) {
	l := j.lattice
	grid.EachCell(area, func(p image.Point) {
		shift := l.moves.Shift(p)
		for rest := l.runs; rest != 0; rest &= rest - 1 {
			run := grid.FirstOf(rest)
			if leaves := !p.Add(grid.Steps[l.directions[shift][run]]).In(area); leaves {
				work += j.renewLane(area, p, run)
			}
		}
	})
	return work
}

// renewLane is renewRuns for one heading along one line of cells. It starts at the last
// that is in the area, and works back.
func (j *jumpTable) renewLane(area image.Rectangle, p image.Point, run heading) (work int) {
	l := j.lattice
	cells := j.cells
	id := j.terrain.ID(p)
	shift := l.moves.Shift(p)
	var renewed jump
	var changed bool
	for inside := true; inside; {
		inside = p.In(area)
		renewed = j.runFrom(id, shift, run)
		changed = renewed != cells[id][run].run()
		j.setRun(id, run, renewed)
		shift ^= l.flips[run]
		id -= l.offsets[shift][run]
		p = p.Sub(grid.Steps[l.directions[shift][run]])
	}
	// Farther back, a run either ends short of here or extends this one.
	for changed && cells[id][run].steps() > 1 {
		renewed = renewed.extended()
		changed = renewed != cells[id][run].run()
		j.setRun(id, run, renewed)
		shift ^= l.flips[run]
		id -= l.offsets[shift&1][run]
		work++
	}
	return work
}
