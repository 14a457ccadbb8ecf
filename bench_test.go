package astar_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/astar/astar"
)

// benchmarkGrids generates four maps, or reads those in the folder $ASTAR_MAPS.
func benchmarkGrids(b *testing.B, moves astar.Moves) (grids []namedGrid) {
	folder := os.Getenv("ASTAR_MAPS")
	if folder == "" {
		return generatedGrids(128, moves)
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
		grids = append(grids, namedGrid{strings.TrimSuffix(entry.Name(), extension), g})
	}
	if grids == nil {
		b.Fatalf("ASTAR_MAPS: no .map files in %s", folder)
	}
	return grids
}

// benchmarkQueries cycles through queries; one operation is one search.
func benchmarkQueries(b *testing.B, s *astar.Searcher[point], queries [][2]point) {
	if len(queries) == 0 {
		b.Skip("no two cells of this map connect")
	}
	expanded := 0
	for _, q := range queries {
		expanded += must(s.Search(ctx, q[0], q[1])).Expanded
	}
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		q := queries[i%len(queries)]
		must(s.Search(ctx, q[0], q[1]))
	}
	b.ReportMetric(float64(expanded)/float64(len(queries)), "expanded/op")
}

func BenchmarkHeuristics(b *testing.B) {
	for i, moves := range []astar.Moves{astar.Four, astar.Eight} {
		for _, g := range benchmarkGrids(b, moves) {
			queries := reachablePairs(seeded(1), g.grid, 20)
			for _, h := range metrics {
				for _, engine := range []string{"plain", "default"} {
					b.Run(fmt.Sprintf("map=%s/moves=%d/h=%v/engine=%s", g.name, 4+4*i, h, engine), func(b *testing.B) {
						benchmarkQueries(b, &astar.Searcher[point]{Graph: g.grid, Heuristic: h, Plain: engine == "plain"}, queries)
					})
				}
			}
		}
	}
}

// TestMain shortens the default -benchtime, to fit 80 benchmarks in a minute.
func TestMain(m *testing.M) {
	ok(flag.Set("test.benchtime", "250ms"))
	m.Run()
}
