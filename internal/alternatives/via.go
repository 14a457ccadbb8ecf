package alternatives

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/astar/astar/internal/cch"
	"github.com/astar/astar/internal/digraph"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/heap"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

// This file offers alternative routes on a prepared network. The nodes high in its
// hierarchy separate it, so routes go by way of those, or of the edges that meet there.
// On a view, the vias are picked by the network's own costs, which are never more than the rule's.

// triesForEachRoute is how many routes are unpacked from one list of vias, for each one wanted.
const triesForEachRoute = 10

// A via is a node or an edge that a route must take. For a node, from and to are the same.
type via struct {
	from, to int32
	cost     float64
}

// A viaSearch offers a chooser the cheapest routes by way of some nodes and edges.
type viaSearch struct {
	legFinder
	network       *digraph.Store
	starts, goals []graph.End
	chooser       *routeChooser

	ancestors []ancestor
	route     route       // the last one tried
	passed    graph.IDSet // the nodes of all those tried

	fromStarts, toGoals, toMiddle, fromMiddle cch.Potentials
}

// viaSearches holds the idle ones, for their scratch memory.
var viaSearches = sync.Pool{New: func() any { return new(viaSearch) }}

// release returns s to the pool, with no hold on the network.
func (s *viaSearch) release() {
	s.legFinder = legFinder{upward: s.upward}
	s.network = nil
	s.chooser = nil
	for _, p := range []*cch.Potentials{&s.fromStarts, &s.toGoals, &s.toMiddle, &s.fromMiddle} {
		p.Release()
	}
	viaSearches.Put(s)
}

// An ancestor is a node above the best route in the elimination tree.
type ancestor struct {
	id         int32
	ofBothEnds bool // every route must cross one of these
}

// offerViaRoutes leaves the search with the query that it had.
func (s *finder) offerViaRoutes(ctx context.Context, space hierarchySpace, chooser *routeChooser) error {
	h := space.HierarchyUsed()
	v := viaSearches.Get().(*viaSearch)
	defer v.release()
	v.legFinder = legFinder{finder: s, space: space, h: h, checkpoint: task.Checkpoint{Ctx: ctx}, upward: v.upward}
	v.network = h.Network
	v.starts = append(v.starts[:0], s.Starts...)
	v.goals = append(v.goals[:0], s.Goals...)
	v.chooser = chooser
	kind := s.Guide.Kind
	bound := s.Bound
	err := v.offerAll()
	if !v.hasSearched {
		return err
	}
	s.Bound = bound
	return cmp.Or(s.BeginBetween(v.starts, v.goals, kind), err)
}

func (s *viaSearch) offerAll() error {
	s.ancestors = s.ancestors[:0]
	s.toGoals.Aim(s.h, cch.Up, s.goals)
	s.fromStarts.Aim(s.h, cch.Down, s.starts)
	s.listAncestors()
	if err := s.offerNodes(); err != nil {
		return err
	}
	// The route by a node need not cross the bridge that begins there, if another way on is
	// as cheap. The route by an edge must. Edges come second, as there are many more to price.
	for found := true; found && !s.chooser.done(); {
		before := len(s.chooser.chosen)
		if err := s.offerEdges(); err != nil {
			return err
		}
		found = len(s.chooser.chosen) > before
	}
	return s.checkpoint.Err()
}

// listAncestors finds those of some nodes along the best route, if they are within reach.
func (s *viaSearch) listAncestors() {
	const samples = 8
	h := s.h
	best := s.chooser.chosen[0].ids
	common := h.CommonAncestor(&s.upward, best[0], best[len(best)-1])
	listed := &s.passed // which is not yet in use
	listed.Reset()
	for i := range samples + 1 {
		sample := best[i*(len(best)-1)/samples]
		for rank := h.RankOf[sample]; rank != graph.None && listed.Add(rank); rank = h.ParentOf(rank) {
			id := h.NodeAt[rank]
			if s.costBy(via{from: id, to: id}) <= s.chooser.mostCost {
				s.ancestors = append(s.ancestors, ancestor{id, i == 0 && rank >= common})
			}
		}
	}
}

// costBy returns the cost of the cheapest route by way of v.
func (s *viaSearch) costBy(v via) float64 {
	return s.fromStarts.Of(v.from) + v.cost + s.toGoals.Of(v.to)
}

