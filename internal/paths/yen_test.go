package paths

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/search/searchtest"
)

// everyCost lists that of each path from node 0 to node 1 that has no loop, least first.
func everyCost(g searchtest.Graph) (costs []float64) {
	var extend func(path []int32)
	extend = func(path []int32) {
		last := path[len(path)-1]
		if last == 1 {
			costs = append(costs, g.Walk(path, 0, 1))
			return
		}
		for _, a := range g[last] {
			if !slices.Contains(path, a.To) {
				extend(append(path, a.To))
			}
		}
	}
	extend([]int32{0})
	slices.Sort(costs)
	return costs
}

func TestPathsMatchBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 100 {
		g := searchtest.Random(random, 8, 30, 2)
		want := everyCost(g)
		if len(want) == 0 {
			continue
		}
		s := g.Search()
		searchtest.SetEnds(s, 0, 1)
		var got []float64
		unmeasured := func(int) func(int32) float64 { return nil }
		EachShortest(t.Context(), s, unmeasured, func(path search.Result, err error) bool {
			if err != nil || g.Walk(path.IDs, 0, 1) != path.Cost {
				t.Fatalf("round %d: %v, %v", round, path, err)
			}
			got = append(got, path.Cost)
			return true
		})
		if !slices.Equal(got, want) {
			t.Fatalf("round %d: the costs are %v, want %v", round, got, want)
		}

		s = g.Search()
		searchtest.SetEnds(s, 0, 1)
		set, _, err := AllCheapest(t.Context(), s)
		if err != nil {
			t.Fatal(err)
		}
		ties, _ := slices.BinarySearch(want, want[0]+1)
		if count, err := set.Count(s.Caller.Name); err != nil || count.Int64() != int64(ties) {
			t.Fatalf("round %d: %v cheapest paths, %v; want %d", round, count, err, ties)
		}
	}
}
