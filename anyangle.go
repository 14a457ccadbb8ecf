package astar

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"sync"
)

// Vec is a position on a [Grid]. Cell (x, y) spans x to x+1 and y to y+1, so its
// centre is at (x+0.5, y+0.5).
type Vec struct{ X, Y float64 }

func centreOf(p Point) Vec { return Vec{float64(p.X) + 0.5, float64(p.Y) + 0.5} }

// cell returns the cell that holds v, which must be finite.
func (v Vec) cell() Point { return Pt(int(math.Floor(v.X)), int(math.Floor(v.Y))) }

// AnyAngle returns an any-angle route between two positions: straight lines that need
// not follow the cells. Its Nodes are the ends and the points where it bends. Its Cost
// is that of [Grid.LineCost]: the length within each cell times that cell's cost, plus
// any tolls on the way. A leg may also be an edge from [Grid.SetEdge].
//
// The route is the true shortest if the cells are square and all cost the same, the
// unit is a point or has a Size, and there are no edges, no Step rule and no Cost rule
// that is not Fixed. Such a route may touch a wall, which [Grid.LineOfSight] does not
// allow. It passes between two walls that meet at a corner only under [EightSqueeze].
// An end that lies on such a corner belongs to the cell below and to the right of it,
// if that is open.
//
// On any other grid the route bends at the centres of cells. Between two centres it is
// then never dearer than a search followed by [Grid.Smooth]. On hexagons, an end
// stands for the centre of its cell.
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
	if err := cmp.Or(g.checkPosition(from, "start"), g.checkPosition(to, "goal"), ctx.Err()); err != nil {
		return Path[Vec]{}, err
	}
	t, err := g.settled(checkpoint{ctx: ctx})
	if err != nil {
		return Path[Vec]{}, err
	}
	r := router{grid: g, view: g.view(), t: t, ctx: ctx, from: from, to: to}
	if r.view != nil {
		r.shape = r.view.shape
	}
	if r.shape.size > 1 && t.moves.passesOneWall() && !r.isEven() {
		r.grid = g.cuttingNoCorner()
		r.view = r.grid.view()
	}
	s := Searcher[Point]{Graph: r.grid}
	r.search, err = s.acquire(ctx)
	if err != nil {
		return Path[Vec]{}, err
	}
	defer s.release()
	r.engine = cornerEngines.Get().(*cornerEngine)
	defer cornerEngines.Put(r.engine)
	defer r.engine.release()

	var path Path[Vec]
	if r.isEven() && r.shape.radius == 0 {
		path, err = r.shortest()
	} else {
		path, err = r.smoothed()
	}
	if err == nil && path.Cost == infinity {
		return Path[Vec]{Expanded: path.Expanded}, fmt.Errorf("%w: the total overflows on the way to %v", ErrInvalidCost, to)
	}
	return path, err
}

// cuttingNoCorner returns a view on which a diagonal needs both cells beside it.
func (g *Grid) cuttingNoCorner() *Grid {
	careful, _ := g.With(Rules{Step: func(from, to Point, cost float64) float64 { // which cannot fail
		isStep := directionOf(to.Sub(from)) != anyDirection
		if isStep && !(g.isOpen(Pt(from.X, to.Y)) && g.isOpen(Pt(to.X, from.Y))) {
			return infinity
		}
		return cost
	}})
	return careful
}

func (g *Grid) checkPosition(v Vec, role string) error {
	size := g.Bounds().Size()
	if !(v.X >= 0 && v.X <= float64(size.X) && v.Y >= 0 && v.Y <= float64(size.Y)) {
		return fmt.Errorf("%w: %s %v is not on the %d×%d grid", ErrOutOfBounds, role, v, size.X, size.Y)
	}
	return nil
}

func blockedAt(v Vec, role string) error {
	return fmt.Errorf("%w: the unit does not fit at %s %v, for a wall or the edge of the grid", ErrBlocked, role, v)
}

// cornerEngines holds the idle ones, for their scratch memory.
var cornerEngines = sync.Pool{New: func() any { return new(cornerEngine) }}

