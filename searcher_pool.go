package astar

import (
	"math/bits"
	"sync"
	"sync/atomic"
)

// pools holds a *sync.Pool of searches for each poolKey. Graphs of different
// sizes draw on different pools, so that small searches do not keep a huge
// one's memory alive.
var pools sync.Map

type poolKey[N comparable] struct{ sizeClass uint8 }

// A loan says who may use a search. Between queries it sits in a pool, for new
// Searchers, and is also held by its last user, which keeps it from the garbage
// collector. Whoever claims it first has it.
type lease struct {
	claimed, pooled atomic.Bool
	pool            *sync.Pool
	sizeClass       uint8
}

// scratch returns the search that s has on loan, borrowing one if need be.
func (s *Searcher[N]) scratch() *search[N] {
	var key poolKey[N]
	if b := asBuiltin(s.Graph); b != nil && !isNil(s.Graph) {
		key.sizeClass = uint8(bits.Len(uint(b.size())))
	}
	if s.search != nil && !s.search.busy && s.search.sizeClass != key.sizeClass {
		s.release()
	}
	if s.search == nil {
		if s.search = s.last; s.last == nil || s.last.sizeClass != key.sizeClass || !s.last.claimed.CompareAndSwap(false, true) {
			s.search = borrow(key)
		}
	}
	return s.search
}

func borrow[N comparable](key poolKey[N]) *search[N] {
	stored, ok := pools.Load(key)
	if !ok {
		stored, _ = pools.LoadOrStore(key, new(sync.Pool))
	}
	for pool := stored.(*sync.Pool); ; {
		s, ok := pool.Get().(*search[N])
		if !ok {
			s = &search[N]{lease: lease{pool: pool, sizeClass: key.sizeClass}}
		}
		if s.pooled.Store(false); s.claimed.CompareAndSwap(false, true) {
			return s
		}
	}
}

// hugeScratch is the number of nodes above which unused room is given back.
const hugeScratch = 1 << 19

// release ends a search. It lets go of the caller's data, and of scratch
// memory that is huge and far more than this search needed.
func (s *Searcher[N]) release() {
	search := s.search
	s.search, s.last = nil, nil
	room := len(search.frontier.records)
	wasteful := room > hugeScratch && search.space != nil && search.space.size() < room/16
	clear(search.copied)
	search.request = request[N]{guide: guide[N]{beacons: search.guide.beacons}}
	search.pair, search.progress, search.goalCosts = [2]N{}, progress[N]{}, nil
	search.tracer.release()
	search.spaces.release()
	if wasteful {
		return
	}
	s.last = search
	search.claimed.Store(false)
	if search.pooled.CompareAndSwap(false, true) {
		search.pool.Put(search)
	}
}
