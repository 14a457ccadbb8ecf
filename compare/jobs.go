package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/astar/astar"
)

const robotRadius = 10

// warehouse returns the map, and queries on which the robot has a path.
func warehouse() course {
	c := course{name: "warehouse", grid: loadRobot("warehouse")}
	robot, random := c.under(astar.Rules{Radius: robotRadius}), rand.New(rand.NewPCG(6, 6))
	for len(c.queries) < 30 {
		if a, b := robot.randomOpenCell(random), robot.randomOpenCell(random); !math.IsInf(costOf(astar.Search(robot.grid, a, b, nil)), 1) {
			c.queries = append(c.queries, [2]astar.Point{a, b})
		}
	}
	return c
}

func compareRobot() {
	c := warehouse()
	robot := c.under(astar.Rules{Radius: robotRadius})
	inflated := robot.rebuilt(astar.Eight, unchanged)
	t := table{title: "A robot of Radius 10", slowdown: true}
	byHand := search("pre-inflated", inflated.grid, nil, c.queries)
	t.race(c.name, answers(byHand, len(c.queries)), byHand, contender{"With, Search", func(i int) float64 {
		return costOf(astar.Search(must(c.grid.With(astar.Rules{Radius: robotRadius})), c.queries[i][0], c.queries[i][1], nil))
	}})
	t.finish()

	times := timeInTurns(func() { loadRobot("warehouse") }, func() {
		must(astar.Search(must(loadRobot("warehouse").With(astar.Rules{Radius: robotRadius})), c.queries[0][0], c.queries[0][1], nil))
	})
	fmt.Printf("Loading takes %.0f ms, and the first use %.2f× that\n", times[0]/1000, times[1]/times[0]-1)
	tick := func(paint func(at astar.Point, cost float64), g *astar.Grid) func() {
		obstacles, ticks, random := make([]astar.Point, 10), 0, rand.New(rand.NewPCG(7, 7))
		for i := range obstacles {
			obstacles[i] = inflated.randomOpenCell(random)
		}
		return func() {
			for _, home := range obstacles {
				paint(home.Add(astar.Pt(ticks%8, 0)), 1)
				paint(home.Add(astar.Pt((ticks+1)%8, 0)), math.Inf(1))
			}
			ticks++
			costOf(astar.Search(g, c.queries[ticks%30][0], c.queries[ticks%30][1], nil))
		}
	}
	moving := timeInTurns(tick(func(at astar.Point, cost float64) { check(c.grid.SetCost(at, cost)) }, robot.grid))
	fmt.Printf("Ten obstacles move, then one query: %.2f ms a tick\n", moving[0]/1000)
}

// A strategyGame has units of sizes 1 to 3, half of them unable to swim. Each
// tick a building goes up and an older one comes down.
type strategyGame struct {
	course
	random    *rand.Rand
	units     []*astar.Grid
	buildings []map[astar.Point]float64 // the costs under each
}

func newStrategyGame(c course) *strategyGame {
	g := &strategyGame{course: c, random: rand.New(rand.NewPCG(8, 8))}
	dry := must(c.grid.With(astar.Rules{Fixed: true, Cost: func(_ astar.Point, cost float64) float64 {
		if cost == water {
			return math.Inf(1)
		}
		return cost
	}}))
	for i := range 6 {
		g.units = append(g.units, must([]*astar.Grid{c.grid, dry}[i%2].With(astar.Rules{Size: 1 + i/2})))
	}
	return g
}

func (g *strategyGame) build() {
	const side, standing = 4, 20
	corner, ground := g.randomOpenCell(g.random), map[astar.Point]float64{}
	for i := range side * side {
		if p := corner.Add(astar.Pt(i%side, i/side)); !math.IsInf(g.grid.Cost(p), 1) {
			ground[p] = g.grid.Cost(p)
			check(g.grid.SetCost(p, math.Inf(1)))
		}
	}
	if g.buildings = append(g.buildings, ground); len(g.buildings) > standing {
		for p, cost := range g.buildings[0] {
			check(g.grid.SetCost(p, cost))
		}
		g.buildings = g.buildings[1:]
	}
}

// order picks a unit, and two places where it can stand.
func (g *strategyGame) order() (unit *astar.Grid, from, to astar.Point) {
	c := course{grid: g.units[g.random.IntN(len(g.units))]}
	return c.grid, c.randomOpenCell(g.random), c.randomOpenCell(g.random)
}

func playStrategyGame() {
	const orders, perTick = 300, 10
	fmt.Printf("\nA strategy game: paths across the map that fit in 16 ms, with a tick's edits for every %d\n", perTick)
	for _, c := range loadTerrain() {
		g, start := newStrategyGame(c), time.Now()
		for i := -orders / 3; i < orders; i++ {
			if i == 0 { // the views are warm
				start = time.Now()
			}
			if i%perTick == 0 {
				g.build()
			}
			unit, from, to := g.order()
			costOf(astar.Search(unit, from, to, nil))
		}
		printRow(c.name, "%14.1f", []float64{orders * 0.016 / time.Since(start).Seconds()})
	}
}
