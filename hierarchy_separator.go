package astar

import (
	"cmp"
	"slices"
	"sync"
)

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
