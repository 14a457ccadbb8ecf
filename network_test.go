package astar_test

import (
	"math"
	"testing"

	"github.com/astar/astar"
)

func TestNetworkUnderEdits(t *testing.T) {
	var searcher astar.Searcher[int]
	for seed := range trials(300) {
		random := seeded(seed)
		g := randomLists(random)
		network := g.network()
		landmarks := must(network.Landmarks(ctx, astar.LandmarkOptions{}))
		metric := astar.MetricOver(astar.Euclidean, func(n int) (x, y float32) { return float32(n), 0 })
		fell := false
		for range 12 {
			from, cost := random.IntN(len(g)), pick(random, []float64{0.01, 3, 1e5, 1e5, inf, inf})
			if len(g[from]) == 0 || random.IntN(6) == 0 {
				to := random.IntN(len(g) + 1)
				if to == len(g) {
					g = append(g, nil)
				}
				g[from] = append(g[from], astar.Edge[int]{To: to, Cost: cost})
				ok(network.AddEdge(from, to, cost))
				fell = fell || cost < inf
			} else if to := pick(random, g[from]).To; to != from {
				fell = fell || cost < g.oracle().sum([]int{from, to})
				for i := range g[from] {
					if g[from][i].To == to {
						g[from][i].Cost = cost
					}
				}
				ok(network.SetCost(from, to, cost))
			}
			if landmarks.Stale() != fell {
				t.Fatalf("seed %d: Stale = %v, want %v", seed, !fell, fell)
			}
			g.subject(network, landmarks, metric).checkRandomQuery(t, random, &searcher)
			g.subject(astar.GraphFunc[int](network.AppendEdges), landmarks).checkRandomQuery(t, random, &searcher)
			g.subject(network).checkRandomField(t, random, &searcher)
		}
	}
}

func TestNetworkRefusesBadEdits(t *testing.T) {
	var n astar.Network[string]
	ok(n.AddTwoWay("a", "b", 2))
	for _, cost := range []float64{-1, math.NaN(), -inf} {
		wantError(t, n.AddEdge("a", "new", cost), astar.ErrInvalidCost, "a", "new")
		wantError(t, n.AddTwoWay("a", "new", cost), astar.ErrInvalidCost)
		wantError(t, n.SetCost("a", "b", cost), astar.ErrInvalidCost)
	}
	wantError(t, n.SetCost("a", "a", 1), astar.ErrOutOfBounds, "no edge")
	wantError(t, n.SetCost("a", "new", 1), astar.ErrOutOfBounds, "new")
	wantError(t, errorOf(astar.Search(&n, "a", "new", nil)), astar.ErrOutOfBounds, "goal new", "unknown")
	wantError(t, errorOf(astar.Search(&n, "new", "a", nil)), astar.ErrOutOfBounds, "start new")
	wantError(t, new(astar.Network[float64]).AddEdge(1, math.NaN(), 1), astar.ErrOutOfBounds, "NaN")
	wantError(t, errorOf(astar.Search(new(astar.Network[int]), 1, 2, nil)), astar.ErrOutOfBounds)
	if path := must(astar.Search(&n, "a", "b", nil)); path.Cost != 2 {
		t.Errorf("cost after refused edits = %v, want 2", path.Cost)
	}

	nowhere := astar.MetricOver(astar.Euclidean, func(string) (x, y float64) { return math.NaN(), 0 })
	wantError(t, errorOf(astar.Search(&n, "a", "b", nowhere)), astar.ErrInvalidCost, "position of a")
	wantError(t, errorOf(astar.Search(&n, "a", "b", astar.MetricOver[string, int](astar.Octile, nil))), astar.ErrInvalidCost)
}
