package astar

import (
	"sync"
	"sync/atomic"
)

// lazy guards data that the first search builds and edits then repair. Once
// the repairs between two searches have cost as much as a build, it drops the
// data instead, so that a flood of edits costs at most one rebuild.
type lazy struct {
	building sync.Mutex
	ready    atomic.Bool
	spent    atomic.Int64
}

// need makes the data ready. Concurrent searches may call it.
func (l *lazy) need(build func()) {
	if l.spent.Load() != 0 {
		l.spent.Store(0)
	}
	if l.ready.Load() {
		return
	}
	l.building.Lock()
	defer l.building.Unlock()
	if !l.ready.Load() {
		build()
		l.ready.Store(true)
	}
}

// remaining returns how much of an allowance for repairs is left.
func (l *lazy) remaining(allowance int) int { return allowance - int(l.spent.Load()) }

// spend accounts for a repair, and drops the data if that passes the allowance.
func (l *lazy) spend(work, allowance int) {
	if l.spent.Add(int64(work)) > int64(allowance) {
		l.ready.Store(false)
	}
}
