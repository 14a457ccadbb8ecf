package apitest

import (
	"math"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestJumpsOnLargerMaps(t *testing.T) {
	t.Parallel()
	for seed := range trials(60) {
		random := seeded(seed)
		m := oracle.RandomModel(random, 90, 70, oracle.SquareMoves[seed%len(oracle.SquareMoves)], pick(random, []float64{0.002, 0.03, 0.15, 0.3}), []float64{1.5})
		if seed%3 == 0 {
			m = oracle.MazeModel(random, 45, oracle.SquareMoves[seed%len(oracle.SquareMoves)], 1)
		}
		cells, reference := m.OpenCells(), m.Oracle()
		start := pick(random, cells)
		truth, s := reference.Distances(start), astar.Searcher[point]{Graph: m.Grid()}
		// No more than the truth, and wildly inconsistent.
		patchy := astar.HeuristicFunc[point](func(p, _ point) float64 { return truth[p] * float64((p.X*7+p.Y*3)%3) / 2 })
		for range 30 {
			other := pick(random, cells)
			s.Heuristic = pick(random, metrics)
			wantCheapest(t, reference, &s, start, other, oracle.CostIn(truth, other))
			s.Heuristic = patchy
			wantCheapest(t, reference, &s, other, start, oracle.CostIn(truth, other))
		}
	}
}

func TestRunsLongerThanTheJumpTableHolds(t *testing.T) {
	t.Parallel()
	const length = 70_000
	for _, moves := range oracle.SquareMoves[:2] {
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
	t.Parallel()
	idle := func(_ point, cost float64) float64 { return cost }
	for _, moves := range oracle.SquareMoves {
		m := oracle.RoomsModel(seeded(1), 128, moves)
		for _, p := range m.Cells() { // wider doors
			if p.X%16 > 5 && p.X%16 < 10 || p.Y%16 > 5 && p.Y%16 < 10 {
				m.Costs[p.Y][p.X] = 1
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
			g := m.Grid()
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

// Pruning rules fail rarely, so this asks many questions of each map.
func TestJumpsOnWeightedGround(t *testing.T) {
	t.Parallel()
	for seed := range trials(210) {
		random := seeded(seed)
		palette := pick(random, append(palettes, []float64{1, 1.5, 2, 4}, []float64{1, 1, 1, 1, math.Sqrt2}, []float64{0, 0.1, 0.3}))
		m := oracle.RandomModel(random, 34, 26, oracle.SquareMoves[seed%len(oracle.SquareMoves)], pick(random, []float64{0, 0.01, 0.1, 0.3}), pick(random, [][]float64{palette, palette[:1], {1}}))
		g := m.Blobs(random, random.IntN(20), 12, palette).Grid()
		for range 3 {
			open, reference := m.OpenCells(), m.Oracle()
			start := pick(random, open)
			truth, s := reference.Distances(start), astar.Searcher[point]{Graph: g}
			for range 40 {
				goal := pick(random, open)
				wantCheapest(t, reference, &s, start, goal, oracle.CostIn(truth, goal))
			}
			for range 10 {
				if m.Set(g, pick(random, m.Cells()), pick(random, append(palette, inf))); seed%5 == 0 {
					m.LinkAtRandom(random, g)
				}
			}
		}
	}
}

func TestGoalsAlongALongRun(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
	for _, cost := range []float64{0, 1e-6, 1e-13, 1e-200} {
		for _, moves := range oracle.SquareMoves[:2] {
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
		m := oracle.RandomModel(random, 14, 14, pick(random, oracle.SquareMoves), 0.1, []float64{pick(random, palette)}).Blobs(random, 9, 5, palette)
		s := astar.Searcher[point]{Graph: m.Grid()}
		start, reference := pick(random, m.OpenCells()), m.Oracle()
		truth := reference.Distances(start)
		for range 20 {
			goal := pick(random, m.OpenCells())
			wantCheapest(t, reference, &s, start, goal, oracle.CostIn(truth, goal))
		}
	}
}
