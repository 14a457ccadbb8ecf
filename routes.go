package astar

import (
	"context"
	"slices"

	"github.com/astar/astar/internal/anyangle"
	"github.com/astar/astar/internal/task"
)

// This file has any-angle routes, and the calls that reshape a path.

// Vec is a position on a [Grid]. Cell (x, y) spans x to x+1 and y to y+1, so its
// centre is at (x+0.5, y+0.5).
type Vec struct{ X, Y float64 }

// AnyAngle returns an any-angle route between two positions: straight lines that need
// not follow the cells. Its Nodes are the ends and the points where it bends. Its Cost
// is the length within each cell times that cell's cost, plus any tolls on the way. A
// line along a border pays for the cheaper side. A leg may also be an edge from
// [Grid.SetEdge], and a unit that is partway along one pays for the rest of it. To shorten
// a path that you already have, use [Grid.Smooth] or [Grid.Straighten].
//
// For a point or a unit with a Size, on square cells:
//
//   - On even ground the route is the true shortest.
//   - On uneven ground it bends at the corners of cells: round walls, round dear ground,
//     and where the cost changes. It is then within a few percent of the cheapest.
//   - A unit that follows the first leg a little way and asks again always arrives.
//
// Such a route may touch a wall, which [Grid.LineOfSight] does not allow. It passes
// between two walls that meet at a corner only under [EightSqueeze]. An end that lies on
// such a corner, or on a fence, belongs to the cell below and to the right of it, if that is open.
//
// A unit with a Radius passes any gap that is 1% wider than itself. Its route is never
// dearer than a search followed by Smooth.
//
// The route is that of a search and Smooth on hexagons, where an end stands for the
// centre of its cell. So it is if a Step rule, or a Cost rule that is not Fixed, touches the
// route that there would be without it. In these cases, ask again only from a waypoint.
//
// No unit ever overlaps a wall. So a unit with a Size cuts no corner, even if the move
// rule lets a search do so and the route is dearer for it. The position of such a unit
// is the middle of its top left cell.
//
// The error is [ErrOutOfBounds] or [ErrBlocked] for a bad end, [ErrInvalidCost] for a
// bad rule, [ErrNoPath], or that of ctx.
func (g *Grid) AnyAngle(ctx context.Context, from, to Vec) (Path[Vec], error) {
	switch {
	case g.Bounds().Empty():
		return Path[Vec]{}, errNilGraph
	case ctx == nil:
		return Path[Vec]{}, errNilContext
	}
	s := Searcher[Point]{Graph: g}
	c, err := s.acquire(ctx)
	if err != nil {
		return Path[Vec]{}, err
	}
	defer s.release()
	if err := c.bind(); err != nil {
		return Path[Vec]{}, err
	}
	route, err := anyangle.Find(ctx, &g.cells, &c.core, c.nodes.(*gridNodes).space, anyangle.Vec(from), anyangle.Vec(to))
	path := Path[Vec]{Cost: route.Cost, Expanded: route.Expanded}
	path.Nodes = slices.Grow(path.Nodes, len(route.Nodes))
	for _, v := range route.Nodes {
		path.Nodes = append(path.Nodes, Vec(v))
	}
	return path, err
}

// LineOfSight reports whether a unit can go straight from the centre of one cell
// to that of another: over open cells only, and through no closed step. Where
// the line passes exactly through a corner, the grid's rule for diagonals
// applies; on [Four], that of [Eight]. Along the side of a hexagon, both cells
// must be open. On a view with Size or Radius, the whole body must pass, unless
// the line is a straight run of steps that the move rule allows.
func (g *Grid) LineOfSight(a, b Point) bool { return anyangle.Lines{Grid: g.inner()}.LineOfSight(a, b) }

// LineCost returns the cost of going straight from each point to the next. That is the
// length of the line within each cell times that cell's cost. A square unit pays for
// the dearest cell under it.
//
// If the line crosses a step that an edge or a Step rule has made dearer, it pays the
// difference too. A leg that is itself an edge from [Grid.SetEdge] costs what the edge
// does. Any other leg costs +Inf if it has no [Grid.LineOfSight].
//
// On a weighted grid this differs from the Cost of a search, which charges a whole
// step to the cell entered.
func (g *Grid) LineCost(points []Point) float64 {
	return anyangle.Lines{Grid: g.inner()}.LineCost(points)
}

// Smooth picks waypoints from a path, ends included, to be joined by straight lines at
// any angle. Every leg has [Grid.LineOfSight], or is an edge from [Grid.SetEdge] that
// the path took. The result's [Grid.LineCost] is no more than the path's. A waypoint
// is dropped whenever a clear line between two others skips it at no more cost. For
// the shortest route there is, use [Grid.AnyAngle]; for a unit that must keep
// to the steps of the grid, [Grid.Straighten].
//
// If the path leaves the grid or crosses a wall, the error says where.
func (g *Grid) Smooth(path []Point) ([]Point, error) {
	return anyangle.Lines{Grid: g.inner()}.Smooth(task.Checkpoint{}, path)
}

// Straighten rearranges the steps of a path so that its cells keep as near as they can
// to straight lines. The result has the same number of steps and the same cost. It
// visits no cell twice, unless the path given did. For a unit that can move at any
// angle, use [Grid.Smooth] or [Grid.AnyAngle].
//
// A search of square cells crosses open ground with all its diagonal steps together
// and all its straight steps together, and Straighten interleaves them. On hexagons a
// search has already done so. If a step of the path is not allowed, the error says
// which.
func (g *Grid) Straighten(path []Point) ([]Point, error) { return g.inner().Straighten(path) }

// TurningPoints returns the ends of a path over square cells and the points
// where it changes direction, in a new slice. It keeps both ends of any step
// between cells that do not touch, such as a portal. On hexagons, use
// [Grid.Smooth].
func TurningPoints(path []Point) []Point { return anyangle.TurningPoints(path) }
