package apitest

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// kindsOf returns a graph as each kind that the package searches differently.
func kindsOf(g oracle.Lists) map[string]astar.Graph[int] {
	return map[string]astar.Graph[int]{"own": g.Oracle(), "dense": astar.Dense(g.Oracle(), len(g), identity), "network": g.Network()}
}

func TestTollDoesNotBlurWhatFollows(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ toll, one, two float64 }{{1e12, 7, 1}, {1<<53 - 4000, 3, 1}, {1e12, 0.5 + 1.0/1024, 0.25}, {1, 0x1p-49, 0x1p-51}} {
		const stages = 1000
		g := make(oracle.Lists, 2*stages+2)
		g[0] = []astar.Edge[int]{{To: 1, Cost: c.toll}}
		for n := 1; n < 2*stages; n += 2 {
			g[n], g[n+1] = []astar.Edge[int]{{To: n + 2, Cost: c.one}, {To: n + 1, Cost: c.two}}, []astar.Edge[int]{{To: n + 2, Cost: c.two}}
		}
		want := c.toll + 2*stages*c.two
		for kind, graph := range kindsOf(g) {
			for _, h := range []astar.HeuristicFunc[int]{nil, func(n, goal int) float64 { return float64((goal-n)/2) * c.two }} {
				s := astar.Searcher[int]{Graph: graph, Heuristic: h, MaxCost: want}
				if path, err := s.Search(ctx, 0, len(g)-1); err != nil || path.Cost != want {
					t.Errorf("%s, %+v: cost %v, %v; want %v", kind, c, path.Cost, err, want)
				}
				if s.MaxCost = want - 1; c.two == 1 {
					wantError(t, errorOf(s.Search(ctx, 0, len(g)-1)), astar.ErrLimit)
				}
			}
		}
	}
	for kind, g := range graphsOf("S>G 1000000000005, S>A 1e12, A>G 1") {
		if path := must(astar.Search(g, 'S', 'G', nil)); path.Cost != 1e12+1 {
			t.Errorf("%s: cost %v", kind, path.Cost)
		}
	}
}

func wantExact[N comparable](t *testing.T, reference oracle.EdgesFunc[N], s *astar.Searcher[N], start N, goals []N, whole bool) {
	t.Helper()
	truth := reference.ExactDistances(start)
	for _, goal := range goals {
		path, err := s.Search(ctx, start, goal)
		if (err == nil) != (truth[goal] != nil) {
			t.Fatalf("%v to %v: %v, want cost %v", start, goal, err, truth[goal])
		} else if err != nil {
			continue
		}
		best, _ := truth[goal].Float64()
		excess, _ := new(big.Float).Sub(reference.ExactSum(path.Nodes), truth[goal]).Float64()
		if excess > best*0x1p-48 || whole && best < 1<<53 && excess != 0 {
			t.Fatalf("%T, %T: %v costs %v more than %v", s.Graph, s.Heuristic, path.Nodes, excess, best)
		}
	}
}

func TestCostsOfEverySizeAgainstExactSums(t *testing.T) {
	t.Parallel()
	for seed := range trials(240) {
		random, whole := seeded(seed), seed%2 == 0
		palette := []float64{1e-9, 1e-3, 0.1, 1, 1, 1, 1, 7, 1e9, 1e12, 1e15}
		moves := pick(random, oracle.EveryMoves)
		if whole {
			palette, moves = []float64{1, 1, 2, 3, 1e12, 1e15, 1e15 + 1, 1e15 + 2}[random.IntN(6):], pick(random, append(oracle.HexMoves, astar.Four, oracle.SquareMoves[4], oracle.SquareMoves[6]))
		}
		m := oracle.RandomModel(random, 7, 6, moves, 0.1, palette).Blobs(random, 2, 5, palette)
		open := m.OpenCells()
		for _, s := range engines(m) {
			wantExact(t, m.Oracle(), s, pick(random, open), []point{pick(random, open), pick(random, open)}, whole)
		}
		wantExact(t, m.Oracle(), &astar.Searcher[point]{Graph: m.Grid(), Heuristic: pick(random, metrics)}, open[0], open, whole)
	}
}

func TestFieldBehindAToll(t *testing.T) {
	t.Parallel()
	g := must(astar.NewGrid(100, 100, astar.Eight))
	ok(g.SetCost(pt(50, 50), 1e13))
	field, previous := must((&astar.Searcher[point]{Graph: g}).FieldTo(ctx, inf, pt(50, 50))), 0.0
	for p, cost := range field.All() {
		if length := groundLength(must(field.Path(p)).Nodes); cost < previous || length > astar.Octile.Estimate(p, pt(50, 50))+0.6 {
			t.Fatalf("%v costs %v after %v, by a route of length %v", p, cost, previous, length)
		}
		previous = cost
	}
}

func TestAPathFitsItsOwnCost(t *testing.T) {
	t.Parallel()
	length := min(50*trials(10_000), 500_000)
	for _, cost := range []float64{0.1, 0.7} {
		g := must(astar.GridFromMatrix([][]float64{slices.Repeat([]float64{cost}, length)}, astar.Four, math.Abs))
		for _, s := range []*astar.Searcher[point]{{Graph: g}, {Graph: g, Plain: true}, {Graph: portals{g}}} {
			start, goal := pt(0, 0), pt(length-1, 0)
			own := must(s.Search(ctx, start, goal)).Cost
			for _, s.MaxCost = range []float64{own, cost * float64(length-1)} {
				if _, err := s.Search(ctx, start, goal); err != nil || must(s.FieldFrom(ctx, s.MaxCost, start)).Cost(goal) == inf {
					t.Errorf("%T at cost %v, MaxCost %v: %v, or the field stops short", s.Graph, cost, s.MaxCost, err)
				}
			}
			s.MaxCost = own * (1 - 1e-9)
			wantError(t, errorOf(s.Search(ctx, start, goal)), astar.ErrLimit)
		}
	}
}