// aimAtMiddles readies keepsToMiddle for the routes chosen so far.
func (s *viaSearch) aimAtMiddles() {
	var tails, heads []graph.End
	for _, r := range s.chooser.chosen {
		if len(r.steps) == 0 {
			continue
		}
		i := 0
		for left := num.Sum(r.steps) / 2; left > r.steps[i] && i+1 < len(r.steps); i++ {
			left -= r.steps[i]
		}
		tail, head := r.ids[i], r.ids[i+1]
		tails = append(tails, graph.End{ID: tail, Cost: r.steps[i] + s.toGoals.Of(head)})
		heads = append(heads, graph.End{ID: head, Cost: s.fromStarts.Of(tail) + r.steps[i]})
	}
	s.toMiddle.Aim(s.h, cch.Up, tails)
	s.fromMiddle.Aim(s.h, cch.Down, heads)
}

// keepsToMiddle reports whether a cheapest route by way of v takes the middle edge of
// a chosen one, and so is likely to have too much in common with it.
func (s *viaSearch) keepsToMiddle(v via) bool {
	return !num.Exceeds(s.fromMiddle.Of(v.from), s.fromStarts.Of(v.from)) || !num.Exceeds(s.toMiddle.Of(v.to), s.toGoals.Of(v.to))
}

// viaLists queue vias by the cost of their routes, with the most promising list first.
type viaLists struct {
	vias   []via
	queues [3]heap.Heap[float64] // of indexes in vias
}

// enqueue puts a via, which is at or near an ancestor, in the list that suits it.
func (s *viaSearch) enqueue(lists *viaLists, v via, at ancestor) {
	list := 1
	switch {
	case s.keepsToMiddle(v):
		list = 2
	case at.ofBothEnds:
		list = 0
	}
	rank := s.h.RankOf[at.id]
	lists.queues[list].Offer(heap.Entry[float64]{Priority: s.costBy(v), Tie: uint32(rank), Item: int32(len(lists.vias))})
	lists.vias = append(lists.vias, v)
}

// newLists returns empty lists, to be filled by what is unlike the routes chosen so far.
func (s *viaSearch) newLists() *viaLists {
	s.aimAtMiddles()
	lists := new(viaLists)
	for i := range lists.queues {
		lists.queues[i].Restart(false)
	}
	return lists
}

// offerNodes tries the ancestors themselves.
func (s *viaSearch) offerNodes() error {
	lists := s.newLists()
	lists.vias = make([]via, 0, len(s.ancestors))
	for _, at := range s.ancestors {
		s.enqueue(lists, via{from: at.id, to: at.id}, at)
	}
	s.passed.Reset()
	for _, id := range s.chooser.chosen[0].ids {
		s.passed.Add(id)
	}
	return s.offer(lists, func(v via) bool { return !s.passed.Has(v.from) && s.isThrough(v.from) })
}

// offerEdges tries one edge of each road that meets an ancestor.
func (s *viaSearch) offerEdges() error {
	lists := s.newLists()
	for _, at := range s.ancestors {
		for _, backward := range []bool{false, true} {
			for _, a := range s.arcsAt(at.id, backward) {
				if v, found := s.edgeAlong(at.id, a, backward); found && !s.keepsToMiddle(v) {
					s.enqueue(lists, v, at)
				}
			}
		}
		if err := s.checkpoint.Err(); err != nil {
			return err
		}
	}
	return s.offer(lists, func(via) bool { return true })
}

func (s *viaSearch) arcsAt(id int32, backward bool) []graph.Arc {
	if backward {
		return s.network.In.Of(id)
	}
	return s.network.Out.Of(id)
}

// edgeAlong follows a road from a node as far as the next junction. It returns the first
// edge at which the cheapest route does not turn back, unless that is too dear or a detour.
func (s *viaSearch) edgeAlong(id int32, a graph.Arc, backward bool) (v via, found bool) {
	for first := id; a.To != id && a.To != first; {
		v = via{id, a.To, a.Cost}
		if backward {
			v = via{a.To, id, a.Cost}
		}
		if !(s.costBy(v) <= s.chooser.mostCost) {
			break
		}
		if !s.turnsBack(v) {
			return v, !s.isDetour(v)
		}
		arcs := s.arcsAt(a.To, backward)
		back := slices.IndexFunc(arcs, func(next graph.Arc) bool { return next.To == id })
		if len(arcs) != 2 || back < 0 || len(s.arcsAt(a.To, !backward)) != 2 {
			break
		}
		id = a.To
		a = arcs[1-back]
	}
	return v, false
}

