package apitest

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func leastOrZero(costs []float64) float64 {
	if len(costs) == 0 {
		return 0
	}
	return slices.Min(costs)
}

// checkAlternatives holds some routes to every promise, and returns how many there are.
func checkAlternatives[N comparable](t *testing.T, g astar.Graph[N], reference oracle.EdgesFunc[N], q astar.Query[N], opts astar.AlternativeOptions) int {
	t.Helper()
	truth, best := reference.DistancesFrom(q.Starts, q.StartCosts), inf
	for _, goal := range q.Goals {
		best = min(best, oracle.CostIn(truth, goal)+oracle.LeastAt(goal, q.Goals, q.GoalCosts))
	}
	paths, err := (&astar.Searcher[N]{Graph: g}).Alternatives(ctx, q, opts)
	if best == inf != (err == astar.ErrNoPath) || best < inf && (len(paths) == 0 || len(paths) > cmp.Or(opts.Count, 3) || !near(paths[0].Cost, best)) {
		t.Fatalf("%+v gives %v, %v; the best costs %v", q, paths, err, best)
	}
	fixed := leastOrZero(q.StartCosts) + leastOrZero(q.GoalCosts)
	net := best - fixed
	for i, path := range paths {
		nodes := path.Nodes
		cost := oracle.LeastAt(nodes[0], q.Starts, q.StartCosts) + reference.Sum(nodes) + oracle.LeastAt(last(nodes), q.Goals, q.GoalCosts)
		if !near(cost, path.Cost) || repeats(nodes) || cost > (fixed+float64(net*cmp.Or(opts.MaxStretch, 1.25)))*(1+1e-12) || cost < paths[max(i-1, 0)].Cost*(1-1e-12) {
			t.Fatalf("route %d of %v comes to %v", i, paths, cost)
		}
		for _, other := range paths[:i] {
			shared := 0.0
			for j := range nodes[1:] {
				if at := slices.Index(other.Nodes, nodes[j]); at >= 0 && at+1 < len(other.Nodes) && other.Nodes[at+1] == nodes[j+1] {
					shared += reference.Sum(nodes[j : j+2])
				}
			}
			if shared > float64(net*cmp.Or(opts.MaxShare, 0.7))+float64(best*1e-12) || slices.Equal(nodes, other.Nodes) {
				t.Fatalf("%v and %v share %v", path, other, shared)
			}
		}
		for j := 0; j < len(nodes) && i > 0; j += 1 + len(nodes)/40 {
			from := reference.Distances(nodes[j])
			for k := j + 1; k < len(nodes) && reference.Sum(nodes[j:k+1]) < net/10-float64(best*1e-12); k++ {
				// A detour may be lost in the rounding of the whole route's cost.
				if stretch := reference.Sum(nodes[j : k+1]); !near(stretch, from[nodes[k]]) && stretch-from[nodes[k]] > float64(path.Cost*1e-14) {
					t.Fatalf("%v makes a detour from %v to %v", path, nodes[j], nodes[k])
				}
			}
		}
	}
	return len(paths)
}

func TestAlternatives(t *testing.T) {
	t.Parallel()
	found := 0
	for seed := range trials(300) {
		random := seeded(seed)
		opts := astar.AlternativeOptions{Count: random.IntN(5), MaxStretch: pick(random, []float64{0, 1, 2}), MaxShare: pick(random, []float64{0, 0.3, 1})}
		g := pick(random, []oracle.Lists{oracle.RandomLists(random), oracle.RandomStreets(random, 3+random.IntN(9), pick(random, palettes)), oracle.RandomLattice(random, 14)})
		q := astar.Query[int]{Starts: []int{random.IntN(len(g))}, Goals: []int{random.IntN(len(g)), random.IntN(len(g))}[random.IntN(2):]}
		q.StartCosts, q.GoalCosts = endCosts(random, q.Starts, true), endCosts(random, q.Goals, true)
		network := newNetworkWorld(g, nil, seed%2 == 0).network
		rule, ruled := ruledLists(random, network)
		found += checkAlternatives(t, network, g.Oracle(), q, opts) / 2
		checkAlternatives(t, g.Oracle(), g.Oracle(), q, opts)
		checkAlternatives(t, network.With(rule), ruled.Oracle(), q, opts)

		m := oracle.RandomModel(random, 16, 12, pick(random, oracle.EveryMoves), 0.15, pick(random, palettes))
		checkAlternatives(t, m.Grid(), m.Oracle(), astar.Query[point]{Starts: m.OpenCells()[:1], Goals: []point{pick(random, m.OpenCells())}}, opts)
	}
	if found < trials(300)/10 {
		t.Errorf("only %d alternatives", found)
	}
}

