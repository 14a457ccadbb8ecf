package astar_test

import (
	"errors"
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

func TestCheckHeuristic(t *testing.T) {
	verdicts := map[error]int{}
	for seed := range trials(600) {
		random := seeded(seed)
		g := randomLists(random)
		start, goal := random.IntN(len(g)), random.IntN(len(g))
		truth, estimates := g.oracle().reversed(g.nodes()).distances(goal), make([]float64, len(g))
		for n := range g {
			estimates[n] = costIn(truth, n)
		}
		culprit := random.IntN(len(g))
		estimates[culprit] = pick(random, []float64{0, 1e7})

		var want error
		for n := range g.oracle().distances(start) {
			for _, e := range g[n] {
				if bound := e.Cost + estimates[e.To]; want == nil && estimates[n] > bound && !near(estimates[n], bound) {
					want = astar.ErrInconsistent
				}
			}
			if estimates[n] > costIn(truth, n) {
				want = astar.ErrOverestimate
				break
			}
		}
		s := astar.Searcher[int]{Graph: g.oracle(), Heuristic: astar.HeuristicFunc[int](func(n, _ int) float64 { return estimates[n] })}
		if err := s.CheckHeuristic(ctx, start, goal); want != nil {
			wantError(t, err, want, fmt.Sprintf("at %d", culprit))
		} else if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		verdicts[want]++
	}
	if len(verdicts) != 3 {
		t.Errorf("not every verdict was tried: %v", verdicts)
	}

	s := astar.Searcher[int]{Graph: endless, MaxNodes: 100}
	wantError(t, s.CheckHeuristic(ctx, 0, 5), astar.ErrLimit)
	s = astar.Searcher[int]{Graph: lists{nil}.network(), Heuristic: astar.HeuristicFunc[int](func(n, _ int) float64 { return math.NaN() })}
	wantError(t, s.CheckHeuristic(ctx, 0, 0), astar.ErrInvalidCost)

	grid, start, goal := parse("S../..G", astar.Eight)
	own := astar.Searcher[point]{Graph: astar.GraphFunc[point](grid.AppendEdges), Heuristic: astar.Manhattan}
	scaled := astar.Searcher[point]{Graph: grid, Heuristic: astar.Manhattan}
	if a, b := own.CheckHeuristic(ctx, start, goal), scaled.CheckHeuristic(ctx, start, goal); !errors.Is(a, astar.ErrOverestimate) || b != nil {
		t.Errorf("Manhattan with diagonals: %v unscaled, %v scaled", a, b)
	}
}
