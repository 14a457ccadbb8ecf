package astar

import (
	"cmp"
	"context"
	"slices"
)

// Path is the result of a search. It is the caller's to keep or change.
type Path[N comparable] struct {
	Nodes    []N     // start first, goal last; on a Grid, every cell
	Cost     float64 // the sum of the steps along Nodes
	Expanded int     // nodes taken from the open list; set on failure too
}

// The rest of this file is the algorithm. Every node that the search has
// reached has three numbers:
//
//	g  the cost of the best way to it found so far
//	h  an estimate of the cost from it to the goal
//	f  g + h, which no path through it by that way can beat
//
// A node is open until its neighbours have been looked at, and then closed.

// loop is A*. It returns nil once it has arrived, or else why it stopped.
func (s *search[N]) loop(ctx context.Context) error {
	f := &s.frontier
	for {
		// 1. Take the open node of least f.
		id, err := f.takeBest(ctx)
		if err != nil {
			return err
		}
		// 2. Test for the goal now, not when it is first seen: only now is it
		// certain that no open node leads there more cheaply.
		if isGoal := s.ends.isGoal.has(id) || s.IsGoal != nil && s.accepts(id); isGoal && s.arriveAt(id) {
			return nil
		}
		if s.Closest {
			s.considerClosest(id)
		}
		// 3. Close the node, and relax its neighbours.
		if err := f.close(id); err != nil {
			return err
		}
		if err := s.engine.expand(f, id); err != nil {
			return err
		}
	}
}

// expand relaxes the neighbours of a node on any [Graph]. The engines for grids
// and networks do the same from flat arrays.
func (s *graphSpace[N]) expand(f *frontier, id int32) error {
	from, soFar := s.node(id), f.wayTo(id)
	edges, err := s.edgesOf(from)
	if err == metricRefuted {
		s.dropMetric(f)
	} else if err != nil {
		return err
	}
	neighbours, err := s.numberEnds(edges)
	f.cover(s.size())
	for i, to := range neighbours {
		if w := soFar.plus(edges[i].Cost); f.improves(to, w.g) {
			f.unsettled = f.unsettled || w.carry != 0
			f.relax(to, id, w, estimate{cost: s.guide.ask(edges[i].To)})
		}
	}
	return cmp.Or(err, s.guide.fault)
}

// relax records a better way to a node, and opens it with priority g + h.
func (f *frontier) relax(id, parent int32, w label, h estimate) {
	priority := w.g + float64(f.weight*h.cost) // weight is 1 unless Searcher.Weight is set
	r := &f.records[id]
	seen := r.mark >= f.generation
	f.reached += oneIf(!seen)
	if seen && r.state() == closed {
		// An inconsistent estimate can close a node too early, so open it again.
		if f.neverReopen {
			return
		}
		f.unsettled = true
		priority = f.weight * (w.g + h.cost) // the latest turn that keeps Weight's bound
	} else if seen && r.state() == overBudget {
		f.cut, seen = f.cut-1, false
	}
	f.store(id, parent, w)
	if w.g+h.cost > f.budget && f.shutOut(id, h.cost) {
		return
	}
	if f.trackChanges {
		f.changes = append(f.changes, change{id, w.g, h.cost, seen})
	}
	f.queue.push(id, priority, f.tie(w, h)) // or decrease its key
}

// 4. walkBack follows the parents from the goal, and returns them start first.
func (f *frontier) walkBack(goal int32) []int32 {
	f.trail = f.trail[:0]
	for id := goal; id != none; id = f.records[id].parent {
		f.trail = append(f.trail, id)
	}
	slices.Reverse(f.trail)
	return f.trail
}
