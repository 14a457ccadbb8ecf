package astar

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"
)

// orderNodes ranks the nodes so that the hierarchy stays small. Bends and dead
// ends go lowest. The rest is split again and again at small separators, each of
// which ranks above the parts that it separates (nested dissection).
func orderNodes(ctx context.Context, nodes int, edges []edgeRecord, progress func(placed int)) ([]int32, error) {
	g := simpleGraph(nodes, edges)
	order, core, names, err := peel(ctx, &g)
	if err != nil {
		return nil, err
	}
	peeled := nodes - len(names)
	widest := int(math.Sqrt(2 * float64(budgetFor(nodes, len(edges)).rungs)))
	err = inParallel(ctx, func(placed int) { progress(peeled + placed) }, func(pool *workerPool) {
		d := dissection{pool, widest}
		d.orderParts(&core, names, make([]bool, len(names)), order[peeled:])
	})
	if err != nil {
		return nil, err
	}
	return inPostorder(&g, order), nil
}

// simpleGraph drops directions, loops and parallel edges.
func simpleGraph(nodes int, edges []edgeRecord) adjacencyLists {
	g := listsOf(nodes, func(yield func(v, w int32)) {
		for _, e := range edges {
			if e.from != e.to {
				yield(e.from, e.to)
				yield(e.to, e.from)
			}
		}
	})
	simple := adjacencyLists{first: make([]int32, 1, nodes+1), all: g.all[:0]}
	for v := range int32(nodes) {
		slices.Sort(g.of(v))
		simple.all = append(simple.all, slices.Compact(g.of(v))...)
		simple.first = append(simple.first, int32(len(simple.all)))
	}
	return simple
}

// tallestPeel bounds how many peeled nodes lie one above another, and so how
// far a query climbs before it reaches the core.
const tallestPeel = 32

// peel orders the nodes that have at most two neighbours left, joining those
// two. It returns that much of the order, and what is left with its nodes' names.
func peel(ctx context.Context, g *adjacencyLists) (order []int32, core adjacencyLists, names []int32, err error) {
	n := g.size()
	degree, height, gone := make([]int32, n), make([]int32, n), make([]bool, n)
	for v := range int32(n) {
		degree[v] = int32(len(g.of(v)))
	}
	// A join takes the place of a peeled node in its neighbour's list.
	lists, joined := adjacencyLists{g.first, slices.Clone(g.all)}, map[[2]int32]bool{}
	placeOf := make([]int32, len(g.all)) // for each entry, that of its twin
	next := slices.Clone(g.first)
	for i, w := range g.all {
		placeOf[i], next[w] = next[w], next[w]+1
	}
	var stack []int32
	for first := range int32(n) {
		if first%1024 == 0 && ctx.Err() != nil {
			return nil, core, nil, ctx.Err()
		}
		for stack = append(stack, first); len(stack) > 0; {
			v := stack[len(stack)-1]
			if stack = stack[:len(stack)-1]; gone[v] || degree[v] > 2 || height[v] >= tallestPeel {
				continue
			}
			gone[v], order = true, append(order, v)
			entries := make([]int32, 0, 2)
			for i := lists.first[v]; i < lists.first[v+1]; i++ {
				if w := lists.all[i]; !gone[w] {
					entries, stack = append(entries, i), append(stack, w)
					degree[w], height[w] = degree[w]-1, max(height[w], height[v]+1)
				}
			}
			if len(entries) < 2 {
				continue
			}
			a, b, atA, atB := lists.all[entries[0]], lists.all[entries[1]], placeOf[entries[0]], placeOf[entries[1]]
			pair := [2]int32{min(a, b), max(a, b)}
			if _, adjacent := slices.BinarySearch(g.of(a), b); !adjacent && !joined[pair] {
				lists.all[atA], lists.all[atB], placeOf[atA], placeOf[atB] = b, a, atB, atA
				degree[a], degree[b], joined[pair] = degree[a]+1, degree[b]+1, true
			}
		}
	}
	for v := range int32(n) {
		if !gone[v] {
			names = append(names, v)
		}
	}
	return append(order, names...), lists.within(names, gone, degree), names, nil
}

// within returns the graph on some nodes, renumbered in their order, whose other
// neighbours are all gone. It uses numbers as scratch.
func (g *adjacencyLists) within(members []int32, gone []bool, numbers []int32) adjacencyLists {
	entries := 0
	for i, v := range members {
		numbers[v], entries = int32(i), entries+len(g.of(v))
	}
	part := adjacencyLists{make([]int32, 1, len(members)+1), make([]int32, 0, entries)}
	for _, v := range members {
		for _, w := range g.of(v) {
			if !gone[w] {
				part.all = append(part.all, numbers[w])
			}
		}
		part.first = append(part.first, int32(len(part.all)))
	}
	return part
}

