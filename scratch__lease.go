package astar

import (
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
)

// A lease says who may use some scratch memory. Between uses that sits in a pool, and is
// also held by its last user, which keeps it from the garbage collector. Whoever claims
// it first has it.
type lease struct {
	busy bool // inside a call, which may reach the user's callbacks

	claimed, pooled atomic.Bool
	pool            *sync.Pool
	sizeClass       int
}

// A holder is scratch memory under a lease.
type holder interface{ leased() *lease }

// Graphs of different sizes draw on different pools, so that small searches do not keep
// a huge one's memory alive.
func sizeClassOf(size int) int { return bits.Len32(uint32(size)) }

// reclaim is for the last user. It reports whether the memory is free, and suits a graph of some size.
func (l *lease) reclaim(size int) bool {
	return l.sizeClass == sizeClassOf(size) && l.claimed.CompareAndSwap(false, true)
}

// pools holds the idle memory of one type, by size class.
type pools struct {
	sample holder // a nil one, of that type
	bySize [33]sync.Pool
}

// allPools lists those of each type in use. A program has few, so a scan is quicker than a map.
var allPools atomic.Pointer[[]*pools]

func poolsFor(sample holder) *pools {
	for {
		var known []*pools
		list := allPools.Load()
		if list != nil {
			known = *list
		}
		for _, candidate := range known {
			if candidate.sample == sample {
				return candidate
			}
		}
		longer := append(slices.Clip(known), &pools{sample: sample})
		allPools.CompareAndSwap(list, &longer)
	}
}

// borrow claims memory of the type that a nil sample has, for a graph of some size.
func borrow(sample holder, size int, create func() holder) holder {
	class := sizeClassOf(size)
	pool := &poolsFor(sample).bySize[class]
	for {
		h, ok := pool.Get().(holder)
		if !ok {
			h = create()
			h.leased().pool = pool
			h.leased().sizeClass = class
		}
		l := h.leased()
		l.pooled.Store(false)
		if l.claimed.CompareAndSwap(false, true) {
			return h
		}
	}
}

// giveBack ends a claim.
func giveBack(h holder) {
	l := h.leased()
	l.claimed.Store(false)
	if l.pooled.CompareAndSwap(false, true) {
		l.pool.Put(h)
	}
}
