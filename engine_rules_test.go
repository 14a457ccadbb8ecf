package astar

import "testing"

// Once the search is set up, the grid's costs are changed behind its back. Only the slow way reads them.
func TestCheckingAPathReadsNoCostAgain(t *testing.T) {
	g, _ := NewGrid(40, 3, Eight)
	stale := 0
	view, _ := g.With(Rules{Cost: func(_ Point, cost float64) float64 {
		stale += oneIf(cost != 1)
		return cost
	}})
	s := preparedSearch(t, &Searcher[Point]{Graph: view}, Pt(0, 1), Pt(38, 1), Pt(39, 1))
	var path []Point
	for x := range 39 {
		path = append(path, Pt(x, 1))
		g.terrain().costs[g.terrain().id(Pt(x, 1))] = 2
	}
	if !s.spaces.grid.jumps.untouchedByRules(path) || stale > 0 {
		t.Errorf("the costs of %d cells were read again", stale)
	}
}
