package astar_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/astar/astar"
)

type point = astar.Point

var (
	ctx = context.Background()
	inf = math.Inf(1)
	pt  = astar.Pt

	metrics  = []astar.Metric{astar.Zero, astar.Manhattan, astar.Euclidean, astar.Chebyshev, astar.Octile}
	allMoves = []astar.Moves{
		astar.Four, astar.Eight, astar.EightCutCorners, astar.EightSqueeze, astar.Eight | astar.UnitDiagonals,
		astar.EightCutCorners | astar.UnitDiagonals, astar.EightSqueeze | astar.UnitDiagonals,
	}
)

// edgesFunc describes a graph to the oracle, which shares no code with the package.
type edgesFunc[N comparable] func(from N) []astar.Edge[N]

func (f edgesFunc[N]) AppendEdges(dst []astar.Edge[N], from N) []astar.Edge[N] {
	return append(dst, f(from)...)
}

// distances is the Bellman–Ford method: no heap, no heuristic, no tolerance.
func (f edgesFunc[N]) distances(starts ...N) map[N]float64 {
	best, queue, queued := map[N]float64{}, slices.Clone(starts), map[N]bool{}
	for _, n := range starts {
		best[n] = 0
	}
	for ; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		queued[from] = false
		for _, e := range f(from) {
			if d := best[from] + e.Cost; d < costIn(best, e.To) {
				if best[e.To] = d; !queued[e.To] {
					queue, queued[e.To] = append(queue, e.To), true
				}
			}
		}
	}
	return best
}

func (f edgesFunc[N]) reversed(nodes []N) edgesFunc[N] {
	incoming := map[N][]astar.Edge[N]{}
	for _, from := range nodes {
		for _, e := range f(from) {
			incoming[e.To] = append(incoming[e.To], astar.Edge[N]{To: from, Cost: e.Cost})
		}
	}
	return func(to N) []astar.Edge[N] { return incoming[to] }
}

// sum returns the cost along nodes, or +Inf if a step is not an edge.
func (f edgesFunc[N]) sum(nodes []N) (total float64) {
	for i := 1; i < len(nodes); i++ {
		step := inf
		for _, e := range f(nodes[i-1]) {
			if e.To == nodes[i] {
				step = min(step, e.Cost)
			}
		}
		total += step
	}
	return total
}

func costIn[N comparable](costs map[N]float64, n N) float64 {
	if cost, ok := costs[n]; ok {
		return cost
	}
	return inf
}

func near(a, b float64) bool { return a == b || math.Abs(a-b) <= 1e-10*min(a, b) }

// model is a grid as the documentation describes it.
type model struct {
	costs [][]float64
	moves astar.Moves
}

func randomModel(random *rand.Rand, width, height int, moves astar.Moves, walls float64, palette []float64) model {
	m := model{make([][]float64, height), moves}
	for y := range m.costs {
		for range width {
			cost := pick(random, palette)
			if random.Float64() < walls {
				cost = inf
			}
			m.costs[y] = append(m.costs[y], cost)
		}
	}
	return m
}

func (m model) cost(p point) float64 {
	if p.Y < 0 || p.Y >= len(m.costs) || p.X < 0 || p.X >= len(m.costs[0]) {
		return inf
	}
	return m.costs[p.Y][p.X]
}

func (m model) cells() (cells []point) {
	for y, row := range m.costs {
		for x := range row {
			cells = append(cells, pt(x, y))
		}
	}
	return cells
}

func (m model) openCells() []point {
	return slices.DeleteFunc(m.cells(), func(p point) bool { return m.cost(p) == inf })
}

func (m model) cornerOpen(a, b point) bool {
	switch m.moves &^ astar.UnitDiagonals {
	case astar.EightSqueeze:
		return true
	case astar.EightCutCorners:
		return m.cost(a) < inf || m.cost(b) < inf
	}
	return m.cost(a) < inf && m.cost(b) < inf
}

func (m model) edges(from point) (edges []astar.Edge[point]) {
	for i := 0; i < 9 && m.cost(from) < inf; i++ {
		to, length := from.Add(pt(i%3-1, i/3-1)), 1.0
		if to.X != from.X && to.Y != from.Y {
			if m.moves == astar.Four || !m.cornerOpen(pt(from.X, to.Y), pt(to.X, from.Y)) {
				continue
			}
			if m.moves&astar.UnitDiagonals == 0 {
				length = math.Sqrt2
			}
		}
		if to != from && m.cost(to) < inf {
			edges = append(edges, astar.Edge[point]{To: to, Cost: length * m.cost(to)})
		}
	}
	return edges
}

func (m model) oracle() edgesFunc[point] { return m.edges }

func (m model) grid() *astar.Grid {
	return must(astar.GridFromMatrix(m.costs, m.moves, func(c float64) float64 { return c }))
}

// set edits the model and its grid alike.
func (m model) set(g *astar.Grid, p point, cost float64) {
	m.costs[p.Y][p.X] = cost
	ok(g.SetCost(p, cost))
}

// under applies rules by copying, as the package must not.
func (m model) under(rules astar.Rules) model {
	ruled := model{make([][]float64, len(m.costs)), m.moves}
	size := max(rules.Size, 1)
	for _, p := range m.cells() {
		dearest := 0.0
		for i := range size * size {
			covered := p.Add(pt(i%size, i/size))
			cost := m.cost(covered)
			if cost < inf && rules.Cost != nil {
				cost = rules.Cost(covered, cost)
			}
			dearest = max(dearest, cost)
		}
		ruled.costs[p.Y] = append(ruled.costs[p.Y], dearest)
	}
	return ruled
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 99)) }

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

// trials cuts a count down where tests run slowly.
func trials(count int) int {
	if testing.Short() || raceDetector {
		return max(count/10, 1)
	}
	return count
}

func ok(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	ok(err)
	return value
}

func errorOf[T any](_ T, err error) error { return err }

// parse reads a drawing whose rows are parted by slashes.
func parse(drawing string, moves astar.Moves) (g *astar.Grid, start, goal point) {
	g, start, goal, err := astar.ParseGrid(strings.ReplaceAll(drawing, "/", "\n"), moves)
	ok(err)
	return g, start, goal
}

// wantError checks that err matches target, if there is one, and has the words.
func wantError(t *testing.T, err, target error, words ...string) {
	t.Helper()
	if err == nil || target != nil && !errors.Is(err, target) {
		t.Fatalf("error = %v, want %v with %q", err, target, words)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("error %q does not mention %q", err, word)
		}
	}
}

// wantCheapest checks a search against the oracle's cost, which is +Inf for none.
func wantCheapest[N comparable](t *testing.T, oracle edgesFunc[N], s *astar.Searcher[N], start, goal N, want float64) astar.Path[N] {
	t.Helper()
	path, err := s.Search(ctx, start, goal)
	if want == inf {
		if !errors.Is(err, astar.ErrNoPath) && !errors.Is(err, astar.ErrBlocked) || path.Nodes != nil {
			t.Fatalf("%v to %v = %v, %v; want no path", start, goal, path, err)
		}
	} else if err != nil || !near(path.Cost, want) || path.Cost != oracle.sum(path.Nodes) || path.Nodes[0] != start || last(path.Nodes) != goal {
		t.Fatalf("%v to %v = %v, %v; want cost %v", start, goal, path, err, want)
	}
	return path
}

func last[T any](s []T) T { return s[len(s)-1] }
