package apitest

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/astar/astar"
)

// deepestOverlap slides a unit along a line in small steps, and returns how far
// it ever gets into a closed cell. A point counts as a very small disc.
func (m model) deepestOverlap(a, b point, rules astar.Rules) float64 {
	const samples = 400
	ax, ay := m.centre(a)
	bx, by := m.centre(b)
	deepest, size := -inf, float64(rules.Size)
	for i := range (len(m.costs) + 2) * (len(m.costs[0]) + 2) {
		cell := pt(i%(len(m.costs[0])+2)-1, i/(len(m.costs[0])+2)-1)
		for step := 0.0; step <= samples && m.cost(cell) == inf; step++ {
			x, y := ax+(bx-ax)*step/samples, ay+(by-ay)*step/samples
			depth := rules.Radius - m.gapTo(cell, x, y)
			if rules.Size > 1 {
				cx, cy := float64(cell.X), float64(cell.Y)
				depth = min(x+size-cx, cx+1-x, y+size-cy, cy+1-y)
			}
			if deepest = max(deepest, depth); depth < -1 {
				step += 20 // far away
			}
		}
	}
	return deepest
}

func TestBodiesAreSwept(t *testing.T) {
	for seed := range trials(120) {
		random := seeded(seed)
		m := randomModel(random, 14, 11, pick(random, append(hexMoves, astar.Four, astar.Eight, astar.Eight, astar.Eight)), 0.04, []float64{1})
		rules := astar.Rules{Radius: pick(random, []float64{0.01, 0.3, 0.8, 1.2})}
		if !m.hex() && seed%2 == 0 {
			rules = astar.Rules{Size: 2 + random.IntN(2)}
		} else if !m.hex() {
			m.moves = pick(random, allMoves)
		}
		g, open := must(m.grid().With(rules)), m.under(rules).openCells()
		for i := 0; i < 10 && len(open) > 0; i++ {
			a, b := pick(random, open), pick(random, open)
			if depth, clear := m.deepestOverlap(a, b, rules), g.LineOfSight(a, b); clear && depth > 1e-9 || !clear && depth < -0.03 {
				t.Fatalf("%v, %+v, %v to %v: sight %v, overlap %v\n%s", m.moves, rules, a, b, clear, depth, m.grid().Draw(nil))
			}
			path, _ := astar.Search(g, a, b, nil)
			route := must(g.Smooth(path.Nodes))
			for i := 1; i < len(route); i++ {
				if m.deepestOverlap(route[i-1], route[i], rules) > 1e-9 {
					t.Fatalf("%v, %+v: %v overlaps a wall\n%s", m.moves, rules, route, m.grid().Draw(nil))
				}
			}
		}
	}
}

