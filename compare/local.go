package main

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"github.com/astar/astar"
)

var wall = math.Inf(1)

// compareLocality measures jobs whose work should follow what changed or what was
// asked, and not the size of the graph.
func compareLocality() {
	fmt.Printf("\n%-72s%12s\n", "Work that should be local", "figure")
	for _, measure := range []func(report){
		paintedBlocks, goalsHardToEnter, cheapCellsAndSteps, manyEdges, manyEnds, networksWithManyEnds, longSetUps,
	} {
		measure(func(label string, figure float64) { fmt.Printf("%-72s%12.2f\n", label, figure) })
	}
}

type report func(label string, figure float64)

// ratio returns the time of a job as a multiple of another's.
func ratio(job, base func()) float64 {
	job()
	base()
	times := timeInTurns(job, base)
	return times[0] / times[1]
}

func openGrid(side int, moves astar.Moves) *astar.Grid {
	return course{grid: must(astar.NewGrid(side, side, moves))}.rebuilt(moves, unchanged).grid
}

func square(corner astar.Point, side int) image.Rectangle {
	return image.Rectangle{Min: corner, Max: corner.Add(astar.Pt(side, side))}
}

func paint(g *astar.Grid, area image.Rectangle, cost func(astar.Point) float64) {
	area = area.Intersect(g.Bounds())
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			check(g.SetCost(astar.Pt(x, y), cost(astar.Pt(x, y))))
		}
	}
}

// blinking returns a job that paints an area, or on every other call restores it,
// and then makes a query.
func blinking(g *astar.Grid, rules astar.Rules, area image.Rectangle, cost float64, from, to astar.Point) func() {
	original := g.Clone()
	view := must(g.With(rules))
	painted := false
	return func() {
		painted = !painted
		if painted {
			paint(g, area, func(astar.Point) float64 { return cost })
		} else {
			paint(g, area, original.Cost)
		}
		must(astar.Search(view, from, to, nil))
	}
}

func paintedBlocks(report report) {
	worst := 0.0
	for _, c := range loadTerrain() {
		rows := make([][]float64, c.grid.Bounds().Dy())
		for y := range rows {
			for x := range c.grid.Bounds().Dx() {
				rows[y] = append(rows[y], c.grid.Cost(astar.Pt(x, y)))
			}
		}
		way := must(astar.Search(c.grid, c.queries[0][0], c.queries[0][1], nil)).Nodes
		edit := blinking(c.grid, astar.Rules{}, square(astar.Pt(224, 224), 64), 3, way[0], way[min(20, len(way)-1)])
		worst = max(worst, ratio(edit, func() { must(astar.GridFromMatrix(rows, astar.Eight, math.Abs)) }))
	}
	report("Paint 64×64 of terrain and query, × loading the map", worst)

	onSide := func(side int) func() {
		return blinking(openGrid(side, astar.Eight), astar.Rules{}, square(astar.Pt(side/2, side/2), 64), wall, astar.Pt(9, 9), astar.Pt(29, 16))
	}
	report("Paint a 64×64 wall on 4096×4096 and query, × on 512×512", ratio(onSide(4096), onSide(512)))
}

func goalsHardToEnter(report report) {
	start, goal := astar.Pt(246, 256), astar.Pt(266, 256)
	dear := func(moves astar.Moves, cost float64) *astar.Grid {
		g := openGrid(512, moves)
		check(g.SetCost(goal, cost))
		return g
	}
	ringed := must(openGrid(512, astar.Eight).With(astar.Rules{Cost: func(p astar.Point, cost float64) float64 {
		if astar.Chebyshev.Estimate(p, goal) == 2 {
			return wall
		}
		return cost
	}}))
	most := 0
	for _, g := range []*astar.Grid{ringed, dear(astar.HexOddRows, 1000), dear(astar.Eight, 1e12)} {
		for _, closest := range []bool{false, true} {
			s := astar.Searcher[astar.Point]{Graph: g, Closest: closest}
			path, _ := s.Search(ctx, start, goal)
			most = max(most, path.Expanded)
		}
	}
	report("A goal ringed by a rule, or of cost 1,000 or 1e12: most expansions", float64(most))
}

func cheapCellsAndSteps(report report) {
	withCell := func(cost float64) float64 {
		g := openGrid(1024, astar.Eight)
		check(g.SetCost(astar.Pt(1000, 20), cost))
		return float64(must(astar.Search(g, astar.Pt(0, 0), astar.Pt(1023, 1000), nil)).Expanded)
	}
	report("One far cell of cost 1e-6, × the expansions if it costs 0", withCell(1e-6)/withCell(0))

	random := rand.New(rand.NewPCG(6, 6))
	c := course{grid: openGrid(512, astar.Eight)}
	for range 100 {
		c.queries = append(c.queries, [2]astar.Point{c.randomOpenCell(random), c.randomOpenCell(random)})
	}
	steps := 0
	before := math.Inf(1)
	worst := 0.0
	for count := 8; count <= 4096; count *= 2 {
		for ; steps < count; steps++ {
			from := astar.Pt(1+random.IntN(510), 1+random.IntN(510))
			check(c.grid.SetEdge(from, from.Add(astar.Point(gruidSteps[steps%4])), 0.9))
		}
		expanded := 0.0
		for _, q := range c.queries {
			expanded += float64(must(astar.Search(c.grid, q[0], q[1], nil)).Expanded)
		}
		worst = max(worst, expanded/before)
		before = expanded
	}
	report("8 to 4,096 steps of cost 0.9: most that doubling them multiplies expansions", worst)
}

