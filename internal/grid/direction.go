package grid

import (
	"image"
	"math/bits"
)

// A Direction is one of the eight steps. Straight ones come first, clockwise;
// diagonal 4+i lies between straight i and the next.
type Direction uint8

const (
	East Direction = iota
	South
	West
	North
	FirstDiagonal

	AnyDirection Direction = 8 // no step: how a start is arrived at
	ByEdge       Direction = 9 // a step whose cost comes from an edge that SetEdge made
)

// Steps holds the change in position for each direction.
var Steps = [8]image.Point{
	{X: 1}, {Y: 1}, {X: -1}, {Y: -1},
	{X: 1, Y: 1}, {X: -1, Y: 1}, {X: -1, Y: -1}, {X: 1, Y: -1},
}

// Turn rotates d clockwise by a number of right angles.
func (d Direction) Turn(quarters Direction) Direction { return d&4 | (d+quarters)&3 }

func (d Direction) Opposite() Direction { return d.Turn(2) }

// Sides returns the two straight steps that make up a diagonal.
func (d Direction) Sides() (Direction, Direction) { return d & 3, (d + 1) & 3 }

// Directions is a set with one bit for each direction.
type Directions = uint8

func (d Direction) Bit() Directions        { return 1 << (d & 7) }
func (d Direction) In(set Directions) bool { return set&d.Bit() != 0 }

const (
	Straights     Directions = 0x0f
	Diagonals     Directions = 0xf0
	AllDirections            = Straights | Diagonals
)

// FirstOf returns the lowest direction in a set. To visit them all:
//
//	for rest := set; rest != 0; rest &= rest - 1 {
//		d := FirstOf(rest)
//	}
func FirstOf(set Directions) Direction { return Direction(bits.TrailingZeros8(set)) & 7 }

// DirectionOf returns the direction of a single step, or AnyDirection.
func DirectionOf(step image.Point) Direction {
	if uint(step.X+1) > 2 || uint(step.Y+1) > 2 {
		return AnyDirection
	}
	return directionsByStep[step.Y+1][step.X+1]
}

var directionsByStep = [3][3]Direction{{6, North, 7}, {West, AnyDirection, East}, {5, South, 4}}
