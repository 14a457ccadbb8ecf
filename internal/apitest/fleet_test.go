package apitest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/astar/astar"
)

// A fleetCase is a job, with what the checker and the brute force need to know of its graph.
type fleetCase[N comparable] struct {
	graph         astar.Graph[N]
	oracle        edgesFunc[N]
	crossing      func(a, b, c, d N) bool // whether a→b crosses c→d; may be nil
	starts, goals []N
}

func (c fleetCase[N]) solve(rounds int) ([]astar.Path[N], error) {
	return (&astar.Searcher[N]{Graph: c.graph}).Fleet(ctx, c.starts, c.goals, astar.FleetOptions{Rounds: rounds})
}

func (c fleetCase[N]) withUnits(random *rand.Rand, nodes []N, count int) fleetCase[N] {
	sample := func() (chosen []N) {
		for _, i := range random.Perm(len(nodes))[:min(count, len(nodes))] {
			chosen = append(chosen, nodes[i])
		}
		return chosen
	}
	c.starts = sample()
	c.goals = sample()
	return c
}

func (m model) fleetCase(g *astar.Grid) fleetCase[point] {
	crossing := func(a, b, c, d point) bool { return m.diagonal(a, b) && m.diagonal(c, d) && a.Add(b) == c.Add(d) }
	return fleetCase[point]{graph: g, oracle: m.oracle(), crossing: crossing}
}

// drawnFleet reads a map on which each letter's unit goes from its capital to its small form.
// Ends that share a cell are given by more drawings of the same walls.
func drawnFleet(moves astar.Moves, drawings ...string) fleetCase[point] {
	m := model{moves: moves, links: map[[2]point]float64{}}
	ends := map[rune]point{}
	for i, drawing := range drawings {
		for y, row := range strings.Split(drawing, "/") {
			var costs []float64
			for x, letter := range row {
				ends[letter] = pt(x, y)
				costs = append(costs, map[bool]float64{false: 1, true: inf}[letter == '#'])
			}
			if i == 0 {
				m.costs = append(m.costs, costs)
			}
		}
	}
	c := m.fleetCase(m.grid())
	for letter := 'A'; letter <= 'Z'; letter++ {
		if start, found := ends[letter]; found {
			c.starts = append(c.starts, start)
			c.goals = append(c.goals, ends[letter-'A'+'a'])
		}
	}
	return c
}

// collide reports whether two units that go from a to b and from c to d in one tick collide.
func (c fleetCase[N]) collide(a, b, from, to N) bool {
	return b == to || a == to && b == from || c.crossing != nil && c.crossing(a, b, from, to)
}

// check is the independent checker. It returns the sum of the ticks at which the units arrive.
func (c fleetCase[N]) check(t *testing.T, paths []astar.Path[N], err error) (ticks int) {
	t.Helper()
	if err != nil || len(paths) != len(c.starts) {
		t.Fatalf("from %v to %v: %d paths, %v", c.starts, c.goals, len(paths), err)
	}
	longest := 0
	for i, path := range paths {
		n := len(path.Nodes)
		if path.Nodes[0] != c.starts[i] || path.Nodes[n-1] != c.goals[i] || n > 1 && path.Nodes[n-2] == c.goals[i] {
			t.Fatalf("unit %d goes from %v to %v by %v", i, c.starts[i], c.goals[i], path.Nodes)
		}
		if sum := c.oracle.sum(slices.Compact(slices.Clone(path.Nodes))); sum == inf || !near(sum, path.Cost) {
			t.Fatalf("unit %d takes %v, whose steps cost %v", i, path, sum)
		}
		longest = max(longest, n)
		ticks += n - 1
	}
	at := func(i, tick int) N { return paths[i].Nodes[min(tick, len(paths[i].Nodes)-1)] }
	for tick := range longest {
		moved := false
		for i := range paths {
			moved = moved || at(i, tick) != at(i, tick+1)
			for k := range i {
				if c.collide(at(i, tick), at(i, tick+1), at(k, tick), at(k, tick+1)) {
					t.Fatalf("after tick %d, %v collides with %v", tick, paths[i].Nodes, paths[k].Nodes)
				}
			}
		}
		if !moved && tick+1 < longest {
			t.Fatalf("after tick %d, every unit waits: %v", tick, paths)
		}
	}
	return ticks
}

