package apitest

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/astar/astar"
)

// The cases here are kinds of fault reported against other A* libraries.

// graphsOf reads edges written "S>A 5, A>G 1" into every kind of graph that
// will hold them.
func graphsOf(text string) map[string]astar.Graph[byte] {
	edges, network := map[byte][]astar.Edge[byte]{}, new(astar.Network[byte])
	valid := network.AddEdge('G', 'G', 0) == nil
	for edge := range strings.SplitSeq(text, ", ") {
		cost := must(strconv.ParseFloat(edge[4:], 64))
		edges[edge[0]] = append(edges[edge[0]], astar.Edge[byte]{To: edge[2], Cost: cost})
		valid = network.AddEdge(edge[0], edge[2], cost) == nil && valid
	}
	own := edgesFunc[byte](func(n byte) []astar.Edge[byte] { return edges[n] })
	graphs := map[string]astar.Graph[byte]{"own": own, "dense": astar.Dense(own, 256, func(n byte) int { return int(n) })}
	if valid {
		graphs["network"] = network
	}
	return graphs
}

func TestGraphCases(t *testing.T) {
	for _, c := range []struct {
		reason, edges string
		h             map[byte]float64
		nodes         string
		cost          float64
		err           error
	}{
		{"closed nodes are reopened", "S>A 5, S>B 2, B>A 1, A>G 6", map[byte]float64{'B': 7}, "SBAG", 9, nil},
		{"the goal is not taken when first seen", "S>G 9, S>A 2, A>G 3", nil, "SAG", 5, nil},
		{"keys decrease", "S>A 10, S>B 1, S>G 5, B>A 1, A>G 1", nil, "SBAG", 3, nil},
		{"the cheapest parallel edge wins", "S>G 3, S>G 8", nil, "SG", 3, nil},
		{"and in the other order", "S>G 8, S>G 3", nil, "SG", 3, nil},
		{"ties go to the node nearer the goal", "S>B 2, S>A 1, S>C 1, A>G 2, B>G 1, C>G 2", map[byte]float64{'A': 2, 'B': 1, 'C': 2}, "SBG", 3, nil},
		{"a small gain is not rounding", "S>G 10000000001, S>A 1, A>G 9999999999", nil, "SAG", 1e10, nil},
		{"negative cost", "S>G -1", nil, "", 0, astar.ErrInvalidCost},
		{"NaN cost", "S>G NaN", nil, "", 0, astar.ErrInvalidCost},
		{"negative cost into a closed node", "S>A 1, A>S -1, A>G 1", nil, "", 0, astar.ErrInvalidCost},
		{"NaN cost into a closed node", "S>A 1, A>S NaN, A>G 1", nil, "", 0, astar.ErrInvalidCost},
		{"NaN estimate", "S>A 1, A>G 1", map[byte]float64{'A': math.NaN()}, "", 0, astar.ErrInvalidCost},
		{"negative estimate at the start", "S>G 1", map[byte]float64{'S': -1}, "", 0, astar.ErrInvalidCost},
		{"an infinite edge is absent", "S>G +Inf", nil, "", 0, astar.ErrNoPath},
		{"an infinite estimate prunes", "S>A 1, A>G 1, S>G 7", map[byte]float64{'A': inf}, "SG", 7, nil},
		{"the total overflows", "S>A 1e308, A>G 1e308", nil, "", 0, astar.ErrInvalidCost},
		{"an overflow off the path is harmless", "S>A 1e308, A>B 1e308, S>G 1.5e308", nil, "SG", 1.5e308, nil},
	} {
		for kind, g := range graphsOf(c.edges) {
			t.Run(c.reason+"/"+kind, func(t *testing.T) {
				var h astar.HeuristicFunc[byte]
				if c.h != nil {
					h = func(n, _ byte) float64 { return c.h[n] }
				}
				path, err := astar.Search(g, 'S', 'G', h)
				if c.err != nil {
					wantError(t, err, c.err)
				} else if err != nil {
					t.Fatal(err)
				}
				if string(path.Nodes) != c.nodes || path.Cost != c.cost {
					t.Errorf("path %s at %v, want %s at %v", path.Nodes, path.Cost, c.nodes, c.cost)
				}
			})
		}
	}
}

