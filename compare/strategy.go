package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/astar/astar"
)

// A world is the map of a strategy game on flat arrays: 256×160 hexagons that wrap from east
// to west, with roads and rivers. Each cell lists the ends and costs of its six steps.
type world struct {
	grid  *astar.Grid
	steps [worldWidth * worldHeight][6]worldStep
	flatSearch
}

const worldWidth, worldHeight = 256, 160

type worldStep struct {
	to   int32
	cost float32
}

func worldCell(p astar.Point) int32  { return int32(p.Y*worldWidth + p.X) }
func worldPoint(i int32) astar.Point { return astar.Pt(int(i%worldWidth), int(i/worldWidth)) }

// worldNeighbour returns false at the poles.
func worldNeighbour(p astar.Point, heading int) (astar.Point, bool) {
	step := [6]astar.Point{{X: 2}, {X: 1, Y: 1}, {X: -1, Y: 1}, {X: -2}, {X: -1, Y: -1}, {X: 1, Y: -1}}[heading]
	q := astar.Pt(((2*p.X+p.Y&1+step.X)>>1+worldWidth)%worldWidth, p.Y+step.Y)
	return q, q.Y >= 0 && q.Y < worldHeight
}

// newWorld has ground of cost 3, 6 and 9 in patches of some size.
func newWorld(patch int) *world {
	random := rand.New(rand.NewPCG(11, 11))
	w := &world{grid: must(astar.NewGrid(worldWidth, worldHeight, astar.HexOddRows)), flatSearch: newFlatSearch(worldWidth * worldHeight)}
	for i := range int32(len(w.steps)) {
		p := worldPoint(i)
		ground := rand.New(rand.NewPCG(uint64(p.X/patch), uint64(p.Y/patch)))
		check(w.grid.SetCost(p, []float64{3, 3, 3, 3, 3, 6, 6, 6, 9, wall}[ground.IntN(10)]))
	}
	link := func(a, b astar.Point, cost func(entered float64) float64) {
		check(w.grid.SetEdge(a, b, cost(w.grid.Cost(b))))
		check(w.grid.SetEdge(b, a, cost(w.grid.Cost(a))))
	}
	for i := range worldHeight * 6 {
		p := astar.Pt(0, i/6)
		if q, exists := worldNeighbour(p, i%6); exists && q.X == worldWidth-1 {
			link(p, q, func(entered float64) float64 { return entered })
		}
	}
	for line := range 300 {
		cost := func(float64) float64 { return 1 }
		if isRiver := line%2 == 1; isRiver {
			cost = func(entered float64) float64 { return entered + 6 }
		}
		p := worldPoint(random.Int32N(int32(len(w.steps))))
		heading := random.IntN(6)
		for range 40 {
			if q, exists := worldNeighbour(p, (heading+random.IntN(2))%6); exists {
				link(p, q, cost)
				p = q
			}
		}
	}
	for i := range w.steps {
		for j := range w.steps[i] {
			w.steps[i][j].cost = float32(wall)
		}
		for j, e := range w.grid.AppendEdges(nil, worldPoint(int32(i))) {
			w.steps[i][j] = worldStep{worldCell(e.To), float32(e.Cost)}
		}
	}
	return w
}

// search is A* written for this one job. With no goal it lists the cells within a bound instead.
func (w *world) search(start astar.Point, goal *astar.Point, bound float64) bool {
	w.begin()
	relax := func(cell, parent int32, g float64) {
		if g > bound || !w.improve(cell, parent, g) {
			return
		}
		f := g
		if goal != nil { // a step costs at least 1
			p := worldPoint(cell)
			dx, dy := 2*(p.X-goal.X)+p.Y&1-goal.Y&1, max(p.Y-goal.Y, goal.Y-p.Y)
			dx = max(dx, -dx)
			f += float64(max(dy, (min(dx, 2*worldWidth-dx)+dy)/2))
		}
		w.push(flatEntry{f, g, cell})
	}
	relax(worldCell(start), -1, 0)
	for len(w.open) > 0 {
		top := w.pop()
		switch {
		case top.g > w.g[top.cell]:
			continue
		case goal == nil:
			w.reached = append(w.reached, flatCost{worldPoint(top.cell), worldPoint(w.parent[top.cell]), top.g})
		case top.cell == worldCell(*goal):
			return true
		}
		for _, step := range &w.steps[top.cell] {
			relax(step.to, top.cell, top.g+float64(step.cost))
		}
	}
	return false
}

