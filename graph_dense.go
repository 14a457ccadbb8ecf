package astar

import "fmt"

// Dense returns g as a graph that is searched on flat arrays, without hashing.
// The function index gives each node its own number in [0, size); a search
// that meets a number out of range or shared by two nodes returns an error.
func Dense[N comparable](g Graph[N], size int, index func(N) int) Graph[N] {
	return &dense[N]{g, size, index}
}

type dense[N comparable] struct {
	Graph[N]
	count int
	index func(N) int
}

func (d *dense[N]) is(g Graph[N]) bool { return g == Graph[N](d) }

func (d *dense[N]) edits() *editLog { return logOf(d.Graph) }

func (d *dense[N]) space(scratch *spaces[N], r *request[N]) (space[N], error) {
	if d.index == nil || d.size() == 0 {
		return nil, fmt.Errorf("astar: Dense needs an index function and a size from 1 to %d, not %d", maxCells, d.count)
	}
	return &scratch.graph, scratch.graph.bind(r, d.Graph, d)
}

func (d *dense[N]) size() int {
	if d.count < 0 || d.count > maxCells {
		return 0 // refused by space
	}
	return d.count
}

func (d *dense[N]) reversible() bool {
	_, ok := d.Graph.(Reversible[N])
	return ok
}