func TestACostThatEveryRoutePaysChangesNoAlternative(t *testing.T) {
	t.Parallel()
	for edges, want := range map[string]string{
		"S>A 5, A>G 5, S>B 6, B>G 6, S>C 20, C>G 20": "[SAG SBG]",
		"S>A 4, A>G 4, S>B 5, B>G 5":                 "[SAG SBG]", // just within the stretch
		"S>A 8, A>G 2, A>B 1, B>G 2":                 "[SAG]",     // too much in common
	} {
		for kind, g := range graphsOf(edges) {
			for _, toll := range []float64{0, 0.1, 0.3, 120, 500, 1e12} {
				for _, costs := range [][2]float64{{toll, 0}, {0, toll}, {toll, toll}} {
					q := astar.Query[byte]{Starts: []byte("S"), Goals: []byte("G"), StartCosts: costs[:1], GoalCosts: costs[1:]}
					var got []string
					for _, path := range must((&astar.Searcher[byte]{Graph: g}).Alternatives(ctx, q, astar.AlternativeOptions{})) {
						got = append(got, string(path.Nodes))
					}
					if fmt.Sprint(got) != want {
						t.Errorf("%s, %s, with %v: %v, want %s", edges, kind, costs, got, want)
					}
				}
			}
		}
	}

	// What one goal costs beyond another counts, and MaxCost counts it all.
	for kind, g := range graphsOf("S>A 10, S>B 10") {
		for _, test := range []struct {
			dearer, maxCost float64
			want            int
		}{{502, 0, 2}, {503, 0, 1}, {502, 512, 2}, {502, 511, 1}} {
			s := astar.Searcher[byte]{Graph: g, MaxCost: test.maxCost}
			q := astar.Query[byte]{Starts: []byte("S"), Goals: []byte("AB"), GoalCosts: []float64{500, test.dearer}}
			if routes := must(s.Alternatives(ctx, q, astar.AlternativeOptions{})); len(routes) != test.want {
				t.Errorf("%s, %+v: %v", kind, test, routes)
			}
		}
	}
}

func TestEitherOfTwoEqualRoutesIsTheOthersAlternative(t *testing.T) {
	t.Parallel()
	for _, moves := range oracle.SquareMoves[:2] {
		g, start, goal := parse("S...../.####./.####./.####./.####./.....G", moves)
		for _, ends := range [][]point{{start, goal}, {goal, start}, {pt(5, 0), pt(0, 5)}, {pt(0, 5), pt(5, 0)}} {
			q := astar.Query[point]{Starts: ends[:1], Goals: ends[1:]}
			if count := checkAlternatives(t, g, oracle.EdgesOf(g), q, astar.AlternativeOptions{}); count != 2 {
				t.Errorf("%v, %v: %d routes", moves, ends, count)
			}
		}
	}
}

func TestAlternativesFindEachBridge(t *testing.T) {
	t.Parallel()
	const side, town = 52, 52 * 52
	for _, dearest := range []int{5, 7, 9, 20} {
		random := seeded(1)
		var n astar.Network[int]
		for i := range 2 * town {
			if i%side < side-1 {
				ok(n.AddTwoWay(i, i+1, float64(5+random.IntN(dearest-4))))
			}
			if i%town+side < town {
				ok(n.AddTwoWay(i, i+side, float64(5+random.IntN(dearest-4))))
			}
		}
		for _, row := range []int{10, 26, 41} {
			ok(n.AddTwoWay(row*side+side-1, town+row*side, 2000))
		}
		ok(n.Prepare(ctx, astar.PrepareOptions{}))
		q := astar.Query[int]{Starts: []int{26 * side}, Goals: []int{town + 27*side - 1}}
		if routes := must((&astar.Searcher[int]{Graph: &n}).Alternatives(ctx, q, astar.AlternativeOptions{})); len(routes) != 3 {
			t.Errorf("streets of up to %d: %d routes", dearest, len(routes))
		}
	}
}

// twoTowns joins two squares of unit streets by long bridges, each made of so many edges.
func twoTowns(random *rand.Rand, side, bridges, pieces int, equalBridges bool) *astar.Network[int] {
	n := new(astar.Network[int])
	town := side * side
	for i := range 2 * town {
		if i%side < side-1 {
			ok(n.AddTwoWay(i, i+1, 1))
		}
		if i%town+side < town {
			ok(n.AddTwoWay(i, i+side, 1))
		}
	}
	pier := 2 * town
	for _, row := range random.Perm(side)[:bridges] {
		length := 10 * side
		if !equalBridges {
			length += random.IntN(side)
		}
		cost := float64(length) / float64(pieces)
		from := row*side + side - 1
		for range pieces - 1 {
			ok(n.AddTwoWay(from, pier, cost))
			from = pier
			pier++
		}
		ok(n.AddTwoWay(from, town+row*side, cost))
	}
	return n
}

// Where streets are equal, the way on from the foot of a bridge often ties with going over another.
func TestEqualStreetsHideNoBridge(t *testing.T) {
	t.Parallel()
	for seed := range 16 {
		random := seeded(seed)
		side := []int{12, 46}[seed%2] // the larger is too much for a search of the area
		bridges := 2 + seed/2%2
		pieces := []int{1, 100}[seed/4%2]
		n := twoTowns(random, side, bridges, pieces, seed < 8)
		before := astar.Searcher[int]{Graph: n.Clone()}
		after := astar.Searcher[int]{Graph: prepared(n)}
		for range trials(3) {
			ends := []int{random.IntN(side * side), side*side + random.IntN(side*side)}
			if random.IntN(2) == 0 {
				slices.Reverse(ends)
			}
			q := astar.Query[int]{Starts: ends[:1], Goals: ends[1:]}
			want := must(before.Alternatives(ctx, q, astar.AlternativeOptions{}))
			got := must(after.Alternatives(ctx, q, astar.AlternativeOptions{}))
			if len(got) != len(want) {
				t.Errorf("seed %d, %v: %d routes, but %d before Prepare", seed, ends, len(got), len(want))
			}
		}
	}
}

