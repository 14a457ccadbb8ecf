package apitest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/astar/astar"
)

func TestFieldToABuilding(t *testing.T) {
	g, start, goal := parse("S.G#", astar.Four)
	s := astar.Searcher[point]{Graph: g}
	if cost := must(s.FieldTo(ctx, inf, pt(3, 0), goal)).Cost(start); cost != 2 {
		t.Errorf("cost %v, want 2", cost)
	}
	wantError(t, errorOf(s.FieldTo(ctx, inf, pt(3, 0))), astar.ErrBlocked, "goal (3,0)")
	wantError(t, errorOf(s.FieldFrom(ctx, inf, pt(3, 0), goal)), astar.ErrBlocked, "start (3,0)")
}

func TestFieldQuery(t *testing.T) {
	m := randomModel(seeded(1), 30, 30, astar.Eight, 0.1, []float64{1, 3})
	open := m.openCells()
	q := astar.FieldQuery[point]{Origins: []point{open[0], open[1], open[400]}, OriginCosts: []float64{0.5, 40, 7}}
	truth := m.oracle().distancesFrom(q.Origins, q.OriginCosts)
	for name, s := range engines(m) {
		q.Until = nil
		whole := must(s.Field(ctx, q))
		for _, p := range m.cells() {
			if !near(whole.Cost(p), costIn(truth, p)) {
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

func TestClosestPrefersTheCheaperCell(t *testing.T) {
	for goal, want := range map[byte]error{'G': astar.ErrNoPath, 'X': astar.ErrBlocked} {
		for _, rows := range orientations(fmt.Sprintf(".SE../.###./.#%c#./.###./.....", goal)) {
			m, marks := modelOf(rows, astar.Four, 1)
			s := astar.Searcher[point]{Graph: m.grid(), Closest: true}
			path, err := s.Search(ctx, marks['S'], marks[goal])
			wantError(t, err, want)
			if !slices.Equal([]point{marks['S'], marks['E']}, path.Nodes) {
				t.Errorf("the path is %v", path.Nodes)
			}
		}
	}
}

func TestClosestKeepsOutWhereTheHeuristicSays(t *testing.T) {
	g, start, _ := parse("S...#/.....", astar.Four)
	for _, plain := range []bool{false, true} {
		s := astar.Searcher[point]{Graph: g, Plain: plain, Closest: true}
		s.Heuristic = astar.HeuristicFunc[point](func(p, _ point) float64 { return map[point]float64{pt(1, 0): inf}[p] })
		if path, err := s.Search(ctx, start, pt(4, 0)); !errors.Is(err, astar.ErrBlocked) || slices.Contains(path.Nodes, pt(1, 0)) || path.Cost != 5 {
			t.Errorf("Plain %v: %v, %v", plain, path, err)
		}
	}
}

// wantField holds a field to the oracle, and to a new one for its errors.
func (s subject[N]) wantField(t *testing.T, field *astar.Field[N], q astar.FieldQuery[N]) {
	t.Helper()
	fresh := must((&astar.Searcher[N]{Graph: s.graph}).Field(ctx, q))
	oracle := s.oracle
	if q.Toward {
		oracle = s.oracle.reversed(s.nodes)
	}
	truth, covered := oracle.distancesFrom(q.Origins, q.OriginCosts), 0
	for _, n := range s.nodes {
		path, err := field.Path(n)
		tiesWithTheLast := len(q.Until) > 0 && n != q.Until[0] && costIn(truth, n) < inf && near(truth[n], fresh.Cost(q.Until[0]))
		if wantErr := errorOf(fresh.Path(n)); !tiesWithTheLast && fmt.Sprint(err) != fmt.Sprint(wantErr) {
			t.Fatalf("%+v at %v: %v, %v; want the error %v", q, n, path, err, wantErr)
		}
		if err != nil {
			continue
		}
		covered++
		origin := path.Nodes[0]
		if q.Toward {
			origin = last(path.Nodes)
		}
		walked := leastAt(origin, q.Origins, q.OriginCosts) + s.oracle.sum(path.Nodes)
		if !near(path.Cost, truth[n]) || !near(walked, truth[n]) {
			t.Fatalf("%+v at %v: %v, which comes to %v; want %v", q, n, path, walked, truth[n])
		}
	}
	previous := 0.0
	for n, cost := range field.All() {
		if cost < previous || cost != field.Cost(n) {
			t.Fatalf("All gives %v at %v after %v", cost, n, previous)
		}
		previous = cost
		covered--
	}
	if covered != 0 {
		t.Fatalf("All misses %d nodes", covered)
	}
}

func randomFieldQuery[N comparable](random *rand.Rand, starts []N) astar.FieldQuery[N] {
	q := astar.FieldQuery[N]{Toward: random.IntN(2) == 0, MaxCost: pick(random, []float64{0, 0, 0.6, 3, 7.5, 20})}
	for range 1 + random.IntN(3) {
		q.Origins = append(q.Origins, pick(random, starts))
	}
	q.OriginCosts = endCosts(random, q.Origins, true)
	if random.IntN(10) == 0 {
		q.Until = []N{pick(random, starts)}
	}
	return q
}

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
	for seed := range trials(250) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := seeded(seed)
			palette := pick(random, palettes)
			m := randomModel(random, 4+random.IntN(16), 4+random.IntN(12), pick(random, everyMoves), random.Float64()/6, palette[:1]).blobs(random, 3, 5, palette)
			g := m.grid()
			var rules astar.Rules
			occupied := map[point]float64{}
			if seed%2 == 0 {
				rules = m.randomRules(random)
			}
			if seed%4 == 0 {
				rules.Fixed, rules.Cost = false, func(p point, cost float64) float64 { return cost + occupied[p] }
			}
			view := must(g.With(rules))
			if len(m.under(rules).openCells()) == 0 {
				return
			}
			q := randomFieldQuery(random, m.under(rules).openCells())
			searcher := astar.Searcher[point]{Graph: view}
			field := must(searcher.Field(ctx, q))
			for range 12 {
				var named []point
				for range pick(random, []int{0, 1, 1, 1, 3, 40}) {
					switch p, cost := pick(random, m.cells()), pick(random, slices.Concat(palette, []float64{inf})); random.IntN(4) {
					case 0:
						m.linkAtRandom(random, g)
					case 1:
						occupied[p] = cost
						named = append(named, p)
					default:
						m.set(g, p, cost)
					}
				}
				err := updateInPieces(random, field, named...)
				if wantErr := errorOf(searcher.Field(ctx, q)); err != context.DeadlineExceeded && fmt.Sprint(err) != fmt.Sprint(wantErr) {
					t.Fatalf("the error is %v, want %v", err, wantErr)
				}
				if err == nil {
					s := m.under(rules).subject(view)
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
	for seed := range trials(250) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := seeded(seed)
			palette := pick(random, palettes)
			w := newNetworkWorld(randomStreets(random, 2+random.IntN(7), palette), palette, false)
			now := func() lists {
				g := make(lists, w.nodes)
				for i, e := range w.edges {
					g[w.from[i]] = append(g[w.from[i]], e)
				}
				return g
			}
			var forward, backward edgesFunc[int]
			look := func() subject[int] {
				forward, backward = now().oracle(), now().oracle().reversed(now().nodes())
				own := reversible[int]{func(n int) []astar.Edge[int] { return forward(n) }, func(n int) []astar.Edge[int] { return backward(n) }}
				return now().subject([]astar.Graph[int]{w.network, own, astar.Dense[int](own, 999, func(n int) int { return n })}[seed%3])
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
	for _, palette := range [][]float64{{1}, {1, 1.5, 2}} {
		random := seeded(1)
		m := randomModel(random, 200, 200, astar.Eight, 0.02, palette[:1]).blobs(random, 60, 30, palette)
		m.costs[100][100] = 1
		g, asked := m.grid(), 0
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
	for seed := range trials(30) {
		random := seeded(seed)
		m := randomModel(random, 30, 30, astar.Eight|astar.UnitDiagonals, 0, []float64{float64(seed % 2)})
		g := m.grid()
		s := astar.Searcher[point]{Graph: g}
		field := must(s.FieldTo(ctx, inf, pt(0, 0)))
		for range 40 {
			m.set(g, pt(1+random.IntN(29), random.IntN(30)), pick(random, []float64{inf, inf, m.costs[0][0]}))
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
	n := newNetworkWorld(randomLattice(seeded(1), 60), []float64{1}, false).network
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
