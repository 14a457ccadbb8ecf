package astar

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/task"
)

// Searcher is [Search] with settings. Only Graph is required, and any field
// may be changed between searches. Each method says which settings it uses.
//
// A Searcher is cheap to make, as scratch memory is recycled: once warm, a
// successful search allocates only its path. Use it on one goroutine at a time
// and do not copy it after use; any number of Searchers may share a graph.
type Searcher[N comparable] struct {
	Graph     Graph[N]
	Heuristic Heuristic[N] // nil picks the best one known to be safe

	// Plain turns off the fast paths, such as jump point search, so that the search is
	// textbook A*: node by node, from the start. The cost found is the same.
	Plain bool

	// Weight, if above 1, trades cost for speed: the path costs at most Weight
	// times the best. 0 and 1 are exact. On a large Grid, Coarse usually gains more for less.
	Weight float64

	// Coarse makes a long search of a [Grid] plan over blocks of cells first, as HPA* does,
	// and then look only near that route. The path has every cell and its true Cost, which
	// is usually 1% to 3% above the best. Unlike Weight, it promises no bound.
	//
	// It finds a path whenever there is one, and errors and limits keep their meaning; a partial
	// path from Closest may be dearer too. Blocks are worked out as searches first need them,
	// and follow edits. It applies to Search, Find and Begin. A search stays exact on mostly even
	// ground, over a short way, and under Plain, IsGoal, a Step rule or a Cost rule that is not Fixed.
	Coarse bool

	// A search that one of these limits cuts short gives [ErrLimit].
	MaxCost     float64 // most that a path may cost; 0 is no limit
	MaxExpanded int     // nodes expanded; 0 is no limit
	MaxNodes    int     // nodes reached; 0 is 2^24 on a graph of your own, else no limit

	// Closest asks for a partial path. If a search finds no path, meets a limit, or has a
	// goal on a wall or off the grid, it returns its error and also the path to the node
	// that came closest to the goal. Ties go to the cheaper node.
	//
	// On a Grid, closest means in a straight line. Any other graph needs a Heuristic to
	// measure by: a metric, which is not scaled for this, or your own estimate.
	Closest bool

	// Trace, if set, is called after each expansion. It implies Plain.
	Trace func(Step[N])

	session *session[N] // leased while a search is under way
	last    *session[N] // the one to lease again
}

// Step describes one expansion to [Searcher.Trace].
type Step[N comparable] struct {
	Node N
	G    float64 // cost from the start
	H    float64 // estimate to the goal
	F    float64 // G + Weight·H

	// Opened lists the neighbours queued for the first time, and Improved those
	// reached by a better way than before. Both are reused after Trace returns.
	Opened, Improved []Step[N]
}

// Query describes a search with several starts, several goals or a test for
// the goal. Set Starts, and either Goals or IsGoal.
type Query[N comparable] struct {
	Starts []N

	// Goals may be many; the search is guided towards the nearest. On a
	// Grid, a goal on a wall is ignored unless all are.
	Goals []N

	// IsGoal accepts any node as a goal. As there is no node for the Searcher's
	// heuristic to aim at, Estimate guides the search instead. It must never
	// exceed the cost to the nearest accepted node; nil means zero.
	IsGoal   func(N) bool
	Estimate func(N) float64

	// StartCosts and GoalCosts, if set, hold what it costs to set out from each
	// of Starts and to finish at each of Goals, such as the rest of a road from
	// a position partway along it. They count in the Cost of the path.
	StartCosts, GoalCosts []float64
}

// Search returns a cheapest path from start to goal, like the function
// [Search]. If ctx ends first, it returns ctx's error within a few
// milliseconds.
func (s *Searcher[N]) Search(ctx context.Context, start, goal N) (Path[N], error) {
	c, err := s.acquire(ctx)
	if err != nil {
		return Path[N]{}, err
	}
	defer s.release()
	c.setPair(start, goal)
	return c.find(ctx)
}

// Find returns the cheapest of all paths from any start to any goal of q.
func (s *Searcher[N]) Find(ctx context.Context, q Query[N]) (Path[N], error) {
	c, err := s.acquire(ctx)
	if err != nil {
		return Path[N]{}, err
	}
	defer s.release()
	if err := c.setQuery(q); err != nil {
		return Path[N]{}, err
	}
	return c.find(ctx)
}

