package astar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
)

// These end a driver's loop, and never reach the user.
var (
	errPaused     = errors.New("paused")
	errCheckpoint = errors.New("checkpoint")
	errSpent      = fmt.Errorf("%w: MaxExpanded", ErrLimit) // reported with its value
	errExhausted  = errors.New("no open nodes")
)

// allow pauses the frontier after so many more expansions.
func (f *frontier) allow(expansions int) {
	f.pollAt, f.pauseAt = f.expanded, f.expanded+min(expansions, math.MaxInt-f.expanded)
}

// takeBest removes the open node of least f, unless it is time to stop.
func (f *frontier) takeBest(ctx context.Context) (int32, error) {
	if f.expanded >= f.pollAt || f.reached > f.maxNodes {
		if err := f.poll(ctx); err != nil {
			return none, err
		}
	}
	if top := f.queue.pop(f.records); top.item != none {
		return top.item, nil
	}
	return none, errExhausted
}

func (f *frontier) poll(ctx context.Context) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case f.expanded >= f.pauseAt:
		return errPaused
	case f.reached > f.maxNodes:
		return limitReached("MaxNodes", f.maxNodes)
	case f.expanded >= f.checkAt:
		return errCheckpoint
	}
	f.pollAt = min(f.expanded+f.pollEvery, f.pauseAt, f.checkAt)
	return nil
}

// close counts an expansion of a node, if the limit allows one.
func (f *frontier) close(id int32) error {
	if f.expanded >= f.maxExpanded {
		return errSpent
	}
	f.expanded++
	f.records[id].mark |= closed
	return nil
}

// A pace lets set-up work stop for the context, or at the end of a slice. The
// zero pace never stops.
type checkpoint struct {
	ctx      context.Context
	frontier *frontier
}

// A stint of set-up covers about stintCells cells, and counts as stintExpansions.
const chunkCells, chunkExpansions = 1 << 13, 1 << 10

// next is called between stints.
func (p checkpoint) next() error {
	if f := p.frontier; f != nil && f.pauseAt != math.MaxInt {
		if f.pauseAt -= chunkExpansions; f.pauseAt <= f.expanded {
			return cmp.Or(p.err(), errPaused)
		}
	}
	return p.err()
}

func (p checkpoint) err() error {
	if p.ctx == nil {
		return nil
	}
	return p.ctx.Err()
}
