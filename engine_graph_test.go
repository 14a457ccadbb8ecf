package astar_test

import (
	"math"
	"slices"
	"testing"

	"github.com/astar/astar"
)

func TestDenseRefusesBadIndices(t *testing.T) {
	wantError(t, errorOf(astar.Search(astar.Dense(endless, 5, identity), 0, 9, nil)), astar.ErrOutOfBounds, "goal 9")
	wantError(t, errorOf(astar.Search(astar.Dense(endless, 5, identity), 2, 0, nil)), astar.ErrOutOfBounds, "node 5")
	wantError(t, errorOf(astar.Search(astar.Dense(endless, 5, func(n int) int { return n % 5 }), 0, 7, nil)), nil, "7 and 2 share")
	for _, g := range []astar.Graph[int]{
		astar.Dense(endless, 5, nil), astar.Dense(endless, -1, identity), astar.Dense(endless, math.MaxInt, identity),
	} {
		wantError(t, errorOf(astar.Search(g, 0, 1, nil)), nil, "Dense")
	}
}

// cube is a puzzle whose every move can be undone: it turns four of twelve pieces.
type cube [12]uint8

var turns = astar.GraphFunc[cube](func(dst []astar.Edge[cube], from cube) []astar.Edge[cube] {
	for _, ring := range [][4]int{{0, 1, 2, 3}, {2, 4, 5, 6}, {6, 7, 8, 0}, {8, 9, 10, 4}, {10, 11, 1, 7}} {
		for _, by := range []int{1, 3} {
			to := from
			for i, piece := range ring {
				to[ring[(i+by)%4]] = from[piece]
			}
			dst = append(dst, astar.Edge[cube]{To: to, Cost: 1})
		}
	}
	return dst
})

func TestSearchFromBothEndsExpandsLess(t *testing.T) {
	solved := cube{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}
	start := solved
	for _, move := range []int{0, 2, 4, 6, 8, 3} {
		start = turns(nil, start)[move].To
	}
	oneWay := must(astar.Search(turns, start, solved, nil))
	bothWays := must(astar.Search(astar.Undirected(turns), start, solved, nil))
	if bothWays.Cost != oneWay.Cost || bothWays.Expanded > oneWay.Expanded/20 {
		t.Errorf("cost %v after %d expansions; from one end %v after %d", bothWays.Cost, bothWays.Expanded, oneWay.Cost, oneWay.Expanded)
	}

	g := randomLattice(seeded(1), 100)
	for from, edges := range g {
		for i, e := range edges {
			edges[i].Cost = float64(10 + from*e.To%7)
		}
	}
	both := reversible[int]{g.oracle(), g.oracle().reversed(g.nodes())}
	for _, graph := range []astar.Graph[int]{
		g.network(), both, astar.Dense(both, len(g), identity),
		astar.Undirected(g.network()), astar.Undirected(astar.Dense(g.oracle(), len(g), identity)), astar.Dense(astar.Undirected(g.oracle()), len(g), identity),
	} {
		s := astar.Searcher[int]{Graph: graph}
		path := must(s.Search(ctx, 5035, 5065))
		s.Plain = true
		if plain := must(s.Search(ctx, 5035, 5065)); path.Cost != plain.Cost || path.Expanded > plain.Expanded*2/3 {
			t.Errorf("%T: %d expansions, and %d from one end", graph, path.Expanded, plain.Expanded)
		}
	}
}

func TestEitherEndMayBeEndless(t *testing.T) {
	alone := edgesFunc[int](func(int) []astar.Edge[int] { return nil })
	spreading := edgesFunc[int](func(n int) []astar.Edge[int] { return []astar.Edge[int]{{To: 2 * n}, {To: 2*n + 1}} })
	for _, g := range []reversible[int]{{alone, spreading}, {spreading, alone}} {
		if path, err := astar.Search(g, 2, 3, nil); err != astar.ErrNoPath || path.Expanded > 9 {
			t.Errorf("%v after %d expansions", err, path.Expanded)
		}
	}
}

func TestForwardEdgesWin(t *testing.T) {
	forward := graphsOf("S>A 1, A>B 1, B>C 5, C>G 1, S>D 3, D>G 3")["own"]
	for _, claimed := range []string{
		"A>S 1, B>A 1, C>B 1, G>C 1, D>S 3, G>D 3", // too cheap
		"G>A 1, A>S 1", // not there at all
		"G>C -1",
	} {
		g := reversible[byte]{edgesOf(forward), edgesOf(graphsOf(claimed)["own"])}
		if path, err := astar.Search(g, 'S', 'G', nil); err != nil || string(path.Nodes) != "SDG" || path.Cost != 6 {
			t.Errorf("%s: %s at %v, %v", claimed, path.Nodes, path.Cost, err)
		}
	}
}

