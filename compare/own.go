package main

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/astar/astar"
)

// An ownJob is some queries on a graph of the user's.
type ownJob[N comparable] struct {
	edges   astar.GraphFunc[N]
	h       astar.HeuristicFunc[N]
	queries [][2]N
}

// times returns µs a query for the textbook and for astar, given the same callbacks.
func (j ownJob[N]) times() []float64 {
	peer := contender{"textbook", func(i int) float64 {
		_, cost := textbook(j.edges, j.h, j.queries[i][0], j.queries[i][1])
		return cost
	}}
	ours := j.contender("astar")
	ours.verify(answers(peer, len(j.queries)))
	return timeQueries(len(j.queries), []contender{peer, ours})
}

func (j ownJob[N]) contender(name string) contender { return search(name, j.edges, j.h, j.queries) }

// onMaps gives the geometric mean of a job's times over some maps.
func onMaps(maps []course, times func(course) []float64) []float64 {
	logs := make([]float64, 2)
	for _, c := range maps {
		for i, time := range times(c) {
			logs[i] += math.Log(time) / float64(len(maps))
		}
	}
	return []float64{math.Exp(logs[0]), math.Exp(logs[1])}
}

func compareOwnGraphs() {
	fmt.Printf("\nA graph of your own (µs per query)\n%-20s%14s%14s%14s\n", "", "textbook", "astar", "faster, ×")
	report := func(name string, times []float64) float64 {
		printRow(name, "%14.2f", append(times, times[0]/times[1]))
		return times[0] / times[1]
	}
	suite := loadSuite(astar.Eight)
	product := report("The suite", onMaps(suite, func(c course) []float64 { return tileJob(c).times() }))
	product *= report("10 to 30 expansions", onMaps(suite, func(c course) []float64 { return shortJob(c).times() }))
	product *= report("Runs on 141×141", runJob().times())
	product *= report("Fifteen-puzzle", puzzleJob().times())
	fmt.Printf("%-20s%42.2f\n", "geometric mean", math.Pow(product, 0.25))
	report("Short ones, in mud", onMaps(suite[4:6], func(c course) []float64 { return muddy(shortJob(c)).times() }))
	reportSealedRoom()
}

// muddy makes most steps dearer than the heuristic knows, so that no way is direct.
func muddy(j ownJob[tile]) ownJob[tile] {
	edges := j.edges
	j.edges = func(dst []astar.Edge[tile], from tile) []astar.Edge[tile] {
		dst = edges(dst, from)
		for i := range dst {
			dst[i].Cost += float64((dst[i].To.x+3*dst[i].To.y)%4) / 8
		}
		return dst
	}
	return j
}

func reportSealedRoom() {
	const side = 500
	goal := astar.Pt(400, 400)
	grid := must(astar.NewGrid(side, side, astar.Four))
	for i := range side * side {
		if p := astar.Pt(i%side, i/side); astar.Eight.Distance(p, goal) == 3 {
			check(grid.SetCost(p, math.Inf(1)))
		}
	}
	path, err := astar.Search(astar.Undirected(astar.GraphFunc[astar.Point](grid.AppendEdges)), astar.Pt(0, 0), goal, astar.Manhattan)
	fmt.Printf("A goal in a sealed room: %v after %d expansions\n", err, path.Expanded)
}

// compareNodeTypes runs two of the suite's maps with other types of node.
func compareNodeTypes() {
	type padded struct {
		floor uint8
		x     int64
		y     int16
	}
	type floats struct{ x, y float64 }
	fmt.Printf("\nOther types of node (µs per query)\n%-20s%14s%14s%14s\n", "", "textbook", "astar", "faster, ×")
	maps := loadSuite(astar.Eight)[4:6]
	report := func(name string, job func(c course) []float64) {
		times := onMaps(maps, job)
		printRow(name, "%14.2f", append(times, times[0]/times[1]))
	}
	report("struct{x, y int}", func(c course) []float64 { return tileJob(c).times() })
	report("With padding", func(c course) []float64 {
		return mapJob(c, func(x, y int) padded { return padded{1, int64(x), int16(y)} },
			func(n padded) (x, y int) { return int(n.x), int(n.y) }).times()
	})
	report("Floats", func(c course) []float64 {
		return mapJob(c, func(x, y int) floats { return floats{float64(x), float64(y)} },
			func(n floats) (x, y int) { return int(n.x), int(n.y) }).times()
	})
	report("string", func(c course) []float64 {
		width := c.grid.Bounds().Dx()
		names := make([]string, width*c.grid.Bounds().Dy())
		for i := range names {
			names[i] = fmt.Sprint(i%width, ",", i/width)
		}
		return mapJob(c, func(x, y int) string { return names[y*width+x] },
			func(n string) (x, y int) {
				left, right, _ := strings.Cut(n, ",")
				return must(strconv.Atoi(left)), must(strconv.Atoi(right))
			}).times()
	})
	compareArrays(maps)
}

