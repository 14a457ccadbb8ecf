package apitest

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/astar/astar"
)

func TestMetrics(t *testing.T) {
	for m, want := range map[astar.Metric]float64{
		astar.Zero: 0, astar.Manhattan: 7, astar.Euclidean: 5, astar.Chebyshev: 4, astar.Octile: 1 + 3*math.Sqrt2,
	} {
		if got := m.Estimate(pt(1, 2), pt(-2, 6)); !near(got, want) {
			t.Errorf("%v = %v, want %v", m, got, want)
		}
		narrow := astar.MetricOver(m, func(p point) (x, y uint8) { return uint8(p.X), uint8(p.Y) })
		if got := narrow.Estimate(pt(0, 255), pt(4, 252)); !near(got, want) {
			t.Errorf("%v over uint8 = %v, want %v", m, got, want)
		}
		for _, scale := range []float64{1e-200, 0.5, 1e200} {
			h := astar.MetricOver(m, func(p point) (x, y float64) { return float64(p.X) * scale, float64(p.Y) * scale })
			if got := h.Estimate(pt(0, 0), pt(3, 4)); !near(got, want*scale) {
				t.Errorf("%v at scale %v = %v, want %v", m, scale, got, want*scale)
			}
		}
	}
	got := fmt.Sprint(astar.Octile, astar.Metric(9), astar.EightSqueeze|astar.UnitDiagonals, astar.Moves(0))
	if want := "Octile Metric(9) EightSqueeze|UnitDiagonals Moves(0)"; got != want {
		t.Errorf("names %q, want %q", got, want)
	}
}

// The scale is the largest safe one if some single step is estimated exactly.
func TestGridScalesMetricsTightly(t *testing.T) {
	for _, moves := range allMoves {
		m := randomModel(seeded(0), 2, 2, moves, 0, []float64{0.25})
		for _, metric := range metrics[1:] {
			tightest := 0.0
			for _, e := range m.edges(pt(0, 0)) {
				s := astar.Searcher[point]{Graph: m.grid(), Heuristic: metric, Trace: func(step astar.Step[point]) {
					tightest = max(tightest, step.H/e.Cost)
				}}
				must(s.Search(ctx, pt(0, 0), e.To))
			}
			if !near(tightest, 1) {
				t.Errorf("%v on %v reaches %v of the true cost, want 1", metric, moves, tightest)
			}
		}
	}
}

var onEarth = astar.GreatCircle(func(p [2]float64) (lat, lon float64) { return p[0], p[1] })

func TestGreatCircle(t *testing.T) {
	const radius = 6_371_000
	random, hash := seeded(1), sha256.New()
	somewhere := func() [2]float64 {
		return [2]float64{pick(random, []float64{90, -90, 0, float64(180*random.Float64()) - 90, float64(180*random.Float64()) - 90}), float64(1000*random.Float64()) - 500}
	}
	for range 2000 {
		a, b := somewhere(), somewhere()
		switch random.IntN(4) {
		case 0:
			b = [2]float64{a[0] * 0.999999, a[1] + 1e-5}
		case 1:
			b = [2]float64{-a[0], a[1] + 180}
		}
		sinA, cosA := math.Sincos(a[0] * math.Pi / 180)
		sinB, cosB := math.Sincos(b[0] * math.Pi / 180)
		sinTurn, cosTurn := math.Sincos((b[1] - a[1]) * math.Pi / 180)
		want := radius * math.Atan2(math.Hypot(cosB*sinTurn, cosA*sinB-sinA*cosB*cosTurn), sinA*sinB+cosA*cosB*cosTurn)
		got := onEarth.Estimate(a, b)
		if fmt.Fprintf(hash, "%x", got); !(math.Abs(got-want) < 1e-7) {
			t.Fatalf("%v to %v is %v m, want %v", a, b, got, want)
		}
	}
	if got := fmt.Sprintf("%.8x", hash.Sum(nil)); got != "df91551d49ed6744" {
		t.Errorf("the digest of the distances is %s", got)
	}
}

