package astar

import (
	"math"

	"github.com/astar/astar/internal/num"
)

// A box is the axis-aligned bounding box of some positions.
type box struct{ low, high position }

func boxAt(p position) box { return box{p, p} }

// join returns the box grown to hold p.
func (b box) join(p position) box {
	return box{
		position{min(b.low.x, p.x), min(b.low.y, p.y), min(b.low.z, p.z)},
		position{max(b.high.x, p.x), max(b.high.y, p.y), max(b.high.z, p.z)},
	}
}

// stretch is join for a hot loop, where a box seldom grows.
func (b *box) stretch(p position) {
	if p.x < b.low.x || p.x > b.high.x ||
		p.y < b.low.y || p.y > b.high.y ||
		p.z < b.low.z || p.z > b.high.z {
		*b = b.join(p)
	}
}

// gap returns how far p lies outside the box along each axis.
func (b *box) gap(p position) position {
	return position{
		outside(p.x, b.low.x, b.high.x),
		outside(p.y, b.low.y, b.high.y),
		outside(p.z, b.low.z, b.high.z),
	}
}

// outside returns how far x is from an interval. A negative float has negative
// ordered bits, so that is 0 within it.
func outside(x, low, high float64) float64 {
	return num.FromOrderedBits(max(num.OrderedBits(low-x), num.OrderedBits(x-high), 0))
}

// apart returns the least distance along each axis between two boxes.
func (b *box) apart(other box) position {
	widened := box{
		position{b.low.x - other.high.x, b.low.y - other.high.y, b.low.z - other.high.z},
		position{b.high.x - other.low.x, b.high.y - other.low.y, b.high.z - other.low.z},
	}
	return widened.gap(position{})
}

// farthest returns the greatest gap along each axis from b to a position in other.
func (b *box) farthest(other box) position {
	p, q := b.gap(other.low), b.gap(other.high)
	return position{max(p.x, q.x), max(p.y, q.y), max(p.z, q.z)}
}

// A boxCut halves a box across one axis.
type boxCut struct {
	axis int
	at   float64 // the greatest coordinate of the lower half
}

// longestCut leaves neither half empty, unless the box is a point.
func (b *box) longestCut() (cut boxCut) {
	widest := 0.0
	for axis := range 3 {
		low, high := b.low.along(axis), b.high.along(axis)
		if high-low > widest {
			widest = high - low
			cut = boxCut{axis, min(low+float64(widest/2), math.Nextafter(high, low))}
		}
	}
	return cut
}

func (c boxCut) isBelow(p position) bool { return p.along(c.axis) <= c.at }
