package astar

import "slices"

// A shortcut stands for some edges that cost less than the distance they span.
type portal struct {
	entry, exit box
	cost        float64
}

// mostShortcuts bounds the work that portals add to a search.
const mostPortalGroups = 32

// apart returns the least distance along each axis between two boxes.
func (b *box) apart(other box) position {
	widened := box{
		position{b.low.x - other.high.x, b.low.y - other.high.y, b.low.z - other.high.z},
		position{b.high.x - other.low.x, b.high.y - other.low.y, b.high.z - other.low.z},
	}
	return widened.gap(position{})
}

// farthest returns the greatest gap along each axis from b to a place in other.
func (b *box) farthest(other box) position {
	p, q := b.gap(other.low), b.gap(other.high)
	return position{max(p.x, q.x), max(p.y, q.y), max(p.z, q.z)}
}

// addShortcuts lights a beacon at the entry of each shortcut that might help,
// cheapest first as in Dijkstra's algorithm.
func (b *goalBoxes) addShortcuts(shortcuts []portal) {
	if len(shortcuts) == 0 {
		return
	}
	var all [mostPortalGroups]float64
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
		if !slices.ContainsFunc(b.all, func(other goalBox) bool {
			return float64(b.scale*b.metric.span(other.farthest(entry)))+other.beyond <= beyond[next]
		}) {
			b.all = append(b.all, goalBox{entry, beyond[next], none})
		}
	}
}

// cluster reorders single edges into groups that are few enough. It keeps halving
// the group that is widest along any axis of either end.
func cluster(items []portal) (dst [][]portal) {
	if len(items) <= mostPortalGroups {
		for i := range items {
			dst = append(dst, items[i:i+1])
		}
		return dst
	}
	type cut struct {
		axis          int
		width, middle float64
	}
	axes := func(s portal) [4]float64 {
		return [4]float64{s.entry.low.x, s.entry.low.y, s.exit.low.x, s.exit.low.y}
	}
	widest := func(group []portal) (c cut) {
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
	dst, cuts := append(dst, items), []cut{widest(items)}
	for len(dst) < mostPortalGroups {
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
