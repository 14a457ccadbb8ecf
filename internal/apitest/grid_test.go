package apitest

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestRandomGrids(t *testing.T) {
	t.Parallel()
	var searcher astar.Searcher[point]
	for seed := range trials(1200) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := seeded(seed)
			moves := pick(random, slices.Concat(oracle.EveryMoves, oracle.SquareMoves[:2]))
			m := oracle.RandomModel(random, 1+random.IntN(12), 1+random.IntN(12), moves, random.Float64()/2, pick(random, palettes))
			g := m.Grid()
			landmarks := must(g.Landmarks(ctx, astar.LandmarkOptions{Count: 1 + random.IntN(3)}))
			rules := m.RandomRules(random)
			for _, s := range []subject[point]{gridSubject(m, g, landmarks, landmarks), gridSubject(m.Under(rules), must(g.With(rules)), landmarks)} {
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
	t.Parallel()
	var searcher astar.Searcher[point]
	sizes := []point{pt(62, 5), pt(63, 6), pt(64, 5), pt(65, 7), pt(5, 64), pt(130, 3), pt(300, 1), pt(2, 200), pt(24, 24)}
	for seed := range trials(90) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := seeded(seed)
			size, moves := pick(random, sizes), pick(random, slices.Concat(oracle.SquareMoves[:4], oracle.SquareMoves[:2]))
			m := oracle.RandomModel(random, size.X, size.Y, moves, pick(random, []float64{0, 0.02, 0.1, 0.3}), []float64{1})
			g, cells := m.Grid(), m.Cells()
			landmarks := must(g.Landmarks(ctx, astar.LandmarkOptions{Count: 2}))
			for range 15 {
				for range pick(random, []int{1, 1, 3, 30}) {
					m.Set(g, pick(random, cells), pick(random, []float64{1, 1, inf}))
				}
				spot := pick(random, cells)
				for _, cost := range []float64{pick(random, []float64{0.25, 1, 4}), 1} {
					m.Set(g, spot, cost)
					gridSubject(m, g, landmarks).checkRandomQuery(t, random, &searcher)
				}
			}
		})
	}
}

func TestEmbeddedGridIsSearchedByItsOwnEdges(t *testing.T) {
	t.Parallel()
	g, start, goal := parse("S.#.G/..#..", astar.Four)
	if path := must(astar.Search(portals{g}, start, goal, nil)); path.Cost != 2.5 {
		t.Errorf("cost %v, want 2.5", path.Cost)
	}
}

