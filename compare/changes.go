package main

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/astar/astar"
	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/path/dynamic"
	"gonum.org/v1/gonum/graph/simple"
)

func microseconds(job func()) float64 {
	start := time.Now()
	job()
	return time.Since(start).Seconds() * 1e6
}

func checkField(got, want *astar.Field[astar.Point], c course) {
	size := c.grid.Bounds().Size()
	for i := range size.X * size.Y {
		p := astar.Pt(i%size.X, i/size.X)
		if a, b := got.Cost(p), want.Cost(p); a != b && !(math.Abs(a-b) <= 1e-9) {
			log.Fatalf("%s: the updated field has %v at %v, want %v", c.name, a, p, b)
		}
	}
}

// compareUpdates times Field.Update beside a new field.
func compareUpdates() {
	fmt.Printf("\nField.Update (µs)\n%-20s%14s%14s%14s%14s\n", "", "new field", "after a tower", "faster, ×", "after all, ×")
	for _, courses := range [][]course{loadTerrain(), loadSuite(astar.Eight)} {
		var logSum float64
		for _, c := range courses {
			anew, tower, everything := timeUpdates(c)
			printRow(c.name, "%14.1f", []float64{anew, tower, anew / tower, everything})
			logSum += math.Log(anew / tower)
		}
		fmt.Printf("%-48s%14.1f\n", "geometric mean", math.Exp(logSum/float64(len(courses))))
	}
}

// timeUpdates returns the µs of a new field and the mean for a tower, and then the
// worst ratio for an edit that changes nearly every cost.
func timeUpdates(c course) (anew, tower, everything float64) {
	const towers = 200
	random := rand.New(rand.NewPCG(9, 9))
	base := c.queries[len(c.queries)-1][1]
	s := astar.Searcher[astar.Point]{Graph: c.grid}
	newField := func() *astar.Field[astar.Point] { return must(s.FieldTo(ctx, wall, base)) }
	field := newField()
	var samples []float64
	for built := 0; built < towers; {
		site := square(c.randomOpenCell(random), 3)
		if base.In(site) {
			continue
		}
		tower += microseconds(func() {
			paint(c.grid, site, func(astar.Point) float64 { return wall })
			check(field.Update(ctx))
		})
		built++
		if built%20 == 0 {
			var want *astar.Field[astar.Point]
			samples = append(samples, microseconds(func() { want = newField() }))
			checkField(field, want, c)
		}
	}

	// Every path pays for the base. Raising its cost is the worst case; lowering it, the next.
	usual := c.grid.Cost(base)
	var times [2][2][]float64
	for i := range 10 {
		check(c.grid.SetCost(base, usual+float64(1-i%2)))
		times[i%2][0] = append(times[i%2][0], microseconds(func() { check(field.Update(ctx)) }))
		times[i%2][1] = append(times[i%2][1], microseconds(func() { newField() }))
	}
	checkField(field, newField(), c)
	for _, t := range times {
		everything = max(everything, median(t[0])/median(t[1]))
	}
	return median(samples), tower / towers, everything
}

// A sighting is the walls that a robot first sees from some cell.
type sighting struct {
	from  astar.Point
	walls []astar.Point
	cost  float64 // from there to the goal, for all that it then knows
}

func (c course) blank() *astar.Grid {
	return must(astar.NewGrid(c.grid.Bounds().Dx(), c.grid.Bounds().Dy(), astar.Eight))
}

// drive crosses a map that is taken to be open until a wall is seen. Each plan is a new search.
func (c course) drive(start, goal astar.Point) (sightings []sighting) {
	const sight = 10
	known := c.blank()
	for plan := []astar.Point{start}; plan[0] != goal; plan = plan[1:] {
		seen := sighting{from: plan[0]}
		paint(known, square(seen.from, 1).Inset(-sight), func(p astar.Point) float64 {
			if c.grid.Cost(p) != known.Cost(p) {
				seen.walls = append(seen.walls, p)
			}
			return c.grid.Cost(p)
		})
		if seen.walls != nil || len(plan) == 1 {
			way := must(astar.Search(known, seen.from, goal, nil))
			plan = way.Nodes
			seen.cost = way.Cost
			sightings = append(sightings, seen)
		}
	}
	return sightings
}

// A planner takes in the walls just set on its grid, and returns the cost to the goal.
type planner func(seen sighting) (cost func() float64)

// replay returns the mean µs that a planner takes for a sighting.
func replay(known *astar.Grid, sightings []sighting, plan planner) (mean float64) {
	for _, seen := range sightings {
		var cost func() float64
		mean += microseconds(func() {
			for _, p := range seen.walls {
				check(known.SetCost(p, wall))
			}
			cost = plan(seen)
		}) / float64(len(sightings))
		if got := cost(); !(math.Abs(got-seen.cost) < 1e-6) {
			log.Fatalf("from %v the plan costs %v, want %v", seen.from, got, seen.cost)
		}
	}
	return mean
}

// gonumWorld is a grid whose steps gonum finds closed once the grid has closed them.
type gonumWorld struct {
	*simple.WeightedDirectedGraph
	grid  *astar.Grid
	edges []astar.Edge[astar.Point]
}

func (w *gonumWorld) node(p astar.Point) simple.Node {
	return simple.Node(p.Y*w.grid.Bounds().Dx() + p.X)
}

func (w *gonumWorld) cell(id int64) astar.Point {
	return astar.Pt(int(id)%w.grid.Bounds().Dx(), int(id)/w.grid.Bounds().Dx())
}

