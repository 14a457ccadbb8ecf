package apitest

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// The cases here are kinds of fault reported against other A* libraries.

// graphsOf reads edges written "S>A 5, A>G 1" into every kind of graph that
// will hold them.
func graphsOf(text string) map[string]astar.Graph[byte] {
	edges, network := map[byte][]astar.Edge[byte]{}, new(astar.Network[byte])
	valid := network.AddEdge('G', 'G', 0) == nil
	for edge := range strings.SplitSeq(text, ", ") {
		cost := must(strconv.ParseFloat(edge[4:], 64))
		edges[edge[0]] = append(edges[edge[0]], astar.Edge[byte]{To: edge[2], Cost: cost})
		valid = network.AddEdge(edge[0], edge[2], cost) == nil && valid
	}
	own := oracle.EdgesFunc[byte](func(n byte) []astar.Edge[byte] { return edges[n] })
	graphs := map[string]astar.Graph[byte]{"own": own, "dense": astar.Dense(own, 256, func(n byte) int { return int(n) })}
	if valid {
		graphs["network"] = network
	}
	return graphs
}

func TestGraphCases(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		reason, edges string
		h             map[byte]float64
		nodes         string
		cost          float64
		err           error
	}{
		{"closed nodes are reopened", "S>A 5, S>B 2, B>A 1, A>G 6", map[byte]float64{'B': 7}, "SBAG", 9, nil},
		{"the goal is not taken when first seen", "S>G 9, S>A 2, A>G 3", nil, "SAG", 5, nil},
		{"keys decrease", "S>A 10, S>B 1, S>G 5, B>A 1, A>G 1", nil, "SBAG", 3, nil},
		{"the cheapest parallel edge wins", "S>G 3, S>G 8", nil, "SG", 3, nil},
		{"and in the other order", "S>G 8, S>G 3", nil, "SG", 3, nil},
		{"ties go to the node nearer the goal", "S>B 2, S>A 1, S>C 1, A>G 2, B>G 1, C>G 2", map[byte]float64{'A': 2, 'B': 1, 'C': 2}, "SBG", 3, nil},
		{"a small gain is not rounding", "S>G 10000000001, S>A 1, A>G 9999999999", nil, "SAG", 1e10, nil},
		{"negative cost", "S>G -1", nil, "", 0, astar.ErrInvalidCost},
		{"NaN cost", "S>G NaN", nil, "", 0, astar.ErrInvalidCost},
		{"negative cost into a closed node", "S>A 1, A>S -1, A>G 1", nil, "", 0, astar.ErrInvalidCost},
		{"NaN cost into a closed node", "S>A 1, A>S NaN, A>G 1", nil, "", 0, astar.ErrInvalidCost},
		{"NaN estimate", "S>A 1, A>G 1", map[byte]float64{'A': math.NaN()}, "", 0, astar.ErrInvalidCost},
		{"negative estimate at the start", "S>G 1", map[byte]float64{'S': -1}, "", 0, astar.ErrInvalidCost},
		{"an infinite edge is absent", "S>G +Inf", nil, "", 0, astar.ErrNoPath},
		{"an infinite estimate prunes", "S>A 1, A>G 1, S>G 7", map[byte]float64{'A': inf}, "SG", 7, nil},
		{"the total overflows", "S>A 1e308, A>G 1e308", nil, "", 0, astar.ErrInvalidCost},
		{"an overflow off the path is harmless", "S>A 1e308, A>B 1e308, S>G 1.5e308", nil, "SG", 1.5e308, nil},
	} {
		for kind, g := range graphsOf(c.edges) {
			t.Run(c.reason+"/"+kind, func(t *testing.T) {
				var h astar.HeuristicFunc[byte]
				if c.h != nil {
					h = func(n, _ byte) float64 { return c.h[n] }
				}
				path, err := astar.Search(g, 'S', 'G', h)
				if c.err != nil {
					wantError(t, err, c.err)
				} else if err != nil {
					t.Fatal(err)
				}
				if string(path.Nodes) != c.nodes || path.Cost != c.cost {
					t.Errorf("path %s at %v, want %s at %v", path.Nodes, path.Cost, c.nodes, c.cost)
				}
			})
		}
	}
}

func TestStartIsTheGoal(t *testing.T) {
	t.Parallel()
	for kind, g := range graphsOf("S>A 1, A>S 1") {
		if diff := cmp.Diff(astar.Path[byte]{Nodes: []byte("S")}, must(astar.Search(g, 'S', 'S', nil))); diff != "" {
			t.Error(kind, diff)
		}
	}
}

func TestEndlessGraph(t *testing.T) {
	t.Parallel()
	s := astar.Searcher[int]{Graph: endless, MaxNodes: 1000}
	wantError(t, errorOf(s.Search(ctx, 0, -1)), astar.ErrLimit, "MaxNodes is 1000")
}

func TestRandomGraphs(t *testing.T) {
	t.Parallel()
	var searcher astar.Searcher[int]
	for seed := range trials(1500) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := seeded(seed)
			g := oracle.RandomLists(random)
			own, network := reversible[int]{g.Oracle(), g.Oracle().Reversed(g.Nodes())}, g.Network()
			landmarks := must(network.Landmarks(ctx, astar.LandmarkOptions{Count: random.IntN(4)}))
			// These positions have nothing to do with the costs.
			metric := astar.MetricOver(pick(random, metrics), func(n int) (x, y int) { return 100 * n, n * n % 7 })
			for _, s := range []subject[int]{
				listsSubject(g, own, landmarks, must(network.Scaled(metric))), listsSubject(g, astar.Dense(own, len(g), identity)), listsSubject(g, network, landmarks, metric),
			} {
				for range 6 {
					s.checkRandomQuery(t, random, &searcher)
				}
				s.checkRandomField(t, random, &searcher)
				s.checkRandomMatrix(t, random)
				s.checkRandomNearest(t, random)
			}
		})
	}
}
