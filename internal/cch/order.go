package cch

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/astar/astar/internal/digraph"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// This file ranks the nodes of a network so that its hierarchy has few arcs.

// OrderNodes returns the nodes from the lowest rank to the highest. Bends and dead
// ends go lowest. The rest, the core, is ordered by nested dissection: a small
// separator ranks above the parts that it separates, and so on within each part.
func OrderNodes(ctx context.Context, nodes int, edges []digraph.Edge, progress func(ordered int)) ([]int32, error) {
	g := simpleGraph(nodes, edges)
	p := newPeeler(&g)
	if err := p.peelAll(ctx); err != nil {
		return nil, err
	}
	core, ids := p.core()
	peeled := len(p.order)
	order := append(p.order, ids...)

	// A separator of k nodes ends up with about k²/2 arcs among them.
	widest := int(math.Sqrt(2 * float64(budgetFor(nodes, len(edges)).arcs)))
	coreProgress := func(ordered int) { progress(peeled + ordered) }
	err := task.InParallel(ctx, coreProgress, func(pool *task.WorkerPool) {
		d := dissection{pool, widest}
		noSeparator := make([]bool, len(ids))
		d.orderParts(&core, ids, noSeparator, order[peeled:])
	})
	if err != nil {
		return nil, err
	}
	return inPostorder(&g, order), nil
}

// simpleGraph drops directions, loops and parallel edges. Each list is sorted.
func simpleGraph(nodes int, edges []digraph.Edge) graph.AdjacencyLists {
	g := graph.ListsOf(nodes, func(yield func(v, w int32)) {
		for _, e := range edges {
			if e.From != e.To {
				yield(e.From, e.To)
				yield(e.To, e.From)
			}
		}
	})
	simple := graph.AdjacencyLists{First: make([]int32, 1, nodes+1), All: g.All[:0]} // in place
	for v := range int32(nodes) {
		slices.Sort(g.Of(v))
		simple.All = append(simple.All, slices.Compact(g.Of(v))...)
		simple.First = append(simple.First, int32(len(simple.All)))
	}
	return simple
}

// A peeler removes the nodes that have at most two neighbours left, and joins
// those two to each other.
type peeler struct {
	original *graph.AdjacencyLists
	order    []int32 // the nodes removed so far

	lists  graph.AdjacencyLists // a join overwrites the removed node in its neighbours' lists
	twin   []int32              // by entry of lists: the entry for the opposite direction
	joined map[[2]int32]bool    // the lower node first

	// By node.
	removed []bool
	degree  []int32 // neighbours left
	height  []int32 // of the removed nodes below it in the elimination tree
}

func newPeeler(g *graph.AdjacencyLists) *peeler {
	n := g.Size()
	p := &peeler{
		original: g,
		lists:    graph.AdjacencyLists{First: g.First, All: slices.Clone(g.All)},
		twin:     make([]int32, len(g.All)),
		joined:   map[[2]int32]bool{},
		removed:  make([]bool, n),
		degree:   make([]int32, n),
		height:   make([]int32, n),
	}
	for v := range int32(n) {
		p.degree[v] = int32(len(g.Of(v)))
	}
	// The lists are sorted, so the entries that name w come in the order of w's own.
	next := slices.Clone(g.First)
	for entry, w := range g.All {
		p.twin[entry] = next[w]
		next[w]++
	}
	return p
}

// peelAll removes every node that it can.
func (p *peeler) peelAll(ctx context.Context) error {
	var stack []int32
	for first := range int32(p.lists.Size()) {
		if first%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		stack = append(stack, first)
		for len(stack) > 0 {
			v := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if !p.removed[v] && p.degree[v] <= 2 && p.height[v] < threshold.TallestPeel {
				stack = p.remove(v, stack)
			}
		}
	}
	return nil
}

// remove takes v out, and pushes its neighbours on the stack of nodes to try next.
func (p *peeler) remove(v int32, stack []int32) []int32 {
	p.removed[v] = true
	p.order = append(p.order, v)
	entries := make([]int32, 0, 2)
	for entry := p.lists.First[v]; entry < p.lists.First[v+1]; entry++ {
		if w := p.lists.All[entry]; !p.removed[w] {
			p.degree[w]--
			p.height[w] = max(p.height[w], p.height[v]+1)
			entries = append(entries, entry)
			stack = append(stack, w)
		}
	}
	if len(entries) == 2 {
		p.join(entries[0], entries[1])
	}
	return stack
}

