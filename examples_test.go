package astar_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"log"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/astar/astar"
)

func Example() {
	grid, start, goal, _ := astar.ParseGrid(`
		S . . # . . . . . .
		. . . # . . . . . .
		. . . # . . # . . .
		. . . # . . # . . .
		. . . . . . # . . .
		. . . # . . # # # .
		. . . # . . . . . .
		. . . . . . . . . G`, astar.Four)

	path, err := astar.Search(grid, start, goal, astar.Manhattan)
	fmt.Print(grid.Draw(path.Nodes))
	fmt.Println(path.Cost, len(path.Nodes), err)
	// Output:
	// S * * # . . . . . .
	// . . * # . . . . . .
	// . . * # . . # . . .
	// . . * # . . # . . .
	// . . * * * * # . . .
	// . . . # . * # # # .
	// . . . # . * * * * *
	// . . . . . . . . . G
	// 16 17 <nil>
}

func ExampleSearch_openGrid() {
	grid, _ := astar.NewGrid(3, 3, astar.Four)
	path, _ := astar.Search(grid, astar.Pt(0, 0), astar.Pt(2, 2), nil)
	fmt.Println(path.Nodes, path.Cost)
	// Output: [(0,0) (1,0) (2,0) (2,1) (2,2)] 4
}

func ExampleSearch_weightedGrid() {
	grid, _ := astar.NewGrid(5, 2, astar.Four)
	for x := range 5 {
		grid.SetCost(astar.Pt(x, 1), 0.1) // a road
	}
	// The grid scales Manhattan down, so it does not overlook the road.
	path, _ := astar.Search(grid, astar.Pt(0, 0), astar.Pt(4, 0), astar.Manhattan)
	fmt.Print(grid.Draw(path.Nodes))
	fmt.Println(path.Cost)
	// Output:
	// S . . . G
	// * * * * *
	// 1.5
}

func ExampleGraphFunc() {
	// Reach 100 from 1, by adding one or doubling.
	moves := astar.GraphFunc[int](func(dst []astar.Edge[int], n int) []astar.Edge[int] {
		return append(dst, astar.Edge[int]{To: n + 1, Cost: 1}, astar.Edge[int]{To: 2 * n, Cost: 1})
	})
	path, err := astar.Search(moves, 1, 100, nil)
	fmt.Println(path.Nodes, path.Cost, err)
	// Output: [1 2 3 6 12 24 25 50 100] 8 <nil>
}

func ExampleChoices() {
	actions := []string{"add one", "double"}
	moves := astar.GraphFunc[int](func(dst []astar.Edge[int], n int) []astar.Edge[int] {
		return append(dst, astar.Edge[int]{To: n + 1, Cost: 1}, astar.Edge[int]{To: 2 * n, Cost: 1})
	})
	path, _ := astar.Search(moves, 3, 14, nil)
	choices, _ := astar.Choices(moves, path.Nodes)
	for step, choice := range choices {
		fmt.Println(actions[choice], "to get", path.Nodes[step+1])
	}
	// Output:
	// double to get 6
	// add one to get 7
	// double to get 14
}

func ExampleUndirected() {
	// Sort a stack of pancakes by flipping its top. A second flip undoes the first.
	type stack [8]byte
	flips := astar.GraphFunc[stack](func(dst []astar.Edge[stack], from stack) []astar.Edge[stack] {
		for count := 2; count <= len(from); count++ {
			to := from
			slices.Reverse(to[:count])
			dst = append(dst, astar.Edge[stack]{To: to, Cost: 1})
		}
		return dst
	})
	start, sorted := stack{3, 7, 5, 1, 8, 2, 6, 4}, stack{1, 2, 3, 4, 5, 6, 7, 8}
	oneEnd, _ := astar.Search(flips, start, sorted, nil)
	bothEnds, _ := astar.Search(astar.Undirected(flips), start, sorted, nil)
	fmt.Println(oneEnd.Cost, bothEnds.Cost, bothEnds.Expanded < oneEnd.Expanded/10)
	// Output: 8 8 true
}

// The ferry leaves on the hour and takes a minute. At five past, it is quicker to walk.
func ExampleTimedFunc_Choices() {
	actions := []string{"ferry", "walk"}
	crossing := astar.TimedFunc[string](func(dst []astar.Edge[string], _ string, now float64) []astar.Edge[string] {
		wait := math.Ceil(now/60)*60 - now
		return append(dst, astar.Edge[string]{To: "island", Cost: wait + 1}, astar.Edge[string]{To: "island", Cost: 10})
	})
	for _, departure := range []float64{0, 5} {
		choices, _ := crossing.Choices([]string{"harbour", "island"}, departure)
		fmt.Println(departure, actions[choices[0]])
	}
	// Output:
	// 0 ferry
	// 5 walk
}

func ExampleTimedFunc() {
	// The bridge takes 50 minutes. The ferry takes 15, and leaves on the hour.
	crossings := astar.TimedFunc[string](func(dst []astar.Edge[string], from string, minute float64) []astar.Edge[string] {
		if from != "quay" {
			return append(dst, astar.Edge[string]{To: "island"})
		}
		wait := math.Ceil(minute/60)*60 - minute
		return append(dst, astar.Edge[string]{To: "bridge", Cost: 50}, astar.Edge[string]{To: "ferry", Cost: wait + 15})
	})
	s := astar.Searcher[string]{Graph: crossings}
	for _, setOut := range []float64{10, 40} {
		q := astar.Query[string]{Starts: []string{"quay"}, StartCosts: []float64{setOut}, Goals: []string{"island"}}
		path, _ := s.Find(context.Background(), q)
		fmt.Println(path.Nodes, "arrives at minute", path.Cost)
	}
	// Output:
	// [quay bridge island] arrives at minute 60
	// [quay ferry island] arrives at minute 75
}

func ExampleSearcher_Nearest() {
	grid, start, _, _ := astar.ParseGrid("S#...\n.#...\n....G", astar.Four)
	wells := []astar.Point{astar.Pt(2, 0), astar.Pt(4, 1), astar.Pt(2, 2)}
	s := astar.Searcher[astar.Point]{Graph: grid}
	for path, err := range s.Nearest(context.Background(), astar.Query[astar.Point]{Starts: []astar.Point{start}, Goals: wells}) {
		if err != nil || path.Cost > 6 {
			break
		}
		fmt.Println(path.Nodes[len(path.Nodes)-1], path.Cost)
	}
	// Output:
	// (2,2) 4
	// (2,0) 6
}

func ExampleSearch_stringNodes() {
	fares := map[string][]astar.Edge[string]{
		"Oslo":       {{To: "Rome", Cost: 240}, {To: "Copenhagen", Cost: 60}},
		"Copenhagen": {{To: "Rome", Cost: 130}, {To: "Munich", Cost: 70}},
		"Munich":     {{To: "Rome", Cost: 45}},
	}
	flights := astar.GraphFunc[string](func(dst []astar.Edge[string], from string) []astar.Edge[string] {
		return append(dst, fares[from]...)
	})
	path, _ := astar.Search(flights, "Oslo", "Rome", nil)
	fmt.Println(path.Nodes, path.Cost)

	_, err := astar.Search(flights, "Rome", "Oslo", nil)
	fmt.Println(errors.Is(err, astar.ErrNoPath))
	// Output:
	// [Oslo Copenhagen Munich Rome] 175
	// true
}

func ExampleSearch_eightPuzzle() {
	// A board is its nine tiles, row by row, with 0 for the gap.
	cell := func(i int) astar.Point { return astar.Pt(i%3, i/3) }
	slides := astar.GraphFunc[string](func(dst []astar.Edge[string], board string) []astar.Edge[string] {
		gap := strings.IndexByte(board, '0')
		for i := range board {
			if astar.Manhattan.Estimate(cell(i), cell(gap)) == 1 {
				next := []byte(board)
				next[gap], next[i] = next[i], '0'
				dst = append(dst, astar.Edge[string]{To: string(next), Cost: 1})
			}
		}
		return dst
	})
	displacement := astar.HeuristicFunc[string](func(board, goal string) (sum float64) {
		for i, tile := range board {
			if tile != '0' {
				sum += astar.Manhattan.Estimate(cell(i), cell(strings.IndexRune(goal, tile)))
			}
		}
		return sum
	})

	path, _ := astar.Search(slides, "867254301", "123456780", displacement)
	fmt.Println(path.Cost, "moves")
	path, err := astar.Search(slides, "213456780", "123456780", displacement)
	fmt.Println(err, "after", path.Expanded, "boards")
	// Output:
	// 31 moves
	// astar: no path after 181440 boards
}

