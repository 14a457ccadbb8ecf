package main

import (
	"strconv"
	"strings"
	"time"

	"github.com/paulmach/osm"
	iso8601 "github.com/sosodev/duration"
)

// Speeds in this file are in km/h.
const (
	walkingSpeed = 5
	ferrySpeed   = 20
	freeSpeed    = 140 // where there is no limit
	topSpeed     = 150
)

var usualSpeeds = map[string]float64{
	"motorway":      110,
	"trunk":         90,
	"primary":       70,
	"secondary":     60,
	"tertiary":      50,
	"unclassified":  40,
	"road":          40,
	"residential":   30,
	"service":       15,
	"track":         15,
	"living_street": 7,
	"pedestrian":    walkingSpeed,
	"path":          walkingSpeed,
	"footway":       walkingSpeed,
	"cycleway":      walkingSpeed,
	"bridleway":     walkingSpeed,
	"busway":        30,
}

// namedLimits are those that are not numbers.
var namedLimits = map[string]float64{
	"walk":          walkingSpeed,
	"living_street": usualSpeeds["living_street"],
	"urban":         50,
	"none":          freeSpeed,
}

// speedUnits are in km/h.
var speedUnits = map[string]float64{"": 1, "km/h": 1, "kmh": 1, "kmph": 1, "kph": 1, "mph": 1.609344, "knots": 1.852}

// usualSpeed is for a road with no limit tagged. It is 0 for a kind that cars never use.
func usualSpeed(highway string) float64 {
	return usualSpeeds[strings.TrimSuffix(highway, "_link")]
}

// speedOn returns the speed along a way of some length, in one direction.
func speedOn(tags osm.Tags, d direction, metres float64) float64 {
	usual := usualSpeed(tags.Find("highway"))
	if isFerry(tags) {
		usual = ferrySpeed
		crossing := parseDuration(tags.Find("duration"))
		if crossing > 0 && metres > 0 {
			return metres / 1000 / crossing.Hours()
		}
	}
	for _, key := range []string{"maxspeed:motorcar", "maxspeed"} {
		limit := parseLimit(directedTag(tags, key, d))
		if limit > 0 {
			return limit
		}
	}
	return usual
}

// parseLimit returns 0 for a value that sets no speed, such as "signals".
func parseLimit(value string) float64 {
	// A limit may be implied by a country's rules, as in "DE:urban" or "DE:zone:30".
	value = value[strings.LastIndex(value, ":")+1:]
	value = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(value)), "zone")
	if limit, named := namedLimits[value]; named {
		return limit
	}
	unit := strings.TrimLeft(value, "0123456789. ")
	number, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(value, unit)), 64)
	if err != nil || number < 1 {
		return 0
	}
	return min(number*speedUnits[unit], topSpeed)
}

// parseDuration reads "mm", "hh:mm", "hh:mm:ss" or an ISO 8601 duration such as "P1DT2H". It returns 0
// for anything else.
func parseDuration(value string) time.Duration {
	if period, err := iso8601.Parse(value); err == nil {
		return period.ToTimeDuration()
	}
	text := ""
	parts := strings.Split(value, ":")
	switch {
	case len(parts) == 1:
		text = parts[0] + "m"
	case len(parts) == 2:
		text = parts[0] + "h" + parts[1] + "m"
	case len(parts) == 3:
		text = parts[0] + "h" + parts[1] + "m" + parts[2] + "s"
	}
	duration, err := time.ParseDuration(text)
	if err != nil {
		return 0
	}
	return duration
}
