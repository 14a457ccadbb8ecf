package astar

import (
	"context"
	"fmt"
	"iter"
	"math"
	"math/big"
	"slices"
)

// This file finds all the cheapest paths, and lists and counts them. That is easy but
// for cycles that cost nothing, which a path must not go all the way round. They
// are kept apart in strongly connected components, and only those are searched.

// AllCheapest returns all the cheapest paths from start to goal. Two paths are equally
// cheap if only rounding tells them apart, as with 0.1 + 0.2 and 0.3.
//
// It goes node by node, and expands every node that could lie on such a path. The
// heuristic, the limits and Trace apply; Weight and Closest do not.
func (s *Searcher[N]) AllCheapest(ctx context.Context, start, goal N) (*PathSet[N], error) {
	return s.FindAllCheapest(ctx, Query[N]{Starts: []N{start}, Goals: []N{goal}})
}

// FindAllCheapest is [Searcher.AllCheapest] from any start to any goal of q.
func (s *Searcher[N]) FindAllCheapest(ctx context.Context, q Query[N]) (*PathSet[N], error) {
	search, err := s.acquireExact(ctx)
	if err != nil {
		return nil, err
	}
	defer s.release()
	search.job = everyTie
	if err := search.refuseTimed("AllCheapest"); err != nil {
		return nil, err
	}
	if err := search.setQuery(q); err != nil {
		return nil, err
	}
	if err := search.begin(); err != nil {
		return nil, err
	}
	for {
		ties := tieSearch[N]{search: search, closed: &search.listed}
		stop := ties.closeAll(ctx)
		if search.edited() {
			return nil, ErrChanged
		}
		if stop == errExhausted && len(ties.goals) > 0 {
			return ties.gather(ctx)
		}
		search.best.found = false // some paths are not all paths
		if _, err := search.conclude(ctx, stop); !search.dropPlan(err) {
			return nil, err
		}
	}
}

// A tieSearch is A* that goes on past the goal until f exceeds its cost.
type tieSearch[N comparable] struct {
	*search[N]
	closed *idSet
	goals  []end // those reached
}

func (s *tieSearch[N]) closeAll(ctx context.Context) error {
	s.closed.reset()
	stop := s.prepare(ctx)
	s.tree.testsEvery = true
	for stop == nil {
		stop = s.run(ctx, s.expander, goalFunc(s.visit))
	}
	return stop
}

// visit lists a node. It interrupts the loop only to spare it the one goal of a
// query, beyond which no path goes.
func (s *tieSearch[N]) visit(id int32) bool {
	s.closed.add(id)
	if !s.isGoal(id) {
		return false
	}
	if goal, total, affordable := s.totalAt(id); affordable {
		s.goals = append(s.goals, goal)
		if !s.best.found || total.g < s.best.total.g {
			s.best.found = true
			s.best.total = total
			s.tree.queue.keepUpTo(total.g)
		}
	}
	if !s.isOnlyGoal(id) {
		return false
	}
	s.tree.markClosed(id)
	return true
}

func (s *tieSearch[N]) isOnlyGoal(id int32) bool {
	return len(s.ends.goals) == 1 && id == s.ends.goals[0].id
}

// numberOf returns a closed node's index among them, once gather has begun.
func (s *tieSearch[N]) numberOf(id int32) int32 { return s.tree.records[id].parent }

// gather makes a set of the steps among the closed nodes that lose nothing and
// lead to a goal.
func (s *tieSearch[N]) gather(ctx context.Context) (*PathSet[N], error) {
	closed := s.closed.members
	for number, id := range closed {
		s.tree.records[id].parent = int32(number) // the search has no more use for it
	}
	slices.SortFunc(s.goals, func(a, b end) int { return int(s.numberOf(a.id) - s.numberOf(b.id)) })

	// What counts as a tie depends on the steps, so they may have to be listed twice.
	links, err := s.linkTies(ctx, infinity)
	if err != nil {
		return nil, err
	}
	if allowance := tieAllowance(s.best.total.g, links.dearestFraction, len(closed)); links.worstLoss > allowance {
		links, err = s.linkTies(ctx, allowance)
		if err != nil {
			return nil, err
		}
	}
	p := &PathSet[N]{next: links.next, costs: links.costs}
	kept := p.dropDeadEnds()
	if len(kept) == 0 {
		return nil, fmt.Errorf("%w: a step of the paths found is gone", ErrChanged)
	}
	p.nodes = make([]N, len(kept)-2)
	for i := range p.nodes {
		p.nodes[i] = s.space.node(closed[kept[i]])
	}
	p.putWaysOutFirst()
	for first := range p.All() {
		p.cost = first.Cost
		break
	}
	return p, ctx.Err()
}