// solvable is the brute force: a breadth-first search of all the joint positions.
func (c fleetCase[N]) solvable() bool {
	type joint [5]N
	var start, goal joint
	copy(start[:], c.starts)
	copy(goal[:], c.goals)
	seen := map[joint]bool{start: true}
	queue := []joint{start}
	var moveFrom func(unit int, from, to joint)
	moveFrom = func(unit int, from, to joint) {
		if unit == len(c.starts) {
			if !seen[to] {
				seen[to] = true
				queue = append(queue, to)
			}
			return
		}
		for _, e := range append(slices.Clip(c.oracle(from[unit])), astar.Edge[N]{To: from[unit]}) {
			free := e.Cost < inf
			for other := range unit {
				free = free && !c.collide(from[unit], e.To, from[other], to[other])
			}
			if free {
				to[unit] = e.To
				moveFrom(unit+1, from, to)
			}
		}
	}
	for i := 0; i < len(queue) && !seen[goal]; i++ {
		moveFrom(0, queue[i], joint{})
	}
	return seen[goal]
}

// checkRounds solves a job with more and more rounds, and returns the ticks that each takes.
func (c fleetCase[N]) checkRounds(t *testing.T, rounds ...int) (ticks []int) {
	t.Helper()
	for _, count := range rounds {
		paths, err := c.solve(count)
		ticks = append(ticks, c.check(t, paths, err))
	}
	if !slices.IsSortedFunc(ticks, func(a, b int) int { return b - a }) {
		t.Fatalf("from %v to %v, %v rounds take %v ticks", c.starts, c.goals, rounds, ticks)
	}
	return ticks
}

func (c fleetCase[N]) checkAgainstBruteForce(t *testing.T) (solvable bool) {
	t.Helper()
	if c.solvable() {
		c.checkRounds(t, 0, 2, 12)
		return true
	}
	paths, err := c.solve(3)
	if !errors.Is(err, astar.ErrNoPath) || paths != nil {
		t.Fatalf("from %v to %v is impossible, but gave %v, %v", c.starts, c.goals, paths, err)
	}
	return false
}

func (m model) oneCellRules(random *rand.Rand) astar.Rules {
	rules := m.randomRules(random)
	rules.Size = min(rules.Size, 1)
	rules.Radius = min(rules.Radius, 0.5)
	return rules
}

func TestFleetsOnTinyGridsAgreeWithBruteForce(t *testing.T) {
	outcomes := map[bool]int{}
	for seed := range trials(900) {
		random := seeded(seed)
		palette := pick(random, [][]float64{{1}, {1}, {0, 1, 7}, {0}, {1e-9, 1, 1e12}})
		m := randomModel(random, 2+random.IntN(3), 1+random.IntN(3), pick(random, everyMoves), 0.2, palette)
		g := m.grid()
		for range random.IntN(2) * random.IntN(5) {
			m.linkAtRandom(random, g)
		}
		if random.IntN(3) == 0 {
			rules := m.oneCellRules(random)
			g = must(g.With(rules))
			m = m.under(rules)
		}
		outcomes[m.fleetCase(g).withUnits(random, m.openCells(), 1+random.IntN(4)).checkAgainstBruteForce(t)]++
	}
	if outcomes[true] < outcomes[false]/10 || outcomes[false] < outcomes[true]/10 {
		t.Errorf("the jobs are lopsided: %v", outcomes)
	}
}

