package apitest

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// checkSeveralPaths holds AllCheapest, Paths and Deepen to brute force.
func (s subject[N]) checkSeveralPaths(t *testing.T, random *rand.Rand) {
	t.Helper()
	start, goal := pick(random, s.starts), pick(random, s.starts)
	searcher := astar.Searcher[N]{Graph: s.graph, Heuristic: pick(random, append(s.heuristics, nil, s.erratic(random, []N{goal})))}
	all := s.oracle.EveryPath(start, goal)
	set, setErr := searcher.AllCheapest(ctx, start, goal)
	deep, deepErr := searcher.Deepen(ctx, start, goal)
	listed, count := map[string]bool{}, 0
	for path, err := range searcher.Paths(ctx, start, goal) {
		if len(all) == 0 {
			if count++; count > 1 || err != astar.ErrNoPath || setErr != err || deepErr != err {
				t.Fatalf("with no path: %v, %v, %v", err, setErr, deepErr)
			}
			continue
		}
		if err != nil || count == len(all) || listed[fmt.Sprint(path.Nodes)] || path.Cost != s.oracle.Sum(path.Nodes) || !near(path.Cost, s.oracle.Sum(all[count])) ||
			!slices.ContainsFunc(all, func(nodes []N) bool { return slices.Equal(nodes, path.Nodes) }) {
			t.Fatalf("path %d of %d from %v to %v is %v, %v", count, len(all), start, goal, path, err)
		}
		if listed[fmt.Sprint(path.Nodes)], count = true, count+1; count == 60 {
			break
		}
	}
	if count != min(max(len(all), 1), 60) {
		t.Fatalf("%d paths from %v to %v, want %d", count, start, goal, len(all))
	} else if len(all) == 0 {
		return
	}
	best := s.oracle.Sum(all[0])
	if deepErr != nil || !near(deep.Cost, best) || deep.Cost != s.oracle.Sum(deep.Nodes) || deep.Nodes[0] != start || last(deep.Nodes) != goal {
		t.Fatalf("deepening gives %v, %v; want cost %v", deep, deepErr, best)
	}
	var want, got []string
	visited := map[N]bool{}
	for _, nodes := range all {
		if near(s.oracle.Sum(nodes), best) {
			want = append(want, fmt.Sprint(nodes, s.oracle.Sum(nodes)))
			for _, n := range nodes {
				visited[n] = true
			}
		}
	}
	for path := range must(set, setErr).All() {
		got = append(got, fmt.Sprint(path.Nodes, path.Cost))
	}
	slices.Sort(want)
	slices.Sort(got)
	nodes := must(set.Nodes())
	if !slices.Equal(got, want) || must(set.Count()).Int64() != int64(len(want)) || !near(set.Cost(), best) ||
		len(nodes) != len(visited) || slices.ContainsFunc(nodes, func(n N) bool { return !visited[n] }) {
		t.Fatalf("the %v cheapest are %v over %v; want %v", must(set.Count()), got, nodes, want)
	}
}

func TestSeveralPathsAgainstBruteForce(t *testing.T) {
	t.Parallel()
	for seed := range trials(1500) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := seeded(seed)
			g, palette := make(oracle.Lists, 1+random.IntN(8)), pick(random, [][]float64{{0}, {0, 1}, {1}, {1, 2, 3}, {0, 0.1, 0.2, 0.3, inf}})
			for range random.IntN(3 * len(g)) {
				a, b, cost := random.IntN(len(g)), random.IntN(len(g)), pick(random, palette)
				if g[a] = append(g[a], astar.Edge[int]{To: b, Cost: cost}); seed%3 == 0 {
					g[b] = append(g[b], astar.Edge[int]{To: a, Cost: cost})
				}
			}
			// Every edge refutes this metric at once, or none does.
			tooLarge := astar.MetricOver(astar.Manhattan, func(n int) (x, y int) { return 100 * n, 0 })
			listsSubject(g, g.Oracle(), tooLarge).checkSeveralPaths(t, random)
			listsSubject(g, astar.Dense(reversible[int]{g.Oracle(), g.Oracle().Reversed(g.Nodes())}, len(g), identity)).checkSeveralPaths(t, random)
			listsSubject(g, prepared(g.Network()), tooLarge).checkSeveralPaths(t, random)
			if m := oracle.RandomModel(random, 3+seed%2, 3-seed%4/3, pick(random, oracle.EveryMoves), 0.25, palette); seed%5 == 0 && len(m.OpenCells()) > 0 {
				grid := m.Grid()
				m.LinkAtRandom(random, grid)
				gridSubject(m, grid).checkSeveralPaths(t, random)
			}
		})
	}
}

