package apitest

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/astar/astar"
)

// A world is a graph that lives through a long random sequence of edits and
// searches, beside the oracle's account of it.
type world[N comparable] interface {
	// change makes an edit or does the like, and says what it was.
	change(random *rand.Rand) string
	// look returns the graph or a view of it, with a twin rebuilt from nothing.
	look(random *rand.Rand) subject[N]
	// clock counts the changes to the graph now in use.
	clock() *clock
}

// A paused search must notice an edit, and may notice another change, as to a rule.
type clock struct{ edits, others int }

func TestLongLivesOfGrids(t *testing.T) {
	for seed := range trials(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := seeded(seed)
			live(t, random, newGridWorld(random, 3, 9), 40)
		})
	}
	// These are large enough for their set-up to be put off and cut short.
	for seed := range trials(10) / 3 {
		t.Run(fmt.Sprint("large ", seed), func(t *testing.T) {
			random := seeded(seed)
			live(t, random, newGridWorld(random, 128, 8), 6)
		})
	}
}

func TestLongLivesOfNetworks(t *testing.T) {
	for seed := range trials(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := seeded(seed)
			g := randomLists(random)
			if seed%2 == 0 {
				g = randomStreets(random, 2+random.IntN(5), []float64{1, 2, 3})
			}
			live(t, random, newNetworkWorld(g, pick(random, palettes), seed%4 < 2), 60)
		})
	}
	for seed := range trials(10) / 3 {
		t.Run(fmt.Sprint("large ", seed), func(t *testing.T) {
			random := seeded(seed)
			live(t, random, newNetworkWorld(randomLattice(random, 80), []float64{1, 1000, 5}, true), 30)
		})
	}
}

// live changes a world again and again, and asks it something after each change.
func live[N comparable](t *testing.T, random *rand.Rand, w world[N], steps int) {
	var searcher astar.Searcher[N]
	var paused *pausedSearch[N]
	var kept *keptField[N]
	for range steps {
		t.Log(w.change(random))
		kept.update(t, random)
		s := w.look(random)
		for len(s.starts) > 0 && random.IntN(4) > 0 {
			s.cutShort(t, random)
			t.Log(w.change(random))
			kept.update(t, random)
			s = w.look(random)
		}
		paused.finish(t)
		paused = nil
		if len(s.starts) == 0 {
			continue
		}
		s.checkOnePair(t, random)
		if kept == nil || kept.lost || random.IntN(8) == 0 {
			kept = s.keepField(random)
		}
		if len(s.nodes) >= 1000 || random.IntN(4) == 0 {
			s.checkPruningGraph(t, random)
			pick(random, []func(*testing.T, *rand.Rand){s.checkWrappers, s.checkCrowd})(t, random)
		}
		if len(s.nodes) < 1000 {
			s.checkEdges(t, pick(random, s.starts))
			s.checkRandomQuery(t, random, &searcher)
			pick(random, []func(){
				func() { s.checkRandomQuery(t, random, &searcher) },
				func() { s.checkRandomField(t, random, &searcher) },
				func() { s.checkRandomMatrix(t, random) },
				func() { s.checkRandomNearest(t, random) },
				func() { s.checkRandomFleet(t, random, &searcher) },
			})()
		}
		paused = s.pause(random, w.clock())
	}
}

// cutShort begins a call of any kind, and stops it at a random point.
func (s subject[N]) cutShort(t *testing.T, random *rand.Rand) {
	t.Helper()
	start, goal := pick(random, s.starts), pick(random, s.starts)
	searcher := astar.Searcher[N]{Graph: s.graph, Heuristic: pick(random, append(s.heuristics, nil))}
	deadline := endsAfter(1 + random.IntN(3))
	var err error
	switch random.IntN(7) {
	case 0, 1:
		ok(searcher.Begin(astar.Query[N]{Starts: []N{start}, Goals: []N{goal}}))
		_, _, err = searcher.Resume(ctx, 1+random.IntN(3))
	case 2, 3:
		_, err = searcher.Search(deadline, start, goal)
	case 4:
		_, err = searcher.Matrix(deadline, []N{start}, []N{goal})
	case 5:
		_, err = searcher.FieldFrom(deadline, inf, start)
	case 6:
		_, err = searcher.AllCheapest(deadline, start, goal)
	}
	if err != nil && err != context.DeadlineExceeded && err != astar.ErrNoPath {
		t.Fatalf("cut short from %v to %v: %v", start, goal, err)
	}
}

