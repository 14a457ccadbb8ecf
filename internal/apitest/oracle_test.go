package apitest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/astar/astar"
)

type point = astar.Point

var (
	ctx = context.Background()
	inf = math.Inf(1)
	pt  = astar.Pt

	metrics  = []astar.Metric{astar.Zero, astar.Manhattan, astar.Euclidean, astar.Chebyshev, astar.Octile}
	allMoves = []astar.Moves{
		astar.Four, astar.Eight, astar.EightCutCorners, astar.EightSqueeze, astar.Eight | astar.UnitDiagonals,
		astar.EightCutCorners | astar.UnitDiagonals, astar.EightSqueeze | astar.UnitDiagonals,
	}
	hexMoves   = []astar.Moves{astar.HexOddRows, astar.HexEvenRows, astar.HexOddColumns, astar.HexEvenColumns}
	everyMoves = slices.Concat(allMoves, hexMoves)
)

// edgesFunc describes a graph to the oracle, which shares no code with the package.
type edgesFunc[N comparable] func(from N) []astar.Edge[N]

func (f edgesFunc[N]) AppendEdges(dst []astar.Edge[N], from N) []astar.Edge[N] {
	return append(dst, f(from)...)
}

// distances is the Bellman–Ford method: no heap, no heuristic, no tolerance.
func (f edgesFunc[N]) distances(starts ...N) map[N]float64 { return f.distancesFrom(starts, nil) }

func (f edgesFunc[N]) distancesFrom(starts []N, costs []float64) map[N]float64 {
	best, queue, queued := map[N]float64{}, slices.Clone(starts), map[N]bool{}
	for _, n := range starts {
		best[n] = leastAt(n, starts, costs)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		queued[from] = false
		for _, e := range f(from) {
			if d := best[from] + e.Cost; d < costIn(best, e.To) {
				if best[e.To] = d; !queued[e.To] {
					queue, queued[e.To] = append(queue, e.To), true
				}
			}
		}
	}
	return best
}

func (f edgesFunc[N]) reversed(nodes []N) edgesFunc[N] {
	incoming := map[N][]astar.Edge[N]{}
	for _, from := range nodes {
		for _, e := range f(from) {
			incoming[e.To] = append(incoming[e.To], astar.Edge[N]{To: from, Cost: e.Cost})
		}
	}
	return func(to N) []astar.Edge[N] { return incoming[to] }
}

// sum returns the cost along nodes, or +Inf if a step is not an edge.
func (f edgesFunc[N]) sum(nodes []N) (total float64) {
	for i := 1; i < len(nodes); i++ {
		step := inf
		for _, e := range f(nodes[i-1]) {
			if e.To == nodes[i] {
				step = min(step, e.Cost)
			}
		}
		total += step
	}
	return total
}

func costIn[N comparable](costs map[N]float64, n N) float64 {
	if cost, ok := costs[n]; ok {
		return cost
	}
	return inf
}

func near(a, b float64) bool { return a == b || math.Abs(a-b) <= 1e-12*min(a, b) }

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 99)) }

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

var raceDetector = func() bool {
	info, _ := debug.ReadBuildInfo()
	return info != nil && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}()

// trials cuts a count down where tests run slowly, or multiplies it by $ASTAR_TRIALS.
func trials(count int) int {
	if factor, err := strconv.Atoi(os.Getenv("ASTAR_TRIALS")); err == nil {
		return count * factor
	}
	if testing.Short() || raceDetector {
		return max(count/10, 1)
	}
	return count
}

func ok(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	ok(err)
	return value
}

func errorOf[T any](_ T, err error) error { return err }

// parse reads a drawing whose rows are parted by slashes.
func parse(drawing string, moves astar.Moves) (g *astar.Grid, start, goal point) {
	g, start, goal, err := astar.ParseGrid(strings.ReplaceAll(drawing, "/", "\n"), moves)
	ok(err)
	return g, start, goal
}

// wantError checks that err matches target, if there is one, and has the words.
func wantError(t *testing.T, err, target error, words ...string) {
	t.Helper()
	if err == nil || target != nil && !errors.Is(err, target) {
		t.Fatalf("error = %v, want %v with %q", err, target, words)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("error %q does not mention %q", err, word)
		}
	}
}

// wantCheapest checks a search against the oracle's cost, which is +Inf for none.
func wantCheapest[N comparable](t *testing.T, oracle edgesFunc[N], s *astar.Searcher[N], start, goal N, want float64) astar.Path[N] {
	t.Helper()
	path, err := s.Search(ctx, start, goal)
	if want == inf {
		if !errors.Is(err, astar.ErrNoPath) && !errors.Is(err, astar.ErrBlocked) || path.Nodes != nil {
			t.Fatalf("%v to %v = %v, %v; want no path", start, goal, path, err)
		}
	} else if err != nil || !near(path.Cost, want) || path.Cost != oracle.sum(path.Nodes) || path.Nodes[0] != start || last(path.Nodes) != goal {
		t.Fatalf("%v to %v = %v, %v; want cost %v", start, goal, path, err, want)
	}
	return path
}