func TestFleetsOnTinyGraphsAgreeWithBruteForce(t *testing.T) {
	for seed := range trials(600) {
		random := seeded(seed)
		nodes := random.Perm(2 + random.IntN(6))
		g := make(lists, len(nodes))
		for range len(nodes) + random.IntN(len(nodes)) {
			from, to := pick(random, nodes), pick(random, nodes)
			cost := pick(random, []float64{1, 1, 1, 0, 2.5, 1e300, inf})
			g[from] = append(g[from], astar.Edge[int]{To: to, Cost: cost})
			if random.IntN(4) > 0 {
				g[to] = append(g[to], astar.Edge[int]{To: from, Cost: cost})
			}
		}
		oracle := g.oracle()
		own := reversible[int]{oracle, oracle.reversed(nodes)}
		graphs := []astar.Graph[int]{g.network(), prepared(g.network()), own, astar.Dense(own, len(g), identity)}
		c := fleetCase[int]{graph: pick(random, graphs), oracle: oracle}
		if network, ok := c.graph.(*astar.Network[int]); ok && random.IntN(2) == 0 {
			rule, ruled := ruledLists(random, network)
			c.graph = network.With(rule)
			c.oracle = ruled.oracle()
		}
		c.withUnits(random, nodes, 1+random.IntN(5)).checkAgainstBruteForce(t)
	}
}

// mainRegion returns the cells that can all reach each other and a random one, if those are many.
func (m model) mainRegion(random *rand.Rand) []point {
	oracle := m.oracle()
	open := m.openCells()
	back := oracle.reversed(open)
	for range 20 {
		centre := pick(random, open)
		out, in := oracle.distances(centre), back.distances(centre)
		region := slices.DeleteFunc(slices.Clone(open), func(p point) bool { return costIn(out, p)+costIn(in, p) == inf })
		if len(region) > len(open)/2 {
			return region
		}
	}
	return nil
}

func TestFleetsOnLargerGrids(t *testing.T) {
	for seed := range trials(66) {
		random := seeded(seed)
		palette := pick(random, [][]float64{{1}, {0.3}, {1, 1, 1, 4}, {0, 0.1, 3, 1e6}})
		m := randomModel(random, 22, 17, everyMoves[seed%len(everyMoves)], 0.1, palette)
		g := m.grid()
		for range random.IntN(2) * 12 {
			m.linkAtRandom(random, g)
		}
		c := m.fleetCase(g).withUnits(random, m.mainRegion(random), 40)
		c.checkRounds(t, 0, 10, 40)

		// A unit by itself takes a cheapest path, to within the precision of its weights.
		c = c.withUnits(random, c.goals, 1)
		for i, path := range must(c.solve(0)) {
			if want := c.oracle.distances(c.starts[i])[c.goals[i]]; path.Cost > want*(1+1e-5) {
				t.Fatalf("a lone unit takes %v, but could pay %v", path, want)
			}
		}
	}
}

func TestFleetCases(t *testing.T) {
	for name, test := range map[string]struct {
		job   fleetCase[point]
		ticks int
	}{
		"no units":               {drawnFleet(astar.Four, ".."), 0},
		"already there":          {drawnFleet(astar.Four, "AB", "ab"), 0},
		"nose to tail":           {drawnFleet(astar.Four, "ABC..", "..abc"), 6},
		"round a full square":    {drawnFleet(astar.Four, "AB/DC", "da/cb"), 4},
		"by a siding":            {drawnFleet(astar.Four, "A...B/##.##", "b...a/##.##"), 11},
		"off the goal and back":  {drawnFleet(astar.Four, "A.B../##.##", "..b.a/##.##"), 7},
		"one diagonal at a time": {drawnFleet(astar.Eight, "AB/ba"), 3},
		"hexagons do not cross":  {drawnFleet(astar.HexOddRows, "AB/..", "../ab"), 2},
	} {
		t.Run(name, func(t *testing.T) {
			if ticks := last(test.job.checkRounds(t, 0, 50)); ticks != test.ticks {
				t.Errorf("the units take %d ticks, want %d", ticks, test.ticks)
			}
		})
	}
}

