package searchtest

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/astar/astar/internal/digraph"
	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/task"
)

// A Graph lists the arcs from each node.
type Graph [][]graph.Arc

// Random returns a graph with no loops or parallel arcs. Its costs are whole numbers
// from 1 to dearest, so that sums are exact and many tie.
func Random(random *rand.Rand, nodes, tries, dearest int) Graph {
	g := make(Graph, nodes)
	for range tries {
		from := random.Int32N(int32(nodes))
		to := random.Int32N(int32(nodes))
		if from != to && g.Step(from, to) == num.Inf {
			g[from] = append(g[from], graph.Arc{To: to, Cost: float64(1 + random.IntN(dearest))})
		}
	}
	return g
}

// Step returns the cost of the cheapest arc between two nodes, or +Inf.
func (g Graph) Step(from, to int32) float64 {
	least := num.Inf
	for _, a := range g[from] {
		if a.To == to {
			least = min(least, a.Cost)
		}
	}
	return least
}

// Walk returns the cost of a path from start to goal, or NaN if it has other ends.
func (g Graph) Walk(path []int32, start, goal int32) float64 {
	if len(path) == 0 || path[0] != start || path[len(path)-1] != goal {
		return math.NaN()
	}
	cost := 0.0
	for i, to := range path[1:] {
		cost += g.Step(path[i], to)
	}
	return cost
}

// Distances returns the cost from a node to each, by Bellman-Ford.
func (g Graph) Distances(start int32) []float64 {
	costs := slices.Repeat([]float64{num.Inf}, len(g))
	costs[start] = 0
	for changed := true; changed; {
		changed = false
		for from, arcs := range g {
			for _, a := range arcs {
				if cost := costs[from] + a.Cost; cost < costs[a.To] {
					costs[a.To] = cost
					changed = true
				}
			}
		}
	}
	return costs
}

// AppendArcs appends the arcs from a node or, if backward, into it.
func (g Graph) AppendArcs(dst []graph.Arc, id int32, backward bool) ([]graph.Arc, error) {
	if !backward {
		return append(dst, g[id]...), nil
	}
	for from, arcs := range g {
		for _, a := range arcs {
			if a.To == id {
				dst = append(dst, graph.Arc{To: int32(from), Cost: a.Cost})
			}
		}
	}
	return dst, nil
}

// AddTo copies the graph into an empty store.
func (g Graph) AddTo(store *digraph.Store) {
	store.BeginAddition()
	for id := range g {
		store.Cover(int32(id))
	}
	for from, arcs := range g {
		for _, a := range arcs {
			store.AddEdge(int32(from), a.To, a.Cost)
		}
	}
}

// Search returns one whose space is the graph, with no fast paths.
func (g Graph) Search() *search.Search {
	s := New()
	s.Bind(&space{Graph: g, request: &s.Request}, nil)
	return s
}

// space is its own engine.
type space struct {
	Graph
	request *search.Request
}

func (s *space) Size() int                                     { return len(s.Graph) }
func (s *space) Screen() error                                 { return nil }
func (s *space) Survey(task.Checkpoint) (search.Traits, error) { return search.Traits{}, nil }
func (s *space) Solvers() []search.Solver                      { return nil }
func (s *space) Engines() []search.Engine                      { return []search.Engine{s} }
func (s *space) Remoteness(int32) float64                      { return 0 }
func (s *space) HasRemoteness() bool                           { return false }
func (s *space) Alike(int32) (first, end int32)                { return 0, 0 }
func (s *space) Pause(*search.Tree) bool                       { return false }
func (s *space) Applies() bool                                 { return true }
func (s *space) Adjust(*search.Policy)                         {}
func (s *space) Failed(*search.Tree, search.Outcome) bool      { return false }

func (s *space) DropCutOff(_ task.Checkpoint, nodes []graph.End) ([]graph.End, error) {
	return nodes, nil
}

func (s *space) Estimate(id int32) search.Estimate {
	if s.request.Guide.Kind != estimate.ByUser {
		return search.Estimate{}
	}
	return search.Estimate{Cost: s.request.AskUser(id)}
}

func (s *space) Prepare(task.Checkpoint, *search.Tree) (search.Expander, error) { return s, nil }

func (s *space) Expand(tree *search.Tree, id int32) error {
	arcs, err := s.AppendArcs(nil, id, tree.Backward)
	tree.RelaxAll(id, arcs, s.Estimate)
	return err
}

func (s *space) Path(tree *search.Tree, trail []int32) ([]int32, float64, error) {
	start := trail[0]
	return trail, tree.Records[start].G + s.Walk(trail, start, trail[len(trail)-1]), nil
}
