package main

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/astar/astar"
)

// tile is an ordinary struct, of which the package knows nothing.
type tile struct{ x, y int }

// compareGeneric has gonum and astar both make edges on demand, from the same
// precomputed moves.
func compareGeneric() {
	t := table{title: "Eight, edges made on demand, by type of node"}
	for _, c := range loadSuite(astar.Eight) {
		t.race(c.name, c.lengths, gonumOnDemand(c),
			onDemand("struct", c, func(x, y int) tile { return tile{x, y} }, func(n tile) (x, y int) { return n.x, n.y }, false),
			onDemand("int", c, func(x, y int) int { return y<<16 | x }, func(n int) (x, y int) { return n & 0xffff, n >> 16 }, false),
			onDemand("Point", c, astar.Pt, func(p astar.Point) (x, y int) { return p.X, p.Y }, false),
			onDemand("Dense", c, func(x, y int) tile { return tile{x, y} }, func(n tile) (x, y int) { return n.x, n.y }, true))
	}
	t.finish()
}

var stepLengths = [8]float64{1, 1, 1, 1, math.Sqrt2, math.Sqrt2, math.Sqrt2, math.Sqrt2}

func octile(dx, dy int) float64 {
	dx, dy = max(dx, -dx), max(dy, -dy)
	return float64(max(dx, dy)) + (math.Sqrt2-1)*float64(min(dx, dy))
}

// mapJob puts a map behind callbacks, for any type of node.
func mapJob[N comparable](c course, node func(x, y int) N, position func(N) (x, y int)) ownJob[N] {
	m, _ := newGruidMap(c.grid)
	var j ownJob[N]
	j.edges = func(dst []astar.Edge[N], from N) []astar.Edge[N] {
		x, y := position(from)
		for rest := m.moves[y*m.width+x]; rest != 0; rest &= rest - 1 {
			d := bits.TrailingZeros8(rest)
			dst = append(dst, astar.Edge[N]{To: node(x+gruidSteps[d].X, y+gruidSteps[d].Y), Cost: stepLengths[d]})
		}
		return dst
	}
	j.h = func(a, b N) float64 {
		ax, ay := position(a)
		bx, by := position(b)
		return octile(ax-bx, ay-by)
	}
	for _, q := range c.queries {
		j.queries = append(j.queries, [2]N{node(q[0].X, q[0].Y), node(q[1].X, q[1].Y)})
	}
	return j
}

func onDemand[N comparable](name string, c course, node func(x, y int) N, position func(N) (x, y int), dense bool) contender {
	j := mapJob(c, node, position)
	if !dense {
		return search(name, j.edges, j.h, j.queries)
	}
	size := c.grid.Bounds().Size()
	index := func(n N) int {
		x, y := position(n)
		return y*size.X + x
	}
	return search(name, astar.Dense(j.edges, size.X*size.Y, index), j.h, j.queries)
}

// gonumGrid gives gonum its best case: nodes that need no allocation, one
// reused iterator, and weights that need no lookup.
type gonumGrid struct {
	*gruidMap
	nodes []gonumCell
	from  *gonumCell
	rest  uint8
	at    *gonumCell
}

type gonumCell struct {
	id   int64
	x, y int
}

func (c *gonumCell) ID() int64 { return c.id }

func (g *gonumGrid) From(id int64) graph.Nodes {
	g.from = &g.nodes[id]
	g.Reset()
	return g
}

func (g *gonumGrid) Reset()           { g.rest = g.moves[g.from.id] }
func (g *gonumGrid) Len() int         { return bits.OnesCount8(g.rest) }
func (g *gonumGrid) Node() graph.Node { return g.at }

func (g *gonumGrid) Next() bool {
	if g.rest == 0 {
		return false
	}
	step := gruidSteps[bits.TrailingZeros8(g.rest)]
	g.at, g.rest = &g.nodes[int(g.from.id)+step.Y*g.width+step.X], g.rest&(g.rest-1)
	return true
}

func (g *gonumGrid) Edge(from, to int64) graph.Edge {
	return simple.Edge{F: &g.nodes[from], T: &g.nodes[to]}
}

func (g *gonumGrid) Weight(from, to int64) (float64, bool) {
	if a, b := &g.nodes[from], &g.nodes[to]; a.x != b.x && a.y != b.y {
		return math.Sqrt2, true
	}
	return 1, true
}

func gonumOnDemand(c course) contender {
	m, _ := newGruidMap(c.grid)
	g := &gonumGrid{gruidMap: m, nodes: make([]gonumCell, len(m.moves))}
	for id := range g.nodes {
		g.nodes[id] = gonumCell{int64(id), id % m.width, id / m.width}
	}
	estimate := func(a, b graph.Node) float64 {
		p, q := a.(*gonumCell), b.(*gonumCell)
		return octile(p.x-q.x, p.y-q.y)
	}
	return contender{"gonum", func(i int) float64 {
		start, goal := c.queries[i][0], c.queries[i][1]
		to := &g.nodes[goal.Y*m.width+goal.X]
		tree, _ := path.AStar(&g.nodes[start.Y*m.width+start.X], to, g, estimate)
		_, cost := tree.To(to.id)
		return cost
	}}
}
