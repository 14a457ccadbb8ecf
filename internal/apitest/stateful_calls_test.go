package apitest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// This file has the checks that a long life makes between its changes.

// A keptField follows its graph through all its changes, mostly by updates that are cut short.
type keptField[N comparable] struct {
	subject[N]
	field *astar.Field[N]
	query astar.FieldQuery[N]
	lost  bool
}

func (s subject[N]) keepField(random *rand.Rand) *keptField[N] {
	q := randomFieldQuery(random, s.starts)
	return &keptField[N]{subject: s, query: q, field: must((&astar.Searcher[N]{Graph: s.graph}).Field(ctx, q))}
}

func (k *keptField[N]) update(t *testing.T, random *rand.Rand) {
	t.Helper()
	if k == nil || k.lost {
		return
	}
	named, look := k.later()
	if look == nil {
		k.lost = true
		return
	}
	err := k.field.Update(endsAfter(pick(random, []int{1, 2, 4, 8, 20, 60, 1 << 30})), named...)
	if err == context.DeadlineExceeded || len(k.nodes) > 1000 && random.IntN(6) > 0 { // the oracle is slow there
		return
	}
	now := look()
	// To a graph of the user's, a wall is a node like any other.
	_, isOwn := now.graph.(astar.Reversible[N])
	if isOwn && slices.ContainsFunc(k.query.Origins, func(n N) bool { return !slices.Contains(now.starts, n) }) {
		return
	}
	if want := errorOf((&astar.Searcher[N]{Graph: k.graph}).Field(ctx, k.query)); fmt.Sprint(err) != fmt.Sprint(want) {
		t.Fatalf("the update of %+v gives %v, want %v", k.query, err, want)
	}
	if err == nil {
		now.wantField(t, k.field, openOrigins(k.query, now.starts))
	}
}

// pruning returns a graph that offers each node once, and what it has offered.
func pruning[N comparable](g oracle.EdgesFunc[N], starts ...N) (astar.GraphFunc[N], oracle.EdgesFunc[N]) {
	seen := map[N]bool{}
	for _, start := range starts {
		seen[start] = true
	}
	offered := map[N][]astar.Edge[N]{}
	graph := func(dst []astar.Edge[N], from N) []astar.Edge[N] {
		for _, e := range g(from) {
			if !seen[e.To] && e.Cost < inf {
				seen[e.To] = true
				offered[from] = append(offered[from], e)
				dst = append(dst, e)
			}
		}
		return dst
	}
	return graph, func(from N) []astar.Edge[N] { return offered[from] }
}

// checkPruningGraph makes one of the calls that ask for a node's edges only to expand it.
func (s subject[N]) checkPruningGraph(t *testing.T, random *rand.Rand) {
	t.Helper()
	q := astar.Query[N]{Starts: []N{pick(random, s.starts)}}
	for range pick(random, []int{1, 1, 1, 3, 300}) {
		q.Goals = append(q.Goals, pick(random, s.starts[len(s.starts)*9/10:]))
	}
	own, offered := pruning(s.oracle, q.Starts...)
	timed := astar.TimedFunc[N](func(dst []astar.Edge[N], from N, _ float64) []astar.Edge[N] { return own(dst, from) })
	searcher := astar.Searcher[N]{
		Graph:     pick(random, []astar.Graph[N]{own, timed, s.dense(own)}),
		Heuristic: pick(random, []astar.Heuristic[N]{nil, astar.HeuristicFunc[N](func(_, _ N) float64 { return 0 })}),
	}
	var path astar.Path[N]
	var err error
	switch random.IntN(3) {
	case 0:
		path, err = searcher.Find(ctx, q)
	case 1:
		ok(searcher.Begin(q))
		for done := false; !done; {
			path, done, err = searcher.Resume(ctx, 1+random.IntN(len(s.nodes)))
		}
	case 2:
		for path, err = range searcher.Nearest(ctx, q) {
			if err != nil {
				break
			}
		}
	}
	truth := s.oracle.Distances(q.Starts...)
	inReach := slices.ContainsFunc(q.Goals, func(goal N) bool { return oracle.CostIn(truth, goal) < inf })
	if inReach && (err != nil || path.Cost != offered.Sum(path.Nodes)) || !inReach && err != astar.ErrNoPath {
		t.Fatalf("a %T that prunes, from %v to %d goals: %v, %v", searcher.Graph, q.Starts, len(q.Goals), path, err)
	}
}

func (s subject[N]) dense(g astar.Graph[N]) astar.Graph[N] {
	indexes := map[N]int{}
	for i, n := range s.nodes {
		indexes[n] = i
	}
	return astar.Dense(g, len(s.nodes), func(n N) int { return indexes[n] })
}

