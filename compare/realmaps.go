package main

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/astar/astar"
)

// checked returns the default search of a course, once it has agreed with Plain.
func checked(name string, c course) contender {
	fast := search(name, c.grid, nil, c.queries)
	fast.verify(answers(plain(c.grid, c.queries), len(c.queries)))
	return fast
}

// under returns a course as a unit sees it. Ends where the unit does not fit
// move to the nearest cell where it does.
func (c course) under(rules astar.Rules) course {
	c.grid, c.queries = must(c.grid.With(rules)), slices.Clone(c.queries)
	for i, q := range c.queries {
		c.queries[i][0], _ = c.grid.Nearest(q[0])
		c.queries[i][1], _ = c.grid.Nearest(q[1])
	}
	return c
}

// besideBase times variations of each suite map, as multiples of the default
// call on the map itself.
func besideBase(title string, vary func(c course) []contender) {
	t := table{title: title, slowdown: true}
	for _, c := range loadSuite(astar.Eight) {
		t.time(c.name, len(c.queries), append([]contender{checked("base", c)}, vary(c)...)...)
	}
	t.finish()
}

func compareVariations() {
	besideBase("Costs, views and goals", func(c course) []contender {
		dear := c.randomOpenCell(rand.New(rand.NewPCG(1, 1)))
		return []contender{
			checked("a dear cell", c.repriced(func(p astar.Point) float64 { return map[bool]float64{true: 2.5, false: 1}[p == dear] })),
			checked("mud", c.repriced(func(p astar.Point) float64 { return map[bool]float64{true: 3, false: 1}[blockRandom(p).IntN(50) == 0] })),
			checked("Size 2", c.under(astar.Rules{Size: 2})),
			checked("Fixed rule", c.under(astar.Rules{Cost: unchanged, Fixed: true})),
			checked("idle rule", c.under(astar.Rules{Cost: unchanged})),
			checked("idle Step", c.under(astar.Rules{Step: func(_, _ astar.Point, cost float64) float64 { return cost }})),
			fourGoals(c),
		}
	})
	besideBase("Move rules; U is UnitDiagonals", func(c course) (all []contender) {
		for i, moves := range []astar.Moves{astar.Four, astar.EightCutCorners, astar.EightSqueeze, astar.Eight, astar.EightCutCorners, astar.EightSqueeze} {
			name := strings.TrimPrefix(moves.String(), "Eight")
			if i >= 3 {
				name, moves = name+"|U", moves|astar.UnitDiagonals
			}
			all = append(all, checked(name, c.rebuilt(moves, unchanged)))
		}
		return all
	})
}

func fourGoals(c course) contender {
	var queries []astar.Query[astar.Point]
	for _, q := range c.queries {
		query := astar.Query[astar.Point]{Starts: q[:1]}
		for i := range 4 {
			goal, _ := c.grid.Nearest(q[1].Add(astar.Pt(i, 0)))
			query.Goals = append(query.Goals, goal)
		}
		queries = append(queries, query)
	}
	fast := find("four goals", &astar.Searcher[astar.Point]{Graph: c.grid}, queries)
	fast.verify(answers(find("", &astar.Searcher[astar.Point]{Graph: c.grid, Plain: true}, queries), len(queries)))
	return fast
}

func find[N comparable](name string, s *astar.Searcher[N], queries []astar.Query[N]) contender {
	return contender{name, func(i int) float64 { return costOf(s.Find(ctx, queries[i])) }}
}

func compareKingsMoves() {
	t := table{title: "EightSqueeze|UnitDiagonals"}
	for _, c := range loadSuite(astar.EightSqueeze | astar.UnitDiagonals) {
		peer := gruidJPS(c)
		t.race(c.name, answers(peer, len(c.queries)), peer, search("default", c.grid, nil, c.queries))
	}
	t.finish()
}

func compareTerrain() {
	t := table{title: "Terrain"}
	for _, c := range loadTerrain() {
		landmarks := must(c.grid.Landmarks(ctx, astar.LandmarkOptions{}))
		t.race(c.name, c.lengths, gruidAStar(c), plain(c.grid, c.queries),
			search("default", c.grid, nil, c.queries), search("landmarks", c.grid, landmarks, c.queries))
	}
	t.finish()
}

func compareRule() {
	t := table{title: "A rule that closes 500 scattered cells, beside the bare grid", slowdown: true}
	for _, c := range loadSuite(astar.Eight) {
		random, closed := rand.New(rand.NewPCG(2, 2)), map[astar.Point]bool{}
		for len(closed) < 500 {
			closed[c.randomOpenCell(random)] = true
		}
		t.time(c.name, len(c.queries), plain(c.grid, c.queries), checked("rule", c.under(astar.Rules{Cost: func(p astar.Point, cost float64) float64 {
			if closed[p] {
				return math.Inf(1)
			}
			return cost
		}})))
	}
	t.finish()
}

