package astar

import "slices"

// This file offers alternative routes on a prepared network. The nodes high in its
// hierarchy separate it, so routes go by way of those, or of the edges that meet there.

// triesForEachRoute is how many routes are unpacked from one list of vias, for each one wanted.
const triesForEachRoute = 10

// A via is a node or an edge that a route must take. For a node, from and to are the same.
type via struct {
	from, to int32
	cost     float64
}

// A viaSearch offers a chooser the cheapest routes by way of some nodes and edges.
type viaSearch[N comparable] struct {
	*networkSpace[N]
	checkpoint checkpoint
	chooser    *routeChooser

	ancestors []ancestor
	route     route  // the last one tried
	passed    *idSet // the nodes of all those tried
}

// An ancestor is a node above the best route in the elimination tree.
type ancestor struct {
	id         int32
	ofBothEnds bool // every route must cross one of these
}

func (s *networkSpace[N]) offerViaRoutes(c checkpoint, chooser *routeChooser) error {
	h := s.network.prepared
	s.toGoals.aim(h, up, s.ends.goals)
	s.fromStarts.aim(h, down, s.ends.starts)
	v := viaSearch[N]{networkSpace: s, checkpoint: c, chooser: chooser, passed: &s.upstream.idSet}
	v.listAncestors()
	if err := v.offerNodes(); err != nil {
		return err
	}
	// The route by a node need not cross the bridge that begins there, if another way on is
	// as cheap. The route by an edge must. Edges come second, as there are many more to price.
	for found := true; found && !chooser.done(); {
		before := len(chooser.chosen)
		if err := v.offerEdges(); err != nil {
			return err
		}
		found = len(chooser.chosen) > before
	}
	return c.err()
}

// listAncestors finds those of some nodes along the best route, if they are within reach.
func (s *viaSearch[N]) listAncestors() {
	const samples = 8
	h := s.network.prepared
	best := s.chooser.chosen[0].ids
	common := h.searchToCommonAncestor(&s.upward, h.rankOf[best[0]], h.rankOf[best[len(best)-1]])
	listed := s.passed // which is not yet in use
	listed.reset()
	for i := range samples + 1 {
		sample := best[i*(len(best)-1)/samples]
		for rank := h.rankOf[sample]; rank != none && listed.add(rank); rank = h.parentOf(rank) {
			id := h.nodeAt[rank]
			if s.costBy(via{from: id, to: id}) <= s.chooser.mostCost {
				s.ancestors = append(s.ancestors, ancestor{id, i == 0 && rank >= common})
			}
		}
	}
}

// costBy returns the cost of the cheapest route by way of v.
func (s *viaSearch[N]) costBy(v via) float64 {
	return s.fromStarts.of(v.from) + v.cost + s.toGoals.of(v.to)
}

// aimAtMiddles readies keepsToMiddle for the routes chosen so far.
func (s *viaSearch[N]) aimAtMiddles() {
	var tails, heads []end
	for _, r := range s.chooser.chosen {
		if len(r.steps) == 0 {
			continue
		}
		i := 0
		for left := sum(r.steps) / 2; left > r.steps[i] && i+1 < len(r.steps); i++ {
			left -= r.steps[i]
		}
		tail, head := r.ids[i], r.ids[i+1]
		tails = append(tails, end{tail, r.steps[i] + s.toGoals.of(head)})
		heads = append(heads, end{head, s.fromStarts.of(tail) + r.steps[i]})
	}
	s.toMiddle.aim(s.network.prepared, up, tails)
	s.fromMiddle.aim(s.network.prepared, down, heads)
}

// keepsToMiddle reports whether a cheapest route by way of v takes the middle edge of
// a chosen one, and so is likely to have too much in common with it.
func (s *viaSearch[N]) keepsToMiddle(v via) bool {
	return !exceeds(s.fromMiddle.of(v.from), s.fromStarts.of(v.from)) || !exceeds(s.toMiddle.of(v.to), s.toGoals.of(v.to))
}

// viaLists queue vias by the cost of their routes, with the most promising list first.
type viaLists struct {
	vias   []via
	queues [3]Heap[float64] // of indexes in vias
}

// enqueue puts a via, which is at or near an ancestor, in the list that suits it.
func (s *viaSearch[N]) enqueue(lists *viaLists, v via, at ancestor) {
	list := 1
	switch {
	case s.keepsToMiddle(v):
		list = 2
	case at.ofBothEnds:
		list = 0
	}
	rank := s.network.prepared.rankOf[at.id]
	lists.queues[list].offer(heapEntry[float64]{priority: s.costBy(v), tie: uint32(rank), item: int32(len(lists.vias))})
	lists.vias = append(lists.vias, v)
}

// newLists returns empty lists, to be filled by what is unlike the routes chosen so far.
func (s *viaSearch[N]) newLists() *viaLists {
	s.aimAtMiddles()
	lists := new(viaLists)
	for i := range lists.queues {
		lists.queues[i].restart(false)
	}
	return lists
}

// offerNodes tries the ancestors themselves.
func (s *viaSearch[N]) offerNodes() error {
	lists := s.newLists()
	lists.vias = make([]via, 0, len(s.ancestors))
	for _, at := range s.ancestors {
		s.enqueue(lists, via{from: at.id, to: at.id}, at)
	}
	s.passed.reset()
	for _, id := range s.chooser.chosen[0].ids {
		s.passed.add(id)
	}
	return s.offer(lists, func(v via) bool { return !s.passed.has(v.from) && s.isThrough(v.from) })
}

