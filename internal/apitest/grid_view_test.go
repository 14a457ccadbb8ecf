package apitest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/astar/astar"
)

func (m model) randomRules(random *rand.Rand) (rules astar.Rules) {
	if period := pick(random, []int{0, 3, 5, 11, 47, 199}); period > 0 {
		rules.Fixed, rules.Cost = random.IntN(2) == 0, func(p point, cost float64) float64 {
			return cost + []float64{inf, 2.5, 0}[min((p.X*p.X+3*p.Y+2)%period, 2)]
		}
	}
	if period := pick(random, []int{0, 0, 0, 4, 13, 61}); period > 0 {
		rules.Step = func(from, to point, cost float64) float64 {
			return cost + []float64{inf, 1.25, 0}[min((from.X+5*from.Y*to.X+2*to.Y*to.Y)%period, 2)]
		}
	}
	if random.IntN(3) == 0 {
		rules.Radius = pick(random, []float64{0.3, 0.5, 0.6, 1, 1.5, 1.7})
	} else if !m.hex() {
		rules.Size = random.IntN(4)
	}
	if rules.Size <= 1 && random.IntN(3) == 0 {
		rules.Margin, rules.MarginCost = pick(random, []float64{0.4, 1, 2.3, 5, 1e3}), pick(random, []float64{0.5, 3})
	}
	return rules
}

func TestViews(t *testing.T) {
	g, start, goal := parse("S.G./..../....", astar.Eight)
	double := astar.Rules{Cost: func(_ point, c float64) float64 { return 2 * c }}
	view := must(must(must(g.With(double)).With(astar.Rules{Size: 2})).With(double))
	ok(g.SetCost(pt(3, 1), 3))
	if path := must(astar.Search(view, start, goal, nil)); path.Cost != 4+12 {
		t.Errorf("cost under stacked rules = %v, want 16", path.Cost)
	}
	if got := must(g.With(astar.Rules{})).Cost(start); got != 1 {
		t.Errorf("cost under no rules = %v, want 1", got)
	}
	wantError(t, errorOf(astar.Search(view, start, pt(3, 0), nil)), astar.ErrBlocked, "goal")
	wantError(t, errorOf(astar.Search(must(g.With(astar.Rules{Size: math.MaxInt})), start, goal, nil)), astar.ErrBlocked, "start")
	wantError(t, errorOf(g.With(astar.Rules{Size: -1})), nil, "Size")

	for _, bad := range []float64{0.5, math.NaN()} {
		for _, cell := range []point{start, pt(1, 0), goal} {
			view := must(g.With(astar.Rules{Cost: func(p point, c float64) float64 { return map[bool]float64{true: bad, false: c}[p == cell] }}))
			wantError(t, errorOf(astar.Search(view, start, goal, nil)), astar.ErrInvalidCost, cell.String(), "raise")
			wantError(t, errorOf(astar.Search(portals{view}, pt(1, 1), goal, nil)), astar.ErrInvalidCost)
			wantError(t, errorOf(view.Smooth([]point{cell})), astar.ErrInvalidCost)
		}
	}
}

// Views, landmarks and edges all stay in use while the grid is edited under them.
func TestViewsAndEdgesUnderEdits(t *testing.T) {
	var searcher astar.Searcher[point]
	for seed := range trials(220) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random, palette := seeded(seed), palettes[seed%len(palettes)]
			m := randomModel(random, 3+random.IntN(12), 3+random.IntN(10), pick(random, everyMoves), random.Float64()/8, palette[:1]).blobs(random, 3, 5, palette)
			g, rules, edges := m.grid(), m.randomRules(random), seed%3 > 0
			for edges && len(m.links) < random.IntN(30) {
				m.linkAtRandom(random, g)
			}
			view, landmarks := must(g.With(rules)), must(g.Landmarks(ctx, astar.LandmarkOptions{Count: 2}))
			t.Logf("%v under %+v", m.moves, rules)
			for range 6 {
				for range pick(random, []int{1, 1, 2, 6, 90}) {
					if edges && random.IntN(2) == 0 {
						m.linkAtRandom(random, g)
					} else {
						m.set(g, pick(random, m.cells()), pick(random, slices.Concat(palette, palette, palette, []float64{inf})))
					}
				}
				ruled := m.under(rules)
				for _, p := range m.cells() {
					if view.Cost(p) != ruled.cost(p) {
						t.Fatalf("%v under %+v: %v costs %v, want %v", m.moves, rules, p, view.Cost(p), ruled.cost(p))
					}
				}
				for _, s := range []subject[point]{m.subject(g, landmarks), ruled.subject(view, landmarks), ruled.subject(view.Clone())} {
					if len(s.starts) > 0 {
						for _, from := range s.starts {
							s.checkEdges(t, from)
						}
						s.checkRandomQuery(t, random, &searcher)
						s.checkRandomQuery(t, random, &searcher)
						s.checkRandomField(t, random, &searcher)
						s.checkRandomMatrix(t, random)
					}
				}
			}
		})
	}
}

