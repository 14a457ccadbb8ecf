package apitest

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// ruledLists returns a random rule for a network's edges, and its lists under that rule.
func ruledLists(random *rand.Rand, n *astar.Network[int]) (func(int, float64) float64, oracle.Lists) {
	extra := make([]float64, n.EdgeCount())
	g := make(oracle.Lists, n.NodeCount())
	share := pick(random, []int{1, 3, 30})
	for from := range n.Nodes() {
		for edge := range n.EdgesFrom(from) {
			if random.IntN(share) == 0 {
				extra[edge] = pick(random, []float64{0.25, 2, 2, inf})
			}
			if _, e, _ := n.Edge(edge); e.Cost+extra[edge] < inf {
				g[from] = append(g[from], astar.Edge[int]{To: e.To, Cost: e.Cost + extra[edge]})
			}
		}
	}
	return func(edge int, cost float64) float64 { return cost + extra[edge] }, g
}

func TestNetworkViews(t *testing.T) {
	t.Parallel()
	var searcher astar.Searcher[int]
	for seed := range trials(200) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := seeded(seed)
			palette := pick(random, palettes)
			w := newNetworkWorld(pick(random, []oracle.Lists{oracle.RandomLists(random), oracle.RandomStreets(random, 2+random.IntN(6), palette)}), palette, seed%4 > 0)
			landmarks := must(w.network.Landmarks(ctx, astar.LandmarkOptions{Count: 2}))
			for range 5 {
				w.change(random) // which may leave a clone, for the landmarks to serve
				rule, g := ruledLists(random, w.network)
				view := w.network.With(func(_ int, cost float64) float64 { return cost }).With(rule)
				s := listsSubject(g, pick(random, []*astar.Network[int]{view, view.Clone()}), landmarks, alongALine)
				s.twin = func() astar.Graph[int] { return w.rebuild().With(rule) }
				s.checkEdges(t, pick(random, s.starts))
				s.checkOnePair(t, random)
				s.checkRandomQuery(t, random, &searcher)
				s.checkRandomField(t, random, &searcher)
				s.checkRandomMatrix(t, random)
				s.checkRandomNearest(t, random)

				from, bare := pick(random, s.starts), oracle.EdgesOf(w.network)
				for range 6 {
					goal := pick(random, s.starts)
					want := oracle.CostIn(bare.Distances(from), goal)
					if got := view.Estimate(from, goal); !near(got, want) && (got != 0 || view.Prepared()) {
						t.Fatalf("the estimate from %v to %v is %v, want %v", from, goal, got, want)
					}
				}
			}
		})
	}
}

func TestNetworkViewCases(t *testing.T) {
	t.Parallel()
	var n astar.Network[string]
	ok(errors.Join(n.AddEdge("A", "B", 1), n.AddEdge("A", "B", 5)))
	view := n.With(func(edge int, cost float64) float64 { return map[int]float64{0: inf, 1: cost}[edge] })
	if edges := must(view.EdgesAlong([]string{"A", "B"})); edges[0] != 1 || view.EdgeCount() != 2 || n.With(nil) != &n {
		t.Errorf("the route takes edge %d", edges[0])
	}
	for call, err := range map[string]error{
		"AddNode": view.AddNode("C"), "AddEdge": view.AddEdge("A", "C", 1), "SetCost": view.SetCost("A", "B", 2),
		"SetEdgeCost": view.SetEdgeCost(0, 2), "Prepare": view.Prepare(ctx, astar.PrepareOptions{}),
		"WritePrepared": view.WritePrepared(io.Discard), "ReadPrepared": view.ReadPrepared(strings.NewReader("")),
	} {
		wantError(t, err, nil, call, "view")
	}
	for range 2 {
		for _, bad := range []float64{0.5, math.NaN()} {
			view := n.With(func(int, float64) float64 { return bad })
			wantError(t, errorOf(astar.Search(view, "A", "B", nil)), astar.ErrInvalidCost, "edge 0", "A to B")
			wantError(t, errorOf(view.With(func(_ int, cost float64) float64 { return cost }).EdgesAlong([]string{"A", "B"})), astar.ErrInvalidCost, "edge 0")
		}
		ok(n.Prepare(ctx, astar.PrepareOptions{}))
	}
}

func TestTheHierarchyGuidesWhatItCannotAnswer(t *testing.T) {
	t.Parallel()
	n := newNetworkWorld(oracle.RandomLattice(seeded(1), 70), nil, true).network
	best := must(astar.Search(n, 0, 4899, nil))
	closed := must(n.EdgesAlong(best.Nodes))[60]
	for edge, most := range map[int]int{-1: 2, closed: 600} {
		view := n.With(func(e int, cost float64) float64 { return map[bool]float64{true: inf, false: cost}[e == edge] })
		if path := must(astar.Search(view, 0, 4899, nil)); path.Expanded > most {
			t.Errorf("with edge %d closed, %d expansions", edge, path.Expanded)
		}
	}
	count := 0
	for path, err := range (&astar.Searcher[int]{Graph: n}).Paths(ctx, 0, 4899) {
		if count++; must(path, err).Expanded > 600 {
			t.Errorf("path %d takes %d expansions", count, path.Expanded)
		}
		if count == 3 {
			break
		}
	}
	if path := must(astar.Search(astar.GraphFunc[int](n.AppendEdges), 0, 4899, n)); !near(path.Cost, best.Cost) || path.Expanded > 600 {
		t.Errorf("a wrapper finds %v after %d expansions", path.Cost, path.Expanded)
	}

	landmarks, clone := must(n.Landmarks(ctx, astar.LandmarkOptions{})), n.Clone()
	ok(clone.SetEdgeCost(closed, 99))
	if path := must((&astar.Searcher[int]{Graph: clone, Heuristic: landmarks, Plain: true}).Search(ctx, 0, 4899)); path.Expanded > 2000 {
		t.Errorf("landmarks on a clone leave %d expansions", path.Expanded)
	}
}
