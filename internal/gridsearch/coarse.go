package gridsearch

import (
	"cmp"
	"math"

	"github.com/astar/astar/internal/blocks"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// coarseEngine plans a route over blocks, and then searches cell by cell in a corridor round it.
type coarseEngine struct {
	cellEngine
	planner  *blocks.Planner // nil until needed
	planning bool            // the planner has begun on this query
}

// Applies is true where the corridor would take less work than an exact search. The work of
// the first grows with the distance. That of the second grows with its square, and with the
// share of cells that jumps must stop at.
func (e *coarseEngine) Applies() bool {
	s := e.space
	r := s.request
	if !r.Coarse || !r.IsFirstTry() || s.dynamic || s.rulesSteps || len(r.Starts) == 0 || len(r.Goals) == 0 || !blocks.Suits(s.t) {
		return false
	}
	rough := min(2*s.t.Roughness(), s.t.OpenCells())
	return int64(s.leastDistance())*int64(rough) >= threshold.CoarseDistance*int64(s.t.OpenCells())
}

// leastDistance returns that from the first start to any goal, or from any start to the first goal.
func (s *Space) leastDistance() int {
	t := s.t
	r := s.request
	least := math.MaxInt
	for _, start := range r.Starts {
		least = min(least, t.Moves.Distance(t.Point(start.ID), t.Point(r.Goals[0].ID)))
	}
	for _, goal := range r.Goals[1:] {
		least = min(least, t.Moves.Distance(t.Point(r.Starts[0].ID), t.Point(goal.ID)))
	}
	return least
}

func (e *coarseEngine) Adjust(p *search.Policy) {
	e.cellEngine.Adjust(p)
	p.Inexact = true
}

// Failed leaves every error to an exact search, as a path off the corridor may meet a limit.
func (e *coarseEngine) Failed(_ *search.Tree, o search.Outcome) bool { return o.Exhausted || o.Limited }

func (e *coarseEngine) Prepare(c task.Checkpoint, tree *search.Tree) (search.Expander, error) {
	s := e.space
	if _, err := e.cellEngine.Prepare(c, tree); err != nil {
		return nil, err
	}
	s.lookBack.Reset(s, s.request, false, false) // as it would take the corridor for the whole map
	if e.planner == nil {
		e.planner = new(blocks.Planner)
	}
	if !e.planning {
		e.planner.Begin(s.t, s.request, s)
		e.planning = true
	}
	found, err := e.planner.Run(c)
	if err := cmp.Or(s.fault(), err); err != nil {
		return nil, err
	}
	e.planning = false
	if !found {
		return nil, search.ErrDeclined
	}
	tree.Expanded += e.planner.Expanded()
	return e, nil
}

func (e *coarseEngine) Expand(tree *search.Tree, id int32) error {
	if !e.planner.InCorridor(id) {
		return nil
	}
	return e.cellEngine.Expand(tree, id)
}

func (e *coarseEngine) release() {
	if e.planner != nil {
		e.planner.Release()
	}
}
