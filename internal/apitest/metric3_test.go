package apitest

import (
	"math"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

type voxel struct{ x, y, z int }

func (v voxel) position() (x, y, z int) { return v.x, v.y, v.z }

// voxelMoves joins the voxels of a 6×6×6 cube. A move along n axes costs lengths[n-1].
func voxelMoves(lengths [3]float64, solid map[voxel]bool) oracle.EdgesFunc[voxel] {
	return func(v voxel) (edges []astar.Edge[voxel]) {
		for i := range 27 {
			step := voxel{i%3 - 1, i/3%3 - 1, i/9 - 1}
			to := voxel{v.x + step.x, v.y + step.y, v.z + step.z}
			if to != v && min(to.x, to.y, to.z) >= 0 && max(to.x, to.y, to.z) < 6 && !solid[to] {
				axes := step.x*step.x + step.y*step.y + step.z*step.z
				edges = append(edges, astar.Edge[voxel]{To: to, Cost: lengths[axes-1]})
			}
		}
		return edges
	}
}

func voxelGraph(edges oracle.EdgesFunc[voxel]) astar.GraphFunc[voxel] {
	return func(dst []astar.Edge[voxel], v voxel) []astar.Edge[voxel] { return append(dst, edges(v)...) }
}

var diagonalLengths = [3]float64{1, math.Sqrt2, math.Sqrt(3)}

func TestMetricsInThreeDimensionsAreExact(t *testing.T) {
	t.Parallel()
	from := voxel{1, 0, 4}
	for metric, lengths := range map[astar.Metric][3]float64{
		astar.Zero:      {0, 0, 0},
		astar.Manhattan: {1, inf, inf},
		astar.Chebyshev: {1, 1, 1},
		astar.Octile:    diagonalLengths,
	} {
		h := astar.MetricOver3(metric, voxel.position)
		for to, want := range voxelMoves(lengths, nil).Distances(from) {
			if got := h.Estimate(from, to); !near(got, want) {
				t.Errorf("%v to %v = %v, want %v", metric, to, got, want)
			}
		}
		s := astar.Searcher[voxel]{Graph: voxelGraph(voxelMoves(lengths, nil)), Heuristic: h}
		ok(s.CheckHeuristic(ctx, from, voxel{5, 3, 0}))
	}
	for _, scale := range []float64{1, 1e-200, 1e200} {
		h := astar.MetricOver3(astar.Euclidean, func(n float64) (x, y, z float64) { return 2 * n, -3 * n, 6 * n })
		if got := h.Estimate(0, scale); !near(got/scale, 7) {
			t.Errorf("Euclidean = %v, want %v", got, 7*scale)
		}
	}
}

// Many of these metrics are too large for their moves, and must be dropped or scaled.
func TestMetricsInThreeDimensionsGiveCheapestPaths(t *testing.T) {
	t.Parallel()
	for seed := range trials(200) {
		random := seeded(seed)
		anywhere := func() voxel { return voxel{random.IntN(6), random.IntN(6), random.IntN(6)} }
		solid := map[voxel]bool{}
		for range random.IntN(150) {
			solid[anywhere()] = true
		}
		edges := voxelMoves(pick(random, [][3]float64{diagonalLengths, {1, 1, 1}, {1, inf, inf}, {0.2, 0.3, 0.4}}), solid)
		network := new(astar.Network[voxel])
		for i := range 216 {
			v := voxel{i % 6, i / 6 % 6, i / 36}
			ok(network.AddNode(v))
			for _, e := range edges(v) {
				ok(network.AddEdge(v, e.To, e.Cost))
			}
		}
		q := astar.Query[voxel]{Starts: []voxel{anywhere()}}
		costs := edges.Distances(q.Starts[0])
		want := inf
		for range pick(random, []int{1, 1, 3, 30}) {
			q.Goals = append(q.Goals, anywhere())
			if cost, reached := costs[last(q.Goals)]; reached {
				want = min(want, cost)
			}
		}
		h := astar.MetricOver3(pick(random, metrics), voxel.position)
		for _, g := range []astar.Graph[voxel]{voxelGraph(edges), network} {
			s := astar.Searcher[voxel]{Graph: g, Heuristic: h}
			path, err := s.Find(ctx, q)
			if want == inf {
				wantError(t, err, astar.ErrNoPath)
			} else if err != nil || !near(path.Cost, want) {
				t.Fatalf("seed %d, %T: %v, %v; want %v", seed, g, path, err, want)
			}
		}
	}
}

func TestMetricOver3RefusesWhatMetricOverDoes(t *testing.T) {
	t.Parallel()
	lists := oracle.Lists{{{To: 1, Cost: 1}}, {{To: 2, Cost: 1}}, nil}
	own := astar.GraphFunc[int](func(_ []astar.Edge[int], n int) []astar.Edge[int] { return lists[n] })
	for _, g := range []astar.Graph[int]{own, lists.Network()} {
		for _, bad := range []float64{math.NaN(), inf, -inf} {
			h := astar.MetricOver3(astar.Octile, func(n int) (x, y, z float64) { return float64(n), 0, []float64{0, bad, 0}[n] })
			wantError(t, errorOf(astar.Search(g, 0, 2, h)), astar.ErrInvalidCost, "the position of 1 is (1, 0, ")
		}
		wantError(t, errorOf(astar.Search(g, 0, 2, astar.MetricOver3[int, int](astar.Octile, nil))), astar.ErrInvalidCost, "position")
		unknown := astar.MetricOver3(astar.Metric(9), func(n int) (x, y, z int) { return n, 0, 0 })
		wantError(t, errorOf(astar.Search(g, 0, 2, unknown)), astar.ErrInvalidCost, "the estimate at 0 is NaN")
	}
}
