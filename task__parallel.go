package astar

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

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

// report counts some units of work as done.
func (p *workerPool) report(units int) {
	p.done.Add(int64(units))
	select {
	case p.advanced <- struct{}{}:
	default: // a report is already waiting
	}
}
