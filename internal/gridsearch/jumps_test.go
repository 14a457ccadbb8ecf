package gridsearch

import (
	"image"
	"math"
	"testing"

	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
)

func TestAGoalInPlainSightNeedsNoSearch(t *testing.T) {
	for _, moves := range []grid.Moves{grid.Four, grid.Eight, grid.EightSqueeze | grid.UnitDiagonals, grid.HexOddRows, grid.HexEvenColumns} {
		g := openGrid(30, 30, moves)
		_ = g.SetCost(image.Pt(29, 29), 5)
		s := newQuery(t, g)
		for i := range 21 * 21 {
			goal := image.Pt(i%21, i/21)
			path, err := s.find(t, image.Pt(10, 10), goal)
			if want := g.Estimate(image.Pt(10, 10), goal); err != nil || math.Abs(path.Cost-want) > 1e-9 || path.Expanded > 1 {
				t.Fatalf("%v to %v: %v, %v", moves, goal, path, err)
			}
		}
	}
}

// Once the search is set up, the grid's costs are changed behind its back. Only the slow way reads them.
func TestCheckingAPathReadsNoCostAgain(t *testing.T) {
	g := openGrid(40, 3, grid.Eight)
	stale := 0
	view, _ := g.With(grid.Rules{Cost: func(_ image.Point, cost float64) float64 {
		stale += num.OneIf(cost != 1)
		return cost
	}})
	s := newQuery(t, view).prepared(t, image.Pt(0, 1), image.Pt(38, 1), image.Pt(39, 1))
	var path []int32
	for x := range 39 {
		path = append(path, g.Terrain().ID(image.Pt(x, 1)))
		g.Terrain().Costs[g.Terrain().ID(image.Pt(x, 1))] = 2
	}
	if !s.space.jumps.untouchedByRules(path) || stale > 0 {
		t.Errorf("the costs of %d cells were read again", stale)
	}
}
