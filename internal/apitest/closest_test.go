package apitest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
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

// A stand-in may prove too dear, and then another must be tried.
func TestClosestEndsUnderRandomBounds(t *testing.T) {
	t.Parallel()
	for seed := range trials(4000) {
		random := seeded(seed)
		side := 8 + random.IntN(16)
		moves := pick(random, []astar.Moves{astar.Four, astar.Eight, astar.HexOddRows})
		g := oracle.RandomModel(random, side, side, moves, 0.35, []float64{1, 1, 2, 30}).Grid()
		start, found := g.Nearest(pt(random.IntN(side), random.IntN(side)))
		if !found {
			continue
		}
		goal := pt(random.IntN(3*side), random.IntN(side))
		s := astar.Searcher[point]{Graph: g, Closest: true, MaxCost: 5.5 + float64(random.IntN(60))}
		const ample = 1 << 16
		got, err := s.Search(endsAfter(ample), start, goal)
		s.Plain = true
		want, _ := s.Search(ctx, start, goal)
		if errors.Is(err, context.DeadlineExceeded) || !near(got.Cost, want.Cost) {
			t.Fatalf("seed %d: got %v, %v; want %v", seed, got, err, want)
		}
	}
}
