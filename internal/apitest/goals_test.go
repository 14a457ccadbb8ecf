package apitest

import (
	"slices"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestCrowdsOfGoals(t *testing.T) {
	t.Parallel()
	m := oracle.RandomModel(seeded(1), 120, 120, astar.Eight, 0.1, []float64{1})
	start := m.OpenCells()[0]
	goals := slices.DeleteFunc(m.OpenCells(), func(p point) bool { return p.X < 90 || p.Y > 40 })
	truth, want := m.Oracle().Distances(start), inf
	for _, goal := range goals {
		want = min(want, oracle.CostIn(truth, goal))
	}
	q := astar.Query[point]{Starts: []point{start}, Goals: goals}
	for name, s := range engines(m) {
		guided := must(s.Find(ctx, q))
		s.Heuristic, s.Plain = astar.Zero, true
		blind := must(s.Find(ctx, q))
		calls := 0
		s.Heuristic = astar.HeuristicFunc[point](func(a, b point) float64 {
			calls++
			return astar.Octile.Estimate(a, b)
		})
		own := must(s.Find(ctx, q))
		if !near(guided.Cost, want) || !near(own.Cost, want) || guided.Expanded > blind.Expanded/3 || calls > 3*blind.Expanded {
			t.Errorf("%s: costs %v and %v, want %v; %d expansions against %d; %d calls", name, guided.Cost, own.Cost, want, guided.Expanded, blind.Expanded, calls)
		}
	}
	// An endless graph gets its guidance in the end.
	plane := astar.GraphFunc[point](func(dst []astar.Edge[point], p point) []astar.Edge[point] {
		return append(dst, astar.Edge[point]{To: p.Add(pt(1, 0)), Cost: 1}, astar.Edge[point]{To: p.Add(pt(0, 1)), Cost: 1})
	})
	s := astar.Searcher[point]{Graph: plane, Heuristic: astar.HeuristicFunc[point](astar.Manhattan.Estimate)}
	if path := must(s.Find(ctx, astar.Query[point]{Starts: []point{pt(-7000, 0)}, Goals: goals[:300]})); path.Cost < 7090 || path.Expanded > 8000 {
		t.Errorf("cost %v after %d expansions", path.Cost, path.Expanded)
	}
}

func TestManyGoalsAreGuided(t *testing.T) {
	t.Parallel()
	g := must(astar.NewGrid(300, 300, astar.Eight))
	s := astar.Searcher[point]{Graph: g, Plain: true}
	path := must(s.Find(ctx, astar.Query[point]{Starts: []point{pt(0, 0), pt(150, 150)}, Goals: []point{pt(299, 0), pt(150, 250)}}))
	if path.Cost != 100 || path.Expanded != 100 {
		t.Errorf("cost %v after %d expansions, want 100 and 100", path.Cost, path.Expanded)
	}
}

func TestEndCosts(t *testing.T) {
	t.Parallel()
	s, one := astar.Searcher[point]{Graph: street(11)}, []point{pt(0, 0)}
	path := must(s.Find(ctx, astar.Query[point]{
		Starts: []point{pt(3, 0), pt(2, 0), pt(7, 0)}, StartCosts: []float64{1.5, 0.25, inf},
		Goals: []point{pt(7, 0), pt(8, 0), pt(7, 0)}, GoalCosts: []float64{9, 0.5, 2},
	}))
	if path.Cost != 6.75 || path.Nodes[0] != pt(2, 0) || last(path.Nodes) != pt(8, 0) {
		t.Errorf("got %v", path)
	}
	for _, s.Graph = range []astar.Graph[point]{s.Graph, maze.Grid(), maze.Oracle()} {
		wantError(t, errorOf(s.Find(ctx, astar.Query[point]{Starts: one, Goals: one, StartCosts: []float64{1, 2}})), nil, "StartCosts", "2 costs for 1")
		wantError(t, errorOf(s.Find(ctx, astar.Query[point]{Starts: one, Goals: one, GoalCosts: []float64{-1}})), astar.ErrInvalidCost, "GoalCosts[0]")
		wantError(t, errorOf(s.Find(ctx, astar.Query[point]{Starts: one, Goals: one, GoalCosts: []float64{inf}})), astar.ErrNoPath)
		wantError(t, errorOf(s.Find(ctx, astar.Query[point]{Starts: one, Goals: one, StartCosts: []float64{inf}})), astar.ErrNoPath)
	}
}
