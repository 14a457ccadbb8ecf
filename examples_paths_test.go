package astar_test

import (
	"context"
	"fmt"
	"slices"

	"github.com/astar/astar"
)

func ExampleSearcher_FindAllCheapest_tilesOnAnyBestRoute() {
	maze, start, goal, _ := astar.ParseGrid(`
		S . . . .
		. # . # .
		. . . . G`, astar.Four)
	// A turn costs extra, so a node is a tile and a heading.
	type pose struct{ at, heading astar.Point }
	poses := astar.GraphFunc[pose](func(dst []astar.Edge[pose], from pose) []astar.Edge[pose] {
		for _, e := range maze.AppendEdges(nil, from.at) {
			to := pose{e.To, e.To.Sub(from.at)}
			if from.at != start && to.heading != from.heading {
				e.Cost += 10
			}
			dst = append(dst, astar.Edge[pose]{To: to, Cost: e.Cost})
		}
		return dst
	})
	s := astar.Searcher[pose]{Graph: poses}
	best, _ := s.FindAllCheapest(context.Background(), astar.Query[pose]{
		Starts: []pose{{at: start}},
		IsGoal: func(p pose) bool { return p.at == goal },
	})

	count, _ := best.Count()
	visited, _ := best.Nodes()
	tiles := []astar.Point{start}
	for _, p := range visited {
		tiles = append(tiles, p.at)
	}
	fmt.Println(count, "routes cost", best.Cost())
	fmt.Print(maze.Draw(append(tiles, goal)))
	// Output:
	// 2 routes cost 16
	// S * * * *
	// * # . # *
	// * * * * G
}

func ExampleSearcher_Paths_threeBestRoutes() {
	var trains astar.Network[string]
	trains.AddTwoWay("Paris", "Lyon", 2)
	trains.AddTwoWay("Paris", "Basel", 3)
	trains.AddTwoWay("Lyon", "Basel", 3.5)
	trains.AddTwoWay("Lyon", "Milan", 5.5)
	trains.AddTwoWay("Basel", "Milan", 4)

	s, wanted := astar.Searcher[string]{Graph: &trains}, 3
	for path, err := range s.Paths(context.Background(), "Paris", "Milan") {
		fmt.Println(path.Nodes, path.Cost, err)
		if wanted--; wanted == 0 {
			break
		}
	}
	// Output:
	// [Paris Basel Milan] 7 <nil>
	// [Paris Lyon Milan] 7.5 <nil>
	// [Paris Lyon Basel Milan] 9.5 <nil>
}

func ExampleSearcher_Deepen_fifteenPuzzle() {
	type board [16]uint8 // the tile on each square, with 0 for the gap
	apart := func(a, b int) float64 { return astar.Manhattan.Estimate(astar.Pt(a%4, a/4), astar.Pt(b%4, b/4)) }
	slides := astar.GraphFunc[board](func(dst []astar.Edge[board], b board) []astar.Edge[board] {
		gap := slices.Index(b[:], 0)
		for square := range b {
			if next := b; apart(square, gap) == 1 {
				next[gap], next[square] = b[square], 0
				dst = append(dst, astar.Edge[board]{To: next, Cost: 1})
			}
		}
		return dst
	})
	displacement := astar.HeuristicFunc[board](func(b, _ board) (sum float64) {
		for square, tile := range b {
			if tile != 0 {
				sum += apart(square, int(tile))
			}
		}
		return sum
	})

	s := astar.Searcher[board]{Graph: slides, Heuristic: displacement}
	shuffled := board{1, 5, 0, 3, 8, 6, 2, 7, 13, 12, 4, 11, 9, 10, 14, 15}
	path, err := s.Deepen(context.Background(), shuffled, board{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})
	fmt.Println(path.Cost, "moves", err)
	// Output:
	// 24 moves <nil>
}
