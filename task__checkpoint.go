package astar

import (
	"context"
	"errors"
	"math"
)

// errPaused ends a slice of a search. It never reaches the user.
var errPaused = errors.New("paused")

// A meter counts the expansions of a search, and says when its slice is over.
type meter struct {
	expanded int
	pauseAt  int // math.MaxInt if the search is not in slices
}

// charge shortens the slice by some expansions, and reports whether it is over.
func (m *meter) charge(expansions int) bool {
	if m.pauseAt == math.MaxInt {
		return false
	}
	m.pauseAt -= expansions
	return m.pauseAt <= m.expanded
}

// Set-up goes in chunks of about threshold.Chunk cells, each of which counts as
// chunkExpansions against a slice.
const (
	chunkExpansions = 1 << 10
)

// A checkpoint is passed between the chunks of set-up. The zero value never stops it.
type checkpoint struct {
	ctx   context.Context
	meter *meter // nil if only ctx can stop the work
}

// pass charges for one chunk, and returns any reason to stop.
func (c checkpoint) pass() error {
	if err := c.err(); err != nil {
		return err
	}
	if c.meter != nil && c.meter.charge(chunkExpansions) {
		return errPaused
	}
	return nil
}

// err returns the context's error, without charging for any work.
func (c checkpoint) err() error {
	if c.ctx == nil {
		return nil
	}
	return c.ctx.Err()
}
