package scene

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"

	"github.com/astar/astar"
)

const tutorial = `
	S..#......
	...#......
	...#..#...
	...#..#...
	......#...
	...#..###.
	...#......
	.........G`

// generate makes a map of some kind, and another one each time. The seed makes it another after a reload too.
func (s *Scene) generate(kind string, seed uint64) error {
	s.shuffles++
	random := rand.New(rand.NewPCG(s.shuffles, 1+seed))
	next := state{start: nowhere, goal: nowhere}
	switch kind {
	case "tutorial":
		return s.open(source{name: "tutorial", data: []byte(tutorial)})
	case "maze":
		next.rows = maze(random, astar.Pt(41, 29))
	case "rooms":
		next.rows = rooms(random, astar.Pt(59, 41), 12)
	case "terrain":
		next.rows = terrain(random, astar.Pt(64, 44), 8)
	case "large":
		next.rows = rooms(random, astar.Pt(512, 512), 32)
	default:
		return message(fmt.Sprintf("This page has no map called %q.", kind))
	}
	return s.adoptMap(next)
}

// maze carves corridors by a depth-first search.
func maze(random *rand.Rand, size astar.Point) [][]byte {
	rows := rowsOf(size, func(int, int) byte { return wall })
	directions := []astar.Point{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}}
	var carve func(p astar.Point)
	carve = func(p astar.Point) {
		rows[p.Y][p.X] = plain
		for _, d := range random.Perm(len(directions)) {
			door := p.Add(directions[d])
			next := door.Add(directions[d])
			if next.In(image.Rectangle{Max: size}) && rows[next.Y][next.X] == wall {
				rows[door.Y][door.X] = plain
				carve(next)
			}
		}
	}
	carve(astar.Point{})
	return rows
}

// randomAt returns the same random numbers whenever it is asked about the same place.
func randomAt(seed uint64, i, j int) *rand.Rand {
	return rand.New(rand.NewPCG(seed, uint64(i*1000+j)))
}

// rooms walls off squares, with a door in each side.
func rooms(random *rand.Rand, size astar.Point, pitch int) [][]byte {
	const doorWidth = 3
	seed := random.Uint64()
	return rowsOf(size, func(x, y int) byte {
		if max(x%pitch, y%pitch) < pitch-1 {
			return plain
		}
		door := randomAt(seed, x/pitch, y/pitch).IntN(pitch - doorWidth)
		along := min(x%pitch, y%pitch)
		if along >= door && along < door+doorWidth {
			return plain
		}
		return wall
	})
}

// terrain blends random heights into hills and marsh, and lays a road across.
func terrain(random *rand.Rand, size astar.Point, pitch int) [][]byte {
	seed := random.Uint64()
	phase := 6 * random.Float64()
	corner := func(i, j int) float64 { return randomAt(seed, i, j).Float64() }
	blend := func(a, b float64, at int) float64 { return a + (b-a)*float64(at%pitch)/float64(pitch) }
	return rowsOf(size, func(x, y int) byte {
		i, j := x/pitch, y/pitch
		above := blend(corner(i, j), corner(i+1, j), x)
		below := blend(corner(i, j+1), corner(i+1, j+1), x)
		height := blend(above, below, y)
		roadY := float64(size.Y/2) + 9*math.Sin(phase+float64(x)/10)
		switch {
		case math.Abs(float64(y)-roadY) < 1:
			return road
		case height > 0.74:
			return wall
		case height < 0.36:
			return mud
		}
		return plain
	})
}
