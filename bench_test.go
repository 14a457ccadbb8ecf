package astar_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// benchmarkGrids generates four maps, or reads those in the folder $ASTAR_MAPS.
func benchmarkGrids(b *testing.B) (grids []oracle.NamedGrid) {
	const moves = astar.Eight
	folder := os.Getenv("ASTAR_MAPS")
	if folder == "" {
		return oracle.GeneratedGrids(128, moves)
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		b.Fatal(err)
	}
	for _, entry := range entries {
		extension := filepath.Ext(entry.Name())
		if !strings.EqualFold(extension, ".map") {
			continue
		}
		g, err := astar.ReadMap(bytes.NewReader(must(os.ReadFile(filepath.Join(folder, entry.Name())))), moves)
		if err != nil {
			b.Fatalf("%s: %v", entry.Name(), err)
		}
		grids = append(grids, oracle.NamedGrid{Name: strings.TrimSuffix(entry.Name(), extension), Grid: g})
	}
	if grids == nil {
		b.Fatalf("ASTAR_MAPS: no .map files in %s", folder)
	}
	return grids
}

// benchmarkQueries cycles through queries; one operation is one search.
func benchmarkQueries(b *testing.B, s *astar.Searcher[astar.Point], queries [][2]astar.Point) {
	if len(queries) == 0 {
		b.Skip("no two cells of this map connect")
	}
	ctx := context.Background()
	expanded := 0
	for _, q := range queries {
		expanded += must(s.Search(ctx, q[0], q[1])).Expanded
	}
	for i := 0; b.Loop(); i++ {
		q := queries[i%len(queries)]
		must(s.Search(ctx, q[0], q[1]))
	}
	b.ReportMetric(float64(expanded)/float64(len(queries)), "expanded/op")
}

// BenchmarkHeuristics searches node by node, so that only the heuristic differs.
func BenchmarkHeuristics(b *testing.B) {
	for _, g := range benchmarkGrids(b) {
		queries := oracle.ReachablePairs(oracle.Seeded(1), g.Grid, 20)
		run := func(name string, h astar.Heuristic[astar.Point]) {
			b.Run(fmt.Sprintf("map=%s/h=%s", g.Name, name), func(b *testing.B) {
				benchmarkQueries(b, &astar.Searcher[astar.Point]{Graph: g.Grid, Heuristic: h, Plain: true}, queries)
			})
		}
		for _, h := range []astar.Metric{astar.Zero, astar.Manhattan, astar.Chebyshev, astar.Euclidean, astar.Octile} {
			run(h.String(), h)
		}
		run("Landmarks", must(g.Grid.Landmarks(b.Context(), astar.LandmarkOptions{})))
	}
}

// BenchmarkEngines keeps the heuristic, and varies how the same map is searched.
func BenchmarkEngines(b *testing.B) {
	for _, g := range benchmarkGrids(b) {
		queries := oracle.ReachablePairs(oracle.Seeded(1), g.Grid, 20)
		run := func(name string, graph astar.Graph[astar.Point], plain bool) {
			b.Run(fmt.Sprintf("map=%s/engine=%s", g.Name, name), func(b *testing.B) {
				b.ReportAllocs()
				benchmarkQueries(b, &astar.Searcher[astar.Point]{Graph: graph, Heuristic: astar.Octile, Plain: plain}, queries)
			})
		}
		run("GraphFunc", astar.GraphFunc[astar.Point](g.Grid.AppendEdges), false)
		run("Plain", g.Grid, true)
		run("default", g.Grid, false)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// TestMain shortens the default -benchtime, so that a benchmark takes seconds.
func TestMain(m *testing.M) {
	if err := flag.Set("test.benchtime", "200ms"); err != nil {
		panic(err)
	}
	m.Run()
}