func TestBadRules(t *testing.T) {
	g, start, goal := parse("S.G./..../....", astar.Eight)
	for _, radius := range []float64{-1, math.NaN()} {
		wantError(t, errorOf(g.With(astar.Rules{Radius: radius})), nil, "Radius")
	}
	for _, bad := range []float64{-1, math.NaN()} {
		wantError(t, errorOf(g.With(astar.Rules{Margin: bad})), nil, "Margin is")
		wantError(t, errorOf(g.With(astar.Rules{MarginCost: bad})), astar.ErrInvalidCost, "MarginCost")
	}
	wary := must(must(g.With(astar.Rules{Margin: inf})).With(astar.Rules{MarginCost: 2}))
	if cost := must(astar.Search(wary, start, goal, nil)).Cost; cost != 6 {
		t.Errorf("with an endless margin, the cost is %v", cost)
	}
	wantError(t, errorOf(wary.With(astar.Rules{Size: 2})), nil, "Margin", "Size")
	wantError(t, errorOf(wary.MarshalBinary()), nil, "Margin")
	wantError(t, errorOf(g.With(astar.Rules{Radius: 1, Size: 2})), nil, "Radius", "Size")
	wantError(t, errorOf(must(g.With(astar.Rules{Size: 2})).With(astar.Rules{Radius: 1})), nil, "Radius", "Size")
	wantError(t, errorOf(astar.Search(must(g.With(astar.Rules{Radius: inf})), start, goal, nil)), astar.ErrBlocked)

	lowers := must(g.With(astar.Rules{Fixed: true, Cost: func(_ point, cost float64) float64 { return min(cost, 2) }}))
	ok(g.SetCost(pt(3, 2), 5))
	wantError(t, errorOf(astar.Search(lowers, start, goal, nil)), astar.ErrInvalidCost, "Fixed", "(3,2)")
	wantError(t, errorOf(astar.Search(portals{lowers}, pt(2, 2), pt(9, 9), nil)), astar.ErrInvalidCost)
	ok(g.SetCost(pt(3, 2), 2))
	if path := must(astar.Search(lowers, start, goal, nil)); path.Cost != 2 {
		t.Errorf("once the cell is mended, the cost is %v", path.Cost)
	}
}

func TestRulesAreAskedOnce(t *testing.T) {
	g := roomsModel(seeded(1), 64, astar.Eight).grid()
	start, goal := pt(2, 2), pt(60, 59)
	bare := must(astar.Search(g, start, goal, nil))
	for _, size := range []int{1, 2} {
		for name, c := range map[string]struct {
			closed   point
			fixed    bool
			mostAsks int
		}{"idle": {pt(-1, -1), false, 8 * len(bare.Nodes)}, "in the way": {bare.Nodes[5], false, 64 * 64}, "Fixed": {bare.Nodes[5], true, 64*64 + 8}} {
			asked, total := map[point]int{}, 0
			view := must(g.With(astar.Rules{Size: size, Fixed: c.fixed, Cost: func(p point, cost float64) float64 {
				if asked[p], total = asked[p]+1, total+1; asked[p] > 1 && !c.fixed {
					t.Errorf("%s: asked twice about %v", name, p)
				}
				return cost + map[bool]float64{true: inf}[p == c.closed]
			}}))
			_, _ = astar.Search(view, start, goal, nil)
			if c.fixed {
				_, _ = astar.Search(view, goal, start, nil)
			}
			if total > c.mostAsks {
				t.Errorf("%s, size %d: %d questions, want at most %d", name, size, total, c.mostAsks)
			}
		}
	}
}

func TestUnitThatCannotFitIsToldAtOnce(t *testing.T) {
	g := roomsModel(seeded(1), 160, astar.Eight).grid() // its doors are one cell wide
	for _, rules := range []astar.Rules{{Size: 2}, {Radius: 1}} {
		if path, err := astar.Search(must(g.With(rules)), pt(4, 4), pt(100, 100), nil); err != astar.ErrNoPath || path.Expanded != 0 {
			t.Errorf("%+v: %v after %d expansions", rules, err, path.Expanded)
		}
	}
}

