package astar_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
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
	path, _ := astar.Search(grid, rows[0].Start, rows[0].Goal, nil)
	fmt.Println(path.Cost, rows[0].Length)
	// Output: 4 4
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
	for due.Len() > 0 {
		i, hour, _ := due.Pop()
		fmt.Println(hour, chores[i])
	}
	// Output:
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
	grid, start, goal, _ := astar.ParseGrid("S . G", astar.Four)
	eager := astar.HeuristicFunc[astar.Point](func(a, b astar.Point) float64 { return 2 * grid.Estimate(a, b) })
	s := astar.Searcher[astar.Point]{Graph: grid, Heuristic: eager}
	fmt.Println(s.CheckHeuristic(context.Background(), start, goal))
	// Output: astar: heuristic overestimates: it gives 2 at (1,0), but (2,0) is reached for 1
}

func ExampleGrid_With() {
	grid, start, goal, _ := astar.ParseGrid(`
		S . . G .
		. . # . .
		. . . . .
		. . . . .`, astar.Four)
	tank, _ := grid.With(astar.Rules{Size: 2})
	dry, _ := grid.With(astar.Rules{Cost: func(p astar.Point, cost float64) float64 {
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
