package gridsearch

import (
	"image"
	"testing"

	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/search/searchtest"
)

// With a slack that lets nothing by, a step that would improve a cell is not even tried.
func TestStepsAreSifted(t *testing.T) {
	for _, dear := range []float64{1, 5} {
		for _, sieveShut := range []bool{false, true} {
			g := openGrid(9, 9, grid.Eight|grid.UnitDiagonals)
			_ = g.SetCost(image.Pt(0, 8), dear)
			s := newQuery(t, g, searchtest.Plain).prepared(t, image.Pt(4, 4), image.Pt(8, 4))
			beside := g.Terrain().ID(image.Pt(4, 3))
			s.Tree.Open(beside, 99, search.Estimate{})
			if sieveShut {
				s.Expander.(*cellEngine).tieSlack = -1 << 60
			}
			s.step(t, 1)
			if improved := s.Tree.Distance(beside) == 1; improved == sieveShut {
				t.Errorf("dearest cell %v, sieve shut %v: improved %v", dear, sieveShut, improved)
			}
		}
	}
}

func TestWholeSumsNeedNoCarry(t *testing.T) {
	for _, c := range []struct {
		moves grid.Moves
		cost  float64
		whole bool
	}{{grid.Four, 3, true}, {grid.HexOddRows, 1, true}, {grid.Eight, 1, false}, {grid.Four, 0.1, false}, {grid.Four, 1e15, false}} {
		g := loadGrid(9, 9, c.moves, func(image.Point) float64 { return c.cost })
		s := newQuery(t, g, searchtest.Plain).prepared(t, image.Pt(0, 0), image.Pt(8, 8))
		if s.Tree.Uncarried != c.whole {
			t.Errorf("%v at cost %v: uncarried is %v", c.moves, c.cost, s.Tree.Uncarried)
		}
	}
}

func TestCellsThatARuleLeavesAloneAreFlat(t *testing.T) {
	g := openGrid(9, 9, grid.Eight)
	view, _ := g.With(grid.Rules{Cost: func(p image.Point, cost float64) float64 { return cost + float64(p.X/8) }})
	s := newQuery(t, view).prepared(t, image.Pt(0, 0))
	memo := &s.space.memo
	for p, want := range map[image.Point]bool{image.Pt(4, 4): true, image.Pt(7, 4): false} {
		memo.Cost(g.Terrain().ID(p))
		if got := memo.UntouchedAround(g.Terrain(), g.Terrain().ID(p), 1); got != want {
			t.Errorf("%v: untouched is %v", p, got)
		}
	}
}
