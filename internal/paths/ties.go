package paths

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
)

// AllCheapest begins a search that has its ends. It returns the set of its cheapest paths,
// and the node that each of the set's numbers stands for.
func AllCheapest(ctx context.Context, s *search.Search) (set *Set, ids []int32, err error) {
	s.Job = search.EveryTie
	if err := s.Begin(); err != nil {
		return nil, nil, err
	}
	for {
		ties := tieSearch{Search: s, closed: &s.Listed}
		stop := ties.closeAll(ctx)
		if s.Edited() {
			return nil, nil, fault.ErrChanged
		}
		if stop == search.ErrExhausted && len(ties.reached) > 0 {
			return ties.gather(ctx)
		}
		if _, err := s.Conclude(ctx, stop); !s.TriesAgain(err) {
			return nil, nil, err
		}
	}
}

// A tieSearch is A* that goes on past the goal until f exceeds its cost.
type tieSearch struct {
	*search.Search
	closed  *graph.IDSet
	reached []graph.End // of the goals
	least   num.Label   // the total at the best of those
}

func (s *tieSearch) closeAll(ctx context.Context) error {
	s.closed.Reset()
	stop := s.Prepare(ctx)
	s.Tree.TestsEvery = true
	for stop == nil {
		stop = s.Run(ctx, s.Expander, search.GoalFunc(s.visit))
	}
	return stop
}

// visit lists a node. It interrupts the loop only to spare it the one goal of a
// query, beyond which no path goes.
func (s *tieSearch) visit(id int32) bool {
	s.closed.Add(id)
	if !s.IsGoal(id) {
		return false
	}
	goal := graph.End{ID: id, Cost: s.GoalCost(id)}
	if total, affordable := s.TotalFor(goal); affordable {
		s.reached = append(s.reached, goal)
		if len(s.reached) == 1 || total.G < s.least.G {
			s.least = total
			s.Tree.KeepUpTo(total.G)
		}
	}
	if !s.isOnlyGoal(id) {
		return false
	}
	s.Tree.MarkClosed(id)
	return true
}

func (s *tieSearch) isOnlyGoal(id int32) bool {
	return len(s.Goals) == 1 && id == s.Goals[0].ID
}

// numberOf returns a closed node's index among them, once gather has begun.
func (s *tieSearch) numberOf(id int32) int32 { return s.Tree.Records[id].Parent }

// gather makes a set of the steps among the closed nodes that lose nothing and
// lead to a goal.
func (s *tieSearch) gather(ctx context.Context) (*Set, []int32, error) {
	closed := s.closed.Members
	for number, id := range closed {
		s.Tree.Records[id].Parent = int32(number) // the search has no more use for it
	}
	slices.SortFunc(s.reached, func(a, b graph.End) int { return int(s.numberOf(a.ID) - s.numberOf(b.ID)) })

	// What counts as a tie depends on the steps, so they may have to be listed twice.
	links, err := s.linkTies(ctx, num.Inf)
	if err != nil {
		return nil, nil, err
	}
	if allowance := num.TieAllowance(s.least.G, links.dearestFraction, len(closed)); links.worstLoss > allowance {
		links, err = s.linkTies(ctx, allowance)
		if err != nil {
			return nil, nil, err
		}
	}
	p := &Set{next: links.next, costs: links.costs}
	kept := p.dropDeadEnds()
	if len(kept) == 0 {
		return nil, nil, fmt.Errorf("%w: a step of the paths found is gone", fault.ErrChanged)
	}
	ids := make([]int32, len(kept)-2)
	for i := range ids {
		ids[i] = closed[kept[i]]
	}
	p.putWaysOutFirst()
	p.EachPath(func(_ []int32, cost float64) bool {
		p.Cost = cost
		return false
	})
	return p, ids, ctx.Err()
}

// tieLinks are the steps of a Set, as they are listed node by node.
type tieLinks struct {
	next      graph.AdjacencyLists
	costs     []float64
	lastInto  []int32 // by node: one more than the number of the latest step into it
	allowance float64

	worstLoss       float64
	dearestFraction float64 // of the steps that are not whole numbers
}

// link adds a step from the node being listed, if it loses no more than rounding
// and the allowance against the best path to its end.
func (l *tieLinks) link(to int32, here num.Label, cost float64, best num.Label) {
	if there := here.Plus(cost); there.G > best.G {
		loss := there.G - best.G + (there.Carry - best.Carry)
		if num.Above(there.G, best.G) || loss > l.allowance {
			return
		}
		l.worstLoss = max(l.worstLoss, loss)
	}
	if cost > l.dearestFraction && cost != math.Trunc(cost) {
		l.dearestFraction = cost
	}
	if parallel := l.lastInto[to] - 1; parallel >= l.next.First[len(l.next.First)-1] {
		l.costs[parallel] = min(l.costs[parallel], cost)
		return
	}
	l.next.All = append(l.next.All, to)
	l.costs = append(l.costs, cost)
	l.lastInto[to] = int32(len(l.costs))
}

func (l *tieLinks) endNode() { l.next.First = append(l.next.First, int32(len(l.costs))) }

// linkTies lists the steps from each closed node, and then from a source that leads
// to every start. Every goal leads to a sink, which is numbered last.
func (s *tieSearch) linkTies(ctx context.Context, allowance float64) (*tieLinks, error) {
	const pollEvery = 64
	tree := &s.Tree
	goals := s.reached
	n := len(s.closed.Members)
	sink := int32(n + 1)
	links := &tieLinks{
		next:      graph.AdjacencyLists{First: make([]int32, 1, n+3), All: make([]int32, 0, 2*n)},
		costs:     make([]float64, 0, 2*n),
		lastInto:  make([]int32, n+2),
		allowance: allowance,
	}
	var arcs []graph.Arc
	for i, id := range s.closed.Members {
		if i%pollEvery == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		arcs = arcs[:0]
		if !s.isOnlyGoal(id) {
			var err error
			arcs, err = s.Space.AppendArcs(arcs, id, false)
			if err != nil {
				return nil, err
			}
		}
		here := tree.LabelOf(id)
		for _, a := range arcs {
			if a.To != id && s.closed.Has(a.To) && num.OrderedBits(here.G+a.Cost)-num.OrderedBits(tree.Records[a.To].G) <= 2*num.Noise {
				links.link(s.numberOf(a.To), here, a.Cost, tree.LabelOf(a.To))
			}
		}
		for ; len(goals) > 0 && goals[0].ID == id; goals = goals[1:] {
			links.link(sink, here, goals[0].Cost, s.least)
		}
		links.endNode()
	}
	for _, start := range s.Starts {
		if s.closed.Has(start.ID) {
			links.link(s.numberOf(start.ID), num.Label{}, start.Cost, tree.LabelOf(start.ID))
		}
	}
	links.endNode() // the source
	links.endNode() // the sink
	return links, nil
}
