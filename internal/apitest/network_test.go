package apitest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/astar/astar"
)

func TestNetworkUnderEdits(t *testing.T) {
	var searcher astar.Searcher[int]
	for seed := range trials(300) {
		random := seeded(seed)
		g := randomLists(random)
		network := g.network()
		landmarks := must(network.Landmarks(ctx, astar.LandmarkOptions{}))
		metric := astar.MetricOver(astar.Euclidean, func(n int) (x, y float32) { return float32(n), 0 })
		before := g.network()
		for range 12 {
			from, cost := random.IntN(len(g)), pick(random, []float64{0.01, 3, 1e5, 1e5, inf, inf})
			if len(g[from]) == 0 || random.IntN(6) == 0 {
				to := random.IntN(len(g) + 1)
				if to == len(g) {
					g = append(g, nil)
				}
				g[from] = append(g[from], astar.Edge[int]{To: to, Cost: cost})
				ok(network.AddEdge(from, to, cost))
			} else if to := pick(random, g[from]).To; to != from {
				for i := range g[from] {
					if g[from][i].To == to {
						g[from][i].Cost = cost
					}
				}
				ok(network.SetCost(from, to, cost))
			}
			fell, original := false, edgesFunc[int](func(n int) []astar.Edge[int] { return before.AppendEdges(nil, n) })
			for from, edges := range g {
				for _, e := range edges {
					fell = fell || e.To != from && e.Cost < original.sum([]int{from, e.To})
				}
			}
			if landmarks.Stale() != fell {
				t.Fatalf("seed %d: Stale = %v, want %v", seed, !fell, fell)
			}
			g.subject(network, landmarks, metric).checkRandomQuery(t, random, &searcher)
			g.subject(astar.GraphFunc[int](network.AppendEdges), landmarks).checkRandomQuery(t, random, &searcher)
			g.subject(network).checkRandomField(t, random, &searcher)
		}
	}
}

func TestNetworkRefusesBadEdits(t *testing.T) {
	var n astar.Network[string]
	ok(n.AddTwoWay("a", "b", 2))
	for _, cost := range []float64{-1, math.NaN(), -inf} {
		wantError(t, n.AddEdge("a", "new", cost), astar.ErrInvalidCost, "a", "new")
		wantError(t, n.AddTwoWay("a", "new", cost), astar.ErrInvalidCost)
		wantError(t, n.SetCost("a", "b", cost), astar.ErrInvalidCost)
	}
	wantError(t, n.SetCost("a", "a", 1), astar.ErrOutOfBounds, "no edge")
	wantError(t, n.SetCost("a", "new", 1), astar.ErrOutOfBounds, "new")
	wantError(t, errorOf(astar.Search(&n, "a", "new", nil)), astar.ErrOutOfBounds, "goal new", "unknown")
	wantError(t, errorOf(astar.Search(&n, "new", "a", nil)), astar.ErrOutOfBounds, "start new")
	wantError(t, new(astar.Network[float64]).AddEdge(1, math.NaN(), 1), astar.ErrOutOfBounds, "NaN")
	wantError(t, errorOf(astar.Search(new(astar.Network[int]), 1, 2, nil)), astar.ErrOutOfBounds)
	if path := must(astar.Search(&n, "a", "b", nil)); path.Cost != 2 {
		t.Errorf("cost after refused edits = %v, want 2", path.Cost)
	}

	nowhere := astar.MetricOver(astar.Euclidean, func(string) (x, y float64) { return math.NaN(), 0 })
	wantError(t, errorOf(astar.Search(&n, "a", "b", nowhere)), astar.ErrInvalidCost, "position of a")
	wantError(t, errorOf(astar.Search(&n, "a", "b", astar.MetricOver[string, int](astar.Octile, nil))), astar.ErrInvalidCost)
}

