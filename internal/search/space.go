package search

import (
	"context"
	"errors"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/task"
)

// This file says what a search asks of each kind of graph.

// A Space presents one kind of graph to a search as numbered nodes.
type Space interface {
	// Size bounds the numbers given out so far.
	Size() int

	// Screen begins a query, and makes the quick checks on its ends.
	Screen() error
	// Survey does the slow part of set-up. It may be stopped and called again.
	Survey(c task.Checkpoint) (Traits, error)
	// DropCutOff drops the nodes that are plainly out of reach of the starts.
	DropCutOff(c task.Checkpoint, nodes []graph.End) ([]graph.End, error)

	// Solvers and then engines are tried in order, until one applies and does not fail.
	// The last engine must always apply, and never fail.
	Solvers() []Solver
	Engines() []Engine

	// AppendArcs appends the open edges from a node or, if backward, into it. It is
	// for a driver that relaxes them itself.
	AppendArcs(dst []graph.Arc, id int32, backward bool) ([]graph.Arc, error)
	Estimate(id int32) Estimate
	// Remoteness is the measure that Closest minimises, if the space has one.
	Remoteness(id int32) float64
	HasRemoteness() bool
	// Alike returns the range of the other nodes that count as a node, and that it
	// counts as, as a pose with no heading does. It is usually empty.
	Alike(id int32) (first, end int32)

	// Pause is called before the user has a chance to change a rule or a graph of their
	// own. It reports whether a path must be priced again after that.
	Pause(tree *Tree) bool
}

// Traits are what a survey tells the search.
type Traits struct {
	Dynamic bool // a rule must be asked about each node or step
	CheckAt int  // if not 0, the goals may be out of reach: check after so many expansions
}

// An Engine is one way to find the successors of a node, in the ordinary loop.
type Engine interface {
	Applies() bool
	// Adjust adds what the engine needs to what the settings ask of the tree.
	Adjust(p *Policy)
	// Prepare readies the engine for a tree that is empty. It may be stopped and called again.
	Prepare(c task.Checkpoint, tree *Tree) (Expander, error)
	// Path turns a chain of parents, start first, into every node of the path, and adds each
	// step in turn to the cost of the start. Its error is ErrFallBack if the path will not do.
	Path(tree *Tree, trail []int32) (ids []int32, cost float64, err error)
	// Failed reports whether a later engine might give another answer.
	Failed(tree *Tree, o Outcome) bool
}

// An Outcome is how the loop has ended.
type Outcome struct {
	Exhausted bool    // it reached no goal, for want of open nodes
	Limited   bool    // it reached no goal, for a limit
	Cost      float64 // of the best goal that it did reach, or 0
}

// A Solver answers a query by means of its own.
type Solver interface {
	Applies() bool
	// SetUpWork returns how many expansions it is worth to try the next in the list first.
	SetUpWork() int
	// Solve is called again after ErrPaused. Its error may be ErrDeclined or ErrFallBack.
	Solve(ctx context.Context, s *Search) (Result, error)
}

// A Result is a path by number. Its nodes are valid until the search is used again.
type Result struct {
	IDs      []int32
	Cost     float64
	Expanded int
}

// These pass a query on, and never reach the user.
var (
	// ErrDeclined leaves it to the next in the list.
	ErrDeclined = errors.New("declined")
	// ErrFallBack does too, and says that other fast paths would fare no better.
	ErrFallBack = errors.New("fall back")
	// ErrOutOfReach says that every goal has proved to be cut off, so that a new survey is due.
	ErrOutOfReach = errors.New("out of reach")
)

// ErrMetricRefuted says that an edge costs less than the metric allows. The space has dropped
// the metric, and every estimate so far is in doubt.
var ErrMetricRefuted = errors.New("the metric would be dropped")