func last[T any](s []T) T { return s[len(s)-1] }

// exactSum is sum with no rounding.
func (f edgesFunc[N]) exactSum(nodes []N) *big.Float {
	total := new(big.Float).SetPrec(256)
	for i := 1; i < len(nodes); i++ {
		total.Add(total, big.NewFloat(f.sum(nodes[i-1:i+1])))
	}
	return total
}

// exactDistances is distances with no rounding.
func (f edgesFunc[N]) exactDistances(start N) map[N]*big.Float {
	best := map[N]*big.Float{start: new(big.Float).SetPrec(256)}
	for queue := []N{start}; len(queue) > 0; queue = queue[1:] {
		for _, e := range f(queue[0]) {
			if d := new(big.Float).Add(best[queue[0]], big.NewFloat(e.Cost)); e.Cost < inf && (best[e.To] == nil || d.Cmp(best[e.To]) < 0) {
				best[e.To], queue = d, append(queue, e.To)
			}
		}
	}
	return best
}

func repeats[N comparable](nodes []N) bool {
	seen := map[N]bool{}
	for _, n := range nodes {
		seen[n] = true
	}
	return len(seen) < len(nodes)
}

func edgesOf[N comparable](g astar.Graph[N]) edgesFunc[N] {
	return func(from N) []astar.Edge[N] { return g.AppendEdges(nil, from) }
}

// A subject is one graph, known both to the package and to the oracle.
type subject[N comparable] struct {
	graph  astar.Graph[N]
	oracle edgesFunc[N]
	starts []N // the nodes a search may start at
	nodes  []N // and those it may aim for, walls included

	aims []N // the goals of every query, if set

	twin func() astar.Graph[N] // rebuilt from nothing, if the graph has a history
	// later returns the nodes to name to a field since it was last called, and a look at the
	// same graph as it is by then. That is nil if the graph is no longer in use.
	later   func() (named []N, look func() subject[N])
	changed []N // the ends of an edge that has just changed, or nil

	heuristics []astar.Heuristic[N] // safe ones, besides nil
	// remoteness is what Closest minimises on a grid; nil means the estimate.
	remoteness func(n, goal N) float64
}

// erratic returns a heuristic that never overestimates but is far from consistent.
func (s subject[N]) erratic(random *rand.Rand, goals []N) astar.Heuristic[N] {
	back, estimates := s.oracle.reversed(s.nodes), map[[2]N]float64{}
	for _, goal := range goals {
		truth := back.distances(goal)
		for _, n := range s.nodes {
			estimates[[2]N{n, goal}] = min(costIn(truth, n), 1e6) * (1 - 1e-14) * pick(random, []float64{0, 0.5, 0.9, 1, 1})
		}
	}
	return astar.HeuristicFunc[N](func(n, goal N) float64 { return estimates[[2]N{n, goal}] })
}

