package main

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
)

// This file looks for cliffs: a count, such as that of the goals, at which one more
// takes far longer. The cases are in sweep_cases.go.

var (
	sweepFilter = flag.String("case", "", "sweep: run only the cases whose name contains this")
	sweepBudget = flag.Duration("budget", 2500*time.Millisecond, "sweep: stop raising a case's count after this long")
	verbose     = flag.Bool("v", false, "sweep: print the time for every count")
)

// A sweepCase is some work that depends on a count. The set for n + 1 is that for n and one more.
type sweepCase struct {
	name  string
	most  int           // the largest count
	setUp func() series // is not called for a case that is left out
}

// A series returns the workload for a count.
type series func(n int) workload

// A workload is some queries, and what each should cost.
type workload struct {
	answer func(query int) float64
	want   []float64
}

const (
	everyCountTo = 40
	largestCount = 2050
)

// sweptCounts lists every small count, and then those round each power of two, where limits tend to lie.
func sweptCounts(most int) (counts []int) {
	for n := 1; n <= everyCountTo; n++ {
		counts = append(counts, n)
	}
	for power := 64; power < largestCount; power *= 2 {
		counts = append(counts, power-1, power, power+1, power+2)
	}
	return slices.DeleteFunc(counts, func(n int) bool { return n > most })
}

func sweepCounts() {
	fmt.Printf("\nThe largest jump: the time for n + 1 as a multiple of that for n\n")
	fmt.Printf("%-64s%9s%6s%12s%12s%9s\n", "", "jump, ×", "n", "µs for n", "for n + 1", "swept to")
	for _, c := range sweepCases() {
		if !strings.Contains(c.name, *sweepFilter) {
			continue
		}
		s := sweep{name: c.name, series: c.setUp(), times: map[int]float64{}}
		s.raise(c.most)
		j := s.largestJump()
		counts := slices.Sorted(maps.Keys(s.times))
		fmt.Printf("%-64s%9.2f%6d%12.1f%12.1f%9d\n", c.name, j.ratio(), j.n, j.before, j.after, slices.Max(counts))
		if *verbose {
			s.printTimes(counts)
		}
	}
}

// A sweep is the measurements of one case.
type sweep struct {
	name   string
	series series
	times  map[int]float64 // µs for a query, by count
}

// raise times one count after another, until the budget is spent.
func (s *sweep) raise(most int) {
	start := time.Now()
	previous := 0
	for _, n := range sweptCounts(most) {
		if n > 2 && time.Since(start) > *sweepBudget {
			return
		}
		s.times[n] = s.time(s.series(n))
		s.bisect(previous, n)
		previous = n
	}
}

// bisect looks between two timed counts, if the time grows much faster than the count does.
func (s *sweep) bisect(low, high int) {
	const suspicious = 1.5
	for high-low > 1 && s.times[high]/s.times[low] > suspicious*float64(high)/float64(low) {
		middle := (low + high) / 2
		s.times[middle] = s.time(s.series(middle))
		if s.times[middle]/s.times[low] > s.times[high]/s.times[middle] {
			high = middle
		} else {
			low = middle
		}
	}
}

// time returns the mean µs of a query in the quickest of some passes, since noise only
// adds time. A first pass checks the costs and warms the caches.
func (s *sweep) time(w workload) float64 {
	const patience = 5 * time.Millisecond
	contender{s.name, w.answer}.verify(w.want)
	pass := func() {
		for query := range w.want {
			w.answer(query)
		}
	}
	least := math.Inf(1)
	for start := time.Now(); time.Since(start) < patience; {
		least = min(least, microseconds(pass))
	}
	return least / float64(len(w.want))
}

// A jump is the times for n and for n + 1.
type jump struct {
	n             int
	before, after float64
	confirmed     bool
}

func (j jump) ratio() float64 { return j.after / j.before }

// largestJump measures the largest jump again, until the largest is one that has been.
func (s *sweep) largestJump() jump {
	var jumps []jump
	for _, n := range slices.Sorted(maps.Keys(s.times)) {
		if after, ok := s.times[n+1]; ok {
			jumps = append(jumps, jump{n: n, before: s.times[n], after: after})
		}
	}
	for {
		slices.SortFunc(jumps, func(a, b jump) int { return cmp.Compare(b.ratio(), a.ratio()) })
		if jumps[0].confirmed {
			return jumps[0]
		}
		jumps[0] = s.confirm(jumps[0].n)
	}
}

// confirm times n and n + 1 in turns. It stops early once they prove to be close.
func (s *sweep) confirm(n int) jump {
	const harmless = 1.2
	fewer := s.series(n)
	more := s.series(n + 1)
	j := jump{n: n, before: s.times[n], after: s.times[n+1], confirmed: true}
	for range rounds {
		j.before = min(j.before, s.time(fewer))
		j.after = min(j.after, s.time(more))
		if j.ratio() < harmless {
			break
		}
	}
	return j
}

func (s *sweep) printTimes(counts []int) {
	for line := range slices.Chunk(counts, 8) {
		for _, n := range line {
			fmt.Printf("%6d:%8.1f", n, s.times[n])
		}
		fmt.Println()
	}
}
