package oracle

import (
	"cmp"
	"slices"

	"github.com/astar/astar"
)

// EdgesFunc describes a graph to the oracle, which shares no code with the package.
type EdgesFunc[N comparable] func(from N) []astar.Edge[N]

// AppendEdges makes f a graph that the library can search.
func (f EdgesFunc[N]) AppendEdges(dst []astar.Edge[N], from N) []astar.Edge[N] {
	return append(dst, f(from)...)
}

// Distances is the Bellman–Ford method: no heap, no heuristic, no tolerance.
func (f EdgesFunc[N]) Distances(starts ...N) map[N]float64 { return f.DistancesFrom(starts, nil) }

// DistancesFrom is Distances with a cost for each start, or nil for none.
func (f EdgesFunc[N]) DistancesFrom(starts []N, costs []float64) map[N]float64 {
	// A node may be visited many times, so its edges are asked for and looked up once.
	type label struct {
		node   N
		cost   float64
		queued bool
		edges  []astar.Edge[*label]
	}
	labels := map[N]*label{}
	labelOf := func(n N) *label {
		l := labels[n]
		if l == nil {
			l = &label{node: n, cost: inf}
			labels[n] = l
		}
		return l
	}
	var queue []*label
	for _, n := range starts {
		start := labelOf(n)
		start.cost = LeastAt(n, starts, costs)
		queue = append(queue, start)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		from.queued = false
		if from.edges == nil {
			edges := f(from.node)
			from.edges = make([]astar.Edge[*label], len(edges))
			for i, e := range edges {
				from.edges[i] = astar.Edge[*label]{To: labelOf(e.To), Cost: e.Cost}
			}
		}
		for _, e := range from.edges {
			if cost := from.cost + e.Cost; cost < e.To.cost {
				e.To.cost = cost
				if !e.To.queued {
					e.To.queued = true
					queue = append(queue, e.To)
				}
			}
		}
	}
	best := make(map[N]float64, len(labels))
	for n, l := range labels {
		if l.cost < inf || slices.Contains(starts, n) {
			best[n] = l.cost
		}
	}
	return best
}

// Reversed turns round the edges that leave nodes.
func (f EdgesFunc[N]) Reversed(nodes []N) EdgesFunc[N] {
	incoming := map[N][]astar.Edge[N]{}
	for _, from := range nodes {
		for _, e := range f(from) {
			incoming[e.To] = append(incoming[e.To], astar.Edge[N]{To: from, Cost: e.Cost})
		}
	}
	return func(to N) []astar.Edge[N] { return incoming[to] }
}

// Sum returns the cost along nodes, or +Inf if a step is not an edge.
func (f EdgesFunc[N]) Sum(nodes []N) (total float64) {
	for i := 1; i < len(nodes); i++ {
		step := inf
		for _, e := range f(nodes[i-1]) {
			if e.To == nodes[i] {
				step = min(step, e.Cost)
			}
		}
		total += step
	}
	return total
}

// CostIn returns the cost of n, or +Inf if it has none.
func CostIn[N comparable](costs map[N]float64, n N) float64 {
	if cost, ok := costs[n]; ok {
		return cost
	}
	return inf
}

// EdgesOf asks a graph for its own edges.
func EdgesOf[N comparable](g astar.Graph[N]) EdgesFunc[N] {
	return func(from N) []astar.Edge[N] { return g.AppendEdges(nil, from) }
}

// LeastAt returns the least of the costs given for n among nodes, or +Inf if it is not
// among them. Nil costs are all 0.
func LeastAt[N comparable](n N, nodes []N, costs []float64) float64 {
	least := inf
	for i, other := range nodes {
		if other == n && costs == nil {
			return 0
		} else if other == n {
			least = min(least, costs[i])
		}
	}
	return least
}

// EveryPath lists by brute force the paths that visit no node twice, cheapest first.
func (f EdgesFunc[N]) EveryPath(start, goal N) (paths [][]N) {
	var extend func(path []N)
	extend = func(path []N) {
		if last(path) == goal {
			paths = append(paths, slices.Clone(path))
			return
		}
		var tried []N
		for _, e := range f(last(path)) {
			if e.Cost < inf && !slices.Contains(path, e.To) && !slices.Contains(tried, e.To) {
				tried = append(tried, e.To)
				extend(append(path, e.To))
			}
		}
	}
	extend([]N{start})
	slices.SortStableFunc(paths, func(a, b []N) int { return cmp.Compare(f.Sum(a), f.Sum(b)) })
	return paths
}
