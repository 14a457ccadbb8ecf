package anyangle

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/gridsearch"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/task"
)

// Vec is the twin of the public type.
type Vec struct{ X, Y float64 }

// A Path is the twin of a public path of those.
type Path struct {
	Nodes    []Vec
	Cost     float64
	Expanded int
}

func centreOf(p image.Point) Vec { return Vec{float64(p.X) + 0.5, float64(p.Y) + 0.5} }

// cell returns the cell that holds v, which must be finite.
func (v Vec) cell() image.Point { return image.Pt(int(math.Floor(v.X)), int(math.Floor(v.Y))) }

// Find is AnyAngle, for a grid and a context that have been checked. It borrows a search that is bound to the space.
func Find(ctx context.Context, cells *grid.Grid, s *search.Search, space *gridsearch.Space, from, to Vec) (Path, error) {
	g := Lines{cells}
	if err := cmp.Or(g.checkPosition(from, "start"), g.checkPosition(to, "goal"), ctx.Err()); err != nil {
		return Path{}, err
	}
	t, err := g.Settled(task.Checkpoint{Ctx: ctx})
	if err != nil {
		return Path{}, err
	}
	r := router{grid: g, view: g.View(), t: t, ctx: ctx, from: from, to: to}
	if r.view != nil {
		r.shape = r.view.Shape
	}
	if r.shape.Size > 1 && t.Moves.PassesOneWall() && !r.isEven() {
		r.grid = g.cuttingNoCorner()
		r.view = r.grid.View()
	}
	if err := space.Bind(&s.Request, r.grid.Grid); err != nil {
		return Path{}, err
	}
	r.search = s
	r.engine = cornerEngines.Get().(*cornerEngine)
	defer cornerEngines.Put(r.engine)
	defer r.engine.release()

	var path Path
	if r.isEven() && r.shape.Radius == 0 {
		path, err = r.shortest()
	} else {
		path, err = r.smoothed()
	}
	if err == nil && path.Cost == num.Inf {
		return Path{Expanded: path.Expanded}, fmt.Errorf("%w: the total overflows on the way to %v", fault.ErrInvalidCost, to)
	}
	return path, err
}

// cuttingNoCorner returns a view on which a diagonal needs both cells beside it.
func (g Lines) cuttingNoCorner() Lines {
	careful, _ := g.With(grid.Rules{Step: func(from, to image.Point, cost float64) float64 { // which cannot fail
		isStep := grid.DirectionOf(to.Sub(from)) != grid.AnyDirection
		if isStep && !(g.IsOpen(image.Pt(from.X, to.Y)) && g.IsOpen(image.Pt(to.X, from.Y))) {
			return num.Inf
		}
		return cost
	}})
	return Lines{careful}
}

func (g Lines) checkPosition(v Vec, role string) error {
	size := g.Bounds().Size()
	if !(v.X >= 0 && v.X <= float64(size.X) && v.Y >= 0 && v.Y <= float64(size.Y)) {
		return fmt.Errorf("%w: %s %v is not on the %d×%d grid", fault.ErrOutOfBounds, role, v, size.X, size.Y)
	}
	return nil
}

func blockedAt(v Vec, role string) error {
	return fmt.Errorf("%w: the unit does not fit at %s %v, for a wall or the edge of the grid", fault.ErrBlocked, role, v)
}

// cornerEngines holds the idle ones, for their scratch memory.
var cornerEngines = sync.Pool{New: func() any { return new(cornerEngine) }}

// A router is one call of AnyAngle.
type router struct {
	grid     Lines
	view     *grid.View // or nil
	shape    grid.Shape
	t        *grid.Terrain // under all that the view remembers
	search   *search.Search
	engine   *cornerEngine
	ctx      context.Context
	from, to Vec
}

// isEven reports whether the cheapest route is simply the shortest round the walls of t.
func (r *router) isEven() bool {
	t := r.t
	return !t.Moves.Hex() && t.Even() && !t.HasEdges() && !r.view.Dynamic() && !r.view.RulesSteps()
}

