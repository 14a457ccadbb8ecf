package apitest

import (
	"fmt"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestUnreachableGoalsNeedNoSearch(t *testing.T) {
	t.Parallel()
	for seed := range trials(66) {
		random := seeded(seed)
		m := oracle.RandomModel(random, 24, 16, oracle.EveryMoves[seed%len(oracle.EveryMoves)], 0.3, []float64{1, 2})
		g, cells := m.Grid(), m.Cells()
		for range 20 {
			for range pick(random, []int{1, 2, 200}) {
				m.Set(g, pick(random, cells), pick(random, []float64{1, inf}))
			}
			for i := 0; i < 3 && seed%2 == 0; i++ {
				a := pt(random.IntN(23), random.IntN(15))
				b, cost := a.Add(pick(random, []point{pt(1, 0), pt(0, 1)})), pick(random, []float64{inf, inf, inf, -1})
				m.Link(g, a, b, cost)
				m.Link(g, b, a, cost)
			}
			open, reference := m.OpenCells(), m.Oracle()
			start := pick(random, open)
			truth, s := reference.Distances(start), astar.Searcher[point]{Graph: g}
			for range 20 {
				goal := pick(random, open)
				if path := wantCheapest(t, reference, &s, start, goal, oracle.CostIn(truth, goal)); path.Nodes == nil && path.Expanded != 0 {
					t.Fatalf("seed %d: %d expansions for an unreachable goal", seed, path.Expanded)
				}
			}
		}
	}
}

// A large grid works its regions out only when a search fails.
func TestResultsDoNotDependOnKnowingTheRegions(t *testing.T) {
	t.Parallel()
	m := oracle.MazeModel(seeded(1), 140, astar.Eight, 1)
	random, open := seeded(2), m.OpenCells()
	for range 6 {
		door := pick(random, open)
		m.Costs[door.Y][door.X] = inf
	}
	known, open := m.Grid(), m.OpenCells()
	for range trials(40) {
		unknown := must(astar.NewGrid(140, 140, m.Moves))
		for _, p := range m.Cells() {
			ok(unknown.SetCost(p, m.Cost(p)))
		}
		s := astar.Searcher[point]{Graph: known, Plain: random.IntN(2) == 0, Closest: random.IntN(2) == 0, MaxExpanded: pick(random, []int{0, 0, 300})}
		q := astar.Query[point]{Starts: []point{pick(random, open)}, Goals: []point{pick(random, open), pick(random, open), pick(random, open)}[random.IntN(3):]}
		want := fmt.Sprint(s.Find(ctx, q))
		if s.Graph = unknown; fmt.Sprint(s.Find(ctx, q)) != want {
			t.Fatalf("%v under %+v differs", q, s)
		}
	}
}

// walledGrid is large enough to leave its regions for later, and has a wall down its middle.
func walledGrid(side, wallLength int, moves astar.Moves) *astar.Grid {
	g := must(astar.NewGrid(side, side, moves))
	for y := range wallLength {
		ok(g.SetCost(pt(side/2, y), inf))
	}
	return g
}

func TestTheFirstCallIsLikeTheSecond(t *testing.T) {
	t.Parallel()
	for seed := range trials(150) {
		random := seeded(seed)
		g := walledGrid(140, 139+seed%2, pick(random, oracle.SquareMoves))
		anywhere := func() point { return pt(random.IntN(140), random.IntN(140)) }
		for range 1000 {
			if p := anywhere(); p.X != 70 {
				ok(g.SetCost(p, pick(random, []float64{1e-6, 2})))
			}
		}
		q := astar.Query[point]{Starts: []point{pt(30, 30)}, Goals: []point{pt(33, 40), anywhere(), anywhere()}, GoalCosts: []float64{1 << 31, 0, 5}}
		s := astar.Searcher[point]{Graph: g, Closest: seed%3 == 0}
		if first, second := fmt.Sprint(s.Find(ctx, q)), fmt.Sprint(s.Find(ctx, q)); first != second {
			t.Fatalf("seed %d: first\n%s\nthen\n%s", seed, first, second)
		}
	}
}
