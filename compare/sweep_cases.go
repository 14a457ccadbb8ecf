package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/astar/astar"
)

// sweptQueries is how many queries each time is the mean of.
const sweptQueries = 4

func sweepCases() []sweepCase {
	level := sync.OnceValue(sweptLevel)
	country := sync.OnceValue(newSweptCountry)
	return slices.Concat(gridEndCases(level), roadEndCases(country), []sweepCase{
		{"portals: grid", largestCount, func() series { return portals(level()) }},
		{"views: shapes in rotation", everyCountTo, shapesInRotation},
		{"views: Landmarks in rotation on a clone", everyCountTo, func() series { return country().landmarksInRotation() }},
		{"metrics: MetricOver in rotation", everyCountTo, func() series { return country().metricsInRotation() }},
		{"edits: grid walls", largestCount, func() series { return wallsAndSearch(level(), astar.Rules{}) }},
		{"edits: grid walls, Radius 2", largestCount, func() series { return wallsAndSearch(level(), astar.Rules{Radius: 2}) }},
		{"edits: prepared Luxembourg", largestCount, func() series { return country().jamsAndSearch() }},
		{"edits: Field.Update", largestCount, func() series { return wallsAndUpdate(level()) }},
	})
}

// sweptLevel returns a map of the suite, with a few queries from short to long.
func sweptLevel() course {
	suite := loadSuite(astar.Eight)
	c := suite[max(slices.IndexFunc(suite, func(c course) bool { return c.name == "den520d" }), 0)]
	spread := course{name: c.name, grid: c.grid}
	for i := range sweptQueries {
		spread.queries = append(spread.queries, c.queries[(i+1)*len(c.queries)/(sweptQueries+1)])
	}
	return spread
}

// A sweptCountry is Luxembourg in the forms that the cases share.
type sweptCountry struct {
	roads
	bare, ready *astar.Network[int] // the second is prepared
	pairs       [][2]int
}

func newSweptCountry() sweptCountry {
	c := sweptCountry{roads: luxembourg()}
	c.bare = c.network()
	c.ready = prepared(c.bare)
	c.pairs = c.randomPairs(sweptQueries)
	return c
}

// wrap hides what a graph is, so that it is searched as one of the user's.
func wrap[N comparable](g astar.Graph[N]) astar.Graph[N] { return astar.GraphFunc[N](g.AppendEdges) }

// Goals and starts.

// A setting is a graph, its heuristic, and one end of each query.
type setting[N comparable] struct {
	graph     astar.Graph[N]
	heuristic astar.Heuristic[N]
	pairs     [][2]N // of which only the first nodes are used
}

func gridEndCases(level func() course) []sweepCase {
	type heuristic = astar.Heuristic[astar.Point]
	none := func() heuristic { return nil }
	metric := func() heuristic { return astar.Octile }
	function := func() heuristic { return astar.HeuristicFunc[astar.Point](astar.Octile.Estimate) }
	landmarks := sync.OnceValue(func() heuristic { return must(level().grid.Landmarks(ctx, astar.LandmarkOptions{})) })
	direct := func(h func() heuristic) func() setting[astar.Point] {
		return func() setting[astar.Point] { return setting[astar.Point]{level().grid, h(), level().queries} }
	}
	wrapped := func(h func() heuristic) func() setting[astar.Point] {
		return func() setting[astar.Point] { return setting[astar.Point]{wrap(level().grid), h(), level().queries} }
	}
	return slices.Concat(
		goalCases("grid", direct(none)),
		goalCases("grid, Landmarks", direct(landmarks)),
		goalCases("grid, HeuristicFunc", direct(function)),
		goalCases("GraphFunc, HeuristicFunc", wrapped(function)),
		goalCases("GraphFunc, metric", wrapped(metric)),
		goalCases("GraphFunc, the grid's Landmarks", wrapped(landmarks)),
		startCases("grid", direct(none)),
	)
}

