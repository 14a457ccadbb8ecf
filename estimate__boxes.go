package astar

import (
	"slices"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/threshold"
)

// goalBoxes estimate the cost to the nearest of many goals by a metric. Goals that
// lie together share one bounding box, so an estimate takes bounded work.
type goalBoxes struct {
	metric  geom.Metric
	scale   float64
	warp    *warp
	targets []target
	all     []goalBox   // the targets, grouped and warped, and then the entries of portals
	groups  [][]target  // by box
	index   geom.KDTree // of the targets, once nearest has asked
}

// A goalBox is a box to head for, and the least that is left to pay from there.
type goalBox struct {
	geom.Box
	beyond   float64
	isPortal bool
}

// A target is one goal.
type target struct {
	geom.Position
	cost float64
	id   int32 // for whoever adds it
}

func (b *goalBoxes) reset(m geom.Metric, scale float64) {
	b.metric = m
	b.scale = scale
	b.targets = b.targets[:0]
	b.warp = nil
	b.index.Reset()
	b.all = b.all[:0]
	b.groups = b.groups[:0]
}

func (b *goalBoxes) add(t target) {
	b.targets = container.Extend(b.targets, len(b.targets)+1)
	b.targets[len(b.targets)-1] = t
}

// group makes a box of each target if they are few. Otherwise it starts with one box, and
// keeps halving the one that seems nearest to the start, as that is what the search will head for.
func (b *goalBoxes) group(start geom.Position) {
	if len(b.targets) <= threshold.GoalGroups {
		for i := range b.targets {
			b.addGroup(b.targets[i : i+1])
		}
		return
	}
	b.addGroup(b.targets)
	for len(b.all) < threshold.GoalGroups {
		nearest := -1
		least := num.Inf
		for i := range b.all {
			box := &b.all[i]
			if cost := b.costAcross(box.Gap(start)) + box.beyond; box.Low != box.High && (nearest < 0 || cost < least) {
				nearest = i
				least = cost
			}
		}
		if nearest < 0 {
			return
		}
		lower, upper := halve(b.groups[nearest], b.all[nearest].LongestCut())
		b.all[nearest] = boxOf(lower)
		b.groups[nearest] = lower
		b.addGroup(upper)
	}
}

func (b *goalBoxes) addGroup(targets []target) {
	b.all = append(b.all, boxOf(targets))
	b.groups = append(b.groups, targets)
}

func boxOf(targets []target) goalBox {
	g := goalBox{Box: geom.BoxAt(targets[0].Position), beyond: targets[0].cost}
	for i := range targets {
		g.Stretch(targets[i].Position)
		if targets[i].cost < g.beyond {
			g.beyond = targets[i].cost
		}
	}
	return g
}

// halve is partition without a branch, as half of those would be mispredicted.
func halve(targets []target, cut geom.BoxCut) (lower, upper []target) {
	count := 0
	for i := range targets {
		t := targets[i]
		targets[i] = targets[count]
		targets[count] = t
		count += num.OneIf(cut.IsBelow(t.Position))
	}
	return targets[:count], targets[count:]
}

// costAcross returns the least that it can cost to cross a gap.
func (b *goalBoxes) costAcross(gap geom.Position) float64 {
	return float64(b.scale * b.metric.Span(gap))
}

// estimate returns a cost that no path from p can beat, and the box that gives it.
func (b *goalBoxes) estimate(p geom.Position) (least float64, best *goalBox) {
	p = b.warp.move(p)
	for i := range b.all {
		goal := &b.all[i]
		gap := geom.Position{X: geom.Outside(p.X, goal.Low.X, goal.High.X), Y: geom.Outside(p.Y, goal.Low.Y, goal.High.Y)}
		// No metric but Zero is shorter than the longer side, which is quick to find.
		longer := num.FromOrderedBits(max(num.OrderedBits(gap.X), num.OrderedBits(gap.Y)))
		if best != nil && b.metric != geom.Zero && float64(b.scale*longer)+goal.beyond >= least {
			continue
		}
		gap.Z = geom.Outside(p.Z, goal.Low.Z, goal.High.Z)
		if h := b.costAcross(gap) + goal.beyond; best == nil || h < least {
			least, best = h, goal
		}
	}
	return num.Shave(least), best
}

// nearest returns the unscaled distance from p to the nearest target, or bound if that is less.
func (b *goalBoxes) nearest(p geom.Position, bound float64) float64 {
	if len(b.index.Points) == 0 {
		for _, t := range b.targets {
			b.index.Points = append(b.index.Points, t.Position)
		}
	}
	return b.index.Nearest(b.metric, p, bound)
}

// allowFor makes the boxes safe from a grid's cheap edges.
func (b *goalBoxes) allowFor(u undercuts) {
	b.warp = u.warp
	for i := 0; b.warp != nil && i < len(b.all); i++ {
		b.all[i].Box = b.warp.moveBox(b.all[i].Box)
	}
	b.addPortals(u.portals)
}

// addPortals adds a box at the entry of each portal that might help. It takes the
// portals in order of the cost beyond their entry, as Dijkstra's algorithm would.
func (b *goalBoxes) addPortals(portals []portal) {
	if len(portals) == 0 {
		return
	}
	var beyond [threshold.PortalGroups]float64
	var taken [threshold.PortalGroups]bool
	for i := range portals {
		beyond[i] = num.Inf
	}
	counted := 0 // boxes that beyond allows for
	for range portals {
		next := -1
		for i, p := range portals {
			if taken[i] {
				continue
			}
			for j := counted; j < len(b.all); j++ {
				beyond[i] = min(beyond[i], p.cost+b.costAcross(b.all[j].Apart(p.exit))+b.all[j].beyond)
			}
			if next < 0 || beyond[i] < beyond[next] {
				next = i
			}
		}
		taken[next] = true
		counted = len(b.all)
		entry := portals[next].entry
		servesAsWell := func(other goalBox) bool { return b.costAcross(other.Farthest(entry))+other.beyond <= beyond[next] }
		if !slices.ContainsFunc(b.all, servesAsWell) {
			b.all = append(b.all, goalBox{entry, beyond[next], true})
		}
	}
}
