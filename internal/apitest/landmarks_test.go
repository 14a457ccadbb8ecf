package apitest

import (
	"context"
	"runtime"
	"slices"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// wantConsistent checks every estimate against every edge, which with zero at
// the goal also proves that none overestimates.
func wantConsistent[N comparable](t *testing.T, reference oracle.EdgesFunc[N], nodes []N, h astar.Heuristic[N]) {
	t.Helper()
	for _, goal := range nodes {
		if h.Estimate(goal, goal) != 0 {
			t.Fatalf("the estimate at the goal %v is %v", goal, h.Estimate(goal, goal))
		}
		for _, n := range nodes {
			for _, e := range reference(n) {
				if here, bound := h.Estimate(n, goal), e.Cost+h.Estimate(e.To, goal); here > bound && !near(here, bound) && oracle.CostIn(reference.Distances(e.To), goal) < inf {
					t.Fatalf("to %v, the estimate is %v at %v but %v by way of %v", goal, here, n, bound, e.To)
				}
			}
		}
	}
}

func TestLandmarksAreConsistent(t *testing.T) {
	t.Parallel()
	for seed := range trials(150) {
		random := seeded(seed)
		g := oracle.RandomLists(random)
		for _, edges := range g {
			if len(edges) > 0 && random.IntN(10) == 0 {
				edges[0].Cost = pick(random, []float64{1e-300, 1e18, 1e300})
			}
		}
		wantConsistent(t, g.Oracle(), g.Nodes(), must(g.Network().Landmarks(ctx, astar.LandmarkOptions{})))

		m := oracle.RandomModel(random, 7, 6, pick(random, oracle.SquareMoves), random.Float64()*0.6, pick(random, palettes))
		grid := m.Grid()
		landmarks := must(grid.Landmarks(ctx, astar.LandmarkOptions{Count: 3}))
		wantConsistent(t, m.Oracle(), m.OpenCells(), landmarks)
		for _, p := range append(m.Cells(), pt(-5, 0)) {
			if landmarks.Estimate(p, pt(3, 3)) < grid.Estimate(p, pt(3, 3)) {
				t.Fatalf("seed %d: weaker than the metric at %v", seed, p)
			}
		}
	}
}

func TestLandmarksHelpUntilACostFalls(t *testing.T) {
	t.Parallel()
	g := maze.Grid()
	landmarks := must(g.Landmarks(ctx, astar.LandmarkOptions{}))
	s := astar.Searcher[point]{Graph: g, Heuristic: landmarks, Plain: true}
	blind := must((&astar.Searcher[point]{Graph: g, Plain: true}).Search(ctx, mazeStart, mazeEnd))

	ok(g.SetCost(pt(1, 1), 9))
	guided := must(s.Search(ctx, mazeStart, mazeEnd))
	if landmarks.Stale() || guided.Expanded >= blind.Expanded || landmarks.Estimate(mazeStart, mazeEnd) < 0.9*mazeCost {
		t.Errorf("after a rise: stale %v, %d expansions against %d", landmarks.Stale(), guided.Expanded, blind.Expanded)
	}
	ok(g.SetCost(pt(2, 2), 1))
	if !landmarks.Stale() || landmarks.Estimate(mazeStart, mazeEnd) != g.Estimate(mazeStart, mazeEnd) {
		t.Error("the landmarks did not fall back when a wall opened")
	}
}

func TestLandmarksOfAnotherGraph(t *testing.T) {
	t.Parallel()
	landmarks := must(maze.Grid().Landmarks(ctx, astar.LandmarkOptions{Count: 1}))
	for _, g := range []astar.Graph[point]{maze.Grid(), portals{maze.Grid()}, engines(maze)["network"].Graph} {
		wantError(t, errorOf(astar.Search(g, mazeStart, mazeEnd, landmarks)), nil, "another graph")
	}
}

func TestLandmarkPreparation(t *testing.T) {
	g := oracle.RandomModel(seeded(1), 30, 30, astar.Eight, 0.2, []float64{1, 3}).Grid()
	estimates := func(cores int) (values []float64) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		calls, goal := 0, 0
		landmarks := must(g.Landmarks(ctx, astar.LandmarkOptions{Progress: func(done, total int) {
			if calls, goal = calls+1, total; done != calls {
				t.Errorf("progress %d on call %d", done, calls)
			}
		}}))
		if calls == 0 || calls != goal {
			t.Errorf("progress ended at %d of %d", calls, goal)
		}
		for i := range 900 {
			values = append(values, landmarks.Estimate(pt(i%30, i/30), pt(15, 15)))
		}
		return values
	}
	if !slices.Equal(estimates(1), estimates(5)) {
		t.Error("the landmarks depend on the number of cores")
	}

	for _, stopAt := range []int{0, 1, 14} {
		cancelled, cancel := context.WithCancel(ctx)
		if stopAt == 0 {
			cancel()
		}
		wantError(t, errorOf(g.Landmarks(cancelled, astar.LandmarkOptions{Progress: func(done, _ int) {
			if done == stopAt {
				cancel()
			}
		}})), context.Canceled)
		cancel()
	}
	var none context.Context
	wantError(t, errorOf(g.Landmarks(none, astar.LandmarkOptions{})), nil, "context")
	for _, count := range []int{-1, 65} {
		wantError(t, errorOf(new(astar.Network[int]).Landmarks(ctx, astar.LandmarkOptions{Count: count})), nil, "Count")
	}
	if h := must(new(astar.Network[int]).Landmarks(ctx, astar.LandmarkOptions{})).Estimate(1, 2); h != 0 {
		t.Errorf("the estimate on an empty network is %v", h)
	}
}

