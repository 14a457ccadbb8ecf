package apitest

import (
	"math"
	"runtime"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// A round may take out the only unit that moved in some tick, while the others still wait for it.
func TestRoundsLeaveNoIdleTick(t *testing.T) {
	t.Parallel()
	drawnFleet(astar.Four, "A#/.C/.B", "c#/ab/..").checkRounds(t, 0, 1, 2, 3, 5, 10, 1000)
	for seed := range trials(400) {
		random := seeded(seed)
		m := oracle.RandomModel(random, 2+random.IntN(2), 3, pick(random, oracle.EveryMoves), 0.2, pick(random, [][]float64{{1}, {0, 1, 7}}))
		c := gridFleet(m, m.Grid()).withUnits(random, m.OpenCells(), 3+random.IntN(2))
		if c.solvable() {
			c.checkRounds(t, 0, 1, 2, 3, 4, 6, 9, 40)
		}
	}
}

func TestRoundsApproachTheLowerBound(t *testing.T) {
	t.Parallel()
	c := busyFloor(1, astar.Four, 1)
	bound := 0.0
	for i, start := range c.starts {
		bound += c.oracle.Distances(start)[c.goals[i]]
	}
	if ticks := c.checkRounds(t, 0, 300); float64(ticks[0]) < 1.05*bound || float64(ticks[1]) > 1.02*bound {
		t.Errorf("the units take %v ticks, and alone %v", ticks, bound)
	}
	// Once no unit is delayed, the rounds that are left cost nothing.
	drawnFleet(astar.Four, "A.a/B.b").checkRounds(t, math.MaxInt)
}

func TestFleetsAreTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, c := range []fleetCase[point]{busyFloor(1, astar.Four, 1), busyFloor(2, astar.Eight, 1, 3), busyFloor(3, astar.HexOddRows, 1)} {
		runtime.GOMAXPROCS(1)
		want := must(c.solve(20))
		runtime.GOMAXPROCS(5)
		if diff := cmp.Diff(want, must(c.solve(20))); diff != "" {
			t.Error(diff)
		}
	}
}

func TestRoundsKeepWithinMaxCost(t *testing.T) {
	t.Parallel()
	for seed := range trials(300) {
		random := seeded(seed)
		m := oracle.RandomModel(random, 4, 3, astar.Four, 0, []float64{1})
		c := gridFleet(m, m.Grid()).withUnits(random, m.OpenCells(), 5)
		s := astar.Searcher[point]{Graph: c.graph}
		for _, path := range must(c.solve(0)) {
			s.MaxCost = max(s.MaxCost, path.Cost)
		}
		paths, err := s.Fleet(ctx, c.starts, c.goals, astar.FleetOptions{Rounds: 20})
		c.check(t, paths, err)
	}
}
