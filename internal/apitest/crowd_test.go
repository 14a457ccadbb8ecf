package apitest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestCrowdCases(t *testing.T) {
	t.Parallel()
	corridor := strings.Repeat(".", 40)
	walls := "." + strings.Repeat("#", 42)
	for name, test := range map[string]struct {
		job   fleetCase[point]
		ticks int // at most
	}{
		"no units":                   {drawnFleet(astar.Four, ".."), 0},
		"nose to tail":               {drawnFleet(astar.Four, "ABC..", "..abc"), 2},
		"round a full square":        {drawnFleet(astar.Four, "AB/DC", "da/cb"), 1},
		"by a siding":                {drawnFleet(astar.Four, "A...B/##.##", "b...a/##.##"), 8},
		"off the goal and back":      {drawnFleet(astar.Four, "A.B../##.##", "..b.a/##.##"), 8},
		"one diagonal at a time":     {drawnFleet(astar.Eight, "AB/ba"), 3},
		"out of a dead end":          {drawnFleet(astar.Four, walls+"/."+corridor+"AB/"+walls, walls+"/."+corridor+"ba/"+walls), 90},
		"three in a dead end":        {drawnFleet(astar.Four, "..####/...ABC/..####", "..####/...cba/..####"), 120},
		"at a junction":              {drawnFleet(astar.Four, ".../#A#/.B.", "..b/#.#/a.."), 60},
		"round a loop":               {drawnFleet(astar.Four, "A"+corridor+"B"+corridor+"/."+strings.Repeat("#", 80)+"./.."+corridor+corridor, "."+corridor+"b"+corridor[1:]+"a/."+strings.Repeat("#", 80)+"./.."+corridor+corridor), 400},
		"a loop with a spur":         {drawnFleet(astar.Four, "..B../.#.#./.#.#./.###./AC...", "...../.#.#./.#a#./.###./bc..."), 400},
		"the same with five":         {drawnFleet(astar.Four, "...../.#.#./.#A#./D###./.CE.B", "...../.#c#./e#.#d/.###./.ba.."), 2000},
		"nine in a forked corridor":  {drawnFleet(astar.Four, "D#..B.I/H###E#A/GFC..#.", ".#iecfa/d###.#./.h..g#b"), 1000},
		"nine round a bend":          {drawnFleet(astar.Four, ".#C.G/.###./I.B#A/##F#./HE.D.", "a#c.e/i###./f..#./##b#./hd.g."), 1000},
		"nine on a loop with a tail": {drawnFleet(astar.Four, "B../##./G#A/F#./.I./D##/CEH", "b.a/##i/g#./e#./d../h##/f.c"), 1000},
		"through a full room":        {drawnFleet(astar.Four, "BAF....KIEL/DGC.####HMJ", "...adbi.kle/.gfc####mjh"), 2000},
		"in a full corner":           {drawnFleet(astar.Four, "A#/.C/.B", "c#/ab/.."), 60},
	} {
		t.Run(name, func(t *testing.T) { test.job.run(t).settle(test.ticks) })
	}
}

// isTwoWay reports whether every step can be taken back, so that no move can spoil a job.
func (c fleetCase[N]) isTwoWay(nodes []N) bool {
	for _, from := range nodes {
		for _, e := range c.oracle(from) {
			if e.Cost < inf && c.oracle.Sum([]N{e.To, from}) == inf {
				return false
			}
		}
	}
	return true
}

func (c fleetCase[N]) checkCrowdAgainstBruteForce(t *testing.T, nodes []N) {
	t.Helper()
	r := c.run(t)
	if c.isTwoWay(nodes) && c.solvable() {
		r.settle(2000)
	}
	before := maps.Clone(r.at)
	wasSettled := maps.Equal(r.at, r.goal)
	for range 30 {
		r.tick()
	}
	if wasSettled && !maps.Equal(before, r.at) {
		t.Fatalf("units that had all arrived went from %v to %v", before, r.at)
	}
}

func TestCrowdsOnTinyGridsAgreeWithBruteForce(t *testing.T) {
	t.Parallel()
	for seed := range trials(1500) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			job, cells := tinyGridFleet(seeded(seed), 5)
			job.checkCrowdAgainstBruteForce(t, cells)
		})
	}
}

