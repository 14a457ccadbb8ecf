package apitest

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestFleetLimits(t *testing.T) {
	t.Parallel()
	c := busyFloor(1, astar.Four, 1)
	paths := must(c.solve(0))
	solve := func(s astar.Searcher[point]) ([]astar.Path[point], error) {
		s.Graph = c.graph
		return s.Fleet(ctx, c.starts, c.goals, astar.FleetOptions{})
	}
	wantError(t, errorOf(solve(astar.Searcher[point]{MaxExpanded: paths[0].Expanded - 1})), astar.ErrLimit, "MaxExpanded")
	wantError(t, errorOf(solve(astar.Searcher[point]{MaxNodes: 5000})), astar.ErrLimit, "MaxNodes")
	wantError(t, errorOf(solve(astar.Searcher[point]{MaxCost: 20})), astar.ErrLimit, "MaxCost", "unit")
	for _, roomy := range []astar.Searcher[point]{
		{MaxExpanded: paths[0].Expanded, MaxNodes: 70 * 1200, MaxCost: 200},
		{MaxExpanded: math.MaxInt, MaxNodes: math.MaxInt},
		{Weight: 3, Closest: true, Heuristic: astar.Zero, Plain: true},
	} {
		if diff := cmp.Diff(paths, must(solve(roomy))); diff != "" {
			t.Errorf("under %+v: %s", roomy, diff)
		}
	}

	// On an endless line, two units can back away from each other for ever.
	line := astar.Undirected(astar.GraphFunc[int](func(dst []astar.Edge[int], n int) []astar.Edge[int] {
		return append(dst, astar.Edge[int]{To: n - 1, Cost: 1}, astar.Edge[int]{To: n + 1, Cost: 1})
	}))
	s := astar.Searcher[int]{Graph: line, MaxExpanded: 5000}
	wantError(t, errorOf(s.Fleet(ctx, []int{0, 3}, []int{3, 0}, astar.FleetOptions{})), astar.ErrLimit)
}

func TestFleetProgressAndContext(t *testing.T) {
	t.Parallel()
	c := busyFloor(1, astar.Four, 1)
	s := astar.Searcher[point]{Graph: c.graph}
	var reports [][2]int
	opts := astar.FleetOptions{Rounds: 30, Progress: func(done, total int) { reports = append(reports, [2]int{done, total}) }}
	must(s.Fleet(ctx, c.starts, c.goals, opts))
	total := reports[0][1]
	for i, report := range reports {
		if report[1] != total || i > 0 && report[0] <= reports[i-1][0] || last(reports)[0] != total {
			t.Fatalf("the reports are %v", reports)
		}
	}

	for _, stopAt := range []int{1, 100, total - 10} {
		stoppable, stop := context.WithCancel(ctx)
		latest := 0
		opts.Progress = func(done, _ int) {
			if stoppable.Err() != nil {
				t.Errorf("progress went on to %d after %d", done, latest)
			}
			latest = done
			if done >= stopAt {
				stop()
			}
		}
		paths, err := s.Fleet(stoppable, c.starts, c.goals, opts)
		stop()
		wantError(t, err, context.Canceled)
		if stopAt == total-10 {
			c.check(t, paths, nil)
		} else if paths != nil {
			t.Errorf("stopped at %d, it gave paths", stopAt)
		}
	}

	// Wherever it stops, it gives a whole solution or none.
	for asks := 0; asks < 20_000; asks += 1 + asks/4 {
		paths, err := s.Fleet(endsAfter(asks), c.starts, c.goals, astar.FleetOptions{Rounds: 30})
		if err != nil && err != context.DeadlineExceeded {
			t.Fatalf("after %d checks: %v", asks, err)
		}
		if paths != nil {
			c.check(t, paths, nil)
		}
	}

	opts.Progress = func(int, int) { ok(c.graph.(*astar.Grid).SetCost(c.starts[0], 2)) }
	wantError(t, errorOf(s.Fleet(ctx, c.starts, c.goals, opts)), astar.ErrChanged)
}

func TestFleetRefusesBadInput(t *testing.T) {
	t.Parallel()
	g, _, _ := parse("S..../..#../...../....G", astar.Eight)
	a, b, wall := pt(0, 0), pt(3, 2), pt(2, 1)
	lowered := astar.Rules{Step: func(_, _ point, _ float64) float64 { return -1 }}
	for i, test := range []struct {
		graph         astar.Graph[point]
		starts, goals []point
		rounds        int
		target        error
		words         []string
	}{
		{g, []point{a, b}, []point{a}, 0, nil, []string{"2 starts", "1 goals"}},
		{g, []point{a, b, a}, []point{a, b, pt(1, 0)}, 0, nil, []string{"units 0 and 2", "start", "(0,0)"}},
		{g, []point{a, b}, []point{b, b}, 0, nil, []string{"units 0 and 1", "goal", "(3,2)"}},
		{g, []point{a, wall}, []point{a, b}, 0, astar.ErrBlocked, []string{"start (2,1)", "unit 1"}},
		{g, []point{a}, []point{wall}, 0, astar.ErrBlocked, []string{"goal (2,1)", "unit 0"}},
		{g, []point{a}, []point{pt(5, 0)}, 0, astar.ErrOutOfBounds, []string{"goal (5,0)", "unit 0"}},
		{g, []point{a}, []point{b}, -1, nil, []string{"Rounds"}},
		{must(g.With(astar.Rules{Size: 2})), []point{a}, []point{b}, 0, nil, []string{"one cell", "Size"}},
		{embedsGrid{must(g.With(astar.Rules{Radius: 0.6}))}, []point{a}, []point{b}, 0, nil, []string{"one cell", "Radius"}},
		{must(g.With(lowered)), []point{a}, []point{b}, 0, astar.ErrInvalidCost, nil},
		{astar.GraphFunc[point](g.AppendEdges), []point{a}, []point{b}, 0, nil, []string{"Reversible"}},
		{astar.TimedFunc[point](func(dst []astar.Edge[point], _ point, _ float64) []astar.Edge[point] { return dst }), nil, nil, 0, nil, []string{"TimedFunc"}},
		{nil, nil, nil, 0, nil, []string{"nil"}},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			s := astar.Searcher[point]{Graph: test.graph}
			wantError(t, errorOf(s.Fleet(ctx, test.starts, test.goals, astar.FleetOptions{Rounds: test.rounds})), test.target, test.words...)
		})
	}
	turning := astar.Searcher[pose]{Graph: g.Poses(turnCosts[0])}
	wantError(t, errorOf(turning.Fleet(ctx, []pose{{Cell: a}}, []pose{{Cell: b}}, astar.FleetOptions{})), nil, "Poses")

	vast := oracle.Lists{{{To: 1, Cost: math.MaxFloat64}}, {{To: 2, Cost: math.MaxFloat64}}, nil}
	s := astar.Searcher[int]{Graph: vast.Network()}
	wantError(t, errorOf(s.Fleet(ctx, []int{0}, []int{2}, astar.FleetOptions{})), astar.ErrInvalidCost, "overflows")
}
