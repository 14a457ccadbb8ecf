package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/astar/astar"
)

// A request is what a driver asks for.
type request struct {
	from, to     position
	maxGap       float64 // most metres from a position to its road
	alternatives int     // most routes to offer besides the quickest
	avoidTolls   bool
}

// A plan is the answer to a request.
type plan struct {
	start, goal place
	routes      []route // the quickest first
}

func (r *router) plan(ctx context.Context, req request) (plan, error) {
	joined := func(i int) bool { return r.main.reaches[i] || r.main.reachedFrom[i] }
	p, err := r.planBetween(ctx, req, joined, joined)
	if errors.Is(err, astar.ErrNoPath) {
		// An end is on a one-way road across the edge of the extract. There is always
		// a route from a road that leads in to one that leads out, if tolls are allowed.
		leadsIn := func(i int) bool { return r.main.reaches[i] }
		leadsOut := func(i int) bool { return r.main.reachedFrom[i] }
		p, err = r.planBetween(ctx, req, leadsIn, leadsOut)
	}
	if errors.Is(err, astar.ErrNoPath) && req.avoidTolls {
		return plan{}, fmt.Errorf("every route has a toll: %w", err)
	}
	return p, err
}

// planBetween snaps each end to the segments that it may use, and joins the two.
func (r *router) planBetween(ctx context.Context, req request, mayStart, mayFinish func(segment int) bool) (plan, error) {
	start, err := r.snap(req.from, req.maxGap, mayStart)
	if err != nil {
		return plan{}, fmt.Errorf("start: %w", err)
	}
	goal, err := r.snap(req.to, req.maxGap, mayFinish)
	if err != nil {
		return plan{}, fmt.Errorf("goal: %w", err)
	}
	routes, err := r.routes(ctx, req, start.spots, goal.spots)
	if err != nil {
		return plan{}, err
	}
	return plan{start, goal, routes}, nil
}
