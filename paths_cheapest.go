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
		goals, stop := s.closeAllTies(ctx)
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
func (s *search[N]) closeAllTies(ctx context.Context) (goals []end, stop error) {
	f := &s.frontier
	closedNodes := s.closedNodes[:0]
	defer func() { s.closedNodes = closedNodes }()
	for stop = s.open(ctx); stop == nil; {
		var id int32
		if id, stop = f.takeBest(ctx); stop != nil {
			break
		}
		if s.ends.isGoal.has(id) || s.IsGoal != nil && s.accepts(id) {
			goal := end{id, s.goalCosts[id]}
			total, best := f.wayTo(id).plus(goal.cost), &s.arrival
			if total.g > s.bound && !s.affordable(goal, total) || total.g == infinity {
				best.tooDear, f.lastCut = true, id
			} else if goals = append(goals, goal); !best.found || total.g < best.total.g {
				best.found, best.total = true, total
				f.queue.keepUpTo(total.g)
			}
		}
		if closedNodes = append(closedNodes, id); s.isOnlyGoal(id) {
			f.records[id].mark |= closed
		} else if stop = f.close(id); stop == nil {
			stop = s.engine.expand(f, id)
		}
	}
	return goals, stop
}

// isOnlyGoal reports whether a path must end at a node, if it gets there.
func (s *search[N]) isOnlyGoal(id int32) bool {
	return len(s.ends.goals) == 1 && id == s.ends.goals[0].id
}

// A tiedStep joins two closed nodes, and loses no more than rounding.
type tiedStep struct {
	from, to int32
	cost     float64
	loss     float64
}

// tiedSteps numbers the closed nodes, then a source and a sink, and returns the
// steps among them that lose nothing.
func (s *search[N]) tiedSteps(ctx context.Context, goals []end) (ids []int32, steps []tiedStep, err error) {
	f := &s.frontier
	var listed idSet
	for _, id := range s.closedNodes {
		if listed.add(id) {
			f.records[id].parent = int32(len(listed.members) - 1) // the search has no more use for it
		}
	}
	ids, steps = listed.members, s.tied[:0]
	fraction := 0.0 // the dearest step that may itself have been rounded
	consider := func(from, to int32, soFar way, cost float64, best way) {
		if w := soFar.plus(cost); !above(w.g, best.g) {
			steps = append(steps, tiedStep{from, to, cost, float64(oneIf(w.g > best.g)) * (w.g - best.g + (w.carry - best.carry))})
			if cost > fraction && cost != math.Trunc(cost) {
				fraction = cost
			}
		}
	}
	var arcs []arc
	for from, id := range ids {
		if s.isOnlyGoal(id) {
			continue
		}
		if arcs, err = s.space.appendArcs(arcs[:0], id); err != nil || ctx.Err() != nil {
			return nil, nil, cmp.Or(err, ctx.Err())
		}
		soFar := f.wayTo(id)
		for _, a := range arcs {
			if a.to != id && listed.has(a.to) && rank(soFar.g+a.cost)-rank(f.records[a.to].g) <= 2*noise {
				consider(int32(from), f.records[a.to].parent, soFar, a.cost, f.wayTo(a.to))
			}
		}
	}
	for _, start := range s.ends.starts {
		if listed.has(start.id) {
			consider(int32(len(ids)), f.records[start.id].parent, way{}, start.cost, f.wayTo(start.id))
		}
	}
	for _, goal := range goals {
		consider(f.records[goal.id].parent, int32(len(ids)+1), f.wayTo(goal.id), goal.cost, s.arrival.total)
	}
	// A whole-number toll is exact, so it earns later steps no allowance.
	allowance := float64(drift/2*s.arrival.total.g) + float64(noise*drift*fraction*float64(len(ids)))
	s.tied = steps
	return ids, slices.DeleteFunc(steps, func(step tiedStep) bool { return step.loss > allowance }), nil
}

// gather keeps the tied steps that lead to a goal.
func (s *search[N]) gather(ctx context.Context, goals []end) (*PathSet[N], error) {
	ids, steps, err := s.tiedSteps(ctx, goals)
	if err != nil {
		return nil, err
	}
	source, sink := len(ids), int32(len(ids)+1)
	into := listsOf(len(ids)+2, func(yield func(to, i int32)) {
		for i, st := range steps {
			yield(st.to, int32(i))
		}
	})
	useful, queue := make([]bool, len(ids)+2), []int32{sink}
	for useful[sink] = true; len(queue) > 0; queue = queue[1:] {
		for _, i := range into.of(queue[0]) {
			if from := steps[i].from; !useful[from] {
				useful[from], queue = true, append(queue, from)
			}
		}
	}
	p, numbers, count := &PathSet[N]{}, make([]int32, len(useful)), int32(0)
	for v, kept := range useful {
		if numbers[v] = count; kept {
			if count++; v < len(ids) {
				p.nodes = append(p.nodes, s.space.node(ids[v]))
			}
		}
	}
	out := listsOf(int(count), func(yield func(from, i int32)) {
		for i, st := range steps {
			if useful[st.to] {
				yield(numbers[st.from], int32(i))
			}
		}
	})
	if !useful[source] {
		return nil, fmt.Errorf("%w: a step of the paths found is gone", ErrChanged)
	}
	p.next.first = make([]int32, 1, count+1)
	p.next.all, p.costs = make([]int32, 0, len(out.all)), make([]float64, 0, len(out.all))
	placeOf := slices.Repeat([]int32{none}, int(count)) // of the last step into each node
	for v := range count {
		for _, i := range out.of(v) {
			if to := numbers[steps[i].to]; placeOf[to] >= p.next.first[v] { // a parallel edge
				p.costs[placeOf[to]] = min(p.costs[placeOf[to]], steps[i].cost)
			} else {
				placeOf[to], p.next.all, p.costs = int32(len(p.costs)), append(p.next.all, to), append(p.costs, steps[i].cost)
			}
		}
		p.next.first = append(p.next.first, int32(len(p.costs)))
	}
	p.findKnots()
	for first := range p.All() {
		p.cost = first.Cost
		break
	}
	return p, ctx.Err()
}