func (w *world) path(start, goal astar.Point) float64 {
	if !w.search(start, &goal, math.MaxFloat64) {
		return wall
	}
	return w.keepPath(worldCell(goal), worldPoint)
}

// queries draws pairs that have a path, at most some cells apart.
func (w *world) queries(count, reach int) (queries [][2]astar.Point) {
	random := rand.New(rand.NewPCG(12, 12))
	for len(queries) < count {
		from := course{grid: w.grid}.randomOpenCell(random)
		to := from.Add(astar.Pt(random.IntN(2*reach+1)-reach, random.IntN(2*reach+1)-reach))
		to.X = (to.X + worldWidth) % worldWidth
		if to.In(w.grid.Bounds()) && w.grid.Connected(from, to) {
			queries = append(queries, [2]astar.Point{from, to})
		}
	}
	return queries
}

func compareStrategyMaps() {
	const moves = 24
	for _, patch := range []int{1, 6} {
		w := newWorld(patch)
		t := table{title: fmt.Sprintf("The strategy map, with ground in patches of %d×%[1]d", patch), slowdown: true}
		for _, job := range []struct {
			name         string
			count, reach int
		}{{"short queries", 500, 8}, {"long queries", 20, 128}} {
			queries := w.queries(job.count, job.reach)
			flat := contender{"flat arrays", func(i int) float64 { return w.path(queries[i][0], queries[i][1]) }}
			t.race(job.name, answers(flat, job.count), flat, search("astar", w.grid, nil, queries))
		}

		// A range is checked by the cost of the query's goal.
		queries := w.queries(500, 4)
		flat := contender{"flat arrays", func(i int) float64 {
			w.search(queries[i][0], nil, moves)
			w.keptRange = slices.Clone(w.reached)
			return w.costAt(worldCell(queries[i][1]))
		}}
		s := &astar.Searcher[astar.Point]{Graph: w.grid}
		t.race(fmt.Sprint("ranges of ", moves), answers(flat, len(queries)), flat, contender{"astar", func(i int) float64 {
			return must(s.FieldFrom(ctx, moves, queries[i][0])).Cost(queries[i][1])
		}})
	}
	compareCheapSteps()
}

// compareCheapSteps scatters steps that cost less than their cells over an open map.
func compareCheapSteps() {
	const side = 512
	random := rand.New(rand.NewPCG(13, 13))
	addStep := func(g *astar.Grid, cost float64) (from, to astar.Point) {
		from = astar.Pt(1+random.IntN(side-2), 1+random.IntN(side-2))
		to = from.Add(astar.Point(gruidSteps[random.IntN(4)]))
		check(g.SetEdge(from, to, cost))
		return from, to
	}
	g := must(astar.NewGrid(side, side, astar.HexOddRows))
	for range 150 {
		addStep(g, 0.95)
	}
	path := must(astar.Search(g, astar.Pt(0, 0), astar.Pt(side-1, side-1), nil))
	fmt.Printf("\nAcross hexagons with 150 cheap steps: %d expansions\n", path.Expanded)

	for range 16_000 - 150 {
		addStep(g, 0.5+random.Float64()/2)
	}
	edit := func(cost func() float64) func() {
		return func() {
			from, to := addStep(g, cost())
			must(astar.Search(g, astar.Pt(9, 9), astar.Pt(12, 11), nil))
			check(g.ClearEdge(from, to))
		}
	}
	times := timeInTurns(edit(func() float64 { return 2 }), edit(random.Float64))
	fmt.Printf("One more step and a short query, among 16,000 cheap ones: %.1f µs if dear, %.2f× that if cheap\n", times[0], times[1]/times[0])
}
