package main

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/astar/astar"
)

func compareRoads() {
	r := luxembourg()
	network, pairs := r.network(), r.randomPairs(100)
	landmarks := must(network.Landmarks(ctx, astar.LandmarkOptions{}))
	peer := gonumAStar(r, r.distance, pairs)
	t := table{title: "Roads, 100 random pairs"}
	t.race("Luxembourg", answers(peer, len(pairs)), peer,
		search("Euclidean", network, astar.MetricOver(astar.Euclidean, r.position), pairs),
		search("landmarks", network, landmarks, pairs), search("prepared", prepared(network), nil, pairs))
	t.finish()
}

func comparePreparation() {
	fmt.Printf("\nPreparing default landmarks\n%-20s%14s%14s%14s\n", "", "ms", "Dijkstra runs", "bytes a node")
	for _, c := range loadSuite(astar.Eight) {
		size := c.grid.Bounds().Size()
		reportPreparation(c.name, c.grid, c.queries[len(c.queries)-1][0], size.X*size.Y)
	}
	lux, city := luxembourg(), bremen()
	reportPreparation("Luxembourg", lux.network(), 0, len(lux.edges))
	reportPreparation("Bremen", city.network(), 0, len(city.edges))
}

func reportPreparation[N comparable](name string, g landmarkable[N], start N, nodes int) {
	prepare := func() *astar.Landmarks[N] { return must(g.Landmarks(ctx, astar.LandmarkOptions{})) }
	times := timeInTurns(func() { prepare() }, flood(g, start))
	printRow(name, "%14.1f", []float64{times[0] / 1000, times[0] / times[1], retained(prepare) / float64(nodes)})
}

type landmarkable[N comparable] interface {
	astar.Graph[N]
	Landmarks(context.Context, astar.LandmarkOptions) (*astar.Landmarks[N], error)
}

// flood returns a search of all that start can reach, the unit of long jobs.
func flood[N comparable](g astar.Graph[N], start N) func() {
	s := astar.Searcher[N]{Graph: g, Plain: true}
	return func() {
		if cost := costOf(s.Find(ctx, astar.Query[N]{Starts: []N{start}, IsGoal: func(N) bool { return false }})); !math.IsInf(cost, 1) {
			log.Fatal("a flood found a goal")
		}
	}
}
