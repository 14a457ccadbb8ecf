package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"time"

	"github.com/astar/astar"
)

// retained returns the bytes that stay reachable from what build returns.
func retained[T any](build func() T) float64 {
	before := liveBytes()
	kept := build()
	after := liveBytes()
	runtime.KeepAlive(kept)
	runtime.KeepAlive(build)
	return after - before
}

// warmed returns a Searcher that has answered all the queries.
func warmed[N comparable](g astar.Graph[N], h astar.Heuristic[N], queries [][2]N) *astar.Searcher[N] {
	s := &astar.Searcher[N]{Graph: g, Heuristic: h}
	for _, q := range queries {
		costOf(s.Search(ctx, q[0], q[1]))
	}
	return s
}

func compareSizes() {
	t := table{title: "A 20-step query at the centre of an empty grid"}
	var contenders []contender
	for _, side := range []int{256, 4096, 8192} {
		a := astar.Pt(side/2, side/2)
		grid, query := must(astar.NewGrid(side, side, astar.Eight)), [2]astar.Point{a, a.Add(astar.Pt(20, 7))}
		contenders = append(contenders, search(fmt.Sprintf("%d×%d", side, side), grid, nil, [][2]astar.Point{query}))
	}
	t.race("", []float64{13 + 7*math.Sqrt2}, contenders...)
	t.finish()
}

// compareTenSteps draws queries whose path has ten steps, whatever is in the way.
func compareTenSteps() {
	t := table{title: "Ten steps"}
	random := rand.New(rand.NewPCG(11, 11))
	for _, c := range loadSuite(astar.Eight) {
		c.queries = nil
		for len(c.queries) < 200 {
			a := c.randomOpenCell(random)
			b := a.Add(astar.Pt(random.IntN(21)-10, random.IntN(21)-10))
			if path, err := astar.Search(c.grid, a, b, nil); err == nil && len(path.Nodes) == 11 {
				c.queries = append(c.queries, [2]astar.Point{a, b})
			}
		}
		peer := gruidAStar(c)
		t.race(c.name, answers(peer, len(c.queries)), peer, search("default", c.grid, nil, c.queries))
	}
	t.finish()
}

func compareAftermath() {
	line := astar.GraphFunc[int](func(dst []astar.Edge[int], n int) []astar.Edge[int] {
		return append(dst, astar.Edge[int]{To: n + 1, Cost: 1})
	})
	after := func(name string, first int) contender {
		s := warmed(line, nil, [][2]int{{0, first}})
		return contender{name, func(int) float64 { return costOf(s.Search(ctx, 0, 50)) }}
	}
	t := table{title: "A 50-node search on a Searcher that once held"}
	t.race("", []float64{50}, after("50 nodes", 50), after("300,000", 300_000), after("4,000,000", 4_000_000))
	t.finish()
}

// lattice generates a street plan with a tenth of its streets missing.
func lattice(side int) roads {
	random := rand.New(rand.NewPCG(7, 8))
	r := roads{edges: make([][]astar.Edge[int], side*side)}
	for i := range r.edges {
		r.places = append(r.places, [2]float64{float64(i%side) + random.Float64()/2, float64(i/side) + random.Float64()/2})
	}
	for a := range r.edges {
		for _, b := range []int{a + 1, a + side} {
			if b < len(r.edges) && r.distance(a, b) < 2 && random.IntN(10) > 0 {
				cost := r.distance(a, b) * (1 + random.Float64())
				r.edges[a] = append(r.edges[a], astar.Edge[int]{To: b, Cost: cost})
				r.edges[b] = append(r.edges[b], astar.Edge[int]{To: a, Cost: cost})
			}
		}
	}
	return r
}

func compareGrowth() {
	fmt.Printf("\nGrowth with size\n%-20s%14s%14s%14s%14s%14s\n", "", "build ns/node", "ns/expansion", "landmark ns/n", "graph B/node", "search B/node")
	for _, side := range []int{512, 1620} {
		queries := scattered(side, 0.25, astar.Eight, 30, side).queries
		reportGrowth(fmt.Sprintf("grid %d×%d", side, side), side*side, queries, func() landmarkable[astar.Point] {
			return warmed(scattered(side, 0.25, astar.Eight, 0, 0).grid, nil, queries[:1]).Graph.(*astar.Grid)
		})
	}
	for _, side := range []int{316, 1000} {
		r := lattice(side)
		reportGrowth(fmt.Sprintf("network %d", side*side), side*side, r.randomPairs(30), func() landmarkable[int] { return r.network() })
	}
}