func roadEndCases(country func() sweptCountry) []sweepCase {
	on := func(g astar.Graph[int], h astar.Heuristic[int]) setting[int] {
		return setting[int]{g, h, country().pairs}
	}
	bare := func() setting[int] { return on(country().bare, nil) }
	ready := func() setting[int] { return on(country().ready, nil) }
	tolls := func(edge int, cost float64) float64 {
		if edge%50 == 0 {
			return 2 * cost
		}
		return cost
	}
	return slices.Concat(
		goalCases("Luxembourg, metric", func() setting[int] {
			return on(country().bare, astar.MetricOver(astar.Euclidean, country().position))
		}),
		goalCases("Luxembourg, Landmarks", func() setting[int] {
			return on(country().bare, must(country().bare.Landmarks(ctx, astar.LandmarkOptions{})))
		}),
		goalCases("Luxembourg, no heuristic", bare),
		goalCases("Luxembourg, prepared", ready),
		goalCases("Luxembourg, prepared, under a rule", func() setting[int] { return on(country().ready.With(tolls), nil) }),
		goalCases("wrapper, the network as Heuristic", func() setting[int] { return on(wrap(country().ready), country().ready) }),
		goalCases("wrapper, HeuristicFunc of Network.Estimate", func() setting[int] {
			return on(wrap(country().ready), astar.HeuristicFunc[int](country().ready.Estimate))
		}),
		startCases("Luxembourg, no heuristic", bare),
		startCases("Luxembourg, prepared", ready),
	)
}

func goalCases[N comparable](name string, setUp func() setting[N]) []sweepCase {
	setUp = sync.OnceValue(setUp)
	return []sweepCase{
		{"goals, scattered: " + name, largestCount, func() series { return setUp().manyEnds(scatteredEnds, false) }},
		{"goals, clustered: " + name, largestCount, func() series { return setUp().manyEnds(clusteredEnds, false) }},
	}
}

func startCases[N comparable](name string, setUp func() setting[N]) []sweepCase {
	return []sweepCase{{"starts: " + name, largestCount, func() series { return setUp().manyEnds(scatteredEnds, true) }}}
}

// A layout picks the many ends of a query, given all the nodes in order of cost from its one end.
type layout[N comparable] func(g astar.Graph[N], ranked []N, random *rand.Rand) []N

func scatteredEnds[N comparable](_ astar.Graph[N], ranked []N, random *rand.Rand) []N {
	return shuffled(ranked[1:], random)
}

// clusteredEnds lie together far away. The second is an outlier, which is farther still.
func clusteredEnds[N comparable](g astar.Graph[N], ranked []N, random *rand.Rand) []N {
	around := nearestFirst(plainField(g, ranked[len(ranked)/2], false))
	cluster := shuffled(around[:largestCount], random)
	return slices.Insert(cluster, 1, ranked[len(ranked)*9/10])
}

