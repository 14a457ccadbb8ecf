package astar

import (
	"errors"
	"fmt"
)

// askHeuristic returns the user's estimate from n to the nearest goal.
func (r *run[N]) askHeuristic(n N) float64 {
	if r.goalEstimate != nil {
		return r.checkEstimate(n, r.goalEstimate(n))
	}
	if r.Heuristic == nil {
		return 0
	}
	least := infinity
	for _, goal := range r.goals {
		if h := r.checkEstimate(n, r.Heuristic.Estimate(n, goal)); h < least {
			least = h
		}
	}
	return least
}

func (r *run[N]) checkEstimate(n N, h float64) float64 {
	if h >= 0 {
		return h
	}
	r.fail(fmt.Errorf("%w: the estimate at %v is %v", ErrInvalidCost, n, h))
	return infinity
}

// needHeuristic refuses Closest where nothing measures closeness.
func (r *run[N]) needHeuristic() error {
	if r.Closest && r.Heuristic == nil && r.goalEstimate == nil {
		return errors.New("astar: Closest needs a Heuristic, except on a Grid")
	}
	return nil
}
