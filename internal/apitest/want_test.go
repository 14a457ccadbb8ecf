package apitest

import (
	"errors"
	"strings"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// wantError checks that err matches target, if there is one, and has the words.
func wantError(t *testing.T, err, target error, words ...string) {
	t.Helper()
	if err == nil || target != nil && !errors.Is(err, target) {
		t.Fatalf("error = %v, want %v with %q", err, target, words)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("error %q does not mention %q", err, word)
		}
	}
}

// wantCheapest checks a search against the oracle's cost, which is +Inf for none.
func wantCheapest[N comparable](t *testing.T, reference oracle.EdgesFunc[N], s *astar.Searcher[N], start, goal N, want float64) astar.Path[N] {
	t.Helper()
	path, err := s.Search(ctx, start, goal)
	if want == inf {
		if !errors.Is(err, astar.ErrNoPath) && !errors.Is(err, astar.ErrBlocked) || path.Nodes != nil {
			t.Fatalf("%v to %v = %v, %v; want no path", start, goal, path, err)
		}
	} else if err != nil || !near(path.Cost, want) || path.Cost != reference.Sum(path.Nodes) || path.Nodes[0] != start || last(path.Nodes) != goal {
		t.Fatalf("%v to %v = %v, %v; want cost %v", start, goal, path, err, want)
	}
	return path
}

func repeats[N comparable](nodes []N) bool {
	seen := map[N]bool{}
	for _, n := range nodes {
		seen[n] = true
	}
	return len(seen) < len(nodes)
}
