package main

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/astar/astar"
)

// compareDispatch times what a delivery planner asks of a prepared network.
func compareDispatch() {
	compareOnRoads("Dispatch on prepared networks", func(r roads, report func(label string, figure float64)) {
		network := prepared(r.network())
		for _, stops := range []int{1, 10, 100, 1000} {
			report(fmt.Sprintf("MatrixAlong of %d, × Matrix", stops), timeMatrixAlong(r, network, stops))
		}
		report("  of 10, unprepared", timeMatrixAlong(r, r.network(), 10))
		timeAlternativesOnViews(r, network, report)
	})
}

func timeMatrixAlong(r roads, network *astar.Network[int], stops int) float64 {
	var starts, goals []int
	for _, pair := range r.randomPairs(stops) {
		starts = append(starts, pair[0])
		goals = append(goals, pair[1])
	}
	// A height that each edge climbs, and a share of its cost, give the same sum on paths that tie.
	height := func(node int) float64 { return float64(node * 7919 % 1000) }
	values := make([]float64, network.EdgeCount())
	for edge := range values {
		from, e, _ := network.Edge(edge)
		values[edge] = height(e.To) - height(from) + e.Cost/2
	}
	s := astar.Searcher[int]{Graph: network}
	along := func() [][]float64 {
		_, sums, err := s.MatrixAlong(ctx, starts, goals, func(edge int) float64 { return values[edge] })
		check(err)
		return sums
	}
	for i, row := range along() {
		for j := i % 10; j < len(row); j += 1 + len(row)/20 {
			want := wall
			if path, err := s.Search(ctx, starts[i], goals[j]); err == nil {
				want = 0
				for _, edge := range must(network.EdgesAlong(path.Nodes)) {
					want += values[edge]
				}
			}
			if row[j] != want && !(math.Abs(row[j]-want) < 1e-6) {
				log.Fatalf("from %d to %d the sum is %v, not %v", starts[i], goals[j], row[j], want)
			}
		}
	}
	return ratio(func() { along() }, func() { must(s.Matrix(ctx, starts, goals)) })
}

// timeAlternativesOnViews also counts the routes, beside those of a search of the whole area.
func timeAlternativesOnViews(r roads, network *astar.Network[int], report func(label string, figure float64)) {
	pairs := slices.DeleteFunc(r.randomPairs(60), func(pair [2]int) bool { return network.Estimate(pair[0], pair[1]) == wall })[:30]
	random := rand.New(rand.NewPCG(3, 3))
	closed := make([]int, len(pairs))
	for i, pair := range pairs {
		edges := must(network.EdgesAlong(must(astar.Search(network, pair[0], pair[1], nil)).Nodes))
		closed[i] = edges[random.IntN(len(edges))]
	}
	traffic := make([]float64, network.EdgeCount())
	for edge := range traffic {
		traffic[edge] = 1 + 0.3*random.Float64()
	}
	countRoutes := func(ruleFor func(query int) edgeRule, plain bool) (routes float64) {
		for i, pair := range pairs {
			s := astar.Searcher[int]{Graph: network.With(ruleFor(i)), Plain: plain}
			paths, _ := s.Alternatives(ctx, astar.Query[int]{Starts: pair[:1], Goals: pair[1:]}, astar.AlternativeOptions{})
			routes += float64(len(paths)) / float64(len(pairs))
		}
		return routes
	}
	noRule := func(int) edgeRule { return nil }
	report("Alternatives, ms", timeInTurns(func() { countRoutes(noRule, false) })[0]/1000/float64(len(pairs)))
	for _, c := range []struct {
		label   string
		ruleFor func(query int) edgeRule
	}{
		{"routes untouched", func(int) edgeRule { return closing(-1) }},
		{"one edge closed", func(i int) edgeRule { return closing(closed[i]) }},
		{"all up to 1.3×", func(int) edgeRule { return multiplying(traffic) }},
	} {
		report("  "+c.label+", × that", ratio(func() { countRoutes(c.ruleFor, false) }, func() { countRoutes(noRule, false) }))
		report("  "+c.label+", routes", countRoutes(c.ruleFor, false))
		report("  "+c.label+", routes by Plain", countRoutes(c.ruleFor, true))
	}
}