func TestStartIsTheGoal(t *testing.T) {
	for kind, g := range graphsOf("S>A 1, A>S 1") {
		if diff := cmp.Diff(astar.Path[byte]{Nodes: []byte("S")}, must(astar.Search(g, 'S', 'S', nil))); diff != "" {
			t.Error(kind, diff)
		}
	}
}

func TestEndlessGraph(t *testing.T) {
	s := astar.Searcher[int]{Graph: endless, MaxNodes: 1000}
	wantError(t, errorOf(s.Search(ctx, 0, -1)), astar.ErrLimit, "MaxNodes is 1000")
}

// orientations returns a drawing in all eight rotations and reflections, each
// also set into a larger field of walls.
func orientations(drawing string) (all [][][]byte) {
	rows := rowsOf(drawing)
	for i := range 8 {
		turned := make([][]byte, len(rows[0]))
		for x := range turned {
			for _, row := range rows {
				turned[x] = append(turned[x], row[x])
			}
		}
		if rows = turned; i != 4 {
			slices.Reverse(rows)
		}
		padded := [][]byte{slices.Repeat([]byte("#"), 61+len(rows[0]))}
		for _, row := range rows {
			padded = append(padded, append(slices.Repeat([]byte("#"), 61), row...))
		}
		all = append(all, rows, padded)
	}
	return all
}

func rowsOf(drawing string) [][]byte { return bytes.Split([]byte(drawing), []byte("/")) }

func modelOf(rows [][]byte, moves astar.Moves, scale float64) (m model, marks map[byte]point) {
	m, marks = model{costs: make([][]float64, len(rows)), moves: moves, links: map[[2]point]float64{}}, map[byte]point{}
	for y, row := range rows {
		for x, letter := range row {
			cost := map[byte]float64{'#': inf, 'X': inf, 'r': 0.1}[letter]
			if cost == 0 {
				cost = 1
			}
			m.costs[y], marks[letter] = append(m.costs[y], cost*scale), pt(x, y)
		}
	}
	return m, marks
}

func TestGridCases(t *testing.T) {
	for _, c := range []struct {
		reason, drawing string
		moves           astar.Moves
		cost            float64
	}{
		{"first tutorial", "S..#....../...#....../...#..#.../...#..#.../......#.../...#..###./...#....../.........G", astar.Four, 16},
		{"second tutorial", "S.../##.#/..../.##./...G", astar.Four, 7},
		{"third tutorial", "S../.../..G", astar.Four, 4},
		{"Manhattan with diagonals", "S....#/..#.../..#.../.....G", astar.Eight, 4 + 2*math.Sqrt2},
		{"cells cheaper than 1", "S...G/rrrrr", astar.Four, 1.5},
		{"no slipping between walls", "S#/#G", astar.Eight, inf},
		{"nor when cutting corners", "S#/#G", astar.EightCutCorners, inf},
		{"unless squeezing", "S#/#G", astar.EightSqueeze, math.Sqrt2},
		{"no cutting a corner", "S#/.G", astar.Eight, 2},
		{"unless allowed", "S#/.G", astar.EightCutCorners | astar.UnitDiagonals, 1},
		{"width and height are not swapped", "S#.../...#G", astar.Four, 7},
	} {
		t.Run(c.reason, func(t *testing.T) {
			for _, rows := range orientations(c.drawing) {
				for _, scale := range []float64{1, 0.01, 1e6} {
					m, marks := modelOf(rows, c.moves, scale)
					for i := range 2 * len(metrics) {
						s := astar.Searcher[point]{Graph: m.grid(), Heuristic: metrics[i/2], Plain: i%2 == 0}
						wantCheapest(t, m.oracle(), &s, marks['S'], marks['G'], c.cost*scale)
					}
				}
			}
		})
	}
}