func TestGreatCircleGuidesAnywhere(t *testing.T) {
	var expanded []int
	for _, lon := range []float64{10, 179.99} {
		var network astar.Network[[2]float64]
		at := func(x, y int) [2]float64 {
			return [2]float64{50 + float64(y)/1000, math.Remainder(lon+float64(x)/1000, 360)}
		}
		for i := range 900 {
			for _, next := range [][2]float64{at(i%30+1, i/30), at(i%30, i/30+1)} {
				ok(network.AddTwoWay(at(i%30, i/30), next, onEarth.Estimate(at(i%30, i/30), next)))
			}
		}
		want := must(astar.Search(&network, at(2, 15), at(28, 15), nil)).Cost
		for _, g := range []astar.Graph[[2]float64]{&network, astar.GraphFunc[[2]float64](network.AppendEdges)} {
			path := must(astar.Search(g, at(2, 15), at(28, 15), onEarth))
			if expanded = append(expanded, path.Expanded); !near(path.Cost, want) || path.Expanded > 30 {
				t.Errorf("longitude %v: cost %v, want %v; expansions %v", lon, path.Cost, want, expanded)
			}
		}
		ok(network.AddEdge(at(0, 0), [2]float64{91, 0}, 1))
		wantError(t, errorOf(astar.Search(&network, at(2, 15), at(28, 15), onEarth)), astar.ErrInvalidCost, "latitude 91")
		wantError(t, errorOf(astar.Search(astar.GraphFunc[[2]float64](network.AppendEdges), at(2, 15), [2]float64{91, 0}, onEarth)), astar.ErrInvalidCost, "latitude 91")
	}
	if h := astar.GreatCircle[int](nil).Estimate(1, 2); !math.IsNaN(h) {
		t.Errorf("with no positions the estimate is %v", h)
	}
}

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

func TestCheckHeuristic(t *testing.T) {
	verdicts := map[error]int{}
	for seed := range trials(600) {
		random := seeded(seed)
		g := randomLists(random)
		for _, edges := range g {
			for i := range edges {
				edges[i].Cost = map[bool]float64{true: 100, false: edges[i].Cost}[edges[i].Cost > 100 && edges[i].Cost < inf] // so that the least cost is more than rounding
			}
		}
		start, goal := random.IntN(len(g)), random.IntN(len(g))
		truth, estimates := g.oracle().reversed(g.nodes()).distances(goal), make([]float64, len(g))
		for n := range g {
			estimates[n] = costIn(truth, n)
		}
		culprit := random.IntN(len(g))
		estimates[culprit] = pick(random, []float64{0, 1e7})

		var want error
		for n := range g.oracle().distances(start) {
			for _, e := range g[n] {
				if bound := e.Cost + estimates[e.To]; want == nil && estimates[n] > bound*(1+1e-13) {
					want = astar.ErrInconsistent
				}
			}
			if estimates[n] > costIn(truth, n) {
				want = astar.ErrOverestimate
				break
			}
		}
		s := astar.Searcher[int]{Graph: g.oracle(), Heuristic: astar.HeuristicFunc[int](func(n, _ int) float64 { return estimates[n] })}
		if err := s.CheckHeuristic(ctx, start, goal); want != nil {
			wantError(t, err, want, fmt.Sprintf("at %d", culprit))
		} else if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		verdicts[want]++
	}
	if len(verdicts) != 3 {
		t.Errorf("not every verdict was tried: %v", verdicts)
	}

	s := astar.Searcher[int]{Graph: endless, MaxNodes: 100}
	wantError(t, s.CheckHeuristic(ctx, 0, 5), astar.ErrLimit)
	s = astar.Searcher[int]{Graph: lists{nil}.network(), Heuristic: astar.HeuristicFunc[int](func(n, _ int) float64 { return math.NaN() })}
	wantError(t, s.CheckHeuristic(ctx, 0, 0), astar.ErrInvalidCost)

	grid, start, goal := parse("S../..G", astar.Eight)
	own := astar.Searcher[point]{Graph: astar.GraphFunc[point](grid.AppendEdges), Heuristic: astar.Manhattan}
	scaled := astar.Searcher[point]{Graph: grid, Heuristic: astar.Manhattan}
	if a, b := own.CheckHeuristic(ctx, start, goal), scaled.CheckHeuristic(ctx, start, goal); !errors.Is(a, astar.ErrOverestimate) || b != nil {
		t.Errorf("Manhattan with diagonals: %v unscaled, %v scaled", a, b)
	}
}

