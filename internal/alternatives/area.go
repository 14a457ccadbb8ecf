package alternatives

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/heap"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
)

// This file offers alternative routes on any graph. It copies the area that they may cross,
// and grows a tree of cheapest paths in it from each end.

// A searchArea is the nodes that a route may visit, numbered afresh. After them come a
// source, which leads to every start, and a sink, which every goal leads to.
type searchArea struct {
	ids     []int32 // in the space
	out, in [][]graph.Arc
	trees   [2]search.Tree // from the source, and back from the sink
	probe   search.Tree
}

// explore closes every node that may be on a path within a bound. It returns nil if
// they are more than most.
func (s *finder) explore(ctx context.Context, bound float64, most int) (*searchArea, error) {
	s.Restart(search.EveryRoute)
	s.Bound = bound
	if err := s.Prepare(ctx); err != nil {
		return nil, err
	}
	closed := &s.Listed
	closed.Reset()
	s.Tree.TestsEvery = true
	s.Tree.CheckAt = math.MaxInt
	stop := s.Tree.Run(ctx, s.Expander, search.GoalFunc(func(id int32) bool {
		closed.Add(id)
		return len(closed.Members) > most
	}))
	if stop == nil {
		return nil, nil
	}
	if stop != search.ErrExhausted {
		return nil, s.Explain(stop)
	}

	a := &searchArea{ids: slices.Clone(closed.Members)}
	source, sink := int32(len(a.ids)), int32(len(a.ids)+1)
	a.out, a.in = make([][]graph.Arc, sink+1), make([][]graph.Arc, sink+1)
	for number, id := range a.ids {
		s.Tree.Records[id].Parent = int32(number) // the search has no more use for it
	}
	link := func(from, to int32, cost float64) {
		a.out[from] = append(a.out[from], graph.Arc{Cost: cost, To: to})
		a.in[to] = append(a.in[to], graph.Arc{Cost: cost, To: from})
	}
	var arcs []graph.Arc
	for number, id := range a.ids {
		var err error
		arcs, err = s.Space.AppendArcs(arcs[:0], id, false)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for _, edge := range arcs {
			if closed.Has(edge.To) {
				link(int32(number), s.Tree.Records[edge.To].Parent, edge.Cost)
			}
		}
		if s.IsGoal(id) {
			link(int32(number), sink, s.GoalCost(id))
		}
	}
	for _, start := range s.Starts {
		if closed.Has(start.ID) {
			link(source, s.Tree.Records[start.ID].Parent, start.Cost)
		}
	}
	return a, nil
}

// flood is Dijkstra's algorithm within the area, as far as a bound or a goal.
func (a *searchArea) flood(ctx context.Context, tree *search.Tree, edges [][]graph.Arc, from, goal int32, bound float64) {
	p := search.Dijkstra
	p.Budget = bound
	tree.Reset(&p, len(edges))
	tree.Allow(math.MaxInt)
	tree.TestsEvery = true
	tree.Open(from, 0, search.Estimate{})
	expand := func(tree *search.Tree, id int32) error {
		tree.RelaxAll(id, edges[id], func(int32) search.Estimate { return search.Estimate{} })
		return nil
	}
	_ = tree.Run(ctx, search.ExpandFunc(expand), search.GoalFunc(func(id int32) bool { return id == goal })) // the caller looks at ctx
}

// A viaEdge is where a route leaves the tree of cheapest paths from the source.
type viaEdge struct{ from, to int32 }

