package grid

import (
	"image"

	"github.com/astar/astar/internal/num"
)

// This file says which steps a digital straight line is made of.

// A stepKind is a step of one heading, by the shift of the cell that it leaves.
type stepKind [2]lineStep

type lineStep struct {
	offset       int32
	heading      int16
	bit          Directions
	changesShift uint8
}

// listStepKinds fills in s.stepKinds, by the signs of each step. On hexagons, those are in doubled coordinates.
func (s *Stepping) listStepKinds() {
	m := s.Moves
	for kind, step := range Steps {
		for _, p := range CellOfEachShift {
			d := Direction(kind)
			if m.Hex() && step.X != 0 {
				doubled := image.Pt(step.X<<num.OneIf(step.Y == 0), step.Y)
				d = m.HexDirection(p, doubled)
			}
			shift := m.Shift(p)
			s.stepKinds[kind][shift] = lineStep{s.Offsets[d], s.Headings[shift][d], d.Bit(), uint8(shift ^ m.Shift(p.Add(Steps[d])))}
		}
	}
}

// stepsOfLine returns the two kinds of step that lead from one cell to another in the
// fewest, and how many are of the second kind.
func (s *Stepping) stepsOfLine(from, to image.Point) (one, other *stepKind, second int) {
	m := s.Moves
	gap := m.Coordinates(to).Sub(m.Coordinates(from))
	x, y := 1-2*num.OneIf(gap.X < 0), 1-2*num.OneIf(gap.Y < 0)
	dx, dy := num.Abs(gap.X), num.Abs(gap.Y)
	var pair [2]image.Point
	switch {
	case m == Four:
		pair, second = [2]image.Point{{X: x}, {Y: y}}, dy
	case dx >= dy:
		pair, second = [2]image.Point{{X: x}, {X: x, Y: y}}, dy
	case m.Hex():
		pair, second = [2]image.Point{{X: -x, Y: y}, {X: x, Y: y}}, (dx+dy)/2
	default:
		pair, second = [2]image.Point{{Y: y}, {X: x, Y: y}}, dx
	}
	return &s.stepKinds[DirectionOf(pair[0])&7], &s.stepKinds[DirectionOf(pair[1])&7], second
}
