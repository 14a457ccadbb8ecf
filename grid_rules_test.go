package astar_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/astar/astar"
)

func randomRules(random *rand.Rand) astar.Rules {
	period := 3 + random.IntN(9)
	return astar.Rules{Size: random.IntN(3), Cost: func(p point, cost float64) float64 {
		return cost + []float64{inf, 2.5, 0}[min((p.X*p.X+3*p.Y)%period, 2)]
	}}
}

func TestViews(t *testing.T) {
	g, start, goal := parse("S.G./..../....", astar.Eight)
	double := astar.Rules{Cost: func(_ point, c float64) float64 { return 2 * c }}
	view := must(must(must(g.With(double)).With(astar.Rules{Size: 2})).With(double))
	ok(g.SetCost(pt(3, 1), 3))
	if path := must(astar.Search(view, start, goal, nil)); path.Cost != 4+12 {
		t.Errorf("cost under stacked rules = %v, want 16", path.Cost)
	}
	if got := must(g.With(astar.Rules{})).Cost(start); got != 1 {
		t.Errorf("cost under no rules = %v, want 1", got)
	}
	wantError(t, errorOf(astar.Search(view, start, pt(3, 0), nil)), astar.ErrBlocked, "goal")
	wantError(t, errorOf(astar.Search(must(g.With(astar.Rules{Size: math.MaxInt})), start, goal, nil)), astar.ErrBlocked, "start")
	wantError(t, errorOf(g.With(astar.Rules{Size: -1})), nil, "Size")

	for _, bad := range []float64{0.5, math.NaN()} {
		for _, cell := range []point{start, pt(1, 0), goal} {
			view := must(g.With(astar.Rules{Cost: func(p point, c float64) float64 { return map[bool]float64{true: bad, false: c}[p == cell] }}))
			wantError(t, errorOf(astar.Search(view, start, goal, nil)), astar.ErrInvalidCost, cell.String(), "raise")
			wantError(t, errorOf(astar.Search(portals{view}, pt(1, 1), goal, nil)), astar.ErrInvalidCost)
			wantError(t, errorOf(view.Smooth([]point{cell})), astar.ErrInvalidCost)
		}
	}
}
