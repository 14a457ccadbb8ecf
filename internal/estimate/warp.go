package estimate

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/num"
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
	Warp    *Warp    // or nil
}

func (u Undercuts) Exist() bool { return u.Portals != nil || u.Warp != nil }

// A Warp reshapes the plane until some cheap edges span no more than they cost. On each axis
// it draws lines of cells closer, and may join the last line to the first. Any metric of
// the warped gaps is then safe from those edges.
type Warp [2]warpedAxis

type warpedAxis struct {
	wraps  bool
	asked  [][]savingCount // by line: what edges need saved from it to the next, least first
	stale  bool            // the rest is out of date
	saved  []float64       // by line: how far it is moved back
	period float64         // the way round, or +Inf
}

// A savingCount says how many edges need one saving.
type savingCount struct {
	saving float32
	edges  int32
}

// NewWarp returns one that moves nothing yet, for so many lines on each axis. It must be settled before use.
func NewWarp(lines [2]int, wraps [2]bool) *Warp {
	w := new(Warp)
	for axis := range w {
		w[axis] = warpedAxis{
			wraps: wraps[axis],
			asked: make([][]savingCount, lines[axis]),
			stale: true,
			saved: make([]float64, lines[axis]+1),
		}
	}
	return w
}

// Squeeze asks that so many lines from a first be drawn to a share of their usual spacing.
// With -1 edges, it takes that back.
func (w *Warp) Squeeze(axis, first, count int, share float64, edges int32) {
	const grain = 1 << 10 // savings are rounded up to its inverse, so that their sums are exact
	a := &w[axis]
	saving := float32((grain - math.Floor(share*grain)) / grain)
	for i := range count {
		line := (first + i) % len(a.asked)
		list := a.asked[line]
		at, found := slices.BinarySearchFunc(list, saving, func(c savingCount, saving float32) int { return cmp.Compare(c.saving, saving) })
		if !found {
			list = slices.Insert(list, at, savingCount{saving: saving})
		}
		list[at].edges += edges
		unused := list[at].edges == 0
		a.stale = a.stale || at == len(list)-1 && (!found || unused)
		if unused {
			list = slices.Delete(list, at, at+1)
		}
		a.asked[line] = list
	}
}

// Settle works out where the lines lie. It reports whether any has moved.
func (w *Warp) Settle() (moved bool) {
	for axis := range w {
		a := &w[axis]
		if !a.stale {
			continue
		}
		total := 0.0
		for line, list := range a.asked {
			if len(list) > 0 {
				total += float64(list[len(list)-1].saving)
			}
			a.saved[line+1] = total
		}
		a.period = num.Inf
		if a.wraps {
			a.period = float64(len(a.asked)) - total
		}
		a.stale = false
		moved = true
	}
	return moved
}

// Move returns where a position lies under the warp. A nil warp moves nothing.
func (w *Warp) Move(p geom.Position) geom.Position {
	if w == nil {
		return p
	}
	return geom.Position{X: w[0].move(p.X), Y: w[1].move(p.Y)}
}

func (a *warpedAxis) move(x float64) float64 {
	return x - a.saved[int(min(max(x, 0), float64(len(a.asked))))]
}

func (w *Warp) MoveBox(b geom.Box) geom.Box {
	return geom.Box{Low: w.Move(b.Low), High: w.Move(b.High)}
}

// Shorten takes a gap the other way round where that is shorter. The things on either side
// of the gap have some extent between them.
func (w *Warp) Shorten(gap, extent geom.Position) geom.Position {
	if w == nil {
		return gap
	}
	return geom.Position{X: w[0].shorten(gap.X, extent.X), Y: w[1].shorten(gap.Y, extent.Y)}
}

// shorten compares ordered bits, which is quicker. Those of a negative float are negative.
func (a *warpedAxis) shorten(gap, extent float64) float64 {
	return num.FromOrderedBits(min(num.OrderedBits(gap), max(num.OrderedBits(a.period-extent-gap), 0)))
}

// GapTo returns the gap from the coordinates of a cell on the grid to a warped position.
func (w *Warp) GapTo(cell image.Point, to geom.Position) (dx, dy float64) {
	dx = math.Abs(float64(cell.X) - w[0].saved[cell.X] - to.X)
	dy = math.Abs(float64(cell.Y) - w[1].saved[cell.Y] - to.Y)
	return w[0].shorten(dx, 0), w[1].shorten(dy, 0)
}