func TestCrowdsOnTinyGraphsAgreeWithBruteForce(t *testing.T) {
	t.Parallel()
	for seed := range trials(1000) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			job, nodes := tinyGraphFleet(seeded(seed), 8, 12)
			job.checkCrowdAgainstBruteForce(t, nodes)
		})
	}
}

// Here one unit is held back for another, which it then pushes off its goal, again and again.
func TestAUnitThatIsHeldBackOverAndOverIsRescued(t *testing.T) {
	t.Parallel()
	job, nodes := tinyGraphFleet(seeded(13199), 8, 12)
	job.checkCrowdAgainstBruteForce(t, nodes)
}

func TestRandomCrowdsAllArrive(t *testing.T) {
	t.Parallel()
	for seed := range trials(44) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := seeded(seed)
			palette := pick(random, [][]float64{{1}, {0.3}, {1, 1, 1, 4}, {0, 0.1, 3, 1e6}})
			m := oracle.RandomModel(random, 22, 17, oracle.EveryMoves[seed%len(oracle.EveryMoves)], 0.2, palette)
			region := m.MainRegion(random)
			c := gridFleet(m, m.Grid()).withUnits(random, region, 40)
			r := c.run(t)
			r.settle(5000)
			if _, longest := r.work(random, region, 500); longest > 400 {
				t.Errorf("a job took %d ticks", longest)
			}

			// A unit by itself takes a cheapest path, to within what breaks ties.
			r = c.withUnits(random, region, 1).run(t)
			for range 5 * len(r.at) {
				r.send(0, pick(random, region))
				path := []point{r.at[0]}
				for r.at[0] != r.goal[0] {
					r.tick()
					path = append(path, r.at[0])
				}
				if cost, want := c.oracle.Sum(path), c.oracle.Distances(path[0])[last(path)]; cost > want*1.002 {
					t.Fatalf("a lone unit takes %v for %v, but could pay %v", path, cost, want)
				}
			}
		})
	}
}

// In a maze every corridor is one cell wide, and most end blind.
func TestACrowdKeepsWorkingInAMaze(t *testing.T) {
	t.Parallel()
	c := drawnFleet(astar.Four, ".#.....#.#.../.#.###.#.#.#./...#...#...#./.###.###.###./.....#...#.../###.##.###.##/.............")
	cells := slices.SortedFunc(maps.Keys(c.oracle.Distances(pt(0, 0))), byRows)
	for seed := range trials(12) {
		random := seeded(seed)
		if _, longest := c.withUnits(random, cells, 12).run(t).work(random, cells, 3000); longest > 1000 {
			t.Errorf("seed %d: a job took %d ticks", seed, longest)
		}
	}
}

// Random steps take the units to goals that they can surely reach, but mostly by changing their order at a junction.
func TestACrowdSettlesInAPackedMaze(t *testing.T) {
	t.Parallel()
	for seed := range trials(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := seeded(seed)
			m := oracle.MazeModel(random, 7+2*random.IntN(2), pick(random, []astar.Moves{astar.Four, astar.Eight}), 1)
			cells := m.OpenCells()
			c := gridFleet(m, m.Grid()).withUnits(random, cells, len(cells)/3+random.IntN(len(cells)/3))
			c.goals = c.shuffled(random)
			c.run(t).settle(5000)
		})
	}
}

// shuffled returns where the units are after many random steps.
func (c fleetCase[N]) shuffled(random *rand.Rand) []N {
	at := slices.Clone(c.starts)
	for range 20_000 {
		unit := random.IntN(len(at))
		if to := pick(random, c.oracle(at[unit])).To; !slices.Contains(at, to) {
			at[unit] = to
		}
	}
	return at
}

// Its goal is mostly the home of an idle one, whose rescues must not keep it away.
func TestAUnitGetsItsTurnsInAMazeOfIdleOnes(t *testing.T) {
	t.Parallel()
	for seed := range trials(160) {
		random := seeded(seed)
		m := oracle.MazeModel(random, 5+2*random.IntN(3), astar.Four, 1)
		cells := m.OpenCells()
		c := gridFleet(m, m.Grid()).withUnits(random, cells, len(cells)*3/4)
		c.goals = c.shuffled(random)[:1]
		r := c.run(t)
		lastTurn := 0
		for r.ticks < 2000 {
			r.tick()
			if r.at[0] == r.goal[0] {
				lastTurn = r.ticks
			}
		}
		if lastTurn < 500 {
			t.Errorf("seed %d: its last turn was at tick %d", seed, lastTurn)
		}
	}
}

