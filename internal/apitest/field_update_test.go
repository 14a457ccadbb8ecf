package apitest

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// updateInPieces updates a field under contexts that may end early.
func updateInPieces[N comparable](random *rand.Rand, field *astar.Field[N], changed ...N) error {
	err := field.Update(endsAfter(pick(random, []int{1, 3, 20, 200, 1 << 30})), changed...)
	if err == context.DeadlineExceeded && random.IntN(2) == 0 {
		return err // the next edits find it half done
	}
	for err == context.DeadlineExceeded {
		err = field.Update(endsAfter(40))
	}
	return err
}

func TestFieldsFollowAGrid(t *testing.T) {
	t.Parallel()
	for seed := range trials(250) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := seeded(seed)
			palette := pick(random, palettes)
			m := oracle.RandomModel(random, 4+random.IntN(16), 4+random.IntN(12), pick(random, oracle.EveryMoves), random.Float64()/6, palette[:1]).Blobs(random, 3, 5, palette)
			g := m.Grid()
			var rules astar.Rules
			occupied := map[point]float64{}
			if seed%2 == 0 {
				rules = m.RandomRules(random)
			}
			if seed%4 == 0 {
				rules.Fixed, rules.Cost = false, func(p point, cost float64) float64 { return cost + occupied[p] }
			}
			view := must(g.With(rules))
			if len(m.Under(rules).OpenCells()) == 0 {
				return
			}
			q := randomFieldQuery(random, m.Under(rules).OpenCells())
			searcher := astar.Searcher[point]{Graph: view}
			field := must(searcher.Field(ctx, q))
			for range 12 {
				var named []point
				for range pick(random, []int{0, 1, 1, 1, 3, 40}) {
					switch p, cost := pick(random, m.Cells()), pick(random, slices.Concat(palette, []float64{inf})); random.IntN(4) {
					case 0:
						m.LinkAtRandom(random, g)
					case 1:
						occupied[p] = cost
						named = append(named, p)
					default:
						m.Set(g, p, cost)
					}
				}
				err := updateInPieces(random, field, named...)
				if wantErr := errorOf(searcher.Field(ctx, q)); err != context.DeadlineExceeded && fmt.Sprint(err) != fmt.Sprint(wantErr) {
					t.Fatalf("the error is %v, want %v", err, wantErr)
				}
				if err == nil {
					s := gridSubject(m.Under(rules), view)
					s.wantField(t, field, openOrigins(q, s.starts))
				}
			}
		})
	}
}

// openOrigins makes the origins on walls cost +Inf.
func openOrigins[N comparable](q astar.FieldQuery[N], open []N) astar.FieldQuery[N] {
	costs := make([]float64, len(q.Origins))
	copy(costs, q.OriginCosts)
	for i, origin := range q.Origins {
		if !slices.Contains(open, origin) {
			costs[i] = inf
		}
	}
	q.OriginCosts = costs
	return q
}

func TestFieldsFollowANetworkOrAGraphOfYourOwn(t *testing.T) {
	t.Parallel()
	for seed := range trials(250) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := seeded(seed)
			palette := pick(random, palettes)
			w := newNetworkWorld(oracle.RandomStreets(random, 2+random.IntN(7), palette), palette, false)
			now := func() oracle.Lists {
				g := make(oracle.Lists, w.nodes)
				for i, e := range w.edges {
					g[w.from[i]] = append(g[w.from[i]], e)
				}
				return g
			}
			var forward, backward oracle.EdgesFunc[int]
			look := func() subject[int] {
				forward, backward = now().Oracle(), now().Oracle().Reversed(now().Nodes())
				own := reversible[int]{func(n int) []astar.Edge[int] { return forward(n) }, func(n int) []astar.Edge[int] { return backward(n) }}
				return listsSubject(now(), []astar.Graph[int]{w.network, own, astar.Dense[int](own, 999, func(n int) int { return n })}[seed%3])
			}
			s := look()
			q := randomFieldQuery(random, s.starts)
			field := must((&astar.Searcher[int]{Graph: s.graph}).Field(ctx, q))
			for range 15 {
				before, network := slices.Clone(w.edges), w.network
				t.Log(w.change(random))
				w.network = network // not a clone
				var named []int
				for i, e := range w.edges {
					if seed%3 > 0 && (i >= len(before) || e != before[i]) {
						named = append(named, pick(random, []int{w.from[i], e.To}))
					}
				}
				s = look()
				if err := updateInPieces(random, field, named...); err != context.DeadlineExceeded {
					ok(err)
					s.wantField(t, field, q)
				}
			}
		})
	}
}

