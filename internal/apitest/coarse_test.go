package apitest

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// rollingLand has hills, a little noise, scattered walls and two roads.
func rollingLand(random *rand.Rand, side int, moves astar.Moves) *astar.Grid {
	rows := make([][]float64, side)
	for y := range rows {
		for x := range side {
			cost := 3 + math.Sin(float64(x)/17)*math.Cos(float64(y)/23) + random.Float64()/2
			if y == side/3+x/5 || x == side/2-y/7 {
				cost = 0.3
			} else if random.IntN(25) == 0 {
				cost = inf
			}
			rows[y] = append(rows[y], cost)
		}
	}
	return must(astar.GridFromMatrix(rows, moves, math.Abs))
}

func farPair(random *rand.Rand, g *astar.Grid) (start, goal point) {
	size := g.Bounds().Size()
	start, _ = g.Nearest(pt(random.IntN(size.X/8), random.IntN(size.Y)))
	goal, _ = g.Nearest(pt(size.X-1-random.IntN(size.X/8), random.IntN(size.Y)))
	return start, goal
}

func TestCoarseIsQuickAndNearlyCheapest(t *testing.T) {
	t.Parallel()
	random := seeded(1)
	for _, moves := range []astar.Moves{astar.Four, astar.Eight, astar.HexEvenRows} {
		g := rollingLand(random, 400, moves)
		fixed := astar.Rules{Fixed: true, Cost: func(_ point, cost float64) float64 { return 2 * cost }}
		for _, g := range []*astar.Grid{g, must(g.With(fixed)), must(g.With(astar.Rules{Radius: 0.4}))} {
			s := astar.Searcher[point]{Graph: g, Coarse: true}
			start, goal := farPair(random, g)
			got := must(s.Search(ctx, start, goal))
			want := must(astar.Search(g, start, goal, nil))
			if got.Cost > 1.05*want.Cost || 2*got.Expanded > want.Expanded || got.Cost != oracle.EdgesOf(g).Sum(got.Nodes) {
				t.Errorf("%v: cost %v after %d expansions; exactly, %v after %d", moves, got.Cost, got.Expanded, want.Cost, want.Expanded)
			}
		}
	}
}

func TestCoarseKeepsEveryOtherPromise(t *testing.T) {
	t.Parallel()
	for seed := range trials(40) {
		random := seeded(seed)
		palette := pick(random, [][]float64{{1, 2, 3}, {0, 0.1, 1, 7}, {1, 1, 2, 1e9}})
		m := oracle.RandomModel(random, 170, 20+random.IntN(30), pick(random, oracle.EveryMoves), pick(random, []float64{0, 0.2, 0.33}), palette)
		m.Links = map[[2]point]float64{}
		g := m.Grid()
		for range 4 {
			for range random.IntN(pick(random, []int{1, 200})) {
				m.LinkAtRandom(random, g)
				m.Set(g, pick(random, m.Cells()), pick(random, append(palette, inf)))
			}
			start, goal := farPair(random, g)
			if random.IntN(8) == 0 {
				m.Set(g, goal, inf)
			}
			q := astar.Query[point]{Starts: []point{start}, Goals: []point{goal, pt(goal.X, 0)}, GoalCosts: []float64{0, pick(random, []float64{0, 30, inf})}}
			exact := astar.Searcher[point]{Graph: g, Closest: random.IntN(3) == 0}
			best, _ := exact.Find(ctx, q)
			exact.MaxCost = best.Cost * pick(random, []float64{0, 0, 1, 0.9})
			exact.MaxExpanded = pick(random, []int{0, 0, 0, 50, 3000})
			want, wantErr := exact.Find(ctx, q)

			s := astar.Searcher[point]{Graph: g, Coarse: true, Closest: exact.Closest, MaxCost: exact.MaxCost, MaxExpanded: exact.MaxExpanded}
			got, err := s.Find(ctx, q)
			spared := errors.Is(wantErr, astar.ErrLimit) && s.MaxExpanded > 0
			if fmt.Sprint(err) != fmt.Sprint(wantErr) && !spared || (got.Nodes == nil) != (want.Nodes == nil) && !spared {
				t.Fatalf("seed %d: %v, %v; want %v, %v", seed, got.Cost, err, want.Cost, wantErr)
			}
			if err == nil {
				steps := oracle.EdgesFunc[point](m.Edges).Sum(got.Nodes) + oracle.LeastAt(last(got.Nodes), q.Goals, q.GoalCosts)
				if got.Nodes[0] != start || got.Cost != steps || s.MaxCost > 0 && got.Cost > s.MaxCost && !near(got.Cost, s.MaxCost) {
					t.Fatalf("seed %d: the path %v costs %v, not %v, under MaxCost %v", seed, got.Nodes, steps, got.Cost, s.MaxCost)
				}
			}

			// A grid that knows no block gives the same, in slices and after a context has ended.
			s.Graph = m.Grid()
			s.Find(endsAfter(random.IntN(30)), q)
			ok(s.Begin(q))
			again, done, againErr := s.Resume(ctx, 1)
			for !done {
				again, done, againErr = s.Resume(ctx, 1+random.IntN(2000))
			}
			if !cmp.Equal(again.Nodes, got.Nodes) || fmt.Sprint(againErr) != fmt.Sprint(err) {
				t.Fatalf("seed %d: %v, %v on a new grid; %v, %v on the old", seed, again, againErr, got, err)
			}
		}
	}
}

