package apitest

import (
	"errors"
	"math"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestPortalBehindTheStart(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
	for _, moves := range oracle.SquareMoves {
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
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
	for seed := range trials(22) {
		random := seeded(seed)
		m := oracle.RandomModel(random, 24, 40, oracle.EveryMoves[seed%len(oracle.EveryMoves)], 0.1, []float64{1})
		g := m.Grid()
		for y := range 40 {
			m.Link(g, pt(0, y), pt(23, y), 1)
			m.Link(g, pt(23, y), pt(0, y), 1)
		}
		subject := gridSubject(m, g)
		for range 8 {
			subject.checkRandomQuery(t, random, new(astar.Searcher[point]))
		}
	}
}

func TestADearerEdgeOpensNoCorner(t *testing.T) {
	t.Parallel()
	g, _, _ := parse("#../.../..#", astar.Eight)
	landmarks := must(g.Landmarks(ctx, astar.LandmarkOptions{}))
	ok(g.SetEdge(pt(0, 2), pt(1, 1), 1.5))
	tank := must(g.With(astar.Rules{Size: 2}))
	wantError(t, errorOf(astar.Search(tank, pt(0, 1), pt(1, 0), landmarks)), astar.ErrNoPath)
	wantError(t, errorOf(tank.Smooth([]point{pt(0, 1), pt(1, 0)})), astar.ErrBlocked)
}

func TestNoDiagonalDodgesAToll(t *testing.T) {
	t.Parallel()
	for _, moves := range oracle.SquareMoves {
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

func TestCheapStepsLeaveTheSearchGuided(t *testing.T) {
	t.Parallel()
	for _, moves := range []astar.Moves{astar.Four, astar.Eight, astar.HexEvenRows} {
		random := seeded(1)
		m := oracle.RandomModel(random, 200, 200, moves, 0, []float64{1})
		g := m.Grid()
		for range 100 {
			from := pt(random.IntN(199), random.IntN(200))
			m.Link(g, from, from.Add(pt(1, 0)), 0.9)
		}
		start, goal := pt(20, 100), pt(180, 100)
		s := astar.Searcher[point]{Graph: g, Plain: true}
		path := wantCheapest(t, m.Oracle(), &s, start, goal, m.Oracle().Distances(start)[goal])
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

// The seam is set and cleared by turns, so that the estimate starts and ceases to wrap round.
func TestEstimateAllowsForSeamsAndRoads(t *testing.T) {
	t.Parallel()
	for seed := range trials(66) {
		random := seeded(seed)
		m := oracle.RandomModel(random, 18+random.IntN(9), 18+random.IntN(9), oracle.EveryMoves[seed%len(oracle.EveryMoves)], 0.1, []float64{3, 3, 6})
		m.Links = map[[2]point]float64{}
		g := m.Grid()
		size := g.Bounds().Size()
		link := func(a, b point, cost float64) {
			if b.In(g.Bounds()) && a != b {
				m.Links[[2]point{a, b}] = cost
				ok(g.SetEdge(a, b, cost))
			}
		}
		for range 6 {
			across, down := random.IntN(2) == 0, random.IntN(2) == 0
			for _, p := range m.Cells() {
				cost := pick(random, []float64{3, 3, 3, 6, 1, 500})
				if aside := random.IntN(3) - 1; across && p.X%(size.X-1) == 0 {
					link(p, pt(size.X-1-p.X, p.Y+aside), cost)
				} else if down && p.Y%(size.Y-1) == 0 {
					link(p, pt(p.X+aside, size.Y-1-p.Y), cost)
				} else if random.IntN(100) == 0 {
					link(p, p.Add(pt(random.IntN(5)-2, aside)), cost*random.Float64())
				}
			}
			link(pick(random, m.Cells()), pick(random, m.Cells()), 2)
			for _, p := range m.Cells() {
				for _, e := range g.AppendEdges(nil, p) {
					if _, set := m.Links[[2]point{p, e.To}]; set && random.IntN(3) == 0 {
						delete(m.Links, [2]point{p, e.To})
						ok(g.ClearEdge(p, e.To))
					}
				}
			}
			start := pick(random, m.OpenCells())
			costs := oracle.EdgesFunc[point](m.Edges).Distances(start)
			fresh := m.Grid()
			for goal, cost := range costs {
				if h := g.Estimate(start, goal); h > cost && !near(h, cost) || h != fresh.Estimate(start, goal) {
					t.Fatalf("seed %d: the estimate from %v to %v is %v, and %v on a new grid; the cost is %v", seed, start, goal, h, fresh.Estimate(start, goal), cost)
				}
			}
			for _, h := range []astar.Heuristic[point]{nil, pick(random, metrics)} {
				goal := pick(random, m.OpenCells())
				wantCheapest(t, m.Edges, &astar.Searcher[point]{Graph: g, Heuristic: h}, start, goal, oracle.CostIn(costs, goal))
			}
		}
	}
}

func TestEstimateIsExactAcrossASeam(t *testing.T) {
	t.Parallel()
	g := must(astar.NewGrid(300, 200, astar.Four))
	for y := range 200 {
		ok(errors.Join(g.SetEdge(pt(0, y), pt(299, y), 1), g.SetEdge(pt(299, y), pt(0, y), 1)))
	}
	for y := range 200 {
		if got := g.Estimate(pt(10, 100), pt(290, y)); got != 20+math.Abs(float64(y-100)) {
			t.Fatalf("the estimate to row %d is %v", y, got)
		}
	}
}

func TestCheapStepsOnHexagonsFloodNothing(t *testing.T) {
	t.Parallel()
	random := seeded(1)
	g := must(astar.NewGrid(512, 512, astar.HexOddRows))
	for range 150 {
		from := pt(random.IntN(511), random.IntN(511))
		ok(g.SetEdge(from, from.Add(pick(random, []point{{X: 1}, {Y: 1}})), 0.95))
	}
	if path := must(astar.Search(g, pt(0, 0), pt(511, 511), nil)); path.Expanded > 20_000 {
		t.Errorf("%d expansions", path.Expanded)
	}
}
