package astar

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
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
	typical, dearest := edgeSizes(ctx, g)
	if err := ctx.Err(); err != nil {
		return t, err
	}
	landmarks, radius := chooseLandmarks(ctx, g, count, typical, advance)
	if err := ctx.Err(); err != nil {
		return t, err
	}
	const headroom = 16 // radii that a distance may reach
	t.unit = powerOfTwoOver(radius * headroom / farthestNarrow)
	reach := t.unit * farthestNarrow
	wide := dearest > reach && liesBeyond(ctx, g, landmarks[0], reach)
	if wide {
		t.unit = max(t.unit, powerOfTwoOver(min(dearest/farthestWide*headroom, typical/headroom)))
	}
	rows, err := new(backgroundAllocation[*landmarkTable]).await(checkpoint{ctx: ctx}, g.size, func() *landmarkTable {
		if wide {
			return &landmarkTable{wide: make([]int64, columnsEach*count*g.size)}
		}
		return &landmarkTable{narrow: make([]int32, columnsEach*count*g.size)}
	})
	if err != nil {
		return t, err
	}
	t.narrow, t.wide = rows.narrow, rows.wide

	var claimed atomic.Int64 // columns
	err = inParallel(ctx, func(columns int) {
		for done < count+columns {
			advance()
		}
	}, func(pool *workerPool) {
		var group sync.WaitGroup
		for range min(runtime.GOMAXPROCS(0), t.width) {
			pool.share(&group, func() {
				f := newFlood(pool.ctx, g)
				for column := int(claimed.Add(1) - 1); column < t.width; column = int(claimed.Add(1) - 1) {
					t.fillColumn(pool.ctx, f, column, landmarks[column%count], column >= count)
					pool.report(1)
				}
			})
		}
		group.Wait()
	})
	return t, err
}

// liesBeyond reports whether more than a few nodes cost more than reach to get
// to or from, as they do behind a toll that cannot be avoided.
func liesBeyond(ctx context.Context, g arcGraph, sources []int32, reach float64) bool {
	const few = 1.0 / 64
	f, all, beyond := newFlood(ctx, g), 0.0, 0.0
	if f == nil {
		return false
	}
	for _, backward := range []bool{false, true} {
		f.restart()
		f.from(ctx, sources, func(dst []arc, id int32) []arc { return g.arcs(dst, id, backward) }, func(id int32) bool {
			if all++; f.records[id].g > reach {
				beyond++
			}
			return true
		})
	}
	return beyond > few*all
}

// powerOfTwoOver returns a unit of at least x that divides costs exactly.
func powerOfTwoOver(x float64) float64 {
	_, exponent := math.Frexp(min(max(x, tiny), vast))
	return math.Ldexp(1, exponent)
}

// edgeSizes returns roughly the median cost of the edges that are neither free
// nor closed, and the greatest.
func edgeSizes(ctx context.Context, g arcGraph) (typical, dearest float64) {
	const mantissaBits = 52
	var byExponent [1 << (63 - mantissaBits)]int
	var arcs []arc
	count := 0
	for id := int32(0); int(id) < g.size && ctx.Err() == nil; id++ {
		arcs = g.arcs(arcs[:0], id, false)
		for _, a := range arcs {
			if a.cost > 0 && a.cost < infinity {
				byExponent[orderedBits(a.cost)>>mantissaBits]++
				count, dearest = count+1, fromOrderedBits(max(orderedBits(dearest), orderedBits(a.cost)))
			}
		}
	}
	exponent := 0
	for below := byExponent[0]; 2*below < count; below += byExponent[exponent] {
		exponent++
	}
	return fromOrderedBits(int64(exponent) << mantissaBits), dearest
}

// An edge that costs more than tollFactor typical ones is a toll, not a distance.
const tollFactor = 1 << 16