// tieLinks are the steps of a PathSet, as they are listed node by node.
type tieLinks struct {
	next      adjacencyLists
	costs     []float64
	lastInto  []int32 // by node: one more than the number of the latest step into it
	allowance float64

	worstLoss       float64
	dearestFraction float64 // of the steps that are not whole numbers
}

// link adds a step from the node being listed, if it loses no more than rounding
// and the allowance against the best path to its end.
func (l *tieLinks) link(to int32, here label, cost float64, best label) {
	if there := here.plus(cost); there.g > best.g {
		loss := there.g - best.g + (there.carry - best.carry)
		if above(there.g, best.g) || loss > l.allowance {
			return
		}
		l.worstLoss = max(l.worstLoss, loss)
	}
	if cost > l.dearestFraction && cost != math.Trunc(cost) {
		l.dearestFraction = cost
	}
	if parallel := l.lastInto[to] - 1; parallel >= l.next.first[len(l.next.first)-1] {
		l.costs[parallel] = min(l.costs[parallel], cost)
		return
	}
	l.next.all = append(l.next.all, to)
	l.costs = append(l.costs, cost)
	l.lastInto[to] = int32(len(l.costs))
}

func (l *tieLinks) endNode() { l.next.first = append(l.next.first, int32(len(l.costs))) }

// linkTies lists the steps from each closed node, and then from a source that leads
// to every start. Every goal leads to a sink, which is numbered last.
func (s *tieSearch[N]) linkTies(ctx context.Context, allowance float64) (*tieLinks, error) {
	const pollEvery = 64
	tree := &s.tree
	goals := s.goals
	n := len(s.closed.members)
	sink := int32(n + 1)
	links := &tieLinks{
		next:      adjacencyLists{first: make([]int32, 1, n+3), all: make([]int32, 0, 2*n)},
		costs:     make([]float64, 0, 2*n),
		lastInto:  make([]int32, n+2),
		allowance: allowance,
	}
	var arcs []arc
	for i, id := range s.closed.members {
		if i%pollEvery == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		arcs = arcs[:0]
		if !s.isOnlyGoal(id) {
			var err error
			arcs, err = s.space.appendArcs(arcs, id, false)
			if err != nil {
				return nil, err
			}
		}
		here := tree.labelOf(id)
		for _, a := range arcs {
			if a.to != id && s.closed.has(a.to) && orderedBits(here.g+a.cost)-orderedBits(tree.records[a.to].g) <= 2*noise {
				links.link(s.numberOf(a.to), here, a.cost, tree.labelOf(a.to))
			}
		}
		for ; len(goals) > 0 && goals[0].id == id; goals = goals[1:] {
			links.link(sink, here, goals[0].cost, s.best.total)
		}
		links.endNode()
	}
	for _, start := range s.ends.starts {
		if s.closed.has(start.id) {
			links.link(s.numberOf(start.id), label{}, start.cost, tree.labelOf(start.id))
		}
	}
	links.endNode() // the source
	links.endNode() // the sink
	return links, nil
}

// PathSet is all the cheapest paths of a query. Its size is that of the nodes
// and edges on them, however many paths there are. Later edits do not touch it,
// and any number of goroutines may read it.
//
// Paths differ by their nodes, and never visit one twice. A nil PathSet is empty.
type PathSet[N comparable] struct {
	// Node i is nodes[i]. After them come the source, which leads to every start,
	// and the sink, which every goal leads to.
	nodes []N
	next  adjacencyLists // a step is an index in next.all
	costs []float64      // by step
	cost  float64

	// The strongly connected components, in reverse topological order: a step
	// between two goes to the lower number.
	components  adjacencyLists
	componentOf []int32
}

