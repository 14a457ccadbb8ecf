package main

import (
	"context"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/astar/astar"
)

// perfectMaze has corridors one cell wide, and one way between any two cells.
func perfectMaze(side int) *astar.Grid {
	random, open := rand.New(rand.NewPCG(9, 9)), map[astar.Point]bool{{}: true}
	for stack := []astar.Point{{}}; len(stack) > 0; {
		here, steps := stack[len(stack)-1], random.Perm(4)
		i := slices.IndexFunc(steps, func(d int) bool {
			next := here.Add(astar.Point(gruidSteps[d]).Mul(2))
			return next.In(image.Rect(0, 0, side, side)) && !open[next]
		})
		if i < 0 {
			stack = stack[:len(stack)-1]
			continue
		}
		step := astar.Point(gruidSteps[steps[i]])
		open[here.Add(step)], open[here.Add(step.Mul(2))], stack = true, true, append(stack, here.Add(step.Mul(2)))
	}
	return course{grid: must(astar.NewGrid(side, side, astar.Eight))}.repriced(func(p astar.Point) float64 {
		if open[p] {
			return 1
		}
		return math.Inf(1)
	}).grid
}

// sealed returns an open grid with a pocket of 9 cells about each of some points.
func sealed(side int, pockets ...astar.Point) *astar.Grid {
	g := course{grid: must(astar.NewGrid(side, side, astar.Eight))}.rebuilt(astar.Eight, unchanged).grid
	for _, centre := range pockets {
		for i := range 25 {
			if p := astar.Pt(i%5-2, i/5-2); astar.Chebyshev.Estimate(p, astar.Point{}) == 2 {
				check(g.SetCost(centre.Add(p), math.Inf(1)))
			}
		}
	}
	return g
}

// compareTenfold times small jobs on a graph and on one ten times its size.
func compareTenfold() {
	fmt.Printf("\nSmall jobs on a 648×648 grid or a network of 100,000, and at ten times the size (µs)\n%-34s%14s%14s%14s\n", "", "1×", "10×", "ratio")
	for _, job := range []struct {
		name    string
		prepare func(side, streets int) func()
	}{
		{"A new Searcher, 20 steps", func(side, _ int) func() {
			g := sealed(side)
			return func() {
				must((&astar.Searcher[astar.Point]{Graph: g}).Search(ctx, astar.Pt(99, 99), astar.Pt(119, 106)))
			}
		}},
		{"Raise a cost, one hop by metric", func(_, streets int) func() {
			r := lattice(streets)
			hub := slices.IndexFunc(r.edges, func(edges []astar.Edge[int]) bool { return len(edges) == 4 })
			network, metric, cost := r.network(), astar.MetricOver(astar.Euclidean, r.position), 2.0
			return func() {
				cost++
				check(network.SetEdgeCost(5000, cost))
				must(astar.Search(network, hub, r.edges[hub][0].To, metric))
			}
		}},
		{"Close a door, a short query", func(side, _ int) func() {
			g := perfectMaze(side)
			way := must(astar.Search(g, astar.Pt(0, 0), astar.Pt(side-2, side-2), nil)).Nodes
			return func() {
				check(g.SetCost(way[len(way)/2], math.Inf(1)))
				must(astar.Search(g, way[0], way[20], nil))
				check(g.SetCost(way[len(way)/2], 1))
			}
		}},
		{"Closest from a sealed pocket", func(side, _ int) func() {
			s := astar.Searcher[astar.Point]{Graph: sealed(side, astar.Pt(9, 9)), Closest: true}
			return func() { costOf(s.Search(ctx, astar.Pt(9, 9), astar.Pt(side-9, side-9))) }
		}},
		{"Smooth there and back, 24,000 cells", func(side, _ int) func() {
			g, length := perfectMaze(648), side*side/350
			way := must(astar.Search(g, astar.Pt(0, 0), astar.Pt(646, 646), nil)).Nodes[:length]
			back := slices.Clone(way)
			slices.Reverse(back)
			way = append(way, back[1:]...)
			return func() {
				for range 12_000 / length {
					must(g.Smooth(way))
				}
			}
		}},
		{"A goal on an island", func(_, streets int) func() {
			network, middle := lattice(streets).network(), streets*streets/2+streets/2
			check(network.AddEdge(-1, middle, 1))
			return func() { costOf(astar.Search(network, middle, -1, nil)) }
		}},
		{"Ten doors on a view, 20 steps", func(side, _ int) func() {
			g, cost := perfectMaze(side), 0.0
			view := must(g.With(astar.Rules{Cost: unchanged, Fixed: true}))
			way := must(astar.Search(view, astar.Pt(0, 0), astar.Pt(side-2, side-2), nil)).Nodes
			return func() {
				cost++
				for i := range 10 {
					check(g.SetEdge(way[100+i], way[101+i], cost))
				}
				must(astar.Search(view, way[0], way[20], nil))
			}
		}},
	} {
		small, large := job.prepare(648, 316), job.prepare(2048, 1000)
		small()
		large()
		times := timeInTurns(small, large)
		fmt.Printf("%-34s%14.1f%14.1f%14.2f\n", job.name, times[0], times[1], times[1]/times[0])
	}
}

// compareDeadlines ends a context early in some long calls.
func compareDeadlines() {
	const side, patience = 4096, 20 * time.Millisecond
	fmt.Printf("\nms from a deadline of %v until the call returns, on %d×%d\n", patience, side, side)
	var pockets, starts, goals []astar.Point
	for i := range 10_000 {
		starts, goals = append(starts, astar.Pt(i%100, i/100)), append(goals, astar.Pt(side-1-i%100*7, side-1-i/100*7))
		if i < 50 {
			pockets = append(pockets, astar.Pt(500+70*i, 2000))
		}
	}
	blank, walled := must(astar.NewGrid(side, side, astar.Eight)), sealed(side, pockets...)
	find := func(s astar.Searcher[astar.Point], starts, goals []astar.Point) func(context.Context) error {
		return func(ctx context.Context) error {
			_, err := s.Find(ctx, astar.Query[astar.Point]{Starts: starts, Goals: goals})
			return err
		}
	}
	for _, job := range []struct {
		name string
		call func(context.Context) error
	}{
		{"The first search of a NewGrid", find(astar.Searcher[astar.Point]{Graph: blank}, starts[:1], goals[:1])},
		{"The first search of a view", find(astar.Searcher[astar.Point]{Graph: must(blank.With(astar.Rules{Radius: 5}))}, pockets[:1], pockets[1:])},
		{"Landmarks", func(ctx context.Context) error {
			_, err := blank.Landmarks(ctx, astar.LandmarkOptions{})
			return err
		}},
		{"Closest with 50 sealed goals", find(astar.Searcher[astar.Point]{Graph: walled, Closest: true, Plain: true, Heuristic: astar.Zero}, starts[:1], pockets)},
		{"10,000 starts and goals", find(astar.Searcher[astar.Point]{Graph: walled, Closest: true, Heuristic: astar.HeuristicFunc[astar.Point](astar.Octile.Estimate)}, starts, goals)},
	} {
		limited, cancel := context.WithTimeout(ctx, patience)
		start := time.Now()
		err := job.call(limited)
		fmt.Printf("%-34s%14.1f  %v\n", job.name, max((time.Since(start)-patience).Seconds()*1000, 0), err)
		cancel()
	}
}
