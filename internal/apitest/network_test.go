package apitest

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestNetworkUnderEdits(t *testing.T) {
	t.Parallel()
	var searcher astar.Searcher[int]
	for seed := range trials(300) {
		random := seeded(seed)
		g := oracle.RandomLists(random)
		network := g.Network()
		landmarks := must(network.Landmarks(ctx, astar.LandmarkOptions{}))
		metric := astar.MetricOver(astar.Euclidean, func(n int) (x, y float32) { return float32(n), 0 })
		before := g.Network()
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
			fell, original := false, oracle.EdgesFunc[int](func(n int) []astar.Edge[int] { return before.AppendEdges(nil, n) })
			for from, edges := range g {
				for _, e := range edges {
					fell = fell || e.To != from && e.Cost < original.Sum([]int{from, e.To})
				}
			}
			if landmarks.Stale() != fell {
				t.Fatalf("seed %d: Stale = %v, want %v", seed, !fell, fell)
			}
			listsSubject(g, network, landmarks, metric).checkRandomQuery(t, random, &searcher)
			listsSubject(g, astar.GraphFunc[int](network.AppendEdges), landmarks).checkRandomQuery(t, random, &searcher)
			listsSubject(g, network).checkRandomField(t, random, &searcher)
		}
	}
}

func TestNetworkRefusesBadEdits(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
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

func TestRoadsAreFollowed(t *testing.T) {
	t.Parallel()
	s := astar.Searcher[point]{Graph: streetPlan(8, 10)}
	fast := must(s.Search(ctx, pt(0, 5), pt(75, 80)))
	s.Plain = true
	if slow := must(s.Search(ctx, pt(0, 5), pt(75, 80))); fast.Cost != slow.Cost || fast.Expanded > slow.Expanded/8 {
		t.Errorf("cost %v after %d expansions; Plain, %v after %d", fast.Cost, fast.Expanded, slow.Cost, slow.Expanded)
	}
}

func TestGoalOnAnIslandNeedsNoFlood(t *testing.T) {
	t.Parallel()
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

func TestRoadCases(t *testing.T) {
	t.Parallel()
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
