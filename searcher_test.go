package astar_test

import (
	"context"
	"errors"
	"math"
	"testing"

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
