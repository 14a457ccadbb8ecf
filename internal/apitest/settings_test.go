package apitest

import (
	"context"
	"math"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestBadSettings(t *testing.T) {
	t.Parallel()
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
			for _, s.Graph = range []astar.Graph[int]{endless, oracle.Lists{{{To: 1}}, nil}.Network()} {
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
	floats := oracle.EdgesFunc[float64](func(float64) []astar.Edge[float64] { return nil })
	wantError(t, errorOf(astar.Search(floats, 0, math.NaN(), nil)), astar.ErrOutOfBounds, "goal NaN")
	bad := oracle.Lists{{{To: 1, Cost: -1}}, nil}
	s = searcher{Graph: reversible[int]{bad.Oracle(), bad.Oracle().Reversed(bad.Nodes())}}
	wantError(t, errorOf(s.FieldTo(ctx, inf, 1)), astar.ErrInvalidCost, "from 0 to 1")
}

func TestWeightExpandsLess(t *testing.T) {
	t.Parallel()
	for _, g := range oracle.GeneratedGrids(128, astar.Eight)[1:] {
		var expanded [2]int
		for _, q := range oracle.ReachablePairs(seeded(5), g.Grid, 30) {
			for i := range expanded {
				s := astar.Searcher[point]{Graph: g.Grid, Plain: true, Weight: float64(i + 1)}
				expanded[i] += must(s.Search(ctx, q[0], q[1])).Expanded
			}
		}
		if expanded[1] >= expanded[0] {
			t.Errorf("%s: Weight 2 expands %d, exact search %d", g.Name, expanded[1], expanded[0])
		}
	}
}
