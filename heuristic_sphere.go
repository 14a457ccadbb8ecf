package astar

import "math"

// earthRadius is the mean radius, in metres.
const earthRadius = 6_371_000

// GreatCircle returns the distance in metres over a sphere the size of the
// Earth, given a function that returns the fixed latitude and longitude of a
// node in degrees. It is scaled and checked just as [MetricOver] is, and is the
// same on every platform. A latitude beyond ±90° stops a search with
// [ErrInvalidCost]; a longitude may take any value.
func GreatCircle[N comparable](position func(N) (lat, lon float64)) Heuristic[N] {
	return &sphereMetric[N]{position}
}

type sphereMetric[N comparable] struct {
	latLon func(N) (lat, lon float64)
}

func (s *sphereMetric[N]) degrees(n N) (lat, lon float64, valid bool) {
	if s.latLon == nil {
		return math.NaN(), math.NaN(), false
	}
	lat, lon = s.latLon(n)
	return lat, lon, math.Abs(lat) <= 90 && math.Abs(lon) < infinity
}

// Estimate uses the haversine formula, and its twin for the rest of the way round.
func (s *sphereMetric[N]) Estimate(from, goal N) float64 {
	latA, lonA, validA := s.degrees(from)
	latB, lonB, validB := s.degrees(goal)
	if !validA || !validB {
		return math.NaN()
	}
	apart, cosApart := sinCos(float64((latB - latA) / 2))
	middle, cosMiddle := sinCos(float64((latB + latA) / 2))
	turn, cosTurn := sinCos(float64((lonB - lonA) / 2))
	near := hypot(math.Abs(apart*cosTurn), math.Abs(cosMiddle*turn))
	far := hypot(math.Abs(cosApart*cosTurn), math.Abs(middle*turn))
	return 2 * earthRadius * angleOf(near, far)
}

// place puts a node in space, where the straight line through the Earth stands
// in for the arc: it is quicker, hardly shorter, and blind to the date line.
func (s *sphereMetric[N]) positionOf(n N) position {
	lat, lon, valid := s.degrees(n)
	if !valid {
		return position{lat, lon, math.NaN()}
	}
	// A shade less, so that rounding never makes a short edge's own length refute it.
	const radius = earthRadius * (1 - 0x1p-20)
	sinLat, cosLat := sinCos(lat)
	sinLon, cosLon := sinCos(lon)
	return position{float64(radius * cosLat * cosLon), float64(radius * cosLat * sinLon), float64(radius * sinLat)}
}

func (s *sphereMetric[N]) describe(g *guide[N], _ *editLog) error {
	g.kind, g.metric, g.place = byMetric, spatial, s.positionOf
	return nil
}

// sinCos takes degrees. It stands in for math.Sincos, whose last bit differs
// between platforms.
func sinCos(degrees float64) (sin, cos float64) {
	if math.Abs(degrees) > 360 {
		degrees = math.Mod(degrees, 360)
	}
	quarters := math.Round(degrees / 90)
	x := (degrees - float64(90*quarters)) * (math.Pi / 180)
	square := x * x
	sin, cos = 1, 1
	for n := 16.0; n > 0; n -= 2 { // Taylor's series, within 45° of 0
		sin, cos = 1-float64(sin*(square/(n*(n+1)))), 1-float64(cos*(square/(n*(n-1))))
	}
	sin *= x
	for range int(quarters) & 3 {
		sin, cos = cos, -sin
	}
	return sin, cos
}

// angleOf is math.Atan2 for the first quadrant, likewise.
func angleOf(y, x float64) float64 {
	halvings := 1.0
	for ; y > x/8; halvings *= 2 {
		x += hypot(x, y)
	}
	ratio, sum := y/x, 0.0
	for n := 19.0; n > 0; n -= 2 {
		sum = 1/n - float64(sum*ratio*ratio)
	}
	return halvings * ratio * sum
}