func TestNumberedEdges(t *testing.T) {
	var n astar.Network[string]
	ok(n.AddEdge("A", "B", 6.5))
	ok(n.AddEdge("A", "B", 27.9))
	ok(n.AddTwoWay("B", "C", 1))
	ok(n.AddNode("D"))
	ok(n.AddNode("A"))
	for _, c := range []struct {
		edge       int
		cost, best float64
		along      []int
	}{{1, inf, 7.5, []int{0, 2}}, {1, 27.9, 7.5, []int{0, 2}}, {0, inf, 28.9, []int{1, 2}}, {0, 27.9, 28.9, []int{0, 2}}} {
		ok(n.SetEdgeCost(c.edge, c.cost))
		if path := must(astar.Search(&n, "A", "C", nil)); path.Cost != c.best || !slices.Equal(must(n.EdgesAlong(path.Nodes)), c.along) {
			t.Errorf("%+v: got %v", c, path)
		}
	}
	if from, e, _ := n.Edge(3); from != "C" || e.To != "B" || n.EdgeCount() != 4 || n.NodeCount() != 4 || fmt.Sprint(slices.Collect(n.Nodes())) != "[A B C D]" {
		t.Errorf("edge 3 is %v to %v, among the nodes %v", from, e, slices.Collect(n.Nodes()))
	}
	wantError(t, n.SetEdgeCost(4, 1), astar.ErrOutOfBounds, "edge 4")
	wantError(t, n.SetEdgeCost(-1, 1), astar.ErrOutOfBounds, "edge -1")
	wantError(t, n.SetEdgeCost(0, math.NaN()), astar.ErrInvalidCost, "edge 0")
	wantError(t, errorOf(n.EdgesAlong([]string{"A", "C"})), astar.ErrOutOfBounds, "from A to C")
	wantError(t, errorOf(n.EdgesAlong([]string{"E"})), astar.ErrOutOfBounds, "E")
	wantError(t, new(astar.Network[float64]).AddNode(math.NaN()), astar.ErrOutOfBounds, "NaN")
	var missing *astar.Network[int]
	if wantError(t, missing.AddNode(1), nil, "nil"); missing.Clone() != nil || missing.NodeCount()+missing.EdgeCount() != 0 {
		t.Error("a missing network does not act as an empty one")
	}
}

func TestClonesAndFieldsAreUntouchedByEdits(t *testing.T) {
	network := street(9)
	must(astar.Search(network, pt(0, 0), pt(8, 0), astar.Euclidean))
	field, clone := must((&astar.Searcher[point]{Graph: network}).FieldFrom(ctx, inf, pt(0, 0))), network.Clone()
	ok(network.AddEdge(pt(0, 0), pt(4, 4), 1))
	ok(network.AddEdge(pt(4, 4), pt(8, 0), 1))
	ok(clone.AddEdge(pt(0, 0), pt(5, 5), 2))
	ok(clone.AddEdge(pt(5, 5), pt(8, 0), 2))
	a, b := must(astar.Search(network, pt(0, 0), pt(8, 0), astar.Euclidean)), must(astar.Search(clone, pt(0, 0), pt(8, 0), astar.Euclidean))
	if a.Nodes[1] != pt(4, 4) || b.Nodes[1] != pt(5, 5) || b.Cost != 4 || field.Cost(pt(8, 0)) != 8 || field.Cost(pt(4, 4)) != inf {
		t.Errorf("the original gives %v and the clone %v", a, b)
	}
}

func TestNetworkScalesABareMetric(t *testing.T) {
	var n astar.Network[point]
	start, motorway, goal := pt(0, 0), pt(5, 50), pt(10, 0)
	ok(n.AddEdge(start, goal, 10))
	ok(n.AddEdge(start, motorway, 1))
	ok(n.AddEdge(motorway, goal, 1))
	for _, m := range metrics {
		if path := must(astar.Search(&n, start, goal, m)); path.Cost != 2 {
			t.Errorf("%v: cost %v, want 2", m, path.Cost)
		}
	}
	wantError(t, errorOf(astar.Search(&n, start, goal, negated{astar.Octile})), astar.ErrInvalidCost)
}

