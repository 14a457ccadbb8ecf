package astar

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
)

// This file finds alternative routes by the via method (Abraham, Delling, Goldberg and
// Werneck): each is a cheapest path to some node or edge, and then one on from there.

// AlternativeOptions tunes [Searcher.Alternatives]. The zero value is good.
type AlternativeOptions struct {
	Count      int     // at most this many, counting the cheapest; 0 is 3
	MaxStretch float64 // most that one may cost, as a multiple of the cheapest; 0 is 1.25
	MaxShare   float64 // most that two may have in common, as a share of the cheapest's cost; 0 is 0.7
}

func (o AlternativeOptions) check() error {
	switch {
	case o.Count < 0:
		return fmt.Errorf("astar: AlternativeOptions.Count is %d; it must be 0 or more", o.Count)
	case o.MaxStretch != 0 && !(o.MaxStretch >= 1 && o.MaxStretch < infinity):
		return fmt.Errorf("astar: AlternativeOptions.MaxStretch is %v; it must be 0, or finite and at least 1", o.MaxStretch)
	case !(o.MaxShare >= 0 && o.MaxShare <= 1):
		return fmt.Errorf("astar: AlternativeOptions.MaxShare is %v; it must be from 0 to 1", o.MaxShare)
	}
	return nil
}

// Alternatives returns a cheapest path for q, and then other routes that a person
// might choose, in order of cost. It may find fewer than there are, and often there is
// only one.
//
// No route has a loop or a pointless detour. To be exact, every part of a route that
// costs less than a tenth of the best route is the cheapest way between its own ends.
//
// A prepared [Network] answers from its hierarchy. Any other graph is searched as far
// as MaxStretch reaches. The heuristic and MaxCost apply. MaxExpanded, MaxNodes and
// Trace apply to each of the searches that it makes. Weight and Closest do not apply.
func (s *Searcher[N]) Alternatives(ctx context.Context, q Query[N], opts AlternativeOptions) ([]Path[N], error) {
	search, err := s.acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer s.release()
	search.seekCheapest()
	if err := cmp.Or(opts.check(), search.refuseTimed("Alternatives"), search.setQuery(q)); err != nil {
		return nil, err
	}
	best, err := search.find(ctx)
	if err != nil {
		return nil, err
	}
	c := routeChooser{
		count:      cmp.Or(opts.Count, 3),
		mostCost:   min(best.Cost*cmp.Or(opts.MaxStretch, 1.25), search.bound, math.MaxFloat64),
		mostShared: best.Cost * cmp.Or(opts.MaxShare, 0.7),
		local:      best.Cost / 10,
		visited:    &search.listed,
	}
	if c.count > 1 {
		err = search.chooseRoutes(ctx, &c, best.Nodes)
	}
	switch {
	case search.edited():
		return nil, ErrChanged
	case err != nil:
		return nil, err
	}
	paths := []Path[N]{best}
	for _, r := range c.chosen[min(1, len(c.chosen)):] {
		paths = append(paths, Path[N]{Nodes: nodesOf(search.space, r.ids), Cost: r.cost()})
	}
	return paths, nil
}

// A hierarchySpace can offer routes by way of the nodes high in its hierarchy.
type hierarchySpace interface {
	offerViaRoutes(c checkpoint, chooser *routeChooser) error
}

func (s *search[N]) chooseRoutes(ctx context.Context, c *routeChooser, best []N) error {
	// The hierarchy passes over minor nodes, which may be all that a small area has.
	const smallArea = 4096
	var first route
	var arcs []arc
	for i, n := range best {
		id, err := s.space.locate(n, "node")
		if err != nil {
			return err
		}
		first.ids = append(first.ids, id)
		if i == 0 {
			continue
		}
		arcs, err = s.space.appendArcs(arcs[:0], first.ids[i-1], false)
		if err != nil {
			return err
		}
		first.steps = append(first.steps, cheapestTo(arcs, id).cost)
	}
	c.choose(first)

	most := math.MaxInt
	if s.plan.engine == byHierarchy && !s.dynamic && s.space.size() > smallArea {
		err := s.space.(hierarchySpace).offerViaRoutes(checkpoint{ctx: ctx}, c)
		if err != nil || len(c.chosen) > 1 {
			return err
		}
		most = smallArea
	}
	area, err := s.explore(ctx, c.mostCost, most)
	if area == nil {
		return err
	}
	return area.offerRoutes(ctx, c)
}

