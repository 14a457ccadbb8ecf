package gridsearch

import (
	"cmp"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/task"
)

// cellEngine searches a Grid cell by cell.
type cellEngine struct {
	space    *Space
	flat     bool    // all open cells cost the same
	flatCost float64 // and this is it; else 0
	tieSlack int64   // how much dearer a path may look, in the last place, and still tie
}

// widestRise bounds the span of f that the queue's ring covers, in cheapest steps.
const widestRise = 64

func (e *cellEngine) Applies() bool                            { return true }
func (e *cellEngine) Failed(*search.Tree, search.Outcome) bool { return false }

func (e *cellEngine) Adjust(p *search.Policy) {
	r := e.space.request
	e.space.adjustTies(p)
	// With no estimates, drift breaks no ties.
	p.Uncarried = e.space.wholeSums || r.Guide.Kind == estimate.NoGoal && e.space.jumpable && !e.space.unequalTies && !r.Plain
}

func (e *cellEngine) Prepare(_ task.Checkpoint, tree *search.Tree) (search.Expander, error) {
	t := e.space.t
	r := e.space.request
	e.space.aim()
	e.space.lookBack.Reset(e.space, r, r.AllowsShortCuts(), false)
	costs := t.CostRange()
	e.flat = t.Even()
	e.flatCost = 0
	if e.flat {
		e.flatCost = costs.Least
	}
	e.tieSlack = int64(2 * num.Noise * num.OneIf(tree.TiesByLength))
	// One step raises f by less than this many cheapest steps.
	rise := min(2*(costs.Most/t.CheapestStep()+tree.Weight), widestRise)
	tree.SetBucketsPerCost(search.RingSize / rise / t.CheapestStep())
	return e, nil
}

func (e *cellEngine) Expand(tree *search.Tree, id int32) error {
	s := e.space
	t := s.t
	irregular := t.IsIrregular(id)
	if s.sweeps || irregular && (s.dynamic || s.rulesSteps) {
		s.relaxSteps(tree, id, s.stepsAt(id))
		return s.finishExpansion(tree)
	}
	around := t.Around[id]
	costs := t.Costs
	flat := e.flat
	cost := e.flatCost
	if s.dynamic && !s.memo.UntouchedAround(t, id, cost) {
		costs = s.memo.Known()
		around &= t.OpenAround(costs, id)
		flat = false
	}
	if !flat {
		cost = costs[id]
	}
	ordinary := t.Legal[around]
	if irregular {
		ordinary, s.arcs = t.SplitSteps(s.arcs[:0], id, s.request.Backward)
		if len(s.arcs) > 0 {
			s.relaxSteps(tree, id, s.arcs)
		}
	}
	here := tree.LabelOf(id)
	switch {
	case s.rulesSteps:
		e.relaxRuled(tree, id, here, ordinary, costs)
	case flat || s.request.Backward: // a step backward pays for the cell that it leaves
		e.relaxFlat(tree, id, here, ordinary&e.siftFlat(tree, id, here, cost), cost, !tree.TiesByLength)
	default:
		e.relaxUneven(tree, id, here, ordinary&e.sift(tree, id, here, costs), costs)
	}
	return s.finishExpansion(tree)
}

// relaxFlat takes some steps that all pay for the same cost. If sure, each is
// known to be an improvement.
func (e *cellEngine) relaxFlat(tree *search.Tree, id int32, here num.Label, taken grid.Directions, cost float64, sure bool) {
	if taken == 0 {
		return
	}
	s := e.space
	t := s.t
	p := t.Point(id)
	for rest := taken; rest != 0; rest &= rest - 1 {
		d := grid.FirstOf(rest)
		to := id + t.Offsets[d]
		there := then(here, d, t.StepCost(d, cost), int(t.WholeLengths[d]))
		if !sure && !tree.ImprovesOrShortens(to, there) {
			continue
		}
		tree.Relax(to, id, there, s.estimateAt(to, p.Add(grid.Steps[d])))
	}
}

func (e *cellEngine) relaxUneven(tree *search.Tree, id int32, here num.Label, taken grid.Directions, costs []float64) {
	s := e.space
	t := s.t
	p := t.Point(id)
	for rest := taken; rest != 0; rest &= rest - 1 {
		d := grid.FirstOf(rest)
		to := id + t.Offsets[d]
		there := then(here, d, t.StepCost(d, costs[to]), int(t.WholeLengths[d]))
		if tree.ImprovesOrShortens(to, there) {
			tree.Relax(to, id, there, s.estimateAt(to, p.Add(grid.Steps[d])))
		}
	}
}