// Errors name the cell or the setting at fault. Match them with errors.Is.
func Example_errors() {
	grid, start, goal, _ := astar.ParseGrid("S . . # G", astar.Four)
	s := astar.Searcher[astar.Point]{Graph: grid}
	for _, to := range []astar.Point{goal, astar.Pt(3, 0), astar.Pt(9, 0)} {
		switch _, err := s.Search(context.Background(), start, to); {
		case errors.Is(err, astar.ErrNoPath):
			fmt.Println(to, "is cut off")
		case errors.Is(err, astar.ErrBlocked):
			fmt.Println(to, "is a wall")
		case errors.Is(err, astar.ErrOutOfBounds):
			fmt.Println(to, "is outside", grid.Bounds())
		}
	}
	if err := grid.SetCost(start, -1); errors.Is(err, astar.ErrInvalidCost) {
		fmt.Println(err)
	}
	// Output:
	// (4,0) is cut off
	// (3,0) is a wall
	// (9,0) is outside (0,0)-(5,1)
	// astar: invalid cost: cell (0,0) costs -1
}

// Every metric finds a shortest path. The nearer it is to the true cost, the less is searched.
func ExampleMetric() {
	grid, _ := astar.NewGrid(40, 40, astar.Eight)
	for _, metric := range []astar.Metric{astar.Zero, astar.Chebyshev, astar.Manhattan, astar.Euclidean, astar.Octile} {
		s := astar.Searcher[astar.Point]{Graph: grid, Heuristic: metric, Plain: true}
		path, _ := s.Search(context.Background(), astar.Pt(5, 10), astar.Pt(35, 25))
		fmt.Printf("%-9s cost %.2f, %d expanded\n", metric.String(), path.Cost, path.Expanded)
	}
	// Output:
	// Zero      cost 36.21, 1443 expanded
	// Chebyshev cost 36.21, 460 expanded
	// Manhattan cost 36.21, 441 expanded
	// Euclidean cost 36.21, 304 expanded
	// Octile    cost 36.21, 30 expanded
}

// The move rule says whether a diagonal step may pass a wall.
func ExampleMoves() {
	for _, moves := range []astar.Moves{astar.Four, astar.Eight, astar.EightCutCorners, astar.EightSqueeze, astar.EightSqueeze | astar.UnitDiagonals} {
		grid, start, goal, _ := astar.ParseGrid(`
			S . # G
			. # . .
			. . . .`, moves)
		path, _ := astar.Search(grid, start, goal, nil)
		fmt.Printf("%.2f %s\n", path.Cost, moves.String())
	}
	// Output:
	// 7.00 Four
	// 6.41 Eight
	// 5.24 EightCutCorners
	// 3.83 EightSqueeze
	// 3.00 EightSqueeze|UnitDiagonals
}

// The layout says which hexagons touch (1,1).
func ExampleMoves_hexagons() {
	for _, layout := range []astar.Moves{astar.HexOddRows, astar.HexEvenRows, astar.HexOddColumns, astar.HexEvenColumns} {
		grid, _ := astar.NewGrid(3, 3, layout)
		fmt.Print(layout, ":")
		for _, edge := range grid.AppendEdges(nil, astar.Pt(1, 1)) {
			fmt.Print(" ", edge.To)
		}
		fmt.Println()
	}
	// Output:
	// HexOddRows: (2,1) (1,2) (0,1) (1,0) (2,2) (2,0)
	// HexEvenRows: (2,1) (1,2) (0,1) (1,0) (0,2) (0,0)
	// HexOddColumns: (2,1) (1,2) (0,1) (1,0) (2,2) (0,2)
	// HexEvenColumns: (2,1) (1,2) (0,1) (1,0) (0,0) (2,0)
}

// Graphs and heuristics are interfaces, so one can wrap another. This graph is a grid
// on which a step downward costs double, and its heuristic is the grid's.
func ExampleGraph_wrapper() {
	grid, start, goal, _ := astar.ParseGrid("S . .\n. . G", astar.Four)
	var graph astar.Graph[astar.Point] = astar.GraphFunc[astar.Point](func(dst []astar.Edge[astar.Point], from astar.Point) []astar.Edge[astar.Point] {
		first := len(dst)
		dst = grid.AppendEdges(dst, from)
		for i := first; i < len(dst); i++ {
			if dst[i].To.Y > from.Y {
				dst[i].Cost *= 2
			}
		}
		return dst
	})
	var heuristic astar.Heuristic[astar.Point] = grid
	path, _ := astar.Search(graph, start, goal, heuristic)
	fmt.Println("estimate", heuristic.Estimate(start, goal), "cost", path.Cost)
	// Output:
	// estimate 3 cost 4
}

// The function types have methods, by which they serve as a Graph or a Heuristic.
func ExampleGraphFunc_AppendEdges() {
	count := astar.GraphFunc[int](func(dst []astar.Edge[int], n int) []astar.Edge[int] {
		return append(dst, astar.Edge[int]{To: n + 1, Cost: 1})
	})
	tiring := astar.TimedFunc[int](func(dst []astar.Edge[int], n int, elapsed float64) []astar.Edge[int] {
		return append(dst, astar.Edge[int]{To: n + 1, Cost: 1 + elapsed})
	})
	gap := astar.HeuristicFunc[int](func(n, goal int) float64 { return float64(goal - n) })
	fmt.Println(count.AppendEdges(nil, 5), tiring.AppendEdges(nil, 5), gap.Estimate(5, 8))
	// Output:
	// [{6 1}] [{6 1}] 3
}

// A graph that can also list the edges into a node is searched from both ends, and can have a flow field.
func ExampleReversible() {
	var graph astar.Reversible[int] = doubling{}
	s := astar.Searcher[int]{Graph: graph, MaxNodes: 10_000}
	path, _ := s.Search(context.Background(), 1, 1_000_000)
	fmt.Println(path.Cost, "steps")

	s.Plain = true // from the start alone
	_, err := s.Search(context.Background(), 1, 1_000_000)
	fmt.Println("too many nodes:", errors.Is(err, astar.ErrLimit))
	// Output:
	// 25 steps
	// too many nodes: true
}

// doubling leads from each positive number to the next, and to its double.
type doubling struct{}

func (doubling) AppendEdges(dst []astar.Edge[int], from int) []astar.Edge[int] {
	return append(dst, astar.Edge[int]{To: from + 1, Cost: 1}, astar.Edge[int]{To: 2 * from, Cost: 1})
}

func (doubling) AppendIncoming(dst []astar.Edge[int], to int) []astar.Edge[int] {
	if to > 1 {
		dst = append(dst, astar.Edge[int]{To: to - 1, Cost: 1})
	}
	if to%2 == 0 {
		dst = append(dst, astar.Edge[int]{To: to / 2, Cost: 1})
	}
	return dst
}

// A search that is spread over frames ends if its grid is edited. One on a clone goes on.
func ExampleGrid_Clone() {
	level, _ := astar.NewGrid(50, 50, astar.Four)
	for _, grid := range []*astar.Grid{level, level.Clone()} {
		s := astar.Searcher[astar.Point]{Graph: grid}
		s.Begin(astar.Query[astar.Point]{Starts: []astar.Point{astar.Pt(0, 0)}, Goals: []astar.Point{astar.Pt(49, 49)}})
		level.SetCost(astar.Pt(9, 9), level.Cost(astar.Pt(9, 9))+1)
		path, _, err := s.Resume(context.Background(), 100_000)
		fmt.Println("changed:", errors.Is(err, astar.ErrChanged), "cost:", path.Cost)
	}
	// Output:
	// changed: true cost: 0
	// changed: false cost: 98
}

