package astar

// This file offers alternative routes on a prepared network, by way of the nodes high in its hierarchy.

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
