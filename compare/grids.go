package main

import (
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/astar/astar"
)

func compareEight() {
	t := table{title: "Eight"}
	for _, c := range loadSuite(astar.Eight) {
		landmarks := must(c.grid.Landmarks(ctx, astar.LandmarkOptions{}))
		t.race(c.name, c.lengths, gruidAStar(c), plain(c.grid, c.queries),
			search("default", c.grid, nil, c.queries), search("landmarks", c.grid, landmarks, c.queries))
	}
	t.finish()
}

func compareFour() {
	t := table{title: "Four"}
	for _, c := range loadSuite(astar.Four) {
		reference := gruidAStar(c)
		t.race(c.name, answers(reference, len(c.queries)),
			gruidJPS(c), reference, plain(c.grid, c.queries), search("default", c.grid, nil, c.queries))
	}
	t.finish()
}

func compareWeighted() {
	t := table{title: "Eight, 16×16 patches that cost 1 to 5"}
	for _, c := range loadSuite(astar.Eight) {
		c = c.repriced(func(p astar.Point) float64 { return float64(1 + blockRandom(p).IntN(5)) })
		peer := gruidAStar(c)
		t.race(c.name, answers(peer, len(c.queries)), peer, plain(c.grid, c.queries), search("default", c.grid, nil, c.queries))
	}
	t.finish()
}

// compareEdits toggles a cell, searches and toggles it back, so that the map
// stays the map. Both edits are timed.
func compareEdits() {
	compareEditsOn("The suite", loadSuite(astar.Eight))
	compareEditsOn("Terrain", loadTerrain())
}

func compareEditsOn(name string, suite []course) {
	fmt.Printf("\n%s, one random cell toggled around each query (µs per query)\n%-20s%14s%14s%14s\n", name, "", "at rest", "edited", "ratio")
	logs := 0.0
	for _, c := range suite {
		random, size := rand.New(rand.NewPCG(3, 4)), c.grid.Bounds().Size()
		searcher := search("default", c.grid, nil, c.queries)
		times := timeInTurns(func() { answers(searcher, len(c.queries)) }, func() {
			for i := range c.queries {
				p := astar.Pt(random.IntN(size.X), random.IntN(size.Y))
				old, toggled := c.grid.Cost(p), 1.0
				if !math.IsInf(old, 1) {
					toggled = math.Inf(1)
				}
				check(c.grid.SetCost(p, toggled))
				searcher.answer(i)
				check(c.grid.SetCost(p, old))
			}
		})
		searcher.verify(c.lengths)
		n := float64(len(c.queries))
		printRow(c.name, "%14.2f", []float64{times[0] / n, times[1] / n, times[1] / times[0]})
		logs += math.Log(times[1] / times[0])
	}
	fmt.Printf("%-20s%42.2f\n", "geometric mean", math.Exp(logs/float64(len(suite))))
}

// compareUnreachable walls each map in two, and opens and shuts a door in the wall.
func compareUnreachable() {
	fmt.Printf("\nUnreachable goal (µs per query)\n%-20s%14s%14s%14s\n", "", "at rest", "after a split", "expansions")
	for _, c := range loadSuite(astar.Eight) {
		q := slices.MaxFunc(c.queries, func(a, b [2]astar.Point) int { return width(a) - width(b) })
		cells, wall := must(astar.Search(c.grid, q[0], q[1], nil)).Nodes, (q[0].X+q[1].X)/2
		for y := range c.grid.Bounds().Dy() {
			check(c.grid.SetCost(astar.Pt(wall, y), math.Inf(1)))
		}
		door, expanded := cells[slices.IndexFunc(cells, func(p astar.Point) bool { return p.X == wall })], 0
		query := func() {
			path, err := astar.Search(c.grid, q[0], q[1], nil)
			if expanded += path.Expanded; !errors.Is(err, astar.ErrNoPath) {
				log.Fatalf("%s: a path crosses the wall: %v", c.name, err)
			}
		}
		times := timeInTurns(query, func() {
			check(c.grid.SetCost(door, 1))
			must(astar.Search(c.grid, door, door, nil)) // or the two edits would cancel unseen
			check(c.grid.SetCost(door, math.Inf(1)))
			query()
		})
		printRow(c.name, "%14.1f", append(times, float64(expanded)))
	}
}

func width(q [2]astar.Point) int { return max(q[0].X-q[1].X, q[1].X-q[0].X) }

func compareParallel() {
	suite := loadSuite(astar.Eight)
	work := func() {
		for _, c := range suite {
			answers(search("", c.grid, nil, c.queries), len(c.queries))
		}
	}
	times := timeInTurns(work, func() {
		var both sync.WaitGroup
		both.Go(work)
		both.Go(work)
		both.Wait()
	})
	fmt.Printf("\nTwo goroutines on the same grids: %.2f× the throughput of one\n", 2*times[0]/times[1])
}

// scattered generates a map on which a share of the cells are walls.
func scattered(side int, share float64, moves astar.Moves, queries, reach int) course {
	random := rand.New(rand.NewPCG(5, 6))
	c := course{name: fmt.Sprintf("%v %g%%", moves, 100*share), grid: must(astar.NewGrid(side, side, moves))}
	for i := 0; i < side*side && share > 0; i++ {
		if random.Float64() < share {
			check(c.grid.SetCost(astar.Pt(i%side, i/side), math.Inf(1)))
		}
	}
	for len(c.queries) < queries {
		a := astar.Pt(random.IntN(side), random.IntN(side))
		b := a.Add(astar.Pt(random.IntN(2*reach+1)-reach, random.IntN(2*reach+1)-reach))
		if c.grid.Cost(a) == 1 && c.grid.Cost(b) == 1 {
			c.queries = append(c.queries, [2]astar.Point{a, b})
		}
	}
	return c
}

// compareSparse tries the maps that suit jumping least.
func compareSparse() {
	for _, reach := range []int{512, 20} {
		t := table{title: fmt.Sprintf("Scattered walls on 512×512, goal within %d cells each way", reach)}
		for _, moves := range []astar.Moves{astar.Four, astar.Eight} {
			for _, share := range []float64{0, 0.001, 0.01, 0.05, 0.2, 0.35} {
				c := scattered(512, share, moves, 200, reach)
				reference := plain(c.grid, c.queries)
				t.race(c.name, answers(reference, len(c.queries)), reference, search("default", c.grid, nil, c.queries))
			}
		}
		t.finish()
	}
}
