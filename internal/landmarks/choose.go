package landmarks

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// An edge that costs more than tollFactor typical ones is a toll, not a distance.
const tollFactor = 1 << 16

// chooseLandmarks repeatedly picks the node farthest from those picked so far,
// ignoring tolls and the direction of edges. It picks in every component at once,
// since their distances can share a column. It also returns the radius within
// which most nodes lie from the first node of their component.
func (s *arcSearch) chooseLandmarks(count int, typical float64, progress func(picked int)) (landmarks [][]int32, radius float64) {
	eitherWay := func(dst []graph.Arc, id int32) []graph.Arc {
		dst = s.graph.arcs(dst, id, false)
		if !s.graph.twoWay {
			dst = s.graph.arcs(dst, id, true)
		}
		for i, a := range dst {
			if a.Cost > tollFactor*typical && a.Cost < num.Inf {
				dst[i].Cost = typical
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
		radius = cmp.Or(s.tree.Distance(largest[last-len(largest)/10]), s.tree.Distance(largest[last]))
	}
	for round := 0; round < count && s.ctx.Err() == nil; round++ {
		picked := make([]int32, len(components))
		for i, nodes := range components {
			picked[i] = s.farthest(nodes)
		}
		if round == 0 {
			s.Forget()
		}
		s.from(picked, nil, eitherWay)
		landmarks = append(landmarks, picked)
		progress(round + 1)
	}
	return landmarks, radius
}

// findComponents lists the nodes of each, in order of distance from its first.
func (s *arcSearch) findComponents(arcs func([]graph.Arc, int32) []graph.Arc) (components [][]int32) {
	var order []int32
	for id := int32(0); int(id) < s.graph.size && s.ctx.Err() == nil; id++ {
		if !s.tree.Seen(id) && len(arcs(s.room[:0], id)) > 0 {
			first := len(order)
			s.from([]int32{id}, func(id int32) { order = append(order, id) }, arcs)
			components = append(components, order[first:])
		}
	}
	return components
}

func (s *arcSearch) farthest(nodes []int32) int32 {
	records := s.tree.Records
	best := nodes[0]
	for i, id := range nodes {
		if i%threshold.Chunk == 0 && s.ctx.Err() != nil {
			break
		}
		if records[id].G > records[best].G {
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
		beyond += num.OneIf(s.tree.Records[id].G > reach)
	}
	for _, backward := range []bool{false, true} {
		s.Forget()
		s.from(sources, count, func(dst []graph.Arc, id int32) []graph.Arc { return s.graph.arcs(dst, id, backward) })
	}
	return beyond > all/few
}

// An arcSearch is Dijkstra's algorithm on an arcGraph. It keeps its distances until
// told to forget them, so a later search visits only the nodes that it brings nearer.
type arcSearch struct {
	ctx   context.Context
	graph arcGraph
	tree  search.Tree
	arcs  func(dst []graph.Arc, id int32) []graph.Arc
	room  []graph.Arc
}

func newArcSearch(ctx context.Context, g arcGraph) (*arcSearch, error) {
	s := &arcSearch{ctx: ctx, graph: g, room: make([]graph.Arc, 0, 16)}
	if err := new(task.BackgroundAllocation).Await(task.Checkpoint{Ctx: ctx}, g.size, s.Forget); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *arcSearch) Forget() { s.tree.Reset(&search.Dijkstra, s.graph.size) }

// from searches from some sources over the given arcs. Any visit is shown each node in turn.
func (s *arcSearch) from(sources []int32, visit func(id int32), arcs func([]graph.Arc, int32) []graph.Arc) {
	tree := &s.tree
	s.arcs = arcs
	tree.RestartQueue()
	tree.TestsEvery = visit != nil
	tree.Allow(math.MaxInt)
	for _, id := range sources {
		tree.Open(id, 0, search.Estimate{})
	}
	// It ends for want of nodes or for the context, which the caller sees for itself.
	_ = tree.Run(s.ctx, s, search.GoalFunc(func(id int32) bool {
		visit(id)
		return false
	}))
}

// Expand uses plain sums, as these distances need not be exact.
func (s *arcSearch) Expand(tree *search.Tree, id int32) error {
	s.room = s.arcs(s.room[:0], id)
	for _, a := range s.room {
		if g := tree.Records[id].G + a.Cost; a.Cost < num.Inf && tree.Improves(a.To, g) {
			tree.Relax(a.To, id, num.Label{G: g}, search.Estimate{})
		}
	}
	return nil
}