// Landmarks know that a start in another region is hopeless, but it may be closest.
func TestLandmarksHideNothingFromClosest(t *testing.T) {
	t.Parallel()
	g, start, goal := parse("S...G#.", astar.Four)
	islander := pt(6, 0)
	barred := must(g.With(astar.Rules{Cost: func(p point, cost float64) float64 { return max(cost, map[int]float64{2: inf}[p.X]) }}))
	for _, s := range []*astar.Searcher[point]{{Graph: barred}, {Graph: g, MaxCost: 1}} {
		s.Heuristic, s.Closest = must(g.Landmarks(ctx, astar.LandmarkOptions{})), true
		path, err := s.Find(ctx, astar.Query[point]{Starts: []point{start, islander}, Goals: []point{goal}})
		if err == nil || !slices.Equal(path.Nodes, []point{islander}) {
			t.Errorf("got %v, %v; want to stay at %v", path.Nodes, err, islander)
		}
	}
}

func TestLandmarksComeBackWithTheCost(t *testing.T) {
	t.Parallel()
	g := must(astar.NewGrid(9, 9, astar.Eight))
	ok(g.SetEdge(pt(7, 7), pt(7, 8), 4))
	landmarks := must(g.Landmarks(ctx, astar.LandmarkOptions{Count: 1}))
	a, b, far := pt(3, 3), pt(4, 3), pt(8, 0)
	for i, step := range []struct {
		edit  func() error
		stale bool
	}{
		{func() error { return g.SetCost(a, inf) }, false}, {func() error { return g.SetCost(a, 3) }, false},
		{func() error { return g.SetCost(a, 0.5) }, true}, {func() error { return g.SetCost(a, 1) }, false},
		{func() error { return g.SetEdge(a, b, inf) }, false}, {func() error { return g.SetEdge(a, b, 1) }, false},
		{func() error { return g.SetEdge(a, b, 0.9) }, true}, {func() error { return g.ClearEdge(a, b) }, false},
		{func() error { return g.SetEdge(a, far, 50) }, true}, {func() error { return g.SetEdge(a, far, inf) }, false},
		{func() error { return g.ClearEdge(pt(7, 7), pt(7, 8)) }, true}, {func() error { return g.SetEdge(pt(7, 7), pt(7, 8), 5) }, false},
	} {
		if ok(step.edit()); landmarks.Stale() != step.stale {
			t.Fatalf("after edit %d, Stale = %v", i, !step.stale)
		}
	}
}

func TestLandmarksGuideAcrossTolls(t *testing.T) {
	t.Parallel()
	for _, toll := range []float64{1e9, 1e12} {
		network := streetPlan(40, 1)
		for y := range 41 {
			ok(network.SetCost(pt(20, y), pt(21, y), toll))
			ok(network.SetCost(pt(21, y), pt(20, y), toll))
		}
		landmarks := must(network.Landmarks(ctx, astar.LandmarkOptions{}))
		for _, goal := range []point{pt(18, 20), pt(38, 20)} {
			blind, guided := must(astar.Search(network, pt(2, 20), goal, nil)), must(astar.Search(network, pt(2, 20), goal, landmarks))
			if guided.Cost != blind.Cost || guided.Expanded > blind.Expanded/4 {
				t.Errorf("toll %v, to %v: %d expansions against %d", toll, goal, guided.Expanded, blind.Expanded)
			}
		}
	}
}
