package apitest

import (
	"fmt"
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// Search tries the direct way first, and Resume never does. The two must agree in all,
// down to which nodes the graph is asked about.
func TestTheDirectWayIsWhatTheLoopWouldFind(t *testing.T) {
	t.Parallel()
	for seed := range trials(6000) {
		random := seeded(seed)
		scale := pick(random, []float64{1, 1, 0.1, 1e13, 1e15})
		moves := pick(random, []astar.Moves{astar.Four, astar.Eight, astar.Eight | astar.UnitDiagonals})
		m := oracle.RandomModel(random, 12, 9, moves, pick(random, []float64{0, 0.05, 0.2}), []float64{scale})
		grid := m.Grid()
		lists := map[point][]astar.Edge[point]{}
		quirks := pick(random, []int{3, 40, 1000})
		for _, p := range m.Cells() {
			edges := grid.AppendEdges(nil, p)
			if len(edges) > 0 && random.IntN(quirks) == 0 {
				parallel := pick(random, edges)
				parallel.Cost *= pick(random, []float64{1, 1, 1, 1 - 0x1p-53, 1 + 0x1p-52, 0.5, 0, inf, -1, math.NaN()})
				edges = append(edges, parallel)
			}
			random.Shuffle(len(edges), func(i, j int) { edges[i], edges[j] = edges[j], edges[i] })
			lists[p] = edges
		}
		var asked []point
		graph := astar.GraphFunc[point](func(_ []astar.Edge[point], from point) []astar.Edge[point] {
			asked = append(asked, from)
			return lists[from]
		})
		odd := pick(random, m.Cells())
		oddness := pick(random, []float64{1, 1, 0, 0.9, inf, -1, math.NaN()})
		s := astar.Searcher[point]{
			Graph: graph,
			Heuristic: pick(random, []astar.Heuristic[point]{
				grid,
				pick(random, metrics),
				astar.MetricOver(astar.Octile, func(p point) (x, y float64) {
					if p == odd {
						return float64(p.X) * oddness, float64(p.Y)
					}
					return float64(p.X), float64(p.Y)
				}),
				astar.HeuristicFunc[point](func(from, goal point) float64 {
					if from == odd {
						return grid.Estimate(from, goal) * oddness
					}
					return grid.Estimate(from, goal)
				}),
			}),
			MaxExpanded: pick(random, []int{0, 0, 0, 3, 6}),
			MaxNodes:    pick(random, []int{0, 0, 0, 8, 30}),
			MaxCost:     pick(random, []float64{0, 0, 0, 4, 6}) * scale,
			Closest:     random.IntN(4) == 0,
		}
		start, goal := pick(random, m.Cells()), pick(random, m.Cells())
		got, err := s.Search(ctx, start, goal)
		askedBySearch := asked
		asked = nil
		ok(s.Begin(astar.Query[point]{Starts: []point{start}, Goals: []point{goal}}))
		want, _, wantErr := s.Resume(ctx, math.MaxInt)
		if !cmp.Equal(got, want) || fmt.Sprint(err) != fmt.Sprint(wantErr) || !cmp.Equal(askedBySearch, asked) {
			t.Fatalf("seed %d: %v, %v after asking about %v; want %v, %v after %v", seed, got, err, askedBySearch, want, wantErr, asked)
		}
	}
}

// The direct way hashes no node, so it cannot tell that it has seen the one behind it.
func TestTheDirectWayIsTriedUnlessPlain(t *testing.T) {
	t.Parallel()
	line := astar.GraphFunc[int](func(dst []astar.Edge[int], n int) []astar.Edge[int] {
		return append(dst, astar.Edge[int]{To: n - 1, Cost: 1}, astar.Edge[int]{To: n + 1, Cost: 1})
	})
	for _, plain := range []bool{false, true} {
		askedAboutStart := 0
		h := astar.HeuristicFunc[int](func(from, goal int) float64 {
			if from == 0 {
				askedAboutStart++
			}
			return math.Abs(float64(goal - from))
		})
		s := astar.Searcher[int]{Graph: line, Heuristic: h, Plain: plain}
		if path := must(s.Search(ctx, 0, 5)); path.Cost != 5 || (askedAboutStart == 1) != plain {
			t.Errorf("Plain %v: %v, with %d estimates of the start", plain, path, askedAboutStart)
		}
		// This is further than a descent remembers.
		if path := must(s.Search(ctx, 0, 40_000)); path.Cost != 40_000 || path.Expanded != 40_000 {
			t.Errorf("Plain %v: cost %v after %d expansions", plain, path.Cost, path.Expanded)
		}
	}
}
