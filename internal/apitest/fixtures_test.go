package apitest

import (
	"bytes"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

type reversible[N comparable] struct {
	oracle.EdgesFunc[N]
	back oracle.EdgesFunc[N]
}

func (r reversible[N]) AppendIncoming(dst []astar.Edge[N], to N) []astar.Edge[N] {
	return append(dst, r.back(to)...)
}

func identity(n int) int { return n }

var endless = astar.GraphFunc[int](func(dst []astar.Edge[int], n int) []astar.Edge[int] {
	return append(dst, astar.Edge[int]{To: n + 1, Cost: 1})
})

var palettes = [][]float64{{1}, {1}, {0.3}, {1, 2, 5}, {0.1, 1}, {0, 1}, {0}, {1e-4, 1, 1e4}, {1e-9, 1, 1, 1, 3, 1e12, 1e15}, {0.1, 0.2, 0.3}}

// portals adds an edge to the grid that it embeds.
type portals struct{ *astar.Grid }

func (g portals) AppendEdges(dst []astar.Edge[point], from point) []astar.Edge[point] {
	if from == pt(0, 1) {
		dst = append(dst, astar.Edge[point]{To: pt(4, 1), Cost: 0.5})
	}
	return g.Grid.AppendEdges(dst, from)
}

// streetPlan is a square of two-way streets, each block so many nodes long.
func streetPlan(blocks, blockLength int) *astar.Network[point] {
	network, random, side := new(astar.Network[point]), seeded(1), blocks*blockLength
	for line := 0; line <= side; line += blockLength {
		for along := range side {
			ok(network.AddTwoWay(pt(along, line), pt(along+1, line), 60+float64(random.IntN(10))))
			ok(network.AddTwoWay(pt(line, along), pt(line, along+1), 60+float64(random.IntN(10))))
		}
	}
	return network
}

func prepared[N comparable](n *astar.Network[N]) *astar.Network[N] {
	ok(n.Prepare(ctx, astar.PrepareOptions{}))
	return n
}

func savedPreparation[N comparable](n *astar.Network[N]) []byte {
	var file bytes.Buffer
	ok(n.WritePrepared(&file))
	return file.Bytes()
}

// engines returns a Searcher for each way of searching the same uniform grid.
func engines(m oracle.Model) map[string]*astar.Searcher[point] {
	g, network := m.Grid(), new(astar.Network[point])
	for _, p := range m.Cells() {
		ok(network.AddNode(p))
		for _, e := range m.Edges(p) {
			ok(network.AddEdge(p, e.To, e.Cost))
		}
	}
	own, width := astar.GraphFunc[point](g.AppendEdges), len(m.Costs[0])
	return map[string]*astar.Searcher[point]{
		"jump":              {Graph: g},
		"cells":             {Graph: g, Plain: true},
		"view":              {Graph: must(g.With(astar.Rules{Cost: func(_ point, c float64) float64 { return c }}))},
		"grid landmarks":    {Graph: g, Heuristic: must(g.Landmarks(ctx, astar.LandmarkOptions{Count: 2}))},
		"own":               {Graph: own, Heuristic: g},
		"dense":             {Graph: astar.Dense(own, width*len(m.Costs), func(p point) int { return p.Y*width + p.X }), Heuristic: g},
		"network":           {Graph: network, Heuristic: astar.Octile},
		"network landmarks": {Graph: network, Heuristic: must(network.Landmarks(ctx, astar.LandmarkOptions{Count: 2}))},
	}
}

var (
	maze               = oracle.MazeModel(seeded(4), 60, astar.Eight, 2)
	mazeStart, mazeEnd = pt(0, 0), pt(58, 58)
	mazeCost           = maze.Oracle().Distances(mazeStart)[mazeEnd]
)

// street runs east from (0,0), both ways at cost 1 a step.
func street(nodes int) *astar.Network[point] {
	network := new(astar.Network[point])
	for x := range nodes - 1 {
		ok(network.AddTwoWay(pt(x, 0), pt(x+1, 0), 1))
	}
	return network
}
