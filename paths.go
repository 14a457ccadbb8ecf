package astar

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"
)

// Paths yields the k shortest paths from start to goal, cheapest first, for any k:
// each is worked out only when it is asked for, so break when you have enough. No path
// visits a node twice. Two paths count as different only if their nodes differ, and of
// parallel edges the cheapest is taken.
//
// The last thing yielded is an error if there is no path at all, or if a limit, ctx or
// an edit ends the list early. The heuristic and MaxCost apply. MaxExpanded, MaxNodes
// and Trace apply to each of the searches that it makes. Weight and Closest do not
// apply. A prepared [Network] uses its hierarchy. You may use the Searcher for other
// calls inside the loop.
//
// The next best paths mostly differ by a few steps. For routes that a person would
// call different, use [Searcher.Alternatives].
func (s *Searcher[N]) Paths(ctx context.Context, start, goal N) iter.Seq2[Path[N], error] {
	settings := s.twin()
	return func(yield func(Path[N], error) bool) {
		own := settings
		search, err := own.acquire(ctx)
		if err != nil {
			yield(Path[N]{}, err)
			return
		}
		defer own.release()
		if err := search.refuseTimed("Paths"); err != nil {
			yield(Path[N]{}, err)
			return
		}
		search.seekCheapest()
		if !isPrepared(search.stored) {
			search.goNodeByNode()
		}
		search.setPair(start, goal)
		path, err := search.find(ctx)
		y := yen[N]{search: search, ctx: ctx, first: slices.Clone(path.Nodes), firstExpanded: path.Expanded}
		for yield(path, err) && err == nil {
			path, err = y.next()
			if err == errExhausted {
				return
			}
		}
	}
}

func isPrepared[N comparable](g storedGraph[N]) bool {
	network, ok := g.(interface{ Prepared() bool })
	return ok && network.Prepared()
}

// yen is Yen's algorithm. The paths not yet given fall into branches, each of
// which follows a given path for a while and then leaves it. A branch is only
// searched once nothing else can be cheaper than its lower bound.
type yen[N comparable] struct {
	*search[N]
	ctx           context.Context
	first         []N
	firstExpanded int

	begun    bool
	branches []*branch
	waiting  Heap[int64]
	given    *branch // the last, which has still to be split
	current  *branch // being searched

	toGoal *Field[N] // true costs near the goal, if they came cheaply
	radius float64   // and the least cost beyond
	barred idSet
	arcs   []arc
}

type branch struct {
	ids       []int32 // a whole path if solved, else one that starts as the branch's do
	fork      int     // they share ids[:fork+1]
	shared    label   // the cost of that much
	avoid     []int32 // and do not go next to any of these
	solved    bool
	allowance int // expansions for the next try
}

// takeOver carries on from the search that found the first path.
func (y *yen[N]) takeOver() error {
	y.begun = true
	y.given = &branch{solved: true}
	for _, n := range y.first {
		id, _ := y.space.locate(n, "node") // which the search has met
		y.given.ids = append(y.given.ids, id)
	}
	if !y.plain {
		y.goNodeByNode()
		y.job = everyRoute
		if err := y.prepare(y.ctx); err != nil || y.plan.byPotentials {
			return err
		}
	}
	// Without the field the order is the same, so any failure of it is harmless.
	const share = 64 // of the first search's work
	backward := Searcher[N]{Graph: y.graph, MaxExpanded: share * min(y.firstExpanded+share, defaultMaxNodes/share)}
	q := FieldQuery[N]{Origins: y.Goals, Toward: true, MaxCost: infinity, Until: y.Starts}
	if field, err := backward.buildField(y.ctx, q); err == nil {
		y.toGoal = field
		y.radius = field.Cost(y.Starts[0])
	}
	return nil
}

func (y *yen[N]) estimate(id int32) estimate {
	h := y.space.estimate(id).cost
	if y.toGoal != nil {
		h = max(h, min(y.toGoal.Cost(y.space.node(id)), y.radius))
	}
	return estimate{cost: h}
}

// wait queues a branch. One that is not solved yields to one that is and ties.
func (y *yen[N]) wait(i int, bound float64) {
	e := heapEntry[int64]{priority: orderedBits(bound), item: int32(i)}
	if !y.branches[i].solved {
		e.priority += noiseAt(e.priority)
		e.tie = 1
	}
	y.waiting.reserve(i + 1)
	y.waiting.offer(e)
}

// next returns the cheapest path not yet given, or errExhausted.
func (y *yen[N]) next() (Path[N], error) {
	if y.edited() {
		return Path[N]{}, ErrChanged
	}
	if !y.begun {
		if err := y.takeOver(); err != nil {
			return Path[N]{}, err
		}
	}
	expanded := 0
	err := y.split()
	for {
		if err == errMetricRefuted {
			y.doubtEveryBound()
			err = y.split()
			continue
		}
		if y.edited() {
			return Path[N]{}, ErrChanged
		}
		if err := cmp.Or(err, y.space.fault(), y.ctx.Err()); err != nil {
			return Path[N]{}, err
		}
		i, priority, found := y.waiting.Pop()
		switch {
		case !found:
			return Path[N]{}, errExhausted
		case fromOrderedBits(priority) > withDrift(y.bound) && y.bound < infinity:
			return Path[N]{}, limitReached("MaxCost", y.bound)
		case y.branches[i].solved:
			y.given = y.branches[i]
			y.branches[i] = nil
			return y.pathOf(y.given.ids, expanded)
		}
		err = y.explore(i)
		expanded += y.tree.expanded
	}
}

