package astar

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"
)

// Paths yields the paths from start to goal that visit no node twice, cheapest
// first. Each is worked out only when it is asked for, so break when you have
// enough. Paths differ by their nodes; of parallel edges the cheapest is taken.
//
// If there is no path at all, or a limit, ctx or an edit ends the list, the last
// thing yielded is the error. The heuristic and MaxCost apply, and MaxExpanded
// and MaxNodes to each search made. The Searcher stays free for other use.
func (s *Searcher[N]) Paths(ctx context.Context, start, goal N) iter.Seq2[Path[N], error] {
	settings := Searcher[N]{Graph: s.Graph, Heuristic: s.Heuristic, MaxCost: s.MaxCost, MaxExpanded: s.MaxExpanded, MaxNodes: s.MaxNodes}
	invalid := s.validateSettings()
	return func(yield func(Path[N], error) bool) {
		own, err := settings, invalid
		if err == nil {
			err = own.beginNodeByNode(ctx, Query[N]{Starts: []N{start}, Goals: []N{goal}}, false)
		}
		if err != nil {
			yield(Path[N]{}, err)
			return
		}
		defer own.release()
		r := ranking[N]{search: own.search, ctx: ctx}
		path, _, err := r.resume(ctx, math.MaxInt)
		expanded := path.Expanded
		if !yield(path, err) || err != nil {
			return
		}
		for err = r.startFrom(expanded); ; {
			if err == nil {
				path, err = r.next()
			}
			if err == errExhausted {
				return
			} else if err != nil {
				path = Path[N]{}
			}
			if !yield(path, err) || err != nil {
				return
			}
		}
	}
}

// ranking is Yen's method. The paths not yet given fall into branches, each of
// which follows a given path for a while and then leaves it. A branch is only
// searched once nothing else can be cheaper than its lower bound.
type ranking[N comparable] struct {
	*search[N]
	ctx      context.Context
	branches []*branch
	waiting  Heap[int64]
	given    *branch // the last, which has still to be split

	toGoal *Field[N] // true costs near the goal, if they came cheaply
	radius float64   // and the least cost beyond
	barred idSet
	arcs   []arc
}

type branch struct {
	ids       []int32 // a whole path if solved, else one that starts as the branch's do
	fork      int     // they share ids[:fork+1]
	soFar     label   // the cost of that much
	avoid     []int32 // and do not go next to any of these
	solved    bool
	allowance int // expansions for the next try
}

// startFrom takes over from the search that found the first path.
func (r *ranking[N]) startFrom(expanded int) error {
	if r.edited() {
		return ErrChanged
	}
	r.given = &branch{ids: slices.Clone(r.frontier.trail), solved: true}
	// Without the flood the order is the same, so any failure of it is harmless.
	const floodShare = 64
	flood := Searcher[N]{Graph: r.Graph, MaxExpanded: floodShare * min(expanded+floodShare, defaultMaxNodes/floodShare)}
	if field, err := flood.Field(r.ctx, FieldQuery[N]{Origins: r.Goals, Toward: true, Until: r.Starts}); err == nil {
		r.toGoal, r.radius = field, field.Cost(r.Starts[0])
	}
	return nil
}

func (r *ranking[N]) estimate(id int32) float64 {
	h := r.space.estimate(id).cost
	if r.toGoal != nil {
		h = max(h, min(r.toGoal.Cost(r.space.node(id)), r.radius))
	}
	return h
}

// wait queues a branch. One that is not solved yields to one that is and ties.
func (r *ranking[N]) wait(i int, bound float64) {
	priority := orderedBits(bound)
	if !r.branches[i].solved {
		priority += noiseAt(priority)
	}
	r.waiting.reserve(i + 1)
	r.waiting.offer(heapEntry[int64]{priority, uint32(oneIf(!r.branches[i].solved)), int32(i)})
}

// next returns the cheapest path not yet given, or errExhausted.
func (r *ranking[N]) next() (path Path[N], err error) {
	for err = r.split(); ; {
		if err == metricRefuted { // every bound is in doubt
			r.guide.silent = true
			for i, b := range r.branches {
				if r.waiting.Remove(i) {
					b.solved = false
					r.wait(i, b.soFar.g)
				}
			}
			err = r.split()
			continue
		}
		if err = cmp.Or(err, r.guide.fault, r.ctx.Err()); r.edited() {
			return path, ErrChanged
		} else if err != nil {
			return path, err
		}
		i, priority, found := r.waiting.Pop()
		switch {
		case !found:
			return path, errExhausted
		case fromOrderedBits(priority) > r.bound*(1+widestDrift):
			return path, limitReached("MaxCost", r.MaxCost)
		case r.branches[i].solved:
			r.given, r.branches[i] = r.branches[i], nil
			return r.pathOf(r.given.ids, path.Expanded)
		}
		err = r.explore(i)
		path.Expanded += r.frontier.expanded
	}
}

