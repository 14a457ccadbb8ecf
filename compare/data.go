package main

import (
	"bytes"
	"encoding/binary"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/astar/astar"
)

// A course is a grid and the queries to time on it.
type course struct {
	name    string
	grid    *astar.Grid
	queries [][2]astar.Point
	lengths []float64 // published, for Eight
}

func dataPath(name string) string {
	if *dataDir == "" {
		log.Fatal("this section needs a data folder: pass -data or set ASTAR_DATA")
	}
	return filepath.Join(*dataDir, name)
}

// loadSuite takes 30 evenly spaced rows from each scenario file.
func loadSuite(moves astar.Moves) []course {
	var suite []course
	for _, file := range must(filepath.Glob(filepath.Join(dataPath(*mapsDir), "*.map"))) {
		c := course{name: strings.TrimSuffix(filepath.Base(file), ".map")}
		c.grid = must(astar.ReadMap(bytes.NewReader(must(os.ReadFile(file))), moves))
		rows := must(astar.ReadScenarios(bytes.NewReader(must(os.ReadFile(file + ".scen")))))
		for i := 0; i < 30 && len(rows) > 0; i++ {
			row := rows[(2*i+1)*len(rows)/60]
			if row.Length == 0 && row.Start != row.Goal {
				row.Length = math.Inf(1)
			}
			c.queries, c.lengths = append(c.queries, [2]astar.Point{row.Start, row.Goal}), append(c.lengths, row.Length)
		}
		suite = append(suite, c)
	}
	if len(suite) == 0 {
		log.Fatalf("no .map files in %s", dataPath(*mapsDir))
	}
	return suite
}

// roads is a road network with nodes numbered from 0.
type roads struct {
	edges  [][]astar.Edge[int]
	places [][2]float64 // nil if the file has no coordinates
}

// readRows returns the words of each line that does not start with a comment mark.
func readRows(file, comment string) (rows [][]string) {
	for line := range strings.Lines(string(must(os.ReadFile(file)))) {
		if !strings.HasPrefix(line, comment) {
			rows = append(rows, strings.Fields(line))
		}
	}
	return rows
}

func number(word string) float64 { return must(strconv.ParseFloat(word, 64)) }

// loadMETIS reads name.graph and name.xyz. An edge costs its length.
func loadMETIS(name string) roads {
	var r roads
	for _, row := range readRows(name+".xyz", "%") {
		r.places = append(r.places, [2]float64{number(row[0]), number(row[1])})
	}
	r.edges = make([][]astar.Edge[int], len(r.places))
	for from, row := range readRows(name+".graph", "%")[1:] {
		for _, word := range row {
			to := int(number(word)) - 1
			r.edges[from] = append(r.edges[from], astar.Edge[int]{To: to, Cost: r.distance(from, to)})
		}
	}
	return r
}

func (r roads) distance(a, b int) float64 {
	dx, dy := r.places[a][0]-r.places[b][0], r.places[a][1]-r.places[b][1]
	return math.Sqrt(dx*dx + dy*dy)
}

func (r roads) position(n int) (x, y float64) { return r.places[n][0], r.places[n][1] }

// loadDIMACS reads the "a from to cost" lines of a .gr file.
func loadDIMACS(file string, firstNode int) roads {
	var r roads
	for _, row := range readRows(file, "c") {
		if len(row) == 4 && row[0] == "a" {
			from, to := int(number(row[1]))-firstNode, int(number(row[2]))-firstNode
			for len(r.edges) <= max(from, to) {
				r.edges = append(r.edges, nil)
			}
			r.edges[from] = append(r.edges[from], astar.Edge[int]{To: to, Cost: number(row[3])})
		}
	}
	return r
}

func (r roads) network() *astar.Network[int] {
	n := new(astar.Network[int])
	for from, edges := range r.edges {
		if len(edges) == 0 {
			check(n.AddNode(from))
		}
		for _, e := range edges {
			check(n.AddEdge(from, e.To, e.Cost))
		}
	}
	return n
}

func (r roads) randomPairs(count int) [][2]int {
	random, pairs := rand.New(rand.NewPCG(1, 2)), make([][2]int, count)
	for i := range pairs {
		pairs[i] = [2]int{random.IntN(len(r.edges)), random.IntN(len(r.edges))}
	}
	return pairs
}