// A route is a path by number, with its costs.
type route struct {
	ids                 []int32
	steps               []float64
	startCost, goalCost float64
}

func (r *route) cost() float64 {
	cost := r.startCost
	for _, step := range r.steps {
		cost += step
	}
	return cost + r.goalCost
}

// A routeChooser is offered routes, and keeps those that are good, in order of cost.
type routeChooser struct {
	count                int
	mostCost, mostShared float64
	local                float64 // the cost below which a stretch must be cheapest

	chosen  []route
	onward  []map[int32]int32 // for each, the node after each
	visited *idSet
}

func (c *routeChooser) done() bool { return len(c.chosen) == c.count }

func (c *routeChooser) choose(r route) {
	onward := make(map[int32]int32, len(r.ids))
	for i, id := range r.ids[1:] {
		onward[r.ids[i]] = id
	}
	c.chosen = append(c.chosen, route{slices.Clone(r.ids), slices.Clone(r.steps), r.startCost, r.goalCost})
	c.onward = append(c.onward, onward)
	for i := len(c.chosen) - 1; i > 1 && c.chosen[i].cost() < c.chosen[i-1].cost(); i-- {
		c.chosen[i], c.chosen[i-1] = c.chosen[i-1], c.chosen[i]
		c.onward[i], c.onward[i-1] = c.onward[i-1], c.onward[i]
	}
}

// differs reports whether a route is cheap enough, has no loop, and is unlike those chosen.
func (c *routeChooser) differs(r *route) bool {
	c.visited.reset()
	for _, id := range r.ids {
		if !c.visited.add(id) {
			return false
		}
	}
	for i, onward := range c.onward {
		shared := 0.0
		for j, step := range r.steps {
			if next, found := onward[r.ids[j]]; found && next == r.ids[j+1] {
				shared += step
			}
		}
		if shared > c.mostShared || slices.Equal(r.ids, c.chosen[i].ids) {
			return false
		}
	}
	return r.cost() <= c.mostCost
}

// isDirect reports whether every short stretch of a route is cheapest, given that the
// route is up to one index, and from the same or the next. Beats says if some path
// between two nodes costs less than so much.
func (c *routeChooser) isDirect(r *route, upTo, from int, beats func(from, to int32, cost float64) bool) bool {
	spare := c.local - sum(r.steps[upTo:from])
	if spare <= 0 {
		return true
	}
	// A stretch in doubt spans both indexes, and has under half the spare cost on one side.
	for _, room := range [2][2]float64{{spare, spare / 2}, {spare / 2, spare}} {
		first, last := upTo, from
		for cost := 0.0; first > 0 && cost+r.steps[first-1] < room[0]; first-- {
			cost += r.steps[first-1]
		}
		for cost := 0.0; last < len(r.steps) && cost+r.steps[last] < room[1]; last++ {
			cost += r.steps[last]
		}
		if first < last && beats(r.ids[first], r.ids[last], sum(r.steps[first:last])) {
			return false
		}
	}
	return true
}