func TestGridRefusesBadInput(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
	for seed := range 6 {
		random := seeded(seed)
		m := oracle.RandomModel(random, 40, 40, oracle.SquareMoves[seed%2], 0.2, []float64{1})
		g, open := must(astar.NewGrid(40, 40, m.Moves)), m.OpenCells()
		var network astar.Network[point]
		for _, p := range m.Cells() {
			ok(g.SetCost(p, m.Cost(p)))
			for _, e := range append(m.Edges(p), astar.Edge[point]{To: p}) {
				ok(network.AddEdge(p, e.To, e.Cost))
			}
		}
		truth := m.Oracle().Distances(open[len(open)/2])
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

func TestFourByFourGrids(t *testing.T) {
	t.Parallel()
	stride := max(700/trials(100), 1) | 1
	for _, moves := range oracle.SquareMoves[:4] {
		t.Run(moves.String(), func(t *testing.T) {
			t.Parallel()
			m := oracle.RandomModel(seeded(0), 4, 4, moves, 0, []float64{1})
			g, cells := m.Grid(), m.Cells()
			s := astar.Searcher[point]{Graph: g}
			for walls := 0; walls < 1<<16; walls += stride {
				for i, p := range cells {
					m.Set(g, p, []float64{1, inf}[walls>>i&1])
				}
				var edges [16][]astar.Edge[point]
				for i, p := range cells {
					edges[i] = m.Edges(p)
				}
				reference := oracle.EdgesFunc[point](func(p point) []astar.Edge[point] { return edges[4*p.Y+p.X] })
				truth, open := oracle.FloydWarshall(edges), m.OpenCells()
				for _, a := range open {
					for _, b := range open {
						path, err := s.Search(ctx, a, b)
						if want := truth[4*a.Y+a.X][4*b.Y+b.X]; want == inf && (err != astar.ErrNoPath || path.Expanded > 0) ||
							want < inf && (err != nil || !near(reference.Sum(path.Nodes), want) || path.Nodes[0] != a || last(path.Nodes) != b) {
							t.Fatalf("%v to %v = %v, %v; want %v\n%s", a, b, path, err, want, g.Draw(nil))
						}
					}
				}
			}
		})
	}
}

func TestEstimateFollowsTheCheapestCell(t *testing.T) {
	t.Parallel()
	g := must(astar.NewGrid(200, 200, astar.Eight))
	for _, cost := range []float64{1, 3, 0.5, inf} {
		if ok(g.SetCost(pt(150, 3), cost)); g.Estimate(pt(0, 0), pt(10, 0)) != 10*min(cost, 1) {
			t.Errorf("Estimate with a cell at %v = %v", cost, g.Estimate(pt(0, 0), pt(10, 0)))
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
	t.Parallel()
	for seed := range trials(280) {
		random, moves := seeded(seed), oracle.SquareMoves[seed%len(oracle.SquareMoves)]
		palette := pick(random, [][]float64{{1}, {0.1}, {0.3}, {0}, {1, 2, 3}, {0, 1}})
		m := oracle.RandomModel(random, 20, 14, moves, random.Float64()/4, palette[:1]).Blobs(random, 6, 6, palette)
		g, open, reference := m.Grid(), m.OpenCells(), m.Oracle()
		start := pick(random, open)
		costs := reference.Distances(start)
		shortest := oracle.EdgesFunc[point](func(from point) (edges []astar.Edge[point]) {
			for _, e := range reference(from) {
				if near(costs[from]+e.Cost, costs[e.To]) {
					edges = append(edges, astar.Edge[point]{To: e.To, Cost: groundLength([]point{from, e.To})})
				}
			}
			return edges
		}).Distances(start)
		view := must(g.With(astar.Rules{Cost: func(_ point, cost float64) float64 { return cost }}))
		field := must((&astar.Searcher[point]{Graph: g}).FieldFrom(ctx, inf, start))
		for i := range 12 {
			goal := pick(random, open)
			s := astar.Searcher[point]{Graph: pick(random, []*astar.Grid{g, view}), Plain: i%2 == 0, Heuristic: pick(random, []astar.Heuristic[point]{nil, nil, astar.Zero, astar.Euclidean})}
			flooded, _ := field.Path(goal)
			for _, path := range []astar.Path[point]{wantCheapest(t, reference, &s, start, goal, oracle.CostIn(costs, goal)), flooded} {
				if got := groundLength(path.Nodes); math.Abs(got-shortest[goal]) > 1e-2 {
					t.Fatalf("seed %d, %v, %+v: length %v, want %v\n%s", seed, moves, s, got, shortest[goal], g.Draw(path.Nodes))
				}
			}
		}
	}
}

func TestInfiniteEstimateClosesACell(t *testing.T) {
	t.Parallel()
	for seed := range trials(300) {
		random := seeded(seed)
		m := oracle.RandomModel(random, 8, 8, oracle.SquareMoves[seed%len(oracle.SquareMoves)], 0.1, []float64{1})
		open := m.OpenCells()
		start, goal := pick(random, open), pick(random, open)
		closed := func(p point) bool { return (p.X*5+p.Y*p.Y+seed)%4 == 0 && p != start }
		reference := oracle.EdgesFunc[point](func(p point) []astar.Edge[point] {
			return slices.DeleteFunc(m.Edges(p), func(e astar.Edge[point]) bool { return closed(e.To) })
		})
		h := astar.HeuristicFunc[point](func(p, _ point) float64 { return map[bool]float64{true: inf}[closed(p)] })
		for _, plain := range []bool{false, true} {
			s := astar.Searcher[point]{Graph: m.Grid(), Heuristic: h, Plain: plain}
			wantCheapest(t, reference, &s, start, goal, oracle.CostIn(reference.Distances(start), goal))
		}
	}
}

func TestWeightWalksNoLoop(t *testing.T) {
	t.Parallel()
	g := must(astar.NewGrid(8, 9, astar.Eight))
	ok(g.SetCost(pt(2, 8), 2))
	ok(g.SetCost(pt(3, 3), inf))
	inflated := astar.HeuristicFunc[point](func(a, b point) float64 { return 5 * astar.Octile.Estimate(a, b) })
	for _, s := range []*astar.Searcher[point]{{Graph: g, Weight: 5}, {Graph: g, Heuristic: inflated}} {
		path := must(s.Search(ctx, pt(2, 8), pt(0, 0)))
		if repeats(path.Nodes) || path.Cost != oracle.EdgesOf[point](g).Sum(path.Nodes) || !near(path.Cost, 6+2*math.Sqrt2) {
			t.Errorf("Weight %v: %v", s.Weight, path)
		}
	}
}

func TestCloneIsASnapshot(t *testing.T) {
	t.Parallel()
	g := maze.Grid()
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
