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
	palette := pick(random, [][]float64{{0, 1}, {1}, {0, 0.1, 0.2, 0.3, 2, 7, inf}, {1e-3, 1, math.Pi, 1e4}, {1e-9, 0.1, 1, 7, 1e12, 1e15}})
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
			ok(network.AddNode(from))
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
				g.subject(own, landmarks, must(network.Scaled(metric))), g.subject(astar.Dense(own, len(g), identity)), g.subject(network, landmarks, metric),
			} {
				for range 6 {
					s.checkRandomQuery(t, random, &searcher)
				}
				s.checkRandomField(t, random, &searcher)
				s.checkRandomMatrix(t, random)
			}
		})
	}
}

var endless = astar.GraphFunc[int](func(dst []astar.Edge[int], n int) []astar.Edge[int] {
	return append(dst, astar.Edge[int]{To: n + 1, Cost: 1})
})
