package astar

import (
	"fmt"
	"math"

	"golang.org/x/exp/constraints"
)

// This file has the built-in heuristics, and the geometry that they need. Each
// float64(a*b) forbids a fused multiply-add, so that all platforms round alike.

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

// These measure in three dimensions, and are for the package's own use.
const (
	spatial Metric = iota + 128 // the straight line, for GreatCircle
	cubic                       // max(dx, dy, dz), for hexagons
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

// length measures a displacement, or returns NaN if m is not valid.
func (m Metric) length(dx, dy float64) float64 {
	if !m.valid() {
		return math.NaN()
	}
	return m.span(position{x: math.Abs(dx), y: math.Abs(dy)})
}

func (m Metric) between(a, b position) float64 {
	return m.span(position{math.Abs(a.x - b.x), math.Abs(a.y - b.y), math.Abs(a.z - b.z)})
}

// span measures a gap, no side of which is negative. It compares ordered bits
// because min and max are quicker on integers than on floats.
func (m Metric) span(gap position) float64 {
	switch m {
	case Manhattan:
		return gap.x + gap.y
	case Euclidean:
		return hypot(gap.x, gap.y)
	case Chebyshev, cubic:
		return fromOrderedBits(max(orderedBits(gap.x), orderedBits(gap.y), orderedBits(gap.z)))
	case Octile:
		x, y := orderedBits(gap.x), orderedBits(gap.y)
		return fromOrderedBits(max(x, y)) + float64((math.Sqrt2-1)*fromOrderedBits(min(x, y)))
	case spatial:
		return math.Sqrt(float64(gap.x*gap.x) + float64(gap.y*gap.y) + float64(gap.z*gap.z))
	}
	return 0
}

// hypot stands in for math.Hypot, whose last bit differs between platforms.
func hypot(dx, dy float64) float64 {
	squared := float64(dx*dx) + float64(dy*dy)
	if squared > tiny && squared <= math.MaxFloat64 {
		return math.Sqrt(squared)
	}
	// The square underflowed or overflowed, so factor out the longer side.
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
// in any unit. That takes one pass over the network at first use, so keep the
// result rather than make one for each search. A [Grid] uses m over its own
// cells instead. On a graph of your own it is checked like any [Metric].
func MetricOver[N comparable, C constraints.Integer | constraints.Float](m Metric, xy func(N) (x, y C)) Heuristic[N] {
	return &planeMetric[N]{m, newSerial(), func(n N) position {
		if xy == nil {
			return position{x: math.NaN(), y: math.NaN()}
		}
		x, y := xy(n)
		return position{x: float64(x), y: float64(y)}
	}}
}

// A planeMetric is what MetricOver returns.
type planeMetric[N comparable] struct {
	metric     Metric
	key        serial
	positionOf func(N) position
}

func (p *planeMetric[N]) Estimate(from, goal N) float64 {
	a, b := p.positionOf(from), p.positionOf(goal)
	return p.metric.length(a.x-b.x, a.y-b.y)
}

// earthRadius is the mean radius, in metres.
const earthRadius = 6_371_000

// GreatCircle returns the distance in metres over a sphere the size of the
// Earth, given a function that returns the fixed latitude and longitude of a
// node in degrees. It is scaled and checked just as [MetricOver] is, and is the
// same on every platform. A latitude beyond ±90° stops a search with
// [ErrInvalidCost]; a longitude may take any value.
func GreatCircle[N comparable](position func(N) (lat, lon float64)) Heuristic[N] {
	return &sphereMetric[N]{newSerial(), position}
}

// A sphereMetric is what GreatCircle returns.
type sphereMetric[N comparable] struct {
	key    serial
	latLon func(N) (lat, lon float64)
}

// degrees returns a node's latitude and longitude, and whether they are on the globe.
func (s *sphereMetric[N]) degrees(n N) (lat, lon float64, valid bool) {
	if s.latLon == nil {
		return math.NaN(), math.NaN(), false
	}
	lat, lon = s.latLon(n)
	return lat, lon, math.Abs(lat) <= 90 && math.Abs(lon) < infinity
}

// Estimate uses the haversine formula for the sine of half the angle between the
// nodes, and its twin for the cosine, which keeps it accurate at the antipodes.
func (s *sphereMetric[N]) Estimate(from, goal N) float64 {
	latA, lonA, validA := s.degrees(from)
	latB, lonB, validB := s.degrees(goal)
	if !validA || !validB {
		return math.NaN()
	}
	sinLat, cosLat := sinCos(float64((latB - latA) / 2))
	sinMean, cosMean := sinCos(float64((latB + latA) / 2))
	sinLon, cosLon := sinCos(float64((lonB - lonA) / 2))
	sinHalf := hypot(math.Abs(sinLat*cosLon), math.Abs(cosMean*sinLon))
	cosHalf := hypot(math.Abs(cosLat*cosLon), math.Abs(sinMean*sinLon))
	return 2 * earthRadius * angleOf(sinHalf, cosHalf)
}

// positionOf puts a node in space, where the straight line through the Earth stands
// in for the arc: it is quicker, hardly shorter, and blind to the date line.
func (s *sphereMetric[N]) positionOf(n N) position {
	lat, lon, valid := s.degrees(n)
	if !valid {
		return position{lat, lon, math.NaN()}
	}
	// The sphere is shrunk a little, or rounding could make the line longer than a short arc.
	const radius = earthRadius * (1 - sphereSlack)
	sinLat, cosLat := sinCos(lat)
	sinLon, cosLon := sinCos(lon)
	return position{float64(radius * cosLat * cosLon), float64(radius * cosLat * sinLon), float64(radius * sinLat)}
}

// sinCos takes degrees. It stands in for math.Sincos, whose last bit differs
// between platforms.
func sinCos(degrees float64) (sin, cos float64) {
	if math.Abs(degrees) > 360 {
		degrees = math.Mod(degrees, 360)
	}
	// Take out whole right angles, to leave x within 45° of 0.
	quarters := math.Round(degrees / 90)
	x := (degrees - float64(90*quarters)) * (math.Pi / 180)
	square := x * x
	sin, cos = 1, 1
	for n := 16.0; n > 0; n -= 2 { // Taylor's series, by Horner's rule
		sin = 1 - float64(sin*(square/(n*(n+1))))
		cos = 1 - float64(cos*(square/(n*(n-1))))
	}
	sin *= x
	for range int(quarters) & 3 { // put the right angles back
		sin, cos = cos, -sin
	}
	return sin, cos
}

// angleOf stands in for math.Atan2 in the first quadrant, for the same reason.
func angleOf(y, x float64) float64 {
	// Halve the angle until the series for the arctangent converges fast.
	factor := 1.0
	for y > x/8 {
		x += hypot(x, y)
		factor *= 2
	}
	ratio := y / x
	sum := 0.0
	for n := 19.0; n > 0; n -= 2 {
		sum = 1/n - float64(sum*ratio*ratio)
	}
	return factor * ratio * sum
}

// A position is where a metric measures a node from. In the plane, z is 0.
type position struct{ x, y, z float64 }

func positionOfPoint(p Point) position { return position{x: float64(p.X), y: float64(p.Y)} }

// along returns coordinate 0, 1 or 2.
func (p position) along(axis int) float64 { return [3]float64{p.x, p.y, p.z}[axis] }

func (p position) plus(q position) position { return position{x: p.x + q.x, y: p.y + q.y} }

// valid reports whether p is small enough that no gap from it overflows.
func (p position) valid() bool { return math.Abs(p.x)+math.Abs(p.y)+math.Abs(p.z) < math.MaxFloat64/4 }

func invalidPosition[N comparable](n N, p position, m Metric) error {
	if m == spatial {
		return fmt.Errorf("%w: %v has latitude %v and longitude %v; a latitude must be within ±90°",
			ErrInvalidCost, n, p.x, p.y)
	}
	return fmt.Errorf("%w: the position of %v is (%v, %v)", ErrInvalidCost, n, p.x, p.y)
}

// A box is the axis-aligned bounding box of some positions.
type box struct{ low, high position }

func boxAt(p position) box { return box{p, p} }

// join returns the box grown to hold p.
func (b box) join(p position) box {
	return box{
		position{min(b.low.x, p.x), min(b.low.y, p.y), min(b.low.z, p.z)},
		position{max(b.high.x, p.x), max(b.high.y, p.y), max(b.high.z, p.z)},
	}
}

// stretch is join for a hot loop, where a box seldom grows.
func (b *box) stretch(p position) {
	if p.x < b.low.x || p.x > b.high.x ||
		p.y < b.low.y || p.y > b.high.y ||
		p.z < b.low.z || p.z > b.high.z {
		*b = b.join(p)
	}
}

// gap returns how far p lies outside the box along each axis.
func (b *box) gap(p position) position {
	return position{
		outside(p.x, b.low.x, b.high.x),
		outside(p.y, b.low.y, b.high.y),
		outside(p.z, b.low.z, b.high.z),
	}
}

// outside returns how far x is from an interval. A negative float has negative
// ordered bits, so that is 0 within it.
func outside(x, low, high float64) float64 {
	return fromOrderedBits(max(orderedBits(low-x), orderedBits(x-high), 0))
}

// apart returns the least distance along each axis between two boxes.
func (b *box) apart(other box) position {
	widened := box{
		position{b.low.x - other.high.x, b.low.y - other.high.y, b.low.z - other.high.z},
		position{b.high.x - other.low.x, b.high.y - other.low.y, b.high.z - other.low.z},
	}
	return widened.gap(position{})
}

// farthest returns the greatest gap along each axis from b to a position in other.
func (b *box) farthest(other box) position {
	p, q := b.gap(other.low), b.gap(other.high)
	return position{max(p.x, q.x), max(p.y, q.y), max(p.z, q.z)}
}

// A boxCut halves a box across one axis.
type boxCut struct {
	axis int
	at   float64 // the greatest coordinate of the lower half
}

// longestCut leaves neither half empty, unless the box is a point.
func (b *box) longestCut() (cut boxCut) {
	widest := 0.0
	for axis := range 3 {
		low, high := b.low.along(axis), b.high.along(axis)
		if high-low > widest {
			widest = high - low
			cut = boxCut{axis, min(low+float64(widest/2), math.Nextafter(high, low))}
		}
	}
	return cut
}

func (c boxCut) isBelow(p position) bool { return p.along(c.axis) <= c.at }

// A kdTree finds the nearest of some points. It halves a box only when a query
// first looks inside, so a few queries take linear time.
type kdTree struct {
	points []position
	nodes  []kdNode // the root first
}

type kdNode struct {
	box
	points []position
	halves int // the index of the first of two nodes; 0 until it is split
}

func (t *kdTree) reset() {
	t.points = t.points[:0]
	t.nodes = t.nodes[:0]
}

func (t *kdTree) addNode(points []position) {
	bounds := boxAt(points[0])
	for _, p := range points {
		bounds.stretch(p)
	}
	t.nodes = append(t.nodes, kdNode{box: bounds, points: points})
}

// nearest returns the distance from p to the nearest point, or bound if that is less.
func (t *kdTree) nearest(m Metric, p position, bound float64) float64 {
	if len(t.points) == 0 {
		return bound
	}
	if len(t.nodes) == 0 {
		t.addNode(t.points)
	}
	return t.nearestUnder(0, m, p, bound)
}

func (t *kdTree) nearestUnder(node int, m Metric, p position, least float64) float64 {
	const leafSize = 8
	n := &t.nodes[node]
	switch {
	case n.low == n.high:
		return min(least, m.between(p, n.low))
	case m.span(n.gap(p)) >= least:
		return least
	case len(n.points) <= leafSize:
		for _, q := range n.points {
			least = min(least, m.between(p, q))
		}
		return least
	case n.halves == 0:
		t.split(node)
	}
	near := t.nodes[node].halves
	far := near + 1
	if m.span(t.nodes[far].gap(p)) < m.span(t.nodes[near].gap(p)) {
		near, far = far, near
	}
	return t.nearestUnder(far, m, p, t.nearestUnder(near, m, p, least))
}

// split halves a node across its longest side.
func (t *kdTree) split(node int) {
	n := t.nodes[node]
	lower, upper := partition(n.points, n.longestCut().isBelow)
	t.nodes[node].halves = len(t.nodes)
	t.addNode(lower)
	t.addNode(upper)
}