// checkRandomQuery draws a query and settings, and holds the result to every
// promise that the documentation makes for them.
func (s subject[N]) checkRandomQuery(t *testing.T, random *rand.Rand, searcher *astar.Searcher[N]) {
	t.Helper()
	some := func(from []N) []N {
		picked := []N{pick(random, from)}
		for random.IntN(5) == 0 {
			picked = append(picked, pick(random, from))
		}
		return picked
	}
	starts, goals := some(s.starts), some(s.nodes)
	if random.IntN(20) == 0 {
		for range 40 {
			goals = append(goals, pick(random, s.nodes))
		}
	}
	if s.aims != nil {
		goals = s.aims
	}
	byTest := random.IntN(8) == 0
	startCosts, goalCosts := endCosts(random, starts, true), endCosts(random, goals, !byTest)
	truth, best := s.oracle.distancesFrom(starts, startCosts), inf
	for _, goal := range goals {
		best = min(best, costIn(truth, goal)+leastAt(goal, goals, goalCosts))
	}

	erratic := s.erratic(random, goals)
	choice := random.IntN(len(s.heuristics) + 2)
	searcher.Graph, searcher.Heuristic = s.graph, append([]astar.Heuristic[N]{erratic, nil}, s.heuristics...)[choice]
	searcher.Plain = random.IntN(4) == 0
	searcher.Weight = pick(random, []float64{0, 0, 0, 1, 1.2, 2, 10})
	searcher.MaxCost = pick(random, []float64{0, 0, 0, 0, best, best * 0.9, best * 1.1, 3})
	searcher.MaxExpanded = pick(random, []int{0, 0, 0, 0, 0, 0, 1, 10})
	searcher.MaxNodes = pick(random, []int{0, 0, 0, 0, 0, 0, 0, 12})
	searcher.Closest = random.IntN(3) == 0 && (s.remoteness != nil || choice == 0)

	leastOverGoals := func(measure func(n, goal N) float64) func(N) float64 {
		return func(n N) float64 {
			least := inf
			for _, goal := range goals {
				least = min(least, measure(n, goal))
			}
			return least
		}
	}
	query, remoteness := astar.Query[N]{Starts: starts, Goals: goals, StartCosts: startCosts, GoalCosts: goalCosts}, leastOverGoals(erratic.Estimate)
	if byTest {
		query = astar.Query[N]{Starts: starts, StartCosts: startCosts, IsGoal: func(n N) bool { return slices.Contains(goals, n) }, Estimate: remoteness}
	} else if s.remoteness != nil {
		remoteness = leastOverGoals(s.remoteness)
	}

	path, err := searcher.Find(ctx, query)
	fail := func(why string) {
		t.Helper()
		t.Fatalf("%s\n%v to %v, best %v, heuristic %d, %+v\ngot %v, %v", why, starts, goals, best, choice, searcher, path, err)
	}
	statedCost := func() float64 {
		cost := leastAt(path.Nodes[0], starts, startCosts)
		for i := range path.Nodes[1:] {
			cost += s.oracle.sum(path.Nodes[i : i+2])
		}
		if err == nil {
			cost += leastAt(last(path.Nodes), goals, goalCosts)
		}
		return cost
	}
	counted := searcher.MaxExpanded != 0 || searcher.MaxNodes != 0
	affordable := func(cost float64) bool {
		return cost < inf && (searcher.MaxCost == 0 || cost <= searcher.MaxCost || near(cost, searcher.MaxCost))
	}
	surelyAffordable := func(cost float64) bool { return cost < inf && (searcher.MaxCost == 0 || cost <= searcher.MaxCost) }
	gaveUp, impossible := errors.Is(err, astar.ErrLimit), errors.Is(err, astar.ErrNoPath) || errors.Is(err, astar.ErrBlocked)
	switch {
	case err != nil && !gaveUp && !impossible, gaveUp && errors.Is(err, astar.ErrNoPath):
		fail("wrong kind of error")
	case impossible && best < inf:
		fail("denied a path that exists")
	case gaveUp && !counted && (searcher.MaxCost == 0 || surelyAffordable(best)):
		fail("gave up for no reason")
	case searcher.MaxExpanded != 0 && path.Expanded > searcher.MaxExpanded:
		fail("passed MaxExpanded")
	case (path.Nodes != nil) != (err == nil || searcher.Closest && slices.ContainsFunc(starts, func(n N) bool { return affordable(leastAt(n, starts, startCosts)) })):
		fail("a path is missing or unasked for")
	case path.Nodes == nil:
	case !slices.Contains(starts, path.Nodes[0]) || path.Cost != statedCost() || !affordable(path.Cost):
		fail("not a path at its stated cost, within MaxCost")
	case repeats(path.Nodes):
		fail("visits a node twice")
	case err == nil && (!slices.Contains(goals, last(path.Nodes)) || path.Cost > best*max(searcher.Weight, 1)*(1+1e-14)):
		fail("not a cheapest path to a goal")
	case err != nil && !counted:
		end := remoteness(last(path.Nodes))
		for n, cost := range truth {
			if d := remoteness(n); surelyAffordable(cost) && (d < end || d == end && path.Cost > cost*max(searcher.Weight, 1)*(1+1e-14)) {
				fail(fmt.Sprint(n, " is closer, or as close and cheaper"))
			}
		}
	}

	// A fresh Searcher that runs in slices must agree in every detail.
	fresh := astar.Searcher[N]{
		Graph: s.graph, Heuristic: searcher.Heuristic, Plain: searcher.Plain, Weight: searcher.Weight, Closest: searcher.Closest,
		MaxCost: searcher.MaxCost, MaxExpanded: searcher.MaxExpanded, MaxNodes: searcher.MaxNodes,
	}
	var again astar.Path[N]
	errAgain := fresh.Begin(query)
	for done := errAgain != nil; !done; {
		again, done, errAgain = fresh.Resume(ctx, 1+random.IntN(5))
	}
	if !slices.Equal(path.Nodes, again.Nodes) || path.Cost != again.Cost || path.Expanded != again.Expanded || fmt.Sprint(err) != fmt.Sprint(errAgain) {
		fail(fmt.Sprint("in slices it gave ", again, errAgain))
	}
	if _, ofOneGraph := fresh.Heuristic.(*astar.Landmarks[N]); s.twin != nil && !ofOneGraph {
		fresh.Graph = s.twin()
		if rebuilt, errRebuilt := fresh.Find(ctx, query); !slices.Equal(path.Nodes, rebuilt.Nodes) || fmt.Sprint(err) != fmt.Sprint(errRebuilt) {
			fail(fmt.Sprint("a graph rebuilt from nothing gave ", rebuilt, errRebuilt))
		}
	}
	fresh.Graph, fresh.Plain = s.graph, true
	if gaveUp && errorOf(fresh.Find(ctx, query)) == nil {
		fail("missed a limit that Plain meets")
	}
}