// tileJob is a map behind callbacks written for one type, as a user's would be.
func tileJob(c course) ownJob[tile] {
	m, _ := newGruidMap(c.grid)
	j := ownJob[tile]{h: func(a, b tile) float64 { return octile(a.x-b.x, a.y-b.y) }}
	j.edges = func(dst []astar.Edge[tile], from tile) []astar.Edge[tile] {
		for rest := m.moves[from.y*m.width+from.x]; rest != 0; rest &= rest - 1 {
			d := bits.TrailingZeros8(rest) & 7
			dst = append(dst, astar.Edge[tile]{To: tile{from.x + gruidSteps[d].X, from.y + gruidSteps[d].Y}, Cost: stepLengths[d]})
		}
		return dst
	}
	for _, q := range c.queries {
		j.queries = append(j.queries, [2]tile{{q[0].X, q[0].Y}, {q[1].X, q[1].Y}})
	}
	return j
}

// shortJob draws queries that a plain search of the grid answers in 10 to 30 expansions.
func shortJob(c course) ownJob[tile] {
	random := rand.New(rand.NewPCG(7, 7))
	s := astar.Searcher[astar.Point]{Graph: c.grid, Plain: true, MaxExpanded: 30}
	c.queries = nil
	for len(c.queries) < 200 {
		a := c.randomOpenCell(random)
		b := a.Add(astar.Pt(random.IntN(41)-20, random.IntN(41)-20))
		if path, err := s.Search(ctx, a, b); err == nil && path.Expanded >= 10 {
			c.queries = append(c.queries, [2]astar.Point{a, b})
		}
	}
	return tileJob(c)
}

// A runner has a heading, and has gone that way for some steps.
type runner struct{ x, y, heading, run int }

// runJob crosses a square of digits, each the cost of its cell, with at most three
// steps in a straight line.
func runJob() ownJob[runner] {
	const side, longestRun = 141, 3
	random := rand.New(rand.NewPCG(8, 8))
	var digits [side][side]float64
	for i := range side * side {
		digits[i/side][i%side] = float64(1 + random.IntN(9))
	}
	finish := runner{side - 1, side - 1, -1, 0}
	edges := func(dst []astar.Edge[runner], from runner) []astar.Edge[runner] {
		if from.x == finish.x && from.y == finish.y {
			return append(dst, astar.Edge[runner]{To: finish})
		}
		for heading, step := range gruidSteps[:4] {
			to := runner{from.x + step.X, from.y + step.Y, heading, 1}
			if heading == from.heading {
				to.run += from.run
			}
			if heading != from.heading^2 && to.run <= longestRun && uint(to.x) < side && uint(to.y) < side {
				dst = append(dst, astar.Edge[runner]{To: to, Cost: digits[to.y][to.x]})
			}
		}
		return dst
	}
	h := func(a, b runner) float64 { return float64(b.x - a.x + b.y - a.y) }
	return ownJob[runner]{edges, h, [][2]runner{{{}, finish}}}
}

// puzzleJob solves Korf's six easiest boards, each an array of tiles.
func puzzleJob() ownJob[[16]byte] {
	type board = [16]byte
	unpack := func(packed uint64) (b board) {
		for square := range b {
			b[square] = byte(packed >> (4 * square) & 15)
		}
		return b
	}
	var j ownJob[board]
	j.edges = func(dst []astar.Edge[board], from board) []astar.Edge[board] {
		gap := 0
		for from[gap] != 0 {
			gap++
		}
		for _, square := range [4]int{gap - 4, gap - 1, gap + 1, gap + 4} {
			if uint(square) < 16 && squaresApart[square][gap] == 1 {
				to := from
				to[gap], to[square] = to[square], 0
				dst = append(dst, astar.Edge[board]{To: to, Cost: 1})
			}
		}
		return dst
	}
	j.h = func(from, _ board) float64 {
		sum := 0
		for square, tile := range &from {
			if tile != 0 {
				sum += int(squaresApart[square][tile&15])
			}
		}
		return float64(sum)
	}
	for _, p := range loadBoards(easiestBoards[:6]) {
		j.queries = append(j.queries, [2]board{unpack(p.board), unpack(solvedBoard)})
	}
	return j
}
