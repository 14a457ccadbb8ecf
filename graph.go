package astar

import (
	"errors"
	"fmt"
	"image"

	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/num"
)

// Edge is a way out of a node. Its cost is zero or more; +Inf means that the
// edge is absent, and a negative or NaN cost stops a search with
// [ErrInvalidCost].
type Edge[N comparable] struct {
	To   N
	Cost float64
}

// Graph is a directed graph whose nodes are values of type N. It may be
// generated on demand, and may be endless.
//
// A search from the start asks for a node's edges only to expand it. That is once, unless
// a cheaper way to the node turns up later, as under Weight or an inconsistent heuristic.
// So for Search, Find, Begin, Nearest and FieldFrom, a graph may keep a set of its own
// and offer each node once. Elsewhere it must give the same edges each time:
//
//   - A search from both ends, of a [Reversible] graph, asks again along its path.
//   - A long search of an [Undirected] graph asks about one node again. If its edges are the
//     same, it also asks about the nodes near the goals, to see if those are sealed in.
//   - A [TimedFunc] is asked again along a path that has become earlier since it was expanded.
//   - Resume and Nearest ask about one node again when they first return to the caller.
//     If its edges are the same, they ask again along a path, to see that it has not changed.
//   - FieldTo on an [Undirected] graph also asks about the nodes just outside the field.
//   - AllCheapest, Alternatives and CheckHeuristic ask about a node up to three times.
//   - Matrix asks once for each start. Paths, Deepen, Fleet and Update may ask any number of times.
type Graph[N comparable] interface {
	// AppendEdges appends the edges that leave from to dst and returns the
	// result, which the search will reuse. For a repeatable path, give the
	// edges in a repeatable order: do not range over a map.
	AppendEdges(dst []Edge[N], from N) []Edge[N]
}

// GraphFunc makes a [Graph] of a function.
type GraphFunc[N comparable] func(dst []Edge[N], from N) []Edge[N]

// AppendEdges calls f.
func (f GraphFunc[N]) AppendEdges(dst []Edge[N], from N) []Edge[N] { return f(dst, from) }

// TimedFunc makes a [Graph] whose costs depend on the time, as with timetables, tides
// and rush hours. The function is told the cost of the path so far, as elapsed. An
// edge's cost includes any wait for it. Leaving later must never arrive earlier.
//
// A search sets out at time 0, or at its StartCosts. Calls that would need to know the
// time in advance give an error: FieldTo, AllCheapest, Paths, Alternatives, Fleet and
// CheckHeuristic.
type TimedFunc[N comparable] func(dst []Edge[N], from N, elapsed float64) []Edge[N]

// AppendEdges gives the edges as they are at 0. A graph that wraps f and calls this
// knows nothing of time; let the wrapper be a TimedFunc too.
func (f TimedFunc[N]) AppendEdges(dst []Edge[N], from N) []Edge[N] { return f(dst, from, 0) }

// Choices is the function [Choices] for a path that sets out at a given time, as
// one found with StartCosts does. A time that is negative or not finite gives [ErrInvalidCost].
func (f TimedFunc[N]) Choices(nodes []N, departure float64) ([]int, error) {
	switch {
	case f == nil:
		return nil, errNilGraph
	case !(departure >= 0 && departure < num.Inf):
		return nil, fmt.Errorf("%w: the time of departure is %v", ErrInvalidCost, departure)
	}
	room := make([]Edge[N], 0, 16)
	choices := make([]int, max(len(nodes)-1, 0))
	elapsed := departure
	for step := range choices {
		from, to := nodes[step], nodes[step+1]
		least := num.Inf
		for i, e := range f(room, from, elapsed) {
			if !(e.Cost >= 0) {
				return nil, invalidEdge(from, e.To, e.Cost)
			}
			if e.To == to && e.Cost < least {
				least = e.Cost
				choices[step] = i
			}
		}
		if least == num.Inf {
			return nil, fmt.Errorf("%w: the graph has no open edge from %v to %v", ErrOutOfBounds, from, to)
		}
		elapsed += least
	}
	return choices, nil
}

func (TimedFunc[N]) isTimed() {}

// Reversible is a [Graph] that can also list the edges into a node. With a nil
// heuristic it gets a bidirectional search, from the start and the goal at once, which
// may be thousands of times faster. With a heuristic, a long search looks back from
// the goals, and so gives [ErrNoPath] early if they are in a sealed room.
// [Searcher.FieldTo] and [Searcher.Fleet] need a graph of your own to be Reversible.
type Reversible[N comparable] interface {
	Graph[N]
	// AppendIncoming appends the edges that end at to. The To of each is the node that it
	// comes from. A search checks these against AppendEdges along the path that it finds,
	// and if they disagree, starts again with AppendEdges alone.
	AppendIncoming(dst []Edge[N], to N) []Edge[N]
}

// Undirected returns g as a [Reversible] graph. Each edge of g must have a twin of
// the same cost going back, as in a puzzle where every move can be undone. Tiles that
// charge for being entered are not so. A call that meets an edge with no such twin
// gives the right answer or an error that names the edge. But a search may end before it
// meets one: if the only way to a goal is a one-way drop, it may give [ErrNoPath].
//
// A [Grid] or [Network] knows its own reverse edges, and needs no such promise.
func Undirected[N comparable](g Graph[N]) Reversible[N] {
	if d, ok := g.(*dense[N]); ok {
		g = &dense[N]{undirected[N]{withoutDense(d)}, d.count, d.index}
	}
	return undirected[N]{g}
}

