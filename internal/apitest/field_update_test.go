package apitest

import (
	"context"
	"errors"
	"runtime"
	"testing"

	"github.com/astar/astar"
)

func lineOfFour() *astar.Network[int] {
	n := new(astar.Network[int])
	for i := range 3 {
		ok(n.AddTwoWay(i, i+1, 1))
	}
	return n
}

func TestANamedNodeHidesNoEdit(t *testing.T) {
	for _, named := range [][]int{nil, {3}, {0}, {1, 3}} {
		n := lineOfFour()
		field := must((&astar.Searcher[int]{Graph: ownNetwork{n}}).FieldTo(ctx, inf, 0))
		ok(n.SetCost(1, 0, 50))
		if ok(field.Update(ctx, named...)); field.Cost(1) != 50 || field.Cost(3) != 52 {
			t.Errorf("naming %v: costs %v and %v", named, field.Cost(1), field.Cost(3))
		}
	}
}

// The wall closes diagonals that have neither end on it.
func TestNamingTheEditsOfAnEmbeddedGridKeepsTheWorkLocal(t *testing.T) {
	w := &gridWorld{model: randomModel(seeded(1), 40, 40, astar.Eight, 0, []float64{1})}
	g := w.model.grid()
	asked := 0
	own := struct {
		ownGrid
		astar.GraphFunc[point]
	}{ownGrid{g, w}, func(dst []astar.Edge[point], from point) []astar.Edge[point] {
		asked++
		return g.AppendEdges(dst, from)
	}}
	q := astar.FieldQuery[point]{Origins: []point{pt(0, 0)}}
	field := must((&astar.Searcher[point]{Graph: own}).Field(ctx, q))
	w.set(g, pt(37, 36), inf)
	asked = 0
	if ok(field.Update(ctx, pt(37, 36))); asked > 200 {
		t.Errorf("%d cells were asked about", asked)
	}
	w.subject(g).wantField(t, field, q)
}

func TestCellsOffTheGridArePassedOver(t *testing.T) {
	closed := false
	view := must(must(astar.NewGrid(3, 1, astar.Four)).With(astar.Rules{Step: func(_, to point, cost float64) float64 {
		if closed && to == pt(1, 0) {
			return inf
		}
		return cost
	}}))
	cells := must((&astar.Searcher[point]{Graph: view}).FieldFrom(ctx, inf, pt(0, 0)))
	poses := must((&astar.Searcher[pose]{Graph: view.Poses(turnCosts[0])}).FieldFrom(ctx, inf, pose{}))
	closed = true
	ok(cells.Update(ctx, pt(1, 0), pt(1, -1)))
	ok(poses.Update(ctx, pose{Cell: pt(1, -1)}, pose{Cell: pt(1, 0)}))
	if cells.Cost(pt(2, 0)) != inf || poses.Cost(pose{Cell: pt(2, 0)}) != inf {
		t.Errorf("costs %v and %v", cells.Cost(pt(2, 0)), poses.Cost(pose{Cell: pt(2, 0)}))
	}
}

func TestNoErrorMakesAFieldForgetAChange(t *testing.T) {
	toll := 0.0
	panics := false
	view := lineOfFour().With(func(edge int, cost float64) float64 {
		if panics {
			panic("rule")
		}
		return cost + toll*float64(1-min(edge, 1))
	})
	field := must((&astar.Searcher[int]{Graph: view}).FieldFrom(ctx, inf, 0))
	for name, fail := range map[string]func() error{
		"unknown node": func() error { return field.Update(ctx, 99, 1, 98) },
		"nil context":  func() error { return field.Update(context.Context(nil), 1) },
		"deadline":     func() error { return field.Update(endsAfter(0), 1) },
		"bad rule": func() error {
			toll = -toll
			defer func() { toll = -toll }()
			return field.Update(ctx, 1)
		},
		"panic": func() (err error) {
			panics = true
			defer func() {
				panics = false
				err = errors.New(recover().(string))
			}()
			return field.Update(ctx, 1)
		},
	} {
		before := field.Cost(3)
		toll++
		if err := fail(); err == nil || field.Cost(3) != before {
			t.Errorf("%s: the cost went from %v to %v, with the error %v", name, before, field.Cost(3), err)
		}
		if ok(field.Update(ctx)); field.Cost(3) != 3+toll {
			t.Errorf("%s: the cost is %v, want %v", name, field.Cost(3), 3+toll)
		}
	}
}

// The first frame has far more work than it allows, and every frame has a new wall.
func TestAFieldCatchesUpWithAChangingMap(t *testing.T) {
	const side = 96
	for name, q := range map[string]astar.FieldQuery[point]{
		"whole":   {Origins: []point{pt(0, 0)}, Toward: true},
		"bounded": {Origins: []point{pt(0, 0)}, MaxCost: side},
		"until":   {Origins: []point{pt(0, 0)}, Until: []point{pt(side-1, side/2)}},
	} {
		for _, first := range []float64{inf, 3} {
			random := seeded(1)
			m := randomModel(random, side, side, astar.Eight, 0, []float64{1})
			g := m.grid()
			// Under a rule, the context is asked at every few cells.
			view := must(g.With(astar.Rules{Cost: func(_ point, cost float64) float64 { return cost }}))
			field := must((&astar.Searcher[point]{Graph: view}).Field(ctx, q))
			for y := range 9 {
				m.set(g, pt(1, y), first)
			}
			frames := 0
			for field.Update(endsAfter(400)) != nil {
				if frames++; frames > 300 {
					t.Fatalf("%s: the field does not catch up", name)
				}
				m.set(g, pt(side/2+random.IntN(side/2-1), side/2+random.IntN(side/2)), inf)
			}
			if m.subject(g).wantField(t, field, q); frames < 2 {
				t.Errorf("%s: only %d frames", name, frames)
			}
		}
	}
}

func TestAFieldLetsGoOfWhatItOnceCovered(t *testing.T) {
	other := 1
	pair := edgesFunc[int](func(n int) []astar.Edge[int] {
		if n != 0 && n != other {
			return nil
		}
		return []astar.Edge[int]{{To: other - n, Cost: 1}}
	})
	field := must((&astar.Searcher[int]{Graph: astar.Undirected(pair)}).FieldTo(ctx, inf, 0))
	before := liveBytes()
	for range 20_000 {
		other++
		ok(field.Update(ctx, 0))
	}
	if grown := liveBytes() - before; grown > 100_000 || field.Cost(other) != 1 || field.Cost(other-1) != inf {
		t.Errorf("the field has grown by %v bytes", grown)
	}

	g := must(astar.NewGrid(300, 300, astar.Four))
	whole := must((&astar.Searcher[point]{Graph: g}).FieldTo(ctx, inf, pt(0, 0)))
	before = liveBytes()
	for _, wall := range []point{pt(2, 0), pt(0, 1), pt(1, 1)} {
		ok(g.SetCost(wall, inf))
	}
	if ok(whole.Update(ctx)); liveBytes() > before-300*300*8 {
		t.Errorf("a field of two cells has given back %v bytes", before-liveBytes())
	}
	runtime.KeepAlive(whole)
}