func TestSeveralPathsCases(t *testing.T) {
	t.Parallel()
	for edges, want := range map[string]string{
		"S>1 1, S>2 1, 1>2 1, 2>3 1, 2>G 1, 3>G 1":       "[2 3 3 4] 1",
		"S>A 1, S>B 1, A>C 1, B>C 5, C>G 1, C>G 9":       "[3 7] 1",
		"S>1 0, 1>S 0, 1>G 100, G>1 100":                 "[100] 1",
		"S>B 1, B>G 2, S>C 2, C>D 1, D>E 0, E>G 0":       "[3 3] 2",
		"S>A 0.1, A>G 0.2, S>G 0.3":                      "[0.3 0.30000000000000004] 2",
		"S>G 9, S>A 2, A>G 3":                            "[5 9] 1",
		"S>T 1e12, T>G 0.5009765625, T>A 0.25, A>G 0.25": "[1.0000000000005e+12 1.000000000000501e+12] 1",
	} {
		for kind, g := range graphsOf(edges) {
			s := astar.Searcher[byte]{Graph: g}
			var costs []float64
			for path, err := range s.Paths(ctx, 'S', 'G') {
				costs = append(costs, must(path, err).Cost)
			}
			if got := fmt.Sprint(costs, must(must(s.AllCheapest(ctx, 'S', 'G')).Count())); got != want || !near(must(s.Deepen(ctx, 'S', 'G')).Cost, costs[0]) {
				t.Errorf("%s, %s: %s, want %s", edges, kind, got, want)
			}
		}
	}
}

func TestCountingTies(t *testing.T) {
	t.Parallel()
	side := min(5*trials(100), 499)
	for _, c := range []struct {
		moves astar.Moves
		cost  float64
		goal  point
		want  *big.Int
	}{
		{astar.Eight, 1, pt(20, 10), big.NewInt(184_756)}, {astar.Eight, 0.1, pt(49, 20), new(big.Int).Binomial(49, 20)},
		{astar.Four, 1, pt(side, side), new(big.Int).Binomial(int64(2*side), int64(side))},
	} {
		g := oracle.RandomModel(seeded(0), c.goal.X+1, c.goal.Y+1, c.moves, 0, []float64{c.cost}).Grid()
		if got := must(must((&astar.Searcher[point]{Graph: g}).AllCheapest(ctx, pt(0, 0), c.goal)).Count()); got.Cmp(c.want) != 0 {
			t.Errorf("%v to %v: %v paths, want %v", c.moves, c.goal, got, c.want)
		}
	}
	s := astar.Searcher[point]{Graph: must(astar.NewGrid(3, 3, astar.Four))}
	edge := must(s.FindAllCheapest(ctx, astar.Query[point]{Starts: []point{pt(0, 0)}, IsGoal: func(p point) bool { return p.X+p.Y == 2 }}))
	priced := must(s.FindAllCheapest(ctx, astar.Query[point]{
		Starts: []point{pt(0, 0), pt(1, 0)}, StartCosts: []float64{0, 2}, Goals: []point{pt(1, 1), pt(2, 1)}, GoalCosts: []float64{1, 0},
	}))
	if must(edge.Count()).Int64() != 4 || must(priced.Count()).Int64() != 5 || priced.Cost() != 3 {
		t.Errorf("%v and %v paths, want 4 and 5", must(edge.Count()), must(priced.Count()))
	}
	if empty := new(astar.PathSet[int]); must(empty.Count()).Sign() != 0 || must(empty.Nodes()) != nil || slices.Collect(empty.All()) != nil {
		t.Error("the zero set is not empty")
	}
}

func TestFreeGroundIsTooMuchToCount(t *testing.T) {
	t.Parallel()
	if brief() {
		t.Skip("slow")
	}
	m := oracle.RandomModel(seeded(0), 12, 12, astar.Four, 0, []float64{0})
	m.Costs[0][10] = inf // leaves a dead end
	set, listed := must((&astar.Searcher[point]{Graph: m.Grid()}).AllCheapest(ctx, pt(0, 0), pt(11, 11))), 0
	for range set.All() {
		if listed++; listed == 1000 {
			break
		}
	}
	if wantError(t, errorOf(set.Count()), astar.ErrLimit, "cost nothing"); listed != 1000 || len(must(set.Nodes())) != 142 {
		t.Errorf("%d paths listed, over %d nodes", listed, len(must(set.Nodes())))
	}
}

