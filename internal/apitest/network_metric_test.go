package apitest

import (
	"testing"

	"github.com/astar/astar"
)

func TestNetworkScalesABareMetric(t *testing.T) {
	t.Parallel()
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

// The scale is repaired after an edit, and is then just what a new network has.
func TestScaleFollowsEdits(t *testing.T) {
	t.Parallel()
	network, random, asked := streetPlan(20, 1), seeded(1), 0
	metric := astar.MetricOver(astar.Manhattan, func(p point) (x, y int) {
		asked++
		return p.X, p.Y
	})
	scaled := must(network.Scaled(metric))
	for round := range 300 {
		for range pick(random, []int{1, 1, 1, 500}) {
			ok(network.SetEdgeCost(random.IntN(network.EdgeCount()), pick(random, []float64{inf, 100 * random.Float64()})))
		}
		ok(network.AddEdge(pt(round, -1), pt(round+1, -1), 100*random.Float64()))
		least := inf
		for i := range network.EdgeCount() {
			_, e, _ := network.Edge(i)
			least = min(least, e.Cost)
		}
		asked = 0
		if got := scaled.Estimate(pt(0, 0), pt(1, 0)); got != least || asked > 4 {
			t.Fatalf("round %d: scale %v, want %v, after asking for %d positions", round, got, least, asked)
		}
	}
}

func TestHeuristicsGuideANetwork(t *testing.T) {
	t.Parallel()
	network, start, goal := streetPlan(40, 1), pt(5, 20), pt(35, 20)
	blind := must(astar.Search(network, start, goal, nil))
	for name, h := range map[string]astar.Heuristic[point]{
		"metric": astar.Manhattan, "placed metric": inPixels, "landmarks": must(network.Landmarks(ctx, astar.LandmarkOptions{})),
	} {
		if path := must(astar.Search(network, start, goal, h)); path.Cost != blind.Cost || path.Expanded > blind.Expanded/8 {
			t.Errorf("%s: cost %v after %d expansions; unguided, %v after %d", name, path.Cost, path.Expanded, blind.Cost, blind.Expanded)
		}
	}
}