// A dissection splits a graph again and again, on all cores.
type dissection struct {
	*workerPool
	widest int // a wider separator alone would pass the budget
}

// share leaves a job to the pool if it is big enough.
func (d *dissection) share(group *sync.WaitGroup, size int, job func()) {
	const worthSharing = 200
	if size < worthSharing {
		job()
	} else {
		d.workerPool.share(group, job)
	}
}

// orderParts fills order with the names of g's nodes: each connected part in
// turn, and then the separator.
func (d *dissection) orderParts(g *adjacencyLists, names []int32, separator []bool, order []int32) {
	var group sync.WaitGroup
	numbers, seen, members := make([]int32, g.size()), slices.Clone(separator), make([]int32, 0, g.size())
	for first := range int32(g.size()) {
		if seen[first] || d.ctx.Err() != nil {
			continue
		}
		members, seen[first] = append(members[:0], first), true
		for i := 0; i < len(members); i++ {
			for _, w := range g.of(members[i]) {
				if !seen[w] {
					members, seen[w] = append(members, w), true
				}
			}
		}
		place, part := order[:len(members)], g.within(members, separator, numbers)
		for i, v := range members {
			place[i] = names[v]
		}
		order = order[len(members):]
		d.share(&group, len(place), func() { d.orderConnected(&part, place) })
	}
	placed := 0
	for v, cut := range separator {
		if cut {
			order[placed], placed = names[v], placed+1
		}
	}
	d.report(placed)
	group.Wait()
}

// orderConnected reorders the names of a connected graph's nodes.
func (d *dissection) orderConnected(g *adjacencyLists, order []int32) {
	if len(order) <= 2 {
		d.report(len(order))
	} else if separator := d.separate(g); separator != nil {
		d.orderParts(g, slices.Clone(order), separator, order)
	}
}

// inPostorder returns an order with the same shortcuts in which every node
// follows its descendants, so that a road's nodes lie side by side in memory.
func inPostorder(g *adjacencyLists, order []int32) []int32 {
	n, rankOf := len(order), inverse(order)
	parent, highest, sizes := slices.Repeat([]int32{none}, n), slices.Repeat([]int32{none}, n), make([]int32, n)
	for v := range int32(n) {
		sizes[v]++
		for _, neighbour := range g.of(order[v]) {
			for w := rankOf[neighbour]; w < v; {
				above := highest[w]
				if highest[w] = v; above == none {
					parent[w], sizes[v] = v, sizes[v]+sizes[w]
					break
				}
				w = above
			}
		}
	}
	result, free, top := make([]int32, n), highest, int32(n) // free: by node, the end of the room left under it
	for v := n - 1; v >= 0; v-- {
		end := &top
		if parent[v] != none {
			end = &free[parent[v]]
		}
		result[*end-1], free[v] = order[v], *end-1
		*end -= sizes[v]
	}
	return result
}

// separate returns a small set of nodes that parts a connected graph about
// evenly, or nil if the work has been stopped. Along each of several axes it
// finds the fewest nodes that part the two ends, and takes the best. An axis is
// the difference of the hops from two far-apart nodes, so needs no coordinates.
func (d *dissection) separate(g *adjacencyLists) []bool {
	n := g.size()
	poles, queue := min(3+n/16, 5), make([]int32, 0, n)
	hops, nearest := make([][]int32, 0, poles), g.hopsFrom(0, queue)
	for len(hops) < poles {
		from := g.hopsFrom(int32(slices.Index(nearest, slices.Max(nearest))), queue)
		for v, h := range from {
			if len(hops) == 0 || h < nearest[v] {
				nearest[v] = h
			}
		}
		hops = append(hops, from)
	}
	var group sync.WaitGroup
	cuts := make([]cut, poles*(poles-1)/2)
	next := cuts
	for i, a := range hops {
		for _, b := range hops[:i] {
			result := &next[0]
			next = next[1:]
			d.share(&group, n/8, func() { *result = d.cutAlong(g, alongAxis(a, b)) })
		}
	}
	group.Wait()
	best := slices.MinFunc(cuts, func(a, b cut) int { return cmp.Compare(a.price, b.price) })
	if best.nodes == nil {
		d.fail(errNoSeparators)
	}
	return best.nodes
}

