package gridsearch

import (
	"cmp"
	"image"
	"slices"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
)

// This file fills in the cells between jump points.

// A leg is some steps with one heading, or one step by an edge.
type leg struct {
	heading heading
	shift   uint8 // of the cell that it leaves
	count   int32
	to      int32 // of an edge
}

// Path fills in the cells between jump points. Its error is ErrFallBack if a rule
// or the user's heuristic objects to one of them.
func (e *jumpEngine) Path(tree *search.Tree, trail []int32) ([]int32, float64, error) {
	e.listLegs(tree, trail)
	startCost := tree.Records[trail[0]].G
	cells, cost := e.walkLegs(trail[0], startCost)

	barred := func(id int32) bool { return e.space.request.Caller.Barrier(id) == num.Inf }
	if !e.untouchedByRules(cells) || (e.space.asksUser || e.space.asksBarrier) && slices.ContainsFunc(cells, barred) {
		return nil, 0, cmp.Or(e.space.fault(), search.ErrFallBack)
	}
	if e.space.straightens() {
		return e.space.straightened(cells, startCost)
	}
	if tree.Weight > 1 || e.space.asksUser {
		// Jumps may cross where an estimate is too high.
		direct := graph.WithoutLoops(cells, &e.space.visited)
		if len(direct) < len(cells) {
			return direct, e.space.sum(startCost, direct), e.space.fault()
		}
	}
	return cells, cost, e.space.fault()
}

// listLegs finds those from each jump point of a trail to the next.
func (e *jumpEngine) listLegs(tree *search.Tree, trail []int32) {
	t := e.space.t
	e.legs = e.legs[:0]
	from := t.Point(trail[0])
	for _, id := range trail[1:] {
		to := t.Point(id)
		if arrival := arrivalAt(&tree.Records[id]); arrival == grid.ByEdge {
			e.legs = append(e.legs, leg{heading: grid.ByEdge, count: 1, to: id})
		} else {
			var gap place
			shift := e.lattice.measure(from, to, &gap)
			e.addLegs(&gap, shift, e.lattice.lastRun[arrival&7])
		}
		from = to
	}
}

// addLegs splits the way across a gap into its sweep and its run, of which either may be empty.
func (e *jumpEngine) addLegs(gap *place, shift int, run heading) {
	l := e.lattice
	sweep, swept, ran := l.split(gap, run)
	e.legs = append(e.legs, leg{heading: sweep, count: int32(swept), shift: uint8(shift)})
	e.legs = append(e.legs, leg{heading: run, count: int32(ran), shift: uint8(l.shiftAfter(shift, sweep, swept))})
}

// walkLegs lists the cells of the legs from a first one, and adds their steps to a cost.
func (e *jumpEngine) walkLegs(id int32, cost float64) ([]int32, float64) {
	t := e.space.t
	count := 1
	for _, l := range e.legs {
		count += int(l.count)
	}
	e.ids = container.Extend(e.ids, count)
	e.ids[0] = id
	rest := e.ids[1:]
	offsets := &e.lattice.offsets
	for _, l := range e.legs {
		offset := offsets[l.shift&1][l.heading&7]
		change := offsets[0][l.heading&7] ^ offsets[1][l.heading&7]
		var each float64
		if l.heading == grid.ByEdge {
			offset = l.to - id
			each = graph.CheapestTo(e.settledSteps(id), l.to).Cost
		} else {
			each = t.StepCost(l.heading, e.costAt(id+offset))
		}
		id, cost = fillLeg(rest[:l.count], id, offset, change, cost, each)
		rest = rest[l.count:]
	}
	return e.ids[:count], cost
}

// fillLeg is not inlined, so that its loop has the registers to itself.
//
//go:noinline
func fillLeg(cells []int32, id, offset, change int32, cost, each float64) (int32, float64) {
	for i := range cells {
		id += offset
		offset ^= change
		cells[i] = id
		cost += each
	}
	return id, cost
}

// untouchedByRules reports whether every step is still allowed, at the same cost.
func (e *jumpEngine) untouchedByRules(cells []int32) bool {
	t := e.space.t
	if !e.isRuled() {
		return true
	}
	isOpen := func(p image.Point) bool {
		id := t.ID(p)
		return e.space.memo.CostFrom(id, p, t.Costs[id]) < num.Inf
	}
	p := t.Point(cells[0])
	for i, to := range cells[1:] {
		from := cells[i]
		before := p
		p = t.Point(to)
		entered := e.costAt(to)
		diagonal := p.X != before.X && p.Y != before.Y && !t.Moves.Hex()
		switch {
		case e.space.dynamic && e.space.memo.CostFrom(to, p, entered) != entered:
			return false
		case t.IsIrregular(from) || e.space.sweeps:
			dynamic := graph.CheapestTo(e.space.stepsAt(from), to).Cost
			if dynamic != graph.CheapestTo(e.settledSteps(from), to).Cost {
				return false
			}
		case e.space.dynamic && diagonal && !t.Moves.Passes(isOpen(image.Pt(p.X, before.Y)), isOpen(image.Pt(before.X, p.Y))):
			return false
		case e.space.rulesSteps:
			step := t.StepCost(grid.FirstDiagonal*grid.Direction(num.OneIf(diagonal)), entered)
			if e.space.ruledCost(before, p, step) != step {
				return false
			}
		}
	}
	return true
}
