package astar

import "slices"

// goalBoxes estimate the cost to the nearest of many goals by a metric. Goals that
// lie together share one bounding box, so an estimate takes bounded work.
type goalBoxes struct {
	metric  Metric
	scale   float64
	warp    *warp
	targets []target
	all     []goalBox // the targets, grouped and warped, and then the entries of portals
	index   kdTree    // of the targets, once nearest has asked
}

// A goalBox is a box to head for, and the least that is left to pay from there.
type goalBox struct {
	box
	beyond   float64
	isPortal bool
}

// A target is one goal.
type target struct {
	position
	cost  float64
	group uint8
}

// Many goals are sorted into a square of this many bins each way.
const (
	binsAcross    = 4
	mostGoalBoxes = binsAcross * binsAcross
)

func (b *goalBoxes) reset(m Metric, scale float64) {
	b.metric = m
	b.scale = scale
	b.targets = b.targets[:0]
	b.warp = nil
	b.index.reset()
	b.all = b.all[:0]
}

func (b *goalBoxes) add(p position, cost float64) {
	b.targets = extend(b.targets, len(b.targets)+1)
	b.targets[len(b.targets)-1] = target{position: p, cost: cost}
}

// group makes a box of each target or, if they are many, of each group that lies close together.
func (b *goalBoxes) group() {
	if len(b.targets) <= mostGoalBoxes {
		for i, t := range b.targets {
			b.targets[i].group = uint8(i)
			b.all = append(b.all, goalBox{box: boxAt(t.position), beyond: t.cost})
		}
		return
	}
	// Bins take one pass, and suit goals that are spread evenly. Other goals leave some
	// empty, and each of those takes half of the widest.
	bins := b.sortIntoBins()
	for i := range bins {
		if bins[i].isEmpty() {
			b.halveWidest(&bins, uint8(i))
		}
	}
	for _, bin := range bins {
		if !bin.isEmpty() {
			b.all = append(b.all, bin)
		}
	}
}

var emptyGoalBox = goalBox{beyond: infinity}

func (g *goalBox) isEmpty() bool { return g.beyond == infinity }

func (g *goalBox) take(t *target) {
	if g.isEmpty() {
		g.box = boxAt(t.position)
	}
	g.stretch(t.position)
	if t.cost < g.beyond {
		g.beyond = t.cost
	}
}

func (b *goalBoxes) sortIntoBins() (bins [mostGoalBoxes]goalBox) {
	whole := boxAt(b.targets[0].position)
	for i := range b.targets {
		whole.stretch(b.targets[i].position)
	}
	for i := range bins {
		bins[i] = emptyGoalBox
	}
	axes := widestAxes(whole)
	left, top := axes(whole.low)
	right, bottom := axes(whole.high)
	perU, perV := binsAcross/max(right-left, tiny), binsAcross/max(bottom-top, tiny)
	for i := range b.targets {
		t := &b.targets[i]
		u, v := axes(t.position)
		row, column := min(int((v-top)*perV), binsAcross-1), min(int((u-left)*perU), binsAcross-1)
		t.group = uint8(row*binsAcross + column)
		bins[t.group].take(t)
	}
	return bins
}

// halveWidest moves the upper half of the widest bin, if any has a width, to an empty one.
func (b *goalBoxes) halveWidest(bins *[mostGoalBoxes]goalBox, empty uint8) {
	var widest uint8
	var cut boxCut
	for i := range bins {
		if other := bins[i].longestCut(); other.width > cut.width {
			widest = uint8(i)
			cut = other
		}
	}
	if cut.width == 0 {
		return
	}
	bins[widest] = emptyGoalBox
	for i := range b.targets {
		t := &b.targets[i]
		if t.group != widest {
			continue
		}
		if !cut.isBelow(t.position) {
			t.group = empty
		}
		bins[t.group].take(t)
	}
}

// widestAxes picks two axes to sort by. Any would do, but on the globe these do best.
func widestAxes(b box) func(position) (u, v float64) {
	switch x, y, z := b.high.x-b.low.x, b.high.y-b.low.y, b.high.z-b.low.z; {
	case z > x && y > x:
		return func(p position) (u, v float64) { return p.z, p.y }
	case z > y:
		return func(p position) (u, v float64) { return p.x, p.z }
	}
	return func(p position) (u, v float64) { return p.x, p.y }
}

// costAcross returns the least that it can cost to cross a gap.
func (b *goalBoxes) costAcross(gap position) float64 { return float64(b.scale * b.metric.span(gap)) }

// estimate returns a cost that no path from p can beat, and the box that gives it.
func (b *goalBoxes) estimate(p position) (least float64, best *goalBox) {
	p = b.warp.move(p)
	for i := range b.all {
		goal := &b.all[i]
		gap := position{x: outside(p.x, goal.low.x, goal.high.x), y: outside(p.y, goal.low.y, goal.high.y)}
		// No metric but Zero is shorter than the longer side, which is quick to find.
		longer := fromOrderedBits(max(orderedBits(gap.x), orderedBits(gap.y)))
		if best != nil && b.metric != Zero && float64(b.scale*longer)+goal.beyond >= least {
			continue
		}
		gap.z = outside(p.z, goal.low.z, goal.high.z)
		if h := b.costAcross(gap) + goal.beyond; best == nil || h < least {
			least, best = h, goal
		}
	}
	return shave(least), best
}

// nearest returns the unscaled distance from p to the nearest target, or bound if that is less.
func (b *goalBoxes) nearest(p position, bound float64) float64 {
	if len(b.index.points) == 0 {
		for _, t := range b.targets {
			b.index.points = append(b.index.points, t.position)
		}
	}
	return b.index.nearest(b.metric, p, bound)
}

// allowFor makes the boxes safe from a grid's cheap edges.
func (b *goalBoxes) allowFor(u undercuts) {
	b.warp = u.warp
	for i := 0; b.warp != nil && i < len(b.all); i++ {
		b.all[i].box = b.warp.moveBox(b.all[i].box)
	}
	b.addPortals(u.portals)
}

// addPortals adds a box at the entry of each portal that might help. It takes the
// portals in order of the cost beyond their entry, as Dijkstra's algorithm would.
func (b *goalBoxes) addPortals(portals []portal) {
	if len(portals) == 0 {
		return
	}
	var beyond [mostPortalGroups]float64
	var taken [mostPortalGroups]bool
	for i := range portals {
		beyond[i] = infinity
	}
	counted := 0 // boxes that beyond allows for
	for range portals {
		next := -1
		for i, p := range portals {
			if taken[i] {
				continue
			}
			for j := counted; j < len(b.all); j++ {
				beyond[i] = min(beyond[i], p.cost+b.costAcross(b.all[j].apart(p.exit))+b.all[j].beyond)
			}
			if next < 0 || beyond[i] < beyond[next] {
				next = i
			}
		}
		taken[next] = true
		counted = len(b.all)
		entry := portals[next].entry
		servesAsWell := func(other goalBox) bool { return b.costAcross(other.farthest(entry))+other.beyond <= beyond[next] }
		if !slices.ContainsFunc(b.all, servesAsWell) {
			b.all = append(b.all, goalBox{entry, beyond[next], true})
		}
	}
}
