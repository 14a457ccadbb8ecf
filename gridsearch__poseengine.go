package astar

import (
	"cmp"
	"math"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/nodetable"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

// This file is the engine of a poseSpace.

func (s *poseSpace) applies() bool                    { return true }
func (s *poseSpace) adjust(*policy)                   {}
func (s *poseSpace) failed(*searchTree, outcome) bool { return false }

func (s *poseSpace) prepare(_ task.Checkpoint, tree *searchTree) (expander, error) {
	r := s.request
	s.cells.aim()
	// A heuristic or a goal test of the user's may tell two headings apart.
	s.prunes = r.allowsShortCuts() && len(r.goals) > 0 && r.guide.Kind != estimate.ByUser && !tree.counted()
	for i := range s.blocks {
		s.blocks[i].cheapest = graph.None
	}
	s.cells.lookBack.reset(s, r, r.allowsShortCuts(), false)
	return s, nil
}

// ruleOut rules out a cell only if all its poses are.
func (s *poseSpace) ruleOut(poses []int32, why error) {
	counts := map[int32]int32{}
	var cells []int32
	for _, id := range poses {
		cell := s.cellOf(id)
		counts[cell]++
		if counts[cell] == s.width() {
			cells = append(cells, cell)
		}
	}
	s.cells.ruleOut(cells, why)
	s.request.goals = s.request.goals[:0]
}

func (s *poseSpace) estimate(id int32) searchEstimate {
	if s.request.guide.Kind == estimate.ByUser && !s.cells.standIns {
		return searchEstimate{cost: s.request.askUser(id)}
	}
	return s.cells.estimate(s.cellOf(id))
}

func (s *poseSpace) hasRemoteness() bool { return true }

func (s *poseSpace) remoteness(id int32) float64 {
	if s.request.testsGoals {
		return s.request.caller.ask(id)
	}
	return s.cells.distanceToGoals(s.cellOf(id), num.Inf)
}

// slotAfter returns the slot of the heading that a step between cells leaves, or none for a portal.
func (s *poseSpace) slotAfter(from, to int32, d direction) int32 {
	t := s.cells.t
	if d == byEdge {
		d = t.stepBetween(t.point(from), t.point(to))
	}
	switch {
	case d == anyDirection:
		return graph.None
	case t.moves.hex():
		return s.slots[t.moves.shift(t.point(from))][d&7]
	}
	return s.slots[0][d&7]
}

func (s *poseSpace) appendArcs(dst []graph.Arc, id int32, backward bool) (_ []graph.Arc, err error) {
	block, slot := s.split(id)
	cell := block.cell
	if s.size() > nodetable.MaxNodes {
		return dst, fault.LimitReached("the number of poses", nodetable.MaxNodes)
	}
	s.cells.arcs, err = s.cells.appendArcs(s.cells.arcs[:0], cell, backward)
	add := func(step graph.Arc, slot int32, turn float64) {
		if turn < num.Inf {
			dst = append(dst, graph.Arc{Cost: min(step.Cost+turn, math.MaxFloat64), To: s.firstPose(step.To) + slot})
		}
	}
	for _, step := range s.cells.arcs {
		from, to, d := cell, step.To, direction(step.Tag)
		if backward {
			from, to = to, from
		}
		if backward && d != byEdge {
			d = d.opposite()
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

func (s *poseSpace) expand(tree *searchTree, id int32) (err error) {
	if s.prunes && s.isOutdone(tree, id, tree.records[id].g) {
		return nil
	}
	s.arcs, err = s.appendArcs(s.arcs[:0], id, tree.backward)
	tree.cover(s.size())
	here := tree.labelOf(id)
	for _, a := range s.arcs {
		there := here.Plus(a.Cost)
		if !tree.improves(a.To, there.G) || s.prunes && s.isOutdone(tree, a.To, there.G) && !tree.goals.Has(a.To) {
			continue
		}
		block, _ := s.split(a.To)
		if block.cheapest == graph.None || s.request.guide.Kind == estimate.ByUser {
			block.h = s.estimate(a.To)
		}
		if block.cheapest == graph.None || there.G < tree.records[block.cheapest].g {
			block.cheapest = a.To
		}
		tree.relax(a.To, id, there, block.h)
	}
	if err := cmp.Or(err, s.request.invalid); err != nil {
		return err
	}
	return s.cells.finishExpansion(tree)
}

// isOutdone reports whether the cheapest pose on the same cell could turn to anywhere
// that a pose can, and still cost no more.
func (s *poseSpace) isOutdone(tree *searchTree, id int32, g float64) bool {
	block, slot := s.split(id)
	if block.cheapest == graph.None || block.cheapest == id {
		return false
	}
	cheapestSlot := block.cheapest - (id - slot)
	// A portal is taken with no turn, and may lead to a goal.
	return tree.records[block.cheapest].g+s.handicaps[cheapestSlot][slot] <= g && !s.cells.t.hasOpenEdge(block.cell)
}

func (s *poseSpace) path(tree *searchTree, trail []int32) (_ []int32, cost float64, err error) {
	cost = tree.records[trail[0]].g
	for i, id := range trail[1:] {
		s.arcs, err = s.appendArcs(s.arcs[:0], trail[i], false)
		if err != nil {
			return nil, 0, err
		}
		cost += graph.CheapestTo(s.arcs, id).Cost
	}
	return trail, cost, nil
}
