package astar_test

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/astar/astar"
)

func prepared[N comparable](n *astar.Network[N]) *astar.Network[N] {
	ok(n.Prepare(ctx, astar.PrepareOptions{}))
	return n
}

func savedPreparation[N comparable](n *astar.Network[N]) []byte {
	var file bytes.Buffer
	ok(n.WritePrepared(&file))
	return file.Bytes()
}

// randomStreets is a street plan with bends, one-way streets and a few gaps.
func randomStreets(random *rand.Rand, side int, palette []float64) lists {
	g := make(lists, side*side)
	for a := range side * side {
		for _, b := range []int{a + 1, a + side} {
			if b >= side*side || b == a+1 && b%side == 0 || random.IntN(8) == 0 {
				continue
			}
			from, twoWay := a, random.IntN(6) > 0
			for bends := pick(random, []int{0, 0, 1, 3}); from != b; bends-- {
				to := b
				if bends > 0 {
					to, g = len(g), append(g, nil)
				}
				if g[from] = append(g[from], astar.Edge[int]{To: to, Cost: pick(random, palette)}); twoWay {
					g[to] = append(g[to], astar.Edge[int]{To: from, Cost: pick(random, palette)})
				}
				from = to
			}
		}
	}
	return g
}

// randomLattice is a square of two-way streets that cost from 10 to 19.
func randomLattice(random *rand.Rand, side int) lists {
	g := make(lists, side*side)
	for a := range g {
		for _, b := range []int{a - side, a - 1, a + 1, a + side} {
			if b >= 0 && b < len(g) && (a/side == b/side || a%side == b%side) {
				g[a] = append(g[a], astar.Edge[int]{To: b, Cost: float64(10 + random.IntN(10))})
			}
		}
	}
	return g
}

// reprice edits a graph and its network alike. Edges are numbered list by list.
func (g lists) reprice(network *astar.Network[int], edge int, cost float64) {
	ok(network.SetEdgeCost(edge, cost))
	for _, edges := range g {
		if edge < len(edges) {
			edges[edge].Cost = cost
			return
		}
		edge -= len(edges)
	}
}

func TestPreparedNetworkUnderTraffic(t *testing.T) {
	var searcher astar.Searcher[int]
	for seed := range trials(300) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random, palette := seeded(seed), append(palettes[seed%len(palettes)], inf, 2, 2)
			g := randomLists(random)
			if seed%3 == 0 {
				g = randomStreets(random, 2+random.IntN(8), palette[:len(palette)-3])
			}
			network := prepared(g.network())
			for range 6 {
				for i := pick(random, []int{1, 1, 3, 50}); i > 0 && network.EdgeCount() > 0; i-- {
					g.reprice(network, random.IntN(network.EdgeCount()), pick(random, palette))
				}
				if random.IntN(4) == 0 {
					network = network.Clone()
				}
				reloaded := g.network()
				ok(reloaded.ReadPrepared(bytes.NewReader(savedPreparation(network))))
				start, oracle := random.IntN(len(g)), g.oracle()
				truth := oracle.distances(start)
				for range 10 {
					goal := random.IntN(len(g))
					path := wantCheapest(t, oracle, &astar.Searcher[int]{Graph: network}, start, goal, costIn(truth, goal))
					fresh, _ := astar.Search(reloaded, start, goal, nil)
					if !slices.Equal(path.Nodes, fresh.Nodes) || path.Expanded > 2 || len(slices.Compact(slices.Sorted(slices.Values(path.Nodes)))) != len(path.Nodes) {
						t.Fatalf("repaired: %v; made afresh: %v", path, fresh)
					}
				}
				g.subject(network, astar.MetricOver(astar.Euclidean, func(n int) (x, y int) { return n, n % 3 })).checkRandomQuery(t, random, &searcher)
				g.subject(network).checkRandomMatrix(t, random)
			}
		})
	}
}

func TestRoadCases(t *testing.T) {
	for _, c := range []struct {
		edges, nodes string
		cost         float64
	}{
		{"S>B 1, B>S 1, B>G 1, G>B 1, B>B 0", "SBG", 2},
		{"S>B 1.0009, B>G 1.0009, S>G 2.0015", "SG", 2.0015},
		{"S>G 27.9, S>G 6.5", "SG", 6.5},
		{"S>A 1e308, A>B 1e308, S>G 1.5e308", "SG", 1.5e308},
	} {
		if path := must(astar.Search(prepared(graphsOf(c.edges)["network"].(*astar.Network[byte])), 'S', 'G', nil)); string(path.Nodes) != c.nodes || path.Cost != c.cost {
			t.Errorf("%s: %s at %v", c.edges, path.Nodes, path.Cost)
		}
	}
	wantError(t, errorOf(astar.Search(prepared(graphsOf("S>A 1e308, A>G 1e308")["network"].(*astar.Network[byte])), 'S', 'G', nil)), astar.ErrInvalidCost, "overflows")

	diamond := prepared(graphsOf("S>A 1, S>B 1, A>G 1, B>G 1")["network"].(*astar.Network[byte]))
	first := must(astar.Search(diamond, 'S', 'G', nil)).Nodes
	ok(diamond.SetCost(first[1], 'G', 5))
	detour := must(astar.Search(diamond, 'S', 'G', nil)).Nodes
	ok(diamond.SetCost(first[1], 'G', 1))
	if again := must(astar.Search(diamond, 'S', 'G', nil)).Nodes; detour[1] == first[1] || again[1] != first[1] {
		t.Errorf("the routes are %s, %s and %s", first, detour, again)
	}
}