// A router is one call of AnyAngle.
type router struct {
	grid     *Grid
	view     *view // or nil
	shape    shape
	t        *terrain // under all that the view remembers
	search   *search[Point]
	engine   *cornerEngine
	ctx      context.Context
	from, to Vec
}

// isEven reports whether the cheapest route is simply the shortest round the walls of t.
func (r *router) isEven() bool {
	t := r.t
	return !t.moves.hex() && t.even() && !t.hasEdges() && !r.view.dynamic() && !r.view.rulesSteps()
}

// onLattice returns where a position lies among vertices that are shifted by so much.
// It is rounded just enough for its distance to any of them to be exact, and if it is off
// a line of the lattice, kept clear of it.
func (r *router) onLattice(v Vec, shift float64) position {
	large := float64(int(1) << bits.Len(uint(max(r.t.width, r.t.height)+1)))
	along := func(x float64) float64 {
		line := math.Round(x - shift)
		if gap := x - (line + shift); gap != 0 && math.Abs(gap) < large*negligible {
			return line + math.Copysign(large*negligible, gap)
		}
		return x - shift + large - large
	}
	return position{x: along(v.X), y: along(v.Y)}
}

// latticeShift returns the Vec coordinates of vertex (0, 0).
func (r *router) latticeShift() float64 {
	if r.t.forBody {
		return 0.5
	}
	return 0
}

// cellsTouching appends the open cells that a point touches, its own first.
func (r *router) cellsTouching(cells []Point, p position) []Point {
	own := Vec{p.x, p.y}.cell()
	for _, back := range [4]Point{{}, {X: 1}, {Y: 1}, {X: 1, Y: 1}} {
		touches := (back.X == 0 || p.x == float64(own.X)) && (back.Y == 0 || p.y == float64(own.Y))
		if touches && r.grid.isOpen(own.Sub(back)) {
			cells = append(cells, own.Sub(back))
		}
	}
	cornered := len(cells) == 2 && cells[1] == cells[0].Sub(Pt(1, 1)) && !r.t.moves.passes(false, false)
	if cornered {
		return cells[:1]
	}
	return cells
}

// positionsAround appends the positions of a body that a point of the lattice lies among.
func positionsAround(positions []Point, p position) []Point {
	area := cellRect(Vec{p.x, p.y}.cell()).Union(cellRect(Pt(int(math.Ceil(p.x)), int(math.Ceil(p.y)))))
	eachCell(area, func(cell Point) { positions = append(positions, cell) })
	return positions
}

// locate returns an end on the lattice, and appends the cells that it can set out from.
func (r *router) locate(cells []Point, v Vec, role string) (routeEnd, []Point, error) {
	end := routeEnd{position: r.onLattice(v, r.latticeShift())}
	if r.t.forBody {
		cells = positionsAround(cells, end.position)
	} else {
		cells = r.cellsTouching(cells, end.position)
	}
	if len(cells) == 0 || slices.ContainsFunc(cells, func(p Point) bool { return !r.grid.isOpen(p) }) {
		return end, nil, blockedAt(v, role)
	}
	end.cornered = !r.t.forBody && len(cells) == 1 && end.position == positionOfPoint(cells[0])
	end.cornered = end.cornered && !r.t.moves.passes(false, false)
	return end, cells, nil
}

// shortest is AnyAngle where it is exact.
func (r *router) shortest() (Path[Vec], error) {
	room := r.engine.cells[:]
	start, starts, err := r.locate(room[:0:4], r.from, "start")
	if err != nil {
		return Path[Vec]{}, err
	}
	goal, goals, err := r.locate(room[4:4], r.to, "goal")
	if err != nil {
		return Path[Vec]{}, err
	}
	bends, err := r.bendsBetween(start, goal, starts, goals)
	path := Path[Vec]{Expanded: r.search.tree.expanded}
	if err != nil {
		return path, err
	}
	path.Nodes = append(make([]Vec, 0, len(bends)+2), r.from)
	for _, vertex := range bends {
		p := positionOfPoint(r.t.point(vertex))
		path.Nodes = append(path.Nodes, Vec{p.x + r.latticeShift(), p.y + r.latticeShift()})
	}
	if r.to != r.from {
		path.Nodes = append(path.Nodes, r.to)
	}
	for i, v := range path.Nodes[1:] {
		path.Cost += length(v.X-path.Nodes[i].X, v.Y-path.Nodes[i].Y)
	}
	path.Cost *= r.t.costRanges.all().least
	return path, nil
}

