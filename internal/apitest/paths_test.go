package apitest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/astar/astar"
)

// everyPath lists by brute force the paths that visit no node twice, cheapest first.
func (f edgesFunc[N]) everyPath(start, goal N) (paths [][]N) {
	var extend func(path []N)
	extend = func(path []N) {
		if last(path) == goal {
			paths = append(paths, slices.Clone(path))
			return
		}
		var tried []N
		for _, e := range f(last(path)) {
			if e.Cost < inf && !slices.Contains(path, e.To) && !slices.Contains(tried, e.To) {
				tried = append(tried, e.To)
				extend(append(path, e.To))
			}
		}
	}
	extend([]N{start})
	slices.SortStableFunc(paths, func(a, b []N) int { return cmp.Compare(f.sum(a), f.sum(b)) })
	return paths
}

// checkSeveralPaths holds AllCheapest, Paths and Deepen to brute force.
func (s subject[N]) checkSeveralPaths(t *testing.T, random *rand.Rand) {
	t.Helper()
	start, goal := pick(random, s.starts), pick(random, s.starts)
	searcher := astar.Searcher[N]{Graph: s.graph, Heuristic: pick(random, append(s.heuristics, nil, s.erratic(random, []N{goal})))}
	all := s.oracle.everyPath(start, goal)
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
		if err != nil || count == len(all) || listed[fmt.Sprint(path.Nodes)] || path.Cost != s.oracle.sum(path.Nodes) || !near(path.Cost, s.oracle.sum(all[count])) ||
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
	best := s.oracle.sum(all[0])
	if deepErr != nil || !near(deep.Cost, best) || deep.Cost != s.oracle.sum(deep.Nodes) || deep.Nodes[0] != start || last(deep.Nodes) != goal {
		t.Fatalf("deepening gives %v, %v; want cost %v", deep, deepErr, best)
	}
	var want, got []string
	visited := map[N]bool{}
	for _, nodes := range all {
		if near(s.oracle.sum(nodes), best) {
			want = append(want, fmt.Sprint(nodes, s.oracle.sum(nodes)))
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
	for seed := range trials(1500) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := seeded(seed)
			g, palette := make(lists, 1+random.IntN(8)), pick(random, [][]float64{{0}, {0, 1}, {1}, {1, 2, 3}, {0, 0.1, 0.2, 0.3, inf}})
			for range random.IntN(3 * len(g)) {
				a, b, cost := random.IntN(len(g)), random.IntN(len(g)), pick(random, palette)
				if g[a] = append(g[a], astar.Edge[int]{To: b, Cost: cost}); seed%3 == 0 {
					g[b] = append(g[b], astar.Edge[int]{To: a, Cost: cost})
				}
			}
			// Every edge refutes this metric at once, or none does.
			tooLarge := astar.MetricOver(astar.Manhattan, func(n int) (x, y int) { return 100 * n, 0 })
			g.subject(g.oracle(), tooLarge).checkSeveralPaths(t, random)
			g.subject(astar.Dense(reversible[int]{g.oracle(), g.oracle().reversed(g.nodes())}, len(g), identity)).checkSeveralPaths(t, random)
			g.subject(prepared(g.network()), tooLarge).checkSeveralPaths(t, random)
			if m := randomModel(random, 3+seed%2, 3-seed%4/3, pick(random, everyMoves), 0.25, palette); seed%5 == 0 && len(m.openCells()) > 0 {
				grid := m.grid()
				m.linkAtRandom(random, grid)
				m.subject(grid).checkSeveralPaths(t, random)
			}
		})
	}
}

