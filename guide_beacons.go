package astar

import "slices"

// A box bounds some places.
type box struct{ low, high place }

func boxAt(p place) box { return box{p, p} }

func (b box) join(p place) box {
	return box{
		place{min(b.low.x, p.x), min(b.low.y, p.y), min(b.low.z, p.z)},
		place{max(b.high.x, p.x), max(b.high.y, p.y), max(b.high.z, p.z)},
	}
}

// gap returns how far p lies outside the box along each axis.
func (b *box) gap(p place) place {
	return place{outside(p.x, b.low.x, b.high.x), outside(p.y, b.low.y, b.high.y), outside(p.z, b.low.z, b.high.z)}
}

func outside(x, low, high float64) float64 {
	return costOfRank(max(rank(low-x), rank(x-high), 0)) // a negative float has a negative rank
}

// A beacon is a box to head for, and the least that is left to pay from there.
type beacon struct {
	box
	beyond  float64
	members []target
}

type target struct {
	place
	cost float64
}

// mostBeacons bounds the work of an estimate, however many goals there are.
const mostBeacons = 16

// beacons estimate the cost to the nearest of many goals by a metric.
type beacons struct {
	metric  Metric
	scale   float64
	targets []target
	groups  [][]target
	all     []beacon
}

func (b *beacons) reset(m Metric, scale float64) {
	b.metric, b.scale, b.targets, b.all = m, scale, b.targets[:0], b.all[:0]
}

func (b *beacons) add(p place, cost float64) { b.targets = append(b.targets, target{p, cost}) }

// group makes a beacon of each target or, if they are many, of each cluster.
func (b *beacons) group() {
	b.groups = cluster(b.groups[:0], b.targets, mostBeacons, func(t target) [2]place { return [2]place{t.place} })
	for _, members := range b.groups {
		lit := beacon{boxAt(members[0].place), members[0].cost, members}
		for _, t := range members[1:] {
			lit.box, lit.beyond = lit.join(t.place), min(lit.beyond, t.cost)
		}
		b.all = append(b.all, lit)
	}
}

// estimate returns a cost that no path from p can beat, and the beacon that gives it.
func (b *beacons) estimate(p place) (least float64, best *beacon) {
	for i := range b.all {
		lit := &b.all[i]
		if h := float64(b.scale*b.metric.span(lit.gap(p))) + lit.beyond; best == nil || h < least {
			if least, best = h, lit; h == 0 {
				break
			}
		}
	}
	return shave(least), best
}

// nearest returns the unscaled distance from p to the nearest target.
func (b *beacons) nearest(p place) float64 {
	least := infinity
	for i := range b.all {
		if lit := &b.all[i]; b.metric.span(lit.gap(p)) < least {
			for _, t := range lit.members {
				least = min(least, b.metric.between(p, t.place))
			}
		}
	}
	return least
}

// cluster reorders items into at most so many groups, and appends them to dst.
// It keeps halving the group that is widest along any axis of either place.
func cluster[T comparable](dst [][]T, items []T, most int, places func(T) [2]place) [][]T {
	if len(items) <= most {
		for i := range items {
			dst = append(dst, items[i:i+1])
		}
		return dst
	}
	type cut struct {
		axis          int
		width, middle float64
	}
	axes := func(item T) [6]float64 {
		p := places(item)
		return [6]float64{p[0].x, p[0].y, p[0].z, p[1].x, p[1].y, p[1].z}
	}
	widest := func(group []T) (c cut) {
		low := axes(group[0])
		high := low
		for _, item := range group {
			for axis, x := range axes(item) {
				if x < low[axis] {
					low[axis] = x
				} else if x > high[axis] {
					high[axis] = x
				}
			}
		}
		for axis := range low {
			if width := high[axis] - low[axis]; width > c.width {
				c = cut{axis, width, low[axis] + float64(width/2)}
			}
		}
		return c
	}
	dst, cuts := append(dst, items), append(make([]cut, 0, 2*mostBeacons), widest(items))
	for len(dst) < most {
		i := 0
		for j := range cuts {
			if cuts[j].width > cuts[i].width {
				i = j
			}
		}
		group, below := dst[i], 0
		for j, item := range group {
			if axes(item)[cuts[i].axis] < cuts[i].middle {
				group[j], group[below] = group[below], item
				below++
			}
		}
		if below == 0 || below == len(group) {
			break
		}
		dst[i], cuts[i] = group[:below], widest(group[:below])
		dst, cuts = append(dst, group[below:]), append(cuts, widest(group[below:]))
	}
	return dst
}

// A shortcut stands for some edges that cost less than the distance they span.
type shortcut struct {
	entry, exit box
	cost        float64
}

// mostShortcuts bounds the work that portals add to a search.
const mostShortcuts = 32

// apart returns the least distance along each axis between two boxes.
func (b *box) apart(other box) place {
	widened := box{
		place{b.low.x - other.high.x, b.low.y - other.high.y, b.low.z - other.high.z},
		place{b.high.x - other.low.x, b.high.y - other.low.y, b.high.z - other.low.z},
	}
	return widened.gap(place{})
}

// farthest returns the greatest gap along each axis from b to a place in other.
func (b *box) farthest(other box) place {
	p, q := b.gap(other.low), b.gap(other.high)
	return place{max(p.x, q.x), max(p.y, q.y), max(p.z, q.z)}
}

// addShortcuts lights a beacon at the entry of each shortcut that might help,
// cheapest first as in Dijkstra's algorithm.
func (b *beacons) addShortcuts(shortcuts []shortcut) {
	if len(shortcuts) == 0 {
		return
	}
	var all [mostShortcuts]float64
	beyond, done, lit := all[:len(shortcuts)], uint64(0), 0
	for i := range beyond {
		beyond[i] = infinity
	}
	for range shortcuts {
		next := -1
		for i, s := range shortcuts {
			if done>>i&1 != 0 {
				continue
			}
			for j := lit; j < len(b.all); j++ {
				beyond[i] = min(beyond[i], s.cost+float64(b.scale*b.metric.span(b.all[j].apart(s.exit)))+b.all[j].beyond)
			}
			if next < 0 || beyond[i] < beyond[next] {
				next = i
			}
		}
		done, lit = done|1<<next, len(b.all)
		entry := shortcuts[next].entry
		if !slices.ContainsFunc(b.all, func(other beacon) bool {
			return float64(b.scale*b.metric.span(other.farthest(entry)))+other.beyond <= beyond[next]
		}) {
			b.all = append(b.all, beacon{box: entry, beyond: beyond[next]})
		}
	}
}