func ExampleNetwork_Nodes() {
	var roads astar.Network[string]
	roads.AddTwoWay("Mill", "Farm", 4)
	roads.AddNode("Island")
	fmt.Println(roads.NodeCount(), "nodes and", roads.EdgeCount(), "edges:", slices.Collect(roads.Nodes()))
	// Output:
	// 3 nodes and 2 edges: [Mill Farm Island]
}

// Each call that may take long can report its progress.
func Example_progress() {
	ctx := context.Background()
	bar := func(name string) func(done, total int) {
		return func(done, total int) {
			if done == total {
				fmt.Println(name, "100%")
			}
		}
	}
	var roads astar.Network[string]
	roads.AddTwoWay("Depot", "Mill", 3)
	roads.AddTwoWay("Mill", "Farm", 4)
	roads.Landmarks(ctx, astar.LandmarkOptions{Count: 2, Progress: bar("landmarks")})
	roads.Prepare(ctx, astar.PrepareOptions{Progress: bar("hierarchy")})
	s := astar.Searcher[string]{Graph: &roads}
	s.Fleet(ctx, []string{"Depot", "Mill"}, []string{"Mill", "Farm"}, astar.FleetOptions{Progress: bar("fleet")})
	// Output:
	// landmarks 100%
	// hierarchy 100%
	// fleet 100%
}

// An isochrone is all that lies within some travel time.
func ExampleSearcher_Field_isochrone() {
	var roads astar.Network[string]
	roads.AddTwoWay("Station", "Mill", 3)
	roads.AddTwoWay("Mill", "Farm", 4)
	roads.AddTwoWay("Farm", "Coast", 9)
	s := astar.Searcher[string]{Graph: &roads}
	within, _ := s.Field(context.Background(), astar.FieldQuery[string]{Origins: []string{"Station"}, MaxCost: 10})
	for place, minutes := range within.All() {
		fmt.Println(place, minutes)
	}
	// Until stops the search once it has covered some nodes.
	near, _ := s.Field(context.Background(), astar.FieldQuery[string]{Origins: []string{"Station"}, Until: []string{"Mill"}})
	fmt.Println(near.Cost("Mill"), near.Cost("Coast"))
	// Output:
	// Station 0
	// Mill 3
	// Farm 7
	// 3 +Inf
}

func ExampleSearcher_AllCheapest() {
	grid, start, goal, _ := astar.ParseGrid("S . .\n. . G", astar.Four)
	s := astar.Searcher[astar.Point]{Graph: grid}
	set, _ := s.AllCheapest(context.Background(), start, goal)
	for path := range set.All() {
		fmt.Println(path.Nodes)
	}
	// Output:
	// [(0,0) (1,0) (2,0) (2,1)]
	// [(0,0) (1,0) (1,1) (2,1)]
	// [(0,0) (0,1) (1,1) (2,1)]
}

// A node that is still open gets a lower g when a cheaper way to it turns up.
func ExampleStep_improved() {
	var roads astar.Network[string]
	roads.AddEdge("Home", "Work", 10)
	roads.AddEdge("Home", "Park", 2)
	roads.AddEdge("Park", "Work", 3)
	s := astar.Searcher[string]{Graph: &roads, Trace: func(step astar.Step[string]) {
		for _, n := range step.Opened {
			fmt.Println(step.Node, "opens", n.Node, "at", n.G)
		}
		for _, n := range step.Improved {
			fmt.Println(step.Node, "improves", n.Node, "to", n.G)
		}
	}}
	s.Search(context.Background(), "Home", "Work")
	// Output:
	// Home opens Work at 10
	// Home opens Park at 2
	// Park improves Work to 5
}

func ExampleGridFromMatrix() {
	maze := [][]int{
		{0, 0, 0, 0},
		{1, 1, 0, 1},
		{0, 0, 0, 0},
		{0, 1, 1, 0},
		{0, 0, 0, 0},
	}
	grid, _ := astar.GridFromMatrix(maze, astar.Four, func(wall int) float64 {
		if wall == 1 {
			return math.Inf(1)
		}
		return 1
	})
	path, _ := astar.Search(grid, astar.Pt(0, 0), astar.Pt(3, 4), nil)
	fmt.Println(path.Nodes, path.Cost)
	// Output: [(0,0) (1,0) (2,0) (2,1) (2,2) (3,2) (3,3) (3,4)] 7
}

func ExampleReadMap() {
	grid, _ := astar.ReadMap(strings.NewReader("type octile\nheight 2\nwidth 3\nmap\n.T.\n...\n"), astar.Eight)
	rows, _ := astar.ReadScenarios(strings.NewReader("version 1\n0 glade.map 3 2 0 0 2 0 4.00\n"))
	for _, row := range rows {
		path, _ := astar.Search(grid, row.Start, row.Goal, nil)
		fmt.Printf("%s (%d×%d), bucket %d: found %v, published %v\n", row.Map, row.Width, row.Height, row.Bucket, path.Cost, row.Length)
	}
	// Output: glade.map (3×2), bucket 0: found 4, published 4
}

func ExampleMetricOver() {
	type stone struct{ x, y float32 }
	stones := []stone{{0, 0}, {3, 4}, {4, -2}, {6, 0}}
	distance := astar.MetricOver(astar.Euclidean, func(s stone) (x, y float32) { return s.x, s.y })
	hops := astar.GraphFunc[stone](func(dst []astar.Edge[stone], from stone) []astar.Edge[stone] {
		for _, to := range stones {
			if d := distance.Estimate(from, to); d <= 5 {
				dst = append(dst, astar.Edge[stone]{To: to, Cost: d})
			}
		}
		return dst
	})
	path, _ := astar.Search(hops, stones[0], stones[3], distance)
	fmt.Printf("%v %.2f\n", path.Nodes, path.Cost)
	// Output: [{0 0} {4 -2} {6 0}] 7.30
}

// A building is a stack of floor plans. A step up or down needs stairs at both ends.
func ExampleMetricOver3_floorsAndStairs() {
	floors := [][]string{
		{"...#.", ".#.#.", "..^#^"},
		{".....", ".###.", "..^#^"},
	}
	type place struct{ x, y, floor int }
	tile := func(p place) byte {
		if p.floor < 0 || p.floor >= len(floors) || p.y < 0 || p.y >= 3 || p.x < 0 || p.x >= 5 {
			return '#'
		}
		return floors[p.floor][p.y][p.x]
	}
	const storey = 3 // the height of a floor, and so the cost of a flight of stairs
	building := astar.GraphFunc[place](func(dst []astar.Edge[place], p place) []astar.Edge[place] {
		for _, to := range []place{{p.x + 1, p.y, p.floor}, {p.x - 1, p.y, p.floor}, {p.x, p.y + 1, p.floor}, {p.x, p.y - 1, p.floor}} {
			if tile(to) != '#' {
				dst = append(dst, astar.Edge[place]{To: to, Cost: 1})
			}
		}
		for _, to := range []place{{p.x, p.y, p.floor + 1}, {p.x, p.y, p.floor - 1}} {
			if tile(p) == '^' && tile(to) == '^' {
				dst = append(dst, astar.Edge[place]{To: to, Cost: storey})
			}
		}
		return dst
	})
	distance := astar.MetricOver3(astar.Manhattan, func(p place) (x, y, z int) { return p.x, p.y, storey * p.floor })

	path, err := astar.Search(building, place{0, 0, 0}, place{4, 0, 0}, distance)
	fmt.Println(path.Cost, err)
	for i, to := range path.Nodes[1:] {
		if from := path.Nodes[i]; from.floor != to.floor {
			fmt.Println("stairs from", from, "to", to)
		}
	}
	// Output:
	// 22 <nil>
	// stairs from {2 2 0} to {2 2 1}
	// stairs from {4 2 1} to {4 2 0}
}

