package apitest

import (
	"slices"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// A subject is one graph, known both to the package and to the oracle.
type subject[N comparable] struct {
	graph  astar.Graph[N]
	oracle oracle.EdgesFunc[N]
	starts []N // the nodes a search may start at
	nodes  []N // and those it may aim for, walls included

	aims []N // the goals of every query, if set

	twin func() astar.Graph[N] // rebuilt from nothing, if the graph has a history
	// later returns the nodes to name to a field since it was last called, and a look at the
	// same graph as it is by then. That is nil if the graph is no longer in use.
	later   func() (named []N, look func() subject[N])
	changed []N // the ends of an edge that has just changed, or nil

	heuristics []astar.Heuristic[N] // safe ones, besides nil
	// remoteness is what Closest minimises on a grid; nil means the estimate.
	remoteness func(n, goal N) float64
}

func (s subject[N]) checkEdges(t *testing.T, from N) {
	t.Helper()
	got, want := s.graph.AppendEdges(nil, from), s.oracle(from)
	if len(got) != len(want) || slices.ContainsFunc(want, func(e astar.Edge[N]) bool { return !slices.Contains(got, e) }) {
		t.Fatalf("the edges from %v are %v, want %v", from, got, want)
	}
}

func listsSubject(g oracle.Lists, graph astar.Graph[int], heuristics ...astar.Heuristic[int]) subject[int] {
	return subject[int]{graph: graph, oracle: g.Oracle(), starts: g.Nodes(), nodes: g.Nodes(), heuristics: heuristics}
}

var inPixels = astar.MetricOver(astar.Manhattan, func(p point) (x, y int) { return 32 * p.X, 32 * p.Y })

func gridSubject(m oracle.Model, g *astar.Grid, heuristics ...astar.Heuristic[point]) subject[point] {
	for _, metric := range metrics {
		heuristics = append(heuristics, metric)
	}
	return subject[point]{
		graph: g, oracle: m.Oracle(), starts: m.OpenCells(), nodes: m.Cells(), heuristics: append(heuristics, g, inPixels),
		remoteness: m.SquaredApart,
	}
}