func fence(g *astar.Grid, a, b astar.Point) {
	check(g.SetEdge(a, b, wall))
	check(g.SetEdge(b, a, wall))
}

// allocatedBy returns the bytes that a job allocates.
func allocatedBy(job func()) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	job()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

func manyEdges(report report) {
	floors := func(fences int) (byStairs, afterEdit func()) {
		g := openGrid(512, astar.Eight)
		paint(g, image.Rect(20, 0, 21, 512), func(astar.Point) float64 { return wall })
		check(g.SetEdge(astar.Pt(15, 10), astar.Pt(25, 10), 3))
		for i := range fences {
			a := astar.Pt(200+2*(i%150), 200+2*(i/150))
			fence(g, a, a.Add(astar.Pt(1, 0)))
		}
		byStairs = func() { must(astar.Search(g, astar.Pt(10, 10), astar.Pt(30, 12), nil)) }
		cost := 3.0
		return byStairs, func() {
			cost = 7 - cost
			check(g.SetEdge(astar.Pt(15, 10), astar.Pt(25, 10), cost))
			byStairs()
		}
	}
	bareQuery, bareEdit := floors(0)
	query, edit := floors(15_000)
	report("A short query by stairs with 15,000 far fences, × with none", ratio(query, bareQuery))
	report("SetEdge and that query, likewise", ratio(edit, bareEdit))

	funnel := func(portals int) float64 {
		g := openGrid(128, astar.Eight)
		return allocatedBy(func() {
			for i := range portals {
				check(g.SetEdge(astar.Pt(i%100, i/100), astar.Pt(120, 120), 1))
			}
			must(astar.Search(g, astar.Pt(0, 110), astar.Pt(127, 127), nil))
		})
	}
	report("10,000 portals into one cell, × the bytes allocated for 1,000", funnel(10_000)/funnel(1000))

	disc := func(fenced bool) func() {
		g := openGrid(512, astar.Eight)
		if fenced {
			fence(g, astar.Pt(250, 250), astar.Pt(251, 250))
		}
		return blinking(g, astar.Rules{Radius: 40}, square(astar.Pt(260, 260), 1), wall, astar.Pt(150, 150), astar.Pt(360, 160))
	}
	report("An edit and a query for Radius 40 near a fence, × with no fence", ratio(disc(true), disc(false)))
}

// compareEditsNearFences times an edit and a short query for a large unit.
func compareEditsNearFences() {
	fmt.Printf("\nAn edit 3 cells from a fence on 256×256, and a short query, × with no fence\n")
	fmt.Printf("%-28s%14s%14s%14s%14s\n", "", "cost, 1 fence", "wall, 1 fence", "cost, 12", "wall, 12")
	for _, c := range []struct {
		label string
		moves astar.Moves
		rules astar.Rules
	}{
		{"Radius 30", astar.Eight, astar.Rules{Radius: 30}},
		{"Radius 30, EightCutCorners", astar.EightCutCorners, astar.Rules{Radius: 30}},
		{"Radius 30, hexagons", astar.HexOddRows, astar.Rules{Radius: 30}},
		{"Size 30", astar.Eight, astar.Rules{Size: 30}},
	} {
		editAndQuery := func(fences int, cost float64) func() {
			g := openGrid(256, c.moves)
			for i := range fences {
				a := astar.Pt(128-5*(i%3), 128+4*(i/3))
				fence(g, a, a.Add(astar.Pt(1, 0)))
			}
			return blinking(g, c.rules, square(astar.Pt(132, 128), 1), cost, astar.Pt(40, 40), astar.Pt(50, 44))
		}
		var ratios []float64
		for _, fences := range []int{1, 12} {
			for _, cost := range []float64{2, wall} {
				ratios = append(ratios, ratio(editAndQuery(fences, cost), editAndQuery(0, cost)))
			}
		}
		printRow(fmt.Sprintf("%-28s", c.label), "%14.2f", ratios)
	}
}