func (r *ranking[N]) pathOf(ids []int32, expanded int) (path Path[N], err error) {
	path = Path[N]{Nodes: nodesOf(r.space, ids), Expanded: expanded}
	var total label
	for i := 1; i < len(ids) && err == nil; i++ {
		r.arcs, err = r.space.appendArcs(r.arcs[:0], ids[i-1])
		step := cheapestTo(r.arcs, ids[i]).cost
		path.Cost, total = path.Cost+step, total.plus(step)
	}
	if err == nil && path.Cost > r.bound && !total.fits(r.bound, len(ids)) {
		err = limitReached("MaxCost", r.MaxCost)
	}
	return path, err
}

// split divides what is left of the branch given last, by where it leaves that path.
func (r *ranking[N]) split() (err error) {
	b := r.given
	if b == nil {
		return nil
	}
	r.bar(b)
	for ; b.fork < len(b.ids)-1 && r.ctx.Err() == nil; b.fork, b.avoid = b.fork+1, nil {
		if r.arcs, err = r.space.appendArcs(r.arcs[:0], b.ids[b.fork]); err != nil {
			return err
		}
		r.barred.add(b.ids[b.fork])
		rest := &branch{ids: b.ids, fork: b.fork, soFar: b.soFar, avoid: append(slices.Clip(b.avoid), b.ids[b.fork+1])}
		bound := infinity
		for _, a := range r.arcs {
			if !r.barred.has(a.to) && !slices.Contains(rest.avoid, a.to) {
				if h := r.estimate(a.to); h < infinity {
					bound = min(bound, b.soFar.plus(a.cost).g+h, math.MaxFloat64)
				}
			}
		}
		if bound < infinity {
			r.branches = append(r.branches, rest)
			r.wait(len(r.branches)-1, bound)
		}
		b.soFar = b.soFar.plus(cheapestTo(r.arcs, b.ids[b.fork+1]).cost)
	}
	r.given = nil
	return nil
}

func (r *ranking[N]) bar(b *branch) {
	r.barred.reset()
	for _, id := range b.ids[:b.fork+1] {
		r.barred.add(id)
	}
}

// explore searches a branch for a while. If that is not enough, the branch waits
// again under a better bound, so a hopeless one cannot hold up the rest.
func (r *ranking[N]) explore(i int) error {
	b, f := r.branches[i], &r.frontier
	b.allowance = 2*b.allowance + 2*len(b.ids)
	p := unlimited
	p.unguided, p.pollEvery, p.maxNodes = false, 1, r.plan.policy.maxNodes
	p.maxExpanded = cmp.Or(r.MaxExpanded, math.MaxInt)
	f.reset(p, r.space.size())
	f.expanded = 0
	f.allow(b.allowance)
	r.bar(b)
	fork, goal := b.ids[b.fork], b.ids[len(b.ids)-1]
	f.relax(fork, none, b.soFar, estimate{})
	for {
		id, err := f.takeBest(r.ctx)
		if id == goal {
			b.ids, b.solved = append(b.ids[:b.fork:b.fork], f.walkBack(goal)...), true
			r.wait(i, f.records[goal].g)
			return nil
		}
		if err == nil {
			err = f.close(id)
		}
		if err == nil {
			r.arcs, err = r.space.appendArcs(r.arcs[:0], id)
		}
		switch {
		case err == errPaused:
			r.wait(i, fromOrderedBits(f.queue.current))
			return nil
		case err == errExhausted && f.overflowed():
			return r.overflow()
		case err == errExhausted:
			r.branches[i] = nil
			return nil
		case err == errSpent:
			return limitReached("MaxExpanded", r.MaxExpanded)
		case err != nil:
			r.wait(i, b.soFar.g)
			return err
		}
		f.cover(r.space.size())
		soFar := f.wayTo(id)
		for _, a := range r.arcs {
			if w := soFar.plus(a.cost); !r.barred.has(a.to) && (id != fork || !slices.Contains(b.avoid, a.to)) && f.improves(a.to, w.g) {
				f.relax(a.to, id, w, estimate{cost: r.estimate(a.to)})
			}
		}
	}
}