// join makes neighbours of the nodes at two entries of a removed node's list,
// unless they are already.
func (p *peeler) join(entryA, entryB int32) {
	a, b := p.lists.All[entryA], p.lists.All[entryB]
	pair := [2]int32{min(a, b), max(a, b)}
	_, adjacent := slices.BinarySearch(p.original.Of(a), b)
	if adjacent || p.joined[pair] {
		return
	}
	p.joined[pair] = true
	inA, inB := p.twin[entryA], p.twin[entryB]
	p.lists.All[inA], p.lists.All[inB] = b, a
	p.twin[inA], p.twin[inB] = inB, inA
	p.degree[a]++
	p.degree[b]++
}

// core returns the graph that is left, and the network's id for each of its nodes.
func (p *peeler) core() (core graph.AdjacencyLists, ids []int32) {
	for v, removed := range p.removed {
		if !removed {
			ids = append(ids, int32(v))
		}
	}
	scratch := p.degree // no longer needed
	return subgraph(&p.lists, ids, p.removed, scratch), ids
}

// subgraph returns the graph on some nodes, renumbered in their order. All their
// other neighbours must be removed. It uses numbers, one for each node, as scratch.
func subgraph(g *graph.AdjacencyLists, members []int32, removed []bool, numbers []int32) graph.AdjacencyLists {
	entries := 0
	for i, v := range members {
		numbers[v] = int32(i)
		entries += len(g.Of(v))
	}
	part := graph.AdjacencyLists{First: make([]int32, 1, len(members)+1), All: make([]int32, 0, entries)}
	for _, v := range members {
		for _, w := range g.Of(v) {
			if !removed[w] {
				part.All = append(part.All, numbers[w])
			}
		}
		part.First = append(part.First, int32(len(part.All)))
	}
	return part
}

// A dissection does nested dissection on all cores.
type dissection struct {
	*task.WorkerPool
	widest int // a wider separator alone would exceed the budget
}

// share offers a job to the pool if it is big enough, and otherwise does it at once.
func (d *dissection) share(group *sync.WaitGroup, size int, job func()) {
	if size < threshold.WorthSharing {
		job()
	} else {
		d.WorkerPool.Share(group, job)
	}
}

// orderParts fills order with the ids of g's nodes: each component that the
// separator leaves, itself dissected, and then the separator.
func (d *dissection) orderParts(g *graph.AdjacencyLists, ids []int32, separator []bool, order []int32) {
	var group sync.WaitGroup
	search := breadthFirstOver(g.Size())
	scratch := make([]int32, g.Size())
	for first := range int32(g.Size()) {
		if separator[first] || search.Has(first) || d.Ctx.Err() != nil {
			continue
		}
		members := componentOf(g, first, separator, &search)
		part := subgraph(g, members, separator, scratch)
		partOrder := order[:len(members)]
		order = order[len(members):]
		for i, v := range members {
			partOrder[i] = ids[v]
		}
		d.share(&group, len(members), func() { d.orderConnected(&part, partOrder) })
	}
	count := 0
	for v, separates := range separator {
		if separates {
			order[count] = ids[v]
			count++
		}
	}
	d.Report(count)
	group.Wait()
}

// breadthFirstOver returns a search with room for so many nodes.
func breadthFirstOver(nodes int) graph.BreadthFirst {
	var search graph.BreadthFirst
	search.Reserve(nodes)
	search.Members = make([]int32, 0, nodes)
	return search
}

// componentOf adds to a search all that first reaches without entering the
// separator, and returns those nodes.
func componentOf(g *graph.AdjacencyLists, first int32, separator []bool, search *graph.BreadthFirst) []int32 {
	before := len(search.Members)
	search.Add(first)
	for v := range search.All() {
		for _, w := range g.Of(v) {
			if !separator[w] && !search.Has(w) {
				search.Add(w)
			}
		}
	}
	return search.Members[before:]
}

// orderConnected dissects a connected graph. It is given the id of each of g's
// nodes in order, and rearranges them.
func (d *dissection) orderConnected(g *graph.AdjacencyLists, order []int32) {
	if len(order) <= 2 {
		d.Report(len(order))
		return
	}
	if separator := d.separate(g); separator != nil {
		d.orderParts(g, slices.Clone(order), separator, order)
	}
}

