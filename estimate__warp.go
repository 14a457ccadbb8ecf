package astar

import "math"

// This file has what an estimate must allow for where some edges cost less than a metric says.

// A portal stands for some edges that cost less than the distance they span.
type portal struct {
	entry, exit box     // bound the cells that they leave and enter
	cost        float64 // of the cheapest
}

// undercuts is what an estimate must allow for.
type undercuts struct {
	portals []portal // grouped if they are many, and at their warped positions
	warp    *warp    // or nil
}

func (u undercuts) exist() bool { return u.portals != nil || u.warp != nil }

// A squeeze asks that the lines of cells across a box be drawn closer, to a share
// of their usual spacing.
type squeeze struct {
	box
	share float64
}

// A warp draws lines of cells closer, on each axis, until some cheap edges span no
// more than they cost. Any metric of the warped positions is then safe from them.
type warp [3]struct {
	first float64   // the coordinate of the first line that it holds
	saved []float64 // by line: how far it is moved back
}

// newWarp returns nil if there is nothing to squeeze.
func newWarp(squeezes []squeeze) *warp {
	const grain = 1 << 10 // savings are rounded up to its inverse, so that their sums are exact
	if len(squeezes) == 0 {
		return nil
	}
	whole := squeezes[0].box
	for _, s := range squeezes {
		whole = whole.join(s.low).join(s.high)
	}
	w := new(warp)
	for axis := range w {
		first := whole.low.along(axis)
		saved := make([]float64, int(whole.high.along(axis)-first)+1)
		for _, s := range squeezes {
			saving := (grain - math.Floor(s.share*grain)) / grain
			for line := int(s.low.along(axis)-first) + 1; line <= int(s.high.along(axis)-first); line++ {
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

// move returns where a position lies under the warp. A nil warp moves nothing.
func (w *warp) move(p position) position {
	if w == nil {
		return p
	}
	return position{w.moveAlong(0, p.x), w.moveAlong(1, p.y), w.moveAlong(2, p.z)}
}

func (w *warp) moveAlong(axis int, x float64) float64 {
	saved := w[axis].saved
	line := min(max(x-w[axis].first, 0), float64(len(saved)-1))
	return x - saved[int(line)]
}

func (w *warp) moveBox(b box) box { return box{w.move(b.low), w.move(b.high)} }