// listVias queues the ancestors of some nodes along the best route, by the cost of going
// by way of them. The most promising list is first: the ancestors of both ends, one of which
// every route must cross. Last are those whose routes keep to the middle of the best.
func (s *networkSpace[N]) listVias(best *route, mostCost float64) (lists [3]Heap[float64]) {
	const samples = 8
	h := s.network.prepared
	halfway := 0
	for left := sum(best.steps) / 2; left > 0 && halfway < len(best.steps); halfway++ {
		left -= best.steps[halfway]
	}
	middle := best.ids[halfway]
	s.toGoals.aim(h, up, s.ends.goals)
	s.fromStarts.aim(h, down, s.ends.starts)
	s.toMiddle.aim(h, up, []end{{middle, s.toGoals.of(middle)}})
	s.fromMiddle.aim(h, down, []end{{middle, s.fromStarts.of(middle)}})

	for i := range lists {
		lists[i].restart(false)
	}
	common := h.searchToCommonAncestor(&s.upward, h.rankOf[best.ids[0]], h.rankOf[best.ids[len(best.ids)-1]])
	listed := &s.upstream
	listed.reset()
	for i := range samples + 1 {
		sample := best.ids[i*(len(best.ids)-1)/samples]
		for v := h.rankOf[sample]; v != none && listed.add(v); v = h.parentOf(v) {
			id := h.nodeAt[v]
			before, after := s.fromStarts.of(id), s.toGoals.of(id)
			if before+after <= mostCost {
				list := 1
				switch {
				case !exceeds(s.fromMiddle.of(id), before) || !exceeds(s.toMiddle.of(id), after):
					list = 2
				case i == 0 && v >= common:
					list = 0
				}
				lists[list].offer(heapEntry[float64]{priority: before + after, tie: uint32(v), item: id})
			}
		}
	}
	return lists
}

func (s *networkSpace[N]) offerViaRoutes(c checkpoint, chooser *routeChooser) error {
	const triesForEachRoute = 10 // from each list
	h := s.network.prepared
	lists := s.listVias(&chooser.chosen[0], chooser.mostCost)
	tried := &s.upstream
	tried.reset()
	for _, id := range chooser.chosen[0].ids {
		tried.add(id)
	}
	beats := func(from, to int32, cost float64) bool {
		_, least := h.searchCommonAncestors(&s.upward, h.searchToCommonAncestor(&s.upward, h.rankOf[from], h.rankOf[to]))
		return exceeds(cost, least)
	}
	var r route
	for i := range lists {
		vias := &lists[i]
		for tries := triesForEachRoute * min(chooser.count-1, vias.Len()); tries > 0 && vias.Len() > 0 && !chooser.done(); {
			item, _, _ := vias.Pop()
			via := int32(item)
			if tried.has(via) || !s.isThrough(via) {
				continue
			}
			at, err := s.routeVia(c, &r, via)
			if err != nil {
				return err
			}
			for _, id := range r.ids {
				tried.add(id)
			}
			if !chooser.differs(&r) {
				// The next cheapest are likely to be as alike, so spread the tries that are left.
				for skip := vias.Len() / tries; skip > 0; skip-- {
					vias.Pop()
				}
			} else if chooser.isDirect(&r, at, at, beats) {
				chooser.choose(r)
			}
			tries--
		}
	}
	return c.err()
}

// isThrough reports whether the best ways to and from a node do not share an edge, so
// that a route by it does not turn back there. It is far quicker than finding that route.
func (s *networkSpace[N]) isThrough(id int32) bool {
	nearest := func(arcs []arc, p *potentials) int32 {
		best := arc{cost: infinity, to: none}
		for _, a := range arcs {
			if cost := a.cost + p.of(a.to); cost < best.cost {
				best = arc{cost: cost, to: a.to}
			}
		}
		return best.to
	}
	return nearest(s.network.in.of(id), &s.fromStarts) != nearest(s.network.out.of(id), &s.toGoals)
}

// routeVia sets r to the cheapest route by way of a node, and returns that node's index in it.
func (s *networkSpace[N]) routeVia(c checkpoint, r *route, id int32) (at int, err error) {
	h := s.network.prepared
	via := []end{{id: id}}
	start, _, err := h.bestPair(c, &s.upward, s.ends.starts, via)
	if err != nil {
		return 0, err
	}
	ids, steps, _ := h.route(&s.upward, start, via[0])
	*r = route{append(append(r.ids[:0], start.id), ids...), append(r.steps[:0], steps...), start.cost, 0}
	at = len(r.steps)
	_, goal, err := h.bestPair(c, &s.upward, via, s.ends.goals)
	if err != nil {
		return 0, err
	}
	ids, steps, _ = h.route(&s.upward, via[0], goal)
	*r = route{append(r.ids, ids...), append(r.steps, steps...), start.cost, goal.cost}
	return at, c.err()
}

