package astar

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"sync"
	"sync/atomic"
)

// lazy guards data that searches build when they first need it. The work goes
// in stints and keeps its progress, so a search can stop between them and the
// next one carries on.
type lazy struct {
	building sync.Mutex
	ready    atomic.Bool
	progress int // the builder's own count; 0 is not begun
}

// need makes the data ready, by calling stint until it reports that it is done.
// Concurrent searches may call it.
func (l *lazy) need(p checkpoint, stint func() (done bool, err error)) error {
	for !l.ready.Load() {
		if err := l.advance(stint); err != nil || l.ready.Load() {
			return err
		}
		if err := p.next(); err != nil {
			return err
		}
	}
	return nil
}

func (l *lazy) advance(stint func() (bool, error)) error {
	l.building.Lock()
	defer l.building.Unlock()
	if l.ready.Load() {
		return nil
	}
	done, err := stint()
	l.ready.Store(done)
	return err
}

// drop makes the next search build the data afresh.
func (l *lazy) drop() {
	l.ready.Store(false)
	l.progress = 0
}

// An errand is a large allocation. The runtime may take a good part of a second
// to clear one, so it is made on the side while the caller minds its context.
// A caller that gives up leaves the result for the next.
type backgroundAllocation[T comparable] struct {
	starting sync.Once
	done     chan struct{}
	result   T
}

// errandCells is the size from which an allocation is worth an errand.
const backgroundFrom = 1 << 19

func (e *backgroundAllocation[T]) await(p checkpoint, cells int, allocate func() T) (result T, err error) {
	if runtime.GOARCH == "wasm" { // which has no other thread to send
		e.starting.Do(func() { e.result = allocate() })
		return e.result, nil
	}
	var ended <-chan struct{}
	if p.ctx != nil && cells >= backgroundFrom {
		ended = p.ctx.Done()
	}
	e.starting.Do(func() {
		e.done = make(chan struct{})
		run := func() {
			e.result = allocate()
			close(e.done)
		}
		if ended == nil {
			run()
		} else {
			go run()
		}
	})
	select {
	case <-e.done:
		return e.result, nil
	case <-ended:
		return result, p.err()
	}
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
