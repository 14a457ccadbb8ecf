package main

import (
	"context"
	"fmt"
	"math"

	"github.com/astar/astar"
)

func luxembourg() roads { return loadMETIS(dataPath("roads/luxembourg.osm")) }

func compareRoads() {
	r := luxembourg()
	network, pairs := r.network(), r.randomPairs(100)
	landmarks := must(network.Landmarks(ctx, astar.LandmarkOptions{}))
	peer := gonumAStar(r, r.distance, pairs)
	t := table{title: "Roads, 100 random pairs"}
	t.race("Luxembourg", answers(peer, len(pairs)), peer,
		search("Euclidean", network, astar.MetricOver(astar.Euclidean, r.position), pairs),
		search("landmarks", network, landmarks, pairs))
	t.finish()
}

func comparePreparation() {
	fmt.Printf("\nPreparing default landmarks\n%-20s%14s%14s%14s\n", "", "ms", "Dijkstra runs", "bytes a node")
	for _, c := range loadSuite(astar.Eight) {
		size := c.grid.Bounds().Size()
		reportPreparation(c.name, c.grid, c.queries[len(c.queries)-1][0], size.X*size.Y)
	}
	lux, bremen := luxembourg(), loadDIMACS(dataPath("roads/bremen_time.gr"), 0)
	reportPreparation("Luxembourg", lux.network(), 0, len(lux.edges))
	reportPreparation("Bremen", bremen.network(), 0, len(bremen.edges))
}

func reportPreparation[N comparable](name string, g landmarkable[N], start N, nodes int) {
	prepare := func() *astar.Landmarks[N] { return must(g.Landmarks(ctx, astar.LandmarkOptions{})) }
	s := astar.Searcher[N]{Graph: g}
	times := timeInTurns(func() { prepare() }, func() {
		if cost := costOf(s.Find(ctx, astar.Query[N]{Starts: []N{start}, IsGoal: func(N) bool { return false }})); !math.IsInf(cost, 1) {
			check(fmt.Errorf("%s: a flood found a goal", name))
		}
	})
	printRow(name, "%14.1f", []float64{times[0] / 1000, times[0] / times[1], retained(prepare) / float64(nodes)})
}

type landmarkable[N comparable] interface {
	astar.Graph[N]
	Landmarks(context.Context, astar.LandmarkOptions) (*astar.Landmarks[N], error)
}