// A searchArea is the nodes that a route may visit, numbered afresh. After them come a
// source, which leads to every start, and a sink, which every goal leads to.
type searchArea struct {
	ids     []int32 // in the space
	out, in [][]arc
	trees   [2]searchTree // from the source, and back from the sink
	probe   searchTree
}

// explore closes every node that may be on a path within a bound. It returns nil if
// they are more than most.
func (s *search[N]) explore(ctx context.Context, bound float64, most int) (*searchArea, error) {
	s.goNodeByNode()
	s.job = everyRoute
	s.bound = bound
	s.attempt = attempt[N]{}
	s.tree.resetMeter()
	if err := s.prepare(ctx); err != nil {
		return nil, err
	}
	closed := &s.listed
	closed.reset()
	s.tree.testsEvery = true
	s.tree.checkAt = math.MaxInt
	stop := s.tree.run(ctx, s.expander, goalFunc(func(id int32) bool {
		closed.add(id)
		return len(closed.members) > most
	}))
	if stop == nil {
		return nil, nil
	}
	if stop != errExhausted {
		return nil, s.explain(stop)
	}

	a := &searchArea{ids: slices.Clone(closed.members)}
	source, sink := int32(len(a.ids)), int32(len(a.ids)+1)
	a.out, a.in = make([][]arc, sink+1), make([][]arc, sink+1)
	for number, id := range a.ids {
		s.tree.records[id].parent = int32(number) // the search has no more use for it
	}
	link := func(from, to int32, cost float64) {
		a.out[from] = append(a.out[from], arc{cost: cost, to: to})
		a.in[to] = append(a.in[to], arc{cost: cost, to: from})
	}
	var arcs []arc
	for number, id := range a.ids {
		var err error
		arcs, err = s.space.appendArcs(arcs[:0], id, false)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for _, edge := range arcs {
			if closed.has(edge.to) {
				link(int32(number), s.tree.records[edge.to].parent, edge.cost)
			}
		}
		if s.isGoal(id) {
			link(int32(number), sink, s.goalCosts[id])
		}
	}
	for _, start := range s.ends.starts {
		if closed.has(start.id) {
			link(source, s.tree.records[start.id].parent, start.cost)
		}
	}
	return a, nil
}

// flood is Dijkstra's algorithm within the area, as far as a bound or a goal.
func (a *searchArea) flood(ctx context.Context, tree *searchTree, edges [][]arc, from, goal int32, bound float64) {
	p := dijkstra
	p.budget = bound
	tree.reset(&p, len(edges))
	tree.allow(math.MaxInt)
	tree.testsEvery = true
	tree.open(from, 0, estimate{})
	expand := func(tree *searchTree, id int32) error {
		tree.relaxAll(id, edges[id], func(int32) estimate { return estimate{} })
		return nil
	}
	_ = tree.run(ctx, expandFunc(expand), goalFunc(func(id int32) bool { return id == goal })) // the caller looks at ctx
}

// A viaEdge is where a route leaves the tree of cheapest paths from the source.
type viaEdge struct{ from, to int32 }

