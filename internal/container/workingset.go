package container

import (
	"maps"
	"slices"
	"sync/atomic"

	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/threshold"
)

// A WorkingSet is a cache that grows to hold what a program keeps coming back to. It
// starts with room for a few values, and drops the one used least lately. Each time that
// a dropped key is wanted again, it makes room for one more.
type WorkingSet[K, V comparable] struct {
	Entries map[K]*cached[V]
	dropped []K // the latest last
	Extra   int // room beyond threshold.CacheRoom
	uses    int64
}

type cached[V comparable] struct {
	Value  V
	usedAt int64
}

const (
	mostDropped = 1024
	mostCached  = 1 << 30 // bytes, beyond which the room does not grow
)

// Get returns the value of a key, or the zero value.
func (s *WorkingSet[K, V]) Get(key K) (value V) {
	s.uses++
	if e := s.Entries[key]; e != nil {
		e.usedAt = s.uses
		value = e.Value
	}
	if s.Extra > 0 && s.uses%threshold.IdleRounds == 0 {
		s.dropIdle()
	}
	return value
}

func (s *WorkingSet[K, V]) dropIdle() {
	since := s.uses - threshold.IdleRounds*int64(threshold.CacheRoom+s.Extra)
	before := len(s.Entries)
	maps.DeleteFunc(s.Entries, func(_ K, e *cached[V]) bool { return e.usedAt < since })
	s.Extra = max(s.Extra-(before-len(s.Entries)), 0)
}

// MakeRoom prepares for a new key whose value takes so many bytes. It returns any value
// that it drops, for reuse.
func (s *WorkingSet[K, V]) MakeRoom(key K, bytes int64) (spare V) {
	at := slices.Index(s.dropped, key)
	cameBack := at >= 0
	if cameBack {
		s.dropped = slices.Delete(s.dropped, at, at+1)
		s.Extra += num.OneIf(int64(threshold.CacheRoom+s.Extra) < mostCached/bytes)
	}
	if len(s.Entries) < threshold.CacheRoom+s.Extra {
		return spare
	}
	// Among more keys in rotation than can be held, the oldest is the next to be wanted.
	var victim K
	var chosen *cached[V]
	for other, e := range s.Entries {
		if chosen == nil || (e.usedAt > chosen.usedAt) == cameBack {
			victim = other
			chosen = e
		}
	}
	delete(s.Entries, victim)
	s.dropped = append(s.dropped[max(len(s.dropped)-mostDropped, 0):], victim)
	return chosen.Value
}

func (s *WorkingSet[K, V]) Put(key K, value V) {
	if s.Entries == nil {
		s.Entries = map[K]*cached[V]{}
	}
	s.uses++
	s.Entries[key] = &cached[V]{value, s.uses}
}

// A Serial stands for a value as a key. Unlike a pointer it keeps nothing alive, and is never used again.
type Serial uint64

var serialsGiven atomic.Uint64

// NewSerial leaves the small numbers free for the values of an enumeration.
func NewSerial() Serial { return Serial(1<<16 + serialsGiven.Add(1)) }