// A world with no edges is made a chunk at a time, as the search first looks at each.
// As it is Undirected, a goal that is walled in gives ErrNoPath. Otherwise the search
// would spread until MaxNodes stopped it.
func ExampleUndirected_endlessChunks() {
	const shift = 4 // chunks of 16×16; unlike / and %, >> and & suit negative coordinates
	type chunk [1 << shift][1 << shift]bool
	chunks := map[astar.Point]*chunk{}
	wall := func(p astar.Point) *bool {
		key := astar.Pt(p.X>>shift, p.Y>>shift)
		c := chunks[key]
		if c == nil {
			// The seed is the chunk's place, so the world is the same in any order of visits.
			random := rand.New(rand.NewPCG(uint64(key.X), uint64(key.Y)))
			c = new(chunk)
			for range 40 {
				c[random.Uint64()%16][random.Uint64()%16] = true
			}
			chunks[key] = c
		}
		return &c[p.Y&(1<<shift-1)][p.X&(1<<shift-1)]
	}
	steps := []astar.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}}
	world := astar.GraphFunc[astar.Point](func(dst []astar.Edge[astar.Point], from astar.Point) []astar.Edge[astar.Point] {
		for _, step := range steps {
			// A wall has no way in, so in an undirected graph it has no way out.
			if to := from.Add(step); !*wall(from) && !*wall(to) {
				dst = append(dst, astar.Edge[astar.Point]{To: to, Cost: 1})
			}
		}
		return dst
	})
	s := astar.Searcher[astar.Point]{Graph: astar.Undirected(world), Heuristic: astar.Manhattan, MaxNodes: 100_000}
	start := astar.Pt(-40, -3)
	goal := astar.Pt(61, 25)
	path, err := s.Search(context.Background(), start, goal)
	fmt.Println(path.Cost, err)

	for _, step := range steps {
		*wall(goal.Add(step)) = true
	}
	_, err = s.Search(context.Background(), start, goal)
	fmt.Println(err)
	// Output:
	// 129 <nil>
	// astar: no path
}

// A unit has 4 movement points a turn, and loses those that it cannot spend. The cost so
// far says how many are left, so the node need be no more than the place.
func ExampleTimedFunc_movementPoints() {
	const pointsPerTurn = 4
	// By the hills is cheaper on paper, but a point is lost on each.
	wall := math.Inf(1)
	grid, _ := astar.GridFromMatrix([][]float64{
		{1, 3, 3, 3, 3, 3, 3, 1},
		{2, wall, wall, wall, wall, wall, wall, 1},
		{1, wall, wall, wall, wall, wall, wall, 1},
		{1, 2, 2, 2, 2, 2, 2, 1},
	}, astar.Four, func(cost float64) float64 { return cost })
	turns := astar.TimedFunc[astar.Point](func(dst []astar.Edge[astar.Point], from astar.Point, spent float64) []astar.Edge[astar.Point] {
		left := pointsPerTurn - math.Mod(spent, pointsPerTurn)
		first := len(dst)
		dst = grid.AppendEdges(dst, from)
		for i := first; i < len(dst); i++ {
			if dst[i].Cost > pointsPerTurn {
				dst[i].Cost = math.Inf(1)
			} else if dst[i].Cost > left {
				dst[i].Cost += left // wait for the next turn
			}
		}
		return dst
	})
	path, err := astar.Search(turns, astar.Pt(0, 0), astar.Pt(7, 0), grid)
	fmt.Println(path.Nodes)
	fmt.Println(math.Ceil(path.Cost/pointsPerTurn), "turns", err)
	// Output:
	// [(0,0) (0,1) (0,2) (0,3) (1,3) (2,3) (3,3) (4,3) (5,3) (6,3) (7,3) (7,2) (7,1) (7,0)]
	// 5 turns <nil>
}

func ExampleDense() {
	// From 1 to 100, by adding one or doubling.
	moves := astar.GraphFunc[int](func(dst []astar.Edge[int], n int) []astar.Edge[int] {
		for _, to := range []int{n + 1, 2 * n} {
			if to <= 100 {
				dst = append(dst, astar.Edge[int]{To: to, Cost: 1})
			}
		}
		return dst
	})
	path, _ := astar.Search(astar.Dense(moves, 101, func(n int) int { return n }), 1, 100, nil)
	fmt.Println(path.Nodes)
	// Output: [1 2 3 6 12 24 25 50 100]
}

func ExampleHeap() {
	chores := []string{"sweep", "cook", "shop"}
	var due astar.Heap[int]
	for i, hour := range []int{15, 18, 16} {
		due.Push(i, hour)
	}
	due.DecreaseKey(1, 12)
	due.Remove(0)
	if i, hour, ok := due.Peek(); ok {
		fmt.Println("first", chores[i], "at", hour, "and sweep is on the list:", due.Contains(0))
	}
	for due.Len() > 0 {
		i, hour, _ := due.Pop()
		fmt.Println(hour, chores[i])
	}
	due.Clear() // to use its memory again
	// Output:
	// first cook at 12 and sweep is on the list: false
	// 12 cook
	// 16 shop
}

func ExampleSearcher_limits() {
	grid, _ := astar.NewGrid(100, 1, astar.Four)
	s := astar.Searcher[astar.Point]{Graph: grid, MaxCost: 30, MaxExpanded: 5000}
	ctx, cancel := context.WithCancel(context.Background())

	path, err := s.Search(ctx, astar.Pt(0, 0), astar.Pt(30, 0))
	fmt.Println(path.Cost, err)
	_, err = s.Search(ctx, astar.Pt(0, 0), astar.Pt(31, 0))
	fmt.Println(err)
	cancel()
	_, err = s.Search(ctx, astar.Pt(0, 0), astar.Pt(30, 0))
	fmt.Println(err)
	// Output:
	// 30 <nil>
	// astar: limit reached: MaxCost is 30
	// context canceled
}

func ExampleSearcher_closest() {
	grid, start, goal, _ := astar.ParseGrid("S . . # G", astar.Four)
	s := astar.Searcher[astar.Point]{Graph: grid, Closest: true}
	path, err := s.Search(context.Background(), start, goal)
	fmt.Println(path.Nodes, err)
	// Output: [(0,0) (1,0) (2,0)] astar: no path
}

func ExampleSearcher_weight() {
	grid, _ := astar.NewGrid(50, 50, astar.Four)
	for y := range 50 {
		grid.SetCost(astar.Pt(40, y), 1.5) // a stream that every path must ford
	}
	for _, weight := range []float64{1, 2} {
		s := astar.Searcher[astar.Point]{Graph: grid, Weight: weight, Plain: true}
		path, _ := s.Search(context.Background(), astar.Pt(0, 0), astar.Pt(49, 49))
		fmt.Println("cost", path.Cost, "after", path.Expanded, "expansions")
	}
	// Output:
	// cost 98.5 after 2009 expansions
	// cost 98.5 after 98 expansions
}

func ExampleSearcher_coarse() {
	random := rand.New(rand.NewPCG(1, 2))
	costs := make([][]uint64, 600)
	for y := range costs {
		for range 600 {
			costs[y] = append(costs[y], 2+random.Uint64()%4)
		}
	}
	land, _ := astar.GridFromMatrix(costs, astar.Eight, func(cost uint64) float64 { return float64(cost) })
	exact, _ := astar.Search(land, astar.Pt(0, 100), astar.Pt(599, 400), nil)

	s := astar.Searcher[astar.Point]{Graph: land, Coarse: true}
	path, _ := s.Search(context.Background(), astar.Pt(0, 100), astar.Pt(599, 400))
	fmt.Println("within 5%:", path.Cost < 1.05*exact.Cost)
	fmt.Println("under a third of the work:", 3*path.Expanded < exact.Expanded)
	// Output:
	// within 5%: true
	// under a third of the work: true
}

func ExampleSearcher_trace() {
	grid, _ := astar.NewGrid(10, 8, astar.Four)
	s := astar.Searcher[astar.Point]{Graph: grid, Heuristic: astar.Manhattan, MaxExpanded: 2}
	s.Trace = func(step astar.Step[astar.Point]) {
		fmt.Printf("expand %v g=%v h=%v f=%v\n", step.Node, step.G, step.H, step.F)
		for _, n := range step.Opened {
			fmt.Printf("  open %v g=%v h=%v f=%v\n", n.Node, n.G, n.H, n.F)
		}
	}
	s.Search(context.Background(), astar.Pt(0, 0), astar.Pt(9, 7))
	// Output:
	// expand (0,0) g=0 h=16 f=16
	//   open (1,0) g=1 h=15 f=16
	//   open (0,1) g=1 h=15 f=16
	// expand (0,1) g=1 h=15 f=16
	//   open (1,1) g=2 h=14 f=16
	//   open (0,2) g=2 h=14 f=16
}

