package astar

import "math/bits"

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