// A round may take out the only unit that moved in some tick, while the others still wait for it.
func TestRoundsLeaveNoIdleTick(t *testing.T) {
	drawnFleet(astar.Four, "A#/.C/.B", "c#/ab/..").checkRounds(t, 0, 1, 2, 3, 5, 10, 1000)
	for seed := range trials(400) {
		random := seeded(seed)
		m := randomModel(random, 2+random.IntN(2), 3, pick(random, everyMoves), 0.2, pick(random, [][]float64{{1}, {0, 1, 7}}))
		c := m.fleetCase(m.grid()).withUnits(random, m.openCells(), 3+random.IntN(2))
		if c.solvable() {
			c.checkRounds(t, 0, 1, 2, 3, 4, 6, 9, 40)
		}
	}
}

// Without the rule for swaps, the search would try every way of pushing first.
func TestUnitsSwapInACorridorWithoutBacktracking(t *testing.T) {
	corridor := strings.Repeat(".", 40)
	walls := "/." + strings.Repeat("#", 42)
	c := drawnFleet(astar.Four, walls[1:]+"/."+corridor+"AB"+walls, walls[1:]+"/."+corridor+"ba"+walls)
	paths, err := c.solve(0)
	c.check(t, paths, err)
	if paths[0].Expanded > 100 {
		t.Errorf("%d joint moves were tried", paths[0].Expanded)
	}
}

func TestImpossibleFleets(t *testing.T) {
	corridor := strings.Repeat(".", 60)
	wantError(t, errorOf(drawnFleet(astar.Four, "A"+corridor+"B", "b"+corridor+"a").solve(0)), astar.ErrNoPath, "past each other")
	wantError(t, errorOf(drawnFleet(astar.Four, "Aa.B#b").solve(0)), astar.ErrNoPath, "unit 1", "(3,0)", "(5,0)")
	wantError(t, errorOf(drawnFleet(astar.Four, "ABCDEFG"+corridor, corridor+"abcedfg").solve(0)), astar.ErrNoPath, "units [3 4]")

	// The joint positions of the units in the open are far too many to exhaust.
	random := seeded(1)
	m := randomModel(random, 20, 22, astar.Four, 0, []float64{1})
	m.costs[20] = slices.Repeat([]float64{inf}, 20)
	c := m.fleetCase(m.grid()).withUnits(random, m.openCells()[:400], 50)
	c.starts = append(c.starts, pt(0, 21), pt(19, 21))
	c.goals = append(c.goals, pt(19, 21), pt(0, 21))
	wantError(t, errorOf(c.solve(0)), astar.ErrNoPath, "units [50 51]")
}

// endlessGrid is an endless grid of open cells.
var endlessGrid = astar.Undirected(astar.GraphFunc[point](func(dst []astar.Edge[point], p point) []astar.Edge[point] {
	for _, step := range []point{pt(1, 0), pt(0, 1), pt(-1, 0), pt(0, -1)} {
		dst = append(dst, astar.Edge[point]{To: p.Add(step), Cost: 1})
	}
	return dst
}))

func TestAFleetReadsOnlyWhatItNeeds(t *testing.T) {
	c := fleetCase[point]{graph: endlessGrid, oracle: edgesOf(endlessGrid), starts: []point{pt(0, 0), pt(9, 0)}, goals: []point{pt(9, 0), pt(0, 0)}}
	if ticks := last(c.checkRounds(t, 0, 10)); ticks != 20 {
		t.Errorf("the units take %d ticks, want 20", ticks)
	}

	asked := 0
	g := must(astar.NewGrid(700, 700, astar.Four))
	c.graph = must(g.With(astar.Rules{Cost: func(_ point, cost float64) float64 { asked++; return cost }}))
	c.checkRounds(t, 10)
	if asked > 1000 {
		t.Errorf("the rule was asked about %d cells", asked)
	}

	ok(g.SetCost(pt(1, 0), inf))
	ok(g.SetCost(pt(0, 1), inf))
	asked = 0
	wantError(t, errorOf(c.solve(0)), astar.ErrNoPath, "unit 0")
	if asked > 100_000 {
		t.Errorf("with a start walled in, the rule was asked about %d cells", asked)
	}
}

