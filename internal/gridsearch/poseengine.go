package gridsearch

import (
	"cmp"
	"math"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/nodetable"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/task"
)

// This file is the engine of a PoseSpace.

func (s *PoseSpace) Applies() bool                            { return true }
func (s *PoseSpace) Adjust(*search.Policy)                    {}
func (s *PoseSpace) Failed(*search.Tree, search.Outcome) bool { return false }

func (s *PoseSpace) Prepare(_ task.Checkpoint, tree *search.Tree) (search.Expander, error) {
	r := s.request
	s.cells.aim()
	// A heuristic or a goal test of the user's may tell two headings apart.
	s.prunes = r.AllowsShortCuts() && len(r.Goals) > 0 && r.Guide.Kind != estimate.ByUser && !tree.Counted()
	for i := range s.blocks {
		s.blocks[i].cheapest = graph.None
	}
	s.cells.lookBack.Reset(s, r, r.AllowsShortCuts(), false)
	return s, nil
}

// RuleOut rules out a cell only if all its poses are.
func (s *PoseSpace) RuleOut(poses []int32, why error) {
	counts := map[int32]int32{}
	var cells []int32
	for _, id := range poses {
		cell := s.cellOf(id)
		counts[cell]++
		if counts[cell] == s.width() {
			cells = append(cells, cell)
		}
	}
	s.cells.RuleOut(cells, why)
	s.request.Goals = s.request.Goals[:0]
}

func (s *PoseSpace) Estimate(id int32) search.Estimate {
	if s.request.Guide.Kind == estimate.ByUser && !s.cells.standIns {
		return search.Estimate{Cost: s.request.AskUser(id)}
	}
	return s.cells.Estimate(s.cellOf(id))
}

func (s *PoseSpace) HasRemoteness() bool { return true }

func (s *PoseSpace) Remoteness(id int32) float64 {
	if s.request.TestsGoals {
		return s.request.Caller.Ask(id)
	}
	return s.cells.distanceToGoals(s.cellOf(id), num.Inf)
}

// slotAfter returns the slot of the heading that a step between cells leaves, or none for a portal.
func (s *PoseSpace) slotAfter(from, to int32, d grid.Direction) int32 {
	t := s.cells.t
	if d == grid.ByEdge {
		d = t.StepBetween(t.Point(from), t.Point(to))
	}
	switch {
	case d == grid.AnyDirection:
		return graph.None
	case t.Moves.Hex():
		return s.slots[t.Moves.Shift(t.Point(from))][d&7]
	}
	return s.slots[0][d&7]
}

func (s *PoseSpace) AppendArcs(dst []graph.Arc, id int32, backward bool) (_ []graph.Arc, err error) {
	block, slot := s.split(id)
	cell := block.cell
	if s.Size() > nodetable.MaxNodes {
		return dst, fault.LimitReached("the number of poses", nodetable.MaxNodes)
	}
	s.cells.arcs, err = s.cells.AppendArcs(s.cells.arcs[:0], cell, backward)
	add := func(step graph.Arc, slot int32, turn float64) {
		if turn < num.Inf {
			dst = append(dst, graph.Arc{Cost: min(step.Cost+turn, math.MaxFloat64), To: s.firstPose(step.To) + slot})
		}
	}
	for _, step := range s.cells.arcs {
		from, to, d := cell, step.To, grid.Direction(step.Tag)
		if backward {
			from, to = to, from
		}
		if backward && d != grid.ByEdge {
			d = d.Opposite()
		}
		switch after := s.slotAfter(from, to, d); {
		case after == graph.None:
			add(step, slot, 0)
		case !backward:
			add(step, after, s.turns[slot][after])
		case after == slot:
			for before := range s.width() {
				add(step, before, s.turns[before][after])
			}
		}
	}
	return dst, err
}

func (s *PoseSpace) Expand(tree *search.Tree, id int32) (err error) {
	if s.prunes && s.isOutdone(tree, id, tree.Records[id].G) {
		return nil
	}
	s.arcs, err = s.AppendArcs(s.arcs[:0], id, tree.Backward)
	if s.Size() > len(tree.Records) {
		tree.Cover(s.room())
	}
	here := tree.LabelOf(id)
	for _, a := range s.arcs {
		there := here.Plus(a.Cost)
		if !tree.Improves(a.To, there.G) || s.prunes && s.isOutdone(tree, a.To, there.G) && !tree.Goals.Has(a.To) {
			continue
		}
		block, _ := s.split(a.To)
		if block.cheapest == graph.None || s.request.Guide.Kind == estimate.ByUser {
			block.h = s.Estimate(a.To)
		}
		if block.cheapest == graph.None || there.G < tree.Records[block.cheapest].G {
			block.cheapest = a.To
		}
		tree.Relax(a.To, id, there, block.h)
	}
	if err := cmp.Or(err, s.request.Invalid); err != nil {
		return err
	}
	return s.cells.finishExpansion(tree)
}

// isOutdone reports whether the cheapest pose on the same cell could turn to anywhere
// that a pose can, and still cost no more.
func (s *PoseSpace) isOutdone(tree *search.Tree, id int32, g float64) bool {
	block, slot := s.split(id)
	if block.cheapest == graph.None || block.cheapest == id {
		return false
	}
	cheapestSlot := block.cheapest - (id - slot)
	// A portal is taken with no turn, and may lead to a goal.
	return tree.Records[block.cheapest].G+s.handicaps[cheapestSlot][slot] <= g && !s.cells.t.HasOpenEdge(block.cell)
}

func (s *PoseSpace) Path(tree *search.Tree, trail []int32) (_ []int32, cost float64, err error) {
	cost = tree.Records[trail[0]].G
	for i, id := range trail[1:] {
		s.arcs, err = s.AppendArcs(s.arcs[:0], trail[i], false)
		if err != nil {
			return nil, 0, err
		}
		cost += graph.CheapestTo(s.arcs, id).Cost
	}
	return trail, cost, nil
}
