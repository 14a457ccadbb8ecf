package apitest

import (
	"slices"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// tiles is a line on which a step costs as much as the tile that it enters.
func tiles(costs ...float64) oracle.EdgesFunc[int] {
	return func(n int) (edges []astar.Edge[int]) {
		for _, to := range []int{n - 1, n + 1} {
			if to >= 0 && to < len(costs) {
				edges = append(edges, astar.Edge[int]{To: to, Cost: costs[to]})
			}
		}
		return edges
	}
}

func TestTilesThatChargeOnEntryAreNotUndirected(t *testing.T) {
	t.Parallel()
	g := tiles(1, 5)
	for _, graph := range []astar.Graph[int]{astar.Undirected(g), astar.Dense(astar.Undirected(g), 2, identity), astar.Undirected(astar.Dense(g, 2, identity))} {
		s := astar.Searcher[int]{Graph: graph}
		wantError(t, errorOf(s.FieldTo(ctx, inf, 1)), nil, "not Undirected", "from 0 to 1 costs 5")
		wantError(t, errorOf(s.FieldTo(ctx, 2, 0)), nil, "not Undirected", "from 1 to 0 costs 1")
		wantError(t, errorOf(s.Field(ctx, astar.FieldQuery[int]{Origins: []int{1}, Until: []int{0}, Toward: true})), nil, "not Undirected")
		if costs, err := s.Matrix(ctx, []int{0, 1}, []int{1}); err == nil && costs[0][0] != 5 {
			t.Errorf("%T: the matrix is %v", graph, costs)
		}
		if path := must(s.Search(ctx, 0, 1)); path.Cost != 5 {
			t.Errorf("%T: the search gives %v", graph, path)
		}
	}
	oneWay := astar.Searcher[int]{Graph: astar.Undirected(oracle.Lists{{{To: 1, Cost: 1}}, nil}.Oracle())}
	wantError(t, errorOf(oneWay.FieldTo(ctx, inf, 0)), nil, "from 0 to 1 has none going back")
}

func TestEveryCallOnTilesIsRightOrSaysWhy(t *testing.T) {
	t.Parallel()
	for seed := range trials(300) {
		random := seeded(seed)
		m := oracle.RandomModel(random, 2+random.IntN(7), 2+random.IntN(5), pick(random, []astar.Moves{astar.Four, astar.Eight}), 0.1, []float64{1, 1, 1, 1, 2, 9})
		s := gridSubject(m, m.Grid())
		if len(s.starts) < 2 {
			continue
		}
		for range 5 {
			s.checkWrappers(t, random)
		}
		start, goal := pick(random, s.starts), pick(random, s.starts)
		costsBy := func(g astar.Graph[point]) (costs []float64) {
			for path, err := range (&astar.Searcher[point]{Graph: g}).Paths(ctx, start, goal) {
				if err != nil || len(costs) == 4 {
					break
				}
				costs = append(costs, path.Cost)
			}
			return costs
		}
		if got, want := costsBy(astar.Undirected(s.oracle)), costsBy(s.oracle); !slices.EqualFunc(got, want, near) {
			t.Fatalf("seed %d: the paths cost %v, want %v", seed, got, want)
		}
	}
}
