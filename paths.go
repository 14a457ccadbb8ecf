package astar

import (
	"context"
	"fmt"
	"iter"
	"math/big"

	"github.com/astar/astar/internal/alternatives"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/paths"
	"github.com/astar/astar/internal/search"
)

// This file has the calls that give more than one path.

// Paths yields the k shortest paths from start to goal, cheapest first, for any k:
// each is worked out only when it is asked for, so break when you have enough. No path
// visits a node twice. Two paths count as different only if their nodes differ, and of
// parallel edges the cheapest is taken.
//
// The last thing yielded is an error if there is no path at all, or if a limit, ctx or
// an edit ends the list early. The heuristic and MaxCost apply. MaxExpanded, MaxNodes
// and Trace apply to each of the searches that it makes. Weight and Closest do not
// apply. A prepared [Network] uses its hierarchy. You may use the Searcher for other
// calls inside the loop.
//
// The next best paths mostly differ by a few steps. For routes that a person would
// call different, use [Searcher.Alternatives]; for just those
// that tie for the best, [Searcher.AllCheapest].
func (s *Searcher[N]) Paths(ctx context.Context, start, goal N) iter.Seq2[Path[N], error] {
	q := Query[N]{Starts: []N{start}, Goals: []N{goal}}
	return listPaths(ctx, s, "Paths", q, func(c *session[N], yield func(search.Result, error) bool) {
		measure := func(maxExpanded int) func(id int32) float64 { return measureBack(ctx, c, maxExpanded) }
		paths.EachShortest(ctx, &c.core, measure, yield)
	})
}

// listPaths makes a sequence of the paths that a driver yields. Each loop over it has a
// session of its own, under the settings as they are now. The call is as for acquireFor.
func listPaths[N comparable](ctx context.Context, s *Searcher[N], call string, q Query[N],
	drive func(c *session[N], yield func(search.Result, error) bool)) iter.Seq2[Path[N], error] {
	settings := s.twin()
	return func(yield func(Path[N], error) bool) {
		own := settings
		c, err := own.acquireFor(ctx, call)
		if err == nil {
			defer own.release()
			err = c.translateQuery(q)
		}
		if err != nil {
			yield(Path[N]{}, err)
			return
		}
		drive(c, func(found search.Result, err error) bool { return yield(c.pathOf(found, err)) })
	}
}

// measureBack finds the true costs from the goal as far as the start. Without them the
// order of the paths is the same, so any failure is harmless.
func measureBack[N comparable](ctx context.Context, c *session[N], maxExpanded int) func(id int32) float64 {
	backward := Searcher[N]{Graph: c.graph, MaxExpanded: maxExpanded}
	q := FieldQuery[N]{Origins: c.query.Goals, Toward: true, MaxCost: num.Inf, Until: c.query.Starts}
	field, err := backward.buildField(ctx, q)
	if err != nil {
		return nil
	}
	radius := field.Cost(q.Until[0])
	return func(id int32) float64 { return min(field.Cost(c.nodes.Node(id)), radius) }
}

// AlternativeOptions tunes [Searcher.Alternatives]. The zero value is good.
type AlternativeOptions struct {
	Count      int     // at most this many, counting the cheapest; 0 is 3
	MaxStretch float64 // most that one may cost, as a multiple of the cheapest; 0 is 1.25
	MaxShare   float64 // most that two may have in common, as a share of the cheapest's cost; 0 is 0.7
}

func (o AlternativeOptions) check() error {
	switch {
	case o.Count < 0:
		return fmt.Errorf("astar: AlternativeOptions.Count is %d; it must be 0 or more", o.Count)
	case o.MaxStretch != 0 && !(o.MaxStretch >= 1 && o.MaxStretch < num.Inf):
		return fmt.Errorf("astar: AlternativeOptions.MaxStretch is %v; it must be 0, or finite and at least 1", o.MaxStretch)
	case !(o.MaxShare >= 0 && o.MaxShare <= 1):
		return fmt.Errorf("astar: AlternativeOptions.MaxShare is %v; it must be from 0 to 1", o.MaxShare)
	}
	return nil
}

