package astar_test

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/astar/astar"
)

// pinnedDigests hold each engine to its nodes, costs, errors and expansions, on
// every platform. A change that means to alter them updates them.
var pinnedDigests = map[string]string{
	"cells":             "ad34ffa6a71d5e59",
	"dense":             "464ae7851b2c46ae",
	"edited":            "10cabdbc1246e11a",
	"field":             "17da0ccda054e0bf",
	"grid landmarks":    "da4df0bf9bf8af55",
	"jump":              "d531910ed226e4df",
	"network":           "f458206a83aadac9",
	"network landmarks": "244bd2145a9c2013",
	"own":               "464ae7851b2c46ae",
	"smooth":            "75a5b552d201803c",
	"view":              "ca36b9cf2f9a1ced",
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
	for _, moves := range allMoves {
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