// checkOnePair asks every kind of call about the same two nodes.
func (s subject[N]) checkOnePair(t *testing.T, random *rand.Rand) {
	t.Helper()
	start, goal := pick(random, s.starts), pick(random, s.starts)
	if len(s.changed) == 2 && slices.Contains(s.starts, s.changed[0]) && slices.Contains(s.starts, s.changed[1]) {
		start, goal = s.changed[0], s.changed[1]
	}
	want, searcher := costIn(s.oracle.distances(start), goal), astar.Searcher[N]{Graph: s.graph}
	path := wantCheapest(t, s.oracle, &searcher, start, goal, want)
	if rebuilt, _ := astar.Search(s.twin(), start, goal, nil); !slices.Equal(path.Nodes, rebuilt.Nodes) {
		t.Fatalf("the path is %v, but on a graph rebuilt from nothing %v", path, rebuilt)
	}
	if g, isGrid := s.graph.(interface{ Connected(from, to N) bool }); isGrid && g.Connected(start, goal) != (want < inf) {
		t.Fatalf("Connected is wrong about %v to %v, which costs %v", start, goal, want)
	}
	sum := 0.0
	for i, choice := range must(astar.Choices(s.graph, path.Nodes)) {
		sum += s.graph.AppendEdges(nil, path.Nodes[i])[choice].Cost
	}
	if sum != path.Cost {
		t.Fatalf("the choices along %v cost %v", path, sum)
	}
	searcher.Heuristic = pick(random, append(s.heuristics, nil))
	wantCheapest(t, s.oracle, &searcher, start, goal, want)

	costOf := func(path astar.Path[N], err error) float64 {
		if err == astar.ErrNoPath {
			return inf
		}
		return must(path, err).Cost
	}
	var traced int
	searcher.Trace = func(astar.Step[N]) { traced++ }
	if path, _ := searcher.Search(ctx, start, goal); traced != path.Expanded {
		t.Fatalf("%v to %v: %d nodes traced in %d expansions", start, goal, traced, path.Expanded)
	}
	searcher.Trace, searcher.MaxExpanded = nil, 10*len(s.nodes)
	until := must(searcher.Field(ctx, astar.FieldQuery[N]{Origins: []N{start}, Until: []N{goal}}))
	got := map[string]float64{"Until": costOf(until.Path(goal))}
	if _, own := s.graph.(astar.Reversible[N]); !own {
		got["Deepen"] = costOf(searcher.Deepen(ctx, start, goal))
	}
	set, err := searcher.AllCheapest(ctx, start, goal)
	got["AllCheapest"] = costOf(astar.Path[N]{Cost: set.Cost()}, err)
	for path, err := range searcher.Paths(ctx, start, goal) {
		got["Paths"] = costOf(path, err)
		break
	}
	for call, cost := range got {
		if !near(cost, want) {
			t.Fatalf("%s from %v to %v costs %v, want %v", call, start, goal, cost, want)
		}
	}
}

// checkRandomFleet has three units change places, on the graph and on one rebuilt from nothing.
func (s subject[N]) checkRandomFleet(t *testing.T, random *rand.Rand, searcher *astar.Searcher[N]) {
	t.Helper()
	c := fleetCase[N]{oracle: s.oracle}.withUnits(random, s.starts, 3)
	solve := func(searcher *astar.Searcher[N], g astar.Graph[N]) ([]astar.Path[N], error) {
		searcher.Graph = g
		searcher.MaxCost = 0
		searcher.MaxNodes = 0
		searcher.MaxExpanded = 500
		return searcher.Fleet(ctx, c.starts, c.goals, astar.FleetOptions{Rounds: 3})
	}
	paths, err := solve(searcher, s.graph)
	if err == nil {
		c.check(t, paths, nil)
	}
	if _, own := s.graph.(astar.Reversible[N]); own {
		return
	}
	if got, want := fmt.Sprint(paths, err), fmt.Sprint(solve(new(astar.Searcher[N]), s.twin())); got != want {
		t.Fatalf("the fleet takes %s, but on a graph rebuilt from nothing %s", got, want)
	}
}

// A pausedSearch is left half done while its world goes on.
type pausedSearch[N comparable] struct {
	searcher astar.Searcher[N]
	whole    astar.Path[N] // what it would have given at once
	clock    *clock
	then     clock
}

