package implicit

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
	// Expand is RelaxAll, for edges whose ends have still to be numbered.
	search.Expander
	Size() int
	// Numbered returns the number of the node that was the i-th to get one, or none.
	Numbered(i int) int32
	// KeepFirst forgets all but the first so many nodes, if that frees any memory.
	KeepFirst(count int)

	// AppendOpen appends the open edges from a node or, if backward, into it.
	AppendOpen(dst []graph.Arc, id int32, backward bool) ([]graph.Arc, error)
	// AppendKnown appends the edges from a node to those that have numbers.
	AppendKnown(dst []graph.Arc, id int32) []graph.Arc
	// EdgeCost returns the least cost among the edges listed at one node for another, or +Inf.
	EdgeCost(at, other int32, elapsed float64, backward bool) float64

	// A look back lists the nodes that lead to the goals. It gives them no numbers, so that it
	// cannot change the order in which the search takes ties.
	BeginLookBack(goals []graph.End)
	// LookBackFrom adds the nodes with an edge to the i-th, and returns how many there now are.
	LookBackFrom(i int) (known int, valid bool)
	// FindLookedBack returns the number that the search has given the i-th, or none.
	FindLookedBack(i int) int32
	// NumberLookedBack gives them numbers after all, and returns how many nodes then have one.
	NumberLookedBack() int
}

// Kind is what a graph of the user's offers and promises.
type Kind struct {
	Hashed     bool // it has no numbering of its own, and may be endless
	Timed      bool
	Reversible bool
	Undirected bool // which is all that makes it reversible
}

// A Space is a graph of the user's, and its own engine.
type Space struct {
	request *search.Request
	nodes   implicitNodes
	kind    Kind
	ends    int // the nodes that had numbers when the first query began

	Guided       bool // there is a heuristic to ask
	ChecksMetric bool // and it is a metric that no edge has yet refuted
	ChecksTwins  bool // the search relies on the graph being undirected
	back         wayBack
	stepCosts
	lookBack

	both       search.BothEnds
	solverList [1]search.Solver
	engineList [1]search.Engine
	arcs       []graph.Arc
}

func (s *Space) Bind(r *search.Request, nodes implicitNodes, kind Kind) {
	s.request = r
	s.nodes = nodes
	s.kind = kind
	s.ends = 0
	s.DropMetric() // until the query is screened
	s.both.Bind(r, s)
	s.solverList[0] = &s.both
	s.engineList[0] = s
}

func (s *Space) Solvers() []search.Solver { return s.solverList[:num.OneIf(s.kind.Reversible)] }
func (s *Space) Engines() []search.Engine { return s.engineList[:] }

func (s *Space) Size() int                                     { return s.nodes.Size() }
func (s *Space) Survey(task.Checkpoint) (search.Traits, error) { return search.Traits{}, nil }
func (s *Space) Alike(int32) (first, end int32)                { return 0, 0 }
func (s *Space) HasRemoteness() bool                           { return s.request.Guide.MeasuresCloseness() }
func (s *Space) Remoteness(id int32) float64                   { return s.request.Caller.Remoteness(id) }

func (s *Space) DropCutOff(_ task.Checkpoint, nodes []graph.End) ([]graph.End, error) {
	return nodes, nil
}

func (s *Space) Screen() error {
	if s.ends == 0 {
		s.ends = s.Size()
	}
	kind := s.request.Guide.Kind
	s.Guided = kind != estimate.NoGoal && kind != estimate.ByDefault
	s.ChecksMetric = kind == estimate.ByMetric
	s.resetSteps(false)
	return nil
}

// Forget lets go of all nodes but the ends.
func (s *Space) Forget() { s.nodes.KeepFirst(s.ends) }

func (s *Space) Estimate(id int32) search.Estimate {
	if !s.Guided {
		return search.Estimate{}
	}
	return search.Estimate{Cost: s.request.AskUser(id)}
}

func (s *Space) AppendArcs(dst []graph.Arc, id int32, backward bool) ([]graph.Arc, error) {
	first := len(dst)
	dst, err := s.nodes.AppendOpen(dst, id, backward)
	if err == nil && backward && s.kind.Undirected {
		err = s.priceTwins(id, dst[first:])
	}
	return dst, err
}

// ReachedBy yields the nodes that a tree has seen.
func (s *Space) ReachedBy(tree *search.Tree) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for i := 0; ; i++ {
			id := s.nodes.Numbered(i)
			if id == graph.None || int(id) < len(tree.Records) && tree.Seen(id) && !yield(id) {
				return
			}
		}
	}
}

// DoubtsOpenNodes reports whether their costs rest on a promise that has yet to be checked.
func (s *Space) DoubtsOpenNodes() bool { return s.ChecksTwins }
