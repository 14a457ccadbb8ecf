package apitest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/astar/astar"
)

func TestNearestAndGoalsOffTheMap(t *testing.T) {
	for seed := range trials(330) {
		random := seeded(seed)
		m := randomModel(random, 1+random.IntN(25), 1+random.IntN(25), everyMoves[seed%len(everyMoves)], random.Float64(), []float64{1})
		g, open := m.grid(), m.openCells()
		for range 8 {
			p := pt(random.IntN(60)-20, random.IntN(60)-20).Mul(pick(random, []int{1, 1, 1, 1000}))
			byDistance := func(a, b point) int { return cmp.Compare(m.squaredApart(a, p), m.squaredApart(b, p)) }
			got, found := g.Nearest(p)
			if found != (len(open) > 0) || found && got != slices.MinFunc(open, byDistance) {
				t.Fatalf("%v: nearest to %v is %v, %v\n%s", m.moves, p, got, found, g.Draw(nil))
			}
			if found && !p.In(g.Bounds()) {
				start := pick(random, open)
				path, err := (&astar.Searcher[point]{Graph: g, Closest: true}).Search(ctx, start, p)
				if wantError(t, err, astar.ErrOutOfBounds); byDistance(last(path.Nodes), slices.MinFunc(slices.Collect(maps.Keys(m.oracle().distances(start))), byDistance)) != 0 {
					t.Fatalf("%v: aimed at %v, it ends at %v\n%s", m.moves, p, last(path.Nodes), g.Draw(path.Nodes))
				}
			}
		}
	}
	g := must(astar.NewGrid(9, 9, astar.Four))
	if got, _ := g.Nearest(pt(math.MaxInt, 4)); got != pt(8, 4) {
		t.Errorf("nearest to the far east is %v", got)
	}
	if _, found := new(astar.Grid).Nearest(pt(0, 0)); found {
		t.Error("found a cell of no grid")
	}
}

func TestNearestDoesNotGoThroughAWall(t *testing.T) {
	g, start, _ := parse("S#.../.#.../.#.../.#.../...../...../.....", astar.Eight)
	robot := must(g.With(astar.Rules{Radius: 1}))
	if got, found := robot.Nearest(start); !found || got != pt(1, 5) {
		t.Errorf("from the corridor: %v, %v; want (1,5)", got, found)
	}
	if got, found := robot.Nearest(pt(1, 0)); !found || got != pt(3, 1) {
		t.Errorf("from inside the wall: %v, %v; want (3,1)", got, found)
	}
	ok(g.SetCost(pt(0, 3), inf))
	if got, found := robot.Nearest(start); found {
		t.Errorf("from a closet: %v", got)
	}
}

// checkRandomNearest holds a whole list of goals to the oracle.
func (s subject[N]) checkRandomNearest(t *testing.T, random *rand.Rand) {
	t.Helper()
	q := astar.Query[N]{Starts: []N{pick(random, s.starts), pick(random, s.starts)}[random.IntN(2):]}
	var goals []N
	for range 1 + random.IntN(pick(random, []int{3, 30})) {
		goals = append(goals, pick(random, s.starts))
	}
	q.StartCosts = endCosts(random, q.Starts, true)
	if random.IntN(4) == 0 {
		q.IsGoal = func(n N) bool { return slices.Contains(goals, n) }
	} else {
		q.Goals, q.GoalCosts = goals, endCosts(random, goals, true)
	}
	truth := s.oracle.distancesFrom(q.Starts, q.StartCosts)
	left := map[N]float64{}
	for _, goal := range goals {
		if cost := costIn(truth, goal) + leastAt(goal, goals, q.GoalCosts); cost < inf {
			left[goal] = cost
		}
	}
	searcher := astar.Searcher[N]{
		Graph:       s.graph,
		Heuristic:   pick(random, append(s.heuristics, nil, s.erratic(random, goals))),
		Plain:       random.IntN(3) == 0,
		Weight:      3,
		MaxCost:     pick(random, []float64{0, 0, 0, 4.75}),
		MaxExpanded: pick(random, []int{0, 0, 0, 9}),
	}
	given, limited := 0, false
	for path, err := range searcher.Nearest(ctx, q) {
		least := slices.Min(append(slices.Collect(maps.Values(left)), inf))
		if limited = errors.Is(err, astar.ErrLimit); limited && (searcher.MaxExpanded > 0 || searcher.MaxCost > 0 && least > searcher.MaxCost) {
			continue
		}
		if err == astar.ErrNoPath && given == 0 && len(left) == 0 {
			return
		}
		if err != nil {
			t.Fatalf("%+v: %v, with %v left", q, err, left)
		}
		goal := last(path.Nodes)
		stated := leastAt(path.Nodes[0], q.Starts, q.StartCosts) + s.oracle.sum(path.Nodes) + leastAt(goal, goals, q.GoalCosts)
		if !near(path.Cost, costIn(left, goal)) || !near(path.Cost, least) || !near(path.Cost, stated) || repeats(path.Nodes) {
			t.Fatalf("%+v: %v, with %v left", q, path, left)
		}
		delete(left, goal)
		given++
	}
	if !limited && (len(left) > 0 || given == 0) {
		t.Fatalf("%+v: the list ends after %d, with %v left", q, given, left)
	}
}

