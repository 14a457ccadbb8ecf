package alternatives

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/search/searchtest"
)

// shared returns the cost of the steps that two paths have in common.
func shared(g searchtest.Graph, a, b []int32) (cost float64) {
	for i, to := range a[1:] {
		if at := slices.Index(b, to); at > 0 && b[at-1] == a[i] {
			cost += g.Step(a[i], to)
		}
	}
	return cost
}

func TestRoutesKeepToTheOptions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	opts := Options{Count: 3, MaxStretch: 1.5, MaxShare: 0.5}
	others := 0
	for round := range 100 {
		g := searchtest.Random(random, 60, 240, 4)
		best := g.Distances(0)[1]
		s := g.Search()
		searchtest.SetEnds(s, 0, 1)
		var routes []search.Result
		err := Find(t.Context(), s, opts, func(r search.Result) {
			r.IDs = slices.Clone(r.IDs)
			routes = append(routes, r)
		})
		if best == num.Inf && errors.Is(err, fault.ErrNoPath) {
			continue
		}
		if err != nil || len(routes) > opts.Count || routes[0].Cost != best {
			t.Fatalf("round %d: %v, %v; the best costs %v", round, routes, err, best)
		}
		for i, r := range routes {
			loops := len(slices.Compact(slices.Sorted(slices.Values(r.IDs)))) < len(r.IDs)
			if loops || g.Walk(r.IDs, 0, 1) != r.Cost || r.Cost > opts.MaxStretch*best {
				t.Fatalf("round %d: %v loops, is mispriced, or is too far above %v", round, r, best)
			}
			for _, earlier := range routes[:i] {
				if earlier.Cost > r.Cost || shared(g, earlier.IDs, r.IDs) > opts.MaxShare*best {
					t.Fatalf("round %d: %v may not follow %v", round, r, earlier)
				}
			}
		}
		others += len(routes) - 1
	}
	if others < 30 {
		t.Errorf("only %d alternatives were found", others)
	}
}
