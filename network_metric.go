package astar

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"
)

// scaledMetric is a metric fitted to the edge costs of a Network. By the
// triangle inequality, no path costs less for its length than the edge that
// costs least for its own.
type scaledMetric[N comparable] struct {
	source     Heuristic[N]
	metric     Metric
	positionOf func(N) position

	lazy
	positions []position // by node
	ratios    []float64  // by node: the least cost for a unit of distance among its edges
	least     costTree   // over ratios
	rated     int        // nodes whose ratio has been worked out
	changed   []int32    // of those, the ones edited since
}

// metricCache holds the metrics that a network has seen lately, newest first.
type metricCache[N comparable] struct {
	adding sync.Mutex
	kept   atomic.Pointer[[]*scaledMetric[N]]
}

const keptMetrics = 8

func (c *metricCache[N]) all() []*scaledMetric[N] {
	if p := c.kept.Load(); p != nil {
		return *p
	}
	return nil
}

// note follows a change to the edges that leave a node.
func (c *metricCache[N]) note(from int32) {
	for _, m := range c.all() {
		if m.ready.Store(false); len(m.changed) > m.rated/4 {
			m.rated, m.changed = 0, m.changed[:0]
		} else if int(from) < m.rated {
			m.changed = append(m.changed, from)
		}
	}
}

func (c *metricCache[N]) copyFrom(other *metricCache[N]) {
	var kept []*scaledMetric[N]
	for _, m := range other.all() {
		m.building.Lock()
		kept = append(kept, &scaledMetric[N]{
			source: m.source, metric: m.metric, positionOf: m.positionOf, positions: slices.Clip(m.positions), rated: m.rated,
			ratios: slices.Clone(m.ratios), least: slices.Clone(m.least), changed: slices.Clone(m.changed),
		})
		m.building.Unlock()
	}
	c.kept.Store(&kept)
}

func (c *metricCache[N]) find(source Heuristic[N]) *scaledMetric[N] {
	for _, m := range c.all() {
		if m.source == source {
			return m
		}
	}
	return nil
}

// scaleMetric returns a guide's metric, fitted to the network as it is now.
func (n *Network[N]) scaleMetric(p checkpoint, g *guide[N]) (*scaledMetric[N], error) {
	c := &n.metrics
	m := c.find(g.heuristic)
	if m == nil {
		c.adding.Lock()
		if m = c.find(g.heuristic); m == nil {
			m = &scaledMetric[N]{source: g.heuristic, metric: g.metric, positionOf: g.place}
			kept := append([]*scaledMetric[N]{m}, c.all()[:min(len(c.all()), keptMetrics-1)]...)
			c.kept.Store(&kept)
		}
		c.adding.Unlock()
	}
	return m, m.need(p, func() (bool, error) { return m.catchUp(n) })
}

// catchUp does one stint of the work outstanding, and reports whether that was all.
func (m *scaledMetric[N]) catchUp(n *Network[N]) (bool, error) {
	for work := 0; len(m.positions) < n.size(); work++ {
		if work == chunkCells {
			return false, nil
		}
		node := n.table.nodes[len(m.positions)]
		p := m.positionOf(node)
		if !p.valid() {
			return false, invalidPosition(node, p, m.metric)
		}
		m.positions = append(m.positions, p)
	}
	if len(m.ratios) <= n.size() {
		m.ratios, m.rated, m.changed = slices.Repeat([]float64{infinity}, n.size()+n.size()/4+1), 0, m.changed[:0]
		m.least = emptyCostTree(len(m.ratios))
	}
	for range chunkCells {
		var id int32
		if last := len(m.changed) - 1; last >= 0 {
			id, m.changed = m.changed[last], m.changed[:last]
		} else if id = int32(m.rated); m.rated < n.size() {
			m.rated++
		} else {
			return true, nil
		}
		least := infinity
		for _, a := range n.out.of(id) {
			if ratio := a.cost / m.metric.between(m.positions[id], m.positions[a.to]); ratio < least { // 0/0 is no bound
				least = ratio
			}
		}
		old := m.ratios[id]
		m.ratios[id] = least
		m.least.update(m.ratios, int(id), old)
	}
	return false, nil
}

func (m *scaledMetric[N]) scale() float64 {
	if least := m.least.all().least; least < infinity {
		return least
	}
	return 1 // no open edge covers any ground
}

func (n *Network[N]) fitMetric(p checkpoint, g *guide[N]) error {
	m, err := n.scaleMetric(p, g)
	if err == nil {
		g.scale = m.scale()
	}
	return err
}

// Scaled returns a [Metric], or the result of [MetricOver] or [GreatCircle],
// scaled to the network's costs as a search of the network would scale it. It
// follows later edits. Use it to guide a graph of your own that wraps the
// network and makes no step cheaper, as for turn restrictions.
func (n *Network[N]) Scaled(metric Heuristic[N]) (Heuristic[N], error) {
	if n == nil {
		return nil, errNilGraph
	}
	s := &networkHeuristic[N]{network: n}
	if err := s.guide.identify(metric, nil); err != nil {
		return nil, err
	}
	if s.guide.kind != byMetric {
		return nil, fmt.Errorf("astar: only a Metric, MetricOver or GreatCircle can be scaled, not %T", metric)
	}
	if _, err := n.scaleMetric(checkpoint{}, &s.guide); err != nil {
		return nil, err
	}
	return s, nil
}

type networkHeuristic[N comparable] struct {
	network *Network[N]
	guide   guide[N]
}

func (h *networkHeuristic[N]) Estimate(from, goal N) float64 {
	m, err := h.network.scaleMetric(checkpoint{}, &h.guide)
	if err != nil {
		return math.NaN()
	}
	return shave(m.scale() * m.metric.between(m.positionOf(from), m.positionOf(goal)))
}

func (h *networkHeuristic[N]) describe(g *guide[N], _ *editLog) error {
	g.kind, g.heuristic, g.metric, g.place, g.host = byMetric, h.guide.heuristic, h.guide.metric, h.guide.place, h.network
	return nil
}
