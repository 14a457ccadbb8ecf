package scratch

import (
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
)

// A Lease says who may use some scratch memory. Between uses that sits in a pool, and is
// also held by its last user, which keeps it from the garbage collector. Whoever claims
// it first has it.
type Lease struct {
	Busy bool // inside a call, which may reach the user's callbacks

	state     atomic.Uint32
	pool      *sync.Pool
	sizeClass int
}

// The bits of a state. Memory that is not claimed is always pooled.
const (
	claimed = 1 << iota
	pooled
)

// A Holder is scratch memory under a lease.
type Holder interface{ Leased() *Lease }

// Graphs of different sizes draw on different pools, so that small searches do not keep
// a huge one's memory alive.
func sizeClassOf(size int) int { return bits.Len32(uint32(size)) }

// Reclaim is for the last user. It reports whether the memory is free, and suits a graph of some size.
func (l *Lease) Reclaim(size int) bool {
	return l.sizeClass == sizeClassOf(size) && l.state.CompareAndSwap(pooled, pooled|claimed)
}

// pools holds the idle memory of one type, by size class.
type pools struct {
	sample Holder // a nil one, of that type
	bySize [33]sync.Pool
}

// allPools lists those of each type in use. A program has few, so a scan is quicker than a map.
var allPools atomic.Pointer[[]*pools]

func poolsFor(sample Holder) *pools {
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

// Borrow claims memory of the type that a nil sample has, for a graph of some size.
func Borrow(sample Holder, size int, create func() Holder) Holder {
	class := sizeClassOf(size)
	pool := &poolsFor(sample).bySize[class]
	for {
		h, ok := pool.Get().(Holder)
		if !ok {
			h = create()
			h.Leased().pool = pool
			h.Leased().sizeClass = class
		}
		before := h.Leased().state.Swap(claimed)
		if before&claimed == 0 { // or else its last user has it again
			return h
		}
	}
}

// GiveBack ends a claim.
func GiveBack(h Holder) {
	l := h.Leased()
	before := l.state.Swap(pooled)
	if before&pooled == 0 {
		l.pool.Put(h)
	}
}
