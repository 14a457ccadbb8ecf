package astar

import (
	"context"
	"errors"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/task"
)

// This file says what a search asks of each kind of graph.

// A space presents one kind of graph to a search as numbered nodes.
type space interface {
	// size bounds the numbers given out so far.
	size() int

	// screen begins a query, and makes the quick checks on its ends.
	screen() error
	// survey does the slow part of set-up. It may be stopped and called again.
	survey(c task.Checkpoint) (traits, error)
	// dropCutOff drops the nodes that are plainly out of reach of the starts.
	dropCutOff(c task.Checkpoint, nodes []graph.End) ([]graph.End, error)

	// solvers and then engines are tried in order, until one applies and does not fail.
	// The last engine must always apply, and never fail.
	solvers() []solver
	engines() []engine

	// appendArcs appends the open edges from a node or, if backward, into it. It is
	// for a driver that relaxes them itself.
	appendArcs(dst []graph.Arc, id int32, backward bool) ([]graph.Arc, error)
	estimate(id int32) searchEstimate
	// remoteness is the measure that Closest minimises, if the space has one.
	remoteness(id int32) float64
	hasRemoteness() bool
	// alike returns the range of the other nodes that count as a node, and that it
	// counts as, as a pose with no heading does. It is usually empty.
	alike(id int32) (first, end int32)

	// pause is called before the user has a chance to change a rule or a graph of their
	// own. It reports whether a path must be priced again after that.
	pause(tree *searchTree) bool
}

// traits are what a survey tells the search.
type traits struct {
	dynamic bool // a rule must be asked about each node or step
	checkAt int  // if not 0, the goals may be out of reach: check after so many expansions
}

// An engine is one way to find the successors of a node, in the ordinary loop.
type engine interface {
	applies() bool
	// adjust adds what the engine needs to what the settings ask of the tree.
	adjust(p *policy)
	// prepare readies the engine for a tree that is empty. It may be stopped and called again.
	prepare(c task.Checkpoint, tree *searchTree) (expander, error)
	// path turns a chain of parents, start first, into every node of the path, and adds each
	// step in turn to the cost of the start. Its error is errFallBack if the path will not do.
	path(tree *searchTree, trail []int32) (ids []int32, cost float64, err error)
	// failed reports whether a later engine might give another answer.
	failed(tree *searchTree, o outcome) bool
}

// An outcome is how the loop has ended.
type outcome struct {
	exhausted bool    // it reached no goal, for want of open nodes
	limited   bool    // it reached no goal, for a limit
	cost      float64 // of the best goal that it did reach, or 0
}

// A solver answers a query by means of its own.
type solver interface {
	applies() bool
	// setUpWork returns how many expansions it is worth to try the next in the list first.
	setUpWork() int
	// solve is called again after ErrPaused. Its error may be errDeclined or errFallBack.
	solve(ctx context.Context, s *search) (result, error)
}

// A result is a path by number. Its nodes are valid until the search is used again.
type result struct {
	ids      []int32
	cost     float64
	expanded int
}

// These pass a query on, and never reach the user.
var (
	// errDeclined leaves it to the next in the list.
	errDeclined = errors.New("declined")
	// errFallBack does too, and says that other fast paths would fare no better.
	errFallBack = errors.New("fall back")
	// errOutOfReach says that every goal has proved to be cut off, so that a new survey is due.
	errOutOfReach = errors.New("out of reach")
)

// errMetricRefuted says that an edge costs less than the metric allows. The space has dropped
// the metric, and every estimate so far is in doubt.
var errMetricRefuted = errors.New("the metric would be dropped")
