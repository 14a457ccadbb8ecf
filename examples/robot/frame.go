package main

import (
	"fmt"
	"math"
	"strconv"

	"github.com/astar/astar"
)

// A position is in metres.
type position struct{ x, y float64 }

// String writes p as -from and -to take it.
func (p position) String() string { return metres(p.x) + "," + metres(p.y) }

func metres(length float64) string {
	return strconv.FormatFloat(tidy(length), 'f', -1, 64)
}

// tidy rounds to a millionth. Decimal fractions are inexact: without it, 0.15 m
// at 0.05 m a cell would fall just short of cell 3.
func tidy(x float64) float64 {
	rounded := math.Round(x*1e6) / 1e6
	if rounded == 0 {
		return 0 // never -0
	}
	return rounded
}

// A frame places an image in the world.
type frame struct {
	origin     position // of the bottom left corner
	yaw        float64  // radians, anticlockwise about the origin
	resolution float64  // metres a cell
}

// at returns the position that is so many cells right of and up from the origin.
func (f frame) at(right, up float64) position {
	x, y := rotate(right*f.resolution, up*f.resolution, f.yaw)
	return position{f.origin.x + x, f.origin.y + y}
}

func (f frame) inCells(length float64) float64 { return tidy(length / f.resolution) }

func rotate(x, y, angle float64) (float64, float64) {
	sin, cos := math.Sincos(angle)
	return float64(x*cos) - float64(y*sin), float64(x*sin) + float64(y*cos)
}

// cell returns the cell that holds p, or false if p is off the map.
func (m *rosMap) cell(p position) (astar.Point, bool) {
	x, y := rotate(p.x-m.origin.x, p.y-m.origin.y, -m.yaw)
	right := m.inCells(x)
	up := m.inCells(y)
	size := m.grid.Bounds().Size()
	if !(right >= 0 && right < float64(size.X) && up >= 0 && up < float64(size.Y)) {
		return astar.Point{}, false
	}
	// ROS counts rows from the bottom, and a grid from the top.
	return astar.Pt(int(right), size.Y-1-int(up)), true
}

func (m *rosMap) centre(cell astar.Point) position {
	return m.at(float64(cell.X)+0.5, float64(m.grid.Bounds().Dy()-cell.Y)-0.5)
}

// extent says how large the map is, and where it lies.
func (m *rosMap) extent() string {
	width := float64(m.grid.Bounds().Dx())
	height := float64(m.grid.Bounds().Dy())
	size := fmt.Sprintf("%s × %s m", metres(width*m.resolution), metres(height*m.resolution))
	if m.yaw == 0 {
		return fmt.Sprintf("%s, from %v to %v", size, m.origin, m.at(width, height))
	}
	return fmt.Sprintf("%s, with corners at %v, %v, %v and %v", size, m.origin, m.at(width, 0), m.at(width, height), m.at(0, height))
}
