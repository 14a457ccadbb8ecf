package astar

import (
	"cmp"
	"context"
	"slices"
)

// Landmarks is a [Heuristic] that knows the cost between every node and a few
// far-flung ones, and bounds the rest by the triangle inequality (the ALT
// method). Unlike a metric it sees walls, one-way streets and slow roads.
//
// It belongs to the Grid or Network that made it, and also serves views of
// that grid and wrappers that make no step cheaper. Any number of searches may
// share it.
type Landmarks[N comparable] struct {
	table    landmarkTable
	history  *editLog
	watcher  *watcher
	number   func(N) int32 // none for an unknown node
	fallback Heuristic[N]  // nil for zero
}

// LandmarkOptions tunes the preparation of [Landmarks]. The zero value is good.
type LandmarkOptions struct {
	// Count is the number of landmarks, at most 64. Each takes 4 bytes a node
	// if every edge costs the same both ways, and 8 if not; 0 means 16 in the
	// first case and 12 in the second. A line of tolls, such as 1e9 each, that
	// cuts the map in two doubles the bytes.
	Count int

	// Progress, if set, is called on the caller's goroutine as the work
	// advances, the last time with done equal to total.
	Progress func(done, total int)
}

// Landmarks prepares a heuristic for g, using all cores, in the time of a few
// dozen searches of the whole grid. It is never weaker than [Grid.Estimate].
// The [Rules] of a view play no part in it.
func (g *Grid) Landmarks(ctx context.Context, opts LandmarkOptions) (*Landmarks[Point], error) {
	if g.Bounds().Empty() {
		return nil, errNilGraph
	}
	t := g.terrain()
	costs := t.costRanges.all()
	table, err := buildLandmarks(ctx, arcGraph{g.size(), costs.least >= costs.most && !t.hasEdges(), t.appendStepsWithoutTolls}, opts)
	if err != nil {
		return nil, err
	}
	number := func(p Point) int32 {
		if !p.In(g.Bounds()) {
			return none
		}
		return g.terrain().id(p)
	}
	return &Landmarks[Point]{table, t.log, t.log.watch(), number, g}, nil
}

// Landmarks prepares a heuristic for n, using all cores, in the time of a few
// dozen searches of the whole network. It needs no coordinates.
func (n *Network[N]) Landmarks(ctx context.Context, opts LandmarkOptions) (*Landmarks[N], error) {
	if n == nil {
		return nil, errNilGraph
	}
	arcs := func(dst []arc, id int32, backward bool) []arc {
		if backward {
			return append(dst, n.in.of(id)...)
		}
		return append(dst, n.out.of(id)...)
	}
	table, err := buildLandmarks(ctx, arcGraph{n.size(), n.twoWay(ctx), arcs}, opts)
	if err != nil {
		return nil, err
	}
	return &Landmarks[N]{table, &n.log, n.log.watch(), n.number, nil}, nil
}

// twoWay reports whether every edge has a twin of equal cost going back.
func (n *Network[N]) twoWay(ctx context.Context) bool {
	compareArcs := func(a, b arc) int { return cmp.Or(cmp.Compare(a.to, b.to), cmp.Compare(a.cost, b.cost)) }
	var out, in []arc
	for id := range int32(n.size()) {
		out, in = append(out[:0], n.out.of(id)...), append(in[:0], n.in.of(id)...)
		slices.SortFunc(out, compareArcs)
		slices.SortFunc(in, compareArcs)
		if slices.CompareFunc(out, in, compareArcs) != 0 || ctx == nil || ctx.Err() != nil {
			return false
		}
	}
	return true
}

// Stale reports whether some cost is now below what it was when l was made; a
// wall or a missing edge costs +Inf. Searches with stale landmarks are still
// right, but slower: Estimate falls back to [Grid.Estimate], or to zero on a
// Network. They come back into use when the cost does. After
// [Grid.UnmarshalBinary] they are stale for good.
func (l *Landmarks[N]) Stale() bool {
	return l == nil || l.history == nil || l.watcher.fallen > 0 || l.watcher.replaced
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
	return max(h, l.table.bound(l.number(from), l.number(goal)))
}
