package task

import (
	"runtime"
	"sync"

	"github.com/astar/astar/internal/threshold"
)

// A BackgroundAllocation is a large one. The runtime may take a good part of a
// second to clear the memory, so another goroutine waits for that while the caller
// minds its context. A caller that gives up leaves the result for the next.
type BackgroundAllocation struct {
	starting sync.Once
	done     chan struct{}
}

// Await calls allocate the first time only. What that sets may be read once the error is nil.
func (b *BackgroundAllocation) Await(c Checkpoint, cells int, allocate func()) error {
	var cancelled <-chan struct{}
	if c.Ctx != nil && cells >= threshold.Background && runtime.GOARCH != "wasm" { // which has one thread
		cancelled = c.Ctx.Done()
	}
	b.starting.Do(func() {
		b.done = make(chan struct{})
		run := func() {
			allocate()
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
		return nil
	case <-cancelled:
		return c.Err()
	}
}
