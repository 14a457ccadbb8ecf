package anyangle

import (
	"errors"
	"image"
	"testing"

	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/gridsearch"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search/searchtest"
)

func openGrid(width, height int, moves grid.Moves) *grid.Grid {
	g, err := grid.Build(width, height, moves, func(image.Point) float64 { return 1 })
	if err != nil {
		panic(err)
	}
	return g
}

func find(t *testing.T, g *grid.Grid, from, to Vec) (Path, error) {
	t.Helper()
	s := searchtest.New()
	space := gridsearch.NewSpace()
	if err := space.Bind(&s.Request, g); err != nil {
		t.Fatal(err)
	}
	s.Bind(space, g.EditLog())
	return Find(t.Context(), g, s, space, from, to)
}

func TestCornersRememberWhatTheySee(t *testing.T) {
	g := openGrid(200, 40, grid.Eight)
	grid.EachCell(image.Rect(20, 10, 22, 40), func(p image.Point) { _ = g.SetCost(p, num.Inf) })
	grid.EachCell(image.Rect(40, 0, 42, 40), func(p image.Point) { _ = g.SetCost(p, num.Inf) })
	used := func() int {
		if path, err := find(t, g, Vec{5, 30}, Vec{35, 30}); err != nil || path.Expanded != 3 {
			t.Fatal(path, err)
		}
		return sightOf(g.Terrain()).cache.Load().used
	}
	first := used()
	_ = g.SetCost(image.Pt(150, 20), num.Inf)
	if first == 1 || used() != first {
		t.Errorf("%d words, and then %d after an edit out of sight", first, used())
	}
}

func TestWaypointsOutOfSightAreNotTried(t *testing.T) {
	g := openGrid(2000, 3, grid.Eight)
	sight := waypointSight{t: g.Terrain()}
	for x := 0; x < 2000; x += 2 {
		_ = errors.Join(g.SetCost(image.Pt(x+1, 1), num.Inf), g.SetCost(image.Pt(x+1, x&2), num.Inf))
		sight.route = append(sight.route, image.Pt(x, 1))
	}
	if !sight.listNearby(0) || len(sight.found) > 3 || len(sight.candidates(900)) > 0 {
		t.Errorf("it would try %v", sight.found)
	}
}
