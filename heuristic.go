package astar

import (
	"fmt"
	"math"

	"golang.org/x/exp/constraints"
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

// Metric is a distance in the plane, and a [Heuristic] over points.
//
// A search on a [Grid] or [Network] scales it by the largest factor at which
// it cannot overestimate there, so every Metric gives a cheapest path and they
// differ only in speed. On any other graph it is used as it is.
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
	if !m.valid() {
		return fmt.Sprintf("Metric(%d)", uint8(m))
	}
	return [...]string{"Zero", "Manhattan", "Euclidean", "Chebyshev", "Octile"}[m]
}

func (m Metric) valid() bool { return m <= Octile }

// Estimate returns the distance between two points, unscaled.
func (m Metric) Estimate(from, goal Point) float64 {
	return m.length(float64(from.X)-float64(goal.X), float64(from.Y)-float64(goal.Y))
}

func (m Metric) length(dx, dy float64) float64 {
	dx, dy = math.Abs(dx), math.Abs(dy)
	switch m {
	case Zero:
		return 0
	case Manhattan:
		return dx + dy
	case Euclidean:
		return hypot(dx, dy)
	case Chebyshev:
		return max(dx, dy)
	case Octile:
		return max(dx, dy) + float64((math.Sqrt2-1)*min(dx, dy))
	}
	return math.NaN()
}

// hypot stands in for math.Hypot, whose last bit differs between platforms.
func hypot(dx, dy float64) float64 {
	if squared := float64(dx*dx) + float64(dy*dy); squared > tiny && squared <= math.MaxFloat64 {
		return math.Sqrt(squared)
	}
	long, short := max(dx, dy), min(dx, dy)
	if short == 0 {
		return long
	}
	return long * math.Sqrt(1+float64(short/long*(short/long)))
}

// MetricOver applies a metric to nodes of your own, given a function that
// returns the fixed position of each. Positions are exact up to 2^53.
//
// A search on a [Network] scales the result to the edge costs, so they may be
// in any unit. That takes one pass over the network, at first use and after
// edits, so keep the result rather than make one for each search. A [Grid] uses
// m over its own cells instead. On any other graph, no edge may cost less than
// the distance it spans.
func MetricOver[N comparable, C constraints.Integer | constraints.Float](m Metric, position func(N) (x, y C)) Heuristic[N] {
	return &placedMetric[N]{m, func(n N) place {
		if position == nil {
			return place{math.NaN(), math.NaN()}
		}
		x, y := position(n)
		return place{float64(x), float64(y)}
	}}
}

type place struct{ x, y float64 }

func (m Metric) between(a, b place) float64 { return m.length(a.x-b.x, a.y-b.y) }

type placedMetric[N comparable] struct {
	metric Metric
	place  func(N) place
}

func (p *placedMetric[N]) Estimate(from, goal N) float64 {
	return p.metric.between(p.place(from), p.place(goal))
}

func placeOfPoint(p Point) place { return place{float64(p.X), float64(p.Y)} }