// negated must be asked for its own estimates, not taken for the Metric in it.
type negated struct{ astar.Metric }

func (n negated) Estimate(a, b point) float64 { return -n.Metric.Estimate(a, b) }

// The scale is repaired after an edit, and is then just what a new network has.
func TestScaleFollowsEdits(t *testing.T) {
	network, random, asked := streetPlan(20, 1), seeded(1), 0
	metric := astar.MetricOver(astar.Manhattan, func(p point) (x, y int) {
		asked++
		return p.X, p.Y
	})
	scaled := must(network.Scaled(metric))
	for round := range 300 {
		for range pick(random, []int{1, 1, 1, 500}) {
			ok(network.SetEdgeCost(random.IntN(network.EdgeCount()), pick(random, []float64{inf, 100 * random.Float64()})))
		}
		ok(network.AddEdge(pt(round, -1), pt(round+1, -1), 100*random.Float64()))
		least := inf
		for i := range network.EdgeCount() {
			_, e, _ := network.Edge(i)
			least = min(least, e.Cost)
		}
		asked = 0
		if got := scaled.Estimate(pt(0, 0), pt(1, 0)); got != least || asked > 4 {
			t.Fatalf("round %d: scale %v, want %v, after asking for %d positions", round, got, least, asked)
		}
	}
}

// streetPlan is a square of two-way streets, each block so many nodes long.
func streetPlan(blocks, blockLength int) *astar.Network[point] {
	network, random, side := new(astar.Network[point]), seeded(1), blocks*blockLength
	for line := 0; line <= side; line += blockLength {
		for along := range side {
			ok(network.AddTwoWay(pt(along, line), pt(along+1, line), 60+float64(random.IntN(10))))
			ok(network.AddTwoWay(pt(line, along), pt(line, along+1), 60+float64(random.IntN(10))))
		}
	}
	return network
}

func TestHeuristicsGuideANetwork(t *testing.T) {
	network, start, goal := streetPlan(40, 1), pt(5, 20), pt(35, 20)
	blind := must(astar.Search(network, start, goal, nil))
	for name, h := range map[string]astar.Heuristic[point]{
		"metric": astar.Manhattan, "placed metric": inPixels, "landmarks": must(network.Landmarks(ctx, astar.LandmarkOptions{})),
	} {
		if path := must(astar.Search(network, start, goal, h)); path.Cost != blind.Cost || path.Expanded > blind.Expanded/8 {
			t.Errorf("%s: cost %v after %d expansions; unguided, %v after %d", name, path.Cost, path.Expanded, blind.Cost, blind.Expanded)
		}
	}
}

func TestRoadsAreFollowed(t *testing.T) {
	s := astar.Searcher[point]{Graph: streetPlan(8, 10)}
	fast := must(s.Search(ctx, pt(0, 5), pt(75, 80)))
	s.Plain = true
	if slow := must(s.Search(ctx, pt(0, 5), pt(75, 80))); fast.Cost != slow.Cost || fast.Expanded > slow.Expanded/8 {
		t.Errorf("cost %v after %d expansions; Plain, %v after %d", fast.Cost, fast.Expanded, slow.Cost, slow.Expanded)
	}
}

func TestGoalOnAnIslandNeedsNoFlood(t *testing.T) {
	network := streetPlan(60, 1)
	ok(network.AddTwoWay(pt(-1, -1), pt(-2, -2), 1))
	if path, err := astar.Search(network, pt(30, 30), pt(-2, -2), nil); err != astar.ErrNoPath || path.Expanded != 0 {
		t.Errorf("apart: %v after %d expansions", err, path.Expanded)
	}
	ok(network.AddEdge(pt(-1, -1), pt(0, 0), 1))
	ok(network.AddEdge(pt(0, 0), pt(-1, -1), inf))
	if path, err := astar.Search(network, pt(30, 30), pt(-2, -2), nil); err != astar.ErrNoPath || path.Expanded > 100 {
		t.Errorf("with no way in: %v after %d expansions", err, path.Expanded)
	}
}

