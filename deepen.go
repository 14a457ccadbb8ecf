package astar

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
)

// Deepen returns a cheapest path by iterative-deepening A*: depth-first searches
// under a rising bound on f. Its memory follows the length of the path, not the
// nodes explored.
//
// Prefer it where [Searcher.Search] runs out of memory and few paths lead to
// the same node, as in the fifteen-puzzle: it explores a node once for every
// path to it. A [Grid] or [Network] already fits in memory, so there it is
// Search with Plain.
//
// The heuristic and the limits apply, MaxNodes to the nodes held at once. Trace
// is told of each node, but on a graph of your own not of its neighbours. Weight
// and Closest do not apply.
func (s *Searcher[N]) Deepen(ctx context.Context, start, goal N) (Path[N], error) {
	own := *s
	for d, ok := own.Graph.(*dense[N]); ok; d, ok = own.Graph.(*dense[N]) {
		own.Graph = d.Graph // its arrays would be of no use
	}
	own.search, own.last = nil, nil
	err := s.validateSettings()
	if err == nil {
		err = own.beginNodeByNode(ctx, Query[N]{Starts: []N{start}, Goals: []N{goal}}, false)
	}
	if err != nil {
		return Path[N]{}, err
	}
	defer own.release()
	if asBuiltin(own.Graph) != nil {
		path, _, err := own.search.resume(ctx, math.MaxInt)
		return path, err
	}
	d := deepening[N]{search: own.search, ctx: ctx, goal: goal, own: &own.search.spaces.graph}
	if err = d.setUp(); err == nil {
		err = d.rounds(start)
	}
	if d.edited() {
		err = ErrChanged
	}
	if err != nil {
		return Path[N]{Expanded: d.expanded}, err
	}
	d.best.Expanded = d.expanded
	return d.best, nil
}

type deepening[N comparable] struct {
	*search[N]
	ctx      context.Context
	goal     N
	own      *graphSpace[N]
	expanded int

	// The path so far, and the edges still to try from each of its nodes.
	nodes  []N
	frames []deepFrame
	edges  []Edge[N]
	deep   map[N]bool // its nodes beyond the first shallow

	proven, limit float64 // no path costs less than the first; none above the second is tried
	leastBeyond   float64 // f among the nodes over the limit
	best          Path[N]
}

type deepFrame struct {
	g         float64
	firstEdge int
}

// shallow is the depth to which scanning a path is quicker than a map.
const shallow = 96

func (d *deepening[N]) setUp() error {
	p := checkpoint{ctx: d.ctx}
	traits, err := d.space.survey(p, &d.ends, regionsNeeded)
	if err = cmp.Or(d.ctx.Err(), err, d.ends.hopeless); err != nil {
		return err
	}
	d.plan, d.deep = choosePlan(&d.request, traits, regionsNeeded), map[N]bool{}
	return nil
}

// rounds raises the limit until a round finds a path or leaves nothing out.
func (d *deepening[N]) rounds(start N) error {
	budget := d.plan.policy.budget
	d.proven, d.limit = 0, 0
	for stride, lastWork := 0.0, 0; ; {
		before := d.expanded
		err := d.round(start)
		switch work := d.expanded - before; {
		case err == metricRefuted:
			d.guide.silent, d.best, d.proven, d.limit = true, Path[N]{}, 0, 0
			continue
		case err != nil || d.best.Nodes != nil:
			return err
		case d.leastBeyond == infinity:
			return ErrNoPath
		case d.leastBeyond == math.MaxFloat64:
			return fmt.Errorf("%w: the total overflows on the way to %v", ErrInvalidCost, d.goal)
		case d.leastBeyond > budget && (d.guide.kind != byMetric || d.guide.silent):
			return limitReached("MaxCost", d.MaxCost)
		case d.leastBeyond > budget: // an unproven metric must not rule anything out
			d.guide.silent, d.proven, d.limit = true, 0, 0
			continue
		// Where costs are fractions, the least rise admits next to nothing more.
		// So the stride grows until each round is a few times the last.
		case work < 2*lastWork:
			stride, lastWork = max(2*stride, d.leastBeyond-d.limit), work
		case work > 8*lastWork:
			stride, lastWork = stride/2, work
		default:
			lastWork = work
		}
		d.proven, d.limit = d.leastBeyond, min(max(d.leastBeyond, d.limit+stride), budget)
	}
}

// round searches depth first. Once it has a path it looks on for a cheaper one,
// unless the last round has proven that there is none.
func (d *deepening[N]) round(start N) error {
	clear(d.deep)
	d.nodes, d.frames, d.leastBeyond = d.nodes[:0], append(d.frames[:0], deepFrame{}), infinity
	d.edges = append(d.edges[:0], Edge[N]{To: start})
	for depth := 0; depth >= 0; depth = len(d.frames) - 1 {
		frame, last := d.frames[depth], len(d.edges)-1
		if last < frame.firstEdge {
			if depth > shallow {
				delete(d.deep, d.nodes[depth-1])
			}
			d.frames, d.nodes = d.frames[:depth], d.nodes[:max(depth-1, 0)]
			continue
		}
		n, g := d.edges[last].To, frame.g+d.edges[last].Cost
		if d.edges = d.edges[:last]; depth > 1 && n == d.nodes[depth-2] {
			continue
		}
		h := d.guide.ask(n)
		switch f := g + h; {
		case f > d.limit:
			if h < infinity && f <= d.leastBeyond && !d.onPath(n) {
				d.leastBeyond = min(f, math.MaxFloat64)
			}
		case n == d.goal && (g <= d.bound || label{g: g}.fits(d.bound, depth)):
			d.best = Path[N]{Nodes: append(slices.Clone(d.nodes), n), Cost: g}
			if d.limit = math.Nextafter(g, -1); !above(g, d.proven) {
				return d.guide.fault
			}
		case n == d.goal:
			d.leastBeyond = min(d.leastBeyond, math.Nextafter(d.plan.policy.budget, infinity))
		case !d.onPath(n):
			if err := d.enter(n, g, h); err != nil {
				return err
			}
		}
	}
	return d.guide.fault
}

func (d *deepening[N]) onPath(n N) bool {
	return slices.Contains(d.nodes[:min(len(d.nodes), shallow)], n) || len(d.nodes) > shallow && d.deep[n]
}

// enter adds a node to the path, and stacks its edges with the first on top.
func (d *deepening[N]) enter(n N, g, h float64) error {
	switch limits := &d.plan.policy; {
	case d.guide.fault != nil || d.ctx.Err() != nil:
		return cmp.Or(d.guide.fault, d.ctx.Err())
	case n != n:
		return notANode(n, "node")
	case d.expanded >= limits.maxExpanded:
		return limitReached("MaxExpanded", limits.maxExpanded)
	case len(d.nodes)+len(d.edges) >= limits.maxNodes:
		return limitReached("MaxNodes", limits.maxNodes)
	}
	if d.nodes = append(d.nodes, n); len(d.nodes) > shallow {
		d.deep[n] = true
	}
	d.expanded++
	d.frames = append(d.frames, deepFrame{g, len(d.edges)})
	edges, err := d.own.edgesOf(n)
	for i := len(edges) - 1; i >= 0; i-- {
		d.edges = append(d.edges, edges[i])
	}
	if d.Trace != nil {
		d.Trace(Step[N]{Node: n, G: g, H: h, F: g + h})
	}
	if d.edited() {
		return ErrChanged
	}
	return err
}
