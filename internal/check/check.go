package check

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
	"github.com/astar/astar/internal/search"
)

// Heuristic tests the guide of a search that has one start and one goal, at every
// node that the start can reach.
func Heuristic(ctx context.Context, s *search.Search) error {
	start, goal := s.Starts[0], s.Goals[0]
	kind := s.Guide.Kind
	if err := s.Begin(); err != nil || errors.Is(s.Hopeless, fault.ErrBlocked) {
		return cmp.Or(err, s.Hopeless)
	}
	c := checker{Search: s, ctx: ctx}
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
	*search.Search
	ctx          context.Context
	reachable    []int32 // cheapest first
	estimates    map[int32]float64
	into         map[int32][]graph.Arc
	inconsistent error // the first
}

func (c *checker) listReachable(start graph.End) error {
	if err := c.BeginBetween([]graph.End{start}, nil, estimate.NoGoal); err != nil {
		return err
	}
	flood, err := c.OpenFlood(c.ctx, nil, false)
	if err != nil {
		return err
	}
	_, err = flood.Run(c.ctx)
	c.reachable = slices.Clone(c.Tree.Trail)
	return err
}

// estimateAll finds what a search for the goal would estimate at each node.
func (c *checker) estimateAll(goal graph.End, kind estimate.Kind) error {
	if err := c.BeginBetween([]graph.End{goal}, []graph.End{goal}, kind); err != nil {
		return err
	}
	if err := c.Prepare(c.ctx); err != nil {
		return err
	}
	c.estimates = map[int32]float64{}
	for _, id := range c.reachable {
		c.estimates[id] = c.Space.Estimate(id).Cost
		if err := cmp.Or(c.Invalid, c.ctx.Err()); err != nil {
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
		arcs, err = c.Space.AppendArcs(arcs[:0], id, false)
		if errors.Is(err, search.ErrMetricRefuted) {
			return fmt.Errorf("%w: %v", fault.ErrOverestimate, err)
		}
		if err := cmp.Or(err, c.ctx.Err()); err != nil {
			return err
		}
		for _, a := range arcs {
			c.into[a.To] = append(c.into[a.To], graph.Arc{Cost: a.Cost, To: id})
			if there, ok := c.estimates[a.To]; c.inconsistent == nil && ok && num.Exceeds(c.estimates[id], a.Cost+there) {
				c.inconsistent = fmt.Errorf("%w: it falls from %v at %s to %v at %s, over an edge that costs %v",
					fault.ErrInconsistent, c.estimates[id], c.Caller.Name(id), there, c.Caller.Name(a.To), a.Cost)
			}
		}
	}
	return nil
}

// findOverestimate searches back from the goal for the true costs.
func (c *checker) findOverestimate(goal int32) (found error) {
	tree := &c.Tree
	tree.Reset(&search.Dijkstra, c.Space.Size())
	tree.ResetMeter()
	tree.TestsEvery = true
	tree.Open(goal, 0, search.Estimate{})
	for id, stop := c.Space.Alike(goal); id < stop; id++ {
		tree.Open(id, 0, search.Estimate{})
	}
	expand := func(tree *search.Tree, id int32) error {
		tree.RelaxAll(id, c.into[id], func(int32) search.Estimate { return search.Estimate{} })
		return nil
	}
	stop := tree.Run(c.ctx, search.ExpandFunc(expand), search.GoalFunc(func(id int32) bool {
		if cost := tree.Records[id].G; num.Exceeds(c.estimates[id], cost) {
			found = fmt.Errorf("%w: it gives %v at %s, but %s is reached for %v",
				fault.ErrOverestimate, c.estimates[id], c.Caller.Name(id), c.Caller.Name(goal), cost)
		}
		return found != nil
	}))
	if stop == nil || stop == search.ErrExhausted {
		return found
	}
	return stop
}
