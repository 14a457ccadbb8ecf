package astar

import (
	"slices"

	"github.com/astar/astar/internal/geom"
)

// This file says where cells lie, which for hexagons takes some working out.

// shift returns 1 if the line of hexagons through p is a shifted one, else 0.
func (m gridMoves) shift(p Point) int {
	line := p.Y
	if m.hexColumns() {
		line = p.X
	}
	switch m {
	case gridHexOddRows, gridHexOddColumns:
		return line & 1
	case gridHexEvenRows, gridHexEvenColumns:
		return 1 - line&1
	}
	return 0
}

// cellOfEachShift holds a cell on a shifted line and one on an unshifted line,
// in either order, whatever the layout of hexagons.
var cellOfEachShift = [2]Point{{X: 0, Y: 0}, {X: 1, Y: 1}}

// doubled returns a hexagon's doubled coordinates: half cells along its line (X),
// and lines across (Y). In these, the steps from every hexagon are the same.
func (m gridMoves) doubled(p Point) Point {
	if m.hexColumns() {
		return Pt(2*p.Y+m.shift(p), p.X)
	}
	return Pt(2*p.X+m.shift(p), p.Y)
}

// undoubled is the inverse of doubled.
func (m gridMoves) undoubled(d Point) Point {
	if m.hexColumns() {
		return Pt(d.Y, d.X>>1)
	}
	return Pt(d.X>>1, d.Y)
}

// hexSteps holds the six steps in doubled coordinates.
var hexSteps = [6]Point{{X: 2}, {X: 1, Y: 1}, {X: -1, Y: 1}, {X: -2}, {X: -1, Y: -1}, {X: 1, Y: -1}}

// hexNeighbours returns the six directions, of the eight, in which hexagons touch p.
func (m gridMoves) hexNeighbours(p Point) (touching directions) {
	for _, step := range hexSteps {
		neighbour := m.undoubled(m.doubled(p).Add(step))
		touching |= directionOf(neighbour.Sub(p)).bit()
	}
	return touching
}

// heading returns the degrees clockwise from up, from 1 to 360, of a step from p.
func (m gridMoves) heading(p Point, d direction) int {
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
func (m gridMoves) translate(p, from, to Point) Point {
	if m.hex() {
		return m.undoubled(m.doubled(p).Add(m.doubled(to)).Sub(m.doubled(from)))
	}
	return p.Add(to).Sub(from)
}

// positionOf returns where the move rule's own metric measures a cell from. For
// hexagons that is in cube coordinates, where a step changes two of the three by 1.
func (m gridMoves) positionOf(p Point) geom.Position {
	if !m.hex() {
		return geom.PositionOfPoint(p)
	}
	along, across := float64(p.X), float64(p.Y)
	if m.hexColumns() {
		along, across = across, along
	}
	q := along + float64((float64(m.shift(p))-across)/2)
	return geom.Position{X: q, Y: across, Z: -q - across}
}

// linePitch is the distance between lines of hexagons whose centres are 1 apart.
const linePitch = 0.8660254037844386 // √3/2

// centre returns where a cell lies on a drawing of the grid.
func (m gridMoves) centre(p Point) geom.Position {
	if !m.hex() {
		return geom.PositionOfPoint(p)
	}
	d := m.doubled(p)
	return m.upright(float64(float64(d.X)/2), float64(float64(d.Y)*linePitch))
}

// upright turns distances along and across the lines of hexagons into x and y.
func (m gridMoves) upright(along, across float64) geom.Position {
	if m.hexColumns() {
		return geom.Position{X: across, Y: along}
	}
	return geom.Position{X: along, Y: across}
}

// pitch returns the distance from one column to the next, and from one row to the next.
func (m gridMoves) pitch() geom.Position {
	if m.hex() {
		return m.upright(1, linePitch)
	}
	return geom.Position{X: 1, Y: 1}
}

// outline returns the corners of a cell in order, about its centre.
func (m gridMoves) outline() []geom.Position {
	if !m.hex() {
		return []geom.Position{{X: 0.5, Y: 0.5}, {X: -0.5, Y: 0.5}, {X: -0.5, Y: -0.5}, {X: 0.5, Y: -0.5}}
	}
	const near, far = linePitch / 3, 2 * linePitch / 3
	return []geom.Position{
		m.upright(0.5, near), m.upright(0, far), m.upright(-0.5, near),
		m.upright(-0.5, -near), m.upright(0, -far), m.upright(0.5, -near),
	}
}
