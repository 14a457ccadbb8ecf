package astar

import (
	"context"
	"fmt"
	"math"

	"golang.org/x/exp/constraints"

	"github.com/astar/astar/internal/check"
	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/geom"
)

// Heuristic guides a search towards its goal.
type Heuristic[N comparable] interface {
	// Estimate returns a cost that no path from from to goal can beat. The
	// nearer it is to the truth, the faster the search; above the truth, the
	// path may not be the cheapest. +Inf keeps the search out of the node, and
	// a negative or NaN value stops it with [ErrInvalidCost].
	Estimate(from, goal N) float64
}

// HeuristicFunc makes a [Heuristic] of a function.
type HeuristicFunc[N comparable] func(from, goal N) float64

// Estimate calls f.
func (f HeuristicFunc[N]) Estimate(from, goal N) float64 { return f(from, goal) }

// Metric is a distance in the plane, and a [Heuristic] over points. [MetricOver3] gives
// its form in three dimensions.
//
// A search on a [Grid] or [Network] scales the metric by the largest factor at which
// it is still admissible there. So every Metric gives a cheapest path, and they differ
// only in speed.
//
// On a graph of your own, the search checks each edge that it meets. If one costs less
// than the distance it spans, the search drops the metric and goes on without it. It
// cannot check an edge that it never meets: in a world that wraps round, it may go the
// long way and never see the short cut. For such a graph, write a [HeuristicFunc] or
// pass nil.
type Metric uint8

// The metrics, each with the moves it measures exactly.
const (
	Zero      Metric = iota // no guidance: Dijkstra's algorithm
	Manhattan               // dx + dy: four directions
	Euclidean               // the straight line: any angle
	Chebyshev               // max(dx, dy): eight directions, diagonals of 1
	Octile                  // eight directions, diagonals of √2
)

// String returns the name of the metric.
func (m Metric) String() string {
	if !geom.Metric(m).Valid() {
		return fmt.Sprintf("Metric(%d)", uint8(m))
	}
	return [...]string{"Zero", "Manhattan", "Euclidean", "Chebyshev", "Octile"}[m]
}

// Estimate returns the distance between two points, unscaled.
func (m Metric) Estimate(from, goal Point) float64 {
	return geom.Metric(m).Distance(from, goal)
}

// MetricOver applies a metric to nodes of your own, given a function that
// returns the fixed position of each. Positions are exact up to 2^53.
//
// A search on a [Network] scales the result to the edge costs, so they may be
// in any unit. That takes one pass over the network at first use, so keep the
// result rather than make one for each search. A [Grid] uses m over its own
// cells instead. On a graph of your own it is checked like any [Metric].
func MetricOver[N comparable, C constraints.Integer | constraints.Float](m Metric, xy func(N) (x, y C)) Heuristic[N] {
	return &nodeMetric[N]{geom.Metric(m), container.NewSerial(), func(n N) geom.Position {
		if xy == nil {
			return geom.Position{X: math.NaN(), Y: math.NaN()}
		}
		x, y := xy(n)
		return geom.Position{X: float64(x), Y: float64(y)}
	}}
}

// MetricOver3 is [MetricOver] in three dimensions, for voxels, floors and flight. It is
// scaled and checked in the same way.
//
// Manhattan is then exact for 6 moves, and Chebyshev for 26 moves that all cost 1.
// Octile is exact for 26 moves of length 1, √2 and √3.
func MetricOver3[N comparable, C constraints.Integer | constraints.Float](m Metric, xyz func(N) (x, y, z C)) Heuristic[N] {
	return &nodeMetric[N]{geom.Metric(m), container.NewSerial(), func(n N) geom.Position {
		if xyz == nil {
			return geom.Position{X: math.NaN(), Y: math.NaN(), Z: math.NaN()}
		}
		x, y, z := xyz(n)
		return geom.Position{X: float64(x), Y: float64(y), Z: float64(z)}
	}}
}

// A nodeMetric is what MetricOver and MetricOver3 return.
type nodeMetric[N comparable] struct {
	metric     geom.Metric
	key        container.Serial
	positionOf func(N) geom.Position
}

func (p *nodeMetric[N]) Estimate(from, goal N) float64 {
	return p.metric.Length(p.positionOf(from), p.positionOf(goal))
}

// GreatCircle returns the distance in metres over a sphere the size of the
// Earth, given a function that returns the fixed latitude and longitude of a
// node in degrees. It is scaled and checked just as [MetricOver] is, and is the
// same on every platform. A latitude beyond ±90° stops a search with
// [ErrInvalidCost]; a longitude may take any value.
func GreatCircle[N comparable](position func(N) (lat, lon float64)) Heuristic[N] {
	if position == nil {
		position = func(N) (lat, lon float64) { return math.NaN(), math.NaN() }
	}
	return &sphereMetric[N]{container.NewSerial(), position}
}

// A sphereMetric is what GreatCircle returns.
type sphereMetric[N comparable] struct {
	key    container.Serial
	latLon func(N) (lat, lon float64)
}

func (s *sphereMetric[N]) Estimate(from, goal N) float64 {
	latA, lonA := s.latLon(from)
	latB, lonB := s.latLon(goal)
	return geom.GreatCircle(latA, lonA, latB, lonB)
}

func (s *sphereMetric[N]) positionOf(n N) geom.Position { return geom.PositionInSpace(s.latLon(n)) }

// CheckHeuristic tests whether the heuristic is admissible and consistent, at every
// node that start can reach. It is meant for your own tests, on a graph small enough
// to search whole; MaxExpanded and MaxNodes apply. A metric that a [Grid] or [Network]
// would scale is checked after scaling.
//
// The error names a node at fault. [ErrOverestimate] means that the heuristic is not
// admissible. A search may then miss the cheapest path, or in the case of a [Metric]
// drop it and be slow. [ErrInconsistent] is given only for an admissible heuristic,
// and means that paths are right but a node may be expanded more than once.
func (s *Searcher[N]) CheckHeuristic(ctx context.Context, start, goal N) error {
	own := Searcher[N]{Graph: s.Graph, Heuristic: s.Heuristic, MaxExpanded: s.MaxExpanded, MaxNodes: s.MaxNodes, Plain: true}
	c, err := own.acquireFor(ctx, "CheckHeuristic")
	if err != nil {
		return err
	}
	defer own.release()
	c.setPair(start, goal)
	if err := c.translate(); err != nil {
		return err
	}
	return check.Heuristic(ctx, &c.core)
}
