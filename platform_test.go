package astar_test

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/astar/astar"
)

// digest hashes the nodes, exact costs and errors of a seeded set of queries.
func digest() string {
	hash, random := sha256.New(), seeded(7)
	record := func(path astar.Path[point], err error) { fmt.Fprintf(hash, "%v %x %v\n", path.Nodes, path.Cost, err) }
	for _, moves := range allMoves {
		for _, palette := range [][]float64{{1}, {0.7}, {0.1, 0.7, 1.3, 3}} {
			m := randomModel(random, 33, 29, moves, 0.2, palette)
			open, searchers := m.openCells(), engines(m)
			g := searchers["jump"].Graph.(*astar.Grid)
			for _, name := range []string{"jump", "cells", "view", "grid landmarks", "own", "dense", "network", "network landmarks"} {
				s := searchers[name]
				for i := range 8 {
					if i >= 3 {
						s.Heuristic = metrics[i-3]
					}
					s.Weight, s.Closest, s.MaxExpanded = pick(random, []float64{0, 0, 1.3}), i%2 == 1, pick(random, []int{0, 0, 0, 40})
					path, err := s.Search(ctx, pick(random, open), pick(random, open))
					record(path, err)
					route := must(g.Smooth(path.Nodes))
					record(astar.Path[point]{Nodes: route, Cost: g.LineCost(route)}, nil)
				}
			}
			field := must((&astar.Searcher[point]{Graph: g}).FieldTo(ctx, 20, pick(random, open)))
			for p := range field.All() {
				record(field.Path(p))
			}
			m.set(g, pick(random, open), inf)
			record(astar.Search(g, open[0], last(open), nil))
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// .ci/platforms compares the digest that this logs on each platform.
func TestResultsRepeat(t *testing.T) {
	first, second := digest(), digest()
	if first != second {
		t.Errorf("two runs differ: %s and %s", first, second)
	}
	t.Log("digest", first)
}
