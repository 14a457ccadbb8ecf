package apitest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func centre(p point) vec { return vec{X: float64(p.X) + 0.5, Y: float64(p.Y) + 0.5} }

func TestAnyAngleIsTheShortest(t *testing.T) {
	t.Parallel()
	for seed := range trials(250) {
		random := seeded(seed)
		size, cost := pick(random, []int{0, 0, 0, 2, 3}), pick(random, []float64{1, 1, 0.3})
		walls := random.Float64() / 2.5 / float64(1+size*size)
		m := oracle.RandomModel(random, 2+size+random.IntN(8), 2+size+random.IntN(7), pick(random, oracle.SquareMoves), walls, []float64{cost})
		g := m.Grid()
		view, p := must(g.With(astar.Rules{Size: size})), oracle.Plane{Model: m, Size: float64(size)}
		for range 12 {
			if random.IntN(3) == 0 {
				m.Set(g, pick(random, m.Cells()), pick(random, []float64{cost, inf}))
			}
			from, to := m.RandomVec(random), m.RandomVec(random)
			path, err := view.AnyAngle(ctx, from, to)
			fail := func(want ...any) {
				t.Fatalf("seed %d, %v, Size %d, %v to %v: %v, %v; want %v\n%s", seed, m.Moves, size, from, to, path, err, want, g.Draw(nil))
			}
			if !p.Clear(from, from) || !p.Clear(to, to) {
				if !errors.Is(err, astar.ErrBlocked) {
					fail(astar.ErrBlocked)
				}
				continue
			}
			want := p.Shortest(from, to)
			if want == inf != (err == astar.ErrNoPath) || err == nil && (!near(path.Cost+1, cost*want+1) || path.Nodes[0] != from || last(path.Nodes) != to) {
				fail(cost * want)
			}
			for i := 1; i < len(path.Nodes); i++ {
				if a, b := path.Nodes[i-1], path.Nodes[i]; a == b || !p.Clear(a, b) {
					fail("clear legs")
				}
			}
		}
	}
}

// The maps span many tiles, and what is remembered of them is edited, outgrown and shared.
func TestAnyAngleDoesNotDependOnWhatItRemembers(t *testing.T) {
	t.Parallel()
	for seed := range trials(20) {
		random := seeded(seed)
		m := oracle.RandomModel(random, 40+random.IntN(100), 70, pick(random, oracle.SquareMoves), pick(random, []float64{0.002, 0.03, 0.2}), []float64{1})
		g, rules := m.Grid(), astar.Rules{Size: 1 + seed%3/2}
		view := must(g.With(rules))
		for range 12 {
			from, to := centre(pick(random, m.Cells())), centre(pick(random, m.Cells()))
			old, _ := view.AnyAngle(ctx, from, to)
			if len(old.Nodes) > 1 { // an edit on the route, or beside it
				a, b := old.Nodes[(len(old.Nodes)-1)/2], old.Nodes[(len(old.Nodes)+1)/2]
				m.Set(g, pt(int((a.X+b.X)/2-0.01), int((a.Y+b.Y)/2-0.01)), pick(random, []float64{1, inf, inf}))
			}
			m.Set(g, pick(random, m.Cells()), inf)
			want := fmt.Sprint(must(m.Grid().With(rules)).AnyAngle(ctx, from, to))
			var group sync.WaitGroup
			for range 2 {
				group.Add(1)
				go func() {
					defer group.Done()
					path, err := view.AnyAngle(ctx, from, to)
					back, _ := view.AnyAngle(ctx, to, from)
					if got := fmt.Sprint(path, err); got != want || !near(back.Cost, path.Cost) {
						t.Errorf("seed %d: %s, and back for %v; want %s", seed, got, back.Cost, want)
					}
				}()
			}
			group.Wait()
		}
	}
}

func TestAnyAngleOnAnyGrid(t *testing.T) {
	t.Parallel()
	for seed := range trials(500) {
		random := seeded(seed)
		m := oracle.RandomModel(random, 12, 10, pick(random, oracle.EveryMoves), random.Float64()/8, pick(random, palettes[:6]))
		g, rules := m.Grid(), m.RandomRules(random)
		for range seed % 3 * 4 {
			m.LinkAtRandom(random, g)
		}
		view := must(g.With(rules))
		ground := m.Under(astar.Rules{Cost: rules.Cost})
		overlaps := func(a, b vec) bool {
			p := oracle.Plane{Model: ground, Size: float64(rules.Size * min(rules.Size/2, 1))}
			for i := 0.0; rules.Radius > 0 && i <= 64; i++ {
				x, y := a.X+(b.X-a.X)*i/64-0.5, a.Y+(b.Y-a.Y)*i/64-0.5
				for _, cell := range m.Covered(pt(int(x+0.5), int(y+0.5)), astar.Rules{Radius: rules.Radius + 1}) {
					if ground.Cost(cell) == inf && m.GapTo(cell, x, y) < rules.Radius-1e-9 {
						return true
					}
				}
			}
			return !p.Clear(a, b)
		}
		for i := range 10 {
			a, b := pick(random, m.Cells()), pick(random, m.Cells())
			from, to := centre(a), centre(b)
			if i%2 == 1 {
				from, to = m.RandomVec(random), m.RandomVec(random)
			}
			route, err := view.AnyAngle(ctx, from, to)
			fail := func(why ...any) {
				t.Fatalf("seed %d, %v, %+v, %v to %v: %v, %v; %v\n%s", seed, m.Moves, rules, from, to, route, err, why, g.Draw(nil))
			}
			allowance := 1.08 // as the first leg may have to cross a border at a vertex
			if m.Hex() || rules.Radius > 0 {
				allowance = 1 + 1e-12
			}
			cutsCorners := rules.Size > 1 && m.CutsCorners()
			if path, searchErr := astar.Search(view, a, b, nil); i%2 == 0 && searchErr == nil && !cutsCorners {
				if smooth := view.LineCost(must(view.Smooth(path.Nodes))); err != nil || route.Cost > smooth*allowance {
					fail("Smooth costs", smooth)
				}
			}
			if err != nil && !errors.Is(err, astar.ErrBlocked) && err != astar.ErrNoPath || err == nil && (route.Nodes[0] != from || last(route.Nodes) != to) {
				fail("wrong error or ends")
			}
			for j := 1; j < len(route.Nodes) && !m.Hex(); j++ {
				a, b := route.Nodes[j-1], route.Nodes[j]
				_, byEdge := m.Links[[2]point{pt(int(a.X), int(a.Y)), pt(int(b.X), int(b.Y))}]
				if !byEdge && overlaps(a, b) {
					fail("overlaps a wall from", a)
				}
			}
			if blocked := !m.Hex() && (overlaps(from, from) || overlaps(to, to)); blocked && !errors.Is(err, astar.ErrBlocked) {
				fail("an end is in a wall")
			}
		}
	}
}

