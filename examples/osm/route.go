package main

import (
	"cmp"
	"strings"

	"github.com/paulmach/osm"
)

// A leg is the part of a route that follows one street.
type leg struct {
	street          string
	metres, seconds float64
	line            []position
}

// A route is a drive, street by street.
type route []leg

func (legs route) total() (metres, seconds float64) {
	for _, l := range legs {
		metres += l.metres
		seconds += l.seconds
	}
	return metres, seconds
}

// drive extends a route along a segment, from one share of it to another.
func (m *roadMap) drive(legs route, segment int, from, to float64) route {
	if from == to {
		return legs
	}
	s := m.segments[segment]
	a := m.positions[s.from]
	b := m.positions[s.to]
	street := streetName(s.way.Tags)
	if len(legs) == 0 || legs[len(legs)-1].street != street {
		legs = append(legs, leg{street: street, line: []position{a.toward(b, from)}})
	}
	l := &legs[len(legs)-1]
	l.metres += (to - from) * s.metres
	l.seconds += (to - from) * s.seconds
	l.line = append(l.line, a.toward(b, to))
	return legs
}

func streetName(tags osm.Tags) string {
	name := cmp.Or(tags.Find("name"), tags.Find("ref"))
	if name != "" {
		return name
	}
	kind := cmp.Or(tags.Find("highway"), tags.Find("route"))
	return "(" + strings.ReplaceAll(kind, "_", " ") + ")"
}
