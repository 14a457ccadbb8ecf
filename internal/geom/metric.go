package geom

import (
	"image"
	"math"

	"github.com/astar/astar/internal/num"
)

// A Metric is the twin of the public Metric, and has its values.
type Metric uint8

const (
	Zero Metric = iota
	Manhattan
	Euclidean
	Chebyshev
	Octile
)

// These measure in three dimensions, and are for the library's own use.
const (
	Spatial Metric = iota + 128 // the straight line, for GreatCircle
	Cubic                       // max(dx, dy, dz), for hexagons
)

// Valid reports whether m is one of the public metrics.
func (m Metric) Valid() bool { return m <= Octile }

// Distance measures from one cell to another.
func (m Metric) Distance(a, b image.Point) float64 {
	return m.Length(float64(a.X)-float64(b.X), float64(a.Y)-float64(b.Y))
}

// Length measures a displacement, or returns NaN if m is not valid.
func (m Metric) Length(dx, dy float64) float64 {
	if !m.Valid() {
		return math.NaN()
	}
	return m.Span(Position{X: math.Abs(dx), Y: math.Abs(dy)})
}

func (m Metric) Between(a, b Position) float64 {
	return m.Span(Position{math.Abs(a.X - b.X), math.Abs(a.Y - b.Y), math.Abs(a.Z - b.Z)})
}

// Span measures a gap, no side of which is negative. It compares ordered bits
// because min and max are quicker on integers than on floats.
func (m Metric) Span(gap Position) float64 {
	switch m {
	case Manhattan:
		return gap.X + gap.Y
	case Euclidean:
		return Hypot(gap.X, gap.Y)
	case Chebyshev, Cubic:
		return num.FromOrderedBits(max(num.OrderedBits(gap.X), num.OrderedBits(gap.Y), num.OrderedBits(gap.Z)))
	case Octile:
		x, y := num.OrderedBits(gap.X), num.OrderedBits(gap.Y)
		return num.FromOrderedBits(max(x, y)) + float64((math.Sqrt2-1)*num.FromOrderedBits(min(x, y)))
	case Spatial:
		return math.Sqrt(float64(gap.X*gap.X) + float64(gap.Y*gap.Y) + float64(gap.Z*gap.Z))
	}
	return 0
}

// Hypot stands in for math.Hypot, whose last bit differs between platforms.
func Hypot(dx, dy float64) float64 {
	squared := float64(dx*dx) + float64(dy*dy)
	if squared > num.Tiny && squared <= math.MaxFloat64 {
		return math.Sqrt(squared)
	}
	// The square underflowed or overflowed, so factor out the longer side.
	long, short := max(dx, dy), min(dx, dy)
	if short == 0 {
		return long
	}
	return long * math.Sqrt(1+float64(short/long*(short/long)))
}
