package main

import (
	"bytes"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"time"

	"github.com/astar/astar"
)

// A dispatcher moves units on a grid with Four moves.
type dispatcher interface {
	setGoal(unit int, goal astar.Point)
	tick()
	position(unit int) astar.Point
}

type crowdDispatcher struct{ crowd *astar.Crowd[astar.Point] }

func newCrowdDispatcher(grid *astar.Grid, starts []astar.Point) crowdDispatcher {
	s := &astar.Searcher[astar.Point]{Graph: grid}
	crowd := must(s.Crowd())
	for _, start := range starts {
		must(crowd.Add(start))
	}
	return crowdDispatcher{crowd}
}

func (d crowdDispatcher) setGoal(unit int, goal astar.Point) { check(d.crowd.SetGoal(unit, goal)) }
func (d crowdDispatcher) tick()                              { check(d.crowd.Tick(ctx)) }

func (d crowdDispatcher) position(unit int) astar.Point {
	at, _ := d.crowd.At(unit)
	return at
}

// A shift is some units that each get a new random goal as they arrive.
type shift struct {
	name   string
	grid   *astar.Grid
	cells  []astar.Point // all in reach of each other
	starts []astar.Point
}

func newShift(name string, grid *astar.Grid, units int) shift {
	centre, _ := grid.Nearest(grid.Bounds().Size().Div(2))
	s := shift{name: name, grid: grid}
	for cell := range must((&astar.Searcher[astar.Point]{Graph: grid}).FieldFrom(ctx, wall, centre)).All() {
		s.cells = append(s.cells, cell)
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(s.cells), func(a, b int) { s.cells[a], s.cells[b] = s.cells[b], s.cells[a] })
	s.starts = s.cells[:units]
	return s
}

func loadShift(file string, units int) shift {
	grid := must(astar.ReadMap(bytes.NewReader(must(os.ReadFile(dataPath(file+".map")))), astar.Four))
	return newShift(path.Base(file), grid, units)
}

// work returns the jobs done in a tick, and its µs. Each move is checked, outside the time.
func (s shift) work(d dispatcher, ticks int, seed uint64) (jobs, micros float64) {
	random := rand.New(rand.NewPCG(seed, 4))
	goals := slices.Clone(s.starts)
	at := slices.Clone(s.starts)
	before := slices.Clone(s.starts)
	var spent time.Duration
	for range ticks {
		began := time.Now()
		for unit := range goals {
			for goals[unit] == at[unit] {
				goals[unit] = s.cells[random.IntN(len(s.cells))]
				d.setGoal(unit, goals[unit])
			}
		}
		d.tick()
		for unit := range at {
			at[unit] = d.position(unit)
			if at[unit] == goals[unit] {
				jobs++
			}
		}
		spent += time.Since(began)
		checkMoves(s.name, s.grid, before, at)
		copy(before, at)
	}
	return jobs / float64(ticks), spent.Seconds() * 1e6 / float64(ticks)
}

// checkMoves stops the program unless each unit has waited or taken a step, and none has met another.
func checkMoves(name string, grid *astar.Grid, before, after []astar.Point) {
	cameFrom := make(map[astar.Point]astar.Point, len(after))
	for unit, to := range after {
		from := before[unit]
		_, shared := cameFrom[to]
		other, left := cameFrom[from]
		if shared || left && other == to || astar.Four.Distance(from, to) > 1 || to != from && grid.Cost(to) == wall {
			log.Fatalf("%s: unit %d cannot go from %v to %v", name, unit, from, to)
		}
		cameFrom[to] = from
	}
}

// race gives both sides the same few series of goals, since one jam can sway the jobs of one series by a tenth.
func (s shift) race() {
	const ticks, series = 1000, 5
	var plainJobs, jobs float64
	var plainTimes, times []float64
	for seed := range uint64(series) {
		done, micros := s.work(newPlainPIBT(s.grid, s.cells, s.starts), ticks, seed)
		plainJobs += done / series
		plainTimes = append(plainTimes, micros)
		done, micros = s.work(newCrowdDispatcher(s.grid, s.starts), ticks, seed)
		jobs += done / series
		times = append(times, micros)
	}
	fmt.Printf("%-26s%6d%12.2f%8.2f%8.3f%12.0f%8.0f%8.2f\n", s.name, len(s.starts),
		plainJobs, jobs, jobs/plainJobs, median(plainTimes), median(times), median(times)/median(plainTimes))
}

func compareCrowds() {
	fmt.Printf("\nCrowd beside plain PIBT: jobs a tick, then µs a tick\n%-26s%6s%12s%8s%8s%12s%8s%8s\n", "", "units", "plain PIBT", "Crowd", "×", "plain PIBT", "Crowd", "×")
	loadShift("fleet/room-64-64-8", 500).race()
	loadShift("fleet/warehouse-10-20-10-2-1", 800).race()
	loadShift("fleet/warehouse-20-40-10-2-2", 1000).race()
	loadShift("fleet/den520d", 1000).race()
	loadShift("fleet/maze-128-128-2", 400).race()
	loadShift("maps/more/ca_cave", 800).race()
	fmt.Println("Maps that the tolls were not chosen on")
	loadShift("fleet/random-32-32-20", 250).race()
	loadShift("maps/more/arena", 600).race()
	loadShift("maps/more/brc000d", 1200).race()
	loadShift("maps/more/Boston_0_256", 2000).race()
	newShift("rooms of 12×12", rooms(8, 12), 900).race()
	newShift("a quarter walls, 96×96", scattered(96, 0.25, astar.Four, 0, 0).grid, 800).race()
	reportCrowdMemory()
	reportLongShift()
}

// rooms is a square of square rooms, with one door in each wall.
func rooms(count, side int) *astar.Grid {
	random := rand.New(rand.NewPCG(5, 6))
	grid := must(astar.NewGrid(count*side-1, count*side-1, astar.Four))
	for across := side - 1; across < count*side-1; across += side {
		for along := range count*side - 1 {
			check(grid.SetCost(astar.Pt(across, along), wall))
			check(grid.SetCost(astar.Pt(along, across), wall))
		}
		for room := range count {
			check(grid.SetCost(astar.Pt(across, room*side+random.IntN(side-1)), 1))
			check(grid.SetCost(astar.Pt(room*side+random.IntN(side-1), across), 1))
		}
	}
	return grid
}
