package search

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
type Settings struct {
	Weight                float64 // 1 or more
	Bound                 float64 // most that a path may cost; +Inf is no limit
	MaxExpanded, MaxNodes int     // 0 is the default
	Plain                 bool
	Closest               bool
	Coarse                bool
	Watched               bool // each expansion is shown to the caller, so none may be in vain
}

// Counted reports whether the caller has set a limit on the work.
func (s *Settings) Counted() bool { return s.MaxExpanded != 0 || s.MaxNodes != 0 }

// SeekCheapest sets Weight, Coarse and Closest aside, for a call to which they do not apply.
func (s *Settings) SeekCheapest() {
	s.Weight = 1
	s.Coarse = false
	s.Closest = false
}

// DefaultMaxNodes limits a search of a graph that may be endless.
const DefaultMaxNodes = 1 << 24

// A job is what a search is for, where that bears on how it is done.
type job uint8

const (
	onePath    job = iota // or a field, which has no goals
	EveryGoal             // in order of cost
	EveryTie              // all cheapest paths, so that no tie is to be broken
	EveryRoute            // those that are next best, whose searches go node by node though Plain is not set
)

// A Request is what one search was asked, and what has been learned of it. Its space
// holds it too, and may drop ends that are of no use.
type Request struct {
	Settings
	Job      job
	Guide    estimate.Guide
	Backward bool // against the edges, from the goals
	Caller   caller

	Starts, Goals         []graph.End // but not those that cost +Inf
	StartCount, GoalCount int         // as they were given
	TestsGoals            bool        // the caller says which nodes are goals

	Hopeless error // why no goal can be reached, if that is known
	Invalid  error // the first bad value that a callback has given
	FellBack bool  // a fast path has failed
	Unguided bool  // do without the user's heuristic, except where it closes a node

	nextLookBack int // expansions, once a look back has ruled out some stand-ins
}

// A caller knows the nodes behind the numbers, and holds the user's callbacks. It notes
// any bad value that those give in the request.
type caller interface {
	Name(id int32) string
	IsGoal(id int32) bool

	// AimGuide does any slow set-up that the heuristic needs. It may be stopped and called again.
	AimGuide(c task.Checkpoint) error
	// Ask returns the heuristic's estimate to the nearest goal.
	Ask(id int32) float64
	// Barrier returns +Inf if the heuristic keeps the search out of a node, else 0.
	Barrier(id int32) float64
	// Remoteness returns how far a node is from the goals, by the heuristic's measure.
	Remoteness(id int32) float64
	// Position returns where a metric measures a node from.
	Position(id int32) (geom.Position, error)

	// Show tells Trace of one expansion.
	Show(expanded Change, changes []Change)
	// Reprice adds the steps of a path to a cost, as the graph gives them now.
	Reprice(cost float64, ids []int32) float64
}

// wantsOnePath reports whether any means may be used to find one path to the goals.
func (r *Request) wantsOnePath() bool { return !r.Plain && r.Job == onePath && r.GoalCount > 0 }

// IsFirstTry is wantsOnePath until a fast path has failed.
func (r *Request) IsFirstTry() bool { return r.wantsOnePath() && !r.FellBack }

// AllowsShortCuts reports whether only one path will be read off the tree, so that
// an engine may leave out what cannot be on it.
func (r *Request) AllowsShortCuts() bool {
	return !r.Plain && (r.Job == onePath || r.Job == EveryGoal && r.GoalCount == 1)
}

// GoesNodeByNode reports whether every node is to be queued.
func (r *Request) GoesNodeByNode() bool { return r.Plain || r.Job == EveryTie || r.Job == EveryRoute }

// AskUser returns the user's estimate, as far as that is in use.
func (r *Request) AskUser(id int32) float64 {
	if r.Unguided {
		return r.Caller.Barrier(id)
	}
	return r.Caller.Ask(id)
}

// IsCrowded reports whether there are so many goals that asking the heuristic about each may cost more than it saves.
func (r *Request) IsCrowded(mostGoals int) bool {
	return r.GoalCount > mostGoals && r.Guide.AsksEachGoal && !r.Counted() && !r.Closest && !r.Watched
}

// Refuse notes a bad value, unless there has been one.
func (r *Request) Refuse(err error) { r.Invalid = cmp.Or(r.Invalid, err) }

// StartRole says what the user calls the nodes that the search starts from.
func (r *Request) StartRole() string {
	if r.Backward {
		return "goal"
	}
	return "start"
}

// FirstStart returns none if every start costs +Inf.
func (r *Request) FirstStart() int32 {
	if len(r.Starts) == 0 {
		return graph.None
	}
	return r.Starts[0].ID
}

// StoppedBy returns the error of a search that something has cut short.
func (r *Request) StoppedBy(stop error) error {
	switch {
	case !errors.Is(r.Hopeless, fault.ErrBlocked):
		return stop
	case errors.Is(r.Hopeless, fault.ErrLimit) && errors.Is(stop, fault.ErrLimit):
		return r.Hopeless
	}
	return fmt.Errorf("%w; %w", r.Hopeless, stop)
}