func manyEnds(report report) {
	worst := 0.0
	for _, c := range slices.Concat(loadSuite(astar.Eight), loadTerrain()[:2]) {
		s := astar.Searcher[astar.Point]{Graph: c.grid}
		var starts, goals []astar.Point
		for _, q := range c.queries[24:] {
			starts = append(starts, q[0])
			goals = append(goals, q[1])
		}
		worst = max(worst, ratio(func() { must(s.Matrix(ctx, starts, goals)) }, func() {
			for i := range 36 {
				costOf(s.Search(ctx, starts[i/6], goals[i%6]))
			}
		}))
	}
	report("A 6×6 Matrix on a grid, × the 36 searches", worst)

	worst = 0
	for _, apart := range []int{1, 6} {
		g := openGrid(512, astar.Eight)
		q := astar.Query[astar.Point]{Starts: []astar.Point{{}}}
		for i := range 4096 {
			q.Goals = append(q.Goals, astar.Pt(100+i%64*apart, 100+i/64*apart))
			check(g.SetCost(q.Goals[i], wall))
		}
		s := astar.Searcher[astar.Point]{Graph: g, Closest: true}
		worst = max(worst, ratio(func() { costOf(s.Find(ctx, q)) }, func() { must(s.FieldFrom(ctx, wall, q.Starts...)) }))
	}
	report("Closest to 4,096 goals on walls, × a whole field", worst)
}

func networksWithManyEnds(report report) {
	random := rand.New(rand.NewPCG(7, 7))
	nearestOf := func(n *astar.Network[int], q astar.Query[int]) func() {
		s := astar.Searcher[int]{Graph: n}
		return func() {
			for i := range 50 {
				q.Starts[0] = i * n.NodeCount() / 50
				costOf(s.Find(ctx, q))
			}
		}
	}
	streets := lattice(100).network()
	q := astar.Query[int]{Starts: make([]int, 1), Goals: random.Perm(streets.NodeCount())[:300]}
	report("The nearest of 300 goals on a prepared lattice, × unprepared", ratio(nearestOf(prepared(streets), q), nearestOf(streets, q)))

	country := prepared(luxembourg().network())
	q.Goals = random.Perm(country.NodeCount())[:5000]
	isGoal := map[int]bool{}
	for _, goal := range q.Goals {
		isGoal[goal] = true
	}
	byTest := astar.Query[int]{Starts: q.Starts, IsGoal: func(n int) bool { return isGoal[n] }}
	report("The nearest of 5,000 on prepared Luxembourg, × IsGoal with its set ready", ratio(nearestOf(country, q), nearestOf(country, byTest)))
	withSet := func() {
		for range 50 {
			clear(isGoal)
			for _, goal := range q.Goals {
				isGoal[goal] = true
			}
		}
		nearestOf(country, byTest)()
	}
	report("The same, × IsGoal with its set to fill", ratio(nearestOf(country, q), withSet))

	streets = lattice(100).network()
	s := astar.Searcher[int]{Graph: streets}
	must(s.FieldFrom(ctx, 2, 5050))
	sumOfTen(&s, 101, 9898)
	report("Bytes that AddEdge allocates after a tiny field and Paths", allocatedBy(func() { check(streets.AddEdge(0, 1, 1)) }))
}

// overrun returns the most ms by which a call outlasts a deadline, over several.
func overrun(call func(context.Context) error) (worst float64) {
	for patience := time.Millisecond; patience < 100*time.Millisecond; patience *= 3 {
		limited, cancel := context.WithTimeout(ctx, patience)
		start := time.Now()
		if err := call(limited); err != nil && !errors.Is(err, context.DeadlineExceeded) {
			check(err)
		}
		worst = max(worst, (time.Since(start)-patience).Seconds()*1000)
		cancel()
	}
	return worst
}

func longSetUps(report report) {
	free := course{grid: openGrid(160, astar.Eight)}.repriced(func(astar.Point) float64 { return 0 }).grid
	report("AllCheapest on 160×160 of cost 0: ms past a deadline", overrun(func(ctx context.Context) error {
		_, err := (&astar.Searcher[astar.Point]{Graph: free}).AllCheapest(ctx, astar.Pt(0, 0), astar.Pt(159, 159))
		return err
	}))

	hall := openGrid(3000, astar.Eight)
	report("A first search with Radius 1,000: ms past a deadline", overrun(func(ctx context.Context) error {
		s := astar.Searcher[astar.Point]{Graph: must(hall.With(astar.Rules{Radius: 1000}))}
		_, err := s.Search(ctx, astar.Pt(1400, 1400), astar.Pt(1500, 1450))
		return err
	}))

	halves := openGrid(2048, astar.Eight)
	paint(halves, image.Rect(1024, 0, 1025, 2048), func(astar.Point) float64 { return wall })
	s := astar.Searcher[astar.Point]{Graph: halves, Closest: true}
	check(s.Begin(astar.Query[astar.Point]{Starts: []astar.Point{{X: 9, Y: 9}}, Goals: []astar.Point{{X: 2000, Y: 1000}}}))
	longest := time.Duration(0)
	for done := false; !done; {
		start := time.Now()
		_, done, _ = s.Resume(ctx, 1)
		longest = max(longest, time.Since(start))
	}
	report("Resume(1) with Closest and a cut-off goal on 2048×2048: longest, ms", longest.Seconds()*1000)
}
