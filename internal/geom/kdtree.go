package geom

import "github.com/astar/astar/internal/container"

// A KDTree finds the nearest of some points. It halves a box only when a query
// first looks inside, so a few queries take linear time.
type KDTree struct {
	Points []Position
	nodes  []kdNode // the root first
}

type kdNode struct {
	Box
	points []Position
	halves int // the index of the first of two nodes; 0 until it is split
}

func (t *KDTree) Reset() {
	t.Points = t.Points[:0]
	t.nodes = t.nodes[:0]
}

func (t *KDTree) addNode(points []Position) {
	bounds := BoxAt(points[0])
	for _, p := range points {
		bounds.Stretch(p)
	}
	t.nodes = append(t.nodes, kdNode{Box: bounds, points: points})
}

// Nearest returns the distance from p to the nearest point, or bound if that is less.
func (t *KDTree) Nearest(m Metric, p Position, bound float64) float64 {
	if len(t.Points) == 0 {
		return bound
	}
	if len(t.nodes) == 0 {
		t.addNode(t.Points)
	}
	return t.nearestUnder(0, m, p, bound)
}

func (t *KDTree) nearestUnder(node int, m Metric, p Position, least float64) float64 {
	const leafSize = 8
	n := &t.nodes[node]
	switch {
	case n.Low == n.High:
		return min(least, m.Between(p, n.Low))
	case m.Span(n.Gap(p)) >= least:
		return least
	case len(n.points) <= leafSize:
		for _, q := range n.points {
			least = min(least, m.Between(p, q))
		}
		return least
	case n.halves == 0:
		t.split(node)
	}
	near := t.nodes[node].halves
	far := near + 1
	if m.Span(t.nodes[far].Gap(p)) < m.Span(t.nodes[near].Gap(p)) {
		near, far = far, near
	}
	return t.nearestUnder(far, m, p, t.nearestUnder(near, m, p, least))
}

// split halves a node across its longest side.
func (t *KDTree) split(node int) {
	n := t.nodes[node]
	lower, upper := container.Partition(n.points, n.LongestCut().IsBelow)
	t.nodes[node].halves = len(t.nodes)
	t.addNode(lower)
	t.addNode(upper)
}
