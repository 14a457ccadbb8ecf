package astar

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

// A search takes one request to an engine, through the loop, to a path. Its memory
// serves the next request too.
type search struct {
	request
	progress
	space  space
	tree   searchTree
	policy policy // for the engine in use

	// Sets that a driver may use as it likes.
	listed, spare, other graph.IDSet

	log    *editlog.Log // of the graph, or nil
	tracer tracer
	room   *pendingArrays
}

// progress is how far a query has got.
type progress struct {
	editsSeen uint64
	passed    int  // solvers and engines that are not to be tried
	scouted   bool // in vain
	inDoubt   bool // the user may have changed a step since it was taken
	reported  int  // expansions, at the last pause
	attempt
}

// attempt is how far one solver or engine has got.
type attempt struct {
	surveyed  bool
	traits    traits
	chosen    int      // its place among the solvers and engines
	scoutsFor int      // if not 0, the expansions after which to turn to an earlier one
	solver    solver   // or nil
	engine    engine   // or nil
	expander  expander // nil until the starts are open

	goalCosts map[int32]float64
	stop      error // why the loop ended, while the goals are checked
	best      bestGoal
	nearest   nearestNode
}

// bind gives the search its space, and the log of its graph if that has one.
func (s *search) bind(space space, log *editlog.Log) {
	s.space = space
	s.log = log
	s.seeEdits()
	s.tree.resetMeter()
}

// release lets go of all that is the caller's. It reports whether the search holds a
// great deal more memory than it has just needed.
func (s *search) release() (wasteful bool) {
	room := len(s.tree.records)
	wasteful = room > threshold.HugeScratch && s.space != nil && s.space.size() < room/16
	s.request = request{starts: s.starts[:0], goals: s.goals[:0]}
	s.progress = progress{}
	s.space = nil
	s.log = nil
	s.tracer = tracer{}
	return wasteful
}

// seeEdits accepts the graph as it is now.
func (s *search) seeEdits() {
	if s.log != nil {
		s.editsSeen = s.log.Count
	}
}

func (s *search) edited() bool { return s.log != nil && s.log.Count != s.editsSeen }

// begin does the quick part of set-up, once the request has its ends.
func (s *search) begin() error {
	s.progress = progress{editsSeen: s.editsSeen}
	s.fellBack = false
	s.tree.resetMeter()
	return s.screen()
}

// screen makes the quick checks on the ends.
func (s *search) screen() error {
	s.hopeless = nil
	if len(s.starts) == 0 || len(s.goals) == 0 && s.goalCount > 0 {
		s.hopeless = fault.ErrNoPath // every start, or every goal, costs +Inf
	}
	return s.space.screen()
}

// beginBetween is begin for a driver that has other ends to ask about.
func (s *search) beginBetween(starts, goals []graph.End, kind estimate.Kind) error {
	s.starts = append(s.starts[:0], starts...)
	s.goals = append(s.goals[:0], goals...)
	s.startCount = len(starts)
	s.goalCount = len(goals)
	s.guide.Kind = kind
	return s.begin()
}

// finish carries a query that has begun on to its end.
func (s *search) finish(ctx context.Context) (result, error) { return s.resume(ctx, math.MaxInt) }

// resume works for about so many expansions. It returns the result, or ErrPaused.
func (s *search) resume(ctx context.Context, expansions int) (result, error) {
	s.tree.allow(expansions)
	for !s.edited() {
		found, err := s.advance(ctx)
		switch {
		case s.edited():
		case err == task.ErrPaused:
			s.notePause()
			s.reported = max(s.reported, s.tree.Expanded)
			return result{expanded: s.reported}, err
		case !s.triesAgain(err):
			return found, err
		}
	}
	return s.nothing(), fault.ErrChanged
}

// nothing is the result of a search that has no path to give.
func (s *search) nothing() result { return result{expanded: s.tree.Expanded} }

// notePause is called before control goes back to the user in mid-search.
func (s *search) notePause() { s.inDoubt = s.space.pause(&s.tree) }

// advance carries the attempt on, choosing one first if need be.
func (s *search) advance(ctx context.Context) (result, error) {
	if s.solver == nil && s.expander == nil {
		if err := s.survey(ctx); err != nil {
			return s.conclude(ctx, err)
		}
		s.choose()
	}
	if s.solver != nil {
		return s.solver.solve(ctx, s)
	}
	var stop error
	if s.expander == nil {
		stop = s.openStarts(ctx)
	}
	if stop == nil {
		stop = s.run(ctx, s.expander, s)
	}
	return s.conclude(ctx, stop)
}

// triesAgain reports whether err calls for another attempt, and if so drops the last.
func (s *search) triesAgain(err error) bool {
	switch {
	case err == errDeclined:
		s.passed = s.chosen + 1
		s.solver = nil
		return true
	case err != errFallBack && err != errOutOfReach:
		return false
	case s.scoutsFor > 0:
		s.scouted = true
	case err == errFallBack:
		s.passed = s.chosen + 1
		s.fellBack = true
	}
	s.attempt = attempt{}
	// What led nowhere counts against the slice, but not against the limits.
	s.tree.Charge(s.tree.Expanded)
	s.tree.Expanded = 0
	s.tree.pollAt = 0
	return true
}

// restart drops the attempt and the work that it has counted, for a driver that goes on to another job.
func (s *search) restart(next job) {
	s.job = next
	s.passed = 0
	s.attempt = attempt{}
	s.tree.resetMeter()
}

func (s *search) checkpoint(ctx context.Context) task.Checkpoint {
	return task.Checkpoint{Ctx: ctx, Meter: &s.tree.Meter}
}

// run is the loop, with one addition. If the goals may be out of reach, and none is
// found soon or at all, it has that checked before it goes on.
func (s *search) run(ctx context.Context, graph expander, goal goalTest) error {
	tree := &s.tree
	if s.stop == nil {
		stop := tree.run(ctx, graph, goal)
		if tree.checkAt == math.MaxInt || stop == nil || stop == task.ErrPaused || stop == ctx.Err() || s.edited() {
			return stop
		}
		s.stop = stop
	}
	inReach, err := s.space.dropCutOff(s.checkpoint(ctx), slices.Clone(s.goals))
	if err != nil {
		return err
	}
	if len(inReach) == 0 {
		return errOutOfReach
	}
	stop := s.stop
	s.stop = nil
	tree.checkAt = math.MaxInt
	if stop == errCheck {
		return tree.run(ctx, graph, goal)
	}
	return stop
}
