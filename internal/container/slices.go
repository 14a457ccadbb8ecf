package container

import (
	"github.com/astar/astar/internal/threshold"
)

// Extend lengthens s to at least n. What it adds is zero, unless s was once
// longer.
func Extend[T comparable](s []T, n int) []T {
	if n > cap(s) {
		s = regrow(s, n)
	}
	return s[:max(n, len(s))]
}

// regrow steps through capacities of 12 and 17 times a power of two, one of
// which just holds the default MaxNodes. The smaller steps of append leave so
// much garbage that such a search nears 4 GiB.
func regrow[T comparable](s []T, n int) []T {
	step := 1
	for 17*step <= cap(s) {
		step *= 2
	}
	room := 12 * step
	if room <= cap(s) {
		room = 17 * step
	}
	return append(make([]T, 0, max(room, n)), s...)
}

// Push is append, but leaves less garbage as it grows.
func Push[T comparable](s []T, item T) []T {
	if len(s) == cap(s) {
		s = regrow(s, len(s)+1)
	}
	return append(s, item)
}

// Wipe empties a buffer and lets go of all that it has held. A large one is
// dropped, so that later searches need not clear it again.
func Wipe[S ~[]T, T any](s S) S {
	if cap(s) > threshold.KeptBuffer {
		return nil
	}
	clear(s[:cap(s)])
	return s[:0]
}

// Partition reorders s in place, and returns those that pass a test and the rest.
func Partition[T comparable](s []T, passes func(T) bool) (passed, rest []T) {
	count := 0
	for i := range s {
		if passes(s[i]) {
			s[i], s[count] = s[count], s[i]
			count++
		}
	}
	return s[:count], s[count:]
}
