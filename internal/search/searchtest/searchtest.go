// Package searchtest sets searches up by node number, for the tests of the internal
// packages. It has a stand-in for the top level, and a small graph with slow, sure answers.
package searchtest

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/task"
)

// Caller stands in for the top level. Its nodes are their own numbers.
type Caller struct {
	Estimate func(id int32) float64 // for a guide of kind ByUser
}

func (Caller) Name(id int32) string                  { return fmt.Sprint(id) }
func (Caller) IsGoal(int32) bool                     { return false }
func (Caller) AimGuide(task.Checkpoint) error        { return nil }
func (c Caller) Ask(id int32) float64                { return c.Estimate(id) }
func (Caller) Barrier(int32) float64                 { return 0 }
func (Caller) Remoteness(int32) float64              { return 0 }
func (Caller) Position(int32) (geom.Position, error) { return geom.Position{}, nil }
func (Caller) Show(search.Change, []search.Change)   {}
func (Caller) Reprice(float64, []int32) float64      { panic("searchtest: no path is priced again") }

// New returns a search with the default settings, and no space yet.
func New() *search.Search {
	s := new(search.Search)
	s.Caller = Caller{}
	s.Settings = search.Settings{Weight: 1, Bound: num.Inf}
	return s
}

// Ends lists some nodes that have no cost of their own.
func Ends(ids ...int32) []graph.End {
	ends := make([]graph.End, len(ids))
	for i, id := range ids {
		ends[i].ID = id
	}
	return ends
}

// Find carries a search that has a space from one node to another.
func Find(ctx context.Context, s *search.Search, start, goal int32, kind estimate.Kind) (search.Result, error) {
	if err := s.BeginBetween(Ends(start), Ends(goal), kind); err != nil {
		return search.Result{}, err
	}
	return s.Finish(ctx)
}

// CheckCheapest searches from node 0 to every node of a graph. It returns an error for the
// first path that is not valid and cheapest.
func CheckCheapest(ctx context.Context, s *search.Search, g Graph) error {
	for goal, want := range g.Distances(0) {
		path, err := Find(ctx, s, 0, int32(goal), estimate.ByDefault)
		if want == num.Inf && errors.Is(err, fault.ErrNoPath) {
			continue
		}
		if err != nil || path.Cost != want || g.Walk(path.IDs, 0, int32(goal)) != want {
			return fmt.Errorf("to %d: %v, %v; want cost %v", goal, path, err, want)
		}
	}
	return nil
}

// An Option changes a request.
type Option func(r *search.Request)

func Plain(r *search.Request)    { r.Plain = true }
func Limited(r *search.Request)  { r.MaxNodes = 5 }
func Weighted(r *search.Request) { r.Weight = 2 }
func Closest(r *search.Request)  { r.Closest = true }
func FellBack(r *search.Request) { r.FellBack = true }
func Nearest(r *search.Request)  { r.Job = search.EveryGoal }

// Choose plans a search that has begun, and returns the first solver that applies, or nil,
// and the first engine.
func Choose(ctx context.Context, s *search.Search, options []Option) (solver search.Solver, engine search.Engine, err error) {
	s.Guide.AsksEachGoal = true
	for _, set := range options {
		set(&s.Request)
	}
	if err := s.Plan(ctx); err != nil {
		return nil, nil, err
	}
	solvers := s.Space.Solvers()
	if i := slices.IndexFunc(solvers, search.Solver.Applies); i >= 0 {
		solver = solvers[i]
	}
	engines := s.Space.Engines()
	return solver, engines[slices.IndexFunc(engines, search.Engine.Applies)], nil
}

// SetEnds gives a search its start and goal, for a driver that begins it.
func SetEnds(s *search.Search, start, goal int32) {
	s.Starts = Ends(start)
	s.Goals = Ends(goal)
	s.StartCount = 1
	s.GoalCount = 1
	s.Guide.Kind = estimate.ByDefault
}
