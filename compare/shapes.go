package main

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/astar/astar"
)

func centre(p astar.Point) astar.Vec { return astar.Vec{X: float64(p.X) + 0.5, Y: float64(p.Y) + 0.5} }

// An anyAngleQuery is between the top left corners of two cells.
type anyAngleQuery struct {
	from, to astar.Vec
	length   float64
}

func parseAnyAngle(words []string) anyAngleQuery {
	at := func(i int) astar.Vec { return astar.Vec{X: number(words[i]), Y: number(words[i+1])} }
	return anyAngleQuery{at(0), at(2), number(words[4])}
}

func suiteLengths(name string) (queries []anyAngleQuery) {
	for _, row := range readRows(dataPath("anyangle/suite.txt"), "#") {
		if row[0] == name {
			queries = append(queries, parseAnyAngle(row[1:]))
		}
	}
	return queries
}

func (q anyAngleQuery) check(g *astar.Grid) error {
	path, err := g.AnyAngle(ctx, q.from, q.to)
	if err != nil || math.Abs(path.Cost-q.length) > 1e-5 {
		return fmt.Errorf("%v to %v gives %v, %v; want %v", q.from, q.to, path, err, q.length)
	}
	return nil
}

// compareAnyAngleOnTerrain also reports the first query, which finds nothing in the cache.
func compareAnyAngleOnTerrain() {
	t := table{title: "Any angle on terrain", slowdown: true}
	var firsts []float64
	for _, c := range loadTerrain() {
		anyAngle := func(i int) float64 {
			return costOf(c.grid.AnyAngle(ctx, centre(c.queries[i][0]), centre(c.queries[i][1])))
		}
		smooth := func(i int) float64 {
			return c.grid.LineCost(must(c.grid.Smooth(must(astar.Search(c.grid, c.queries[i][0], c.queries[i][1], nil)).Nodes)))
		}
		firsts = append(firsts, microseconds(func() { anyAngle(len(c.queries) / 2) })/1000)
		share := 0.0
		for i := range c.queries {
			share += anyAngle(i) / smooth(i) / float64(len(c.queries))
		}
		t.time(fmt.Sprintf("%.12s %.3f", c.name, share), len(c.queries), search("Search", c.grid, nil, c.queries), contender{"and Smooth", smooth}, contender{"AnyAngle", anyAngle})
	}
	t.finish()
	fmt.Printf("After each name is the cost of AnyAngle, × that of Smooth. The first query takes %.0f to %.0f ms\n", slices.Min(firsts), slices.Max(firsts))
}

func compareAnyAngle() {
	t := table{title: "Any angle", slowdown: true}
	var firsts, worstBytes []float64
	for _, c := range loadSuite(astar.Eight) {
		queries := suiteLengths(c.name)
		anyAngle := func(i int) float64 { return costOf(c.grid.AnyAngle(ctx, queries[i].from, queries[i].to)) }
		random := rand.New(rand.NewPCG(11, 11))
		bytes := retained(func() *astar.Grid {
			firsts = append(firsts, microseconds(func() { anyAngle(len(queries) / 2) })/1000)
			for range 300 {
				costOf(c.grid.AnyAngle(ctx, centre(c.randomOpenCell(random)), centre(c.randomOpenCell(random))))
			}
			return c.grid
		})
		worstBytes = append(worstBytes, bytes/float64(c.grid.Bounds().Dx()*c.grid.Bounds().Dy()))
		for _, q := range queries {
			check(q.check(c.grid))
		}

		var paths [][]astar.Point
		for _, q := range c.queries {
			paths = append(paths, must(astar.Search(c.grid, q[0], q[1], nil)).Nodes)
		}
		edited := c.grid.Clone()
		site := c.randomOpenCell(random)
		t.time(c.name, len(queries), search("Search", c.grid, nil, c.queries), contender{"AnyAngle", anyAngle},
			contender{"after an edit", func(i int) float64 {
				// By turns a wall goes up at random, and comes down again.
				if edited.Cost(site) == wall {
					check(edited.SetCost(site, 1))
				} else {
					site = c.randomOpenCell(random)
					check(edited.SetCost(site, wall))
				}
				return costOf(edited.AnyAngle(ctx, queries[i].from, queries[i].to))
			}},
			contender{"Smooth", func(i int) float64 { return float64(len(must(c.grid.Smooth(paths[i])))) }},
			contender{"Straighten", func(i int) float64 { return float64(len(must(c.grid.Straighten(paths[i])))) }})
	}
	t.finish()
	fmt.Printf("The first query on a map takes %.1f to %.1f ms\n", slices.Min(firsts), slices.Max(firsts))
	fmt.Printf("After 300 queries, a map has at most %.1f bytes a cell more\n", slices.Max(worstBytes))
}

// tightCentres returns the cells at which a shortest route for a disc might bend: those
// within two cells of where it does not fit, on a side that curves away.
func tightCentres(g *astar.Grid) (cells []astar.Point) {
	size := g.Bounds().Size()
	for i := range size.X * size.Y {
		p := astar.Pt(i%size.X, i/size.X)
		closed := func(dx, dy int) bool { return g.Cost(p.Add(astar.Pt(dx, dy))) == wall }
		if closed(0, 0) {
			continue
		}
		count := 0
		var closedPart image.Rectangle
		for j := range 25 {
			if dx, dy := j%5-2, j/5-2; closed(dx, dy) {
				count++
				closedPart = closedPart.Union(square(astar.Pt(dx, dy), 1))
			}
		}
		alongAWall := count%5 == 0 && count == closedPart.Dx()*closedPart.Dy()
		if count > 0 && count <= 12 && !alongAWall {
			cells = append(cells, p)
		}
	}
	return cells
}

