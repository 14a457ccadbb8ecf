package astar

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
)

// arcGraph is a Grid or Network as the preparation of landmarks sees it.
type arcGraph struct {
	size   int
	twoWay bool
	arcs   func(dst []arc, id int32, backward bool) []arc
}

const maxLandmarks = 64

func buildLandmarks(ctx context.Context, g arcGraph, opts LandmarkOptions) (landmarkTable, error) {
	count := cmp.Or(opts.Count, 12+4*oneIf(g.twoWay))
	t := landmarkTable{width: count * (2 - oneIf(g.twoWay)), nodes: g.size, twoWay: g.twoWay}
	switch {
	case ctx == nil:
		return t, errNilContext
	case count < 0 || count > maxLandmarks:
		return t, fmt.Errorf("astar: LandmarkOptions.Count is %d; it must be from 0 to %d", count, maxLandmarks)
	case int64(g.size)*int64(t.width) > 16*int64(maxCells):
		return t, fmt.Errorf("%w: %d landmarks for %d nodes do not fit in memory", ErrLimit, count, g.size)
	}
	done := 0
	advance := func() {
		if done++; opts.Progress != nil && ctx.Err() == nil {
			opts.Progress(done, count+t.width)
		}
	}
	landmarks, radius := chooseLandmarks(ctx, g, count, advance)
	if err := ctx.Err(); err != nil {
		return t, err
	}
	// A power of two divides costs exactly. It leaves room for 16 radii.
	_, exponent := math.Frexp(radius)
	t.unit = math.Ldexp(1, min(max(exponent-26, -1000), 990))
	t.rows = make([]int32, t.width*g.size)

	columns, finished := make(chan int, t.width), make(chan struct{}, t.width)
	for column := range t.width {
		columns <- column
	}
	close(columns)
	working, stop := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer workers.Wait() // if Progress panics, no worker may outlive the call
	defer stop()
	for range min(runtime.GOMAXPROCS(0), t.width) {
		workers.Go(func() {
			f := newFlood(g)
			for column := range columns {
				t.fillColumn(working, f, column, landmarks[column%count], column >= count)
				finished <- struct{}{}
			}
		})
	}
	for range t.width {
		<-finished
		advance()
	}
	return t, ctx.Err()
}

// chooseLandmarks repeatedly picks the node farthest from those picked so far,
// ignoring the direction of edges. It picks in every component at once, since
// their distances can share a column. It also returns the radius within which
// most nodes lie from the first node of their component.
func chooseLandmarks(ctx context.Context, g arcGraph, count int, advance func()) (landmarks [][]int32, radius float64) {
	f := newFlood(g)
	either := func(dst []arc, id int32) []arc {
		if dst = g.arcs(dst, id, false); !g.twoWay {
			dst = g.arcs(dst, id, true)
		}
		return dst
	}
	var members [][]int32 // by component, each in order of distance
	var order []int32
	for id := range int32(g.size) {
		if f.arcs = either(f.arcs[:0], id); f.distances[id] == infinity && len(f.arcs) > 0 && ctx.Err() == nil {
			first := len(order)
			f.spread(ctx, []int32{id}, either, func(id int32) { order = append(order, id) })
			members = append(members, order[first:])
		}
	}
	if ctx.Err() != nil {
		return nil, 0
	}
	if len(members) > 0 {
		largest := slices.MaxFunc(members, func(a, b []int32) int { return len(a) - len(b) })
		radius = cmp.Or(f.distances[largest[len(largest)-1-len(largest)/10]], f.distances[largest[len(largest)-1]])
	}
	for round := range count {
		picked := make([]int32, len(members))
		for i, nodes := range members {
			picked[i] = slices.MaxFunc(nodes, func(a, b int32) int { return cmp.Compare(f.distances[a], f.distances[b]) })
		}
		if round == 0 {
			f.reset()
		}
		f.spread(ctx, picked, either, nil)
		landmarks = append(landmarks, picked)
		advance()
	}
	return landmarks, radius
}

func (t *landmarkTable) fillColumn(ctx context.Context, f *flood, column int, landmarks []int32, backward bool) {
	if ctx.Err() != nil {
		return
	}
	perUnit := 1 / t.unit
	f.reset()
	f.spread(ctx, landmarks, func(dst []arc, id int32) []arc {
		dst = f.graph.arcs(dst, id, backward)
		for i, a := range dst {
			if a.cost < infinity {
				dst[i].cost = farthest
				if units := a.cost * perUnit; units < farthest {
					dst[i].cost = float64(int32(units))
				}
			}
		}
		return dst
	}, nil)
	for id, distance := range f.distances {
		units := int32(unreachable)
		if distance < infinity {
			units = int32(min(distance, farthest))
		}
		if backward {
			units = -units
		}
		t.rows[id*t.width+column] = units
	}
}

// flood is Dijkstra's algorithm with exact sums. It keeps its distances from
// one call to the next, so a later call visits only the nodes it brings nearer.
type flood struct {
	graph     arcGraph
	distances []float64
	heap      Heap[uint64] // the bits of distances, which sort as they do
	arcs      []arc
}

func newFlood(g arcGraph) *flood {
	f := &flood{graph: g, distances: make([]float64, g.size)}
	f.heap.slots = make([]int32, g.size)
	f.reset()
	return f
}

func (f *flood) reset() {
	for id := range f.distances {
		f.distances[id] = infinity
	}
}

func (f *flood) spread(ctx context.Context, sources []int32, arcs func([]arc, int32) []arc, visit func(int32)) {
	f.heap.Clear()
	for _, id := range sources {
		f.distances[id] = 0
		f.heap.offer(id, 0)
	}
	for n := 1; f.heap.Len() > 0 && (n%pollInterval != 0 || ctx.Err() == nil); n++ {
		id := f.heap.entries[0].item
		f.heap.removeAt(0)
		if visit != nil {
			visit(id)
		}
		f.arcs = arcs(f.arcs[:0], id)
		for _, a := range f.arcs {
			if d := f.distances[id] + a.cost; d < f.distances[a.to] {
				f.distances[a.to] = d
				f.heap.offer(a.to, math.Float64bits(d))
			}
		}
	}
}
