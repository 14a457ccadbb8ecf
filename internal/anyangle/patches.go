package anyangle

import (
	"image"
	"math"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/task"
)

// patchEngine is any-angle search on uneven ground. Its nodes are the corners of walls and
// the vertices on the borders between patches, which serve as Steiner points. Its edges are
// the lines of sight within a patch. Cells near an edge from SetEdge have a node at the
// centre too, and short lines across them.
//
// The search is exact on this graph, which does not depend on the start. And from anywhere on
// the first leg, the start is still joined to the end of that leg. So the cost falls as a
// unit moves along it and asks again, and the unit cannot go round in circles.
type patchEngine struct {
	router      *router
	scan        sightScan
	cache       *sightCache
	start, goal routeEnd
	firstFoot   int32 // the node of the first of feet
	firstCentre int32 // the node at the centre of cell 0

	// An end on dear ground may do best to go straight to a side of its cell. These are such
	// points: four for the start and then four for the goal. X is NaN for one that is of no use.
	feet [8]Vec

	floor    float64
	scale    float64 // of the estimate
	boxes    estimate.GoalBoxes
	undercut bool // some edges are cheaper than the estimate, so boxes must give it
	arcs     []graph.Arc
}

// The tags of labels.
const (
	inPatch = iota // the last line kept to one patch
	anyLine
)

// endReach is how far a line from an end may go across borders. It need not cross them at a vertex.
const endReach = 3

func (e *patchEngine) release() {
	e.router = nil
	e.scan.table = nil
	e.cache = nil
	e.boxes.Warp = nil
}

func (e *patchEngine) open(c task.Checkpoint, r *router, p search.Policy, start, goal routeEnd) error {
	t := r.t
	table := bordersOf(t)
	if err := table.Need(c, t.Log, table); err != nil {
		return err
	}
	e.router = r
	e.scan.table = table
	e.cache = table.currentCache()
	e.start = start
	e.goal = goal
	e.floor = r.floor()
	e.aim()
	e.placeFeet(e.feet[:4], r.from)
	e.placeFeet(e.feet[4:], r.to)
	e.firstFoot = int32(len(t.Costs))
	e.firstCentre = e.firstFoot + int32(len(e.feet))
	nodes := int(e.firstCentre)
	if t.HasEdges() && !t.ForBody {
		nodes += len(t.Costs)
	}
	openEnds(&r.search.Tree, p, nodes)
	return nil
}

func (e *patchEngine) placeFeet(feet []Vec, end Vec) {
	table := e.scan.table
	cell := table.terrain.Clamp(end.cell())
	left, top := float64(cell.X), float64(cell.Y)
	for d, foot := range [4]Vec{{left + 1, end.Y}, {end.X, top + 1}, {left, end.Y}, {end.X, top}} {
		own := table.groundOf(cell)
		isCheaper := table.groundOf(cell.Add(grid.Steps[d])) < own && own < num.Inf
		if onVertex := foot.X == math.Floor(foot.X) && foot.Y == math.Floor(foot.Y); !isCheaper || onVertex || table.terrain.ForBody {
			foot.X = math.NaN()
		}
		feet[d] = foot
	}
}

// reachFeet offers a line to each of the four feet from some index.
func (e *patchEngine) reachFeet(tree *search.Tree, from, first int32) {
	for i := first; i < first+4; i++ {
		if !math.IsNaN(e.feet[i].X) {
			e.reachByLine(tree, from, e.firstFoot+i)
		}
	}
}

func (e *patchEngine) aim() {
	t := e.router.t
	fitted := t.Fit(geom.Euclidean)
	e.scale = max(min(t.CostRange().Least, num.Vast), e.floor)
	e.undercut = fitted.Undercuts.Exist()
	if e.undercut {
		goal := geom.PositionOfPoint(t.Clamp(Vec{e.goal.X, e.goal.Y}.cell()))
		e.boxes.Reset(fitted.Metric, fitted.Scale)
		e.boxes.Add(estimate.Target{Position: goal})
		e.boxes.Group(goal)
		e.boxes.AllowFor(fitted.Undercuts)
	}
}