// compareNoise spans the point at which jumping is given up.
func compareNoise() {
	t := table{title: "A share of den520d's cells each with a cost of its own"}
	suite := loadSuite(astar.Eight)
	c := suite[max(slices.IndexFunc(suite, func(c course) bool { return c.name == "den520d" }), 0)]
	for _, share := range []float64{0.01, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 1} {
		random := rand.New(rand.NewPCG(3, 3))
		noisy := c.repriced(func(astar.Point) float64 {
			if random.Float64() < share {
				return 1 + random.Float64()
			}
			return 1
		})
		t.time(fmt.Sprintf("%g%%", 100*share), len(c.queries), plain(noisy.grid, c.queries), checked("default", noisy))
	}
	t.finish()
}

func compareFields() {
	t := table{title: "A full FieldTo"}
	most := 0.0
	for _, c := range loadSuite(astar.Eight) {
		s, goal := astar.Searcher[astar.Point]{Graph: c.grid}, c.queries[len(c.queries)-1][1]
		build := func() *astar.Field[astar.Point] { return must(s.FieldTo(ctx, math.Inf(1), goal)) }
		t.time(c.name, 1, contender{"FieldTo", func(int) float64 { return build().Cost(goal) }})
		most = max(most, retained(build)/float64(c.grid.Bounds().Dx()*c.grid.Bounds().Dy()))
	}
	t.finish()
	fmt.Printf("At most %.1f bytes a cell\n", most)
}

func compareGoals() {
	for _, share := range []int{10, 1} {
		t := table{title: fmt.Sprintf("5,000 goals, scattered over the farthest 1/%d of the map", share)}
		for _, c := range loadSuite(astar.Eight) {
			random, q := rand.New(rand.NewPCG(4, 4)), astar.Query[astar.Point]{Starts: c.queries[len(c.queries)-1][:1]}
			for range 5000 * share {
				q.Goals = append(q.Goals, c.randomOpenCell(random))
			}
			slices.SortFunc(q.Goals, func(a, b astar.Point) int {
				return cmp.Compare(c.grid.Estimate(q.Starts[0], b), c.grid.Estimate(q.Starts[0], a))
			})
			q.Goals = q.Goals[:5000]
			s, queries := &astar.Searcher[astar.Point]{Graph: c.grid}, []astar.Query[astar.Point]{q}
			blind := contender{"IsGoal", func(int) float64 {
				set := make(map[astar.Point]bool, len(q.Goals))
				for _, p := range q.Goals {
					set[p] = true
				}
				return costOf(s.Find(ctx, astar.Query[astar.Point]{Starts: q.Starts, IsGoal: func(p astar.Point) bool { return set[p] }}))
			}}
			t.race(c.name, answers(blind, 1), blind, find("Goals", s, queries),
				find("Goals, Zero", &astar.Searcher[astar.Point]{Graph: c.grid, Heuristic: astar.Zero}, queries),
				find("Goals, Plain", &astar.Searcher[astar.Point]{Graph: c.grid, Plain: true}, queries))
		}
		t.finish()
	}
}

func compareWorlds() {
	link := func(c course, a, b astar.Point, cost float64) {
		check(c.grid.SetEdge(a, b, cost))
		check(c.grid.SetEdge(b, a, cost))
	}
	besideBase("Edges", func(c course) []contender {
		random, size := rand.New(rand.NewPCG(5, 5)), c.grid.Bounds().Size()
		fenced, ported, wrapped := c.rebuilt(astar.Eight, unchanged), c.rebuilt(astar.Eight, unchanged), c.rebuilt(astar.Eight, unchanged)
		for fences := 0; fences < 100; {
			a := c.randomOpenCell(random)
			if b := a.Add([]astar.Point{{X: 1}, {Y: 1}}[fences%2]); c.grid.Cost(b) == 1 {
				link(fenced, a, b, math.Inf(1))
				fences++
			}
		}
		for range 8 {
			link(ported, c.randomOpenCell(random), c.randomOpenCell(random), 1)
		}
		for y := range size.Y {
			link(wrapped, astar.Pt(0, y), astar.Pt(size.X-1, y), 1)
		}
		return []contender{checked("100 fences", fenced), checked("8 portals", ported), checked("wrapped", wrapped), plain(c.grid, c.queries)}
	})
}
