package astar_test

import (
	"testing"

	"github.com/astar/astar"
)

func TestUnreachableGoalsNeedNoSearch(t *testing.T) {
	for seed := range trials(70) {
		random := seeded(seed)
		m := randomModel(random, 30, 20, allMoves[seed%len(allMoves)], 0.3, []float64{1, 2})
		g, cells := m.grid(), m.cells()
		for range 25 {
			for range pick(random, []int{1, 2, 200}) {
				m.set(g, pick(random, cells), pick(random, []float64{1, inf}))
			}
			open := m.openCells()
			start := pick(random, open)
			truth, s := m.oracle().distances(start), astar.Searcher[point]{Graph: g}
			for range 20 {
				goal := pick(random, open)
				if path := wantCheapest(t, m.oracle(), &s, start, goal, costIn(truth, goal)); path.Nodes == nil && path.Expanded != 0 {
					t.Fatalf("seed %d: %d expansions for an unreachable goal", seed, path.Expanded)
				}
			}
		}
	}
}
