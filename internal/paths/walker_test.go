package paths

import (
	"image"
	"testing"

	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/gridsearch"
	"github.com/astar/astar/internal/search/searchtest"
)

func TestTheFirstOfManyFreePathsNeedsNoSearch(t *testing.T) {
	g, _ := grid.Build(40, 40, grid.Eight, func(image.Point) float64 { return 0 })
	s := searchtest.New()
	space := gridsearch.NewSpace()
	if err := space.Bind(&s.Request, g); err != nil {
		t.Fatal(err)
	}
	s.Bind(space, g.EditLog())
	searchtest.SetEnds(s, g.Terrain().ID(image.Pt(0, 0)), g.Terrain().ID(image.Pt(39, 39)))
	set, _, err := AllCheapest(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	w := set.newWalker()
	w.walk(set.source(), func(v int32) bool { return v == set.sink() }, func([]int32) bool { return false })
	if w.work > 50 {
		t.Errorf("it looked at %d steps", w.work)
	}
}