// shortestThrough returns the shortest route that bends only at some cells, or bound
// if that is less. It is A* on their visibility graph.
func shortestThrough(g *astar.Grid, bends []astar.Point, from, to astar.Point, bound float64) float64 {
	// A path of steps is never longer than a line by more than this, but for its ends.
	const stretch, ends = 1.0824, 4
	s := astar.Searcher[astar.Point]{Graph: g}
	behind, ahead := must(s.FieldFrom(ctx, wall, from)), must(s.FieldTo(ctx, wall, to))
	atLeast := func(f *astar.Field[astar.Point], p, end astar.Point) float64 {
		return max(f.Cost(p)/stretch-ends, astar.Euclidean.Estimate(p, end))
	}
	type node struct {
		at     astar.Point
		g, h   float64
		closed bool
	}
	nodes := []node{{at: from}, {at: to, g: wall}}
	for _, p := range bends {
		if h := atLeast(ahead, p, to); atLeast(behind, p, from)+h < bound {
			nodes = append(nodes, node{at: p, g: wall, h: h})
		}
	}
	for {
		best := &node{g: bound}
		for i := range nodes {
			if n := &nodes[i]; !n.closed && n.g+n.h < best.g+best.h {
				best = n
			}
		}
		if best.g == bound || best.at == to {
			return best.g
		}
		best.closed = true
		for i := range nodes {
			n := &nodes[i]
			if cost := best.g + astar.Euclidean.Estimate(best.at, n.at); cost < n.g-1e-9 && cost+n.h < bound && g.LineOfSight(best.at, n.at) {
				n.g = cost
				n.closed = false
			}
		}
	}
}

func compareDiscs() {
	c := warehouse()
	robot := c.under(astar.Rules{Radius: robotRadius})
	inflated := robot.rebuilt(astar.Eight, unchanged)
	bends := tightCentres(inflated.grid)
	var paths [][]astar.Point
	var anyAngle, smooth []float64
	for _, q := range c.queries {
		path := must(astar.Search(robot.grid, q[0], q[1], nil)).Nodes
		paths = append(paths, path)
		cost := must(robot.grid.AnyAngle(ctx, centre(q[0]), centre(q[1]))).Cost
		best := shortestThrough(robot.grid, bends, q[0], q[1], cost)
		anyAngle = append(anyAngle, 100*(cost/best-1))
		smooth = append(smooth, 100*(robot.grid.LineCost(must(robot.grid.Smooth(path)))/best-1))
	}
	fmt.Printf("\nRadius 10 in the warehouse, %% over the shortest route through centres\n")
	for i, excess := range [][]float64{anyAngle, smooth} {
		var total float64
		for _, e := range excess {
			total += e
		}
		fmt.Printf("%-20s mean %.2f, worst %.2f\n", []string{"AnyAngle", "Smooth"}[i], total/float64(len(excess)), slices.Max(excess))
	}

	t := table{title: "Radius 10", slowdown: true}
	smoothing := func(name string, g *astar.Grid) contender {
		return contender{name, func(i int) float64 { return float64(len(must(g.Smooth(paths[i])))) }}
	}
	t.time(c.name, len(paths), smoothing("inflated", inflated.grid), smoothing("Smooth", robot.grid), contender{"AnyAngle", func(i int) float64 {
		return costOf(robot.grid.AnyAngle(ctx, centre(c.queries[i][0]), centre(c.queries[i][1])))
	}})
	t.finish()
}

// comparePoses gives each turn a cost of 1 for every 45 degrees.
func comparePoses() {
	const everyNth = 5
	headings := [3][3]int{{315, 360, 45}, {270, 0, 90}, {225, 180, 135}}
	turn := func(degrees int) float64 { return float64(degrees) / 45 }
	t := table{title: "A cost for turning"}
	for _, c := range loadSuite(astar.Eight) {
		var steps []astar.Edge[astar.Point]
		own := astar.Searcher[astar.Pose]{Graph: astar.GraphFunc[astar.Pose](func(dst []astar.Edge[astar.Pose], from astar.Pose) []astar.Edge[astar.Pose] {
			steps = c.grid.AppendEdges(steps[:0], from.Cell)
			for _, step := range steps {
				d := step.To.Sub(from.Cell)
				to := astar.Pose{Cell: step.To, Heading: headings[d.Y+1][d.X+1]}
				if degrees := (to.Heading - from.Heading + 360) % 360; from.Heading != 0 {
					step.Cost += turn(min(degrees, 360-degrees))
				}
				dst = append(dst, astar.Edge[astar.Pose]{To: to, Cost: step.Cost})
			}
			return dst
		})}
		byHand := contender{"GraphFunc", func(i int) float64 {
			q := c.queries[everyNth*i]
			return costOf(own.Find(ctx, astar.Query[astar.Pose]{
				Starts:   []astar.Pose{{Cell: q[0]}},
				IsGoal:   func(p astar.Pose) bool { return p.Cell == q[1] },
				Estimate: func(p astar.Pose) float64 { return astar.Octile.Estimate(p.Cell, q[1]) },
			}))
		}}
		t.race(c.name, answers(byHand, len(c.queries)/everyNth), byHand, contender{"Poses", func(i int) float64 {
			q := c.queries[everyNth*i]
			return costOf(astar.Search(c.grid.Poses(turn), astar.Pose{Cell: q[0]}, astar.Pose{Cell: q[1]}, nil))
		}})
	}
	t.finish()
}