// offerRoutes tries each edge at which a route may pass from one tree to the other.
func (a *searchArea) offerRoutes(ctx context.Context, c *routeChooser) error {
	const mostTries = 1000
	source, sink := int32(len(a.ids)), int32(len(a.ids)+1)
	forward, backward := &a.trees[0], &a.trees[1]
	a.flood(ctx, forward, a.out, source, graph.None, math.MaxFloat64)
	a.flood(ctx, backward, a.in, sink, graph.None, math.MaxFloat64)
	if err := ctx.Err(); err != nil {
		return err
	}
	var edges []viaEdge
	var waiting heap.Heap[float64]
	waiting.Restart(false)
	for from := range sink {
		for _, edge := range a.out[from] {
			cost := forward.Distance(from) + edge.Cost + backward.Distance(edge.To)
			// The tree's own route is tried at its last edge, as it may only tie with the first chosen.
			if !(cost <= num.WithDrift(c.mostCost)) || forward.Records[edge.To].Parent == from && edge.To != sink {
				continue
			}
			// An edge in neither tree is a detour in itself, unless it is too long to count as one.
			if backward.Records[from].Parent == edge.To || edge.Cost >= c.local || from == source || edge.To == sink {
				waiting.Offer(heap.Entry[float64]{Priority: cost, Tie: uint32(len(edges)), Item: int32(len(edges))})
				edges = append(edges, viaEdge{from, edge.To})
			}
		}
	}

	shares := a.sharesOf(c)
	for tries := 0; tries < mostTries && waiting.Len() > 0 && !c.done() && ctx.Err() == nil; {
		i, _, _ := waiting.Pop()
		via := edges[i]
		if slices.ContainsFunc(shares, func(s [2][]float64) bool { return s[0][via.from]+s[1][via.to] > num.WithDrift(c.mostShared) }) {
			continue
		}
		tries++
		numbers, at := a.routeBy(via)
		r := a.routeAlong(numbers)
		local := route{ids: numbers[1 : len(numbers)-1], steps: r.steps}
		beats := func(from, to int32, cost float64) bool {
			a.flood(ctx, &a.probe, a.out, from, to, cost)
			return num.Exceeds(cost, a.probe.Distance(to))
		}
		if c.differs(&r) && c.isDirect(&local, max(at-1, 0), min(at, len(r.steps)), beats) {
			c.choose(r)
			shares = a.sharesOf(c)
		}
	}
	return ctx.Err()
}

// sharesOf returns, for each route chosen and each tree, how much of each node's path it has.
func (a *searchArea) sharesOf(c *routeChooser) (shares [][2][]float64) {
	for _, onward := range c.onward {
		var both [2][]float64
		for way := range both {
			both[way] = a.sharedAlong(&a.trees[way], onward, way == 1)
		}
		shares = append(shares, both)
	}
	return shares
}

func (a *searchArea) sharedAlong(tree *search.Tree, onward map[int32]int32, backward bool) []float64 {
	const unknown = -1
	shared := slices.Repeat([]float64{unknown}, len(a.out))
	var chain []int32
	for first := range int32(len(shared)) {
		chain = chain[:0]
		for v := first; v != graph.None && shared[v] == unknown && tree.Seen(v); v = tree.Records[v].Parent {
			chain = append(chain, v)
		}
		for _, v := range slices.Backward(chain) {
			parent := tree.Records[v].Parent
			if parent == graph.None || int(max(v, parent)) >= len(a.ids) {
				shared[v] = 0
				continue
			}
			from, to := a.ids[parent], a.ids[v]
			if backward {
				from, to = to, from
			}
			shared[v] = shared[parent]
			if next, found := onward[from]; found && next == to {
				shared[v] += tree.Records[v].G - tree.Records[parent].G
			}
		}
	}
	return shared
}

// routeBy lists the route by way of an edge, from the source to the sink, and returns the index of the edge's tail.
func (a *searchArea) routeBy(via viaEdge) (numbers []int32, at int) {
	numbers = a.trees[0].WalkBack(via.from)
	at = len(numbers) - 1
	for v := via.to; v != graph.None; v = a.trees[1].Records[v].Parent {
		numbers = append(numbers, v)
	}
	return numbers, at
}

func (a *searchArea) routeAlong(numbers []int32) (r route) {
	for i, v := range numbers[1:] {
		r.steps = append(r.steps, graph.CheapestTo(a.out[numbers[i]], v).Cost)
		if int(v) < len(a.ids) {
			r.ids = append(r.ids, a.ids[v])
		}
	}
	last := len(r.steps) - 1
	return route{r.ids, r.steps[1:last], r.steps[0], r.steps[last]}
}