func (s subject[N]) pause(random *rand.Rand, c *clock) *pausedSearch[N] {
	p := &pausedSearch[N]{searcher: astar.Searcher[N]{Graph: s.graph, Plain: random.IntN(2) == 0}, clock: c, then: *c}
	q := astar.Query[N]{Starts: []N{pick(random, s.starts)}, Goals: []N{pick(random, s.starts)}}
	p.whole, _ = p.searcher.Find(ctx, q)
	ok(p.searcher.Begin(q))
	if _, done, _ := p.searcher.Resume(ctx, 1+random.IntN(4)); done {
		return nil
	}
	return p
}

func (p *pausedSearch[N]) finish(t *testing.T) {
	t.Helper()
	if p == nil {
		return
	}
	path, _, err := p.searcher.Resume(ctx, math.MaxInt)
	switch now := edgesOf(p.searcher.Graph); {
	case p.clock.edits != p.then.edits:
		wantError(t, err, astar.ErrChanged)
	case *p.clock == p.then && !slices.Equal(path.Nodes, p.whole.Nodes):
		t.Fatalf("a paused search gives %v, %v; want %v", path, err, p.whole)
	case err == nil && path.Cost != now.sum(path.Nodes):
		t.Fatalf("a paused search gives %v, which now costs %v", path, now.sum(path.Nodes))
	}
}

// gridWorld is a grid with views and landmarks that are kept through all its changes.
type gridWorld struct {
	model
	grid          *astar.Grid
	rules         []astar.Rules
	views         []*astar.Grid
	landmarks     []astar.Heuristic[point]
	palette       []float64
	least, spread int     // of a side
	occupied      []point // one rule closes the last for now
	time          *clock
}

func newGridWorld(random *rand.Rand, leastSide, sideRange int) *gridWorld {
	w := &gridWorld{least: leastSide, spread: sideRange, palette: pick(random, palettes), occupied: []point{{}}, time: new(clock)}
	w.model = w.newMap(random, pick(random, everyMoves))
	w.grid = must(astar.NewGrid(len(w.costs[0]), len(w.costs), w.moves))
	for _, p := range w.cells() {
		ok(w.grid.SetCost(p, w.cost(p)))
	}
	w.addView(astar.Rules{})
	return w
}

func (w *gridWorld) newMap(random *rand.Rand, moves astar.Moves) model {
	width, height := w.least+random.IntN(w.spread), w.least+random.IntN(w.spread)
	m := randomModel(random, width, height, moves, random.Float64()/8, w.palette[:1]).blobs(random, 3, 5, w.palette)
	for y := range height - random.IntN(min(height, 4)) {
		if width > 8 {
			m.costs[y][width/2] = inf
		}
	}
	return m
}

func (w *gridWorld) addView(rules astar.Rules) {
	w.rules, w.views = append(w.rules, rules), append(w.views, must(w.grid.With(rules)))
}

func (w *gridWorld) clock() *clock { return w.time }

func (w *gridWorld) change(random *rand.Rand) (what string) {
	before := w.model.clone()
	what = w.pickChange(random)
	w.time.others++
	if !maps.Equal(before.links, w.links) || !slices.EqualFunc(before.costs, w.costs, slices.Equal) {
		w.time.edits++
	} else if what == "nothing" {
		w.time.others--
	}
	return what
}

func (w *gridWorld) pickChange(random *rand.Rand) string {
	cells := w.cells()
	p, cost := pick(random, cells), pick(random, slices.Concat(w.palette, w.palette, []float64{inf}))
	switch random.IntN(16) {
	case 0, 1, 2:
		w.set(w.grid, p, cost)
		return fmt.Sprint("SetCost ", p, cost)
	case 3:
		for _, q := range cells {
			if d := q.Sub(p); min(d.X, d.Y) >= 0 && max(d.X, d.Y) <= w.least/2 {
				w.set(pick(random, w.views), q, cost)
			}
		}
		return fmt.Sprint("a block at ", p, cost)
	case 4, 5, 6, 7:
		for range pick(random, []int{1, 1, 6}) {
			w.linkAtRandom(random, w.grid)
		}
		return fmt.Sprint("edges ", w.links)
	case 8:
		rules := w.randomRules(random)
		if random.IntN(3) == 0 {
			rules.Fixed, rules.Cost = false, func(p point, cost float64) float64 {
				return map[bool]float64{true: inf, false: cost}[p == last(w.occupied)]
			}
		}
		w.addView(rules)
		return fmt.Sprintf("a view %+v", rules)
	case 9:
		w.occupied = append(w.occupied, p)
		return fmt.Sprint("a rule closes ", p)
	case 10:
		if l, err := pick(random, w.views).Landmarks(endsAfter(pick(random, []int{3, math.MaxInt32})), astar.LandmarkOptions{Count: 2}); err == nil {
			w.landmarks = append(w.landmarks, l)
		}
		return "landmarks"
	case 11:
		moves := pick(random, allMoves)
		if w.hex() {
			moves = pick(random, hexMoves)
		}
		w.model = w.newMap(random, moves)
		saved := w.model.grid()
		w.linkAtRandom(random, saved)
		ok(w.grid.UnmarshalBinary(must(saved.MarshalBinary())))
		return fmt.Sprint("a load of ", moves)
	case 12:
		old, rules := w.grid, w.rules
		w.grid, w.rules, w.views, w.landmarks = old.Clone(), nil, nil, nil
		for _, r := range rules[:min(len(rules), 3)] {
			w.addView(r)
		}
		ok(old.SetCost(p, 0.125)) // which must not show in the clone
		w.time.others++
		w.time = new(clock)
		return "a clone"
	}
	return "nothing"
}