// turnsBack reports whether a cheapest way to an edge, or on from it, takes its reverse.
func (s *viaSearch) turnsBack(v via) bool {
	reverse := graph.CheapestTo(s.network.Out.Of(v.to), v.from).Cost
	before := !num.Exceeds(s.fromStarts.Of(v.to)+reverse, s.fromStarts.Of(v.from))
	after := !num.Exceeds(reverse+s.toGoals.Of(v.from), s.toGoals.Of(v.to))
	return before || after
}

// isDetour reports whether an edge is short, and on no cheapest path from the starts or to the goals.
func (s *viaSearch) isDetour(v via) bool {
	dearerToHead := num.Exceeds(s.fromStarts.Of(v.from)+v.cost, s.fromStarts.Of(v.to))
	dearerFromTail := num.Exceeds(v.cost+s.toGoals.Of(v.to), s.toGoals.Of(v.from))
	return v.cost < s.chooser.local && dearerToHead && dearerFromTail
}

// offer tries a few vias from each list, among those worth it.
func (s *viaSearch) offer(lists *viaLists, worthTrying func(via) bool) error {
	chooser := s.chooser
	r := &s.route
	for i := range lists.queues {
		queue := &lists.queues[i]
		for tries := triesForEachRoute * min(chooser.count-1, queue.Len()); tries > 0 && queue.Len() > 0 && !chooser.done(); {
			item, _, _ := queue.Pop()
			v := lists.vias[item]
			if !worthTrying(v) {
				continue
			}
			upTo, from, found := s.routeVia(v)
			for _, id := range r.ids {
				s.passed.Add(id)
			}
			if !found || !chooser.differs(r) {
				// The next cheapest are likely to be as alike, so spread the tries that are left.
				for skip := queue.Len() / tries; skip > 0; skip-- {
					queue.Pop()
				}
			} else if chooser.isDirect(r, upTo, from, s.beats) {
				chooser.choose(*r)
			}
			if s.err != nil {
				return s.err
			}
			tries--
		}
	}
	return nil
}

// isThrough reports whether the best ways to and from a node do not share an edge, so
// that a route by it does not turn back there. It is far quicker than finding that route.
func (s *viaSearch) isThrough(id int32) bool {
	nearest := func(arcs []graph.Arc, p *cch.Potentials) int32 {
		best := graph.Arc{Cost: num.Inf, To: graph.None}
		for _, a := range arcs {
			if cost := a.Cost + p.Of(a.To); cost < best.Cost {
				best = graph.Arc{Cost: cost, To: a.To}
			}
		}
		return best.To
	}
	return nearest(s.network.In.Of(id), &s.fromStarts) != nearest(s.network.Out.Of(id), &s.toGoals)
}

// routeVia sets s.route to the cheapest route by way of v, and returns the indexes of v's ends
// in it. It reports false if a rule leaves no such route that is cheap enough.
func (s *viaSearch) routeVia(v via) (upTo, from int, found bool) {
	r := &s.route
	*r = route{ids: r.ids[:0], steps: r.steps[:0]}
	step := 0.0
	if v.to != v.from {
		var err error
		step, err = s.finder.stepCost(v.from, v.to)
		if s.failed(err) {
			return 0, 0, false
		}
	}
	most := num.WithDrift(s.chooser.mostCost)
	first, found := s.cheapest(s.starts, []graph.End{{ID: v.from}}, most-step-s.toGoals.Of(v.to))
	if !found {
		return 0, 0, false
	}
	r.startCost = first.start.Cost
	r.ids = append(append(r.ids, first.start.ID), first.ids...)
	r.steps = append(r.steps, first.steps...)

	upTo = len(r.steps)
	if v.to != v.from {
		r.ids = append(r.ids, v.to)
		r.steps = append(r.steps, step)
	}
	from = len(r.steps)

	second, found := s.cheapest([]graph.End{{ID: v.to}}, s.goals, most-r.cost())
	r.ids = append(r.ids, second.ids...)
	r.steps = append(r.steps, second.steps...)
	r.goalCost = second.goalCost
	return upTo, from, found
}
