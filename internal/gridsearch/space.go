package gridsearch

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/task"
)

// Space searches a grid on its flat arrays.
type Space struct {
	gridAim
	request *search.Request
	invalid *error // the first bad value, in the request that the search holds
	grid    *grid.Grid
	t       *grid.Terrain // once surveyed, under all that the view remembers
	view    *grid.View    // or nil

	dynamic bool // some rule is not Fixed, so costs come from memo
	sweeps  bool // and any step may graze a cell that such a rule closes
	memo    grid.RuleMemo

	rulesSteps bool // there is a Step rule

	// What the survey found.
	jumpable    bool
	unequalTies bool    // paths of equal cost may differ in length
	wholeSums   bool    // every g is a whole number that a float holds exactly
	noisyBelow  float64 // paths cheaper than this are equal if within noise

	fitted    grid.FittedMetric
	boxes     estimate.GoalBoxes
	landmarks estimate.LandmarkAim

	targets   []image.Point      // for Closest: the goals as asked for, which may be off the grid
	closeness estimate.GoalBoxes // the same, by straight-line distance
	standIns  bool               // the goals have been replaced by the cells nearest to them
	regions   graph.BreadthFirst // those that the starts can reach
	lookBack  search.LookBack
	cutOff    graph.IDSet // cells that looking back has shown to be out of reach

	standInSearch standInSearch
	visited       graph.IDSet // scratch
	arcs          []graph.Arc
	straightener  grid.Straightener
	anyStep       func(from, to int32) float64 // costOfAnyStep
	jumps         jumpEngine
	coarse        coarseEngine
	solverList    []search.Solver
	engineList    []search.Engine
}

func NewSpace() *Space {
	s := new(Space)
	s.jumps.space = s
	s.coarse.space = s
	s.solverList = []search.Solver{plainSight{&s.jumps}}
	s.engineList = []search.Engine{&s.coarse, &s.jumps, &cellEngine{space: s}}
	return s
}

func (s *Space) Solvers() []search.Solver { return s.solverList }
func (s *Space) Engines() []search.Engine { return s.engineList }

// Bind takes a grid as it is now.
func (s *Space) Bind(r *search.Request, g *grid.Grid) error { return s.bindUnder(r, &r.Invalid, g) }

func (s *Space) bindUnder(r *search.Request, invalid *error, g *grid.Grid) error {
	s.request = r
	s.invalid = invalid
	s.grid = g
	s.t = g.Terrain()
	s.view = g.View()
	s.dynamic = s.view.Dynamic()
	s.rulesSteps = s.view.RulesSteps()
	s.sweeps = s.dynamic && s.view.Sweeps()
	if s.dynamic {
		s.memo.Reset(s.view, invalid)
	}
	if s.view == nil {
		return nil
	}
	return s.view.Shape.CheckOn(s.t.Moves) // a load may have changed the moves
}

// Release lets go of the grid.
func (s *Space) Release() {
	s.grid = nil
	s.t = nil
	s.view = nil
	s.jumps.release()
	s.coarse.release()
	s.memo.Release()
	s.landmarks.Release()
}

// Terrain returns one that numbers the cells.
func (s *Space) Terrain() *grid.Terrain { return s.t }

func (s *Space) Size() int                      { return len(s.t.Costs) }
func (s *Space) fault() error                   { return *s.invalid }
func (s *Space) Alike(int32) (first, end int32) { return 0, 0 }
func (s *Space) Pause(*search.Tree) bool        { return s.dynamic || s.rulesSteps }

// Locate numbers a cell; role says what it is, for the error. It lets a goal lie off
// the grid under Closest, and numbers it none.
func (s *Space) Locate(p image.Point, role string) (int32, error) {
	if p.In(s.t.Bounds()) {
		return s.t.ID(p), nil
	}
	if s.request.Closest && role == "goal" {
		return graph.None, nil
	}
	return graph.None, grid.OffTheGrid(p, role, s.t.Bounds())
}