func (w *gridWorld) look(random *rand.Rand) subject[point] {
	i := random.IntN(len(w.views))
	return w.lookAt(w.views[i], w.rules[i], random.IntN(6) == 0 && len(w.cells()) < 1000)
}

func (w *gridWorld) lookAt(view *astar.Grid, rules astar.Rules, embedded bool) subject[point] {
	s := w.under(rules).subject(view, w.landmarks...)
	s.twin = func() astar.Graph[point] { return must(w.model.grid().With(rules)) }
	if embedded {
		s.graph = ownGrid{view, w}
		s.twin = func() astar.Graph[point] { return ownGrid{must(w.model.grid().With(rules)), w} }
		s.remoteness = nil
		s.heuristics = w.landmarks
	}
	grid := w.grid
	seen := len(w.occupied)
	s.later = func() ([]point, func() subject[point]) {
		if w.grid != grid {
			return nil, nil
		}
		named := w.occupied[seen-1:]
		if embedded && len(named) > 1 { // whose edges may depend on the rule anywhere near
			named = w.cells()
		} else if len(named) == 1 {
			named = nil
		}
		seen = len(w.occupied)
		return named, func() subject[point] { return w.lookAt(view, rules, embedded) }
	}
	return s
}

// ownGrid is searched by its own edges, and from both ends.
type ownGrid struct {
	*astar.Grid
	world *gridWorld
}

func (g ownGrid) AppendIncoming(dst []astar.Edge[point], to point) []astar.Edge[point] {
	for _, from := range g.world.cells() {
		if _, linked := g.world.links[[2]point{from, to}]; !linked && astar.Chebyshev.Estimate(from, to) > 1 {
			continue
		}
		for _, e := range g.AppendEdges(nil, from) {
			if e.To == to {
				dst = append(dst, astar.Edge[point]{To: from, Cost: e.Cost})
			}
		}
	}
	return dst
}

// networkWorld is a network whose landmarks and scaled metric are kept through all its changes.
type networkWorld struct {
	network     *astar.Network[int]
	nodes       int
	ranked      int // the nodes that there were when it was prepared
	preparation []byte
	from        []int // by edge
	edges       []astar.Edge[int]
	heuristics  []astar.Heuristic[int]
	palette     []float64
	hot         []int // edges that change again and again
	time        *clock
}

var alongALine = astar.MetricOver(astar.Euclidean, func(n int) (x, y int) { return n, n % 3 })

func newNetworkWorld(g lists, palette []float64, prepare bool) *networkWorld {
	w := &networkWorld{nodes: len(g), palette: palette, heuristics: []astar.Heuristic[int]{alongALine}, time: new(clock)}
	for from, edges := range g {
		for _, e := range edges {
			w.from, w.edges = append(w.from, from), append(w.edges, e)
		}
	}
	w.network = w.rebuild()
	if prepare {
		ok(w.prepare(ctx))
	}
	return w
}

func (w *networkWorld) prepare(ctx context.Context) error {
	before := w.network.Prepared()
	err := w.network.Prepare(ctx, astar.PrepareOptions{})
	if !before && err == nil {
		w.ranked, w.preparation = w.nodes, savedPreparation(w.network)
	}
	return err
}

