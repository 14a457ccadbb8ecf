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

	"github.com/astar/astar/internal/threshold"
)

// This file chooses landmarks and measures the distances to them.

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

const maxLandmarks = 64

// Landmarks prepares a heuristic for g, using all cores, in the time of a few
// dozen searches of the whole grid. It is never weaker than [Grid.Estimate].
// The [Rules] of a view play no part in it.
func (g *Grid) Landmarks(ctx context.Context, opts LandmarkOptions) (*Landmarks[Point], error) {
	if g.Bounds().Empty() {
		return nil, errNilGraph
	}
	t := g.terrain()
	table, err := buildLandmarks(ctx, arcGraph{g.size(), t.even() && !t.hasEdges(), t.appendStepsWithoutTolls}, opts)
	if err != nil {
		return nil, err
	}
	number := func(p Point) int32 {
		if !p.In(g.Bounds()) {
			return none
		}
		return g.terrain().id(p)
	}
	return &Landmarks[Point]{table, watchCosts(t.log, t), number, g, nil, newSerial()}, nil
}

// Landmarks prepares a heuristic for n, using all cores, in the time of a few
// dozen searches of the whole network. It needs no coordinates. The rule of a view
// plays no part in it.
func (n *Network[N]) Landmarks(ctx context.Context, opts LandmarkOptions) (*Landmarks[N], error) {
	if n == nil {
		return nil, errNilGraph
	}
	n = n.base()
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
	return &Landmarks[N]{table, watchCosts(&n.log, &n.edgeStore), n.number, nil, n.ownFamily(), newSerial()}, nil
}

// twoWay reports whether every edge has a twin of equal cost going back.
func (n *Network[N]) twoWay(ctx context.Context) bool {
	compareArcs := func(a, b arc) int { return cmp.Or(cmp.Compare(a.to, b.to), cmp.Compare(a.cost, b.cost)) }
	var out, in []arc
	for id := range int32(n.size()) {
		out = append(out[:0], n.out.of(id)...)
		in = append(in[:0], n.in.of(id)...)
		slices.SortFunc(out, compareArcs)
		slices.SortFunc(in, compareArcs)
		if slices.CompareFunc(out, in, compareArcs) != 0 || ctx == nil || ctx.Err() != nil {
			return false
		}
	}
	return true
}

// arcGraph is a Grid or Network as the preparation of landmarks sees it.
type arcGraph struct {
	size   int
	twoWay bool
	arcs   func(dst []arc, id int32, backward bool) []arc
}

func buildLandmarks(ctx context.Context, g arcGraph, opts LandmarkOptions) (landmarkTable, error) {
	count := cmp.Or(opts.Count, 12)
	t := landmarkTable{width: 2 * count, nodes: g.size, twoWay: g.twoWay}
	if g.twoWay {
		count = cmp.Or(opts.Count, 16)
		t.width = count
	}
	switch {
	case ctx == nil:
		return t, errNilContext
	case count < 0 || count > maxLandmarks:
		return t, fmt.Errorf("astar: LandmarkOptions.Count is %d; it must be from 0 to %d", count, maxLandmarks)
	case int64(g.size)*int64(t.width) > 16*int64(maxCells):
		return t, fmt.Errorf("%w: %d landmarks for %d nodes do not fit in memory", ErrLimit, count, g.size)
	}
	reported := 0
	progress := func(done int) {
		for reported < done && opts.Progress != nil && ctx.Err() == nil {
			reported++
			opts.Progress(reported, count+t.width)
		}
	}
	search, err := newArcSearch(ctx, g)
	if err != nil {
		return t, err
	}
	typical, dearest := edgeSizes(ctx, g)
	landmarks, radius := search.chooseLandmarks(count, typical, progress)
	if err := ctx.Err(); err != nil {
		return t, err
	}

	// The unit is as fine as it can be for the distances to fit.
	const headroom = 16 // radii that a distance may reach
	t.unit = powerOfTwoOver(radius * headroom / farthestNarrow)
	reach := t.unit * farthestNarrow
	wide := dearest > reach && search.liesBeyond(landmarks[0], reach)
	if wide {
		t.unit = max(t.unit, powerOfTwoOver(min(dearest/farthestWide*headroom, typical/headroom)))
	}
	if err := t.allocate(ctx, wide); err != nil {
		return t, err
	}
	err = inParallel(ctx, func(columns int) { progress(count + columns) }, func(pool *workerPool) {
		t.fillColumns(pool, g, landmarks)
	})
	return t, err
}

