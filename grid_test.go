package astar_test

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
			searches.Go(func() {
				if path, err := astar.Search(graph, open[len(open)/2], goal, metrics[i%5]); !near(path.Cost, truth[goal]) {
					t.Errorf("to %v: cost %v, %v; want %v", goal, path.Cost, err, truth[goal])
				}
			})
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
