package apitest

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/astar/astar"
)

// A crowdRun is a crowd beside the test's own account of it. Each tick is checked against the oracle.
type crowdRun[N comparable] struct {
	fleetCase[N]
	t        *testing.T
	crowd    *astar.Crowd[N]
	at, goal map[int]N // an idle unit's goal is where it was put
	ticks    int
	idle     int // so many of the first units get no new jobs
}

// run puts the units of a job into a crowd.
func (c fleetCase[N]) run(t *testing.T) *crowdRun[N] {
	r := &crowdRun[N]{fleetCase: c, t: t, at: map[int]N{}, goal: map[int]N{}}
	r.crowd = must((&astar.Searcher[N]{Graph: c.graph}).Crowd())
	for _, start := range c.starts {
		r.add(start)
	}
	for unit, goal := range c.goals {
		r.send(unit, goal)
	}
	return r
}

func (r *crowdRun[N]) add(at N) int {
	unit := must(r.crowd.Add(at))
	r.at[unit] = at
	r.goal[unit] = at
	return unit
}

func (r *crowdRun[N]) remove(unit int) {
	ok(r.crowd.Remove(unit))
	delete(r.at, unit)
	delete(r.goal, unit)
}

func (r *crowdRun[N]) send(unit int, goal N) {
	ok(r.crowd.SetGoal(unit, goal))
	r.goal[unit] = goal
}

func (r *crowdRun[N]) units() []int { return slices.Sorted(maps.Keys(r.at)) }

func (r *crowdRun[N]) isTaken(node N) bool {
	return slices.Contains(slices.Collect(maps.Values(r.at)), node)
}

func (r *crowdRun[N]) tick() {
	r.t.Helper()
	if err := r.try(ctx); err != nil {
		r.t.Fatalf("tick %d: %v", r.ticks, err)
	}
}

// try checks that a tick makes only legal moves, and none if it fails.
func (r *crowdRun[N]) try(ctx context.Context) error {
	r.t.Helper()
	err := r.crowd.Tick(ctx)
	before := maps.Clone(r.at)
	for unit, from := range before {
		to, _ := r.crowd.At(unit)
		if to != from && (err != nil || r.oracle.Sum([]N{from, to}) == inf) {
			r.t.Fatalf("tick %d: unit %d goes from %v to %v, with the error %v", r.ticks, unit, from, to, err)
		}
		r.at[unit] = to
	}
	var moves [][2]N
	for unit, from := range before {
		to := r.at[unit]
		for _, other := range moves {
			if r.collide(from, to, other[0], other[1]) {
				r.t.Fatalf("tick %d: a move from %v to %v collides with %v", r.ticks, from, to, other)
			}
		}
		moves = append(moves, [2]N{from, to})
	}
	if err == nil {
		r.ticks++
	}
	return err
}

// settle ticks until all the units are at their goals at once, and returns how long that took.
func (r *crowdRun[N]) settle(mostTicks int) int {
	r.t.Helper()
	from := maps.Clone(r.at)
	for ticks := range mostTicks + 1 {
		if maps.Equal(r.at, r.goal) {
			return ticks
		}
		r.tick()
	}
	r.t.Fatalf("after %d ticks the units from %v are at %v, not at %v", mostTicks, from, r.at, r.goal)
	return 0
}

// work gives each unit a random goal as it arrives. It returns the jobs done, and the ticks of the longest, done or not.
func (r *crowdRun[N]) work(random *rand.Rand, goals []N, ticks int) (jobs, longest int) {
	r.t.Helper()
	since := map[int]int{}
	units := r.units()[r.idle:]
	for tick := range ticks {
		for _, unit := range units {
			if r.at[unit] == r.goal[unit] {
				r.send(unit, pick(random, goals))
				since[unit] = tick
				jobs++
			}
			longest = max(longest, tick-since[unit])
		}
		r.tick()
	}
	return jobs, longest
}
