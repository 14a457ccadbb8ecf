package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/astar/astar"
)

const boardWidth, boardHeight = 80, 50

// A board is the map of a tactics game, on flat arrays, with four-way moves.
type board struct {
	costs    [boardWidth * boardHeight]float64
	heights  [boardWidth * boardHeight]int
	occupied [boardWidth * boardHeight]bool
	flatSearch
}

func boardCell(p astar.Point) int32  { return int32(p.Y*boardWidth + p.X) }
func boardPoint(i int32) astar.Point { return astar.Pt(int(i)%boardWidth, int(i)/boardWidth) }

func newBoard(random *rand.Rand) *board {
	b := &board{flatSearch: newFlatSearch(boardWidth * boardHeight)}
	for i := range b.costs {
		p := boardPoint(int32(i))
		b.costs[i] = []float64{1, 1, 1, 1, 1, 1, 1, 2, 2, wall}[random.IntN(10)]
		b.heights[i] = int(2 * (math.Sin(float64(p.X)/4) + math.Cos(float64(p.Y)/3) + 2))
		b.occupied[i] = random.IntN(40) == 0
	}
	return b
}

// step is the rule: a unit pays to climb, and cannot climb a cliff or pass another.
func (b *board) step(from, to int32, cost float64) float64 {
	climb := b.heights[to] - b.heights[from]
	if climb > 1 || b.occupied[to] {
		return wall
	}
	return cost + float64(max(climb, 0))
}

// search is A* written for this one job, with the rule inlined. With no goal it
// lists the cells within a bound instead.
func (b *board) search(start astar.Point, goal *astar.Point, bound float64) bool {
	b.begin()
	relax := func(p astar.Point, parent int32, g float64) {
		cell := boardCell(p)
		if g > bound || !b.improve(cell, parent, g) {
			return
		}
		f := g
		if goal != nil {
			f += float64(max(p.X-goal.X, goal.X-p.X) + max(p.Y-goal.Y, goal.Y-p.Y))
		}
		b.push(flatEntry{f, g, cell})
	}
	relax(start, -1, 0)
	for len(b.open) > 0 {
		top := b.pop()
		p := boardPoint(top.cell)
		switch {
		case top.g > b.g[top.cell]:
			continue
		case goal == nil:
			b.reached = append(b.reached, flatCost{p, boardPoint(b.parent[top.cell]), top.g})
		case p == *goal:
			return true
		}
		for _, step := range [4]astar.Point{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}} {
			if q := p.Add(step); uint(q.X) < boardWidth && uint(q.Y) < boardHeight && b.costs[boardCell(q)] < wall {
				relax(q, top.cell, top.g+b.step(top.cell, boardCell(q), b.costs[boardCell(q)]))
			}
		}
	}
	return false
}

func (b *board) path(start, goal astar.Point) float64 {
	if !b.search(start, &goal, math.MaxFloat64) {
		return wall
	}
	return b.keepPath(boardCell(goal), boardPoint)
}

// compareTactics times a turn of a tactics game: short paths and ranges under a Step rule.
func compareTactics() {
	const reach, moves = 8, 6
	random := rand.New(rand.NewPCG(10, 10))
	b := newBoard(random)
	c := course{grid: must(astar.GridFromMatrix(slices.Collect(slices.Chunk(b.costs[:], boardWidth)), astar.Four, math.Abs))}
	view := must(c.grid.With(astar.Rules{Step: func(from, to astar.Point, cost float64) float64 {
		return b.step(boardCell(from), boardCell(to), cost)
	}}))
	own := astar.GraphFunc[astar.Point](func(dst []astar.Edge[astar.Point], from astar.Point) []astar.Edge[astar.Point] {
		dst = c.grid.AppendEdges(dst, from)
		for i, e := range dst {
			dst[i].Cost = b.step(boardCell(from), boardCell(e.To), e.Cost)
		}
		return dst
	})
	for len(c.queries) < 1000 {
		from := c.randomOpenCell(random)
		to := from.Add(astar.Pt(random.IntN(2*reach+1)-reach, random.IntN(2*reach+1)-reach))
		if to.In(c.grid.Bounds()) && b.path(from, to) < wall {
			c.queries = append(c.queries, [2]astar.Point{from, to})
		}
	}

	t := table{title: "A Step rule on 80×50", slowdown: true}
	flat := contender{"flat arrays", func(i int) float64 { return b.path(c.queries[i][0], c.queries[i][1]) }}
	t.race("short queries", answers(flat, 1000), flat, search("Step", view, nil, c.queries), search("GraphFunc", own, astar.Manhattan, c.queries))
	t.finish()

	// A range is checked by the cost of the query's goal.
	flat.answer = func(i int) float64 {
		b.search(c.queries[i][0], nil, moves)
		b.keptRange = slices.Clone(b.reached)
		return b.costAt(boardCell(c.queries[i][1]))
	}
	ranges := func(name string, g astar.Graph[astar.Point]) contender {
		s := &astar.Searcher[astar.Point]{Graph: g}
		return contender{name, func(i int) float64 { return must(s.FieldFrom(ctx, moves, c.queries[i][0])).Cost(c.queries[i][1]) }}
	}
	t = table{title: t.title, slowdown: true}
	t.race("ranges of 6", answers(flat, 1000), flat, ranges("Step", view), ranges("GraphFunc", own))
	t.finish()
}