func reportGrowth[N comparable](name string, size int, queries [][2]N, build func() landmarkable[N]) {
	g, nodes, expanded := build(), float64(size), 0
	s := warmed(g, nil, queries)
	times := timeInTurns(func() { build() }, func() {
		expanded = 0
		for _, q := range queries {
			path, _ := s.Search(ctx, q[0], q[1]) // warmed has checked the errors
			expanded += path.Expanded
		}
	})
	start := time.Now()
	must(g.Landmarks(ctx, astar.LandmarkOptions{}))
	printRow(name, "%14.1f", []float64{
		1000 * times[0] / nodes, 1000 * times[1] / float64(expanded), float64(time.Since(start)) / nodes,
		retained(build) / nodes, retained(func() *astar.Searcher[N] { return warmed(g, nil, queries) }) / nodes,
	})
}

func reportMemory() {
	suite, cells := loadSuite(astar.Eight), 0.0
	for _, c := range suite {
		cells += float64(c.grid.Bounds().Dx() * c.grid.Bounds().Dy())
	}
	grids := retained(func() []course { return loadSuite(astar.Eight) })
	searchers := 0.0
	for _, c := range suite {
		searchers += retained(func() *astar.Searcher[astar.Point] { return warmed(c.grid, nil, c.queries) })
	}
	fmt.Printf("\nBytes a cell over the suite: %.1f for a grid, %.1f for each searcher\n", grids/cells, searchers/cells)
	terrain := loadTerrain()
	cells = float64(terrain[0].grid.Bounds().Dx() * terrain[0].grid.Bounds().Dy())
	fmt.Printf("On terrain: %.1f for a grid, %.1f for each searcher\n", retained(func() *astar.Grid { return loadTerrain()[0].grid })/cells,
		retained(func() *astar.Searcher[astar.Point] { return warmed(terrain[0].grid, nil, terrain[0].queries) })/cells)
}

