package apitest

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// The cases here are kinds of fault reported against other A* libraries.

// orientations returns a drawing in all eight rotations and reflections, each
// also set into a larger field of walls.
func orientations(drawing string) (all [][][]byte) {
	rows := rowsOf(drawing)
	for i := range 8 {
		turned := make([][]byte, len(rows[0]))
		for x := range turned {
			for _, row := range rows {
				turned[x] = append(turned[x], row[x])
			}
		}
		if rows = turned; i != 4 {
			slices.Reverse(rows)
		}
		padded := [][]byte{slices.Repeat([]byte("#"), 61+len(rows[0]))}
		for _, row := range rows {
			padded = append(padded, append(slices.Repeat([]byte("#"), 61), row...))
		}
		all = append(all, rows, padded)
	}
	return all
}

func rowsOf(drawing string) [][]byte { return bytes.Split([]byte(drawing), []byte("/")) }

func modelOf(rows [][]byte, moves astar.Moves, scale float64) (m oracle.Model, marks map[byte]point) {
	m, marks = oracle.Model{Costs: make([][]float64, len(rows)), Moves: moves, Links: map[[2]point]float64{}}, map[byte]point{}
	for y, row := range rows {
		for x, letter := range row {
			cost := map[byte]float64{'#': inf, 'X': inf, 'r': 0.1}[letter]
			if cost == 0 {
				cost = 1
			}
			m.Costs[y], marks[letter] = append(m.Costs[y], cost*scale), pt(x, y)
		}
	}
	return m, marks
}

func TestGridCases(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		reason, drawing string
		moves           astar.Moves
		cost            float64
	}{
		{"first tutorial", "S..#....../...#....../...#..#.../...#..#.../......#.../...#..###./...#....../.........G", astar.Four, 16},
		{"second tutorial", "S.../##.#/..../.##./...G", astar.Four, 7},
		{"third tutorial", "S../.../..G", astar.Four, 4},
		{"Manhattan with diagonals", "S....#/..#.../..#.../.....G", astar.Eight, 4 + 2*math.Sqrt2},
		{"cells cheaper than 1", "S...G/rrrrr", astar.Four, 1.5},
		{"no slipping between walls", "S#/#G", astar.Eight, inf},
		{"nor when cutting corners", "S#/#G", astar.EightCutCorners, inf},
		{"unless squeezing", "S#/#G", astar.EightSqueeze, math.Sqrt2},
		{"no cutting a corner", "S#/.G", astar.Eight, 2},
		{"unless allowed", "S#/.G", astar.EightCutCorners | astar.UnitDiagonals, 1},
		{"width and height are not swapped", "S#.../...#G", astar.Four, 7},
	} {
		t.Run(c.reason, func(t *testing.T) {
			for _, rows := range orientations(c.drawing) {
				for _, scale := range []float64{1, 0.01, 1e6} {
					m, marks := modelOf(rows, c.moves, scale)
					for i := range 2 * len(metrics) {
						s := astar.Searcher[point]{Graph: m.Grid(), Heuristic: metrics[i/2], Plain: i%2 == 0}
						wantCheapest(t, m.Oracle(), &s, marks['S'], marks['G'], c.cost*scale)
					}
				}
			}
		})
	}
}

func TestBadEnds(t *testing.T) {
	t.Parallel()
	g, start, goal := parse("S#G", astar.Four)
	wantError(t, errorOf(astar.Search(g, pt(1, 0), goal, nil)), astar.ErrBlocked, "start (1,0)")
	wantError(t, errorOf(astar.Search(g, start, pt(1, 0), nil)), astar.ErrBlocked, "goal (1,0)")
	for _, off := range []point{pt(-1, 0), pt(3, 0), pt(0, 1), pt(0, -1), pt(math.MaxInt, math.MinInt)} {
		wantError(t, errorOf(astar.Search(g, off, goal, nil)), astar.ErrOutOfBounds, "start "+off.String())
		wantError(t, errorOf(astar.Search(g, start, off, nil)), astar.ErrOutOfBounds, "goal "+off.String())
	}
}

func TestGridTotalOverflows(t *testing.T) {
	t.Parallel()
	for _, moves := range oracle.SquareMoves {
		m := oracle.RandomModel(seeded(0), 5, 5, moves, 0, []float64{1e308})
		wantError(t, errorOf(astar.Search(m.Grid(), pt(0, 0), pt(4, 4), nil)), astar.ErrInvalidCost, "overflows")
	}
}

func TestTiesDoNotFlood(t *testing.T) {
	t.Parallel()
	random := seeded(0)
	for _, cost := range []float64{1, 0.1, 7.3, 1.1e20} {
		for _, moves := range []astar.Moves{astar.Four, astar.Eight, astar.Eight | astar.UnitDiagonals} {
			g := oracle.RandomModel(random, 500, 500, moves, 0, []float64{cost}).Grid()
			queries := append(oracle.ReachablePairs(random, g, trials(100)), [2]point{pt(0, 0), pt(99, 99)}, [2]point{pt(0, 0), pt(499, 200)})
			for _, graph := range []astar.Graph[point]{g, astar.GraphFunc[point](g.AppendEdges)} {
				s := astar.Searcher[point]{Graph: graph, Heuristic: g, Plain: true}
				for _, q := range queries {
					if path := must(s.Search(ctx, q[0], q[1])); path.Expanded >= len(path.Nodes) {
						t.Fatalf("%T, %v at cost %v, %v: %d expansions for %d cells", graph, moves, cost, q, path.Expanded, len(path.Nodes))
					}
				}
			}
		}
	}
}

func TestKingWalksStraight(t *testing.T) {
	t.Parallel()
	for _, s := range engines(oracle.RandomModel(seeded(0), 9, 5, astar.Eight|astar.UnitDiagonals, 0, []float64{1})) {
		if _, isGrid := s.Graph.(*astar.Grid); isGrid && groundLength(must(s.Search(ctx, pt(0, 2), pt(4, 2))).Nodes) != 4 {
			t.Errorf("%+v strays", s)
		}
	}
}

func TestNarrowGrids(t *testing.T) {
	t.Parallel()
	for _, size := range []point{pt(100_000, 1), pt(1, 100_000)} {
		for i := range 4 {
			s := astar.Searcher[point]{Graph: must(astar.NewGrid(size.X, size.Y, oracle.SquareMoves[i/2])), Plain: i%2 == 0}
			if path := must(s.Search(ctx, pt(0, 0), size.Sub(pt(1, 1)))); path.Cost != 99_999 || len(path.Nodes) != 100_000 {
				t.Errorf("%v, engine %d: cost %v over %d cells", size, i, path.Cost, len(path.Nodes))
			}
		}
	}
}