// ruledLists returns a random rule for a network's edges, and its lists under that rule.
func ruledLists(random *rand.Rand, n *astar.Network[int]) (func(int, float64) float64, lists) {
	extra := make([]float64, n.EdgeCount())
	g := make(lists, n.NodeCount())
	share := pick(random, []int{1, 3, 30})
	for from := range n.Nodes() {
		for edge := range n.EdgesFrom(from) {
			if random.IntN(share) == 0 {
				extra[edge] = pick(random, []float64{0.25, 2, 2, inf})
			}
			if _, e, _ := n.Edge(edge); e.Cost+extra[edge] < inf {
				g[from] = append(g[from], astar.Edge[int]{To: e.To, Cost: e.Cost + extra[edge]})
			}
		}
	}
	return func(edge int, cost float64) float64 { return cost + extra[edge] }, g
}

func TestNetworkViews(t *testing.T) {
	var searcher astar.Searcher[int]
	for seed := range trials(200) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := seeded(seed)
			palette := pick(random, palettes)
			w := newNetworkWorld(pick(random, []lists{randomLists(random), randomStreets(random, 2+random.IntN(6), palette)}), palette, seed%4 > 0)
			landmarks := must(w.network.Landmarks(ctx, astar.LandmarkOptions{Count: 2}))
			for range 5 {
				w.change(random) // which may leave a clone, for the landmarks to serve
				rule, g := ruledLists(random, w.network)
				view := w.network.With(func(_ int, cost float64) float64 { return cost }).With(rule)
				s := g.subject(pick(random, []*astar.Network[int]{view, view.Clone()}), landmarks, alongALine)
				s.twin = func() astar.Graph[int] { return w.rebuild().With(rule) }
				s.checkEdges(t, pick(random, s.starts))
				s.checkOnePair(t, random)
				s.checkRandomQuery(t, random, &searcher)
				s.checkRandomField(t, random, &searcher)
				s.checkRandomMatrix(t, random)
				s.checkRandomNearest(t, random)

				from, bare := pick(random, s.starts), edgesOf(w.network)
				for range 6 {
					goal := pick(random, s.starts)
					want := costIn(bare.distances(from), goal)
					if got := view.Estimate(from, goal); !near(got, want) && (got != 0 || view.Prepared()) {
						t.Fatalf("the estimate from %v to %v is %v, want %v", from, goal, got, want)
					}
				}
			}
		})
	}
}

func TestNetworkViewCases(t *testing.T) {
	var n astar.Network[string]
	ok(errors.Join(n.AddEdge("A", "B", 1), n.AddEdge("A", "B", 5)))
	view := n.With(func(edge int, cost float64) float64 { return map[int]float64{0: inf, 1: cost}[edge] })
	if edges := must(view.EdgesAlong([]string{"A", "B"})); edges[0] != 1 || view.EdgeCount() != 2 || n.With(nil) != &n {
		t.Errorf("the route takes edge %d", edges[0])
	}
	for call, err := range map[string]error{
		"AddNode": view.AddNode("C"), "AddEdge": view.AddEdge("A", "C", 1), "SetCost": view.SetCost("A", "B", 2),
		"SetEdgeCost": view.SetEdgeCost(0, 2), "Prepare": view.Prepare(ctx, astar.PrepareOptions{}),
		"WritePrepared": view.WritePrepared(io.Discard), "ReadPrepared": view.ReadPrepared(strings.NewReader("")),
	} {
		wantError(t, err, nil, call, "view")
	}
	for range 2 {
		for _, bad := range []float64{0.5, math.NaN()} {
			view := n.With(func(int, float64) float64 { return bad })
			wantError(t, errorOf(astar.Search(view, "A", "B", nil)), astar.ErrInvalidCost, "edge 0", "A to B")
			wantError(t, errorOf(view.With(func(_ int, cost float64) float64 { return cost }).EdgesAlong([]string{"A", "B"})), astar.ErrInvalidCost, "edge 0")
		}
		ok(n.Prepare(ctx, astar.PrepareOptions{}))
	}
}

