package search

import (
	"math"
	"math/bits"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/threshold"
)

// This file sorts a bucket of the queue.

// sort puts the least entry last. It is a radix sort, most significant bits first.
func (q *queue) sort(entries []entry) {
	if len(entries) <= threshold.InsertionSort {
		q.sortFew(entries)
		return
	}
	key := func(e entry) int64 { return e.Priority }
	low, high := keyRange(entries, key)
	byTie := low == high || !q.strict && high-low <= min(q.slack, num.NoiseAt(high))
	if byTie {
		low, high = keyRange(entries, func(e entry) int64 { return int64(e.Tie) })
	}
	if low == high {
		return
	}
	const digitBits = 8
	shift := max(bits.Len64(uint64(high-low))-min(bits.Len(uint(len(entries))), digitBits), 0)
	digit := func(e entry) uint8 {
		if byTie {
			return uint8((high - int64(e.Tie)) >> shift)
		}
		return uint8((high - e.Priority) >> shift)
	}
	var ends [1 << digitBits]int32
	for _, e := range entries {
		ends[digit(e)]++
	}
	digits := ends[:(high-low)>>shift+1]
	sum := int32(0)
	for d, count := range digits {
		digits[d] = sum
		sum += count
	}
	q.places = container.Extend(q.places, len(entries))
	places := q.places[:len(entries)]
	for i, e := range entries {
		d := digit(e)
		places[i] = ends[d]
		ends[d]++
	}
	permute(entries, places)
	first := int32(0)
	for _, end := range digits {
		if end-first > threshold.InsertionSort || end-first > 1 && (q.strict || !byTie) {
			q.sort(entries[first:end])
		}
		first = end
	}
}

// permute moves each entry to its place. It needs no second copy of a bucket, which in
// a puzzle may hold half of all the nodes.
func permute(entries []entry, places []int32) {
	const done = -1
	for i := range entries {
		moving := entries[i]
		for at := int32(i); places[at] != done; {
			to := places[at]
			places[at] = done
			moving, entries[to] = entries[to], moving
			at = to
		}
	}
}

func keyRange(entries []entry, key func(entry) int64) (low, high int64) {
	low = math.MaxInt64
	for _, e := range entries {
		low = min(low, key(e))
		high = max(high, key(e))
	}
	return low, high
}

func sortByInsertion(entries []entry) {
	for i, e := range entries {
		for ; i > 0 && entries[i-1].Before(e); i-- {
			entries[i] = entries[i-1]
		}
		entries[i] = e
	}
}

// sortFew is an insertion sort. While many more entries wait, it does not pay to order
// a few ties that are only a guess, nor priorities that differ only by noise.
func (q *queue) sortFew(entries []entry) {
	if q.strict || q.waiting < threshold.InsertionSort {
		sortByInsertion(entries)
		return
	}
	blur := max(min(q.slack, num.NoiseAt(entries[0].Priority))-1, 0)
	for i, e := range entries {
		for ; i > 0 && entries[i-1].Priority|blur < e.Priority|blur; i-- {
			entries[i] = entries[i-1]
		}
		entries[i] = e
	}
}
