package astar

import "slices"

// A box bounds some places.
type box struct{ low, high position }

func boxAt(p position) box { return box{p, p} }

func (b box) join(p position) box {
	return box{
		position{min(b.low.x, p.x), min(b.low.y, p.y), min(b.low.z, p.z)},
		position{max(b.high.x, p.x), max(b.high.y, p.y), max(b.high.z, p.z)},
	}
}

// gap returns how far p lies outside the box along each axis.
func (b *box) gap(p position) position {
	return position{outside(p.x, b.low.x, b.high.x), outside(p.y, b.low.y, b.high.y), outside(p.z, b.low.z, b.high.z)}
}

func outside(x, low, high float64) float64 {
	return fromOrderedBits(max(orderedBits(low-x), orderedBits(x-high), 0)) // a negative float has a negative rank
}

// stretch is join for a hot loop, where a box seldom grows.
func (b *box) stretch(p position) {
	if p.x < b.low.x || p.x > b.high.x || p.y < b.low.y || p.y > b.high.y || p.z < b.low.z || p.z > b.high.z {
		*b = b.join(p)
	}
}

// A beacon is a box to head for, and the least that is left to pay from there.
type goalBox struct {
	box
	beyond float64
	first  int32 // of its targets; none for the way into a shortcut
}

func (b *goalBox) absorb(other goalBox) {
	b.box, b.beyond = b.join(other.low).join(other.high), min(b.beyond, other.beyond)
}

type target struct {
	position
	cost float64
	next int32 // in the same beacon, or none
}

// Many goals are sorted into a square of this many bins each way, which bounds
// the work of an estimate.
const binsAcross, mostGoalBoxes = 4, 4 * 4

// beacons estimate the cost to the nearest of many goals by a metric.
type goalBoxes struct {
	metric  Metric
	scale   float64
	targets []target
	bins    []goalBox // the targets, grouped
	all     []goalBox // those, or fewer that serve as well, and then any shortcuts
}

func (b *goalBoxes) reset(m Metric, scale float64) {
	b.metric, b.scale, b.targets, b.bins, b.all = m, scale, b.targets[:0], b.bins[:0], b.all[:0]
}

func (b *goalBoxes) add(p position, cost float64) {
	b.targets = extend(b.targets, len(b.targets)+1)
	t := &b.targets[len(b.targets)-1]
	t.position, t.cost, t.next = p, cost, none
}

// group makes a beacon of each target or, if they are many, of each bin. As every
// estimate asks every beacon, it merges bins if that loses little at the start.
func (b *goalBoxes) group(start position) {
	if len(b.targets) <= mostGoalBoxes {
		for i, t := range b.targets {
			b.bins = append(b.bins, goalBox{boxAt(t.position), t.cost, int32(i)})
		}
		b.all = append(b.all, b.bins...)
		return
	}
	bins := b.sortIntoBins()
	const goodEnough = 0.75
	var finest float64
	for _, across := range [...]int{binsAcross, 1, 2, binsAcross} {
		var merged [mostGoalBoxes]*goalBox
		b.all = slices.Grow(b.all[:0], mostGoalBoxes)
		for i, bin := range bins {
			into := &merged[i/binsAcross*across/binsAcross*across+i%binsAcross*across/binsAcross]
			if bin.first != none && *into == nil {
				b.all = append(b.all, bin)
				*into = &b.all[len(b.all)-1]
			} else if bin.first != none {
				(*into).absorb(bin)
			}
		}
		h, _ := b.estimate(start)
		if len(b.bins) == 0 {
			b.bins, finest = append(b.bins, b.all...), h
		} else if h >= goodEnough*finest {
			return
		}
	}
}

func (b *goalBoxes) sortIntoBins() (bins [mostGoalBoxes]goalBox) {
	whole := boxAt(b.targets[0].position)
	for i := range b.targets {
		whole.stretch(b.targets[i].position)
	}
	for i := range bins {
		bins[i].first = none
	}
	// Any two axes will do, but on the globe the widest two do best.
	axes := func(p position) (u, v float64) { return p.x, p.y }
	if x, y, z := whole.high.x-whole.low.x, whole.high.y-whole.low.y, whole.high.z-whole.low.z; z > x && y > x {
		axes = func(p position) (u, v float64) { return p.z, p.y }
	} else if z > y {
		axes = func(p position) (u, v float64) { return p.x, p.z }
	}
	left, top := axes(whole.low)
	right, bottom := axes(whole.high)
	perU, perV := binsAcross/max(right-left, tiny), binsAcross/max(bottom-top, tiny)
	for i := range b.targets {
		t := &b.targets[i]
		u, v := axes(t.position)
		bin := &bins[min(int((v-top)*perV), binsAcross-1)*binsAcross+min(int((u-left)*perU), binsAcross-1)]
		if bin.first == none {
			bin.box, bin.beyond = boxAt(t.position), t.cost
		} else if bin.stretch(t.position); t.cost < bin.beyond {
			bin.beyond = t.cost
		}
		t.next, bin.first = bin.first, int32(i)
	}
	return bins
}

// estimate returns a cost that no path from p can beat, and the beacon that gives it.
func (b *goalBoxes) estimate(p position) (least float64, best *goalBox) {
	for i := range b.all {
		lit := &b.all[i]
		gap := position{x: outside(p.x, lit.low.x, lit.high.x), y: outside(p.y, lit.low.y, lit.high.y)}
		// No metric but Zero is shorter than the longer side, which is quick to find.
		if best != nil && b.metric != Zero && float64(b.scale*fromOrderedBits(max(orderedBits(gap.x), orderedBits(gap.y))))+lit.beyond >= least {
			continue
		}
		gap.z = outside(p.z, lit.low.z, lit.high.z)
		if h := float64(b.scale*b.metric.span(gap)) + lit.beyond; best == nil || h < least {
			least, best = h, lit
		}
	}
	return shave(least), best
}

// nearest returns the unscaled distance from p to the nearest target.
func (b *goalBoxes) nearest(p position) float64 {
	least := infinity
	for i := range b.bins {
		if bin := &b.bins[i]; b.metric.span(bin.gap(p)) < least {
			for t := bin.first; t != none; t = b.targets[t].next {
				least = min(least, b.metric.between(p, b.targets[t].position))
			}
		}
	}
	return least
}
