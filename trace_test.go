package astar_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/astar/astar"
)

func TestTrace(t *testing.T) {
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
