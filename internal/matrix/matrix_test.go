package matrix

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search/searchtest"
)

func TestCostsMatchBellmanFord(t *testing.T) {
	const size = 30
	random := rand.New(rand.NewPCG(1, 1))
	draw := func() []graph.End {
		ends := make([]graph.End, 1+random.IntN(6))
		for i := range ends {
			ends[i].ID = random.Int32N(size)
		}
		return ends
	}
	for round := range 100 {
		g := searchtest.Random(random, size, 70, 9)
		starts, goals := draw(), draw()
		s := g.Search()
		s.Starts = slices.Clone(starts)
		s.Goals = slices.Clone(goals)
		s.Guide.Kind = estimate.ByDefault
		s.Bound = []float64{num.Inf, num.Inf, 12}[round%3]
		bound := s.Bound
		table, err := Fill(t.Context(), s, round%2 == 0, nil)
		if err != nil {
			t.Fatal(err)
		}
		for i, start := range starts {
			distances := g.Distances(start.ID)
			for j, goal := range goals {
				want := distances[goal.ID]
				if want > bound {
					want = num.Inf
				}
				if got := table.Costs[i][j]; got != want {
					t.Fatalf("round %d: from %d to %d costs %v, want %v", round, start.ID, goal.ID, got, want)
				}
			}
		}
	}
}
