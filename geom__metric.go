package astar

import (
	"math"

	"github.com/astar/astar/internal/num"
)

// A geomMetric is the twin of the public Metric, and has its values.
type geomMetric uint8

const (
	geomZero geomMetric = iota
	geomManhattan
	geomEuclidean
	geomChebyshev
	geomOctile
)

// These measure in three dimensions, and are for the library's own use.
const (
	spatial geomMetric = iota + 128 // the straight line, for GreatCircle
	cubic                           // max(dx, dy, dz), for hexagons
)

// valid reports whether m is one of the public metrics.
func (m geomMetric) valid() bool { return m <= geomOctile }

// distance measures from one cell to another.
func (m geomMetric) distance(a, b Point) float64 {
	return m.length(float64(a.X)-float64(b.X), float64(a.Y)-float64(b.Y))
}

// length measures a displacement, or returns NaN if m is not valid.
func (m geomMetric) length(dx, dy float64) float64 {
	if !m.valid() {
		return math.NaN()
	}
	return m.span(position{x: math.Abs(dx), y: math.Abs(dy)})
}

func (m geomMetric) between(a, b position) float64 {
	return m.span(position{math.Abs(a.x - b.x), math.Abs(a.y - b.y), math.Abs(a.z - b.z)})
}

// span measures a gap, no side of which is negative. It compares ordered bits
// because min and max are quicker on integers than on floats.
func (m geomMetric) span(gap position) float64 {
	switch m {
	case geomManhattan:
		return gap.x + gap.y
	case geomEuclidean:
		return hypot(gap.x, gap.y)
	case geomChebyshev, cubic:
		return num.FromOrderedBits(max(num.OrderedBits(gap.x), num.OrderedBits(gap.y), num.OrderedBits(gap.z)))
	case geomOctile:
		x, y := num.OrderedBits(gap.x), num.OrderedBits(gap.y)
		return num.FromOrderedBits(max(x, y)) + float64((math.Sqrt2-1)*num.FromOrderedBits(min(x, y)))
	case spatial:
		return math.Sqrt(float64(gap.x*gap.x) + float64(gap.y*gap.y) + float64(gap.z*gap.z))
	}
	return 0
}

// hypot stands in for math.Hypot, whose last bit differs between platforms.
func hypot(dx, dy float64) float64 {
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