func TestCostsSteerAFleet(t *testing.T) {
	m := randomModel(seeded(1), 9, 5, astar.Four, 0, []float64{1})
	for y := range 3 {
		m.costs[y][4] = 50
	}
	c := m.fleetCase(m.grid())
	c.starts = []point{pt(0, 0), pt(0, 1), pt(8, 2)}
	c.goals = []point{pt(8, 0), pt(8, 1), pt(0, 2)}
	for _, rounds := range []int{0, 30} {
		paths, err := c.solve(rounds)
		c.check(t, paths, err)
		for _, path := range paths {
			if path.Cost >= 50 {
				t.Errorf("with %d rounds, a unit goes through the mud: %v", rounds, path)
			}
		}
	}
}

func crowd(seed int, moves astar.Moves, palette ...float64) fleetCase[point] {
	random := seeded(seed)
	m := randomModel(random, 40, 30, moves, 0.1, palette)
	return m.fleetCase(m.grid()).withUnits(random, m.mainRegion(random), 70)
}

func TestRoundsApproachTheLowerBound(t *testing.T) {
	c := crowd(1, astar.Four, 1)
	bound := 0.0
	for i, start := range c.starts {
		bound += c.oracle.distances(start)[c.goals[i]]
	}
	if ticks := c.checkRounds(t, 0, 300); float64(ticks[0]) < 1.05*bound || float64(ticks[1]) > 1.02*bound {
		t.Errorf("the units take %v ticks, and alone %v", ticks, bound)
	}
	// Once no unit is delayed, the rounds that are left cost nothing.
	drawnFleet(astar.Four, "A.a/B.b").checkRounds(t, math.MaxInt)
}

func TestFleetsAreTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, c := range []fleetCase[point]{crowd(1, astar.Four, 1), crowd(2, astar.Eight, 1, 3), crowd(3, astar.HexOddRows, 1)} {
		runtime.GOMAXPROCS(1)
		want := must(c.solve(20))
		runtime.GOMAXPROCS(5)
		if diff := cmp.Diff(want, must(c.solve(20))); diff != "" {
			t.Error(diff)
		}
	}
}

func TestFleetLimits(t *testing.T) {
	c := crowd(1, astar.Four, 1)
	paths := must(c.solve(0))
	solve := func(s astar.Searcher[point]) ([]astar.Path[point], error) {
		s.Graph = c.graph
		return s.Fleet(ctx, c.starts, c.goals, astar.FleetOptions{})
	}
	wantError(t, errorOf(solve(astar.Searcher[point]{MaxExpanded: paths[0].Expanded - 1})), astar.ErrLimit, "MaxExpanded")
	wantError(t, errorOf(solve(astar.Searcher[point]{MaxNodes: 5000})), astar.ErrLimit, "MaxNodes")
	wantError(t, errorOf(solve(astar.Searcher[point]{MaxCost: 20})), astar.ErrLimit, "MaxCost", "unit")
	for _, roomy := range []astar.Searcher[point]{
		{MaxExpanded: paths[0].Expanded, MaxNodes: 70 * 1200, MaxCost: 200},
		{MaxExpanded: math.MaxInt, MaxNodes: math.MaxInt},
		{Weight: 3, Closest: true, Heuristic: astar.Zero, Plain: true},
	} {
		if diff := cmp.Diff(paths, must(solve(roomy))); diff != "" {
			t.Errorf("under %+v: %s", roomy, diff)
		}
	}

	// On an endless line, two units can back away from each other for ever.
	line := astar.Undirected(astar.GraphFunc[int](func(dst []astar.Edge[int], n int) []astar.Edge[int] {
		return append(dst, astar.Edge[int]{To: n - 1, Cost: 1}, astar.Edge[int]{To: n + 1, Cost: 1})
	}))
	s := astar.Searcher[int]{Graph: line, MaxExpanded: 5000}
	wantError(t, errorOf(s.Fleet(ctx, []int{0, 3}, []int{3, 0}, astar.FleetOptions{})), astar.ErrLimit)
}

