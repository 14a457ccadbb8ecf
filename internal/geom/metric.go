package geom

import (
	"image"
	"math"

	"github.com/astar/astar/internal/num"
)

// A Metric is the twin of the public Metric, and has its values. It measures in three
// dimensions, which gives the same bits as in two where z is 0.
type Metric uint8

const (
	Zero Metric = iota
	Manhattan
	Euclidean
	Chebyshev
	Octile
)

// These are for the library's own use.
const (
	Spatial   Metric = iota + 128 // the straight line, for GreatCircle
	Hexagonal                     // the steps between hexagons, in doubled coordinates
)

// Valid reports whether m is one of the public metrics.
func (m Metric) Valid() bool { return m <= Octile }

// Distance measures from one cell to another.
func (m Metric) Distance(a, b image.Point) float64 {
	return m.Length(PositionOfPoint(a), PositionOfPoint(b))
}

// Length is Between, but returns NaN if m is not valid.
func (m Metric) Length(a, b Position) float64 {
	if !m.Valid() {
		return math.NaN()
	}
	return m.Between(a, b)
}

func (m Metric) Between(a, b Position) float64 {
	return m.Span(a.GapTo(b))
}

// Span measures a gap, no side of which is negative. It compares ordered bits
// because min and max are quicker on integers than on floats.
func (m Metric) Span(gap Position) float64 {
	switch m {
	case Manhattan:
		return gap.X + gap.Y + gap.Z
	case Euclidean:
		return hypot3(gap)
	case Hexagonal:
		return num.FromOrderedBits(max(num.OrderedBits(gap.Y), num.OrderedBits(float64((gap.X+gap.Y)/2))))
	case Chebyshev:
		return num.FromOrderedBits(max(num.OrderedBits(gap.X), num.OrderedBits(gap.Y), num.OrderedBits(gap.Z)))
	case Octile:
		x, y, z := num.OrderedBits(gap.X), num.OrderedBits(gap.Y), num.OrderedBits(gap.Z)
		if z == 0 { // as on a grid, which need not sort three
			return num.FromOrderedBits(max(x, y)) + float64((math.Sqrt2-1)*num.FromOrderedBits(min(x, y)))
		}
		longest := num.FromOrderedBits(max(x, y, z))
		middle := num.FromOrderedBits(max(min(x, y), min(max(x, y), z)))
		shortest := num.FromOrderedBits(min(x, y, z))
		return longest + float64((math.Sqrt2-1)*middle) + float64((sqrt3-math.Sqrt2)*shortest)
	case Spatial:
		return math.Sqrt(float64(gap.X*gap.X) + float64(gap.Y*gap.Y) + float64(gap.Z*gap.Z))
	}
	return 0
}

const sqrt3 = 1.73205080756887729352744634150587236694280525381038

func hypot3(gap Position) float64 {
	if squared := float64(gap.X*gap.X) + float64(gap.Y*gap.Y) + float64(gap.Z*gap.Z); squared > num.Tiny && squared <= math.MaxFloat64 {
		return math.Sqrt(squared)
	}
	return Hypot(Hypot(gap.X, gap.Y), gap.Z)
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