func TestBadEnds(t *testing.T) {
	g, start, goal := parse("S#G", astar.Four)
	wantError(t, errorOf(astar.Search(g, pt(1, 0), goal, nil)), astar.ErrBlocked, "start (1,0)")
	wantError(t, errorOf(astar.Search(g, start, pt(1, 0), nil)), astar.ErrBlocked, "goal (1,0)")
	for _, off := range []point{pt(-1, 0), pt(3, 0), pt(0, 1), pt(0, -1), pt(math.MaxInt, math.MinInt)} {
		wantError(t, errorOf(astar.Search(g, off, goal, nil)), astar.ErrOutOfBounds, "start "+off.String())
		wantError(t, errorOf(astar.Search(g, start, off, nil)), astar.ErrOutOfBounds, "goal "+off.String())
	}
}

func TestGridTotalOverflows(t *testing.T) {
	for _, moves := range allMoves {
		m := randomModel(seeded(0), 5, 5, moves, 0, []float64{1e308})
		wantError(t, errorOf(astar.Search(m.grid(), pt(0, 0), pt(4, 4), nil)), astar.ErrInvalidCost, "overflows")
	}
}

func TestTiesDoNotFlood(t *testing.T) {
	random := seeded(0)
	for _, cost := range []float64{1, 0.1, 7.3, 1.1e20} {
		for _, moves := range []astar.Moves{astar.Four, astar.Eight, astar.Eight | astar.UnitDiagonals} {
			g := randomModel(random, 500, 500, moves, 0, []float64{cost}).grid()
			queries := append(reachablePairs(random, g, trials(100)), [2]point{pt(0, 0), pt(99, 99)}, [2]point{pt(0, 0), pt(499, 200)})
			for _, graph := range []astar.Graph[point]{g, astar.GraphFunc[point](g.AppendEdges)} {
				s := astar.Searcher[point]{Graph: graph, Heuristic: g, Plain: true}
				for _, q := range queries {
					if path := must(s.Search(ctx, q[0], q[1])); path.Expanded >= len(path.Nodes) {
						t.Fatalf("%T, %v at cost %v, %v: %d expansions for %d cells", graph, moves, cost, q, path.Expanded, len(path.Nodes))
					}
				}
			}
		}
	}
}

func TestKingWalksStraight(t *testing.T) {
	for _, s := range engines(randomModel(seeded(0), 9, 5, astar.Eight|astar.UnitDiagonals, 0, []float64{1})) {
		if _, isGrid := s.Graph.(*astar.Grid); isGrid && groundLength(must(s.Search(ctx, pt(0, 2), pt(4, 2))).Nodes) != 4 {
			t.Errorf("%+v strays", s)
		}
	}
}

func TestNarrowGrids(t *testing.T) {
	for _, size := range []point{pt(100_000, 1), pt(1, 100_000)} {
		for i := range 4 {
			s := astar.Searcher[point]{Graph: must(astar.NewGrid(size.X, size.Y, allMoves[i/2])), Plain: i%2 == 0}
			if path := must(s.Search(ctx, pt(0, 0), size.Sub(pt(1, 1)))); path.Cost != 99_999 || len(path.Nodes) != 100_000 {
				t.Errorf("%v, engine %d: cost %v over %d cells", size, i, path.Cost, len(path.Nodes))
			}
		}
	}
}

// A facing is a cell and the last step taken, which is zero at the start.
type facing struct{ at, heading point }

func turning(g *astar.Grid, turnCost float64) edgesFunc[facing] {
	return func(from facing) (edges []astar.Edge[facing]) {
		for _, e := range g.AppendEdges(nil, from.at) {
			to := facing{e.To, e.To.Sub(from.at)}
			if from.heading != (point{}) && from.heading != to.heading {
				e.Cost += turnCost
			}
			edges = append(edges, astar.Edge[facing]{To: to, Cost: e.Cost})
		}
		return edges
	}
}