func TestUpdateWorkFollowsTheChange(t *testing.T) {
	t.Parallel()
	for _, palette := range [][]float64{{1}, {1, 1.5, 2}} {
		random := seeded(1)
		m := oracle.RandomModel(random, 200, 200, astar.Eight, 0.02, palette[:1]).Blobs(random, 60, 30, palette)
		m.Costs[100][100] = 1
		g, asked := m.Grid(), 0
		s := astar.Searcher[point]{Graph: must(g.With(astar.Rules{Cost: func(_ point, cost float64) float64 {
			asked++
			return cost
		}}))}
		field := must(s.FieldTo(ctx, inf, pt(100, 100)))
		asked = 0
		for range 50 {
			ok(g.SetCost(pt(random.IntN(90), random.IntN(200)), inf))
			ok(field.Update(ctx))
		}
		if asked > 50*400 {
			t.Errorf("costs %v: %d cells asked about for each wall", palette, asked/50)
		}
	}
}

func TestUpdatedPathsAreTheShortestOfTheirKind(t *testing.T) {
	t.Parallel()
	for seed := range trials(30) {
		random := seeded(seed)
		m := oracle.RandomModel(random, 30, 30, astar.Eight|astar.UnitDiagonals, 0, []float64{float64(seed % 2)})
		g := m.Grid()
		s := astar.Searcher[point]{Graph: g}
		field := must(s.FieldTo(ctx, inf, pt(0, 0)))
		for range 40 {
			m.Set(g, pt(1+random.IntN(29), random.IntN(30)), pick(random, []float64{inf, inf, m.Costs[0][0]}))
			ok(field.Update(ctx))
		}
		fresh := must(s.FieldTo(ctx, inf, pt(0, 0)))
		length := func(nodes []point) (sum float64) {
			for i, p := range nodes[1:] {
				sum += astar.Euclidean.Estimate(nodes[i], p)
			}
			return sum
		}
		for p := range fresh.All() {
			if got, want := length(must(field.Path(p)).Nodes), length(must(fresh.Path(p)).Nodes); !near(got, want) {
				t.Fatalf("the path from %v is %v long, want %v", p, got, want)
			}
		}
	}
}

func TestUpdateRefusesBadInput(t *testing.T) {
	t.Parallel()
	g, start, goal := parse("S..G", astar.Four)
	s := astar.Searcher[point]{Graph: g, MaxExpanded: 3}
	ok(g.SetCost(goal, inf))
	field := must(s.FieldFrom(ctx, inf, start))
	ok(g.SetCost(pt(1, 0), 5))
	var noContext context.Context
	wantError(t, field.Update(noContext), nil, "context")
	ok(g.SetCost(start, inf))
	wantError(t, field.Update(ctx), astar.ErrBlocked, "start")
	ok(errors.Join(g.SetCost(start, 1), g.SetCost(goal, 1)))
	wantError(t, field.Update(ctx), astar.ErrLimit, "MaxExpanded")
	if field.Cost(pt(2, 0)) != 2 {
		t.Errorf("a failed update changed a cost to %v", field.Cost(pt(2, 0)))
	}

	other, _, _ := parse("S./G#", astar.Four)
	ok(other.SetCost(pt(1, 0), 9))
	ok(g.UnmarshalBinary(must(other.MarshalBinary())))
	if ok(field.Update(ctx)); field.Cost(pt(1, 0)) != 9 || field.Cost(pt(2, 0)) != inf {
		t.Errorf("after a load, the costs are %v and %v", field.Cost(pt(1, 0)), field.Cost(pt(2, 0)))
	}

	s = astar.Searcher[point]{Graph: astar.GraphFunc[point](g.AppendEdges)}
	wantError(t, must(s.FieldFrom(ctx, inf, start)).Update(ctx), nil, "backward", "Reversible")
	wantError(t, (*astar.Field[point])(nil).Update(ctx), nil, "nil")
	wantError(t, new(astar.Field[point]).Update(ctx), nil, "Searcher")
}

