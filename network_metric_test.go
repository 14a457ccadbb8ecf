package astar_test

import (
	"testing"

	"github.com/astar/astar"
)

func TestNetworkScalesABareMetric(t *testing.T) {
	var n astar.Network[point]
	start, motorway, goal := pt(0, 0), pt(5, 50), pt(10, 0)
	ok(n.AddEdge(start, goal, 10))
	ok(n.AddEdge(start, motorway, 1))
	ok(n.AddEdge(motorway, goal, 1))
	for _, m := range metrics {
		if path := must(astar.Search(&n, start, goal, m)); path.Cost != 2 {
			t.Errorf("%v: cost %v, want 2", m, path.Cost)
		}
	}
	wantError(t, errorOf(astar.Search(&n, start, goal, negated{astar.Octile})), astar.ErrInvalidCost)
}

// negated must be asked for its own estimates, not taken for the Metric in it.
type negated struct{ astar.Metric }

func (n negated) Estimate(a, b point) float64 { return -n.Metric.Estimate(a, b) }