// wantConsistent checks every estimate against every edge, which with zero at
// the goal also proves that none overestimates.
func wantConsistent[N comparable](t *testing.T, oracle edgesFunc[N], nodes []N, h astar.Heuristic[N]) {
	t.Helper()
	for _, goal := range nodes {
		if h.Estimate(goal, goal) != 0 {
			t.Fatalf("the estimate at the goal %v is %v", goal, h.Estimate(goal, goal))
		}
		for _, n := range nodes {
			for _, e := range oracle(n) {
				if here, bound := h.Estimate(n, goal), e.Cost+h.Estimate(e.To, goal); here > bound && !near(here, bound) && costIn(oracle.distances(e.To), goal) < inf {
					t.Fatalf("to %v, the estimate is %v at %v but %v by way of %v", goal, here, n, bound, e.To)
				}
			}
		}
	}
}

func TestLandmarksAreConsistent(t *testing.T) {
	for seed := range trials(150) {
		random := seeded(seed)
		g := randomLists(random)
		for _, edges := range g {
			if len(edges) > 0 && random.IntN(10) == 0 {
				edges[0].Cost = pick(random, []float64{1e-300, 1e18, 1e300})
			}
		}
		wantConsistent(t, g.oracle(), g.nodes(), must(g.network().Landmarks(ctx, astar.LandmarkOptions{})))

		m := randomModel(random, 7, 6, pick(random, allMoves), random.Float64()*0.6, pick(random, palettes))
		grid := m.grid()
		landmarks := must(grid.Landmarks(ctx, astar.LandmarkOptions{Count: 3}))
		wantConsistent(t, m.oracle(), m.openCells(), landmarks)
		for _, p := range append(m.cells(), pt(-5, 0)) {
			if landmarks.Estimate(p, pt(3, 3)) < grid.Estimate(p, pt(3, 3)) {
				t.Fatalf("seed %d: weaker than the metric at %v", seed, p)
			}
		}
	}
}

func TestLandmarksHelpUntilACostFalls(t *testing.T) {
	g := maze.grid()
	landmarks := must(g.Landmarks(ctx, astar.LandmarkOptions{}))
	s := astar.Searcher[point]{Graph: g, Heuristic: landmarks, Plain: true}
	blind := must((&astar.Searcher[point]{Graph: g, Plain: true}).Search(ctx, mazeStart, mazeEnd))

	ok(g.SetCost(pt(1, 1), 9))
	guided := must(s.Search(ctx, mazeStart, mazeEnd))
	if landmarks.Stale() || guided.Expanded >= blind.Expanded || landmarks.Estimate(mazeStart, mazeEnd) < 0.9*mazeCost {
		t.Errorf("after a rise: stale %v, %d expansions against %d", landmarks.Stale(), guided.Expanded, blind.Expanded)
	}
	ok(g.SetCost(pt(2, 2), 1))
	if !landmarks.Stale() || landmarks.Estimate(mazeStart, mazeEnd) != g.Estimate(mazeStart, mazeEnd) {
		t.Error("the landmarks did not fall back when a wall opened")
	}
}

func TestLandmarksOfAnotherGraph(t *testing.T) {
	landmarks := must(maze.grid().Landmarks(ctx, astar.LandmarkOptions{Count: 1}))
	for _, g := range []astar.Graph[point]{maze.grid(), portals{maze.grid()}, engines(maze)["network"].Graph} {
		wantError(t, errorOf(astar.Search(g, mazeStart, mazeEnd, landmarks)), nil, "another graph")
	}
}

