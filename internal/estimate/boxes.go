package estimate

import (
	"slices"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/threshold"
)

// GoalBoxes estimate the cost to the nearest of many goals by a metric. Goals that
// lie together share one bounding box, so an estimate takes bounded work.
type GoalBoxes struct {
	metric    geom.Metric
	scale     float64
	leastSpan geom.Position // what the metric makes of a gap of 1 along each axis
	Warp      *Warp
	targets   []Target
	All       []goalBox   // the targets, grouped and warped, and then the entries of portals
	groups    [][]Target  // by box
	index     geom.KDTree // of the targets, once nearest has asked
}

// A goalBox is a box to head for, and the least that is left to pay from there.
type goalBox struct {
	geom.Box
	Beyond   float64
	IsPortal bool
}

// A Target is one goal.
type Target struct {
	geom.Position
	Cost float64
	id   int32 // for whoever adds it
}

func (b *GoalBoxes) Reset(m geom.Metric, scale float64) {
	b.metric = m
	b.scale = scale
	b.leastSpan = geom.Position{X: m.Span(geom.Position{X: 1}), Y: m.Span(geom.Position{Y: 1})}
	b.targets = b.targets[:0]
	b.Warp = nil
	b.index.Reset()
	b.All = b.All[:0]
	b.groups = b.groups[:0]
}

func (b *GoalBoxes) Add(t Target) {
	b.targets = container.Extend(b.targets, len(b.targets)+1)
	b.targets[len(b.targets)-1] = t
}

// Group makes a box of each target if they are few. Otherwise it starts with one box, and
// keeps halving the one that seems nearest to the start, as that is what the search will head for.
func (b *GoalBoxes) Group(start geom.Position) {
	if len(b.targets) <= threshold.GoalGroups {
		for i := range b.targets {
			b.addGroup(b.targets[i : i+1])
		}
		return
	}
	b.addGroup(b.targets)
	for len(b.All) < threshold.GoalGroups {
		nearest := -1
		least := num.Inf
		for i := range b.All {
			box := &b.All[i]
			if cost := b.costAcross(box.Gap(start)) + box.Beyond; box.Low != box.High && (nearest < 0 || cost < least) {
				nearest = i
				least = cost
			}
		}
		if nearest < 0 {
			return
		}
		lower, upper := halve(b.groups[nearest], b.All[nearest].LongestCut())
		b.All[nearest] = boxOf(lower)
		b.groups[nearest] = lower
		b.addGroup(upper)
	}
}

func (b *GoalBoxes) addGroup(targets []Target) {
	b.All = append(b.All, boxOf(targets))
	b.groups = append(b.groups, targets)
}

func boxOf(targets []Target) goalBox {
	g := goalBox{Box: geom.BoxAt(targets[0].Position), Beyond: targets[0].Cost}
	for i := range targets {
		g.Stretch(targets[i].Position)
		if targets[i].Cost < g.Beyond {
			g.Beyond = targets[i].Cost
		}
	}
	return g
}

// halve is partition without a branch, as half of those would be mispredicted.
func halve(targets []Target, cut geom.BoxCut) (lower, upper []Target) {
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
func (b *GoalBoxes) costAcross(gap geom.Position) float64 {
	return float64(b.scale * b.metric.Span(gap))
}

// Estimate returns a cost that no path from p can beat, and the box that gives it.
func (b *GoalBoxes) Estimate(p geom.Position) (least float64, best *goalBox) {
	p = b.Warp.Move(p)
	for i := range b.All {
		goal := &b.All[i]
		gap := geom.Position{X: geom.Outside(p.X, goal.Low.X, goal.High.X), Y: geom.Outside(p.Y, goal.Low.Y, goal.High.Y)}
		if b.Warp != nil {
			gap = b.Warp.Shorten(gap, goal.Extent())
		}
		// A bound by the longer side is quick to find.
		longer := num.FromOrderedBits(max(num.OrderedBits(gap.X*b.leastSpan.X), num.OrderedBits(gap.Y*b.leastSpan.Y)))
		if best != nil && float64(b.scale*longer)+goal.Beyond >= least {
			continue
		}
		gap.Z = geom.Outside(p.Z, goal.Low.Z, goal.High.Z)
		if h := b.costAcross(gap) + goal.Beyond; best == nil || h < least {
			least, best = h, goal
		}
	}
	return num.Shave(least), best
}

// Nearest returns the unscaled distance from p to the nearest target, or bound if that is less.
func (b *GoalBoxes) Nearest(p geom.Position, bound float64) float64 {
	if len(b.index.Points) == 0 {
		for _, t := range b.targets {
			b.index.Points = append(b.index.Points, t.Position)
		}
	}
	return b.index.Nearest(b.metric, p, bound)
}

// AllowFor makes the boxes safe from a grid's cheap edges.
func (b *GoalBoxes) AllowFor(u Undercuts) {
	b.Warp = u.Warp
	for i := 0; b.Warp != nil && i < len(b.All); i++ {
		b.All[i].Box = b.Warp.MoveBox(b.All[i].Box)
	}
	b.addPortals(u.Portals)
}

// addPortals adds a box at the entry of each portal that might help. It takes the
// portals in order of the cost beyond their entry, as Dijkstra's algorithm would.
func (b *GoalBoxes) addPortals(portals []Portal) {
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
			for j := counted; j < len(b.All); j++ {
				box := &b.All[j]
				gap := box.Apart(p.Exit)
				if b.Warp != nil {
					gap = b.Warp.Shorten(gap, box.Extent().Plus(p.Exit.Extent()))
				}
				beyond[i] = min(beyond[i], p.Cost+b.costAcross(gap)+box.Beyond)
			}
			if next < 0 || beyond[i] < beyond[next] {
				next = i
			}
		}
		taken[next] = true
		counted = len(b.All)
		entry := portals[next].Entry
		servesAsWell := func(other goalBox) bool { return b.costAcross(other.Farthest(entry))+other.Beyond <= beyond[next] }
		if !slices.ContainsFunc(b.All, servesAsWell) {
			b.All = append(b.All, goalBox{entry, beyond[next], true})
		}
	}
}
