package astar

import "slices"

// mostKnotWork bounds the steps spent on listing ways through knots.
const mostKnotWork = 1 << 24

// sortWithoutKnots is Kahn's topological sort, which does for findKnots in the
// usual case and is kinder to the cache. It reports whether it placed every node.
func (p *PathSet[N]) sortWithoutKnots() bool {
	n := int32(p.next.size())
	stepsIn, order := make([]int32, n+1), make([]int32, n)
	for _, to := range p.next.all {
		stepsIn[to]++
	}
	last := n - 1
	order[last] = n - 2 // the source
	for i := last; i >= last; i-- {
		for _, to := range p.next.of(order[i]) {
			if stepsIn[to]--; stepsIn[to] == 0 {
				last--
				order[last] = to
			}
		}
	}
	if last > 0 {
		return false
	}
	p.knotOf, p.knots = inverse(order), adjacencyLists{first: stepsIn, all: order}
	for i := range p.knots.first {
		p.knots.first[i] = int32(i)
	}
	return true
}

// findKnots is Tarjan's algorithm for strongly connected components.
func (p *PathSet[N]) findKnots() {
	if p.sortWithoutKnots() {
		return
	}
	n := p.next.size()
	p.knotOf, p.knots = slices.Repeat([]int32{none}, n), adjacencyLists{first: make([]int32, 1, n+1), all: make([]int32, 0, n)}
	type call struct{ v, step, lowest int32 }
	var calls []call
	var waiting []int32
	places := make([]int32, n) // in waiting, plus one
	enter := func(v int32) {
		waiting = append(waiting, v)
		places[v], calls = int32(len(waiting)), append(calls, call{v, p.next.first[v], int32(len(waiting))})
	}
	for enter(int32(n - 2)); len(calls) > 0; {
		c := &calls[len(calls)-1]
		if c.step < p.next.first[c.v+1] {
			to := p.next.all[c.step]
			if c.step++; places[to] == 0 {
				enter(to)
			} else if p.knotOf[to] == none {
				c.lowest = min(c.lowest, places[to])
			}
			continue
		}
		if calls = calls[:len(calls)-1]; c.lowest < places[c.v] {
			calls[len(calls)-1].lowest = min(calls[len(calls)-1].lowest, c.lowest)
			continue
		}
		for _, v := range waiting[c.lowest-1:] {
			p.knotOf[v], p.knots.all = int32(p.knots.size()), append(p.knots.all, v)
		}
		waiting, p.knots.first = waiting[:c.lowest-1], append(p.knots.first, int32(len(p.knots.all)))
	}
}

// A walker lists ways through a set that visit no node twice.
type walker struct {
	next    *adjacencyLists
	knotOf  []int32
	visited []bool
	probed  idSet
	work    int
}

func (p *PathSet[N]) newWalker() *walker {
	return &walker{next: &p.next, knotOf: p.knotOf, visited: make([]bool, p.next.size())}
}

// walk yields the steps of each way from a node to the first that ends it, and
// reports whether it got through them all.
func (w *walker) walk(from int32, ends func(v int32) bool, yield func(steps []int32) bool) bool {
	trail, steps := []int32{from}, []int32{w.next.first[from] - 1}
	for w.visited[from] = true; len(trail) > 0; w.work++ {
		last := len(trail) - 1
		v := trail[last]
		if steps[last]++; steps[last] == w.next.first[v+1] {
			w.visited[v], trail, steps = false, trail[:last], steps[:last]
			continue
		}
		switch to := w.next.all[steps[last]]; {
		case ends(to):
			if !yield(steps) {
				for _, v := range trail {
					w.visited[v] = false
				}
				return false
			}
		case !w.visited[to] && (w.knotOf[to] != w.knotOf[v] || w.canLeave(to)):
			w.visited[to], trail, steps = true, append(trail, to), append(steps, w.next.first[to]-1)
		}
	}
	return true
}

// canLeave reports whether there is still a way out of a node's knot, so that
// no time goes on dead ends.
func (w *walker) canLeave(from int32) bool {
	w.probed.reset()
	w.probed.add(from)
	for i := 0; i < len(w.probed.members); i++ {
		for _, to := range w.next.of(w.probed.members[i]) {
			if w.work++; w.knotOf[to] != w.knotOf[from] {
				return true
			} else if !w.visited[to] {
				w.probed.add(to)
			}
		}
	}
	return false
}

// markPassable marks the members of a knot that some way through it visits, and
// reports whether it could tell.
func (w *walker) markPassable(members []int32, entered, onPath []bool) bool {
	if len(members) == 1 {
		onPath[members[0]] = true
		return true
	}
	candidates, twoWay := w.offDeadEnds(members, entered)
	for _, target := range candidates {
		for _, v := range members {
			if !twoWay && !onPath[target] && entered[v] {
				w.seek(v, target, onPath)
			}
		}
		if onPath[target] = onPath[target] || twoWay; w.work >= mostKnotWork {
			return false
		}
	}
	return true
}

// seek looks for a way from v by target and out of the knot, and marks its nodes.
func (w *walker) seek(v, target int32, onPath []bool) (found bool) {
	w.visited[v] = true
	if found = w.canLeave(target); found && v != target {
		found = slices.ContainsFunc(w.next.of(v), func(to int32) bool {
			return !w.visited[to] && w.knotOf[to] == w.knotOf[v] && w.work < mostKnotWork && w.seek(to, target, onPath)
		})
	}
	w.visited[v], onPath[v] = false, onPath[v] || found
	return found
}

// offDeadEnds returns the members of a knot that a way through could visit if
// all its steps went both ways, and whether they do. Those are the ones on a
// cycle with a link from the way out back to the way in (Hopcroft and Tarjan).
func (w *walker) offDeadEnds(members []int32, entered []bool) (kept []int32, twoWay bool) {
	const in, out = -1, -2
	linked, steps := map[int32][]int32{}, map[[2]int32]bool{}
	link := func(a, b int32) { linked[a], linked[b] = append(linked[a], b), append(linked[b], a) }
	for _, v := range members {
		if entered[v] {
			link(v, in)
		}
		for _, to := range w.next.of(v) {
			if w.knotOf[to] != w.knotOf[v] {
				to = out
			}
			link(v, to)
			steps[[2]int32{v, to}] = true
		}
	}
	twoWay = true
	for step := range steps {
		twoWay = twoWay && (step[1] == out || steps[[2]int32{step[1], step[0]}])
	}
	depths := map[int32]int{in: 1}
	var visit func(v int32, depth int) (highest int)
	visit = func(v int32, depth int) int {
		highest := depth
		depths[v] = depth
		for _, next := range linked[v] {
			if depths[next] != 0 {
				highest = min(highest, depths[next])
				continue
			}
			before := len(kept)
			kept = append(kept, next)
			if reach := visit(next, depth+1); reach >= depth {
				kept = kept[:before] // all that hangs from v alone
			} else {
				highest = min(highest, reach)
			}
		}
		return highest
	}
	visit(out, 2)
	return kept, twoWay
}
