package apitest

import (
	"context"
	"maps"
	"runtime"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestBadInputToACrowdChangesNothing(t *testing.T) {
	t.Parallel()
	r := drawnFleet(astar.Four, "A.#B./..a.b").run(t)
	r.remove(r.add(pt(1, 0)))
	c := r.crowd
	wantError(t, errorOf(c.Add(pt(2, 0))), astar.ErrBlocked, "(2,0)")
	wantError(t, errorOf(c.Add(pt(3, 0))), astar.ErrBlocked, "(3,0)", "unit 1")
	wantError(t, errorOf(c.Add(pt(9, 0))), astar.ErrOutOfBounds, "(9,0)")
	wantError(t, c.SetGoal(1, pt(0, -1)), astar.ErrOutOfBounds, "(0,-1)", "unit 1")
	wantError(t, c.SetGoal(2, pt(0, 0)), nil, "unit 2", "removed")
	wantError(t, c.Remove(2), nil, "unit 2", "removed")
	wantError(t, c.SetGoal(3, pt(0, 0)), nil, "no unit 3")
	wantError(t, c.Remove(-1), nil, "no unit -1")
	var noContext context.Context
	wantError(t, c.Tick(noContext), nil, "context")
	wantError(t, r.try(endsAfter(0)), context.DeadlineExceeded)
	if _, found := c.At(2); found {
		t.Error("a removed unit is somewhere")
	}
	r.settle(3)
	if unit := r.add(pt(1, 0)); unit != 3 {
		t.Errorf("the next unit is %d", unit)
	}

	for _, c := range []*astar.Crowd[point]{nil, {}} {
		wantError(t, errorOf(c.Add(pt(0, 0))), nil, "Searcher")
		wantError(t, c.Tick(ctx), nil, "Searcher")
		if _, found := c.At(0); found {
			t.Error("no crowd has a unit")
		}
	}
	g := must(astar.NewGrid(5, 5, astar.Four))
	wantError(t, errorOf((&astar.Searcher[point]{}).Crowd()), nil, "graph")
	wantError(t, errorOf((&astar.Searcher[int]{Graph: endless}).Crowd()), nil, "Crowd", "Reversible")
	wantError(t, errorOf((&astar.Searcher[pose]{Graph: g.Poses(turnCosts[0])}).Crowd()), nil, "Crowd", "Poses")
	wantError(t, errorOf((&astar.Searcher[point]{Graph: must(g.With(astar.Rules{Size: 2}))}).Crowd()), nil, "Crowd", "Size")
}

func TestCallbacksOfACrowd(t *testing.T) {
	t.Parallel()
	var during func()
	g := must(astar.NewGrid(4, 3, astar.Four))
	view := must(g.With(astar.Rules{Cost: func(_ point, cost float64) float64 {
		if during != nil {
			during()
		}
		return cost
	}}))
	c := fleetCase[point]{graph: view, oracle: oracle.EdgesOf(g), starts: []point{pt(0, 0), pt(3, 0)}, goals: []point{pt(3, 0), pt(0, 0)}}

	r := c.run(t)
	during = func() { wantError(t, r.crowd.Remove(0), nil, "callback") }
	r.tick()
	during = func() { ok(g.SetCost(pt(0, 2), 3-g.Cost(pt(0, 2)))) }
	wantError(t, r.try(ctx), astar.ErrChanged)
	during = nil
	r.settle(6)

	for at, panicked := 1, true; panicked; at++ {
		r := c.run(t)
		fuse := at
		during = func() {
			fuse--
			if fuse == 0 {
				panic("in a callback")
			}
		}
		panicked = panics(func() { r.settle(6) })
		during = nil
		r.settle(6)
	}
}

func TestAGoalOutOfReachOnAnEndlessGraph(t *testing.T) {
	t.Parallel()
	line := astar.Undirected(astar.GraphFunc[point](func(dst []astar.Edge[point], p point) []astar.Edge[point] {
		return append(dst, astar.Edge[point]{To: p.Add(pt(1, 0)), Cost: 1}, astar.Edge[point]{To: p.Add(pt(-1, 0)), Cost: 1})
	}))
	crowd := must((&astar.Searcher[point]{Graph: line, MaxNodes: 1000}).Crowd())
	unit := must(crowd.Add(pt(0, 0)))
	ok(crowd.SetGoal(unit, pt(0, 1)))
	wantError(t, crowd.Tick(ctx), astar.ErrLimit, "MaxNodes", "unit 0")
	ok(crowd.SetGoal(unit, pt(1, 0)))
	ok(crowd.Tick(ctx))
	if at, _ := crowd.At(unit); at != pt(1, 0) {
		t.Errorf("the unit is at %v", at)
	}
}

func TestTheWorkOfACrowdFollowsItsRoutes(t *testing.T) {
	t.Parallel()
	asked := 0
	g := must(astar.NewGrid(700, 700, astar.Four))
	view := must(g.With(astar.Rules{Cost: func(_ point, cost float64) float64 { asked++; return cost }}))
	c := fleetCase[point]{graph: view, oracle: oracle.EdgesOf(g), starts: []point{pt(0, 0), pt(9, 9)}, goals: []point{pt(9, 9), pt(0, 0)}}
	r := c.run(t)
	r.settle(20)
	if asked > 10_000 {
		t.Errorf("the rule was asked about %d cells", asked)
	}

	for _, p := range []point{pt(599, 600), pt(601, 600), pt(600, 599), pt(600, 601)} {
		ok(g.SetCost(p, inf))
	}
	r.send(0, pt(600, 600))
	asked = 0
	r.wantStill(0, 100)
	if asked > 100_000 {
		t.Errorf("with a goal walled in, the rule was asked about %d cells", asked)
	}
}

func TestACrowdForgetsWhereItHasBeen(t *testing.T) {
	if brief() {
		t.Skip("slow")
	}
	crowd := must((&astar.Searcher[point]{Graph: endlessGrid, Heuristic: astar.Manhattan}).Crowd())
	walk := func(ticks int) float64 {
		at := pt(0, 0)
		for range ticks / 100 {
			unit := must(crowd.Add(at))
			at = at.Add(pt(ticks/1000, 100-ticks/1000))
			ok(crowd.SetGoal(unit, at))
			for range 100 {
				ok(crowd.Tick(ctx))
			}
			if got, _ := crowd.At(unit); got != at {
				t.Fatalf("unit %d is at %v, not %v", unit, got, at)
			}
			ok(crowd.Remove(unit))
		}
		defer runtime.KeepAlive(crowd)
		return liveBytes()
	}
	before := liveBytes()
	if held := walk(100_000) - before; held > 5e6 {
		t.Errorf("the crowd holds %.0f bytes", held)
	}
}

// An impatient context ends as soon as anything would wait for it.
type impatient struct {
	context.Context
	cancel context.CancelFunc
}

func (c impatient) Done() <-chan struct{} {
	c.cancel()
	return c.Context.Done()
}

func TestAJamIsUndoneByTicksThatAreAllShort(t *testing.T) {
	t.Parallel()
	cuts := 0
	for name, short := range map[string]func() context.Context{
		"a fixed budget": func() context.Context { return endsAfter(200) },
		"no waiting": func() context.Context {
			inner, cancel := context.WithCancel(ctx)
			return impatient{inner, cancel}
		},
	} {
		c := loopWithSiding(seeded(1), 20, 16)
		whole, cut := c.run(t), c.run(t)
		for range whole.settle(20_000) {
			for tries := 0; cut.try(short()) != nil; tries++ {
				if tries == 1_000_000 {
					t.Fatalf("%s: tick %d never ends", name, cut.ticks)
				}
				cuts++
				runtime.Gosched()
			}
		}
		if !maps.Equal(cut.at, cut.goal) {
			t.Errorf("%s: whole ticks bring all home in %d, but short ones leave them at %v", name, whole.ticks, cut.at)
		}
	}
	if cuts == 0 && runtime.GOARCH != "wasm" { // which has one thread, and never waits
		t.Error("no tick was cut short")
	}
}

func TestTheSameCallsGiveTheSameMoves(t *testing.T) {
	t.Parallel()
	c := busyFloor(1, astar.Eight, 1, 3)
	first := c.run(t)
	first.work(seeded(1), c.goals, 100)
	must(astar.Search(c.graph, c.starts[0], c.goals[0], nil)) // which fills the grid's caches
	second := c.run(t)
	second.work(seeded(1), c.goals, 100)
	if !maps.Equal(first.at, second.at) {
		t.Errorf("the units are at %v, and then at %v", first.at, second.at)
	}
}
