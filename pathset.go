package astar

import (
	"fmt"
	"iter"
	"math/big"
	"slices"
)

// dropDeadEnds keeps the nodes between the source and the sink, finds their
// knots, and returns their former numbers.
func (p *PathSet[N]) dropDeadEnds() (kept []int32) {
	p.findKnots()
	n := p.next.size()
	useful := make([]bool, p.knots.size())
	for _, v := range p.knots.all { // each after those it leads to
		found := useful[p.knotOf[v]] || int(v) == n-1
		for _, to := range p.next.of(v) {
			found = found || useful[p.knotOf[to]]
		}
		useful[p.knotOf[v]] = found
	}
	kept = make([]int32, 0, len(p.knots.all))
	for v, knot := range p.knotOf {
		if knot != none && useful[knot] {
			kept = append(kept, int32(v))
		}
	}
	if len(kept) == n || len(kept) == 0 {
		return kept
	}
	numbers := slices.Repeat([]int32{none}, n)
	for number, v := range kept {
		numbers[v] = int32(number)
	}
	next, costs := adjacencyLists{first: make([]int32, 1, len(kept)+1)}, []float64(nil)
	for _, v := range kept {
		for step := p.next.first[v]; step < p.next.first[v+1]; step++ {
			if to := numbers[p.next.all[step]]; to != none {
				next.all, costs = append(next.all, to), append(costs, p.costs[step])
			}
		}
		next.first = append(next.first, int32(len(costs)))
	}
	p.next, p.costs = next, costs
	p.findKnots()
	return kept
}

// PathSet is all the cheapest paths of a query. Its size is that of the nodes
// and edges on them, however many paths there are. Later edits do not touch it,
// and any number of goroutines may read it.
//
// Paths differ by their nodes, and never visit one twice. A nil PathSet is empty.
type PathSet[N comparable] struct {
	nodes []N
	// Node i is nodes[i]. After them come one that leads to every start, and one
	// that every goal leads to.
	next  adjacencyLists
	costs []float64 // of the steps in next
	cost  float64

	// A knot is a largest set of nodes that all lead to one another, which they
	// can only do for nothing. Steps between knots go to lower numbers.
	knotOf []int32
	knots  adjacencyLists
}

func (p *PathSet[N]) source() int32 { return int32(len(p.nodes)) }
func (p *PathSet[N]) sink() int32   { return int32(len(p.nodes) + 1) }

// Cost returns the cost of the first path; the others differ only by rounding.
func (p *PathSet[N]) Cost() float64 {
	if p.empty() {
		return 0
	}
	return p.cost
}

func (p *PathSet[N]) empty() bool { return p == nil || p.nodes == nil }

// Nodes returns each node that lies on any of the paths, once. Where one-way
// cycles cost nothing, the ways through them must be searched, and if they are
// too many the error is [ErrLimit].
func (p *PathSet[N]) Nodes() ([]N, error) {
	if p.empty() {
		return nil, nil
	}
	if p.knots.size() >= len(p.nodes)+2 {
		return slices.Clone(p.nodes), nil
	}
	w, entered := p.newWalker(), make([]bool, p.next.size())
	for v := range int32(p.next.size()) {
		for _, to := range p.next.of(v) {
			entered[to] = entered[to] || p.knotOf[to] != p.knotOf[v]
		}
	}
	onPath := make([]bool, p.next.size())
	for knot := range int32(p.knots.size()) {
		if members := p.knots.of(knot); !w.markPassable(members, entered, onPath) {
			return nil, p.tooKnotted(members[0])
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

func (p *PathSet[N]) tooKnotted(v int32) error {
	return fmt.Errorf("%w: there are too many ways through the cycles that cost nothing at %v", ErrLimit, p.nodes[v])
}

// All yields the paths one at a time, each in time that follows its length
// unless there are cycles that cost nothing.
func (p *PathSet[N]) All() iter.Seq[Path[N]] {
	return func(yield func(Path[N]) bool) {
		if p.empty() {
			return
		}
		w := p.newWalker()
		w.walk(p.source(), func(v int32) bool { return v == p.sink() }, func(steps []int32) bool {
			path := Path[N]{Nodes: make([]N, len(steps)-1)}
			for i, step := range steps {
				if path.Cost += p.costs[step]; i < len(path.Nodes) {
					path.Nodes[i] = p.nodes[p.next.all[step]]
				}
			}
			return yield(path)
		})
	}
}

// Count returns the exact number of paths. Where cycles cost nothing, the ways
// through them must be listed, and if they are too many the error is [ErrLimit].
func (p *PathSet[N]) Count() (*big.Int, error) {
	if p.empty() {
		return new(big.Int), nil
	}
	// Going from the source, each node's count is let go once it is passed on.
	counts, w := make([]*big.Int, p.next.size()), p.newWalker()
	counts[p.source()] = big.NewInt(1)
	var spare []*big.Int
	add := func(to int32, n *big.Int) {
		if last := len(spare) - 1; counts[to] == nil && last >= 0 {
			counts[to], spare = spare[last].SetInt64(0), spare[:last]
		} else if counts[to] == nil {
			counts[to] = new(big.Int)
		}
		counts[to].Add(counts[to], n)
	}
	for knot := int32(p.knots.size()) - 1; knot >= 0; knot-- {
		for _, v := range p.knots.of(knot) {
			n := counts[v]
			if n == nil || v == p.sink() {
				continue
			}
			if len(p.knots.of(knot)) == 1 {
				for _, to := range p.next.of(v) {
					add(to, n)
				}
			} else if !w.walk(v, func(u int32) bool { return p.knotOf[u] != knot }, func(steps []int32) bool {
				add(p.next.all[steps[len(steps)-1]], n)
				return w.work < mostKnotWork
			}) {
				return nil, p.tooKnotted(v)
			}
			counts[v], spare = nil, append(spare, n)
		}
	}
	return counts[p.sink()], nil
}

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
