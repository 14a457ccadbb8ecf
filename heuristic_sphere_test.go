package astar_test

import (
	"crypto/sha256"
	"fmt"
	"math"
	"testing"

	"github.com/astar/astar"
)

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
