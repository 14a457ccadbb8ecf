package astar_test

import (
	"math/rand/v2"

	"github.com/astar/astar"
)

// mazeModel carves a perfect maze into a square, with corridors of a given width.
func mazeModel(random *rand.Rand, side int, moves astar.Moves, corridor int) model {
	m, pitch := randomModel(random, side, side, moves, 1, []float64{1}), corridor+1
	rooms := side / pitch
	carve := func(a, b point) {
		for y := min(a.Y, b.Y) * pitch; y < max(a.Y, b.Y)*pitch+corridor; y++ {
			for x := min(a.X, b.X) * pitch; x < max(a.X, b.X)*pitch+corridor; x++ {
				m.costs[y][x] = 1
			}
		}
	}
	var visit func(room point)
	visit = func(room point) {
		for _, d := range random.Perm(4) {
			next := room.Add([]point{pt(1, 0), pt(0, 1), pt(-1, 0), pt(0, -1)}[d])
			if min(next.X, next.Y) >= 0 && max(next.X, next.Y) < rooms && m.cost(next.Mul(pitch)) == inf {
				carve(room, next)
				visit(next)
			}
		}
	}
	visit(pt(0, 0))
	return m
}

// roomsModel divides a square into rooms, with a door in every wall.
func roomsModel(random *rand.Rand, side int, moves astar.Moves) model {
	const pitch = 16
	m := randomModel(random, side, side, moves, 0, []float64{1})
	for line := pitch; line < side; line += pitch {
		for first := 0; first < side; first += pitch {
			doorA, doorB := 1+random.IntN(pitch-1), 1+random.IntN(pitch-1)
			for i := range min(pitch, side-first) {
				if i != doorA {
					m.costs[line][first+i] = inf
				}
				if i != doorB {
					m.costs[first+i][line] = inf
				}
			}
		}
	}
	return m
}

// reachablePairs draws queries that have a path.
func reachablePairs(random *rand.Rand, g *astar.Grid, count int) (pairs [][2]point) {
	size := g.Bounds().Size()
	for tries := 0; len(pairs) < count && tries < 1000*count; tries++ {
		a, b := pt(random.IntN(size.X), random.IntN(size.Y)), pt(random.IntN(size.X), random.IntN(size.Y))
		if _, err := astar.Search(g, a, b, nil); err == nil {
			pairs = append(pairs, [2]point{a, b})
		}
	}
	return pairs
}

type namedGrid struct {
	name string
	grid *astar.Grid
}

func generatedGrids(side int, moves astar.Moves) []namedGrid {
	return []namedGrid{
		{"open", must(astar.NewGrid(side, side, moves))},
		{"rooms", roomsModel(seeded(1), side, moves).grid()},
		{"maze", mazeModel(seeded(2), side, moves, 3).grid()},
		{"random", randomModel(seeded(3), side, side, moves, 0.25, []float64{1}).grid()},
	}
}
