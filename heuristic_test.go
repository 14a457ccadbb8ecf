package astar_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/astar/astar"
)

func TestMetrics(t *testing.T) {
	for m, want := range map[astar.Metric]float64{
		astar.Zero: 0, astar.Manhattan: 7, astar.Euclidean: 5, astar.Chebyshev: 4, astar.Octile: 1 + 3*math.Sqrt2,
	} {
		if got := m.Estimate(pt(1, 2), pt(-2, 6)); !near(got, want) {
			t.Errorf("%v = %v, want %v", m, got, want)
		}
		narrow := astar.MetricOver(m, func(p point) (x, y uint8) { return uint8(p.X), uint8(p.Y) })
		if got := narrow.Estimate(pt(0, 255), pt(4, 252)); !near(got, want) {
			t.Errorf("%v over uint8 = %v, want %v", m, got, want)
		}
		for _, scale := range []float64{1e-200, 0.5, 1e200} {
			h := astar.MetricOver(m, func(p point) (x, y float64) { return float64(p.X) * scale, float64(p.Y) * scale })
			if got := h.Estimate(pt(0, 0), pt(3, 4)); !near(got, want*scale) {
				t.Errorf("%v at scale %v = %v, want %v", m, scale, got, want*scale)
			}
		}
	}
	got := fmt.Sprint(astar.Octile, astar.Metric(9), astar.EightSqueeze|astar.UnitDiagonals, astar.Moves(0))
	if want := "Octile Metric(9) EightSqueeze|UnitDiagonals Moves(0)"; got != want {
		t.Errorf("names %q, want %q", got, want)
	}
}

// The scale is the largest safe one if some single step is estimated exactly.
func TestGridScalesMetricsTightly(t *testing.T) {
	for _, moves := range allMoves {
		m := randomModel(seeded(0), 2, 2, moves, 0, []float64{0.25})
		for _, metric := range metrics[1:] {
			tightest := 0.0
			for _, e := range m.edges(pt(0, 0)) {
				s := astar.Searcher[point]{Graph: m.grid(), Heuristic: metric, Trace: func(step astar.Step[point]) {
					tightest = max(tightest, step.H/e.Cost)
				}}
				must(s.Search(ctx, pt(0, 0), e.To))
			}
			if !near(tightest, 1) {
				t.Errorf("%v on %v reaches %v of the true cost, want 1", metric, moves, tightest)
			}
		}
	}
}
