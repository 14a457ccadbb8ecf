package apitest

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestViews(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
	var searcher astar.Searcher[point]
	for seed := range trials(220) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random, palette := seeded(seed), palettes[seed%len(palettes)]
			m := oracle.RandomModel(random, 3+random.IntN(12), 3+random.IntN(10), pick(random, oracle.EveryMoves), random.Float64()/8, palette[:1]).Blobs(random, 3, 5, palette)
			g, rules, edges := m.Grid(), m.RandomRules(random), seed%3 > 0
			for edges && len(m.Links) < random.IntN(30) {
				m.LinkAtRandom(random, g)
			}
			view, landmarks := must(g.With(rules)), must(g.Landmarks(ctx, astar.LandmarkOptions{Count: 2}))
			t.Logf("%v under %+v", m.Moves, rules)
			for range 6 {
				for range pick(random, []int{1, 1, 2, 6, 90}) {
					if edges && random.IntN(2) == 0 {
						m.LinkAtRandom(random, g)
					} else {
						m.Set(g, pick(random, m.Cells()), pick(random, slices.Concat(palette, palette, palette, []float64{inf})))
					}
				}
				ruled := m.Under(rules)
				for _, p := range m.Cells() {
					if view.Cost(p) != ruled.Cost(p) {
						t.Fatalf("%v under %+v: %v costs %v, want %v", m.Moves, rules, p, view.Cost(p), ruled.Cost(p))
					}
				}
				for _, s := range []subject[point]{gridSubject(m, g, landmarks), gridSubject(ruled, view, landmarks), gridSubject(ruled, view.Clone())} {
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
	t.Parallel()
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
	t.Parallel()
	g := oracle.RoomsModel(seeded(1), 64, astar.Eight).Grid()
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

func TestHeuristicThatKnowsTheRule(t *testing.T) {
	t.Parallel()
	for seed := range trials(400) {
		random := seeded(seed)
		m := oracle.RandomModel(random, 9, 9, oracle.SquareMoves[seed%len(oracle.SquareMoves)], 0.1, []float64{1})
		rules := astar.Rules{Cost: func(p point, cost float64) float64 { return cost + float64(9*min((p.X*p.X+3*p.Y+seed)%5/4, 1)) }}
		reference, open := m.Under(rules).Oracle(), m.OpenCells()
		start, goal := pick(random, open), pick(random, open)
		truth := reference.Reversed(open).Distances(goal)
		exact := astar.HeuristicFunc[point](func(p, _ point) float64 { return truth[p] * (1 - 1e-14) })
		wantCheapest(t, reference, &astar.Searcher[point]{Graph: must(m.Grid().With(rules)), Heuristic: exact}, start, goal, oracle.CostIn(truth, start))
	}
}

func TestStepRules(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
	g := oracle.RoomsModel(seeded(1), 64, astar.Eight).Grid()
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

func TestAFixedRuleThatPanicsLosesNoCell(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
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