func (g *adjacencyLists) hopsFrom(start int32, queue []int32) []int32 {
	hops := make([]int32, g.size())
	hops[start], queue = 1, append(queue, start)
	for i := 0; i < len(queue); i++ {
		for _, w := range g.of(queue[i]) {
			if hops[w] == 0 {
				hops[w], queue = hops[queue[i]]+1, append(queue, w)
			}
		}
	}
	return hops
}

// alongAxis sorts the nodes by how much nearer they are to one pole than another.
func alongAxis(a, b []int32) []int32 {
	reach := slices.Max(b)
	return listsOf(int(reach+slices.Max(a)), func(yield func(place, v int32)) {
		for v := range a {
			yield(a[v]-b[v]+reach, int32(v))
		}
	}).all
}

// A cut is a separator, and its size for the balance that it gives.
type cut struct {
	nodes []bool
	price float64
}

// A flow is some paths from one end of a graph to the other that share no node.
// Each node has an entrance, 2v, and an exit, 2v+1, which lets one path by.
type flow struct {
	*adjacencyLists
	fedBy  []int32 // by node: where its path comes from, or none
	isSink []bool
	paths  int

	cameFrom []int32 // by entrance or exit, in the last search; or none
	queue    []int32
}

const outsideGraph int32 = -2

// cutAlong returns the best cut between ever larger shares of an axis's ends.
func (d *dissection) cutAlong(g *adjacencyLists, axis []int32) cut {
	n := len(axis)
	f := flow{adjacencyLists: g, fedBy: slices.Repeat([]int32{none}, n), isSink: make([]bool, n), cameFrom: make([]int32, 2*n), queue: make([]int32, 0, 2*n)}
	best := cut{price: infinity}
	for _, percent := range [...]int64{20, 30, 40} {
		ends := max(int(int64(n)*percent/100), 1)
		for _, v := range axis[n-ends:] {
			f.isSink[v] = true
		}
		for f.augment(axis[:ends]) {
			if f.paths > d.widest || d.ctx.Err() != nil {
				return best
			}
		}
		// What the last search could enter but not leave is a least cut.
		nodes, behind := make([]bool, n), 0
		for v := range nodes {
			nodes[v] = f.cameFrom[2*v] != none && f.cameFrom[2*v+1] == none
			behind += oneIf(f.cameFrom[2*v+1] != none)
		}
		if price := float64(f.paths) / (float64(behind+1) * float64(n-f.paths-behind+1)); price < best.price {
			best = cut{nodes, price}
		}
	}
	return best
}

// augment searches breadth first for more paths, which may reroute those there
// are, and reports whether it added any.
func (f *flow) augment(sources []int32) bool {
	for i := range f.cameFrom {
		f.cameFrom[i] = none
	}
	queue, arrivals := f.queue[:0], []int32(nil)
	visit := func(state, from int32) {
		if f.cameFrom[state] == none {
			f.cameFrom[state], queue = from, append(queue, state)
		}
	}
	for _, v := range sources {
		visit(2*v, outsideGraph)
	}
	for i := 0; i < len(queue); i++ {
		state := queue[i]
		switch v := state / 2; {
		case state%2 == 0 && f.fedBy[v] == none:
			visit(state+1, state)
		case state%2 == 0 && f.fedBy[v] != outsideGraph:
			visit(2*f.fedBy[v]+1, state)
		case state%2 == 0:
		case f.isSink[v]:
			arrivals = append(arrivals, state)
		default:
			if f.fedBy[v] != none {
				visit(state-1, state)
			}
			for _, w := range f.of(v) {
				visit(2*w, state)
			}
		}
	}
	for _, last := range arrivals {
		f.addPath(last)
	}
	return len(arrivals) > 0
}

// addPath follows the search back from a sink, unless it meets a path just added.
func (f *flow) addPath(last int32) {
	const taken = -3
	route := f.queue[:0]
	for state := last; state != outsideGraph; {
		if f.cameFrom[state] == taken {
			return
		}
		route = append(route, state)
		previous := f.cameFrom[state]
		f.cameFrom[state], state = taken, previous
	}
	for i, state := range route {
		switch v := state / 2; {
		case state%2 == 1:
		case i == len(route)-1:
			f.fedBy[v] = outsideGraph
		case route[i+1] == state+1:
			f.fedBy[v] = none
		default:
			f.fedBy[v] = route[i+1] / 2
		}
	}
	f.paths++
}
