package apitest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"weak"

	"github.com/astar/astar"
)

// engines returns a Searcher for each way of searching the same uniform grid.
func engines(m model) map[string]*astar.Searcher[point] {
	g, network := m.grid(), new(astar.Network[point])
	for _, p := range m.cells() {
		ok(network.AddNode(p))
		for _, e := range m.edges(p) {
			ok(network.AddEdge(p, e.To, e.Cost))
		}
	}
	own, width := astar.GraphFunc[point](g.AppendEdges), len(m.costs[0])
	return map[string]*astar.Searcher[point]{
		"jump":              {Graph: g},
		"cells":             {Graph: g, Plain: true},
		"view":              {Graph: must(g.With(astar.Rules{Cost: func(_ point, c float64) float64 { return c }}))},
		"grid landmarks":    {Graph: g, Heuristic: must(g.Landmarks(ctx, astar.LandmarkOptions{Count: 2}))},
		"own":               {Graph: own, Heuristic: g},
		"dense":             {Graph: astar.Dense(own, width*len(m.costs), func(p point) int { return p.Y*width + p.X }), Heuristic: g},
		"network":           {Graph: network, Heuristic: astar.Octile},
		"network landmarks": {Graph: network, Heuristic: must(network.Landmarks(ctx, astar.LandmarkOptions{Count: 2}))},
	}
}

var (
	maze               = mazeModel(seeded(4), 60, astar.Eight, 2)
	mazeStart, mazeEnd = pt(0, 0), pt(58, 58)
	mazeCost           = maze.oracle().distances(mazeStart)[mazeEnd]
)

func TestBadSettings(t *testing.T) {
	type searcher = astar.Searcher[int]
	for word, settings := range map[string][]*searcher{
		"Weight":      {{Weight: -1}, {Weight: 0.5}, {Weight: math.NaN()}, {Weight: inf}},
		"MaxCost":     {{MaxCost: -1}, {MaxCost: math.NaN()}},
		"MaxExpanded": {{MaxExpanded: -1}},
		"MaxNodes":    {{MaxNodes: -1}},
		"Closest":     {{Closest: true}},
		"landmarks":   {{Heuristic: (*astar.Landmarks[int])(nil)}, {Heuristic: new(astar.Landmarks[int])}},
	} {
		for _, s := range settings {
			for _, s.Graph = range []astar.Graph[int]{endless, lists{{{To: 1}}, nil}.network()} {
				wantError(t, errorOf(s.Search(ctx, 0, 1)), nil, word)
			}
		}
	}
	for _, g := range []astar.Graph[int]{nil, astar.GraphFunc[int](nil), (*astar.Network[int])(nil), astar.Dense(nil, 2, identity)} {
		wantError(t, errorOf(astar.Search(g, 0, 1, nil)), nil, "graph is nil")
	}
	var missing *astar.Network[int]
	wantError(t, missing.AddEdge(0, 1, 1), nil, "nil")
	wantError(t, missing.SetCost(0, 1, 1), astar.ErrOutOfBounds)
	wantError(t, errorOf(missing.Landmarks(ctx, astar.LandmarkOptions{})), nil, "nil")

	s, one, always := searcher{Graph: endless, Closest: true}, []int{1}, func(int) bool { return true }
	wantError(t, errorOf(s.Find(ctx, astar.Query[int]{Goals: one})), nil, "Starts")
	wantError(t, errorOf(s.Find(ctx, astar.Query[int]{Starts: one, Goals: []int{}})), nil, "no goals")
	wantError(t, errorOf(s.Find(ctx, astar.Query[int]{Starts: one, Goals: one, IsGoal: always})), nil, "IsGoal")
	wantError(t, errorOf(s.Find(ctx, astar.Query[int]{Starts: one, IsGoal: always})), nil, "Estimate")
	wantError(t, errorOf(s.FieldFrom(ctx, -1, 0)), nil, "bound")
	wantError(t, errorOf(s.FieldFrom(ctx, math.NaN(), 0)), nil, "bound")
	wantError(t, errorOf(s.FieldFrom(ctx, 1)), nil, "no starts")
	wantError(t, errorOf(s.FieldTo(ctx, 1)), nil, "no goals")
	wantError(t, errorOf(s.FieldTo(ctx, 1, 0)), nil, "Reversible")
	s = searcher{Graph: endless, MaxExpanded: 5}
	wantError(t, errorOf(s.FieldFrom(ctx, inf, 0)), astar.ErrLimit)

	var none context.Context
	wantError(t, errorOf(s.Search(none, 0, 1)), nil, "context")
	wantError(t, errorOf(s.FieldFrom(none, 1, 0)), nil, "context")

	grid, start, goal := parse("S.G", astar.Four)
	wantError(t, errorOf(astar.Search(grid, start, goal, astar.Metric(9))), astar.ErrInvalidCost)
	floats := edgesFunc[float64](func(float64) []astar.Edge[float64] { return nil })
	wantError(t, errorOf(astar.Search(floats, 0, math.NaN(), nil)), astar.ErrOutOfBounds, "goal NaN")
	bad := lists{{{To: 1, Cost: -1}}, nil}
	s = searcher{Graph: reversible[int]{bad.oracle(), bad.oracle().reversed(bad.nodes())}}
	wantError(t, errorOf(s.FieldTo(ctx, inf, 1)), astar.ErrInvalidCost, "from 0 to 1")
}