func TestFieldsAndPathsCostAddEdgeNoCopy(t *testing.T) {
	n := newNetworkWorld(oracle.RandomLattice(seeded(1), 60), []float64{1}, false).network
	s := astar.Searcher[int]{Graph: n}
	whole := must(s.FieldFrom(ctx, inf, 0))
	ok(n.AddNode(-1)) // which the whole field must not see
	ok(n.AddEdge(0, -1, 1))
	must(s.FieldFrom(ctx, 2, 99))
	count := 0
	for range s.Paths(ctx, 0, 3599) {
		if count++; count == 3 {
			break
		}
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	ok(n.AddEdge(0, -2, 1))
	runtime.ReadMemStats(&after)
	if bytes := after.TotalAlloc - before.TotalAlloc; bytes > 4096 || whole.Cost(-1) != inf {
		t.Errorf("AddEdge took %d bytes, and the field has the new node at %v", bytes, whole.Cost(-1))
	}
}

func lineOfFour() *astar.Network[int] {
	n := new(astar.Network[int])
	for i := range 3 {
		ok(n.AddTwoWay(i, i+1, 1))
	}
	return n
}

func TestANamedNodeHidesNoEdit(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
	w := &gridWorld{Model: oracle.RandomModel(seeded(1), 40, 40, astar.Eight, 0, []float64{1})}
	g := w.Model.Grid()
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
	w.Set(g, pt(37, 36), inf)
	asked = 0
	if ok(field.Update(ctx, pt(37, 36))); asked > 200 {
		t.Errorf("%d cells were asked about", asked)
	}
	gridSubject(w.Model, g).wantField(t, field, q)
}

func TestCellsOffTheGridArePassedOver(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
	const side = 96
	for name, q := range map[string]astar.FieldQuery[point]{
		"whole":   {Origins: []point{pt(0, 0)}, Toward: true},
		"bounded": {Origins: []point{pt(0, 0)}, MaxCost: side},
		"until":   {Origins: []point{pt(0, 0)}, Until: []point{pt(side-1, side/2)}},
	} {
		for _, first := range []float64{inf, 3} {
			random := seeded(1)
			m := oracle.RandomModel(random, side, side, astar.Eight, 0, []float64{1})
			g := m.Grid()
			// Under a rule, the context is asked at every few cells.
			view := must(g.With(astar.Rules{Cost: func(_ point, cost float64) float64 { return cost }}))
			field := must((&astar.Searcher[point]{Graph: view}).Field(ctx, q))
			for y := range 9 {
				m.Set(g, pt(1, y), first)
			}
			frames := 0
			for field.Update(endsAfter(400)) != nil {
				if frames++; frames > 300 {
					t.Fatalf("%s: the field does not catch up", name)
				}
				m.Set(g, pt(side/2+random.IntN(side/2-1), side/2+random.IntN(side/2)), inf)
			}
			if gridSubject(m, g).wantField(t, field, q); frames < 2 {
				t.Errorf("%s: only %d frames", name, frames)
			}
		}
	}
}

func TestAFieldLetsGoOfWhatItOnceCovered(t *testing.T) {
	other := 1
	pair := oracle.EdgesFunc[int](func(n int) []astar.Edge[int] {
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

func TestUpdateSeesAnEdgeThatARuleCloses(t *testing.T) {
	t.Parallel()
	for _, toward := range []bool{false, true} {
		for _, named := range []int{0, 1} {
			var n astar.Network[int]
			ok(n.AddTwoWay(0, 1, 1))
			toll := 0.0
			s := astar.Searcher[int]{Graph: n.With(func(_ int, cost float64) float64 { return cost + toll })}
			field := must(s.Field(ctx, astar.FieldQuery[int]{Origins: []int{0}, Toward: toward}))
			for _, toll = range []float64{inf, 5} {
				if err := field.Update(ctx, named); err != nil || field.Cost(1) != 1+toll {
					t.Errorf("toward %v, node %d named: cost %v, %v; want %v", toward, named, field.Cost(1), err, 1+toll)
				}
			}
		}
	}
}

// With low thresholds, the view takes several chunks to follow the last edit.
func TestAnInterruptedUpdateResumesUnderEdits(t *testing.T) {
	t.Parallel()
	for asks := range 200 {
		g := must(astar.NewGrid(8, 8, astar.Four))
		s := astar.Searcher[point]{Graph: must(g.With(astar.Rules{Margin: 3, MarginCost: 2}))}
		field := must(s.FieldTo(ctx, inf, pt(3, 3)))
		ok(g.SetCost(pt(4, 5), 2))
		_ = field.Update(endsAfter(9))
		for x := range 8 {
			ok(g.SetCost(pt(x, 7), 3))
		}
		_ = field.Update(endsAfter(asks))
		ok(g.SetEdge(pt(6, 6), pt(7, 6), 5))
		err := field.Update(ctx)
		want := must(s.Search(ctx, pt(7, 7), pt(3, 3))).Cost
		if err != nil || !near(field.Cost(pt(7, 7)), want) {
			t.Fatalf("after %d asks: cost %v, %v; want %v", asks, field.Cost(pt(7, 7)), err, want)
		}
	}
}
