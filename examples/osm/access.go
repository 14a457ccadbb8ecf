package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/paulmach/osm"
)

// This file reads from the tags where a car may go.
// See https://wiki.openstreetmap.org/wiki/Key:access.

// A direction along a way is written as the suffix of the keys that apply to it.
type direction string

const (
	forward  direction = ":forward" // in the order of the way's nodes
	backward direction = ":backward"
)

// An access says which cars may pass.
type access int

const (
	open        access = iota // every car
	destination               // those that start or finish there
	closed                    // none
)

// carClasses are the classes that a car belongs to. A narrower one comes first,
// as its tags override those of a wider one.
var carClasses = []string{"motorcar", "motor_vehicle", "vehicle"}

// classTag returns the value of the narrowest key, such as "toll:motorcar", that
// is a prefix and a class of car.
func classTag(tags osm.Tags, prefix string) string {
	for _, class := range carClasses {
		value := tags.Find(prefix + class)
		if value != "" {
			return value
		}
	}
	return ""
}

// directedTag returns the value of a key for one direction.
func directedTag(tags osm.Tags, key string, d direction) string {
	return cmp.Or(tags.Find(key+string(d)), tags.Find(key))
}

// listed splits a value such as "agricultural; forestry".
func listed(value string) []string {
	return strings.Fields(strings.ReplaceAll(value, ";", " "))
}

// accessKeys add to those the key for all traffic.
var accessKeys = append(slices.Clip(carClasses), "access")

// taggedAccess returns what the first of some keys says, or usual if none is there.
func taggedAccess(tags osm.Tags, keys []string, d direction, usual access) access {
	for _, key := range keys {
		value := directedTag(tags, key, d)
		if value != "" && value != "unknown" {
			return parseAccess(value)
		}
	}
	return usual
}

// parseAccess takes any value that it does not know, such as "psv", to be meant
// for others.
func parseAccess(value string) access {
	best := closed
	for _, word := range listed(value) {
		switch word {
		case "yes", "permissive", "designated", "official", "public", "discouraged":
			return open
		case "destination", "customers", "delivery", "private", "permit", "residents":
			best = destination
		}
	}
	return best
}

// closingTags shut a way to every car, whatever its access tags say.
var closingTags = []osm.Tag{
	{Key: "smoothness", Value: "impassable"},
	{Key: "impassable", Value: "yes"},
	{Key: "status", Value: "impassable"},
	{Key: "area", Value: "yes"}, // the way is the outline of a square
	{Key: "disused", Value: "yes"},
	{Key: "abandoned", Value: "yes"},
}

// passableWorks are the values of construction that leave a road open.
var passableWorks = []string{"", "no", "minor", "widening"}

func isImpassable(tags osm.Tags) bool {
	closes := func(tag osm.Tag) bool { return slices.Contains(closingTags, tag) }
	return slices.ContainsFunc(tags, closes) || !slices.Contains(passableWorks, tags.Find("construction"))
}

// waysForOthers take a tag for cars to open them, as access=yes there is often meant for walkers.
var waysForOthers = []string{"track", "pedestrian", "path", "footway", "cycleway", "bridleway", "busway"}

func isFerry(tags osm.Tags) bool {
	route := tags.Find("route")
	return route == "ferry" || route == "shuttle_train"
}

func isRoad(tags osm.Tags) bool {
	return accessOn(tags, forward) != closed || accessOn(tags, backward) != closed
}

// accessOn says which cars may drive a way in one direction.
func accessOn(tags osm.Tags, d direction) access {
	highway := tags.Find("highway")
	usual := open
	keys := accessKeys
	switch {
	case isFerry(tags):
		// A ferry that lists its passengers and leaves out cars does not take them.
		listsOthers := parseAccess(tags.Find("foot")) != closed || parseAccess(tags.Find("bicycle")) != closed
		if listsOthers || tags.Find("ferry") == "footway" {
			usual = closed
		}
	case usualSpeed(highway) == 0:
		return closed
	case slices.Contains(waysForOthers, highway):
		usual = closed
		keys = carClasses
	case tags.Find("service") == "emergency_access":
		usual = closed
	}
	if isImpassable(tags) || !flows(tags, d) {
		return closed
	}
	return taggedAccess(tags, keys, d, usual)
}

// flows reports whether the one-way rules let a car go in a direction.
func flows(tags osm.Tags, d direction) bool {
	switch cmp.Or(classTag(tags, "oneway:"), tags.Find("oneway")) {
	case "yes", "true", "1":
		return d == forward
	case "-1", "reverse":
		return d == backward
	case "reversible":
		return false // it depends on the time of day
	case "":
		junction := tags.Find("junction")
		implied := tags.Find("highway") == "motorway" || junction == "roundabout" || junction == "circular"
		return d == forward || !implied
	}
	return true
}

// tollOn reports whether a car pays to drive a way in one direction.
func tollOn(tags osm.Tags, d direction) bool {
	value := cmp.Or(classTag(tags, "toll:"), directedTag(tags, "toll", d))
	return value != "" && value != "no"
}

// A barrier stands at a node. The zero value lets every car by for nothing.
type barrier struct {
	access access
	toll   bool
}

// passableBarriers let a car by unless their tags say otherwise. All others stop it.
var passableBarriers = []string{
	"", // none, but the node may have access tags
	"arch", "border_control", "bump_gate", "cattle_grid", "entrance", "gate",
	"hampshire_gate", "height_restrictor", "kerb", "lift_gate", "no", "sally_port",
	"sliding_beam", "sliding_gate", "swing_gate", "toll_booth",
}

func barrierOf(tags osm.Tags) barrier {
	kind := tags.Find("barrier")
	usual := closed
	isRaisedKerb := kind == "kerb" && tags.Find("kerb") == "raised"
	isRisingBollard := kind == "bollard" && tags.Find("bollard") == "rising"
	if slices.Contains(passableBarriers, kind) && !isRaisedKerb || isRisingBollard {
		usual = open
	}
	if kind != "" && tags.Find("locked") == "yes" {
		return barrier{access: closed}
	}
	return barrier{
		access: taggedAccess(tags, accessKeys, "", usual), // a node has no direction
		toll:   kind == "toll_booth",
	}
}