func (e *patchEngine) estimateAt(p geom.Position) float64 {
	if !e.undercut {
		return e.scale * length(e.goal.X-p.X, e.goal.Y-p.Y)
	}
	// The boxes measure between cells, and each end may be across one.
	h, _ := e.boxes.Estimate(geom.PositionOfPoint(e.router.t.Clamp(Vec{p.X, p.Y}.cell())))
	return max(h-float64(3*e.scale), 0)
}

// vertexOf is Terrain.Point, but the column that both borders share is the right one.
func vertexOf(t *grid.Terrain, id int32) image.Point { return t.Point(id - 1).Add(image.Pt(1, 0)) }

func (e *patchEngine) positionOf(node int32) geom.Position {
	t := e.router.t
	switch {
	case node == startVertex:
		return e.start.Position
	case node == goalVertex:
		return e.goal.Position
	case node >= e.firstCentre:
		return geom.PositionOfPoint(t.Point(node - e.firstCentre)).Plus(geom.Position{X: 0.5, Y: 0.5})
	case node >= e.firstFoot:
		return geom.Position{X: e.feet[node-e.firstFoot].X, Y: e.feet[node-e.firstFoot].Y}
	}
	return geom.PositionOfPoint(vertexOf(t, node))
}

func (e *patchEngine) vecOf(node int32) Vec {
	switch node {
	case startVertex:
		return e.router.from
	case goalVertex:
		return e.router.to
	}
	p := e.positionOf(node)
	return Vec{p.X + e.router.latticeShift(), p.Y + e.router.latticeShift()}
}

// centreNode returns the node at which a unit takes the edges of a cell.
func (e *patchEngine) centreNode(cell int32) int32 {
	if e.router.t.ForBody {
		return cell
	}
	return e.firstCentre + cell
}

func (e *patchEngine) reach(tree *search.Tree, from, to int32, g float64, tag uint8) {
	if g < num.Inf && tree.Improves(to, g) {
		tree.Relax(to, from, num.Label{G: g, Tag: tag}, search.Estimate{Cost: e.estimateAt(e.positionOf(to))})
	}
}

// reachByLine is reach for a leg that has still to be priced.
func (e *patchEngine) reachByLine(tree *search.Tree, from, to int32) {
	g := tree.Records[from].G
	if !tree.Improves(to, g) {
		return
	}
	a, b := e.vecOf(from), e.vecOf(to)
	cost, _ := e.router.priceLeg(a, b)
	e.reach(tree, from, to, g+cost+float64(e.floor*length(b.X-a.X, b.Y-a.Y)), anyLine)
}

// rate returns what the search pays for each unit of length over some ground.
func (e *patchEngine) rate(ground float64) float64 { return ground + e.floor }

func (e *patchEngine) Expand(tree *search.Tree, node int32) error {
	t := e.router.t
	here := e.positionOf(node)
	gap := here.GapTo(e.goal.Position)
	if node == startVertex || max(gap.X, gap.Y) <= endReach || min(gap.X, gap.Y) == 0 {
		e.reachByLine(tree, node, goalVertex)
	}
	if max(gap.X, gap.Y) <= endReach {
		e.reachFeet(tree, node, 4)
	}
	switch {
	case node == startVertex:
		e.reachFeet(tree, node, 0)
		e.leaveStart(tree)
	case node >= e.firstCentre:
		e.reachNearby(tree, node, 1, true)
		e.takeEdges(tree, node, node-e.firstCentre)
	case node >= e.firstFoot:
		e.reachNearby(tree, node, endReach, false)
	default:
		e.leaveVertex(tree, node)
		if e.scan.table.corners[node]&byEdges != 0 {
			e.reachNearby(tree, node, 1, true)
		}
		if t.ForBody {
			e.takeEdges(tree, node, node)
		}
	}
	return nil
}

// reachNearby offers a line to each vertex within some cells, or only to those that are
// bends, and to the centres there.
func (e *patchEngine) reachNearby(tree *search.Tree, from int32, cells float64, onlyBends bool) {
	t := e.router.t
	table := e.scan.table
	eye := e.positionOf(from)
	grid.EachCell(e.verticesNear(eye, cells+0.5), func(v image.Point) {
		id := t.ID(v)
		isNear := func(node int32) bool {
			gap := e.positionOf(node).GapTo(eye)
			return max(gap.X, gap.Y) <= cells && node != from
		}
		if table.corners[id]&divided == 0 && (table.isBend(id) || !onlyBends) && isNear(id) {
			e.reachByLine(tree, from, id)
		}
		if hasCentreNode(t, id) && isNear(e.centreNode(id)) {
			e.reachByLine(tree, from, e.centreNode(id))
		}
	})
}

