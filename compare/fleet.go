package main

import (
	"bytes"
	"fmt"
	"log"
	"math"
	"os"
	"runtime"
	"slices"

	"github.com/astar/astar"
)

// A fleetJob is some units on a grid with Four moves.
type fleetJob struct {
	name          string
	grid          *astar.Grid
	starts, goals []astar.Point
}

var fleetMaps = []string{"random-32-32-20", "room-64-64-8", "maze-128-128-2", "warehouse-20-40-10-2-2", "den520d"}

// loadFleet takes the first rows of a scenario, or all if there are fewer.
func loadFleet(name string, units int) fleetJob {
	file := dataPath("fleet/" + name)
	job := fleetJob{name: name, grid: must(astar.ReadMap(bytes.NewReader(must(os.ReadFile(file+".map"))), astar.Four))}
	rows := must(astar.ReadScenarios(bytes.NewReader(must(os.ReadFile(file + "-random-1.scen")))))
	for _, row := range rows[:min(units, len(rows))] {
		job.starts = append(job.starts, row.Start)
		job.goals = append(job.goals, row.Goal)
	}
	return job
}

func (j fleetJob) solve(rounds int) []astar.Path[astar.Point] {
	s := astar.Searcher[astar.Point]{Graph: j.grid}
	return must(s.Fleet(ctx, j.starts, j.goals, astar.FleetOptions{Rounds: rounds}))
}

// sumOfCosts checks a solution, and adds up the ticks at which its units arrive.
func (j fleetJob) sumOfCosts(paths []astar.Path[astar.Point]) int {
	sum, last := 0, 0
	for i, path := range paths {
		if path.Nodes[0] != j.starts[i] || path.Nodes[len(path.Nodes)-1] != j.goals[i] {
			log.Fatalf("%s: unit %d has the wrong ends", j.name, i)
		}
		sum += len(path.Nodes) - 1
		last = max(last, len(path.Nodes)-1)
	}
	at := func(tick int) (cells []astar.Point) {
		for _, path := range paths {
			cells = append(cells, path.Nodes[min(tick, len(path.Nodes)-1)])
		}
		return cells
	}
	for tick := range last {
		checkMoves(j.name, j.grid, at(tick), at(tick+1))
	}
	return sum
}

// yardstick returns a job of one breadth-first search of the whole map for each unit.
// That gives the lower bound: the sum of the units' shortest paths if each were alone.
func (j fleetJob) yardstick() func() int {
	const unseen, closed = -1, -2
	size := j.grid.Bounds().Size()
	stride := int32(size.X + 2)
	index := func(p astar.Point) int32 { return int32(p.Y+1)*stride + int32(p.X+1) }
	blank := slices.Repeat([]int32{closed}, int(stride)*(size.Y+2))
	for y := range size.Y {
		for x := range size.X {
			if j.grid.Cost(astar.Pt(x, y)) != wall {
				blank[index(astar.Pt(x, y))] = unseen
			}
		}
	}
	steps := make([]int32, len(blank))
	queue := make([]int32, 0, len(blank))
	return func() (lowerBound int) {
		for i, goal := range j.goals {
			copy(steps, blank)
			steps[index(goal)] = 0
			queue = append(queue[:0], index(goal))
			for head := 0; head < len(queue); head++ {
				cell := queue[head]
				for _, next := range [4]int32{cell - 1, cell + 1, cell - stride, cell + stride} {
					if steps[next] == unseen {
						steps[next] = steps[cell] + 1
						queue = append(queue, next)
					}
				}
			}
			lowerBound += int(steps[index(j.starts[i])])
		}
		return lowerBound
	}
}

// time prints a row, and returns the time in yardsticks and the sum of costs over the lower bound.
func (j fleetJob) time(rounds int) (yardsticks, excess float64) {
	yardstick := j.yardstick()
	times := timeInTurns(func() { yardstick() }, func() { j.solve(rounds) })
	yardsticks = times[1] / times[0]
	excess = float64(j.sumOfCosts(j.solve(rounds))) / float64(yardstick())
	megabytes := allocated(func() { j.solve(rounds) }) / 1e6
	fmt.Printf("%-24s%6d%8d%10.1f%12.2f%14.3f%8.0f\n", j.name, len(j.starts), rounds, times[1]/1000, yardsticks, excess, megabytes)
	return yardsticks, excess
}

func printFleetHeading(title string) {
	fmt.Printf("\n%s\n%-24s%6s%8s%10s%12s%14s%8s\n", title, "", "units", "rounds", "ms", "yardsticks", "× lower bound", "MB")
}

// compareFleets times the first solution of each job, on all cores and on one.
func compareFleets() {
	for _, cores := range []int{runtime.GOMAXPROCS(0), 1} {
		before := runtime.GOMAXPROCS(cores)
		printFleetHeading(fmt.Sprintf("Fleet, first solution, GOMAXPROCS=%d", cores))
		var logTime, logExcess, jobs float64
		for _, name := range fleetMaps {
			for _, units := range []int{100, 400, 1000} {
				if job := loadFleet(name, units); len(job.starts) == units {
					yardsticks, excess := job.time(0)
					logTime += math.Log(yardsticks)
					logExcess += math.Log(excess)
					jobs++
				}
			}
		}
		fmt.Printf("%-48s%12.2f%14.3f\n", "geometric mean", math.Exp(logTime/jobs), math.Exp(logExcess/jobs))
		runtime.GOMAXPROCS(before)
	}
	compareFleetGrowth()
}

// compareFleetGrowth puts ten times the units on ten times the area.
func compareFleetGrowth() {
	job := func(side, units int) func() {
		s := newShift("", scattered(side, 0.1, astar.Four, 0, 0).grid, units)
		j := fleetJob{grid: s.grid, starts: s.starts, goals: s.cells[units : 2*units]}
		return func() { j.solve(0) }
	}
	small, large := job(100, 100), job(316, 1000)
	times := timeInTurns(small, large)
	fmt.Printf("\n1,000 units on 316×316 take %.0f× the time and %.0f× the memory of 100 on 100×100\n", times[1]/times[0], allocated(large)/allocated(small))
}

// fleetOptima are the least sums of costs of some small jobs, computed with CBSH2-RTC.
var fleetOptima = []struct {
	name       string
	units, sum int
}{
	{fleetMaps[0], 10, 200}, {fleetMaps[0], 20, 413}, {fleetMaps[0], 30, 637}, {fleetMaps[0], 40, 837},
	{fleetMaps[1], 20, 1055}, {fleetMaps[3], 100, 17726}, {fleetMaps[4], 50, 8388},
}

// compareFleetRounds shows what rounds of improvement cost and gain.
func compareFleetRounds() {
	printFleetHeading("Fleet, with rounds")
	for _, name := range fleetMaps {
		loadFleet(name, 400).time(600)
	}
	fmt.Printf("\nSum of costs, × the optimum\n%-24s%6s%14s%14s%14s\n", "", "units", "no rounds", "100 rounds", "1,000 rounds")
	for _, best := range fleetOptima {
		job := loadFleet(best.name, best.units)
		fmt.Printf("%-24s%6d", best.name, best.units)
		for _, rounds := range []int{0, 100, 1000} {
			fmt.Printf("%14.3f", float64(job.sumOfCosts(job.solve(rounds)))/float64(best.sum))
		}
		fmt.Println()
	}
}
