package apitest

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// edgesOfPaths returns the edges of each path of a matrix. It asks for the sums of powers of two, so that each bit is an edge.
func edgesOfPaths(s *astar.Searcher[int], edgeCount int, starts, goals []int) map[[2]int][]int {
	const bitsInASum = 50
	edges := map[[2]int][]int{}
	for first := 0; first < edgeCount; first += bitsInASum {
		_, sums, err := s.MatrixAlong(ctx, starts, goals, func(edge int) float64 {
			if edge < first || edge >= first+bitsInASum {
				return 0
			}
			return math.Ldexp(1, edge-first)
		})
		ok(err)
		for i, row := range sums {
			for j, sum := range row {
				for bit := 0; bit < bitsInASum && sum < inf; bit++ {
					if uint64(sum)>>bit&1 == 1 {
						edges[[2]int{i, j}] = append(edges[[2]int{i, j}], first+bit)
					}
				}
			}
		}
	}
	return edges
}

// checkMatrixAlong holds the edges of each sum to be a cheapest path with no loop, and nothing else.
func checkMatrixAlong(t *testing.T, random *rand.Rand, n *astar.Network[int], reference oracle.EdgesFunc[int]) {
	t.Helper()
	draw := func() (nodes []int) {
		for range random.IntN(7) {
			nodes = append(nodes, random.IntN(n.NodeCount()))
		}
		return nodes
	}
	starts, goals := draw(), draw()
	s := &astar.Searcher[int]{Graph: n, Plain: random.IntN(5) == 0, MaxCost: pick(random, []float64{0, 0, 0, 6})}
	costs, sums, err := s.MatrixAlong(ctx, starts, goals, func(int) float64 { return 1 })
	ok(err)
	if diff := cmp.Diff(must(s.Matrix(ctx, starts, goals)), costs); diff != "" {
		t.Fatal(diff)
	}
	edges := edgesOfPaths(s, n.EdgeCount(), starts, goals)
	for i, start := range starts {
		least := reference.Distances(start)
		for j, goal := range goals {
			if costs[i][j] == inf {
				if sums[i][j] != inf {
					t.Fatalf("from %d to %d there is no path, but the sum is %v", start, goal, sums[i][j])
				}
				continue
			}
			taken := edges[[2]int{i, j}]
			next := map[int]int{}
			for _, edge := range taken {
				from, e, _ := n.Edge(edge)
				next[from] = e.To
			}
			path := []int{start}
			for range taken {
				path = append(path, next[last(path)])
			}
			along, _ := n.EdgesAlong(path)
			slices.Sort(along)
			isPath := last(path) == goal && !repeats(path) && slices.Equal(along, taken)
			if !isPath || sums[i][j] != float64(len(taken)) || !near(reference.Sum(path), least[goal]) {
				t.Fatalf("from %d to %d the sum is of %v edges: %v, along %v", start, goal, sums[i][j], taken, path)
			}
		}
	}
}

func TestRandomMatrixAlong(t *testing.T) {
	t.Parallel()
	for seed := range trials(400) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := seeded(seed)
			palette := pick(random, append(palettes, []float64{0, 0, 0.1, 0.7, 1.3}, []float64{1e-30, 0.1, 0.7}))
			g := pick(random, []oracle.Lists{oracle.RandomLists(random), oracle.RandomStreets(random, 2+random.IntN(7), palette)})
			n := newNetworkWorld(g, palette, seed%4 > 0).network
			for range 3 {
				checkMatrixAlong(t, random, n, g.Oracle())
				rule, ruled := ruledLists(random, n)
				checkMatrixAlong(t, random, n.With(rule), ruled.Oracle())
				for range min(n.EdgeCount(), 3) {
					g.Reprice(n, random.IntN(n.EdgeCount()), pick(random, append(palette, inf)))
				}
			}
		})
	}
}

// With a search for each pair, or each start, the edges would be asked about again and again.
func TestMatrixAlongAsksAboutAnEdgeAFewTimes(t *testing.T) {
	t.Parallel()
	n := prepared(oracle.RandomLattice(seeded(1), 30).Network())
	stops := seeded(2).Perm(n.NodeCount())[:200]
	asked := 0
	s := astar.Searcher[int]{Graph: n, MaxExpanded: 1}
	_, _, err := s.MatrixAlong(ctx, stops, stops, func(int) float64 {
		asked++
		return 1
	})
	if err != nil || asked > 3*n.EdgeCount() {
		t.Errorf("%d questions about %d edges; %v", asked, n.EdgeCount(), err)
	}
}

func TestBadInputToMatrixAlong(t *testing.T) {
	t.Parallel()
	ends := []string{"farm", "town"}
	call := func(ctx context.Context, g astar.Graph[string], value func(int) float64) error {
		costs, sums, err := (&astar.Searcher[string]{Graph: g}).MatrixAlong(ctx, ends, ends, value)
		if err != nil && (costs != nil || sums != nil) {
			t.Errorf("%v comes with %v and %v", err, costs, sums)
		}
		return err
	}
	one := func(int) float64 { return 1 }
	n := new(astar.Network[string])
	ok(n.AddEdge("farm", "mill", 1))
	ok(n.AddEdge("mill", "town", 1))
	view := n.With(func(_ int, cost float64) float64 { return cost })
	for _, g := range []*astar.Network[string]{n, prepared(n), view} {
		wantError(t, call(ctx, g, nil), nil, "value function")
		wantError(t, call(ctx, g, func(edge int) float64 { return []float64{1, math.NaN()}[edge] }), astar.ErrInvalidCost, "edge 1 (mill to town) is NaN")
		wantError(t, call(ctx, g, func(edge int) float64 { return math.Inf(edge - 1) }), astar.ErrInvalidCost, "from farm to town")
		wantError(t, call(endsAfter(1), g, one), context.DeadlineExceeded)
		wantError(t, call(ctx, astar.GraphFunc[string](g.AppendEdges), one), nil, "needs a Network", "GraphFunc")
	}
	for _, g := range []*astar.Network[string]{n, prepared(n)} {
		wantError(t, call(ctx, g, func(int) float64 {
			ok(g.AddEdge("town", "farm", 1))
			return 1
		}), astar.ErrChanged)
	}
}
