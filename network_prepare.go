package astar

import (
	"context"
	"slices"
)

// PrepareOptions tunes [Network.Prepare]. The zero value is good.
type PrepareOptions struct {
	// Progress, if set, is called on the caller's goroutine as the work
	// advances, the last time with done equal to total.
	Progress func(done, total int)
}

// preparation is a hierarchy. It is an interface so that a program that never
// prepares a network does not carry the code.
type preparation interface {
	shape() *hierarchyShape
	note(edge int32)
	clone() preparation
	catchUp(p checkpoint, edges []edgeRecord, out *adjacency) error
	route(c *upwardSearcher, start, goal end) (nodes []int32, steps []float64, found bool)
	bestPair(p checkpoint, c *upwardSearcher, starts, goals []end) (start, goal end, err error)
	eachPair(p checkpoint, c *upwardSearcher, starts, goals []end, visit func(start, goal int, cost float64)) error
}

// Prepare makes searches of a road network take microseconds, by building a
// customizable contraction hierarchy on all cores. It needs no coordinates and
// no heuristic, and the costs found are the same. Like an edit, it needs
// exclusive access.
//
// Costs may then rise, fall, close and reopen: the next search repairs the
// hierarchy, or calling Prepare again does so at once. A new edge ends the
// preparation. A search with Plain, Trace, IsGoal or a heuristic of your own
// goes on as if there were none.
//
// A graph with no small separators, such as a random one, gives [ErrLimit].
// After any error the network is as it was.
func (n *Network[N]) Prepare(ctx context.Context, opts PrepareOptions) error {
	switch {
	case n == nil:
		return errNilGraph
	case ctx == nil:
		return errNilContext
	case ctx.Err() != nil:
		return ctx.Err()
	}
	// Ordering the nodes is most of the work, and the last step is the rest.
	total, reported := n.size()+1, 0
	report := func(done int) {
		if done > reported && opts.Progress != nil {
			opts.Progress(done, total)
			reported = done
		}
	}
	var err error
	if n.prepared != nil {
		err = n.prepared.catchUp(checkpoint{ctx: ctx}, n.edges, &n.out)
	} else if order, failure := orderNodes(ctx, n.size(), n.edges, report); failure != nil {
		err = failure
	} else {
		report(total - 1)
		err = n.adopt(checkpoint{ctx: ctx}, order)
	}
	if err == nil {
		report(total)
	}
	return err
}

// adopt prepares the network with its nodes in a given order.
func (n *Network[N]) adopt(p checkpoint, order []int32) error {
	shape, err := newHierarchyShape(p, n.edges, order)
	if err != nil {
		return err
	}
	h := newHierarchy(shape)
	if err = h.catchUp(p, n.edges, &n.out); err == nil {
		n.prepared = h
		n.log.edits++
	}
	return err
}

// Prepared reports whether the network has been prepared, and has had no new edge since.
func (n *Network[N]) Prepared() bool { return n != nil && n.prepared != nil }

// ranks reports whether the hierarchy knows some ends; AddNode may have come later.
func (n *Network[N]) ranks(lists ...[]end) bool {
	for _, list := range lists {
		if n.prepared == nil || slices.ContainsFunc(list, func(e end) bool { return int(e.id) >= len(n.prepared.shape().rankOf) }) {
			return false
		}
	}
	return true
}

// solve answers a search from the hierarchy.
func (s *networkSpace[N]) solve(p checkpoint) (Path[N], error) {
	n, e := s.network, s.ends
	path := Path[N]{Expanded: len(e.starts) + len(e.goals)}
	start, goal, err := n.prepared.bestPair(p, &s.climber, e.starts, e.goals)
	if err != nil {
		return path, err
	}
	ids, steps, found := n.prepared.route(&s.climber, start, goal)
	cost := start.cost
	for _, step := range steps {
		cost += step
	}
	switch cost += goal.cost; {
	case cost == infinity || !found && (n.vastEdges > 0 || start.cost+goal.cost > vast):
		return path, shortCutFailed
	case !found:
		return path, ErrNoPath
	case cost > s.request.bound:
		total := label{g: start.cost}
		for _, step := range steps {
			total = total.plus(step)
		}
		if !total.plus(goal.cost).fits(s.request.bound, len(steps)) {
			return path, limitReached("MaxCost", s.request.MaxCost)
		}
	}
	nodes, names := make([]N, len(ids)+1), n.table.nodes
	nodes[0] = names[start.id]
	for i, id := range ids {
		nodes[i+1] = names[id]
	}
	path.Nodes, path.Cost = nodes, cost
	return path, nil
}

// fillMatrix fills in costs from the hierarchy, and reports whether it could.
func (n *Network[N]) fillMatrix(ctx context.Context, costs [][]float64, starts, goals []N) (bool, error) {
	var lists [2][]end
	for i, nodes := range [2][]N{starts, goals} {
		for _, node := range nodes {
			lists[i] = append(lists[i], end{id: n.number(node)})
		}
	}
	if !n.ranks(lists[:]...) {
		return false, nil
	}
	p := checkpoint{ctx: ctx}
	if err := n.prepared.catchUp(p, n.edges, &n.out); err != nil || n.vastEdges > 0 {
		return false, err
	}
	return true, n.prepared.eachPair(p, new(upwardSearcher), lists[0], lists[1], func(i, j int, cost float64) { costs[i][j] = cost })
}