func TestHeadingIsPartOfTheState(t *testing.T) {
	for _, rows := range orientations("S.#/..G") {
		m, marks := modelOf(rows, astar.Four, 1)
		s := astar.Searcher[facing]{Graph: turning(m.grid(), 10)}
		path := must(s.Find(ctx, astar.Query[facing]{Starts: []facing{{at: marks['S']}}, IsGoal: func(p facing) bool { return p.at == marks['G'] }}))
		if path.Cost != 13 {
			t.Errorf("cost %v, want 13", path.Cost)
		}
	}
}

// lists is a graph on the nodes 0 to len-1.
type lists [][]astar.Edge[int]

// randomLists has loops, parallel edges, zero-cost cycles and long roads.
func randomLists(random *rand.Rand) lists {
	g := make(lists, 1+random.IntN(40))
	twoWay := random.IntN(2) == 0
	palette := pick(random, [][]float64{{0, 1}, {1}, {0, 0.1, 0.2, 0.3, 2, 7, inf}, {1e-3, 1, math.Pi, 1e4}, {1e-9, 0.1, 1, 7, 1e12, 1e15}})
	add := func(a, b int) {
		cost := pick(random, palette)
		g[a] = append(g[a], astar.Edge[int]{To: b, Cost: cost})
		if twoWay || random.IntN(3) == 0 {
			g[b] = append(g[b], astar.Edge[int]{To: a, Cost: cost})
		}
	}
	for n := range len(g) - 1 {
		if random.IntN(8) > 0 {
			add(n, n+1)
		}
	}
	for range random.IntN(1 + len(g)*pick(random, []int{1, 8})/3) {
		add(random.IntN(len(g)), random.IntN(len(g)))
	}
	return g
}

func (g lists) oracle() edgesFunc[int] { return func(n int) []astar.Edge[int] { return g[n] } }

func (g lists) nodes() (nodes []int) {
	for n := range g {
		nodes = append(nodes, n)
	}
	return nodes
}

func (g lists) network() *astar.Network[int] {
	network := new(astar.Network[int])
	for from, edges := range g {
		if len(edges) == 0 {
			ok(network.AddNode(from))
		}
		for _, e := range edges {
			ok(network.AddEdge(from, e.To, e.Cost))
		}
	}
	return network
}

func (g lists) subject(graph astar.Graph[int], heuristics ...astar.Heuristic[int]) subject[int] {
	return subject[int]{graph: graph, oracle: g.oracle(), starts: g.nodes(), nodes: g.nodes(), heuristics: heuristics}
}

type reversible[N comparable] struct {
	edgesFunc[N]
	back edgesFunc[N]
}

func (r reversible[N]) AppendIncoming(dst []astar.Edge[N], to N) []astar.Edge[N] {
	return append(dst, r.back(to)...)
}

func identity(n int) int { return n }

func TestRandomGraphs(t *testing.T) {
	var searcher astar.Searcher[int]
	for seed := range trials(1500) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := seeded(seed)
			g := randomLists(random)
			own, network := reversible[int]{g.oracle(), g.oracle().reversed(g.nodes())}, g.network()
			landmarks := must(network.Landmarks(ctx, astar.LandmarkOptions{Count: random.IntN(4)}))
			// These positions have nothing to do with the costs.
			metric := astar.MetricOver(pick(random, metrics), func(n int) (x, y int) { return 100 * n, n * n % 7 })
			for _, s := range []subject[int]{
				g.subject(own, landmarks, must(network.Scaled(metric))), g.subject(astar.Dense(own, len(g), identity)), g.subject(network, landmarks, metric),
			} {
				for range 6 {
					s.checkRandomQuery(t, random, &searcher)
				}
				s.checkRandomField(t, random, &searcher)
				s.checkRandomMatrix(t, random)
				s.checkRandomNearest(t, random)
			}
		})
	}
}

var endless = astar.GraphFunc[int](func(dst []astar.Edge[int], n int) []astar.Edge[int] {
	return append(dst, astar.Edge[int]{To: n + 1, Cost: 1})
})