func TestResumeMisuse(t *testing.T) {
	s := astar.Searcher[int]{Graph: endless}
	resume := func(expansions int) error {
		_, _, err := s.Resume(ctx, expansions)
		return err
	}
	wantError(t, resume(1), nil, "Begin")
	ok(s.Begin(astar.Query[int]{Starts: []int{0}, Goals: []int{3}}))
	wantError(t, resume(0), nil, "at least 1")
	s.MaxExpanded = 1 // too late for this search
	ok(resume(100))
	wantError(t, resume(1), nil, "Begin")
}

func TestEditDuringASearch(t *testing.T) {
	for _, name := range []string{"jump", "cells", "view", "own", "network"} {
		s := engines(maze)[name]
		if name == "own" {
			s.Graph = portals{maze.grid()}
		}
		ok(s.Begin(astar.Query[point]{Starts: []point{mazeStart}, Goals: []point{mazeEnd}}))
		if path, done, err := s.Resume(ctx, 2); done || err != nil || path.Expanded < 2 {
			t.Fatalf("%s: first slice = %v, %v, %v", name, path, done, err)
		}
		if network, is := s.Graph.(*astar.Network[point]); is {
			ok(network.AddEdge(mazeStart, mazeEnd, 1))
		} else {
			g := s.Graph.(interface {
				Cost(point) float64
				SetCost(point, float64) error
			})
			ok(g.SetCost(mazeStart, g.Cost(mazeStart)/2))
		}
		if path, done, err := s.Resume(ctx, math.MaxInt); !done || !errors.Is(err, astar.ErrChanged) || path.Nodes != nil {
			t.Errorf("%s: after an edit = %v, %v, %v", name, path, done, err)
		}
	}

	g, start, goal := parse("S..G", astar.Four)
	s := astar.Searcher[point]{Graph: g, Trace: func(astar.Step[point]) { ok(g.SetCost(pt(1, 0), inf)) }}
	wantError(t, errorOf(s.Search(ctx, start, goal)), astar.ErrChanged)
}

func TestCancellation(t *testing.T) {
	cancelled, cancel := context.WithCancel(ctx)
	s := astar.Searcher[int]{Graph: endless, Closest: true}
	s.Heuristic = astar.HeuristicFunc[int](func(n, goal int) float64 {
		if n == 5000 {
			cancel()
		}
		return float64(goal - n)
	})
	path, err := s.Search(cancelled, 0, 1e9)
	if err != context.Canceled || path.Expanded > 6000 || last(path.Nodes) < 4999 {
		t.Errorf("%v after %d expansions, at node %d", err, path.Expanded, last(path.Nodes))
	}
	for name, s := range engines(maze) {
		if path, err := s.Search(cancelled, mazeStart, mazeEnd); err != context.Canceled || path.Nodes != nil {
			t.Errorf("%s: %v, %v", name, path, err)
		}
		wantError(t, errorOf(s.FieldFrom(cancelled, inf, mazeStart)), context.Canceled)
		wantCheapest(t, maze.oracle(), s, mazeStart, mazeEnd, mazeCost)
	}
}

