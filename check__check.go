package astar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

// checkHeuristic tests the guide of a search that has one start and one goal, at every
// node that the start can reach.
func checkHeuristic(ctx context.Context, s *search) error {
	start, goal := s.starts[0], s.goals[0]
	kind := s.guide.Kind
	if err := s.begin(); err != nil || errors.Is(s.hopeless, fault.ErrBlocked) {
		return cmp.Or(err, s.hopeless)
	}
	c := checker{search: s, ctx: ctx}
	if err := c.listReachable(start); err != nil {
		return err
	}
	if err := c.estimateAll(goal, kind); err != nil {
		return err
	}
	if err := c.readEdges(); err != nil {
		return err
	}
	return cmp.Or(c.findOverestimate(goal.ID), c.inconsistent)
}

type checker struct {
	*search
	ctx          context.Context
	reachable    []int32 // cheapest first
	estimates    map[int32]float64
	into         map[int32][]graph.Arc
	inconsistent error // the first
}

func (c *checker) listReachable(start graph.End) error {
	if err := c.beginBetween([]graph.End{start}, nil, estimate.NoGoal); err != nil {
		return err
	}
	flood, err := c.openFlood(c.ctx, nil, false)
	if err != nil {
		return err
	}
	_, err = flood.run(c.ctx)
	c.reachable = slices.Clone(c.tree.trail)
	return err
}

// estimateAll finds what a search for the goal would estimate at each node.
func (c *checker) estimateAll(goal graph.End, kind estimate.Kind) error {
	if err := c.beginBetween([]graph.End{goal}, []graph.End{goal}, kind); err != nil {
		return err
	}
	if err := c.prepare(c.ctx); err != nil {
		return err
	}
	c.estimates = map[int32]float64{}
	for _, id := range c.reachable {
		c.estimates[id] = c.space.estimate(id).cost
		if err := cmp.Or(c.invalid, c.ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// readEdges lists them in reverse, and checks the estimates along each.
func (c *checker) readEdges() (err error) {
	c.into = map[int32][]graph.Arc{}
	var arcs []graph.Arc
	for _, id := range c.reachable {
		arcs, err = c.space.appendArcs(arcs[:0], id, false)
		if errors.Is(err, errMetricRefuted) {
			return fmt.Errorf("%w: %v", fault.ErrOverestimate, err)
		}
		if err := cmp.Or(err, c.ctx.Err()); err != nil {
			return err
		}
		for _, a := range arcs {
			c.into[a.To] = append(c.into[a.To], graph.Arc{Cost: a.Cost, To: id})
			if there, ok := c.estimates[a.To]; c.inconsistent == nil && ok && num.Exceeds(c.estimates[id], a.Cost+there) {
				c.inconsistent = fmt.Errorf("%w: it falls from %v at %s to %v at %s, over an edge that costs %v",
					fault.ErrInconsistent, c.estimates[id], c.caller.name(id), there, c.caller.name(a.To), a.Cost)
			}
		}
	}
	return nil
}

// findOverestimate searches back from the goal for the true costs.
func (c *checker) findOverestimate(goal int32) (found error) {
	tree := &c.tree
	tree.reset(&dijkstra, c.space.size())
	tree.resetMeter()
	tree.testsEvery = true
	tree.open(goal, 0, searchEstimate{})
	for id, stop := c.space.alike(goal); id < stop; id++ {
		tree.open(id, 0, searchEstimate{})
	}
	expand := func(tree *searchTree, id int32) error {
		tree.relaxAll(id, c.into[id], func(int32) searchEstimate { return searchEstimate{} })
		return nil
	}
	stop := tree.run(c.ctx, expandFunc(expand), goalFunc(func(id int32) bool {
		if cost := tree.records[id].g; num.Exceeds(c.estimates[id], cost) {
			found = fmt.Errorf("%w: it gives %v at %s, but %s is reached for %v",
				fault.ErrOverestimate, c.estimates[id], c.caller.name(id), c.caller.name(goal), cost)
		}
		return found != nil
	}))
	if stop == nil || stop == errExhausted {
		return found
	}
	return stop
}
