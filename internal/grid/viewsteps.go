package grid

import (
	"cmp"
	"fmt"
	"image"
	"math"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

// This file has the steps under the rules of a view.

// appendSteps appends the steps from a cell. A bad rule shows as a cost of NaN, and
// a bad Step rule as an error too.
func (v *View) appendSteps(dst []graph.Arc, from image.Point) ([]graph.Arc, error) {
	first := len(dst)
	dst = v.appendAllowedSteps(dst, from)
	return v.ApplyStepRules(dst, first, v.base.ID(from), false)
}

// ApplyStepRules reprices the steps from a cell, or into it, that start at some
// index of a list. It drops those that a rule forbids.
func (v *View) ApplyStepRules(list []graph.Arc, first int, id int32, backward bool) (_ []graph.Arc, fault error) {
	if !v.RulesSteps() {
		return list, nil
	}
	kept := list[:first]
	for _, step := range list[first:] {
		from, to := v.base.Point(id), v.base.Point(step.To)
		if backward {
			from, to = to, from
		}
		var err error
		step.Cost, err = v.StepCost(from, to, step.Cost)
		fault = cmp.Or(fault, err)
		if step.Cost != num.Inf {
			kept = append(kept, step)
		}
	}
	return kept, fault
}

// StepCost passes a step's cost through each Step rule in turn. If one does not keep
// or raise it, the result is NaN and an error.
func (v *View) StepCost(from, to image.Point, cost float64) (float64, error) {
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

func loweredStep(from, to image.Point, cost, lowered float64) error {
	return fmt.Errorf("%w: a Step rule changes the step from %v to %v from %v to %v; it may only raise a cost",
		fault.ErrInvalidCost, from, to, cost, lowered)
}

// appendAllowedSteps is AppendSteps under all but the Step rules.
func (v *View) appendAllowedSteps(dst []graph.Arc, from image.Point) []graph.Arc {
	t, fault := v.Settled(task.Checkpoint{})
	id := t.ID(from)
	if fault == nil && !v.Dynamic() {
		return t.AppendSteps(dst, id, false)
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
		cost, _ := v.Cost(t.Point(id))
		answers = append(answers, graph.Arc{Cost: cost, To: id})
		return cost
	}
	if cost(id) == num.Inf {
		return dst
	}
	return v.AppendDynamicSteps(dst, t, id, cost, v.Dearest, false)
}

// AppendDynamicSteps appends the steps from or into an open position of t, given
// the dynamic cost of each position of the unit, and of each single cell.
func (v *View) AppendDynamicSteps(
	dst []graph.Arc, t *Terrain, id int32, cost func(id int32) float64, dearest dearestFunc, backward bool,
) []graph.Arc {
	around := t.stillOpen(id, cost)
	grazing := v.grazing(t.Point(id), t.Legal[around], dearest)
	return t.appendStepsOver(dst, cost, id, around, grazing, backward)
}

// stillOpen returns the neighbours that are open under dynamic costs too. On
// Four it leaves out the diagonal ones, so as not to ask the rules about them.
func (t *Terrain) stillOpen(id int32, cost func(id int32) float64) Directions {
	around := t.Around[id]
	if t.Moves == Four {
		around &= Straights
	}
	for rest := around; rest != 0; rest &= rest - 1 {
		d := FirstOf(rest)
		if cost(id+t.Offsets[d]) == num.Inf {
			around &^= d.Bit()
		}
	}
	return around
}

// Sweeps reports whether the unit overlaps cells during a step that it does not at either end.
func (v *View) Sweeps() bool { return v.Shape.Radius > 0 && v.top().body.swept != nil }

// grazing returns the steps, among some, on which a disc would overlap a cell that the rules close.
func (v *View) grazing(from image.Point, among Directions, dearest dearestFunc) Directions {
	if !v.Sweeps() {
		return 0
	}
	return v.top().body.grazing(v.base, from, among, func(p image.Point) bool {
		cost, _ := dearest(p, 1)
		return cost < num.Inf
	})
}