func (w *gonumWorld) Weight(from, to int64) (float64, bool) {
	w.edges = w.grid.AppendEdges(w.edges[:0], w.cell(from))
	for _, e := range w.edges {
		if e.To == w.cell(to) {
			return e.Cost, true
		}
	}
	return wall, true
}

// closedAround removes from the graph the steps about a new wall that the grid has lost, and appends them.
func (w *gonumWorld) closedAround(closed []graph.Edge, p astar.Point) []graph.Edge {
	for _, step := range append(gruidSteps[:4:4], gruidSteps[0].Mul(0)) {
		if from := p.Add(astar.Point(step)); from.In(w.grid.Bounds()) {
			for _, to := range graph.NodesOf(w.From(w.node(from).ID())) {
				if cost, _ := w.Weight(w.node(from).ID(), to.ID()); cost == wall {
					closed = append(closed, simple.Edge{F: w.node(from), T: to})
					w.RemoveEdge(w.node(from).ID(), to.ID())
				}
			}
		}
	}
	for _, from := range graph.NodesOf(w.To(w.node(p).ID())) {
		closed = append(closed, simple.Edge{F: from, T: w.node(p)})
		w.RemoveEdge(from.ID(), w.node(p).ID())
	}
	return closed
}

func dStarLite(known *astar.Grid, start, goal astar.Point) planner {
	w := &gonumWorld{WeightedDirectedGraph: simple.NewWeightedDirectedGraph(0, wall), grid: known}
	for id := range int64(known.Bounds().Dx() * known.Bounds().Dy()) {
		for _, e := range known.AppendEdges(nil, w.cell(id)) {
			w.SetWeightedEdge(simple.WeightedEdge{F: simple.Node(id), T: w.node(e.To), W: e.Cost})
		}
	}
	// With a heuristic, gonum's D* Lite gives wrong costs on these drives.
	d := dynamic.NewDStarLite(w.node(start), w.node(goal), w, path.NullHeuristic, simple.NewWeightedDirectedGraph(0, wall))
	return func(seen sighting) func() float64 {
		var closed []graph.Edge
		for _, p := range seen.walls {
			closed = w.closedAround(closed, p)
		}
		d.MoveTo(w.node(seen.from))
		d.UpdateWorld(closed)
		return func() float64 {
			_, cost := d.Path()
			return cost
		}
	}
}

// compareReplanning replays the same drives to each planner. Set-up is not timed.
func compareReplanning() {
	fmt.Printf("\nReplanning on an unknown map (µs for each plan)\n%-20s%14s%14s%14s%14s%14s\n", "", "D* Lite", "Update", "Search", "faster, ×", "Search, ×")
	suite := loadSuite(astar.Eight)
	area := func(c course) int { return c.grid.Bounds().Dx() * c.grid.Bounds().Dy() }
	slices.SortFunc(suite, func(a, b course) int { return area(a) - area(b) })
	for _, c := range suite[:4] {
		start, goal := c.queries[len(c.queries)/2][0], c.queries[len(c.queries)/2][1]
		sightings := c.drive(start, goal)

		known := c.blank()
		peer := replay(known, sightings, dStarLite(known, start, goal))

		known = c.blank()
		s := astar.Searcher[astar.Point]{Graph: known}
		field := must(s.FieldTo(ctx, wall, goal))
		updates := replay(known, sightings, func(seen sighting) func() float64 {
			check(field.Update(ctx))
			return func() float64 { return field.Cost(seen.from) }
		})

		known = c.blank()
		searches := replay(known, sightings, func(seen sighting) func() float64 {
			way := must(astar.Search(known, seen.from, goal, nil))
			return func() float64 { return way.Cost }
		})
		printRow(c.name, "%14.1f", []float64{peer, updates, searches, peer / updates, peer / searches})
	}
}

// compareMargins times an obstacle and a query, beside the query alone on a costmap.
func compareMargins() {
	c := warehouse()
	rules := astar.Rules{Radius: robotRadius, Margin: 20, MarginCost: 5}
	robot := c.under(rules)
	first := microseconds(func() { must(astar.Search(robot.grid, c.queries[0][0], c.queries[0][1], nil)) })
	costmap := robot.rebuilt(astar.Eight, unchanged)
	beforehand := search("costmap", costmap.grid, nil, c.queries)
	search("view", robot.grid, nil, c.queries).verify(answers(beforehand, len(c.queries)))

	// Each obstacle is 3 to 12 cells across, and lies beside its query's path. It is taken
	// away, and the view mended, outside the timing.
	original := c.grid.Clone()
	var times [3]float64
	for i, q := range slices.Repeat(c.queries, 3) {
		way := must(astar.Search(costmap.grid, q[0], q[1], nil)).Nodes
		site := square(way[len(way)*(1+i/len(c.queries))/4].Add(astar.Pt(15, 15)), 3+i%10)
		query := func() { costOf(astar.Search(must(c.grid.With(rules)), q[0], q[1], nil)) }
		query()
		times[0] += microseconds(func() { beforehand.answer(i % len(c.queries)) })
		times[1] += microseconds(query)
		times[2] += microseconds(func() {
			paint(c.grid, site, func(astar.Point) float64 { return wall })
			query()
		})
		paint(c.grid, site, original.Cost)
	}
	fmt.Printf("\nRadius 10 with a margin of 20, in the warehouse\nA query on a costmap takes %.0f µs\n", times[0]/float64(3*len(c.queries)))
	fmt.Printf("On the view it takes %.2f× that, and after an obstacle appears %.2f×\n", times[1]/times[0], times[2]/times[0])
	fmt.Printf("The first query takes %.0f ms\n", first/1000)
}
