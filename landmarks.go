package astar

import (
	"context"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/landmarks"
)

// Landmarks is a [Heuristic] that knows the cost between every node and a few
// far-flung ones, and bounds the rest by the triangle inequality (the ALT
// method). Unlike a metric it sees walls, one-way streets and slow roads.
//
// It belongs to the Grid or Network that made it, and also serves views of
// that, clones of the network, and wrappers that make no step cheaper. Any number of searches may
// share it.
type Landmarks[N comparable] struct {
	set      *landmarks.Set
	nodes    numberer[N]
	fallback Heuristic[N] // nil for zero
}

// Stale reports whether some cost is now below what it was when l was made; a
// wall or a missing edge costs +Inf. Searches with stale landmarks are still
// right, but slower: Estimate falls back to [Grid.Estimate], or to zero on a
// Network. They come back into use when the cost does. After
// [Grid.UnmarshalBinary] they are stale for good.
func (l *Landmarks[N]) Stale() bool {
	return l == nil || l.set.Stale()
}

// Estimate returns a cost that no path from from to goal can beat. It is
// consistent, and +Inf only if there is no path.
func (l *Landmarks[N]) Estimate(from, goal N) (h float64) {
	if l != nil && l.fallback != nil {
		h = l.fallback.Estimate(from, goal)
	}
	if l.Stale() {
		return h
	}
	return max(h, l.set.Table.Bound(l.nodes.number(from), l.nodes.number(goal)))
}

// LandmarkOptions tunes the preparation of [Landmarks]. The zero value is good.
type LandmarkOptions struct {
	// Count is the number of landmarks, at most 64. If every edge costs the same both
	// ways, each landmark takes 4 bytes a node and the default is 16. Otherwise each takes
	// 8 bytes and the default is 12. The bytes double if vast costs, such as tolls of 1e9,
	// cut the map in two.
	Count int

	// Progress, if set, is called on the caller's goroutine as the work
	// advances, the last time with done equal to total.
	Progress func(done, total int)
}

// Landmarks prepares a heuristic for g, using all cores, in the time of a few
// dozen searches of the whole grid. It is never weaker than [Grid.Estimate].
// The [Rules] of a view play no part in it.
func (g *Grid) Landmarks(ctx context.Context, opts LandmarkOptions) (*Landmarks[Point], error) {
	switch {
	case g.Bounds().Empty():
		return nil, errNilGraph
	case ctx == nil:
		return nil, errNilContext
	}
	set, err := landmarks.OfGrid(ctx, g.cells.Terrain(), landmarks.Options(opts))
	if err != nil {
		return nil, err
	}
	return &Landmarks[Point]{set, g, g}, nil
}

// number returns none for a cell off the grid.
func (g *Grid) number(p Point) int32 {
	if !p.In(g.Bounds()) {
		return graph.None
	}
	return g.cells.Terrain().ID(p)
}

// Landmarks prepares a heuristic for n, using all cores, in the time of a few
// dozen searches of the whole network. It needs no coordinates. The rule of a view
// plays no part in it.
func (n *Network[N]) Landmarks(ctx context.Context, opts LandmarkOptions) (*Landmarks[N], error) {
	switch {
	case n == nil:
		return nil, errNilGraph
	case ctx == nil:
		return nil, errNilContext
	}
	n = n.base()
	set, err := landmarks.OfNetwork(ctx, &n.roads.Store, &n.kin, landmarks.Options(opts))
	if err != nil {
		return nil, err
	}
	return &Landmarks[N]{set: set, nodes: n}, nil
}