// compareFeatureGrowth does each job at two sizes, and gives the ratios of its
// time and memory for each cell, node or step.
func compareFeatureGrowth() {
	fmt.Printf("\nTen times the job: time and bytes allocated for each part, as multiples\n%-34s%14s%14s\n", "", "time", "memory")
	muddy := func(side int) *astar.Grid {
		return scattered(side, 0.01, astar.Eight, 0, 0).repriced(func(p astar.Point) float64 { return float64(1 + blockRandom(p).IntN(3)) }).grid
	}
	line := astar.GraphFunc[int](func(dst []astar.Edge[int], n int) []astar.Edge[int] {
		return append(dst, astar.Edge[int]{To: n + 1, Cost: 1}, astar.Edge[int]{To: -n, Cost: 1})
	})
	for _, job := range []struct {
		name    string
		prepare func(side int) func()
	}{
		{"Load weighted ground, by cell", func(side int) func() {
			saved := must(muddy(side).MarshalBinary())
			return func() { check(new(astar.Grid).UnmarshalBinary(saved)) }
		}},
		{"Save, by cell", func(side int) func() {
			g := muddy(side)
			return func() { must(g.MarshalBinary()) }
		}},
		{"Clone, first use of a Radius", func(side int) func() {
			g := muddy(side)
			return func() {
				robot := must(g.Clone().With(astar.Rules{Radius: 2}))
				p, _ := robot.Nearest(astar.Point{})
				must(astar.Search(robot, p, p, nil))
			}
		}},
		{"A full field, by cell", func(side int) func() {
			s := astar.Searcher[astar.Point]{Graph: muddy(side)}
			return func() { must(s.FieldTo(ctx, math.Inf(1), astar.Pt(0, 0), astar.Pt(9, 9))) }
		}},
		{"A field on hexagons, by cell", func(side int) func() {
			s := astar.Searcher[astar.Point]{Graph: must(astar.NewGrid(side, side, astar.HexOddRows))}
			return func() { must(s.FieldTo(ctx, math.Inf(1), astar.Pt(0, 0))) }
		}},
		{"AllCheapest, by cell", func(side int) func() {
			s := astar.Searcher[astar.Point]{Graph: must(astar.NewGrid(side, side, astar.Four))}
			return func() { must(s.AllCheapest(ctx, astar.Pt(0, 0), astar.Pt(side-1, side-1))) }
		}},
		{"Ten Paths, by node", func(side int) func() {
			s := astar.Searcher[int]{Graph: lattice(side).network()}
			return func() { sumOfTen(&s, side*side/2+side/2, side*side-side-5) }
		}},
		{"Deepen, by step", func(side int) func() {
			s := astar.Searcher[int]{Graph: line, Heuristic: astar.HeuristicFunc[int](func(n, goal int) float64 { return float64(goal - n) })}
			return func() { must(s.Deepen(ctx, 1, side*side)) }
		}},
		{"Prepare a street plan, by node", func(side int) func() {
			network := lattice(side / 2).network()
			return func() { prepared(network) }
		}},
		{"Update near the origin, by cell", func(side int) func() {
			g := must(astar.NewGrid(side, side, astar.Eight))
			field := must((&astar.Searcher[astar.Point]{Graph: g}).FieldTo(ctx, math.Inf(1), astar.Pt(0, 0)))
			return func() {
				check(g.SetCost(astar.Pt(0, 0), 3-g.Cost(astar.Pt(0, 0))))
				check(field.Update(ctx))
			}
		}},
		{"A Margin's first field, by cell", func(side int) func() {
			g := muddy(side)
			return func() { floodFromCentre(must(g.Clone().With(astar.Rules{Margin: 4, MarginCost: 2}))) }
		}},
		{"A field under Step, by cell", func(side int) func() {
			view := must(muddy(side).With(astar.Rules{Step: func(_, to astar.Point, cost float64) float64 { return cost + float64(to.X&1) }}))
			return func() { floodFromCentre(view) }
		}},
		{"A first AnyAngle, by cell", func(side int) func() { return firstAnyAngle(scattered(side, 0.01, astar.Eight, 0, 0).grid) }},
		{"Search and Straighten, by cell", func(side int) func() {
			g := muddy(side)
			from, to := farCorners(g)
			return func() { must(g.Straighten(must(astar.Search(g, from, to, nil)).Nodes)) }
		}},
		{"Poses, by cell", func(side int) func() {
			g := muddy(side)
			from, to := farCorners(g)
			poses := g.Poses(func(degrees int) float64 { return float64(degrees) / 45 })
			return func() { must(astar.Search(poses, astar.Pose{Cell: from}, astar.Pose{Cell: to}, nil)) }
		}},
		{"Undirected and Choices, by node", func(side int) func() {
			g := must(astar.NewGrid(side, side, astar.Four))
			own := astar.Undirected(astar.GraphFunc[astar.Point](g.AppendEdges))
			from, to := farCorners(g)
			return func() { must(astar.Choices(own, must(astar.Search(own, from, to, nil)).Nodes)) }
		}},
		{"TimedFunc, by node", func(side int) func() {
			g := muddy(side)
			timed := astar.TimedFunc[astar.Point](func(dst []astar.Edge[astar.Point], p astar.Point, _ float64) []astar.Edge[astar.Point] {
				return g.AppendEdges(dst, p)
			})
			from, to := farCorners(g)
			return func() { must(astar.Search(timed, from, to, nil)) }
		}},
		{"Nearest, of four corners, by node", func(side int) func() {
			s := astar.Searcher[int]{Graph: lattice(side).network()}
			q := astar.Query[int]{Starts: []int{side*side/2 + side/2}, Goals: []int{0, side - 1, side*side - side, side*side - 1}}
			return func() {
				for _, err := range s.Nearest(ctx, q) {
					check(err)
				}
			}
		}},
		{"A network's view, by node", func(side int) func() {
			view := prepared(lattice(side / 2).network()).With(func(edge int, cost float64) float64 { return cost + float64(edge%3) })
			return func() { must(astar.Search(view, 0, (side/2)*(side/2)-1, nil)) }
		}},
		{"Alternatives, by node", func(side int) func() {
			streets := lattice(side / 2)
			return alternativesBetween(prepared(streets.network()), streets.randomPairs(20))
		}},
		{"Alternatives on a view, by node", func(side int) func() {
			streets := lattice(side / 2)
			network := prepared(streets.network())
			return alternativesBetween(network.With(closing(network.EdgeCount()/2)), streets.randomPairs(20))
		}},
		{"MatrixAlong, by cost", func(side int) func() {
			s := astar.Searcher[int]{Graph: prepared(lattice(200).network())}
			stops := rand.New(rand.NewPCG(1, 1)).Perm(200 * 200)[:side]
			return func() {
				_, _, err := s.MatrixAlong(ctx, stops, stops, func(edge int) float64 { return float64(edge % 7) })
				check(err)
			}
		}},
		{"A first Coarse search, by cell", func(side int) func() {
			g := scattered(side, 0.01, astar.Eight, 0, 0).repriced(func(p astar.Point) float64 { return 1 + float64(p.X*p.Y%7)/4 }).grid
			from, to := farCorners(g)
			return func() { must((&astar.Searcher[astar.Point]{Graph: g.Clone(), Coarse: true}).Search(ctx, from, to)) }
		}},
		{"A search of hexagons, by cell", func(side int) func() {
			g := scattered(side, 0.2, astar.HexOddRows, 0, 0).grid
			cells := newShift("", g, 0).cells
			return func() {
				for i := range 20 {
					must(astar.Search(g, cells[2*i], cells[2*i+1], nil))
				}
			}
		}},
		{"AnyAngle in mud, by cell", func(side int) func() { return firstAnyAngle(muddy(side)) }},
		{"MetricOver3, by voxel", func(side int) func() {
			type voxel struct{ x, y, z int }
			floors := astar.GraphFunc[voxel](func(dst []astar.Edge[voxel], v voxel) []astar.Edge[voxel] {
				for _, to := range [...]voxel{{min(v.x+1, side), v.y, v.z}, {v.x, min(v.y+1, side), v.z}, {v.x, v.y, 1 - v.z}} {
					dst = append(dst, astar.Edge[voxel]{To: to, Cost: float64(2 + to.x*to.y%3)})
				}
				return dst
			})
			metric := astar.MetricOver3(astar.Manhattan, func(v voxel) (x, y, z int) { return v.x, v.y, v.z })
			return func() { must(astar.Search(floors, voxel{}, voxel{side, side, 1}, metric)) }
		}},
		{"100 ticks of a Crowd, by unit", func(side int) func() {
			s := newShift("", scattered(side/2, 0.1, astar.Four, 0, 0).grid, side*side/200)
			return func() { s.work(newCrowdDispatcher(s.grid, s.starts), 100, 1) }
		}},
	} {
		small, large := job.prepare(250), job.prepare(790)
		times := timeInTurns(small, large)
		fmt.Printf("%-34s%14.2f%14.2f\n", job.name, times[1]/times[0]/10, allocated(large)/allocated(small)/10)
	}
}

