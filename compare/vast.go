package main

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/astar/astar"
)

const vastSide = 2048

// smoothNoise returns values from 0 to 1, in patches of about some size.
func smoothNoise(seed uint64, patch float64) func(p astar.Point) float64 {
	random := rand.New(rand.NewPCG(seed, seed))
	across := int(vastSide/patch) + 2
	corners := make([]float64, across*across)
	for i := range corners {
		corners[i] = random.Float64()
	}
	blend := func(a, b, share float64) float64 { return a + (b-a)*share*share*(3-2*share) }
	return func(p astar.Point) float64 {
		x, u := math.Modf(float64(p.X) / patch)
		y, v := math.Modf(float64(p.Y) / patch)
		at := corners[int(y)*across+int(x):]
		return blend(blend(at[0], at[1], u), blend(at[across], at[across+1], u), v)
	}
}

// noisyLand costs from 1 to 5. About a fifth of it is lakes, and 4% is scattered walls.
// Each road winds on for the width of the map.
func noisyLand(seed uint64, roads int) course {
	random := rand.New(rand.NewPCG(seed, 14))
	broad, fine, lakes := smoothNoise(3*seed, 100), smoothNoise(3*seed+1, 20), smoothNoise(3*seed+2, 70)
	rows := make([][]float64, vastSide)
	for y := range rows {
		for x := range vastSide {
			p := astar.Pt(x, y)
			cost := 1 + 4*(0.6*broad(p)+0.3*fine(p)+0.1*random.Float64())
			if lakes(p) < 0.3 || random.IntN(25) == 0 {
				cost = wall
			}
			rows[y] = append(rows[y], cost)
		}
	}
	for range roads {
		x, y, angle := random.Float64()*vastSide, random.Float64()*vastSide, random.Float64()*2*math.Pi
		for range vastSide {
			angle += (random.Float64() - 0.5) / 4
			x = math.Mod(x+math.Cos(angle)+vastSide, vastSide)
			y = math.Mod(y+math.Sin(angle)+vastSide, vastSide)
			rows[int(y)][int(x)] = 0.3
		}
	}
	c := course{name: fmt.Sprint(roads, " roads"), grid: must(astar.GridFromMatrix(rows, astar.Eight, math.Abs))}
	for len(c.queries) < 30 {
		if a, b := c.randomOpenCell(random), c.randomOpenCell(random); c.grid.Connected(a, b) {
			c.queries = append(c.queries, [2]astar.Point{a, b})
		}
	}
	return c
}

func coarse(g *astar.Grid, queries [][2]astar.Point) contender {
	s := &astar.Searcher[astar.Point]{Graph: g, Coarse: true}
	return contender{"Coarse", func(i int) float64 { return costOf(s.Search(ctx, queries[i][0], queries[i][1])) }}
}

func compareCoarse() {
	fmt.Printf("\nCoarse on noisy land\n%-20s", "")
	for _, heading := range []string{"exact, ms", "faster, ×", "dearer, %", "at worst", "first, ×exact", "bytes a cell", "edit, ×query"} {
		fmt.Printf("%14s", heading)
	}
	fmt.Println()
	land := noisyLand(2, 0)
	reportCoarse(land)
	reportCoarse(noisyLand(3, 64))
	random := rand.New(rand.NewPCG(16, 16))
	land = land.rebuilt(astar.Eight, func(_ astar.Point, old float64) float64 {
		if old == wall {
			return wall
		}
		return float64(1 + random.IntN(9))
	})
	land.name = "each cell 1 to 9"
	reportCoarse(land)
	for i, courses := range [][]course{loadSuite(astar.Eight), loadTerrain()} {
		t := table{title: "Coarse on " + []string{"the suite", "terrain"}[i], slowdown: true}
		for _, c := range courses {
			t.time(c.name, len(c.queries), search("exact", c.grid, nil, c.queries), coarse(c.grid, c.queries))
		}
		t.finish()
	}
}

func reportCoarse(c course) {
	count := len(c.queries)
	exact, rough := search("exact", c.grid, nil, c.queries), coarse(c.grid, c.queries)
	exact.answer(0)

	// A first query is timed on a clone, which knows no block yet.
	var exactFirst, roughFirst float64
	for i := range 5 {
		cold := coarse(c.grid.Clone(), c.queries)
		roughFirst += microseconds(func() { cold.answer(i) })
		exactFirst += microseconds(func() { exact.answer(i) })
	}

	// These two queries between them work out every block.
	before := liveBytes()
	for _, far := range queriesAcross(c) {
		coarse(c.grid, [][2]astar.Point{far}).answer(0)
	}
	answers(rough, count)
	rough = coarse(c.grid, c.queries)
	bytes := (liveBytes() - before) / (vastSide * vastSide)
	exact.answer(0)

	var exactTime, roughTime, editTime, mean, worst float64
	random := rand.New(rand.NewPCG(15, 15))
	for i := range count {
		var best, found float64
		exactTime += microseconds(func() { best = exact.answer(i) })
		roughTime += microseconds(func() { found = rough.answer(i) })
		mean += (found/best - 1) / float64(count)
		worst = max(worst, found/best-1)
	}
	for i := range count {
		// The edit is on the path, so that the search needs its block.
		s := astar.Searcher[astar.Point]{Graph: c.grid, Coarse: true}
		cells := must(s.Search(ctx, c.queries[i][0], c.queries[i][1])).Nodes
		cell := cells[1+random.IntN(len(cells)-2)]
		editTime += microseconds(func() {
			check(c.grid.SetCost(cell, wall))
			rough.answer(i)
		})
	}
	printRow(c.name, "%14.2f", []float64{
		exactTime / 1000 / float64(count), exactTime / roughTime, 100 * mean, 100 * worst, roughFirst / exactFirst, bytes, editTime / roughTime,
	})
}

// queriesAcross returns two queries between opposite corners.
func queriesAcross(c course) (queries [][2]astar.Point) {
	near := func(x, y int) astar.Point {
		for p := astar.Pt(x, y); ; p = p.Add(astar.Pt(1-2*min(x, 1), 1-2*min(y, 1))) {
			if c.grid.Connected(p, c.queries[0][0]) {
				return p
			}
		}
	}
	const last = vastSide - 1
	return [][2]astar.Point{{near(0, 0), near(last, last)}, {near(last, 0), near(0, last)}}
}