// rebuilt returns a course on a new grid, whose cells are priced by the old one's.
func (c course) rebuilt(moves astar.Moves, cost func(p astar.Point, old float64) float64) course {
	rows := make([][]float64, c.grid.Bounds().Dy())
	for y := range rows {
		for x := range c.grid.Bounds().Dx() {
			rows[y] = append(rows[y], cost(astar.Pt(x, y), c.grid.Cost(astar.Pt(x, y))))
		}
	}
	c.grid = must(astar.GridFromMatrix(rows, moves, math.Abs))
	return c
}

func unchanged(_ astar.Point, cost float64) float64 { return cost }

// repriced gives the open cells of a course on Eight other costs.
func (c course) repriced(cost func(astar.Point) float64) course {
	return c.rebuilt(astar.Eight, func(p astar.Point, old float64) float64 { return old * cost(p) })
}

// blockRandom gives the same numbers throughout each 16×16 block.
func blockRandom(p astar.Point) *rand.Rand {
	return rand.New(rand.NewPCG(uint64(p.X/16), uint64(p.Y/16)))
}

func (c course) randomOpenCell(random *rand.Rand) astar.Point {
	for size := c.grid.Bounds().Size(); ; {
		if p := astar.Pt(random.IntN(size.X), random.IntN(size.Y)); !math.IsInf(c.grid.Cost(p), 1) {
			return p
		}
	}
}

// loadTerrain reads the maps with woods, swamp and water, and their pairs.
func loadTerrain() (courses []course) {
	for _, file := range must(filepath.Glob(dataPath("terrain/*.map"))) {
		c := course{name: strings.TrimSuffix(filepath.Base(file), ".map")}
		c.grid = must(astar.ReadMapWithCosts(bytes.NewReader(must(os.ReadFile(file))), astar.Eight, map[rune]float64{'T': 1.5, 'S': 2, 'W': water}))
		for _, row := range readRows(strings.TrimSuffix(file, "map")+"pairs", "#") {
			at := func(i int) astar.Point { return astar.Pt(int(number(row[i])), int(number(row[i+1]))) }
			c.queries, c.lengths = append(c.queries, [2]astar.Point{at(0), at(2)}), append(c.lengths, number(row[4]))
		}
		courses = append(courses, c)
	}
	return courses
}

const water = 4

// loadRobot reads an occupancy map by the settings in its YAML file.
func loadRobot(name string) *astar.Grid {
	settings := map[string]string{}
	for _, row := range readRows(dataPath("robot/"+name+".yaml"), "#") {
		if len(row) > 1 {
			settings[row[0]] = row[1]
		}
	}
	img := must(astar.ReadPGM(bytes.NewReader(must(os.ReadFile(dataPath("robot/" + settings["image:"]))))))
	return must(astar.GridFromImage(img, astar.Eight, must(astar.Occupancy(number(settings["free_thresh:"]), settings["negate:"] == "1"))))
}

// loadMoscow reads pairs of int32: the place of each node, and the ends of each edge.
func loadMoscow() roads {
	pairs := func(file string) [][2]int32 {
		data := must(os.ReadFile(dataPath("roads/moscow-roads." + file)))
		values := make([][2]int32, len(data)/8)
		must(binary.Decode(data, binary.LittleEndian, values))
		return values
	}
	var r roads
	for _, p := range pairs("co.bin") {
		r.places = append(r.places, [2]float64{float64(p[0]), float64(p[1])})
	}
	r.edges = make([][]astar.Edge[int], len(r.places))
	for _, e := range pairs("gr.bin") {
		a, b := int(e[0]-1), int(e[1]-1)
		r.edges[a] = append(r.edges[a], astar.Edge[int]{To: b, Cost: r.distance(a, b)})
		r.edges[b] = append(r.edges[b], astar.Edge[int]{To: a, Cost: r.distance(a, b)})
	}
	return r
}

func luxembourg() roads { return loadMETIS(dataPath("roads/luxembourg.osm")) }
func bremen() roads     { return loadDIMACS(dataPath("roads/bremen_time.gr"), 0) }
func rome() roads       { return loadDIMACS(dataPath("roads/rome99.gr"), 1) }
