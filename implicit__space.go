package astar

import (
	"iter"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/task"
)

// implicitNodes is the part of a search of the user's graph that must know its nodes.
type implicitNodes interface {
	// expand is RelaxAll, for edges whose ends have still to be numbered.
	search.Expander
	size() int
	// numbered returns the number of the node that was the i-th to get one, or none.
	numbered(i int) int32
	// KeepFirst forgets all but the first so many nodes, if that frees any memory.
	keepFirst(count int)

	// appendOpen appends the open edges from a node or, if backward, into it.
	appendOpen(dst []graph.Arc, id int32, backward bool) ([]graph.Arc, error)
	// appendKnown appends the edges from a node to those that have numbers.
	appendKnown(dst []graph.Arc, id int32) []graph.Arc
	// EdgeCost returns the least cost among the edges listed at one node for another, or +Inf.
	edgeCost(at, other int32, elapsed float64, backward bool) float64
}

// implicitKind is what a graph of the user's offers and promises.
type implicitKind struct {
	hashed     bool // it has no numbering of its own, and may be endless
	timed      bool
	reversible bool
	undirected bool // which is all that makes it reversible
}

// An implicitSpace is a graph of the user's, and its own engine.
type implicitSpace struct {
	request *search.Request
	nodes   implicitNodes
	kind    implicitKind
	ends    int // the nodes that had numbers when the first query began

	guided       bool // there is a heuristic to ask
	checksMetric bool // and it is a metric that no edge has yet refuted
	checksTwins  bool // the search relies on the graph being undirected
	back         wayBack
	stepCosts

	both       search.BothEnds
	solverList [1]search.Solver
	engineList [1]search.Engine
	arcs       []graph.Arc
}

func (s *implicitSpace) bind(r *search.Request, nodes implicitNodes, kind implicitKind) {
	s.request = r
	s.nodes = nodes
	s.kind = kind
	s.ends = 0
	s.dropMetric() // until the query is screened
	s.both.Bind(r, s)
	s.solverList[0] = &s.both
	s.engineList[0] = s
}

func (s *implicitSpace) Solvers() []search.Solver { return s.solverList[:num.OneIf(s.kind.reversible)] }
func (s *implicitSpace) Engines() []search.Engine { return s.engineList[:] }

func (s *implicitSpace) Size() int                                     { return s.nodes.size() }
func (s *implicitSpace) Survey(task.Checkpoint) (search.Traits, error) { return search.Traits{}, nil }
func (s *implicitSpace) Alike(int32) (first, end int32)                { return 0, 0 }
func (s *implicitSpace) HasRemoteness() bool                           { return s.request.Guide.MeasuresCloseness() }
func (s *implicitSpace) Remoteness(id int32) float64                   { return s.request.Caller.Remoteness(id) }

func (s *implicitSpace) DropCutOff(_ task.Checkpoint, nodes []graph.End) ([]graph.End, error) {
	return nodes, nil
}

func (s *implicitSpace) Screen() error {
	if s.ends == 0 {
		s.ends = s.Size()
	}
	kind := s.request.Guide.Kind
	s.guided = kind != estimate.NoGoal && kind != estimate.ByDefault
	s.checksMetric = kind == estimate.ByMetric
	s.resetSteps(false)
	return nil
}

// Forget lets go of all nodes but the ends.
func (s *implicitSpace) Forget() { s.nodes.keepFirst(s.ends) }

func (s *implicitSpace) Estimate(id int32) search.Estimate {
	if !s.guided {
		return search.Estimate{}
	}
	return search.Estimate{Cost: s.request.AskUser(id)}
}

func (s *implicitSpace) AppendArcs(dst []graph.Arc, id int32, backward bool) ([]graph.Arc, error) {
	first := len(dst)
	dst, err := s.nodes.appendOpen(dst, id, backward)
	if err == nil && backward && s.kind.undirected {
		err = s.priceTwins(id, dst[first:])
	}
	return dst, err
}

// reachedBy yields the nodes that a tree has seen.
func (s *implicitSpace) reachedBy(tree *search.Tree) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for i := 0; ; i++ {
			id := s.nodes.numbered(i)
			if id == graph.None || int(id) < len(tree.Records) && tree.Seen(id) && !yield(id) {
				return
			}
		}
	}
}

// doubtsOpenNodes reports whether their costs rest on a promise that has yet to be checked.
func (s *implicitSpace) doubtsOpenNodes() bool { return s.checksTwins }
