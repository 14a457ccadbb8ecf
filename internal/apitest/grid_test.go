package apitest

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/astar/astar"
)

var palettes = [][]float64{{1}, {1}, {0.3}, {1, 2, 5}, {0.1, 1}, {0, 1}, {0}, {1e-4, 1, 1e4}, {1e-9, 1, 1, 1, 3, 1e12, 1e15}, {0.1, 0.2, 0.3}}

var inPixels = astar.MetricOver(astar.Manhattan, func(p point) (x, y int) { return 32 * p.X, 32 * p.Y })

func (m model) subject(g *astar.Grid, heuristics ...astar.Heuristic[point]) subject[point] {
	for _, metric := range metrics {
		heuristics = append(heuristics, metric)
	}
	return subject[point]{
		graph: g, oracle: m.oracle(), starts: m.openCells(), nodes: m.cells(), heuristics: append(heuristics, g, inPixels),
		remoteness: m.squaredApart,
	}
}

func TestRandomGrids(t *testing.T) {
	var searcher astar.Searcher[point]
	for seed := range trials(1200) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := seeded(seed)
			moves := pick(random, slices.Concat(everyMoves, allMoves[:2]))
			m := randomModel(random, 1+random.IntN(12), 1+random.IntN(12), moves, random.Float64()/2, pick(random, palettes))
			g := m.grid()
			landmarks := must(g.Landmarks(ctx, astar.LandmarkOptions{Count: 1 + random.IntN(3)}))
			rules := m.randomRules(random)
			for _, s := range []subject[point]{m.subject(g, landmarks, landmarks), m.under(rules).subject(must(g.With(rules)), landmarks)} {
				if len(s.starts) == 0 {
					continue
				}
				for range 5 {
					s.checkRandomQuery(t, random, &searcher)
				}
				s.checkRandomField(t, random, &searcher)
				s.checkRandomNearest(t, random)
			}
		})
	}
}

func TestEditsBetweenQueries(t *testing.T) {
	var searcher astar.Searcher[point]
	sizes := []point{pt(62, 5), pt(63, 6), pt(64, 5), pt(65, 7), pt(5, 64), pt(130, 3), pt(300, 1), pt(2, 200), pt(24, 24)}
	for seed := range trials(90) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := seeded(seed)
			size, moves := pick(random, sizes), pick(random, slices.Concat(allMoves[:4], allMoves[:2]))
			m := randomModel(random, size.X, size.Y, moves, pick(random, []float64{0, 0.02, 0.1, 0.3}), []float64{1})
			g, cells := m.grid(), m.cells()
			landmarks := must(g.Landmarks(ctx, astar.LandmarkOptions{Count: 2}))
			for range 15 {
				for range pick(random, []int{1, 1, 3, 30}) {
					m.set(g, pick(random, cells), pick(random, []float64{1, 1, inf}))
				}
				spot := pick(random, cells)
				for _, cost := range []float64{pick(random, []float64{0.25, 1, 4}), 1} {
					m.set(g, spot, cost)
					m.subject(g, landmarks).checkRandomQuery(t, random, &searcher)
				}
			}
		})
	}
}

// portals adds an edge to the grid that it embeds.
type portals struct{ *astar.Grid }

func (g portals) AppendEdges(dst []astar.Edge[point], from point) []astar.Edge[point] {
	if from == pt(0, 1) {
		dst = append(dst, astar.Edge[point]{To: pt(4, 1), Cost: 0.5})
	}
	return g.Grid.AppendEdges(dst, from)
}

func TestEmbeddedGridIsSearchedByItsOwnEdges(t *testing.T) {
	g, start, goal := parse("S.#.G/..#..", astar.Four)
	if path := must(astar.Search(portals{g}, start, goal, nil)); path.Cost != 2.5 {
		t.Errorf("cost %v, want 2.5", path.Cost)
	}
}