func TestTheHierarchyGuidesWhatItCannotAnswer(t *testing.T) {
	n := newNetworkWorld(randomLattice(seeded(1), 70), nil, true).network
	best := must(astar.Search(n, 0, 4899, nil))
	closed := must(n.EdgesAlong(best.Nodes))[60]
	for edge, most := range map[int]int{-1: 2, closed: 600} {
		view := n.With(func(e int, cost float64) float64 { return map[bool]float64{true: inf, false: cost}[e == edge] })
		if path := must(astar.Search(view, 0, 4899, nil)); path.Expanded > most {
			t.Errorf("with edge %d closed, %d expansions", edge, path.Expanded)
		}
	}
	count := 0
	for path, err := range (&astar.Searcher[int]{Graph: n}).Paths(ctx, 0, 4899) {
		if count++; must(path, err).Expanded > 600 {
			t.Errorf("path %d takes %d expansions", count, path.Expanded)
		}
		if count == 3 {
			break
		}
	}
	if path := must(astar.Search(astar.GraphFunc[int](n.AppendEdges), 0, 4899, n)); !near(path.Cost, best.Cost) || path.Expanded > 600 {
		t.Errorf("a wrapper finds %v after %d expansions", path.Cost, path.Expanded)
	}

	landmarks, clone := must(n.Landmarks(ctx, astar.LandmarkOptions{})), n.Clone()
	ok(clone.SetEdgeCost(closed, 99))
	if path := must((&astar.Searcher[int]{Graph: clone, Heuristic: landmarks, Plain: true}).Search(ctx, 0, 4899)); path.Expanded > 2000 {
		t.Errorf("landmarks on a clone leave %d expansions", path.Expanded)
	}
}

func prepared[N comparable](n *astar.Network[N]) *astar.Network[N] {
	ok(n.Prepare(ctx, astar.PrepareOptions{}))
	return n
}

func savedPreparation[N comparable](n *astar.Network[N]) []byte {
	var file bytes.Buffer
	ok(n.WritePrepared(&file))
	return file.Bytes()
}

// randomStreets is a street plan with bends, one-way streets and a few gaps.
func randomStreets(random *rand.Rand, side int, palette []float64) lists {
	g := make(lists, side*side)
	for a := range side * side {
		for _, b := range []int{a + 1, a + side} {
			if b >= side*side || b == a+1 && b%side == 0 || random.IntN(8) == 0 {
				continue
			}
			from, twoWay := a, random.IntN(6) > 0
			for bends := pick(random, []int{0, 0, 1, 3}); from != b; bends-- {
				to := b
				if bends > 0 {
					to, g = len(g), append(g, nil)
				}
				if g[from] = append(g[from], astar.Edge[int]{To: to, Cost: pick(random, palette)}); twoWay {
					g[to] = append(g[to], astar.Edge[int]{To: from, Cost: pick(random, palette)})
				}
				from = to
			}
		}
	}
	return g
}

// randomLattice is a square of two-way streets that cost from 10 to 19.
func randomLattice(random *rand.Rand, side int) lists {
	g := make(lists, side*side)
	for a := range g {
		for _, b := range []int{a - side, a - 1, a + 1, a + side} {
			if b >= 0 && b < len(g) && (a/side == b/side || a%side == b%side) {
				g[a] = append(g[a], astar.Edge[int]{To: b, Cost: float64(10 + random.IntN(10))})
			}
		}
	}
	return g
}

// reprice edits a graph and its network alike. Edges are numbered list by list.
func (g lists) reprice(network *astar.Network[int], edge int, cost float64) {
	ok(network.SetEdgeCost(edge, cost))
	for _, edges := range g {
		if edge < len(edges) {
			edges[edge].Cost = cost
			return
		}
		edge -= len(edges)
	}
}

