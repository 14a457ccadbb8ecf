package gridsearch

import (
	"image"
	"slices"

	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
)

// A heading is a way to go in a straight line. On squares it is the grid's direction. On
// hexagons, 0 to 2 are the runs, and 4 to 6 the sweeps; sweep 4+i lies before run i. The grid's
// direction for those depends on the shift of a cell's line, which is 0 or 1.
type heading = grid.Direction

// hexHeadings lists them in the order of grid.HexSteps.
var hexHeadings = [6]heading{4, 0, 5, 1, 6, 2}

// A place is a cell's coordinates: x and y on squares, and cube coordinates on
// hexagons. A step of a given heading changes them in the same way everywhere.
// The last is spare, so that a masked index needs no bounds check.
type place [axes + 1]int

const axes = 3

// A bearing is the way that a heading goes along one axis.
type bearing struct {
	axis uint8
	down uint8 // 1 if the coordinate falls
	sign int8
}

// A sweepShape is what every sweep of one heading has in common.
type sweepShape struct {
	branches [2]heading // the runs that leave each of its cells
	crosses  [2]bearing // its own, on the axis that each of those keeps

	// A dull cell has no jump point on either branch, and the sweep goes on.
	// These are the bits of its packed jumps that tell, and their values.
	telling, dull uint64
}

// A lattice is the geometry of sweeps and runs, for one move rule and one width of grid.
type lattice struct {
	moves        grid.Moves
	sweeps, runs grid.Directions

	// By heading.
	motion  [8]place
	flips   [8]int        // 1 if a step changes the shift
	lastRun [8]heading    // a run itself, or a branch of a sweep
	shapes  [8]sweepShape // of a sweep
	keeps   [4]int        // of a run: the axis on which it does not move
	along   [4]bearing    // and one on which it does
	trunks  [4][2]heading // and the sweeps that it leaves: up the first axis, and down

	// By shift.
	directions [2][8]grid.Direction    // by heading
	offsets    [2][8]int32             // likewise
	headings   [2][256]grid.Directions // by set of the grid's directions
}

func newLattice(s *grid.Stepping) *lattice {
	l := &lattice{moves: s.Moves, sweeps: sweeps(s.Moves)}
	if s.Moves.Hex() {
		l.layHexagons()
	} else {
		l.laySquares()
	}
	for shift := range 2 {
		for rest := l.sweeps | l.runs; rest != 0; rest &= rest - 1 {
			h := grid.FirstOf(rest)
			l.offsets[shift][h] = s.Offsets[l.directions[shift][h]]
		}
	}
	for rest := l.runs; rest != 0; rest &= rest - 1 {
		run := grid.FirstOf(rest)
		l.lastRun[run] = run
		l.keeps[run] = slices.Index(l.motion[run][:], 0)
		l.along[run] = l.bearingOf(run, slices.IndexFunc(l.motion[run][:], func(step int) bool { return step != 0 }))
	}
	for rest := l.sweeps; rest != 0; rest &= rest - 1 {
		l.shapeSweep(grid.FirstOf(rest))
	}
	return l
}

func (l *lattice) shapeSweep(h heading) {
	a, b := branches(l.moves, h)
	l.lastRun[h] = a
	shape := &l.shapes[h]
	shape.branches = [2]heading{a, b}
	shape.telling = packed(h, sweepBits) | packed(a, atJumpPoint) | packed(b, atJumpPoint)
	shape.dull = packed(h, sweepGoesOn)
	for i, run := range shape.branches {
		shape.crosses[i] = l.bearingOf(h, l.keeps[run])
		l.trunks[run][shape.crosses[i].down] = h
	}
}

func (l *lattice) bearingOf(h heading, axis int) bearing {
	sign := l.motion[h][axis]
	return bearing{uint8(axis), uint8(num.OneIf(sign < 0)), int8(sign)}
}

func (l *lattice) laySquares() {
	l.runs = grid.Straights &^ l.sweeps
	for h, step := range grid.Steps {
		l.directions[0][h] = grid.Direction(h)
		l.motion[h] = place{step.X, step.Y}
	}
	for set := range l.headings[0] {
		l.headings[0][set] = grid.Directions(set)
	}
	l.directions[1] = l.directions[0]
}

