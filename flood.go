package astar

import (
	"context"
	"errors"
	"fmt"
	"math"
)

// flood is Dijkstra's algorithm: the loop of A* with no goal and no estimate.
// It visits each node cheapest first, until none is open or visit says to stop.
func (f *frontier) flood(ctx context.Context, expand func(*frontier, int32) error, visit func(id int32) bool) error {
	for f.allow(math.MaxInt); ; {
		id, err := f.takeBest(ctx)
		if err == errExhausted {
			return nil
		} else if err != nil {
			return err
		}
		if !visit(id) {
			return nil
		}
		if err := f.close(id); err != nil {
			return err
		}
		if err := expand(f, id); err != nil {
			return err
		}
	}
}

// distance returns the cost of the best known way to a node, or +Inf.
func (f *frontier) distance(id int32) float64 {
	if r := &f.records[id]; r.mark >= f.generation {
		return r.g
	}
	return infinity
}

// beginFlood sets up a search with no goal.
func (s *Searcher[N]) beginFlood(ctx context.Context, q FieldQuery[N], bound float64) error {
	r := request[N]{Query: Query[N]{Starts: q.Origins, StartCosts: q.OriginCosts}, bound: bound, backward: q.Toward}
	r.Searcher = Searcher[N]{Graph: s.Graph, MaxExpanded: s.MaxExpanded, MaxNodes: s.MaxNodes, Trace: s.Trace}
	refusal := checkEndCosts("OriginCosts", q.OriginCosts, q.Origins)
	switch {
	case ctx == nil:
		refusal = errNilContext
	case !(bound >= 0):
		refusal = fmt.Errorf("astar: the bound of a field is %v; it must be 0 or more", bound)
	case len(q.Origins) == 0:
		refusal = errors.New("astar: the field has no " + r.startRole() + "s")
	}
	return s.begin(r, refusal)
}

// flood closes every node within the bound, or stops once it has closed all of
// until, or with skipCutOff all that may be in reach. It returns them cheapest
// first, and what left others out if anything did.
func (s *search[N]) flood(ctx context.Context, until []N, skipCutOff bool) (order []int32, shortOf string, err error) {
	s.busy, s.underWay = true, false
	defer func() { s.busy = false }()

	f, e := &s.frontier, &s.ends
	wanted, err := s.locateAll(nil, until, nil, "node")
	if f.allow(math.MaxInt); err == nil {
		err = s.open(ctx)
	}
	if err == nil && skipCutOff {
		wanted, err = s.space.dropCutOff(checkpoint{ctx: ctx}, wanted)
	}
	if err == errExhausted {
		return nil, "", nil
	} else if err != nil {
		return nil, "", err
	}
	for _, node := range wanted {
		e.isGoal.add(node.id)
	}
	left, overBound := len(e.isGoal.members), false
	f.trail = f.trail[:0]
	err = f.flood(ctx, s.engine.expand, func(id int32) bool {
		if f.records[id].g > s.bound && !f.wayTo(id).fits(s.bound, f.depth(id)) {
			overBound = true
			return false
		}
		f.trail = append(f.trail, id)
		if left -= oneIf(e.isGoal.has(id)); left == 0 && len(until) > 0 {
			shortOf = "reach, as it stopped early"
			f.records[id].mark |= closed
		}
		return shortOf == ""
	})
	switch {
	case s.edited():
		err = ErrChanged
	case err == errSpent:
		err = limitReached("MaxExpanded", s.MaxExpanded)
	case err != nil || shortOf != "":
	case f.overflowed():
		err = s.overflow()
	case overBound || f.cut > 0:
		shortOf = fmt.Sprint("bound of ", s.bound)
	}
	return f.trail, shortOf, err
}

func (f *frontier) depth(id int32) (steps int) {
	for ; id != none; id = f.records[id].parent {
		steps++
	}
	return steps
}

func (f *frontier) settled(id int32) bool { return f.seen(id) && f.records[id].state() == closed }
