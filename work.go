package astar

import (
	"context"
	"errors"
	"math"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/astar/astar/internal/threshold"
)

// This file lets long work stop for a context or at the end of a slice, and
// spreads it over the cores.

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

// A backgroundAllocation is a large one. The runtime may take a good part of a
// second to clear the memory, so another goroutine waits for that while the caller
// minds its context. A caller that gives up leaves the result for the next.
type backgroundAllocation[T comparable] struct {
	starting sync.Once
	done     chan struct{}
	result   T
}

func (b *backgroundAllocation[T]) await(c checkpoint, cells int, allocate func() T) (T, error) {
	var cancelled <-chan struct{}
	if c.ctx != nil && cells >= threshold.Background && runtime.GOARCH != "wasm" { // which has one thread
		cancelled = c.ctx.Done()
	}
	b.starting.Do(func() {
		b.done = make(chan struct{})
		run := func() {
			b.result = allocate()
			close(b.done)
		}
		if cancelled == nil {
			run()
		} else {
			go run()
		}
	})
	select {
	case <-b.done:
		return b.result, nil
	case <-cancelled:
		var nothing T
		return nothing, c.err()
	}
}

// A workerPool shares jobs among the cores. No result may depend on which does what.
type workerPool struct {
	ctx  context.Context         // ends with the caller's, or on a failure
	fail context.CancelCauseFunc // stops all jobs, and gives the error of the whole

	busy     chan struct{} // holds a token for each extra goroutine at work
	done     atomic.Int64
	advanced chan struct{}
}

// inParallel runs work with a pool, and meanwhile tells progress, on the caller's
// goroutine, how many units have been done.
func inParallel(ctx context.Context, progress func(done int), work func(*workerPool)) error {
	pool := &workerPool{
		busy:     make(chan struct{}, runtime.GOMAXPROCS(0)-1),
		advanced: make(chan struct{}, 1),
	}
	pool.ctx, pool.fail = context.WithCancelCause(ctx)
	finished := make(chan struct{})
	defer func() { // even if progress panics, no worker outlives the call
		pool.fail(nil)
		<-finished
	}()
	go func() {
		defer close(finished)
		work(pool)
	}()
	for running := true; running; {
		select {
		case <-pool.advanced:
		case <-finished:
			running = false
		}
		progress(int(pool.done.Load()))
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return context.Cause(pool.ctx)
}

// share does a job as part of group on a spare core, or at once if there is none.
func (p *workerPool) share(group *sync.WaitGroup, job func()) {
	select {
	case p.busy <- struct{}{}:
		group.Go(func() {
			job()
			<-p.busy
		})
	default:
		job()
	}
}

// report counts some units of work as done.
func (p *workerPool) report(units int) {
	p.done.Add(int64(units))
	select {
	case p.advanced <- struct{}{}:
	default: // a report is already waiting
	}
}