// bendsBetween searches the corners. It sets up an ordinary search between the cells at
// the ends, whose memory and whose check of regions it then uses.
func (r *router) bendsBetween(start, goal routeEnd, starts, goals []Point) ([]int32, error) {
	s := r.search
	s.Query = Query[Point]{Starts: starts, Goals: goals}
	if err := s.begin(); err != nil || start.position == goal.position {
		return nil, err
	}
	if err := s.makePlan(r.ctx); err != nil || s.ends.hopeless != nil {
		return nil, cmp.Or(err, ErrNoPath)
	}
	if err := s.makeRoom(s.checkpoint(r.ctx), &s.tree); err != nil {
		return nil, err
	}
	p := dijkstra
	p.unguided = false
	p.uncarried = true
	p.pollEvery = 16
	p.checkAt = s.plan.policy.checkAt
	engine := r.engine
	if err := engine.open(s.checkpoint(r.ctx), r.t, &s.tree, p, start, goal); err != nil {
		return nil, err
	}
	switch stop := s.run(r.ctx, engine, goalFunc(func(int32) bool { return true })); stop {
	case nil:
		return engine.bends(&s.tree), nil
	case errExhausted, errOutOfReach:
		return nil, ErrNoPath
	default:
		return nil, stop
	}
}

// smoothed is AnyAngle where it is not exact.
func (r *router) smoothed() (Path[Vec], error) {
	starts, startCosts, err := r.centresNear(r.from, "start")
	if err != nil {
		return Path[Vec]{}, err
	}
	goals, goalCosts, err := r.centresNear(r.to, "goal")
	if err != nil {
		return Path[Vec]{}, err
	}
	var path Path[Point]
	err = ErrNoPath
	if len(starts) > 0 && len(goals) > 0 {
		path, err = r.find(Query[Point]{Starts: starts, Goals: goals, StartCosts: startCosts, GoalCosts: goalCosts})
	}
	if err == ErrNoPath { // there may still be room between the centres
		if cost := r.legCost(r.from, r.to); cost < infinity {
			return Path[Vec]{slices.Compact([]Vec{r.from, r.to}), cost, path.Expanded}, nil
		}
	}
	if err != nil {
		return Path[Vec]{Expanded: path.Expanded}, err
	}
	waypoints, err := r.grid.smooth(checkpoint{ctx: r.ctx}, path.Nodes)
	if err == nil && r.shape.radius > 0 && r.isEven() {
		waypoints, err = r.shortenForDisc(waypoints)
	}
	if err != nil {
		return Path[Vec]{Expanded: path.Expanded}, err
	}
	route := r.joinEnds(waypoints)
	route.Expanded = path.Expanded
	return route, nil
}

func (r *router) find(q Query[Point]) (Path[Point], error) {
	r.search.Query = q
	if len(q.Starts) == 1 && len(q.Goals) == 1 { // so that the path is that of Search
		r.search.Query = Query[Point]{Starts: q.Starts, Goals: q.Goals}
	}
	return r.search.find(r.ctx)
}

// centresNear returns the cells whose centres the unit can go straight to from an end,
// or come from, and what that costs.
func (r *router) centresNear(end Vec, role string) (cells []Point, costs []float64, err error) {
	own := r.t.clamp(end.cell())
	if _, badRule := r.grid.cost(own); badRule != nil {
		return nil, nil, badRule
	}
	atCentre := end == centreOf(own) || r.t.moves.hex()
	switch {
	case atCentre && r.grid.isOpen(own):
		return []Point{own}, []float64{0}, nil
	case atCentre || !r.fitsAt(end):
		return nil, nil, blockedAt(end, role)
	}
	for _, cell := range positionsAround(nil, position{x: end.X - 0.5, y: end.Y - 0.5}) {
		from, to := end, centreOf(cell)
		if role == "goal" {
			from, to = to, from
		}
		if !r.grid.isOpen(cell) {
			continue
		}
		if cost := r.legCost(from, to); cost < infinity {
			cells = append(cells, cell)
			costs = append(costs, cost)
		}
	}
	return cells, costs, nil
}

