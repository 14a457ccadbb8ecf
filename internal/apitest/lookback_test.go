package apitest

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestGoalsThatAreHardToEnterFloodNothing(t *testing.T) {
	t.Parallel()
	start, goal := pt(140, 150), pt(160, 150)
	ring := func(cost float64, radii ...int) astar.Rules {
		return astar.Rules{Cost: func(p point, usual float64) float64 {
			if slices.Contains(radii, astar.Eight.Distance(p, goal)) {
				return cost
			}
			return usual
		}}
	}
	for _, moves := range []astar.Moves{astar.Four, astar.Eight, astar.HexOddColumns} {
		m := oracle.RandomModel(seeded(1), 300, 300, moves, 0.03, []float64{1})
		m.Costs[start.Y][start.X], m.Costs[goal.Y][goal.X] = 1, 1
		g := m.Grid()
		for i, rules := range []astar.Rules{ring(inf, 2), ring(inf, 1, 3), ring(inf, 0, 2), ring(1000, 0), ring(1e12, 0), ring(1e4, 1)} {
			for _, rules.Fixed = range []bool{false, true} {
				for _, closest := range []bool{false, true} {
					s := astar.Searcher[point]{Graph: must(g.With(rules)), Closest: closest}
					path, err := s.Search(ctx, start, goal)
					s.Plain = true
					want, wantErr := s.Search(ctx, start, goal)
					if !near(path.Cost, want.Cost) || fmt.Sprint(err) != fmt.Sprint(wantErr) || path.Expanded > 10_000 {
						t.Errorf("%v, rule %d, Fixed %v, Closest %v: cost %v, %v after %d expansions; want %v, %v",
							moves, i, rules.Fixed, closest, path.Cost, err, path.Expanded, want.Cost, wantErr)
					}
				}
			}
		}
	}
}

// The maps are large enough for a search to look back from its goals.
func TestLookingBackChangesNoResult(t *testing.T) {
	t.Parallel()
	var searcher astar.Searcher[point]
	for seed := range trials(20) {
		random := seeded(seed)
		m := oracle.RandomModel(random, 70, 70, pick(random, oracle.EveryMoves), 0.1, []float64{1, 1, 1, 2}[:1+3*(seed%2)])
		goals := []point{pick(random, m.Cells()), pick(random, m.Cells())}[random.IntN(2):]
		for _, p := range m.Cells() {
			for _, goal := range goals {
				if d := m.Moves.Distance(p, goal); d == 2 || d < 2 && random.IntN(3) == 0 {
					m.Costs[p.Y][p.X] = pick(random, []float64{300, 301, 1e9, 1e9, 1e9})
				}
			}
		}
		g := m.Grid()
		for range random.IntN(3) {
			m.Link(g, pick(random, m.Cells()), pick(random, goals), pick(random, []float64{299, 330, 500}))
		}
		closing := pick(random, []float64{300, 1e9, inf})
		rules := astar.Rules{Fixed: seed%3 == 0, Cost: func(_ point, cost float64) float64 {
			return map[bool]float64{true: inf, false: cost}[cost >= closing]
		}}
		s := gridSubject(m.Under(rules), must(g.With(rules)))
		s.aims = goals
		for range 3 {
			s.checkRandomQuery(t, random, &searcher)
		}
	}
}

func TestADearGoalFloodsNothingUnderAnySetting(t *testing.T) {
	t.Parallel()
	g, start, goal := must(astar.NewGrid(300, 300, astar.HexOddRows)), pt(140, 150), pt(160, 150)
	ok(g.SetCost(goal, 1e12))
	s := astar.Searcher[point]{Graph: g, Weight: 1.5}
	if path := must(s.Search(ctx, start, goal)); path.Expanded > 10_000 || repeats(path.Nodes) {
		t.Errorf("under Weight, %d expansions", path.Expanded)
	}
	s = astar.Searcher[point]{Graph: g, MaxCost: 500}
	if path, err := s.Search(ctx, start, goal); path.Expanded > 10_000 || !errors.Is(err, astar.ErrLimit) {
		t.Errorf("under MaxCost, %v after %d expansions", err, path.Expanded)
	}
	s.MaxCost = 0
	for path, err := range s.Nearest(ctx, astar.Query[point]{Starts: []point{start}, Goals: []point{goal}}) {
		if must(path, err).Expanded > 10_000 {
			t.Errorf("Nearest makes %d expansions", path.Expanded)
		}
	}
}

func TestStandInsAreFoundInSlices(t *testing.T) {
	t.Parallel()
	g := must(astar.NewGrid(400, 400, astar.Eight))
	for y := range 400 {
		ok(g.SetCost(pt(200, y), inf))
	}
	asked := 0
	s := astar.Searcher[point]{Closest: true, Graph: must(g.With(astar.Rules{Cost: func(_ point, cost float64) float64 {
		asked++
		return cost
	}}))}
	ok(s.Begin(astar.Query[point]{Starts: []point{pt(9, 9)}, Goals: []point{pt(390, 200)}}))
	var path astar.Path[point]
	for done := false; !done; {
		asked = 0
		if path, done, _ = s.Resume(ctx, 1); asked > 3000 {
			t.Fatalf("one slice asked about %d cells", asked)
		}
	}
	if last(path.Nodes) != pt(199, 200) {
		t.Errorf("the path ends at %v", last(path.Nodes))
	}
}

// A long search narrows to the area round its goal. The sums along the best path there
// differ by rounding, and it must not lose that path.
func TestWeightKeepsItsPathToADearGoal(t *testing.T) {
	t.Parallel()
	for seed := range trials(40) {
		random := seeded(seed)
		m := oracle.RandomModel(random, 70, 70, pick(random, oracle.EveryMoves), 0.1, []float64{1e-9, 1.1e-9, 1.7e-9})
		open := m.OpenCells()
		start, goal := pick(random, open), pick(random, open)
		m.Costs[goal.Y][goal.X] = 2.5
		s := astar.Searcher[point]{Graph: m.Grid(), Plain: true}
		best, wantErr := s.Search(ctx, start, goal)
		s.Plain = false
		s.Weight = 4
		if path, err := s.Search(ctx, start, goal); err != wantErr || path.Cost > 4*best.Cost {
			t.Errorf("seed %d: cost %v, %v; want at most 4 times %v, %v", seed, path.Cost, err, best.Cost, wantErr)
		}
	}
}