func (e *patchEngine) verticesNear(p geom.Position, cells float64) image.Rectangle {
	t := e.router.t
	area := image.Rect(int(math.Ceil(p.X-cells)), int(math.Ceil(p.Y-cells)), int(p.X+cells)+1, int(p.Y+cells)+1)
	return area.Intersect(image.Rect(0, 0, t.Width+1, t.Height+1))
}

func (e *patchEngine) takeEdges(tree *search.Tree, from, cell int32) {
	t := e.router.t
	if !t.HasOpenEdge(cell) {
		return
	}
	e.arcs = t.AppendSteps(e.arcs[:0], cell, false)
	for _, a := range e.arcs {
		if t.EdgeCost(cell, a.To) != grid.Unset {
			e.reachByLine(tree, from, e.centreNode(a.To))
		}
	}
}

func (e *patchEngine) leaveStart(tree *search.Tree) {
	table := e.scan.table
	t := table.terrain
	eye := e.start.Position
	var nearby uint8
	grid.EachCell(e.verticesNear(eye, endReach+1), func(v image.Point) { nearby |= table.corners[t.ID(v)] })
	// Within one patch, a vertex that is no bend serves only to lead along the lattice.
	e.reachNearby(tree, startVertex, endReach, nearby&onBorder == 0)
	grid.EachCell(e.verticesNear(eye, 1), func(v image.Point) {
		if inLine := float64(v.X) == eye.X || float64(v.Y) == eye.Y; inLine && table.corners[t.ID(v)]&divided == 0 {
			e.reachByLine(tree, startVertex, t.ID(v))
		}
	})

	for q := range quadrant(4) {
		origin := originOf(eye, q)
		e.scan.ground = table.groundOf(faceIn(origin, q))
		if e.scan.ground == num.Inf || eye == geom.PositionOfPoint(origin) && !e.looksFromVertex(origin, q) {
			continue
		}
		rate := e.rate(e.scan.ground)
		for _, o := range e.scan.lookAround(eye, q) {
			bend := table.vertexAt(origin, q, o)
			e.reach(tree, startVertex, t.ID(bend), rate*length(float64(bend.X)-eye.X, float64(bend.Y)-eye.Y), anyLine)
		}
	}
}

// looksFromVertex reports whether a start on a vertex must look into a quadrant for itself.
// It need not if the vertex is a node, and may not if a wall or an edge is in between.
func (e *patchEngine) looksFromVertex(v image.Point, q quadrant) bool {
	table := e.scan.table
	if table.corners[table.terrain.ID(v)]&divided == 0 {
		return false
	}
	inside := centreOf(faceIn(v, q))
	return !num.Exceeds(e.router.legCost(e.router.from, inside), float64(e.scan.ground*math.Sqrt2/2))
}

// An arrival says how a line within a patch has come to a vertex.
type arrival struct {
	dx, dy float64 // of the line; both 0 if it may have crossed a border
	ground float64
	// The quadrants that it is needless to go into, as the patch has a shorter way there.
	needless uint8
}

func (e *patchEngine) arrivalAt(tree *search.Tree, node int32, v image.Point, grounds *[4]float64) (a arrival) {
	if tree.Records[node].Tag() != inPatch {
		return a
	}
	parent := vertexOf(e.router.t, tree.Records[node].Parent)
	a.dx, a.dy = float64(v.X-parent.X), float64(v.Y-parent.Y)
	// It has come through one quadrant, or between two.
	back := [2]quadrant{quadrantOf(-a.dx, -a.dy), quadrantOf(-a.dx, -a.dy)}
	a.ground = grounds[back[0]]
	if a.dx == 0 || a.dy == 0 {
		d := grid.DirectionOf(image.Pt(num.Sign(-a.dx), num.Sign(-a.dy)))
		back = [2]quadrant{quadrant(d+3) & 3, quadrant(d) & 3}
		a.ground = e.scan.table.groundAlong(v, d)
	}
	for i, q := range back {
		if grounds[q] != a.ground {
			continue
		}
		a.needless |= 1 << q
		if beside := (q + 3 + 2*quadrant(i)) & 3; grounds[beside] == a.ground {
			a.needless |= 1 << beside
		}
	}
	return a
}

