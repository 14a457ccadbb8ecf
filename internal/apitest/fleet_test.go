package apitest

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// tinyGridFleet returns a job that brute force can solve, and the open cells.
func tinyGridFleet(random *rand.Rand, mostWidth int) (fleetCase[point], []point) {
	palette := pick(random, [][]float64{{1}, {1}, {0, 1, 7}, {0}, {1e-9, 1, 1e12}})
	m := oracle.RandomModel(random, 2+random.IntN(mostWidth-1), 1+random.IntN(3), pick(random, oracle.EveryMoves), 0.2, palette)
	g := m.Grid()
	for range random.IntN(2) * random.IntN(5) {
		m.LinkAtRandom(random, g)
	}
	if random.IntN(3) == 0 {
		rules := m.OneCellRules(random)
		g = must(g.With(rules))
		m = m.Under(rules)
	}
	return gridFleet(m, g).withUnits(random, m.OpenCells(), 1+random.IntN(4)), m.OpenCells()
}

// tinyGraphFleet is the same on any kind of graph. One edge in so many is one-way.
func tinyGraphFleet(random *rand.Rand, mostNodes, oneWayIn int) (fleetCase[int], []int) {
	nodes := random.Perm(2 + random.IntN(mostNodes-1))
	g := make(oracle.Lists, len(nodes))
	for range len(nodes) + random.IntN(len(nodes)) {
		from, to := pick(random, nodes), pick(random, nodes)
		cost := pick(random, []float64{1, 1, 1, 0, 2.5, 1e300, inf})
		g[from] = append(g[from], astar.Edge[int]{To: to, Cost: cost})
		if random.IntN(oneWayIn) > 0 {
			g[to] = append(g[to], astar.Edge[int]{To: from, Cost: cost})
		}
	}
	reference := g.Oracle()
	own := reversible[int]{reference, reference.Reversed(nodes)}
	graphs := []astar.Graph[int]{g.Network(), prepared(g.Network()), own, astar.Dense(own, len(g), identity)}
	c := fleetCase[int]{graph: pick(random, graphs), oracle: reference}
	if network, ok := c.graph.(*astar.Network[int]); ok && random.IntN(2) == 0 {
		rule, ruled := ruledLists(random, network)
		c.graph = network.With(rule)
		c.oracle = ruled.Oracle()
	}
	return c.withUnits(random, nodes, 1+random.IntN(5)), nodes
}

func TestFleetsOnTinyGridsAgreeWithBruteForce(t *testing.T) {
	t.Parallel()
	outcomes := map[bool]int{}
	for seed := range trials(900) {
		job, _ := tinyGridFleet(seeded(seed), 4)
		outcomes[job.checkAgainstBruteForce(t)]++
	}
	if outcomes[true] < outcomes[false]/10 || outcomes[false] < outcomes[true]/10 {
		t.Errorf("the jobs are lopsided: %v", outcomes)
	}
}

func TestFleetsOnTinyGraphsAgreeWithBruteForce(t *testing.T) {
	t.Parallel()
	for seed := range trials(600) {
		job, _ := tinyGraphFleet(seeded(seed), 7, 4)
		job.checkAgainstBruteForce(t)
	}
}

func TestFleetsOnLargerGrids(t *testing.T) {
	t.Parallel()
	for seed := range trials(66) {
		random := seeded(seed)
		palette := pick(random, [][]float64{{1}, {0.3}, {1, 1, 1, 4}, {0, 0.1, 3, 1e6}})
		m := oracle.RandomModel(random, 22, 17, oracle.EveryMoves[seed%len(oracle.EveryMoves)], 0.1, palette)
		g := m.Grid()
		for range random.IntN(2) * 12 {
			m.LinkAtRandom(random, g)
		}
		c := gridFleet(m, g).withUnits(random, m.MainRegion(random), 40)
		c.checkRounds(t, 0, 10, 40)

		// A unit by itself takes a cheapest path, to within the precision of its weights.
		c = c.withUnits(random, c.goals, 1)
		for i, path := range must(c.solve(0)) {
			if want := c.oracle.Distances(c.starts[i])[c.goals[i]]; path.Cost > want*(1+1e-5) {
				t.Fatalf("a lone unit takes %v, but could pay %v", path, want)
			}
		}
	}
}