// Alternatives returns a cheapest path for q, and then other routes that a person
// might choose, in order of cost. It may find fewer than there are, and often there is
// only one. For every path strictly in order of cost, use [Searcher.Paths]; for those that
// tie for the best, [Searcher.AllCheapest].
//
// No route has a loop or a pointless detour. To be exact, every part of a route that
// costs less than a tenth of the best route is the cheapest way between its own ends.
//
// That tenth, MaxStretch and MaxShare apply after the least of the StartCosts and the
// least of the GoalCosts are taken off, since every route pays those. MaxCost applies
// to the whole cost.
//
// A prepared [Network], or a view of one, answers from its hierarchy, and so may choose
// other routes than it did before. Any other graph is searched as far as MaxStretch reaches. The heuristic
// and MaxCost apply. MaxExpanded, MaxNodes and Trace apply to each of the searches that
// it makes. Weight and Closest do not apply.
func (s *Searcher[N]) Alternatives(ctx context.Context, q Query[N], opts AlternativeOptions) ([]Path[N], error) {
	c, err := s.acquireFor(ctx, "Alternatives")
	if err != nil {
		return nil, err
	}
	defer s.release()
	if err := opts.check(); err != nil {
		return nil, err
	}
	if err := c.translateQuery(q); err != nil {
		return nil, err
	}
	var paths []Path[N]
	err = alternatives.Find(ctx, &c.core, alternatives.Options(opts), func(found search.Result) {
		path, _ := c.pathOf(found, nil)
		paths = append(paths, path)
	})
	if err != nil {
		return nil, err
	}
	return paths, nil
}

// AllCheapest returns all the cheapest paths from start to goal. Two paths are equally
// cheap if only rounding tells them apart, as with 0.1 + 0.2 and 0.3. For dearer
// paths too, use [Searcher.Paths] or [Searcher.Alternatives].
//
// It goes node by node, and expands every node that could lie on such a path. The
// heuristic, the limits and Trace apply; Weight and Closest do not.
func (s *Searcher[N]) AllCheapest(ctx context.Context, start, goal N) (*PathSet[N], error) {
	return s.FindAllCheapest(ctx, Query[N]{Starts: []N{start}, Goals: []N{goal}})
}

// FindAllCheapest is [Searcher.AllCheapest] from any start to any goal of q.
func (s *Searcher[N]) FindAllCheapest(ctx context.Context, q Query[N]) (*PathSet[N], error) {
	c, err := s.acquireFor(ctx, "AllCheapest")
	if err != nil {
		return nil, err
	}
	defer s.release()
	if err := c.translateQuery(q); err != nil {
		return nil, err
	}
	set, ids, err := paths.AllCheapest(ctx, &c.core)
	if err != nil {
		return nil, err
	}
	return &PathSet[N]{set, c.nodes.nodes(ids)}, nil
}

// PathSet is all the cheapest paths of a query. Its size is that of the nodes
// and edges on them, however many paths there are. Later edits do not touch it,
// and any number of goroutines may read it.
//
// Paths differ by their nodes, and never visit one twice. A nil PathSet is empty.
type PathSet[N comparable] struct {
	set   *paths.Set
	nodes []N // by the set's numbers
}

func (p *PathSet[N]) empty() bool         { return p == nil || p.set == nil }
func (p *PathSet[N]) name(v int32) string { return fmt.Sprint(p.nodes[v]) }

// Cost returns the cost of the first path; the others differ only by rounding.
func (p *PathSet[N]) Cost() float64 {
	if p.empty() {
		return 0
	}
	return p.set.Cost
}

// All yields the paths one at a time. Each takes time in proportion to its length,
// unless the graph has cycles that cost nothing.
func (p *PathSet[N]) All() iter.Seq[Path[N]] {
	return func(yield func(Path[N]) bool) {
		if p.empty() {
			return
		}
		p.set.EachPath(func(numbers []int32, cost float64) bool {
			path := Path[N]{Nodes: make([]N, len(numbers)), Cost: cost}
			for i, v := range numbers {
				path.Nodes[i] = p.nodes[v]
			}
			return yield(path)
		})
	}
}

// Nodes returns each node that lies on any of the paths, once. Where one-way
// cycles cost nothing, the ways through them must be searched, and if they are
// too many the error is [ErrLimit].
func (p *PathSet[N]) Nodes() ([]N, error) {
	if p.empty() {
		return nil, nil
	}
	onPath, err := p.set.NodesOnPaths(p.name)
	if err != nil {
		return nil, err
	}
	nodes := make([]N, 0, len(p.nodes))
	for v, node := range p.nodes {
		if onPath[v] {
			nodes = append(nodes, node)
		}
	}
	return nodes, nil
}

// Count returns the exact number of paths. Where cycles cost nothing, the ways
// through them must be listed, and if they are too many the error is [ErrLimit].
func (p *PathSet[N]) Count() (*big.Int, error) {
	if p.empty() {
		return new(big.Int), nil
	}
	return p.set.Count(p.name)
}
