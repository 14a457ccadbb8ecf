package astar

import (
	"errors"
	"fmt"
)

// The public package documents these, under the same names.
var (
	errNoPath       = errors.New("astar: no path")
	errLimit        = errors.New("astar: limit reached")
	errInvalidCost  = errors.New("astar: invalid cost")
	errBlocked      = errors.New("astar: blocked")
	errOutOfBounds  = errors.New("astar: out of bounds")
	errChanged      = errors.New("astar: graph changed during the search")
	errOverestimate = errors.New("astar: heuristic overestimates")
	errInconsistent = errors.New("astar: heuristic is inconsistent")
)

// limitReached names the setting that has cut some work short.
func limitReached[T int | float64](setting string, value T) error {
	return fmt.Errorf("%w: %s is %v", errLimit, setting, value)
}

// invalidStep reports an edge whose cost is negative or NaN.
func invalidStep(from, to string, cost float64) error {
	return fmt.Errorf("%w: the edge from %s to %s costs %v", errInvalidCost, from, to, cost)
}