func TestPreparationEndsWithANewEdge(t *testing.T) {
	network := prepared(street(9))
	clone := network.Clone()
	ok(network.AddNode(pt(0, 5)))
	wantError(t, errorOf(astar.Search(network, pt(0, 0), pt(0, 5), nil)), astar.ErrNoPath)
	ok(network.Clone().ReadPrepared(bytes.NewReader(savedPreparation(network))))
	if !network.Prepared() || must(astar.Search(network, pt(0, 5), pt(0, 5), nil)).Cost != 0 {
		t.Error("a new node spoiled the preparation")
	}
	ok(network.AddEdge(pt(0, 0), pt(8, 0), 1))
	if network.Prepared() || !clone.Prepared() || must(astar.Search(network, pt(0, 0), pt(8, 0), nil)).Cost != 1 || must(astar.Search(clone, pt(0, 0), pt(8, 0), nil)).Cost != 8 {
		t.Error("a new edge did not end just its own network's preparation")
	}
}

func TestPrepareReportsAndCanBeCancelled(t *testing.T) {
	files := map[string]bool{}
	for _, cores := range []int{1, 5} {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		network, latest, goal := streetPlan(30, 2), 0, -1
		ok(network.Prepare(ctx, astar.PrepareOptions{Progress: func(done, total int) {
			if done <= latest || done > total {
				t.Errorf("progress %d of %d after %d", done, total, latest)
			}
			latest, goal = done, total
		}}))
		if files[string(savedPreparation(network))] = true; latest != goal || len(files) != 1 {
			t.Errorf("%d cores: progress ended at %d of %d, or the order differs", cores, latest, goal)
		}
	}
	for _, asks := range []int{0, 1, 3, 9} {
		network := streetPlan(30, 2)
		if wantError(t, network.Prepare(endsAfter(asks), astar.PrepareOptions{}), context.DeadlineExceeded); network.Prepared() {
			t.Error("a cancelled preparation is in use")
		}
	}
	var none context.Context
	wantError(t, street(2).Prepare(none, astar.PrepareOptions{}), nil, "context")
	wantError(t, (*astar.Network[int])(nil).Prepare(ctx, astar.PrepareOptions{}), nil, "nil")
	if !prepared(new(astar.Network[int])).Prepared() {
		t.Error("an empty network cannot be prepared")
	}
}

func TestConcurrentSearchesRepairAndClone(t *testing.T) {
	g := randomStreets(seeded(1), 20, []float64{1, 2, 3})
	network, random := prepared(g.network()), seeded(2)
	for _, edits := range []int{1, 500} {
		for range edits {
			g.reprice(network, random.IntN(network.EdgeCount()), 9)
		}
		truth := g.oracle().distances(210)
		var searches sync.WaitGroup
		for goal := range 16 {
			searches.Go(func() {
				searched := network
				if goal%2 == 0 {
					searched = network.Clone()
				}
				if path, _ := astar.Search(searched, 210, 20*goal, nil); path.Cost != truth[20*goal] {
					t.Errorf("to %d: cost %v, want %v", 20*goal, path.Cost, truth[20*goal])
				}
			})
		}
		searches.Wait()
	}
}

// A repair is stopped at each point where it can be, and then more edits come.
func TestEditsAfterAnInterruptedRepair(t *testing.T) {
	random := seeded(1)
	g := randomLattice(random, 100)
	network, interrupted := prepared(g.network()), 0
	s := astar.Searcher[int]{Graph: network}
	for round := range trials(12) {
		edges := random.Perm(network.EdgeCount())[:5]
		for _, edge := range edges {
			g.reprice(network, edge, 1)
		}
		if round%2 == 0 {
			ok(s.Begin(astar.Query[int]{Starts: []int{0}, Goals: []int{1}}))
			if _, done, _ := s.Resume(ctx, 1); !done {
				interrupted++
			}
		} else if _, err := s.Search(endsAfter(1), 0, 1); err != nil {
			interrupted++
		}
		for _, edge := range edges {
			g.reprice(network, edge, 1000)
		}
		for _, edge := range edges {
			from, e, _ := network.Edge(edge)
			plain := must((&astar.Searcher[int]{Graph: g.oracle()}).Search(ctx, from, e.To))
			wantCheapest(t, g.oracle(), &s, from, e.To, plain.Cost)
		}
	}
	if interrupted == 0 {
		t.Error("no repair was interrupted")
	}
}
