package astar

import (
	"maps"
	"slices"
	"sync/atomic"

	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/threshold"
)

// A workingSet is a cache that grows to hold what a program keeps coming back to. It
// starts with room for a few values, and drops the one used least lately. Each time that
// a dropped key is wanted again, it makes room for one more.
type workingSet[K, V comparable] struct {
	entries map[K]*cached[V]
	dropped []K // the latest last
	extra   int // room beyond threshold.CacheRoom
	uses    int64
}

type cached[V comparable] struct {
	value  V
	usedAt int64
}

const (
	mostDropped = 1024
	mostCached  = 1 << 30 // bytes, beyond which the room does not grow
)

// get returns the value of a key, or the zero value.
func (s *workingSet[K, V]) get(key K) (value V) {
	s.uses++
	if e := s.entries[key]; e != nil {
		e.usedAt = s.uses
		value = e.value
	}
	if s.extra > 0 && s.uses%threshold.IdleRounds == 0 {
		s.dropIdle()
	}
	return value
}

func (s *workingSet[K, V]) dropIdle() {
	since := s.uses - threshold.IdleRounds*int64(threshold.CacheRoom+s.extra)
	before := len(s.entries)
	maps.DeleteFunc(s.entries, func(_ K, e *cached[V]) bool { return e.usedAt < since })
	s.extra = max(s.extra-(before-len(s.entries)), 0)
}

// makeRoom prepares for a new key whose value takes so many bytes. It returns any value
// that it drops, for reuse.
func (s *workingSet[K, V]) makeRoom(key K, bytes int64) (spare V) {
	at := slices.Index(s.dropped, key)
	cameBack := at >= 0
	if cameBack {
		s.dropped = slices.Delete(s.dropped, at, at+1)
		s.extra += num.OneIf(int64(threshold.CacheRoom+s.extra) < mostCached/bytes)
	}
	if len(s.entries) < threshold.CacheRoom+s.extra {
		return spare
	}
	// Among more keys in rotation than can be held, the oldest is the next to be wanted.
	var victim K
	var chosen *cached[V]
	for other, e := range s.entries {
		if chosen == nil || (e.usedAt > chosen.usedAt) == cameBack {
			victim = other
			chosen = e
		}
	}
	delete(s.entries, victim)
	s.dropped = append(s.dropped[max(len(s.dropped)-mostDropped, 0):], victim)
	return chosen.value
}

func (s *workingSet[K, V]) put(key K, value V) {
	if s.entries == nil {
		s.entries = map[K]*cached[V]{}
	}
	s.uses++
	s.entries[key] = &cached[V]{value, s.uses}
}

// A serial stands for a value as a key. Unlike a pointer it keeps nothing alive, and is never used again.
type serial uint64

var serialsGiven atomic.Uint64

// newSerial leaves the small numbers free for the values of an enumeration.
func newSerial() serial { return serial(1<<16 + serialsGiven.Add(1)) }
