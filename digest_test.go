package astar_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/astar/astar"
)

// pinnedDigests hold each engine to its nodes, costs, errors and expansions, on
// every platform. A change that means to alter them updates them.
var pinnedDigests = map[string]string{
	"all cheapest":      "517430e46bca27c3",
	"bodies":            "881903e685052df5",
	"both ends":         "b667834ffda4ca04",
	"cells":             "3c7c39e63512032b",
	"deepen":            "669c1064c7af71cb",
	"dense":             "bf7d4441dfb5a40c",
	"edges":             "ebae000589be0852",
	"edited":            "f6457f84b37b6fca",
	"field":             "8918650b457b908c",
	"grid landmarks":    "0769c185a1f4252e",
	"jump":              "8ae477d24c75063c",
	"matrix":            "1591cfc24c011955",
	"nearest":           "2048e9be15ac46bc",
	"network":           "9100ec2627b21e65",
	"network landmarks": "bd90fc0fbacbbbc7",
	"own":               "bf7d4441dfb5a40c",
	"prepared":          "79bdcec6d75f5c34",
	"ranked":            "596b474a8f31c5be",
	"smooth":            "b84b2d02c253985f",
	"view":              "ad00a6306db788be",
}

type digests map[string]hash.Hash

func (d digests) of(name string) func(astar.Path[point], error) {
	if d[name] == nil {
		d[name] = sha256.New()
	}
	return func(path astar.Path[point], err error) {
		fmt.Fprintf(d[name], "%v %x %d %v\n", path.Nodes, path.Cost, path.Expanded, err)
	}
}

func TestResultsArePinned(t *testing.T) {
	all, random := digests{}, seeded(7)
	for _, moves := range everyMoves {
		for _, palette := range [][]float64{{1}, {0.7}, {0.1, 0.7, 1.3, 3}} {
			m := randomModel(random, 33, 29, moves, 0.2, palette)
			open, searchers := m.openCells(), engines(m)
			g := searchers["jump"].Graph.(*astar.Grid)
			for _, name := range slices.Sorted(maps.Keys(searchers)) {
				s, random := searchers[name], seeded(len(open))
				for i := range 12 {
					if i >= 7 {
						s.Heuristic = metrics[i-7]
					}
					s.Weight, s.Closest, s.MaxExpanded = pick(random, []float64{0, 0, 1.3}), i%2 == 1, pick(random, []int{0, 0, 0, 40})
					goals := []point{pick(random, open), pick(random, open)}[min(i%4, 1):]
					all.of(name)(s.Find(ctx, astar.Query[point]{Starts: []point{pick(random, open)}, Goals: goals}))
				}
			}
			for range 8 {
				path, _ := astar.Search(g, pick(random, open), pick(random, open), nil)
				route := must(g.Smooth(path.Nodes))
				all.of("smooth")(astar.Path[point]{Nodes: route, Cost: g.LineCost(route)}, nil)
			}
			field := must((&astar.Searcher[point]{Graph: g}).FieldTo(ctx, 20, pick(random, open)))
			for p := range field.All() {
				all.of("field")(field.Path(p))
			}
			all.addOtherEngines(random, m, searchers["network"].Graph.(*astar.Network[point]))
			m.set(g, pick(random, open), inf)
			all.of("edited")(astar.Search(g, open[0], last(open), nil))
		}
	}
	got := map[string]string{}
	for name, hash := range all {
		got[name] = fmt.Sprintf("%.8x", hash.Sum(nil))
	}
	if diff := cmp.Diff(pinnedDigests, got); diff != "" {
		t.Errorf("%s\nall digests: %#v", diff, got)
	}
}

// addOtherEngines covers views, edges, the hierarchy and the searches for several paths.
func (d digests) addOtherEngines(random *rand.Rand, m model, network *astar.Network[point]) {
	open, s := m.openCells(), astar.Searcher[point]{Graph: prepared(network)}
	m.links = map[[2]point]float64{}
	linked := m.grid()
	for range 20 {
		m.linkAtRandom(random, linked)
	}
	for range 4 {
		a, b, view := pick(random, open), pick(random, open), must(linked.With(m.randomRules(random)))
		d.of("edges")(astar.Search(linked, a, b, nil))
		near, _ := view.Nearest(a)
		path, err := (&astar.Searcher[point]{Graph: view, Closest: true}).Search(ctx, near, b)
		route := must(view.Smooth(path.Nodes))
		d.of("bodies")(astar.Path[point]{Nodes: route, Cost: view.LineCost(route), Expanded: path.Expanded}, err)

		ok(network.SetEdgeCost(random.IntN(network.EdgeCount()), 0.3))
		d.of("prepared")(s.Search(ctx, a, b))
		d.of("matrix")(astar.Path[point]{Cost: must(s.Matrix(ctx, []point{a, b}, []point{b}))[0][0]}, nil)
		for path, err := range s.Nearest(ctx, astar.Query[point]{Starts: []point{a}, Goals: open[:3]}) {
			d.of("nearest")(path, err)
		}
		d.of("both ends")(astar.Search(astar.Undirected(astar.GraphFunc[point](linked.AppendEdges)), a, b, nil))
		count := 0
		for path, err := range s.Paths(ctx, a, b) {
			if d.of("ranked")(path, err); count == 3 {
				break
			}
			count++
		}
		if set, err := s.AllCheapest(ctx, a, b); err == nil {
			d.of("all cheapest")(astar.Path[point]{Nodes: must(set.Nodes()), Cost: set.Cost()}, errors.New(must(set.Count()).String()))
		}
		d.of("deepen")((&astar.Searcher[point]{Graph: astar.GraphFunc[point](linked.AppendEdges), Heuristic: linked, MaxExpanded: 300}).Deepen(ctx, open[0], open[1+random.IntN(3)]))
	}
}
