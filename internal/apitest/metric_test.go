package apitest

import (
	"crypto/sha256"
	"fmt"
	"math"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestMetrics(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
	for _, moves := range oracle.SquareMoves {
		m := oracle.RandomModel(seeded(0), 2, 2, moves, 0, []float64{0.25})
		for _, metric := range metrics[1:] {
			tightest := 0.0
			for _, e := range m.Edges(pt(0, 0)) {
				s := astar.Searcher[point]{Graph: m.Grid(), Heuristic: metric, Trace: func(step astar.Step[point]) {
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
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
	m := oracle.RandomModel(seeded(0), 10, 10, astar.Eight, 0, []float64{0.1})
	for x := 1; x <= 8; x++ {
		m.Costs[0][x] = 0.5
	}
	g, want, octile := m.Grid(), m.Oracle().Distances(pt(0, 0))[pt(9, 0)], astar.Octile
	for _, h := range []astar.Heuristic[point]{astar.Octile, &octile, astar.Manhattan, inPixels} {
		embedded := wantCheapest(t, m.Oracle(), &astar.Searcher[point]{Graph: wrappedGrid{g}, Heuristic: h}, pt(0, 0), pt(9, 0), want)
		unaided := wantCheapest(t, m.Oracle(), &astar.Searcher[point]{Graph: m.Oracle(), Heuristic: h, MaxCost: 1}, pt(0, 0), pt(9, 0), want)
		if embedded.Expanded > unaided.Expanded/2 {
			t.Errorf("%v: %d expansions from the grid's scale, %d without", h, embedded.Expanded, unaided.Expanded)
		}
	}
	wantError(t, errorOf(astar.Search(g, pt(0, 0), pt(9, 0), (*astar.Metric)(nil))), nil, "nil")
}

func TestMetricInOtherUnitsOnAWrappedNetwork(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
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