func TestSeveralPathsCases(t *testing.T) {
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
		g := randomModel(seeded(0), c.goal.X+1, c.goal.Y+1, c.moves, 0, []float64{c.cost}).grid()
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
	if trials(10) < 10 {
		t.Skip("slow")
	}
	m := randomModel(seeded(0), 12, 12, astar.Four, 0, []float64{0})
	m.costs[0][10] = inf // leaves a dead end
	set, listed := must((&astar.Searcher[point]{Graph: m.grid()}).AllCheapest(ctx, pt(0, 0), pt(11, 11))), 0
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

func TestDeepenTakesFewRoundsWhenCostsAreFractions(t *testing.T) {
	const goal = 1<<15 + 12345
	rounds := 0
	tree := astar.GraphFunc[int](func(dst []astar.Edge[int], n int) []astar.Edge[int] {
		if n == 1 {
			rounds++
		}
		random := seeded(n)
		return append(dst, astar.Edge[int]{To: 2 * n, Cost: 1 + random.Float64()}, astar.Edge[int]{To: 2*n + 1, Cost: 1 + random.Float64()})
	})
	s := astar.Searcher[int]{Graph: tree}
	want := must(s.Search(ctx, 1, goal))
	if got := must(s.Deepen(ctx, 1, goal)); got.Cost != want.Cost || rounds > 30 || got.Expanded > 10*want.Expanded {
		t.Errorf("cost %v, want %v; %d rounds and %d expansions against %d", got.Cost, want.Cost, rounds, got.Expanded, want.Expanded)
	}
}

func TestDeepenOnLongPaths(t *testing.T) {
	ring := astar.GraphFunc[int](func(dst []astar.Edge[int], n int) []astar.Edge[int] {
		return append(dst, astar.Edge[int]{To: max((n+1)%20_000, min(n+1, 500)), Cost: float64(n % 2)})
	})
	traced := 0
	s := astar.Searcher[int]{Graph: ring, Trace: func(astar.Step[int]) { traced++ }}
	if path := must(s.Deepen(ctx, 0, 19_999)); path.Cost != 9999 || path.Expanded != traced || traced > 200_000 {
		t.Errorf("cost %v after %d expansions", path.Cost, path.Expanded)
	}
	wantError(t, errorOf(s.Deepen(ctx, 0, -1)), astar.ErrNoPath)
	for edges, want := range map[string]error{"S>A 1, A>S 1": astar.ErrNoPath, "S>A 1e308, A>G 1e308": astar.ErrInvalidCost, "S>G -1": astar.ErrInvalidCost} {
		for _, g := range graphsOf(edges) {
			wantError(t, errorOf((&astar.Searcher[byte]{Graph: g}).Deepen(ctx, 'S', 'G')), want)
		}
	}
}

func TestDeepenOnAStoredGraph(t *testing.T) {
	m, marks := modelOf(rowsOf("S....#...G/.....#..../.....#..../.....#..../.....#..../.....#..../.....#..../.........."), astar.Eight, 1)
	start, goal := marks['S'], marks['G']
	searchers := engines(m)
	grid := searchers["jump"].Graph
	searchers["dense"].Graph = astar.Dense(grid, 80, func(p point) int { return 10*p.Y + p.X })
	delete(searchers, "own")
	for name, s := range searchers {
		s.MaxExpanded, s.Weight = 80, 5
		if path, err := s.Deepen(ctx, start, goal); err != nil || !near(path.Cost, m.oracle().distances(start)[goal]) {
			t.Errorf("%s: %v, %v", name, path, err)
		}
	}
}

func leastOrZero(costs []float64) float64 {
	if len(costs) == 0 {
		return 0
	}
	return slices.Min(costs)
}

// checkAlternatives holds some routes to every promise, and returns how many there are.
func checkAlternatives[N comparable](t *testing.T, g astar.Graph[N], oracle edgesFunc[N], q astar.Query[N], opts astar.AlternativeOptions) int {
	t.Helper()
	truth, best := oracle.distancesFrom(q.Starts, q.StartCosts), inf
	for _, goal := range q.Goals {
		best = min(best, costIn(truth, goal)+leastAt(goal, q.Goals, q.GoalCosts))
	}
	paths, err := (&astar.Searcher[N]{Graph: g}).Alternatives(ctx, q, opts)
	if best == inf != (err == astar.ErrNoPath) || best < inf && (len(paths) == 0 || len(paths) > cmp.Or(opts.Count, 3) || !near(paths[0].Cost, best)) {
		t.Fatalf("%+v gives %v, %v; the best costs %v", q, paths, err, best)
	}
	fixed := leastOrZero(q.StartCosts) + leastOrZero(q.GoalCosts)
	net := best - fixed
	for i, path := range paths {
		nodes := path.Nodes
		cost := leastAt(nodes[0], q.Starts, q.StartCosts) + oracle.sum(nodes) + leastAt(last(nodes), q.Goals, q.GoalCosts)
		if !near(cost, path.Cost) || repeats(nodes) || cost > (fixed+float64(net*cmp.Or(opts.MaxStretch, 1.25)))*(1+1e-12) || cost < paths[max(i-1, 0)].Cost*(1-1e-12) {
			t.Fatalf("route %d of %v comes to %v", i, paths, cost)
		}
		for _, other := range paths[:i] {
			shared := 0.0
			for j := range nodes[1:] {
				if at := slices.Index(other.Nodes, nodes[j]); at >= 0 && at+1 < len(other.Nodes) && other.Nodes[at+1] == nodes[j+1] {
					shared += oracle.sum(nodes[j : j+2])
				}
			}
			if shared > float64(net*cmp.Or(opts.MaxShare, 0.7))+float64(best*1e-12) || slices.Equal(nodes, other.Nodes) {
				t.Fatalf("%v and %v share %v", path, other, shared)
			}
		}
		for j := 0; j < len(nodes) && i > 0; j += 1 + len(nodes)/40 {
			from := oracle.distances(nodes[j])
			for k := j + 1; k < len(nodes) && oracle.sum(nodes[j:k+1]) < net/10-float64(best*1e-12); k++ {
				if !near(oracle.sum(nodes[j:k+1]), from[nodes[k]]) {
					t.Fatalf("%v makes a detour from %v to %v", path, nodes[j], nodes[k])
				}
			}
		}
	}
	return len(paths)
}

func TestAlternatives(t *testing.T) {
	found := 0
	for seed := range trials(300) {
		random := seeded(seed)
		opts := astar.AlternativeOptions{Count: random.IntN(5), MaxStretch: pick(random, []float64{0, 1, 2}), MaxShare: pick(random, []float64{0, 0.3, 1})}
		g := pick(random, []lists{randomLists(random), randomStreets(random, 3+random.IntN(9), pick(random, palettes)), randomLattice(random, 14)})
		q := astar.Query[int]{Starts: []int{random.IntN(len(g))}, Goals: []int{random.IntN(len(g)), random.IntN(len(g))}[random.IntN(2):]}
		q.StartCosts, q.GoalCosts = endCosts(random, q.Starts, true), endCosts(random, q.Goals, true)
		network := newNetworkWorld(g, nil, seed%2 == 0).network
		rule, ruled := ruledLists(random, network)
		found += checkAlternatives(t, network, g.oracle(), q, opts) / 2
		checkAlternatives(t, g.oracle(), g.oracle(), q, opts)
		checkAlternatives(t, network.With(rule), ruled.oracle(), q, opts)

		m := randomModel(random, 16, 12, pick(random, everyMoves), 0.15, pick(random, palettes))
		checkAlternatives(t, m.grid(), m.oracle(), astar.Query[point]{Starts: m.openCells()[:1], Goals: []point{pick(random, m.openCells())}}, opts)
	}
	if found < trials(300)/10 {
		t.Errorf("only %d alternatives", found)
	}
}

func TestACostThatEveryRoutePaysChangesNoAlternative(t *testing.T) {
	for edges, want := range map[string]string{
		"S>A 5, A>G 5, S>B 6, B>G 6, S>C 20, C>G 20": "[SAG SBG]",
		"S>A 4, A>G 4, S>B 5, B>G 5":                 "[SAG SBG]", // just within the stretch
		"S>A 8, A>G 2, A>B 1, B>G 2":                 "[SAG]",     // too much in common
	} {
		for kind, g := range graphsOf(edges) {
			for _, toll := range []float64{0, 0.1, 0.3, 120, 500, 1e12} {
				for _, costs := range [][2]float64{{toll, 0}, {0, toll}, {toll, toll}} {
					q := astar.Query[byte]{Starts: []byte("S"), Goals: []byte("G"), StartCosts: costs[:1], GoalCosts: costs[1:]}
					var got []string
					for _, path := range must((&astar.Searcher[byte]{Graph: g}).Alternatives(ctx, q, astar.AlternativeOptions{})) {
						got = append(got, string(path.Nodes))
					}
					if fmt.Sprint(got) != want {
						t.Errorf("%s, %s, with %v: %v, want %s", edges, kind, costs, got, want)
					}
				}
			}
		}
	}

	// What one goal costs beyond another counts, and MaxCost counts it all.
	for kind, g := range graphsOf("S>A 10, S>B 10") {
		for _, test := range []struct {
			dearer, maxCost float64
			want            int
		}{{502, 0, 2}, {503, 0, 1}, {502, 512, 2}, {502, 511, 1}} {
			s := astar.Searcher[byte]{Graph: g, MaxCost: test.maxCost}
			q := astar.Query[byte]{Starts: []byte("S"), Goals: []byte("AB"), GoalCosts: []float64{500, test.dearer}}
			if routes := must(s.Alternatives(ctx, q, astar.AlternativeOptions{})); len(routes) != test.want {
				t.Errorf("%s, %+v: %v", kind, test, routes)
			}
		}
	}
}

func TestEitherOfTwoEqualRoutesIsTheOthersAlternative(t *testing.T) {
	for _, moves := range allMoves[:2] {
		g, start, goal := parse("S...../.####./.####./.####./.####./.....G", moves)
		for _, ends := range [][]point{{start, goal}, {goal, start}, {pt(5, 0), pt(0, 5)}, {pt(0, 5), pt(5, 0)}} {
			q := astar.Query[point]{Starts: ends[:1], Goals: ends[1:]}
			if count := checkAlternatives(t, g, edgesOf(g), q, astar.AlternativeOptions{}); count != 2 {
				t.Errorf("%v, %v: %d routes", moves, ends, count)
			}
		}
	}
}

func TestAlternativesFindEachBridge(t *testing.T) {
	const side, town = 52, 52 * 52
	for _, dearest := range []int{5, 7, 9, 20} {
		random := seeded(1)
		var n astar.Network[int]
		for i := range 2 * town {
			if i%side < side-1 {
				ok(n.AddTwoWay(i, i+1, float64(5+random.IntN(dearest-4))))
			}
			if i%town+side < town {
				ok(n.AddTwoWay(i, i+side, float64(5+random.IntN(dearest-4))))
			}
		}
		for _, row := range []int{10, 26, 41} {
			ok(n.AddTwoWay(row*side+side-1, town+row*side, 2000))
		}
		ok(n.Prepare(ctx, astar.PrepareOptions{}))
		q := astar.Query[int]{Starts: []int{26 * side}, Goals: []int{town + 27*side - 1}}
		if routes := must((&astar.Searcher[int]{Graph: &n}).Alternatives(ctx, q, astar.AlternativeOptions{})); len(routes) != 3 {
			t.Errorf("streets of up to %d: %d routes", dearest, len(routes))
		}
	}
}

// twoTowns joins two squares of unit streets by long bridges, each made of so many edges.
func twoTowns(random *rand.Rand, side, bridges, pieces int, equalBridges bool) *astar.Network[int] {
	n := new(astar.Network[int])
	town := side * side
	for i := range 2 * town {
		if i%side < side-1 {
			ok(n.AddTwoWay(i, i+1, 1))
		}
		if i%town+side < town {
			ok(n.AddTwoWay(i, i+side, 1))
		}
	}
	pier := 2 * town
	for _, row := range random.Perm(side)[:bridges] {
		length := 10 * side
		if !equalBridges {
			length += random.IntN(side)
		}
		cost := float64(length) / float64(pieces)
		from := row*side + side - 1
		for range pieces - 1 {
			ok(n.AddTwoWay(from, pier, cost))
			from = pier
			pier++
		}
		ok(n.AddTwoWay(from, town+row*side, cost))
	}
	return n
}

// Where streets are equal, the way on from the foot of a bridge often ties with going over another.
func TestEqualStreetsHideNoBridge(t *testing.T) {
	for seed := range 16 {
		random := seeded(seed)
		side := []int{12, 46}[seed%2] // the larger is too much for a search of the area
		bridges := 2 + seed/2%2
		pieces := []int{1, 100}[seed/4%2]
		n := twoTowns(random, side, bridges, pieces, seed < 8)
		before := astar.Searcher[int]{Graph: n.Clone()}
		after := astar.Searcher[int]{Graph: prepared(n)}
		for range trials(3) {
			ends := []int{random.IntN(side * side), side*side + random.IntN(side*side)}
			if random.IntN(2) == 0 {
				slices.Reverse(ends)
			}
			q := astar.Query[int]{Starts: ends[:1], Goals: ends[1:]}
			want := must(before.Alternatives(ctx, q, astar.AlternativeOptions{}))
			got := must(after.Alternatives(ctx, q, astar.AlternativeOptions{}))
			if len(got) != len(want) {
				t.Errorf("seed %d, %v: %d routes, but %d before Prepare", seed, ends, len(got), len(want))
			}
		}
	}
}

func TestAlternativesToANodeAddedAfterPrepare(t *testing.T) {
	n := prepared(twoTowns(seeded(1), 3, 2, 1, true))
	ok(n.AddNode(-1))
	for _, starts := range [][]int{{-1}, {0}, {-1, 0}} {
		for _, goals := range [][]int{{-1}, {17}, {-1, 17}} {
			checkAlternatives(t, n, edgesOf(n), astar.Query[int]{Starts: starts, Goals: goals}, astar.AlternativeOptions{})
		}
	}
}

func TestAlternativesByTheHierarchy(t *testing.T) {
	g := randomLattice(seeded(1), 80)
	network := newNetworkWorld(g, nil, true).network
	q := astar.Query[int]{Starts: []int{81, 82}, Goals: []int{6300, 6301}, GoalCosts: []float64{1, 0}}
	if count := checkAlternatives(t, network, g.oracle(), q, astar.AlternativeOptions{}); count < 2 {
		t.Errorf("%d routes", count)
	}
	s := astar.Searcher[int]{Graph: network}
	for name, opts := range map[string]astar.AlternativeOptions{"Count": {Count: -1}, "MaxStretch": {MaxStretch: 0.9}, "MaxShare": {MaxShare: math.NaN()}} {
		wantError(t, errorOf(s.Alternatives(ctx, q, opts)), nil, name)
	}
}
