package astar_test

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/astar/astar"
)

// lineCost clips the segment against every cell in turn.
func (m model) lineCost(a, b point) (cost float64) {
	if m.cost(a) == inf || m.cost(b) == inf {
		return inf
	}
	d := b.Sub(a)
	var touched []point // at a corner only
	for _, p := range m.cells() {
		enter, leave := 0.0, 1.0
		for _, axis := range [][2]int{{p.X - a.X, d.X}, {p.Y - a.Y, d.Y}} {
			low, high := (float64(axis[0])-0.5)/float64(axis[1]), (float64(axis[0])+0.5)/float64(axis[1])
			enter, leave = max(enter, min(low, high)), min(leave, max(low, high))
		}
		if enter < leave && m.cost(p) == inf {
			return inf
		} else if enter < leave {
			cost += (leave - enter) * math.Hypot(float64(d.X), float64(d.Y)) * m.cost(p)
		} else if enter == leave {
			touched = append(touched, p)
		}
	}
	for _, p := range touched {
		across := p.Add(pt(-d.X/max(d.X, -d.X), d.Y/max(d.Y, -d.Y)))
		side := func(q point) int { return (q.X-a.X)*d.Y - (q.Y-a.Y)*d.X }
		if side(p) == -side(across) && !m.cornerOpen(p, across) {
			return inf
		}
	}
	return cost
}

func TestLinesAndSmoothing(t *testing.T) {
	for seed := range trials(400) {
		random := seeded(seed)
		m := randomModel(random, 11, 9, pick(random, allMoves), random.Float64()/3, pick(random, palettes))
		g, cells := m.grid(), m.cells()
		if seed%4 == 0 {
			rules := m.randomRules(random)
			rules.Size, rules.Radius = 0, 0
			g, m = must(g.With(rules)), m.under(rules)
		}
		routeCost := func(points []point) (total float64) {
			for i := 1; i < len(points); i++ {
				total += m.lineCost(points[i-1], points[i])
			}
			return total
		}
		for range 20 {
			a, b := pick(random, cells), pick(random, cells)
			if got, want := g.LineCost([]point{a, b}), m.lineCost(a, b); !near(got, want) || g.LineOfSight(a, b) != (want < inf) {
				t.Fatalf("%v, %v to %v: cost %v, want %v\n%s", m.moves, a, b, got, want, g.Draw(nil))
			}
			path, err := astar.Search(g, a, b, nil)
			if err != nil {
				continue
			}
			kept := slices.Clone(path.Nodes)
			route, before := must(g.Smooth(path.Nodes)), routeCost(kept)
			if route[0] != a || last(route) != b || routeCost(route) > before*(1+1e-10) || !slices.Equal(kept, path.Nodes) {
				t.Fatalf("%v at %v smooths to %v at %v", kept, before, route, routeCost(route))
			}
			for i := 2; i < len(route); i++ {
				if m.lineCost(route[i-2], route[i]) < routeCost(route[i-2:i+1])*(1-1e-10) {
					t.Fatalf("%v keeps %v for nothing", route, route[i-1])
				}
			}
			if turns := astar.TurningPoints(kept); !near(routeCost(turns), before) {
				t.Fatalf("the turns %v do not retrace %v", turns, kept)
			}
		}
	}
}

func TestSmoothEdgeCases(t *testing.T) {
	g, start, goal := parse("S#G", astar.Eight)
	wantError(t, errorOf(g.Smooth([]point{start, goal})), astar.ErrBlocked, "(0,0)", "(2,0)")
	wantError(t, errorOf(g.Smooth([]point{start, pt(0, 1)})), astar.ErrOutOfBounds, "(0,1)")
	if route := must(g.Smooth(nil)); route != nil {
		t.Errorf("no path smooths to %v", route)
	}
	long := must(astar.NewGrid(50_000, 2, astar.Four))
	if route := must(long.Smooth(must(astar.Search(long, pt(0, 0), pt(49_999, 1), nil)).Nodes)); len(route) != 2 {
		t.Errorf("a long open path keeps %d points", len(route))
	}
}

func TestTurningPoints(t *testing.T) {
	path := []point{pt(0, 0), pt(1, 0), pt(1, 0), pt(2, 0), pt(5, 0), pt(8, 0), pt(9, 0), pt(8, 0), pt(9, 1), pt(10, 2)}
	if diff := cmp.Diff([]point{pt(0, 0), pt(2, 0), pt(5, 0), pt(8, 0), pt(9, 0), pt(8, 0), pt(10, 2)}, astar.TurningPoints(path)); diff != "" {
		t.Error(diff)
	}
}

func TestSmoothingKeepsAWaypoint(t *testing.T) {
	for _, rows := range orientations("S...../.#..../.....G") {
		for _, moves := range allMoves {
			m, marks := modelOf(rows, moves, 1)
			g := m.grid()
			if route := must(g.Smooth(must(astar.Search(g, marks['S'], marks['G'], nil)).Nodes)); len(route) < 3 {
				t.Errorf("%v: %v clips the wall", moves, route)
			}
		}
	}
}
