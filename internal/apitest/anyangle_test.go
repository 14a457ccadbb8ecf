package apitest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/astar/astar"
)

type vec = astar.Vec

func centre(p point) vec { return vec{float64(p.X) + 0.5, float64(p.Y) + 0.5} }

func apart(a, b vec) float64 { return math.Hypot(a.X-b.X, a.Y-b.Y) }

// plane is the geometry of a model, for a point or a square. It is exact for positions in quarters.
type plane struct {
	model
	size float64 // of a square; 0 for a point
}

// cuts reports whether a segment meets the inside of a rectangle.
func cuts(a, b, low, high vec) bool {
	if max(a.X, b.X) <= low.X || min(a.X, b.X) >= high.X || max(a.Y, b.Y) <= low.Y || min(a.Y, b.Y) >= high.Y {
		return false
	}
	least, most := inf, -inf
	for _, c := range []vec{low, high, {low.X, high.Y}, {high.X, low.Y}} {
		side := (c.X-a.X)*(b.Y-a.Y) - (c.Y-a.Y)*(b.X-a.X)
		least, most = min(least, side), max(most, side)
	}
	return a == b || least < -1e-9 && most > 1e-9
}

// pinched reports whether two walls meet at a vertex and close it.
func (p plane) pinched(v point) bool {
	closed := func(dx, dy int) bool { return p.cost(v.Add(pt(dx, dy))) == inf }
	meet := closed(0, 0) && closed(-1, -1) || closed(-1, 0) && closed(0, -1)
	return meet && p.size == 0 && p.moves&^astar.UnitDiagonals != astar.EightSqueeze
}

func (p plane) clear(a, b vec) bool {
	for y := -1; y <= len(p.costs); y++ {
		for x := -1; x <= len(p.costs[0]); x++ {
			v := vec{float64(x), float64(y)}
			if v != a && v != b && p.pinched(pt(x, y)) && apart(a, v)+apart(v, b) < apart(a, b)+1e-12 {
				return false
			}
			for _, span := range []point{pt(1, 1), pt(2, 1), pt(1, 2), pt(2, 2)} { // so that no line runs between walls
				solid := true
				for _, cell := range []point{pt(0, 0), pt(span.X-1, 0), pt(0, span.Y-1), span.Sub(pt(1, 1))} {
					solid = solid && p.cost(pt(x, y).Add(cell)) == inf
				}
				low, high := v, vec{v.X + float64(span.X), v.Y + float64(span.Y)}
				if p.size > 0 {
					low, high = vec{low.X - p.size + 0.5, low.Y - p.size + 0.5}, vec{high.X + 0.5, high.Y + 0.5}
				}
				if solid && cuts(a, b, low, high) {
					return false
				}
			}
		}
	}
	return true
}

// leaves reports whether an end between two walls may be left towards another point.
func (p plane) leaves(end, other vec) bool {
	own := pt(int(end.X), int(end.Y))
	cornered := end == vec{float64(own.X), float64(own.Y)} && p.pinched(own) && p.cost(own) < inf
	return !cornered || other.X >= end.X && other.Y >= end.Y
}

// shortest searches the visibility graph of every vertex.
func (p plane) shortest(from, to vec) float64 {
	nodes := []vec{from, to}
	for y := range len(p.costs) + 1 {
		for x := range len(p.costs[0]) + 1 {
			if v := (vec{float64(x) + min(p.size, 0.5), float64(y) + min(p.size, 0.5)}); !p.pinched(pt(x, y)) && p.clear(v, v) {
				nodes = append(nodes, v)
			}
		}
	}
	best, done := slices.Repeat([]float64{inf}, len(nodes)), make([]bool, len(nodes))
	best[0] = 0
	for {
		i := -1
		for j := range nodes {
			if !done[j] && best[j] < inf && (i < 0 || best[j]+apart(nodes[j], to) < best[i]+apart(nodes[i], to)) {
				i = j
			}
		}
		if i < 0 || i == 1 {
			return best[1]
		}
		done[i] = true
		for j, v := range nodes {
			if d := best[i] + apart(nodes[i], v); d < best[j] && p.leaves(nodes[i], v) && p.leaves(v, nodes[i]) && p.clear(nodes[i], v) {
				best[j] = d
			}
		}
	}
}

func (m model) randomVec(random *rand.Rand) vec {
	grain := pick(random, []int{1, 1, 2, 4, 10})
	along := func(cells int) float64 { return float64(random.IntN(cells*grain+1)) / float64(grain) }
	return vec{along(len(m.costs[0])), along(len(m.costs))}
}

