package astar

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/task"
)

// Settings are a Searcher's, as they were when a search began. A driver may change them.
type settings struct {
	weight                float64 // 1 or more
	bound                 float64 // most that a path may cost; +Inf is no limit
	maxExpanded, maxNodes int     // 0 is the default
	plain                 bool
	closest               bool
	watched               bool // each expansion is shown to the caller, so none may be in vain
}

// counted reports whether the caller has set a limit on the work.
func (s *settings) counted() bool { return s.maxExpanded != 0 || s.maxNodes != 0 }

// seekCheapest sets Weight and Closest aside, for a call to which they do not apply.
func (s *settings) seekCheapest() {
	s.weight = 1
	s.closest = false
}

// defaultMaxNodes limits a search of a graph that may be endless.
const defaultMaxNodes = 1 << 24

// A job is what a search is for, where that bears on how it is done.
type job uint8

const (
	onePath    job = iota // or a field, which has no goals
	everyGoal             // in order of cost
	everyTie              // all cheapest paths, so that no tie is to be broken
	everyRoute            // those that are next best, whose searches go node by node though Plain is not set
)

// A request is what one search was asked, and what has been learned of it. Its space
// holds it too, and may drop ends that are of no use.
type request struct {
	settings
	job      job
	guide    estimate.Guide
	backward bool // against the edges, from the goals
	caller   caller

	starts, goals         []graph.End // but not those that cost +Inf
	startCount, goalCount int         // as they were given
	testsGoals            bool        // the caller says which nodes are goals

	hopeless error // why no goal can be reached, if that is known
	invalid  error // the first bad value that a callback has given
	fellBack bool  // a fast path has failed
	unguided bool  // do without the user's heuristic, except where it closes a node
}

// A caller knows the nodes behind the numbers, and holds the user's callbacks. It notes
// any bad value that those give in the request.
type caller interface {
	name(id int32) string
	isGoal(id int32) bool

	// aimGuide does any slow set-up that the heuristic needs. It may be stopped and called again.
	aimGuide(c task.Checkpoint) error
	// ask returns the heuristic's estimate to the nearest goal.
	ask(id int32) float64
	// barrier returns +Inf if the heuristic keeps the search out of a node, else 0.
	barrier(id int32) float64
	// remoteness returns how far a node is from the goals, by the heuristic's measure.
	remoteness(id int32) float64
	// position returns where a metric measures a node from.
	position(id int32) (geom.Position, error)

	// show tells Trace of one expansion.
	show(expanded change, changes []change)
	// reprice adds the steps of a path to a cost, as the graph gives them now.
	reprice(cost float64, ids []int32) float64
}

// wantsOnePath reports whether any means may be used to find one path to the goals.
func (r *request) wantsOnePath() bool { return !r.plain && r.job == onePath && r.goalCount > 0 }

// isFirstTry is wantsOnePath until a fast path has failed.
func (r *request) isFirstTry() bool { return r.wantsOnePath() && !r.fellBack }

// allowsShortCuts reports whether only one path will be read off the tree, so that
// an engine may leave out what cannot be on it.
func (r *request) allowsShortCuts() bool {
	return !r.plain && (r.job == onePath || r.job == everyGoal && r.goalCount == 1)
}

// goesNodeByNode reports whether every node is to be queued.
func (r *request) goesNodeByNode() bool { return r.plain || r.job == everyTie || r.job == everyRoute }

// askUser returns the user's estimate, as far as that is in use.
func (r *request) askUser(id int32) float64 {
	if r.unguided {
		return r.caller.barrier(id)
	}
	return r.caller.ask(id)
}

// isCrowded reports whether there are so many goals that asking the heuristic about each may cost more than it saves.
func (r *request) isCrowded(mostGoals int) bool {
	return r.goalCount > mostGoals && r.guide.AsksEachGoal && !r.counted() && !r.closest && !r.watched
}

// refuse notes a bad value, unless there has been one.
func (r *request) refuse(err error) { r.invalid = cmp.Or(r.invalid, err) }

// startRole says what the user calls the nodes that the search starts from.
func (r *request) startRole() string {
	if r.backward {
		return "goal"
	}
	return "start"
}

// firstStart returns none if every start costs +Inf.
func (r *request) firstStart() int32 {
	if len(r.starts) == 0 {
		return graph.None
	}
	return r.starts[0].ID
}

// stoppedBy returns the error of a search that something has cut short.
func (r *request) stoppedBy(stop error) error {
	switch {
	case !errors.Is(r.hopeless, fault.ErrBlocked):
		return stop
	case errors.Is(r.hopeless, fault.ErrLimit) && errors.Is(stop, fault.ErrLimit):
		return r.hopeless
	}
	return fmt.Errorf("%w; %w", r.hopeless, stop)
}