func TestLimitsOnSeveralPaths(t *testing.T) {
	t.Parallel()
	lastOf := func(paths iter.Seq2[astar.Path[point], error]) (count int, err error) {
		for _, err = range paths {
			count++
		}
		return count, err
	}
	g, start, goal := parse("S../.../..G", astar.Four)
	for _, graph := range []astar.Graph[point]{g, astar.GraphFunc[point](g.AppendEdges)} {
		s := astar.Searcher[point]{Graph: graph, Heuristic: astar.Manhattan, MaxCost: 4}
		if count, err := lastOf(s.Paths(ctx, start, goal)); count != 7 || !errors.Is(err, astar.ErrLimit) || must(s.Deepen(ctx, start, goal)).Cost != 4 {
			t.Errorf("under MaxCost: %d yielded, then %v", count, err)
		}
		for word, s := range map[string]*astar.Searcher[point]{"MaxCost": {MaxCost: 3.9}, "MaxExpanded": {MaxExpanded: 2}, "MaxNodes": {MaxNodes: 2}, "Weight": {Weight: -1}} {
			s.Graph, s.Heuristic = graph, astar.Manhattan
			wantError(t, errorOf(lastOf(s.Paths(ctx, start, goal))), nil, word)
			wantError(t, errorOf(s.AllCheapest(ctx, start, goal)), nil, word)
			wantError(t, errorOf(s.Deepen(ctx, start, goal)), nil, word)
		}
		s.MaxCost = 0
		wantError(t, errorOf(lastOf(s.Paths(endsAfter(30), start, goal))), context.DeadlineExceeded)
		wantError(t, errorOf(s.AllCheapest(endsAfter(2), start, goal)), context.DeadlineExceeded)
		wantError(t, errorOf(s.Deepen(endsAfter(2), start, goal)), context.DeadlineExceeded)
		for range s.Paths(ctx, start, goal) {
			must(s.Search(ctx, goal, start))
			break
		}
		must(s.Search(ctx, start, goal))
	}
	var err error
	for _, err = range (&astar.Searcher[point]{Graph: g}).Paths(ctx, start, goal) {
		ok(g.SetCost(pt(1, 1), 1+g.Cost(pt(1, 1))))
	}
	wantError(t, err, astar.ErrChanged)
}

func TestPathsSearchLittle(t *testing.T) {
	t.Parallel()
	s, count, expanded := astar.Searcher[point]{Graph: streetPlan(40, 1)}, 0, 0
	for path := range s.Paths(ctx, pt(3, 3), pt(35, 30)) {
		if count++; count > 1 {
			expanded += path.Expanded
		}
		if count == 21 {
			break
		}
	}
	if expanded > 20*200 {
		t.Errorf("20 more paths took %d expansions", expanded)
	}
	// On an endless graph, a branch with no path must not hold up the others.
	s.Graph, count = astar.GraphFunc[point](func(dst []astar.Edge[point], p point) []astar.Edge[point] {
		if p.Y == 0 {
			dst = append(dst, astar.Edge[point]{To: p.Add(pt(1, 0)), Cost: 1}, astar.Edge[point]{To: pt(-1, -1), Cost: 1})
		}
		return append(dst, astar.Edge[point]{To: pt(p.X, max(p.Y, 0)+1), Cost: 1})
	}), 0
	for path, err := range s.Paths(ctx, pt(0, 0), pt(-1, -1)) {
		if count++; must(path, err).Cost != float64(count) || count == 9 {
			break
		}
	}
	if count != 9 {
		t.Errorf("path %d has the wrong cost", count)
	}
}

// The first path gives no evidence against the metric, but a later branch does.
func TestPathsWhenAMetricFailsLate(t *testing.T) {
	t.Parallel()
	at := map[byte]int{'S': 0, 'G': 1, 'A': -1, 'B': -2, 'C': -9, 'D': 3}
	s := astar.Searcher[byte]{
		Graph:     graphsOf("S>G 1, S>A 1, A>B 1, B>C 0, C>G 0, S>D 3, D>G 4")["own"],
		Heuristic: astar.MetricOver(astar.Manhattan, func(n byte) (x, y int) { return at[n], 0 }),
	}
	var got []string
	for path, err := range s.Paths(ctx, 'S', 'G') {
		got = append(got, string(must(path, err).Nodes))
	}
	if fmt.Sprint(got) != "[SG SABCG SDG]" {
		t.Errorf("got %v", got)
	}
}
