package oracle

import (
	"cmp"
	"slices"

	"github.com/astar/astar"
)

// EdgesFunc describes a graph to the oracle, which shares no code with the package.
type EdgesFunc[N comparable] func(from N) []astar.Edge[N]

func (f EdgesFunc[N]) AppendEdges(dst []astar.Edge[N], from N) []astar.Edge[N] {
	return append(dst, f(from)...)
}

// Distances is the Bellman–Ford method: no heap, no heuristic, no tolerance.
func (f EdgesFunc[N]) Distances(starts ...N) map[N]float64 { return f.DistancesFrom(starts, nil) }

func (f EdgesFunc[N]) DistancesFrom(starts []N, costs []float64) map[N]float64 {
	best, queue, queued := map[N]float64{}, slices.Clone(starts), map[N]bool{}
	for _, n := range starts {
		best[n] = LeastAt(n, starts, costs)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		queued[from] = false
		for _, e := range f(from) {
			if d := best[from] + e.Cost; d < CostIn(best, e.To) {
				if best[e.To] = d; !queued[e.To] {
					queue, queued[e.To] = append(queue, e.To), true
				}
			}
		}
	}
	return best
}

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

func CostIn[N comparable](costs map[N]float64, n N) float64 {
	if cost, ok := costs[n]; ok {
		return cost
	}
	return inf
}

func EdgesOf[N comparable](g astar.Graph[N]) EdgesFunc[N] {
	return func(from N) []astar.Edge[N] { return g.AppendEdges(nil, from) }
}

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
