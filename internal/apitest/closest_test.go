package apitest

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/astar/astar"
)

func TestClosestPrefersTheCheaperCell(t *testing.T) {
	t.Parallel()
	for goal, want := range map[byte]error{'G': astar.ErrNoPath, 'X': astar.ErrBlocked} {
		for _, rows := range orientations(fmt.Sprintf(".SE../.###./.#%c#./.###./.....", goal)) {
			m, marks := modelOf(rows, astar.Four, 1)
			s := astar.Searcher[point]{Graph: m.Grid(), Closest: true}
			path, err := s.Search(ctx, marks['S'], marks[goal])
			wantError(t, err, want)
			if !slices.Equal([]point{marks['S'], marks['E']}, path.Nodes) {
				t.Errorf("the path is %v", path.Nodes)
			}
		}
	}
}

func TestClosestKeepsOutWhereTheHeuristicSays(t *testing.T) {
	t.Parallel()
	g, start, _ := parse("S...#/.....", astar.Four)
	for _, plain := range []bool{false, true} {
		s := astar.Searcher[point]{Graph: g, Plain: plain, Closest: true}
		s.Heuristic = astar.HeuristicFunc[point](func(p, _ point) float64 { return map[point]float64{pt(1, 0): inf}[p] })
		if path, err := s.Search(ctx, start, pt(4, 0)); !errors.Is(err, astar.ErrBlocked) || slices.Contains(path.Nodes, pt(1, 0)) || path.Cost != 5 {
			t.Errorf("Plain %v: %v, %v", plain, path, err)
		}
	}
}

func TestClosestOnAClosedStreet(t *testing.T) {
	t.Parallel()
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