func ExampleSearcher_Find_nearestOfMany() {
	grid, _ := astar.NewGrid(20, 20, astar.Four)
	s := astar.Searcher[astar.Point]{Graph: grid}
	path, _ := s.Find(context.Background(), astar.Query[astar.Point]{
		Starts: []astar.Point{astar.Pt(0, 0), astar.Pt(10, 10)}, // workers
		Goals:  []astar.Point{astar.Pt(9, 0), astar.Pt(10, 13)}, // mines
	})
	fmt.Println(path.Nodes)
	// Output: [(10,10) (10,11) (10,12) (10,13)]
}

func ExampleSearcher_Find_withinRange() {
	grid, _ := astar.NewGrid(20, 20, astar.Four)
	shortOf := func(p astar.Point) float64 { return max(grid.Estimate(p, astar.Pt(8, 0))-5, 0) }
	s := astar.Searcher[astar.Point]{Graph: grid}
	path, _ := s.Find(context.Background(), astar.Query[astar.Point]{
		Starts:   []astar.Point{astar.Pt(0, 0)},
		IsGoal:   func(p astar.Point) bool { return shortOf(p) == 0 },
		Estimate: shortOf,
	})
	fmt.Println(path.Nodes)
	// Output: [(0,0) (1,0) (2,0) (3,0)]
}

func ExampleSearcher_Resume() {
	grid, _ := astar.NewGrid(250, 1, astar.Four)
	s := astar.Searcher[astar.Point]{Graph: grid, Plain: true}
	s.Begin(astar.Query[astar.Point]{Starts: []astar.Point{astar.Pt(0, 0)}, Goals: []astar.Point{astar.Pt(249, 0)}})
	for frame := 1; ; frame++ {
		if path, done, err := s.Resume(context.Background(), 100); done {
			fmt.Println("frame", frame, "cost", path.Cost, err)
			break
		}
	}
	// Output: frame 3 cost 249 <nil>
}

func ExampleSearcher_FieldFrom_movementRange() {
	grid, unit, _, _ := astar.ParseGrid(". S . . .", astar.Four)
	grid.SetCost(astar.Pt(2, 0), 2)
	s := astar.Searcher[astar.Point]{Graph: grid}
	inRange, _ := s.FieldFrom(context.Background(), 3, unit)
	for cell, cost := range inRange.All() {
		fmt.Println(cell, cost)
	}
	// Output:
	// (1,0) 0
	// (0,0) 1
	// (2,0) 2
	// (3,0) 3
}

func ExampleSearcher_FieldTo_steerManyUnits() {
	grid, _, base, _ := astar.ParseGrid(`
		. # G .
		. . . #`, astar.Four)
	s := astar.Searcher[astar.Point]{Graph: grid}
	home, _ := s.FieldTo(context.Background(), math.Inf(1), base)
	for _, unit := range []astar.Point{astar.Pt(0, 0), astar.Pt(3, 0)} {
		next, _ := home.Next(unit)
		fmt.Println(unit, "steps to", next, "with", home.Cost(unit), "to go")
	}
	// Output:
	// (0,0) steps to (0,1) with 4 to go
	// (3,0) steps to (2,0) with 1 to go
}

func ExampleSearcher_CheckHeuristic() {
	grid, start, goal, _ := astar.ParseGrid("S . . G", astar.Four)
	check := func(estimates ...float64) error { // by column
		mine := astar.HeuristicFunc[astar.Point](func(from, _ astar.Point) float64 { return estimates[from.X] })
		s := astar.Searcher[astar.Point]{Graph: grid, Heuristic: mine}
		return s.CheckHeuristic(context.Background(), start, goal)
	}
	fmt.Println(check(3, 2, 1, 0))
	if err := check(3, 2, 2, 0); errors.Is(err, astar.ErrOverestimate) {
		fmt.Println("not admissible:", err)
	}
	if err := check(3, 0, 1, 0); errors.Is(err, astar.ErrInconsistent) {
		fmt.Println("right, but may be slow:", err)
	}
	// Output:
	// <nil>
	// not admissible: astar: heuristic overestimates: it gives 2 at (2,0), but (3,0) is reached for 1
	// right, but may be slow: astar: heuristic is inconsistent: it falls from 3 at (0,0) to 0 at (1,0), over an edge that costs 1
}

func ExampleGrid_With() {
	grid, start, goal, _ := astar.ParseGrid(`
		S . . G .
		. . # . .
		. . . . .
		. . . . .`, astar.Four)
	tank, _ := grid.With(astar.Rules{Size: 2})
	// This rule never changes its answers, so Fixed lets the view remember them.
	dry, _ := grid.With(astar.Rules{Fixed: true, Cost: func(p astar.Point, cost float64) float64 {
		if p.X == 1 && p.Y < 3 { // water
			return math.Inf(1)
		}
		return cost
	}})
	for _, g := range []*astar.Grid{grid, tank, dry} {
		path, _ := astar.Search(g, start, goal, nil)
		fmt.Println(path.Cost)
	}
	// Output:
	// 3
	// 7
	// 9
}

func ExampleField_Update_towerDefence() {
	ctx := context.Background()
	grid, gate, base, _ := astar.ParseGrid(`
		S . . . G
		. . . . .
		. . . . .`, astar.Four)
	s := astar.Searcher[astar.Point]{Graph: grid}
	flow, _ := s.FieldTo(ctx, math.Inf(1), base)
	for y := range 3 {
		tower := astar.Pt(2, y)
		grid.SetCost(tower, math.Inf(1))
		if !grid.Connected(gate, base) {
			grid.SetCost(tower, 1)
			fmt.Println("a tower at", tower, "would seal the route")
			continue
		}
		flow.Update(ctx)
		fmt.Println("with a tower at", tower, "the creeps walk", flow.Cost(gate))
	}
	// Output:
	// with a tower at (2,0) the creeps walk 6
	// with a tower at (2,1) the creeps walk 8
	// a tower at (2,2) would seal the route
}

func ExampleRules_tacticsTurn() {
	grid, knight, enemy, _ := astar.ParseGrid(`
		S . . G
		. . . .`, astar.Four)
	heights := [][]float64{{0, 0, 3, 3}, {0, 1, 2, 3}}
	view, _ := grid.With(astar.Rules{Step: func(from, to astar.Point, cost float64) float64 {
		climb := heights[to.Y][to.X] - heights[from.Y][from.X]
		if climb > 1 { // a cliff
			return math.Inf(1)
		}
		return cost + max(climb, 0)
	}})
	path, _ := astar.Search(view, knight, enemy, nil)
	fmt.Println("the enemy is", grid.Moves().Distance(knight, enemy), "cells off")
	fmt.Println("the way up costs", path.Cost)
	path, _ = astar.Search(view, enemy, knight, nil)
	fmt.Println("the way down costs", path.Cost)
	// Output:
	// the enemy is 3 cells off
	// the way up costs 8
	// the way down costs 3
}

func ExampleRules_margin() {
	grid, start, goal, _ := astar.ParseGrid(`
		S . . . . . G
		. . . . . . .
		. . . . . . .
		. . . . . . .
		. . . . . . .`, astar.Eight)
	wary, _ := grid.With(astar.Rules{Margin: 2.5, MarginCost: 10})
	path, _ := astar.Search(wary, start, goal, nil)
	fmt.Print(grid.Draw(path.Nodes))
	// Output:
	// S . . . . . G
	// . * . . . * .
	// . . * * * . .
	// . . . . . . .
	// . . . . . . .
}

func ExampleGrid_Smooth() {
	grid, start, goal, _ := astar.ParseGrid(`
		S . . . . .
		. # . . . .
		. . . . . G`, astar.Four)
	path, _ := astar.Search(grid, start, goal, nil)
	route, _ := grid.Smooth(path.Nodes)
	fmt.Println(grid.LineOfSight(start, goal))
	fmt.Printf("%v %.2f\n", astar.TurningPoints(path.Nodes), grid.LineCost(path.Nodes))
	fmt.Printf("%v %.2f\n", route, grid.LineCost(route))
	// Output:
	// false
	// [(0,0) (5,0) (5,2)] 7.00
	// [(0,0) (5,1) (5,2)] 6.10
}

