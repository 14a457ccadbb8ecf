package astar_test

import (
	"math"
	"slices"
	"testing"

	"github.com/astar/astar"
)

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