type undirected[N comparable] struct{ Graph[N] }

func (g undirected[N]) AppendIncoming(dst []Edge[N], to N) []Edge[N] { return g.AppendEdges(dst, to) }

// cheapestEdge returns the least cost among the edges to a node, or +Inf.
func cheapestEdge[N comparable](edges []Edge[N], to N) float64 {
	least := num.Inf
	for _, e := range edges {
		if e.To == to {
			least = min(least, e.Cost)
		}
	}
	return least
}

// Point is a cell of a [Grid]: x runs right and y down from (0, 0).
type Point = image.Point

// Pt is short for Point{X: x, Y: y}.
func Pt(x, y int) Point { return Point{X: x, Y: y} }

// Path is the result of a search. It is the caller's to keep or change.
type Path[N comparable] struct {
	Nodes    []N     // start first, goal last; on a Grid, every cell
	Cost     float64 // the sum of the steps along Nodes
	Expanded int     // nodes taken from the open list; set on failure too
}

// Dense returns g as a graph that is searched on flat arrays, without hashing.
// The function index gives each node its own number in [0, size); a search
// that meets a number out of range or shared by two nodes returns an error.
func Dense[N comparable](g Graph[N], size int, index func(N) int) Graph[N] {
	if _, ok := g.(interface{ isNumbered() }); ok { // and would lose what it knows of its goals
		return g
	}
	return &dense[N]{g, size, index}
}

type dense[N comparable] struct {
	Graph[N]
	count int
	index func(N) int
}

func withoutDense[N comparable](g Graph[N]) Graph[N] {
	if d, ok := g.(*dense[N]); ok {
		return withoutDense(d.Graph)
	}
	return g
}

// unwrap returns the graph within any Dense and Undirected, and whether there is one of the latter.
func unwrap[N comparable](g Graph[N]) (inner Graph[N], isUndirected bool) {
	inner = withoutDense(g)
	if wrapper, ok := inner.(undirected[N]); ok {
		inner, _ = unwrap(wrapper.Graph)
		return inner, true
	}
	return inner, false
}

// edgesAt returns a function that gives g's edges after some cost has elapsed.
func edgesAt[N comparable](g Graph[N]) TimedFunc[N] {
	if timed, ok := withoutDense(g).(TimedFunc[N]); ok {
		return timed
	}
	return func(dst []Edge[N], from N, _ float64) []Edge[N] { return g.AppendEdges(dst, from) }
}

// logOf returns the log of a Grid or Network, or of one that g embeds; else nil.
func logOf[N comparable](g Graph[N]) *editlog.Log {
	if editable, ok := g.(interface{ edits() *editlog.Log }); ok {
		return editable.edits()
	}
	return nil
}

// Choices turns a path into the actions that were taken. For each step, it returns the
// index of that step's edge in the list that g appends. If several edges lead to the
// next node, it picks the cheapest, and of those the first.
//
// So that an index always means the same action, have g append one edge for every
// action, with a cost of +Inf for one that is not allowed. A step with no open
// edge gives [ErrOutOfBounds]. A [TimedFunc] sets out at time 0; for another time, use
// [TimedFunc.Choices].
func Choices[N comparable](g Graph[N], nodes []N) ([]int, error) {
	if _, _, err := inspect(g); err != nil {
		return nil, err
	}
	return edgesAt(g).Choices(nodes, 0)
}

// Errors are often wrapped with the node, cell or setting at fault: match them
// with [errors.Is].
var (
	// ErrNoPath means that no path exists, however long one searches.
	ErrNoPath = fault.ErrNoPath
	// ErrLimit means that a limit cut the work short. A path may still exist.
	ErrLimit = fault.ErrLimit
	// ErrInvalidCost reports a negative or NaN cost or estimate, a total that
	// overflows, or a rule that lowers a cost.
	ErrInvalidCost = fault.ErrInvalidCost
	// ErrBlocked reports a wall where an open cell is needed, or a step that a grid does not allow.
	ErrBlocked = fault.ErrBlocked
	// ErrOutOfBounds reports a cell, node or edge that the graph does not have.
	ErrOutOfBounds = fault.ErrOutOfBounds
	// ErrChanged reports that the graph was edited while a search was under way.
	ErrChanged = fault.ErrChanged

	// ErrOverestimate reports an estimate above the true cost. See
	// [Searcher.CheckHeuristic].
	ErrOverestimate = fault.ErrOverestimate
	// ErrInconsistent reports an estimate that falls along an edge by more
	// than the edge costs. See [Searcher.CheckHeuristic].
	ErrInconsistent = fault.ErrInconsistent
)

var (
	errNilGraph   = errors.New("astar: graph is nil or was not made by a constructor")
	errNilContext = errors.New("astar: context is nil")
	errNilCost    = errors.New("astar: cost function is nil")
)

func invalidEdge[N comparable](from, to N, cost float64) error {
	return fault.InvalidStep(fmt.Sprint(from), fmt.Sprint(to), cost)
}