func ExampleGrid_AnyAngle() {
	grid, _, _, _ := astar.ParseGrid(`
		S . . .
		. # . .
		. . . G`, astar.Eight)
	route, err := grid.AnyAngle(context.Background(), astar.Vec{X: 0.5, Y: 0.5}, astar.Vec{X: 3.25, Y: 2.75})
	fmt.Printf("%v %.3f %v\n", route.Nodes, route.Cost, err)
	// Output: [{0.5 0.5} {2 1} {3.25 2.75}] 3.732 <nil>
}

func ExampleGrid_Straighten() {
	grid, _ := astar.NewGrid(9, 3, astar.Eight)
	path, _ := astar.Search(grid, astar.Pt(0, 0), astar.Pt(8, 2), nil)
	straight, _ := grid.Straighten(path.Nodes)
	fmt.Println(grid.Draw(path.Nodes))
	fmt.Print(grid.Draw(straight))
	// Output:
	// S . . . . . . . .
	// . * . . . . . . .
	// . . * * * * * * G
	//
	// S * . . . . . . .
	// . . * * * * . . .
	// . . . . . . * * G
}

func ExampleGrid_Poses() {
	grid, start, goal, _ := astar.ParseGrid(`
		S . #
		. . .
		. . G`, astar.Four)
	pipe := grid.Poses(func(degrees int) float64 { return float64(degrees) / 90 })
	path, _ := astar.Search(pipe, astar.Pose{Cell: start}, astar.Pose{Cell: goal}, nil)
	fmt.Println(path.Nodes, path.Cost)

	const down = 180
	path, _ = astar.Search(pipe, astar.Pose{Cell: start}, astar.Pose{Cell: goal, Heading: down}, nil)
	fmt.Println(path.Nodes, path.Cost)
	// Output:
	// [{(0,0) 0} {(0,1) 180} {(0,2) 180} {(1,2) 90} {(2,2) 90}] 5
	// [{(0,0) 0} {(0,1) 180} {(1,1) 90} {(2,1) 90} {(2,2) 180}] 6
}

func ExampleGrid_Image() {
	grid, start, goal, _ := astar.ParseGrid("S . .\n. # G", astar.Four)
	var explored []astar.Point
	s := astar.Searcher[astar.Point]{Graph: grid}
	s.Trace = func(step astar.Step[astar.Point]) { explored = append(explored, step.Node) }
	path, _ := s.Search(context.Background(), start, goal)

	picture, _ := grid.Image(path.Nodes, explored, 10) // ready for png.Encode
	fmt.Println(picture.Bounds())
	// Output: (0,0)-(30,20)
}

func ExampleGridFromImage() {
	scan := image.NewGray(image.Rect(0, 0, 3, 1)) // or from png.Decode
	scan.Set(0, 0, color.White)
	scan.Set(2, 0, color.White)
	grid, _ := astar.GridFromImage(scan, astar.Eight, nil)
	fmt.Print(grid.Draw(nil))
	// Output: . # .
}

func ExampleNetwork_travelTimes() {
	km := map[string][2]float64{"Home": {0, 0}, "Town": {20, 0}, "Ramp": {5, 10}, "Port": {40, 0}}
	var roads astar.Network[string] // costs are minutes
	roads.AddTwoWay("Home", "Town", 25)
	roads.AddTwoWay("Town", "Port", 25)
	roads.AddTwoWay("Home", "Ramp", 12)
	roads.AddEdge("Ramp", "Port", 18)

	// The network scales kilometres to minutes by its fastest road.
	crow := astar.MetricOver(astar.Euclidean, func(n string) (x, y float64) { return km[n][0], km[n][1] })
	path, _ := astar.Search(&roads, "Home", "Port", crow)
	fmt.Println(path.Nodes, path.Cost)

	roads.SetCost("Ramp", "Port", math.Inf(1)) // closed
	path, _ = astar.Search(&roads, "Home", "Port", crow)
	fmt.Println(path.Nodes, path.Cost)
	// Output:
	// [Home Ramp Port] 30
	// [Home Town Port] 50
}

func ExampleNetwork_bannedTurn() {
	var roads astar.Network[string]
	roads.AddTwoWay("South", "Cross", 1)
	roads.AddTwoWay("Cross", "West", 1)
	roads.AddTwoWay("Cross", "Roundabout", 2)
	landmarks, _ := roads.Landmarks(context.Background(), astar.LandmarkOptions{})

	// Which turns are allowed depends on where you came from, so a node is a leg.
	type leg struct{ from, at string }
	legs := astar.GraphFunc[leg](func(dst []astar.Edge[leg], l leg) []astar.Edge[leg] {
		for _, e := range roads.AppendEdges(nil, l.at) {
			if banned := l == (leg{"South", "Cross"}) && e.To == "West"; !banned {
				dst = append(dst, astar.Edge[leg]{To: leg{l.at, e.To}, Cost: e.Cost})
			}
		}
		return dst
	})
	s := astar.Searcher[leg]{Graph: legs}
	path, _ := s.Find(context.Background(), astar.Query[leg]{
		Starts:   []leg{{at: "South"}},
		IsGoal:   func(l leg) bool { return l.at == "West" },
		Estimate: func(l leg) float64 { return landmarks.Estimate(l.at, "West") },
	})
	fmt.Println(path.Nodes[1:], path.Cost)
	// Output: [{South Cross} {Cross Roundabout} {Roundabout Cross} {Cross West}] 6
}

func ExampleLandmarks_maze() {
	grid, start, goal, _ := astar.ParseGrid(`
		. . . . . . .
		. # # # # # .
		. S . . . # G
		# . . . . # .`, astar.Four)
	landmarks, _ := grid.Landmarks(context.Background(), astar.LandmarkOptions{})
	path, _ := astar.Search(grid, start, goal, landmarks)
	fmt.Println("cost", path.Cost, "metric", grid.Estimate(start, goal), "landmarks", landmarks.Estimate(start, goal))

	grid.SetCost(astar.Pt(5, 2), 1) // a wall opens
	path, _ = astar.Search(grid, start, goal, landmarks)
	fmt.Println("cost", path.Cost, "stale", landmarks.Stale())
	// Output:
	// cost 11 metric 5 landmarks 11
	// cost 5 stale true
}

func ExampleGrid_hexMovementRange() {
	grid, _ := astar.NewGrid(7, 5, astar.HexOddRows)
	grid.SetCost(astar.Pt(4, 2), math.Inf(1)) // a mountain
	s := astar.Searcher[astar.Point]{Graph: grid}
	inRange, _ := s.FieldFrom(context.Background(), 2, astar.Pt(3, 2))

	var cells []astar.Point
	for cell := range inRange.All() {
		cells = append(cells, cell)
	}
	fmt.Print(grid.Draw(append(cells, astar.Pt(-1, -1)))) // no cell is the goal
	// Output:
	// . . * * * . .
	//  . * * * * . .
	// . * * S # . .
	//  . * * * * . .
	// . . * * * . .
}

func ExampleGrid_SetEdge_fenceAndLedge() {
	grid, _ := astar.NewGrid(2, 3, astar.Eight)
	left, right := astar.Pt(0, 0), astar.Pt(1, 0)
	closed := math.Inf(1)
	for y := range 3 {
		grid.SetEdge(astar.Pt(0, y), astar.Pt(1, y), closed)
		grid.SetEdge(astar.Pt(1, y), astar.Pt(0, y), closed)
	}
	grid.ClearEdge(astar.Pt(0, 2), astar.Pt(1, 2)) // here one can jump down

	down, _ := astar.Search(grid, left, right, nil)
	_, err := astar.Search(grid, right, left, nil)
	fmt.Println(down.Nodes, err, grid.LineOfSight(left, right))
	// Output:
	// [(0,0) (0,1) (0,2) (1,2) (1,1) (1,0)] astar: no path false
}

