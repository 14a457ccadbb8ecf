package apitest

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestSightOnHexagons(t *testing.T) {
	t.Parallel()
	for seed := range trials(120) {
		random := seeded(seed)
		m := oracle.RandomModel(random, 9, 9, oracle.HexMoves[seed%4], 0.08, []float64{2})
		g, open := m.Grid(), m.OpenCells()
		for range 15 {
			a, b := pick(random, open), pick(random, open)
			cost, depth := g.LineCost([]point{a, b}), m.DeepestOverlap(a, b, astar.Rules{})
			if (cost < inf) != g.LineOfSight(b, a) || cost == inf && depth < -0.02 || cost < inf && math.Abs(cost-2*math.Sqrt(m.SquaredApart(a, b))) > 1e-9 {
				t.Fatalf("%v, %v to %v: cost %v, %v from a wall\n%s", m.Moves, a, b, cost, -depth, g.Draw(nil))
			}
			ax, ay := m.Centre(a)
			bx, by := m.Centre(b)
			for step := 0.5; step < 50 && cost < inf; step++ {
				x, y := ax+(bx-ax)*step/50, ay+(by-ay)*step/50
				if !slices.ContainsFunc(open, func(p point) bool { return m.GapTo(p, x, y) < 1e-9 }) {
					t.Fatalf("%v: the line from %v to %v leaves open ground\n%s", m.Moves, a, b, g.Draw(nil))
				}
			}
		}
	}
}

// Smoothing may not cross a barrier that the path could not, nor save a toll.
func TestSmoothingRespectsEdges(t *testing.T) {
	t.Parallel()
	for seed := range trials(330) {
		random := seeded(seed)
		m := oracle.RandomModel(random, 10, 8, oracle.EveryMoves[seed%len(oracle.EveryMoves)], 0.05, []float64{1})
		g := m.Grid()
		for range 12 {
			m.LinkAtRandom(random, g)
		}
		rules := m.RandomRules(random)
		if seed%2 == 0 {
			rules.Cost = nil
			g, m = must(g.With(rules)), m.Under(rules)
		}
		open := m.OpenCells()
		for i := 0; i < 8 && len(open) > 0; i++ {
			a, b := pick(random, open), pick(random, open)
			path, err := astar.Search(g, a, b, nil)
			if err != nil {
				if g.LineOfSight(a, b) && (seed%2 == 1 || rules.Radius == 0) {
					t.Fatalf("seed %d: %v sees %v, but cannot get there", seed, a, b)
				}
				continue
			}
			route := must(g.Smooth(path.Nodes))
			if before, after := g.LineCost(path.Nodes), g.LineCost(route); before == inf || after > before*(1+1e-12) {
				t.Fatalf("seed %d: %v at %v smooths to %v at %v", seed, path.Nodes, before, route, after)
			}
		}
	}
}

func TestLinesAndSmoothing(t *testing.T) {
	t.Parallel()
	for seed := range trials(400) {
		random := seeded(seed)
		m := oracle.RandomModel(random, 11, 9, pick(random, oracle.SquareMoves), random.Float64()/3, pick(random, palettes))
		g, cells := m.Grid(), m.Cells()
		if seed%4 == 0 {
			rules := m.RandomRules(random)
			rules.Size, rules.Radius, rules.Step = 0, 0, nil
			g, m = must(g.With(rules)), m.Under(rules)
		}
		routeCost := func(points []point) (total float64) {
			for i := 1; i < len(points); i++ {
				total += m.LineCost(points[i-1], points[i])
			}
			return total
		}
		for range 20 {
			a, b := pick(random, cells), pick(random, cells)
			if got, want := g.LineCost([]point{a, b}), m.LineCost(a, b); !near(got, want) || g.LineOfSight(a, b) != (want < inf) {
				t.Fatalf("%v, %v to %v: cost %v, want %v\n%s", m.Moves, a, b, got, want, g.Draw(nil))
			}
			path, err := astar.Search(g, a, b, nil)
			if err != nil {
				continue
			}
			kept := slices.Clone(path.Nodes)
			route, before := must(g.Smooth(path.Nodes)), routeCost(kept)
			if route[0] != a || last(route) != b || routeCost(route) > before*(1+1e-10) || !slices.Equal(kept, path.Nodes) {
				t.Fatalf("%v at %v smooths to %v at %v", kept, before, route, routeCost(route))
			}
			for i := 2; i < len(route); i++ {
				if m.LineCost(route[i-2], route[i]) < routeCost(route[i-2:i+1])*(1-1e-10) {
					t.Fatalf("%v keeps %v for nothing", route, route[i-1])
				}
			}
			if turns := astar.TurningPoints(kept); !near(routeCost(turns), before) {
				t.Fatalf("the turns %v do not retrace %v", turns, kept)
			}
		}
	}
}

