package main

import (
	"context"
	"errors"
	"math"
	"math/bits"

	"codeberg.org/anaseto/gruid"
	"codeberg.org/anaseto/gruid/paths"
	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/astar/astar"
)

var ctx = context.Background()

func costOf[N comparable](p astar.Path[N], err error) float64 {
	if errors.Is(err, astar.ErrNoPath) || errors.Is(err, astar.ErrBlocked) {
		return math.Inf(1)
	}
	return must(p, err).Cost
}

// search is the package's plain function.
func search[N comparable](name string, g astar.Graph[N], h astar.Heuristic[N], queries [][2]N) contender {
	return contender{name, func(i int) float64 { return costOf(astar.Search(g, queries[i][0], queries[i][1], h)) }}
}

// plain is a Searcher that never jumps.
func plain[N comparable](g astar.Graph[N], queries [][2]N) contender {
	s := &astar.Searcher[N]{Graph: g, Plain: true}
	return contender{"Plain", func(i int) float64 { return costOf(s.Search(ctx, queries[i][0], queries[i][1])) }}
}

// gruidMap gives gruid its best case: integer costs, precomputed moves and one
// neighbour buffer.
type gruidMap struct {
	width      int
	diagonal   int   // what a diagonal costs in the estimate
	costs      []int // doubled, so that 1.5 is whole; 0 for a wall
	moves      []uint8
	neighbours []gruid.Point
}

const gruidStraight, gruidDiagonal = 100000, 141421

var gruidSteps = [8]gruid.Point{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}, {X: 1, Y: 1}, {X: -1, Y: 1}, {X: -1, Y: -1}, {X: 1, Y: -1}}

func newGruidMap(g *astar.Grid) (*gruidMap, *paths.PathRange) {
	size := g.Bounds().Size()
	m := &gruidMap{width: size.X, diagonal: 2 * gruidStraight, costs: make([]int, size.X*size.Y), moves: make([]uint8, size.X*size.Y)}
	for i := range m.costs {
		p := astar.Pt(i%size.X, i/size.X)
		if cost := g.Cost(p); !math.IsInf(cost, 1) {
			m.costs[i] = int(2 * cost)
		}
		for _, e := range g.AppendEdges(nil, p) {
			for d, step := range gruidSteps {
				if gruid.Point(e.To.Sub(p)) == step {
					m.moves[i] |= 1 << d
				}
			}
		}
		if m.moves[i] > 15 {
			m.diagonal = gruidDiagonal
		}
	}
	return m, paths.NewPathRange(gruid.NewRange(0, 0, size.X, size.Y))
}

func (m *gruidMap) Neighbors(p gruid.Point) []gruid.Point {
	m.neighbours = m.neighbours[:0]
	for rest := m.moves[p.Y*m.width+p.X]; rest != 0; rest &= rest - 1 {
		m.neighbours = append(m.neighbours, p.Add(gruidSteps[bits.TrailingZeros8(rest)]))
	}
	return m.neighbours
}

func (m *gruidMap) Cost(from, to gruid.Point) int {
	if from.X != to.X && from.Y != to.Y {
		return gruidDiagonal * m.costs[to.Y*m.width+to.X]
	}
	return gruidStraight * m.costs[to.Y*m.width+to.X]
}

func (m *gruidMap) Estimation(a, b gruid.Point) int {
	dx, dy := max(a.X-b.X, b.X-a.X), max(a.Y-b.Y, b.Y-a.Y)
	return 2 * (gruidStraight*max(dx, dy) + (m.diagonal-gruidStraight)*min(dx, dy))
}

func (m *gruidMap) costOf(cells []gruid.Point) float64 {
	if len(cells) == 0 {
		return math.Inf(1)
	}
	total := 0.0
	for i, p := range cells[1:] {
		length := 1.0
		if p.X != cells[i].X && p.Y != cells[i].Y {
			length = math.Sqrt2
		}
		total += length * float64(m.costs[p.Y*m.width+p.X])
	}
	return total / 2
}

func gruidAStar(c course) contender {
	m, finder := newGruidMap(c.grid)
	return contender{"gruid A*", func(i int) float64 {
		return m.costOf(finder.AstarPath(m, gruid.Point(c.queries[i][0]), gruid.Point(c.queries[i][1])))
	}}
}

// gruidJPS takes diagonals, if the grid has them, as EightSqueeze|UnitDiagonals does.
func gruidJPS(c course) contender {
	m, finder := newGruidMap(c.grid)
	diagonals := m.diagonal == gruidDiagonal
	bounds := finder.Range()
	passable := func(p gruid.Point) bool { return p.In(bounds) && m.costs[p.Y*m.width+p.X] != 0 }
	var cells []gruid.Point
	return contender{"gruid JPS", func(i int) float64 {
		cells = finder.JPSPath(cells[:0], gruid.Point(c.queries[i][0]), gruid.Point(c.queries[i][1]), passable, diagonals)
		if diagonals && len(cells) > 0 {
			return float64(len(cells) - 1)
		}
		return m.costOf(cells)
	}}
}

// gonumGraph keeps the cheapest of parallel edges, and no loops, as gonum needs.
func (r roads) gonumGraph() *simple.WeightedDirectedGraph {
	g := simple.NewWeightedDirectedGraph(0, math.Inf(1))
	for from, edges := range r.edges {
		for _, e := range edges {
			if cost, _ := g.Weight(int64(from), int64(e.To)); e.Cost < cost {
				g.SetWeightedEdge(simple.WeightedEdge{F: simple.Node(from), T: simple.Node(e.To), W: e.Cost})
			}
		}
	}
	return g
}

func gonumAStar(r roads, estimate func(a, b int) float64, queries [][2]int) contender {
	g := r.gonumGraph()
	h := func(a, b graph.Node) float64 { return estimate(int(a.ID()), int(b.ID())) }
	return contender{"gonum", func(i int) float64 {
		tree, _ := path.AStar(simple.Node(queries[i][0]), simple.Node(queries[i][1]), g, h)
		_, cost := tree.To(int64(queries[i][1]))
		return cost
	}}
}