func ExampleGrid_SetEdge_twoFloors() {
	// The floors lie side by side, with a wall between.
	grid, start, goal, _ := astar.ParseGrid(`
		S . . # G . .
		. . . # . . .`, astar.Four)
	foot, landing := astar.Pt(2, 1), astar.Pt(6, 1)
	grid.SetEdge(foot, landing, 3) // up the stairs
	grid.SetEdge(landing, foot, 2)

	path, _ := astar.Search(grid, start, goal, nil)
	route, _ := grid.Smooth(path.Nodes)
	fmt.Println(route, path.Cost)
	// Output:
	// [(0,0) (2,1) (6,1) (4,0)] 9
}

// An edge across the seam costs what the cell that it enters does, so set it again
// when that cell changes. This suits units of one cell: a bigger one cannot
// stand astride the seam.
func ExampleGrid_SetEdge_wrappingWorld() {
	grid, start, goal, _ := astar.ParseGrid(`
		. S . . . . . . . .
		. . . . . . . G . .`, astar.Four)
	wrap := func(y int) {
		west, east := astar.Pt(0, y), astar.Pt(9, y)
		grid.SetEdge(west, east, grid.Cost(east))
		grid.SetEdge(east, west, grid.Cost(west))
	}
	wrap(0)
	wrap(1)
	path, _ := astar.Search(grid, start, goal, nil)
	fmt.Println(path.Nodes, path.Cost)

	for y := range 2 {
		grid.SetCost(astar.Pt(9, y), 9) // a swamp along the seam
		wrap(y)
	}
	path, _ = astar.Search(grid, start, astar.Pt(7, 0), nil)
	fmt.Println(path.Nodes, path.Cost)
	// Output:
	// [(1,0) (0,0) (9,0) (8,0) (7,0) (7,1)] 5
	// [(1,0) (2,0) (3,0) (4,0) (5,0) (6,0) (7,0)] 6
}

func ExampleDense_voxels() {
	const side = 16
	type voxel struct{ x, y, z int }
	solid := func(v voxel) bool { return v.x == 8 && v.z < 12 } // a wall to fly over
	air := astar.GraphFunc[voxel](func(dst []astar.Edge[voxel], v voxel) []astar.Edge[voxel] {
		for _, d := range [6]voxel{{x: 1}, {x: -1}, {y: 1}, {y: -1}, {z: 1}, {z: -1}} {
			to := voxel{v.x + d.x, v.y + d.y, v.z + d.z}
			if min(to.x, to.y, to.z) >= 0 && max(to.x, to.y, to.z) < side && !solid(to) {
				dst = append(dst, astar.Edge[voxel]{To: to, Cost: 1})
			}
		}
		return dst
	})
	world := astar.Dense(air, side*side*side, func(v voxel) int { return (v.z*side+v.y)*side + v.x })
	steps := astar.HeuristicFunc[voxel](func(a, b voxel) float64 {
		return math.Abs(float64(a.x-b.x)) + math.Abs(float64(a.y-b.y)) + math.Abs(float64(a.z-b.z))
	})
	path, _ := astar.Search(world, voxel{0, 0, 0}, voxel{15, 15, 0}, steps)
	fmt.Println(path.Cost)
	// Output:
	// 54
}

func ExampleGrid_MarshalBinary() {
	grid, _, _, _ := astar.ParseGrid(". # .\n. . .", astar.Eight)
	saved, _ := grid.MarshalBinary()

	var loaded astar.Grid
	fmt.Println(loaded.UnmarshalBinary(saved))
	fmt.Print(loaded.Draw(nil))
	// Output:
	// <nil>
	// . # .
	// . . .
}

func ExampleGrid_Nearest() {
	grid, _, _, _ := astar.ParseGrid("# # .\n# # .", astar.Four)
	fmt.Println(grid.Nearest(astar.Pt(0, 1)))
	// Output:
	// (2,1) true
}

func ExampleReadPGM_robot() {
	scan, _ := astar.ReadPGM(strings.NewReader(`P2 7 5 255
		254 254 254 254 254 254 254
		254 254 254 254 254 254 254
		254 254 254 254 254 254 254
		254 254 254   0 254 254 254
		254 254 254 205 254 254 254`))
	cost, _ := astar.Occupancy(0.196, false) // free_thresh and negate, from the map's YAML
	floor, _ := astar.GridFromImage(scan, astar.Eight, cost)
	robot, _ := floor.With(astar.Rules{Radius: 1.5})

	path, _ := astar.Search(robot, astar.Pt(1, 3), astar.Pt(5, 3), nil)
	fmt.Print(floor.Draw(path.Nodes))
	// Output:
	// . . . . . . .
	// . * * * * * .
	// . * . . . * .
	// . S . # . G .
	// . . . # . . .
}

func ExampleReadMapWithCosts() {
	const river = "type octile\nheight 1\nwidth 4\nmap\n.SW.\n"
	grid, _ := astar.ReadMapWithCosts(strings.NewReader(river), astar.Eight, map[rune]float64{'S': 2, 'W': 4})
	path, _ := astar.Search(grid, astar.Pt(0, 0), astar.Pt(3, 0), nil)
	fmt.Println(path.Cost)
	// Output:
	// 7
}

func ExampleSearcher_Field_flee() {
	ctx := context.Background()
	grid, _ := astar.NewGrid(12, 1, astar.Four)
	s := astar.Searcher[astar.Point]{Graph: grid}
	danger, _ := s.FieldFrom(ctx, math.Inf(1), astar.Pt(3, 0))

	// Every cell is a place to stop, and the farther from the monster the better.
	q := astar.FieldQuery[astar.Point]{Toward: true}
	for cell, distance := range danger.All() {
		q.Origins, q.OriginCosts = append(q.Origins, cell), append(q.OriginCosts, 100-2*distance)
	}
	safety, _ := s.Field(ctx, q)
	for _, cornered := range []astar.Point{astar.Pt(2, 0), astar.Pt(5, 0)} {
		path, _ := safety.Path(cornered)
		fmt.Println(cornered, "runs to", path.Nodes[len(path.Nodes)-1])
	}
	// Output:
	// (2,0) runs to (11,0)
	// (5,0) runs to (11,0)
}

func ExampleNetwork_Prepare() {
	var roads astar.Network[string]
	var streets []string // by edge number
	add := func(street, from, to string, minutes float64) {
		roads.AddEdge(from, to, minutes)
		streets = append(streets, street)
	}
	add("Ring Road", "Home", "Bridge", 4)
	add("Mill Lane", "Home", "Bridge", 7)
	add("Quay", "Bridge", "Port", 2)
	roads.Prepare(context.Background(), astar.PrepareOptions{})

	directions := func(n *astar.Network[string]) {
		path, _ := astar.Search(n, "Home", "Port", nil)
		edges, _ := n.EdgesAlong(path.Nodes)
		fmt.Println(streets[edges[0]], "and", streets[edges[1]], path.Cost)
	}
	rushHour := roads.Clone()
	rushHour.SetEdgeCost(0, 15)
	directions(&roads)
	directions(rushHour)
	// Output:
	// Ring Road and Quay 6
	// Mill Lane and Quay 9
}

func ExampleNetwork_ReadPrepared() {
	build := func(minutes float64) *astar.Network[int] {
		roads := new(astar.Network[int])
		for i := range 100 {
			roads.AddTwoWay(i, i+1, minutes)
		}
		return roads
	}
	var file bytes.Buffer
	yesterday := build(1)
	yesterday.Prepare(context.Background(), astar.PrepareOptions{})
	yesterday.WritePrepared(&file)

	today := build(2)
	fmt.Println(today.ReadPrepared(&file), today.Prepared())
	// Output:
	// <nil> true
}

func ExampleGreatCircle() {
	places := map[string][2]float64{"Suva": {-18.14, 178.44}, "Apia": {-13.83, -171.77}}
	crow := astar.GreatCircle(func(name string) (lat, lon float64) { return places[name][0], places[name][1] })
	fmt.Printf("%.0f km\n", crow.Estimate("Suva", "Apia")/1000)
	// Output:
	// 1151 km
}

