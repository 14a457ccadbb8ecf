package gridsearch

import (
	"image"
	"math"
	"slices"
	"testing"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/format"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/search/searchtest"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// loadGrid precomputes what the top level does.
func loadGrid(width, height int, moves grid.Moves, cost func(image.Point) float64) *grid.Grid {
	g, err := grid.Build(width, height, moves, cost)
	if err != nil {
		panic(err)
	}
	Precompute(g.Terrain())
	return g
}

// openGrid leaves all that to the first search.
func openGrid(width, height int, moves grid.Moves) *grid.Grid {
	g, err := grid.Build(width, height, moves, func(image.Point) float64 { return 1 })
	if err != nil {
		panic(err)
	}
	return g
}

// A query is a search of a grid, with its space.
type query struct {
	*search.Search
	space *Space
}

func newQuery(t *testing.T, g *grid.Grid, options ...searchtest.Option) query {
	t.Helper()
	s := query{searchtest.New(), NewSpace()}
	for _, set := range options {
		set(&s.Request)
	}
	if err := s.space.Bind(&s.Request, g); err != nil {
		t.Fatal(err)
	}
	s.Bind(s.space, g.EditLog())
	return s
}

func (s query) begin(t *testing.T, kind estimate.Kind, start image.Point, goals ...image.Point) {
	t.Helper()
	terrain := s.space.Terrain()
	var ends []graph.End
	for _, goal := range goals {
		ends = append(ends, graph.End{ID: terrain.ID(goal)})
	}
	s.space.SetTargets(goals)
	if err := s.BeginBetween(searchtest.Ends(terrain.ID(start)), ends, kind); err != nil {
		t.Fatal(err)
	}
}

// prepared opens the start, but does not run the loop.
func (s query) prepared(t *testing.T, start image.Point, goals ...image.Point) query {
	t.Helper()
	kind := estimate.ByDefault
	if len(goals) == 0 {
		kind = estimate.NoGoal
	}
	s.begin(t, kind, start, goals...)
	if err := s.Prepare(t.Context()); err != nil {
		t.Fatal(err)
	}
	return s
}

// step expands so many nodes.
func (s query) step(t *testing.T, expansions int) {
	t.Helper()
	s.Tree.Allow(expansions)
	if err := s.Tree.Run(t.Context(), s.Expander, s.Search); err != task.ErrPaused {
		t.Fatalf("the search ended with %v", err)
	}
}

func (s query) find(t *testing.T, start, goal image.Point) (search.Result, error) {
	t.Helper()
	s.begin(t, estimate.ByDefault, start, goal)
	return s.Finish(t.Context())
}

func TestChooseEngine(t *testing.T) {
	type with = []searchtest.Option
	even := openGrid(9, 9, grid.Eight)
	rough := loadGrid(99, 99, grid.Eight, func(p image.Point) float64 { return float64(1 + (p.X+p.Y)%2) })
	for name, c := range map[string]struct {
		grid         *grid.Grid
		guide        estimate.Kind
		goals        int
		with         with
		sight, jumps bool
	}{
		"grid":              {even, estimate.ByDefault, 1, nil, true, true},
		"several goals":     {even, estimate.ByDefault, 4, with{searchtest.Closest, searchtest.Weighted}, false, true},
		"IsGoal":            {even, estimate.ByUser, 0, nil, false, false},
		"rough grid":        {rough, estimate.ByDefault, 1, nil, false, false},
		"Plain":             {even, estimate.ByDefault, 1, with{searchtest.Plain}, false, false},
		"rule in the way":   {even, estimate.ByDefault, 1, with{searchtest.FellBack}, false, false},
		"limit missed":      {even, estimate.ByDefault, 1, with{searchtest.FellBack, searchtest.Limited}, false, false},
		"field":             {even, estimate.NoGoal, 0, nil, false, false},
		"Plain field":       {even, estimate.NoGoal, 0, with{searchtest.Plain}, false, false},
		"nearest on a grid": {even, estimate.ByDefault, 5, with{searchtest.Nearest}, false, false},
	} {
		s := newQuery(t, c.grid)
		s.begin(t, c.guide, image.Pt(0, 0), slices.Repeat([]image.Point{{8, 5}}, c.goals)...)
		solver, engine, err := searchtest.Choose(t.Context(), s.Search, c.with)
		_, sight := solver.(plainSight)
		_, jumps := engine.(*jumpEngine)
		crowded := c.goals > threshold.CrowdOfGoals && !s.Closest
		if err != nil || sight != c.sight || jumps != c.jumps || s.Unguided != crowded {
			t.Errorf("%s: %T and %T, unguided %v, error %v", name, solver, engine, s.Unguided, err)
		}
	}
}

func TestTwoTreesShareOneSpace(t *testing.T) {
	g, start, goal, _ := format.ParseGrid("S..#....\n.#.#.##.\n.#...#.G", grid.Four)
	s := newQuery(t, g, searchtest.Plain).prepared(t, start)
	var trees [2]search.Tree
	ids := [2]int32{g.Terrain().ID(start), g.Terrain().ID(goal)}
	for i := range trees {
		trees[i].ResetMeter()
		trees[i].Reset(&search.Dijkstra, g.Size())
		trees[i].Open(ids[i], 0, search.Estimate{})
	}
	for turn := range 2 * g.Size() {
		tree := &trees[turn%2]
		tree.Allow(1)
		_ = tree.Run(t.Context(), s.Expander, nil)
	}
	if there, back := trees[0].Distance(ids[1]), trees[1].Distance(ids[0]); there != 13 || back != 13 {
		t.Errorf("costs %v and %v, want 13 each way", there, back)
	}
}

func TestOneGoalNeedsNoGoalBoxes(t *testing.T) {
	for moves, want := range map[grid.Moves]float64{grid.Four: 10, grid.Eight: 4 + 3*math.Sqrt2, grid.HexOddRows: 9} {
		g := openGrid(9, 9, moves)
		s := newQuery(t, g).prepared(t, image.Pt(0, 0), image.Pt(7, 3))
		s.space.boxes = estimate.GoalBoxes{}
		if got := s.space.Estimate(g.Terrain().ID(image.Pt(0, 0))).Cost; math.Abs(got-want) > 1e-9 {
			t.Errorf("%v: the estimate is %v, want %v", moves, got, want)
		}
	}
}

func TestClosestAimsAtStandIns(t *testing.T) {
	g := openGrid(300, 300, grid.Eight)
	_ = g.SetCost(image.Pt(170, 150), num.Inf)
	s := newQuery(t, g, searchtest.Plain, searchtest.Closest)
	if path, _ := s.find(t, image.Pt(150, 150), image.Pt(170, 150)); path.Cost != 19 || path.Expanded > 40 {
		t.Errorf("cost %v after %d expansions", path.Cost, path.Expanded)
	}
}

func TestDoorThatSplitsTheMapCostsNoRebuild(t *testing.T) {
	g := loadGrid(300, 300, grid.Eight, func(p image.Point) float64 { return map[bool]float64{true: num.Inf, false: 1}[p.X == 150 && p.Y != 9] })
	_ = g.SetCost(image.Pt(150, 9), num.Inf)
	if _, err := newQuery(t, g).find(t, image.Pt(0, 0), image.Pt(20, 7)); err != nil || g.Terrain().KnowsRegions() {
		t.Errorf("a short query gave %v, or the regions were worked out for it", err)
	}
	if path, err := newQuery(t, g).find(t, image.Pt(0, 0), image.Pt(200, 7)); err != fault.ErrNoPath || path.Expanded != 0 || !g.Terrain().KnowsRegions() {
		t.Errorf("a query through the door gave %v, %v", path, err)
	}
}