func (p *PathSet[N]) empty() bool   { return p == nil || p.nodes == nil }
func (p *PathSet[N]) source() int32 { return int32(p.next.size() - 2) }
func (p *PathSet[N]) sink() int32   { return int32(p.next.size() - 1) }

func (p *PathSet[N]) acyclic() bool { return p.components.size() == p.next.size() }

// Cost returns the cost of the first path; the others differ only by rounding.
func (p *PathSet[N]) Cost() float64 {
	if p.empty() {
		return 0
	}
	return p.cost
}

// All yields the paths one at a time. Each takes time in proportion to its length,
// unless the graph has cycles that cost nothing.
func (p *PathSet[N]) All() iter.Seq[Path[N]] {
	return func(yield func(Path[N]) bool) {
		if p.empty() {
			return
		}
		isSink := func(v int32) bool { return v == p.sink() }
		p.newWalker().walk(p.source(), isSink, func(steps []int32) bool {
			return yield(p.pathAlong(steps))
		})
	}
}

// pathAlong returns the path that takes some steps from the source to the sink.
func (p *PathSet[N]) pathAlong(steps []int32) Path[N] {
	path := Path[N]{Nodes: make([]N, len(steps)-1)}
	for i, step := range steps {
		path.Cost += p.costs[step]
		if i < len(path.Nodes) {
			path.Nodes[i] = p.nodes[p.next.all[step]]
		}
	}
	return path
}

// Nodes returns each node that lies on any of the paths, once. Where one-way
// cycles cost nothing, the ways through them must be searched, and if they are
// too many the error is [ErrLimit].
func (p *PathSet[N]) Nodes() ([]N, error) {
	if p.empty() {
		return nil, nil
	}
	if p.acyclic() {
		return slices.Clone(p.nodes), nil
	}
	w := p.newWalker()
	isEntry := p.entries()
	onPath := make([]bool, p.next.size())
	for component := range int32(p.components.size()) {
		members := p.components.of(component)
		finished := w.markPassable(members, isEntry, onPath)
		if !finished {
			return nil, p.tooManyPaths(members[0])
		}
	}
	var nodes []N
	for v, node := range p.nodes {
		if onPath[v] {
			nodes = append(nodes, node)
		}
	}
	return nodes, nil
}

// entries marks the nodes that have a step into them from another component.
func (p *PathSet[N]) entries() []bool {
	isEntry := make([]bool, p.next.size())
	for v := range int32(p.next.size()) {
		for _, to := range p.next.of(v) {
			if p.componentOf[to] != p.componentOf[v] {
				isEntry[to] = true
			}
		}
	}
	return isEntry
}

// Count returns the exact number of paths. Where cycles cost nothing, the ways
// through them must be listed, and if they are too many the error is [ErrLimit].
func (p *PathSet[N]) Count() (*big.Int, error) {
	if p.empty() {
		return new(big.Int), nil
	}
	w := p.newWalker()
	counts := pathCounts{byNode: make([]*big.Int, p.next.size())}
	counts.byNode[p.source()] = big.NewInt(1)
	for component := int32(p.components.size()) - 1; component >= 0; component-- {
		for _, v := range p.components.of(component) {
			if counts.byNode[v] == nil || v == p.sink() {
				continue
			}
			if err := p.passCountOn(v, &counts, w); err != nil {
				return nil, err
			}
			counts.release(v)
		}
	}
	return counts.byNode[p.sink()], nil
}

// passCountOn adds v's count to the end of each path from v out of its component.
func (p *PathSet[N]) passCountOn(v int32, counts *pathCounts, w *walker) error {
	count := counts.byNode[v]
	component := p.componentOf[v]
	if len(p.components.of(component)) == 1 {
		for _, to := range p.next.of(v) {
			counts.add(to, count)
		}
		return nil
	}
	isOutside := func(u int32) bool { return p.componentOf[u] != component }
	finished := w.walk(v, isOutside, func(steps []int32) bool {
		lastStep := steps[len(steps)-1]
		counts.add(p.next.all[lastStep], count)
		return !w.exhausted()
	})
	if !finished {
		return p.tooManyPaths(v)
	}
	return nil
}

func (p *PathSet[N]) tooManyPaths(v int32) error {
	return fmt.Errorf("%w: there are too many ways through the cycles that cost nothing at %v", ErrLimit, p.nodes[v])
}

