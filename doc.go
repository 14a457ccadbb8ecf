// Package astar is a pathfinding library. It finds the shortest path by A* (A-star)
// search on grids, road networks and any graph you can describe with a function.
//
//	grid, _ := astar.NewGrid(10, 8, astar.Eight)
//	grid.SetCost(astar.Pt(3, 2), math.Inf(1)) // a wall
//	path, err := astar.Search(grid, astar.Pt(0, 0), astar.Pt(9, 7), nil)
//	fmt.Println(path.Nodes, path.Cost, err)
//
// Every edge has a cost, so these pages call the shortest path the cheapest. A nil
// error means a cheapest path, as long as the heuristic is admissible: it never
// overestimates. The exceptions are [Searcher].Weight and Coarse, [Searcher.Fleet], [Crowd],
// and [Grid.AnyAngle] on uneven ground, and each says what it gives instead. The nodes,
// cost and error are the same on every run and every platform.
//
// # Graphs
//
//   - [Grid] is a rectangle of squares or hexagons with walls and costs, which you may
//     edit between searches. It uses jump point search (JPS) where that helps. Make one
//     with [NewGrid], [GridFromMatrix], [GridFromImage], [ParseGrid] or [ReadMap].
//     [Grid.With] adapts it to one kind of unit, and [Grid.SetEdge] adds fences, ledges
//     and portals.
//   - [Network] stores numbered edges between nodes of any comparable type.
//     [Network.Prepare] builds a contraction hierarchy, with which a search of a road
//     map takes microseconds. [Network.With] closes edges or raises their costs for
//     one request.
//   - [Graph] and [GraphFunc] generate edges on demand, as for puzzles and planners.
//     [Undirected] allows a bidirectional search of such a graph, and [Dense] avoids
//     hashing if its nodes can be numbered. [TimedFunc] has costs that depend on the
//     time, and [Choices] turns a path back into actions.
//
// # Heuristics
//
// A heuristic estimates the cost from a node to the goal. Passing nil is always right.
// On a Grid it picks the [Metric] that fits the moves: [Manhattan] for [Four], [Octile]
// for [Eight], and [Chebyshev] with [UnitDiagonals]. On other graphs it means no
// estimate, which makes A* the same as Dijkstra's algorithm.
//
// A Grid or Network scales any Metric until it is admissible, so a poor choice is
// slower but never wrong. [Euclidean] fits movement at any angle, as on roads.
// [MetricOver] applies a metric to nodes of your own, [MetricOver3] in three dimensions,
// and [GreatCircle] to latitudes and longitudes. [Landmarks] need no coordinates, and
// beat any metric on a graph whose costs seldom fall. Write your own with
// [HeuristicFunc], and test it with [Searcher.CheckHeuristic].
//
// # Beyond one search
//
// A [Searcher] adds cancellation, limits, partial paths and tracing.
//
//   - [Searcher.Find] takes several starts or goals, [Searcher.Nearest] lists
//     goals in order of cost, and [Searcher.Begin] spreads a search over frames.
//   - [Searcher.FieldFrom] gives the cost to everywhere: a movement range or an
//     isochrone. [Searcher.FieldTo] gives the cost from everywhere: a flow field, or
//     Dijkstra map. [Field.Update] keeps either true through edits.
//   - [Searcher.Matrix] gives a distance matrix between many starts and goals, and
//     [Searcher.MatrixAlong] also the metres of each quickest route.
//   - [Searcher.AllCheapest] gives every cheapest path, [Searcher.Paths] the k shortest
//     paths, and [Searcher.Alternatives] routes that really differ.
//   - [Searcher.Fleet] is multi-agent pathfinding: it moves many units at once
//     without collisions. A [Crowd] does so a tick at a time, as they get new goals.
//   - [Searcher.Deepen] is IDA*, for puzzles too big for memory.
//
// [Grid.AnyAngle] finds any-angle routes, which are not bound to cells. [Grid.Smooth] and
// [Grid.Straighten] reshape a path, and [Grid.Poses] puts a cost on turning.
// [Grid.Draw] and [Grid.Image] show a path.
//
// # What it is not for
//
// It does not take negative costs or build navigation meshes.
package astar
