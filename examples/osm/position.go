package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/astar/astar"
)

// A position is in degrees.
type position struct{ lat, lon float64 }

var earth = astar.GreatCircle(func(p position) (lat, lon float64) { return p.lat, p.lon })

const metresPerDegree = 111_195 // of latitude

func parsePosition(text string) (position, error) {
	latText, lonText, _ := strings.Cut(text, ",")
	lat, latErr := strconv.ParseFloat(strings.TrimSpace(latText), 64)
	lon, lonErr := strconv.ParseFloat(strings.TrimSpace(lonText), 64)
	if latErr != nil || lonErr != nil {
		return position{}, errors.New("want lat,lon in degrees")
	}
	p := position{lat, lon}
	if !p.valid() {
		return position{}, errors.New("the latitude must be within ±90°, and the longitude within ±180°")
	}
	return p, nil
}

func (p position) valid() bool {
	return math.Abs(p.lat) <= 90 && math.Abs(p.lon) <= 180
}

func (p position) String() string {
	return fmt.Sprintf("%v,%v", p.lat, p.lon)
}

// toward returns the position some share of the way from p to q.
func (p position) toward(q position, share float64) position {
	return position{
		lat: p.lat + share*(q.lat-p.lat),
		lon: wrap(p.lon + share*wrap(q.lon-p.lon)),
	}
}

// wrap brings a longitude within ±180°, for roads that cross the date line.
func wrap(lon float64) float64 {
	return lon - 360*math.Round(lon/360)
}

// A plane is a flat map in metres, which is accurate near its origin.
type plane struct {
	origin       position
	metresPerLon float64
}

func planeAt(origin position) plane {
	return plane{origin, metresPerDegree * math.Cos(origin.lat*math.Pi/180)}
}

// flatten returns how far p is to the east and north of the origin.
func (f plane) flatten(p position) (x, y float64) {
	x = wrap(p.lon-f.origin.lon) * f.metresPerLon
	y = (p.lat - f.origin.lat) * metresPerDegree
	return x, y
}

// nearest finds the point of the line from a to b that is nearest to the origin.
// It returns what share of the way along that is, and how many metres off.
func (f plane) nearest(a, b position) (share, gap float64) {
	ax, ay := f.flatten(a)
	bx, by := f.flatten(b)
	dx := bx - ax
	dy := by - ay
	if dx != 0 || dy != 0 {
		share = -(ax*dx + ay*dy) / (dx*dx + dy*dy)
		share = min(max(share, 0), 1)
	}
	return share, math.Hypot(ax+share*dx, ay+share*dy)
}
