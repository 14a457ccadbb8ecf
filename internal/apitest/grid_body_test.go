package apitest

import (
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestBodiesAreSwept(t *testing.T) {
	t.Parallel()
	for seed := range trials(120) {
		random := seeded(seed)
		m := oracle.RandomModel(random, 14, 11, pick(random, append(oracle.HexMoves, astar.Four, astar.Eight, astar.Eight, astar.Eight)), 0.04, []float64{1})
		rules := astar.Rules{Radius: pick(random, []float64{0.01, 0.3, 0.8, 1.2})}
		if !m.Hex() && seed%2 == 0 {
			rules = astar.Rules{Size: 2 + random.IntN(2)}
		} else if !m.Hex() {
			m.Moves = pick(random, oracle.SquareMoves)
		}
		g, open := must(m.Grid().With(rules)), m.Under(rules).OpenCells()
		for i := 0; i < 10 && len(open) > 0; i++ {
			a, b := pick(random, open), pick(random, open)
			if depth, clear := m.DeepestOverlap(a, b, rules), g.LineOfSight(a, b); clear && depth > 1e-9 || !clear && depth < -0.03 {
				t.Fatalf("%v, %+v, %v to %v: sight %v, overlap %v\n%s", m.Moves, rules, a, b, clear, depth, m.Grid().Draw(nil))
			}
			path, _ := astar.Search(g, a, b, nil)
			route := must(g.Smooth(path.Nodes))
			for i := 1; i < len(route); i++ {
				if m.DeepestOverlap(route[i-1], route[i], rules) > 1e-9 {
					t.Fatalf("%v, %+v: %v overlaps a wall\n%s", m.Moves, rules, route, m.Grid().Draw(nil))
				}
			}
		}
	}
}

func TestBigUnitDoesNotClipAWall(t *testing.T) {
	t.Parallel()
	g := must(astar.NewGrid(12, 4, astar.Eight))
	ok(g.SetCost(pt(3, 2), inf))
	tank := must(g.With(astar.Rules{Size: 2}))
	if route := must(tank.Smooth(must(astar.Search(tank, pt(0, 0), pt(10, 1), nil)).Nodes)); len(route) < 3 || tank.LineOfSight(pt(0, 0), pt(10, 1)) {
		t.Errorf("the route is %v", route)
	}
	ok(g.SetCost(pt(3, 2), 5))
	if cost := tank.LineCost([]point{pt(0, 1), pt(6, 1)}); cost != 3+3*5 {
		t.Errorf("dragging over mud costs %v, want 18", cost)
	}
}

func TestUnitThatCannotFitIsToldAtOnce(t *testing.T) {
	t.Parallel()
	g := oracle.RoomsModel(seeded(1), 160, astar.Eight).Grid() // its doors are one cell wide
	for _, rules := range []astar.Rules{{Size: 2}, {Radius: 1}} {
		if path, err := astar.Search(must(g.With(rules)), pt(4, 4), pt(100, 100), nil); err != astar.ErrNoPath || path.Expanded != 0 {
			t.Errorf("%+v: %v after %d expansions", rules, err, path.Expanded)
		}
	}
}

func TestADiscPassesThroughNoGap(t *testing.T) {
	t.Parallel()
	closes := func(p point, cost float64) float64 { return map[bool]float64{true: inf, false: cost}[p == pt(2, 1)] }
	for _, c := range []struct {
		drawing string
		moves   astar.Moves
		rule    func(point, float64) float64
	}{
		{"#S/G#", astar.EightSqueeze, nil},
		{"####/#S##/#G##/####", astar.HexOddRows, nil},
		{"####/#S.#/##G#/####", astar.HexOddRows, closes},
		{"####/#S.#/##G#/####", astar.EightSqueeze, closes},
		{"####/#S.#/##G#/####", astar.EightCutCorners | astar.UnitDiagonals, closes},
	} {
		g, start, goal := parse(c.drawing, c.moves)
		must(astar.Search(g, start, goal, nil))
		for _, fixed := range []bool{false, true} {
			disc := must(g.With(astar.Rules{Radius: 0.5, Cost: c.rule, Fixed: fixed}))
			if path, err := astar.Search(disc, start, goal, nil); err != astar.ErrNoPath || disc.LineOfSight(start, goal) {
				t.Errorf("%s, %v: %v, %v, or line of sight", c.drawing, c.moves, path, err)
			}
		}
	}
}

// Large bodies skip over cells, and their layers are built and mended in many chunks.
func TestLargeBodiesUnderEdits(t *testing.T) {
	t.Parallel()
	for seed := range trials(20) {
		random := seeded(seed)
		m := oracle.RandomModel(random, 130, 110, pick(random, oracle.EveryMoves), 0.0004, []float64{1}).Blobs(random, 9, 30, []float64{2, 3})
		g := m.Grid()
		rules := astar.Rules{Radius: pick(random, []float64{0, 4, 7.5, 12.2}), Margin: pick(random, []float64{0, 3, 11}), MarginCost: 4}
		if !m.Hex() && seed%4 == 0 {
			rules = astar.Rules{Size: 3 + random.IntN(20)}
		}
		view := must(g.With(rules))
		for range 4 {
			for range 3 {
				m.Set(g, pick(random, m.Cells()), pick(random, []float64{inf, 1, 5}))
				_, _ = (&astar.Searcher[point]{Graph: view}).FieldFrom(endsAfter(1+random.IntN(4)), 0, pt(60, 50))
			}
			view.Draw(nil) // which finishes the layer
			for range 150 {
				p := pick(random, m.Cells())
				isClosed := func(cell point) bool { return m.Cost(cell) == inf }
				want := m.Cost(p)
				for _, cell := range m.Covered(p, rules) {
					if rules.Size > 1 || isClosed(cell) {
						want = max(want, m.Cost(cell))
					}
				}
				if rules.Margin > 0 && want < inf {
					want += 4 * max(1-(m.Clearance(p, isClosed)-rules.Radius)/rules.Margin, 0)
				}
				if got := view.Cost(p); !near(got, want) {
					t.Fatalf("seed %d, %v, %+v: %v costs %v, want %v", seed, m.Moves, rules, p, got, want)
				}
			}
		}
	}
}
