package astar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/search"
	"github.com/astar/astar/internal/threshold"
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
	own := s.twin()
	own.Graph = withoutDense(own.Graph) // whose arrays would be of no use
	own.Plain = true
	c, err := own.acquireFor(ctx, "")
	if err != nil {
		return Path[N]{}, err
	}
	defer own.release()
	c.setPair(start, goal)
	if c.stored != nil {
		return c.find(ctx)
	}
	if err := c.begin(); err != nil {
		return Path[N]{}, err
	}
	if err := c.core.Plan(ctx); err != nil {
		return Path[N]{}, err
	}
	d := deepening[N]{session: c, search: &c.core, ctx: ctx, goal: goal, deep: map[N]bool{}}
	err = d.rounds(start)
	if d.search.Edited() {
		err = ErrChanged
	}
	if err != nil {
		return Path[N]{Expanded: d.expanded}, err
	}
	d.found.Expanded = d.expanded
	return d.found, nil
}

type deepening[N comparable] struct {
	session  *session[N]
	search   *search.Search
	ctx      context.Context
	goal     N
	expanded int

	// The path so far, and the edges still to try from each of its nodes.
	nodes  []N
	frames []deepFrame
	edges  []Edge[N]
	deep   map[N]bool // its nodes beyond the first shallow

	proven      float64 // no path costs less
	limit       float64 // no path that costs more is tried
	leastBeyond float64 // f among the nodes over the limit
	found       Path[N]
}

type deepFrame struct {
	g         float64
	firstEdge int
}

// rounds raises the limit until a round finds a path or leaves nothing out.
func (d *deepening[N]) rounds(start N) error {
	budget := d.search.Policy.Budget
	stride := 0.0
	lastWork := 0
	for {
		before := d.expanded
		err := d.round(start)
		switch {
		case errors.Is(err, search.ErrMetricRefuted):
			d.dropMetric()
			continue
		case err != nil || d.found.Nodes != nil:
			return err
		case d.leastBeyond == num.Inf:
			return ErrNoPath
		case d.leastBeyond == math.MaxFloat64:
			return fmt.Errorf("%w: the total overflows on the way to %v", ErrInvalidCost, d.goal)
		case d.leastBeyond > budget && d.session.own.space.ChecksMetric: // which is unproven, so must not rule anything out
			d.dropMetric()
			continue
		case d.leastBeyond > budget:
			return fault.LimitReached("MaxCost", d.search.Bound)
		}
		// Where costs are fractions, the least rise admits next to nothing more.
		// So the stride grows until each round is a few times the last.
		work := d.expanded - before
		if work < 2*lastWork {
			stride = max(2*stride, d.leastBeyond-d.limit)
		} else if work > 8*lastWork {
			stride /= 2
		}
		lastWork = work
		d.proven = d.leastBeyond
		d.limit = min(max(d.leastBeyond, d.limit+stride), budget)
	}
}

// dropMetric forgets all that the rounds so far have shown.
func (d *deepening[N]) dropMetric() {
	d.session.own.space.DropMetric()
	d.found = Path[N]{}
	d.proven = 0
	d.limit = 0
}

// round searches depth first. Once it has a path it looks on for a cheaper one,
// unless the last round has proven that there is none.
func (d *deepening[N]) round(start N) error {
	clear(d.deep)
	d.nodes = d.nodes[:0]
	d.frames = append(d.frames[:0], deepFrame{})
	d.edges = append(d.edges[:0], Edge[N]{To: start})
	d.leastBeyond = num.Inf
	for len(d.frames) > 0 {
		depth := len(d.frames) - 1
		last := len(d.edges) - 1
		if last < d.frames[depth].firstEdge {
			d.leave(depth)
			continue
		}
		n := d.edges[last].To
		g := d.frames[depth].g + d.edges[last].Cost
		d.edges = d.edges[:last]
		if depth > 1 && n == d.nodes[depth-2] {
			continue // a step straight back
		}
		h := 0.0
		if d.session.own.space.Guided {
			h = d.session.estimator.ask(n)
		}
		switch f := g + h; {
		case f > d.limit:
			if h < num.Inf && f <= d.leastBeyond && !d.onPath(n) {
				d.leastBeyond = min(f, math.MaxFloat64)
			}
		case n == d.goal && (g <= d.search.Bound || num.Label{G: g}.Fits(d.search.Bound, depth)):
			d.found = Path[N]{Nodes: append(slices.Clone(d.nodes), n), Cost: g}
			if !num.Above(g, d.proven) {
				return d.search.Invalid
			}
			d.limit = math.Nextafter(g, -1)
		case n == d.goal:
			d.leastBeyond = min(d.leastBeyond, math.Nextafter(d.search.Policy.Budget, num.Inf))
		case !d.onPath(n):
			if err := d.enter(n, g, h); err != nil {
				return err
			}
		}
	}
	return d.search.Invalid
}

func (d *deepening[N]) onPath(n N) bool {
	return slices.Contains(d.nodes[:min(len(d.nodes), threshold.ShallowPath)], n) || len(d.nodes) > threshold.ShallowPath && d.deep[n]
}

// enter adds a node to the path, and stacks its edges with the first on top.
func (d *deepening[N]) enter(n N, g, h float64) error {
	switch limits := &d.search.Policy; {
	case d.search.Invalid != nil || d.ctx.Err() != nil:
		return cmp.Or(d.search.Invalid, d.ctx.Err())
	case n != n:
		return notANode(fmt.Sprint(n), "node")
	case d.expanded >= limits.MaxExpanded:
		return fault.LimitReached("MaxExpanded", limits.MaxExpanded)
	case len(d.nodes)+len(d.edges) >= limits.MaxNodes:
		return fault.LimitReached("MaxNodes", limits.MaxNodes)
	}
	d.nodes = append(d.nodes, n)
	if len(d.nodes) > threshold.ShallowPath {
		d.deep[n] = true
	}
	d.expanded++
	d.frames = append(d.frames, deepFrame{g, len(d.edges)})
	edges, err := d.session.own.checkedEdges(n, g, false)
	for i := len(edges) - 1; i >= 0; i-- {
		if edges[i].Cost < num.Inf {
			d.edges = append(d.edges, edges[i])
		}
	}
	if d.session.trace != nil {
		d.session.trace(Step[N]{Node: n, G: g, H: h, F: g + h})
	}
	if d.search.Edited() {
		return ErrChanged
	}
	return err
}

// leave takes the last node off the path.
func (d *deepening[N]) leave(depth int) {
	if depth > threshold.ShallowPath {
		delete(d.deep, d.nodes[depth-1])
	}
	d.frames = d.frames[:depth]
	d.nodes = d.nodes[:max(depth-1, 0)]
}