func TestTrace(t *testing.T) {
	type step = astar.Step[byte]
	want := []step{
		{Node: 'S', Opened: []step{{Node: 'A', G: 5, F: 5}, {Node: 'B', G: 2, H: 7, F: 9}}},
		{Node: 'A', G: 5, F: 5, Opened: []step{{Node: 'G', G: 11, F: 11}}},
		{Node: 'B', G: 2, H: 7, F: 9, Improved: []step{{Node: 'A', G: 3, F: 3}}},
		{Node: 'A', G: 3, F: 3, Improved: []step{{Node: 'G', G: 9, F: 9}}},
	}
	for kind, g := range graphsOf("S>A 5, S>B 2, B>A 1, A>G 6") {
		var got []step
		s := astar.Searcher[byte]{Graph: g, Trace: func(s step) {
			s.Opened, s.Improved = slices.Concat(s.Opened), slices.Concat(s.Improved)
			got = append(got, s)
		}}
		s.Heuristic = astar.HeuristicFunc[byte](func(n, _ byte) float64 { return map[byte]float64{'B': 7}[n] })
		if path := must(s.Search(ctx, 'S', 'G')); path.Expanded != len(want) {
			t.Errorf("%s: %d expansions, want %d", kind, path.Expanded, len(want))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(kind, diff)
		}
	}
}

func TestTraceShowsEachExpansionOnce(t *testing.T) {
	start, goal := pt(5, 5), pt(190, 5)
	open := must(astar.NewGrid(200, 200, astar.Four))
	refuting := astar.GraphFunc[point](func(dst []astar.Edge[point], p point) []astar.Edge[point] {
		if p == pt(100, 5) {
			dst = append(dst, astar.Edge[point]{To: pt(150, 5), Cost: 1})
		}
		return open.AppendEdges(dst, p)
	})
	var crowd []point
	for i := range 300 {
		crowd = append(crowd, pt(400+i, 400))
	}
	plane := astar.GraphFunc[point](func(dst []astar.Edge[point], p point) []astar.Edge[point] {
		return append(dst, astar.Edge[point]{To: p.Add(pt(1, 0)), Cost: 1}, astar.Edge[point]{To: p.Add(pt(0, 1)), Cost: 1})
	})
	for name, c := range map[string]struct {
		s     *astar.Searcher[point]
		goals []point
	}{
		"a long wall":      {&astar.Searcher[point]{Graph: walledGrid(200, 199, astar.Four)}, []point{goal}},
		"cut off":          {&astar.Searcher[point]{Graph: walledGrid(200, 200, astar.Eight), Closest: true}, []point{goal}},
		"a refuted metric": {&astar.Searcher[point]{Graph: refuting, Heuristic: astar.Manhattan}, []point{goal}},
		"a crowd of goals": {&astar.Searcher[point]{Graph: plane, Heuristic: astar.HeuristicFunc[point](astar.Manhattan.Estimate)}, crowd},
	} {
		var traced []point
		c.s.Trace = func(step astar.Step[point]) { traced = append(traced, step.Node) }
		if path, _ := c.s.Find(ctx, astar.Query[point]{Starts: []point{start}, Goals: c.goals}); path.Nodes == nil || len(traced) != path.Expanded || repeats(traced) {
			t.Errorf("%s: %d nodes traced in %d expansions", name, len(traced), path.Expanded)
		}
	}
}

// kindsOf returns a graph as each kind that the package searches differently.
func kindsOf(g lists) map[string]astar.Graph[int] {
	return map[string]astar.Graph[int]{"own": g.oracle(), "dense": astar.Dense(g.oracle(), len(g), identity), "network": g.network()}
}