func TestFleetProgressAndContext(t *testing.T) {
	c := crowd(1, astar.Four, 1)
	s := astar.Searcher[point]{Graph: c.graph}
	var reports [][2]int
	opts := astar.FleetOptions{Rounds: 30, Progress: func(done, total int) { reports = append(reports, [2]int{done, total}) }}
	must(s.Fleet(ctx, c.starts, c.goals, opts))
	total := reports[0][1]
	for i, report := range reports {
		if report[1] != total || i > 0 && report[0] <= reports[i-1][0] || last(reports)[0] != total {
			t.Fatalf("the reports are %v", reports)
		}
	}

	for _, stopAt := range []int{1, 100, total - 10} {
		stoppable, stop := context.WithCancel(ctx)
		latest := 0
		opts.Progress = func(done, _ int) {
			if stoppable.Err() != nil {
				t.Errorf("progress went on to %d after %d", done, latest)
			}
			latest = done
			if done >= stopAt {
				stop()
			}
		}
		paths, err := s.Fleet(stoppable, c.starts, c.goals, opts)
		stop()
		wantError(t, err, context.Canceled)
		if stopAt == total-10 {
			c.check(t, paths, nil)
		} else if paths != nil {
			t.Errorf("stopped at %d, it gave paths", stopAt)
		}
	}

	// Wherever it stops, it gives a whole solution or none.
	for asks := 0; asks < 20_000; asks += 1 + asks/4 {
		paths, err := s.Fleet(endsAfter(asks), c.starts, c.goals, astar.FleetOptions{Rounds: 30})
		if err != nil && err != context.DeadlineExceeded {
			t.Fatalf("after %d checks: %v", asks, err)
		}
		if paths != nil {
			c.check(t, paths, nil)
		}
	}

	opts.Progress = func(int, int) { ok(c.graph.(*astar.Grid).SetCost(c.starts[0], 2)) }
	wantError(t, errorOf(s.Fleet(ctx, c.starts, c.goals, opts)), astar.ErrChanged)
}

// embedsGrid is a user's own Reversible graph on a grid with even costs.
type embedsGrid struct{ *astar.Grid }

func (g embedsGrid) AppendIncoming(dst []astar.Edge[point], to point) []astar.Edge[point] {
	return g.AppendEdges(dst, to)
}

func TestAFleetKnowsTheGridUnderAWrapper(t *testing.T) {
	c := drawnFleet(astar.Eight, "AB./ba./..#")
	g := c.graph.(*astar.Grid)
	index := func(p point) int { return 3*p.Y + p.X }
	for _, wrapper := range []astar.Graph[point]{embedsGrid{g}, astar.Undirected[point](g), astar.Undirected(astar.Dense[point](g, 9, index))} {
		c.graph = wrapper
		c.checkRounds(t, 0, 5)
	}
}

func TestFleetRefusesBadInput(t *testing.T) {
	g, _, _ := parse("S..../..#../...../....G", astar.Eight)
	a, b, wall := pt(0, 0), pt(3, 2), pt(2, 1)
	lowered := astar.Rules{Step: func(_, _ point, _ float64) float64 { return -1 }}
	for i, test := range []struct {
		graph         astar.Graph[point]
		starts, goals []point
		rounds        int
		target        error
		words         []string
	}{
		{g, []point{a, b}, []point{a}, 0, nil, []string{"2 starts", "1 goals"}},
		{g, []point{a, b, a}, []point{a, b, pt(1, 0)}, 0, nil, []string{"units 0 and 2", "start", "(0,0)"}},
		{g, []point{a, b}, []point{b, b}, 0, nil, []string{"units 0 and 1", "goal", "(3,2)"}},
		{g, []point{a, wall}, []point{a, b}, 0, astar.ErrBlocked, []string{"start (2,1)", "unit 1"}},
		{g, []point{a}, []point{wall}, 0, astar.ErrBlocked, []string{"goal (2,1)", "unit 0"}},
		{g, []point{a}, []point{pt(5, 0)}, 0, astar.ErrOutOfBounds, []string{"goal (5,0)", "unit 0"}},
		{g, []point{a}, []point{b}, -1, nil, []string{"Rounds"}},
		{must(g.With(astar.Rules{Size: 2})), []point{a}, []point{b}, 0, nil, []string{"one cell", "Size"}},
		{embedsGrid{must(g.With(astar.Rules{Radius: 0.6}))}, []point{a}, []point{b}, 0, nil, []string{"one cell", "Radius"}},
		{must(g.With(lowered)), []point{a}, []point{b}, 0, astar.ErrInvalidCost, nil},
		{astar.GraphFunc[point](g.AppendEdges), []point{a}, []point{b}, 0, nil, []string{"Reversible"}},
		{astar.TimedFunc[point](func(dst []astar.Edge[point], _ point, _ float64) []astar.Edge[point] { return dst }), nil, nil, 0, nil, []string{"TimedFunc"}},
		{nil, nil, nil, 0, nil, []string{"nil"}},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			s := astar.Searcher[point]{Graph: test.graph}
			wantError(t, errorOf(s.Fleet(ctx, test.starts, test.goals, astar.FleetOptions{Rounds: test.rounds})), test.target, test.words...)
		})
	}
	turning := astar.Searcher[pose]{Graph: g.Poses(turnCosts[0])}
	wantError(t, errorOf(turning.Fleet(ctx, []pose{{Cell: a}}, []pose{{Cell: b}}, astar.FleetOptions{})), nil, "Poses")

	vast := lists{{{To: 1, Cost: math.MaxFloat64}}, {{To: 2, Cost: math.MaxFloat64}}, nil}
	s := astar.Searcher[int]{Graph: vast.network()}
	wantError(t, errorOf(s.Fleet(ctx, []int{0}, []int{2}, astar.FleetOptions{})), astar.ErrInvalidCost, "overflows")
}

