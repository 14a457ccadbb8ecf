package astar_test

import (
	"context"
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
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
	hexMoves   = []astar.Moves{astar.HexOddRows, astar.HexEvenRows, astar.HexOddColumns, astar.HexEvenColumns}
	everyMoves = slices.Concat(allMoves, hexMoves)
)

// edgesFunc describes a graph to the oracle, which shares no code with the package.
type edgesFunc[N comparable] func(from N) []astar.Edge[N]

func (f edgesFunc[N]) AppendEdges(dst []astar.Edge[N], from N) []astar.Edge[N] {
	return append(dst, f(from)...)
}

// distances is the Bellman–Ford method: no heap, no heuristic, no tolerance.
func (f edgesFunc[N]) distances(starts ...N) map[N]float64 { return f.distancesFrom(starts, nil) }

func (f edgesFunc[N]) distancesFrom(starts []N, costs []float64) map[N]float64 {
	best, queue, queued := map[N]float64{}, slices.Clone(starts), map[N]bool{}
	for _, n := range starts {
		best[n] = leastAt(n, starts, costs)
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

func near(a, b float64) bool { return a == b || math.Abs(a-b) <= 1e-12*min(a, b) }

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 99)) }

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

// trials cuts a count down where tests run slowly, or multiplies it by $ASTAR_TRIALS.
func trials(count int) int {
	if factor, err := strconv.Atoi(os.Getenv("ASTAR_TRIALS")); err == nil {
		return count * factor
	}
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

// exactSum is sum with no rounding.
func (f edgesFunc[N]) exactSum(nodes []N) *big.Float {
	total := new(big.Float).SetPrec(256)
	for i := 1; i < len(nodes); i++ {
		total.Add(total, big.NewFloat(f.sum(nodes[i-1:i+1])))
	}
	return total
}

// exactDistances is distances with no rounding.
func (f edgesFunc[N]) exactDistances(start N) map[N]*big.Float {
	best := map[N]*big.Float{start: new(big.Float).SetPrec(256)}
	for queue := []N{start}; len(queue) > 0; queue = queue[1:] {
		for _, e := range f(queue[0]) {
			if d := new(big.Float).Add(best[queue[0]], big.NewFloat(e.Cost)); e.Cost < inf && (best[e.To] == nil || d.Cmp(best[e.To]) < 0) {
				best[e.To], queue = d, append(queue, e.To)
			}
		}
	}
	return best
}

func repeats[N comparable](nodes []N) bool {
	seen := map[N]bool{}
	for _, n := range nodes {
		seen[n] = true
	}
	return len(seen) < len(nodes)
}

func edgesOf[N comparable](g astar.Graph[N]) edgesFunc[N] {
	return func(from N) []astar.Edge[N] { return g.AppendEdges(nil, from) }
}
