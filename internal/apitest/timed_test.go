package apitest

import (
	"math"
	"slices"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestTimetables(t *testing.T) {
	t.Parallel()
	for seed := range trials(400) {
		random := seeded(seed)
		g := oracle.RandomStreets(random, 2+random.IntN(3), []float64{0, 0.5, 1, 4})
		timed, start, goal := g.Timetable(), random.IntN(len(g)), random.IntN(len(g))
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
		s := astar.Searcher[int]{Graph: graph, Heuristic: pick(random, []astar.Heuristic[int]{nil, listsSubject(g, graph).erratic(random, []int{goal})})}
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
	t.Parallel()
	timed := oracle.Lists{{{To: 1, Cost: 1}}, nil}.Timetable()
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