// checkRandomField holds a field in each direction to the oracle.
func (s subject[N]) checkRandomField(t *testing.T, random *rand.Rand, searcher *astar.Searcher[N]) {
	t.Helper()
	searcher.Graph, searcher.MaxExpanded, searcher.MaxNodes = s.graph, 0, 0
	origins := []N{pick(random, s.starts), pick(random, s.starts)}[random.IntN(2):]
	bound := pick(random, []float64{0, 2, 7.5, inf})
	for _, inward := range []bool{false, true} {
		build, truth := searcher.FieldFrom, s.oracle.distances(origins...)
		if inward {
			build, truth = searcher.FieldTo, s.oracle.reversed(s.nodes).distances(origins...)
		}
		field, covered := must(build(ctx, bound, origins...)), 0
		for _, n := range s.nodes {
			want := costIn(truth, n)
			path, err := field.Path(n)
			next, hasNext := field.Next(n)
			if want == inf || want > bound && (!near(want, bound) || field.Cost(n) == inf) {
				if field.Cost(n) != inf || hasNext || !errors.Is(err, astar.ErrLimit) && (want < inf || !errors.Is(err, astar.ErrNoPath)) {
					t.Fatalf("%v is outside the field of %v, yet costs %v with error %v", n, origins, field.Cost(n), err)
				}
				continue
			}
			covered++
			if err != nil || !near(field.Cost(n), want) || !near(path.Cost, want) || !near(s.oracle.sum(path.Nodes), want) {
				t.Fatalf("field of %v (inward %v) at %v = %v, %v; want cost %v", origins, inward, n, path, err, want)
			}
			if !inward {
				slices.Reverse(path.Nodes)
			}
			if path.Nodes[0] != n || !slices.Contains(origins, last(path.Nodes)) || hasNext != (len(path.Nodes) > 1) || hasNext && next != path.Nodes[1] {
				t.Fatalf("field of %v at %v: path %v, next %v", origins, n, path.Nodes, next)
			}
		}
		previous := 0.0
		for n, cost := range field.All() {
			if cost != field.Cost(n) || cost < previous {
				t.Fatalf("All gives %v at %v after %v", cost, n, previous)
			}
			previous, covered = cost, covered-1
		}
		if covered != 0 {
			t.Fatalf("All is off by %d nodes", covered)
		}
	}
}

// endCosts now and then gives some starts or goals a cost of their own.
func endCosts[N comparable](random *rand.Rand, nodes []N, allowed bool) (costs []float64) {
	if allowed && random.IntN(5) == 0 {
		for range nodes {
			costs = append(costs, pick(random, []float64{0, 0.3, 1, 4}))
		}
	}
	return costs
}

func leastAt[N comparable](n N, nodes []N, costs []float64) float64 {
	least := inf
	for i, other := range nodes {
		if other == n && costs == nil {
			return 0
		} else if other == n {
			least = min(least, costs[i])
		}
	}
	return least
}

func (s subject[N]) checkEdges(t *testing.T, from N) {
	t.Helper()
	got, want := s.graph.AppendEdges(nil, from), s.oracle(from)
	if len(got) != len(want) || slices.ContainsFunc(want, func(e astar.Edge[N]) bool { return !slices.Contains(got, e) }) {
		t.Fatalf("the edges from %v are %v, want %v", from, got, want)
	}
}

// model is a grid as the documentation describes it.
type model struct {
	costs [][]float64
	moves astar.Moves
	links map[[2]point]float64 // the edges set

	steps edgesFunc[point] // of a unit, if the model is of a view
}

func randomModel(random *rand.Rand, width, height int, moves astar.Moves, walls float64, palette []float64) model {
	m := model{costs: make([][]float64, height), moves: moves, links: map[[2]point]float64{}}
	for y := range m.costs {
		for range width {
			cost := pick(random, palette)
			if random.Float64() < walls {
				cost = inf
			}
			m.costs[y] = append(m.costs[y], cost)
		}
	}
	return m
}