// joinEnds makes a route of the waypoints between two centres. It goes straight from
// each end to as late a waypoint as it can for no more.
func (r *router) joinEnds(waypoints []Point) Path[Vec] {
	var nodes []Vec
	var legs []float64 // the cost from each node to the next
	for i, p := range waypoints {
		nodes = append(nodes, centreOf(p))
		if i > 0 {
			legs = append(legs, r.grid.LineCost(waypoints[i-1:i+1]))
		}
	}
	if r.t.moves.hex() {
		nodes = slices.Concat([]Vec{r.from}, nodes[1:max(len(nodes)-1, 1)], []Vec{r.to})
		return Path[Vec]{Nodes: slices.Compact(nodes), Cost: sum(legs)}
	}
	if r.to != nodes[len(nodes)-1] {
		legs = append(legs, r.legCost(nodes[len(nodes)-1], r.to))
		nodes = append(nodes, r.to)
		for i := 0; i < len(legs)-1; i++ {
			if cost := r.legCost(nodes[i], r.to); cost < infinity && !exceeds(cost, sum(legs[i:])) {
				nodes = append(nodes[:i+1], r.to)
				legs = append(legs[:i], cost)
			}
		}
	}
	if r.from != nodes[0] {
		legs = slices.Insert(legs, 0, r.legCost(r.from, nodes[0]))
		nodes = slices.Insert(nodes, 0, r.from)
		for i := len(legs); i > 1; i-- {
			if cost := r.legCost(r.from, nodes[i]); cost < infinity && !exceeds(cost, sum(legs[:i])) {
				nodes = slices.Delete(nodes, 1, i)
				legs = slices.Replace(legs, 0, i, cost)
				break
			}
		}
	}
	return Path[Vec]{Nodes: slices.Compact(nodes), Cost: sum(legs)}
}

func sum(costs []float64) (total float64) {
	for _, cost := range costs {
		total += cost
	}
	return total
}

// shortenForDisc returns waypoints no dearer than some. The shortest route over the
// lattice of a disc's positions goes round each wall on the right side, which a path
// of steps may not. It only keeps a little too far off.
func (r *router) shortenForDisc(waypoints []Point) ([]Point, error) {
	first, last := waypoints[:1], waypoints[len(waypoints)-1:]
	if len(waypoints) <= 2 {
		return waypoints, nil
	}
	start, goal := routeEnd{position: positionOfPoint(first[0])}, routeEnd{position: positionOfPoint(last[0])}
	bends, err := r.bendsBetween(start, goal, first, last)
	if err == ErrNoPath { // the path squeezes through on a diagonal
		return waypoints, nil
	}
	if err != nil {
		return nil, err
	}
	taut, err := r.grid.smooth(checkpoint{ctx: r.ctx}, slices.Concat(first, nodesOf(r.search.space, bends), last))
	if err != nil || r.grid.LineCost(taut) < r.grid.LineCost(waypoints) {
		return taut, err
	}
	return waypoints, nil
}

// Lines between any two positions, on square cells.