// relaxRuled asks the Step rules about those of some steps that might improve a cell.
func (e *cellEngine) relaxRuled(tree *search.Tree, id int32, here num.Label, taken grid.Directions, costs []float64) {
	s := e.space
	t := s.t
	if tree.Backward {
		taken &= e.siftFlat(tree, id, here, costs[id])
	} else {
		taken &= e.sift(tree, id, here, costs)
	}
	p := t.Point(id)
	for rest := taken; rest != 0; rest &= rest - 1 {
		d := grid.FirstOf(rest)
		to := id + t.Offsets[d]
		q := p.Add(grid.Steps[d])
		cost := costs[grid.CellEntered(id, to, tree.Backward)]
		tail, head := p, q
		if tree.Backward {
			tail, head = q, p
		}
		step, err := s.view.StepCost(tail, head, t.Step(id, d, cost).Cost)
		if err != nil {
			*s.invalid = cmp.Or(*s.invalid, err)
			return
		}
		there := then(here, d, step, int(t.WholeLengths[d]))
		if step < num.Inf && tree.ImprovesOrShortens(to, there) {
			tree.Relax(to, id, there, s.estimateAt(to, q))
		}
	}
}

// rowsAround returns the three rows of three that have a cell at their centre.
func rowsAround[T search.Record | float64](cells []T, id, stride int32) (above, level, below *[3]T) {
	return (*[3]T)(cells[id-stride-1:]), (*[3]T)(cells[id-1:]), (*[3]T)(cells[id+stride-1:])
}

// sift returns the neighbours that a step might improve. Testing them all before
// acting on any lets their cache misses overlap, and saves mispredicted branches.
func (e *cellEngine) sift(tree *search.Tree, id int32, here num.Label, costs []float64) grid.Directions {
	t := e.space.t
	r0, r1, r2 := rowsAround(tree.Records, id, t.Stride)
	c0, c1, c2 := rowsAround(costs, id, t.Stride)
	generation := tree.Generation
	slack := e.tieSlack
	might := func(r *search.Record, step float64) int {
		return r.MightImprove(num.OrderedBits(here.G+step)-slack, generation)
	}
	likely := might(&r1[2], c1[2]) | might(&r2[1], c2[1])<<1 | might(&r1[0], c1[0])<<2 | might(&r0[1], c0[1])<<3
	if t.Moves != grid.Four {
		diagonal := t.Lengths[grid.FirstDiagonal]
		likely |= might(&r2[2], float64(diagonal*c2[2]))<<4 | might(&r2[0], float64(diagonal*c2[0]))<<5 |
			might(&r0[0], float64(diagonal*c0[0]))<<6 | might(&r0[2], float64(diagonal*c0[2]))<<7
	}
	return grid.Directions(likely)
}

// siftFlat is sift where every step pays for the same cost.
func (e *cellEngine) siftFlat(tree *search.Tree, id int32, here num.Label, cost float64) grid.Directions {
	t := e.space.t
	r0, r1, r2 := rowsAround(tree.Records, id, t.Stride)
	generation := tree.Generation
	g := num.OrderedBits(here.G+(cost+here.Carry)) - e.tieSlack
	likely := r1[2].MightImprove(g, generation) | r2[1].MightImprove(g, generation)<<1 |
		r1[0].MightImprove(g, generation)<<2 | r0[1].MightImprove(g, generation)<<3
	if t.Moves != grid.Four {
		g = num.OrderedBits(here.G+(t.StepCost(grid.FirstDiagonal, cost)+here.Carry)) - e.tieSlack
		likely |= r2[2].MightImprove(g, generation)<<4 | r2[0].MightImprove(g, generation)<<5 |
			r0[0].MightImprove(g, generation)<<6 | r0[2].MightImprove(g, generation)<<7
	}
	return grid.Directions(likely)
}

func (e *cellEngine) Path(tree *search.Tree, trail []int32) ([]int32, float64, error) {
	cost := tree.Records[trail[0]].G
	if e.space.straightens() {
		return e.space.straightened(trail, cost)
	}
	for i, id := range trail[1:] {
		cost += e.space.costOfStep(trail[i], id, arrivalAt(&tree.Records[id]))
	}
	return trail, cost, nil
}
