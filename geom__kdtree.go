package astar

import "github.com/astar/astar/internal/container"

// A kdTree finds the nearest of some points. It halves a box only when a query
// first looks inside, so a few queries take linear time.
type kdTree struct {
	points []position
	nodes  []kdNode // the root first
}

type kdNode struct {
	box
	points []position
	halves int // the index of the first of two nodes; 0 until it is split
}

func (t *kdTree) reset() {
	t.points = t.points[:0]
	t.nodes = t.nodes[:0]
}

func (t *kdTree) addNode(points []position) {
	bounds := boxAt(points[0])
	for _, p := range points {
		bounds.stretch(p)
	}
	t.nodes = append(t.nodes, kdNode{box: bounds, points: points})
}

// nearest returns the distance from p to the nearest point, or bound if that is less.
func (t *kdTree) nearest(m geomMetric, p position, bound float64) float64 {
	if len(t.points) == 0 {
		return bound
	}
	if len(t.nodes) == 0 {
		t.addNode(t.points)
	}
	return t.nearestUnder(0, m, p, bound)
}

func (t *kdTree) nearestUnder(node int, m geomMetric, p position, least float64) float64 {
	const leafSize = 8
	n := &t.nodes[node]
	switch {
	case n.low == n.high:
		return min(least, m.between(p, n.low))
	case m.span(n.gap(p)) >= least:
		return least
	case len(n.points) <= leafSize:
		for _, q := range n.points {
			least = min(least, m.between(p, q))
		}
		return least
	case n.halves == 0:
		t.split(node)
	}
	near := t.nodes[node].halves
	far := near + 1
	if m.span(t.nodes[far].gap(p)) < m.span(t.nodes[near].gap(p)) {
		near, far = far, near
	}
	return t.nearestUnder(far, m, p, t.nearestUnder(near, m, p, least))
}

// split halves a node across its longest side.
func (t *kdTree) split(node int) {
	n := t.nodes[node]
	lower, upper := container.Partition(n.points, n.longestCut().isBelow)
	t.nodes[node].halves = len(t.nodes)
	t.addNode(lower)
	t.addNode(upper)
}