func (m model) cost(p point) float64 {
	if p.Y < 0 || p.Y >= len(m.costs) || p.X < 0 || p.X >= len(m.costs[0]) {
		return inf
	}
	return m.costs[p.Y][p.X]
}

func (m model) cells() (cells []point) {
	for y, row := range m.costs {
		for x := range row {
			cells = append(cells, pt(x, y))
		}
	}
	return cells
}

func (m model) openCells() []point {
	return slices.DeleteFunc(m.cells(), func(p point) bool { return m.cost(p) == inf })
}

func (m model) cornerOpen(a, b point) bool {
	switch m.moves &^ astar.UnitDiagonals {
	case astar.EightSqueeze:
		return true
	case astar.EightCutCorners:
		return m.cost(a) < inf || m.cost(b) < inf
	}
	return m.cost(a) < inf && m.cost(b) < inf
}

func (m model) hex() bool { return slices.Contains(hexMoves, m.moves) }

// centre is where a cell lies, with neighbouring hexagons 1 apart.
func (m model) centre(p point) (x, y float64) {
	x, y = float64(p.X), float64(p.Y)
	switch pitch := math.Sqrt(3) / 2; m.moves {
	case astar.HexOddRows:
		return x + float64(p.Y&1)/2, y * pitch
	case astar.HexEvenRows:
		return x + float64(^p.Y&1)/2, y * pitch
	case astar.HexOddColumns:
		return x * pitch, y + float64(p.X&1)/2
	case astar.HexEvenColumns:
		return x * pitch, y + float64(^p.X&1)/2
	}
	return x, y
}

// squaredApart is exact, as every such square is a multiple of a quarter.
func (m model) squaredApart(a, b point) float64 {
	ax, ay := m.centre(a)
	bx, by := m.centre(b)
	return math.Round(4*((ax-bx)*(ax-bx)+(ay-by)*(ay-by))) / 4
}

func (m model) adjacent(a, b point) bool {
	d := m.squaredApart(a, b)
	return d == 1 || d == 2 && m.moves != astar.Four
}

func (m model) fenced(a, b point) bool { return m.links[[2]point{a, b}] == inf }

// ordinary returns what a step between neighbours costs with no edge set.
func (m model) ordinary(from, to point, entered float64) float64 {
	if m.moves&astar.UnitDiagonals != 0 || m.hex() {
		return entered
	}
	return float64(math.Sqrt(m.squaredApart(from, to)) * entered)
}

func (m model) diagonal(from, to point) bool { return !m.hex() && m.squaredApart(from, to) == 2 }

// cornerToll returns what the edges on the two ways round a diagonal's corner add
// to it. If cuts, it adds nothing when one way is open and has no edge.
func (m model) cornerToll(from, to point, cuts bool, open func(point) bool) (toll float64) {
	for _, via := range []point{pt(from.X, to.Y), pt(to.X, from.Y)} {
		excess, plain := 0.0, open(via)
		for _, step := range [][2]point{{from, via}, {via, to}} {
			cost, set := m.links[step]
			usual := m.cost(step[1])
			if usual == inf {
				usual = m.cost(to)
			}
			if set {
				excess, plain = excess+max(cost-usual, 0), false
			}
		}
		if cuts && plain {
			return 0
		}
		toll = max(toll, excess)
	}
	return toll
}

func (m model) cutsCorners() bool { return m.moves&^astar.UnitDiagonals > astar.Eight }

func (m model) edges(from point) []astar.Edge[point] {
	if m.steps != nil {
		return m.steps(from)
	}
	return m.edgesWith(m, from, m.cellStep)
}

// edgesWith lists the steps to neighbours and the portals of a unit that can stand on the cells of unit.
func (m model) edgesWith(unit model, from point, step func(unit model, from, to point) float64) (edges []astar.Edge[point]) {
	if unit.cost(from) == inf {
		return nil
	}
	for i := range 9 {
		if to := from.Add(pt(i%3-1, i/3-1)); unit.cost(to) < inf && m.adjacent(from, to) {
			if cost := step(unit, from, to); cost < inf {
				edges = append(edges, astar.Edge[point]{To: to, Cost: cost})
			}
		}
	}
	near := len(edges)
	for link, cost := range m.links {
		if link[0] == from && !m.adjacent(from, link[1]) && unit.cost(link[1]) < inf {
			edges = append(edges, astar.Edge[point]{To: link[1], Cost: cost})
		}
	}
	slices.SortFunc(edges[near:], func(a, b astar.Edge[point]) int { return cmp.Or(a.To.Y-b.To.Y, a.To.X-b.To.X) })
	return edges
}