func TestCloneIsASnapshot(t *testing.T) {
	g := maze.grid()
	s := astar.Searcher[point]{Graph: g.Clone(), Plain: true}
	ok(s.Begin(astar.Query[point]{Starts: []point{mazeStart}, Goals: []point{mazeEnd}}))
	for tick := 0; ; tick++ {
		ok(g.SetCost(pt(0, 1), float64(2+tick)))
		if path, done, err := s.Resume(ctx, 20); done {
			if err != nil || !near(path.Cost, mazeCost) || tick == 0 {
				t.Errorf("after %d ticks: cost %v, %v; want %v", tick, path.Cost, err, mazeCost)
			}
			break
		}
	}
	if (*astar.Grid)(nil).Clone() != nil {
		t.Error("the clone of no grid is a grid")
	}
}

func TestHeuristicThatKnowsTheRule(t *testing.T) {
	for seed := range trials(400) {
		random := seeded(seed)
		m := randomModel(random, 9, 9, allMoves[seed%len(allMoves)], 0.1, []float64{1})
		rules := astar.Rules{Cost: func(p point, cost float64) float64 { return cost + float64(9*min((p.X*p.X+3*p.Y+seed)%5/4, 1)) }}
		oracle, open := m.under(rules).oracle(), m.openCells()
		start, goal := pick(random, open), pick(random, open)
		truth := oracle.reversed(open).distances(goal)
		exact := astar.HeuristicFunc[point](func(p, _ point) float64 { return truth[p] * (1 - 1e-14) })
		wantCheapest(t, oracle, &astar.Searcher[point]{Graph: must(m.grid().With(rules)), Heuristic: exact}, start, goal, costIn(truth, start))
	}
}

