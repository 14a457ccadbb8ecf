package task

import (
	"context"
	"errors"
	"math"
)

// ErrPaused ends a slice of a search. It never reaches the user.
var ErrPaused = errors.New("paused")

// A Meter counts the expansions of a search, and says when its slice is over.
type Meter struct {
	Expanded int
	PauseAt  int // math.MaxInt if the search is not in slices
}

// Charge shortens the slice by some expansions, and reports whether it is over.
func (m *Meter) Charge(expansions int) bool {
	if m.PauseAt == math.MaxInt {
		return false
	}
	m.PauseAt -= expansions
	return m.PauseAt <= m.Expanded
}

// Set-up goes in chunks of about threshold.Chunk cells, each of which counts as
// chunkExpansions against a slice.
const (
	chunkExpansions = 1 << 10
)

// A Checkpoint is passed between the chunks of set-up. The zero value never stops it.
type Checkpoint struct {
	Ctx   context.Context
	Meter *Meter // nil if only ctx can stop the work
}

// Pass charges for one chunk, and returns any reason to stop.
func (c Checkpoint) Pass() error {
	if err := c.Err(); err != nil {
		return err
	}
	if c.Meter != nil && c.Meter.Charge(chunkExpansions) {
		return ErrPaused
	}
	return nil
}

// Err returns the context's error, without charging for any work.
func (c Checkpoint) Err() error {
	if c.Ctx == nil {
		return nil
	}
	return c.Ctx.Err()
}
