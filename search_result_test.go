package astar_test

import (
	"errors"
	"testing"

	"github.com/astar/astar"
)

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