// Cost returns what it costs the unit to stand on a cell.
func (s *Space) Cost(id int32) (float64, error) {
	switch {
	case s.dynamic:
		return s.memo.Cost(id), s.fault()
	case s.view != nil:
		return s.view.Cost(s.t.Point(id))
	}
	return s.t.Costs[id], nil
}

func (s *Space) canEnter(id int32) bool {
	cost, _ := s.Cost(id)
	return cost < num.Inf
}

// stepsAt returns the steps to follow from a cell, valid until the next call.
func (s *Space) stepsAt(id int32) []graph.Arc {
	s.arcs, _ = s.AppendArcs(s.arcs[:0], id, s.request.Backward)
	return s.arcs
}

func (s *Space) AppendArcs(dst []graph.Arc, id int32, backward bool) ([]graph.Arc, error) {
	first := len(dst)
	switch {
	case !s.dynamic:
		dst = s.t.AppendSteps(dst, id, backward)
	case s.memo.Cost(id) < num.Inf:
		dst = s.view.AppendDynamicSteps(dst, s.t, id, s.memo.Cost, s.memo.Dearest, backward)
	}
	dst, err := s.view.ApplyStepRules(dst, first, id, backward)
	if err != nil {
		*s.invalid = cmp.Or(*s.invalid, err)
		dst = dst[:first]
	}
	return dst, s.fault()
}

// ruledCost returns the cost of a step under the Step rules; +Inf after a fault.
func (s *Space) ruledCost(from, to image.Point, cost float64) float64 {
	cost, err := s.view.StepCost(from, to, cost)
	if err != nil {
		*s.invalid = cmp.Or(*s.invalid, err)
		return num.Inf
	}
	return cost
}

// Screen refuses a start on a wall, and drops the goals on walls. The origins of a
// backward search are goals.
func (s *Space) Screen() error {
	r := s.request
	s.standIns = false
	s.standInSearch.begun = false
	s.coarse.planning = false
	s.cutOff.Reset()
	wall, err := s.dropWalls(&r.Starts, r.StartRole())
	if err != nil {
		return err
	}
	if wall != nil && (!r.Backward || len(r.Starts) == 0) {
		return wall
	}
	wall, err = s.dropWalls(&r.Goals, "goal")
	if err != nil {
		return err
	}
	if len(r.Goals) == 0 && r.GoalCount > 0 && r.Hopeless == nil {
		r.Hopeless = wall
		if wall == nil {
			off := slices.IndexFunc(s.targets, func(p image.Point) bool { return !p.In(s.t.Bounds()) })
			r.Hopeless = fmt.Errorf("%w; %w", grid.OffTheGrid(s.targets[off], "goal", s.t.Bounds()), fault.ErrBlocked)
		}
	}
	if r.Closest {
		s.measureToGoals()
	}
	return nil
}

// dropWalls keeps the cells that are on the grid and open. It returns an error
// that names the first wall, and any that a rule gives.
func (s *Space) dropWalls(cells *[]graph.End, role string) (wall, err error) {
	kept := (*cells)[:0]
	for _, cell := range *cells {
		if cell.ID == graph.None {
			continue
		}
		cost, err := s.Cost(cell.ID)
		switch {
		case err != nil:
			return nil, err
		case cost < num.Inf:
			kept = append(kept, cell)
		case wall == nil:
			wall = fmt.Errorf("%w: %s %v is not open", fault.ErrBlocked, role, s.t.Point(cell.ID))
		}
	}
	*cells = kept
	return wall, nil
}

