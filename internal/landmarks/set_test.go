package landmarks

import (
	"math/rand/v2"
	"testing"

	"github.com/astar/astar/internal/digraph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search/searchtest"
)

func TestBoundsAreSafeAndUseful(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 10 {
		g := searchtest.Random(random, 40, 150, 9)
		var n digraph.Store
		g.AddTo(&n)
		set, err := OfNetwork(t.Context(), &n, new(Kinship), Options{Count: 4})
		if err != nil {
			t.Fatal(err)
		}
		var bounds, costs float64
		for from := range int32(len(g)) {
			for goal, cost := range g.Distances(from) {
				bound := set.Table.Bound(from, int32(goal))
				if !(bound <= cost) {
					t.Fatalf("round %d: from %d to %d, the bound is %v and the cost %v", round, from, goal, bound, cost)
				}
				if cost < num.Inf {
					bounds += bound
					costs += cost
				}
			}
		}
		if bounds < costs/3 {
			t.Errorf("round %d: the bounds come to %v of %v", round, bounds, costs)
		}
	}
}

func TestOnlyACostBelowTheFirstMakesASetStale(t *testing.T) {
	var n digraph.Store
	searchtest.Graph{{{To: 1, Cost: 5}}, {{To: 0, Cost: 5}}}.AddTo(&n)
	set, err := OfNetwork(t.Context(), &n, new(Kinship), Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, cost := range []float64{9, 6, num.Inf, 5, 4} {
		n.Reprice(0, cost)
		if set.Stale() != (cost < 5) {
			t.Errorf("at a cost of %v, Stale is %v", cost, set.Stale())
		}
	}
}
