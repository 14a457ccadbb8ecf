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
	count, columnsEach := cmp.Or(opts.Count, 12), 2
	if g.twoWay {
		count, columnsEach = cmp.Or(opts.Count, 16), 1
	}
	t := landmarkTable{width: count * columnsEach, nodes: g.size, twoWay: g.twoWay}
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
		if f.arcs = either(f.arcs[:0], id); f.distance(id) == infinity && len(f.arcs) > 0 && ctx.Err() == nil {
			first := len(order)
			f.from(ctx, []int32{id}, either, func(id int32) { order = append(order, id) })
			members = append(members, order[first:])
		}
	}
	if ctx.Err() != nil {
		return nil, 0
	}
	if len(members) > 0 {
		largest := slices.MaxFunc(members, func(a, b []int32) int { return len(a) - len(b) })
		radius = cmp.Or(f.distance(largest[len(largest)-1-len(largest)/10]), f.distance(largest[len(largest)-1]))
	}
	for round := range count {
		picked := make([]int32, len(members))
		for i, nodes := range members {
			picked[i] = slices.MaxFunc(nodes, func(a, b int32) int { return cmp.Compare(f.distance(a), f.distance(b)) })
		}
		if round == 0 {
			f.reset(unlimited)
		}
		f.from(ctx, picked, either, func(int32) {})
		landmarks = append(landmarks, picked)
		advance()
	}
	return landmarks, radius
}

func (t *landmarkTable) fillColumn(ctx context.Context, f *arcFlood, column int, landmarks []int32, backward bool) {
	if ctx.Err() != nil {
		return
	}
	perUnit := 1 / t.unit
	f.reset(unlimited)
	f.from(ctx, landmarks, func(dst []arc, id int32) []arc {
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
	}, func(int32) {})
	for id := range t.nodes {
		distance := f.distance(int32(id))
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

// arcFlood floods an arcGraph. It keeps its distances until it is reset, so a
// later flood visits only the nodes that it brings nearer.
type arcFlood struct {
	frontier
	graph arcGraph
	arcs  []arc
}

func newFlood(g arcGraph) *arcFlood {
	f := &arcFlood{graph: g}
	f.reserve(g.size)
	f.queue.exact = true
	f.reset(unlimited)
	return f
}

func (f *arcFlood) from(ctx context.Context, sources []int32, arcs func([]arc, int32) []arc, visit func(int32)) {
	for _, id := range sources {
		f.relax(id, none, anyDirection, 0, 0)
	}
	// The only error is the context's, which the caller sees for itself.
	_ = f.flood(ctx, func(_ *frontier, id int32) error {
		f.arcs = arcs(f.arcs[:0], id)
		for _, a := range f.arcs {
			if g := f.records[id].g + a.cost; g < f.distance(a.to) {
				f.relax(a.to, id, anyDirection, g, 0)
			}
		}
		return nil
	}, visit)
}