func TestAnyAngleIsTheShortest(t *testing.T) {
	for seed := range trials(250) {
		random := seeded(seed)
		size, cost := pick(random, []int{0, 0, 0, 2, 3}), pick(random, []float64{1, 1, 0.3})
		walls := random.Float64() / 2.5 / float64(1+size*size)
		m := randomModel(random, 2+size+random.IntN(8), 2+size+random.IntN(7), pick(random, allMoves), walls, []float64{cost})
		g := m.grid()
		view, p := must(g.With(astar.Rules{Size: size})), plane{m, float64(size)}
		for range 12 {
			if random.IntN(3) == 0 {
				m.set(g, pick(random, m.cells()), pick(random, []float64{cost, inf}))
			}
			from, to := m.randomVec(random), m.randomVec(random)
			path, err := view.AnyAngle(ctx, from, to)
			fail := func(want ...any) {
				t.Fatalf("seed %d, %v, Size %d, %v to %v: %v, %v; want %v\n%s", seed, m.moves, size, from, to, path, err, want, g.Draw(nil))
			}
			if !p.clear(from, from) || !p.clear(to, to) {
				if !errors.Is(err, astar.ErrBlocked) {
					fail(astar.ErrBlocked)
				}
				continue
			}
			want := p.shortest(from, to)
			if want == inf != (err == astar.ErrNoPath) || err == nil && (!near(path.Cost+1, cost*want+1) || path.Nodes[0] != from || last(path.Nodes) != to) {
				fail(cost * want)
			}
			for i := 1; i < len(path.Nodes); i++ {
				if a, b := path.Nodes[i-1], path.Nodes[i]; a == b || !p.clear(a, b) {
					fail("clear legs")
				}
			}
		}
	}
}

