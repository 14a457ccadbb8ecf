package apitest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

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
		truth := s.oracle.Distances(start)
		for j, goal := range goals {
			want := oracle.CostIn(truth, goal)
			if searcher.MaxCost != 0 && want > searcher.MaxCost*(1+1e-15) { // as the oracle's own sum is rounded
				want = inf
			}
			if len(costs[i]) != len(goals) || !near(costs[i][j], want) {
				t.Fatalf("%v to %v costs %v in the matrix, want %v", start, goal, costs[i][j], want)
			}
		}
	}
}

func TestMatrixCases(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
	m := oracle.RandomModel(seeded(1), 30, 30, astar.Eight, 0, []float64{1, 2})
	asked := 0
	counted := must(m.Grid().With(astar.Rules{Cost: func(_ point, cost float64) float64 {
		asked++
		return cost
	}}))
	many, one := m.Cells()[:20], []point{pt(29, 29)}
	for _, ends := range [][2][]point{{many, one}, {one, many}} {
		asked = 0
		must((&astar.Searcher[point]{Graph: counted}).Matrix(ctx, ends[0], ends[1]))
		if asked > 2*len(m.Cells()) {
			t.Errorf("%d×%d: %d questions about %d cells", len(ends[0]), len(ends[1]), asked, len(m.Cells()))
		}
	}
}

func TestASmallMatrixOnAGridFloodsNothing(t *testing.T) {
	t.Parallel()
	m := oracle.RoomsModel(seeded(1), 200, astar.Eight)
	asked := 0
	s := astar.Searcher[point]{Graph: must(m.Grid().With(astar.Rules{Cost: func(_ point, cost float64) float64 {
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
	t.Parallel()
	g := oracle.RandomLattice(seeded(1), 60)
	for _, prepared := range []bool{false, true} {
		s := astar.Searcher[int]{Graph: newNetworkWorld(g, nil, prepared).network}
		crowd, far := seeded(2).Perm(3600)[:300], []int{3500, 3501, 3502, 3503, 3504, 3505, 3506, 3507, 3508, 3509, 3510, 3511, 3512, 3513, 3514, 3515, 3516}
		for i, q := range []astar.Query[int]{{Starts: []int{7}, Goals: crowd}, {Starts: crowd, Goals: []int{7}}, {Starts: []int{7}, Goals: far}} {
			truth, want := g.Oracle().Distances(q.Starts...), inf
			for _, goal := range q.Goals {
				want = min(want, oracle.CostIn(truth, goal))
			}
			if path := must(s.Find(ctx, q)); !near(path.Cost, want) || path.Expanded > 100 && (i < 2 || prepared) {
				t.Errorf("prepared %v, query %d: cost %v after %d expansions, want %v", prepared, i, path.Cost, path.Expanded, want)
			}
		}
	}
}
