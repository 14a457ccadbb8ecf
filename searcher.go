package astar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
)

// Searcher is [Search] with settings. Only Graph is required, and any field
// may be changed between searches.
//
// A Searcher is cheap to make, as scratch memory is recycled: once warm, a
// successful search allocates only its path. Use it on one goroutine at a time
// and do not copy it after use; any number of Searchers may share a graph.
type Searcher[N comparable] struct {
	Graph     Graph[N]
	Heuristic Heuristic[N] // nil picks the best one known to be safe

	// Plain expands node by node, with no jumps or hierarchy. The cost is the same.
	Plain bool

	// Weight, if above 1, trades cost for speed: the path costs at most Weight
	// times the best. 0 and 1 are exact.
	Weight float64

	// A search that one of these limits cuts short gives [ErrLimit].
	MaxCost     float64 // most that a path may cost; 0 is no limit
	MaxExpanded int     // 0 is no limit
	MaxNodes    int     // nodes reached; 0 is 2^24 on a graph of unknown size, else no limit

	// Closest makes a search that finds no path, gives up, or is aimed at a wall
	// or off the grid return the path to the closest node it got to, along with
	// the error. Closest means by straight-line distance on a Grid, and elsewhere
	// by the unscaled metric or your own estimate. Ties go to the cheaper node.
	Closest bool

	// Trace, if set, is called after each expansion. It implies Plain.
	Trace func(Step[N])

	search *search[N] // on loan while a search is under way
	last   *search[N] // the one to borrow again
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
	pair := &s.scratch().pair
	*pair = [2]N{start, goal}
	return s.Find(ctx, Query[N]{Starts: pair[:1], Goals: pair[1:]})
}

// Find returns the cheapest of all paths from any start to any goal of q.
func (s *Searcher[N]) Find(ctx context.Context, q Query[N]) (Path[N], error) {
	if err := s.Begin(q); err != nil {
		return Path[N]{}, err
	}
	path, _, err := s.Resume(ctx, math.MaxInt)
	return path, err
}

// Begin sets up a search for [Searcher.Resume] to carry out in slices, under
// the settings as they are now. Any other search on s abandons it.
func (s *Searcher[N]) Begin(q Query[N]) error {
	return s.begin(request[N]{Searcher: *s, Query: q, bound: cmp.Or(s.MaxCost, infinity)}, s.validateQuery(q))
}

// Resume continues the search set up by [Searcher.Begin] for about the given
// number of expansions. Once done is true, path and err are what [Searcher.Find]
// would have returned; until then only path.Expanded is set.
//
// If the Grid or Network was edited since Begin, the error is [ErrChanged].
// So it is if a graph or rule of your own has changed a step of the path found.
// Its other changes cannot be seen: call Begin again.
func (s *Searcher[N]) Resume(ctx context.Context, expansions int) (path Path[N], done bool, err error) {
	switch {
	case s.search != nil && s.search.busy:
		return path, true, errBusy
	case s.search == nil || !s.search.underWay:
		return path, true, errors.New("astar: Resume without a search under way; call Begin")
	case ctx == nil:
		return path, true, errNilContext
	case expansions <= 0:
		return path, true, fmt.Errorf("astar: Resume needs at least 1 expansion, not %d", expansions)
	}
	path, done, err = s.search.resume(ctx, expansions)
	if done {
		s.release()
	}
	return path, done, err
}

var errBusy = errors.New("astar: a Searcher was used from its own callback; use Search or another Searcher")

// begin abandons any search under way and, unless r is refused, sets it up.
func (s *Searcher[N]) begin(r request[N], refusal error) error {
	search := s.scratch()
	if search.busy {
		return errBusy
	}
	search.underWay = false
	err := cmp.Or(s.validateSettings(), refusal)
	if err == nil {
		err = search.begin(r)
	}
	if err != nil {
		s.release()
	}
	return err
}

func (s *Searcher[N]) validateSettings() error {
	switch {
	case isNil(s.Graph):
		return errNilGraph
	case s.Weight != 0 && !(s.Weight >= 1 && s.Weight < infinity):
		return fmt.Errorf("astar: Weight is %v; it must be 0, or finite and at least 1", s.Weight)
	case !(s.MaxCost >= 0):
		return fmt.Errorf("astar: MaxCost is %v; it must be 0 or more", s.MaxCost)
	case s.MaxExpanded < 0:
		return fmt.Errorf("astar: MaxExpanded is %d; it must be 0 or more", s.MaxExpanded)
	case s.MaxNodes < 0:
		return fmt.Errorf("astar: MaxNodes is %d; it must be 0 or more", s.MaxNodes)
	}
	return nil
}

func (s *Searcher[N]) validateQuery(q Query[N]) error {
	switch {
	case len(q.Starts) == 0:
		return errors.New("astar: the query has no Starts")
	case len(q.Goals) == 0 && q.IsGoal == nil:
		return errors.New("astar: the query has no goals; set Goals or IsGoal")
	case len(q.Goals) > 0 && (q.IsGoal != nil || q.Estimate != nil):
		return errors.New("astar: the query has Goals, so it cannot have IsGoal or Estimate")
	case s.Closest && q.IsGoal != nil && q.Estimate == nil:
		return errors.New("astar: Closest with IsGoal needs an Estimate")
	}
	return cmp.Or(checkEndCosts("StartCosts", q.StartCosts, q.Starts), checkEndCosts("GoalCosts", q.GoalCosts, q.Goals))
}

func checkEndCosts[N comparable](name string, costs []float64, nodes []N) error {
	if len(costs) != 0 && len(costs) != len(nodes) {
		return fmt.Errorf("astar: %s has %d costs for %d nodes", name, len(costs), len(nodes))
	}
	for i, cost := range costs {
		if !(cost >= 0) {
			return fmt.Errorf("%w: %s[%d], for %v, is %v", ErrInvalidCost, name, i, nodes[i], cost)
		}
	}
	return nil
}