func (t *landmarkTable) allocate(ctx context.Context, wide bool) error {
	size := t.width * t.nodes
	rows, err := new(backgroundAllocation[*landmarkTable]).await(checkpoint{ctx: ctx}, t.nodes, func() *landmarkTable {
		if wide {
			return &landmarkTable{wide: make([]int64, size)}
		}
		return &landmarkTable{narrow: make([]int32, size)}
	})
	if err == nil {
		t.narrow, t.wide = rows.narrow, rows.wide
	}
	return err
}

// fillColumns gives each core a search of its own, which takes columns until none is left.
func (t *landmarkTable) fillColumns(pool *workerPool, g arcGraph, landmarks [][]int32) {
	var taken atomic.Int64
	var group sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), t.width) {
		pool.share(&group, func() {
			search, err := newArcSearch(pool.ctx, g)
			for err == nil && pool.ctx.Err() == nil {
				column := int(taken.Add(1) - 1)
				if column >= t.width {
					return
				}
				t.fillColumn(search, column, landmarks[column%len(landmarks)], column >= len(landmarks))
				pool.report(1)
			}
		})
	}
	group.Wait()
}

// fillColumn measures from or to one landmark in each component, with every cost
// rounded down to whole units.
func (t *landmarkTable) fillColumn(s *arcSearch, column int, landmarks []int32, backward bool) {
	perUnit := 1 / t.unit
	farthest := t.farthest()
	s.forget()
	s.from(landmarks, nil, func(dst []arc, id int32) []arc {
		dst = s.graph.arcs(dst, id, backward)
		for i, a := range dst {
			if units := a.cost * perUnit; units < farthest {
				dst[i].cost = float64(int64(units))
			} else if a.cost < infinity {
				dst[i].cost = farthest
			}
		}
		return dst
	})
	for id := range t.nodes {
		if id%threshold.Chunk == 0 && s.ctx.Err() != nil {
			return
		}
		t.set(id, column, s.tree.distance(int32(id)), backward)
	}
}

// powerOfTwoOver returns a unit of at least x that divides costs exactly.
func powerOfTwoOver(x float64) float64 {
	_, exponent := math.Frexp(min(max(x, tiny), vast))
	return math.Ldexp(1, exponent)
}

