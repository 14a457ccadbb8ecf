package search

import (
	"context"
	"math"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/task"
)

// This file stops the loop: at a limit, when the context ends, or at the end of a slice.

// ResetMeter forgets the work done, and any pause that was due.
func (tree *Tree) ResetMeter() {
	tree.Meter = task.Meter{PauseAt: math.MaxInt}
	tree.pollAt = 0
}

// Allow starts a slice of so many expansions.
func (tree *Tree) Allow(expansions int) {
	tree.pollAt = tree.Expanded
	tree.PauseAt = tree.Expanded + min(expansions, math.MaxInt-tree.Expanded)
}

// mayGoOn returns any reason to stop: the context, the end of a slice, or a limit.
func (tree *Tree) mayGoOn(ctx context.Context) error {
	if tree.Expanded < tree.pollAt && tree.Reached <= tree.MaxNodes {
		return nil
	}
	return tree.poll(ctx)
}

func (tree *Tree) poll(ctx context.Context) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case tree.Expanded >= tree.PauseAt:
		return task.ErrPaused
	case tree.Reached > tree.MaxNodes:
		return fault.LimitReached("MaxNodes", tree.MaxNodes)
	case tree.Expanded >= tree.CheckAt:
		return errCheck
	}
	tree.pollAt = min(tree.PauseAt, tree.CheckAt)
	if ctx != context.Background() { // which never ends
		tree.pollAt = min(tree.pollAt, tree.Expanded+tree.PollEvery)
	}
	return nil
}

// close counts the expansion of a node, if the limit allows one.
func (tree *Tree) close(node int32) error {
	if tree.Expanded >= tree.MaxExpanded {
		return ErrSpent
	}
	tree.Expanded++
	tree.MarkClosed(node)
	return nil
}