func TestFleetCases(t *testing.T) {
	t.Parallel()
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

// Without the rule for swaps, the search would try every way of pushing first.
func TestUnitsSwapInACorridorWithoutBacktracking(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
	corridor := strings.Repeat(".", 60)
	wantError(t, errorOf(drawnFleet(astar.Four, "A"+corridor+"B", "b"+corridor+"a").solve(0)), astar.ErrNoPath, "past each other")
	wantError(t, errorOf(drawnFleet(astar.Four, "Aa.B#b").solve(0)), astar.ErrNoPath, "unit 1", "(3,0)", "(5,0)")
	wantError(t, errorOf(drawnFleet(astar.Four, "ABCDEFG"+corridor, corridor+"abcedfg").solve(0)), astar.ErrNoPath, "units [3 4]")

	// The joint positions of the units in the open are far too many to exhaust.
	random := seeded(1)
	m := oracle.RandomModel(random, 20, 22, astar.Four, 0, []float64{1})
	m.Costs[20] = slices.Repeat([]float64{inf}, 20)
	c := gridFleet(m, m.Grid()).withUnits(random, m.OpenCells()[:400], 50)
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
	t.Parallel()
	c := fleetCase[point]{graph: endlessGrid, oracle: oracle.EdgesOf(endlessGrid), starts: []point{pt(0, 0), pt(9, 0)}, goals: []point{pt(9, 0), pt(0, 0)}}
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
	t.Parallel()
	m := oracle.RandomModel(seeded(1), 9, 5, astar.Four, 0, []float64{1})
	for y := range 3 {
		m.Costs[y][4] = 50
	}
	c := gridFleet(m, m.Grid())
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

func busyFloor(seed int, moves astar.Moves, palette ...float64) fleetCase[point] {
	random := seeded(seed)
	m := oracle.RandomModel(random, 40, 30, moves, 0.1, palette)
	return gridFleet(m, m.Grid()).withUnits(random, m.MainRegion(random), 70)
}

// embedsGrid is a user's own Reversible graph on a grid with even costs.
type embedsGrid struct{ *astar.Grid }

func (g embedsGrid) AppendIncoming(dst []astar.Edge[point], to point) []astar.Edge[point] {
	return g.AppendEdges(dst, to)
}

func TestAFleetKnowsTheGridUnderAWrapper(t *testing.T) {
	t.Parallel()
	c := drawnFleet(astar.Eight, "AB./ba./..#")
	g := c.graph.(*astar.Grid)
	index := func(p point) int { return 3*p.Y + p.X }
	for _, wrapper := range []astar.Graph[point]{embedsGrid{g}, astar.Undirected[point](g), astar.Undirected(astar.Dense[point](g, 9, index))} {
		c.graph = wrapper
		c.checkRounds(t, 0, 5)
	}
}

// Pushed off its goal, a unit goes round a block and pushes others off theirs.
func TestFleetsInOneWayAisles(t *testing.T) {
	t.Parallel()
	m := oracle.RandomModel(seeded(1), 46, 25, astar.Four, 0, []float64{1})
	for _, p := range m.Cells() {
		if p.Y%3 != 0 && p.X%9 != 0 {
			m.Costs[p.Y][p.X] = inf
		}
	}
	for _, p := range m.OpenCells() {
		if against := p.Add(pt(p.Y%2*2-1, 0)); m.Cost(against) < inf {
			m.Links[[2]point{p, against}] = inf
		}
	}
	for seed := range 3 {
		c := gridFleet(m, m.Grid()).withUnits(seeded(seed), m.OpenCells(), 70)
		if ticks := c.checkRounds(t, 0)[0]; ticks > 70*100 {
			t.Errorf("the units take %d ticks", ticks)
		}
	}
}

// If a pushed unit did not step aside, crowds would often go round in circles.
func TestACrowdNeedsLittleBacktracking(t *testing.T) {
	t.Parallel()
	for seed := range 6 {
		random := seeded(seed)
		m := oracle.RandomModel(random, 32, 32, astar.Four, 0.2, []float64{1, 2, 9})
		c := gridFleet(m, m.Grid()).withUnits(random, m.MainRegion(random), 200)
		paths, err := c.solve(0)
		c.check(t, paths, err)
		if paths[0].Expanded > 200 {
			t.Errorf("seed %d: %d joint moves were tried", seed, paths[0].Expanded)
		}
	}
}

func TestAPushedUnitKeepsOffVeryDearGround(t *testing.T) {
	t.Parallel()
	c := drawnFleet(astar.Four, "AB.../#.#.#", ".b..a/#.#.#")
	ok(c.graph.(*astar.Grid).SetCost(pt(1, 1), 1e6))
	for _, path := range must(c.solve(0)) {
		if path.Cost > 100 {
			t.Errorf("a unit takes %v", path)
		}
	}
}
