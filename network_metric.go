package astar

import (
	"fmt"
	"math"
	"slices"
)

// scaledMetric is a metric scaled to the edge costs of a Network. It does not
// change once made, so searches share it.
type scaledMetric[N comparable] struct {
	source Heuristic[N]
	edits  uint64 // of the network, when it was made
	metric Metric
	places []place // by node
	scale  float64
}

// keptMetrics is how many metrics a network remembers.
const keptMetrics = 8

// scaleMetric returns a guide's metric scaled to the network.
func (n *Network[N]) scaleMetric(g *guide[N]) (*scaledMetric[N], error) {
	h, metric, placeOf := g.heuristic, g.metric, g.place
	var kept []*scaledMetric[N]
	if p := n.metrics.Load(); p != nil {
		kept = *p
	}
	var places []place
	if i := slices.IndexFunc(kept, func(f *scaledMetric[N]) bool { return f.source == h }); i >= 0 {
		if kept[i].edits == n.history.edits {
			return kept[i], nil
		}
		places, kept = slices.Clip(kept[i].places), slices.Delete(slices.Clone(kept), i, i+1)
	}
	places = slices.Grow(places, n.size()-len(places))
	for _, node := range n.table.nodes[len(places):] {
		p := placeOf(node)
		if !(math.Abs(p.x)+math.Abs(p.y) < vast) {
			return nil, fmt.Errorf("%w: the position of %v is (%v, %v)", ErrInvalidCost, node, p.x, p.y)
		}
		places = append(places, p)
	}
	f := &scaledMetric[N]{h, n.history.edits, metric, places, safeScale(&n.out, metric, places)}
	// Of searches that race here one result is lost, and is merely made again.
	updated := append([]*scaledMetric[N]{f}, kept[:min(len(kept), keptMetrics-1)]...)
	n.metrics.Store(&updated)
	return f, nil
}

// safeScale returns the least cost for a unit of distance over all edges. By
// the triangle inequality, no path does better.
func safeScale(edges *adjacency, m Metric, places []place) float64 {
	scale := infinity
	for from, p := range places {
		for _, a := range edges.of(int32(from)) {
			if ratio := a.cost / m.between(p, places[a.to]); ratio < scale { // 0/0 is no bound
				scale = ratio
			}
		}
	}
	if scale == infinity {
		return 1 // no open edge covers any ground
	}
	return math.Abs(scale) // not -0
}