// Pushed off its goal, a unit goes round a block and pushes others off theirs.
func TestFleetsInOneWayAisles(t *testing.T) {
	m := randomModel(seeded(1), 46, 25, astar.Four, 0, []float64{1})
	for _, p := range m.cells() {
		if p.Y%3 != 0 && p.X%9 != 0 {
			m.costs[p.Y][p.X] = inf
		}
	}
	for _, p := range m.openCells() {
		if against := p.Add(pt(p.Y%2*2-1, 0)); m.cost(against) < inf {
			m.links[[2]point{p, against}] = inf
		}
	}
	for seed := range 3 {
		c := m.fleetCase(m.grid()).withUnits(seeded(seed), m.openCells(), 70)
		if ticks := c.checkRounds(t, 0)[0]; ticks > 70*100 {
			t.Errorf("the units take %d ticks", ticks)
		}
	}
}

// If a pushed unit did not step aside, crowds would often go round in circles.
func TestACrowdNeedsLittleBacktracking(t *testing.T) {
	for seed := range 6 {
		random := seeded(seed)
		m := randomModel(random, 32, 32, astar.Four, 0.2, []float64{1, 2, 9})
		c := m.fleetCase(m.grid()).withUnits(random, m.mainRegion(random), 200)
		paths, err := c.solve(0)
		c.check(t, paths, err)
		if paths[0].Expanded > 200 {
			t.Errorf("seed %d: %d joint moves were tried", seed, paths[0].Expanded)
		}
	}
}

func TestRoundsKeepWithinMaxCost(t *testing.T) {
	for seed := range trials(300) {
		random := seeded(seed)
		m := randomModel(random, 4, 3, astar.Four, 0, []float64{1})
		c := m.fleetCase(m.grid()).withUnits(random, m.openCells(), 5)
		s := astar.Searcher[point]{Graph: c.graph}
		for _, path := range must(c.solve(0)) {
			s.MaxCost = max(s.MaxCost, path.Cost)
		}
		paths, err := s.Fleet(ctx, c.starts, c.goals, astar.FleetOptions{Rounds: 20})
		c.check(t, paths, err)
	}
}

func TestAPushedUnitKeepsOffVeryDearGround(t *testing.T) {
	c := drawnFleet(astar.Four, "AB.../#.#.#", ".b..a/#.#.#")
	ok(c.graph.(*astar.Grid).SetCost(pt(1, 1), 1e6))
	for _, path := range must(c.solve(0)) {
		if path.Cost > 100 {
			t.Errorf("a unit takes %v", path)
		}
	}
}
