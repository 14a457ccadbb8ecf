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