func TestBigUnitDoesNotClipAWall(t *testing.T) {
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

func TestSightOnHexagons(t *testing.T) {
	for seed := range trials(120) {
		random := seeded(seed)
		m := randomModel(random, 9, 9, hexMoves[seed%4], 0.08, []float64{2})
		g, open := m.grid(), m.openCells()
		for range 15 {
			a, b := pick(random, open), pick(random, open)
			cost, depth := g.LineCost([]point{a, b}), m.deepestOverlap(a, b, astar.Rules{})
			if (cost < inf) != g.LineOfSight(b, a) || cost == inf && depth < -0.02 || cost < inf && math.Abs(cost-2*math.Sqrt(m.squaredApart(a, b))) > 1e-9 {
				t.Fatalf("%v, %v to %v: cost %v, %v from a wall\n%s", m.moves, a, b, cost, -depth, g.Draw(nil))
			}
			ax, ay := m.centre(a)
			bx, by := m.centre(b)
			for step := 0.5; step < 50 && cost < inf; step++ {
				x, y := ax+(bx-ax)*step/50, ay+(by-ay)*step/50
				if !slices.ContainsFunc(open, func(p point) bool { return m.gapTo(p, x, y) < 1e-9 }) {
					t.Fatalf("%v: the line from %v to %v leaves open ground\n%s", m.moves, a, b, g.Draw(nil))
				}
			}
		}
	}
}

// Smoothing may not cross a barrier that the path could not, nor save a toll.
func TestSmoothingRespectsEdges(t *testing.T) {
	for seed := range trials(330) {
		random := seeded(seed)
		m := randomModel(random, 10, 8, everyMoves[seed%len(everyMoves)], 0.05, []float64{1})
		g := m.grid()
		for range 12 {
			m.linkAtRandom(random, g)
		}
		rules := m.randomRules(random)
		if seed%2 == 0 {
			rules.Cost = nil
			g, m = must(g.With(rules)), m.under(rules)
		}
		open := m.openCells()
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

// lineCost clips the segment against every cell in turn.
func (m model) lineCost(a, b point) (cost float64) {
	if m.cost(a) == inf || m.cost(b) == inf {
		return inf
	}
	d := b.Sub(a)
	var touched []point // at a corner only
	for _, p := range m.cells() {
		enter, leave := 0.0, 1.0
		for _, axis := range [][2]int{{p.X - a.X, d.X}, {p.Y - a.Y, d.Y}} {
			low, high := (float64(axis[0])-0.5)/float64(axis[1]), (float64(axis[0])+0.5)/float64(axis[1])
			enter, leave = max(enter, min(low, high)), min(leave, max(low, high))
		}
		if enter < leave && m.cost(p) == inf {
			return inf
		} else if enter < leave {
			cost += (leave - enter) * math.Hypot(float64(d.X), float64(d.Y)) * m.cost(p)
		} else if enter == leave {
			touched = append(touched, p)
		}
	}
	for _, p := range touched {
		across := p.Add(pt(-d.X/max(d.X, -d.X), d.Y/max(d.Y, -d.Y)))
		side := func(q point) int { return (q.X-a.X)*d.Y - (q.Y-a.Y)*d.X }
		if side(p) == -side(across) && !m.cornerOpen(p, across) {
			return inf
		}
	}
	return cost
}

func TestLinesAndSmoothing(t *testing.T) {
	for seed := range trials(400) {
		random := seeded(seed)
		m := randomModel(random, 11, 9, pick(random, allMoves), random.Float64()/3, pick(random, palettes))
		g, cells := m.grid(), m.cells()
		if seed%4 == 0 {
			rules := m.randomRules(random)
			rules.Size, rules.Radius, rules.Step = 0, 0, nil
			g, m = must(g.With(rules)), m.under(rules)
		}
		routeCost := func(points []point) (total float64) {
			for i := 1; i < len(points); i++ {
				total += m.lineCost(points[i-1], points[i])
			}
			return total
		}
		for range 20 {
			a, b := pick(random, cells), pick(random, cells)
			if got, want := g.LineCost([]point{a, b}), m.lineCost(a, b); !near(got, want) || g.LineOfSight(a, b) != (want < inf) {
				t.Fatalf("%v, %v to %v: cost %v, want %v\n%s", m.moves, a, b, got, want, g.Draw(nil))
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
				if m.lineCost(route[i-2], route[i]) < routeCost(route[i-2:i+1])*(1-1e-10) {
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
	path := []point{pt(0, 0), pt(1, 0), pt(1, 0), pt(2, 0), pt(5, 0), pt(8, 0), pt(9, 0), pt(8, 0), pt(9, 1), pt(10, 2)}
	if diff := cmp.Diff([]point{pt(0, 0), pt(2, 0), pt(5, 0), pt(8, 0), pt(9, 0), pt(8, 0), pt(10, 2)}, astar.TurningPoints(path)); diff != "" {
		t.Error(diff)
	}
}

func TestSmoothingKeepsAWaypoint(t *testing.T) {
	for _, rows := range orientations("S...../.#..../.....G") {
		for _, moves := range allMoves {
			m, marks := modelOf(rows, moves, 1)
			g := m.grid()
			if route := must(g.Smooth(must(astar.Search(g, marks['S'], marks['G'], nil)).Nodes)); len(route) < 3 {
				t.Errorf("%v: %v clips the wall", moves, route)
			}
		}
	}
}

func TestAStepRuleMakesNoFenceOfALedge(t *testing.T) {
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
	g, start, goal := parse("S.#..../#....../......./......G", astar.Eight)
	if route := must(g.Smooth(must(astar.Search(g, start, goal, nil)).Nodes)); len(route) != 2 {
		t.Errorf("the route is %v", route)
	}
	for seed := range trials(200) {
		random := seeded(seed)
		m := randomModel(random, 16, 14, pick(random, everyMoves), random.Float64()/5, pick(random, palettes[:5]))
		g := m.grid()
		for range seed % 2 * 20 {
			m.linkAtRandom(random, g)
		}
		view := must(g.With(m.randomRules(random)))
		for _, pair := range reachablePairs(random, view, 5) {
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
	m := mazeModel(seeded(1), 200, astar.Eight, 1)
	g := m.grid()
	path := must(astar.Search(g, pt(0, 0), pt(198, 198), nil)).Nodes
	route := must(g.Smooth(path))
	for j := len(route) - 1; j > 30; j-- {
		for i, from := range route[:j-20] {
			if between := from.Add(route[j]).Div(2); len(route)-i > 600 && m.squaredApart(from, route[j]) == 4 && m.cost(between) == inf {
				m.set(g, between, 1)
				if shorter := must(g.Smooth(path)); len(shorter) > len(route)-(j-i)+3 {
					t.Errorf("%d waypoints became %d, though %d sees %d", len(route), len(shorter), i, j)
				}
				return
			}
		}
	}
	t.Fatalf("no shortcut among %d waypoints", len(route))
}

// farthestFromLine returns how far the cells of a path stray from the line between its ends.
func (m model) farthestFromLine(path []point) (most float64) {
	ax, ay := m.centre(path[0])
	bx, by := m.centre(last(path))
	for _, p := range path {
		x, y := m.centre(p)
		most = max(most, math.Abs((x-ax)*(by-ay)-(y-ay)*(bx-ax))/math.Hypot(bx-ax, by-ay))
	}
	return most
}

func TestStraightLinesOnOpenGround(t *testing.T) {
	for _, moves := range everyMoves {
		random := seeded(1)
		m := randomModel(random, 30, 30, moves, 0, []float64{0.7})
		m.costs[29][29] = pick(random, []float64{0.7, 9})
		g := m.grid()
		for range 100 {
			a, b := pt(1+random.IntN(27), 1+random.IntN(27)), pt(1+random.IntN(27), 1+random.IntN(27))
			path := must(astar.Search(g, a, b, nil)).Nodes
			if !m.hex() {
				path = must(g.Straighten(path))
			}
			if strays := m.farthestFromLine(path); strays > 0.58 && moves != astar.Four || strays > 0.71 {
				t.Fatalf("%v: %v strays by %v", moves, path, strays)
			}
		}
	}
	g, start, goal := parse("S.../..../...G", astar.Eight|astar.UnitDiagonals)
	if path := must(g.Straighten([]point{start, pt(1, 1), pt(2, 0), pt(3, 0)})); path[1] != pt(1, 0) {
		t.Errorf("a king's zigzag becomes %v", path)
	}
	wantError(t, errorOf(g.Straighten([]point{start, goal})), astar.ErrBlocked, "step", "(0,0) to (3,2)")
	wantError(t, errorOf(g.Straighten([]point{start, pt(-1, 0)})), astar.ErrOutOfBounds, "(-1,0)")
	ok(g.SetCost(start, inf))
	wantError(t, errorOf(g.Straighten([]point{start})), astar.ErrBlocked, "not open")
	if path := must(g.Straighten(nil)); path != nil {
		t.Errorf("no path becomes %v", path)
	}
}

func TestStraightenBendsAtTheWall(t *testing.T) {
	m := randomModel(seeded(1), 61, 21, astar.Eight, 0, []float64{1})
	for y := range 15 {
		m.costs[y][30] = inf
	}
	g := m.grid()
	path := must(g.Straighten(must(astar.Search(g, pt(0, 0), pt(60, 20), nil)).Nodes))
	if before, after := m.farthestFromLine(path[:30]), m.farthestFromLine(path[29:]); before > 1 || after > 1 {
		t.Errorf("the path strays by %v and %v:\n%s", before, after, g.Draw(path))
	}
}

func TestStraightenKeepsTheCost(t *testing.T) {
	for seed := range trials(300) {
		random := seeded(seed)
		palette := pick(random, palettes)
		m := randomModel(random, 20, 16, pick(random, everyMoves), random.Float64()/10, palette[:1]).blobs(random, 3, 6, palette)
		g, rules := m.grid(), astar.Rules{}
		for range seed % 3 * 5 {
			m.linkAtRandom(random, g)
		}
		if seed%2 == 0 {
			rules = m.randomRules(random)
		}
		view, oracle := must(g.With(rules)), m.under(rules).oracle()
		for range 8 {
			s := astar.Searcher[point]{Graph: view, Plain: true, Weight: pick(random, []float64{1, 5})}
			if path, err := s.Search(ctx, pick(random, m.cells()), pick(random, m.cells())); err == nil {
				kept := slices.Clone(path.Nodes)
				got := must(view.Straighten(path.Nodes))
				if got[0] != kept[0] || last(got) != last(kept) || len(got) != len(kept) || !near(oracle.sum(got), path.Cost) || !slices.Equal(kept, path.Nodes) {
					t.Fatalf("seed %d: %v becomes %v, at %v", seed, path, got, oracle.sum(got))
				}
			}
		}
	}
}

// randomWalk takes up to so many steps, and goes back to a cell only if it may.
func randomWalk(random *rand.Rand, oracle edgesFunc[point], start point, steps int, mayReturn bool) []point {
	walk := []point{start}
	for range steps {
		edges := slices.DeleteFunc(slices.Clone(oracle(last(walk))), func(e astar.Edge[point]) bool {
			return e.Cost == inf || !mayReturn && slices.Contains(walk, e.To)
		})
		if len(edges) == 0 {
			break
		}
		walk = append(walk, pick(random, edges).To)
	}
	return walk
}

func TestStraightenRepeatsNoCell(t *testing.T) {
	check := func(g *astar.Grid, oracle edgesFunc[point], walk []point) {
		t.Helper()
		got := must(g.Straighten(walk))
		if got[0] != walk[0] || last(got) != last(walk) || len(got) != len(walk) || !near(oracle.sum(got), oracle.sum(walk)) {
			t.Fatalf("%v: %v becomes %v", g.Moves(), walk, got)
		}
		before, after := map[point]int{}, map[point]int{}
		for i := range walk {
			before[walk[i]]++
			after[got[i]]++
		}
		for p, visits := range after {
			if visits > max(before[p], 1) {
				t.Fatalf("%v: %v becomes %v, which repeats %v", g.Moves(), walk, got, p)
			}
		}
	}
	square := must(astar.NewGrid(2, 2, astar.Four))
	ring := []point{pt(1, 0), pt(1, 1), pt(0, 1), pt(0, 0)}
	for range 2 {
		for first := range ring {
			check(square, edgesOf(square), slices.Concat(ring[first:], ring[:first]))
		}
		slices.Reverse(ring)
	}

	for seed := range trials(660) {
		random := seeded(seed)
		palette := pick(random, [][]float64{{1}, {0.7}, {0}, {1, 1, 1, 3}})
		m := randomModel(random, 3+random.IntN(8), 3+random.IntN(8), everyMoves[seed%len(everyMoves)], 0.05, palette)
		g := m.grid()
		for range random.IntN(2) * 3 {
			m.linkAtRandom(random, g)
		}
		if seed%4 == 0 {
			rules := m.randomRules(random)
			g = must(g.With(rules))
			m = m.under(rules)
		}
		open := m.openCells()
		for i := range min(len(open), 6) {
			check(g, m.oracle(), randomWalk(random, m.oracle(), pick(random, open), 40, i == 0))
		}
	}
}