func TestCoarseIsExactWhereItCannotHelp(t *testing.T) {
	t.Parallel()
	random := seeded(2)
	g := rollingLand(random, 200, astar.Eight)
	start, goal := farPair(random, g)
	nearby, _ := g.Nearest(start.Add(pt(40, 0)))
	ruled := must(g.With(astar.Rules{Step: func(_, _ point, cost float64) float64 { return cost + 1 }}))
	for name, call := range map[string]func(s *astar.Searcher[point]) any{
		"a short way": func(s *astar.Searcher[point]) any { return must(s.Search(ctx, start, nearby)) },
		"Plain":       func(s *astar.Searcher[point]) any { s.Plain = true; return must(s.Search(ctx, start, goal)) },
		"a Step rule": func(s *astar.Searcher[point]) any { s.Graph = ruled; return must(s.Search(ctx, start, goal)) },
		"a function": func(s *astar.Searcher[point]) any {
			s.Graph = astar.GraphFunc[point](g.AppendEdges)
			return must(s.Search(ctx, start, goal))
		},
		"Matrix": func(s *astar.Searcher[point]) any { return must(s.Matrix(ctx, []point{start}, []point{goal})) },
		"Paths": func(s *astar.Searcher[point]) any {
			for path := range s.Paths(ctx, start, goal) {
				return path
			}
			return nil
		},
	} {
		if !cmp.Equal(call(&astar.Searcher[point]{Graph: g, Coarse: true}), call(&astar.Searcher[point]{Graph: g})) {
			t.Errorf("%s: Coarse changes the result", name)
		}
	}
}

func TestGoroutinesShareBlocks(t *testing.T) {
	t.Parallel()
	random := seeded(3)
	g := rollingLand(random, 150, astar.Eight)
	start, goal := farPair(random, g)
	alone := astar.Searcher[point]{Graph: g.Clone(), Coarse: true}
	want := must(alone.Search(ctx, start, goal))
	var group sync.WaitGroup
	for i := range 4 {
		group.Add(1)
		go func() {
			defer group.Done()
			s := astar.Searcher[point]{Graph: g, Coarse: true}
			if i == 3 {
				s.Graph = g.Clone()
			}
			if got, err := s.Search(ctx, start, goal); err != nil || !cmp.Equal(got, want) {
				t.Errorf("%v, %v; want %v", got, err, want)
			}
		}()
	}
	group.Wait()
}

func TestCoarseFollowsRoadsOfEdges(t *testing.T) {
	t.Parallel()
	for _, moves := range []astar.Moves{astar.Eight, astar.HexOddRows} {
		random := seeded(4)
		g := oracle.RandomModel(random, 300, 300, moves, 0, []float64{1, 3, 5, 7, 9}).Grid()
		for range 8 {
			for p := pt(0, random.IntN(300)); p.X < 299; {
				next := p.Add(pick(random, []point{{X: 1}, {X: 1}, {X: 1}, {Y: 1}, {Y: -1}}))
				if next.In(g.Bounds()) {
					ok(errors.Join(g.SetEdge(p, next, 0.25), g.SetEdge(next, p, 0.25)))
					p = next
				}
			}
		}
		s := astar.Searcher[point]{Graph: g, Coarse: true}
		for range 10 {
			start, goal := farPair(random, g)
			if got, want := must(s.Search(ctx, start, goal)), must(astar.Search(g, start, goal, nil)); got.Cost > 1.08*want.Cost {
				t.Errorf("%v: cost %v, and exactly %v", moves, got.Cost, want.Cost)
			}
		}
	}
}