func TestGridRefusesBadInput(t *testing.T) {
	same := func(c float64) float64 { return c }
	wantError(t, errorOf(astar.NewGrid(0, 3, astar.Four)), nil, "0×3")
	wantError(t, errorOf(astar.NewGrid(3, -1, astar.Four)), nil, "3×-1")
	wantError(t, errorOf(astar.NewGrid(1<<14, 1<<14+1, astar.Four)), astar.ErrLimit, "too large")
	wantError(t, errorOf(astar.NewGrid(math.MaxInt, math.MaxInt, astar.Four)), astar.ErrLimit)
	for _, moves := range []astar.Moves{0, 5, astar.UnitDiagonals, astar.Four | astar.UnitDiagonals, 255} {
		wantError(t, errorOf(astar.NewGrid(3, 3, moves)), nil, "move rule")
	}
	wantError(t, errorOf(astar.GridFromMatrix([][]float64{{1, 1}, {1}}, astar.Four, same)), nil, "ragged", "row 1")
	wantError(t, errorOf(astar.GridFromMatrix([][]float64{{1, -1}}, astar.Four, same)), astar.ErrInvalidCost, "(1,0)")
	wantError(t, errorOf(astar.GridFromMatrix(nil, astar.Four, same)), nil, "no cells")
	wantError(t, errorOf(astar.GridFromMatrix([][]int{{1}}, astar.Four, nil)), nil, "nil")

	g := must(astar.NewGrid(3, 2, astar.Four))
	wantError(t, g.SetCost(pt(1, 1), -1), astar.ErrInvalidCost, "(1,1)")
	wantError(t, g.SetCost(pt(1, 1), math.NaN()), astar.ErrInvalidCost)
	wantError(t, g.SetCost(pt(1, 2), 1), astar.ErrOutOfBounds, "(1,2)", "3×2")
	if g.Cost(pt(1, 1)) != 1 || g.Cost(pt(-1, 0)) != inf {
		t.Errorf("costs after refused edits = %v and %v", g.Cost(pt(1, 1)), g.Cost(pt(-1, 0)))
	}

	for _, g := range []*astar.Grid{nil, {}} {
		wantError(t, errorOf(astar.Search(g, pt(0, 0), pt(0, 0), nil)), nil, "nil")
		wantError(t, errorOf(g.With(astar.Rules{})), nil, "nil")
		wantError(t, errorOf(g.Landmarks(ctx, astar.LandmarkOptions{})), nil, "nil")
		wantError(t, errorOf(g.Image(nil, nil, 1)), nil, "nil")
		wantError(t, g.SetCost(pt(0, 0), 1), astar.ErrOutOfBounds)
		if g.Draw(nil) != "" || g.Estimate(pt(0, 0), pt(1, 1)) != 0 || g.LineOfSight(pt(0, 0), pt(0, 0)) || g.AppendEdges(nil, pt(0, 0)) != nil {
			t.Error("a missing grid does not act as an empty one")
		}
	}
}

// The first searches after an edit race to build what the grid precomputes.
func TestConcurrentFirstSearches(t *testing.T) {
	for seed := range 6 {
		random := seeded(seed)
		m := randomModel(random, 40, 40, allMoves[seed%2], 0.2, []float64{1})
		g, open := must(astar.NewGrid(40, 40, m.moves)), m.openCells()
		var network astar.Network[point]
		for _, p := range m.cells() {
			ok(g.SetCost(p, m.cost(p)))
			for _, e := range append(m.edges(p), astar.Edge[point]{To: p}) {
				ok(network.AddEdge(p, e.To, e.Cost))
			}
		}
		truth := m.oracle().distances(open[len(open)/2])
		var searches sync.WaitGroup
		for i := range 16 {
			goal, graph := pick(random, open), []astar.Graph[point]{g, &network}[i%2]
			searches.Add(1)
			go func() {
				defer searches.Done()
				if path, err := astar.Search(graph, open[len(open)/2], goal, metrics[i%5]); !near(path.Cost, truth[goal]) {
					t.Errorf("to %v: cost %v, %v; want %v", goal, path.Cost, err, truth[goal])
				}
			}()
		}
		searches.Wait()
	}
}

func TestHexParity(t *testing.T) {
	for moves, want := range map[astar.Moves][2]float64{
		astar.HexOddRows: {1, 1}, astar.HexEvenRows: {2, 2}, astar.HexOddColumns: {1, 1}, astar.HexEvenColumns: {2, 2},
	} {
		g := must(astar.NewGrid(6, 6, moves))
		if got := [2]float64{must(astar.Search(g, pt(3, 1), pt(4, 2), nil)).Cost, g.Estimate(pt(3, 1), pt(4, 2))}; got != want {
			t.Errorf("%v: cost and estimate %v, want %v", moves, got, want)
		}
		wantError(t, errorOf(g.With(astar.Rules{Size: 2})), nil, "Size", moves.String())
		wantError(t, errorOf(astar.NewGrid(6, 6, moves|astar.UnitDiagonals)), nil, "UnitDiagonals", moves.String())
	}
}

