package astar_test

import (
	"context"
	"math"
	"sync/atomic"
	"testing"

	"github.com/astar/astar"
)

func TestFollowingRoadsSpendsNoBudget(t *testing.T) {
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
	for seed := range trials(140) {
		random := seeded(seed)
		m := randomModel(random, 70, 70, allMoves[seed%len(allMoves)], pick(random, []float64{0, 0.02, 0.2}), []float64{1}).blobs(random, seed%3*5, 9, []float64{2, 5})
		g := must(m.grid().With(m.randomRules(random)))
		for _, q := range reachablePairs(random, g, 3) {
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

// countdown is a context that ends after it has been asked so many times.
type countdown struct {
	context.Context
	left *atomic.Int64
}

func endsAfter(asks int) countdown {
	c := countdown{ctx, new(atomic.Int64)}
	c.left.Store(int64(asks))
	return c
}

func (c countdown) Err() error {
	if c.left.Add(-1) < 0 {
		return context.DeadlineExceeded
	}
	return nil
}

// Set-up stops for the context, and what it has done is kept for the next search.
func TestSetUpCanBeStoppedAndCarriedOn(t *testing.T) {
	fixed := astar.Rules{Size: 2, Fixed: true, Cost: func(_ point, cost float64) float64 { return cost }}
	blank := func() *astar.Grid { return must(astar.NewGrid(400, 400, astar.Eight)) }
	for name, build := range map[string]func() astar.Graph[point]{
		"grid":    func() astar.Graph[point] { return blank() },
		"view":    func() astar.Graph[point] { return must(blank().With(fixed)) },
		"network": func() astar.Graph[point] { return street(50_000) },
	} {
		s, stops := astar.Searcher[point]{Graph: build(), Heuristic: astar.Octile}, 0
		for ; errorOf(s.Search(endsAfter(4), pt(0, 0), pt(5, 0))) == context.DeadlineExceeded && stops < 99; stops++ {
		}
		s.Graph = build()
		ok(s.Begin(astar.Query[point]{Starts: []point{pt(0, 0)}, Goals: []point{pt(5, 0)}}))
		for slices := 1; ; slices++ {
			if path, done, err := s.Resume(ctx, 100); done {
				if err != nil || path.Cost != 5 || slices < 5 || stops < 2 || stops == 99 {
					t.Errorf("%s: stopped %d times; after %d slices, %v, %v", name, stops, slices, path, err)
				}
				break
			}
		}
	}
}

func TestEditsFromCallbacksAndNaNNeighbours(t *testing.T) {
	network := street(9)
	s := astar.Searcher[point]{Graph: network, Heuristic: astar.Euclidean, Trace: func(step astar.Step[point]) {
		for i := range 100 {
			ok(network.AddEdge(step.Node.Add(pt(1, 0)), pt(i, 9), 1))
		}
	}}
	wantError(t, errorOf(s.Search(ctx, pt(0, 0), pt(8, 0))), astar.ErrChanged)
	floats := edgesFunc[float64](func(float64) []astar.Edge[float64] { return []astar.Edge[float64]{{To: 2}, {To: math.NaN()}} })
	path, err := astar.Search(floats, 0, 1, nil)
	if wantError(t, err, astar.ErrOutOfBounds, "NaN"); path.Expanded != 1 {
		t.Errorf("%d expansions", path.Expanded)
	}
}

func TestANetworkMeetsTheLimitsThatPlainMeets(t *testing.T) {
	s := astar.Searcher[byte]{Graph: graphsOf("0>1 1, 0>2 1, 0>4 3, 4>4 2, 0>3 1")["network"], MaxExpanded: 2}
	if path, err := s.Search(ctx, '0', '1'); err != nil || path.Cost != 1 {
		t.Errorf("%v, %v; want cost 1", path, err)
	}
	for seed := range trials(600) {
		random := seeded(seed)
		g := randomLists(random)
		network, start, goal := g.network(), random.IntN(len(g)), random.IntN(len(g))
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
				wantCheapest(t, g.oracle(), &s, start, goal, plain.Cost)
			}
		}
	}
}
