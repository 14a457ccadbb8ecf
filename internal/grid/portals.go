package grid

import (
	"cmp"
	"image"
	"maps"
	"slices"

	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// This file keeps a metric from overestimating on a grid. The metric is scaled to
// the cheapest cell. An edge that undercuts even that warps the metric if it saves
// little, or is one of many across a seam. Otherwise it is a portal, which a search may head for.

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
	terrain *Terrain
	scale   float64              // of the metric
	cheap   map[cellPair]float64 // the costs of those edges; nil until listed

	// By axis, in the metric's coordinates.
	lines    [2]int
	crossing [2]int // the cheap edges between opposite borders
	wraps    [2]bool

	warp     *estimate.Warp // nil until needed
	squeezes int
	far      map[cellPair]bool // the portals
	groups   []estimate.Portal // of those
	regroup  bool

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

func (p *portalTable) Restart() { p.cheap = nil }

func (p *portalTable) Follow(edits []editlog.Edit) bool {
	t := p.terrain
	if p.scale != t.scale(t.Moves.Metric()) {
		return false
	}
	for _, e := range edits {
		if e.Node == e.Detail {
			continue
		}
		edge := cellPair{e.Node, e.Detail}
		if cost, listed := p.cheap[edge]; listed {
			delete(p.cheap, edge)
			p.countCrossing(edge, -1)
			p.file(edge, cost, -1)
		}
		if cost := t.EdgeCost(edge.from, edge.to); p.list(edge, cost) {
			p.file(edge, cost, 1)
		}
	}
	return p.wraps == p.seams()
}

// list notes an edge if it undercuts the metric, and reports whether it does.
func (p *portalTable) list(edge cellPair, cost float64) bool {
	m := p.terrain.Moves
	if cost == Unset || cost >= p.scale*m.Metric().Between(p.positionOf(edge.from), p.positionOf(edge.to)) {
		return false
	}
	p.cheap[edge] = cost
	p.countCrossing(edge, 1)
	return true
}

func (p *portalTable) countCrossing(edge cellPair, count int) {
	const step = 2 // the most that a step changes a coordinate
	_, gap := p.spanOf(edge, [2]bool{})
	for axis := range gap {
		if p.lines[axis]-gap[axis] <= step && gap[1-axis] <= step {
			p.crossing[axis] += count
		}
	}
}

// seams says on which axes the grid is taken to wrap round. A few edges across are better
// kept as portals, which draw a search only to themselves.
func (p *portalTable) seams() [2]bool {
	return [2]bool{p.crossing[0] > threshold.PortalGroups, p.crossing[1] > threshold.PortalGroups}
}

// spanOf returns, for each axis, the first line that an edge spans and how many.
func (p *portalTable) spanOf(edge cellPair, wraps [2]bool) (first, gap [2]int) {
	t := p.terrain
	from, to := t.Moves.Coordinates(t.Point(edge.from)), t.Moves.Coordinates(t.Point(edge.to))
	first = [2]int{min(from.X, to.X), min(from.Y, to.Y)}
	gap = [2]int{num.Abs(from.X - to.X), num.Abs(from.Y - to.Y)}
	for axis := range gap {
		if wraps[axis] && 2*gap[axis] > p.lines[axis] {
			first[axis] += gap[axis]
			gap[axis] = p.lines[axis] - gap[axis]
		}
	}
	return first, gap
}

// mostWarped is the most steps that an edge may save and yet not be a portal. A box
// round two far portals offers a great shortcut, but a warp only what they do save.
const mostWarped = 2

// file allows for a cheap edge, or with a count of -1 ceases to.
func (p *portalTable) file(edge cellPair, cost float64, count int32) {
	first, gap := p.spanOf(edge, p.wraps)
	length := p.terrain.Moves.Metric().Span(geom.Position{X: float64(gap[0]), Y: float64(gap[1])})
	switch worth := cost / p.scale; {
	case cost >= p.scale*length: // the seam accounts for it
	case length-worth <= mostWarped:
		p.squeezes += int(count)
		for axis := range gap {
			p.needWarp().Squeeze(axis, first[axis], gap[axis], worth/length, count)
		}
	case count > 0:
		p.far[edge] = true
		p.regroup = true
	default:
		delete(p.far, edge)
		p.regroup = true
	}
}

func (p *portalTable) needWarp() *estimate.Warp {
	if p.warp == nil {
		p.warp = estimate.NewWarp(p.lines, p.wraps)
	}
	return p.warp
}

// Advance does all the work at once.
func (p *portalTable) Advance() (bool, error) {
	if p.cheap == nil {
		p.listAll()
	}
	var warp *estimate.Warp
	if p.squeezes > 0 || p.wraps != [2]bool{} {
		warp = p.needWarp()
	}
	moved := warp != nil && warp.Settle() || warp != p.undercuts.Warp
	if p.regroup {
		p.groupPortals()
	}
	if moved || p.regroup {
		p.undercuts = estimate.Undercuts{Warp: warp}
		for _, group := range p.groups {
			p.undercuts.Portals = append(p.undercuts.Portals, estimate.Portal{Entry: warp.MoveBox(group.Entry), Exit: warp.MoveBox(group.Exit), Cost: group.Cost})
		}
	}
	p.regroup = false
	return true, nil
}

func (p *portalTable) listAll() {
	t := p.terrain
	p.scale = t.scale(t.Moves.Metric())
	p.cheap = map[cellPair]float64{}
	p.lines = [2]int{t.Width, t.Height}
	if t.Moves.HexColumns() {
		p.lines = [2]int{t.Height, t.Width}
	}
	if t.Moves.Hex() {
		p.lines[0] *= 2
	}
	p.crossing = [2]int{}
	for _, ends := range t.edges.ends {
		for _, edge := range ends.out {
			p.list(cellPair{ends.cell, edge.To}, edge.Cost)
		}
	}
	p.wraps = p.seams()
	p.warp = nil
	p.squeezes = 0
	p.far = map[cellPair]bool{}
	p.regroup = true
	for edge, cost := range p.cheap {
		p.file(edge, cost, 1)
	}
}

func (p *portalTable) groupPortals() {
	portals := make([]estimate.Portal, 0, len(p.far))
	inOrder := func(a, b cellPair) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to)) }
	for _, edge := range slices.SortedFunc(maps.Keys(p.far), inOrder) {
		portals = append(portals, estimate.Portal{Entry: geom.BoxAt(p.positionOf(edge.from)), Exit: geom.BoxAt(p.positionOf(edge.to)), Cost: p.cheap[edge]})
	}
	p.groups = p.groups[:0]
	for _, members := range cluster(portals) {
		group := members[0]
		for _, member := range members[1:] {
			group.Entry = group.Entry.Join(member.Entry.Low)
			group.Exit = group.Exit.Join(member.Exit.Low)
			group.Cost = min(group.Cost, member.Cost)
		}
		p.groups = append(p.groups, group)
	}
}

func (p *portalTable) positionOf(id int32) geom.Position {
	return p.terrain.Moves.MetricPosition(p.terrain.Point(id))
}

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
	if m == geom.Hexagonal || fitted.Undercuts.Exist() && t.Moves.Hex() {
		fitted.Metric = t.Moves.Metric()
	} else if m == geom.Spatial {
		fitted.Metric = geom.Euclidean
	}
	if fitted.Metric == geom.Hexagonal {
		fitted.PositionOf = t.MetricPosition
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
