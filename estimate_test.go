package astar_test

import (
	"slices"
	"testing"

	"github.com/astar/astar"
)

type wrappedGrid struct{ *astar.Grid }

type wrappedNetwork struct{ *astar.Network[point] }

func TestMetricOnAWrappedGrid(t *testing.T) {
	m := randomModel(seeded(0), 10, 10, astar.Eight, 0, []float64{0.1})
	for x := 1; x <= 8; x++ {
		m.costs[0][x] = 0.5
	}
	g, want, octile := m.grid(), m.oracle().distances(pt(0, 0))[pt(9, 0)], astar.Octile
	for _, h := range []astar.Heuristic[point]{astar.Octile, &octile, astar.Manhattan, inPixels} {
		embedded := wantCheapest(t, m.oracle(), &astar.Searcher[point]{Graph: wrappedGrid{g}, Heuristic: h}, pt(0, 0), pt(9, 0), want)
		unaided := wantCheapest(t, m.oracle(), &astar.Searcher[point]{Graph: m.oracle(), Heuristic: h, MaxCost: 1}, pt(0, 0), pt(9, 0), want)
		if embedded.Expanded > unaided.Expanded/2 {
			t.Errorf("%v: %d expansions from the grid's scale, %d without", h, embedded.Expanded, unaided.Expanded)
		}
	}
	wantError(t, errorOf(astar.Search(g, pt(0, 0), pt(9, 0), (*astar.Metric)(nil))), nil, "nil")
}

func TestMetricInOtherUnitsOnAWrappedNetwork(t *testing.T) {
	network, random := streetPlan(20, 1), seeded(1)
	metres := astar.MetricOver(astar.Euclidean, func(p point) (x, y int) { return 900 * p.X, 900 * p.Y })
	own, scaled := astar.GraphFunc[point](network.AppendEdges), must(network.Scaled(metres))
	var expanded [3]int
	for range 50 {
		a, b := pt(random.IntN(21), random.IntN(21)), pt(random.IntN(21), random.IntN(21))
		ok(network.SetEdgeCost(random.IntN(network.EdgeCount()), 55))
		want := must(astar.Search(network, a, b, nil)).Cost
		for i, s := range []*astar.Searcher[point]{{Graph: own, Heuristic: metres}, {Graph: own, Heuristic: scaled}, {Graph: wrappedNetwork{network}, Heuristic: metres}} {
			path := must(s.Search(ctx, a, b))
			if expanded[i] += path.Expanded; path.Cost != want || scaled.Estimate(a, b) > want {
				t.Fatalf("searcher %d, %v to %v: cost %v, want %v", i, a, b, path.Cost, want)
			}
		}
	}
	if expanded[1] > expanded[0]/2 || expanded[2] != expanded[1] {
		t.Errorf("expansions dropped, scaled and embedded: %v", expanded)
	}
	wantError(t, (&astar.Searcher[point]{Graph: own, Heuristic: metres}).CheckHeuristic(ctx, pt(0, 0), pt(3, 3)), astar.ErrOverestimate, "dropped")
	ok((&astar.Searcher[point]{Graph: own, Heuristic: scaled}).CheckHeuristic(ctx, pt(0, 0), pt(3, 3)))
	wantError(t, errorOf(network.Scaled(negated{})), nil, "negated")
	wantError(t, errorOf(network.Scaled(astar.MetricOver[point, int](astar.Octile, nil))), astar.ErrInvalidCost)
}

func TestWrapperWithAShortcutOfItsOwn(t *testing.T) {
	g := must(astar.NewGrid(30, 2, astar.Four))
	ok(g.SetEdge(pt(5, 1), pt(28, 1), 0))
	for _, h := range []astar.Heuristic[point]{g, astar.Manhattan} {
		if path := must(astar.Search(portals{g}, pt(0, 1), pt(29, 1), h)); path.Cost != 2.5 {
			t.Errorf("%T: cost %v, want 2.5", h, path.Cost)
		}
		// The grid's own portal is no evidence against its metric.
		if path := must(astar.Search(wrappedGrid{g}, pt(0, 1), pt(29, 1), h)); path.Cost != 6 || path.Expanded != 7 {
			t.Errorf("%T: cost %v after %d expansions, want 6 after 7", h, path.Cost, path.Expanded)
		}
	}
}

func TestCrowdsOfGoals(t *testing.T) {
	m := randomModel(seeded(1), 120, 120, astar.Eight, 0.1, []float64{1})
	start := m.openCells()[0]
	goals := slices.DeleteFunc(m.openCells(), func(p point) bool { return p.X < 90 || p.Y > 40 })
	truth, want := m.oracle().distances(start), inf
	for _, goal := range goals {
		want = min(want, costIn(truth, goal))
	}
	q := astar.Query[point]{Starts: []point{start}, Goals: goals}
	for name, s := range engines(m) {
		guided := must(s.Find(ctx, q))
		s.Heuristic, s.Plain = astar.Zero, true
		blind := must(s.Find(ctx, q))
		calls := 0
		s.Heuristic = astar.HeuristicFunc[point](func(a, b point) float64 {
			calls++
			return astar.Octile.Estimate(a, b)
		})
		own := must(s.Find(ctx, q))
		if !near(guided.Cost, want) || !near(own.Cost, want) || guided.Expanded > blind.Expanded/3 || calls > 3*blind.Expanded {
			t.Errorf("%s: costs %v and %v, want %v; %d expansions against %d; %d calls", name, guided.Cost, own.Cost, want, guided.Expanded, blind.Expanded, calls)
		}
	}
	// An endless graph gets its guidance in the end.
	plane := astar.GraphFunc[point](func(dst []astar.Edge[point], p point) []astar.Edge[point] {
		return append(dst, astar.Edge[point]{To: p.Add(pt(1, 0)), Cost: 1}, astar.Edge[point]{To: p.Add(pt(0, 1)), Cost: 1})
	})
	s := astar.Searcher[point]{Graph: plane, Heuristic: astar.HeuristicFunc[point](astar.Manhattan.Estimate)}
	if path := must(s.Find(ctx, astar.Query[point]{Starts: []point{pt(-7000, 0)}, Goals: goals[:300]})); path.Cost < 7090 || path.Expanded > 8000 {
		t.Errorf("cost %v after %d expansions", path.Cost, path.Expanded)
	}
}
