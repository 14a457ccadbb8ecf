package apitest

import (
	"errors"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestExactLimitsSuffice(t *testing.T) {
	t.Parallel()
	for name, s := range engines(maze) {
		s.MaxExpanded = wantCheapest(t, maze.Oracle(), s, mazeStart, mazeEnd, mazeCost).Expanded
		wantCheapest(t, maze.Oracle(), s, mazeStart, mazeEnd, mazeCost)
		s.MaxExpanded--
		wantError(t, errorOf(s.Search(ctx, mazeStart, mazeEnd)), astar.ErrLimit, "MaxExpanded")
		s.MaxExpanded, s.MaxCost = 0, mazeCost
		wantCheapest(t, maze.Oracle(), s, mazeStart, mazeEnd, mazeCost)
		s.MaxCost = mazeCost * (1 - 1e-9)
		if _, err := s.Search(ctx, mazeStart, mazeEnd); !errors.Is(err, astar.ErrLimit) {
			t.Errorf("%s: just under the cost gives %v", name, err)
		}
	}
	// A limit that cut off only a dearer way to a node did not cut the search short.
	for kind, g := range graphsOf("S>A 9, S>B 1, B>A 1, A>B 1") {
		s := astar.Searcher[byte]{Graph: g, MaxCost: 5}
		if _, err := s.Search(ctx, 'S', 'G'); err != astar.ErrNoPath {
			t.Errorf("%s: %v, want no path", kind, err)
		}
	}
}

func TestFollowingRoadsSpendsNoBudget(t *testing.T) {
	t.Parallel()
	s := astar.Searcher[point]{Graph: street(201), Heuristic: astar.Euclidean, MaxExpanded: 5, MaxNodes: 8}
	if path, err := s.Search(ctx, pt(100, 0), pt(103, 0)); err != nil || path.Cost != 3 {
		t.Errorf("%v, %v", path, err)
	}
	hub := new(astar.Network[point])
	for road := range 500 {
		for along := range 70 {
			ok(hub.AddTwoWay(pt(along, road*min(along, 1)), pt(along+1, road), 1))
		}
	}
	s = astar.Searcher[point]{Graph: hub}
	ok(s.Begin(astar.Query[point]{Starts: []point{pt(0, 0)}, Goals: []point{pt(70, 400)}}))
	if path, done, err := s.Resume(ctx, 1); done || path.Expanded != 1 {
		t.Errorf("one slice at a hub: %v, %v, %v", path, done, err)
	}
}

func TestLimitsThatPlainMeetsAreMet(t *testing.T) {
	t.Parallel()
	for seed := range trials(140) {
		random := seeded(seed)
		m := oracle.RandomModel(random, 70, 70, oracle.SquareMoves[seed%len(oracle.SquareMoves)], pick(random, []float64{0, 0.02, 0.2}), []float64{1}).Blobs(random, seed%3*5, 9, []float64{2, 5})
		g := must(m.Grid().With(m.RandomRules(random)))
		for _, q := range oracle.ReachablePairs(random, g, 3) {
			reached := 1
			s := astar.Searcher[point]{Graph: g, Trace: func(step astar.Step[point]) { reached += len(step.Opened) }}
			plain := must(s.Search(ctx, q[0], q[1]))
			s = astar.Searcher[point]{Graph: g, MaxExpanded: plain.Expanded*5/4 + 1, MaxNodes: reached * 5 / 4, MaxCost: plain.Cost}
			if _, err := s.Search(ctx, q[0], q[1]); err != nil {
				t.Fatalf("seed %d, %v: %v", seed, q, err)
			}
		}
	}
}

func TestANetworkMeetsTheLimitsThatPlainMeets(t *testing.T) {
	t.Parallel()
	s := astar.Searcher[byte]{Graph: graphsOf("0>1 1, 0>2 1, 0>4 3, 4>4 2, 0>3 1")["network"], MaxExpanded: 2}
	if path, err := s.Search(ctx, '0', '1'); err != nil || path.Cost != 1 {
		t.Errorf("%v, %v; want cost 1", path, err)
	}
	for seed := range trials(600) {
		random := seeded(seed)
		g := oracle.RandomLists(random)
		network, start, goal := g.Network(), random.IntN(len(g)), random.IntN(len(g))
		if seed%2 == 0 {
			prepared(network)
		}
		for limit := 1; limit < 12; limit++ {
			s := astar.Searcher[int]{Graph: network, Plain: true, MaxExpanded: limit}
			if seed%3 == 0 {
				s.MaxExpanded, s.MaxNodes = 0, limit
			}
			if plain, err := s.Search(ctx, start, goal); err == nil {
				s.Plain = false
				wantCheapest(t, g.Oracle(), &s, start, goal, plain.Cost)
			}
		}
	}
}