func TestForwardEdgesWinOverDearOrMissingReverseOnes(t *testing.T) {
	forward := graphsOf("S>G 3, S>A 1, A>B 0.5, B>G 0.5")["own"]
	for _, claimed := range []string{"G>S 30, G>B 5, A>S 10, B>A 5", "G>B 5, A>S 10, B>A 5"} {
		g := reversible[byte]{edgesOf(forward), edgesOf(graphsOf(claimed)["own"])}
		if path, err := astar.Search(g, 'S', 'G', nil); err != nil || path.Cost != 2 {
			t.Errorf("%s: %s at %v, %v", claimed, path.Nodes, path.Cost, err)
		}
	}
}

func TestTheCheaperOfParallelEdgesCountsHoweverSlightly(t *testing.T) {
	for _, costs := range [][4]float64{{1e11, 1e-5, 1e-5, 0}, {0.3, 0.4, 0.6000000000000001, 0.6}} {
		g := lists{{{To: 1, Cost: costs[0]}}, {{To: 2, Cost: costs[1]}}, {{To: 3, Cost: costs[2]}, {To: 3, Cost: costs[3]}}, nil}
		s := astar.Searcher[int]{Graph: g.oracle()}
		ok(s.Begin(astar.Query[int]{Starts: []int{0}, Goals: []int{3}}))
		path, done, err := s.Resume(ctx, 1)
		for !done {
			path, done, err = s.Resume(ctx, 1)
		}
		if want := costs[0] + costs[1] + costs[3]; err != nil || path.Cost != want {
			t.Errorf("%v, %v; want %v", path, err, want)
		}
	}
}

// timetable makes each edge wait for the next multiple of its own period.
func (g lists) timetable() astar.TimedFunc[int] {
	return func(dst []astar.Edge[int], from int, elapsed float64) []astar.Edge[int] {
		for i, e := range g[from] {
			period := float64(1 + (from+3*i)%7)
			dst = append(dst, astar.Edge[int]{To: e.To, Cost: math.Ceil(elapsed/period)*period - elapsed + e.Cost})
		}
		return dst
	}
}

func TestTimetables(t *testing.T) {
	for seed := range trials(400) {
		random := seeded(seed)
		g := randomStreets(random, 2+random.IntN(3), []float64{0, 0.5, 1, 4})
		timed, start, goal := g.timetable(), random.IntN(len(g)), random.IntN(len(g))
		setOut := pick(random, []float64{0, 0, 2.25})
		earliest := slices.Repeat([]float64{inf}, len(g))
		earliest[start] = setOut
		for range g {
			for from, time := range earliest {
				for _, e := range timed(nil, from, min(time, 1e9)) {
					earliest[e.To] = min(earliest[e.To], time+e.Cost)
				}
			}
		}
		graph := pick(random, []astar.Graph[int]{timed, astar.Dense(astar.Dense(timed, len(g), identity), len(g), identity)})
		s := astar.Searcher[int]{Graph: graph, Heuristic: pick(random, []astar.Heuristic[int]{nil, g.subject(graph).erratic(random, []int{goal})})}
		q := astar.Query[int]{Starts: []int{start}, StartCosts: []float64{setOut}, Goals: []int{goal}}
		ok(s.Begin(q))
		path, done, err := s.Resume(ctx, 1)
		for !done {
			path, done, err = s.Resume(ctx, 2)
		}
		field := must(s.Field(ctx, astar.FieldQuery[int]{Origins: q.Starts, OriginCosts: q.StartCosts}))
		if field.Cost(goal) != earliest[goal] || (err == nil) != (earliest[goal] < inf) || err == nil && path.Cost != earliest[goal] {
			t.Fatalf("seed %d: %v, %v, and %v in a field; want %v", seed, path, err, field.Cost(goal), earliest[goal])
		}
		if err != nil || setOut > 0 {
			continue
		}
		time := 0.0
		for i, choice := range must(astar.Choices(graph, path.Nodes)) {
			time += timed(nil, path.Nodes[i], time)[choice].Cost
		}
		if matrix := must(s.Matrix(ctx, []int{start, start}, q.Goals)); time != path.Cost || matrix[1][0] != time {
			t.Fatalf("seed %d: %v by its choices, and %v in a matrix; want %v", seed, time, matrix, path.Cost)
		}
		if len(g) < 12 && must(s.Deepen(ctx, start, goal)).Cost != time {
			t.Fatalf("seed %d: Deepen differs", seed)
		}
	}
}

