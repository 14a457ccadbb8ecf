package astar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
)

const pollInterval = 256 // expansions between looks at the context

var errPaused = errors.New("paused")

// search is the A* loop. It returns the goal reached, or why it stopped.
func (r *run[N]) search(ctx context.Context, pauseAt int) (int32, error) {
	maxExpanded, maxNodes := cmp.Or(r.MaxExpanded, math.MaxInt), cmp.Or(r.MaxNodes, math.MaxInt)
	for pollAt := r.expanded; ; {
		if r.expanded >= pollAt {
			if err := ctx.Err(); err != nil {
				return none, err
			}
			if r.expanded >= pauseAt {
				return none, errPaused
			}
			pollAt = min(r.expanded+pollInterval, pauseAt)
		}
		if r.reached > maxNodes {
			return none, fmt.Errorf("%w: MaxNodes is %d", ErrLimit, maxNodes)
		}
		id := r.queue.pop(r.records)
		if id == none {
			return none, r.exhausted()
		}
		if r.arrived(id) {
			return id, nil
		}
		if r.Closest {
			r.considerClosest(id)
		} else if r.field {
			r.trail = append(r.trail, id)
		}
		if r.expanded >= maxExpanded {
			return none, fmt.Errorf("%w: MaxExpanded is %d", ErrLimit, maxExpanded)
		}
		r.expanded++
		r.records[id].mark |= closed
		if r.Trace != nil {
			r.expandAndTrace(id)
		} else {
			r.space.expand(id)
		}
		if r.fault != nil {
			return none, r.fault
		}
	}
}

func (r *run[N]) arrived(id int32) bool {
	if len(r.goalIDs) == 1 {
		return id == r.goalIDs[0]
	}
	return r.arrivedAtAny(id)
}

func (r *run[N]) arrivedAtAny(id int32) bool {
	if r.isGoal != nil {
		return r.isGoal(r.space.node(id))
	}
	_, listed := slices.BinarySearch(r.goalIDs, id)
	return listed
}

func (r *run[N]) considerClosest(id int32) {
	d := r.space.remoteness(id)
	if d < r.leastRemoteness || d == r.leastRemoteness && r.records[id].g < r.records[r.closest].g {
		r.closest, r.leastRemoteness = id, d
	}
}

// exhausted explains an empty queue. It is how a field ends well.
func (r *run[N]) exhausted() error {
	switch {
	case r.cut > 0 && r.budget == math.MaxFloat64:
		r.fail(fmt.Errorf("%w: the total overflows at %v", ErrInvalidCost, r.space.node(r.lastCut)))
		return r.fault
	case r.field:
		return nil
	case r.cut > 0:
		return fmt.Errorf("%w: MaxCost is %v", ErrLimit, r.MaxCost)
	}
	return cmp.Or(r.verdict, ErrNoPath)
}