func TestSmoothEdgeCases(t *testing.T) {
	t.Parallel()
	g, start, goal := parse("S#G", astar.Eight)
	wantError(t, errorOf(g.Smooth([]point{start, goal})), astar.ErrBlocked, "(0,0)", "(2,0)")
	wantError(t, errorOf(g.Smooth([]point{start, pt(0, 1)})), astar.ErrOutOfBounds, "(0,1)")
	if route := must(g.Smooth(nil)); route != nil {
		t.Errorf("no path smooths to %v", route)
	}
	long := must(astar.NewGrid(50_000, 2, astar.Four))
	if route := must(long.Smooth(must(astar.Search(long, pt(0, 0), pt(49_999, 1), nil)).Nodes)); len(route) != 2 {
		t.Errorf("a long open path keeps %d points", len(route))
	}
}

func TestTurningPoints(t *testing.T) {
	t.Parallel()
	path := []point{pt(0, 0), pt(1, 0), pt(1, 0), pt(2, 0), pt(5, 0), pt(8, 0), pt(9, 0), pt(8, 0), pt(9, 1), pt(10, 2)}
	if diff := cmp.Diff([]point{pt(0, 0), pt(2, 0), pt(5, 0), pt(8, 0), pt(9, 0), pt(8, 0), pt(10, 2)}, astar.TurningPoints(path)); diff != "" {
		t.Error(diff)
	}
}

func TestSmoothingKeepsAWaypoint(t *testing.T) {
	t.Parallel()
	for _, rows := range orientations("S...../.#..../.....G") {
		for _, moves := range oracle.SquareMoves {
			m, marks := modelOf(rows, moves, 1)
			g := m.Grid()
			if route := must(g.Smooth(must(astar.Search(g, marks['S'], marks['G'], nil)).Nodes)); len(route) < 3 {
				t.Errorf("%v: %v clips the wall", moves, route)
			}
		}
	}
}

func TestAStepRuleMakesNoFenceOfALedge(t *testing.T) {
	t.Parallel()
	g := must(astar.NewGrid(20, 9, astar.HexOddColumns))
	ok(g.SetEdge(pt(11, 7), pt(10, 8), inf))
	view := must(g.With(astar.Rules{Radius: 2.5, Step: func(from, _ point, cost float64) float64 {
		return map[bool]float64{true: inf, false: cost}[from == pt(10, 8)]
	}}))
	if !view.LineOfSight(pt(11, 5), pt(11, 3)) {
		t.Error("a step that the unit does not take stops it")
	}
}

func TestSmoothKeepsNoNeedlessBend(t *testing.T) {
	t.Parallel()
	g, start, goal := parse("S.#..../#....../......./......G", astar.Eight)
	if route := must(g.Smooth(must(astar.Search(g, start, goal, nil)).Nodes)); len(route) != 2 {
		t.Errorf("the route is %v", route)
	}
	for seed := range trials(200) {
		random := seeded(seed)
		m := oracle.RandomModel(random, 16, 14, pick(random, oracle.EveryMoves), random.Float64()/5, pick(random, palettes[:5]))
		g := m.Grid()
		for range seed % 2 * 20 {
			m.LinkAtRandom(random, g)
		}
		view := must(g.With(m.RandomRules(random)))
		for _, pair := range oracle.ReachablePairs(random, view, 5) {
			route := must(view.Smooth(must(astar.Search(view, pair[0], pair[1], nil)).Nodes))
			for i := range route {
				for j := i + 2; j < len(route); j++ {
					if view.LineOfSight(route[i], route[j]) && view.LineCost([]point{route[i], route[j]}) <= view.LineCost(route[i:j+1]) {
						t.Fatalf("seed %d: %v needs no bend from %v to %v", seed, route, route[i], route[j])
					}
				}
			}
		}
	}
}

// The route is so long that only the waypoints nearby are tried.
func TestSmoothFindsAShortcutInALongRoute(t *testing.T) {
	t.Parallel()
	m := oracle.MazeModel(seeded(1), 200, astar.Eight, 1)
	g := m.Grid()
	path := must(astar.Search(g, pt(0, 0), pt(198, 198), nil)).Nodes
	route := must(g.Smooth(path))
	for j := len(route) - 1; j > 30; j-- {
		for i, from := range route[:j-20] {
			if between := from.Add(route[j]).Div(2); len(route)-i > 600 && m.SquaredApart(from, route[j]) == 4 && m.Cost(between) == inf {
				m.Set(g, between, 1)
				if shorter := must(g.Smooth(path)); len(shorter) > len(route)-(j-i)+3 {
					t.Errorf("%d waypoints became %d, though %d sees %d", len(route), len(shorter), i, j)
				}
				return
			}
		}
	}
	t.Fatalf("no shortcut among %d waypoints", len(route))
}

func TestLinesPayForTheMargin(t *testing.T) {
	t.Parallel()
	g := must(astar.NewGrid(41, 41, astar.Eight))
	ok(g.SetCost(pt(20, 20), inf))
	for _, radius := range []float64{0, 2} {
		view := must(g.With(astar.Rules{Radius: radius, Margin: 5, MarginCost: 50}))
		route := must(view.Smooth(must(astar.Search(view, pt(10, 17), pt(30, 17), nil)).Nodes))
		if straight := view.LineCost([]point{pt(10, 17), pt(30, 17)}); len(route) < 3 || straight < 100 || straight == inf {
			t.Errorf("Radius %v: the route is %v, and a straight line costs %v", radius, route, straight)
		}
	}
}
