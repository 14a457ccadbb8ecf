package astar

import (
	"errors"
	"fmt"
	"image"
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

// Reversible is a [Graph] that can be walked against its edges, which
// [Searcher.FieldTo] needs of graphs other than a Grid or Network.
type Reversible[N comparable] interface {
	Graph[N]
	// AppendIncoming appends the edges that end at to. The To of each is the
	// node it comes from.
	AppendIncoming(dst []Edge[N], to N) []Edge[N]
}

// Errors are often wrapped with the node, cell or setting at fault: match them
// with [errors.Is].
var (
	// ErrNoPath means that no path exists, however long one searches.
	ErrNoPath = errors.New("astar: no path")
	// ErrLimit means that a limit cut the work short. A path may still exist.
	ErrLimit = errors.New("astar: limit reached")
	// ErrInvalidCost reports a negative or NaN cost or estimate, a total that
	// overflows, or a rule that lowers a cost.
	ErrInvalidCost = errors.New("astar: invalid cost")
	// ErrBlocked reports a wall where an open cell is needed.
	ErrBlocked = errors.New("astar: blocked")
	// ErrOutOfBounds reports a cell, node or edge that the graph does not have.
	ErrOutOfBounds = errors.New("astar: out of bounds")
	// ErrChanged reports that the graph was edited while a search was under way.
	ErrChanged = errors.New("astar: graph changed during the search")

	// ErrOverestimate reports an estimate above the true cost. See
	// [Searcher.CheckHeuristic].
	ErrOverestimate = errors.New("astar: heuristic overestimates")
	// ErrInconsistent reports an estimate that falls along an edge by more
	// than the edge costs. See [Searcher.CheckHeuristic].
	ErrInconsistent = errors.New("astar: heuristic is inconsistent")
)

var (
	errNilGraph   = errors.New("astar: graph is nil or was not made by a constructor")
	errNilContext = errors.New("astar: context is nil")
	errNilCost    = errors.New("astar: cost function is nil")
)

func limitReached[T int | float64](setting string, value T) error {
	return fmt.Errorf("%w: %s is %v", ErrLimit, setting, value)
}

// An arc is an edge between numbered nodes.
type arc struct {
	cost float64
	to   int32
	tag  int32 // on a network, the edge's number; on a grid, the step's direction
}

// cheapestTo returns the first of the cheapest open arcs to a node. If there is
// none, its cost is +Inf.
func cheapestTo(arcs []arc, to int32) arc {
	best := arc{cost: infinity}
	for _, a := range arcs {
		if a.to == to && a.cost < best.cost {
			best = a
		}
	}
	return best
}

// cheapestEdge returns the least cost among the edges to a node, or +Inf.
func cheapestEdge[N comparable](edges []Edge[N], to N) float64 {
	least := infinity
	for _, e := range edges {
		if e.To == to {
			least = min(least, e.Cost)
		}
	}
	return least
}

func invalidEdge[N comparable](from, to N, cost float64) error {
	return fmt.Errorf("%w: the edge from %v to %v costs %v", ErrInvalidCost, from, to, cost)
}

// An end is a start or a goal, with what it costs to set out or finish there.
type end struct {
	id   int32
	cost float64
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
