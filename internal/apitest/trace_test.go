package apitest

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/astar/astar"
)

func TestTrace(t *testing.T) {
	t.Parallel()
	type step = astar.Step[byte]
	want := []step{
		{Node: 'S', Opened: []step{{Node: 'A', G: 5, F: 5}, {Node: 'B', G: 2, H: 7, F: 9}}},
		{Node: 'A', G: 5, F: 5, Opened: []step{{Node: 'G', G: 11, F: 11}}},
		{Node: 'B', G: 2, H: 7, F: 9, Improved: []step{{Node: 'A', G: 3, F: 3}}},
		{Node: 'A', G: 3, F: 3, Improved: []step{{Node: 'G', G: 9, F: 9}}},
	}
	for kind, g := range graphsOf("S>A 5, S>B 2, B>A 1, A>G 6") {
		var got []step
		s := astar.Searcher[byte]{Graph: g, Trace: func(s step) {
			s.Opened, s.Improved = slices.Concat(s.Opened), slices.Concat(s.Improved)
			got = append(got, s)
		}}
		s.Heuristic = astar.HeuristicFunc[byte](func(n, _ byte) float64 { return map[byte]float64{'B': 7}[n] })
		if path := must(s.Search(ctx, 'S', 'G')); path.Expanded != len(want) {
			t.Errorf("%s: %d expansions, want %d", kind, path.Expanded, len(want))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(kind, diff)
		}
	}
}

func TestTraceShowsEachExpansionOnce(t *testing.T) {
	t.Parallel()
	start, goal := pt(5, 5), pt(190, 5)
	open := must(astar.NewGrid(200, 200, astar.Four))
	refuting := astar.GraphFunc[point](func(dst []astar.Edge[point], p point) []astar.Edge[point] {
		if p == pt(100, 5) {
			dst = append(dst, astar.Edge[point]{To: pt(150, 5), Cost: 1})
		}
		return open.AppendEdges(dst, p)
	})
	var crowd []point
	for i := range 300 {
		crowd = append(crowd, pt(400+i, 400))
	}
	plane := astar.GraphFunc[point](func(dst []astar.Edge[point], p point) []astar.Edge[point] {
		return append(dst, astar.Edge[point]{To: p.Add(pt(1, 0)), Cost: 1}, astar.Edge[point]{To: p.Add(pt(0, 1)), Cost: 1})
	})
	for name, c := range map[string]struct {
		s     *astar.Searcher[point]
		goals []point
	}{
		"a long wall":      {&astar.Searcher[point]{Graph: walledGrid(200, 199, astar.Four)}, []point{goal}},
		"cut off":          {&astar.Searcher[point]{Graph: walledGrid(200, 200, astar.Eight), Closest: true}, []point{goal}},
		"a refuted metric": {&astar.Searcher[point]{Graph: refuting, Heuristic: astar.Manhattan}, []point{goal}},
		"a crowd of goals": {&astar.Searcher[point]{Graph: plane, Heuristic: astar.HeuristicFunc[point](astar.Manhattan.Estimate)}, crowd},
	} {
		var traced []point
		c.s.Trace = func(step astar.Step[point]) { traced = append(traced, step.Node) }
		if path, _ := c.s.Find(ctx, astar.Query[point]{Starts: []point{start}, Goals: c.goals}); path.Nodes == nil || len(traced) != path.Expanded || repeats(traced) {
			t.Errorf("%s: %d nodes traced in %d expansions", name, len(traced), path.Expanded)
		}
	}
}