func (e *patchEngine) leaveVertex(tree *search.Tree, node int32) {
	table := e.scan.table
	t := table.terrain
	v := vertexOf(t, node)
	var grounds [4]float64
	for q := range quadrant(4) {
		grounds[q] = table.groundOf(faceIn(v, q))
	}
	a := e.arrivalAt(tree, node, v, &grounds)
	g := tree.Records[node].G
	for d := range grid.FirstDiagonal {
		ground := table.groundAlong(v, d)
		step := grid.Steps[d]
		straightOn := step == image.Pt(num.Sign(a.dx), num.Sign(a.dy))
		sides := uint8(1)<<d | 1<<((d+3)&3)
		if ground == num.Inf || ground == a.ground && a.needless&sides != 0 && !straightOn {
			continue
		}
		if steps, found := table.follow(v, d); found {
			e.reach(tree, node, node+int32(steps)*t.Offsets[d], g+float64(e.rate(ground)*float64(steps)), inPatch)
		}
	}
	for q := range quadrant(4) {
		if grounds[q] == num.Inf || a.needless&(1<<q) != 0 {
			continue
		}
		// Carrying on in the same patch, a route turns only round what is not of that patch.
		var perColumn, perRow float64
		if signs := q.signs(); grounds[q] == a.ground && a.dx*float64(signs.X) > 0 && a.dy*float64(signs.Y) > 0 {
			if grounds[q^1] == a.ground { // the quadrant to the left or right
				perColumn, perRow = math.Abs(a.dy)*turnSlack, -math.Abs(a.dx)
			} else if grounds[q^3] == a.ground {
				perColumn, perRow = -math.Abs(a.dy), math.Abs(a.dx)*turnSlack
			}
		}
		e.crossPatch(tree, node, v, q, grounds[q], perColumn, perRow)
	}
}

// crossPatch relaxes the lines from a vertex into a quadrant whose columns and rows,
// weighted, do not add up to less than 0.
func (e *patchEngine) crossPatch(tree *search.Tree, node int32, v image.Point, q quadrant, ground, perColumn, perRow float64) {
	table := e.scan.table
	t := table.terrain
	signs := q.signs()
	g := tree.Records[node].G
	rate := e.rate(ground)
	face := faceIn(v, q)
	if table.groundOf(face.Add(image.Pt(signs.X, 0))) != ground && table.groundOf(face.Add(image.Pt(0, signs.Y))) != ground {
		// Where the cost changes at every cell, there is no need to look or to remember.
		if far := node + t.Offsets[4+q]; table.isBend(far) {
			e.reach(tree, node, far, g+float64(rate*math.Sqrt2), inPatch)
		}
		return
	}
	e.scan.ground = ground
	seen, extent := e.scan.seenFrom(e.cache, v, q)
	rowBits := table.rowBits()
	down := int32(signs.Y) * t.Stride
	for _, o := range seen {
		gap := unpackOffset(o, rowBits)
		columns, rows := float64(gap.X), float64(gap.Y)
		if float64(columns*perColumn)+float64(rows*perRow) < 0 {
			continue
		}
		to := node + int32(gap.X*signs.X) + int32(gap.Y)*down
		if there := g + float64(rate*length(columns, rows)); tree.Improves(to, there) {
			e.reach(tree, node, to, there, inPatch)
		}
	}

	eye := geom.PositionOfPoint(v)
	dx, dy := e.goal.X-eye.X, e.goal.Y-eye.Y
	columns, rows := dx*float64(signs.X), dy*float64(signs.Y)
	if columns > 0 && rows > 0 && columns <= float64(extent.X) && rows <= float64(extent.Y) {
		there := g + float64(rate*length(dx, dy))
		if tree.Improves(goalVertex, there) && e.scan.sees(eye, e.goal.Position) {
			e.reachByLine(tree, node, goalVertex)
		}
	}
}

// route lists the nodes of the route found.
func (e *patchEngine) route(tree *search.Tree) (nodes []Vec) {
	for _, node := range tree.WalkBack(goalVertex) {
		nodes = append(nodes, e.vecOf(node))
	}
	return nodes
}