// loopWithSiding has units in a random order on a loop of some length, with one cell beside it where they can pass.
func loopWithSiding(random *rand.Rand, length, units int) fleetCase[point] {
	width := length/2 - 1
	side := strings.Repeat(".", width)
	c := drawnFleet(astar.Four, side+"#/."+strings.Repeat("#", width-2)+"../"+side+"#")
	return c.withUnits(random, slices.SortedFunc(maps.Keys(c.oracle.Distances(pt(0, 0))), byRows), units)
}

func TestACrowdChangesItsOrderOnALongLoop(t *testing.T) {
	t.Parallel()
	for seed := range trials(2) {
		for _, job := range []struct{ length, units int }{{28, 18}, {60, 18}} {
			loopWithSiding(seeded(seed), job.length, job.units).run(t).settle(10_000)
		}
	}
}

// Units that are out of order can push each other round a loop for ever, with a good rest at their goals in each lap.
func TestACrowdStopsChasingRoundALoop(t *testing.T) {
	t.Parallel()
	for seed := range trials(40) {
		loopWithSiding(seeded(seed), 40, 8).run(t).settle(5000)
	}
}

func byRows(a, b point) int { return slices.Compare([]int{a.Y, a.X}, []int{b.Y, b.X}) }

func TestAnIdleUnitMakesWayAndComesBack(t *testing.T) {
	t.Parallel()
	for _, drawing := range []string{"A.....a/###.###", ".######/.A....a/.######", "A.....a/#####.#"} {
		r := drawnFleet(astar.Four, drawing).run(t)
		r.add(r.at[0].Add(pt(3, 0)))
		r.settle(150)
	}
}

// Out of order, they would take a time that grows with the cube of their number.
func TestIdleUnitsGoBackIntoACorridorInOrder(t *testing.T) {
	t.Parallel()
	for _, units := range []int{10, 30, 60} {
		for _, beyond := range []string{"###", "..."} { // a dead end, or another room
			wall := "............" + strings.Repeat("#", units+1) + beyond
			corridor := "a..........." + strings.Repeat(".", units) + "A" + beyond
			walls := slices.Repeat([]string{wall}, 5)
			r := drawnFleet(astar.Four, strings.Join(slices.Concat(walls, []string{corridor}, walls), "/")).run(t)
			for i := range units {
				r.add(pt(12+i, 5))
			}
			r.settle(10 * units)
		}
	}
}

func TestUnitsTakeTurnsAtAGoal(t *testing.T) {
	t.Parallel()
	for _, drawing := range []string{"ABCDE/...../...../.....", "ABCDE/...../##.##/##.##/##.##"} {
		r := drawnFleet(astar.Four, drawing).run(t)
		station := pt(2, strings.Count(drawing, "/"))
		for _, unit := range r.units() {
			r.send(unit, station)
		}
		visits := map[int]int{}
		for range 2000 { // they keep the goal, so each must get there again and again
			before := maps.Clone(r.at)
			r.tick()
			for unit, at := range r.at {
				if at == station && before[unit] != station {
					visits[unit]++
				}
			}
		}
		if len(visits) < 5 || slices.Min(slices.Collect(maps.Values(visits))) < 3 {
			t.Errorf("%s: the visits by unit are %v", drawing, visits)
		}
	}
}

// Units on their way to one goal have no need to swap places, so each that is added does its share.
func TestUnitsQueueForAStation(t *testing.T) {
	t.Parallel()
	const ticks = 300
	for _, drawing := range []string{"ABCDE/.#.#./.....", "ABCDE..../.###.###./........./.###.###./........."} {
		r := drawnFleet(astar.Four, drawing).run(t)
		dock := pt(0, strings.Count(drawing, "/"))
		shelf := pt(strings.Index(drawing, "/")-1, 0)
		other := map[point]point{dock: shelf, shelf: dock}
		for _, unit := range r.units() {
			r.send(unit, shelf)
		}
		jobs := 0
		for range ticks {
			r.tick()
			for _, unit := range r.units() {
				if at := r.at[unit]; at == r.goal[unit] {
					jobs++
					r.send(unit, other[at])
				}
			}
		}
		if ideal := 5 * ticks / (shelf.X + dock.Y); jobs < ideal*8/10 {
			t.Errorf("%s: %d jobs, of %d if none were in another's way", drawing, jobs, ideal)
		}
	}
}