// pathCounts holds how many paths from the source enter a component at each node.
// The numbers can be huge, so the memory of each is reused once it is passed on.
type pathCounts struct {
	byNode []*big.Int // nil for none
	spare  []*big.Int
}

func (c *pathCounts) add(v int32, count *big.Int) {
	if c.byNode[v] == nil {
		c.byNode[v] = c.zero()
	}
	c.byNode[v].Add(c.byNode[v], count)
}

func (c *pathCounts) zero() *big.Int {
	last := len(c.spare) - 1
	if last < 0 {
		return new(big.Int)
	}
	reused := c.spare[last]
	c.spare = c.spare[:last]
	return reused.SetInt64(0)
}

func (c *pathCounts) release(v int32) {
	c.spare = append(c.spare, c.byNode[v])
	c.byNode[v] = nil
}

// dropDeadEnds finishes a set whose steps are in place. It keeps the nodes between
// the source and the sink, with their components, and returns their former numbers.
func (p *PathSet[N]) dropDeadEnds() (kept []int32) {
	p.components = componentsBetween(&p.next, p.source(), p.sink())
	p.componentOf = slices.Repeat([]int32{none}, p.next.size())
	for component := range int32(p.components.size()) {
		for _, v := range p.components.of(component) {
			p.componentOf[v] = component
		}
	}
	if p.componentOf[p.source()] == none {
		return nil
	}
	kept = make([]int32, 0, len(p.components.all))
	for v, component := range p.componentOf {
		if component != none {
			kept = append(kept, int32(v))
		}
	}
	if len(kept) == p.next.size() {
		return kept
	}
	numbers := slices.Repeat([]int32{none}, p.next.size())
	for number, v := range kept {
		numbers[v] = int32(number)
	}
	p.renumberSteps(kept, numbers)
	p.renumberComponents(kept, numbers)
	return kept
}

// putWaysOutFirst orders the steps from each node on a cycle, so that taking the
// first step every time leads to the sink. A first path then needs no search.
func (p *PathSet[N]) putWaysOutFirst() {
	if p.acyclic() {
		return
	}
	previous := listsOf(p.next.size(), func(yield func(v, w int32)) {
		for v := range int32(p.next.size()) {
			for _, to := range p.next.of(v) {
				yield(to, v)
			}
		}
	})
	var upstream breadthFirst
	upstream.add(p.sink())
	for to := range upstream.all() {
		for _, v := range previous.of(to) {
			isNew := upstream.add(v)
			if isNew && len(p.components.of(p.componentOf[v])) > 1 {
				first := p.next.first[v]
				step := first + int32(slices.Index(p.next.of(v), to))
				p.next.all[first], p.next.all[step] = p.next.all[step], p.next.all[first]
				p.costs[first], p.costs[step] = p.costs[step], p.costs[first]
			}
		}
	}
}

// renumberSteps keeps the steps among the kept nodes. numbers holds the new
// number of each node, or none.
func (p *PathSet[N]) renumberSteps(kept, numbers []int32) {
	next := adjacencyLists{first: make([]int32, 1, len(kept)+1)}
	var costs []float64
	for _, v := range kept {
		for step := p.next.first[v]; step < p.next.first[v+1]; step++ {
			if to := numbers[p.next.all[step]]; to != none {
				next.all = append(next.all, to)
				costs = append(costs, p.costs[step])
			}
		}
		next.first = append(next.first, int32(len(next.all)))
	}
	p.next = next
	p.costs = costs
}

// renumberComponents gives the members of the components their new numbers.
func (p *PathSet[N]) renumberComponents(kept, numbers []int32) {
	members := make([]int32, len(kept))
	for i, v := range p.components.all {
		members[i] = numbers[v]
	}
	componentOf := make([]int32, len(kept))
	for number, v := range kept {
		componentOf[number] = p.componentOf[v]
	}
	// The clone lets go of the room that was made for all the nodes.
	p.components = adjacencyLists{first: slices.Clone(p.components.first), all: members}
	p.componentOf = componentOf
}

