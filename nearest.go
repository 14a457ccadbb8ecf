package astar

import (
	"context"
	"iter"

	"github.com/astar/astar/internal/matrix"
	"github.com/astar/astar/internal/paths"
	"github.com/astar/astar/internal/search"
)

// Nearest yields a cheapest path to each goal of q in turn, nearest first. One search
// serves them all, and it goes only as far as it must, so break when you have enough.
// A goal that is out of reach is left out.
//
// The last thing yielded is an error if no goal can be reached, or if a limit, ctx or
// an edit ends the list early. The limits and Expanded count the whole search. Weight
// and Closest do not apply. You may use the Searcher for other calls inside the loop.
func (s *Searcher[N]) Nearest(ctx context.Context, q Query[N]) iter.Seq2[Path[N], error] {
	return listPaths(ctx, s, "", q, func(c *session[N], yield func(search.Result, error) bool) {
		paths.EachNearest(ctx, &c.core, yield)
	})
}

// Matrix returns a distance matrix: row i holds the cost of the cheapest path from
// starts[i] to each of the goals. A cost is +Inf if there is no path, if every path
// costs more than MaxCost, or if an end is on a wall.
//
// A prepared [Network] answers from its hierarchy, unless Plain or Trace is set.
// Otherwise Dijkstra's algorithm runs from each start, or from each goal if those are
// fewer, until it has the costs that it needs. MaxExpanded and MaxNodes apply to each
// run. A [Grid] searches pair by pair instead where that is less work, unless Plain,
// Trace or one of those two limits is set.
func (s *Searcher[N]) Matrix(ctx context.Context, starts, goals []N) ([][]float64, error) {
	c, err := s.acquireFor(ctx, "")
	if err != nil {
		return nil, err
	}
	defer s.release()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c.heuristic = nil
	c.query = Query[N]{Starts: starts, Goals: goals}
	if err := c.translate(); err != nil {
		return nil, err
	}
	return matrix.Costs(ctx, &c.core, c.stored != nil && c.stored.reversible())
}