// The maps span many tiles, and what is remembered of them is edited, outgrown and shared.
func TestAnyAngleDoesNotDependOnWhatItRemembers(t *testing.T) {
	for seed := range trials(20) {
		random := seeded(seed)
		m := randomModel(random, 40+random.IntN(100), 70, pick(random, allMoves), pick(random, []float64{0.002, 0.03, 0.2}), []float64{1})
		g, rules := m.grid(), astar.Rules{Size: 1 + seed%3/2}
		view := must(g.With(rules))
		for range 12 {
			from, to := centre(pick(random, m.cells())), centre(pick(random, m.cells()))
			old, _ := view.AnyAngle(ctx, from, to)
			if len(old.Nodes) > 1 { // an edit on the route, or beside it
				a, b := old.Nodes[(len(old.Nodes)-1)/2], old.Nodes[(len(old.Nodes)+1)/2]
				m.set(g, pt(int((a.X+b.X)/2-0.01), int((a.Y+b.Y)/2-0.01)), pick(random, []float64{1, inf, inf}))
			}
			m.set(g, pick(random, m.cells()), inf)
			want := fmt.Sprint(must(m.grid().With(rules)).AnyAngle(ctx, from, to))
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
	for seed := range trials(500) {
		random := seeded(seed)
		m := randomModel(random, 12, 10, pick(random, everyMoves), random.Float64()/8, pick(random, palettes[:6]))
		g, rules := m.grid(), m.randomRules(random)
		for range seed % 3 * 4 {
			m.linkAtRandom(random, g)
		}
		view := must(g.With(rules))
		ground := m.under(astar.Rules{Cost: rules.Cost})
		overlaps := func(a, b vec) bool {
			p := plane{ground, float64(rules.Size * min(rules.Size/2, 1))}
			for i := 0.0; rules.Radius > 0 && i <= 64; i++ {
				x, y := a.X+(b.X-a.X)*i/64-0.5, a.Y+(b.Y-a.Y)*i/64-0.5
				for _, cell := range m.covered(pt(int(x+0.5), int(y+0.5)), astar.Rules{Radius: rules.Radius + 1}) {
					if ground.cost(cell) == inf && m.gapTo(cell, x, y) < rules.Radius-1e-9 {
						return true
					}
				}
			}
			return !p.clear(a, b)
		}
		for i := range 10 {
			a, b := pick(random, m.cells()), pick(random, m.cells())
			from, to := centre(a), centre(b)
			if i%2 == 1 {
				from, to = m.randomVec(random), m.randomVec(random)
			}
			route, err := view.AnyAngle(ctx, from, to)
			fail := func(why ...any) {
				t.Fatalf("seed %d, %v, %+v, %v to %v: %v, %v; %v\n%s", seed, m.moves, rules, from, to, route, err, why, g.Draw(nil))
			}
			cutsCorners := rules.Size > 1 && m.cutsCorners()
			if path, searchErr := astar.Search(view, a, b, nil); i%2 == 0 && searchErr == nil && !cutsCorners {
				if smooth := view.LineCost(must(view.Smooth(path.Nodes))); err != nil || route.Cost > smooth*(1+1e-12) {
					fail("Smooth costs", smooth)
				}
			}
			if err != nil && !errors.Is(err, astar.ErrBlocked) && err != astar.ErrNoPath || err == nil && (route.Nodes[0] != from || last(route.Nodes) != to) {
				fail("wrong error or ends")
			}
			for j := 1; j < len(route.Nodes) && !m.hex(); j++ {
				a, b := route.Nodes[j-1], route.Nodes[j]
				_, byEdge := m.links[[2]point{pt(int(a.X), int(a.Y)), pt(int(b.X), int(b.Y))}]
				if !byEdge && overlaps(a, b) {
					fail("overlaps a wall from", a)
				}
			}
			if blocked := !m.hex() && (overlaps(from, from) || overlaps(to, to)); blocked && !errors.Is(err, astar.ErrBlocked) {
				fail("an end is in a wall")
			}
		}
	}
}

func TestAnyAngleCases(t *testing.T) {
	g, start, goal := parse("S.../.#../...G", astar.Eight)
	if path := must(g.AnyAngle(ctx, centre(start), centre(goal))); fmt.Sprintf("%v %.3f", path.Nodes, path.Cost) != "[{0.5 0.5} {2 1} {3.5 2.5}] 3.702" {
		t.Errorf("the route is %v", path)
	}
	inside := centre(start)
	for _, bad := range []vec{{math.NaN(), 1}, {-0.1, 1}, {1, 3.1}, {inf, 0}} {
		wantError(t, errorOf(g.AnyAngle(ctx, inside, bad)), astar.ErrOutOfBounds, "goal", fmt.Sprint(bad))
	}
	wantError(t, errorOf(g.AnyAngle(ctx, vec{1.2, 1.9}, inside)), astar.ErrBlocked, "start {1.2 1.9}")
	wantError(t, errorOf(g.AnyAngle(endsAfter(0), inside, centre(goal))), context.DeadlineExceeded)
	wantError(t, errorOf((*astar.Grid)(nil).AnyAngle(ctx, inside, inside)), nil, "nil")
	lowers := must(g.With(astar.Rules{Cost: func(point, float64) float64 { return 0 }}))
	wantError(t, errorOf(lowers.AnyAngle(ctx, inside, centre(goal))), astar.ErrInvalidCost, "rule")

	// Off even ground, the ends are still joined up straight.
	ok(g.SetCost(pt(0, 2), 5))
	if path := must(g.AnyAngle(ctx, vec{0.2, 0.1}, vec{3.9, 0.8})); len(path.Nodes) != 2 || !near(path.Cost, math.Hypot(3.7, 0.7)) {
		t.Errorf("the route is %v", path)
	}
	ok(g.SetEdge(pt(2, 0), pt(3, 0), inf))
	if path := must(g.AnyAngle(ctx, vec{2.9, 0.2}, vec{3.1, 0.2})); path.Cost < 1 {
		t.Errorf("the route %v crosses a ledge", path)
	}

	hair := math.Nextafter(1, 0)
	pinch, _, _ := parse("S#/#G", astar.Eight)
	fenced, _, _ := parse("SG", astar.Eight)
	ok(fenced.SetEdge(pt(0, 0), pt(1, 0), inf))
	must(pinch.AnyAngle(ctx, vec{hair, hair}, inside))
	wantError(t, errorOf(pinch.AnyAngle(ctx, vec{hair, hair}, vec{1.5, 1.5})), astar.ErrNoPath)
	wantError(t, errorOf(fenced.AnyAngle(ctx, vec{hair, 0.5}, vec{1.5, 0.5})), astar.ErrNoPath)

	large := must(astar.NewGrid(300, 300, astar.Eight))
	for y := range 300 {
		ok(large.SetCost(pt(150, y), inf))
	}
	wantError(t, errorOf(large.AnyAngle(ctx, inside, vec{299, 299})), astar.ErrNoPath)
	for asks := 1; errorOf(large.AnyAngle(endsAfter(asks), inside, vec{99, 299})) != nil; asks++ {
		if asks > 20 {
			t.Fatal("set-up does not carry on")
		}
	}
}

// The shortest path of steps passes the wall on the wrong side.
func TestADiscGoesRoundTheShorterWay(t *testing.T) {
	better := 0
	for seed := range 40 {
		m := randomModel(seeded(seed), 80, 60, astar.Eight, 0.004, []float64{1})
		view, a, b := must(m.grid().With(astar.Rules{Radius: 3})), pt(4, 4), pt(75, 35)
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
