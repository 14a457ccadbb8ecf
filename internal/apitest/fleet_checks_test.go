package apitest

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// A fleetCase is a job, with what the checker and the brute force need to know of its graph.
type fleetCase[N comparable] struct {
	graph         astar.Graph[N]
	oracle        oracle.EdgesFunc[N]
	crossing      func(a, b, c, d N) bool // whether a→b crosses c→d; may be nil
	starts, goals []N
}

func (c fleetCase[N]) solve(rounds int) ([]astar.Path[N], error) {
	return (&astar.Searcher[N]{Graph: c.graph}).Fleet(ctx, c.starts, c.goals, astar.FleetOptions{Rounds: rounds})
}

func (c fleetCase[N]) withUnits(random *rand.Rand, nodes []N, count int) fleetCase[N] {
	sample := func() (chosen []N) {
		for _, i := range random.Perm(len(nodes))[:min(count, len(nodes))] {
			chosen = append(chosen, nodes[i])
		}
		return chosen
	}
	c.starts = sample()
	c.goals = sample()
	return c
}

func gridFleet(m oracle.Model, g *astar.Grid) fleetCase[point] {
	crossing := func(a, b, c, d point) bool { return m.Diagonal(a, b) && m.Diagonal(c, d) && a.Add(b) == c.Add(d) }
	return fleetCase[point]{graph: g, oracle: m.Oracle(), crossing: crossing}
}

// drawnFleet reads a map on which each letter's unit goes from its capital to its small form.
// Ends that share a cell are given by more drawings of the same walls.
func drawnFleet(moves astar.Moves, drawings ...string) fleetCase[point] {
	m := oracle.Model{Moves: moves, Links: map[[2]point]float64{}}
	ends := map[rune]point{}
	for i, drawing := range drawings {
		for y, row := range strings.Split(drawing, "/") {
			var costs []float64
			for x, letter := range row {
				ends[letter] = pt(x, y)
				costs = append(costs, map[bool]float64{false: 1, true: inf}[letter == '#'])
			}
			if i == 0 {
				m.Costs = append(m.Costs, costs)
			}
		}
	}
	c := gridFleet(m, m.Grid())
	for letter := 'A'; letter <= 'Z'; letter++ {
		if start, found := ends[letter]; found {
			c.starts = append(c.starts, start)
			c.goals = append(c.goals, ends[letter-'A'+'a'])
		}
	}
	return c
}

// collide reports whether two units that go from a to b and from c to d in one tick collide.
func (c fleetCase[N]) collide(a, b, from, to N) bool {
	return b == to || a == to && b == from || c.crossing != nil && c.crossing(a, b, from, to)
}

// check is the independent checker. It returns the sum of the ticks at which the units arrive.
func (c fleetCase[N]) check(t *testing.T, paths []astar.Path[N], err error) (ticks int) {
	t.Helper()
	if err != nil || len(paths) != len(c.starts) {
		t.Fatalf("from %v to %v: %d paths, %v", c.starts, c.goals, len(paths), err)
	}
	longest := 0
	for i, path := range paths {
		n := len(path.Nodes)
		if path.Nodes[0] != c.starts[i] || path.Nodes[n-1] != c.goals[i] || n > 1 && path.Nodes[n-2] == c.goals[i] {
			t.Fatalf("unit %d goes from %v to %v by %v", i, c.starts[i], c.goals[i], path.Nodes)
		}
		if sum := c.oracle.Sum(slices.Compact(slices.Clone(path.Nodes))); sum == inf || !near(sum, path.Cost) {
			t.Fatalf("unit %d takes %v, whose steps cost %v", i, path, sum)
		}
		longest = max(longest, n)
		ticks += n - 1
	}
	at := func(i, tick int) N { return paths[i].Nodes[min(tick, len(paths[i].Nodes)-1)] }
	for tick := range longest {
		moved := false
		for i := range paths {
			moved = moved || at(i, tick) != at(i, tick+1)
			for k := range i {
				if c.collide(at(i, tick), at(i, tick+1), at(k, tick), at(k, tick+1)) {
					t.Fatalf("after tick %d, %v collides with %v", tick, paths[i].Nodes, paths[k].Nodes)
				}
			}
		}
		if !moved && tick+1 < longest {
			t.Fatalf("after tick %d, every unit waits: %v", tick, paths)
		}
	}
	return ticks
}

// solvable is the brute force: a breadth-first search of all the joint positions.
func (c fleetCase[N]) solvable() bool {
	type joint [5]N
	var start, goal joint
	copy(start[:], c.starts)
	copy(goal[:], c.goals)
	seen := map[joint]bool{start: true}
	queue := []joint{start}
	var moveFrom func(unit int, from, to joint)
	moveFrom = func(unit int, from, to joint) {
		if unit == len(c.starts) {
			if !seen[to] {
				seen[to] = true
				queue = append(queue, to)
			}
			return
		}
		for _, e := range append(slices.Clip(c.oracle(from[unit])), astar.Edge[N]{To: from[unit]}) {
			free := e.Cost < inf
			for other := range unit {
				free = free && !c.collide(from[unit], e.To, from[other], to[other])
			}
			if free {
				to[unit] = e.To
				moveFrom(unit+1, from, to)
			}
		}
	}
	for i := 0; i < len(queue) && !seen[goal]; i++ {
		moveFrom(0, queue[i], joint{})
	}
	return seen[goal]
}

// checkRounds solves a job with more and more rounds, and returns the ticks that each takes.
func (c fleetCase[N]) checkRounds(t *testing.T, rounds ...int) (ticks []int) {
	t.Helper()
	for _, count := range rounds {
		paths, err := c.solve(count)
		ticks = append(ticks, c.check(t, paths, err))
	}
	if !slices.IsSortedFunc(ticks, func(a, b int) int { return b - a }) {
		t.Fatalf("from %v to %v, %v rounds take %v ticks", c.starts, c.goals, rounds, ticks)
	}
	return ticks
}

func (c fleetCase[N]) checkAgainstBruteForce(t *testing.T) (solvable bool) {
	t.Helper()
	if c.solvable() {
		c.checkRounds(t, 0, 2, 12)
		return true
	}
	paths, err := c.solve(3)
	if !errors.Is(err, astar.ErrNoPath) || paths != nil {
		t.Fatalf("from %v to %v is impossible, but gave %v, %v", c.starts, c.goals, paths, err)
	}
	return false
}