func firstAnyAngle(g *astar.Grid) func() {
	from, to := farCorners(g)
	return func() {
		must(g.Clone().AnyAngle(ctx, astar.Vec{X: float64(from.X), Y: float64(from.Y)}, astar.Vec{X: float64(to.X), Y: float64(to.Y)}))
	}
}

func alternativesBetween(network *astar.Network[int], pairs [][2]int) func() {
	s := astar.Searcher[int]{Graph: network}
	return func() {
		for _, pair := range pairs {
			must(s.Alternatives(ctx, astar.Query[int]{Starts: pair[:1], Goals: pair[1:]}, astar.AlternativeOptions{}))
		}
	}
}

func farCorners(g *astar.Grid) (from, to astar.Point) {
	from, _ = g.Nearest(g.Bounds().Min)
	to, _ = g.Nearest(g.Bounds().Max)
	return from, to
}

func floodFromCentre(g *astar.Grid) {
	centre, _ := g.Nearest(g.Bounds().Max.Div(2))
	must((&astar.Searcher[astar.Point]{Graph: g}).FieldFrom(ctx, math.Inf(1), centre))
}

// allocated returns the bytes that a job allocates once it is warm.
func allocated(job func()) float64 {
	var before, after runtime.MemStats
	job()
	runtime.ReadMemStats(&before)
	job()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // empties pools
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
