package landmarks

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/digraph"
	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// This file chooses landmarks and measures the distances to them.

// Options is the twin of the public type.
type Options struct {
	Count    int
	Progress func(done, total int)
}

const maxLandmarks = 64

// OfGrid builds a set, in whose making the tolls on diagonals play no part.
func OfGrid(ctx context.Context, t *grid.Terrain, opts Options) (*Set, error) {
	table, err := buildLandmarks(ctx, arcGraph{len(t.Costs), t.Even() && !t.HasEdges(), t.AppendStepsWithoutTolls}, opts)
	if err != nil {
		return nil, err
	}
	return &Set{Table: table, watch: watchCosts(t.Log, t)}, nil
}

// OfNetwork builds a set that its family can share.
func OfNetwork(ctx context.Context, n *digraph.Store, kin *Kinship, opts Options) (*Set, error) {
	arcs := func(dst []graph.Arc, id int32, backward bool) []graph.Arc {
		return append(dst, n.EdgesFor(backward).Of(id)...)
	}
	table, err := buildLandmarks(ctx, arcGraph{n.Size(), twoWay(ctx, n), arcs}, opts)
	if err != nil {
		return nil, err
	}
	return &Set{table, watchCosts(&n.Log, n), kin.ownFamily(), container.NewSerial()}, nil
}

// twoWay reports whether every edge has a twin of equal cost going back.
func twoWay(ctx context.Context, n *digraph.Store) bool {
	compareArcs := func(a, b graph.Arc) int { return cmp.Or(cmp.Compare(a.To, b.To), cmp.Compare(a.Cost, b.Cost)) }
	var out, in []graph.Arc
	for id := range int32(n.Size()) {
		out = append(out[:0], n.Out.Of(id)...)
		in = append(in[:0], n.In.Of(id)...)
		slices.SortFunc(out, compareArcs)
		slices.SortFunc(in, compareArcs)
		if slices.CompareFunc(out, in, compareArcs) != 0 || ctx.Err() != nil {
			return false
		}
	}
	return true
}

// arcGraph is a Grid or Network as the preparation of landmarks sees it.
type arcGraph struct {
	size   int
	twoWay bool
	arcs   func(dst []graph.Arc, id int32, backward bool) []graph.Arc
}

func buildLandmarks(ctx context.Context, g arcGraph, opts Options) (estimate.LandmarkTable, error) {
	count := cmp.Or(opts.Count, 12)
	t := estimate.LandmarkTable{Width: 2 * count, Nodes: g.size, TwoWay: g.twoWay}
	if g.twoWay {
		count = cmp.Or(opts.Count, 16)
		t.Width = count
	}
	switch {
	case count < 0 || count > maxLandmarks:
		return t, fmt.Errorf("astar: LandmarkOptions.Count is %d; it must be from 0 to %d", count, maxLandmarks)
	case int64(g.size)*int64(t.Width) > 16*int64(graph.MaxCells):
		return t, fmt.Errorf("%w: %d landmarks for %d nodes do not fit in memory", fault.ErrLimit, count, g.size)
	}
	reported := 0
	progress := func(done int) {
		for reported < done && opts.Progress != nil && ctx.Err() == nil {
			reported++
			opts.Progress(reported, count+t.Width)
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
	t.Unit = powerOfTwoOver(radius * headroom / estimate.FarthestNarrow)
	reach := t.Unit * estimate.FarthestNarrow
	wide := dearest > reach && search.liesBeyond(landmarks[0], reach)
	if wide {
		t.Unit = max(t.Unit, powerOfTwoOver(min(dearest/estimate.FarthestWide*headroom, typical/headroom)))
	}
	if err := t.Allocate(ctx, wide); err != nil {
		return t, err
	}
	err = task.InParallel(ctx, func(columns int) { progress(count + columns) }, func(pool *task.WorkerPool) {
		fillColumns(&t, pool, g, landmarks)
	})
	return t, err
}

// fillColumns gives each core a search of its own, which takes columns until none is left.
func fillColumns(t *estimate.LandmarkTable, pool *task.WorkerPool, g arcGraph, landmarks [][]int32) {
	var taken atomic.Int64
	var group sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), t.Width) {
		pool.Share(&group, func() {
			search, err := newArcSearch(pool.Ctx, g)
			for err == nil && pool.Ctx.Err() == nil {
				column := int(taken.Add(1) - 1)
				if column >= t.Width {
					return
				}
				fillColumn(t, search, column, landmarks[column%len(landmarks)], column >= len(landmarks))
				pool.Report(1)
			}
		})
	}
	group.Wait()
}

// fillColumn measures from or to one landmark in each component, with every cost
// rounded down to whole units.
func fillColumn(t *estimate.LandmarkTable, s *arcSearch, column int, landmarks []int32, backward bool) {
	perUnit := 1 / t.Unit
	farthest := t.Farthest()
	s.Forget()
	s.from(landmarks, nil, func(dst []graph.Arc, id int32) []graph.Arc {
		dst = s.graph.arcs(dst, id, backward)
		for i, a := range dst {
			if units := a.Cost * perUnit; units < farthest {
				dst[i].Cost = float64(int64(units))
			} else if a.Cost < num.Inf {
				dst[i].Cost = farthest
			}
		}
		return dst
	})
	for id := range t.Nodes {
		if id%threshold.Chunk == 0 && s.ctx.Err() != nil {
			return
		}
		t.Set(id, column, s.tree.Distance(int32(id)), backward)
	}
}

// powerOfTwoOver returns a unit of at least x that divides costs exactly.
func powerOfTwoOver(x float64) float64 {
	_, exponent := math.Frexp(min(max(x, num.Tiny), num.Vast))
	return math.Ldexp(1, exponent)
}

// edgeSizes returns roughly the median cost of the edges that are neither free
// nor closed, and the greatest.
func edgeSizes(ctx context.Context, g arcGraph) (typical, dearest float64) {
	var byExponent [1 << (63 - num.MantissaBits)]int
	var arcs []graph.Arc
	count := 0
	for id := int32(0); int(id) < g.size && ctx.Err() == nil; id++ {
		arcs = g.arcs(arcs[:0], id, false)
		for _, a := range arcs {
			if a.Cost > 0 && a.Cost < num.Inf {
				byExponent[num.OrderedBits(a.Cost)>>num.MantissaBits]++
				count++
				dearest = num.FromOrderedBits(max(num.OrderedBits(dearest), num.OrderedBits(a.Cost)))
			}
		}
	}
	exponent := 0
	for below := byExponent[0]; 2*below < count; below += byExponent[exponent] {
		exponent++
	}
	return num.FromOrderedBits(int64(exponent) << num.MantissaBits), dearest
}
