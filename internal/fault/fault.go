package fault

import (
	"errors"
	"fmt"
)

// The public package documents these, under the same names.
var (
	ErrNoPath       = errors.New("astar: no path")
	ErrLimit        = errors.New("astar: limit reached")
	ErrInvalidCost  = errors.New("astar: invalid cost")
	ErrBlocked      = errors.New("astar: blocked")
	ErrOutOfBounds  = errors.New("astar: out of bounds")
	ErrChanged      = errors.New("astar: graph changed during the search")
	ErrOverestimate = errors.New("astar: heuristic overestimates")
	ErrInconsistent = errors.New("astar: heuristic is inconsistent")
)

// LimitReached names the setting that has cut some work short.
func LimitReached[T int | float64](setting string, value T) error {
	return fmt.Errorf("%w: %s is %v", ErrLimit, setting, value)
}

// InvalidStep reports an edge whose cost is negative or NaN.
func InvalidStep(from, to string, cost float64) error {
	return fmt.Errorf("%w: the edge from %s to %s costs %v", ErrInvalidCost, from, to, cost)
}
