package container

import (
	"testing"

	"github.com/astar/astar/internal/threshold"
)

func TestAWorkingSetHoldsWhatComesBack(t *testing.T) {
	var s WorkingSet[int, *int]
	use := func(keys, from int, bytes int64) (misses int) {
		for key := from; key < from+keys; key++ {
			if s.Get(key) == nil {
				s.MakeRoom(key, bytes)
				s.Put(key, &key)
				misses++
			}
		}
		return misses
	}
	if use(500, 1000, 1); len(s.Entries) != threshold.CacheRoom {
		t.Errorf("%d keys that were used once are held", len(s.Entries))
	}
	if misses := []int{use(50, 0, 1), use(50, 0, 1), use(50, 0, 1)}; misses[2] != 0 {
		t.Errorf("the misses were %v", misses)
	}
	for range 100 * threshold.IdleRounds {
		use(1, 0, 1)
	}
	if len(s.Entries) > threshold.CacheRoom {
		t.Errorf("%d idle keys are held", len(s.Entries))
	}
	for range 3 {
		use(21, 0, mostCached/20)
	}
	if misses := use(21, 0, mostCached/20); len(s.Entries) != 20 || misses > 2 {
		t.Errorf("with room for 20 of 21, %d are held and %d missed", len(s.Entries), misses)
	}
}