func ExampleNetwork_Scaled() {
	var roads astar.Network[astar.Point] // metres, and costs in seconds
	roads.AddTwoWay(astar.Pt(0, 0), astar.Pt(500, 0), 25)
	roads.AddTwoWay(astar.Pt(500, 0), astar.Pt(500, 100), 10)
	seconds, _ := roads.Scaled(astar.Euclidean)
	fmt.Println(seconds.Estimate(astar.Pt(0, 0), astar.Pt(300, 400)))
	// Output:
	// 25
}

func ExampleSearcher_Find_partwayAlongARoad() {
	var roads astar.Network[string]
	roads.AddTwoWay("A", "B", 10)
	roads.AddTwoWay("A", "Shop", 9)
	roads.AddTwoWay("B", "Shop", 2)
	s := astar.Searcher[string]{Graph: &roads}
	// The car is nearer to A, but that is not the way to go.
	path, _ := s.Find(context.Background(), astar.Query[string]{
		Starts: []string{"A", "B"}, StartCosts: []float64{4, 6}, Goals: []string{"Shop"},
	})
	fmt.Println(path.Nodes, path.Cost)
	// The way back ends at the same place on the road.
	path, _ = s.Find(context.Background(), astar.Query[string]{
		Starts: []string{"Shop"}, Goals: []string{"A", "B"}, GoalCosts: []float64{4, 6},
	})
	fmt.Println(path.Nodes, path.Cost)
	// Output:
	// [B Shop] 8
	// [Shop B] 8
}

func ExampleNetwork_With() {
	var roads astar.Network[string]
	roads.AddEdge("Depot", "Shop", 1) // edge 0, under a low bridge
	roads.AddEdge("Depot", "Shop", 5)
	lorry := roads.With(func(edge int, cost float64) float64 {
		if edge == 0 {
			return math.Inf(1)
		}
		return cost
	})
	path, _ := astar.Search(lorry, "Depot", "Shop", nil)
	edges, _ := lorry.EdgesAlong(path.Nodes)
	fmt.Println(path.Cost, "by edge", edges[0])
	// Output: 5 by edge 1
}

func ExampleNetwork_Estimate_turnCosts() {
	var roads astar.Network[string]
	roads.AddEdge("Home", "Cross", 1)
	roads.AddEdge("Cross", "Work", 1) // edge 1, a slow turn from edge 0
	roads.AddEdge("Cross", "Park", 1)
	roads.AddEdge("Park", "Work", 1)
	roads.Prepare(context.Background(), astar.PrepareOptions{})

	// A node of the wrapper is the edge just driven.
	endOf := func(edge int) string {
		_, e, _ := roads.Edge(edge)
		return e.To
	}
	turns := astar.GraphFunc[int](func(dst []astar.Edge[int], last int) []astar.Edge[int] {
		for next := range roads.EdgesFrom(endOf(last)) {
			_, e, _ := roads.Edge(next)
			if last == 0 && next == 1 {
				e.Cost += 3
			}
			dst = append(dst, astar.Edge[int]{To: next, Cost: e.Cost})
		}
		return dst
	})
	s := astar.Searcher[int]{Graph: turns}
	path, _ := s.Find(context.Background(), astar.Query[int]{
		Starts:   []int{0},
		IsGoal:   func(edge int) bool { return endOf(edge) == "Work" },
		Estimate: func(edge int) float64 { return roads.Estimate(endOf(edge), "Work") },
	})
	fmt.Println(path.Nodes)
	// Output: [0 2 3]
}

func ExampleSearcher_Alternatives() {
	var roads astar.Network[string]
	roads.AddTwoWay("Home", "Coast", 5)
	roads.AddTwoWay("Coast", "Work", 5)
	roads.AddTwoWay("Home", "Hills", 6)
	roads.AddTwoWay("Hills", "Work", 6)
	roads.AddTwoWay("Coast", "Beach", 0.2) // which shares too much with the best
	roads.AddTwoWay("Beach", "Work", 5)
	s := astar.Searcher[string]{Graph: &roads}
	q := astar.Query[string]{Starts: []string{"Home"}, Goals: []string{"Work"}}
	routes, _ := s.Alternatives(context.Background(), q, astar.AlternativeOptions{Count: 3, MaxStretch: 1.5, MaxShare: 0.4})
	for _, route := range routes {
		fmt.Println(route.Nodes, route.Cost)
	}
	// Output:
	// [Home Coast Work] 10
	// [Home Hills Work] 12
}

// Two robots meet in a corridor, and one steps into the siding.
func ExampleSearcher_Fleet() {
	grid, left, right, _ := astar.ParseGrid("S...G\n##.##", astar.Four)
	s := astar.Searcher[astar.Point]{Graph: grid}
	starts := []astar.Point{left, right}
	goals := []astar.Point{right, left}
	paths, err := s.Fleet(context.Background(), starts, goals, astar.FleetOptions{Rounds: 10})
	if err != nil {
		log.Fatal(err)
	}
	// A path ends when its unit has arrived, and the unit stays there.
	at := func(unit, tick int) astar.Point {
		nodes := paths[unit].Nodes
		return nodes[min(tick, len(nodes)-1)]
	}
	for tick := range max(len(paths[0].Nodes), len(paths[1].Nodes)) {
		fmt.Println("tick", tick, at(0, tick), at(1, tick))
	}
	// Output:
	// tick 0 (0,0) (4,0)
	// tick 1 (1,0) (3,0)
	// tick 2 (2,0) (3,0)
	// tick 3 (2,1) (2,0)
	// tick 4 (2,0) (1,0)
	// tick 5 (3,0) (0,0)
	// tick 6 (4,0) (0,0)
}

// Two robots fetch from one shelf, while a third that has no job is in their way.
func ExampleCrowd() {
	floor, _, shelf, _ := astar.ParseGrid("S....G\n.#.#..", astar.Four)
	s := astar.Searcher[astar.Point]{Graph: floor}
	crowd, err := s.Crowd()
	if err != nil {
		log.Fatal(err)
	}
	var busy []int
	for _, start := range []astar.Point{astar.Pt(0, 0), astar.Pt(0, 1)} {
		robot, _ := crowd.Add(start)
		crowd.SetGoal(robot, shelf)
		busy = append(busy, robot)
	}
	idle, _ := crowd.Add(astar.Pt(2, 0))

	for tick := 1; tick <= 10; tick++ {
		if err := crowd.Tick(context.Background()); err != nil {
			log.Fatal(err)
		}
		for _, robot := range busy {
			if at, found := crowd.At(robot); found && at == shelf {
				fmt.Println("tick", tick, "robot", robot, "is at the shelf")
				crowd.Remove(robot) // or give it its next goal
			}
		}
	}
	fmt.Println(crowd.At(idle))
	// Output:
	// tick 5 robot 0 is at the shelf
	// tick 6 robot 1 is at the shelf
	// (2,0) true
}

func ExampleSearcher_Matrix() {
	var roads astar.Network[string]
	roads.AddTwoWay("Depot", "Mill", 3)
	roads.AddEdge("Mill", "Farm", 4)
	stops := []string{"Depot", "Mill", "Farm"}
	costs, _ := (&astar.Searcher[string]{Graph: &roads}).Matrix(context.Background(), stops, stops)
	fmt.Println(costs)
	// Output:
	// [[0 3 7] [3 0 4] [+Inf +Inf 0]]
}

func ExampleSearcher_MatrixAlong() {
	var roads astar.Network[string]
	var kilometres []float64 // by edge
	add := func(a, b string, minutes, km float64) {
		roads.AddTwoWay(a, b, minutes)
		kilometres = append(kilometres, km, km)
	}
	add("Depot", "Farm", 20, 9) // a slow lane
	add("Depot", "Bypass", 6, 8)
	add("Bypass", "Farm", 5, 7)

	stops := []string{"Depot", "Farm"}
	s := astar.Searcher[string]{Graph: &roads}
	minutes, km, err := s.MatrixAlong(context.Background(), stops, stops, func(edge int) float64 { return kilometres[edge] })
	fmt.Println(minutes, km, err)
	// Output:
	// [[0 11] [11 0]] [[0 15] [15 0]] <nil>
}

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