func TestAnyAngleCases(t *testing.T) {
	t.Parallel()
	g, start, goal := parse("S.../.#../...G", astar.Eight)
	if path := must(g.AnyAngle(ctx, centre(start), centre(goal))); fmt.Sprintf("%v %.3f", path.Nodes, path.Cost) != "[{0.5 0.5} {2 1} {3.5 2.5}] 3.702" {
		t.Errorf("the route is %v", path)
	}
	inside := centre(start)
	for _, bad := range []vec{{X: math.NaN(), Y: 1}, {X: -0.1, Y: 1}, {X: 1, Y: 3.1}, {X: inf, Y: 0}} {
		wantError(t, errorOf(g.AnyAngle(ctx, inside, bad)), astar.ErrOutOfBounds, "goal", fmt.Sprint(bad))
	}
	wantError(t, errorOf(g.AnyAngle(ctx, vec{X: 1.2, Y: 1.9}, inside)), astar.ErrBlocked, "start {1.2 1.9}")
	wantError(t, errorOf(g.AnyAngle(endsAfter(0), inside, centre(goal))), context.DeadlineExceeded)
	wantError(t, errorOf((*astar.Grid)(nil).AnyAngle(ctx, inside, inside)), nil, "nil")
	lowers := must(g.With(astar.Rules{Cost: func(point, float64) float64 { return 0 }}))
	wantError(t, errorOf(lowers.AnyAngle(ctx, inside, centre(goal))), astar.ErrInvalidCost, "rule")

	// Off even ground, the ends are still joined up straight.
	ok(g.SetCost(pt(0, 2), 5))
	if path := must(g.AnyAngle(ctx, vec{X: 0.2, Y: 0.1}, vec{X: 3.9, Y: 0.8})); len(path.Nodes) != 2 || !near(path.Cost, math.Hypot(3.7, 0.7)) {
		t.Errorf("the route is %v", path)
	}
	ok(g.SetEdge(pt(2, 0), pt(3, 0), inf))
	if path := must(g.AnyAngle(ctx, vec{X: 2.9, Y: 0.2}, vec{X: 3.1, Y: 0.2})); path.Cost < 1 {
		t.Errorf("the route %v crosses a ledge", path)
	}

	hair := math.Nextafter(1, 0)
	pinch, _, _ := parse("S#/#G", astar.Eight)
	fenced, _, _ := parse("SG", astar.Eight)
	ok(fenced.SetEdge(pt(0, 0), pt(1, 0), inf))
	must(pinch.AnyAngle(ctx, vec{X: hair, Y: hair}, inside))
	wantError(t, errorOf(pinch.AnyAngle(ctx, vec{X: hair, Y: hair}, vec{X: 1.5, Y: 1.5})), astar.ErrNoPath)
	wantError(t, errorOf(fenced.AnyAngle(ctx, vec{X: hair, Y: 0.5}, vec{X: 1.5, Y: 0.5})), astar.ErrNoPath)

	large := must(astar.NewGrid(300, 300, astar.Eight))
	for y := range 300 {
		ok(large.SetCost(pt(150, y), inf))
	}
	wantError(t, errorOf(large.AnyAngle(ctx, inside, vec{X: 299, Y: 299})), astar.ErrNoPath)
	for asks := 1; errorOf(large.AnyAngle(endsAfter(asks), inside, vec{X: 99, Y: 299})) != nil; asks++ {
		if asks > 20 {
			t.Fatal("set-up does not carry on")
		}
	}
}

// The shortest path of steps passes the wall on the wrong side.
func TestADiscGoesRoundTheShorterWay(t *testing.T) {
	t.Parallel()
	better := 0
	for seed := range 40 {
		m := oracle.RandomModel(seeded(seed), 80, 60, astar.Eight, 0.004, []float64{1})
		view, a, b := must(m.Grid().With(astar.Rules{Radius: 3})), pt(4, 4), pt(75, 35)
		if path, err := astar.Search(view, a, b, nil); err == nil {
			if must(view.AnyAngle(ctx, centre(a), centre(b))).Cost < 0.995*view.LineCost(must(view.Smooth(path.Nodes))) {
				better++
			}
		}
	}
	if better < 5 {
		t.Errorf("only %d routes beat Smooth", better)
	}
}
