package astar_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/astar/astar"
)

// lists is a graph on the nodes 0 to len-1.
type lists [][]astar.Edge[int]

// randomLists has loops, parallel edges, zero-cost cycles and long roads.
func randomLists(random *rand.Rand) lists {
	g := make(lists, 1+random.IntN(40))
	twoWay := random.IntN(2) == 0
	palette := pick(random, [][]float64{{0, 1}, {1}, {0, 0.1, 0.2, 0.3, 2, 7, inf}, {1e-3, 1, math.Pi, 1e4}})
	add := func(a, b int) {
		cost := pick(random, palette)
		g[a] = append(g[a], astar.Edge[int]{To: b, Cost: cost})
		if twoWay || random.IntN(3) == 0 {
			g[b] = append(g[b], astar.Edge[int]{To: a, Cost: cost})
		}
	}
	for n := range len(g) - 1 {
		if random.IntN(8) > 0 {
			add(n, n+1)
		}
	}
	for range random.IntN(1 + len(g)*pick(random, []int{1, 8})/3) {
		add(random.IntN(len(g)), random.IntN(len(g)))
	}
	return g
}

func (g lists) oracle() edgesFunc[int] { return func(n int) []astar.Edge[int] { return g[n] } }

func (g lists) nodes() (nodes []int) {
	for n := range g {
		nodes = append(nodes, n)
	}
	return nodes
}

func (g lists) network() *astar.Network[int] {
	network := new(astar.Network[int])
	for from, edges := range g {
		if len(edges) == 0 {
			ok(network.AddEdge(from, from, 0))
		}
		for _, e := range edges {
			ok(network.AddEdge(from, e.To, e.Cost))
		}
	}
	return network
}

func (g lists) subject(graph astar.Graph[int], heuristics ...astar.Heuristic[int]) subject[int] {
	return subject[int]{graph: graph, oracle: g.oracle(), starts: g.nodes(), nodes: g.nodes(), heuristics: heuristics}
}

type reversible[N comparable] struct {
	edgesFunc[N]
	back edgesFunc[N]
}

func (r reversible[N]) AppendIncoming(dst []astar.Edge[N], to N) []astar.Edge[N] {
	return append(dst, r.back(to)...)
}

func identity(n int) int { return n }

func TestRandomGraphs(t *testing.T) {
	var searcher astar.Searcher[int]
	for seed := range trials(1500) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := seeded(seed)
			g := randomLists(random)
			own, network := reversible[int]{g.oracle(), g.oracle().reversed(g.nodes())}, g.network()
			landmarks := must(network.Landmarks(ctx, astar.LandmarkOptions{Count: random.IntN(4)}))
			// These positions have nothing to do with the costs.
			metric := astar.MetricOver(pick(random, metrics), func(n int) (x, y int) { return 100 * n, n * n % 7 })
			for _, s := range []subject[int]{
				g.subject(own, landmarks), g.subject(astar.Dense(own, len(g), identity)), g.subject(network, landmarks, metric),
			} {
				for range 6 {
					s.checkRandomQuery(t, random, &searcher)
				}
				s.checkRandomField(t, random, &searcher)
			}
		})
	}
}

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

func TestNetworkScalesABareMetric(t *testing.T) {
	var n astar.Network[point]
	start, motorway, goal := pt(0, 0), pt(5, 50), pt(10, 0)
	ok(n.AddEdge(start, goal, 10))
	ok(n.AddEdge(start, motorway, 1))
	ok(n.AddEdge(motorway, goal, 1))
	for _, m := range metrics {
		if path := must(astar.Search(&n, start, goal, m)); path.Cost != 2 {
			t.Errorf("%v: cost %v, want 2", m, path.Cost)
		}
	}
	wantError(t, errorOf(astar.Search(&n, start, goal, negated{astar.Octile})), astar.ErrInvalidCost)
}

// negated must be asked for its own estimates, not taken for the Metric in it.
type negated struct{ astar.Metric }

func (n negated) Estimate(a, b point) float64 { return -n.Metric.Estimate(a, b) }

func TestDenseRefusesBadIndices(t *testing.T) {
	wantError(t, errorOf(astar.Search(astar.Dense(endless, 5, identity), 0, 9, nil)), astar.ErrOutOfBounds, "goal 9")
	wantError(t, errorOf(astar.Search(astar.Dense(endless, 5, identity), 2, 0, nil)), astar.ErrOutOfBounds, "node 5")
	wantError(t, errorOf(astar.Search(astar.Dense(endless, 5, func(n int) int { return n % 5 }), 0, 7, nil)), nil, "7 and 2 share")
	for _, g := range []astar.Graph[int]{
		astar.Dense(endless, 5, nil), astar.Dense(endless, -1, identity), astar.Dense(endless, math.MaxInt, identity),
	} {
		wantError(t, errorOf(astar.Search(g, 0, 1, nil)), nil, "Dense")
	}
}

var endless = astar.GraphFunc[int](func(dst []astar.Edge[int], n int) []astar.Edge[int] {
	return append(dst, astar.Edge[int]{To: n + 1, Cost: 1})
})