// Begin sets up a search for [Searcher.Resume] to carry out in slices, under
// the settings as they are now. Any other search on s abandons it.
func (s *Searcher[N]) Begin(q Query[N]) error {
	c, err := s.acquire(context.Background())
	if err != nil {
		return err
	}
	defer s.releaseUnlessPaused()
	if err := c.setQuery(q); err != nil {
		return err
	}
	c.copyQuery()
	if err := c.begin(); err != nil {
		return err
	}
	c.lease.Busy = false
	return nil
}

// Resume continues the search set up by [Searcher.Begin] for about the given number of
// expansions. Once done is true, path and err are what [Searcher.Find] would have
// returned; until then only path.Expanded is set.
//
// The error is [ErrChanged] if the Grid or Network was edited since Begin. Changes to
// a graph or rule of your own are noticed only if they touch the path that is found,
// so after any such change, call Begin again.
func (s *Searcher[N]) Resume(ctx context.Context, expansions int) (path Path[N], done bool, err error) {
	c := s.session
	switch {
	case c == nil:
		return path, true, errors.New("astar: Resume without a search under way; call Begin")
	case c.lease.Busy:
		return path, true, errBusy
	case ctx == nil:
		return path, true, errNilContext
	case expansions <= 0:
		return path, true, fmt.Errorf("astar: Resume needs at least 1 expansion, not %d", expansions)
	}
	c.lease.Busy = true
	defer s.releaseUnlessPaused()
	path, err = c.pathOf(c.core.Resume(ctx, expansions))
	if err == task.ErrPaused {
		c.lease.Busy = false
		return path, false, nil
	}
	return path, true, err
}

var errBusy = errors.New("astar: a Searcher was used from its own callback; use Search or another Searcher")

func checkSettings(weight, maxCost float64, maxExpanded, maxNodes int) error {
	switch {
	case weight != 0 && !(weight >= 1 && weight < num.Inf):
		return fmt.Errorf("astar: Weight is %v; it must be 0, or finite and at least 1", weight)
	case !(maxCost >= 0):
		return fmt.Errorf("astar: MaxCost is %v; it must be 0 or more", maxCost)
	case maxExpanded < 0:
		return fmt.Errorf("astar: MaxExpanded is %d; it must be 0 or more", maxExpanded)
	case maxNodes < 0:
		return fmt.Errorf("astar: MaxNodes is %d; it must be 0 or more", maxNodes)
	}
	return nil
}

// acquire abandons any search under way, and leases a session under the settings as
// they are now. Unless there is an error, the caller must release it.
func (s *Searcher[N]) acquire(ctx context.Context) (*session[N], error) {
	if s.session != nil {
		if s.session.lease.Busy {
			return nil, errBusy
		}
		s.release()
	}
	if err := checkSettings(s.Weight, s.MaxCost, s.MaxExpanded, s.MaxNodes); err != nil {
		return nil, err
	}
	if ctx == nil {
		return nil, errNilContext
	}
	c, err := openSession(s.Graph, s.Heuristic, s.last)
	if err != nil {
		return nil, err
	}
	s.session = c
	c.trace = s.Trace
	c.core.Settings = search.Settings{
		Weight:      max(s.Weight, 1),
		Bound:       cmp.Or(s.MaxCost, num.Inf),
		MaxExpanded: s.MaxExpanded,
		MaxNodes:    s.MaxNodes,
		Plain:       s.Plain || s.Trace != nil,
		Closest:     s.Closest,
		Coarse:      s.Coarse,
		Watched:     s.Trace != nil,
	}
	return c, nil
}

// acquireFor is acquire for a call to which Weight, Coarse and Closest do not apply. It refuses
// a TimedFunc in the name of that call, unless the name is empty.
func (s *Searcher[N]) acquireFor(ctx context.Context, call string) (*session[N], error) {
	c, err := s.acquire(ctx)
	if err != nil {
		return nil, err
	}
	if _, timed := withoutDense(s.Graph).(TimedFunc[N]); timed && call != "" {
		s.release()
		return nil, fmt.Errorf("astar: %s cannot serve a TimedFunc, whose costs depend on when an edge is taken", call)
	}
	c.core.SeekCheapest()
	return c, nil
}

// twin returns a Searcher with the same settings and no session of its own.
func (s *Searcher[N]) twin() Searcher[N] {
	twin := *s
	twin.session = nil
	twin.last = nil
	return twin
}

// release ends a search.
func (s *Searcher[N]) release() {
	c := s.session
	s.session = nil
	s.last = nil
	if kept := c.close(); kept {
		s.last = c
	}
}

// releaseUnlessPaused ends a search that is done, or whose callback has panicked.
func (s *Searcher[N]) releaseUnlessPaused() {
	if s.session.lease.Busy {
		s.release()
	}
}
