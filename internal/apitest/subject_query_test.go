package apitest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// erratic returns a heuristic that never overestimates but is far from consistent.
func (s subject[N]) erratic(random *rand.Rand, goals []N) astar.Heuristic[N] {
	back, estimates := s.oracle.Reversed(s.nodes), map[[2]N]float64{}
	for _, goal := range goals {
		truth := back.Distances(goal)
		for _, n := range s.nodes {
			estimates[[2]N{n, goal}] = min(oracle.CostIn(truth, n), 1e6) * (1 - 1e-14) * pick(random, []float64{0, 0.5, 0.9, 1, 1})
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
	truth, best := s.oracle.DistancesFrom(starts, startCosts), inf
	for _, goal := range goals {
		best = min(best, oracle.CostIn(truth, goal)+oracle.LeastAt(goal, goals, goalCosts))
	}

	erratic := s.erratic(random, goals)
	choice := random.IntN(len(s.heuristics) + 2)
	searcher.Graph, searcher.Heuristic = s.graph, append([]astar.Heuristic[N]{erratic, nil}, s.heuristics...)[choice]
	searcher.Plain = random.IntN(4) == 0
	searcher.Weight = pick(random, []float64{0, 0, 0, 1, 1.2, 2, 10})
	_, isGrid := any(s.graph).(*astar.Grid)
	searcher.Coarse = random.IntN(4) == 0
	allowance := max(searcher.Weight, 1) * (1 + 1e-14)
	if searcher.Coarse && isGrid {
		allowance = inf
	}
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
		cost := oracle.LeastAt(path.Nodes[0], starts, startCosts)
		for i := range path.Nodes[1:] {
			cost += s.oracle.Sum(path.Nodes[i : i+2])
		}
		if err == nil {
			cost += oracle.LeastAt(last(path.Nodes), goals, goalCosts)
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
	case (path.Nodes != nil) != (err == nil || searcher.Closest && slices.ContainsFunc(starts, func(n N) bool { return affordable(oracle.LeastAt(n, starts, startCosts)) })):
		fail("a path is missing or unasked for")
	case path.Nodes == nil:
	case !slices.Contains(starts, path.Nodes[0]) || path.Cost != statedCost() || !affordable(path.Cost):
		fail("not a path at its stated cost, within MaxCost")
	case repeats(path.Nodes):
		fail("visits a node twice")
	case err == nil && (!slices.Contains(goals, last(path.Nodes)) || path.Cost > best*allowance):
		fail("not a cheapest path to a goal")
	case err != nil && !counted:
		end := remoteness(last(path.Nodes))
		for n, cost := range truth {
			if d := remoteness(n); surelyAffordable(cost) && (d < end || d == end && path.Cost > cost*allowance) {
				fail(fmt.Sprint(n, " is closer, or as close and cheaper"))
			}
		}
	}

	// A fresh Searcher that runs in slices must agree in every detail.
	fresh := astar.Searcher[N]{
		Graph: s.graph, Heuristic: searcher.Heuristic, Plain: searcher.Plain, Weight: searcher.Weight, Closest: searcher.Closest,
		MaxCost: searcher.MaxCost, MaxExpanded: searcher.MaxExpanded, MaxNodes: searcher.MaxNodes, Coarse: searcher.Coarse,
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

// endCosts now and then gives some starts or goals a cost of their own.
func endCosts[N comparable](random *rand.Rand, nodes []N, allowed bool) (costs []float64) {
	if allowed && random.IntN(5) == 0 {
		for range nodes {
			costs = append(costs, pick(random, []float64{0, 0.3, 1, 4}))
		}
	}
	return costs
}