// cellStep returns the cost of a step for a unit of one cell, or +Inf.
func (m model) cellStep(unit model, from, to point) float64 {
	if cost, set := m.links[[2]point{from, to}]; set {
		return cost
	}
	cost := m.ordinary(from, to, unit.cost(to))
	if !m.diagonal(from, to) {
		return cost
	}
	if !unit.cornerOpen(pt(from.X, to.Y), pt(to.X, from.Y)) {
		return inf
	}
	toll := m.cornerToll(from, to, m.cutsCorners(), func(p point) bool { return unit.cost(p) < inf })
	return max(cost, m.ordinary(from, to, m.cost(to))+toll)
}

// link sets an edge on the model and its grid alike; a negative cost clears it.
func (m model) link(g *astar.Grid, from, to point, cost float64) {
	if delete(m.links, [2]point{from, to}); cost < 0 {
		ok(g.ClearEdge(from, to))
		return
	}
	if ok(g.SetEdge(from, to, cost)); from != to && (cost < inf || m.adjacent(from, to)) {
		m.links[[2]point{from, to}] = cost
	}
}

// linkAtRandom sets or clears a fence, a ledge, a door or a portal.
func (m model) linkAtRandom(random *rand.Rand, g *astar.Grid) {
	cells := m.cells()
	from, to := pick(random, cells), pick(random, cells)
	if beside := from.Add(pick(random, []point{pt(1, 0), pt(0, 1), pt(-1, 0), pt(0, -1), pt(1, 1), pt(-1, 1)})); beside.In(g.Bounds()) && random.IntN(5) > 0 {
		to = beside
	}
	cost := pick(random, []float64{inf, inf, inf, inf, 0, 0.25, 1, 6})
	if len(m.links) > 0 && random.IntN(5) == 0 {
		link := pick(random, slices.SortedFunc(maps.Keys(m.links), func(a, b [2]point) int {
			return slices.Compare([]int{a[0].X, a[0].Y, a[1].X, a[1].Y}, []int{b[0].X, b[0].Y, b[1].X, b[1].Y})
		}))
		from, to, cost = link[0], link[1], -1
	}
	if m.link(g, from, to, cost); random.IntN(4) > 0 {
		m.link(g, to, from, cost)
	}
}

// oracle remembers each cell's edges, so it does not follow later edits.
func (m model) oracle() edgesFunc[point] {
	known := map[point][]astar.Edge[point]{}
	return func(from point) []astar.Edge[point] {
		if _, ok := known[from]; !ok {
			known[from] = slices.Clip(m.edges(from))
		}
		return known[from]
	}
}

func (m model) grid() *astar.Grid {
	g := must(astar.GridFromMatrix(m.costs, m.moves, func(c float64) float64 { return c }))
	for link, cost := range m.links {
		ok(g.SetEdge(link[0], link[1], cost))
	}
	return g
}

// set edits the model and its grid alike.
func (m model) set(g *astar.Grid, p point, cost float64) {
	m.costs[p.Y][p.X] = cost
	ok(g.SetCost(p, cost))
}

// gapTo returns the distance from (x, y) to a cell, which is the points nearer
// its centre than any other's.
func (m model) gapTo(cell point, x, y float64) float64 {
	cx, cy := m.centre(cell)
	x, y = math.Abs(x-cx), math.Abs(y-cy)
	if !m.hex() {
		return math.Hypot(max(x-0.5, 0), max(y-0.5, 0))
	}
	if m.moves >= astar.HexOddColumns {
		x, y = y, x
	}
	gap, apothem, halfSide := inf, 0.5, 0.5/math.Sqrt(3)
	inside := true
	for _, angle := range []float64{0, math.Pi / 3} { // the two sides in this quadrant
		out, along := x*math.Cos(angle)+y*math.Sin(angle)-apothem, math.Abs(y*math.Cos(angle)-x*math.Sin(angle))
		gap, inside = min(gap, math.Hypot(out, max(along-halfSide, 0))), inside && out <= 0
	}
	if inside {
		return 0
	}
	return gap
}

// clearance returns the distance from the centre of p to the nearest closed cell.
func (m model) clearance(p point, closed func(point) bool) float64 {
	x, y := m.centre(p)
	least := inf
	for reach := 1; float64(reach) < 1.2*least+2; reach++ {
		for i := -reach; i <= reach; i++ {
			for _, offset := range []point{pt(i, -reach), pt(i, reach), pt(-reach, i), pt(reach, i)} {
				if cell := p.Add(offset); closed(cell) {
					least = min(least, m.gapTo(cell, x, y))
				}
			}
		}
	}
	return least
}

