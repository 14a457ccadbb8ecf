package apitest

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestCheckHeuristic(t *testing.T) {
	t.Parallel()
	verdicts := map[error]int{}
	for seed := range trials(600) {
		random := seeded(seed)
		g := oracle.RandomLists(random)
		for _, edges := range g {
			for i := range edges {
				edges[i].Cost = map[bool]float64{true: 100, false: edges[i].Cost}[edges[i].Cost > 100 && edges[i].Cost < inf] // so that the least cost is more than rounding
			}
		}
		start, goal := random.IntN(len(g)), random.IntN(len(g))
		truth, estimates := g.Oracle().Reversed(g.Nodes()).Distances(goal), make([]float64, len(g))
		for n := range g {
			estimates[n] = oracle.CostIn(truth, n)
		}
		culprit := random.IntN(len(g))
		estimates[culprit] = pick(random, []float64{0, 1e7})

		var want error
		for n := range g.Oracle().Distances(start) {
			for _, e := range g[n] {
				if bound := e.Cost + estimates[e.To]; want == nil && estimates[n] > bound*(1+1e-13) {
					want = astar.ErrInconsistent
				}
			}
			if estimates[n] > oracle.CostIn(truth, n) {
				want = astar.ErrOverestimate
				break
			}
		}
		s := astar.Searcher[int]{Graph: g.Oracle(), Heuristic: astar.HeuristicFunc[int](func(n, _ int) float64 { return estimates[n] })}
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
	s = astar.Searcher[int]{Graph: oracle.Lists{nil}.Network(), Heuristic: astar.HeuristicFunc[int](func(n, _ int) float64 { return math.NaN() })}
	wantError(t, s.CheckHeuristic(ctx, 0, 0), astar.ErrInvalidCost)

	grid, start, goal := parse("S../..G", astar.Eight)
	own := astar.Searcher[point]{Graph: astar.GraphFunc[point](grid.AppendEdges), Heuristic: astar.Manhattan}
	scaled := astar.Searcher[point]{Graph: grid, Heuristic: astar.Manhattan}
	if a, b := own.CheckHeuristic(ctx, start, goal), scaled.CheckHeuristic(ctx, start, goal); !errors.Is(a, astar.ErrOverestimate) || b != nil {
		t.Errorf("Manhattan with diagonals: %v unscaled, %v scaled", a, b)
	}
}