func TestADiscPassesThroughNoGap(t *testing.T) {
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

func TestStepRules(t *testing.T) {
	g, start, goal := parse("S..G/....", astar.Four)
	occupied := astar.Rules{Step: func(_, to point, cost float64) float64 {
		if to == start || to == pt(1, 0) {
			return inf
		}
		return cost
	}}
	climb := astar.Rules{Step: func(from, to point, cost float64) float64 { return cost + 3*float64(max(from.Y-to.Y, 0)) }}
	view := must(must(g.With(occupied)).With(climb))
	path := must(astar.Search(view, start, goal, nil))
	if path.Cost != 8 || view.Clone().Connected(goal, start) || view.Cost(start) != 1 {
		t.Errorf("the path is %v, or it leads back", path)
	}
	if view.LineOfSight(start, goal) || view.LineOfSight(start, pt(1, 1)) || !view.LineOfSight(start, pt(0, 1)) {
		t.Error("lines ignore the rule")
	}
	if got, want := view.LineCost([]point{pt(2, 1), pt(3, 0)}), math.Sqrt2+3; !near(got, want) {
		t.Errorf("a line up the slope costs %v, want %v", got, want)
	}
	wantError(t, errorOf(view.MarshalBinary()), nil, "Step")

	for _, bad := range []float64{0.5, math.NaN()} {
		view := must(g.With(astar.Rules{Step: func(_, to point, c float64) float64 { return map[bool]float64{true: bad, false: c}[to == goal] }}))
		for _, plain := range []bool{false, true} {
			s := astar.Searcher[point]{Graph: view, Plain: plain}
			wantError(t, errorOf(s.Search(ctx, start, goal)), astar.ErrInvalidCost, "Step", "(2,0) to (3,0)", "raise")
			wantError(t, errorOf(s.FieldTo(ctx, inf, goal)), astar.ErrInvalidCost, "Step")
			wantError(t, errorOf(s.AllCheapest(ctx, start, goal)), astar.ErrInvalidCost, "Step")
		}
		wantError(t, errorOf(astar.Search(portals{view}, pt(2, 0), goal, nil)), astar.ErrInvalidCost)
		wantError(t, errorOf(view.Smooth([]point{pt(2, 0), goal})), astar.ErrInvalidCost, "Step")
	}
}

func TestAStepRuleIsAskedLittle(t *testing.T) {
	g := roomsModel(seeded(1), 64, astar.Eight).grid()
	asked := 0
	s := astar.Searcher[point]{Graph: must(g.With(astar.Rules{Step: func(_, _ point, cost float64) float64 {
		asked++
		return cost
	}}))}
	if path := must(s.Search(ctx, pt(2, 2), pt(60, 59))); asked >= len(path.Nodes) {
		t.Errorf("%d questions for a path of %d cells", asked, len(path.Nodes))
	}
	asked = 0
	if must(s.FieldFrom(ctx, inf, pt(2, 2))); asked > 3*64*64 {
		t.Errorf("%d questions for a field", asked)
	}
}

// Large bodies skip over cells, and their layers are built and mended in many chunks.
func TestLargeBodiesUnderEdits(t *testing.T) {
	for seed := range trials(20) {
		random := seeded(seed)
		m := randomModel(random, 130, 110, pick(random, everyMoves), 0.0004, []float64{1}).blobs(random, 9, 30, []float64{2, 3})
		g := m.grid()
		rules := astar.Rules{Radius: pick(random, []float64{0, 4, 7.5, 12.2}), Margin: pick(random, []float64{0, 3, 11}), MarginCost: 4}
		if !m.hex() && seed%4 == 0 {
			rules = astar.Rules{Size: 3 + random.IntN(20)}
		}
		view := must(g.With(rules))
		for range 4 {
			for range 3 {
				m.set(g, pick(random, m.cells()), pick(random, []float64{inf, 1, 5}))
				_, _ = (&astar.Searcher[point]{Graph: view}).FieldFrom(endsAfter(1+random.IntN(4)), 0, pt(60, 50))
			}
			view.Draw(nil) // which finishes the layer
			for range 150 {
				p := pick(random, m.cells())
				isClosed := func(cell point) bool { return m.cost(cell) == inf }
				want := m.cost(p)
				for _, cell := range m.covered(p, rules) {
					if rules.Size > 1 || isClosed(cell) {
						want = max(want, m.cost(cell))
					}
				}
				if rules.Margin > 0 && want < inf {
					want += 4 * max(1-(m.clearance(p, isClosed)-rules.Radius)/rules.Margin, 0)
				}
				if got := view.Cost(p); !near(got, want) {
					t.Fatalf("seed %d, %v, %+v: %v costs %v, want %v", seed, m.moves, rules, p, got, want)
				}
			}
		}
	}
}

func TestLinesPayForTheMargin(t *testing.T) {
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

func TestAFixedRuleThatPanicsLosesNoCell(t *testing.T) {
	g, start, goal := parse("S../.../..G", astar.Four)
	armed := false
	view := must(g.With(astar.Rules{Fixed: true, Cost: func(p point, cost float64) float64 {
		if armed && p == pt(1, 1) {
			armed = false
			panic("once")
		}
		return cost
	}}))
	for _, cost := range []float64{2, 3} { // in a build, and in a repair
		for x := range 3 {
			ok(g.SetCost(pt(x, 1), cost))
		}
		armed = true
		func() {
			defer func() { _ = recover() }()
			_, _ = astar.Search(view, start, goal, nil)
		}()
		if path := must(astar.Search(view, start, goal, nil)); path.Cost != 3+cost || armed {
			t.Errorf("the cost is %v, want %v", path.Cost, 3+cost)
		}
	}
}

// The first rule that changes a cell on the jump path may be any of a stack.
func TestStackedRulesOnAJumpPath(t *testing.T) {
	g, start, goal := parse("S...G", astar.Eight)
	middle := pt(2, 0)
	for _, factors := range [][3]float64{{1, 1, 1}, {2, 1, 3}, {1, 2, 3}, {1, 1, inf}, {1, 0.5, 4}, {2, 1, 0.9}, {1, math.NaN(), 1}} {
		view := g
		var asked [3]int
		for i, factor := range factors {
			view = must(view.With(astar.Rules{Cost: func(p point, cost float64) float64 {
				if p != middle {
					return cost
				}
				asked[i]++
				return cost * factor
			}}))
		}
		path, err := astar.Search(view, start, goal, nil)
		product := factors[0] * factors[1] * factors[2]
		switch {
		case slices.Max(asked[:]) > 1:
			t.Errorf("%v: the rules were asked %v times", factors, asked)
		case !(slices.Min(factors[:]) >= 1):
			wantError(t, err, astar.ErrInvalidCost, middle.String())
		case product == inf:
			wantError(t, err, astar.ErrNoPath)
		case err != nil || path.Cost != 3+product:
			t.Errorf("%v: cost %v, %v; want %v", factors, path.Cost, err, 3+product)
		}
	}
}
