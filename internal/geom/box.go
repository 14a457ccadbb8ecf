package geom

import (
	"math"

	"github.com/astar/astar/internal/num"
)

// A Box is the axis-aligned bounding box of some positions.
type Box struct{ Low, High Position }

func BoxAt(p Position) Box { return Box{p, p} }

// Join returns the box grown to hold p.
func (b Box) Join(p Position) Box {
	return Box{
		Position{min(b.Low.X, p.X), min(b.Low.Y, p.Y), min(b.Low.Z, p.Z)},
		Position{max(b.High.X, p.X), max(b.High.Y, p.Y), max(b.High.Z, p.Z)},
	}
}

// Stretch is Join for a hot loop, where a box seldom grows.
func (b *Box) Stretch(p Position) {
	if p.X < b.Low.X || p.X > b.High.X ||
		p.Y < b.Low.Y || p.Y > b.High.Y ||
		p.Z < b.Low.Z || p.Z > b.High.Z {
		*b = b.Join(p)
	}
}

// Extent returns the length of each side.
func (b *Box) Extent() Position { return b.High.GapTo(b.Low) }

// Gap returns how far p lies outside the box along each axis.
func (b *Box) Gap(p Position) Position {
	return Position{
		Outside(p.X, b.Low.X, b.High.X),
		Outside(p.Y, b.Low.Y, b.High.Y),
		Outside(p.Z, b.Low.Z, b.High.Z),
	}
}

// Outside returns how far x is from an interval. A negative float has negative
// ordered bits, so that is 0 within it.
func Outside(x, low, high float64) float64 {
	return num.FromOrderedBits(max(num.OrderedBits(low-x), num.OrderedBits(x-high), 0))
}

// Apart returns the least distance along each axis between two boxes.
func (b *Box) Apart(other Box) Position {
	widened := Box{
		Position{b.Low.X - other.High.X, b.Low.Y - other.High.Y, b.Low.Z - other.High.Z},
		Position{b.High.X - other.Low.X, b.High.Y - other.Low.Y, b.High.Z - other.Low.Z},
	}
	return widened.Gap(Position{})
}

// Farthest returns the greatest gap along each axis from b to a position in other.
func (b *Box) Farthest(other Box) Position {
	p, q := b.Gap(other.Low), b.Gap(other.High)
	return Position{max(p.X, q.X), max(p.Y, q.Y), max(p.Z, q.Z)}
}

// A BoxCut halves a box across one axis.
type BoxCut struct {
	axis int
	at   float64 // the greatest coordinate of the lower half
}

// LongestCut leaves neither half empty, unless the box is a point.
func (b *Box) LongestCut() (cut BoxCut) {
	widest := 0.0
	for axis := range 3 {
		low, high := b.Low.Along(axis), b.High.Along(axis)
		if high-low > widest {
			widest = high - low
			cut = BoxCut{axis, min(low+float64(widest/2), math.Nextafter(high, low))}
		}
	}
	return cut
}

func (c BoxCut) IsBelow(p Position) bool { return p.Along(c.axis) <= c.at }
