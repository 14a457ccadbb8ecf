package apitest

import (
	"bytes"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestPreparedNetworkUnderTraffic(t *testing.T) {
	t.Parallel()
	var searcher astar.Searcher[int]
	for seed := range trials(300) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random, palette := seeded(seed), append(palettes[seed%len(palettes)], inf, 2, 2)
			g := oracle.RandomLists(random)
			if seed%3 == 0 {
				g = oracle.RandomStreets(random, 2+random.IntN(8), palette[:len(palette)-3])
			}
			network := prepared(g.Network())
			for range 6 {
				for i := pick(random, []int{1, 1, 3, 50}); i > 0 && network.EdgeCount() > 0; i-- {
					g.Reprice(network, random.IntN(network.EdgeCount()), pick(random, palette))
				}
				if random.IntN(4) == 0 {
					network = network.Clone()
				}
				reloaded := g.Network()
				ok(reloaded.ReadPrepared(bytes.NewReader(savedPreparation(network))))
				start, reference := random.IntN(len(g)), g.Oracle()
				truth := reference.Distances(start)
				for range 10 {
					goal := random.IntN(len(g))
					path := wantCheapest(t, reference, &astar.Searcher[int]{Graph: network}, start, goal, oracle.CostIn(truth, goal))
					fresh, _ := astar.Search(reloaded, start, goal, nil)
					if !slices.Equal(path.Nodes, fresh.Nodes) || path.Expanded > 2 || len(slices.Compact(slices.Sorted(slices.Values(path.Nodes)))) != len(path.Nodes) {
						t.Fatalf("repaired: %v; made afresh: %v", path, fresh)
					}
				}
				listsSubject(g, network, astar.MetricOver(astar.Euclidean, func(n int) (x, y int) { return n, n % 3 })).checkRandomQuery(t, random, &searcher)
				listsSubject(g, network).checkRandomMatrix(t, random)
			}
		})
	}
}

func TestPreparationEndsWithANewEdge(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
	g := oracle.RandomStreets(seeded(1), 20, []float64{1, 2, 3})
	network, random := prepared(g.Network()), seeded(2)
	for _, edits := range []int{1, 500} {
		for range edits {
			g.Reprice(network, random.IntN(network.EdgeCount()), 9)
		}
		truth := g.Oracle().Distances(210)
		var searches sync.WaitGroup
		for goal := range 16 {
			searches.Add(1)
			go func() {
				defer searches.Done()
				searched := network
				if goal%2 == 0 {
					searched = network.Clone()
				}
				if path, _ := astar.Search(searched, 210, 20*goal, nil); path.Cost != truth[20*goal] {
					t.Errorf("to %d: cost %v, want %v", 20*goal, path.Cost, truth[20*goal])
				}
			}()
		}
		searches.Wait()
	}
}

// A repair is stopped at each point where it can be, and then more edits come.
func TestEditsAfterAnInterruptedRepair(t *testing.T) {
	t.Parallel()
	random := seeded(1)
	g := oracle.RandomLattice(random, 100)
	network, interrupted := prepared(g.Network()), 0
	s := astar.Searcher[int]{Graph: network}
	for round := range trials(12) {
		edges := random.Perm(network.EdgeCount())[:5]
		for _, edge := range edges {
			g.Reprice(network, edge, 1)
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
			g.Reprice(network, edge, 1000)
		}
		for _, edge := range edges {
			from, e, _ := network.Edge(edge)
			plain := must((&astar.Searcher[int]{Graph: g.Oracle()}).Search(ctx, from, e.To))
			wantCheapest(t, g.Oracle(), &s, from, e.To, plain.Cost)
		}
	}
	if interrupted == 0 {
		t.Error("no repair was interrupted")
	}
}
