package apitest

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"weak"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestWholeNumberStepsTakeNoMemory(t *testing.T) {
	held := func(step float64) float64 {
		type node struct{ n int } // so that no other test's scratch memory serves
		s := astar.Searcher[node]{Graph: oracle.EdgesFunc[node](func(from node) []astar.Edge[node] {
			return []astar.Edge[node]{{To: node{from.n + 1}, Cost: step}}
		})}
		before := liveBytes()
		must(s.Search(ctx, node{0}, node{100_000}))
		defer runtime.KeepAlive(&s)
		return liveBytes() - before
	}
	if whole, fractions := held(1), held(0.1); whole > fractions-500_000 {
		t.Errorf("%v bytes for whole numbers, and %v for fractions", whole, fractions)
	}
}

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // empties pools
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func bytesAllocatedBy(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestWarmSearchAllocatesOnlyItsPath(t *testing.T) {
	if raceDetector {
		t.Skip("the race detector allocates, and empties pools at random")
	}
	for name, s := range engines(maze) {
		for caller, search := range map[string]func(){
			"Searcher": func() { must(s.Search(ctx, mazeStart, mazeEnd)) },
			"Search":   func() { must(astar.Search(s.Graph, mazeStart, mazeEnd, s.Heuristic)) },
		} {
			if allocations := testing.AllocsPerRun(10, search); allocations != 1 {
				t.Errorf("%s through %s: %v allocations, want 1", name, caller, allocations)
			}
		}
	}
}

func TestPathsBelongToTheCaller(t *testing.T) {
	t.Parallel()
	for name, s := range engines(maze) {
		first := must(s.Search(ctx, mazeStart, mazeEnd))
		kept := slices.Clone(first.Nodes)
		field := must(s.FieldFrom(ctx, inf, mazeStart))
		clear(must(s.Search(ctx, mazeEnd, mazeStart)).Nodes)
		if !slices.Equal(first.Nodes, kept) || !near(field.Cost(mazeEnd), mazeCost) {
			t.Errorf("%s: a later search changed an earlier result", name)
		}
	}
}

func TestMemoryPerCell(t *testing.T) {
	const side = 512
	m := oracle.RandomModel(seeded(1), side, side, astar.Eight, 0.25, []float64{1})
	open := m.OpenCells()
	before := liveBytes()
	s := astar.Searcher[point]{Graph: m.Grid()}
	withGrid := liveBytes()
	must(s.Search(ctx, open[1000], open[len(open)-1000]))
	grid, searcher := (withGrid-before)/side/side, (liveBytes()-withGrid)/side/side
	if grid > 24 || searcher > 24 {
		t.Errorf("%.1f bytes a cell for the grid and %.1f for a searcher, want at most 24", grid, searcher)
	}
	runtime.KeepAlive(&s)
	runtime.KeepAlive(m)
	runtime.KeepAlive(open)
}

func TestHugeScratchIsGivenBack(t *testing.T) {
	s := astar.Searcher[int]{Graph: endless}
	before := liveBytes()
	must(s.Search(ctx, 0, 600_000))
	must(astar.Search(endless, 0, 600_000, nil))
	for range 3 {
		must(s.Search(ctx, 0, 10))
		must(astar.Search(endless, 0, 10, nil))
		runtime.GC()
	}
	if held := liveBytes() - before; held > 1<<20 {
		t.Errorf("%v bytes are still held", held)
	}
	runtime.KeepAlive(&s)
}

func TestNewSearcherBorrowsItsMemory(t *testing.T) {
	if raceDetector {
		t.Skip("the race detector empties pools at random")
	}
	g := must(astar.NewGrid(600, 600, astar.Eight))
	if allocations := testing.AllocsPerRun(50, func() {
		must((&astar.Searcher[point]{Graph: g, MaxExpanded: 99}).Search(ctx, pt(0, 0), pt(20, 7)))
	}); allocations != 1 {
		t.Errorf("%v allocations, want 1", allocations)
	}
}

func TestScratchKeepsNoNodeAlive(t *testing.T) {
	type node struct {
		index int
		next  []*node
	}
	edges := astar.GraphFunc[*node](func(dst []astar.Edge[*node], n *node) []astar.Edge[*node] {
		for _, to := range n.next {
			dst = append(dst, astar.Edge[*node]{To: to, Cost: float64(1 + 4*n.index%3)})
		}
		return dst
	})
	for name, s := range map[string]*astar.Searcher[*node]{
		"hashed": {Graph: edges},
		"dense":  {Graph: astar.Dense(edges, 9, func(n *node) int { return n.index })},
		"traced": {Graph: edges, Trace: func(astar.Step[*node]) {}},
	} {
		var watched []weak.Pointer[node]
		func() {
			nodes := make([]*node, 9)
			for i := len(nodes) - 1; i >= 0; i-- {
				nodes[i] = &node{i, slices.Clone(nodes[i+1:])}
				watched = append(watched, weak.Make(nodes[i]))
			}
			ok(s.Begin(astar.Query[*node]{Starts: nodes, Goals: nodes})) // abandoned
			must(s.Search(ctx, nodes[0], nodes[8]))
			must(s.FieldFrom(ctx, inf, nodes[0]))
			defer func() { _ = recover() }()
			must(s.Find(ctx, astar.Query[*node]{Starts: nodes[:1], IsGoal: func(*node) bool { panic("in a callback") }}))
		}()
		runtime.GC()
		if slices.ContainsFunc(watched, func(p weak.Pointer[node]) bool { return p.Value() != nil }) {
			t.Errorf("%s: a node is still held", name)
		}
		runtime.KeepAlive(s)
	}
}

func TestAGraphsOwnSlicesAreLeftAlone(t *testing.T) {
	t.Parallel()
	own := [][]astar.Edge[int]{{{To: 2, Cost: inf}, {To: 1, Cost: 1}}, {{To: 2, Cost: 1}}, nil}
	s := astar.Searcher[int]{Graph: astar.GraphFunc[int](func(_ []astar.Edge[int], n int) []astar.Edge[int] { return own[n] })}
	before := fmt.Sprint(own)
	if path := must(s.Search(ctx, 0, 2)); path.Cost != 2 || fmt.Sprint(own) != before {
		t.Errorf("cost %v, and the edges are now %v", path.Cost, own)
	}
}
