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

// Fill returns the cost from each start of a search to each of its goals. A wall is no error
// here. If the graph is reversible, it may search from the goals. Value is nil unless
// the space has numbered edges, and the sums of something else along the paths are wanted.
func Fill(ctx context.Context, s *search.Search, reversible bool, value func(edge int) float64) (graph.Table, error) {
	starts, goals := slices.Clone(s.Starts), slices.Clone(s.Goals)
	if len(goals) > 0 && len(starts) > graph.MaxCells/len(goals) {
		return graph.Table{}, fmt.Errorf("%w: a %d×%d matrix is too large; the most is %d costs", fault.ErrLimit, len(starts), len(goals), graph.MaxCells)
	}
	table := graph.Table{Costs: newRows(len(starts), len(goals)), Value: value}
	if value != nil {
		table.Sums = newRows(len(starts), len(goals))
	}
	if len(starts) == 0 || len(goals) == 0 {
		return table, nil
	}
	err := search.ErrDeclined
	if solver, ok := s.Space.(matrixSolver); ok {
		err = solver.SolveAll(task.Checkpoint{Ctx: ctx}, starts, goals, table)
	}
	if err == search.ErrDeclined {
		err = fillByLines(ctx, s, table, starts, goals, reversible && len(goals) < len(starts) && !s.Watched)
	}
	if err == nil {
		err = checkSums(s, starts, goals, table.Sums)
	}
	if err != nil {
		return graph.Table{}, err
	}
	return table, nil
}

func newRows(count, length int) [][]float64 {
	cells := make([]float64, count*length)
	rows := make([][]float64, count)
	for i := range rows {
		rows[i] = cells[i*length:][:length:length]
	}
	return rows
}

// A matrixSolver is a space that may be able to give every cost without a search.
type matrixSolver interface {
	SolveAll(c task.Checkpoint, starts, goals []graph.End, table graph.Table) error
}

// A planarSpace can guess how many nodes Dijkstra's algorithm closes on its way from
// the start to some others.
type planarSpace interface{ FloodSize(wanted []graph.End) int }

// A growingSpace numbers nodes as it meets them, and can let go of all but the ends.
type growingSpace interface{ Forget() }

// fillByLines works out one row at a time or, if backward, one column.
func fillByLines(ctx context.Context, s *search.Search, table graph.Table, starts, goals []graph.End, backward bool) error {
	l := lineSearch{Search: s, ctx: ctx, others: goals, byColumn: backward}
	origins := starts
	if backward {
		origins = goals
		l.others = starts
	}
	type line struct{ costs, sums []float64 }
	known := map[graph.End]line{}
	for i, origin := range origins {
		found, isKnown := known[origin]
		if !isKnown {
			var err error
			found.costs, err = l.costsAt(origin)
			if err == nil && table.Value != nil {
				found.sums, err = l.sumsAlong(found.costs, table.Value)
			}
			if err != nil {
				return err
			}
			known[origin] = found
		}
		l.copyLine(table.Costs, i, found.costs)
		l.copyLine(table.Sums, i, found.sums)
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

func (l *lineSearch) copyLine(rows [][]float64, i int, line []float64) {
	for j, x := range line {
		if l.byColumn {
			rows[j][i] = x
		} else {
			rows[i][j] = x
		}
	}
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