// doubtEveryBound queues the branches again under what they share alone.
func (y *yen[N]) doubtEveryBound() {
	for i, b := range y.branches {
		if y.waiting.Remove(i) {
			b.solved = false
			y.wait(i, b.shared.g)
		}
	}
}

func (y *yen[N]) loadArcs(id int32) (err error) {
	y.arcs, err = y.space.appendArcs(y.arcs[:0], id, false)
	return err
}

func (y *yen[N]) pathOf(ids []int32, expanded int) (Path[N], error) {
	path := Path[N]{Nodes: nodesOf(y.space, ids), Expanded: expanded}
	var total label
	for i, to := range ids[1:] {
		if err := y.loadArcs(ids[i]); err != nil {
			return Path[N]{}, err
		}
		step := cheapestTo(y.arcs, to).cost
		path.Cost += step
		total = total.plus(step)
	}
	if path.Cost > y.bound && !total.fits(y.bound, len(ids)) {
		return Path[N]{}, limitReached("MaxCost", y.bound)
	}
	return path, nil
}

// split divides what is left of the branch given last, by where it leaves that path.
func (y *yen[N]) split() error {
	b := y.given
	if b == nil {
		return nil
	}
	y.barShared(b)
	for b.fork < len(b.ids)-1 && y.ctx.Err() == nil {
		here, next := b.ids[b.fork], b.ids[b.fork+1]
		if err := y.loadArcs(here); err != nil {
			return err
		}
		y.barred.add(here)
		rest := &branch{ids: b.ids, fork: b.fork, shared: b.shared, avoid: append(slices.Clip(b.avoid), next)}
		if bound := y.lowerBound(rest); bound < infinity {
			y.branches = append(y.branches, rest)
			y.wait(len(y.branches)-1, bound)
		}
		b.shared = b.shared.plus(cheapestTo(y.arcs, next).cost)
		b.avoid = nil
		b.fork++
	}
	y.given = nil
	return nil
}

// lowerBound estimates a branch by its first step, from the arcs at its fork.
func (y *yen[N]) lowerBound(b *branch) float64 {
	bound := infinity
	for _, a := range y.arcs {
		if y.barred.has(a.to) || slices.Contains(b.avoid, a.to) {
			continue
		}
		if h := y.estimate(a.to).cost; h < infinity {
			bound = min(bound, b.shared.plus(a.cost).g+h, math.MaxFloat64)
		}
	}
	return bound
}

// barShared keeps a branch from going back to the nodes that it starts with.
func (y *yen[N]) barShared(b *branch) {
	y.barred.reset()
	for _, id := range b.ids[:b.fork+1] {
		y.barred.add(id)
	}
}

// explore searches a branch for a while. If that is not enough, the branch waits
// again under a better bound, so a hopeless one cannot hold up the rest.
func (y *yen[N]) explore(i int) error {
	b := y.branches[i]
	tree := &y.tree
	p := dijkstra
	p.unguided = false
	p.pollEvery = 1
	p.maxNodes = y.plan.policy.maxNodes
	p.maxExpanded = cmp.Or(y.maxExpanded, math.MaxInt)
	p.tracksChange = y.trace != nil
	tree.reset(&p, y.space.size())
	b.allowance = 2*b.allowance + 2*len(b.ids)
	tree.expanded = 0
	tree.allow(b.allowance)
	y.current = b
	y.barShared(b)
	tree.relax(b.ids[b.fork], none, b.shared, estimate{})

	var goal int32
	stop := tree.run(y.ctx, y.traced(expandFunc(y.relaxAllowed)), goalFunc(func(id int32) bool {
		goal = id
		return true
	}))
	switch {
	case stop == nil:
		b.ids = append(b.ids[:b.fork:b.fork], tree.walkBack(goal)...)
		b.solved = true
		y.wait(i, tree.records[goal].g)
	case stop == errPaused:
		y.wait(i, fromOrderedBits(tree.queue.current))
	case stop == errExhausted && tree.overflowed():
		return y.overflow()
	case stop == errExhausted:
		y.branches[i] = nil
	default:
		y.wait(i, b.shared.g)
		return y.explain(stop)
	}
	return nil
}

// relaxAllowed relaxes the edges that the current branch may take.
func (y *yen[N]) relaxAllowed(tree *searchTree, id int32) error {
	if err := y.loadArcs(id); err != nil {
		return err
	}
	b := y.current
	allowed := slices.DeleteFunc(y.arcs, func(a arc) bool {
		return y.barred.has(a.to) || id == b.ids[b.fork] && slices.Contains(b.avoid, a.to)
	})
	tree.cover(y.space.size())
	tree.relaxAll(id, allowed, y.estimate)
	return nil
}