// onLattice returns where a position lies among vertices that are shifted by so much.
// It is rounded just enough for its distance to any of them to be exact, and if it is off
// a line of the lattice, kept clear of it.
func (r *router) onLattice(v Vec, shift float64) geom.Position {
	large := float64(int(1) << bits.Len(uint(max(r.t.Width, r.t.Height)+1)))
	along := func(x float64) float64 {
		line := math.Round(x - shift)
		if gap := x - (line + shift); gap != 0 && math.Abs(gap) < large*num.Negligible {
			return line + math.Copysign(large*num.Negligible, gap)
		}
		return x - shift + large - large
	}
	return geom.Position{X: along(v.X), Y: along(v.Y)}
}

// latticeShift returns the Vec coordinates of vertex (0, 0).
func (r *router) latticeShift() float64 {
	if r.t.ForBody {
		return 0.5
	}
	return 0
}

// cellsTouching appends the open cells that a point touches, its own first.
func (r *router) cellsTouching(cells []image.Point, p geom.Position) []image.Point {
	own := Vec{p.X, p.Y}.cell()
	for _, back := range [4]image.Point{{}, {X: 1}, {Y: 1}, {X: 1, Y: 1}} {
		touches := (back.X == 0 || p.X == float64(own.X)) && (back.Y == 0 || p.Y == float64(own.Y))
		if touches && r.grid.IsOpen(own.Sub(back)) {
			cells = append(cells, own.Sub(back))
		}
	}
	cornered := len(cells) == 2 && cells[1] == cells[0].Sub(image.Pt(1, 1)) && !r.t.Moves.Passes(false, false)
	if cornered {
		return cells[:1]
	}
	return cells
}

// positionsAround appends the positions of a body that a point of the lattice lies among.
func positionsAround(positions []image.Point, p geom.Position) []image.Point {
	area := grid.CellRect(Vec{p.X, p.Y}.cell()).Union(grid.CellRect(image.Pt(int(math.Ceil(p.X)), int(math.Ceil(p.Y)))))
	grid.EachCell(area, func(cell image.Point) { positions = append(positions, cell) })
	return positions
}

// locate returns an end on the lattice, and appends the cells that it can set out from.
func (r *router) locate(cells []image.Point, v Vec, role string) (routeEnd, []image.Point, error) {
	end := routeEnd{Position: r.onLattice(v, r.latticeShift())}
	if r.t.ForBody {
		cells = positionsAround(cells, end.Position)
	} else {
		cells = r.cellsTouching(cells, end.Position)
	}
	if len(cells) == 0 || slices.ContainsFunc(cells, func(p image.Point) bool { return !r.grid.IsOpen(p) }) {
		return end, nil, blockedAt(v, role)
	}
	end.cornered = !r.t.ForBody && len(cells) == 1 && end.Position == geom.PositionOfPoint(cells[0])
	end.cornered = end.cornered && !r.t.Moves.Passes(false, false)
	return end, cells, nil
}

// shortest is AnyAngle where it is exact.
func (r *router) shortest() (Path, error) {
	room := r.engine.cells[:]
	start, starts, err := r.locate(room[:0:4], r.from, "start")
	if err != nil {
		return Path{}, err
	}
	goal, goals, err := r.locate(room[4:4], r.to, "goal")
	if err != nil {
		return Path{}, err
	}
	bends, err := r.bendsBetween(start, goal, starts, goals)
	path := Path{Expanded: r.search.Tree.Expanded}
	if err != nil {
		return path, err
	}
	path.Nodes = append(make([]Vec, 0, len(bends)+2), r.from)
	for _, vertex := range bends {
		p := geom.PositionOfPoint(r.t.Point(vertex))
		path.Nodes = append(path.Nodes, Vec{p.X + r.latticeShift(), p.Y + r.latticeShift()})
	}
	if r.to != r.from {
		path.Nodes = append(path.Nodes, r.to)
	}
	for i, v := range path.Nodes[1:] {
		path.Cost += length(v.X-path.Nodes[i].X, v.Y-path.Nodes[i].Y)
	}
	path.Cost *= r.t.CostRange().Least
	return path, nil
}