func (l *lattice) layHexagons() {
	m := l.moves
	l.runs = hexRuns
	for i, step := range grid.HexSteps {
		h := hexHeadings[i]
		l.flips[h] = step.Y & 1
		for _, p := range grid.CellOfEachShift {
			d := m.HexDirection(p, step)
			shift := l.measure(p, p.Add(grid.Steps[d]), &l.motion[h]) // which is the same from either
			l.directions[shift][h] = d
			for set := range l.headings[shift] {
				if d.In(grid.Directions(set)) {
					l.headings[shift][set] |= h.Bit()
				}
			}
		}
	}
}

const hexRuns, hexSweeps grid.Directions = 0x07, 0x70

// sweeps returns the headings of sweeping, which a path takes first where it has a choice.
func sweeps(moves grid.Moves) grid.Directions {
	switch {
	case moves == grid.Four:
		return grid.East.Bit() | grid.West.Bit()
	case moves.Hex():
		return hexSweeps
	}
	return grid.Diagonals
}

// branches returns the two runs that leave each cell of a sweep.
func branches(moves grid.Moves, sweep heading) (heading, heading) {
	switch {
	case moves == grid.Four:
		return grid.South, grid.North
	case moves.Hex():
		return sweep & 3, (sweep&3 + 2) % 3
	}
	return sweep.Sides()
}

// locate returns the place of a cell, and the shift of its line.
func (l *lattice) locate(p image.Point, at *place) (shift int) {
	if !l.moves.Hex() {
		at[0], at[1] = p.X, p.Y
		return 0
	}
	doubled := l.moves.Doubled(p)
	at[0] = (doubled.X - doubled.Y) >> 1
	at[1] = doubled.Y
	at[2] = -at[0] - at[1]
	return doubled.X & 1
}

// advance returns the cell that is some steps from another.
func (l *lattice) advance(id int32, shift int, h heading, steps int) int32 {
	return id + int32(steps+1)>>1*l.offsets[shift&1][h&7] + int32(steps)>>1*l.offsets[^shift&1][h&7]
}

// shiftAfter returns the shift that some steps lead to.
func (l *lattice) shiftAfter(shift int, h heading, steps int) int { return shift ^ steps&l.flips[h&7] }

// headingOf returns that of a step in one of the grid's directions.
func (l *lattice) headingOf(shift int, d grid.Direction) heading {
	return grid.FirstOf(l.headings[shift&1][d.Bit()])
}

// measure finds the change of place from one cell to another, and the shift of the first.
// Places go by pointer, as copying one that has just been written stalls the processor.
func (l *lattice) measure(from, to image.Point, gap *place) (shift int) {
	if !l.moves.Hex() {
		gap[0], gap[1] = to.X-from.X, to.Y-from.Y
		return 0
	}
	var start place
	shift = l.locate(from, &start)
	l.locate(to, gap)
	for axis := range gap {
		gap[axis] -= start[axis]
	}
	return shift
}

// runAcross returns the run that, after a sweep, crosses a gap in the fewest steps.
func (l *lattice) runAcross(gap *place) (best heading) {
	most := -1
	for rest := l.runs; rest != 0; rest &= rest - 1 {
		run := grid.FirstOf(rest)
		motion := &l.motion[run&7]
		if progress := motion[0]*gap[0] + motion[1]*gap[1] + motion[2]*gap[2]; progress > most {
			most = progress
			best = run
		}
	}
	return best
}

// split divides a gap into some steps of a sweep, and then some of a given run.
func (l *lattice) split(gap *place, run heading) (sweep heading, swept, ran int) {
	across := gap[l.keeps[run&3]]
	sweep = l.trunks[run&3][num.OneIf(across < 0)]
	swept = num.Abs(across)
	along := l.along[run&3].axis & 3
	ran = num.Abs(gap[along] - swept*l.motion[sweep&7][along])
	return sweep, swept, ran
}
