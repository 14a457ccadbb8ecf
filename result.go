package astar

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
)

// resume runs the loop for a while and, if the search ends, builds its result.
func (r *run[N]) resume(ctx context.Context, expansions int) (path Path[N], done bool, err error) {
	r.busy, r.underWay = true, false // a panic in a callback ends the search
	defer func() { r.busy = false }()

	pauseAt := r.expanded + min(expansions, math.MaxInt-r.expanded)
	for !r.edited() {
		var end int32
		end, err = r.search(ctx, pauseAt)
		if err == errPaused {
			r.underWay = true
			return Path[N]{Expanded: r.expanded}, false, nil
		}
		path, err = r.conclude(end, err)
		if !r.jumping || !r.anyPruned || r.fault != nil {
			break
		}
		// The heuristic closes cells, which jumps cannot go round.
		r.Plain = true
		if r.fault = r.start(); r.fault != nil {
			break
		}
	}
	if r.edited() {
		r.fault = ErrChanged
	}
	if r.fault != nil {
		return Path[N]{Expanded: r.expanded}, true, r.fault
	}
	return path, true, err
}

func (r *run[N]) edited() bool {
	return r.history != nil && r.history.edits != r.editsSeen
}

// conclude builds the path to the goal, or to the closest node if one is due.
func (r *run[N]) conclude(end int32, err error) (Path[N], error) {
	if err == nil {
		err = r.verdict // the goal reached was a stand-in
	} else if err != r.verdict && errors.Is(r.verdict, ErrBlocked) {
		err = fmt.Errorf("%w; %w", r.verdict, err)
	}
	if end == none && r.Closest {
		end = r.closest
	}
	path := Path[N]{Expanded: r.expanded}
	if end == none || r.fault != nil {
		return path, err
	}
	r.trail = r.trail[:0]
	for id := end; id != none; id = r.records[id].parent {
		r.trail = append(r.trail, id)
	}
	slices.Reverse(r.trail)
	path.Nodes, path.Cost = r.space.path(r.trail)
	if !(path.Cost < infinity) {
		r.fail(fmt.Errorf("%w: a step of the path found is gone", ErrChanged))
	}
	return path, err
}

// nodesOf lists the nodes of a trail in a new slice.
func (r *run[N]) nodesOf(trail []int32) []N {
	nodes := make([]N, len(trail))
	for i, id := range trail {
		nodes[i] = r.space.node(id)
	}
	return nodes
}