// offerEdges tries one edge of each road that meets an ancestor.
func (s *viaSearch[N]) offerEdges() error {
	lists := s.newLists()
	for _, at := range s.ancestors {
		for _, backward := range []bool{false, true} {
			for _, a := range s.arcsAt(at.id, backward) {
				if v, found := s.edgeAlong(at.id, a, backward); found && !s.keepsToMiddle(v) {
					s.enqueue(lists, v, at)
				}
			}
		}
		if err := s.checkpoint.err(); err != nil {
			return err
		}
	}
	return s.offer(lists, func(via) bool { return true })
}

func (s *viaSearch[N]) arcsAt(id int32, backward bool) []arc {
	if backward {
		return s.network.in.of(id)
	}
	return s.network.out.of(id)
}

// edgeAlong follows a road from a node as far as the next junction. It returns the first
// edge at which the cheapest route does not turn back, unless that is too dear or a detour.
func (s *viaSearch[N]) edgeAlong(id int32, a arc, backward bool) (v via, found bool) {
	for first := id; a.to != id && a.to != first; {
		v = via{id, a.to, a.cost}
		if backward {
			v = via{a.to, id, a.cost}
		}
		if !(s.costBy(v) <= s.chooser.mostCost) {
			break
		}
		if !s.turnsBack(v) {
			return v, !s.isDetour(v)
		}
		arcs := s.arcsAt(a.to, backward)
		back := slices.IndexFunc(arcs, func(next arc) bool { return next.to == id })
		if len(arcs) != 2 || back < 0 || len(s.arcsAt(a.to, !backward)) != 2 {
			break
		}
		id = a.to
		a = arcs[1-back]
	}
	return v, false
}

// turnsBack reports whether a cheapest way to an edge, or on from it, takes its reverse.
func (s *viaSearch[N]) turnsBack(v via) bool {
	reverse := cheapestTo(s.network.out.of(v.to), v.from).cost
	before := !exceeds(s.fromStarts.of(v.to)+reverse, s.fromStarts.of(v.from))
	after := !exceeds(reverse+s.toGoals.of(v.from), s.toGoals.of(v.to))
	return before || after
}

// isDetour reports whether an edge is short, and on no cheapest path from the starts or to the goals.
func (s *viaSearch[N]) isDetour(v via) bool {
	dearerToHead := exceeds(s.fromStarts.of(v.from)+v.cost, s.fromStarts.of(v.to))
	dearerFromTail := exceeds(v.cost+s.toGoals.of(v.to), s.toGoals.of(v.from))
	return v.cost < s.chooser.local && dearerToHead && dearerFromTail
}

// offer tries a few vias from each list, among those worth it.
func (s *viaSearch[N]) offer(lists *viaLists, worthTrying func(via) bool) error {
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
			upTo, from, err := s.routeVia(v)
			if err != nil {
				return err
			}
			for _, id := range r.ids {
				s.passed.add(id)
			}
			if !chooser.differs(r) {
				// The next cheapest are likely to be as alike, so spread the tries that are left.
				for skip := queue.Len() / tries; skip > 0; skip-- {
					queue.Pop()
				}
			} else if chooser.isDirect(r, upTo, from, s.beats) {
				chooser.choose(*r)
			}
			tries--
		}
	}
	return nil
}

// beats reports whether some path between two nodes costs less than so much.
func (s *viaSearch[N]) beats(from, to int32, cost float64) bool {
	h := s.network.prepared
	_, least := h.searchCommonAncestors(&s.upward, h.searchToCommonAncestor(&s.upward, h.rankOf[from], h.rankOf[to]))
	return exceeds(cost, least)
}

// isThrough reports whether the best ways to and from a node do not share an edge, so
// that a route by it does not turn back there. It is far quicker than finding that route.
func (s *viaSearch[N]) isThrough(id int32) bool {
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

// routeVia sets s.route to the cheapest route by way of v, and returns the indexes of v's ends in it.
func (s *viaSearch[N]) routeVia(v via) (upTo, from int, err error) {
	h := s.network.prepared
	r := &s.route
	tail, head := []end{{id: v.from}}, []end{{id: v.to}}
	start, _, err := h.bestPair(s.checkpoint, &s.upward, s.ends.starts, tail)
	if err != nil {
		return 0, 0, err
	}
	ids, steps, _ := h.route(&s.upward, start, tail[0])
	r.startCost = start.cost
	r.ids = append(append(r.ids[:0], start.id), ids...)
	r.steps = append(r.steps[:0], steps...)

	upTo = len(r.steps)
	if v.to != v.from {
		r.ids = append(r.ids, v.to)
		r.steps = append(r.steps, cheapestTo(s.network.out.of(v.from), v.to).cost)
	}
	from = len(r.steps)

	_, goal, err := h.bestPair(s.checkpoint, &s.upward, head, s.ends.goals)
	if err != nil {
		return 0, 0, err
	}
	ids, steps, _ = h.route(&s.upward, head[0], goal)
	r.ids = append(r.ids, ids...)
	r.steps = append(r.steps, steps...)
	r.goalCost = goal.cost
	return upTo, from, s.checkpoint.err()
}
