package main

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"github.com/astar/astar"
)

func liveMegabytes() float64 { return liveBytes() / 1e6 }

// reportCrowdMemory sends 20 units from one side of a vast map to the other.
func reportCrowdMemory() {
	fmt.Printf("\n%-36s%12s%14s%14s\n", "20 units that cross 2048×2048", "MB at most", "first tick, ms", "later, µs")
	land := noisyLand(1, 0).rebuilt(astar.Four, unchanged)
	land.name = "noisy land"
	walls := scattered(2048, 0.2, astar.Four, 0, 0)
	walls.name = "a fifth walls"
	for _, c := range []course{walls, land} {
		var at, goals []astar.Point
		s := astar.Searcher[astar.Point]{Graph: c.grid}
		for y := 0; len(at) < 20; y += 50 {
			start, _ := c.grid.Nearest(astar.Pt(0, y))
			goal, _ := c.grid.Nearest(astar.Pt(2047, 2047-y))
			if _, err := s.Search(ctx, start, goal); err == nil && !slices.Contains(at, start) && !slices.Contains(goals, goal) {
				at = append(at, start)
				goals = append(goals, goal)
			}
		}
		s = astar.Searcher[astar.Point]{}
		base := liveMegabytes()
		d := newCrowdDispatcher(c.grid, at)
		for unit, goal := range goals {
			d.setGoal(unit, goal)
		}
		most := 0.0
		var micros []float64
		for !slices.Equal(at, goals) {
			began := time.Now()
			d.tick()
			micros = append(micros, time.Since(began).Seconds()*1e6)
			before := slices.Clone(at)
			for unit := range at {
				at[unit] = d.position(unit)
			}
			checkMoves(c.name, c.grid, before, at)
			if len(micros)%200 == 1 {
				most = max(most, liveMegabytes()-base)
			}
		}
		fmt.Printf("%-36s%12.0f%14.0f%14.1f\n", c.name, most, micros[0]/1000, median(micros))
	}
}

// reportLongShift replaces a unit and moves one of 20 crates in every tenth tick.
func reportLongShift() {
	const ticks, period = 100_000, 20_000
	s := loadShift("fleet/warehouse-10-20-10-2-1", 300)
	fmt.Printf("\n%s, %d units that come and go, and crates that move\n%-16s%14s%14s%8s\n", s.name, len(s.starts), "up to tick", "jobs a tick", "µs a tick", "MB")
	random := rand.New(rand.NewPCG(7, 8))
	base := liveMegabytes()
	d := newCrowdDispatcher(s.grid, s.starts)
	at := slices.Clone(s.starts)
	goals := slices.Clone(s.starts)
	var units []int
	for unit := range at {
		units = append(units, unit)
	}
	freeCell := func() astar.Point {
		for {
			if cell := s.cells[random.IntN(len(s.cells))]; s.grid.Cost(cell) != wall && !slices.Contains(at, cell) {
				return cell
			}
		}
	}
	var crates []astar.Point
	var jobs float64
	var spent time.Duration
	for tick := 1; tick <= ticks; tick++ {
		began := time.Now()
		if tick%10 == 0 {
			i := random.IntN(len(units))
			check(d.crowd.Remove(units[i]))
			at[i] = freeCell()
			goals[i] = at[i]
			units[i] = must(d.crowd.Add(at[i]))
			crates = append(crates, freeCell())
			check(s.grid.SetCost(crates[len(crates)-1], wall))
		}
		if len(crates) > 20 {
			check(s.grid.SetCost(crates[0], 1))
			crates = crates[1:]
		}
		for i, unit := range units {
			if goals[i] == at[i] {
				goals[i] = freeCell()
				d.setGoal(unit, goals[i])
			}
		}
		d.tick()
		before := slices.Clone(at)
		for i, unit := range units {
			at[i] = d.position(unit)
			if at[i] == goals[i] {
				jobs++
			}
		}
		spent += time.Since(began)
		checkMoves(s.name, s.grid, before, at)
		if tick%period == 0 {
			fmt.Printf("%-16d%14.2f%14.0f%8.1f\n", tick, jobs/period, spent.Seconds()*1e6/period, liveMegabytes()-base)
			jobs = 0
			spent = 0
		}
	}
	runtime.KeepAlive(d)
}
