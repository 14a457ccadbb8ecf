package astar

import (
	"cmp"
	"math"
	"testing"
)

// preparedSearch returns a search of a grid whose start is open, and whose loop has not run.
func preparedSearch(t *testing.T, s *Searcher[Point], start Point, goals ...Point) *search[Point] {
	t.Helper()
	search, err := s.acquire(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.release)
	search.Query = Query[Point]{Starts: []Point{start}, Goals: goals}
	if err := cmp.Or(search.begin(), search.prepare(t.Context())); err != nil {
		t.Fatal(err)
	}
	return search
}

// step expands so many nodes.
func (s *search[N]) step(t *testing.T, expansions int) {
	s.tree.allow(expansions)
	if err := s.tree.run(t.Context(), s.expander, s); err != errPaused {
		t.Fatalf("the search ended with %v", err)
	}
}

// With a slack that lets nothing by, a step that would improve a cell is not even tried.
func TestStepsAreSifted(t *testing.T) {
	for _, dear := range []float64{1, 5} {
		for _, sieveShut := range []bool{false, true} {
			g, _ := NewGrid(9, 9, Eight|UnitDiagonals)
			_ = g.SetCost(Pt(0, 8), dear)
			s := preparedSearch(t, &Searcher[Point]{Graph: g, Plain: true}, Pt(4, 4), Pt(8, 4))
			beside := g.terrain().id(Pt(4, 3))
			s.tree.open(beside, 99, estimate{})
			if sieveShut {
				s.spaces.grid.cells.tieSlack = -1 << 60
			}
			s.step(t, 1)
			if improved := s.tree.distance(beside) == 1; improved == sieveShut {
				t.Errorf("dearest cell %v, sieve shut %v: improved %v", dear, sieveShut, improved)
			}
		}
	}
}

func TestStepsArePrunedInAField(t *testing.T) {
	g, _ := NewGrid(9, 9, Eight)
	for plain, want := range map[bool]int{false: 1, true: 8} {
		s := preparedSearch(t, &Searcher[Point]{Graph: g, Plain: plain}, Pt(0, 0))
		centre := g.terrain().id(Pt(4, 4))
		s.tree.relax(centre, none, label{tag: uint8(east)}, estimate{})
		before := s.tree.reached
		_ = s.engine.expand(&s.tree, centre)
		if s.tree.reached-before != want {
			t.Errorf("Plain %v: a step east goes on to %d cells, want %d", plain, s.tree.reached-before, want)
		}
	}
}

func TestOneGoalNeedsNoGoalBoxes(t *testing.T) {
	for moves, want := range map[Moves]float64{Four: 10, Eight: 4 + 3*math.Sqrt2, HexOddRows: 9} {
		g, _ := NewGrid(9, 9, moves)
		s := preparedSearch(t, &Searcher[Point]{Graph: g}, Pt(0, 0), Pt(7, 3))
		s.spaces.grid.boxes.scale = 0
		if got := s.space.estimate(g.terrain().id(Pt(0, 0))).cost; math.Abs(got-want) > 1e-9 {
			t.Errorf("%v: the estimate is %v, want %v", moves, got, want)
		}
	}
}

func TestOneGoalReadsOneRowOfLandmarks(t *testing.T) {
	g, start, goal, _ := ParseGrid("S#G\n.#.\n...", Four)
	landmarks, _ := g.Landmarks(t.Context(), LandmarkOptions{})
	s := preparedSearch(t, &Searcher[Point]{Graph: g, Heuristic: landmarks}, start, goal)
	s.spaces.grid.landmarks.goals = nil
	if got := s.space.estimate(g.terrain().id(start)).cost; got != 6 {
		t.Errorf("the estimate is %v, want 6", got)
	}
}

func TestClosestAimsAtStandIns(t *testing.T) {
	g, _ := NewGrid(300, 300, Eight)
	_ = g.SetCost(Pt(170, 150), infinity)
	s := Searcher[Point]{Graph: g, Plain: true, Closest: true}
	if path, _ := s.Search(t.Context(), Pt(150, 150), Pt(170, 150)); path.Cost != 19 || path.Expanded > 40 {
		t.Errorf("cost %v after %d expansions", path.Cost, path.Expanded)
	}
}

func TestSweepsLeaveRecords(t *testing.T) {
	g, start, goal, _ := ParseGrid("S.......\n........\n#.#.#.#.\n........\n#######.\nG.......", Four)
	s := preparedSearch(t, &Searcher[Point]{Graph: g}, start, goal)
	s.step(t, 1)
	if passed := g.terrain().id(Pt(1, 0)); !s.tree.isClosed(passed) {
		t.Error("a sweep left no record at a cell with a branch")
	}
}

func TestCellsThatARuleLeavesAloneAreFlat(t *testing.T) {
	g, _ := NewGrid(9, 9, Eight)
	view, _ := g.With(Rules{Cost: func(p Point, cost float64) float64 { return cost + float64(p.X/8) }})
	s := preparedSearch(t, &Searcher[Point]{Graph: view}, Pt(0, 0))
	memo := &s.spaces.grid.memo
	for p, want := range map[Point]bool{Pt(4, 4): true, Pt(7, 4): false} {
		memo.cost(g.terrain().id(p))
		if got := memo.untouchedAround(g.terrain(), g.terrain().id(p), 1); got != want {
			t.Errorf("%v: untouched is %v", p, got)
		}
	}
}

func TestAGoalInPlainSightNeedsNoSearch(t *testing.T) {
	for _, moves := range []Moves{Four, Eight, EightSqueeze | UnitDiagonals} {
		g, _ := NewGrid(30, 30, moves)
		_ = g.SetCost(Pt(29, 29), 5)
		for i := range 21 * 21 {
			s := Searcher[Point]{Graph: g}
			goal := Pt(i%21, i/21)
			path, err := s.Search(t.Context(), Pt(10, 10), goal)
			if want := g.Estimate(Pt(10, 10), goal); err != nil || math.Abs(path.Cost-want) > 1e-9 || path.Expanded > 1 {
				t.Fatalf("%v to %v: %v, %v", moves, goal, path, err)
			}
		}
	}
}
