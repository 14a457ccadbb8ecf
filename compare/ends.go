package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/astar/astar"
)

// A cube has, for each corner, three times the number of its piece plus the twist.
type cube [8]uint8

// quarterTurns turns the upper, right and front faces of a 2×2×2 cube, either way.
func quarterTurns(dst []astar.Edge[cube], from cube) []astar.Edge[cube] {
	twisted := func(piece, by uint8) uint8 { return piece/3*3 + (piece+by)%3 }
	for face, corners := range [3][4]int{{0, 1, 2, 3}, {0, 3, 7, 4}, {1, 0, 4, 5}} {
		onward, back := from, from
		for i, corner := range corners {
			next := corners[(i+1)%4]
			twist := uint8(min(face, 1) * (1 + i%2))
			onward[next] = twisted(from[corner], twist)
			back[corner] = twisted(from[next], 3-twist)
		}
		dst = append(dst, astar.Edge[cube]{To: onward, Cost: 1}, astar.Edge[cube]{To: back, Cost: 1})
	}
	return dst
}

func compareBothEnds() {
	random := rand.New(rand.NewPCG(9, 9))
	solved := cube{0, 3, 6, 9, 12, 15, 18, 21}
	var scrambles [][2]cube
	for c := solved; len(scrambles) < 20; c = quarterTurns(nil, c)[random.IntN(6)].To {
		if meetBreadthFirst(quarterTurns, c, solved) == 10 {
			scrambles = append(scrambles, [2]cube{c, solved})
		}
	}
	t := table{title: "From both ends, with no heuristic", slowdown: true}
	peer := contender{"for the job", func(i int) float64 { return meetBreadthFirst(quarterTurns, scrambles[i][0], solved) }}
	turns := astar.Undirected(astar.GraphFunc[cube](quarterTurns))
	t.race("2×2×2, 10 moves", answers(peer, len(scrambles)), peer, search("Undirected", turns, nil, scrambles))
	t.finish()

	r := roads{edges: make([][]astar.Edge[int], 1_000_000)}
	for range 4_000_000 {
		a, b := random.IntN(len(r.edges)), random.IntN(len(r.edges))
		cost := 1 + 9*random.Float64()
		r.edges[a] = append(r.edges[a], astar.Edge[int]{To: b, Cost: cost})
		r.edges[b] = append(r.edges[b], astar.Edge[int]{To: a, Cost: cost})
	}
	raceTwoWayDijkstra("8 million edges", r)
	raceTwoWayDijkstra("Luxembourg", luxembourg())
}

func raceTwoWayDijkstra(name string, r roads) {
	pairs := r.randomPairs(50)
	d := newTwoWayDijkstra(r.edges)
	peer := contender{"for the job", func(i int) float64 { return d.search(pairs[i][0], pairs[i][1]) }}
	own := astar.GraphFunc[int](func(dst []astar.Edge[int], n int) []astar.Edge[int] { return append(dst, r.edges[n]...) })
	t := table{title: "From both ends, with no heuristic", slowdown: true}
	t.race(name, answers(peer, len(pairs)), peer,
		search("Undirected", astar.Undirected(own), nil, pairs), search("Network", r.network(), nil, pairs))
	t.finish()
}

// compareNearest sets Nearest beside a search that is told the cost of the tenth goal.
func compareNearest() {
	r := luxembourg()
	s := &astar.Searcher[int]{Graph: r.network()}
	random := rand.New(rand.NewPCG(10, 10))
	order := random.Perm(len(r.edges))
	goals, starts := order[:5000], order[5000:5100]
	isGoal := make([]bool, len(r.edges))
	for _, goal := range goals {
		isGoal[goal] = true
	}
	tenth := func(name string, q astar.Query[int]) contender {
		return contender{name, func(i int) float64 {
			q.Starts = starts[i : i+1]
			found := 0
			for path, err := range s.Nearest(ctx, q) {
				found++
				if found == 10 {
					return costOf(path, err)
				}
			}
			return math.Inf(1)
		}}
	}
	byList := tenth("Goals", astar.Query[int]{Goals: goals})
	bounds := answers(byList, len(starts))
	peer := contender{"FieldFrom", func(i int) float64 {
		var costs []float64
		for node, cost := range must(s.FieldFrom(ctx, bounds[i], starts[i])).All() {
			if isGoal[node] {
				costs = append(costs, cost)
			}
		}
		slices.Sort(costs)
		return costs[9]
	}}
	t := table{title: "The nearest 10 of 5,000 nodes", slowdown: true}
	t.race("Luxembourg", bounds, peer, byList, tenth("IsGoal", astar.Query[int]{IsGoal: func(n int) bool { return isGoal[n] }}))
	t.finish()
}
