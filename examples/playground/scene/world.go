package scene

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"path"
	"strings"

	"github.com/astar/astar"

	_ "image/gif"

	_ "image/jpeg"

	_ "image/png"
)

const plain, wall, mud, road = '.', '#', 'm', 'r'

func costOf(letter byte) float64 {
	switch letter {
	case wall:
		return math.Inf(1)
	case mud:
		return 4
	case road:
		return 0.5
	}
	return 1
}

// A world is a map and its ends.
type world struct {
	rows        [][]byte
	start, goal astar.Point
	grid        *astar.Grid // as the unit sees it
}

func worldOf(size astar.Point, letter func(x, y int) byte) world {
	w := world{rows: make([][]byte, size.Y), start: astar.Pt(-1, -1), goal: astar.Pt(-1, -1)}
	for y := range w.rows {
		for x := range size.X {
			w.rows[y] = append(w.rows[y], letter(x, y))
		}
	}
	return w
}

const tutorial = "S..#......\n...#......\n...#..#...\n...#..#...\n......#...\n...#..###.\n...#......\n.........G"

func (s *Scene) generate(kind string) error {
	s.shuffles++
	random := rand.New(rand.NewPCG(s.shuffles, 1))
	switch kind {
	case "maze":
		return s.place(maze(random, astar.Pt(41, 29)))
	case "rooms":
		return s.place(rooms(random, astar.Pt(59, 41), 12))
	case "terrain":
		return s.place(terrain(random, astar.Pt(64, 44), 8))
	case "large":
		return s.place(rooms(random, astar.Pt(512, 512), 32))
	}
	return s.open("tutorial.txt", []byte(tutorial))
}

func maze(random *rand.Rand, size astar.Point) world {
	w := worldOf(size, func(int, int) byte { return wall })
	var carve func(p astar.Point)
	carve = func(p astar.Point) {
		w.rows[p.Y][p.X] = plain
		for _, d := range random.Perm(4) {
			step := [4]astar.Point{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}}[d]
			if next := p.Add(step.Mul(2)); next.In(image.Rectangle{Max: size}) && w.rows[next.Y][next.X] == wall {
				w.rows[p.Y+step.Y][p.X+step.X] = plain
				carve(next)
			}
		}
	}
	carve(astar.Point{})
	return w
}

func rooms(random *rand.Rand, size astar.Point, pitch int) world {
	const door = 3
	seed := random.Uint64()
	return worldOf(size, func(x, y int) byte {
		at := rand.New(rand.NewPCG(seed, uint64(x/pitch*1000+y/pitch))).IntN(pitch - door)
		along := min(x%pitch, y%pitch)
		if max(x%pitch, y%pitch) == pitch-1 && (along < at || along >= at+door) {
			return wall
		}
		return plain
	})
}

// terrain blends random heights into hills and marsh, and lays a road across.
func terrain(random *rand.Rand, size astar.Point, pitch int) world {
	seed, phase := random.Uint64(), 6*random.Float64()
	height := func(x, y int) float64 { return rand.New(rand.NewPCG(seed, uint64(x*1000+y))).Float64() }
	blend := func(a, b float64, at int) float64 { return a + (b-a)*float64(at%pitch)/float64(pitch) }
	return worldOf(size, func(x, y int) byte {
		i, j := x/pitch, y/pitch
		switch h := blend(blend(height(i, j), height(i+1, j), x), blend(height(i, j+1), height(i+1, j+1), x), y); {
		case math.Abs(float64(y-size.Y/2)-9*math.Sin(phase+float64(x)/10)) < 1:
			return road
		case h > 0.74:
			return wall
		case h < 0.36:
			return mud
		}
		return plain
	})
}

// mostCells keeps a map within what a page can search at once.
const mostCells = 1 << 22

// open reads a drawing, a .map or an image.
func (s *Scene) open(name string, file []byte) (err error) {
	var grid *astar.Grid
	var img image.Image
	start, goal := astar.Pt(-1, -1), astar.Pt(-1, -1)
	switch strings.ToLower(path.Ext(name)) {
	case ".map":
		grid, err = astar.ReadMap(bytes.NewReader(file), astar.Four)
	case ".pgm":
		img, err = astar.ReadPGM(bytes.NewReader(file))
	case ".png", ".jpg", ".jpeg", ".gif":
		img, err = decodeImage(file)
	default:
		moves, _ := movesNamed(s.settings.Moves)
		grid, start, goal, err = astar.ParseGrid(string(file), moves)
	}
	if err == nil && grid == nil {
		grid, err = astar.GridFromImage(img, astar.Four, nil)
	}
	if err == nil {
		err = checkSize(grid.Bounds().Dx(), grid.Bounds().Dy())
	}
	if err == nil {
		w := worldOf(grid.Bounds().Size(), func(x, y int) byte {
			if math.IsInf(grid.Cost(astar.Pt(x, y)), 1) {
				return wall
			}
			return plain
		})
		w.start, w.goal = start, goal
		err = s.place(w)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func checkSize(width, height int) error {
	const longestSide = 8192 // of a canvas
	if max(width, height) > longestSide || width*height > mostCells {
		return fmt.Errorf("%d×%d is too large for this page; the most is %d cells, and %d along a side", width, height, mostCells, longestSide)
	}
	return nil
}

func decodeImage(file []byte) (image.Image, error) {
	header, _, err := image.DecodeConfig(bytes.NewReader(file))
	if err = cmp.Or(err, checkSize(header.Width, header.Height)); err != nil {
		return nil, err
	}
	img, _, err := image.Decode(bytes.NewReader(file))
	return img, err
}

// place adopts a new map. Ends that it lacks go far apart, near opposite corners
// of the region at its centre.
func (s *Scene) place(w world) error {
	grid, err := astar.GridFromMatrix(w.rows, astar.Four, costOf)
	if err != nil {
		return err
	}
	centre, open := grid.Nearest(grid.Bounds().Max.Div(2))
	if !open {
		return errors.New("the map is all walls")
	}
	toward := func(corner astar.Point) astar.Point {
		way, _ := (&astar.Searcher[astar.Point]{Graph: grid, Closest: true}).Search(context.Background(), centre, corner)
		return way.Nodes[len(way.Nodes)-1]
	}
	margin := grid.Bounds().Max.Div(16)
	if w.start.X < 0 {
		w.start = toward(margin)
	}
	if w.goal.X < 0 {
		w.goal = toward(grid.Bounds().Max.Sub(margin))
	}
	return s.adopt(w, s.settings)
}