// covered lists the cells under a unit, in the same order wherever it stands.
func (m model) covered(p point, rules astar.Rules) (cells []point) {
	x, y := m.centre(p)
	size, reach := max(rules.Size, 1), int(rules.Radius)+2
	for i := range size * size {
		cells = append(cells, p.Add(pt(i%size, i/size)))
	}
	for i := 0; rules.Radius > 0 && i < (2*reach+1)*(2*reach+1); i++ {
		if cell := p.Add(pt(i%(2*reach+1)-reach, i/(2*reach+1)-reach)); cell != p && m.gapTo(cell, x, y) < rules.Radius-1e-9 {
			cells = append(cells, cell)
		}
	}
	slices.SortFunc(cells[1:], func(a, b point) int {
		ax, ay := m.centre(a)
		bx, by := m.centre(b)
		return cmp.Or(cmp.Compare(ay, by), cmp.Compare(ax, bx))
	})
	return cells
}

// swept lists the cells that a disc overlaps at some time during a step, found by
// closing in on the moment when it is nearest to each.
func (m model) swept(from, to point, radius float64) (cells []point) {
	key := sweep{m.moves, pt(from.X&1, from.Y&1), to.Sub(from), radius}
	offsets, known := sweeps[key]
	ax, ay := m.centre(from)
	bx, by := m.centre(to)
	reach := int(radius) + 3
	for i := 0; !known && i < (2*reach+1)*(2*reach+1); i++ {
		offset := pt(i%(2*reach+1)-reach, i/(2*reach+1)-reach)
		gapAt := func(share float64) float64 { return m.gapTo(from.Add(offset), ax+share*(bx-ax), ay+share*(by-ay)) }
		early, late := 0.0, 1.0
		for range 70 {
			if a, b := (2*early+late)/3, (early+2*late)/3; gapAt(a) < gapAt(b) {
				late = b
			} else {
				early = a
			}
		}
		if gapAt(early) < radius-1e-9 {
			offsets = append(offsets, offset)
		}
	}
	sweeps[key] = offsets
	for _, offset := range offsets {
		cells = append(cells, from.Add(offset))
	}
	return cells
}

type sweep struct {
	moves        astar.Moves
	parity, step point
	radius       float64
}

var sweeps = map[sweep][]point{}

// fenceAmong reports whether a fence parts two of some cells.
func (m model) fenceAmong(cells []point) bool {
	for link := range m.links {
		if a, b := link[0], link[1]; m.fenced(a, b) && m.fenced(b, a) && m.squaredApart(a, b) == 1 && slices.Contains(cells, a) && slices.Contains(cells, b) {
			return true
		}
	}
	return false
}

// under applies rules by copying, as the package must not. It does not follow later edits.
func (m model) under(rules astar.Rules) model {
	m = m.clone()
	ground := func(cell point) float64 {
		if cost := m.cost(cell); cost == inf || rules.Cost == nil {
			return cost
		}
		return rules.Cost(cell, m.cost(cell))
	}
	closed := func(cell point) bool { return ground(cell) == inf }
	fresh := sync.OnceValue(func() *astar.Grid { return must(m.grid().With(rules)) })
	unit, under := model{costs: make([][]float64, len(m.costs)), moves: m.moves}, map[point][]point{}
	for _, p := range m.cells() {
		dearest := 0.0
		under[p] = m.covered(p, rules)
		for _, cell := range under[p] {
			if cell == p || rules.Radius == 0 || closed(cell) {
				dearest = max(dearest, ground(cell))
			}
		}
		if m.fenceAmong(under[p]) {
			dearest = inf
		}
		if rules.Margin > 0 && dearest < inf {
			dearest += float64(rules.MarginCost * max(1-max(m.clearance(p, closed)-rules.Radius, 0)/rules.Margin, 0))
			if rounded := fresh().Cost(p); near(rounded+1, dearest+1) { // the last bits are the package's to choose
				dearest = rounded
			}
		}
		unit.costs[p.Y] = append(unit.costs[p.Y], dearest)
	}
	// ownStep returns what edges make of a body's step: each cell takes it, and cuts no corner.
	ownStep := func(from, to point) (cost float64, anyOrdinary bool) {
		for j, cell := range under[from] {
			next, pays := under[to][j], rules.Radius == 0 || j == 0
			each, set := m.links[[2]point{cell, next}]
			if (!set || !pays) && m.diagonal(from, to) {
				if toll := m.cornerToll(cell, next, false, closed); toll > 0 {
					each = max(each, m.ordinary(from, to, m.cost(next))+toll)
				}
			}
			if pays || each == inf {
				cost, anyOrdinary = max(cost, each), anyOrdinary || !set
			}
		}
		return cost, anyOrdinary
	}
	bodyStep := func(unit model, from, to point) float64 {
		if m.diagonal(from, to) && !unit.cornerOpen(pt(from.X, to.Y), pt(to.X, from.Y)) {
			return inf
		}
		if rules.Radius > 0 {
			if swept := m.swept(from, to, rules.Radius); slices.ContainsFunc(swept, closed) || m.hex() && m.fenceAmong(swept) {
				return inf
			}
		}
		cost, anyOrdinary := ownStep(from, to)
		if anyOrdinary {
			cost = max(cost, m.ordinary(from, to, unit.cost(to)))
		}
		return cost
	}
	step := m.cellStep
	if rules.Size > 1 || rules.Radius > 0 {
		step = bodyStep
	}
	positions := unit
	unit.steps = func(from point) []astar.Edge[point] {
		edges := m.edgesWith(positions, from, step)
		for i := 0; rules.Step != nil && i < len(edges); i++ {
			edges[i].Cost = rules.Step(from, edges[i].To, edges[i].Cost)
		}
		return slices.DeleteFunc(edges, func(e astar.Edge[point]) bool { return e.Cost == inf })
	}
	return unit
}