// fitsAt reports whether the unit may stand at a position.
func (r *router) fitsAt(v Vec) bool {
	if r.legCost(v, v) == infinity {
		return false
	}
	if r.shape.radius == 0 {
		return true
	}
	// The disc's centre is in the open, so see that it reaches no side of a wall or a fence.
	base := r.grid.terrain()
	centre := position{x: v.X - 0.5, y: v.Y - 0.5}
	fits := true
	eachCell(cellRect(v.cell()).Inset(-int(min(r.shape.radius, float64(base.width)))-1).Intersect(base.bounds()), func(p Point) {
		for d := range firstDiagonal {
			beyond := p.Add(steps[d])
			middle := position{x: float64(float64(p.X+beyond.X) / 2), y: float64(float64(p.Y+beyond.Y) / 2)}
			across := positionOfPoint(steps[d.turn(1)])
			a := middle.plus(position{x: float64(across.x / 2), y: float64(across.y / 2)})
			b := middle.plus(position{x: float64(-across.x / 2), y: float64(-across.y / 2)})
			if fits && r.shape.overlaps(centre, a, b) {
				fenced := base.nearEdge(base.id(p)) && base.fencedFrom(p, func(other Point) bool { return other == beyond })
				fits = !fenced && r.view.groundCost(beyond) < infinity
			}
		}
	})
	return fits
}

// legCost returns the cost of a straight line between two positions where the unit
// fits, or +Inf if it is not clear. Where it passes exactly through a corner, it is
// taken to go by the cheaper side.
func (r *router) legCost(from, to Vec) float64 {
	if r.t.moves.hex() {
		return infinity
	}
	l := r.grid.lineOf(from.cell(), to.cell())
	shift := 0.0
	if l.square {
		shift = r.latticeShift()
	}
	a, b := r.onLattice(from, shift), r.onLattice(to, shift)
	course := position{x: b.x - a.x, y: b.y - a.y}
	var total float64
	var previous Point
	done := 0.0
	for first := true; first || done < 1; first = false {
		// Take the line from one crossing of the lattice to the next.
		leave := min(nextCrossing(a.x, b.x, done), nextCrossing(a.y, b.y, done), 1)
		share := float64((done + leave) / 2)
		middle := position{x: a.x + float64(share*course.x), y: a.y + float64(share*course.y)}
		cell, cost := r.groundUnder(&l, middle, course)
		if !(cost < infinity) {
			return infinity
		}
		total += float64(float64((leave-done)*length(course.x, course.y)) * cost)
		if l.square {
			total += l.excessAcross(positionsAround(nil, middle), course)
		} else if !first {
			total += l.excessBetween(previous, cell)
		}
		previous = cell
		done = leave
	}
	centreLine := [2]position{{x: from.X - 0.5, y: from.Y - 0.5}, {x: to.X - 0.5, y: to.Y - 0.5}}
	if !(total < infinity) || l.disc && !l.clearsDisc(centreLine[0], centreLine[1]) || !r.respectsCorner(from, to) || !r.respectsCorner(to, from) {
		return infinity
	}
	return total
}

// respectsCorner reports whether a line that ends between two walls is on the side that the end belongs to.
func (r *router) respectsCorner(end, other Vec) bool {
	if r.t.forBody {
		return true
	}
	located, _, _ := r.locate(nil, end, "")
	return located.faces(other.X-end.X, other.Y-end.Y)
}

// nextCrossing returns the first share of the way from a to b, beyond some, at which
// a coordinate is whole.
func nextCrossing(a, b, done float64) float64 {
	if a == b {
		return infinity
	}
	step := math.Copysign(1, b-a)
	whole := math.Round(a+float64(done*(b-a))) - step
	for (whole-a)/(b-a) <= done {
		whole += step
	}
	return (whole - a) / (b - a)
}

// groundUnder returns the cell that the unit is on at a point of a line, and what that costs.
func (r *router) groundUnder(l *line, p, course position) (Point, float64) {
	cell := Vec{p.x, p.y}.cell()
	if l.square {
		dearest := 0.0
		for _, position := range positionsAround(nil, p) {
			dearest = max(dearest, l.cost(position))
		}
		return cell, dearest
	}
	if !l.disc && !(l.cost(cell) < infinity) { // it may run along a wall
		beside := Pt(oneIf(course.x == 0 && p.x == float64(cell.X)), oneIf(course.y == 0 && p.y == float64(cell.Y)))
		for _, back := range [3]Point{{X: beside.X}, {Y: beside.Y}, beside} {
			if l.cost(cell.Sub(back)) < infinity {
				cell = cell.Sub(back)
				break
			}
		}
	}
	return cell, l.cost(cell)
}
