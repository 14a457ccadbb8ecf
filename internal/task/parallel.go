package task

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// A WorkerPool shares jobs among the cores. No result may depend on which does what.
type WorkerPool struct {
	Ctx  context.Context         // ends with the caller's, or on a failure
	Fail context.CancelCauseFunc // stops all jobs, and gives the error of the whole

	busy     chan struct{} // holds a token for each extra goroutine at work
	done     atomic.Int64
	advanced chan struct{}
}

// InParallel runs work with a pool, and meanwhile tells progress, on the caller's
// goroutine, how many units have been done.
func InParallel(ctx context.Context, progress func(done int), work func(*WorkerPool)) error {
	pool := &WorkerPool{
		busy:     make(chan struct{}, runtime.GOMAXPROCS(0)-1),
		advanced: make(chan struct{}, 1),
	}
	pool.Ctx, pool.Fail = context.WithCancelCause(ctx)
	finished := make(chan struct{})
	defer func() { // even if progress panics, no worker outlives the call
		pool.Fail(nil)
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
	return context.Cause(pool.Ctx)
}

// Share does a job as part of group on a spare core, or at once if there is none.
func (p *WorkerPool) Share(group *sync.WaitGroup, job func()) {
	select {
	case p.busy <- struct{}{}:
		group.Add(1)
		go func() {
			defer group.Done()
			job()
			<-p.busy
		}()
	default:
		job()
	}
}

// Report counts some units of work as done.
func (p *WorkerPool) Report(units int) {
	p.done.Add(int64(units))
	select {
	case p.advanced <- struct{}{}:
	default: // a report is already waiting
	}
}
