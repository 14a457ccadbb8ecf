package astar

import (
	"fmt"
	"math"

	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/num"
)

// Moves is the twin of the public type, and has its values.
type gridMoves uint8

const (
	gridFour gridMoves = iota + 1
	gridEight
	gridEightCutCorners
	gridEightSqueeze

	gridUnitDiagonals gridMoves = 8
)

const (
	gridHexOddRows gridMoves = iota + 16
	gridHexEvenRows
	gridHexOddColumns
	gridHexEvenColumns
)

func (m gridMoves) String() string {
	if !m.valid() {
		return fmt.Sprintf("Moves(%d)", uint8(m))
	}
	if m.hex() {
		return [...]string{"HexOddRows", "HexEvenRows", "HexOddColumns", "HexEvenColumns"}[m-gridHexOddRows]
	}
	name := [...]string{"Four", "Eight", "EightCutCorners", "EightSqueeze"}[m.corners()-gridFour]
	if m&gridUnitDiagonals != 0 {
		name += "|UnitDiagonals"
	}
	return name
}

// Distance returns the number of steps between two cells on open ground.
func (m gridMoves) Distance(a, b Point) int {
	gap := b.Sub(a)
	switch {
	case !m.valid():
		return 0
	case m == gridFour:
		return num.Abs(gap.X) + num.Abs(gap.Y)
	case m.hex():
		return hexDistance(m.doubled(b).Sub(m.doubled(a)))
	}
	return max(num.Abs(gap.X), num.Abs(gap.Y))
}

// hexDistance returns the steps across a gap in doubled coordinates.
func hexDistance(gap Point) int { return max(num.Abs(gap.Y), (num.Abs(gap.X)+num.Abs(gap.Y))/2) }

func (m gridMoves) valid() bool {
	eightWays := m.corners() >= gridEight && m.corners() <= gridEightSqueeze
	return m == gridFour || eightWays || m.hex()
}

func (m gridMoves) hex() bool        { return m >= gridHexOddRows && m <= gridHexEvenColumns }
func (m gridMoves) hexColumns() bool { return m == gridHexOddColumns || m == gridHexEvenColumns }

// corners returns the rule without UnitDiagonals, which leaves how it treats corners.
func (m gridMoves) corners() gridMoves { return m &^ gridUnitDiagonals }

// diagonal returns the length of a diagonal step.
func (m gridMoves) diagonal() float64 {
	if m&gridUnitDiagonals != 0 || m.hex() {
		return 1
	}
	return math.Sqrt2
}

// metric returns the metric that is exact on an empty grid.
func (m gridMoves) metric() geom.Metric {
	switch {
	case m == gridFour:
		return geom.Manhattan
	case m.hex():
		return geom.Cubic
	case m&gridUnitDiagonals != 0:
		return geom.Chebyshev
	}
	return geom.Octile
}
