package astar

import (
	"cmp"
	"fmt"
	"math"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

// This file has the steps under the rules of a view.

// appendSteps appends the steps from a cell. A bad rule shows as a cost of NaN, and
// a bad Step rule as an error too.
func (v *view) appendSteps(dst []graph.Arc, from Point) ([]graph.Arc, error) {
	first := len(dst)
	dst = v.appendAllowedSteps(dst, from)
	return v.applyStepRules(dst, first, v.base.id(from), false)
}

// applyStepRules reprices the steps from a cell, or into it, that start at some
// index of a list. It drops those that a rule forbids.
func (v *view) applyStepRules(list []graph.Arc, first int, id int32, backward bool) (_ []graph.Arc, fault error) {
	if !v.rulesSteps() {
		return list, nil
	}
	kept := list[:first]
	for _, step := range list[first:] {
		from, to := v.base.point(id), v.base.point(step.To)
		if backward {
			from, to = to, from
		}
		var err error
		step.Cost, err = v.stepCost(from, to, step.Cost)
		fault = cmp.Or(fault, err)
		if step.Cost != num.Inf {
			kept = append(kept, step)
		}
	}
	return kept, fault
}

// stepCost passes a step's cost through each Step rule in turn. If one does not keep
// or raise it, the result is NaN and an error.
func (v *view) stepCost(from, to Point, cost float64) (float64, error) {
	for _, rule := range v.stepRules {
		if !(cost < num.Inf) {
			break
		}
		raised := rule(from, to, cost)
		if !(raised >= cost) {
			return math.NaN(), loweredStep(from, to, cost, raised)
		}
		cost = math.Abs(raised) // not -0
	}
	return cost, nil
}

func loweredStep(from, to Point, cost, lowered float64) error {
	return fmt.Errorf("%w: a Step rule changes the step from %v to %v from %v to %v; it may only raise a cost",
		fault.ErrInvalidCost, from, to, cost, lowered)
}

// appendAllowedSteps is appendSteps under all but the Step rules.
func (v *view) appendAllowedSteps(dst []graph.Arc, from Point) []graph.Arc {
	t, fault := v.settled(task.Checkpoint{})
	id := t.id(from)
	if fault == nil && !v.dynamic() {
		return t.appendSteps(dst, id, false)
	}
	if fault != nil {
		t = v.base // a layer stores a faulty cell as a wall, which would hide it
	}
	// Remember the answers, so that the rules are asked about each position once.
	var buffer [9]graph.Arc
	answers := buffer[:0]
	cost := func(id int32) float64 {
		for _, answer := range answers {
			if answer.To == id {
				return answer.Cost
			}
		}
		cost, _ := v.cost(t.point(id))
		answers = append(answers, graph.Arc{Cost: cost, To: id})
		return cost
	}
	if cost(id) == num.Inf {
		return dst
	}
	return v.appendDynamicSteps(dst, t, id, cost, v.dearest, false)
}

// appendDynamicSteps appends the steps from or into an open position of t, given
// the dynamic cost of each position of the unit, and of each single cell.
func (v *view) appendDynamicSteps(
	dst []graph.Arc, t *terrain, id int32, cost func(id int32) float64, dearest dearestFunc, backward bool,
) []graph.Arc {
	around := t.stillOpen(id, cost)
	grazing := v.grazing(t.point(id), t.legal[around], dearest)
	return t.appendStepsOver(dst, cost, id, around, grazing, backward)
}

// stillOpen returns the neighbours that are open under dynamic costs too. On
// Four it leaves out the diagonal ones, so as not to ask the rules about them.
func (t *terrain) stillOpen(id int32, cost func(id int32) float64) directions {
	around := t.around[id]
	if t.moves == gridFour {
		around &= straights
	}
	for rest := around; rest != 0; rest &= rest - 1 {
		d := firstOf(rest)
		if cost(id+t.offsets[d]) == num.Inf {
			around &^= d.bit()
		}
	}
	return around
}

// sweeps reports whether the unit overlaps cells during a step that it does not at either end.
func (v *view) sweeps() bool { return v.shape.radius > 0 && v.top().body.swept != nil }

// grazing returns the steps, among some, on which a disc would overlap a cell that the rules close.
func (v *view) grazing(from Point, among directions, dearest dearestFunc) directions {
	if !v.sweeps() {
		return 0
	}
	return v.top().body.grazing(v.base, from, among, func(p Point) bool {
		cost, _ := dearest(p, 1)
		return cost < num.Inf
	})
}