// bendsBetween searches the corners. It sets up an ordinary search between the cells at
// the ends, whose memory and whose check of regions it then uses.
func (r *router) bendsBetween(start, goal routeEnd, starts, goals []image.Point) ([]int32, error) {
	s := r.search
	if err := r.begin(starts, nil, goals, nil); err != nil || start.Position == goal.Position {
		return nil, err
	}
	if err := s.Plan(r.ctx); err != nil || s.Hopeless != nil {
		return nil, cmp.Or(err, fault.ErrNoPath)
	}
	if err := s.MakeRoom(r.ctx, &s.Tree); err != nil {
		return nil, err
	}
	p := search.Dijkstra
	p.Unguided = false
	p.Uncarried = true
	p.PollEvery = 16
	p.CheckAt = s.Policy.CheckAt
	engine := r.engine
	if err := engine.open(s.Checkpoint(r.ctx), r.t, &s.Tree, p, start, goal); err != nil {
		return nil, err
	}
	switch stop := s.Run(r.ctx, engine, search.GoalFunc(func(int32) bool { return true })); stop {
	case nil:
		return engine.bends(&s.Tree), nil
	case search.ErrExhausted, search.ErrOutOfReach:
		return nil, fault.ErrNoPath
	default:
		return nil, stop
	}
}

// smoothed is AnyAngle where it is not exact.
func (r *router) smoothed() (Path, error) {
	starts, startCosts, err := r.centresNear(r.from, "start")
	if err != nil {
		return Path{}, err
	}
	goals, goalCosts, err := r.centresNear(r.to, "goal")
	if err != nil {
		return Path{}, err
	}
	var path search.Result
	err = fault.ErrNoPath
	if len(starts) > 0 && len(goals) > 0 {
		path, err = r.find(starts, startCosts, goals, goalCosts)
	}
	if err == fault.ErrNoPath { // there may still be room between the centres
		if cost := r.legCost(r.from, r.to); cost < num.Inf {
			return Path{slices.Compact([]Vec{r.from, r.to}), cost, path.Expanded}, nil
		}
	}
	if err != nil {
		return Path{Expanded: path.Expanded}, err
	}
	waypoints, err := r.grid.Smooth(task.Checkpoint{Ctx: r.ctx}, r.t.Points(path.IDs))
	if err == nil && r.shape.Radius > 0 && r.isEven() {
		waypoints, err = r.shortenForDisc(waypoints)
	}
	if err != nil {
		return Path{Expanded: path.Expanded}, err
	}
	route := r.joinEnds(waypoints)
	route.Expanded = path.Expanded
	return route, nil
}

// begin sets up a search between some open cells, whose costs may be nil.
func (r *router) begin(starts []image.Point, startCosts []float64, goals []image.Point, goalCosts []float64) error {
	var room [2][4]graph.End // an end of a route touches at most four cells
	return r.search.BeginBetween(r.appendEnds(room[0][:0], starts, startCosts), r.appendEnds(room[1][:0], goals, goalCosts), estimate.ByDefault)
}

func (r *router) appendEnds(ends []graph.End, cells []image.Point, costs []float64) []graph.End {
	for i, p := range cells {
		ends = append(ends, graph.End{ID: r.t.ID(p), Cost: graph.CostAt(costs, i)})
	}
	return ends
}

func (r *router) find(starts []image.Point, startCosts []float64, goals []image.Point, goalCosts []float64) (search.Result, error) {
	if len(starts) == 1 && len(goals) == 1 { // so that the path is that of Search
		startCosts = nil
		goalCosts = nil
	}
	if err := r.begin(starts, startCosts, goals, goalCosts); err != nil {
		return search.Result{}, err
	}
	return r.search.Finish(r.ctx)
}

