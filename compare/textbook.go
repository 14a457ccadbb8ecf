package main

import (
	"container/heap"
	"math"
	"slices"

	"github.com/astar/astar"
)

// This file holds the searches that one would write without a library.

type openNode[N comparable] struct {
	node N
	g, f float64
}

// openList is for container/heap. Ties go to the greater g.
type openList[N comparable] []openNode[N]

func (l openList[N]) Len() int      { return len(l) }
func (l openList[N]) Swap(i, j int) { l[i], l[j] = l[j], l[i] }
func (l *openList[N]) Push(x any)   { *l = append(*l, x.(openNode[N])) }

func (l openList[N]) Less(i, j int) bool {
	return l[i].f < l[j].f || l[i].f == l[j].f && l[i].g > l[j].g
}

func (l *openList[N]) Pop() any {
	last := (*l)[len(*l)-1]
	*l = (*l)[:len(*l)-1]
	return last
}

// textbook is A* on two maps and container/heap.
func textbook[N comparable](edgesOf astar.GraphFunc[N], h astar.HeuristicFunc[N], start, goal N) ([]N, float64) {
	best := map[N]float64{start: 0}
	parent := map[N]N{}
	open := &openList[N]{{start, 0, h(start, goal)}}
	var edges []astar.Edge[N]
	for open.Len() > 0 {
		top := heap.Pop(open).(openNode[N])
		if top.g > best[top.node] {
			continue
		}
		if top.node == goal {
			return pathBack(parent, start, goal), top.g
		}
		edges = edgesOf(edges[:0], top.node)
		for _, e := range edges {
			g := top.g + e.Cost
			// The margin keeps rounding from opening a node again.
			if old, seen := best[e.To]; !seen || g < old-1e-9 {
				best[e.To] = g
				parent[e.To] = top.node
				heap.Push(open, openNode[N]{e.To, g, g + h(e.To, goal)})
			}
		}
	}
	return nil, math.Inf(1)
}

func pathBack[N comparable](parent map[N]N, start, end N) []N {
	path := []N{end}
	for end != start {
		end = parent[end]
		path = append(path, end)
	}
	slices.Reverse(path)
	return path
}

// meetBreadthFirst searches from both ends of an undirected graph whose edges all
// cost 1. It grows the smaller side by a layer, and stops as soon as they touch.
func meetBreadthFirst[N comparable](edgesOf astar.GraphFunc[N], start, goal N) float64 {
	parents := [2]map[N]N{{start: start}, {goal: goal}}
	layers := [2][]N{{start}, {goal}}
	var edges []astar.Edge[N]
	for start != goal && len(layers[0]) > 0 && len(layers[1]) > 0 {
		side := 0
		if len(layers[1]) < len(layers[0]) {
			side = 1
		}
		var next []N
		for _, n := range layers[side] {
			edges = edgesOf(edges[:0], n)
			for _, e := range edges {
				if _, seen := parents[side][e.To]; seen {
					continue
				}
				parents[side][e.To] = n
				if _, met := parents[1-side][e.To]; met {
					return float64(len(pathBack(parents[0], start, e.To)) + len(pathBack(parents[1], goal, e.To)) - 2)
				}
				next = append(next, e.To)
			}
		}
		layers[side] = next
	}
	if start == goal {
		return 0
	}
	return math.Inf(1)
}

// twoWayDijkstra searches from both ends of a stored undirected graph, on flat
// arrays that it keeps between queries.
type twoWayDijkstra struct {
	edges   [][]astar.Edge[int]
	best    [2][]float64
	parent  [2][]int32
	touched []int
	open    [2]openList[int]
}

func newTwoWayDijkstra(edges [][]astar.Edge[int]) *twoWayDijkstra {
	d := &twoWayDijkstra{edges: edges}
	for side := range 2 {
		d.best[side] = slices.Repeat([]float64{math.Inf(1)}, len(edges))
		d.parent[side] = make([]int32, len(edges))
	}
	return d
}

func (d *twoWayDijkstra) search(start, goal int) float64 {
	cheapest := math.Inf(1)
	reach := func(side, node, parent int, g float64) {
		d.best[side][node] = g
		d.parent[side][node] = int32(parent)
		d.touched = append(d.touched, node)
		heap.Push(&d.open[side], openNode[int]{node, g, g})
		cheapest = min(cheapest, g+d.best[1-side][node])
	}
	reach(0, start, start, 0)
	reach(1, goal, goal, 0)
	for len(d.open[0]) > 0 && len(d.open[1]) > 0 && d.open[0][0].g+d.open[1][0].g < cheapest {
		side := 0
		if len(d.open[1]) < len(d.open[0]) {
			side = 1
		}
		top := heap.Pop(&d.open[side]).(openNode[int])
		if top.g > d.best[side][top.node] {
			continue
		}
		for _, e := range d.edges[top.node] {
			if g := top.g + e.Cost; g < d.best[side][e.To] {
				reach(side, e.To, top.node, g)
			}
		}
	}
	for side := range 2 {
		for _, node := range d.touched {
			d.best[side][node] = math.Inf(1)
		}
		d.open[side] = d.open[side][:0]
	}
	d.touched = d.touched[:0]
	return cheapest
}
