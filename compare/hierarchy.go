package main

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"

	"github.com/astar/astar"
)

// prepared returns a prepared copy of a network.
func prepared(n *astar.Network[int]) *astar.Network[int] {
	n = n.Clone()
	check(n.Prepare(ctx, astar.PrepareOptions{}))
	return n
}

func compareHierarchy() {
	compareOnRoads("Prepared networks; a flood is one search of the whole network", measureHierarchy)
}

// compareOnRoads prints a row for each figure, with a column for each network.
func compareOnRoads(title string, measure func(r roads, report func(label string, figure float64))) {
	fmt.Printf("\n%s\n%-36s%14s%14s%14s\n", title, "", "Luxembourg", "Bremen", "Moscow")
	var labels []string
	figures := map[string][]float64{}
	for _, load := range []func() roads{luxembourg, bremen, loadMoscow} {
		measure(load(), func(label string, figure float64) {
			if figures[label] = append(figures[label], figure); len(figures[label]) == 1 {
				labels = append(labels, label)
			}
		})
	}
	for _, label := range labels {
		printRow(fmt.Sprintf("%-36s", label), "%14.2f", figures[label])
	}
}

func measureHierarchy(r roads, report func(label string, figure float64)) {
	network, pairs := r.network(), r.randomPairs(100)
	ready := prepared(network)
	slow, fast := search("landmarks", network, must(network.Landmarks(ctx, astar.LandmarkOptions{})), pairs), search("prepared", ready, nil, pairs)
	fast.verify(answers(slow, len(pairs)))
	queries := func() { answers(fast, len(pairs)) }
	times := timeInTurns(func() { answers(slow, len(pairs)) }, queries, func() {
		var both sync.WaitGroup
		both.Go(queries)
		both.Go(queries)
		both.Wait()
	})
	report("Query with landmarks, µs", times[0]/100)
	report("Query, µs", times[1]/100)
	report("  faster than landmarks, ×", times[0]/times[1])
	report("Two goroutines, × throughput", 2*times[1]/times[2])

	var file bytes.Buffer
	check(ready.WritePrepared(&file))
	random, busy, unprepared := rand.New(rand.NewPCG(1, 1)), ready.Clone(), network.Clone()
	jam := func(edge int) {
		_, e, _ := network.Edge(edge)
		check(busy.SetEdgeCost(edge, e.Cost*(1+random.Float64())))
	}
	times = timeInTurns(flood(network, pairs[0][0]), func() { prepared(network) }, func() { check(unprepared.ReadPrepared(bytes.NewReader(file.Bytes()))) }, func() {
		for edge := range busy.EdgeCount() {
			jam(edge)
		}
		costOf(astar.Search(busy, pairs[0][0], pairs[0][1], nil))
	})
	report("Flood, ms", times[0]/1000)
	report("Prepare, floods", times[1]/times[0])
	report("ReadPrepared, floods", times[2]/times[0])
	report("Change every edge, query, floods", times[3]/times[0])
	report("Bytes a node more", (retained(func() *astar.Network[int] { return prepared(network) })-retained(network.Clone))/float64(len(r.edges)))

	var starts, goals []int
	for _, pair := range pairs {
		starts, goals = append(starts, pair[0]), append(goals, pair[1])
	}
	s := astar.Searcher[int]{Graph: ready}
	times = timeInTurns(queries, func() {
		for _, pair := range pairs {
			jam(random.IntN(busy.EdgeCount()))
			costOf(astar.Search(busy, pair[0], pair[1], nil))
		}
	}, func() { must(s.Matrix(ctx, starts, goals)) })
	report("Change one edge, query, queries", times[1]/times[0])
	report("100×100 matrix, queries", 100*times[2]/times[0])

	// The town is 20 of the 1,000 nodes nearest to one.
	s.Graph = network
	var town []int
	for node := range must(s.FieldFrom(ctx, math.Inf(1), pairs[0][0])).All() {
		if town = append(town, node); len(town) == 1000 {
			break
		}
	}
	random.Shuffle(len(town), func(i, j int) { town[i], town[j] = town[j], town[i] })
	times = timeInTurns(func() { must(s.Matrix(ctx, town[:20], town[:20])) }, func() { must(s.FieldFrom(ctx, math.Inf(1), town[0])) })
	report("Unprepared town matrix, × fields", 20*times[1]/times[0])
}
