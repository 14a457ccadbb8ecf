package apitest

import (
	"testing"

	"github.com/astar/astar"
)

func TestDeepenTakesFewRoundsWhenCostsAreFractions(t *testing.T) {
	t.Parallel()
	const goal = 1<<15 + 12345
	rounds := 0
	tree := astar.GraphFunc[int](func(dst []astar.Edge[int], n int) []astar.Edge[int] {
		if n == 1 {
			rounds++
		}
		random := seeded(n)
		return append(dst, astar.Edge[int]{To: 2 * n, Cost: 1 + random.Float64()}, astar.Edge[int]{To: 2*n + 1, Cost: 1 + random.Float64()})
	})
	s := astar.Searcher[int]{Graph: tree}
	want := must(s.Search(ctx, 1, goal))
	if got := must(s.Deepen(ctx, 1, goal)); got.Cost != want.Cost || rounds > 30 || got.Expanded > 10*want.Expanded {
		t.Errorf("cost %v, want %v; %d rounds and %d expansions against %d", got.Cost, want.Cost, rounds, got.Expanded, want.Expanded)
	}
}

func TestDeepenOnLongPaths(t *testing.T) {
	t.Parallel()
	ring := astar.GraphFunc[int](func(dst []astar.Edge[int], n int) []astar.Edge[int] {
		return append(dst, astar.Edge[int]{To: max((n+1)%20_000, min(n+1, 500)), Cost: float64(n % 2)})
	})
	traced := 0
	s := astar.Searcher[int]{Graph: ring, Trace: func(astar.Step[int]) { traced++ }}
	if path := must(s.Deepen(ctx, 0, 19_999)); path.Cost != 9999 || path.Expanded != traced || traced > 200_000 {
		t.Errorf("cost %v after %d expansions", path.Cost, path.Expanded)
	}
	wantError(t, errorOf(s.Deepen(ctx, 0, -1)), astar.ErrNoPath)
	for edges, want := range map[string]error{"S>A 1, A>S 1": astar.ErrNoPath, "S>A 1e308, A>G 1e308": astar.ErrInvalidCost, "S>G -1": astar.ErrInvalidCost} {
		for _, g := range graphsOf(edges) {
			wantError(t, errorOf((&astar.Searcher[byte]{Graph: g}).Deepen(ctx, 'S', 'G')), want)
		}
	}
}

func TestDeepenOnAStoredGraph(t *testing.T) {
	t.Parallel()
	m, marks := modelOf(rowsOf("S....#...G/.....#..../.....#..../.....#..../.....#..../.....#..../.....#..../.........."), astar.Eight, 1)
	start, goal := marks['S'], marks['G']
	searchers := engines(m)
	grid := searchers["jump"].Graph
	searchers["dense"].Graph = astar.Dense(grid, 80, func(p point) int { return 10*p.Y + p.X })
	delete(searchers, "own")
	for name, s := range searchers {
		s.MaxExpanded, s.Weight = 80, 5
		if path, err := s.Deepen(ctx, start, goal); err != nil || !near(path.Cost, m.Oracle().Distances(start)[goal]) {
			t.Errorf("%s: %v, %v", name, path, err)
		}
	}
}
