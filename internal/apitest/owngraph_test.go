package apitest

import (
	"math"
	"slices"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestDenseRefusesBadIndices(t *testing.T) {
	t.Parallel()
	wantError(t, errorOf(astar.Search(astar.Dense(endless, 5, identity), 0, 9, nil)), astar.ErrOutOfBounds, "goal 9")
	wantError(t, errorOf(astar.Search(astar.Dense(endless, 5, identity), 2, 0, nil)), astar.ErrOutOfBounds, "node 5")
	wantError(t, errorOf(astar.Search(astar.Dense(endless, 5, func(n int) int { return n % 5 }), 0, 7, nil)), nil, "7 and 2 share")
	for _, g := range []astar.Graph[int]{
		astar.Dense(endless, 5, nil), astar.Dense(endless, -1, identity), astar.Dense(endless, math.MaxInt, identity),
	} {
		wantError(t, errorOf(astar.Search(g, 0, 1, nil)), nil, "Dense")
	}
}

func TestEachNodeIsAskedForItsEdgesOnce(t *testing.T) {
	t.Parallel()
	calls := 0
	line := astar.GraphFunc[int](func(dst []astar.Edge[int], n int) []astar.Edge[int] {
		calls++
		return append(dst, astar.Edge[int]{To: n + 1, Cost: 0.1})
	})
	if path := must(astar.Search(line, 0, 10, nil)); calls != 10 || path.Cost != oracle.EdgesOf(line).Sum(path.Nodes) {
		t.Errorf("%d calls for %v", calls, path)
	}
}

func TestALongPathIsSummedAndCheckedLikeAShortOne(t *testing.T) {
	t.Parallel()
	const goal, tollAt = 10_000, 9_000
	for _, toll := range []float64{0, 1, inf} {
		extra := 0.0
		line := oracle.EdgesFunc[int](func(n int) []astar.Edge[int] {
			if n == tollAt {
				return []astar.Edge[int]{{To: n + 1, Cost: 0.1 + extra}}
			}
			return []astar.Edge[int]{{To: n + 1, Cost: 0.3}, {To: n + 1, Cost: 0.1}}
		})
		s := astar.Searcher[int]{Graph: line}
		ok(s.Begin(astar.Query[int]{Starts: []int{0}, Goals: []int{goal}}))
		s.Resume(ctx, goal-10)
		extra = toll
		path, _, err := s.Resume(ctx, goal)
		if toll > 0 {
			wantError(t, err, astar.ErrChanged)
		} else if err != nil || path.Cost != line.Sum(path.Nodes) {
			t.Errorf("cost %v, %v", path.Cost, err)
		}
	}
}

func TestAGraphMayPruneByItself(t *testing.T) {
	t.Parallel()
	for _, step := range []float64{1, 0.1} {
		line := oracle.EdgesFunc[int](func(n int) []astar.Edge[int] {
			return []astar.Edge[int]{{To: n + 1, Cost: step}, {To: n - 1, Cost: step}}
		})
		for _, goal := range []int{40, 4000, 5000, 100_000} {
			g, offered := pruning(line, 0)
			if path, err := astar.Search(g, 0, goal, nil); err != nil || path.Cost != offered.Sum(path.Nodes) || len(path.Nodes) != goal+1 {
				t.Errorf("steps of %v to %d: cost %v, %v", step, goal, path.Cost, err)
			}
		}
	}
}

func TestAGraphThatPrunesMayHaveACrowdOfFarGoals(t *testing.T) {
	t.Parallel()
	g, _ := pruning(oracle.EdgesOf(endless), 0)
	s := astar.Searcher[int]{Graph: g, Heuristic: astar.HeuristicFunc[int](func(int, int) float64 { return 0 })}
	if path, err := s.Find(ctx, astar.Query[int]{Starts: []int{0}, Goals: slices.Repeat([]int{70_000}, 257)}); err != nil || path.Cost != 70_000 {
		t.Errorf("cost %v, %v", path.Cost, err)
	}
}

func TestTheOrderOfWrappersMakesNoDifference(t *testing.T) {
	t.Parallel()
	g := must(astar.GridFromMatrix([][]float64{{1, 9}}, astar.Four, func(cost float64) float64 { return cost }))
	byX := func(p point) int { return p.X }
	for _, graph := range []astar.Graph[point]{astar.Dense(astar.Undirected(g), 2, byX), astar.Undirected(astar.Dense(g, 2, byX))} {
		if cost := must((&astar.Searcher[point]{Graph: graph}).FieldTo(ctx, inf, pt(1, 0))).Cost(pt(0, 0)); cost != 9 {
			t.Errorf("%T: cost %v, want 9", graph, cost)
		}
	}
	poses := g.Poses(turnCosts[0])
	byHeading := func(p pose) int { return p.Cell.X*5 + p.Heading/90 }
	for _, graph := range []astar.Graph[pose]{astar.Dense(astar.Undirected(poses), 10, byHeading), astar.Undirected(astar.Dense(poses, 10, byHeading))} {
		if cost := must((&astar.Searcher[pose]{Graph: graph}).FieldTo(ctx, inf, pose{Cell: pt(1, 0)})).Cost(pose{}); cost != 9 {
			t.Errorf("%T: cost %v, want 9", graph, cost)
		}
	}
}