func TestPreparedNetworkUnderTraffic(t *testing.T) {
	var searcher astar.Searcher[int]
	for seed := range trials(300) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random, palette := seeded(seed), append(palettes[seed%len(palettes)], inf, 2, 2)
			g := randomLists(random)
			if seed%3 == 0 {
				g = randomStreets(random, 2+random.IntN(8), palette[:len(palette)-3])
			}
			network := prepared(g.network())
			for range 6 {
				for i := pick(random, []int{1, 1, 3, 50}); i > 0 && network.EdgeCount() > 0; i-- {
					g.reprice(network, random.IntN(network.EdgeCount()), pick(random, palette))
				}
				if random.IntN(4) == 0 {
					network = network.Clone()
				}
				reloaded := g.network()
				ok(reloaded.ReadPrepared(bytes.NewReader(savedPreparation(network))))
				start, oracle := random.IntN(len(g)), g.oracle()
				truth := oracle.distances(start)
				for range 10 {
					goal := random.IntN(len(g))
					path := wantCheapest(t, oracle, &astar.Searcher[int]{Graph: network}, start, goal, costIn(truth, goal))
					fresh, _ := astar.Search(reloaded, start, goal, nil)
					if !slices.Equal(path.Nodes, fresh.Nodes) || path.Expanded > 2 || len(slices.Compact(slices.Sorted(slices.Values(path.Nodes)))) != len(path.Nodes) {
						t.Fatalf("repaired: %v; made afresh: %v", path, fresh)
					}
				}
				g.subject(network, astar.MetricOver(astar.Euclidean, func(n int) (x, y int) { return n, n % 3 })).checkRandomQuery(t, random, &searcher)
				g.subject(network).checkRandomMatrix(t, random)
			}
		})
	}
}

func TestRoadCases(t *testing.T) {
	for _, c := range []struct {
		edges, nodes string
		cost         float64
	}{
		{"S>B 1, B>S 1, B>G 1, G>B 1, B>B 0", "SBG", 2},
		{"S>B 1.0009, B>G 1.0009, S>G 2.0015", "SG", 2.0015},
		{"S>G 27.9, S>G 6.5", "SG", 6.5},
		{"S>A 1e308, A>B 1e308, S>G 1.5e308", "SG", 1.5e308},
	} {
		if path := must(astar.Search(prepared(graphsOf(c.edges)["network"].(*astar.Network[byte])), 'S', 'G', nil)); string(path.Nodes) != c.nodes || path.Cost != c.cost {
			t.Errorf("%s: %s at %v", c.edges, path.Nodes, path.Cost)
		}
	}
	wantError(t, errorOf(astar.Search(prepared(graphsOf("S>A 1e308, A>G 1e308")["network"].(*astar.Network[byte])), 'S', 'G', nil)), astar.ErrInvalidCost, "overflows")

	diamond := prepared(graphsOf("S>A 1, S>B 1, A>G 1, B>G 1")["network"].(*astar.Network[byte]))
	first := must(astar.Search(diamond, 'S', 'G', nil)).Nodes
	ok(diamond.SetCost(first[1], 'G', 5))
	detour := must(astar.Search(diamond, 'S', 'G', nil)).Nodes
	ok(diamond.SetCost(first[1], 'G', 1))
	if again := must(astar.Search(diamond, 'S', 'G', nil)).Nodes; detour[1] == first[1] || again[1] != first[1] {
		t.Errorf("the routes are %s, %s and %s", first, detour, again)
	}
}

func TestPreparationEndsWithANewEdge(t *testing.T) {
	network := prepared(street(9))
	clone := network.Clone()
	ok(network.AddNode(pt(0, 5)))
	wantError(t, errorOf(astar.Search(network, pt(0, 0), pt(0, 5), nil)), astar.ErrNoPath)
	ok(network.Clone().ReadPrepared(bytes.NewReader(savedPreparation(network))))
	if !network.Prepared() || must(astar.Search(network, pt(0, 5), pt(0, 5), nil)).Cost != 0 {
		t.Error("a new node spoiled the preparation")
	}
	ok(network.AddEdge(pt(0, 0), pt(8, 0), 1))
	if network.Prepared() || !clone.Prepared() || must(astar.Search(network, pt(0, 0), pt(8, 0), nil)).Cost != 1 || must(astar.Search(clone, pt(0, 0), pt(8, 0), nil)).Cost != 8 {
		t.Error("a new edge did not end just its own network's preparation")
	}
}