func TestHexDistanceIsExactOnOpenGround(t *testing.T) {
	for _, moves := range hexMoves {
		g := must(astar.NewGrid(80, 80, moves))
		for _, q := range reachablePairs(seeded(1), g, 50) {
			if path := must(astar.Search(g, q[0], q[1], nil)); path.Expanded >= len(path.Nodes) || path.Cost != g.Estimate(q[0], q[1]) {
				t.Fatalf("%v, %v: %d expansions for cost %v", moves, q, path.Expanded, path.Cost)
			}
		}
	}
}

func TestUnreachableGoalsNeedNoSearch(t *testing.T) {
	for seed := range trials(66) {
		random := seeded(seed)
		m := randomModel(random, 24, 16, everyMoves[seed%len(everyMoves)], 0.3, []float64{1, 2})
		g, cells := m.grid(), m.cells()
		for range 20 {
			for range pick(random, []int{1, 2, 200}) {
				m.set(g, pick(random, cells), pick(random, []float64{1, inf}))
			}
			for i := 0; i < 3 && seed%2 == 0; i++ {
				a := pt(random.IntN(23), random.IntN(15))
				b, cost := a.Add(pick(random, []point{pt(1, 0), pt(0, 1)})), pick(random, []float64{inf, inf, inf, -1})
				m.link(g, a, b, cost)
				m.link(g, b, a, cost)
			}
			open, oracle := m.openCells(), m.oracle()
			start := pick(random, open)
			truth, s := oracle.distances(start), astar.Searcher[point]{Graph: g}
			for range 20 {
				goal := pick(random, open)
				if path := wantCheapest(t, oracle, &s, start, goal, costIn(truth, goal)); path.Nodes == nil && path.Expanded != 0 {
					t.Fatalf("seed %d: %d expansions for an unreachable goal", seed, path.Expanded)
				}
			}
		}
	}
}