func (w *networkWorld) rebuild() *astar.Network[int] {
	n := new(astar.Network[int])
	addNodes := func(count int) {
		for node := range count {
			ok(n.AddNode(node))
		}
	}
	if w.network.Prepared() {
		addNodes(w.ranked)
	} else {
		addNodes(w.nodes)
	}
	for i, e := range w.edges {
		ok(n.AddEdge(w.from[i], e.To, e.Cost))
	}
	if w.network.Prepared() {
		ok(n.ReadPrepared(bytes.NewReader(w.preparation)))
	}
	addNodes(w.nodes)
	return n
}

func (w *networkWorld) clock() *clock { return w.time }

func (w *networkWorld) change(random *rand.Rand) string {
	cost, large := pick(random, append(w.palette, w.palette[0], inf)), w.nodes > 1000
	switch choice := random.IntN(16); {
	case choice < 9 && len(w.edges) > 0:
		if w.hot == nil || random.IntN(6) == 0 {
			w.hot = random.Perm(len(w.edges))[:min(pick(random, []int{1, 2, 3, 3, 400}), 1+len(w.edges)/4)]
		}
		for _, edge := range w.hot {
			if w.edges[edge].Cost != cost {
				w.time.edits++
			}
			w.edges[edge].Cost = cost
			ok(w.network.SetEdgeCost(edge, cost))
		}
		return fmt.Sprint("edges ", w.hot, " cost ", cost)
	case choice == 9 && !large:
		from, to := random.IntN(w.nodes), random.IntN(w.nodes+1)
		w.from, w.edges = append(w.from, from), append(w.edges, astar.Edge[int]{To: to, Cost: cost})
		w.nodes = max(w.nodes, to+1)
		w.time.edits++
		ok(w.network.AddEdge(from, to, cost))
		return fmt.Sprint("AddEdge ", from, to, cost)
	case choice == 10:
		ok(w.network.AddNode(w.nodes))
		w.nodes++
		w.time.edits++
		return "AddNode"
	case choice == 11 || choice == 12:
		w.time.others++
		return fmt.Sprint("Prepare: ", w.prepare(endsAfter(pick(random, []int{1, 2, math.MaxInt32}))))
	case choice == 13:
		w.heuristics = append(w.heuristics, must(w.network.Landmarks(ctx, astar.LandmarkOptions{Count: 2})))
		return "landmarks"
	case choice == 14:
		w.network, w.heuristics, w.time = w.network.Clone(), w.heuristics[:1], new(clock)
		return "a clone"
	}
	return "nothing"
}

func (w *networkWorld) look(random *rand.Rand) subject[int] {
	s := w.lookAt(w.nodes < 1000 && random.IntN(4) == 0)
	if len(w.hot) > 0 && random.IntN(4) > 0 {
		edge := pick(random, w.hot)
		s.changed = []int{w.from[edge], w.edges[edge].To}
	}
	return s
}

func (w *networkWorld) lookAt(embedded bool) subject[int] {
	g := make(lists, w.nodes)
	for i, e := range w.edges {
		if e.Cost < inf {
			g[w.from[i]] = append(g[w.from[i]], e)
		}
	}
	s := g.subject(w.network, w.heuristics...)
	s.twin = func() astar.Graph[int] { return w.rebuild() }
	if embedded {
		s = g.subject(ownNetwork{w.network}, append(slices.Clip(w.heuristics), w.network)...)
		s.twin = func() astar.Graph[int] { return ownNetwork{w.rebuild()} }
	}
	network := w.network
	edges := slices.Clone(w.edges)
	s.later = func() ([]int, func() subject[int]) {
		if w.network != network {
			return nil, nil
		}
		// Naming the edits is a choice, and so is naming a node that has not changed.
		named := []int{len(edges) % w.nodes}
		for i, e := range w.edges {
			if embedded && w.time.edits%3 > 0 && (i >= len(edges) || e != edges[i]) {
				named = append(named, []int{w.from[i], e.To}[i%2])
			}
		}
		edges = slices.Clone(w.edges)
		return named, func() subject[int] { return w.lookAt(embedded) }
	}
	return s
}

// ownNetwork is searched by its own edges, and from both ends.
type ownNetwork struct{ *astar.Network[int] }

func (n ownNetwork) AppendIncoming(dst []astar.Edge[int], to int) []astar.Edge[int] {
	for i := range n.EdgeCount() {
		if from, e, _ := n.Edge(i); e.To == to {
			dst = append(dst, astar.Edge[int]{To: from, Cost: e.Cost})
		}
	}
	return dst
}
