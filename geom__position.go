package astar

import "math"

// A position is where a metric measures a node from. In the plane, z is 0.
type position struct{ x, y, z float64 }

func positionOfPoint(p Point) position { return position{x: float64(p.X), y: float64(p.Y)} }

// along returns coordinate 0, 1 or 2.
func (p position) along(axis int) float64 { return [3]float64{p.x, p.y, p.z}[axis] }

func (p position) plus(q position) position { return position{x: p.x + q.x, y: p.y + q.y} }

// valid reports whether p is small enough that no gap from it overflows.
func (p position) valid() bool { return math.Abs(p.x)+math.Abs(p.y)+math.Abs(p.z) < math.MaxFloat64/4 }
