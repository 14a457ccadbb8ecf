package grid

import (
	"fmt"
	"image"
	"math"

	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/num"
)

// Moves is the twin of the public type, and has its values.
type Moves uint8

const (
	Four Moves = iota + 1
	Eight
	EightCutCorners
	EightSqueeze

	UnitDiagonals Moves = 8
)

const (
	HexOddRows Moves = iota + 16
	HexEvenRows
	HexOddColumns
	HexEvenColumns
)

func (m Moves) String() string {
	if !m.valid() {
		return fmt.Sprintf("Moves(%d)", uint8(m))
	}
	if m.Hex() {
		return [...]string{"HexOddRows", "HexEvenRows", "HexOddColumns", "HexEvenColumns"}[m-HexOddRows]
	}
	name := [...]string{"Four", "Eight", "EightCutCorners", "EightSqueeze"}[m.Corners()-Four]
	if m&UnitDiagonals != 0 {
		name += "|UnitDiagonals"
	}
	return name
}

// Distance returns the number of steps between two cells on open ground.
func (m Moves) Distance(a, b image.Point) int {
	gap := b.Sub(a)
	switch {
	case !m.valid():
		return 0
	case m == Four:
		return num.Abs(gap.X) + num.Abs(gap.Y)
	case m.Hex():
		return HexDistance(m.Doubled(b).Sub(m.Doubled(a)))
	}
	return max(num.Abs(gap.X), num.Abs(gap.Y))
}

// HexDistance returns the steps across a gap in doubled coordinates.
func HexDistance(gap image.Point) int { return max(num.Abs(gap.Y), (num.Abs(gap.X)+num.Abs(gap.Y))/2) }

func (m Moves) valid() bool {
	eightWays := m.Corners() >= Eight && m.Corners() <= EightSqueeze
	return m == Four || eightWays || m.Hex()
}

func (m Moves) Hex() bool        { return m >= HexOddRows && m <= HexEvenColumns }
func (m Moves) HexColumns() bool { return m == HexOddColumns || m == HexEvenColumns }

// Corners returns the rule without UnitDiagonals, which leaves how it treats corners.
func (m Moves) Corners() Moves { return m &^ UnitDiagonals }

// diagonal returns the length of a diagonal step.
func (m Moves) diagonal() float64 {
	if m&UnitDiagonals != 0 || m.Hex() {
		return 1
	}
	return math.Sqrt2
}

// Coordinates returns where the move rule's own metric measures a cell from.
func (m Moves) Coordinates(p image.Point) image.Point {
	if m.Hex() {
		return m.Doubled(p)
	}
	return p
}

// MetricPosition is Coordinates as a position.
func (m Moves) MetricPosition(p image.Point) geom.Position {
	return geom.PositionOfPoint(m.Coordinates(p))
}

// Metric returns the metric that is exact on an empty grid.
func (m Moves) Metric() geom.Metric {
	switch {
	case m == Four:
		return geom.Manhattan
	case m.Hex():
		return geom.Hexagonal
	case m&UnitDiagonals != 0:
		return geom.Chebyshev
	}
	return geom.Octile
}
