package astar

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
)

// Moves says how a unit may step on a [Grid].
type Moves uint8

// The move rules. A diagonal step is √2 long unless UnitDiagonals is added, as
// in Eight|UnitDiagonals.
const (
	Four            Moves = iota + 1 // up, down, left and right
	Eight                            // diagonals too, where both side cells are open
	EightCutCorners                  // a diagonal may pass one wall
	EightSqueeze                     // a diagonal may pass between two walls

	UnitDiagonals Moves = 8 // diagonal steps are 1 long, like a king's in chess
)

// The layouts of hexagons, each with six steps of length 1. The named lines are
// shifted right or down by half a cell, counting from 0.
const (
	HexOddRows Moves = iota + 16
	HexEvenRows
	HexOddColumns
	HexEvenColumns
)

// String returns the rule as it is written in Go.
func (m Moves) String() string {
	if !m.valid() {
		return fmt.Sprintf("Moves(%d)", uint8(m))
	}
	if m.hex() {
		return [...]string{"HexOddRows", "HexEvenRows", "HexOddColumns", "HexEvenColumns"}[m-HexOddRows]
	}
	name := [...]string{"Four", "Eight", "EightCutCorners", "EightSqueeze"}[m.corners()-Four]
	if m&UnitDiagonals != 0 {
		name += "|UnitDiagonals"
	}
	return name
}

func (m Moves) valid() bool {
	return m == Four || m.hex() || m.corners() >= Eight && m.corners() <= EightSqueeze
}

// corners strips the length of diagonals from the rule.
func (m Moves) corners() Moves { return m &^ UnitDiagonals }

func (m Moves) diagonal() float64 {
	if m&UnitDiagonals != 0 || m.hex() {
		return 1
	}
	return math.Sqrt2
}

// metric returns the one that is exact on an empty grid.
func (m Moves) metric() Metric {
	switch {
	case m == Four:
		return Manhattan
	case m.hex():
		return cubic
	case m&UnitDiagonals != 0:
		return Chebyshev
	}
	return Octile
}

// A direction is one of the eight steps. Straight ones come first, clockwise;
// diagonal 4+i lies between straight i and the next.
type direction uint8

const (
	east direction = iota
	south
	west
	north
	anyDirection direction = 8 // how a start is arrived at
	byEdge       direction = 9 // along an edge that SetEdge made
)

var steps = [8]Point{
	{X: 1}, {Y: 1}, {X: -1}, {Y: -1},
	{X: 1, Y: 1}, {X: -1, Y: 1}, {X: -1, Y: -1}, {X: 1, Y: -1},
}

// turn rotates d clockwise by a number of right angles.
func (d direction) turn(quarters direction) direction { return d&4 | (d+quarters)&3 }

// sides returns the two straight steps that make up a diagonal.
func (d direction) sides() (direction, direction) { return d & 3, (d + 1) & 3 }

// directions is a set with one bit for each direction.
type directions = uint8

func (d direction) bit() directions        { return 1 << (d & 7) }
func (d direction) in(set directions) bool { return set&d.bit() != 0 }

const straights, diagonals directions = 0x0f, 0xf0

func firstOf(set directions) direction { return direction(bits.TrailingZeros8(set)) & 7 }

// directionOf returns the direction of a single step, or anyDirection.
func directionOf(step Point) direction {
	if i := slices.Index(steps[:], step); i >= 0 {
		return direction(i)
	}
	return anyDirection
}
