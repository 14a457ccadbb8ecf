package check

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search/searchtest"
)

// verdict judges some estimates by the definitions, from node 0 to a goal.
func verdict(g searchtest.Graph, goal int32, estimates []float64) (err error) {
	for id, cost := range g.Distances(0) {
		if cost == num.Inf {
			continue
		}
		if estimates[id] > g.Distances(int32(id))[goal] {
			return fault.ErrOverestimate
		}
		for _, a := range g[id] {
			if estimates[id] > a.Cost+estimates[a.To] {
				err = fault.ErrInconsistent
			}
		}
	}
	return err
}

func TestVerdictsMatchTheDefinitions(t *testing.T) {
	const size, goal = 12, 1
	random := rand.New(rand.NewPCG(1, 1))
	seen := map[error]int{}
	for round := range 200 {
		g := searchtest.Random(random, size, 50, 9)
		estimates := make([]float64, size)
		for id := range estimates {
			estimates[id] = min(g.Distances(int32(id))[goal], 99)
		}
		spoiled := 2 + random.IntN(size-2)
		estimates[spoiled] = max(estimates[spoiled]+float64(random.IntN(7)-4), 0)
		s := g.Search()
		s.Caller = searchtest.Caller{Estimate: func(id int32) float64 { return estimates[id] }}
		searchtest.SetEnds(s, 0, goal)
		s.Guide.Kind = estimate.ByUser
		want := verdict(g, goal, estimates)
		seen[want]++
		if err := Heuristic(t.Context(), s); !errors.Is(err, want) {
			t.Fatalf("round %d: %v, want %v", round, err, want)
		}
	}
	if len(seen) != 3 {
		t.Errorf("the verdicts were only %v", seen)
	}
}
