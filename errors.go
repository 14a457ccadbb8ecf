package astar

import (
	"errors"
	"fmt"
)

// Errors are often wrapped with the node, cell or setting at fault: match them
// with [errors.Is].
var (
	// ErrNoPath means that no path exists, however long one searches.
	ErrNoPath = errors.New("astar: no path")
	// ErrLimit means that a limit cut the work short. A path may still exist.
	ErrLimit = errors.New("astar: limit reached")
	// ErrInvalidCost reports a negative or NaN cost or estimate, a total that
	// overflows, or a rule that lowers a cost.
	ErrInvalidCost = errors.New("astar: invalid cost")
	// ErrBlocked reports a wall where an open cell is needed.
	ErrBlocked = errors.New("astar: blocked")
	// ErrOutOfBounds reports a cell, node or edge that the graph does not have.
	ErrOutOfBounds = errors.New("astar: out of bounds")
	// ErrChanged reports that the graph was edited while a search was under way.
	ErrChanged = errors.New("astar: graph changed during the search")

	// ErrOverestimate reports an estimate above the true cost. See
	// [Searcher.CheckHeuristic].
	ErrOverestimate = errors.New("astar: heuristic overestimates")
	// ErrInconsistent reports an estimate that falls along an edge by more
	// than the edge costs. See [Searcher.CheckHeuristic].
	ErrInconsistent = errors.New("astar: heuristic is inconsistent")
)

var (
	errNilGraph   = errors.New("astar: graph is nil or was not made by a constructor")
	errNilContext = errors.New("astar: context is nil")
	errNilCost    = errors.New("astar: cost function is nil")
)

func limitReached[T int | float64](setting string, value T) error {
	return fmt.Errorf("%w: %s is %v", ErrLimit, setting, value)
}