func TestPrepareReportsAndCanBeCancelled(t *testing.T) {
	files := map[string]bool{}
	for _, cores := range []int{1, 5} {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		network, latest, goal := streetPlan(30, 2), 0, -1
		ok(network.Prepare(ctx, astar.PrepareOptions{Progress: func(done, total int) {
			if done <= latest || done > total {
				t.Errorf("progress %d of %d after %d", done, total, latest)
			}
			latest, goal = done, total
		}}))
		if files[string(savedPreparation(network))] = true; latest != goal || len(files) != 1 {
			t.Errorf("%d cores: progress ended at %d of %d, or the order differs", cores, latest, goal)
		}
	}
	for _, asks := range []int{0, 1, 3, 9} {
		network := streetPlan(30, 2)
		if wantError(t, network.Prepare(endsAfter(asks), astar.PrepareOptions{}), context.DeadlineExceeded); network.Prepared() {
			t.Error("a cancelled preparation is in use")
		}
	}
	var none context.Context
	wantError(t, street(2).Prepare(none, astar.PrepareOptions{}), nil, "context")
	wantError(t, (*astar.Network[int])(nil).Prepare(ctx, astar.PrepareOptions{}), nil, "nil")
	if !prepared(new(astar.Network[int])).Prepared() {
		t.Error("an empty network cannot be prepared")
	}
}

func TestConcurrentSearchesRepairAndClone(t *testing.T) {
	g := randomStreets(seeded(1), 20, []float64{1, 2, 3})
	network, random := prepared(g.network()), seeded(2)
	for _, edits := range []int{1, 500} {
		for range edits {
			g.reprice(network, random.IntN(network.EdgeCount()), 9)
		}
		truth := g.oracle().distances(210)
		var searches sync.WaitGroup
		for goal := range 16 {
			searches.Add(1)
			go func() {
				defer searches.Done()
				searched := network
				if goal%2 == 0 {
					searched = network.Clone()
				}
				if path, _ := astar.Search(searched, 210, 20*goal, nil); path.Cost != truth[20*goal] {
					t.Errorf("to %d: cost %v, want %v", 20*goal, path.Cost, truth[20*goal])
				}
			}()
		}
		searches.Wait()
	}
}

// A repair is stopped at each point where it can be, and then more edits come.
func TestEditsAfterAnInterruptedRepair(t *testing.T) {
	random := seeded(1)
	g := randomLattice(random, 100)
	network, interrupted := prepared(g.network()), 0
	s := astar.Searcher[int]{Graph: network}
	for round := range trials(12) {
		edges := random.Perm(network.EdgeCount())[:5]
		for _, edge := range edges {
			g.reprice(network, edge, 1)
		}
		if round%2 == 0 {
			ok(s.Begin(astar.Query[int]{Starts: []int{0}, Goals: []int{1}}))
			if _, done, _ := s.Resume(ctx, 1); !done {
				interrupted++
			}
		} else if _, err := s.Search(endsAfter(1), 0, 1); err != nil {
			interrupted++
		}
		for _, edge := range edges {
			g.reprice(network, edge, 1000)
		}
		for _, edge := range edges {
			from, e, _ := network.Edge(edge)
			plain := must((&astar.Searcher[int]{Graph: g.oracle()}).Search(ctx, from, e.To))
			wantCheapest(t, g.oracle(), &s, from, e.To, plain.Cost)
		}
	}
	if interrupted == 0 {
		t.Error("no repair was interrupted")
	}
}
