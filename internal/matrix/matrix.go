package matrix

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/task"
)

// Costs returns the cost from each start of a search to each of its goals. A wall is
// no error here. If the graph is reversible, it may search from the goals.
func Costs(ctx context.Context, s *search.Search, reversible bool) ([][]float64, error) {
	starts, goals := slices.Clone(s.Starts), slices.Clone(s.Goals)
	if len(goals) > 0 && len(starts) > graph.MaxCells/len(goals) {
		return nil, fmt.Errorf("%w: a %d×%d matrix is too large; the most is %d costs", fault.ErrLimit, len(starts), len(goals), graph.MaxCells)
	}
	cells := make([]float64, len(starts)*len(goals))
	costs := make([][]float64, len(starts))
	for i := range costs {
		costs[i] = cells[i*len(goals):][:len(goals):len(goals)]
	}
	if len(cells) == 0 {
		return costs, nil
	}
	err := search.ErrDeclined
	if solver, ok := s.Space.(matrixSolver); ok {
		err = solver.SolveAll(task.Checkpoint{Ctx: ctx}, starts, goals, costs)
	}
	if err == search.ErrDeclined {
		err = fillByLines(ctx, s, costs, starts, goals, reversible && len(goals) < len(starts) && !s.Watched)
	}
	if err != nil {
		return nil, err
	}
	return costs, nil
}

// A matrixSolver is a space that may be able to give every cost without a search.
type matrixSolver interface {
	SolveAll(c task.Checkpoint, starts, goals []graph.End, costs [][]float64) error
}

// A planarSpace can guess how many nodes Dijkstra's algorithm closes on its way from
// the start to some others.
type planarSpace interface{ FloodSize(wanted []graph.End) int }

// A growingSpace numbers nodes as it meets them, and can let go of all but the ends.
type growingSpace interface{ Forget() }

// fillByLines works out one row at a time or, if backward, one column.
func fillByLines(ctx context.Context, s *search.Search, costs [][]float64, starts, goals []graph.End, backward bool) error {
	l := lineSearch{Search: s, ctx: ctx, others: goals, byColumn: backward}
	origins := starts
	if backward {
		origins = goals
		l.others = starts
	}
	known := map[graph.End][]float64{}
	for i, origin := range origins {
		if known[origin] == nil {
			line, err := l.costsAt(origin)
			if err != nil {
				return err
			}
			known[origin] = line
		}
		for j, cost := range known[origin] {
			if backward {
				costs[j][i] = cost
			} else {
				costs[i][j] = cost
			}
		}
	}
	return nil
}

// A lineSearch finds the costs between one end and all those of the other kind.
type lineSearch struct {
	*search.Search
	ctx      context.Context
	others   []graph.End
	byColumn bool
}

func (l *lineSearch) beginFlood(origin graph.End) error {
	l.Backward = l.byColumn
	return l.BeginBetween([]graph.End{origin}, nil, estimate.NoGoal)
}

func (l *lineSearch) costsAt(origin graph.End) ([]float64, error) {
	line := slices.Repeat([]float64{num.Inf}, len(l.others))
	err := l.beginFlood(origin)
	if errors.Is(err, fault.ErrBlocked) {
		return line, nil
	}
	if err != nil {
		return nil, err
	}
	if plane, ok := l.Space.(planarSpace); ok && !l.Plain && !l.Counted() {
		finished, err := l.searchPairs(line, origin, plane.FloodSize(l.others))
		if finished || err != nil {
			return line, err
		}
		if err := l.beginFlood(origin); err != nil {
			return nil, err
		}
	}
	flood, err := l.OpenFlood(l.ctx, slices.Clone(l.others), true)
	if err != nil {
		return nil, err
	}
	if _, err := flood.Run(l.ctx); err != nil {
		return nil, err
	}
	for j, node := range l.others {
		line[j] = l.LeastAt(node.ID, l.Tree.IsClosed)
	}
	if growing, ok := l.Space.(growingSpace); ok {
		growing.Forget()
	}
	return line, nil
}

// searchPairs fills a line with one guided search for each cost. It gives up once
// those look like more work than closing so many nodes.
func (l *lineSearch) searchPairs(line []float64, origin graph.End, allowance int) (finished bool, err error) {
	const setUpCost, expansionCost = 16, 3 // in nodes closed
	// Once the regions are known, no search's work depends on an earlier one's.
	if _, err := l.Space.Survey(task.Checkpoint{Ctx: l.ctx}); err != nil {
		return false, err
	}
	if _, err := l.Space.DropCutOff(task.Checkpoint{Ctx: l.ctx}, nil); err != nil {
		return false, err
	}
	work := 0
	for i, other := range l.others {
		if mean := max(work/max(i, 1), setUpCost); mean > allowance/(len(l.others)-i) || work > allowance {
			return false, nil
		}
		path, err := l.searchPair(origin, other)
		switch {
		case err == nil:
			line[i] = path.Cost
		case !errors.Is(err, fault.ErrNoPath) && !errors.Is(err, fault.ErrBlocked) && !errors.Is(err, fault.ErrLimit):
			return false, err
		}
		work += setUpCost + expansionCost*path.Expanded + len(path.IDs)/4
	}
	return true, nil
}

func (l *lineSearch) searchPair(start, goal graph.End) (search.Result, error) {
	if l.byColumn {
		start, goal = goal, start
	}
	l.Backward = false
	if err := l.BeginBetween([]graph.End{start}, []graph.End{goal}, estimate.ByDefault); err != nil {
		return search.Result{}, err
	}
	return l.Finish(l.ctx)
}
