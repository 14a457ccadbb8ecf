package astar

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/matrix"
	"github.com/astar/astar/internal/paths"
	"github.com/astar/astar/internal/search"
)

// Nearest yields a cheapest path to each goal of q in turn, nearest first. One search
// serves them all, and it goes only as far as it must, so break when you have enough.
// A goal that is out of reach is left out. For the open cell nearest to a wall, use [Grid.Nearest].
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
// Otherwise, and on a view, Dijkstra's algorithm runs from each start, or from each goal
// if those are fewer, until it has the costs that it needs.
// MaxExpanded and MaxNodes apply to each run.
//
// A [Grid] searches pair by pair instead where that is less work, unless Plain,
// Trace or one of those two limits is set. For distances as well as times, use [Searcher.MatrixAlong].
func (s *Searcher[N]) Matrix(ctx context.Context, starts, goals []N) ([][]float64, error) {
	table, err := s.fillMatrix(ctx, starts, goals, nil)
	return table.Costs, err
}

// MatrixAlong is [Searcher.Matrix] on a [Network], and also adds up a second value along each
// cheapest path, such as the metres of the quickest route. A sum is +Inf where the cost is.
// Where paths tie, it is that of one of them, which need not be the one that a search gives.
//
// The value function is given the numbers of the edges on those paths, in no set order and
// perhaps more than once. Of parallel edges, a path takes the one that [Network.EdgesAlong]
// does. A value may be negative; a value or a sum that is NaN gives [ErrInvalidCost].
func (s *Searcher[N]) MatrixAlong(ctx context.Context, starts, goals []N, value func(edge int) float64) (costs, sums [][]float64, err error) {
	if value == nil {
		return nil, nil, errors.New("astar: MatrixAlong needs a value function, not nil")
	}
	table, err := s.fillMatrix(ctx, starts, goals, value)
	return table.Costs, table.Sums, err
}

func (s *Searcher[N]) fillMatrix(ctx context.Context, starts, goals []N, value func(edge int) float64) (none graph.Table, err error) {
	c, err := s.acquireFor(ctx, "")
	if err != nil {
		return none, err
	}
	defer s.release()
	if _, isNetwork := c.stored.(*Network[N]); value != nil && !isNetwork {
		return none, fmt.Errorf("astar: MatrixAlong needs a Network, whose edges have numbers, not a %T", s.Graph)
	}
	if err := ctx.Err(); err != nil {
		return none, err
	}
	c.heuristic = nil
	c.query = Query[N]{Starts: starts, Goals: goals}
	if err := c.translate(); err != nil {
		return none, err
	}
	return matrix.Fill(ctx, &c.core, c.stored != nil && c.stored.reversible(), value)
}