// Unless the unit that has been served is let out, each that is added to the queue slows the rest.
func TestAStationInADeadEndKeepsUp(t *testing.T) {
	t.Parallel()
	hall := strings.Repeat("/######......", 3)
	for name, test := range map[string]struct {
		drawing  string
		stations []point
		jobs     int // in 1,000 ticks
	}{
		"one station": {hall + "/###........." + hall, []point{pt(3, 3)}, 120},
		"an aisle":    {hall + "/............" + hall, []point{pt(0, 3), pt(1, 3), pt(2, 3), pt(3, 3), pt(4, 3), pt(5, 3)}, 110},
		"a room":      {hall[13:] + "/...###....../............/...###......" + hall[13:], []point{pt(0, 3)}, 170},
	} {
		r := drawnFleet(astar.Four, test.drawing[1:]).run(t)
		random := seeded(1)
		home := func(unit int) point { return pt(11-unit/7, unit%7) }
		for unit := range 21 {
			r.add(home(unit))
		}
		jobs := 0
		for range 1000 {
			for _, unit := range r.units() {
				switch at := r.at[unit]; {
				case at != r.goal[unit]:
				case at == home(unit):
					r.send(unit, pick(random, test.stations))
				default:
					r.send(unit, home(unit))
					jobs++
				}
			}
			r.tick()
		}
		if jobs < test.jobs {
			t.Errorf("%s: %d jobs, want %d", name, jobs, test.jobs)
		}
	}
}

// With no tolls, both would take the shorter aisle and meet head on.
func TestACrowdAvoidsGoingAgainstTheFlow(t *testing.T) {
	t.Parallel()
	r := drawnFleet(astar.Four, "A..........B/.##########./............", "b..........a/.##########./............").run(t)
	r.settle(15)
}

// rooms is a floor of square rooms with one door in each wall.
func rooms(count, side int) oracle.Model {
	random := seeded(1)
	m := oracle.RandomModel(random, count*side-1, count*side-1, astar.Four, 0, []float64{1})
	for _, p := range m.Cells() {
		if p.X%side == side-1 || p.Y%side == side-1 {
			m.Costs[p.Y][p.X] = inf
		}
	}
	for wall := side - 1; wall < count*side-1; wall += side {
		for room := range count {
			m.Costs[room*side+random.IntN(side-1)][wall] = 1
			m.Costs[wall][room*side+random.IntN(side-1)] = 1
		}
	}
	return m
}

// aisles is a floor of shelves with one cell between them.
func aisles(columns, rows int) oracle.Model {
	m := oracle.RandomModel(seeded(1), 11*columns+9, 3*rows+1, astar.Four, 0, []float64{1})
	for _, p := range m.Cells() {
		if x := p.X - 4; x > 0 && x < 11*columns && x%11 != 0 && p.Y%3 != 0 {
			m.Costs[p.Y][p.X] = inf
		}
	}
	return m
}

// The counts fall short without the tolls, the right of way in doorways, or a new route for a unit that is
// pushed back. So they do if an idle unit is rescued from mere traffic.
func TestJobsOfACrowd(t *testing.T) {
	t.Parallel()
	if brief() {
		t.Skip("slow")
	}
	for name, test := range map[string]struct {
		floor             oracle.Model
		units, idle, jobs int
	}{
		"rooms":                  {rooms(4, 8), 200, 0, 2700},
		"aisles":                 {aisles(4, 8), 200, 0, 1150},
		"aisles with idle units": {aisles(4, 8), 160, 100, 630},
	} {
		random := seeded(1)
		cells := test.floor.OpenCells()
		c := fleetCase[point]{graph: test.floor.Grid(), oracle: test.floor.Oracle()}
		r := c.withUnits(random, cells, test.units).run(t)
		r.idle = test.idle
		jobs, _ := r.work(random, cells, 600)
		if jobs < test.jobs {
			t.Errorf("%s: %d jobs, want %d", name, jobs, test.jobs)
		}
	}
}
