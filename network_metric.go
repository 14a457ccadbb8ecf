package astar

import (
	"fmt"
	"math"
	"slices"
)

// metricFit is a metric scaled to the edge costs of a Network. It does not
// change once made, so searches share it.
type metricFit[N comparable] struct {
	source Heuristic[N]
	edits  uint64 // of the network, when it was made
	metric Metric
	places []place // by node
	scale  float64
}

// keptFits is how many metrics a network remembers.
const keptFits = 8

// fit returns h scaled to the network, or nil if h is not a metric.
func (n *Network[N]) fit(h Heuristic[N]) (*metricFit[N], error) {
	g, ok := h.(geometric[N])
	if !ok {
		return nil, nil
	}
	metric, placeOf := g.geometry(h)
	if placeOf == nil || !metric.valid() {
		return nil, nil
	}
	var kept []*metricFit[N]
	if p := n.fits.Load(); p != nil {
		kept = *p
	}
	var places []place
	if i := slices.IndexFunc(kept, func(f *metricFit[N]) bool { return f.source == h }); i >= 0 {
		if kept[i].edits == n.history.edits {
			return kept[i], nil
		}
		places, kept = slices.Clip(kept[i].places), slices.Delete(slices.Clone(kept), i, i+1)
	}
	places = slices.Grow(places, n.size()-len(places))
	for _, node := range n.table.nodes[len(places):] {
		p := placeOf(node)
		if !(math.Abs(p.x)+math.Abs(p.y) < 0x1p1020) {
			return nil, fmt.Errorf("%w: the position of %v is (%v, %v)", ErrInvalidCost, node, p.x, p.y)
		}
		places = append(places, p)
	}
	f := &metricFit[N]{h, n.history.edits, metric, places, safeScale(&n.out, metric, places)}
	// Of searches that race here one fit is lost, and is merely made again.
	updated := append([]*metricFit[N]{f}, kept[:min(len(kept), keptFits-1)]...)
	n.fits.Store(&updated)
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
