package oracle

import (
	"math"
	"math/rand/v2"

	"github.com/astar/astar"
)

// Lists is a graph on the nodes 0 to len-1.
type Lists [][]astar.Edge[int]

// RandomLists has loops, parallel edges, zero-cost cycles and long roads.
func RandomLists(random *rand.Rand) Lists {
	g := make(Lists, 1+random.IntN(40))
	twoWay := random.IntN(2) == 0
	palette := Pick(random, [][]float64{{0, 1}, {1}, {0, 0.1, 0.2, 0.3, 2, 7, inf}, {1e-3, 1, math.Pi, 1e4}, {1e-9, 0.1, 1, 7, 1e12, 1e15}})
	add := func(a, b int) {
		cost := Pick(random, palette)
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
	for range random.IntN(1 + len(g)*Pick(random, []int{1, 8})/3) {
		add(random.IntN(len(g)), random.IntN(len(g)))
	}
	return g
}

// Oracle returns the graph as a function, which follows later edits.
func (g Lists) Oracle() EdgesFunc[int] { return func(n int) []astar.Edge[int] { return g[n] } }

// Nodes lists the nodes in order.
func (g Lists) Nodes() (nodes []int) {
	for n := range g {
		nodes = append(nodes, n)
	}
	return nodes
}

// Network builds the same graph in the library.
func (g Lists) Network() *astar.Network[int] {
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

// Timetable makes each edge wait for the next multiple of its own period.
func (g Lists) Timetable() astar.TimedFunc[int] {
	return func(dst []astar.Edge[int], from int, elapsed float64) []astar.Edge[int] {
		for i, e := range g[from] {
			period := float64(1 + (from+3*i)%7)
			dst = append(dst, astar.Edge[int]{To: e.To, Cost: math.Ceil(elapsed/period)*period - elapsed + e.Cost})
		}
		return dst
	}
}

// RandomStreets is a street plan with bends, one-way streets and a few gaps.
func RandomStreets(random *rand.Rand, side int, palette []float64) Lists {
	g := make(Lists, side*side)
	for a := range side * side {
		for _, b := range []int{a + 1, a + side} {
			if b >= side*side || b == a+1 && b%side == 0 || random.IntN(8) == 0 {
				continue
			}
			from, twoWay := a, random.IntN(6) > 0
			for bends := Pick(random, []int{0, 0, 1, 3}); from != b; bends-- {
				to := b
				if bends > 0 {
					to, g = len(g), append(g, nil)
				}
				if g[from] = append(g[from], astar.Edge[int]{To: to, Cost: Pick(random, palette)}); twoWay {
					g[to] = append(g[to], astar.Edge[int]{To: from, Cost: Pick(random, palette)})
				}
				from = to
			}
		}
	}
	return g
}

// RandomLattice is a square of two-way streets that cost from 10 to 19.
func RandomLattice(random *rand.Rand, side int) Lists {
	g := make(Lists, side*side)
	for a := range g {
		for _, b := range []int{a - side, a - 1, a + 1, a + side} {
			if b >= 0 && b < len(g) && (a/side == b/side || a%side == b%side) {
				g[a] = append(g[a], astar.Edge[int]{To: b, Cost: float64(10 + random.IntN(10))})
			}
		}
	}
	return g
}

// Reprice edits a graph and its network alike. Edges are numbered list by list.
func (g Lists) Reprice(network *astar.Network[int], edge int, cost float64) {
	ok(network.SetEdgeCost(edge, cost))
	for _, edges := range g {
		if edge < len(edges) {
			edges[edge].Cost = cost
			return
		}
		edge -= len(edges)
	}
}
