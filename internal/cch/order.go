package cch

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/astar/astar/internal/digraph"
	"github.com/astar/astar/internal/graph"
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
