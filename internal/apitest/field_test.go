package apitest

import (
	"maps"
	"runtime"
	"slices"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestFieldToABuilding(t *testing.T) {
	t.Parallel()
	g, start, goal := parse("S.G#", astar.Four)
	s := astar.Searcher[point]{Graph: g}
	if cost := must(s.FieldTo(ctx, inf, pt(3, 0), goal)).Cost(start); cost != 2 {
		t.Errorf("cost %v, want 2", cost)
	}
	wantError(t, errorOf(s.FieldTo(ctx, inf, pt(3, 0))), astar.ErrBlocked, "goal (3,0)")
	wantError(t, errorOf(s.FieldFrom(ctx, inf, pt(3, 0), goal)), astar.ErrBlocked, "start (3,0)")
}

func TestFieldQuery(t *testing.T) {
	t.Parallel()
	m := oracle.RandomModel(seeded(1), 30, 30, astar.Eight, 0.1, []float64{1, 3})
	open := m.OpenCells()
	q := astar.FieldQuery[point]{Origins: []point{open[0], open[1], open[400]}, OriginCosts: []float64{0.5, 40, 7}}
	truth := m.Oracle().DistancesFrom(q.Origins, q.OriginCosts)
	for name, s := range engines(m) {
		q.Until = nil
		whole := must(s.Field(ctx, q))
		for _, p := range m.Cells() {
			if !near(whole.Cost(p), oracle.CostIn(truth, p)) {
				t.Fatalf("%s: %v costs %v, want %v", name, p, whole.Cost(p), truth[p])
			}
		}
		q.Until = []point{open[5], open[60], open[5]}
		part := must(s.Field(ctx, q))
		if wantError(t, errorOf(part.Path(last(open))), astar.ErrLimit, "early"); !near(part.Cost(open[5]), truth[open[5]]) || !near(part.Cost(open[60]), truth[open[60]]) {
			t.Errorf("%s: the field stopped too soon", name)
		}
		wantError(t, errorOf(s.Field(ctx, astar.FieldQuery[point]{Origins: open[:1], OriginCosts: []float64{-1}})), astar.ErrInvalidCost, "OriginCosts")
		if none := must(s.Field(ctx, astar.FieldQuery[point]{Origins: open[:1], OriginCosts: []float64{inf}})); none.Cost(open[0]) != inf {
			t.Errorf("%s: an origin that costs +Inf is in the field", name)
		}
	}
}

func TestFieldSizeFollowsItsArea(t *testing.T) {
	const side = 512
	s := astar.Searcher[point]{Graph: must(astar.NewGrid(side, side, astar.Eight))}
	for _, c := range []struct{ bound, most float64 }{{inf, 13 * side * side}, {5, 1 << 16}} {
		must(s.FieldTo(ctx, c.bound, pt(9, 9), pt(500, 500)))
		before := liveBytes()
		field := must(s.FieldTo(ctx, c.bound, pt(9, 9), pt(500, 500)))
		if held := liveBytes() - before; held > c.most || field.Cost(pt(9, 12)) != 3 {
			t.Errorf("bound %v: %v bytes, want at most %v", c.bound, held, c.most)
		}
	}
	runtime.KeepAlive(&s)
}

func TestUntilANodeOutOfReach(t *testing.T) {
	t.Parallel()
	m, marks := modelOf(rowsOf("S..#G/...#."), astar.Four, 1)
	for name, s := range engines(m) {
		for _, toward := range []bool{false, true} {
			for _, far := range []point{marks['G'], pt(3, 0)} {
				field, err := s.Field(ctx, astar.FieldQuery[point]{Origins: []point{marks['S']}, Until: []point{far, pt(1, 0)}, Toward: toward})
				if toward && (name == "own" || name == "dense") {
					continue // not Reversible
				}
				if wantError(t, errorOf(must(field, err).Path(far)), astar.ErrNoPath); field.Cost(pt(2, 1)) != 3 {
					t.Errorf("%s, until %v: the field is not whole", name, far)
				}
			}
		}
	}
}

func TestResultsThatCameWithAnErrorAreEmpty(t *testing.T) {
	t.Parallel()
	g, start, goal := parse("S#G", astar.Four)
	s := astar.Searcher[point]{Graph: g}
	field, _ := s.FieldFrom(ctx, inf, pt(1, 0))
	wantError(t, errorOf(field.Path(start)), astar.ErrNoPath)
	if next, found := field.Next(start); field != nil || field.Cost(start) != inf || found || next != start || len(maps.Collect(field.All())) != 0 {
		t.Error("a nil field is not empty")
	}
	set, _ := s.AllCheapest(ctx, start, goal)
	if set != nil || set.Cost() != 0 || must(set.Count()).Sign() != 0 || must(set.Nodes()) != nil || slices.Collect(set.All()) != nil {
		t.Error("a nil set is not empty")
	}
}
