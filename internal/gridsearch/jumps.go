package gridsearch

import (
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
// first and then run straight. A sweep is diagonal, or horizontal on Four; on
// hexagons, every other heading is one. From each cell of a sweep, the jump table
// gives the end of the two runs that branch off it, and only ends at a jump point are
// queued. Where costs change, the runs and sweeps are a single step.
//
// It takes no notice of rules that are not Fixed. They only raise costs, so if
// they leave its path untouched, that path is still the best.
type jumpEngine struct {
	space *Space
	table *jumpTable
	// Two parts of the table, which every step of an expansion waits for.
	lattice *lattice
	jumps   [][4]jump

	flat     bool    // all open cells cost the same
	flatCost float64 // and this is it
	doubt    float64 // scales a plain sum by its noise, up or down
	perSweep float64 // cells of a sweep for each unit of f
	lossFrom float64 // the g from which rounding may hide the cheapest cell

	goals goalLines

	// The node being expanded.
	from  int32
	at    place
	shift int
	here  num.Label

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
	tree.SetBucketsPerCost(jumpBuckets / t.CheapestStep())
	if err := e.useTable(c); err != nil {
		return e, err
	}
	e.goals.reset(t, e.lattice, s.request.Goals)
	return e, nil
}

// useTable finds the terrain's jump table, and brings it up to date.
func (e *jumpEngine) useTable(c task.Checkpoint) error {
	e.table = jumpsOf(e.space.t)
	if err := e.table.update(c); err != nil {
		return err
	}
	e.lattice = e.table.lattice
	e.jumps = e.table.cells
	return nil
}

func (e *jumpEngine) release() {
	e.table = nil
	e.jumps = nil
}

func (e *jumpEngine) Expand(tree *search.Tree, id int32) error {
	t := e.space.t
	e.from = id
	e.here = tree.LabelOf(id)
	if e.here.G > e.lossFrom && losesStepsAround(t, id, e.here.G) {
		e.takeEveryStep(tree)
		return e.space.finishExpansion(tree)
	}
	l := e.lattice
	shift := l.locate(t.Point(id), &e.at)
	e.shift = shift
	if t.HasOpenEdge(id) {
		e.takeEdges(tree)
		return e.space.finishExpansion(tree)
	}
	var onward grid.Directions
	if arrival := arrivalAt(&tree.Records[id]); arrival < grid.AnyDirection {
		onward = e.table.onwardFrom(id, shift, arrival)
	} else {
		onward = l.headings[shift&1][t.Exits(id)]
	}
	for rest := onward & l.runs; rest != 0; rest &= rest - 1 {
		run := grid.FirstOf(rest) & 3
		cost := e.costAt(id + l.offsets[shift&1][run])
		if j := e.jumps[id][run]; j&atJumpPoint != 0 {
			n := j.steps()
			e.reach(tree, l.advance(id, shift, run, n), run, float64(float64(n)*cost), n*grid.StraightLength)
		}
		if keeps := l.keeps[run]; e.goals.has(keeps, e.at[keeps&3]) {
			e.runToGoals(tree, runStart{id, shift, e.at[l.along[run].axis]}, run, 0, 0, cost)
		}
	}
	for rest := onward & l.sweeps; rest != 0; rest &= rest - 1 {
		e.sweep(tree, grid.FirstOf(rest))
	}
	return e.space.finishExpansion(tree)
}

// takeEdges takes every step from a cell whose window does not say what they cost.
func (e *jumpEngine) takeEdges(tree *search.Tree) {
	steps := e.settledSteps(e.from)
	for i, a := range steps {
		if d := grid.Direction(a.Tag); d < grid.AnyDirection {
			steps[i].Tag = int32(e.lattice.headingOf(e.shift, d))
		}
	}
	e.space.relaxSteps(tree, e.from, steps)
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
func (e *jumpEngine) reach(tree *search.Tree, id int32, arrival heading, cost float64, length int) {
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
	tree.Relax(id, e.from, there, e.space.estimateAt(id, e.space.t.Point(id)))
}

// sweep walks from the node being expanded, and takes the branches of each cell.
func (e *jumpEngine) sweep(tree *search.Tree, h heading) {
	t := e.space.t
	l := e.lattice
	first := e.from + l.offsets[e.shift&1][h&7]
	cost := e.costAt(first)
	if e.jumps[first][h&3]&sweepStops != 0 {
		e.reach(tree, first, h, t.StepCost(h, cost), int(t.WholeLengths[h&7]))
		return
	}
	// These are the steps at which each branch may be in line with a goal.
	shape := &l.shapes[h&7]
	firstA, lastA := e.goals.stepsInto(shape.crosses[0], e.at[shape.crosses[0].axis&3])
	firstB, lastB := e.goals.stepsInto(shape.crosses[1], e.at[shape.crosses[1].axis&3])

	limit := min(firstA, firstB, threshold.LongestSweep) // as far as level with the goals
	if limit <= 0 {
		share := tree.CurrentF() * e.perSweep
		limit = 2 + int(num.FromOrderedBits(min(num.OrderedBits(share), num.OrderedBits(threshold.LongestSweep))))
	}
	swept := e.takeBranches(tree, h, cost, limit)
	for k := max(firstA, 1); k <= min(lastA, swept); k++ {
		e.branchToGoals(tree, h, k, shape.branches[0], cost)
	}
	for k := max(firstB, 1); k <= min(lastB, swept); k++ {
		e.branchToGoals(tree, h, k, shape.branches[1], cost)
	}
}

// takeBranches goes along a sweep over cells of one cost, for at most limit steps,
// and reaches the jump points on either side. It returns how many cells it did that for.
func (e *jumpEngine) takeBranches(tree *search.Tree, h heading, cost float64, limit int) (taken int) {
	t := e.space.t
	l := e.lattice
	table := e.jumps
	stepCost, stepLength := t.StepCost(h, cost), int(t.WholeLengths[h&7])
	shape := &l.shapes[h&7]
	a, b := shape.branches[0]&3, shape.branches[1]&3
	// On hexagons the offset may change at every step, and change back at the next.
	offset := l.offsets[e.shift&1][h&7]
	change := l.offsets[0][h&7] ^ l.offsets[1][h&7]
	for id := e.from + offset; ; id += offset {
		offset ^= change
		for taken+1 < limit && pack(&table[id])&shape.telling == shape.dull {
			taken++
			id += offset
			offset ^= change
		}
		jumps := &table[id]
		swept, walked := float64(float64(taken+1)*stepCost), (taken+1)*stepLength
		if jumps[h&3]&sweepStops != 0 || taken+1 == limit && jumps[h&3]&sweepGoesOn != 0 {
			e.reach(tree, id, h, swept, walked)
			return taken
		}
		// Stop where another path is as good. Looking costs a cache miss, so it
		// waits for a cell that has a branch to queue.
		if (jumps[a]|jumps[b])&atJumpPoint != 0 {
			if !e.mightImprove(tree, id, swept) {
				return taken
			}
			shift := l.shiftAfter(e.shift, h, taken+1)
			if n := jumps[a].steps(); jumps[a]&atJumpPoint != 0 {
				e.reach(tree, l.advance(id, shift, a, n), a, swept+float64(float64(n)*cost), walked+n*grid.StraightLength)
			}
			if n := jumps[b].steps(); jumps[b]&atJumpPoint != 0 {
				e.reach(tree, l.advance(id, shift, b, n), b, swept+float64(float64(n)*cost), walked+n*grid.StraightLength)
			}
		}
		taken++
		if jumps[h&3]&sweepGoesOn == 0 {
			return taken
		}
	}
}

// pack reads a cell's jumps as one word, so that one test covers them all.
func pack(j *[4]jump) uint64 {
	return uint64(j[0]) | uint64(j[1])<<16 | uint64(j[2])<<32 | uint64(j[3])<<48
}

func packed(h heading, bits jump) uint64 { return uint64(bits) << (16 * (h & 3)) }
