package apitest

import (
	"context"
	"errors"
	"math"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestResumeMisuse(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
	for _, name := range []string{"jump", "cells", "view", "own", "network"} {
		s := engines(maze)[name]
		if name == "own" {
			s.Graph = portals{maze.Grid()}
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
	t.Parallel()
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
		wantCheapest(t, maze.Oracle(), s, mazeStart, mazeEnd, mazeCost)
	}
}

func TestCallbacksMayPanicOrSearch(t *testing.T) {
	t.Parallel()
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
			wantCheapest(t, maze.Oracle(), s, mazeStart, mazeEnd, mazeCost)
		}
	}
}

func TestRuleOrGraphChangesBetweenSlices(t *testing.T) {
	t.Parallel()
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

// Set-up stops for the context, and what it has done is kept for the next search.
func TestSetUpCanBeStoppedAndCarriedOn(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
	network := street(9)
	s := astar.Searcher[point]{Graph: network, Heuristic: astar.Euclidean, Trace: func(step astar.Step[point]) {
		for i := range 100 {
			ok(network.AddEdge(step.Node.Add(pt(1, 0)), pt(i, 9), 1))
		}
	}}
	wantError(t, errorOf(s.Search(ctx, pt(0, 0), pt(8, 0))), astar.ErrChanged)
	floats := oracle.EdgesFunc[float64](func(float64) []astar.Edge[float64] { return []astar.Edge[float64]{{To: 2}, {To: math.NaN()}} })
	path, err := astar.Search(floats, 0, 1, nil)
	if wantError(t, err, astar.ErrOutOfBounds, "NaN"); path.Expanded != 1 {
		t.Errorf("%d expansions", path.Expanded)
	}
}