func (s *Space) Survey(c task.Checkpoint) (search.Traits, error) {
	if s.view != nil {
		settled, err := s.view.Settled(c)
		if err != nil {
			return search.Traits{}, err
		}
		s.t = settled
		s.memo.Settled = settled
	}
	t := s.t
	costs := t.CostRange()
	uniform := t.Even() && !s.dynamic && !s.rulesSteps && !t.HasEdges()
	s.jumpable = canJump(t)
	s.unequalTies = !uniform || costs.Least == 0 || t.Moves&grid.UnitDiagonals != 0
	s.noisyBelow = min(costs.LeastPositive/num.FinestStep, num.Coarse)
	s.wholeSums = false
	if uniform && !graph.AnyCost(s.request.Starts) { // no two sums are a mere whole number apart
		s.noisyBelow = min(costs.LeastPositive/num.FinestStep, num.Vast)
		s.wholeSums = !t.Moves.HasDiagonals() && costs.Most == math.Trunc(costs.Most) && costs.Most*float64(len(t.Costs)) < num.Coarse
	}
	found := search.Traits{Dynamic: s.dynamic || s.rulesSteps}
	sure, err := s.weighGoals(c)
	if !sure {
		found.CheckAt = len(t.Costs) / 16 // about as much work as the regions are
	}
	return found, err
}

// adjustTies is what each engine asks of the tree.
func (s *Space) adjustTies(p *search.Policy) {
	if s.request.Job != search.EveryTie {
		p.TiesByLength = s.unequalTies
		p.NoisyBelow = s.noisyBelow
	}
}

// finishExpansion returns any reason to stop, and looks back if that is due.
func (s *Space) finishExpansion(tree *search.Tree) error {
	if s.lookBack.IsDue(tree) {
		return s.lookBack.Advance(tree)
	}
	return s.fault()
}

func (s *Space) RuleOut(cells []int32, why error) {
	for _, id := range cells {
		s.cutOff.Add(id)
	}
	s.request.Goals = s.request.Goals[:0]
	if why == fault.ErrNoPath {
		s.request.Hopeless = cmp.Or(s.request.Hopeless, why)
	} else {
		s.request.Hopeless = s.request.StoppedBy(why)
	}
	s.standIns = false
}

// then extends a path by some steps, the last in direction d.
func then(l num.Label, d grid.Direction, cost float64, length int) num.Label {
	l = l.Plus(cost)
	l.Tag = uint8(d)
	l.Length += uint32(length)
	return l
}

// arrivalAt returns the direction of the last step to a cell.
func arrivalAt(r *search.Record) grid.Direction { return grid.Direction(r.Tag()) }

// relaxSteps is RelaxAll for a cell that may have edges. A portal counts as one step.
func (s *Space) relaxSteps(tree *search.Tree, id int32, steps []graph.Arc) {
	here := tree.LabelOf(id)
	for _, a := range steps {
		there := then(here, grid.Direction(a.Tag), a.Cost, int(s.t.WholeLengths[a.Tag&7]))
		if tree.ImprovesOrShortens(a.To, there) {
			tree.Relax(a.To, id, there, s.Estimate(a.To))
		}
	}
}

// Affected lists the cells whose steps may depend on those edited or named. It
// returns false if they are more than most.
func (s *Space) Affected(edits []editlog.Edit, named []graph.End, cells *graph.IDSet, most int) bool {
	return s.grid.CellsAffectedBy(edits, named, s.request.Backward, cells, most)
}

// StepLength returns the length of a step, for settling ties.
func (s *Space) StepLength(from, to int32) uint32 {
	return s.t.WholeLengths[grid.DirectionOf(s.t.Point(to).Sub(s.t.Point(from)))&7]
}

// FloodSize guesses how many cells Dijkstra's algorithm closes on its way from the start to some others.
func (s *Space) FloodSize(wanted []graph.End) int {
	t := s.t
	start := t.Point(s.request.Starts[0].ID)
	farthest := 0
	for _, cell := range wanted {
		farthest = max(farthest, t.Moves.Distance(start, t.Point(cell.ID)))
	}
	if least := t.CostRange().Least; least > 0 {
		farthest = int(min(float64(farthest), s.request.Bound/least))
	}
	return min(grid.CellCount(grid.CellRect(start).Inset(-farthest).Intersect(t.Bounds())), t.OpenCells())
}
