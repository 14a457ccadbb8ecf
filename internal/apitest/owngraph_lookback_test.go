package apitest

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// endlessPlane has four moves between all the cells that are not walls.
func endlessPlane(isWall func(point) bool) astar.GraphFunc[point] {
	return func(dst []astar.Edge[point], from point) []astar.Edge[point] {
		for _, step := range []point{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}} {
			if to := from.Add(step); !isWall(from) && !isWall(to) {
				dst = append(dst, astar.Edge[point]{To: to, Cost: 1})
			}
		}
		return dst
	}
}

// roomAtOrigin walls in 5×5 cells.
func roomAtOrigin(p point) bool { return astar.Eight.Distance(p, point{}) == 3 }

// withIncoming makes a Reversible graph of two functions.
type withIncoming struct {
	astar.GraphFunc[point]
	incoming astar.GraphFunc[point]
}

func (g withIncoming) AppendIncoming(dst []astar.Edge[point], to point) []astar.Edge[point] {
	return g.incoming(dst, to)
}

func TestGoalInASealedRoomOfAnEndlessWorld(t *testing.T) {
	t.Parallel()
	world := endlessPlane(roomAtOrigin)
	index := func(p point) int { return (p.Y+500)*1000 + p.X + 500 }
	q := astar.Query[point]{Starts: []point{pt(90, 40)}, Goals: []point{pt(0, 0), pt(2, 1)}}
	for i, g := range []astar.Graph[point]{astar.Undirected(world), withIncoming{world, world}, astar.Dense(astar.Undirected(world), 1e6, index)} {
		for _, h := range []astar.Heuristic[point]{astar.Manhattan, astar.Zero, astar.HeuristicFunc[point](astar.Euclidean.Estimate)} {
			s := astar.Searcher[point]{Graph: g, Heuristic: h, MaxExpanded: 5000}
			wantError(t, errorOf(s.Find(ctx, q)), astar.ErrNoPath)
			s.Weight = 2
			wantError(t, errorOf(s.Search(ctx, q.Starts[0], q.Goals[0])), astar.ErrNoPath)
			for name, other := range map[string]*astar.Searcher[point]{"Plain": {Plain: true}, "Trace": {Trace: func(astar.Step[point]) {}}, "Closest": {Closest: true}} {
				other.Graph = g
				other.Heuristic = h
				other.MaxExpanded = 5000
				if _, err := other.Find(ctx, q); !errors.Is(err, astar.ErrLimit) {
					t.Errorf("graph %d under %s: %v, so it has looked back", i, name, err)
				}
			}
		}
	}
}

func TestLookingBackAtOwnGraphsChangesNothingElse(t *testing.T) {
	t.Parallel()
	for seed := range trials(60) {
		random := seeded(seed)
		m := oracle.RandomModel(random, 90, 90, astar.Four, pick(random, []float64{0.1, 0.35}), []float64{1, 1, 3})
		start, goal := pick(random, m.OpenCells()), pick(random, m.OpenCells())
		radius := 1 + random.IntN(5)
		for _, p := range m.Cells() {
			if astar.Eight.Distance(p, goal) == radius && p != start {
				m.Costs[p.Y][p.X] = pick(random, []float64{inf, inf, 500}[:2+seed%2])
			}
		}
		m.Costs[goal.Y][goal.X] = pick(random, []float64{1, 0.5}) // which refutes the metric late
		grid := m.Grid()
		forward := astar.GraphFunc[point](grid.AppendEdges)
		incoming := func(dst []astar.Edge[point], to point) []astar.Edge[point] {
			for _, e := range grid.AppendEdges(nil, to) {
				dst = append(dst, astar.Edge[point]{To: e.To, Cost: grid.Cost(to)})
			}
			return dst
		}
		want, wantErr := astar.Search(forward, start, goal, astar.Manhattan)
		for _, g := range []astar.Graph[point]{withIncoming{forward, incoming}, astar.Undirected(forward)} {
			got, err := astar.Search(g, start, goal, astar.Manhattan)
			if fmt.Sprint(err) != fmt.Sprint(wantErr) || err == nil && !cmp.Equal(got, want) {
				t.Fatalf("seed %d: %v, %v; want %v, %v", seed, got, err, want, wantErr)
			}
		}
	}
}

// A drop leads into the room. The search can only know that if it has seen another one-way
// edge, or if the reverse edges are plainly bad.
func TestLookingBackYieldsToEvidence(t *testing.T) {
	t.Parallel()
	world := endlessPlane(roomAtOrigin)
	withDrops := func(drops map[point]point) astar.GraphFunc[point] {
		drops[pt(-40, 0)] = pt(0, 0)
		return func(dst []astar.Edge[point], from point) []astar.Edge[point] {
			if to, exists := drops[from]; exists {
				dst = append(dst, astar.Edge[point]{To: to, Cost: 40})
			}
			return world(dst, from)
		}
	}
	invalid := func(dst []astar.Edge[point], _ point) []astar.Edge[point] {
		return append(dst, astar.Edge[point]{Cost: math.NaN()})
	}
	for name, g := range map[string]astar.Graph[point]{
		"a drop near the start": astar.Undirected(withDrops(map[point]point{pt(20, 1): pt(22, 2)})),
		"a drop in the room":    astar.Undirected(withDrops(map[point]point{pt(1, 1): pt(-1, 2)})),
		"a NaN":                 withIncoming{withDrops(map[point]point{}), invalid},
	} {
		if path, err := astar.Search(g, pt(20, 0), pt(0, 0), astar.Zero); err != nil || path.Cost != 108 {
			t.Errorf("%s: cost %v, %v", name, path.Cost, err)
		}
	}
}

func TestLookingBackLeavesAGraphThatPrunesAlone(t *testing.T) {
	t.Parallel()
	seen := map[int]bool{0: true}
	line := astar.GraphFunc[int](func(dst []astar.Edge[int], n int) []astar.Edge[int] {
		for _, to := range []int{n - 1, n + 1} {
			if to >= 0 && !seen[to] {
				seen[to] = true
				dst = append(dst, astar.Edge[int]{To: to, Cost: 1})
			}
		}
		return dst
	})
	h := astar.HeuristicFunc[int](func(from, goal int) float64 { return math.Abs(float64(goal-from)) / 2 })
	if path, err := astar.Search(astar.Undirected(line), 0, 10_000, h); err != nil || path.Cost != 10_000 {
		t.Errorf("cost %v, %v", path.Cost, err)
	}
}