// isTwoWay reports whether each edge has one going back, at any cost.
func (s subject[N]) isTwoWay() bool {
	for _, from := range s.nodes {
		for _, e := range s.oracle(from) {
			if e.Cost < inf && s.oracle.Sum([]N{e.To, from}) == inf {
				return false
			}
		}
	}
	return true
}

// checkWrappers puts Dense and Undirected round the graph in some order. Only a graph of
// the user's is taken at its word, and may then be refused.
func (s subject[N]) checkWrappers(t *testing.T, random *rand.Rand) {
	t.Helper()
	graph := s.graph
	_, isOwn := graph.(astar.Reversible[N])
	if isOwn || random.IntN(2) == 0 {
		if !s.isTwoWay() {
			return
		}
		isOwn = true
		graph = pick(random, []astar.Graph[N]{s.oracle, struct{ astar.Graph[N] }{s.graph}})
	}
	order := pick(random, []string{"U", "UU", "DU", "UD", "DUD", "UDU", "DDU"})
	for _, wrapper := range order {
		if wrapper == 'U' {
			graph = astar.Undirected(graph)
		} else {
			graph = s.dense(graph)
		}
	}
	searcher := astar.Searcher[N]{Graph: graph}
	starts := []N{pick(random, s.starts), pick(random, s.starts)}
	goal := pick(random, s.starts)
	want := oracle.CostIn(s.oracle.Reversed(s.nodes).Distances(goal), starts[0])
	wantCheapest(t, s.oracle, &searcher, starts[0], goal, want)

	judge := func(call string, cost float64, err error) {
		t.Helper()
		refused := isOwn && err != nil && strings.Contains(err.Error(), "not Undirected")
		if !refused && (err != nil || !near(cost, want)) {
			t.Fatalf("%s in %s from %v to %v: %v, %v; want %v", call, order, starts[0], goal, cost, err, want)
		}
	}
	field, err := searcher.FieldTo(ctx, pick(random, []float64{inf, want * 1.01}), goal)
	judge("FieldTo", field.Cost(starts[0]), err)
	matrix, err := searcher.Matrix(ctx, starts, []N{goal})
	judge("Matrix", append(matrix, []float64{0})[0][0], err)
}

// checkManyEnds asks for a path among so many ends as lie on either side of some threshold.
func (s subject[N]) checkManyEnds(t *testing.T, random *rand.Rand) {
	t.Helper()
	some := func(from []N, counts ...int) (nodes []N) {
		for range pick(random, counts) {
			nodes = append(nodes, pick(random, from))
		}
		return nodes
	}
	share := max(len(s.starts)/pick(random, []int{1, 8}), 1)
	q := astar.Query[N]{
		Starts: some(s.starts[:share], 1, 1, 1, 16, 40),
		Goals:  some(s.starts[len(s.starts)-share:], 4, 5, 15, 16, 17, 256, 257, 1025),
	}
	q.GoalCosts = endCosts(random, q.Goals, true)
	truth := s.oracle.Distances(q.Starts...)
	want := inf
	for _, goal := range q.Goals {
		want = min(want, oracle.CostIn(truth, goal)+oracle.LeastAt(goal, q.Goals, q.GoalCosts))
	}
	searchers := []*astar.Searcher[N]{{Graph: s.graph, Heuristic: pick(random, append(slices.Clip(s.heuristics), nil))}}
	if own, isHeuristic := s.graph.(astar.Heuristic[N]); isHeuristic {
		guides := []astar.Heuristic[N]{own}
		if len(q.Goals) < 300 {
			guides = append(guides, astar.HeuristicFunc[N](own.Estimate))
		}
		for _, h := range s.heuristics {
			if _, isLandmarks := h.(*astar.Landmarks[N]); isLandmarks {
				guides = append(guides, h)
			}
		}
		searchers = append(searchers, &astar.Searcher[N]{Graph: s.oracle, Heuristic: pick(random, guides)})
	}
	for _, searcher := range searchers {
		path, err := searcher.Find(ctx, q)
		if want < inf && (err != nil || !near(path.Cost, want)) || want == inf && !errors.Is(err, astar.ErrNoPath) {
			t.Fatalf("%T with %T, %d starts and %d goals: %v, %v; want %v", searcher.Graph, searcher.Heuristic, len(q.Starts), len(q.Goals), path, err, want)
		}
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
	want, searcher := oracle.CostIn(s.oracle.Distances(start), goal), astar.Searcher[N]{Graph: s.graph}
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
	switch now := oracle.EdgesOf(p.searcher.Graph); {
	case p.clock.edits != p.then.edits:
		wantError(t, err, astar.ErrChanged)
	case *p.clock == p.then && !slices.Equal(path.Nodes, p.whole.Nodes):
		t.Fatalf("a paused search gives %v, %v; want %v", path, err, p.whole)
	case err == nil && path.Cost != now.Sum(path.Nodes):
		t.Fatalf("a paused search gives %v, which now costs %v", path, now.Sum(path.Nodes))
	}
}
