package search

import (
	"context"
	"math"
	"slices"

	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// A Search takes one request to an engine, through the loop, to a path. Its memory
// serves the next request too.
type Search struct {
	Request
	progress
	Space  Space
	Tree   Tree
	Policy Policy // for the engine in use

	// Sets that a driver may use as it likes.
	Listed, Spare, Other graph.IDSet

	Log    *editlog.Log // of the graph, or nil
	tracer tracer
	room   *pendingArrays
}

// progress is how far a query has got.
type progress struct {
	EditsSeen uint64
	passed    int  // solvers and engines that are not to be tried
	scouted   bool // in vain
	inDoubt   bool // the user may have changed a step since it was taken
	reported  int  // expansions, at the last pause
	attempt
}

// attempt is how far one solver or engine has got.
type attempt struct {
	surveyed  bool
	traits    Traits
	chosen    int      // its place among the solvers and engines
	scoutsFor int      // if not 0, the expansions after which to turn to an earlier one
	solver    Solver   // or nil
	engine    Engine   // or nil
	Expander  Expander // nil until the starts are open

	goalCosts map[int32]float64
	stop      error // why the loop ended, while the goals are checked
	best      bestGoal
	nearest   nearestNode
}

// Bind gives the search its space, and the log of its graph if that has one.
func (s *Search) Bind(space Space, log *editlog.Log) {
	s.Space = space
	s.Log = log
	s.seeEdits()
	s.Tree.ResetMeter()
}

// Release lets go of all that is the caller's. It reports whether the search holds a
// great deal more memory than it has just needed.
func (s *Search) Release() (wasteful bool) {
	room := len(s.Tree.Records)
	wasteful = room > threshold.HugeScratch && s.Space != nil && s.Space.Size() < room/16
	s.Request = Request{Starts: s.Starts[:0], Goals: s.Goals[:0]}
	s.progress = progress{}
	s.Space = nil
	s.Log = nil
	s.tracer = tracer{}
	return wasteful
}

// seeEdits accepts the graph as it is now.
func (s *Search) seeEdits() {
	if s.Log != nil {
		s.EditsSeen = s.Log.Count
	}
}

func (s *Search) Edited() bool { return s.Log != nil && s.Log.Count != s.EditsSeen }

// Begin does the quick part of set-up, once the request has its ends.
func (s *Search) Begin() error {
	s.progress = progress{EditsSeen: s.EditsSeen}
	s.FellBack = false
	s.nextLookBack = 0
	s.Tree.ResetMeter()
	return s.Screen()
}

// Screen makes the quick checks on the ends.
func (s *Search) Screen() error {
	s.Hopeless = nil
	if len(s.Starts) == 0 || len(s.Goals) == 0 && s.GoalCount > 0 {
		s.Hopeless = fault.ErrNoPath // every start, or every goal, costs +Inf
	}
	return s.Space.Screen()
}

// BeginBetween is Begin for a driver that has other ends to ask about.
func (s *Search) BeginBetween(starts, goals []graph.End, kind estimate.Kind) error {
	s.Starts = append(s.Starts[:0], starts...)
	s.Goals = append(s.Goals[:0], goals...)
	s.StartCount = len(starts)
	s.GoalCount = len(goals)
	s.Guide.Kind = kind
	return s.Begin()
}

// Finish carries a query that has begun on to its end.
func (s *Search) Finish(ctx context.Context) (Result, error) { return s.Resume(ctx, math.MaxInt) }

// Resume works for about so many expansions. It returns the result, or ErrPaused.
func (s *Search) Resume(ctx context.Context, expansions int) (Result, error) {
	s.Tree.Allow(expansions)
	for !s.Edited() {
		found, err := s.advance(ctx)
		switch {
		case s.Edited():
		case err == task.ErrPaused:
			s.NotePause()
			s.reported = max(s.reported, s.Tree.Expanded)
			return Result{Expanded: s.reported}, err
		case !s.TriesAgain(err):
			return found, err
		}
	}
	return s.Nothing(), fault.ErrChanged
}

// Nothing is the result of a search that has no path to give.
func (s *Search) Nothing() Result { return Result{Expanded: s.Tree.Expanded} }

// NotePause is called before control goes back to the user in mid-search.
func (s *Search) NotePause() { s.inDoubt = s.Space.Pause(&s.Tree) }

// advance carries the attempt on, choosing one first if need be.
func (s *Search) advance(ctx context.Context) (Result, error) {
	if s.solver == nil && s.Expander == nil {
		if err := s.survey(ctx); err != nil {
			return s.Conclude(ctx, err)
		}
		s.choose()
	}
	if s.solver != nil {
		return s.solver.Solve(ctx, s)
	}
	var stop error
	if s.Expander == nil {
		stop = s.openStarts(ctx)
	}
	if stop == nil {
		stop = s.Run(ctx, s.Expander, s)
	}
	return s.Conclude(ctx, stop)
}

// TriesAgain reports whether err calls for another attempt, and if so drops the last.
func (s *Search) TriesAgain(err error) bool {
	switch {
	case err == ErrDeclined:
		s.passed = s.chosen + 1
		s.solver = nil
		return true
	case err != ErrFallBack && err != ErrOutOfReach:
		return false
	case s.scoutsFor > 0:
		s.scouted = true
	case err == ErrFallBack:
		s.passed = s.chosen + 1
		s.FellBack = s.FellBack || s.engine == nil || !s.Policy.Inexact
	}
	s.attempt = attempt{}
	// What led nowhere counts against the slice, but not against the limits.
	s.Tree.Charge(s.Tree.Expanded)
	s.Tree.Expanded = 0
	s.Tree.pollAt = 0
	return true
}

// Restart drops the attempt and the work that it has counted, for a driver that goes on to another job.
func (s *Search) Restart(next job) {
	s.Job = next
	s.passed = 0
	s.attempt = attempt{}
	s.Tree.ResetMeter()
}

func (s *Search) Checkpoint(ctx context.Context) task.Checkpoint {
	return task.Checkpoint{Ctx: ctx, Meter: &s.Tree.Meter}
}

// Run is the loop, with one addition. If the goals may be out of reach, and none is
// found soon or at all, it has that checked before it goes on.
func (s *Search) Run(ctx context.Context, graph Expander, goal goalTest) error {
	tree := &s.Tree
	if s.stop == nil {
		stop := tree.Run(ctx, graph, goal)
		if tree.CheckAt == math.MaxInt || stop == nil || stop == task.ErrPaused || stop == ctx.Err() || s.Edited() {
			return stop
		}
		s.stop = stop
	}
	inReach, err := s.Space.DropCutOff(s.Checkpoint(ctx), slices.Clone(s.Goals))
	if err != nil {
		return err
	}
	if len(inReach) == 0 {
		return ErrOutOfReach
	}
	stop := s.stop
	s.stop = nil
	tree.CheckAt = math.MaxInt
	if stop == errCheck {
		return tree.Run(ctx, graph, goal)
	}
	return stop
}
