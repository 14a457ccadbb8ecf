package astar

import (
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
	search, err := s.acquireExact(ctx)
	if err != nil {
		return nil, err
	}
	defer s.release()
	search.everyTie = true
	if err := search.setQuery(q); err != nil {
		return nil, err
	}
	if err := search.begin(); err != nil {
		return nil, err
	}
	for {
		ties := tieSearch[N]{search: search, closed: &search.listed}
		stop := ties.closeAll(ctx)
		if search.edited() {
			return nil, ErrChanged
		}
		if stop == errExhausted && len(ties.goals) > 0 {
			return ties.gather(ctx)
		}
		search.best.found = false // some paths are not all paths
		if _, err := search.conclude(ctx, stop); !search.dropPlan(err) {
			return nil, err
		}
	}
}

// A tieSearch is A* that goes on past the goal until f exceeds its cost.
type tieSearch[N comparable] struct {
	*search[N]
	closed *idSet
	goals  []end // those reached
}

func (s *tieSearch[N]) closeAll(ctx context.Context) error {
	s.closed.reset()
	stop := s.prepare(ctx)
	s.tree.testsEvery = true
	for stop == nil {
		stop = s.run(ctx, s.expander, s)
	}
	return stop
}

// arrive lists a node. It interrupts the loop only to spare it the one goal of a
// query, beyond which no path goes.
func (s *tieSearch[N]) arrive(id int32) bool {
	s.closed.add(id)
	if !s.isGoal(id) {
		return false
	}
	if goal, total, affordable := s.totalAt(id); affordable {
		s.goals = append(s.goals, goal)
		if !s.best.found || total.g < s.best.total.g {
			s.best.found = true
			s.best.total = total
			s.tree.queue.keepUpTo(total.g)
		}
	}
	if !s.isOnlyGoal(id) {
		return false
	}
	s.tree.markClosed(id)
	return true
}

func (s *tieSearch[N]) isOnlyGoal(id int32) bool {
	return len(s.ends.goals) == 1 && id == s.ends.goals[0].id
}

// numberOf returns a closed node's index among them, once gather has begun.
func (s *tieSearch[N]) numberOf(id int32) int32 { return s.tree.records[id].parent }

// gather makes a set of the steps among the closed nodes that lose nothing and
// lead to a goal.
func (s *tieSearch[N]) gather(ctx context.Context) (*PathSet[N], error) {
	closed := s.closed.members
	for number, id := range closed {
		s.tree.records[id].parent = int32(number) // the search has no more use for it
	}
	slices.SortFunc(s.goals, func(a, b end) int { return int(s.numberOf(a.id) - s.numberOf(b.id)) })

	// What counts as a tie depends on the steps, so they may have to be listed twice.
	links, err := s.linkTies(ctx, infinity)
	if err != nil {
		return nil, err
	}
	if allowance := tieAllowance(s.best.total.g, links.dearestFraction, len(closed)); links.worstLoss > allowance {
		links, err = s.linkTies(ctx, allowance)
		if err != nil {
			return nil, err
		}
	}
	p := &PathSet[N]{next: links.next, costs: links.costs}
	kept := p.dropDeadEnds()
	if len(kept) == 0 {
		return nil, fmt.Errorf("%w: a step of the paths found is gone", ErrChanged)
	}
	p.nodes = make([]N, len(kept)-2)
	for i := range p.nodes {
		p.nodes[i] = s.space.node(closed[kept[i]])
	}
	for first := range p.All() {
		p.cost = first.Cost
		break
	}
	return p, ctx.Err()
}

// tieLinks are the steps of a PathSet, as they are listed node by node.
type tieLinks struct {
	next      adjacencyLists
	costs     []float64
	lastInto  []int32 // by node: one more than the number of the latest step into it
	allowance float64

	worstLoss       float64
	dearestFraction float64 // of the steps that are not whole numbers
}

// link adds a step from the node being listed, if it loses no more than rounding
// and the allowance against the best path to its end.
func (l *tieLinks) link(to int32, here label, cost float64, best label) {
	if there := here.plus(cost); there.g > best.g {
		loss := there.g - best.g + (there.carry - best.carry)
		if above(there.g, best.g) || loss > l.allowance {
			return
		}
		l.worstLoss = max(l.worstLoss, loss)
	}
	if cost > l.dearestFraction && cost != math.Trunc(cost) {
		l.dearestFraction = cost
	}
	if parallel := l.lastInto[to] - 1; parallel >= l.next.first[len(l.next.first)-1] {
		l.costs[parallel] = min(l.costs[parallel], cost)
		return
	}
	l.next.all = append(l.next.all, to)
	l.costs = append(l.costs, cost)
	l.lastInto[to] = int32(len(l.costs))
}

func (l *tieLinks) endNode() { l.next.first = append(l.next.first, int32(len(l.costs))) }

// linkTies lists the steps from each closed node, and then from a source that leads
// to every start. Every goal leads to a sink, which is numbered last.
func (s *tieSearch[N]) linkTies(ctx context.Context, allowance float64) (*tieLinks, error) {
	const pollEvery = 64
	tree := &s.tree
	goals := s.goals
	n := len(s.closed.members)
	sink := int32(n + 1)
	links := &tieLinks{
		next:      adjacencyLists{first: make([]int32, 1, n+3), all: make([]int32, 0, 2*n)},
		costs:     make([]float64, 0, 2*n),
		lastInto:  make([]int32, n+2),
		allowance: allowance,
	}
	var arcs []arc
	for i, id := range s.closed.members {
		if i%pollEvery == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		arcs = arcs[:0]
		if !s.isOnlyGoal(id) {
			var err error
			arcs, err = s.space.appendArcs(arcs, id)
			if err != nil {
				return nil, err
			}
		}
		here := tree.labelOf(id)
		for _, a := range arcs {
			if a.to != id && s.closed.has(a.to) && orderedBits(here.g+a.cost)-orderedBits(tree.records[a.to].g) <= 2*noise {
				links.link(s.numberOf(a.to), here, a.cost, tree.labelOf(a.to))
			}
		}
		for ; len(goals) > 0 && goals[0].id == id; goals = goals[1:] {
			links.link(sink, here, goals[0].cost, s.best.total)
		}
		links.endNode()
	}
	for _, start := range s.ends.starts {
		if s.closed.has(start.id) {
			links.link(s.numberOf(start.id), label{}, start.cost, tree.labelOf(start.id))
		}
	}
	links.endNode() // the source
	links.endNode() // the sink
	return links, nil
}
