package gridsearch

import (
	"image"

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
type place [3]int

// A lattice is the geometry of sweeps and runs, for one move rule and one width of grid.
type lattice struct {
	moves        grid.Moves
	sweeps, runs grid.Directions

	// By heading.
	branches [8][2]heading // of a sweep: the runs that leave each of its cells
	motion   [8]place
	keeps    [4]int // of a run: the axis on which it does not move
	along    [4]int // and one on which it does
	flips    [8]int // 1 if a step changes the shift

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
	for rest := l.sweeps; rest != 0; rest &= rest - 1 {
		h := grid.FirstOf(rest)
		l.branches[h][0], l.branches[h][1] = branches(s.Moves, h)
	}
	return l
}

func (l *lattice) laySquares() {
	l.runs = grid.Straights &^ l.sweeps
	for h, step := range grid.Steps {
		l.directions[0][h] = grid.Direction(h)
		l.motion[h] = place{step.X, step.Y}
	}
	l.keeps = [4]int{1, 0, 1, 0}
	l.along = [4]int{0, 1, 0, 1}
	for set := range l.headings[0] {
		l.headings[0][set] = grid.Directions(set)
	}
	l.directions[1] = l.directions[0]
}

func (l *lattice) layHexagons() {
	m := l.moves
	l.runs = hexRuns
	l.keeps = [4]int{0, 1, 2}
	l.along = [4]int{1, 2, 0}
	for i, step := range grid.HexSteps {
		h := hexHeadings[i]
		l.flips[h] = step.Y & 1
		for _, p := range grid.CellOfEachShift {
			d := m.HexDirection(p, step)
			l.motion[h] = l.gap(p, p.Add(grid.Steps[d])) // which is the same from either
			shift := m.Shift(p)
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

// gap returns the change of place from one cell to another.
func (l *lattice) gap(from, to image.Point) (gap place) {
	var start place
	l.locate(from, &start)
	l.locate(to, &gap)
	return place{gap[0] - start[0], gap[1] - start[1], gap[2] - start[2]}
}

// runAcross returns the run that, after a sweep, crosses a gap in the fewest steps.
func (l *lattice) runAcross(gap place) (best heading) {
	most := -1
	for rest := l.runs; rest != 0; rest &= rest - 1 {
		run := grid.FirstOf(rest)
		motion := &l.motion[run]
		if progress := motion[0]*gap[0] + motion[1]*gap[1] + motion[2]*gap[2]; progress > most {
			most = progress
			best = run
		}
	}
	return best
}

// sweepBefore returns the sweep that comes before a run across a gap, and its steps.
func (l *lattice) sweepBefore(run heading, gap place) (sweep heading, steps int) {
	axis := l.keeps[run&3]
	for rest := l.sweeps; rest != 0; rest &= rest - 1 {
		sweep = grid.FirstOf(rest)
		if (l.branches[sweep][0] == run || l.branches[sweep][1] == run) && l.motion[sweep][axis]*gap[axis] >= 0 {
			break
		}
	}
	return sweep, num.Abs(gap[axis])
}
