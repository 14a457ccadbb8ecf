package geom

import (
	"image"
	"math"
)

// A Position is where a metric measures a node from. In the plane, z is 0.
type Position struct{ X, Y, Z float64 }

func PositionOfPoint(p image.Point) Position { return Position{X: float64(p.X), Y: float64(p.Y)} }

// Along returns coordinate 0, 1 or 2.
func (p Position) Along(axis int) float64 { return [3]float64{p.X, p.Y, p.Z}[axis] }

func (p Position) Plus(q Position) Position { return Position{X: p.X + q.X, Y: p.Y + q.Y} }

// GapTo returns the distance to q along each axis.
func (p Position) GapTo(q Position) Position {
	return Position{math.Abs(p.X - q.X), math.Abs(p.Y - q.Y), math.Abs(p.Z - q.Z)}
}

// Valid reports whether p is small enough that no gap from it overflows.
func (p Position) Valid() bool { return math.Abs(p.X)+math.Abs(p.Y)+math.Abs(p.Z) < math.MaxFloat64/4 }
