package task

import (
	"runtime"
	"sync"

	"github.com/astar/astar/internal/threshold"
)

// A Background is work that cannot be paused. Another goroutine does it while the caller
// minds its context. A caller that gives up leaves the result for the next.
type Background struct {
	starting sync.Once
	done     chan struct{}
}

// Await calls work the first time only. What that sets may be read once the error is nil.
func (b *Background) Await(c Checkpoint, work func()) error {
	b.starting.Do(func() {
		b.done = make(chan struct{})
		run := func() {
			work()
			close(b.done)
		}
		if c.cancelled() == nil {
			run()
		} else {
			go run()
		}
	})
	select {
	case <-b.done: // even if the context has ended too
		return nil
	default:
	}
	select {
	case <-b.done:
		return nil
	case <-c.cancelled():
		return c.Err()
	}
}

// cancelled is nil if nothing can end a wait.
func (c Checkpoint) cancelled() <-chan struct{} {
	if c.Ctx == nil || runtime.GOARCH == "wasm" { // which has one thread
		return nil
	}
	return c.Ctx.Done()
}

// A BackgroundAllocation is a large one. The runtime may take a good part of a second to clear the memory.
type BackgroundAllocation struct{ background Background }

// Await is [Background.Await], but makes a small allocation on the caller's goroutine.
func (b *BackgroundAllocation) Await(c Checkpoint, cells int, allocate func()) error {
	if cells < threshold.Background {
		c.Ctx = nil
	}
	return b.background.Await(c, allocate)
}
