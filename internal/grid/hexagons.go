package grid

import (
	"image"
	"slices"

	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/num"
)

// This file says where cells lie, which for hexagons takes some working out.

// Shift returns 1 if the line of hexagons through p is a shifted one, else 0.
func (m Moves) Shift(p image.Point) int {
	line := p.Y
	if m.HexColumns() {
		line = p.X
	}
	// The layouts that shift their even lines have odd values.
	return (line ^ int(m)) & num.OneIf(m.Hex())
}

// CellOfEachShift holds a cell on a shifted line and one on an unshifted line,
// in either order, whatever the layout of hexagons.
var CellOfEachShift = [2]image.Point{{X: 0, Y: 0}, {X: 1, Y: 1}}

// Doubled returns a hexagon's doubled coordinates: half cells along its line (X),
// and lines across (Y). In these, the steps from every hexagon are the same.
func (m Moves) Doubled(p image.Point) image.Point {
	if m.HexColumns() {
		return image.Pt(2*p.Y+m.Shift(p), p.X)
	}
	return image.Pt(2*p.X+m.Shift(p), p.Y)
}

// Undoubled is the inverse of doubled.
func (m Moves) Undoubled(d image.Point) image.Point {
	if m.HexColumns() {
		return image.Pt(d.Y, d.X>>1)
	}
	return image.Pt(d.X>>1, d.Y)
}

// HexSteps holds the six steps in doubled coordinates.
var HexSteps = [6]image.Point{{X: 2}, {X: 1, Y: 1}, {X: -1, Y: 1}, {X: -2}, {X: -1, Y: -1}, {X: 1, Y: -1}}

// HexDirection returns the grid's direction for one of those steps from p.
func (m Moves) HexDirection(p, step image.Point) Direction {
	return DirectionOf(m.Undoubled(m.Doubled(p).Add(step)).Sub(p))
}

// hexNeighbours returns the six directions, of the eight, in which hexagons touch p.
func (m Moves) hexNeighbours(p image.Point) (touching Directions) {
	for _, step := range HexSteps {
		touching |= m.HexDirection(p, step).Bit()
	}
	return touching
}

// Heading returns the degrees clockwise from up, from 1 to 360, of a step from p.
func (m Moves) Heading(p image.Point, d Direction) int {
	degrees := 90 + 90*int(d&3) + 45*int(d>>2)
	if m.Hex() {
		sixths := slices.Index(HexSteps[:], m.Doubled(p.Add(Steps[d])).Sub(m.Doubled(p)))
		degrees = 90 + 60*sixths
		if m.HexColumns() {
			degrees = 540 - 60*sixths
		}
	}
	return (degrees-1)%360 + 1
}

// TurnBetween returns the degrees clockwise, from -180 to 179, from one heading to another.
func TurnBetween(from, to int) int { return (to-from+540)%360 - 180 }

// translate moves p by the displacement between two cells.
func (m Moves) translate(p, from, to image.Point) image.Point {
	if m.Hex() {
		return m.Undoubled(m.Doubled(p).Add(m.Doubled(to)).Sub(m.Doubled(from)))
	}
	return p.Add(to).Sub(from)
}

// PositionOf places a cell so that straight lines are true to scale. For
// hexagons that is in cube coordinates, where a step changes two of the three by 1.
func (m Moves) PositionOf(p image.Point) geom.Position {
	if !m.Hex() {
		return geom.PositionOfPoint(p)
	}
	along, across := float64(p.X), float64(p.Y)
	if m.HexColumns() {
		along, across = across, along
	}
	q := along + float64((float64(m.Shift(p))-across)/2)
	return geom.Position{X: q, Y: across, Z: -q - across}
}

// LinePitch is the distance between lines of hexagons whose centres are 1 apart.
const LinePitch = 0.8660254037844386 // √3/2

// Centre returns where a cell lies on a drawing of the grid.
func (m Moves) Centre(p image.Point) geom.Position {
	if !m.Hex() {
		return geom.PositionOfPoint(p)
	}
	d := m.Doubled(p)
	return m.Upright(float64(float64(d.X)/2), float64(float64(d.Y)*LinePitch))
}

// Upright turns distances along and across the lines of hexagons into x and y.
func (m Moves) Upright(along, across float64) geom.Position {
	if m.HexColumns() {
		return geom.Position{X: across, Y: along}
	}
	return geom.Position{X: along, Y: across}
}

// Pitch returns the distance from one column to the next, and from one row to the next.
func (m Moves) Pitch() geom.Position {
	if m.Hex() {
		return m.Upright(1, LinePitch)
	}
	return geom.Position{X: 1, Y: 1}
}

// Outline returns the corners of a cell in order, about its centre.
func (m Moves) Outline() []geom.Position {
	if !m.Hex() {
		return []geom.Position{{X: 0.5, Y: 0.5}, {X: -0.5, Y: 0.5}, {X: -0.5, Y: -0.5}, {X: 0.5, Y: -0.5}}
	}
	const near, far = LinePitch / 3, 2 * LinePitch / 3
	return []geom.Position{
		m.Upright(0.5, near), m.Upright(0, far), m.Upright(-0.5, near),
		m.Upright(-0.5, -near), m.Upright(0, -far), m.Upright(0.5, -near),
	}
}