// componentsBetween returns the strongly connected components that lead to the sink,
// in reverse topological order. It is Tarjan's algorithm without recursion, and each
// call also finds out whether it leads to the sink.
func componentsBetween(g *adjacencyLists, source, sink int32) adjacencyLists {
	n := g.size()
	t := tarjan{graph: g, sink: sink, index: make([]int32, n)}
	t.components = adjacencyLists{first: make([]int32, 1, n+1), all: make([]int32, 0, n)}
	// Most steps lead to a higher number. Starting from the top keeps each search
	// shallow, and goes through memory in order.
	for v := source - 1; v >= 0; v-- {
		if t.index[v] == unvisited {
			t.visit(v)
		}
	}
	t.visit(source)
	return t.components
}

// A node's index is its position on the stack, from 1. Once it is off the stack,
// its index is too large to lower a low-link, so no "on stack" flag is needed.
const (
	unvisited   int32 = 0
	leadsToSink int32 = math.MaxInt32
	leadsAstray int32 = math.MaxInt32 - 1
)

type tarjan struct {
	graph      *adjacencyLists
	sink       int32
	index      []int32
	stack      []int32
	callers    []tarjanCall
	components adjacencyLists
}

type tarjanCall struct {
	node, step, lowLink int32
	reachesSink         bool
}

func (t *tarjan) enter(v int32) tarjanCall {
	t.stack = append(t.stack, v)
	t.index[v] = int32(len(t.stack))
	return tarjanCall{v, t.graph.first[v], t.index[v], v == t.sink}
}

func (t *tarjan) visit(root int32) {
	g := t.graph
	current := t.enter(root)
	for {
		for current.step < g.first[current.node+1] {
			to := g.all[current.step]
			current.step++
			if t.index[to] == unvisited {
				t.callers = append(t.callers, current)
				current = t.enter(to)
				continue
			}
			current.lowLink = min(current.lowLink, t.index[to])
			current.reachesSink = current.reachesSink || t.index[to] == leadsToSink
		}

		// If it leads to nothing lower on the stack, it and all above it are a component.
		if current.lowLink == t.index[current.node] {
			members := t.stack[current.lowLink-1:]
			t.stack = t.stack[:current.lowLink-1]
			if current.reachesSink {
				for _, v := range members {
					t.index[v] = leadsToSink
					t.components.all = append(t.components.all, v)
				}
				t.components.first = append(t.components.first, int32(len(t.components.all)))
			} else {
				for _, v := range members {
					t.index[v] = leadsAstray
				}
			}
		}

		if len(t.callers) == 0 {
			return
		}
		callee := current
		current = t.callers[len(t.callers)-1]
		t.callers = t.callers[:len(t.callers)-1]
		current.lowLink = min(current.lowLink, callee.lowLink)
		current.reachesSink = current.reachesSink || callee.reachesSink
	}
}

// A walker searches a PathSet for simple paths: those that visit no node twice.
type walker struct {
	next        *adjacencyLists
	componentOf []int32
	visited     []bool       // the nodes of the path so far
	probe       breadthFirst // for canLeave
	work        int          // steps looked at
}

func (p *PathSet[N]) newWalker() *walker {
	return &walker{next: &p.next, componentOf: p.componentOf, visited: make([]bool, p.next.size())}
}

// exhausted reports whether it is time to give up, as the simple paths through a
// component may be exponentially many.
func (w *walker) exhausted() bool {
	const mostWork = 1 << 24
	return w.work >= mostWork
}

func (w *walker) sameComponent(a, b int32) bool { return w.componentOf[a] == w.componentOf[b] }

// walk yields the steps of each simple path from a node to the first that isEnd
// accepts, depth first. It reports whether yield let it finish.
func (w *walker) walk(from int32, isEnd func(v int32) bool, yield func(steps []int32) bool) bool {
	path := []int32{from}
	steps := []int32{w.next.first[from] - 1} // the last one tried from each node of path
	w.visited[from] = true
	onFirstPath := true // which meets no dead end
	for ; len(path) > 0; w.work++ {
		last := len(path) - 1
		v := path[last]
		steps[last]++
		if triedAll := steps[last] == w.next.first[v+1]; triedAll {
			w.visited[v] = false
			path = path[:last]
			steps = steps[:last]
			continue
		}

		to := w.next.all[steps[last]]
		if isEnd(to) {
			onFirstPath = false
			if yield(steps) {
				continue
			}
			for _, v := range path {
				w.visited[v] = false
			}
			return false
		}
		deadEnd := w.visited[to] || !onFirstPath && w.sameComponent(v, to) && !w.canLeave(to)
		if !deadEnd {
			w.visited[to] = true
			path = append(path, to)
			steps = append(steps, w.next.first[to]-1)
		}
	}
	return true
}

