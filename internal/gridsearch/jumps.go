package gridsearch

import (
	"image"
	"math"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// jumpEngine is jump point search: a rule for successors, in the ordinary loop.
//
// Of the many equal paths across even ground it follows only those that sweep
// first and then run straight. A sweep is diagonal, or horizontal on Four. From
// each cell of a sweep, the jump table gives the end of the two runs that branch
// off it, and only ends at a jump point are queued. Where costs change, the runs
// and sweeps are a single step.
//
// It takes no notice of rules that are not Fixed. They only raise costs, so if
// they leave its path untouched, that path is still the best.
type jumpEngine struct {
	space    *Space
	table    *jumpTable
	flat     bool    // all open cells cost the same
	flatCost float64 // and this is it
	doubt    float64 // scales a plain sum by its noise, up or down
	perSweep float64 // cells of a sweep for each unit of f
	lossFrom float64 // the g from which rounding may hide the cheapest cell

	goalArea              image.Rectangle
	goalColumns, goalRows graph.IDSet

	// The node being expanded.
	from int32
	here num.Label

	legs []leg
	ids  []int32 // of the path
}

const (
	jumpBuckets = 8 // queue buckets for each straight step
	// A sweep that leads away from the goals may never be needed, so it goes this
	// fraction of the query's length at a time.
	sweepShare = 1.0 / 8
)

func (e *jumpEngine) Applies() bool {
	s := e.space
	return s.jumpable && s.request.IsFirstTry() && !(s.rulesSteps && s.isShort())
}

// isShort reports whether a query is so short that trying jumps first would save
// little, if a rule may well spoil them.
func (s *Space) isShort() bool {
	const short = 16 // steps
	t := s.t
	r := s.request
	return len(r.Starts) > 0 && len(r.Goals) > 0 && t.Moves.Distance(t.Point(r.Starts[0].ID), t.Point(r.Goals[0].ID)) <= short
}

func (e *jumpEngine) Adjust(p *search.Policy) {
	e.space.adjustTies(p)
	// Jumps need room for noise, and see for themselves where that hides a step.
	p.NoisyBelow = max(e.space.noisyBelow, num.Coarse)
	p.Budget = min(p.Budget, p.NoisyBelow)
	p.Uncarried = !e.space.unequalTies
	p.NeverReopens = false
	// The user's heuristic may be right under a rule, and yet overestimate without it.
	if r := e.space.request; r.Guide.Kind == estimate.ByUser && e.isRuled() {
		r.Unguided = true
	}
}

// isRuled reports whether there is a rule that jumps take no notice of.
func (e *jumpEngine) isRuled() bool { return e.space.dynamic || e.space.rulesSteps }

func (e *jumpEngine) Failed(tree *search.Tree, o search.Outcome) bool {
	// Jumps cannot go round a cell that the heuristic closes, nor follow a path
	// so dear that noise could hide a whole number.
	tooDear := o.Cost > tree.NoisyBelow || o.Exhausted && tree.OverBudget > 0 && tree.Budget == tree.NoisyBelow
	// Nor do they weigh every cell for Closest, see what a rule closes, or count as cells do.
	unsure := e.space.request.Closest || e.isRuled() || e.space.request.Counted()
	return tree.AnyPruned || tooDear || unsure && (o.Exhausted || o.Limited)
}

func (e *jumpEngine) Prepare(c task.Checkpoint, tree *search.Tree) (search.Expander, error) {
	s := e.space
	t := s.t
	s.aim()
	s.lookBack.Reset(s, s.request, !e.isRuled(), true) // under a rule, it would find other costs
	costs := t.CostRange()
	e.flat = t.Even()
	e.flatCost = costs.Least
	e.perSweep = sweepShare / costs.LeastPositive
	e.lossFrom = costs.LeastPositive / num.FinestStep
	e.doubt = num.NoisyBound
	if tree.TiesByLength {
		e.doubt = num.TiedBound
	}
	e.goalArea = image.Rectangle{}
	e.goalColumns.Reset()
	e.goalRows.Reset()
	for _, goal := range s.request.Goals {
		p := t.Point(goal.ID)
		e.goalArea = e.goalArea.Union(grid.CellRect(p))
		e.goalColumns.Add(int32(p.X))
		e.goalRows.Add(int32(p.Y))
	}
	tree.SetBucketsPerCost(jumpBuckets / t.CheapestStep())
	e.table = jumpsOf(t)
	return e, e.table.update(c)
}

func (e *jumpEngine) Expand(tree *search.Tree, id int32) error {
	t := e.space.t
	e.from = id
	e.here = tree.LabelOf(id)
	if e.here.G > e.lossFrom && losesStepsAround(t, id, e.here.G) {
		e.takeEveryStep(tree)
		return e.space.finishExpansion(tree)
	}
	if t.HasOpenEdge(id) {
		e.space.relaxSteps(tree, id, e.settledSteps(id))
		return e.space.finishExpansion(tree)
	}
	var onward grid.Directions
	if arrival := arrivalAt(&tree.Records[id]); arrival < grid.AnyDirection {
		onward = e.table.onwardFrom(id, arrival)
	} else {
		onward = t.Exits(id)
	}
	p := t.Point(id)
	area := &e.goalArea
	inLine := p.X >= area.Min.X && p.X < area.Max.X || p.Y >= area.Min.Y && p.Y < area.Max.Y
	sweeping := onward & sweeps(t.Moves)
	for rest := onward &^ sweeping; rest != 0; rest &= rest - 1 {
		d := grid.FirstOf(rest) & 3
		cost := e.costAt(id + t.Offsets[d])
		if j := e.table.cells[id][d]; j&atJumpPoint != 0 {
			n := j.steps()
			e.reach(tree, id+int32(n)*t.Offsets[d], d, float64(float64(n)*cost), n*grid.StraightLength)
		}
		if inLine {
			e.runToGoals(tree, p, d, 0, 0, cost)
		}
	}
	for rest := sweeping; rest != 0; rest &= rest - 1 {
		e.sweep(tree, p, grid.FirstOf(rest))
	}
	return e.space.finishExpansion(tree)
}

// losesStepsAround reports whether a cell or a neighbour is so cheap that it is lost
// in the rounding of g. Pruning relies on telling such steps apart.
func losesStepsAround(t *grid.Terrain, id int32, g float64) bool {
	for _, offset := range &t.Window {
		if cost := t.Costs[id+offset]; cost > 0 && cost < g*num.FinestStep {
			return true
		}
	}
	return false
}

// takeEveryStep allows nothing for noise. It tags the steps as edges, so that nothing
// is pruned after them either.
func (e *jumpEngine) takeEveryStep(tree *search.Tree) {
	for _, a := range e.settledSteps(e.from) {
		there := then(e.here, grid.ByEdge, a.Cost, int(e.space.t.WholeLengths[a.Tag&7]))
		if tree.Improves(a.To, there.G) {
			tree.Relax(a.To, e.from, there, e.space.Estimate(a.To))
		}
	}
}

// settledSteps returns the steps from a cell as jumps see them, valid until the next call.
func (e *jumpEngine) settledSteps(id int32) []graph.Arc {
	e.space.arcs = e.space.t.AppendSteps(e.space.arcs[:0], id, false)
	return e.space.arcs
}

// costAt spares even ground a cache miss.
func (e *jumpEngine) costAt(id int32) float64 {
	if e.flat {
		return e.flatCost
	}
	return e.space.t.Costs[id]
}

// mightImprove is a quick test of a path that goes on from the node being expanded.
// It is the whole test unless ties go by length.
func (e *jumpEngine) mightImprove(tree *search.Tree, id int32, cost float64) bool {
	return !tree.Seen(id) || (e.here.G+cost)*e.doubt <= tree.Records[id].G
}

// reach offers a cell a path that goes on from the node being expanded.
func (e *jumpEngine) reach(tree *search.Tree, id int32, arrival grid.Direction, cost float64, length int) {
	if !e.mightImprove(tree, id, cost) {
		return
	}
	there := num.Label{G: e.here.G + cost, Tag: uint8(arrival)}
	if tree.TiesByLength {
		there = then(e.here, arrival, cost, length)
		if !tree.ImprovesOrShortens(id, there) {
			return
		}
	}
	tree.Relax(id, e.from, there, e.space.Estimate(id))
}

// stepsInto returns the range of steps that bring a coordinate from low up to high.
func stepsInto(at, step, low, high int) (first, last int) {
	if step > 0 {
		return low - at, high - 1 - at
	}
	return at - high + 1, at - low
}

// sweep walks from the node at p in direction d, and takes the branches of each cell.
func (e *jumpEngine) sweep(tree *search.Tree, p image.Point, d grid.Direction) {
	t := e.space.t
	first := e.from + t.Offsets[d&7]
	cost := e.costAt(first)
	if e.table.cells[first][d&3]&sweepStops != 0 {
		e.reach(tree, first, d, t.StepCost(d, cost), int(t.WholeLengths[d&7]))
		return
	}
	firstColumn, lastColumn := stepsInto(p.X, grid.Steps[d&7].X, e.goalArea.Min.X, e.goalArea.Max.X)
	firstRow, lastRow := math.MaxInt, 0
	if d >= grid.FirstDiagonal {
		firstRow, lastRow = stepsInto(p.Y, grid.Steps[d&7].Y, e.goalArea.Min.Y, e.goalArea.Max.Y)
	}
	limit := min(firstColumn, firstRow, threshold.LongestSweep) // as far as level with the goals
	if limit <= 0 {
		share := tree.CurrentF() * e.perSweep
		limit = 2 + int(num.FromOrderedBits(min(num.OrderedBits(share), num.OrderedBits(threshold.LongestSweep))))
	}
	swept := e.takeBranches(tree, d, cost, limit)

	// The jump table knows nothing of goals, so look for them where the sweep is in line.
	upright, level := branches(d)
	if upright&1 == 0 {
		upright, level = level, upright
	}
	for k := max(firstColumn, 1); k <= min(lastColumn, swept); k++ {
		e.branchToGoals(tree, p, d, k, upright, cost)
		if d < grid.FirstDiagonal {
			e.branchToGoals(tree, p, d, k, level, cost)
		}
	}
	for k := max(firstRow, 1); k <= min(lastRow, swept); k++ {
		e.branchToGoals(tree, p, d, k, level, cost)
	}
}

// takeBranches goes along a sweep over cells of one cost, for at most limit steps,
// and reaches the jump points on either side. It returns how many cells it did that for.
func (e *jumpEngine) takeBranches(tree *search.Tree, d grid.Direction, cost float64, limit int) (taken int) {
	t := e.space.t
	table := e.table.cells
	offset := t.Offsets[d&7]
	stepCost, stepLength := t.StepCost(d, cost), int(t.WholeLengths[d&7])
	a, b := branches(d)
	a, b = a&3, b&3
	// A dull cell has no jump point on either branch, and the sweep goes on.
	telling := packed(d, sweepBits) | packed(a, atJumpPoint) | packed(b, atJumpPoint)
	dull := packed(d, sweepGoesOn)
	for id := e.from + offset; ; id += offset {
		for taken+1 < limit && pack(&table[id])&telling == dull {
			taken++
			id += offset
		}
		jumps := &table[id]
		swept, walked := float64(float64(taken+1)*stepCost), (taken+1)*stepLength
		if jumps[d&3]&sweepStops != 0 || taken+1 == limit && jumps[d&3]&sweepGoesOn != 0 {
			e.reach(tree, id, d, swept, walked)
			return taken
		}
		// Stop where another path is as good. Looking costs a cache miss, so it
		// waits for a cell that has a branch to queue.
		if (jumps[a]|jumps[b])&atJumpPoint != 0 {
			if !e.mightImprove(tree, id, swept) {
				return taken
			}
			if n := jumps[a].steps(); jumps[a]&atJumpPoint != 0 {
				e.reach(tree, id+int32(n)*t.Offsets[a], a, swept+float64(float64(n)*cost), walked+n*grid.StraightLength)
			}
			if n := jumps[b].steps(); jumps[b]&atJumpPoint != 0 {
				e.reach(tree, id+int32(n)*t.Offsets[b], b, swept+float64(float64(n)*cost), walked+n*grid.StraightLength)
			}
		}
		taken++
		if jumps[d&3]&sweepGoesOn == 0 {
			return taken
		}
	}
}

// pack reads a cell's jumps as one word, so that one test covers them all.
func pack(j *[4]jump) uint64 {
	return uint64(j[0]) | uint64(j[1])<<16 | uint64(j[2])<<32 | uint64(j[3])<<48
}

func packed(d grid.Direction, bits jump) uint64 { return uint64(bits) << (16 * (d & 3)) }

// branchToGoals reaches a goal at step k of a sweep, or on one of its branches.
func (e *jumpEngine) branchToGoals(tree *search.Tree, p image.Point, d grid.Direction, k int, branch grid.Direction, cost float64) {
	t := e.space.t
	swept, walked := float64(float64(k)*t.StepCost(d, cost)), k*int(t.WholeLengths[d])
	if id := e.from + int32(k)*t.Offsets[d]; tree.Goals.Has(id) {
		e.reach(tree, id, d, swept, walked)
	}
	e.runToGoals(tree, p.Add(grid.Steps[d].Mul(k)), branch, swept, walked, cost)
}

// runToGoals reaches the first goal, if any, on the run from p.
func (e *jumpEngine) runToGoals(tree *search.Tree, p image.Point, d grid.Direction, swept float64, walked int, cost float64) {
	t := e.space.t
	area := &e.goalArea
	first, last := stepsInto(p.X, grid.Steps[d].X, area.Min.X, area.Max.X)
	inLine := e.goalRows.Has(int32(p.Y))
	if d == grid.South || d == grid.North {
		first, last = stepsInto(p.Y, grid.Steps[d].Y, area.Min.Y, area.Max.Y)
		inLine = e.goalColumns.Has(int32(p.X))
	}
	if !inLine {
		return
	}
	start := t.ID(p)
	length := e.table.cells[start][d&3].steps()
	if length == threshold.LongestJump {
		length = e.table.runLength(start, d, last)
	}
	for n := max(first, 1); n <= min(last, length); n++ {
		if id := start + int32(n)*t.Offsets[d]; tree.Goals.Has(id) {
			e.reach(tree, id, d, swept+float64(float64(n)*cost), walked+n*grid.StraightLength)
			return
		}
	}
}
