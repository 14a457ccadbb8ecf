package astar

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
)

// This file has the geometry of cells: the move rules, the eight directions, and
// where hexagons lie. Which steps a grid allows is in grid_steps.go.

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

// Distance returns the number of steps between two cells on open ground: the range
// of a weapon or a spell. It is 0 if m is not a move rule.
func (m Moves) Distance(a, b Point) int {
	gap := b.Sub(a)
	switch {
	case !m.valid():
		return 0
	case m == Four:
		return abs(gap.X) + abs(gap.Y)
	case m.hex():
		return hexDistance(m.doubled(b).Sub(m.doubled(a)))
	}
	return max(abs(gap.X), abs(gap.Y))
}

// hexDistance returns the steps across a gap in doubled coordinates.
func hexDistance(gap Point) int { return max(abs(gap.Y), (abs(gap.X)+abs(gap.Y))/2) }

func (m Moves) valid() bool {
	eightWays := m.corners() >= Eight && m.corners() <= EightSqueeze
	return m == Four || eightWays || m.hex()
}

func (m Moves) hex() bool        { return m >= HexOddRows && m <= HexEvenColumns }
func (m Moves) hexColumns() bool { return m == HexOddColumns || m == HexEvenColumns }

// corners returns the rule without UnitDiagonals, which leaves how it treats corners.
func (m Moves) corners() Moves { return m &^ UnitDiagonals }

// diagonal returns the length of a diagonal step.
func (m Moves) diagonal() float64 {
	if m&UnitDiagonals != 0 || m.hex() {
		return 1
	}
	return math.Sqrt2
}

// metric returns the metric that is exact on an empty grid.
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
	firstDiagonal

	anyDirection direction = 8 // no step: how a start is arrived at
	byEdge       direction = 9 // a step whose cost comes from an edge that SetEdge made
)

// steps holds the change in position for each direction.
var steps = [8]Point{
	{X: 1}, {Y: 1}, {X: -1}, {Y: -1},
	{X: 1, Y: 1}, {X: -1, Y: 1}, {X: -1, Y: -1}, {X: 1, Y: -1},
}

// turn rotates d clockwise by a number of right angles.
func (d direction) turn(quarters direction) direction { return d&4 | (d+quarters)&3 }

func (d direction) opposite() direction { return d.turn(2) }

// sides returns the two straight steps that make up a diagonal.
func (d direction) sides() (direction, direction) { return d & 3, (d + 1) & 3 }

// directions is a set with one bit for each direction.
type directions = uint8

func (d direction) bit() directions        { return 1 << (d & 7) }
func (d direction) in(set directions) bool { return set&d.bit() != 0 }

const (
	straights     directions = 0x0f
	diagonals     directions = 0xf0
	allDirections            = straights | diagonals
)

// firstOf returns the lowest direction in a set. To visit them all:
//
//	for rest := set; rest != 0; rest &= rest - 1 {
//		d := firstOf(rest)
//	}
func firstOf(set directions) direction { return direction(bits.TrailingZeros8(set)) & 7 }

// directionOf returns the direction of a single step, or anyDirection.
func directionOf(step Point) direction {
	if uint(step.X+1) > 2 || uint(step.Y+1) > 2 {
		return anyDirection
	}
	return directionsByStep[step.Y+1][step.X+1]
}

var directionsByStep = [3][3]direction{{6, north, 7}, {west, anyDirection, east}, {5, south, 4}}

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

// cellOfEachShift holds a cell on a shifted line and one on an unshifted line,
// in either order, whatever the layout of hexagons.
var cellOfEachShift = [2]Point{{X: 0, Y: 0}, {X: 1, Y: 1}}

// doubled returns a hexagon's doubled coordinates: half cells along its line (X),
// and lines across (Y). In these, the steps from every hexagon are the same.
func (m Moves) doubled(p Point) Point {
	if m.hexColumns() {
		return Pt(2*p.Y+m.shift(p), p.X)
	}
	return Pt(2*p.X+m.shift(p), p.Y)
}

// undoubled is the inverse of doubled.
func (m Moves) undoubled(d Point) Point {
	if m.hexColumns() {
		return Pt(d.Y, d.X>>1)
	}
	return Pt(d.X>>1, d.Y)
}

// hexSteps holds the six steps in doubled coordinates.
var hexSteps = [6]Point{{X: 2}, {X: 1, Y: 1}, {X: -1, Y: 1}, {X: -2}, {X: -1, Y: -1}, {X: 1, Y: -1}}

// hexNeighbours returns the six directions, of the eight, in which hexagons touch p.
func (m Moves) hexNeighbours(p Point) (touching directions) {
	for _, step := range hexSteps {
		neighbour := m.undoubled(m.doubled(p).Add(step))
		touching |= directionOf(neighbour.Sub(p)).bit()
	}
	return touching
}

// heading returns the degrees clockwise from up, from 1 to 360, of a step from p.
func (m Moves) heading(p Point, d direction) int {
	degrees := 90 + 90*int(d&3) + 45*int(d>>2)
	if m.hex() {
		sixths := slices.Index(hexSteps[:], m.doubled(p.Add(steps[d])).Sub(m.doubled(p)))
		degrees = 90 + 60*sixths
		if m.hexColumns() {
			degrees = 540 - 60*sixths
		}
	}
	return (degrees-1)%360 + 1
}

// turnBetween returns the degrees clockwise, from -180 to 179, from one heading to another.
func turnBetween(from, to int) int { return (to-from+540)%360 - 180 }

// translate moves p by the displacement between two cells.
func (m Moves) translate(p, from, to Point) Point {
	if m.hex() {
		return m.undoubled(m.doubled(p).Add(m.doubled(to)).Sub(m.doubled(from)))
	}
	return p.Add(to).Sub(from)
}

// positionOf returns where the move rule's own metric measures a cell from. For
// hexagons that is in cube coordinates, where a step changes two of the three by 1.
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

// upright turns distances along and across the lines of hexagons into x and y.
func (m Moves) upright(along, across float64) position {
	if m.hexColumns() {
		return position{x: across, y: along}
	}
	return position{x: along, y: across}
}

// pitch returns the distance from one column to the next, and from one row to the next.
func (m Moves) pitch() position {
	if m.hex() {
		return m.upright(1, linePitch)
	}
	return position{x: 1, y: 1}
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