// chooseLandmarks repeatedly picks the node farthest from those picked so far,
// ignoring tolls and the direction of edges. It picks in every component at once, since
// their distances can share a column. It also returns the radius within which
// most nodes lie from the first node of their component.
func chooseLandmarks(ctx context.Context, g arcGraph, count int, typical float64, advance func()) (landmarks [][]int32, radius float64) {
	f := newFlood(ctx, g)
	if f == nil {
		return nil, 0
	}
	either := func(dst []arc, id int32) []arc {
		if dst = g.arcs(dst, id, false); !g.twoWay {
			dst = g.arcs(dst, id, true)
		}
		for i, a := range dst {
			if a.cost > tollFactor*typical && a.cost < infinity {
				dst[i].cost = typical
			}
		}
		return dst
	}
	var members [][]int32 // by component, each in order of distance
	var order []int32
	for id := int32(0); int(id) < g.size && ctx.Err() == nil; id++ {
		if !f.seen(id) && len(either(f.arcs[:0], id)) > 0 {
			first := len(order)
			f.from(ctx, []int32{id}, either, func(id int32) bool {
				order = append(order, id)
				return true
			})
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
			picked[i] = nodes[0]
			for stint := range slices.Chunk(nodes, chunkCells) {
				if ctx.Err() != nil {
					return nil, 0
				}
				for _, id := range stint {
					if f.records[id].g > f.records[picked[i]].g {
						picked[i] = id
					}
				}
			}
		}
		if round == 0 {
			f.restart()
		}
		f.from(ctx, picked, either, visitAll)
		landmarks = append(landmarks, picked)
		advance()
	}
	return landmarks, radius
}

func (t *landmarkTable) fillColumn(ctx context.Context, f *arcFlood, column int, landmarks []int32, backward bool) {
	if ctx.Err() != nil {
		return
	}
	perUnit, farthest := 1/t.unit, t.farthest()
	f.restart()
	f.from(ctx, landmarks, func(dst []arc, id int32) []arc {
		dst = f.graph.arcs(dst, id, backward)
		for i, a := range dst {
			if a.cost < infinity {
				dst[i].cost = farthest
				if units := a.cost * perUnit; units < farthest {
					dst[i].cost = float64(int64(units))
				}
			}
		}
		return dst
	}, visitAll)
	for id := 0; id < t.nodes && (id%chunkCells != 0 || ctx.Err() == nil); id++ {
		t.set(id, column, f.distance(int32(id)), backward)
	}
}

// arcFlood floods an arcGraph. It keeps its distances until it is reset, so a
// later flood visits only the nodes that it brings nearer.
type arcFlood struct {
	frontier
	graph arcGraph
	arcs  []arc
}

// newFlood returns nil if ctx ends first.
func newFlood(ctx context.Context, g arcGraph) *arcFlood {
	f, _ := new(backgroundAllocation[*arcFlood]).await(checkpoint{ctx: ctx}, g.size, func() *arcFlood {
		f := &arcFlood{graph: g, arcs: make([]arc, 0, 16)}
		f.restart()
		return f
	})
	return f
}

func (f *arcFlood) from(ctx context.Context, sources []int32, arcs func([]arc, int32) []arc, visit func(int32) bool) {
	f.queue.reset(true, true) // f starts again from 0
	for _, id := range sources {
		f.relax(id, none, label{}, estimate{})
	}
	// The only error is the context's, which the caller sees for itself.
	_ = f.flood(ctx, func(_ *frontier, id int32) error {
		f.arcs = arcs(f.arcs[:0], id)
		for _, a := range f.arcs {
			if g := f.records[id].g + a.cost; a.cost < infinity && f.improves(a.to, g) {
				f.relax(a.to, id, label{g: g}, estimate{})
			}
		}
		return nil
	}, visit)
}

func (f *arcFlood) restart() { f.reset(unlimited, f.graph.size) }

func visitAll(int32) bool { return true }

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
	return &Landmarks[Point]{table, watchCosts(t.log, t), number, g}, nil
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
	return &Landmarks[N]{table, watchCosts(&n.log, &n.edgeStore), n.number, nil}, nil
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
