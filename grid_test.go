package astar_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/astar/astar"
)

var palettes = [][]float64{{1}, {1}, {0.3}, {1, 2, 5}, {0.1, 1}, {0, 1}, {0}, {1e-4, 1, 1e4}}

var inPixels = astar.MetricOver(astar.Manhattan, func(p point) (x, y int) { return 32 * p.X, 32 * p.Y })

func (m model) subject(g *astar.Grid, heuristics ...astar.Heuristic[point]) subject[point] {
	for _, metric := range metrics {
		heuristics = append(heuristics, metric)
	}
	return subject[point]{
		graph: g, oracle: m.oracle(), starts: m.openCells(), nodes: m.cells(), heuristics: append(heuristics, g, inPixels),
		remoteness: func(a, b point) float64 { return float64((a.X-b.X)*(a.X-b.X) + (a.Y-b.Y)*(a.Y-b.Y)) },
	}
}

func randomRules(random *rand.Rand) astar.Rules {
	period := 3 + random.IntN(9)
	return astar.Rules{Size: random.IntN(3), Cost: func(p point, cost float64) float64 {
		return cost + []float64{inf, 2.5, 0}[min((p.X*p.X+3*p.Y)%period, 2)]
	}}
}

func TestRandomGrids(t *testing.T) {
	var searcher astar.Searcher[point]
	for seed := range trials(1200) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := seeded(seed)
			moves := pick(random, slices.Concat(allMoves, allMoves[:2], allMoves[:2]))
			m := randomModel(random, 1+random.IntN(12), 1+random.IntN(12), moves, random.Float64()/2, pick(random, palettes))
			g := m.grid()
			landmarks := must(g.Landmarks(ctx, astar.LandmarkOptions{Count: 1 + random.IntN(3)}))
			rules := randomRules(random)
			for _, s := range []subject[point]{m.subject(g, landmarks, landmarks), m.under(rules).subject(must(g.With(rules)), landmarks)} {
				if len(s.starts) == 0 {
					continue
				}
				for range 5 {
					s.checkRandomQuery(t, random, &searcher)
				}
				s.checkRandomField(t, random, &searcher)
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

func TestJumpsOnLargerMaps(t *testing.T) {
	for seed := range trials(60) {
		random := seeded(seed)
		m := randomModel(random, 90, 70, allMoves[seed%2], pick(random, []float64{0.002, 0.03, 0.15, 0.3}), []float64{1.5})
		if seed%3 == 0 {
			m = mazeModel(random, 45, allMoves[seed%2], 1)
		}
		cells := m.openCells()
		start := pick(random, cells)
		truth, s := m.oracle().distances(start), astar.Searcher[point]{Graph: m.grid()}
		// No more than the truth, and wildly inconsistent.
		patchy := astar.HeuristicFunc[point](func(p, _ point) float64 { return truth[p] * float64((p.X*7+p.Y*3)%3) / 2 })
		for range 30 {
			other := pick(random, cells)
			s.Heuristic = pick(random, metrics)
			wantCheapest(t, m.oracle(), &s, start, other, costIn(truth, other))
			s.Heuristic = patchy
			wantCheapest(t, m.oracle(), &s, other, start, costIn(truth, other))
		}
	}
}

func TestEveryFourByFourGrid(t *testing.T) {
	stride := 1
	if trials(100) < 100 {
		stride = 101
	}
	for _, moves := range allMoves[:2] {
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
			for _, wall := range []int{length - 5, 32767, 32768, 5} {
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

func TestUnreachableGoalsNeedNoSearch(t *testing.T) {
	for seed := range trials(70) {
		random := seeded(seed)
		m := randomModel(random, 30, 20, allMoves[seed%len(allMoves)], 0.3, []float64{1, 2})
		g, cells := m.grid(), m.cells()
		for range 25 {
			for range pick(random, []int{1, 2, 200}) {
				m.set(g, pick(random, cells), pick(random, []float64{1, inf}))
			}
			open := m.openCells()
			start := pick(random, open)
			truth, s := m.oracle().distances(start), astar.Searcher[point]{Graph: g}
			for range 20 {
				goal := pick(random, open)
				if path := wantCheapest(t, m.oracle(), &s, start, goal, costIn(truth, goal)); path.Nodes == nil && path.Expanded != 0 {
					t.Fatalf("seed %d: %d expansions for an unreachable goal", seed, path.Expanded)
				}
			}
		}
	}
}

func TestUniformGridJumpsAgain(t *testing.T) {
	for _, moves := range allMoves[:2] {
		g := must(astar.NewGrid(200, 200, moves))
		for _, c := range []struct {
			cost  float64
			jumps bool
		}{{1, true}, {3, false}, {1, true}, {0.5, false}, {inf, true}} {
			ok(g.SetCost(pt(150, 3), c.cost))
			if path := must(astar.Search(g, pt(0, 0), pt(199, 120), nil)); path.Expanded < 20 != c.jumps {
				t.Errorf("%v with a cell at %v: %d expansions; want jumping to be %v", moves, c.cost, path.Expanded, c.jumps)
			}
			if got, want := g.Estimate(pt(0, 0), pt(10, 0)), 10*min(c.cost, 1); got != want {
				t.Errorf("Estimate with a cell at %v = %v, want %v", c.cost, got, want)
			}
		}
	}
}

func TestInfiniteEstimateClosesACell(t *testing.T) {
	for seed := range trials(300) {
		random := seeded(seed)
		m := randomModel(random, 8, 8, allMoves[seed%2], 0.1, []float64{1})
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
			searches.Go(func() {
				if path, err := astar.Search(graph, open[len(open)/2], goal, metrics[i%5]); !near(path.Cost, truth[goal]) {
					t.Errorf("to %v: cost %v, %v; want %v", goal, path.Cost, err, truth[goal])
				}
			})
		}
		searches.Wait()
	}
}
