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
	r := routers.Get().(*router)
	defer r.release()
	r.query = query{grid: g, view: g.View(), t: t, ctx: ctx, from: from, to: to}
	if r.view != nil {
		r.shape = r.view.Shape
	}
	if err := space.Bind(&s.Request, cells); err != nil {
		return Path{}, err
	}
	r.search = s
	r.space = space
	path, err := r.find()
	if err == nil && path.Cost == num.Inf {
		return Path{Expanded: path.Expanded}, r.overflow()
	}
	return path, err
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

// routers holds the idle ones, for their scratch memory.
var routers = sync.Pool{New: func() any { return new(router) }}

// A router answers one call of AnyAngle at a time.
type router struct {
	query
	corners cornerEngine
	patches patchEngine
	cells   [8]image.Point // room for those that the ends touch
}

type query struct {
	grid      Lines
	view      *grid.View // or nil
	shape     grid.Shape
	t         *grid.Terrain // under all that the view remembers
	search    *search.Search
	space     *gridsearch.Space
	ctx       context.Context
	from, to  Vec
	stepsCost float64 // of the path of steps that was smoothed, or +Inf
}

func (r *router) release() {
	r.query = query{}
	r.corners.release()
	r.patches.release()
	routers.Put(r)
}

// find picks the method.
func (r *router) find() (Path, error) {
	switch {
	case r.t.Moves.Hex():
		return r.smoothed()
	case r.shape.Radius > 0:
		return r.forDisc()
	case r.view.Dynamic() || r.view.RulesSteps():
		return r.underRules()
	case r.isEven():
		return r.shortest()
	}
	return r.overPatches()
}

// isEven reports whether the cheapest route is simply the shortest round the walls of t.
func (r *router) isEven() bool {
	t := r.t
	return !t.Moves.Hex() && t.Even() && !t.HasEdges() && !r.view.Dynamic() && !r.view.RulesSteps()
}

// floor returns what a search adds to the cost of all ground. If some ground or an edge may be
// free, that keeps a free route short.
func (r *router) floor() float64 {
	if r.t.CostRange().Least > 0 && !r.t.HasEdges() {
		return 0
	}
	const share = 0x1p-20
	if r.t.CostRange().Most == 0 { // so that only tolls cost anything
		return share
	}
	return float64(r.t.CheapestStep() * share)
}

// underRules is for rules that are asked anew, of which no table can know. They only raise
// costs, so the route without them is still the best if they leave it alone.
func (r *router) underRules() (Path, error) {
	if err := cmp.Or(r.checkEnd(r.from, "start"), r.checkEnd(r.to, "goal")); err != nil {
		return Path{}, err
	}
	ruled := r.grid
	plain := Lines{ruled.Remembered(r.shape.Radius)}
	if err := r.use(plain); err != nil {
		return Path{}, err
	}
	path, err := r.find()
	unruled := r.priceRoute(path.Nodes)
	if err := r.use(ruled); err != nil {
		return Path{}, err
	}
	if err != nil || r.priceRoute(path.Nodes) == unruled && !r.rulesWaypoints(path.Nodes, plain) {
		return path, err
	}
	if r.shape.Size > 1 && r.t.Moves.PassesOneWall() {
		if err := r.use(ruled.cuttingNoCorner()); err != nil {
			return Path{}, err
		}
	}
	return r.smoothed()
}

// rulesWaypoints reports whether a Step rule changes a step among the cells that meet at
// a waypoint. The route passes from cell to cell there, which neither of its legs pays for.
func (r *router) rulesWaypoints(nodes []Vec, plain Lines) bool {
	if !r.view.RulesSteps() || r.t.ForBody {
		return false
	}
	for _, v := range nodes {
		cells := r.cellsTouching(r.cells[:0], r.onLattice(v, 0))
		for _, from := range cells {
			for _, to := range cells {
				if from != to && r.grid.StepCost(from, to) != plain.StepCost(from, to) {
					return true
				}
			}
		}
	}
	return false
}

// use turns to another view of the grid.
func (r *router) use(g Lines) (err error) {
	r.grid = g
	r.view = g.View()
	r.t, err = g.Settled(task.Checkpoint{Ctx: r.ctx})
	return cmp.Or(err, r.space.Bind(&r.search.Request, g.Grid))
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

// shortest is AnyAngle on even ground.
func (r *router) shortest() (Path, error) {
	moved, err := r.searchBetweenEnds(&r.corners)
	path := Path{Expanded: r.search.Tree.Expanded}
	if err != nil {
		return path, err
	}
	var bends []int32
	if moved {
		bends = r.corners.bends(&r.search.Tree)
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

// overPatches is AnyAngle on uneven ground.
func (r *router) overPatches() (Path, error) {
	moved, err := r.searchBetweenEnds(&r.patches)
	path := Path{Nodes: []Vec{r.from, r.to}, Expanded: r.search.Tree.Expanded}
	if err != nil {
		return Path{Expanded: path.Expanded}, err
	}
	if moved {
		path.Nodes = r.patches.route(&r.search.Tree)
	}
	path.Nodes, path.Cost = r.tighten(slices.Compact(path.Nodes))
	return path, r.ctx.Err()
}

// A vertexEngine searches the vertices of the lattice.
type vertexEngine interface {
	search.Expander
	// open begins a search, on a tree that has room for the cells.
	open(c task.Checkpoint, r *router, p search.Policy, start, goal routeEnd) error
}

// searchBetweenEnds reports false, and searches nothing, if the ends are in one place.
func (r *router) searchBetweenEnds(engine vertexEngine) (moved bool, err error) {
	start, starts, err := r.locate(r.cells[:0:4], r.from, "start")
	if err != nil {
		return false, err
	}
	goal, goals, err := r.locate(r.cells[4:4], r.to, "goal")
	if err != nil {
		return false, err
	}
	if start.Position == goal.Position {
		return false, r.begin(starts, nil, goals, nil)
	}
	return true, r.searchBetween(engine, start, goal, starts, goals)
}

// searchBetween sets up an ordinary search between the cells at the ends, whose memory and
// whose check of regions the engine then uses.
func (r *router) searchBetween(engine vertexEngine, start, goal routeEnd, starts, goals []image.Point) error {
	s := r.search
	if err := r.begin(starts, nil, goals, nil); err != nil {
		return err
	}
	if err := s.Plan(r.ctx); err != nil || s.Hopeless != nil {
		return cmp.Or(err, fault.ErrNoPath)
	}
	if err := s.MakeRoom(r.ctx, &s.Tree); err != nil {
		return err
	}
	p := search.Dijkstra
	p.Unguided = false
	p.Uncarried = true
	p.PollEvery = 16
	p.CheckAt = s.Policy.CheckAt
	if err := engine.open(s.Checkpoint(r.ctx), r, p, start, goal); err != nil {
		return err
	}
	stop := s.Run(r.ctx, engine, search.GoalFunc(func(int32) bool { return true }))
	switch {
	case stop == search.ErrExhausted && s.Tree.Overflowed():
		return r.overflow()
	case stop == search.ErrExhausted || stop == search.ErrOutOfReach:
		return fault.ErrNoPath
	}
	return stop
}

func (r *router) overflow() error {
	return fmt.Errorf("%w: the total overflows on the way to %v", fault.ErrInvalidCost, r.to)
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