// canLeave reports whether unvisited nodes lead from a node out of its component.
func (w *walker) canLeave(from int32) bool {
	w.probe.reset()
	w.probe.add(from)
	for v := range w.probe.all() {
		for _, to := range w.next.of(v) {
			w.work++
			if !w.sameComponent(from, to) {
				return true
			}
			if !w.visited[to] {
				w.probe.add(to)
			}
		}
	}
	return false
}

// markPassable marks the members of a component that some simple path through it
// visits. It returns false if that was too much work.
func (w *walker) markPassable(members []int32, isEntry, onPath []bool) (finished bool) {
	if len(members) == 1 {
		onPath[members[0]] = true
		return true
	}
	twoWay := w.isTwoWay(members)
	for _, target := range w.passableIfTwoWay(members, isEntry) {
		if twoWay {
			onPath[target] = true
		}
		for _, v := range members {
			if isEntry[v] && !onPath[target] {
				w.markPathVia(v, target, onPath)
			}
		}
		if w.exhausted() {
			return false
		}
	}
	return true
}

// markPathVia looks for a simple path from v through target and out of their
// component. If there is one, it marks the nodes as far as target.
func (w *walker) markPathVia(v, target int32, onPath []bool) (found bool) {
	w.visited[v] = true
	found = w.canLeave(target)
	if found && v != target {
		found = slices.ContainsFunc(w.next.of(v), func(to int32) bool {
			worthTrying := !w.visited[to] && w.sameComponent(v, to) && !w.exhausted()
			return worthTrying && w.markPathVia(to, target, onPath)
		})
	}
	w.visited[v] = false
	if found {
		onPath[v] = true
	}
	return found
}

// isTwoWay reports whether each step within a component has one that goes back.
func (w *walker) isTwoWay(members []int32) bool {
	type step struct{ from, to int32 }
	steps := map[step]bool{}
	for _, v := range members {
		for _, to := range w.next.of(v) {
			if w.sameComponent(v, to) {
				steps[step{v, to}] = true
			}
		}
	}
	for s := range steps {
		if !steps[step{s.to, s.from}] {
			return false
		}
	}
	return true
}

// In the undirected graph of one component, these stand for all that comes before
// it and all that comes after.
const beforeComponent, afterComponent int32 = -1, -2

// passableIfTwoWay returns the members of a component that a simple path through
// it could visit if its steps had no direction. They are the biconnected component
// (Hopcroft and Tarjan) of an extra edge from beforeComponent to afterComponent.
func (w *walker) passableIfTwoWay(members []int32, isEntry []bool) (passable []int32) {
	neighbours := w.undirected(members, isEntry)
	depths := map[int32]int{beforeComponent: 1}
	var visit func(v int32, depth int) (lowPoint int)
	visit = func(v int32, depth int) int {
		depths[v] = depth
		lowPoint := depth
		for _, next := range neighbours[v] {
			if depths[next] != 0 {
				lowPoint = min(lowPoint, depths[next])
				continue
			}
			count := len(passable)
			passable = append(passable, next)
			childLowPoint := visit(next, depth+1)
			if childLowPoint >= depth {
				passable = passable[:count] // v is a cut vertex, and this subtree a dead end
			}
			lowPoint = min(lowPoint, childLowPoint)
		}
		return lowPoint
	}
	visit(afterComponent, 2) // as if by the extra edge
	return passable
}

// undirected returns the neighbours of each member of a component, in either direction.
func (w *walker) undirected(members []int32, isEntry []bool) map[int32][]int32 {
	neighbours := map[int32][]int32{}
	link := func(a, b int32) {
		neighbours[a] = append(neighbours[a], b)
		neighbours[b] = append(neighbours[b], a)
	}
	for _, v := range members {
		if isEntry[v] {
			link(v, beforeComponent)
		}
		for _, to := range w.next.of(v) {
			if w.sameComponent(v, to) {
				link(v, to)
			} else {
				link(v, afterComponent)
			}
		}
	}
	return neighbours
}