// edgeSizes returns roughly the median cost of the edges that are neither free
// nor closed, and the greatest.
func edgeSizes(ctx context.Context, g arcGraph) (typical, dearest float64) {
	var byExponent [1 << (63 - mantissaBits)]int
	var arcs []arc
	count := 0
	for id := int32(0); int(id) < g.size && ctx.Err() == nil; id++ {
		arcs = g.arcs(arcs[:0], id, false)
		for _, a := range arcs {
			if a.cost > 0 && a.cost < infinity {
				byExponent[orderedBits(a.cost)>>mantissaBits]++
				count++
				dearest = fromOrderedBits(max(orderedBits(dearest), orderedBits(a.cost)))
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
// ignoring tolls and the direction of edges. It picks in every component at once,
// since their distances can share a column. It also returns the radius within
// which most nodes lie from the first node of their component.
func (s *arcSearch) chooseLandmarks(count int, typical float64, progress func(picked int)) (landmarks [][]int32, radius float64) {
	eitherWay := func(dst []arc, id int32) []arc {
		dst = s.graph.arcs(dst, id, false)
		if !s.graph.twoWay {
			dst = s.graph.arcs(dst, id, true)
		}
		for i, a := range dst {
			if a.cost > tollFactor*typical && a.cost < infinity {
				dst[i].cost = typical
			}
		}
		return dst
	}
	components := s.findComponents(eitherWay)
	if s.ctx.Err() != nil {
		return nil, 0
	}
	if len(components) > 0 {
		largest := slices.MaxFunc(components, func(a, b []int32) int { return len(a) - len(b) })
		last := len(largest) - 1
		radius = cmp.Or(s.tree.distance(largest[last-len(largest)/10]), s.tree.distance(largest[last]))
	}
	for round := 0; round < count && s.ctx.Err() == nil; round++ {
		picked := make([]int32, len(components))
		for i, nodes := range components {
			picked[i] = s.farthest(nodes)
		}
		if round == 0 {
			s.forget()
		}
		s.from(picked, nil, eitherWay)
		landmarks = append(landmarks, picked)
		progress(round + 1)
	}
	return landmarks, radius
}

// findComponents lists the nodes of each, in order of distance from its first.
func (s *arcSearch) findComponents(arcs func([]arc, int32) []arc) (components [][]int32) {
	var order []int32
	for id := int32(0); int(id) < s.graph.size && s.ctx.Err() == nil; id++ {
		if !s.tree.seen(id) && len(arcs(s.room[:0], id)) > 0 {
			first := len(order)
			s.from([]int32{id}, func(id int32) { order = append(order, id) }, arcs)
			components = append(components, order[first:])
		}
	}
	return components
}

func (s *arcSearch) farthest(nodes []int32) int32 {
	records := s.tree.records
	best := nodes[0]
	for i, id := range nodes {
		if i%threshold.Chunk == 0 && s.ctx.Err() != nil {
			break
		}
		if records[id].g > records[best].g {
			best = id
		}
	}
	return best
}

// liesBeyond reports whether more than a few nodes cost more than reach to get
// to or from, as they do behind a toll that cannot be avoided.
func (s *arcSearch) liesBeyond(sources []int32, reach float64) bool {
	const few = 64 // one in so many
	all, beyond := 0, 0
	count := func(id int32) {
		all++
		beyond += oneIf(s.tree.records[id].g > reach)
	}
	for _, backward := range []bool{false, true} {
		s.forget()
		s.from(sources, count, func(dst []arc, id int32) []arc { return s.graph.arcs(dst, id, backward) })
	}
	return beyond > all/few
}

// An arcSearch is Dijkstra's algorithm on an arcGraph. It keeps its distances until
// told to forget them, so a later search visits only the nodes that it brings nearer.
type arcSearch struct {
	ctx   context.Context
	graph arcGraph
	tree  searchTree
	arcs  func(dst []arc, id int32) []arc
	room  []arc
}

func newArcSearch(ctx context.Context, g arcGraph) (*arcSearch, error) {
	return new(backgroundAllocation[*arcSearch]).await(checkpoint{ctx: ctx}, g.size, func() *arcSearch {
		s := &arcSearch{ctx: ctx, graph: g, room: make([]arc, 0, 16)}
		s.forget()
		return s
	})
}

func (s *arcSearch) forget() { s.tree.reset(&dijkstra, s.graph.size) }

// from searches from some sources over the given arcs. Any visit is shown each node in turn.
func (s *arcSearch) from(sources []int32, visit func(id int32), arcs func([]arc, int32) []arc) {
	tree := &s.tree
	s.arcs = arcs
	tree.queue.reset(true, false) // f starts again from 0
	tree.testsEvery = visit != nil
	tree.allow(math.MaxInt)
	for _, id := range sources {
		tree.open(id, 0, estimate{})
	}
	// It ends for want of nodes or for the context, which the caller sees for itself.
	_ = tree.run(s.ctx, s, goalFunc(func(id int32) bool {
		visit(id)
		return false
	}))
}

// expand uses plain sums, as these distances need not be exact.
func (s *arcSearch) expand(tree *searchTree, id int32) error {
	s.room = s.arcs(s.room[:0], id)
	for _, a := range s.room {
		if g := tree.records[id].g + a.cost; a.cost < infinity && tree.improves(a.to, g) {
			tree.relax(a.to, id, label{g: g}, estimate{})
		}
	}
	return nil
}
