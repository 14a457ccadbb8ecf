package grid

import (
	"image"
	"maps"
	"slices"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// This file keeps a metric from overestimating on a grid. The metric is scaled to
// the cheapest cell. An edge that undercuts even that warps the metric if it saves
// little, and otherwise is a portal, which a search may head for.

// scale returns the largest factor at which m cannot overestimate, portals
// aside. It is capped so that no estimate overflows.
func (t *Terrain) scale(m geom.Metric) float64 {
	scale := min(t.costRanges.All().Least, num.Vast)
	measured := m.Span(geom.Position{X: 1, Y: 1})
	if t.Moves != Four && measured > t.Moves.diagonal() {
		scale *= t.Moves.diagonal() / measured
	}
	return scale
}

// A portalTable holds the edges that undercut the grid's metric. It is a builder.
type portalTable struct {
	editlog.Lazy
	terrain   *Terrain
	scale     float64        // of the metric
	entries   map[int32]bool // the cells that an edge leaves which undercuts it, or did; nil until listed
	built     bool
	undercuts estimate.Undercuts
}

// undercuts returns the terrain's, up to date.
func (t *Terrain) undercuts() estimate.Undercuts {
	if !t.HasEdges() {
		return estimate.Undercuts{}
	}
	_ = t.portals.Need(task.Checkpoint{}, t.Log, &t.portals) // which cannot fail
	return t.portals.undercuts
}

func (p *portalTable) Restart() {
	p.entries = nil
	p.built = false
}

func (p *portalTable) Follow(edits []editlog.Edit) bool {
	t := p.terrain
	if p.scale != t.scale(t.Moves.Metric()) {
		return false
	}
	for _, e := range edits {
		if e.Node != e.Detail {
			p.review(cellPair{e.Node, e.Detail})
		}
	}
	return true
}

// review notes an edge that undercuts the metric, or may have done.
func (p *portalTable) review(edge cellPair) {
	if p.entries[edge.from] || p.isCheap(edge) {
		p.entries[edge.from] = true
		p.built = false
	}
}

func (p *portalTable) isCheap(edge cellPair) bool {
	cost := p.terrain.EdgeCost(edge.from, edge.to)
	return cost != Unset && cost < p.scale*p.length(edge)
}

// cheapEdges lists the edges that undercut the metric, in order, and forgets the cells that have none.
func (p *portalTable) cheapEdges() (edges []cellPair) {
	for _, from := range slices.Sorted(maps.Keys(p.entries)) {
		before := len(edges)
		for _, edge := range p.terrain.edgesFrom(from) {
			if p.isCheap(cellPair{from, edge.To}) {
				edges = append(edges, cellPair{from, edge.To})
			}
		}
		if len(edges) == before {
			delete(p.entries, from)
		}
	}
	return edges
}

// Advance builds the whole table at once.
func (p *portalTable) Advance() (bool, error) {
	t := p.terrain
	if p.entries == nil {
		p.scale = t.scale(t.Moves.Metric())
		p.entries = map[int32]bool{}
		for from, edges := range t.edges.out {
			for _, edge := range edges {
				p.review(cellPair{from, edge.To})
			}
		}
	}
	if !p.built {
		p.build()
	}
	p.built = true
	return true, nil
}

// mostWarped is the most steps that an edge may save and yet not be a portal. A box
// round two far portals offers a great shortcut, but a warp only what they do save.
const mostWarped = 2

func (p *portalTable) build() {
	var far []estimate.Portal
	var squeezes []estimate.Squeeze
	for _, edge := range p.cheapEdges() {
		entry, exit := p.positionOf(edge.from), p.positionOf(edge.to)
		cost := p.terrain.EdgeCost(edge.from, edge.to)
		if worth := cost / p.scale; p.length(edge)-worth <= mostWarped {
			squeezes = append(squeezes, estimate.Squeeze{Box: geom.BoxAt(entry).Join(exit), Share: worth / p.length(edge)})
		} else {
			far = append(far, estimate.Portal{Entry: geom.BoxAt(entry), Exit: geom.BoxAt(exit), Cost: cost})
		}
	}
	p.undercuts = estimate.Undercuts{Warp: estimate.NewWarp(squeezes)}
	for _, members := range cluster(far) {
		group := members[0]
		for _, member := range members[1:] {
			group.Entry = group.Entry.Join(member.Entry.Low)
			group.Exit = group.Exit.Join(member.Exit.Low)
			group.Cost = min(group.Cost, member.Cost)
		}
		warp := p.undercuts.Warp
		p.undercuts.Portals = append(p.undercuts.Portals, estimate.Portal{Entry: warp.MoveBox(group.Entry), Exit: warp.MoveBox(group.Exit), Cost: group.Cost})
	}
}

func (p *portalTable) length(edge cellPair) float64 {
	return p.terrain.Moves.Metric().Between(p.positionOf(edge.from), p.positionOf(edge.to))
}

func (p *portalTable) positionOf(id int32) geom.Position {
	return p.terrain.PositionOf(p.terrain.Point(id))
}

// cluster reorders portals of one edge each into at most threshold.PortalGroups groups.
// Like a k-d tree, it keeps halving the group that is widest along some axis.
func cluster(portals []estimate.Portal) (groups [][]estimate.Portal) {
	if len(portals) <= threshold.PortalGroups {
		for i := range portals {
			groups = append(groups, portals[i:i+1])
		}
		return groups
	}
	groups = append(groups, portals)
	splits := []portalSplit{widestSplit(portals)} // by group
	for len(groups) < threshold.PortalGroups {
		widest := 0
		for i := range splits {
			if splits[i].width > splits[widest].width {
				widest = i
			}
		}
		lower, upper := container.Partition(groups[widest], splits[widest].isBelow)
		if len(lower) == 0 || len(upper) == 0 {
			break
		}
		groups[widest] = lower
		splits[widest] = widestSplit(lower)
		groups = append(groups, upper)
		splits = append(splits, widestSplit(upper))
	}
	return groups
}

// A portalSplit halves a group of portals along one of their coordinates.
type portalSplit struct {
	axis          int
	width, middle float64
}

// coordinatesOf returns the x and y of both ends of a portal of one edge.
func coordinatesOf(p estimate.Portal) [4]float64 {
	return [4]float64{p.Entry.Low.X, p.Entry.Low.Y, p.Exit.Low.X, p.Exit.Low.Y}
}

// widestSplit returns the split along the axis on which a group is widest.
func widestSplit(group []estimate.Portal) (split portalSplit) {
	low := coordinatesOf(group[0])
	high := low
	for _, p := range group {
		for axis, x := range coordinatesOf(p) {
			if x < low[axis] {
				low[axis] = x
			} else if x > high[axis] {
				high[axis] = x
			}
		}
	}
	for axis := range low {
		if width := high[axis] - low[axis]; width > split.width {
			split = portalSplit{axis, width, low[axis] + float64(width/2)}
		}
	}
	return split
}

func (s portalSplit) isBelow(p estimate.Portal) bool { return coordinatesOf(p)[s.axis] < s.middle }

// A FittedMetric is a metric, made safe for one graph.
type FittedMetric struct {
	Metric     geom.Metric
	Scale      float64
	PositionOf func(image.Point) geom.Position
	Undercuts  estimate.Undercuts
}

// Fit scales a metric to the terrain. It measures the grid's own cells, as only
// those can be scaled safely.
func (t *Terrain) Fit(m geom.Metric) FittedMetric {
	fitted := FittedMetric{Metric: m, PositionOf: geom.PositionOfPoint}
	if m != geom.Zero {
		fitted.Undercuts = t.undercuts()
	}
	if m == geom.Cubic || fitted.Undercuts.Exist() && t.Moves.Hex() {
		fitted.Metric = t.Moves.Metric()
	} else if m == geom.Spatial {
		fitted.Metric = geom.Euclidean
	}
	if fitted.Metric == geom.Cubic {
		fitted.PositionOf = t.PositionOf
	}
	fitted.Scale = t.scale(fitted.Metric)
	return fitted
}

// IsPortal reports whether an edge of the grid accounts for a step of some cost.
func (t *Terrain) IsPortal(from, to image.Point, cost float64) bool {
	if !from.In(t.Bounds()) || !to.In(t.Bounds()) {
		return false
	}
	set := t.EdgeCost(t.ID(from), t.ID(to))
	return set != Unset && cost >= set
}