func TestTollDoesNotBlurWhatFollows(t *testing.T) {
	for _, c := range []struct{ toll, one, two float64 }{{1e12, 7, 1}, {1<<53 - 4000, 3, 1}, {1e12, 0.5 + 1.0/1024, 0.25}, {1, 0x1p-49, 0x1p-51}} {
		const stages = 1000
		g := make(lists, 2*stages+2)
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

func wantExact[N comparable](t *testing.T, oracle edgesFunc[N], s *astar.Searcher[N], start N, goals []N, whole bool) {
	t.Helper()
	truth := oracle.exactDistances(start)
	for _, goal := range goals {
		path, err := s.Search(ctx, start, goal)
		if (err == nil) != (truth[goal] != nil) {
			t.Fatalf("%v to %v: %v, want cost %v", start, goal, err, truth[goal])
		} else if err != nil {
			continue
		}
		best, _ := truth[goal].Float64()
		excess, _ := new(big.Float).Sub(oracle.exactSum(path.Nodes), truth[goal]).Float64()
		if excess > best*0x1p-48 || whole && best < 1<<53 && excess != 0 {
			t.Fatalf("%T, %T: %v costs %v more than %v", s.Graph, s.Heuristic, path.Nodes, excess, best)
		}
	}
}

func TestCostsOfEverySizeAgainstExactSums(t *testing.T) {
	for seed := range trials(240) {
		random, whole := seeded(seed), seed%2 == 0
		palette := []float64{1e-9, 1e-3, 0.1, 1, 1, 1, 1, 7, 1e9, 1e12, 1e15}
		moves := pick(random, everyMoves)
		if whole {
			palette, moves = []float64{1, 1, 2, 3, 1e12, 1e15, 1e15 + 1, 1e15 + 2}[random.IntN(6):], pick(random, append(hexMoves, astar.Four, allMoves[4], allMoves[6]))
		}
		m := randomModel(random, 7, 6, moves, 0.1, palette).blobs(random, 2, 5, palette)
		open := m.openCells()
		for _, s := range engines(m) {
			wantExact(t, m.oracle(), s, pick(random, open), []point{pick(random, open), pick(random, open)}, whole)
		}
		wantExact(t, m.oracle(), &astar.Searcher[point]{Graph: m.grid(), Heuristic: pick(random, metrics)}, open[0], open, whole)
	}
}

func TestFieldBehindAToll(t *testing.T) {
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

func TestHeapAgreesWithAMap(t *testing.T) {
	random := seeded(1)
	var heap astar.Heap[int]
	want := map[int]int{}
	for step := range trials(50_000) {
		item, priority := random.IntN(100), random.IntN(60)-30
		old, present := want[item]
		agrees := heap.Contains(item) == present && heap.Len() == len(want)
		switch random.IntN(6) {
		case 0, 1, 2:
			ok(heap.Push(item, priority))
			want[item] = priority
		case 3:
			lower := present && priority < old
			if agrees = agrees && heap.DecreaseKey(item, priority) == lower; lower {
				want[item] = priority
			}
		case 4:
			agrees = agrees && heap.Remove(item) == present
			delete(want, item)
		case 5:
			peeked, _, _ := heap.Peek()
			item, priority, found := heap.Pop()
			old, present = want[item]
			agrees = agrees && found == (len(want) > 0) &&
				(!found || present && peeked == item && priority == old && old == slices.Min(slices.Collect(maps.Values(want))))
			delete(want, item)
		}
		if !agrees {
			t.Fatalf("the heap and the map part at step %d", step)
		}
		if step%500 == 0 {
			heap.Clear()
			clear(want)
		}
	}
}

func TestHeapRefusesBadInput(t *testing.T) {
	var heap astar.Heap[float64]
	ok(heap.Push(1, 5))
	wantError(t, heap.Push(1, math.NaN()), astar.ErrInvalidCost, "NaN")
	wantError(t, heap.Push(-1, 0), astar.ErrOutOfBounds, "-1")
	wantError(t, heap.Push(math.MaxInt, 0), astar.ErrOutOfBounds)
	if heap.DecreaseKey(1, math.NaN()) || heap.DecreaseKey(-1, 0) || heap.Remove(-1) || heap.Contains(math.MaxInt) {
		t.Error("bad input was accepted")
	}
	if item, priority, _ := heap.Pop(); item != 1 || priority != 5 || heap.Len() != 0 {
		t.Errorf("bad input changed the heap: popped %v at %v", item, priority)
	}
}
