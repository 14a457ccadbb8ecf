package oracle

import (
	"math/rand/v2"
	"slices"

	"github.com/astar/astar"
)

// RandomModel draws each cell from a palette, or makes it a wall with the chance walls.
func RandomModel(random *rand.Rand, width, height int, moves astar.Moves, walls float64, palette []float64) Model {
	m := Model{Costs: make([][]float64, height), Moves: moves, Links: map[[2]point]float64{}}
	for y := range m.Costs {
		for range width {
			cost := Pick(random, palette)
			if random.Float64() < walls {
				cost = inf
			}
			m.Costs[y] = append(m.Costs[y], cost)
		}
	}
	return m
}

// Blobs paints rectangles of other costs over a model.
func (m Model) Blobs(random *rand.Rand, count, side int, palette []float64) Model {
	cells := m.Cells()
	for range count {
		corner, size, cost := Pick(random, cells), pt(1+random.IntN(side), 1+random.IntN(side)), Pick(random, palette)
		for i := range size.X * size.Y {
			if p := corner.Add(pt(i%size.X, i/size.X)); m.Cost(p) < inf {
				m.Costs[p.Y][p.X] = cost
			}
		}
	}
	return m
}

// MazeModel carves a perfect maze into a square, with corridors of a given width.
func MazeModel(random *rand.Rand, side int, moves astar.Moves, corridor int) Model {
	m, pitch := RandomModel(random, side, side, moves, 1, []float64{1}), corridor+1
	rooms := side / pitch
	carve := func(a, b point) {
		for y := min(a.Y, b.Y) * pitch; y < max(a.Y, b.Y)*pitch+corridor; y++ {
			for x := min(a.X, b.X) * pitch; x < max(a.X, b.X)*pitch+corridor; x++ {
				m.Costs[y][x] = 1
			}
		}
	}
	var visit func(room point)
	visit = func(room point) {
		for _, d := range random.Perm(4) {
			next := room.Add([]point{pt(1, 0), pt(0, 1), pt(-1, 0), pt(0, -1)}[d])
			if min(next.X, next.Y) >= 0 && max(next.X, next.Y) < rooms && m.Cost(next.Mul(pitch)) == inf {
				carve(room, next)
				visit(next)
			}
		}
	}
	visit(pt(0, 0))
	return m
}

// RoomsModel divides a square into rooms, with a door in every wall.
func RoomsModel(random *rand.Rand, side int, moves astar.Moves) Model {
	const pitch = 16
	m := RandomModel(random, side, side, moves, 0, []float64{1})
	for line := pitch; line < side; line += pitch {
		for first := 0; first < side; first += pitch {
			doorA, doorB := 1+random.IntN(pitch-1), 1+random.IntN(pitch-1)
			for i := range min(pitch, side-first) {
				if i != doorA {
					m.Costs[line][first+i] = inf
				}
				if i != doorB {
					m.Costs[first+i][line] = inf
				}
			}
		}
	}
	return m
}

// ReachablePairs draws queries that have a path.
func ReachablePairs(random *rand.Rand, g *astar.Grid, count int) (pairs [][2]point) {
	size := g.Bounds().Size()
	for tries := 0; len(pairs) < count && tries < 1000*count; tries++ {
		a, b := pt(random.IntN(size.X), random.IntN(size.Y)), pt(random.IntN(size.X), random.IntN(size.Y))
		if _, err := astar.Search(g, a, b, nil); err == nil {
			pairs = append(pairs, [2]point{a, b})
		}
	}
	return pairs
}

// NamedGrid is a map to benchmark on.
type NamedGrid struct {
	Name string
	Grid *astar.Grid
}

// GeneratedGrids returns open ground, rooms, a maze and scattered walls, the same every time.
func GeneratedGrids(side int, moves astar.Moves) []NamedGrid {
	return []NamedGrid{
		{"open", must(astar.NewGrid(side, side, moves))},
		{"rooms", RoomsModel(Seeded(1), side, moves).Grid()},
		{"maze", MazeModel(Seeded(2), side, moves, 3).Grid()},
		{"random", RandomModel(Seeded(3), side, side, moves, 0.25, []float64{1}).Grid()},
	}
}

// MainRegion returns the cells that can all reach each other and a random one, if those are many.
func (m Model) MainRegion(random *rand.Rand) []point {
	reference := m.Oracle()
	open := m.OpenCells()
	back := reference.Reversed(open)
	for range 20 {
		centre := Pick(random, open)
		out, in := reference.Distances(centre), back.Distances(centre)
		region := slices.DeleteFunc(slices.Clone(open), func(p point) bool { return CostIn(out, p)+CostIn(in, p) == inf })
		if len(region) > len(open)/2 {
			return region
		}
	}
	return nil
}