func TestExactLimitsSuffice(t *testing.T) {
	for name, s := range engines(maze) {
		s.MaxExpanded = wantCheapest(t, maze.oracle(), s, mazeStart, mazeEnd, mazeCost).Expanded
		wantCheapest(t, maze.oracle(), s, mazeStart, mazeEnd, mazeCost)
		s.MaxExpanded--
		wantError(t, errorOf(s.Search(ctx, mazeStart, mazeEnd)), astar.ErrLimit, "MaxExpanded")
		s.MaxExpanded, s.MaxCost = 0, mazeCost
		wantCheapest(t, maze.oracle(), s, mazeStart, mazeEnd, mazeCost)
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

func TestCallbacksMayPanicOrSearch(t *testing.T) {
	for name, s := range engines(maze) {
		safe := s.Heuristic
		for _, fuse := range []int{1, 2, 20} {
			s.Heuristic = astar.HeuristicFunc[point](func(a, _ point) float64 {
				if must(astar.Search(s.Graph, a, mazeStart, nil)).Nodes[0] != a {
					t.Errorf("%s: a nested search went wrong", name)
				}
				wantError(t, errorOf(s.Search(ctx, a, a)), nil, "callback")
				_, _, err := s.Resume(ctx, 1)
				wantError(t, err, nil, "callback")
				if fuse--; fuse == 0 {
					panic("fuse")
				}
				return 0
			})
			func() {
				defer func() {
					if got := recover(); got != "fuse" {
						t.Errorf("%s: recovered %v", name, got)
					}
				}()
				must(s.Search(ctx, mazeStart, mazeEnd))
			}()
			s.Heuristic = safe
			wantCheapest(t, maze.oracle(), s, mazeStart, mazeEnd, mazeCost)
		}
	}
}

func TestWeightExpandsLess(t *testing.T) {
	for _, g := range generatedGrids(128, astar.Eight)[1:] {
		var expanded [2]int
		for _, q := range reachablePairs(seeded(5), g.grid, 30) {
			for i := range expanded {
				s := astar.Searcher[point]{Graph: g.grid, Plain: true, Weight: float64(i + 1)}
				expanded[i] += must(s.Search(ctx, q[0], q[1])).Expanded
			}
		}
		if expanded[1] >= expanded[0] {
			t.Errorf("%s: Weight 2 expands %d, exact search %d", g.name, expanded[1], expanded[0])
		}
	}
}

func TestManyGoalsAreGuided(t *testing.T) {
	g := must(astar.NewGrid(300, 300, astar.Eight))
	s := astar.Searcher[point]{Graph: g, Plain: true}
	path := must(s.Find(ctx, astar.Query[point]{Starts: []point{pt(0, 0), pt(150, 150)}, Goals: []point{pt(299, 0), pt(150, 250)}}))
	if path.Cost != 100 || path.Expanded != 100 {
		t.Errorf("cost %v after %d expansions, want 100 and 100", path.Cost, path.Expanded)
	}
}

func TestRuleOrGraphChangesBetweenSlices(t *testing.T) {
	g, start, goal := parse("S....G", astar.Four)
	for _, later := range []float64{inf, 2} {
		cost := 1.0
		view := must(g.With(astar.Rules{Cost: func(p point, bare float64) float64 {
			if p == pt(1, 0) {
				return cost
			}
			return bare
		}}))
		own := astar.GraphFunc[point](view.AppendEdges)
		for _, graph := range []astar.Graph[point]{view, own, astar.Dense(own, 6, func(p point) int { return p.X })} {
			cost = 1
			s := astar.Searcher[point]{Graph: graph, Plain: true}
			ok(s.Begin(astar.Query[point]{Starts: []point{start}, Goals: []point{goal}}))
			if _, done, err := s.Resume(ctx, 3); done {
				t.Fatalf("%T: done at once, with %v", graph, err)
			}
			cost = later
			if path, _, err := s.Resume(ctx, math.MaxInt); !errors.Is(err, astar.ErrChanged) || path.Nodes != nil {
				t.Errorf("%T, cost %v: %v, %v", graph, later, path, err)
			}
		}
	}
}

// street runs east from (0,0), both ways at cost 1 a step.
func street(nodes int) *astar.Network[point] {
	network := new(astar.Network[point])
	for x := range nodes - 1 {
		ok(network.AddTwoWay(pt(x, 0), pt(x+1, 0), 1))
	}
	return network
}

func TestClosestOnAClosedStreet(t *testing.T) {
	network := street(11)
	ok(network.AddEdge(pt(100, 100), pt(200, 100), 0))
	ok(network.SetCost(pt(8, 0), pt(9, 0), inf))
	stale := must(network.Landmarks(ctx, astar.LandmarkOptions{}))
	ok(network.AddEdge(pt(0, 0), pt(2, 0), 0.5))
	for _, g := range []astar.Graph[point]{network, wrappedNetwork{network}, astar.GraphFunc[point](network.AppendEdges)} {
		s := astar.Searcher[point]{Graph: g, Heuristic: astar.Euclidean, Closest: true}
		if path, err := s.Search(ctx, pt(4, 0), pt(10, 0)); err != astar.ErrNoPath || last(path.Nodes) != pt(8, 0) {
			t.Errorf("%T: %v, %v", g, path, err)
		}
		s.MaxNodes = 2
		if path, err := s.Find(ctx, astar.Query[point]{Starts: []point{pt(0, 0), pt(1, 0), pt(6, 0), pt(2, 0)}, Goals: []point{pt(10, 0)}}); !errors.Is(err, astar.ErrLimit) || last(path.Nodes) != pt(6, 0) {
			t.Errorf("%T, more starts than MaxNodes: %v, %v", g, path, err)
		}
		s.MaxNodes = 0
		for _, s.Heuristic = range []astar.Heuristic[point]{stale, must(network.Landmarks(ctx, astar.LandmarkOptions{})), astar.Zero} {
			path, err := s.Search(ctx, pt(4, 0), pt(10, 0))
			if wantError(t, err, astar.ErrNoPath, "Closest"); path.Nodes != nil || must(s.Search(ctx, pt(4, 0), pt(6, 0))).Cost != 2 {
				t.Errorf("%T with %T: %v", g, s.Heuristic, path)
			}
		}
	}
}

func TestEndCosts(t *testing.T) {
	s, one := astar.Searcher[point]{Graph: street(11)}, []point{pt(0, 0)}
	path := must(s.Find(ctx, astar.Query[point]{
		Starts: []point{pt(3, 0), pt(2, 0), pt(7, 0)}, StartCosts: []float64{1.5, 0.25, inf},
		Goals: []point{pt(7, 0), pt(8, 0), pt(7, 0)}, GoalCosts: []float64{9, 0.5, 2},
	}))
	if path.Cost != 6.75 || path.Nodes[0] != pt(2, 0) || last(path.Nodes) != pt(8, 0) {
		t.Errorf("got %v", path)
	}
	for _, s.Graph = range []astar.Graph[point]{s.Graph, maze.grid(), maze.oracle()} {
		wantError(t, errorOf(s.Find(ctx, astar.Query[point]{Starts: one, Goals: one, StartCosts: []float64{1, 2}})), nil, "StartCosts", "2 costs for 1")
		wantError(t, errorOf(s.Find(ctx, astar.Query[point]{Starts: one, Goals: one, GoalCosts: []float64{-1}})), astar.ErrInvalidCost, "GoalCosts[0]")
		wantError(t, errorOf(s.Find(ctx, astar.Query[point]{Starts: one, Goals: one, GoalCosts: []float64{inf}})), astar.ErrNoPath)
		wantError(t, errorOf(s.Find(ctx, astar.Query[point]{Starts: one, Goals: one, StartCosts: []float64{inf}})), astar.ErrNoPath)
	}
}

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

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // empties pools
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func bytesAllocatedBy(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestWarmSearchAllocatesOnlyItsPath(t *testing.T) {
	if raceDetector {
		t.Skip("the race detector allocates, and empties pools at random")
	}
	for name, s := range engines(maze) {
		for caller, search := range map[string]func(){
			"Searcher": func() { must(s.Search(ctx, mazeStart, mazeEnd)) },
			"Search":   func() { must(astar.Search(s.Graph, mazeStart, mazeEnd, s.Heuristic)) },
		} {
			if allocations := testing.AllocsPerRun(10, search); allocations != 1 {
				t.Errorf("%s through %s: %v allocations, want 1", name, caller, allocations)
			}
		}
	}
}

func TestPathsBelongToTheCaller(t *testing.T) {
	for name, s := range engines(maze) {
		first := must(s.Search(ctx, mazeStart, mazeEnd))
		kept := slices.Clone(first.Nodes)
		field := must(s.FieldFrom(ctx, inf, mazeStart))
		clear(must(s.Search(ctx, mazeEnd, mazeStart)).Nodes)
		if !slices.Equal(first.Nodes, kept) || !near(field.Cost(mazeEnd), mazeCost) {
			t.Errorf("%s: a later search changed an earlier result", name)
		}
	}
}

func TestMemoryPerCell(t *testing.T) {
	const side = 512
	m := randomModel(seeded(1), side, side, astar.Eight, 0.25, []float64{1})
	open := m.openCells()
	before := liveBytes()
	s := astar.Searcher[point]{Graph: m.grid()}
	withGrid := liveBytes()
	must(s.Search(ctx, open[1000], open[len(open)-1000]))
	grid, searcher := (withGrid-before)/side/side, (liveBytes()-withGrid)/side/side
	if grid > 24 || searcher > 24 {
		t.Errorf("%.1f bytes a cell for the grid and %.1f for a searcher, want at most 24", grid, searcher)
	}
	runtime.KeepAlive(&s)
	runtime.KeepAlive(m)
	runtime.KeepAlive(open)
}

func TestHugeScratchIsGivenBack(t *testing.T) {
	s := astar.Searcher[int]{Graph: endless}
	before := liveBytes()
	must(s.Search(ctx, 0, 600_000))
	must(astar.Search(endless, 0, 600_000, nil))
	for range 3 {
		must(s.Search(ctx, 0, 10))
		must(astar.Search(endless, 0, 10, nil))
		runtime.GC()
	}
	if held := liveBytes() - before; held > 1<<20 {
		t.Errorf("%v bytes are still held", held)
	}
	runtime.KeepAlive(&s)
}

func TestNewSearcherBorrowsItsMemory(t *testing.T) {
	if raceDetector {
		t.Skip("the race detector empties pools at random")
	}
	g := must(astar.NewGrid(600, 600, astar.Eight))
	if allocations := testing.AllocsPerRun(50, func() {
		must((&astar.Searcher[point]{Graph: g, MaxExpanded: 99}).Search(ctx, pt(0, 0), pt(20, 7)))
	}); allocations != 1 {
		t.Errorf("%v allocations, want 1", allocations)
	}
}

func TestScratchKeepsNoNodeAlive(t *testing.T) {
	type node struct {
		index int
		next  []*node
	}
	edges := astar.GraphFunc[*node](func(dst []astar.Edge[*node], n *node) []astar.Edge[*node] {
		for _, to := range n.next {
			dst = append(dst, astar.Edge[*node]{To: to, Cost: float64(1 + 4*n.index%3)})
		}
		return dst
	})
	for name, s := range map[string]*astar.Searcher[*node]{
		"hashed": {Graph: edges},
		"dense":  {Graph: astar.Dense(edges, 9, func(n *node) int { return n.index })},
		"traced": {Graph: edges, Trace: func(astar.Step[*node]) {}},
	} {
		var watched []weak.Pointer[node]
		func() {
			nodes := make([]*node, 9)
			for i := len(nodes) - 1; i >= 0; i-- {
				nodes[i] = &node{i, slices.Clone(nodes[i+1:])}
				watched = append(watched, weak.Make(nodes[i]))
			}
			ok(s.Begin(astar.Query[*node]{Starts: nodes, Goals: nodes})) // abandoned
			must(s.Search(ctx, nodes[0], nodes[8]))
			must(s.FieldFrom(ctx, inf, nodes[0]))
			defer func() { _ = recover() }()
			must(s.Find(ctx, astar.Query[*node]{Starts: nodes[:1], IsGoal: func(*node) bool { panic("in a callback") }}))
		}()
		runtime.GC()
		if slices.ContainsFunc(watched, func(p weak.Pointer[node]) bool { return p.Value() != nil }) {
			t.Errorf("%s: a node is still held", name)
		}
		runtime.KeepAlive(s)
	}
}

func TestAGraphsOwnSlicesAreLeftAlone(t *testing.T) {
	own := [][]astar.Edge[int]{{{To: 2, Cost: inf}, {To: 1, Cost: 1}}, {{To: 2, Cost: 1}}, nil}
	s := astar.Searcher[int]{Graph: astar.GraphFunc[int](func(_ []astar.Edge[int], n int) []astar.Edge[int] { return own[n] })}
	before := fmt.Sprint(own)
	if path := must(s.Search(ctx, 0, 2)); path.Cost != 2 || fmt.Sprint(own) != before {
		t.Errorf("cost %v, and the edges are now %v", path.Cost, own)
	}
}

func TestGoalsThatAreHardToEnterFloodNothing(t *testing.T) {
	start, goal := pt(140, 150), pt(160, 150)
	ring := func(cost float64, radii ...int) astar.Rules {
		return astar.Rules{Cost: func(p point, usual float64) float64 {
			if slices.Contains(radii, astar.Eight.Distance(p, goal)) {
				return cost
			}
			return usual
		}}
	}
	for _, moves := range []astar.Moves{astar.Four, astar.Eight, astar.HexOddColumns} {
		m := randomModel(seeded(1), 300, 300, moves, 0.03, []float64{1})
		m.costs[start.Y][start.X], m.costs[goal.Y][goal.X] = 1, 1
		g := m.grid()
		for i, rules := range []astar.Rules{ring(inf, 2), ring(inf, 1, 3), ring(inf, 0, 2), ring(1000, 0), ring(1e12, 0), ring(1e4, 1)} {
			for _, rules.Fixed = range []bool{false, true} {
				for _, closest := range []bool{false, true} {
					s := astar.Searcher[point]{Graph: must(g.With(rules)), Closest: closest}
					path, err := s.Search(ctx, start, goal)
					s.Plain = true
					want, wantErr := s.Search(ctx, start, goal)
					if !near(path.Cost, want.Cost) || fmt.Sprint(err) != fmt.Sprint(wantErr) || path.Expanded > 10_000 {
						t.Errorf("%v, rule %d, Fixed %v, Closest %v: cost %v, %v after %d expansions; want %v, %v",
							moves, i, rules.Fixed, closest, path.Cost, err, path.Expanded, want.Cost, wantErr)
					}
				}
			}
		}
	}
}

// The maps are large enough for a search to look back from its goals.
func TestLookingBackChangesNoResult(t *testing.T) {
	var searcher astar.Searcher[point]
	for seed := range trials(20) {
		random := seeded(seed)
		m := randomModel(random, 70, 70, pick(random, everyMoves), 0.1, []float64{1, 1, 1, 2}[:1+3*(seed%2)])
		goals := []point{pick(random, m.cells()), pick(random, m.cells())}[random.IntN(2):]
		for _, p := range m.cells() {
			for _, goal := range goals {
				if d := m.moves.Distance(p, goal); d == 2 || d < 2 && random.IntN(3) == 0 {
					m.costs[p.Y][p.X] = pick(random, []float64{300, 301, 1e9, 1e9, 1e9})
				}
			}
		}
		g := m.grid()
		for range random.IntN(3) {
			m.link(g, pick(random, m.cells()), pick(random, goals), pick(random, []float64{299, 330, 500}))
		}
		closing := pick(random, []float64{300, 1e9, inf})
		rules := astar.Rules{Fixed: seed%3 == 0, Cost: func(_ point, cost float64) float64 {
			return map[bool]float64{true: inf, false: cost}[cost >= closing]
		}}
		s := m.under(rules).subject(must(g.With(rules)))
		s.aims = goals
		for range 3 {
			s.checkRandomQuery(t, random, &searcher)
		}
	}
}

func TestADearGoalFloodsNothingUnderAnySetting(t *testing.T) {
	g, start, goal := must(astar.NewGrid(300, 300, astar.HexOddRows)), pt(140, 150), pt(160, 150)
	ok(g.SetCost(goal, 1e12))
	s := astar.Searcher[point]{Graph: g, Weight: 1.5}
	if path := must(s.Search(ctx, start, goal)); path.Expanded > 10_000 || repeats(path.Nodes) {
		t.Errorf("under Weight, %d expansions", path.Expanded)
	}
	s = astar.Searcher[point]{Graph: g, MaxCost: 500}
	if path, err := s.Search(ctx, start, goal); path.Expanded > 10_000 || !errors.Is(err, astar.ErrLimit) {
		t.Errorf("under MaxCost, %v after %d expansions", err, path.Expanded)
	}
	s.MaxCost = 0
	for path, err := range s.Nearest(ctx, astar.Query[point]{Starts: []point{start}, Goals: []point{goal}}) {
		if must(path, err).Expanded > 10_000 {
			t.Errorf("Nearest makes %d expansions", path.Expanded)
		}
	}
}

func TestStandInsAreFoundInSlices(t *testing.T) {
	g := must(astar.NewGrid(400, 400, astar.Eight))
	for y := range 400 {
		ok(g.SetCost(pt(200, y), inf))
	}
	asked := 0
	s := astar.Searcher[point]{Closest: true, Graph: must(g.With(astar.Rules{Cost: func(_ point, cost float64) float64 {
		asked++
		return cost
	}}))}
	ok(s.Begin(astar.Query[point]{Starts: []point{pt(9, 9)}, Goals: []point{pt(390, 200)}}))
	var path astar.Path[point]
	for done := false; !done; {
		asked = 0
		if path, done, _ = s.Resume(ctx, 1); asked > 3000 {
			t.Fatalf("one slice asked about %d cells", asked)
		}
	}
	if last(path.Nodes) != pt(199, 200) {
		t.Errorf("the path ends at %v", last(path.Nodes))
	}
}

// A long search narrows to the area round its goal. The sums along the best path there
// differ by rounding, and it must not lose that path.
func TestWeightKeepsItsPathToADearGoal(t *testing.T) {
	for seed := range trials(40) {
		random := seeded(seed)
		m := randomModel(random, 70, 70, pick(random, everyMoves), 0.1, []float64{1e-9, 1.1e-9, 1.7e-9})
		open := m.openCells()
		start, goal := pick(random, open), pick(random, open)
		m.costs[goal.Y][goal.X] = 2.5
		s := astar.Searcher[point]{Graph: m.grid(), Plain: true}
		best, wantErr := s.Search(ctx, start, goal)
		s.Plain = false
		s.Weight = 4
		if path, err := s.Search(ctx, start, goal); err != wantErr || path.Cost > 4*best.Cost {
			t.Errorf("seed %d: cost %v, %v; want at most 4 times %v, %v", seed, path.Cost, err, best.Cost, wantErr)
		}
	}
}
