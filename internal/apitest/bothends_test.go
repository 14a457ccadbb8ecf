package apitest

import (
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

// cube is a puzzle whose every move can be undone: it turns four of twelve pieces.
type cube [12]uint8

var turns = astar.GraphFunc[cube](func(dst []astar.Edge[cube], from cube) []astar.Edge[cube] {
	for _, ring := range [][4]int{{0, 1, 2, 3}, {2, 4, 5, 6}, {6, 7, 8, 0}, {8, 9, 10, 4}, {10, 11, 1, 7}} {
		for _, by := range []int{1, 3} {
			to := from
			for i, piece := range ring {
				to[ring[(i+by)%4]] = from[piece]
			}
			dst = append(dst, astar.Edge[cube]{To: to, Cost: 1})
		}
	}
	return dst
})

func TestSearchFromBothEndsExpandsLess(t *testing.T) {
	t.Parallel()
	solved := cube{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}
	start := solved
	for _, move := range []int{0, 2, 4, 6, 8, 3} {
		start = turns(nil, start)[move].To
	}
	oneWay := must(astar.Search(turns, start, solved, nil))
	bothWays := must(astar.Search(astar.Undirected(turns), start, solved, nil))
	if bothWays.Cost != oneWay.Cost || bothWays.Expanded > oneWay.Expanded/20 {
		t.Errorf("cost %v after %d expansions; from one end %v after %d", bothWays.Cost, bothWays.Expanded, oneWay.Cost, oneWay.Expanded)
	}

	g := oracle.RandomLattice(seeded(1), 100)
	for from, edges := range g {
		for i, e := range edges {
			edges[i].Cost = float64(10 + from*e.To%7)
		}
	}
	both := reversible[int]{g.Oracle(), g.Oracle().Reversed(g.Nodes())}
	for _, graph := range []astar.Graph[int]{
		g.Network(), both, astar.Dense(both, len(g), identity),
		astar.Undirected(g.Network()), astar.Undirected(astar.Dense(g.Oracle(), len(g), identity)), astar.Dense(astar.Undirected(g.Oracle()), len(g), identity),
	} {
		s := astar.Searcher[int]{Graph: graph}
		path := must(s.Search(ctx, 5035, 5065))
		s.Plain = true
		if plain := must(s.Search(ctx, 5035, 5065)); path.Cost != plain.Cost || path.Expanded > plain.Expanded*2/3 {
			t.Errorf("%T: %d expansions, and %d from one end", graph, path.Expanded, plain.Expanded)
		}
	}
}

func TestEitherEndMayBeEndless(t *testing.T) {
	t.Parallel()
	alone := oracle.EdgesFunc[int](func(int) []astar.Edge[int] { return nil })
	spreading := oracle.EdgesFunc[int](func(n int) []astar.Edge[int] { return []astar.Edge[int]{{To: 2 * n}, {To: 2*n + 1}} })
	for _, g := range []reversible[int]{{alone, spreading}, {spreading, alone}} {
		if path, err := astar.Search(g, 2, 3, nil); err != astar.ErrNoPath || path.Expanded > 9 {
			t.Errorf("%v after %d expansions", err, path.Expanded)
		}
	}
}

func TestForwardEdgesWin(t *testing.T) {
	t.Parallel()
	forward := graphsOf("S>A 1, A>B 1, B>C 5, C>G 1, S>D 3, D>G 3")["own"]
	for _, claimed := range []string{
		"A>S 1, B>A 1, C>B 1, G>C 1, D>S 3, G>D 3", // too cheap
		"G>A 1, A>S 1", // not there at all
		"G>C -1",
	} {
		g := reversible[byte]{oracle.EdgesOf(forward), oracle.EdgesOf(graphsOf(claimed)["own"])}
		if path, err := astar.Search(g, 'S', 'G', nil); err != nil || string(path.Nodes) != "SDG" || path.Cost != 6 {
			t.Errorf("%s: %s at %v, %v", claimed, path.Nodes, path.Cost, err)
		}
	}
}

func TestForwardEdgesWinOverDearOrMissingReverseOnes(t *testing.T) {
	t.Parallel()
	forward := graphsOf("S>G 3, S>A 1, A>B 0.5, B>G 0.5")["own"]
	for _, claimed := range []string{"G>S 30, G>B 5, A>S 10, B>A 5", "G>B 5, A>S 10, B>A 5"} {
		g := reversible[byte]{oracle.EdgesOf(forward), oracle.EdgesOf(graphsOf(claimed)["own"])}
		if path, err := astar.Search(g, 'S', 'G', nil); err != nil || path.Cost != 2 {
			t.Errorf("%s: %s at %v, %v", claimed, path.Nodes, path.Cost, err)
		}
	}
}

func TestTheCheaperOfParallelEdgesCountsHoweverSlightly(t *testing.T) {
	t.Parallel()
	for _, costs := range [][4]float64{{1e11, 1e-5, 1e-5, 0}, {0.3, 0.4, 0.6000000000000001, 0.6}} {
		g := oracle.Lists{{{To: 1, Cost: costs[0]}}, {{To: 2, Cost: costs[1]}}, {{To: 3, Cost: costs[2]}, {To: 3, Cost: costs[3]}}, nil}
		s := astar.Searcher[int]{Graph: g.Oracle()}
		ok(s.Begin(astar.Query[int]{Starts: []int{0}, Goals: []int{3}}))
		path, done, err := s.Resume(ctx, 1)
		for !done {
			path, done, err = s.Resume(ctx, 1)
		}
		if want := costs[0] + costs[1] + costs[3]; err != nil || path.Cost != want {
			t.Errorf("%v, %v; want %v", path, err, want)
		}
	}
}
