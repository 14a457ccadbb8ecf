package astar_test

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/astar/astar"
)

func TestClosestPrefersTheCheaperCell(t *testing.T) {
	for goal, want := range map[byte]error{'G': astar.ErrNoPath, 'X': astar.ErrBlocked} {
		for _, rows := range orientations(fmt.Sprintf(".SE../.###./.#%c#./.###./.....", goal)) {
			m, marks := modelOf(rows, astar.Four, 1)
			s := astar.Searcher[point]{Graph: m.grid(), Closest: true}
			path, err := s.Search(ctx, marks['S'], marks[goal])
			wantError(t, err, want)
			if !slices.Equal([]point{marks['S'], marks['E']}, path.Nodes) {
				t.Errorf("the path is %v", path.Nodes)
			}
		}
	}
}

func TestClosestKeepsOutWhereTheHeuristicSays(t *testing.T) {
	g, start, _ := parse("S...#/.....", astar.Four)
	for _, plain := range []bool{false, true} {
		s := astar.Searcher[point]{Graph: g, Plain: plain, Closest: true}
		s.Heuristic = astar.HeuristicFunc[point](func(p, _ point) float64 { return map[point]float64{pt(1, 0): inf}[p] })
		if path, err := s.Search(ctx, start, pt(4, 0)); !errors.Is(err, astar.ErrBlocked) || slices.Contains(path.Nodes, pt(1, 0)) || path.Cost != 5 {
			t.Errorf("Plain %v: %v, %v", plain, path, err)
		}
	}
}

func TestNearestAndGoalsOffTheMap(t *testing.T) {
	for seed := range trials(330) {
		random := seeded(seed)
		m := randomModel(random, 1+random.IntN(25), 1+random.IntN(25), everyMoves[seed%len(everyMoves)], random.Float64(), []float64{1})
		g, open := m.grid(), m.openCells()
		for range 8 {
			p := pt(random.IntN(60)-20, random.IntN(60)-20).Mul(pick(random, []int{1, 1, 1, 1000}))
			byDistance := func(a, b point) int { return cmp.Compare(m.squaredApart(a, p), m.squaredApart(b, p)) }
			got, found := g.Nearest(p)
			if found != (len(open) > 0) || found && got != slices.MinFunc(open, byDistance) {
				t.Fatalf("%v: nearest to %v is %v, %v\n%s", m.moves, p, got, found, g.Draw(nil))
			}
			if found && !p.In(g.Bounds()) {
				start := pick(random, open)
				path, err := (&astar.Searcher[point]{Graph: g, Closest: true}).Search(ctx, start, p)
				if wantError(t, err, astar.ErrOutOfBounds); byDistance(last(path.Nodes), slices.MinFunc(slices.Collect(maps.Keys(m.oracle().distances(start))), byDistance)) != 0 {
					t.Fatalf("%v: aimed at %v, it ends at %v\n%s", m.moves, p, last(path.Nodes), g.Draw(path.Nodes))
				}
			}
		}
	}
	g := must(astar.NewGrid(9, 9, astar.Four))
	if got, _ := g.Nearest(pt(math.MaxInt, 4)); got != pt(8, 4) {
		t.Errorf("nearest to the far east is %v", got)
	}
	if _, found := new(astar.Grid).Nearest(pt(0, 0)); found {
		t.Error("found a cell of no grid")
	}
}

func TestNearestDoesNotGoThroughAWall(t *testing.T) {
	g, start, _ := parse("S#.../.#.../.#.../.#.../...../...../.....", astar.Eight)
	robot := must(g.With(astar.Rules{Radius: 1}))
	if got, found := robot.Nearest(start); !found || got != pt(1, 5) {
		t.Errorf("from the corridor: %v, %v; want (1,5)", got, found)
	}
	if got, found := robot.Nearest(pt(1, 0)); !found || got != pt(3, 1) {
		t.Errorf("from inside the wall: %v, %v; want (3,1)", got, found)
	}
	ok(g.SetCost(pt(0, 3), inf))
	if got, found := robot.Nearest(start); found {
		t.Errorf("from a closet: %v", got)
	}
}