// separate returns a small set of nodes that splits a connected graph about
// evenly, or nil if the work has been stopped. Along each of several axes it finds
// a minimum vertex cut between the two ends, and takes the best. This is Inertial
// Flow, but each axis runs between two poles, so it needs no coordinates.
func (d *dissection) separate(g *graph.AdjacencyLists) []bool {
	n := g.Size()
	poles := min(3+n/16, 5)
	hops := hopsFromPoles(g, poles)

	var group sync.WaitGroup
	cuts := make([]vertexCut, poles*(poles-1)/2)
	axis := 0
	for i, a := range hops {
		for _, b := range hops[:i] {
			result := &cuts[axis]
			axis++
			d.share(&group, n/8, func() { *result = d.cutAlong(g, alongAxis(a, b)) })
		}
	}
	group.Wait()

	best := slices.MinFunc(cuts, func(a, b vertexCut) int { return cmp.Compare(a.sparsity, b.sparsity) })
	if best.nodes == nil {
		d.Fail(errNoSeparators)
	}
	return best.nodes
}

// hopsFromPoles picks some poles, each the node farthest from those before it,
// and returns the hops from each.
func hopsFromPoles(g *graph.AdjacencyLists, poles int) [][]int32 {
	search := breadthFirstOver(g.Size())
	hops := make([][]int32, poles)
	nearest := hopsFrom(g, 0, &search) // from the nearest pole; node 0 stands in for the first
	for i := range hops {
		pole := slices.Index(nearest, slices.Max(nearest))
		hops[i] = hopsFrom(g, int32(pole), &search)
		for v, h := range hops[i] {
			if i == 0 || h < nearest[v] {
				nearest[v] = h
			}
		}
	}
	return hops
}

// hopsFrom returns the number of nodes on a shortest path from start to each
// node. It uses search as scratch.
func hopsFrom(g *graph.AdjacencyLists, start int32, search *graph.BreadthFirst) []int32 {
	hops := make([]int32, g.Size())
	hops[start] = 1
	search.Reset()
	search.Add(start)
	for v := range search.All() {
		for _, w := range g.Of(v) {
			if hops[w] == 0 {
				hops[w] = hops[v] + 1
				search.Add(w)
			}
		}
	}
	return hops
}

// alongAxis sorts the nodes by how much nearer they are to one pole than to
// another, given the hops from each. It is a counting sort.
func alongAxis(a, b []int32) []int32 {
	offset := slices.Max(b) // keeps the keys from going negative
	byKey := graph.ListsOf(int(offset+slices.Max(a)), func(yield func(key, v int32)) {
		for v := range a {
			yield(a[v]-b[v]+offset, int32(v))
		}
	})
	return byKey.All
}

// A vertexCut is a set of nodes whose removal splits a graph in two.
type vertexCut struct {
	nodes    []bool
	sparsity float64 // its size over the product of the sides' sizes; lower is better
}

// cutAlong returns the sparsest of the minimum cuts between ever larger shares of
// an axis's two ends. It stops early if they grow too wide, so may find none.
func (d *dissection) cutAlong(g *graph.AdjacencyLists, axis []int32) vertexCut {
	n := len(axis)
	f := newFlow(g)
	best := vertexCut{sparsity: num.Inf}
	for _, percent := range [...]int64{20, 30, 40} {
		ends := max(int(int64(n)*percent/100), 1)
		sources, sinks := axis[:ends], axis[n-ends:]
		for _, v := range sinks {
			f.isSink[v] = true
		}
		for f.augment(sources) {
			if f.paths > d.widest || d.Ctx.Err() != nil {
				return best
			}
		}
		if cut := f.minimumCut(); cut.sparsity < best.sparsity {
			best = cut
		}
	}
	return best
}

// A flow is a set of paths from sources to sinks that share no node. The most
// there can be is the size of a minimum vertex cut (Menger's theorem).
//
// Each node is split into two states, an entrance and an exit, with room for
// one path between them.
type flow struct {
	*graph.AdjacencyLists
	fedBy  []int32 // by node: the one before it on its path, outsideGraph, or none
	isSink []bool
	paths  int

	cameFrom []int32 // by state, in the last search; none if it was not reached
	scratch  []int32 // with room for every state
}

const (
	outsideGraph int32 = -2 // what comes before a source
	claimedState int32 = -3 // in cameFrom: addPath has been here since the search
)

func entranceOf(v int32) int32    { return 2 * v }
func exitOf(v int32) int32        { return 2*v + 1 }
func nodeOfState(s int32) int32   { return s / 2 }
func isEntrance(state int32) bool { return state%2 == 0 }

func newFlow(g *graph.AdjacencyLists) flow {
	n := g.Size()
	return flow{
		AdjacencyLists: g,
		fedBy:          slices.Repeat([]int32{graph.None}, n),
		isSink:         make([]bool, n),
		cameFrom:       make([]int32, 2*n),
		scratch:        make([]int32, 0, 2*n),
	}
}