func TestLandmarkPreparation(t *testing.T) {
	g := randomModel(seeded(1), 30, 30, astar.Eight, 0.2, []float64{1, 3}).grid()
	estimates := func(cores int) (values []float64) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		calls, goal := 0, 0
		landmarks := must(g.Landmarks(ctx, astar.LandmarkOptions{Progress: func(done, total int) {
			if calls, goal = calls+1, total; done != calls {
				t.Errorf("progress %d on call %d", done, calls)
			}
		}}))
		if calls == 0 || calls != goal {
			t.Errorf("progress ended at %d of %d", calls, goal)
		}
		for i := range 900 {
			values = append(values, landmarks.Estimate(pt(i%30, i/30), pt(15, 15)))
		}
		return values
	}
	if !slices.Equal(estimates(1), estimates(5)) {
		t.Error("the landmarks depend on the number of cores")
	}

	for _, stopAt := range []int{0, 1, 14} {
		cancelled, cancel := context.WithCancel(ctx)
		if stopAt == 0 {
			cancel()
		}
		wantError(t, errorOf(g.Landmarks(cancelled, astar.LandmarkOptions{Progress: func(done, _ int) {
			if done == stopAt {
				cancel()
			}
		}})), context.Canceled)
		cancel()
	}
	var none context.Context
	wantError(t, errorOf(g.Landmarks(none, astar.LandmarkOptions{})), nil, "context")
	for _, count := range []int{-1, 65} {
		wantError(t, errorOf(new(astar.Network[int]).Landmarks(ctx, astar.LandmarkOptions{Count: count})), nil, "Count")
	}
	if h := must(new(astar.Network[int]).Landmarks(ctx, astar.LandmarkOptions{})).Estimate(1, 2); h != 0 {
		t.Errorf("the estimate on an empty network is %v", h)
	}
}

// Landmarks know that a start in another region is hopeless, but it may be closest.
func TestLandmarksHideNothingFromClosest(t *testing.T) {
	g, start, goal := parse("S...G#.", astar.Four)
	islander := pt(6, 0)
	barred := must(g.With(astar.Rules{Cost: func(p point, cost float64) float64 { return max(cost, map[int]float64{2: inf}[p.X]) }}))
	for _, s := range []*astar.Searcher[point]{{Graph: barred}, {Graph: g, MaxCost: 1}} {
		s.Heuristic, s.Closest = must(g.Landmarks(ctx, astar.LandmarkOptions{})), true
		path, err := s.Find(ctx, astar.Query[point]{Starts: []point{start, islander}, Goals: []point{goal}})
		if err == nil || !slices.Equal(path.Nodes, []point{islander}) {
			t.Errorf("got %v, %v; want to stay at %v", path.Nodes, err, islander)
		}
	}
}

func TestLandmarksComeBackWithTheCost(t *testing.T) {
	g := must(astar.NewGrid(9, 9, astar.Eight))
	ok(g.SetEdge(pt(7, 7), pt(7, 8), 4))
	landmarks := must(g.Landmarks(ctx, astar.LandmarkOptions{Count: 1}))
	a, b, far := pt(3, 3), pt(4, 3), pt(8, 0)
	for i, step := range []struct {
		edit  func() error
		stale bool
	}{
		{func() error { return g.SetCost(a, inf) }, false}, {func() error { return g.SetCost(a, 3) }, false},
		{func() error { return g.SetCost(a, 0.5) }, true}, {func() error { return g.SetCost(a, 1) }, false},
		{func() error { return g.SetEdge(a, b, inf) }, false}, {func() error { return g.SetEdge(a, b, 1) }, false},
		{func() error { return g.SetEdge(a, b, 0.9) }, true}, {func() error { return g.ClearEdge(a, b) }, false},
		{func() error { return g.SetEdge(a, far, 50) }, true}, {func() error { return g.SetEdge(a, far, inf) }, false},
		{func() error { return g.ClearEdge(pt(7, 7), pt(7, 8)) }, true}, {func() error { return g.SetEdge(pt(7, 7), pt(7, 8), 5) }, false},
	} {
		if ok(step.edit()); landmarks.Stale() != step.stale {
			t.Fatalf("after edit %d, Stale = %v", i, !step.stale)
		}
	}
}

func TestLandmarksGuideAcrossTolls(t *testing.T) {
	for _, toll := range []float64{1e9, 1e12} {
		network := streetPlan(40, 1)
		for y := range 41 {
			ok(network.SetCost(pt(20, y), pt(21, y), toll))
			ok(network.SetCost(pt(21, y), pt(20, y), toll))
		}
		landmarks := must(network.Landmarks(ctx, astar.LandmarkOptions{}))
		for _, goal := range []point{pt(18, 20), pt(38, 20)} {
			blind, guided := must(astar.Search(network, pt(2, 20), goal, nil)), must(astar.Search(network, pt(2, 20), goal, landmarks))
			if guided.Cost != blind.Cost || guided.Expanded > blind.Expanded/4 {
				t.Errorf("toll %v, to %v: %d expansions against %d", toll, goal, guided.Expanded, blind.Expanded)
			}
		}
	}
}
