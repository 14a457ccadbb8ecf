// Package astar finds cheapest paths on grids, road networks and any graph you
// can describe with a function.
//
//	grid, _ := astar.NewGrid(10, 8, astar.Eight)
//	grid.SetCost(astar.Pt(3, 2), math.Inf(1)) // a wall
//	path, err := astar.Search(grid, astar.Pt(0, 0), astar.Pt(9, 7), nil)
//	fmt.Println(path.Nodes, path.Cost, err)
//
// A nil error means a cheapest path, as long as the heuristic never
// overestimates. Only [Searcher].Weight, [Searcher.Fleet], and [Grid.AnyAngle] on uneven ground
// give that up. The nodes, cost and
// error are the same on every run and every platform.
//
// # Graphs
//
//   - [Grid] is a rectangle of squares or hexagons with walls and costs, editable
//     between searches. Make one with [NewGrid], [GridFromMatrix], [GridFromImage],
//     [ParseGrid] or [ReadMap]. [Grid.With] adapts it to one unit, and
//     [Grid.SetEdge] adds fences, ledges and portals.
//   - [Network] stores numbered edges between nodes of any comparable type.
//     [Network.Prepare] makes searches of a road map take microseconds, and
//     [Network.With] closes or raises edges for one request.
//   - [Graph] and [GraphFunc] generate edges on demand: puzzles, voxels,
//     headings. [Dense] spares the hashing if its nodes can be numbered, and
//     [Undirected] lets one be searched from both ends. [TimedFunc] has costs
//     that depend on the time, and [Choices] turns a path back into actions.
//
// # Heuristics
//
// On a Grid, pass nil, which picks the [Metric] that fits the moves:
// [Manhattan] for [Four], [Octile] for [Eight], and [Chebyshev] with
// [UnitDiagonals]. Any other Metric is scaled until it is safe, so it is
// slower but never wrong. [Euclidean] fits movement at any angle, as on roads;
// [MetricOver] applies a metric to nodes of your own, and [GreatCircle] to
// latitudes and longitudes. Where costs seldom fall,
// [Landmarks] beat them all and need no coordinates. Write your own with
// [HeuristicFunc], and test it with [Searcher.CheckHeuristic].
//
// # Beyond one search
//
// A [Searcher] adds cancellation, limits, partial paths and tracing.
//
//   - [Searcher.Find] takes several starts or goals, [Searcher.Nearest] lists
//     goals in order of cost, and [Searcher.Begin] spreads a search over frames.
//   - [Searcher.FieldFrom] and [Searcher.FieldTo] give the cost to or from
//     everywhere, which [Field.Update] keeps true through edits, and
//     [Searcher.Matrix] that between many pairs.
//   - [Searcher.AllCheapest] gives every cheapest path, and [Searcher.Paths] the
//     next best in turn. [Searcher.Alternatives] gives routes that really differ.
//   - [Searcher.Fleet] moves many units at once without collisions.
//   - [Searcher.Deepen] solves puzzles too big for memory.
//
// [Grid.AnyAngle] finds routes that are not bound to cells, [Grid.Smooth] and
// [Grid.Straighten] reshape a path, and [Grid.Poses] puts a cost on turning.
// [Grid.Draw] and [Grid.Image] show a path.
//
// # What it is not for
//
// It does not take negative costs or build navigation meshes.
package astar