// centresNear returns the cells whose centres the unit can go straight to from an end,
// or come from, and what that costs.
func (r *router) centresNear(end Vec, role string) (cells []image.Point, costs []float64, err error) {
	own := r.t.Clamp(end.cell())
	if _, badRule := r.grid.CheckedCost(own); badRule != nil {
		return nil, nil, badRule
	}
	atCentre := end == centreOf(own) || r.t.Moves.Hex()
	switch {
	case atCentre && r.grid.IsOpen(own):
		return []image.Point{own}, []float64{0}, nil
	case atCentre || !r.fitsAt(end):
		return nil, nil, blockedAt(end, role)
	}
	for _, cell := range positionsAround(nil, geom.Position{X: end.X - 0.5, Y: end.Y - 0.5}) {
		from, to := end, centreOf(cell)
		if role == "goal" {
			from, to = to, from
		}
		if !r.grid.IsOpen(cell) {
			continue
		}
		if cost := r.legCost(from, to); cost < num.Inf {
			cells = append(cells, cell)
			costs = append(costs, cost)
		}
	}
	return cells, costs, nil
}

// joinEnds makes a route of the waypoints between two centres. It goes straight from
// each end to as late a waypoint as it can for no more.
func (r *router) joinEnds(waypoints []image.Point) Path {
	var nodes []Vec
	var legs []float64 // the cost from each node to the next
	for i, p := range waypoints {
		nodes = append(nodes, centreOf(p))
		if i > 0 {
			legs = append(legs, r.grid.LineCost(waypoints[i-1:i+1]))
		}
	}
	if r.t.Moves.Hex() {
		nodes = slices.Concat([]Vec{r.from}, nodes[1:max(len(nodes)-1, 1)], []Vec{r.to})
		return Path{Nodes: slices.Compact(nodes), Cost: num.Sum(legs)}
	}
	if r.to != nodes[len(nodes)-1] {
		legs = append(legs, r.legCost(nodes[len(nodes)-1], r.to))
		nodes = append(nodes, r.to)
		for i := 0; i < len(legs)-1; i++ {
			if cost := r.legCost(nodes[i], r.to); cost < num.Inf && !num.Exceeds(cost, num.Sum(legs[i:])) {
				nodes = append(nodes[:i+1], r.to)
				legs = append(legs[:i], cost)
			}
		}
	}
	if r.from != nodes[0] {
		legs = slices.Insert(legs, 0, r.legCost(r.from, nodes[0]))
		nodes = slices.Insert(nodes, 0, r.from)
		for i := len(legs); i > 1; i-- {
			if cost := r.legCost(r.from, nodes[i]); cost < num.Inf && !num.Exceeds(cost, num.Sum(legs[:i])) {
				nodes = slices.Delete(nodes, 1, i)
				legs = slices.Replace(legs, 0, i, cost)
				break
			}
		}
	}
	return Path{Nodes: slices.Compact(nodes), Cost: num.Sum(legs)}
}

// shortenForDisc returns waypoints no dearer than some. The shortest route over the
// lattice of a disc's positions goes round each wall on the right side, which a path
// of steps may not. It only keeps a little too far off.
func (r *router) shortenForDisc(waypoints []image.Point) ([]image.Point, error) {
	first, last := waypoints[:1], waypoints[len(waypoints)-1:]
	if len(waypoints) <= 2 {
		return waypoints, nil
	}
	start, goal := routeEnd{Position: geom.PositionOfPoint(first[0])}, routeEnd{Position: geom.PositionOfPoint(last[0])}
	bends, err := r.bendsBetween(start, goal, first, last)
	if err == fault.ErrNoPath { // the path squeezes through on a diagonal
		return waypoints, nil
	}
	if err != nil {
		return nil, err
	}
	taut, err := r.grid.Smooth(task.Checkpoint{Ctx: r.ctx}, slices.Concat(first, r.t.Points(bends), last))
	if err != nil || r.grid.LineCost(taut) < r.grid.LineCost(waypoints) {
		return taut, err
	}
	return waypoints, nil
}
