package apitest

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestNearestAndGoalsOffTheMap(t *testing.T) {
	t.Parallel()
	for seed := range trials(330) {
		random := seeded(seed)
		m := oracle.RandomModel(random, 1+random.IntN(25), 1+random.IntN(25), oracle.EveryMoves[seed%len(oracle.EveryMoves)], random.Float64(), []float64{1})
		g, open := m.Grid(), m.OpenCells()
		for range 8 {
			p := pt(random.IntN(60)-20, random.IntN(60)-20).Mul(pick(random, []int{1, 1, 1, 1000}))
			byDistance := func(a, b point) int { return cmp.Compare(m.SquaredApart(a, p), m.SquaredApart(b, p)) }
			got, found := g.Nearest(p)
			if found != (len(open) > 0) || found && got != slices.MinFunc(open, byDistance) {
				t.Fatalf("%v: nearest to %v is %v, %v\n%s", m.Moves, p, got, found, g.Draw(nil))
			}
			if found && !p.In(g.Bounds()) {
				start := pick(random, open)
				path, err := (&astar.Searcher[point]{Graph: g, Closest: true}).Search(ctx, start, p)
				if wantError(t, err, astar.ErrOutOfBounds); byDistance(last(path.Nodes), slices.MinFunc(slices.Collect(maps.Keys(m.Oracle().Distances(start))), byDistance)) != 0 {
					t.Fatalf("%v: aimed at %v, it ends at %v\n%s", m.Moves, p, last(path.Nodes), g.Draw(path.Nodes))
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
	t.Parallel()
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
	truth := s.oracle.DistancesFrom(q.Starts, q.StartCosts)
	left := map[N]float64{}
	for _, goal := range goals {
		if cost := oracle.CostIn(truth, goal) + oracle.LeastAt(goal, goals, q.GoalCosts); cost < inf {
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
		stated := oracle.LeastAt(path.Nodes[0], q.Starts, q.StartCosts) + s.oracle.Sum(path.Nodes) + oracle.LeastAt(goal, goals, q.GoalCosts)
		if !near(path.Cost, oracle.CostIn(left, goal)) || !near(path.Cost, least) || !near(path.Cost, stated) || repeats(path.Nodes) {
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
	t.Parallel()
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
	t.Parallel()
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
