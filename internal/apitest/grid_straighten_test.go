package apitest

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestStraightLinesOnOpenGround(t *testing.T) {
	t.Parallel()
	for _, moves := range oracle.EveryMoves {
		random := seeded(1)
		m := oracle.RandomModel(random, 30, 30, moves, 0, []float64{0.7})
		m.Costs[29][29] = pick(random, []float64{0.7, 9})
		g := m.Grid()
		for range 100 {
			a, b := pt(1+random.IntN(27), 1+random.IntN(27)), pt(1+random.IntN(27), 1+random.IntN(27))
			path := must(astar.Search(g, a, b, nil)).Nodes
			if !m.Hex() {
				path = must(g.Straighten(path))
			}
			if strays := m.FarthestFromLine(path); strays > 0.58 && moves != astar.Four || strays > 0.71 {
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
	t.Parallel()
	m := oracle.RandomModel(seeded(1), 61, 21, astar.Eight, 0, []float64{1})
	for y := range 15 {
		m.Costs[y][30] = inf
	}
	g := m.Grid()
	path := must(g.Straighten(must(astar.Search(g, pt(0, 0), pt(60, 20), nil)).Nodes))
	if before, after := m.FarthestFromLine(path[:30]), m.FarthestFromLine(path[29:]); before > 1 || after > 1 {
		t.Errorf("the path strays by %v and %v:\n%s", before, after, g.Draw(path))
	}
}

func TestStraightenKeepsTheCost(t *testing.T) {
	t.Parallel()
	for seed := range trials(300) {
		random := seeded(seed)
		palette := pick(random, palettes)
		m := oracle.RandomModel(random, 20, 16, pick(random, oracle.EveryMoves), random.Float64()/10, palette[:1]).Blobs(random, 3, 6, palette)
		g, rules := m.Grid(), astar.Rules{}
		for range seed % 3 * 5 {
			m.LinkAtRandom(random, g)
		}
		if seed%2 == 0 {
			rules = m.RandomRules(random)
		}
		view, reference := must(g.With(rules)), m.Under(rules).Oracle()
		for range 8 {
			s := astar.Searcher[point]{Graph: view, Plain: true, Weight: pick(random, []float64{1, 5})}
			if path, err := s.Search(ctx, pick(random, m.Cells()), pick(random, m.Cells())); err == nil {
				kept := slices.Clone(path.Nodes)
				got := must(view.Straighten(path.Nodes))
				if got[0] != kept[0] || last(got) != last(kept) || len(got) != len(kept) || !near(reference.Sum(got), path.Cost) || !slices.Equal(kept, path.Nodes) {
					t.Fatalf("seed %d: %v becomes %v, at %v", seed, path, got, reference.Sum(got))
				}
			}
		}
	}
}

// randomWalk takes up to so many steps, and goes back to a cell only if it may.
func randomWalk(random *rand.Rand, reference oracle.EdgesFunc[point], start point, steps int, mayReturn bool) []point {
	walk := []point{start}
	for range steps {
		edges := slices.DeleteFunc(slices.Clone(reference(last(walk))), func(e astar.Edge[point]) bool {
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
	t.Parallel()
	check := func(g *astar.Grid, reference oracle.EdgesFunc[point], walk []point) {
		t.Helper()
		got := must(g.Straighten(walk))
		if got[0] != walk[0] || last(got) != last(walk) || len(got) != len(walk) || !near(reference.Sum(got), reference.Sum(walk)) {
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
			check(square, oracle.EdgesOf(square), slices.Concat(ring[first:], ring[:first]))
		}
		slices.Reverse(ring)
	}

	for seed := range trials(660) {
		random := seeded(seed)
		palette := pick(random, [][]float64{{1}, {0.7}, {0}, {1, 1, 1, 3}})
		m := oracle.RandomModel(random, 3+random.IntN(8), 3+random.IntN(8), oracle.EveryMoves[seed%len(oracle.EveryMoves)], 0.05, palette)
		g := m.Grid()
		for range random.IntN(2) * 3 {
			m.LinkAtRandom(random, g)
		}
		if seed%4 == 0 {
			rules := m.RandomRules(random)
			g = must(g.With(rules))
			m = m.Under(rules)
		}
		open := m.OpenCells()
		for i := range min(len(open), 6) {
			check(g, m.Oracle(), randomWalk(random, m.Oracle(), pick(random, open), 40, i == 0))
		}
	}
}
