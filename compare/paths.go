package main

import (
	"math"

	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/astar/astar"
)

// tenBest returns, for astar and for gonum, the sum of the ten best paths' costs.
func tenBest(r roads, pairs [][2]int) (ours, theirs contender) {
	s, peer := astar.Searcher[int]{Graph: r.network()}, r.gonumGraph()
	ours = contender{"Paths", func(i int) float64 { return sumOfTen(&s, pairs[i][0], pairs[i][1]) }}
	return ours, contender{"gonum Yen", func(i int) (total float64) {
		for _, nodes := range path.YenKShortestPaths(peer, 10, math.Inf(1), simple.Node(pairs[i][0]), simple.Node(pairs[i][1])) {
			for j := range nodes[1:] {
				cost, _ := peer.Weight(nodes[j].ID(), nodes[j+1].ID())
				total += cost
			}
		}
		return total
	}}
}

func comparePaths() {
	r := rome()
	ours, theirs := tenBest(r, r.randomPairs(20))
	t := table{title: "The ten best paths, 20 random pairs"}
	t.race("Rome", answers(ours, 20), theirs, ours)
	t.finish()

	// With no heuristic, a plain search explores the same nodes.
	t = table{title: "AllCheapest, with no heuristic", slowdown: true}
	all := func(name string, s *astar.Searcher[astar.Point], queries [][2]astar.Point) {
		t.time(name, len(queries), contender{"Plain", func(i int) float64 { return costOf(s.Search(ctx, queries[i][0], queries[i][1])) }},
			contender{"AllCheapest", func(i int) float64 { return must(s.AllCheapest(ctx, queries[i][0], queries[i][1])).Cost() }})
	}
	empty, corners := must(astar.NewGrid(500, 500, astar.Four)), [][2]astar.Point{{{}, astar.Pt(499, 499)}}
	c := loadSuite(astar.Eight)[0]
	all("empty 500×500", &astar.Searcher[astar.Point]{Graph: empty, Heuristic: astar.Zero, Plain: true}, corners)
	all("as a GraphFunc", &astar.Searcher[astar.Point]{Graph: astar.GraphFunc[astar.Point](empty.AppendEdges)}, corners)
	all(c.name, &astar.Searcher[astar.Point]{Graph: c.grid, Heuristic: astar.Zero, Plain: true}, c.queries)
	t.finish()
}

func sumOfTen(s *astar.Searcher[int], start, goal int) (total float64) {
	count := 0
	for p, err := range s.Paths(ctx, start, goal) {
		if total, count = total+costOf(p, err), count+1; count == 10 {
			break
		}
	}
	return total
}