func (m model) clone() model {
	m.costs, m.links = slices.Clone(m.costs), maps.Clone(m.links)
	for y, row := range m.costs {
		m.costs[y] = slices.Clone(row)
	}
	return m
}

// blobs paints rectangles of other costs over a model.
func (m model) blobs(random *rand.Rand, count, side int, palette []float64) model {
	cells := m.cells()
	for range count {
		corner, size, cost := pick(random, cells), pt(1+random.IntN(side), 1+random.IntN(side)), pick(random, palette)
		for i := range size.X * size.Y {
			if p := corner.Add(pt(i%size.X, i/size.X)); m.cost(p) < inf {
				m.costs[p.Y][p.X] = cost
			}
		}
	}
	return m
}

// mazeModel carves a perfect maze into a square, with corridors of a given width.
func mazeModel(random *rand.Rand, side int, moves astar.Moves, corridor int) model {
	m, pitch := randomModel(random, side, side, moves, 1, []float64{1}), corridor+1
	rooms := side / pitch
	carve := func(a, b point) {
		for y := min(a.Y, b.Y) * pitch; y < max(a.Y, b.Y)*pitch+corridor; y++ {
			for x := min(a.X, b.X) * pitch; x < max(a.X, b.X)*pitch+corridor; x++ {
				m.costs[y][x] = 1
			}
		}
	}
	var visit func(room point)
	visit = func(room point) {
		for _, d := range random.Perm(4) {
			next := room.Add([]point{pt(1, 0), pt(0, 1), pt(-1, 0), pt(0, -1)}[d])
			if min(next.X, next.Y) >= 0 && max(next.X, next.Y) < rooms && m.cost(next.Mul(pitch)) == inf {
				carve(room, next)
				visit(next)
			}
		}
	}
	visit(pt(0, 0))
	return m
}

// roomsModel divides a square into rooms, with a door in every wall.
func roomsModel(random *rand.Rand, side int, moves astar.Moves) model {
	const pitch = 16
	m := randomModel(random, side, side, moves, 0, []float64{1})
	for line := pitch; line < side; line += pitch {
		for first := 0; first < side; first += pitch {
			doorA, doorB := 1+random.IntN(pitch-1), 1+random.IntN(pitch-1)
			for i := range min(pitch, side-first) {
				if i != doorA {
					m.costs[line][first+i] = inf
				}
				if i != doorB {
					m.costs[first+i][line] = inf
				}
			}
		}
	}
	return m
}

// reachablePairs draws queries that have a path.
func reachablePairs(random *rand.Rand, g *astar.Grid, count int) (pairs [][2]point) {
	size := g.Bounds().Size()
	for tries := 0; len(pairs) < count && tries < 1000*count; tries++ {
		a, b := pt(random.IntN(size.X), random.IntN(size.Y)), pt(random.IntN(size.X), random.IntN(size.Y))
		if _, err := astar.Search(g, a, b, nil); err == nil {
			pairs = append(pairs, [2]point{a, b})
		}
	}
	return pairs
}

type namedGrid struct {
	name string
	grid *astar.Grid
}

func generatedGrids(side int, moves astar.Moves) []namedGrid {
	return []namedGrid{
		{"open", must(astar.NewGrid(side, side, moves))},
		{"rooms", roomsModel(seeded(1), side, moves).grid()},
		{"maze", mazeModel(seeded(2), side, moves, 3).grid()},
		{"random", randomModel(seeded(3), side, side, moves, 0.25, []float64{1}).grid()},
	}
}
