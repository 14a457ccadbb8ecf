package anyangle

import (
	"image"
	"math"

	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/task"
)

// cornerEngine is any-angle search on even ground: A* over the corners of walls, where
// an edge is a line of sight. A route wraps round each corner that it bends at, like a
// taut string, so only lines that turn towards the wall are followed.
type cornerEngine struct {
	scan        sightScan
	cache       *sightCache
	start, goal routeEnd
}

// The ends of a route have numbers that no vertex has.
const startVertex, goalVertex int32 = 0, 1

// A routeEnd is a position on the lattice.
type routeEnd struct {
	geom.Position
	// Two walls meet there at a corner, and it belongs to the cell to the south-east.
	cornered bool
}

// faces reports whether a route may leave the end in some direction.
func (e routeEnd) faces(dx, dy float64) bool { return !e.cornered || dx >= 0 && dy >= 0 }

func (e *cornerEngine) release() {
	e.scan.table = nil
	e.cache = nil
}

func (e *cornerEngine) open(c task.Checkpoint, r *router, p search.Policy, start, goal routeEnd) error {
	t := r.t
	table := sightOf(t)
	if err := table.Need(c, t.Log, table); err != nil {
		return err
	}
	e.scan.table = table
	e.cache = table.currentCache()
	e.start = start
	e.goal = goal
	openEnds(&r.search.Tree, p, len(t.Costs))
	return nil
}

func openEnds(tree *search.Tree, p search.Policy, nodes int) {
	tree.Reset(&p, nodes)
	tree.Goals.Reset()
	tree.Goals.Add(goalVertex)
	tree.Open(startVertex, 0, search.Estimate{})
}

func (e *cornerEngine) positionOf(vertex int32) geom.Position {
	switch vertex {
	case startVertex:
		return e.start.Position
	case goalVertex:
		return e.goal.Position
	}
	return geom.PositionOfPoint(e.scan.table.terrain.Point(vertex))
}

// length is hypot for distances on a grid, whose squares cannot overflow.
func length(dx, dy float64) float64 { return math.Sqrt(float64(dx*dx) + float64(dy*dy)) }

// turnSlack widens the turns that a route may take, so that rounding cannot bar going straight on.
const turnSlack = 1 + 1024*num.Negligible

func (e *cornerEngine) Expand(tree *search.Tree, vertex int32) error {
	if vertex == startVertex {
		e.leaveStart(tree)
		return nil
	}
	table := e.scan.table
	corner := table.terrain.Point(vertex)
	parent := e.positionOf(tree.Records[vertex].Parent)
	dx, dy := float64(corner.X)-parent.X, float64(corner.Y)-parent.Y
	for rest := table.corners[vertex]; rest != 0; rest &= rest - 1 {
		wall := quadrant(grid.FirstOf(rest)).signs()
		towardX, towardY := dx*float64(wall.X), dy*float64(wall.Y)
		// A route that passes the wall on one axis may turn as far as its face on the other.
		if towardX <= 0 && towardY >= 0 {
			e.turn(tree, vertex, corner, quadrantOf(float64(-wall.X), float64(wall.Y)), -towardY, -towardX*turnSlack)
		}
		if towardX >= 0 && towardY <= 0 {
			e.turn(tree, vertex, corner, quadrantOf(float64(wall.X), float64(-wall.Y)), -towardY*turnSlack, -towardX)
		}
	}
	return nil
}

// turn relaxes the lines from a corner into a quadrant that are taut: those whose
// columns and rows, weighted, do not add up to less than 0.
func (e *cornerEngine) turn(tree *search.Tree, vertex int32, corner image.Point, q quadrant, perColumn, perRow float64) {
	table := e.scan.table
	seen, extent := e.scan.seenFrom(e.cache, corner, q)
	signs := q.signs()
	rowBits := table.rowBits()
	g := tree.Records[vertex].G
	for _, o := range seen {
		gap := unpackOffset(o, rowBits)
		columns, rows := float64(gap.X), float64(gap.Y)
		if float64(columns*perColumn)+float64(rows*perRow) >= 0 {
			e.reach(tree, vertex, corner.Add(image.Pt(gap.X*signs.X, gap.Y*signs.Y)), g+length(columns, rows))
		}
	}

	eye := geom.PositionOfPoint(corner)
	columns, rows := (e.goal.X-eye.X)*float64(signs.X), (e.goal.Y-eye.Y)*float64(signs.Y)
	inView := columns >= 0 && rows >= 0 && columns <= float64(extent.X) && rows <= float64(extent.Y)
	if inView && float64(columns*perColumn)+float64(rows*perRow) >= 0 {
		e.reachGoal(tree, vertex, eye)
	}
}

func (e *cornerEngine) reach(tree *search.Tree, from int32, corner image.Point, g float64) {
	if vertex := e.scan.table.terrain.ID(corner); tree.Improves(vertex, g) {
		h := length(e.goal.X-float64(corner.X), e.goal.Y-float64(corner.Y))
		tree.Relax(vertex, from, num.StartLabel(g), search.Estimate{Cost: h})
	}
}

// reachGoal reports whether the goal can be seen from a vertex, and so is reached from it.
func (e *cornerEngine) reachGoal(tree *search.Tree, from int32, eye geom.Position) bool {
	dx, dy := e.goal.X-eye.X, e.goal.Y-eye.Y
	g := tree.Records[from].G + length(dx, dy)
	visible := tree.Improves(goalVertex, g) && e.goal.faces(-dx, -dy) && eye != e.goal.Position && e.scan.sees(eye, e.goal.Position)
	if visible {
		tree.Relax(goalVertex, from, num.StartLabel(g), search.Estimate{})
	}
	return visible
}

func (e *cornerEngine) leaveStart(tree *search.Tree) {
	eye := e.start.Position
	if e.start.faces(e.goal.X-eye.X, e.goal.Y-eye.Y) && e.reachGoal(tree, startVertex, eye) {
		return
	}
	for q := range quadrant(4) {
		signs := q.signs()
		if !e.start.faces(float64(signs.X), float64(signs.Y)) {
			continue
		}
		origin := originOf(eye, q)
		for _, o := range e.scan.lookAround(eye, q) {
			corner := e.scan.table.vertexAt(origin, q, o)
			e.reach(tree, startVertex, corner, length(float64(corner.X)-eye.X, float64(corner.Y)-eye.Y))
		}
	}
}

// bends returns the corners of the route found, but not those where it goes straight on.
func (e *cornerEngine) bends(tree *search.Tree) []int32 {
	trail := tree.WalkBack(goalVertex)
	bends := trail[1:1]
	from := e.start.Position
	for i := 1; i < len(trail)-1; i++ {
		here, to := e.positionOf(trail[i]), e.positionOf(trail[i+1])
		if float64((here.X-from.X)*(to.Y-here.Y)) != float64((here.Y-from.Y)*(to.X-here.X)) {
			bends = append(bends, trail[i])
			from = here
		}
	}
	return bends
}