func TestCallsThatCannotServeATimedFunc(t *testing.T) {
	timed := lists{{{To: 1, Cost: 1}}, nil}.timetable()
	for _, g := range []astar.Graph[int]{timed, astar.Dense(timed, 2, identity)} {
		s := astar.Searcher[int]{Graph: g}
		wantError(t, errorOf(s.FieldTo(ctx, inf, 1)), nil, "FieldTo", "TimedFunc")
		wantError(t, errorOf(s.AllCheapest(ctx, 0, 1)), nil, "AllCheapest", "TimedFunc")
		wantError(t, s.CheckHeuristic(ctx, 0, 1), nil, "CheckHeuristic", "TimedFunc")
		for _, err := range s.Paths(ctx, 0, 1) {
			wantError(t, err, nil, "Paths", "TimedFunc")
		}
		wantError(t, errorOf(astar.Search(astar.Undirected(g), 0, 1, nil)), nil, "Undirected", "TimedFunc")
	}
	wantError(t, errorOf(astar.Search(&timed, 0, 1, nil)), nil, "TimedFunc itself")
	for _, g := range []astar.Graph[int]{astar.TimedFunc[int](nil), astar.Undirected[int](nil)} {
		wantError(t, errorOf(astar.Search(g, 0, 1, nil)), nil, "nil")
	}
	for _, bad := range []float64{-1, math.NaN()} {
		late := astar.TimedFunc[int](func(dst []astar.Edge[int], n int, elapsed float64) []astar.Edge[int] {
			return append(dst, astar.Edge[int]{To: n + 1, Cost: map[bool]float64{false: 1, true: bad}[elapsed >= 3]})
		})
		wantError(t, errorOf(astar.Search(late, 10, 20, nil)), astar.ErrInvalidCost, "from 13")
		wantError(t, errorOf(astar.Choices(late, []int{10, 11, 12, 13, 14})), astar.ErrInvalidCost, "from 13")
	}
}

func TestChoices(t *testing.T) {
	g := lists{{{To: 1, Cost: inf}, {To: 2}, {To: 1, Cost: 5}, {To: 1, Cost: 2}, {To: 1, Cost: 2}}, {{To: 0, Cost: inf}, {To: 2}}, nil}.oracle()
	if got := must(astar.Choices(g, []int{0, 1, 2})); !slices.Equal(got, []int{3, 1}) {
		t.Errorf("got %v, want [3 1]", got)
	}
	if len(must(astar.Choices(g, nil)))+len(must(astar.Choices(g, []int{2}))) != 0 {
		t.Error("a path with no steps has choices")
	}
	wantError(t, errorOf(astar.Choices(g, []int{0, 1, 0})), astar.ErrOutOfBounds, "from 1 to 0")
	wantError(t, errorOf(astar.Choices(nil, []int{0, 1})), nil, "nil")
}

func TestEachNodeIsAskedForItsEdgesOnce(t *testing.T) {
	calls := 0
	line := astar.GraphFunc[int](func(dst []astar.Edge[int], n int) []astar.Edge[int] {
		calls++
		return append(dst, astar.Edge[int]{To: n + 1, Cost: 0.1})
	})
	if path := must(astar.Search(line, 0, 10, nil)); calls != 10 || path.Cost != edgesOf(line).sum(path.Nodes) {
		t.Errorf("%d calls for %v", calls, path)
	}
}

func TestALongPathIsSummedAndCheckedLikeAShortOne(t *testing.T) {
	const goal, tollAt = 10_000, 9_000
	for _, toll := range []float64{0, 1, inf} {
		extra := 0.0
		line := edgesFunc[int](func(n int) []astar.Edge[int] {
			if n == tollAt {
				return []astar.Edge[int]{{To: n + 1, Cost: 0.1 + extra}}
			}
			return []astar.Edge[int]{{To: n + 1, Cost: 0.3}, {To: n + 1, Cost: 0.1}}
		})
		s := astar.Searcher[int]{Graph: line}
		ok(s.Begin(astar.Query[int]{Starts: []int{0}, Goals: []int{goal}}))
		s.Resume(ctx, goal-10)
		extra = toll
		path, _, err := s.Resume(ctx, goal)
		if toll > 0 {
			wantError(t, err, astar.ErrChanged)
		} else if err != nil || path.Cost != line.sum(path.Nodes) {
			t.Errorf("cost %v, %v", path.Cost, err)
		}
	}
}
