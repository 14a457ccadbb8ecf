package estimate

import (
	"math"

	"github.com/astar/astar/internal/geom"
)

// This file has what an estimate must allow for where some edges cost less than a metric says.

// A Portal stands for some edges that cost less than the distance they span.
type Portal struct {
	Entry, Exit geom.Box // bound the cells that they leave and enter
	Cost        float64  // of the cheapest
}

// Undercuts is what an estimate must allow for.
type Undercuts struct {
	Portals []Portal // grouped if they are many, and at their warped positions
	Warp    *warp    // or nil
}

func (u Undercuts) Exist() bool { return u.Portals != nil || u.Warp != nil }

// A Squeeze asks that the lines of cells across a box be drawn closer, to a share
// of their usual spacing.
type Squeeze struct {
	geom.Box
	Share float64
}

// A warp draws lines of cells closer, on each axis, until some cheap edges span no
// more than they cost. Any metric of the warped positions is then safe from them.
type warp [3]struct {
	first float64   // the coordinate of the first line that it holds
	saved []float64 // by line: how far it is moved back
}

// NewWarp returns nil if there is nothing to squeeze.
func NewWarp(squeezes []Squeeze) *warp {
	const grain = 1 << 10 // savings are rounded up to its inverse, so that their sums are exact
	if len(squeezes) == 0 {
		return nil
	}
	whole := squeezes[0].Box
	for _, s := range squeezes {
		whole = whole.Join(s.Low).Join(s.High)
	}
	w := new(warp)
	for axis := range w {
		first := whole.Low.Along(axis)
		saved := make([]float64, int(whole.High.Along(axis)-first)+1)
		for _, s := range squeezes {
			saving := (grain - math.Floor(s.Share*grain)) / grain
			for line := int(s.Low.Along(axis)-first) + 1; line <= int(s.High.Along(axis)-first); line++ {
				saved[line] = max(saved[line], saving)
			}
		}
		for line := 1; line < len(saved); line++ {
			saved[line] += saved[line-1]
		}
		w[axis].first = first
		w[axis].saved = saved
	}
	return w
}

// Move returns where a position lies under the warp. A nil warp moves nothing.
func (w *warp) Move(p geom.Position) geom.Position {
	if w == nil {
		return p
	}
	return geom.Position{X: w.moveAlong(0, p.X), Y: w.moveAlong(1, p.Y), Z: w.moveAlong(2, p.Z)}
}

func (w *warp) moveAlong(axis int, x float64) float64 {
	saved := w[axis].saved
	line := min(max(x-w[axis].first, 0), float64(len(saved)-1))
	return x - saved[int(line)]
}

func (w *warp) MoveBox(b geom.Box) geom.Box {
	return geom.Box{Low: w.Move(b.Low), High: w.Move(b.High)}
}
