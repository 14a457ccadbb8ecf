package apitest

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// These count work, where one more of something or a small change could multiply it.

// countingView counts the calls of a rule that changes nothing.
func countingView(g *astar.Grid, calls *int) *astar.Grid {
	return must(g.With(astar.Rules{Step: func(_, _ point, cost float64) float64 {
		*calls++
		return cost
	}}))
}

func TestAHeadingThatNoStepHasFloodsNothing(t *testing.T) {
	t.Parallel()
	for _, moves := range []astar.Moves{astar.Four, astar.Eight} {
		poses := must(astar.NewGrid(300, 300, moves)).Poses(func(int) float64 { return 1 })
		for _, goal := range []pose{{Cell: pt(0, 3), Heading: 90}, {Cell: pt(3, 0), Heading: 180}, {Cell: pt(299, 9), Heading: 270}} {
			s := astar.Searcher[pose]{Graph: poses}
			if path, err := s.Search(ctx, pose{Cell: pt(5, 5)}, goal); err != astar.ErrNoPath || path.Expanded > 10_000 {
				t.Errorf("%v to %v: %v after %d expansions", moves, goal, err, path.Expanded)
			}
			s.Closest = true
			if path, err := s.Search(ctx, pose{Cell: pt(5, 5)}, goal); err != astar.ErrNoPath || path.Expanded > 10_000 || last(path.Nodes).Cell != goal.Cell {
				t.Errorf("%v, closest to %v: %v, %v", moves, goal, path, err)
			}
		}
	}
}

func TestAGoalBeyondMaxCostFloodsNothingForClosest(t *testing.T) {
	t.Parallel()
	for _, moves := range []astar.Moves{astar.Four, astar.Eight, astar.HexOddRows} {
		for _, reach := range []int{0, 2} {
			g := must(astar.NewGrid(400, 400, moves))
			start, goal := pt(200, 200), pt(205, 200)
			for i := range (2*reach + 1) * (2*reach + 1) {
				ok(g.SetCost(goal.Add(pt(i%(2*reach+1)-reach, i/(2*reach+1)-reach)), 1e6))
			}
			steps := 0
			want, _ := (&astar.Searcher[point]{Graph: g, Closest: true, MaxCost: 50, Plain: true}).Search(ctx, start, goal)
			for _, view := range []*astar.Grid{g, countingView(g, &steps)} {
				path, err := (&astar.Searcher[point]{Graph: view, Closest: true, MaxCost: 1e5}).Search(ctx, start, goal)
				if !errors.Is(err, astar.ErrLimit) || path.Cost != want.Cost || path.Expanded > 10_000 || steps > 100_000 {
					t.Errorf("%v, reach %d: %v, %v after %d steps; want %v", moves, reach, path, err, steps, want)
				}
			}
			turning := astar.Searcher[pose]{Graph: g.Poses(func(int) float64 { return 0 }), Closest: true, MaxCost: 1e5}
			if path, err := turning.Search(ctx, pose{Cell: start}, pose{Cell: goal}); !errors.Is(err, astar.ErrLimit) || path.Cost != want.Cost || path.Expanded > 10_000 {
				t.Errorf("%v, reach %d: poses give %v, %v; want %v", moves, reach, path, err, want)
			}
		}
	}
}

func TestLookingBackChangesNoPoseOrStandIn(t *testing.T) {
	t.Parallel()
	for seed := range trials(20) {
		random := seeded(seed)
		m := oracle.RandomModel(random, 70, 70, pick(random, oracle.EveryMoves), 0.05, []float64{1, 1.5}).Blobs(random, 40, 4, []float64{300, 1000})
		g := m.Grid()
		open := m.OpenCells()
		dear := slices.DeleteFunc(slices.Clone(open), func(p point) bool { return m.Cost(p) < 100 })
		start, goal := pick(random, open), pick(random, dear)
		maxCost := pick(random, []float64{0, 250, 1100})
		closest := random.IntN(3) > 0
		sameAsPlain(t, astar.Searcher[point]{Graph: g, MaxCost: maxCost, Closest: closest}, start, goal)
		sameAsPlain(t, astar.Searcher[pose]{Graph: g.Poses(pick(random, turnCosts)), MaxCost: maxCost, Closest: closest}, pose{Cell: start}, pose{Cell: goal})
	}
}

func sameAsPlain[N comparable](t *testing.T, s astar.Searcher[N], start, goal N) {
	t.Helper()
	path, err := s.Search(ctx, start, goal)
	s.Plain = true
	want, wantErr := s.Search(ctx, start, goal)
	// Where there is no path, either may be found out first.
	if !near(path.Cost, want.Cost) || (err == nil) != (wantErr == nil) {
		t.Errorf("%v to %v: %v, %v; want %v, %v", start, goal, path, err, want, wantErr)
	}
}

func TestANetworkGuidesAWrapperUnderItsContext(t *testing.T) {
	t.Parallel()
	n := prepared(oracle.RandomLattice(seeded(1), 80).Network())
	for _, h := range []astar.Heuristic[int]{n, ownNetwork{n}} {
		for edge := range n.EdgeCount() {
			_, e, _ := n.Edge(edge)
			ok(n.SetEdgeCost(edge, e.Cost+1))
		}
		s := astar.Searcher[int]{Graph: astar.GraphFunc[int](n.AppendEdges), Heuristic: h}
		stops := 0
		for errorOf(s.Search(endsAfter(3), 0, 0)) == context.DeadlineExceeded {
			stops++
		}
		if stops < 3 {
			t.Errorf("%T: the repair was stopped %d times", h, stops)
		}
	}
}

func TestGoalsStayApartWhenOneIsFarOff(t *testing.T) {
	t.Parallel()
	g := must(astar.NewGrid(200, 200, astar.Four))
	own := astar.GraphFunc[point](g.AppendEdges)
	landmarks := must(g.Landmarks(ctx, astar.LandmarkOptions{}))
	q := astar.Query[point]{Starts: []point{pt(20, 20)}, Goals: []point{pt(199, 199)}}
	for i := range 24 {
		q.Goals = append(q.Goals, []point{pt(i, 45), pt(45, i)}[i%2])
		for _, s := range []*astar.Searcher[point]{{Graph: g, Plain: true}, {Graph: own, Heuristic: astar.Manhattan}, {Graph: own, Heuristic: landmarks}} {
			if path := must(s.Find(ctx, q)); path.Expanded > 2*len(path.Nodes) {
				t.Errorf("%T with %T, %d goals: %d expansions", s.Graph, s.Heuristic, len(q.Goals), path.Expanded)
			}
		}
	}
}

func TestManyMetricsInRotationAreEachMeasuredOnce(t *testing.T) {
	t.Parallel()
	n := oracle.RandomLattice(seeded(1), 10).Network()
	asked := 0
	var inUse []astar.Heuristic[int]
	for range 40 {
		inUse = append(inUse, astar.MetricOver(astar.Euclidean, func(n int) (x, y int) {
			asked++
			return n % 10, n / 10
		}))
	}
	for range 3 {
		asked = 0
		for _, h := range inUse {
			must(astar.Search(n, 0, 1, h))
		}
	}
	if asked > 4*len(inUse) {
		t.Errorf("%d positions were asked for", asked)
	}
}
