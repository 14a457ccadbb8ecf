package astar

import (
	"iter"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

// implicitNodes is the part of a search of the user's graph that must know its nodes.
type implicitNodes interface {
	// expand is relaxAll, for edges whose ends have still to be numbered.
	expander
	size() int
	// numbered returns the number of the node that was the i-th to get one, or none.
	numbered(i int) int32
	// KeepFirst forgets all but the first so many nodes, if that frees any memory.
	keepFirst(count int)

	// appendOpen appends the open edges from a node or, if backward, into it.
	appendOpen(dst []graph.Arc, id int32, backward bool) ([]graph.Arc, error)
	// appendKnown appends the edges from a node to those that have numbers.
	appendKnown(dst []graph.Arc, id int32) []graph.Arc
	// edgeCost returns the least cost among the edges listed at one node for another, or +Inf.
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
	request *request
	nodes   implicitNodes
	kind    implicitKind
	ends    int // the nodes that had numbers when the first query began

	guided       bool // there is a heuristic to ask
	checksMetric bool // and it is a metric that no edge has yet refuted
	checksTwins  bool // the search relies on the graph being undirected
	back         wayBack
	stepCosts

	both       bothEnds
	solverList [1]solver
	engineList [1]engine
	arcs       []graph.Arc
}

func (s *implicitSpace) bind(r *request, nodes implicitNodes, kind implicitKind) {
	s.request = r
	s.nodes = nodes
	s.kind = kind
	s.ends = 0
	s.dropMetric() // until the query is screened
	s.both.bind(r, s)
	s.solverList[0] = &s.both
	s.engineList[0] = s
}

func (s *implicitSpace) solvers() []solver { return s.solverList[:num.OneIf(s.kind.reversible)] }
func (s *implicitSpace) engines() []engine { return s.engineList[:] }

func (s *implicitSpace) size() int                              { return s.nodes.size() }
func (s *implicitSpace) survey(task.Checkpoint) (traits, error) { return traits{}, nil }
func (s *implicitSpace) alike(int32) (first, end int32)         { return 0, 0 }
func (s *implicitSpace) hasRemoteness() bool                    { return s.request.guide.MeasuresCloseness() }
func (s *implicitSpace) remoteness(id int32) float64            { return s.request.caller.remoteness(id) }

func (s *implicitSpace) dropCutOff(_ task.Checkpoint, nodes []graph.End) ([]graph.End, error) {
	return nodes, nil
}

func (s *implicitSpace) screen() error {
	if s.ends == 0 {
		s.ends = s.size()
	}
	kind := s.request.guide.Kind
	s.guided = kind != estimate.NoGoal && kind != estimate.ByDefault
	s.checksMetric = kind == estimate.ByMetric
	s.resetSteps(false)
	return nil
}

// forget lets go of all nodes but the ends.
func (s *implicitSpace) forget() { s.nodes.keepFirst(s.ends) }

func (s *implicitSpace) estimate(id int32) searchEstimate {
	if !s.guided {
		return searchEstimate{}
	}
	return searchEstimate{cost: s.request.askUser(id)}
}

func (s *implicitSpace) appendArcs(dst []graph.Arc, id int32, backward bool) ([]graph.Arc, error) {
	first := len(dst)
	dst, err := s.nodes.appendOpen(dst, id, backward)
	if err == nil && backward && s.kind.undirected {
		err = s.priceTwins(id, dst[first:])
	}
	return dst, err
}

// reachedBy yields the nodes that a tree has seen.
func (s *implicitSpace) reachedBy(tree *searchTree) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for i := 0; ; i++ {
			id := s.nodes.numbered(i)
			if id == graph.None || int(id) < len(tree.records) && tree.seen(id) && !yield(id) {
				return
			}
		}
	}
}

// doubtsOpenNodes reports whether their costs rest on a promise that has yet to be checked.
func (s *implicitSpace) doubtsOpenNodes() bool { return s.checksTwins }