// offerRoutes tries each edge at which a route may pass from one tree to the other.
func (a *searchArea) offerRoutes(ctx context.Context, c *routeChooser) error {
	const mostTries = 1000
	source, sink := int32(len(a.ids)), int32(len(a.ids)+1)
	forward, backward := &a.trees[0], &a.trees[1]
	a.flood(ctx, forward, a.out, source, none, math.MaxFloat64)
	a.flood(ctx, backward, a.in, sink, none, math.MaxFloat64)
	if err := ctx.Err(); err != nil {
		return err
	}
	var edges []viaEdge
	var waiting Heap[float64]
	waiting.restart(false)
	for from := range sink {
		for _, edge := range a.out[from] {
			cost := forward.distance(from) + edge.cost + backward.distance(edge.to)
			// The tree's own route is tried at its last edge, as it may only tie with the first chosen.
			if !(cost <= withDrift(c.mostCost)) || forward.records[edge.to].parent == from && edge.to != sink {
				continue
			}
			// An edge in neither tree is a detour in itself, unless it is too long to count as one.
			if backward.records[from].parent == edge.to || edge.cost >= c.local || from == source || edge.to == sink {
				waiting.offer(heapEntry[float64]{priority: cost, tie: uint32(len(edges)), item: int32(len(edges))})
				edges = append(edges, viaEdge{from, edge.to})
			}
		}
	}

	shares := a.sharesOf(c)
	for tries := 0; tries < mostTries && waiting.Len() > 0 && !c.done() && ctx.Err() == nil; {
		i, _, _ := waiting.Pop()
		via := edges[i]
		if slices.ContainsFunc(shares, func(s [2][]float64) bool { return s[0][via.from]+s[1][via.to] > withDrift(c.mostShared) }) {
			continue
		}
		tries++
		numbers, at := a.routeBy(via)
		r := a.routeAlong(numbers)
		local := route{ids: numbers[1 : len(numbers)-1], steps: r.steps}
		beats := func(from, to int32, cost float64) bool {
			a.flood(ctx, &a.probe, a.out, from, to, cost)
			return exceeds(cost, a.probe.distance(to))
		}
		if c.differs(&r) && c.isDirect(&local, max(at-1, 0), min(at, len(r.steps)), beats) {
			c.choose(r)
			shares = a.sharesOf(c)
		}
	}
	return ctx.Err()
}

// sharesOf returns, for each route chosen and each tree, how much of each node's path it has.
func (a *searchArea) sharesOf(c *routeChooser) (shares [][2][]float64) {
	for _, onward := range c.onward {
		var both [2][]float64
		for way := range both {
			both[way] = a.sharedAlong(&a.trees[way], onward, way == 1)
		}
		shares = append(shares, both)
	}
	return shares
}

func (a *searchArea) sharedAlong(tree *searchTree, onward map[int32]int32, backward bool) []float64 {
	const unknown = -1
	shared := slices.Repeat([]float64{unknown}, len(a.out))
	var chain []int32
	for first := range int32(len(shared)) {
		chain = chain[:0]
		for v := first; v != none && shared[v] == unknown && tree.seen(v); v = tree.records[v].parent {
			chain = append(chain, v)
		}
		for _, v := range slices.Backward(chain) {
			parent := tree.records[v].parent
			if parent == none || int(max(v, parent)) >= len(a.ids) {
				shared[v] = 0
				continue
			}
			from, to := a.ids[parent], a.ids[v]
			if backward {
				from, to = to, from
			}
			shared[v] = shared[parent]
			if next, found := onward[from]; found && next == to {
				shared[v] += tree.records[v].g - tree.records[parent].g
			}
		}
	}
	return shared
}

// routeBy lists the route by way of an edge, from the source to the sink, and returns the index of the edge's tail.
func (a *searchArea) routeBy(via viaEdge) (numbers []int32, at int) {
	numbers = a.trees[0].walkBack(via.from)
	at = len(numbers) - 1
	for v := via.to; v != none; v = a.trees[1].records[v].parent {
		numbers = append(numbers, v)
	}
	return numbers, at
}

func (a *searchArea) routeAlong(numbers []int32) (r route) {
	for i, v := range numbers[1:] {
		r.steps = append(r.steps, cheapestTo(a.out[numbers[i]], v).cost)
		if int(v) < len(a.ids) {
			r.ids = append(r.ids, a.ids[v])
		}
	}
	last := len(r.steps) - 1
	return route{r.ids, r.steps[1:last], r.steps[0], r.steps[last]}
}