// augment searches the residual graph breadth first, and adds the augmenting
// paths that it finds. It reports whether there were any.
//
// It has its own queue because cameFrom already says what has been reached.
// Keeping the set of a BreadthFirst as well makes Prepare a fifth slower.
func (f *flow) augment(sources []int32) bool {
	for i := range f.cameFrom {
		f.cameFrom[i] = graph.None
	}
	queue := f.scratch[:0]
	visit := func(state, from int32) {
		if f.cameFrom[state] == graph.None {
			f.cameFrom[state] = from
			queue = append(queue, state)
		}
	}
	for _, v := range sources {
		visit(entranceOf(v), outsideGraph)
	}
	var arrivals []int32
	for i := 0; i < len(queue); i++ {
		state := queue[i]
		v := nodeOfState(state)
		switch {
		case isEntrance(state):
			if before := f.fedBy[v]; before == graph.None {
				visit(exitOf(v), state)
			} else if before != outsideGraph {
				visit(exitOf(before), state) // back along the path that holds v
			}
		case f.isSink[v]:
			arrivals = append(arrivals, state)
		default:
			if f.fedBy[v] != graph.None {
				visit(entranceOf(v), state) // back through v
			}
			for _, w := range f.Of(v) {
				visit(entranceOf(w), state)
			}
		}
	}
	for _, last := range arrivals {
		f.addPath(last)
	}
	return len(arrivals) > 0
}

// addPath follows the search back from a sink's exit, and adds that path to the
// flow, unless it runs into another from the same search.
func (f *flow) addPath(last int32) {
	route := f.scratch[:0]
	for state := last; state != outsideGraph; {
		previous := f.cameFrom[state]
		if previous == claimedState {
			return
		}
		f.cameFrom[state] = claimedState
		route = append(route, state)
		state = previous
	}
	for i, state := range route {
		if !isEntrance(state) {
			continue
		}
		switch v := nodeOfState(state); {
		case i == len(route)-1:
			f.fedBy[v] = outsideGraph
		case route[i+1] == exitOf(v): // it went back through v, which frees it
			f.fedBy[v] = graph.None
		default:
			f.fedBy[v] = nodeOfState(route[i+1])
		}
	}
	f.paths++
}

// minimumCut returns the nodes that the last search could enter but not leave.
// That search must have found no path.
func (f *flow) minimumCut() vertexCut {
	n := f.Size()
	nodes := make([]bool, n)
	sourceSide := 0
	for v := range int32(n) {
		entered := f.cameFrom[entranceOf(v)] != graph.None
		left := f.cameFrom[exitOf(v)] != graph.None
		nodes[v] = entered && !left
		sourceSide += num.OneIf(left)
	}
	sinkSide := n - f.paths - sourceSide
	return vertexCut{nodes, float64(f.paths) / (float64(sourceSide+1) * float64(sinkSide+1))}
}

// inPostorder returns a postorder of the elimination tree of an order. It gives
// the same shortcut arcs, and puts a road's nodes side by side in memory.
func inPostorder(g *graph.AdjacencyLists, order []int32) []int32 {
	n := len(order)
	parent, sizes := eliminationTree(g, order)

	// From the top down, each subtree takes the end of the room left under its parent.
	result := make([]int32, n)
	roomEnd := make([]int32, n)
	rootsEnd := int32(n)
	for v := n - 1; v >= 0; v-- {
		end := &rootsEnd
		if parent[v] != graph.None {
			end = &roomEnd[parent[v]]
		}
		at := *end - 1
		result[at] = order[v]
		roomEnd[v] = at
		*end -= sizes[v]
	}
	return result
}

// eliminationTree returns, by rank, each node's parent and the size of its
// subtree. It is Liu's algorithm, which needs no shortcut arcs.
func eliminationTree(g *graph.AdjacencyLists, order []int32) (parent, sizes []int32) {
	n := len(order)
	rankOf := graph.Inverse(order)
	parent = slices.Repeat([]int32{graph.None}, n)
	sizes = make([]int32, n)
	ancestor := slices.Repeat([]int32{graph.None}, n) // like parent, but with path compression
	for v := range int32(n) {
		sizes[v] = 1
		for _, neighbour := range g.Of(order[v]) {
			// The root of a lower neighbour's tree becomes a child of v.
			for w := rankOf[neighbour]; w < v; {
				above := ancestor[w]
				ancestor[w] = v
				if above == graph.None {
					parent[w] = v
					sizes[v] += sizes[w]
					break
				}
				w = above
			}
		}
	}
	return parent, sizes
}
