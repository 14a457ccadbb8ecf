package apitest

import (
	"math"
	"runtime"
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

func TestAGraphMayPruneByItself(t *testing.T) {
	for _, step := range []float64{1, 0.1} {
		line := edgesFunc[int](func(n int) []astar.Edge[int] {
			return []astar.Edge[int]{{To: n + 1, Cost: step}, {To: n - 1, Cost: step}}
		})
		for _, goal := range []int{40, 4000, 5000, 100_000} {
			g, offered := pruning(line, 0)
			if path, err := astar.Search(g, 0, goal, nil); err != nil || path.Cost != offered.sum(path.Nodes) || len(path.Nodes) != goal+1 {
				t.Errorf("steps of %v to %d: cost %v, %v", step, goal, path.Cost, err)
			}
		}
	}
}

func TestAGraphThatPrunesMayHaveACrowdOfFarGoals(t *testing.T) {
	g, _ := pruning(edgesOf(endless), 0)
	s := astar.Searcher[int]{Graph: g, Heuristic: astar.HeuristicFunc[int](func(int, int) float64 { return 0 })}
	if path, err := s.Find(ctx, astar.Query[int]{Starts: []int{0}, Goals: slices.Repeat([]int{70_000}, 257)}); err != nil || path.Cost != 70_000 {
		t.Errorf("cost %v, %v", path.Cost, err)
	}
}

func TestWholeNumberStepsTakeNoMemory(t *testing.T) {
	held := func(step float64) float64 {
		type node struct{ n int } // so that no other test's scratch memory serves
		s := astar.Searcher[node]{Graph: edgesFunc[node](func(from node) []astar.Edge[node] {
			return []astar.Edge[node]{{To: node{from.n + 1}, Cost: step}}
		})}
		before := liveBytes()
		must(s.Search(ctx, node{0}, node{100_000}))
		defer runtime.KeepAlive(&s)
		return liveBytes() - before
	}
	if whole, fractions := held(1), held(0.1); whole > fractions-500_000 {
		t.Errorf("%v bytes for whole numbers, and %v for fractions", whole, fractions)
	}
}

// tiles is a line on which a step costs as much as the tile that it enters.
func tiles(costs ...float64) edgesFunc[int] {
	return func(n int) (edges []astar.Edge[int]) {
		for _, to := range []int{n - 1, n + 1} {
			if to >= 0 && to < len(costs) {
				edges = append(edges, astar.Edge[int]{To: to, Cost: costs[to]})
			}
		}
		return edges
	}
}

func TestTilesThatChargeOnEntryAreNotUndirected(t *testing.T) {
	g := tiles(1, 5)
	for _, graph := range []astar.Graph[int]{astar.Undirected(g), astar.Dense(astar.Undirected(g), 2, identity), astar.Undirected(astar.Dense(g, 2, identity))} {
		s := astar.Searcher[int]{Graph: graph}
		wantError(t, errorOf(s.FieldTo(ctx, inf, 1)), nil, "not Undirected", "from 0 to 1 costs 5")
		wantError(t, errorOf(s.FieldTo(ctx, 2, 0)), nil, "not Undirected", "from 1 to 0 costs 1")
		wantError(t, errorOf(s.Field(ctx, astar.FieldQuery[int]{Origins: []int{1}, Until: []int{0}, Toward: true})), nil, "not Undirected")
		if costs, err := s.Matrix(ctx, []int{0, 1}, []int{1}); err == nil && costs[0][0] != 5 {
			t.Errorf("%T: the matrix is %v", graph, costs)
		}
		if path := must(s.Search(ctx, 0, 1)); path.Cost != 5 {
			t.Errorf("%T: the search gives %v", graph, path)
		}
	}
	oneWay := astar.Searcher[int]{Graph: astar.Undirected(lists{{{To: 1, Cost: 1}}, nil}.oracle())}
	wantError(t, errorOf(oneWay.FieldTo(ctx, inf, 0)), nil, "from 0 to 1 has none going back")
}

func TestEveryCallOnTilesIsRightOrSaysWhy(t *testing.T) {
	for seed := range trials(300) {
		random := seeded(seed)
		m := randomModel(random, 2+random.IntN(7), 2+random.IntN(5), pick(random, []astar.Moves{astar.Four, astar.Eight}), 0.1, []float64{1, 1, 1, 1, 2, 9})
		s := m.subject(m.grid())
		if len(s.starts) < 2 {
			continue
		}
		for range 5 {
			s.checkWrappers(t, random)
		}
		start, goal := pick(random, s.starts), pick(random, s.starts)
		costsBy := func(g astar.Graph[point]) (costs []float64) {
			for path, err := range (&astar.Searcher[point]{Graph: g}).Paths(ctx, start, goal) {
				if err != nil || len(costs) == 4 {
					break
				}
				costs = append(costs, path.Cost)
			}
			return costs
		}
		if got, want := costsBy(astar.Undirected(s.oracle)), costsBy(s.oracle); !slices.EqualFunc(got, want, near) {
			t.Fatalf("seed %d: the paths cost %v, want %v", seed, got, want)
		}
	}
}

func TestTheOrderOfWrappersMakesNoDifference(t *testing.T) {
	g := must(astar.GridFromMatrix([][]float64{{1, 9}}, astar.Four, func(cost float64) float64 { return cost }))
	byX := func(p point) int { return p.X }
	for _, graph := range []astar.Graph[point]{astar.Dense(astar.Undirected(g), 2, byX), astar.Undirected(astar.Dense(g, 2, byX))} {
		if cost := must((&astar.Searcher[point]{Graph: graph}).FieldTo(ctx, inf, pt(1, 0))).Cost(pt(0, 0)); cost != 9 {
			t.Errorf("%T: cost %v, want 9", graph, cost)
		}
	}
	poses := g.Poses(turnCosts[0])
	byHeading := func(p pose) int { return p.Cell.X*5 + p.Heading/90 }
	for _, graph := range []astar.Graph[pose]{astar.Dense(astar.Undirected(poses), 10, byHeading), astar.Undirected(astar.Dense(poses, 10, byHeading))} {
		if cost := must((&astar.Searcher[pose]{Graph: graph}).FieldTo(ctx, inf, pose{Cell: pt(1, 0)})).Cost(pose{}); cost != 9 {
			t.Errorf("%T: cost %v, want 9", graph, cost)
		}
	}
}

func TestChoicesOfALateStart(t *testing.T) {
	const ferry, walk = 0, 1
	crossing := astar.TimedFunc[int](func(dst []astar.Edge[int], _ int, now float64) []astar.Edge[int] {
		return append(dst, astar.Edge[int]{To: 1, Cost: math.Ceil(now/60)*60 - now + 1}, astar.Edge[int]{To: 1, Cost: 10})
	})
	for departure, want := range map[float64]int{0: ferry, 5: walk, 55: ferry} {
		if got := must(crossing.Choices([]int{0, 1}, departure)); !slices.Equal(got, []int{want}) {
			t.Errorf("at %v: %v, want %v", departure, got, want)
		}
	}
	for _, bad := range []float64{-1, inf, math.NaN()} {
		wantError(t, errorOf(crossing.Choices([]int{0, 1}, bad)), astar.ErrInvalidCost, "departure")
	}
	wantError(t, errorOf(astar.TimedFunc[int](nil).Choices(nil, 0)), nil, "nil")
}
