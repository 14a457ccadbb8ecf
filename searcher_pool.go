package astar

import (
	"math/bits"
	"sync"
)

// pools holds a *sync.Pool of Searchers for each poolKey. Graphs of different
// sizes draw on different pools, so that small searches do not keep a huge
// one's memory alive.
var pools sync.Map

type poolKey[N comparable] struct{ sizeClass uint8 }

func poolFor[N comparable](g Graph[N]) *sync.Pool {
	var key poolKey[N]
	if b := asBuiltin(g); b != nil && !isNil(g) {
		key.sizeClass = uint8(bits.Len(uint(b.size())))
	}
	pool, ok := pools.Load(key)
	if !ok {
		pool, _ = pools.LoadOrStore(key, new(sync.Pool))
	}
	return pool.(*sync.Pool)
}

// hugeScratch is the number of nodes above which unused room is given back.
const hugeScratch = 1 << 19

// release ends a search. It lets go of the caller's data, and of scratch
// memory that is huge and far more than this search needed.
func (s *Searcher[N]) release() {
	search := s.search
	if room := len(search.frontier.records); room > hugeScratch && search.size > 0 && max(search.size, search.frontier.reached) < room/16 {
		s.search = nil
		return
	}
	clear(search.copied)
	search.pair, search.request, search.progress = [2]N{}, request[N]{}, progress[N]{}
	search.tracer.wrap(nil, nil, nil)
	search.spaces.release()
}
