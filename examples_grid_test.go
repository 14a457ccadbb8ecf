package astar_test

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/astar/astar"
)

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