func TestAlternativesToANodeAddedAfterPrepare(t *testing.T) {
	t.Parallel()
	n := prepared(twoTowns(seeded(1), 3, 2, 1, true))
	ok(n.AddNode(-1))
	for _, starts := range [][]int{{-1}, {0}, {-1, 0}} {
		for _, goals := range [][]int{{-1}, {17}, {-1, 17}} {
			checkAlternatives(t, n, oracle.EdgesOf(n), astar.Query[int]{Starts: starts, Goals: goals}, astar.AlternativeOptions{})
		}
	}
}

// A search of the area would ask the rule about most of the edges, several times.
func TestAlternativesOnAViewUseTheHierarchy(t *testing.T) {
	t.Parallel()
	network := prepared(oracle.RandomLattice(seeded(1), 100).Network())
	q := astar.Query[int]{Starts: []int{101}, Goals: []int{9898}}
	best := must(network.EdgesAlong(must(astar.Search(network, q.Starts[0], q.Goals[0], nil)).Nodes))
	for _, closed := range []int{-1, best[0], best[len(best)/2], last(best)} {
		asked := 0
		view := network.With(func(edge int, cost float64) float64 {
			asked++
			if edge == closed {
				return inf
			}
			return cost
		})
		routes := must((&astar.Searcher[int]{Graph: view}).Alternatives(ctx, q, astar.AlternativeOptions{}))
		if len(routes) != 3 || asked > network.EdgeCount()/2 {
			t.Errorf("with edge %d closed: %d routes, after %d questions about %d edges", closed, len(routes), asked, network.EdgeCount())
		}
		checkAlternatives(t, view, oracle.EdgesOf(view), q, astar.AlternativeOptions{})
	}
}

// Every leg needs a search here, and most fail to give a route, so the area is searched instead.
func TestAlternativesUnderARuleThatChangesMuch(t *testing.T) {
	t.Parallel()
	network := prepared(oracle.RandomLattice(seeded(1), 80).Network())
	asked := 0
	view := network.With(func(edge int, cost float64) float64 {
		asked++
		return cost * float64(2+edge%5)
	})
	q := astar.Query[int]{Starts: []int{81}, Goals: []int{6300}}
	opts := astar.AlternativeOptions{Count: 8}
	byArea := must((&astar.Searcher[int]{Graph: view, Plain: true}).Alternatives(ctx, q, opts))
	askedByArea := asked
	routes := must((&astar.Searcher[int]{Graph: view}).Alternatives(ctx, q, opts))
	if len(routes) != len(byArea) || asked > 3*askedByArea {
		t.Errorf("%d routes and %d questions; Plain has %d and %d", len(routes), asked-askedByArea, len(byArea), askedByArea)
	}
	checkAlternatives(t, view, oracle.EdgesOf(view), q, opts)
}

func TestARuleThatFailsBesideTheBestRoute(t *testing.T) {
	t.Parallel()
	q := astar.Query[int]{Starts: []int{0}, Goals: []int{17}}
	for _, want := range []error{astar.ErrInvalidCost, astar.ErrChanged} {
		n := prepared(twoTowns(seeded(1), 3, 2, 1, true))
		best := must(n.EdgesAlong(must(astar.Search(n, 0, 17, nil)).Nodes))
		view := n.With(func(edge int, cost float64) float64 {
			switch {
			case cost == 1 || slices.Contains(best, edge) || slices.Contains(best, edge^1):
				return cost
			case want == astar.ErrChanged:
				ok(n.AddEdge(0, n.NodeCount(), 1))
				return cost
			}
			return -1
		})
		wantError(t, errorOf((&astar.Searcher[int]{Graph: view}).Alternatives(ctx, q, astar.AlternativeOptions{})), want)
	}
}

func TestAlternativesByTheHierarchy(t *testing.T) {
	t.Parallel()
	g := oracle.RandomLattice(seeded(1), 80)
	network := newNetworkWorld(g, nil, true).network
	q := astar.Query[int]{Starts: []int{81, 82}, Goals: []int{6300, 6301}, GoalCosts: []float64{1, 0}}
	if count := checkAlternatives(t, network, g.Oracle(), q, astar.AlternativeOptions{}); count < 2 {
		t.Errorf("%d routes", count)
	}
	s := astar.Searcher[int]{Graph: network}
	for name, opts := range map[string]astar.AlternativeOptions{"Count": {Count: -1}, "MaxStretch": {MaxStretch: 0.9}, "MaxShare": {MaxShare: math.NaN()}} {
		wantError(t, errorOf(s.Alternatives(ctx, q, opts)), nil, name)
	}
}
