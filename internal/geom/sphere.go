package geom

import (
	"math"

	"github.com/astar/astar/internal/num"
)

// earthRadius is the mean radius, in metres.
const earthRadius = 6_371_000

// onTheGlobe reports whether a latitude and longitude name a place.
func onTheGlobe(lat, lon float64) bool { return math.Abs(lat) <= 90 && math.Abs(lon) < num.Inf }

// GreatCircle uses the haversine formula for the sine of half the angle between two
// places, and its twin for the cosine, which keeps it accurate at the antipodes.
func GreatCircle(latA, lonA, latB, lonB float64) float64 {
	if !onTheGlobe(latA, lonA) || !onTheGlobe(latB, lonB) {
		return math.NaN()
	}
	sinLat, cosLat := SinCos(float64((latB - latA) / 2))
	sinMean, cosMean := SinCos(float64((latB + latA) / 2))
	sinLon, cosLon := SinCos(float64((lonB - lonA) / 2))
	sinHalf := Hypot(math.Abs(sinLat*cosLon), math.Abs(cosMean*sinLon))
	cosHalf := Hypot(math.Abs(cosLat*cosLon), math.Abs(sinMean*sinLon))
	return 2 * earthRadius * angleOf(sinHalf, cosHalf)
}

// PositionInSpace serves a metric, for which the straight line through the Earth stands
// in for the arc: it is quicker, hardly shorter, and blind to the date line.
func PositionInSpace(lat, lon float64) Position {
	if !onTheGlobe(lat, lon) {
		return Position{lat, lon, math.NaN()}
	}
	// The sphere is shrunk a little, or rounding could make the line longer than a short arc.
	const radius = earthRadius * (1 - num.SphereSlack)
	sinLat, cosLat := SinCos(lat)
	sinLon, cosLon := SinCos(lon)
	return Position{float64(radius * cosLat * cosLon), float64(radius * cosLat * sinLon), float64(radius * sinLat)}
}

// SinCos takes degrees. It stands in for math.Sincos, whose last bit differs
// between platforms.
func SinCos(degrees float64) (sin, cos float64) {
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
		x += Hypot(x, y)
		factor *= 2
	}
	ratio := y / x
	sum := 0.0
	for n := 19.0; n > 0; n -= 2 {
		sum = 1/n - float64(sum*ratio*ratio)
	}
	return factor * ratio * sum
}
