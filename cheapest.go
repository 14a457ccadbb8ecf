package astar

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
)

// AllCheapest returns all the cheapest paths from start to goal. Two paths are
// equally cheap if only rounding tells them apart, as with 0.1 + 0.2 and 0.3.
//
// It goes node by node, and explores all that a tie might hide. The heuristic,
// the limits and Trace apply; Weight and Closest do not.
func (s *Searcher[N]) AllCheapest(ctx context.Context, start, goal N) (*PathSet[N], error) {
	return s.FindAllCheapest(ctx, Query[N]{Starts: []N{start}, Goals: []N{goal}})
}

// FindAllCheapest is [Searcher.AllCheapest] from any start to any goal of q.
func (s *Searcher[N]) FindAllCheapest(ctx context.Context, q Query[N]) (*PathSet[N], error) {
	if err := s.beginNodeByNode(ctx, q, true); err != nil {
		return nil, err
	}
	defer s.release()
	return s.search.allCheapest(ctx)
}

// beginNodeByNode sets up an exact search for a driver of its own.
func (s *Searcher[N]) beginNodeByNode(ctx context.Context, q Query[N], everyWay bool) error {
	r := request[N]{Searcher: *s, Query: q, bound: cmp.Or(s.MaxCost, infinity), everyWay: everyWay}
	r.Plain, r.Weight, r.Closest = true, 0, false
	if ctx == nil {
		return errNilContext
	}
	return s.begin(r, r.validateQuery(q))
}

func (s *search[N]) allCheapest(ctx context.Context) (*PathSet[N], error) {
	s.busy, s.underWay = true, false
	defer func() { s.busy = false }()

	for s.frontier.allow(math.MaxInt); ; {
		var goals []end
		s.closedNodes.reset()
		stop := s.open(ctx)
		if stop == nil {
			stop = s.runChecked(ctx, func(ctx context.Context) error { return s.closeAllTies(ctx, &goals) })
		}
		if s.edited() {
			return nil, ErrChanged
		} else if stop == errExhausted && len(goals) > 0 {
			return s.gather(ctx, goals)
		}
		s.arrival.found = false // some paths are not all paths
		_, err := s.conclude(ctx, stop)
		if !s.replan(err) {
			return nil, err
		}
	}
}

// closeAllTies is A* that goes on past the goal until f exceeds its cost.
func (s *search[N]) closeAllTies(ctx context.Context, goals *[]end) (stop error) {
	f := &s.frontier
	for stop == nil {
		var id int32
		if id, stop = f.takeBest(ctx); stop != nil {
			break
		}
		if s.ends.isGoal.has(id) || s.IsGoal != nil && s.accepts(id) {
			goal := end{id, s.goalCosts[id]}
			total, best := f.wayTo(id).plus(goal.cost), &s.arrival
			if total.g > s.bound && !s.affordable(goal, total) || total.g == infinity {
				best.tooDear, f.lastCut = true, id
			} else if *goals = append(*goals, goal); !best.found || total.g < best.total.g {
				best.found, best.total = true, total
				f.queue.keepUpTo(total.g)
			}
		}
		if s.closedNodes.add(id); s.isOnlyGoal(id) {
			f.records[id].mark |= closed
		} else if stop = f.close(id); stop == nil {
			stop = s.engine.expand(f, id)
		}
	}
	return stop
}

// isOnlyGoal reports whether a path must end at a node, if it gets there.
func (s *search[N]) isOnlyGoal(id int32) bool {
	return len(s.ends.goals) == 1 && id == s.ends.goals[0].id
}

// gather makes a set of the steps among the closed nodes that lose nothing and
// lead to a goal.
func (s *search[N]) gather(ctx context.Context, goals []end) (*PathSet[N], error) {
	listed, records := &s.closedNodes, s.frontier.records
	for number, id := range listed.members {
		records[id].parent = int32(number) // the search has no more use for it
	}
	slices.SortFunc(goals, func(a, b end) int { return int(records[a.id].parent - records[b.id].parent) })

	p := &PathSet[N]{}
	worst, fraction, err := s.linkTies(ctx, p, goals, infinity)
	// A whole-number toll is exact, so it earns later steps no allowance.
	allowance := float64(drift/2*s.arrival.total.g) + float64(noise*drift*fraction*float64(len(listed.members)))
	if err == nil && worst > allowance {
		_, _, err = s.linkTies(ctx, p, goals, allowance)
	}
	if err != nil {
		return nil, err
	}
	kept := p.dropDeadEnds()
	if len(kept) == 0 {
		return nil, fmt.Errorf("%w: a step of the paths found is gone", ErrChanged)
	}
	p.nodes = make([]N, len(kept)-2)
	for i := range p.nodes {
		p.nodes[i] = s.space.node(listed.members[kept[i]])
	}
	for first := range p.All() {
		p.cost = first.Cost
		break
	}
	return p, ctx.Err()
}

// linkTies gives p the steps that lose no more than rounding and the allowance.
// It returns the worst loss, and the dearest step that may itself have been rounded.
func (s *search[N]) linkTies(ctx context.Context, p *PathSet[N], goals []end, allowance float64) (worst, fraction float64, err error) {
	f, listed := &s.frontier, &s.closedNodes
	n := len(listed.members)
	first, all, costs := make([]int32, 1, n+3), make([]int32, 0, 2*n), make([]float64, 0, 2*n)
	stepsUpTo := make([]int32, n+2) // the last one into each node
	link := func(to int32, soFar label, cost float64, best label) {
		w := soFar.plus(cost)
		if w.g > best.g {
			loss := w.g - best.g + (w.carry - best.carry)
			if above(w.g, best.g) || loss > allowance {
				return
			}
			worst = max(worst, loss)
		}
		if cost > fraction && cost != math.Trunc(cost) {
			fraction = cost
		}
		if parallel := stepsUpTo[to] - 1; parallel >= first[len(first)-1] {
			costs[parallel] = min(costs[parallel], cost)
		} else {
			all, costs = append(all, to), append(costs, cost)
			stepsUpTo[to] = int32(len(all))
		}
	}
	const pollSteps = 64
	var arcs []arc
	for i, id := range listed.members {
		if i%pollSteps == 0 && ctx.Err() != nil {
			return 0, 0, ctx.Err()
		}
		if arcs = arcs[:0]; !s.isOnlyGoal(id) {
			if arcs, err = s.space.appendArcs(arcs, id); err != nil {
				return 0, 0, err
			}
		}
		soFar := f.wayTo(id)
		for _, a := range arcs {
			if a.to != id && listed.has(a.to) && orderedBits(soFar.g+a.cost)-orderedBits(f.records[a.to].g) <= 2*noise {
				link(f.records[a.to].parent, soFar, a.cost, f.wayTo(a.to))
			}
		}
		for ; len(goals) > 0 && goals[0].id == id; goals = goals[1:] {
			link(int32(n+1), soFar, goals[0].cost, s.arrival.total)
		}
		first = append(first, int32(len(all)))
	}
	for _, start := range s.ends.starts {
		if listed.has(start.id) {
			link(f.records[start.id].parent, label{}, start.cost, f.wayTo(start.id))
		}
	}
	p.next, p.costs = adjacencyLists{first: append(first, int32(len(all)), int32(len(all))), all: all}, costs
	return worst, fraction, nil
}