// A large grid works its regions out only when a search fails.
func TestResultsDoNotDependOnKnowingTheRegions(t *testing.T) {
	m := mazeModel(seeded(1), 140, astar.Eight, 1)
	random, open := seeded(2), m.openCells()
	for range 6 {
		door := pick(random, open)
		m.costs[door.Y][door.X] = inf
	}
	known, open := m.grid(), m.openCells()
	for range trials(40) {
		unknown := must(astar.NewGrid(140, 140, m.moves))
		for _, p := range m.cells() {
			ok(unknown.SetCost(p, m.cost(p)))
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
	for seed := range trials(150) {
		random := seeded(seed)
		g := walledGrid(140, 139+seed%2, pick(random, allMoves))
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

func TestPortalBehindTheStart(t *testing.T) {
	for _, drawing := range []string{"..S......G", "..S..#...G"} {
		g, start, goal := parse(drawing, astar.Four)
		ok(g.SetEdge(pt(0, 0), goal, 0))
		for _, h := range []astar.Heuristic[point]{nil, astar.Euclidean, g, astar.HeuristicFunc[point](g.Estimate), must(g.Landmarks(ctx, astar.LandmarkOptions{}))} {
			for _, graph := range []astar.Graph[point]{g, wrappedGrid{g}} {
				if path := must(astar.Search(graph, start, goal, h)); path.Cost != 2 || len(path.Nodes) != 4 {
					t.Errorf("%s, %T on %T: %v", drawing, h, graph, path)
				}
			}
		}
	}
}

func TestNothingSlipsThroughAFence(t *testing.T) {
	for _, moves := range allMoves {
		for _, rules := range []astar.Rules{{}, {Size: 2}, {Radius: 0.4}, {Radius: 1}} {
			g := must(astar.NewGrid(6, 4, moves))
			for y := range 4 {
				ok(g.SetEdge(pt(2, y), pt(3, y), inf))
				ok(g.SetEdge(pt(3, y), pt(2, y), inf))
			}
			view := must(g.With(rules))
			for _, goal := range []point{pt(4, 1), pt(4, 2), pt(3, 2), pt(3, 0)} {
				if path, err := astar.Search(view, pt(1, 1), goal, nil); err == nil || path.Expanded > 0 || view.LineOfSight(pt(1, 1), goal) || view.LineOfSight(pt(2, 1), goal) {
					t.Errorf("%v, %+v: %v is reached or seen: %v", moves, rules, goal, path)
				}
			}
		}
	}
}

func TestLedge(t *testing.T) {
	g, top, foot := parse("SG", astar.Four)
	ok(g.SetEdge(foot, top, inf))
	s := astar.Searcher[point]{Graph: g}
	wantError(t, errorOf(s.Search(ctx, foot, top)), astar.ErrNoPath)
	if must(s.Search(ctx, top, foot)).Cost != 1 || must(s.FieldTo(ctx, inf, foot)).Cost(top) != 1 || must(s.FieldTo(ctx, inf, top)).Cost(foot) != inf ||
		must(s.FieldFrom(ctx, inf, foot)).Cost(top) != inf || !g.LineOfSight(top, foot) || g.LineOfSight(foot, top) {
		t.Error("the ledge does not go just one way")
	}
	wantError(t, g.SetEdge(foot, pt(2, 0), 1), astar.ErrOutOfBounds, "(2,0)")
	wantError(t, g.ClearEdge(pt(-1, 0), top), astar.ErrOutOfBounds, "(-1,0)")
	wantError(t, g.SetEdge(foot, top, -1), astar.ErrInvalidCost)
	wantError(t, g.SetEdge(foot, top, math.NaN()), astar.ErrInvalidCost)
	wantError(t, errorOf(s.Search(ctx, foot, top)), astar.ErrNoPath)
}

func TestPortalsLeaveTheSearchGuided(t *testing.T) {
	for _, moves := range []astar.Moves{astar.Four, astar.Eight, astar.HexOddRows} {
		g := must(astar.NewGrid(200, 200, moves))
		ok(g.SetEdge(pt(5, 190), pt(190, 5), 0))
		s := astar.Searcher[point]{Graph: g, Plain: true}
		for _, q := range [][2]point{{pt(60, 60), pt(140, 100)}, {pt(40, 150), pt(150, 50)}} {
			if path := must(s.Search(ctx, q[0], q[1])); path.Expanded > 2*len(path.Nodes) {
				t.Errorf("%v, %v: %d expansions for %d cells", moves, q, path.Expanded, len(path.Nodes))
			}
		}
	}
}

// So many portals are estimated in groups.
func TestWrappedWorld(t *testing.T) {
	for seed := range trials(22) {
		random := seeded(seed)
		m := randomModel(random, 24, 40, everyMoves[seed%len(everyMoves)], 0.1, []float64{1})
		g := m.grid()
		for y := range 40 {
			m.link(g, pt(0, y), pt(23, y), 1)
			m.link(g, pt(23, y), pt(0, y), 1)
		}
		subject := m.subject(g)
		for range 8 {
			subject.checkRandomQuery(t, random, new(astar.Searcher[point]))
		}
	}
}

func TestADearerEdgeOpensNoCorner(t *testing.T) {
	g, _, _ := parse("#../.../..#", astar.Eight)
	landmarks := must(g.Landmarks(ctx, astar.LandmarkOptions{}))
	ok(g.SetEdge(pt(0, 2), pt(1, 1), 1.5))
	tank := must(g.With(astar.Rules{Size: 2}))
	wantError(t, errorOf(astar.Search(tank, pt(0, 1), pt(1, 0), landmarks)), astar.ErrNoPath)
	wantError(t, errorOf(tank.Smooth([]point{pt(0, 1), pt(1, 0)})), astar.ErrBlocked)
}

func TestNoDiagonalDodgesAToll(t *testing.T) {
	for _, moves := range allMoves {
		g := must(astar.NewGrid(2, 3, moves))
		for y := range 3 {
			ok(g.SetEdge(pt(0, y), pt(1, y), 100))
		}
		if path := must(astar.Search(g, pt(0, 1), pt(1, 1), nil)); path.Cost != 100 {
			t.Errorf("%v: %v, want cost 100", moves, path)
		}
		// Where two lines of tolls cross, both are paid.
		g = must(astar.NewGrid(8, 8, moves))
		for i := range 8 {
			ok(g.SetEdge(pt(3, i), pt(4, i), 100))
			ok(g.SetEdge(pt(i, 3), pt(i, 4), 100))
		}
		for _, rules := range []astar.Rules{{}, {Size: 2}, {Radius: 0.4}, {Radius: 1}} {
			view := must(g.With(rules))
			path := must(astar.Search(view, pt(1, 1), pt(6, 6), nil))
			if line := view.LineCost(must(view.Smooth(path.Nodes))); path.Cost < 200 || line < 200 {
				t.Errorf("%v, %+v: %v, and %v once smoothed", moves, rules, path, line)
			}
		}
	}
}

func TestMovesAndTheirDistance(t *testing.T) {
	for _, moves := range everyMoves {
		m := randomModel(seeded(1), 7, 7, moves, 0, []float64{1})
		if got := must(m.grid().With(astar.Rules{Radius: 1})).Moves(); got != moves {
			t.Errorf("Moves = %v, want %v", got, moves)
		}
		byStep := edgesFunc[point](func(from point) []astar.Edge[point] {
			edges := m.edges(from)
			for i := range edges {
				edges[i].Cost = 1
			}
			return edges
		})
		for _, from := range []point{pt(2, 2), pt(3, 3)} {
			for to, steps := range byStep.distances(from) {
				if got := moves.Distance(from.Sub(pt(4, 4)), to.Sub(pt(4, 4))); got != int(steps) {
					t.Errorf("%v: %v to %v is %d steps, want %v", moves, from, to, got, steps)
				}
			}
		}
	}
	var missing *astar.Grid
	if missing.Moves().Distance(pt(0, 0), pt(1, 1)) != 0 || missing.Connected(pt(0, 0), pt(0, 0)) {
		t.Error("a nil grid has a distance or a path")
	}
}

func TestCheapStepsLeaveTheSearchGuided(t *testing.T) {
	for _, moves := range []astar.Moves{astar.Four, astar.Eight, astar.HexEvenRows} {
		random := seeded(1)
		m := randomModel(random, 200, 200, moves, 0, []float64{1})
		g := m.grid()
		for range 100 {
			from := pt(random.IntN(199), random.IntN(200))
			m.link(g, from, from.Add(pt(1, 0)), 0.9)
		}
		start, goal := pt(20, 100), pt(180, 100)
		s := astar.Searcher[point]{Graph: g, Plain: true}
		path := wantCheapest(t, m.oracle(), &s, start, goal, m.oracle().distances(start)[goal])
		if h := g.Estimate(start, goal); h < 150 || h > path.Cost || path.Expanded > 3000 {
			t.Errorf("%v: estimate %v, cost %v, %d expansions", moves, h, path.Cost, path.Expanded)
		}
	}
}

func TestPortalsIntoOneCellAreNotCopied(t *testing.T) {
	g := must(astar.NewGrid(64, 64, astar.Eight))
	i := 0
	allocations := testing.AllocsPerRun(1000, func() {
		ok(g.SetEdge(pt(i%60, i/60), pt(63, 63), 1))
		i++
	})
	if allocations > 1 { // the list at the entry
		t.Errorf("%v allocations for each", allocations)
	}
}

func TestJumpsOnLargerMaps(t *testing.T) {
	for seed := range trials(60) {
		random := seeded(seed)
		m := randomModel(random, 90, 70, allMoves[seed%len(allMoves)], pick(random, []float64{0.002, 0.03, 0.15, 0.3}), []float64{1.5})
		if seed%3 == 0 {
			m = mazeModel(random, 45, allMoves[seed%len(allMoves)], 1)
		}
		cells, oracle := m.openCells(), m.oracle()
		start := pick(random, cells)
		truth, s := oracle.distances(start), astar.Searcher[point]{Graph: m.grid()}
		// No more than the truth, and wildly inconsistent.
		patchy := astar.HeuristicFunc[point](func(p, _ point) float64 { return truth[p] * float64((p.X*7+p.Y*3)%3) / 2 })
		for range 30 {
			other := pick(random, cells)
			s.Heuristic = pick(random, metrics)
			wantCheapest(t, oracle, &s, start, other, costIn(truth, other))
			s.Heuristic = patchy
			wantCheapest(t, oracle, &s, other, start, costIn(truth, other))
		}
	}
}

func TestFourByFourGrids(t *testing.T) {
	stride := max(700/trials(100), 1) | 1
	for _, moves := range allMoves[:4] {
		t.Run(moves.String(), func(t *testing.T) {
			t.Parallel()
			m := randomModel(seeded(0), 4, 4, moves, 0, []float64{1})
			g, cells := m.grid(), m.cells()
			s := astar.Searcher[point]{Graph: g}
			for walls := 0; walls < 1<<16; walls += stride {
				for i, p := range cells {
					m.set(g, p, []float64{1, inf}[walls>>i&1])
				}
				var edges [16][]astar.Edge[point]
				for i, p := range cells {
					edges[i] = m.edges(p)
				}
				oracle := edgesFunc[point](func(p point) []astar.Edge[point] { return edges[4*p.Y+p.X] })
				truth, open := floydWarshall(edges), m.openCells()
				for _, a := range open {
					for _, b := range open {
						path, err := s.Search(ctx, a, b)
						if want := truth[4*a.Y+a.X][4*b.Y+b.X]; want == inf && (err != astar.ErrNoPath || path.Expanded > 0) ||
							want < inf && (err != nil || !near(oracle.sum(path.Nodes), want) || path.Nodes[0] != a || last(path.Nodes) != b) {
							t.Fatalf("%v to %v = %v, %v; want %v\n%s", a, b, path, err, want, g.Draw(nil))
						}
					}
				}
			}
		})
	}
}

func floydWarshall(edges [16][]astar.Edge[point]) (d [16][16]float64) {
	for a := range d {
		for b := range d {
			d[a][b] = inf
		}
		d[a][a] = 0
		for _, e := range edges[a] {
			d[a][4*e.To.Y+e.To.X] = e.Cost
		}
	}
	for via := range d {
		for a := range d {
			for b := range d {
				d[a][b] = min(d[a][b], d[a][via]+d[via][b])
			}
		}
	}
	return d
}

func TestRunsLongerThanTheJumpTableHolds(t *testing.T) {
	const length = 70_000
	for _, moves := range allMoves[:2] {
		for _, at := range []func(along, across int) point{pt, func(along, across int) point { return pt(across, along) }} {
			size := at(length, 2)
			g := must(astar.NewGrid(size.X, size.Y, moves))
			detour := 2.0
			if moves == astar.Eight {
				detour = 2*math.Sqrt2 - 2
			}
			for _, wall := range []int{length - 5, 254, 255, 256, 509, 5} {
				for _, cost := range []float64{1, inf, 1} {
					ok(g.SetCost(at(wall, 0), cost))
					want := length - 1 + map[float64]float64{inf: detour}[cost]
					there, back := must(astar.Search(g, at(0, 0), at(length-1, 0), nil)), must(astar.Search(g, at(length-1, 0), at(0, 0), nil))
					if !near(there.Cost, want) || !near(back.Cost, want) {
						t.Fatalf("%v %v, cell %d at %v: costs %v and %v, want %v", moves, size, wall, cost, there.Cost, back.Cost, want)
					}
				}
			}
		}
	}
}

func TestJumpsAreUsed(t *testing.T) {
	idle := func(_ point, cost float64) float64 { return cost }
	for _, moves := range allMoves {
		m := roomsModel(seeded(1), 128, moves)
		for _, p := range m.cells() { // wider doors
			if p.X%16 > 5 && p.X%16 < 10 || p.Y%16 > 5 && p.Y%16 < 10 {
				m.costs[p.Y][p.X] = 1
			}
		}
		start, goal := pt(3, 3), pt(120, 70)
		for name, change := range map[string]func(g *astar.Grid, s *astar.Searcher[point], q *astar.Query[point]){
			"as it is":  func(*astar.Grid, *astar.Searcher[point], *astar.Query[point]) {},
			"dear cell": func(g *astar.Grid, _ *astar.Searcher[point], _ *astar.Query[point]) { ok(g.SetCost(pt(40, 40), 2.5)) },
			"free cell": func(g *astar.Grid, _ *astar.Searcher[point], _ *astar.Query[point]) { ok(g.SetCost(pt(40, 40), 0)) },
			"fence": func(g *astar.Grid, _ *astar.Searcher[point], _ *astar.Query[point]) {
				ok(g.SetEdge(pt(40, 40), pt(41, 40), inf))
			},
			"Size": func(g *astar.Grid, s *astar.Searcher[point], _ *astar.Query[point]) {
				s.Graph = must(g.With(astar.Rules{Size: 2}))
			},
			"Radius": func(g *astar.Grid, s *astar.Searcher[point], _ *astar.Query[point]) {
				s.Graph = must(g.With(astar.Rules{Radius: 1}))
			},
			"idle rule": func(g *astar.Grid, s *astar.Searcher[point], _ *astar.Query[point]) {
				s.Graph = must(g.With(astar.Rules{Cost: idle}))
			},
			"goals": func(_ *astar.Grid, _ *astar.Searcher[point], q *astar.Query[point]) {
				q.Goals = append(q.Goals, pt(121, 70), pt(70, 120))
			},
			"Closest": func(_ *astar.Grid, s *astar.Searcher[point], _ *astar.Query[point]) {
				s.Closest, s.MaxExpanded = true, 99999
			},
		} {
			g := m.grid()
			s, q := astar.Searcher[point]{Graph: g, Heuristic: astar.Zero}, astar.Query[point]{Starts: []point{start}, Goals: []point{goal}}
			change(g, &s, &q)
			fast := must(s.Find(ctx, q))
			s.Plain = true
			if slow := must(s.Find(ctx, q)); !near(fast.Cost, slow.Cost) || fast.Expanded > slow.Expanded/4 {
				t.Errorf("%v, %s: cost %v after %d expansions; Plain, %v after %d", moves, name, fast.Cost, fast.Expanded, slow.Cost, slow.Expanded)
			}
		}
	}
}

func TestEstimateFollowsTheCheapestCell(t *testing.T) {
	g := must(astar.NewGrid(200, 200, astar.Eight))
	for _, cost := range []float64{1, 3, 0.5, inf} {
		if ok(g.SetCost(pt(150, 3), cost)); g.Estimate(pt(0, 0), pt(10, 0)) != 10*min(cost, 1) {
			t.Errorf("Estimate with a cell at %v = %v", cost, g.Estimate(pt(0, 0), pt(10, 0)))
		}
	}
}

// Pruning rules fail rarely, so this asks many questions of each map.
func TestJumpsOnWeightedGround(t *testing.T) {
	for seed := range trials(210) {
		random := seeded(seed)
		palette := pick(random, append(palettes, []float64{1, 1.5, 2, 4}, []float64{1, 1, 1, 1, math.Sqrt2}, []float64{0, 0.1, 0.3}))
		m := randomModel(random, 34, 26, allMoves[seed%len(allMoves)], pick(random, []float64{0, 0.01, 0.1, 0.3}), pick(random, [][]float64{palette, palette[:1], {1}}))
		g := m.blobs(random, random.IntN(20), 12, palette).grid()
		for range 3 {
			open, oracle := m.openCells(), m.oracle()
			start := pick(random, open)
			truth, s := oracle.distances(start), astar.Searcher[point]{Graph: g}
			for range 40 {
				goal := pick(random, open)
				wantCheapest(t, oracle, &s, start, goal, costIn(truth, goal))
			}
			for range 10 {
				if m.set(g, pick(random, m.cells()), pick(random, append(palette, inf))); seed%5 == 0 {
					m.linkAtRandom(random, g)
				}
			}
		}
	}
}

func groundLength(nodes []point) (length float64) {
	for i := 1; i < len(nodes); i++ {
		length += astar.Euclidean.Estimate(nodes[i-1], nodes[i])
	}
	return length
}

func TestCheapestPathIsTheShortestOfItsKind(t *testing.T) {
	for seed := range trials(280) {
		random, moves := seeded(seed), allMoves[seed%len(allMoves)]
		palette := pick(random, [][]float64{{1}, {0.1}, {0.3}, {0}, {1, 2, 3}, {0, 1}})
		m := randomModel(random, 20, 14, moves, random.Float64()/4, palette[:1]).blobs(random, 6, 6, palette)
		g, open, oracle := m.grid(), m.openCells(), m.oracle()
		start := pick(random, open)
		costs := oracle.distances(start)
		shortest := edgesFunc[point](func(from point) (edges []astar.Edge[point]) {
			for _, e := range oracle(from) {
				if near(costs[from]+e.Cost, costs[e.To]) {
					edges = append(edges, astar.Edge[point]{To: e.To, Cost: groundLength([]point{from, e.To})})
				}
			}
			return edges
		}).distances(start)
		view := must(g.With(astar.Rules{Cost: func(_ point, cost float64) float64 { return cost }}))
		field := must((&astar.Searcher[point]{Graph: g}).FieldFrom(ctx, inf, start))
		for i := range 12 {
			goal := pick(random, open)
			s := astar.Searcher[point]{Graph: pick(random, []*astar.Grid{g, view}), Plain: i%2 == 0, Heuristic: pick(random, []astar.Heuristic[point]{nil, nil, astar.Zero, astar.Euclidean})}
			flooded, _ := field.Path(goal)
			for _, path := range []astar.Path[point]{wantCheapest(t, oracle, &s, start, goal, costIn(costs, goal)), flooded} {
				if got := groundLength(path.Nodes); math.Abs(got-shortest[goal]) > 1e-2 {
					t.Fatalf("seed %d, %v, %+v: length %v, want %v\n%s", seed, moves, s, got, shortest[goal], g.Draw(path.Nodes))
				}
			}
		}
	}
}

func TestInfiniteEstimateClosesACell(t *testing.T) {
	for seed := range trials(300) {
		random := seeded(seed)
		m := randomModel(random, 8, 8, allMoves[seed%len(allMoves)], 0.1, []float64{1})
		open := m.openCells()
		start, goal := pick(random, open), pick(random, open)
		closed := func(p point) bool { return (p.X*5+p.Y*p.Y+seed)%4 == 0 && p != start }
		oracle := edgesFunc[point](func(p point) []astar.Edge[point] {
			return slices.DeleteFunc(m.edges(p), func(e astar.Edge[point]) bool { return closed(e.To) })
		})
		h := astar.HeuristicFunc[point](func(p, _ point) float64 { return map[bool]float64{true: inf}[closed(p)] })
		for _, plain := range []bool{false, true} {
			s := astar.Searcher[point]{Graph: m.grid(), Heuristic: h, Plain: plain}
			wantCheapest(t, oracle, &s, start, goal, costIn(oracle.distances(start), goal))
		}
	}
}

func TestWeightWalksNoLoop(t *testing.T) {
	g := must(astar.NewGrid(8, 9, astar.Eight))
	ok(g.SetCost(pt(2, 8), 2))
	ok(g.SetCost(pt(3, 3), inf))
	inflated := astar.HeuristicFunc[point](func(a, b point) float64 { return 5 * astar.Octile.Estimate(a, b) })
	for _, s := range []*astar.Searcher[point]{{Graph: g, Weight: 5}, {Graph: g, Heuristic: inflated}} {
		path := must(s.Search(ctx, pt(2, 8), pt(0, 0)))
		if repeats(path.Nodes) || path.Cost != edgesOf[point](g).sum(path.Nodes) || !near(path.Cost, 6+2*math.Sqrt2) {
			t.Errorf("Weight %v: %v", s.Weight, path)
		}
	}
}

func TestGoalsAlongALongRun(t *testing.T) {
	g := must(astar.NewGrid(600, 3, astar.Eight))
	ok(g.SetCost(pt(400, 0), inf))
	ok(g.SetEdge(pt(599, 2), pt(598, 2), 7)) // so that no goal is in plain sight
	for x := 1; x < 600; x++ {
		for y := 1; y <= 2; y++ {
			if path := must(astar.Search(g, pt(0, y), pt(x, y), nil)); path.Cost != float64(x) || path.Expanded > 12 {
				t.Fatalf("to (%d,%d): cost %v after %d expansions", x, y, path.Cost, path.Expanded)
			}
		}
	}
}

func TestCellsLostInRoundingStopNoJumps(t *testing.T) {
	for _, cost := range []float64{0, 1e-6, 1e-13, 1e-200} {
		for _, moves := range allMoves[:2] {
			g := must(astar.NewGrid(300, 300, moves))
			ok(g.SetCost(pt(290, 5), cost))
			if path := must(astar.Search(g, pt(0, 0), pt(299, 280), nil)); path.Expanded > 2000 {
				t.Errorf("%v, one cell of %v: %d expansions", moves, cost, path.Expanded)
			}
		}
	}
	for seed := range trials(300) {
		random := seeded(seed)
		palette := []float64{0, 1e-14, 3e-13, 1e-9, 1, 1, 1e7, 1e12}
		m := randomModel(random, 14, 14, pick(random, allMoves), 0.1, []float64{pick(random, palette)}).blobs(random, 9, 5, palette)
		s := astar.Searcher[point]{Graph: m.grid()}
		start, oracle := pick(random, m.openCells()), m.oracle()
		truth := oracle.distances(start)
		for range 20 {
			goal := pick(random, m.openCells())
			wantCheapest(t, oracle, &s, start, goal, costIn(truth, goal))
		}
	}
}