func TestNearestGoesNoFurtherThanItMust(t *testing.T) {
	s := astar.Searcher[int]{Graph: endless}
	var got []int
	for path, err := range s.Nearest(ctx, astar.Query[int]{Starts: []int{1}, IsGoal: func(n int) bool { return n%10 == 0 }}) {
		got = append(got, last(must(path, err).Nodes), path.Expanded)
		must(s.Search(ctx, 0, 5)) // the Searcher is free
		if len(got) == 6 {
			break
		}
	}
	for path, err := range s.Nearest(ctx, astar.Query[int]{Starts: []int{1}, Goals: []int{5, 3, 5}}) {
		got = append(got, last(must(path, err).Nodes))
	}
	if want := []int{10, 9, 20, 19, 30, 29, 3, 5}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNearestEndsWithItsError(t *testing.T) {
	g, start, goal := parse("S.G.#.", astar.Four)
	both := astar.Query[point]{Starts: []point{start}, Goals: []point{goal, pt(3, 0)}}
	lastError := func(ctx context.Context, g astar.Graph[point], q astar.Query[point], between func()) (err error) {
		for _, err = range (&astar.Searcher[point]{Graph: g}).Nearest(ctx, q) {
			between()
		}
		return err
	}
	idle := func() {}
	wantError(t, lastError(ctx, nil, both, idle), nil, "nil")
	wantError(t, lastError(ctx, g, astar.Query[point]{Starts: both.Starts}, idle), nil, "no goals")
	wantError(t, lastError(ctx, g, astar.Query[point]{Starts: both.Starts, Goals: []point{pt(4, 0)}}, idle), astar.ErrBlocked)
	wantError(t, lastError(ctx, g, astar.Query[point]{Starts: both.Starts, Goals: []point{pt(5, 0)}}, idle), astar.ErrNoPath)
	wantError(t, lastError(ctx, g, astar.Query[point]{Starts: both.Starts, Goals: []point{pt(6, 0)}}, idle), astar.ErrOutOfBounds)
	wantError(t, lastError(endsAfter(1), g, both, idle), context.DeadlineExceeded)
	extra := 0.0
	view := must(g.With(astar.Rules{Cost: func(_ point, cost float64) float64 { return cost + extra }}))
	wantError(t, lastError(ctx, view, both, func() { extra++ }), astar.ErrChanged)
	wantError(t, lastError(ctx, g, both, func() { ok(g.SetCost(pt(1, 0), 2)) }), astar.ErrChanged)
}

func (s subject[N]) checkRandomMatrix(t *testing.T, random *rand.Rand) {
	t.Helper()
	var starts, goals []N
	for range random.IntN(4) {
		starts = append(starts, pick(random, s.starts))
	}
	for range random.IntN(4) {
		goals = append(goals, pick(random, s.nodes))
	}
	searcher := astar.Searcher[N]{Graph: s.graph, MaxCost: pick(random, []float64{0, 0, 4.75})}
	costs := must(searcher.Matrix(ctx, starts, goals))
	for i, start := range starts {
		truth := s.oracle.distances(start)
		for j, goal := range goals {
			want := costIn(truth, goal)
			if searcher.MaxCost != 0 && want > searcher.MaxCost {
				want = inf
			}
			if len(costs[i]) != len(goals) || !near(costs[i][j], want) {
				t.Fatalf("%v to %v costs %v in the matrix, want %v", start, goal, costs[i][j], want)
			}
		}
	}
}

func TestMatrixCases(t *testing.T) {
	for _, prepare := range []bool{false, true} {
		graphs := graphsOf("A>B 1, B>D 1, A>C 2, C>D 2")
		if prepare {
			prepared(graphs["network"].(*astar.Network[byte]))
		}
		for kind, g := range graphs {
			s := astar.Searcher[byte]{Graph: g}
			if got := fmt.Sprint(must(s.Matrix(ctx, []byte("AAG"), []byte("ABD")))); got != "[[0 1 2] [0 1 2] [+Inf +Inf +Inf]]" {
				t.Errorf("%s: %s", kind, got)
			}
			if wantError(t, errorOf(s.Search(ctx, 'C', 'B')), astar.ErrNoPath); must(s.Search(ctx, 'C', 'D')).Cost != 2 {
				t.Errorf("%s: the matrix spoiled the next search", kind)
			}
			wantError(t, errorOf(s.Matrix(endsAfter(1), []byte("AB"), []byte("CD"))), context.DeadlineExceeded)
		}
	}
	g, start, goal := parse("S#./..G", astar.Four)
	s := astar.Searcher[point]{Graph: g}
	if got := fmt.Sprint(must(s.Matrix(ctx, []point{start, pt(1, 0)}, []point{goal, pt(1, 0)}))); got != "[[3 +Inf] [+Inf +Inf]]" {
		t.Errorf("with walls: %s", got)
	}
	wantError(t, errorOf(s.Matrix(ctx, nil, []point{pt(9, 9)})), astar.ErrOutOfBounds, "goal (9,9)")
	wantError(t, errorOf(s.Matrix(ctx, make([]point, 20_000), make([]point, 20_000))), astar.ErrLimit, "too large")
	var none context.Context
	wantError(t, errorOf(s.Matrix(none, nil, nil)), nil, "context")
}

func TestMatrixStopsOnceItsGoalsAreSettled(t *testing.T) {
	network := streetPlan(60, 1)
	ok(network.AddNode(pt(-1, -1)))
	s, town := astar.Searcher[point]{Graph: network, MaxExpanded: 100}, []point{pt(30, 30), pt(32, 31), pt(-1, -1)}
	must(s.Matrix(ctx, town, town))
	corners := []point{pt(0, 0), pt(60, 60)}
	wantError(t, errorOf(s.Matrix(ctx, corners, corners)), astar.ErrLimit, "MaxExpanded is 100")
	prepared(network)
	must(s.Matrix(ctx, corners, corners))
}

func TestMatrixSearchesFromTheFewerEnds(t *testing.T) {
	m := randomModel(seeded(1), 30, 30, astar.Eight, 0, []float64{1, 2})
	asked := 0
	counted := must(m.grid().With(astar.Rules{Cost: func(_ point, cost float64) float64 {
		asked++
		return cost
	}}))
	many, one := m.cells()[:20], []point{pt(29, 29)}
	for _, ends := range [][2][]point{{many, one}, {one, many}} {
		asked = 0
		must((&astar.Searcher[point]{Graph: counted}).Matrix(ctx, ends[0], ends[1]))
		if asked > 2*len(m.cells()) {
			t.Errorf("%d×%d: %d questions about %d cells", len(ends[0]), len(ends[1]), asked, len(m.cells()))
		}
	}
}

func TestASmallMatrixOnAGridFloodsNothing(t *testing.T) {
	m := roomsModel(seeded(1), 200, astar.Eight)
	asked := 0
	s := astar.Searcher[point]{Graph: must(m.grid().With(astar.Rules{Cost: func(_ point, cost float64) float64 {
		asked++
		return cost
	}}))}
	few, more := []point{pt(3, 3), pt(190, 100)}, []point{pt(195, 195), pt(5, 170), pt(16, 16)}
	for _, ends := range [][2][]point{{few, more}, {more, few}} {
		asked, s.Plain = 0, false
		got := must(s.Matrix(ctx, ends[0], ends[1]))
		if asked > 10_000 {
			t.Errorf("%d questions", asked)
		}
		s.Plain = true
		if want := must(s.Matrix(ctx, ends[0], ends[1])); !slices.EqualFunc(slices.Concat(got...), slices.Concat(want...), near) {
			t.Errorf("the costs are %v, want %v", got, want)
		}
	}
}

func TestACrowdOfEndsIsScoutedFirst(t *testing.T) {
	g := randomLattice(seeded(1), 60)
	for _, prepared := range []bool{false, true} {
		s := astar.Searcher[int]{Graph: newNetworkWorld(g, nil, prepared).network}
		crowd, far := seeded(2).Perm(3600)[:300], []int{3500, 3501, 3502, 3503, 3504, 3505, 3506, 3507, 3508, 3509, 3510, 3511, 3512, 3513, 3514, 3515, 3516}
		for i, q := range []astar.Query[int]{{Starts: []int{7}, Goals: crowd}, {Starts: crowd, Goals: []int{7}}, {Starts: []int{7}, Goals: far}} {
			truth, want := g.oracle().distances(q.Starts...), inf
			for _, goal := range q.Goals {
				want = min(want, costIn(truth, goal))
			}
			if path := must(s.Find(ctx, q)); !near(path.Cost, want) || path.Expanded > 100 && (i < 2 || prepared) {
				t.Errorf("prepared %v, query %d: cost %v after %d expansions, want %v", prepared, i, path.Cost, path.Expanded, want)
			}
		}
	}
}
