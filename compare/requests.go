package main

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/astar/astar"
)

type edgeRule = func(edge int, cost float64) float64

func closing(closed int) edgeRule {
	return func(edge int, cost float64) float64 {
		if edge == closed {
			return wall
		}
		return cost
	}
}

func multiplying(factors []float64) edgeRule {
	return func(edge int, cost float64) float64 { return cost * factors[edge] }
}

// wrapped is a network under a rule as a graph of your own, written for speed.
func (r roads) wrapped(firstEdge []int, rule edgeRule) astar.Graph[int] {
	return astar.Dense(astar.GraphFunc[int](func(dst []astar.Edge[int], from int) []astar.Edge[int] {
		for i, e := range r.edges[from] {
			dst = append(dst, astar.Edge[int]{To: e.To, Cost: rule(firstEdge[from]+i, e.Cost)})
		}
		return dst
	}), len(r.edges), func(n int) int { return n })
}

// compareRequests times a rule for each request, and the calls that give several routes.
func compareRequests() {
	for i, load := range []func() roads{luxembourg, loadMoscow} {
		r, name := load(), []string{"Luxembourg", "Moscow"}[i]
		network, pairs := prepared(r.network()), r.randomPairs(100)
		// A wrapper floods the network when there is no route, which would flatter the rest.
		joined := slices.DeleteFunc(slices.Clone(pairs), func(pair [2]int) bool { return network.Estimate(pair[0], pair[1]) == wall })
		timeRules(name, r, network, joined[:30])
		timeSeveralRoutes(name, network, pairs)
	}
}

func timeRules(name string, r roads, network *astar.Network[int], pairs [][2]int) {
	firstEdge := make([]int, len(r.edges)+1)
	for from, edges := range r.edges {
		firstEdge[from+1] = firstEdge[from] + len(edges)
	}
	random := rand.New(rand.NewPCG(12, 12))
	jams, traffic := make([]float64, network.EdgeCount()), make([]float64, network.EdgeCount())
	for edge := range jams {
		jams[edge] = 1
		if random.IntN(50) == 0 {
			jams[edge] = 5
		}
		traffic[edge] = 1 + 0.3*random.Float64()
	}
	middles := make([]int, len(pairs)) // an edge of each best route
	for i, pair := range pairs {
		path, _ := astar.Search(network, pair[0], pair[1], nil)
		if edges := must(network.EdgesAlong(path.Nodes)); len(edges) > 0 {
			middles[i] = edges[len(edges)/2]
		}
	}
	landmarks := must(network.Landmarks(ctx, astar.LandmarkOptions{}))
	fmt.Printf("\n%s under a rule (µs per query)\n%-20s%14s%14s%14s%14s%14s\n", name, "", "no rule", "wrapper", "With", "× no rule", "faster, ×")
	idle := closing(-1)
	for _, c := range []struct {
		label   string
		ruleFor func(query int) edgeRule
	}{
		{"route untouched", func(int) edgeRule { return idle }},
		{"one edge closed", func(i int) edgeRule { return closing(middles[i]) }},
		{"2% cost 5×", func(int) edgeRule { return multiplying(jams) }},
		{"all up to 1.3×", func(int) edgeRule { return multiplying(traffic) }},
	} {
		wrapper := contender{"wrapper", func(i int) float64 {
			return costOf(astar.Search(r.wrapped(firstEdge, c.ruleFor(i)), pairs[i][0], pairs[i][1], landmarks))
		}}
		view := contender{"With", func(i int) float64 {
			return costOf(astar.Search(network.With(c.ruleFor(i)), pairs[i][0], pairs[i][1], nil))
		}}
		want := make([]float64, len(pairs))
		for i, pair := range pairs {
			edges := r.wrapped(firstEdge, c.ruleFor(i)).AppendEdges
			_, want[i] = textbook(edges, func(int, int) float64 { return 0 }, pair[0], pair[1])
		}
		wrapper.verify(want)
		view.verify(want)
		t := timeQueries(len(pairs), []contender{search("no rule", network, nil, pairs), wrapper, view})
		printRow(c.label, "%14.1f", append(t, t[2]/t[0], t[1]/t[2]))
	}
	fmt.Printf("A query that its rule leaves alone makes %v allocations\n", testing.AllocsPerRun(10, func() {
		costOf(astar.Search(network.With(idle), pairs[0][0], pairs[0][1], nil))
	}))
}

func timeSeveralRoutes(name string, network *astar.Network[int], pairs [][2]int) {
	s := astar.Searcher[int]{Graph: network}
	alternatives := func(i int) []astar.Path[int] {
		paths, _ := s.Alternatives(ctx, astar.Query[int]{Starts: pairs[i][:1], Goals: pairs[i][1:]}, astar.AlternativeOptions{})
		return paths
	}
	var withAtLeast [4]float64
	for i := range pairs {
		for count, path := range alternatives(i) {
			withAtLeast[count+1]++
			sum := 0.0
			for _, edge := range must(network.EdgesAlong(path.Nodes)) {
				_, e, _ := network.Edge(edge)
				sum += e.Cost
			}
			if math.Abs(sum-path.Cost) > 1e-9*sum {
				log.Fatalf("a route of query %d costs %v, not %v", i, sum, path.Cost)
			}
		}
	}
	t := timeQueries(len(pairs), []contender{
		search("Search", network, nil, pairs),
		{"Alternatives", func(i int) float64 { return float64(len(alternatives(i))) }},
		{"Paths", func(i int) float64 {
			for path, err := range s.Paths(ctx, pairs[i][0], pairs[i][1]) {
				return costOf(path, err)
			}
			return wall
		}},
	})
	fmt.Printf("%s: Alternatives finds a second route for %.0f%% of pairs and a third for %.0f%%, in %.0f queries\n",
		name, 100*withAtLeast[2]/withAtLeast[1], 100*withAtLeast[3]/withAtLeast[1], t[1]/t[0])
	fmt.Printf("%s: the first of Paths takes %.1f queries\n", name, t[2]/t[0])
}
