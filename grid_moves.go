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

func (m Moves) hex() bool        { return m >= HexOddRows && m <= HexEvenColumns }
func (m Moves) hexColumns() bool { return m == HexOddColumns || m == HexEvenColumns }

// shift returns 1 if the line of hexagons through p is a shifted one, else 0.
func (m Moves) shift(p Point) int {
	line := p.Y
	if m.hexColumns() {
		line = p.X
	}
	switch m {
	case HexOddRows, HexOddColumns:
		return line & 1
	case HexEvenRows, HexEvenColumns:
		return 1 - line&1
	}
	return 0
}

// doubled gives a hexagon's centre in half cells along its line (X), and lines
// across (Y). In these terms every hexagon has the same neighbours.
func (m Moves) doubled(p Point) Point {
	if m.hexColumns() {
		return Pt(2*p.Y+m.shift(p), p.X)
	}
	return Pt(2*p.X+m.shift(p), p.Y)
}

func (m Moves) undoubled(d Point) Point {
	if m.hexColumns() {
		return Pt(d.Y, d.X>>1)
	}
	return Pt(d.X>>1, d.Y)
}

var hexSteps = [6]Point{{X: 2}, {X: 1, Y: 1}, {X: -1, Y: 1}, {X: -2}, {X: -1, Y: -1}, {X: 1, Y: -1}}

// translate moves a cell by as much as from one cell to another.
func (m Moves) translate(p, from, to Point) Point {
	if m.hex() {
		return m.undoubled(m.doubled(p).Add(m.doubled(to)).Sub(m.doubled(from)))
	}
	return p.Add(to).Sub(from)
}

// place puts a cell where the move rule's own metric measures it. Hexagons lie
// on a plane in three dimensions, where a step changes two coordinates by 1.
func (m Moves) positionOf(p Point) position {
	if !m.hex() {
		return positionOfPoint(p)
	}
	along, across := float64(p.X), float64(p.Y)
	if m.hexColumns() {
		along, across = across, along
	}
	q := along + float64((float64(m.shift(p))-across)/2)
	return position{q, across, -q - across}
}

// linePitch is the distance between lines of hexagons whose centres are 1 apart.
const linePitch = 0.8660254037844386 // √3/2

// centre returns where a cell lies on a drawing of the grid.
func (m Moves) centre(p Point) position {
	if !m.hex() {
		return positionOfPoint(p)
	}
	d := m.doubled(p)
	return m.upright(float64(float64(d.X)/2), float64(float64(d.Y)*linePitch))
}

func (m Moves) upright(along, across float64) position {
	if m.hexColumns() {
		return position{x: across, y: along}
	}
	return position{x: along, y: across}
}

// outline returns the corners of a cell in order, about its centre.
func (m Moves) outline() []position {
	if !m.hex() {
		return []position{{x: 0.5, y: 0.5}, {x: -0.5, y: 0.5}, {x: -0.5, y: -0.5}, {x: 0.5, y: -0.5}}
	}
	const near, far = linePitch / 3, 2 * linePitch / 3
	return []position{
		m.upright(0.5, near), m.upright(0, far), m.upright(-0.5, near),
		m.upright(-0.5, -near), m.upright(0, -far), m.upright(0.5, -near),
	}
}
