package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/paulmach/osm"
)

// This file reads turn restrictions.
// See https://wiki.openstreetmap.org/wiki/Relation:restriction.

// turnRules leaves out those that a car can wait out, such as "no_right_turn_on_red".
var turnRules = []string{
	"no_left_turn", "no_right_turn", "no_straight_on", "no_u_turn", "no_entry", "no_exit",
	"only_left_turn", "only_right_turn", "only_straight_on", "only_u_turn",
}

// restrictionOf returns a relation's rule for cars, such as "no_left_turn", or "".
func restrictionOf(tags osm.Tags) string {
	kind := tags.Find("type")
	class, forOneClass := strings.CutPrefix(kind, "restriction:")
	forCars := kind == "restriction" || forOneClass && slices.Contains(carClasses, class)
	if !forCars {
		return ""
	}
	for _, exempt := range listed(tags.Find("except")) {
		if slices.Contains(carClasses, exempt) {
			return ""
		}
	}
	rule := cmp.Or(classTag(tags, "restriction:"), tags.Find("restriction"))
	if !slices.Contains(turnRules, rule) {
		return ""
	}
	return rule
}

// A restriction limits where a car may go after a run of segments.
type restriction struct {
	run   []int
	onto  osm.WayID
	only  bool // it must go onto that way, rather than must not
	uTurn bool
}

// via is what lies between the two ways of a restriction: a node, or some ways.
type via struct {
	node osm.NodeID
	ways []osm.WayID
}

func (m *roadMap) addRelation(relation *osm.Relation) {
	ways := map[string][]osm.WayID{} // by role
	var between via
	for _, member := range relation.Members {
		switch {
		case member.Type == osm.TypeWay:
			ways[member.Role] = append(ways[member.Role], osm.WayID(member.Ref))
		case member.Role == "via":
			between.node = osm.NodeID(member.Ref)
		}
	}
	between.ways = ways["via"]
	rule := restrictionOf(relation.Tags)
	for _, from := range ways["from"] {
		for _, onto := range ways["to"] {
			var readings []restriction
			for _, first := range m.onWay[from] {
				readings = m.follow(readings, between, restriction{
					run:   []int{first},
					onto:  onto,
					only:  strings.HasPrefix(rule, "only_"),
					uTurn: strings.HasSuffix(rule, "_u_turn"),
				})
			}
			// A way that is not split at the via leaves it unclear which turn is meant.
			if len(readings) == 1 {
				m.addRestriction(readings[0])
			}
		}
	}
}

// follow extends a run along the via ways, and appends the restriction once for each turn that it
// could mean. There may be none: an only_ rule onto a way that is missing or closed would trap the car.
func (m *roadMap) follow(readings []restriction, between via, r restriction) []restriction {
	last := m.segments[r.run[len(r.run)-1]]
	onward := m.leaving[last.to]
	atTurn := len(r.run) > 1 || len(between.ways) == 0 && last.to == between.node
	before := len(readings)
	for _, i := range onward {
		if atTurn && r.names(last, m.segments[i]) {
			readings = append(readings, r)
		}
	}
	if len(readings) > before {
		return readings
	}
	for _, i := range onward {
		next := m.segments[i]
		if slices.Contains(between.ways, next.way.ID) && next.to != last.from && !slices.Contains(r.run, i) {
			longer := r
			longer.run = append(slices.Clip(r.run), i)
			readings = m.follow(readings, between, longer)
		}
	}
	return readings
}

func (m *roadMap) addRestriction(r restriction) {
	last := r.run[len(r.run)-1]
	m.restrictions[last] = append(m.restrictions[last], r)
	for i := 1; i < len(r.run); i++ {
		beginning := r.run[:i+1]
		m.runs[runKey(beginning)] = beginning
		if r.only { // the via ways are then compulsory too
			step := restriction{run: r.run[:i], onto: m.segments[r.run[i]].way.ID, only: true}
			before := r.run[i-1]
			m.restrictions[before] = append(m.restrictions[before], step)
		}
	}
}

// runKey makes a run comparable, so that it can be part of a node.
func runKey(run []int) string {
	return fmt.Sprint(run)
}

// binds reports whether a car has just driven the whole run.
func (r restriction) binds(driven []int) bool {
	extra := len(driven) - len(r.run)
	return extra >= 0 && slices.Equal(driven[extra:], r.run)
}

// names reports whether going from one segment to the next is the turn that r is about.
func (r restriction) names(here, next segment) bool {
	if next.way.ID != r.onto {
		return false
	}
	if here.way.ID != r.onto {
		return true
	}
	// From a way onto itself means turning back, unless the rule is to keep on it.
	back := next.to == here.from
	if r.only && !r.uTurn {
		return !back
	}
	return back
}
