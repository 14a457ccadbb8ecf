package apitest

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
	"github.com/astar/astar/internal/oracle"
)

// pinnedDigests hold each engine to its nodes, costs, errors and expansions, on
// every platform. A change that means to alter them updates them.
var pinnedDigests = map[string]string{
	"all cheapest":          "f07452143bb492a5",
	"alternatives":          "e1ac09a2e2a9e3ac",
	"any angle":             "56ec067ef7d4739b",
	"bodies":                "fe5755424b95903c",
	"both ends":             "20f6f966a80f5c78",
	"cells":                 "ea8ba811f2b7f49f",
	"crowd":                 "c9abc20a176ffb9f",
	"deepen":                "832136a2da09f5cf",
	"dense":                 "97d1ebe2ed6ed26c",
	"edges":                 "c6d651e656dde080",
	"edited":                "451ca2ff4a4adafb",
	"field":                 "c50e3c5886099cfd",
	"fleet":                 "9350e25f412fc913",
	"grid landmarks":        "ca6dc433573748c7",
	"jump":                  "8c7c81854e0097a2",
	"matrix":                "8efde226c14b4eef",
	"nearest":               "1aab4bcff32561a1",
	"network":               "d7d3649621f605e7",
	"network landmarks":     "de5cfb80d6cc4d9e",
	"network view":          "2b7c561697c7421e",
	"own":                   "97d1ebe2ed6ed26c",
	"poses":                 "891110ba786eb1a9",
	"prepared":              "59ddf208d386b7ff",
	"prepared alternatives": "7b61bf2e8ed9905e",
	"ranked":                "6dfeb28bedb1d3e9",
	"smooth":                "bba937c4fa9b0427",
	"straighten":            "2f22376e9474ceb2",
	"timed":                 "ea6cd112282f82b1",
	"updated field":         "29c0b5c686a5b943",
	"view":                  "badbebff50ad1811",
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
	t.Parallel()
	all, random := digests{}, seeded(7)
	for _, moves := range oracle.EveryMoves {
		for _, palette := range [][]float64{{1}, {0.7}, {0.1, 0.7, 1.3, 3}} {
			m := oracle.RandomModel(random, 33, 29, moves, 0.2, palette)
			open, searchers := m.OpenCells(), engines(m)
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
				all.of("straighten")(astar.Path[point]{Nodes: must(g.Straighten(path.Nodes))}, nil)
				all.of("smooth")(astar.Path[point]{Nodes: route, Cost: g.LineCost(route)}, nil)
			}
			field := must((&astar.Searcher[point]{Graph: g}).FieldTo(ctx, 20, pick(random, open)))
			for p := range field.All() {
				all.of("field")(field.Path(p))
			}
			all.addOtherEngines(random, m, searchers["network"].Graph.(*astar.Network[point]))
			m.Set(g, pick(random, open), inf)
			all.of("edited")(astar.Search(g, open[0], last(open), nil))
			for _, p := range open[:40] {
				m.Set(g, p, 0.9)
			}
			err := field.Update(ctx)
			for p := range field.All() {
				all.of("updated field")(must(field.Path(p)), err)
			}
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
func (d digests) addOtherEngines(random *rand.Rand, m oracle.Model, network *astar.Network[point]) {
	open, s := m.OpenCells(), astar.Searcher[point]{Graph: prepared(network)}
	m.Links = map[[2]point]float64{}
	linked, even := m.Grid(), must(astar.GridFromMatrix(m.Costs, m.Moves, func(cost float64) float64 { return max(cost, 3) }))
	for range 20 {
		m.LinkAtRandom(random, linked)
	}
	for range 4 {
		a, b, view := pick(random, open), pick(random, open), must(linked.With(m.RandomRules(random)))
		d.of("edges")(astar.Search(linked, a, b, nil))
		for _, g := range []*astar.Grid{even, view} {
			route, err := g.AnyAngle(ctx, vec{X: float64(a.X) + 0.3, Y: float64(a.Y) + 0.1}, centre(b))
			d.of("any angle")(astar.Path[point]{Cost: route.Cost, Expanded: route.Expanded}, fmt.Errorf("%v %v", route.Nodes, err))
		}
		turning, err := astar.Search(linked.Poses(turnCosts[2]), pose{Cell: a}, pose{Cell: b}, nil)
		d.of("poses")(astar.Path[point]{Cost: turning.Cost, Expanded: turning.Expanded}, fmt.Errorf("%v %v", turning.Nodes, err))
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
		ruled := astar.Searcher[point]{Graph: s.Graph.(*astar.Network[point]).With(func(edge int, cost float64) float64 { return cost + float64(edge%3) })}
		d.of("network view")(ruled.Search(ctx, a, b))
		routes, err := s.Alternatives(ctx, astar.Query[point]{Starts: []point{a}, Goals: []point{b}}, astar.AlternativeOptions{})
		for _, route := range routes {
			d.of("prepared alternatives")(route, err)
		}
		tiring := astar.TimedFunc[point](func(dst []astar.Edge[point], from point, elapsed float64) []astar.Edge[point] {
			for _, e := range network.AppendEdges(nil, from) {
				dst = append(dst, astar.Edge[point]{To: e.To, Cost: e.Cost + float64(elapsed/7)})
			}
			return dst
		})
		d.of("timed")(astar.Search(tiring, a, b, network))
		routes, err = ruled.Alternatives(ctx, astar.Query[point]{Starts: []point{a}, Goals: []point{b}}, astar.AlternativeOptions{})
		for _, route := range routes {
			d.of("alternatives")(route, err)
		}
		if set, err := s.AllCheapest(ctx, a, b); err == nil {
			d.of("all cheapest")(astar.Path[point]{Nodes: must(set.Nodes()), Cost: set.Cost()}, errors.New(must(set.Count()).String()))
		}
		fleet := gridFleet(m, linked).withUnits(seeded(a.X), open[:60], 1+b.X%9)
		paths, err := (&astar.Searcher[point]{Graph: linked, MaxExpanded: 200}).Fleet(ctx, fleet.starts, fleet.goals, astar.FleetOptions{Rounds: 5})
		d.of("fleet")(astar.Path[point]{}, err)
		for _, path := range paths {
			d.of("fleet")(path, nil)
		}
		crowd := must((&astar.Searcher[point]{Graph: linked}).Crowd())
		for unit, start := range open[:40] {
			must(crowd.Add(start))
			ok(crowd.SetGoal(unit, open[(a.X+7*unit)%90]))
		}
		for tick := range 80 {
			err := crowd.Tick(ctx)
			at, _ := crowd.At(tick % 40)
			d.of("crowd")(astar.Path[point]{Nodes: []point{at}}, err)
		}
		d.of("deepen")((&astar.Searcher[point]{Graph: astar.GraphFunc[point](linked.AppendEdges), Heuristic: linked, MaxExpanded: 300}).Deepen(ctx, open[0], open[1+random.IntN(3)]))
	}
}