func shuffled[T any](items []T, random *rand.Rand) []T {
	items = slices.Clone(items)
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

// plainField is Dijkstra's algorithm from a node, or toward it.
func plainField[N comparable](g astar.Graph[N], origin N, toward bool) *astar.Field[N] {
	s := astar.Searcher[N]{Graph: g, Plain: true}
	return must(s.Field(ctx, astar.FieldQuery[N]{Origins: []N{origin}, Toward: toward}))
}

func nearestFirst[N comparable](field *astar.Field[N]) (nodes []N) {
	for node := range field.All() {
		nodes = append(nodes, node)
	}
	return nodes
}

// manyEnds searches from one start to n goals, or from n starts to one goal.
func (s setting[N]) manyEnds(pick layout[N], manyStarts bool) series {
	random := rand.New(rand.NewPCG(13, 13))
	var fields []*astar.Field[N]
	var ends [][]N
	for _, pair := range s.pairs {
		field := plainField(s.graph, pair[0], manyStarts)
		fields = append(fields, field)
		ends = append(ends, pick(s.graph, nearestFirst(field), random))
	}
	searcher := &astar.Searcher[N]{Graph: s.graph, Heuristic: s.heuristic}
	return func(n int) workload {
		var queries []astar.Query[N]
		var want []float64
		for i, pair := range s.pairs {
			q := astar.Query[N]{Starts: pair[:1], Goals: ends[i][:n]}
			if manyStarts {
				q.Starts, q.Goals = q.Goals, q.Starts
			}
			least := math.Inf(1)
			for _, end := range ends[i][:n] {
				least = min(least, fields[i].Cost(end))
			}
			queries = append(queries, q)
			want = append(want, least)
		}
		return workload{find("", searcher, queries).answer, want}
	}
}

// dijkstraCosts answers some queries with no heuristic and no fast path.
func dijkstraCosts[N comparable](g astar.Graph[N], pairs [][2]N) (costs []float64) {
	s := astar.Searcher[N]{Graph: g, Plain: true, Heuristic: astar.HeuristicFunc[N](func(_, _ N) float64 { return 0 })}
	for _, pair := range pairs {
		costs = append(costs, costOf(s.Search(ctx, pair[0], pair[1])))
	}
	return costs
}

// portals joins n pairs of cells, anywhere on the map.
func portals(c course) series {
	return func(n int) workload {
		const fare = 5
		random := rand.New(rand.NewPCG(14, 14))
		g := c.grid.Clone()
		for range n {
			check(g.SetEdge(c.randomOpenCell(random), c.randomOpenCell(random), fare))
		}
		return workload{search("", g, nil, c.queries).answer, dijkstraCosts(g, c.queries)}
	}
}

// Things that a graph keeps results for.

// inRotation makes each query with each of n things in turn. Want has the costs by thing and query.
func inRotation(want [][]float64, answer func(thing, query int) float64) workload {
	n := len(want)
	w := workload{answer: func(i int) float64 { return answer(i%n, i/n) }}
	for i := range n * len(want[0]) {
		w.want = append(w.want, want[i%n][i/n])
	}
	return w
}

// shapesInRotation makes a new view for each search, of squares and discs by turns.
func shapesInRotation() series {
	g := openGrid(256, astar.Eight)
	paint(g, square(astar.Pt(110, 110), 30), func(astar.Point) float64 { return wall })
	pairs := [][2]astar.Point{{{X: 40, Y: 40}, {X: 200, Y: 210}}, {{X: 60, Y: 125}, {X: 190, Y: 120}}}
	view := func(shape int) *astar.Grid {
		if shape%2 == 0 {
			return must(g.With(astar.Rules{Size: 2 + shape/2}))
		}
		return must(g.With(astar.Rules{Radius: float64(1 + shape/2)}))
	}
	var want [][]float64
	return func(n int) workload {
		for len(want) < n {
			want = append(want, answers(plain(view(len(want)), pairs), len(pairs)))
		}
		return inRotation(want[:n], func(shape, query int) float64 {
			return costOf(astar.Search(view(shape), pairs[query][0], pairs[query][1], nil))
		})
	}
}

func (c sweptCountry) landmarksInRotation() series {
	clone := c.bare.Clone()
	scaleEdge(clone, c.bare, 0, 2) // so that the clone's costs are its own
	return c.heuristicsInRotation(clone, func() astar.Heuristic[int] {
		return must(c.bare.Landmarks(ctx, astar.LandmarkOptions{Count: 1}))
	})
}

func (c sweptCountry) metricsInRotation() series {
	return c.heuristicsInRotation(c.bare.Clone(), func() astar.Heuristic[int] { return astar.MetricOver(astar.Euclidean, c.position) })
}

// heuristicsInRotation makes short queries, beside which any work on the whole network shows.
func (c sweptCountry) heuristicsInRotation(g *astar.Network[int], newHeuristic func() astar.Heuristic[int]) series {
	const rank = 500 // of the goal, by cost from the start
	var pairs [][2]int
	for _, pair := range c.pairs {
		pairs = append(pairs, [2]int{pair[0], nearestFirst(plainField(g, pair[0], false))[rank]})
	}
	want := dijkstraCosts(g, pairs)
	var heuristics []astar.Heuristic[int]
	return func(n int) workload {
		for len(heuristics) < n {
			heuristics = append(heuristics, newHeuristic())
		}
		return inRotation(slices.Repeat([][]float64{want}, n), func(heuristic, query int) float64 {
			return costOf(astar.Search(g, pairs[query][0], pairs[query][1], heuristics[heuristic]))
		})
	}
}

// Edits between queries.

// An editor makes the first n edits of one of several lists, or undoes them.
type editor func(list, n int, undo bool)

// betweenEdits asks each query twice: after n edits, and after they are undone.
func betweenEdits(edit editor, answer, reference func(query int) float64) series {
	return func(n int) workload {
		afterEdits := func(ask func(query int) float64) func(int) float64 {
			return func(i int) float64 {
				edit(i/2, n, i%2 == 1)
				return ask(i / 2)
			}
		}
		return workload{afterEdits(answer), answers(contender{answer: afterEdits(reference)}, 2*sweptQueries)}
	}
}

// wallEditor closes scattered cells, but none within a few steps of the end of a query.
func wallEditor(g *astar.Grid, c course) editor {
	const spared = 4
	random := rand.New(rand.NewPCG(15, 15))
	nearAnEnd := func(p astar.Point) bool {
		return slices.ContainsFunc(c.queries, func(q [2]astar.Point) bool {
			return min(astar.Eight.Distance(p, q[0]), astar.Eight.Distance(p, q[1])) <= spared
		})
	}
	open := slices.DeleteFunc(nearestFirst(plainField(g, c.queries[0][0], false)), nearAnEnd)
	var lists [sweptQueries][]astar.Point
	for i := range lists {
		lists[i] = shuffled(open, random)
	}
	return func(list, n int, undo bool) {
		cost := wall
		if undo {
			cost = 1
		}
		for _, p := range lists[list][:n] {
			check(g.SetCost(p, cost))
		}
	}
}

func wallsAndSearch(c course, rules astar.Rules) series {
	g := c.grid.Clone()
	unit := course{grid: g, queries: c.queries}.under(rules)
	return betweenEdits(wallEditor(g, unit), search("", unit.grid, nil, unit.queries).answer, plain(unit.grid, unit.queries).answer)
}

func wallsAndUpdate(c course) series {
	g := c.grid.Clone()
	base := c.queries[0][1]
	s := astar.Searcher[astar.Point]{Graph: g}
	field := must(s.FieldTo(ctx, wall, base))
	updated := func(query int) float64 {
		check(field.Update(ctx))
		return field.Cost(c.queries[query][0])
	}
	searched := func(query int) float64 { return costOf(s.Search(ctx, c.queries[query][0], base)) }
	return betweenEdits(wallEditor(g, c), updated, searched)
}

// scaleEdge sets the cost of an edge to a multiple of what it is on another network.
func scaleEdge(busy, usual *astar.Network[int], edge int, factor float64) {
	_, e, err := usual.Edge(edge)
	check(err)
	check(busy.SetEdgeCost(edge, factor*e.Cost))
}

func (c sweptCountry) jamsAndSearch() series {
	random := rand.New(rand.NewPCG(16, 16))
	busy := c.ready.Clone()
	landmarks := must(c.bare.Landmarks(ctx, astar.LandmarkOptions{}))
	var lists [sweptQueries][]int
	for i := range lists {
		lists[i] = random.Perm(busy.EdgeCount())
	}
	edit := func(list, n int, undo bool) {
		factor := 3.0
		if undo {
			factor = 1
		}
		for _, edge := range lists[list][:n] {
			scaleEdge(busy, c.bare, edge, factor)
		}
	}
	s := astar.Searcher[int]{Graph: busy, Heuristic: landmarks, Plain: true}
	reference := func(query int) float64 { return costOf(s.Search(ctx, c.pairs[query][0], c.pairs[query][1])) }
	return betweenEdits(edit, search("", busy, nil, c.pairs).answer, reference)
}
