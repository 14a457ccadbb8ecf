package main

import (
	"strconv"
	"strings"
	"time"

	"github.com/paulmach/osm"
)

// Speeds in this file are in km/h.
const (
	walkingSpeed = 5
	ferrySpeed   = 20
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
}

// usualSpeed is for a road with no limit tagged. It is 0 for a kind that cars never use.
func usualSpeed(highway string) float64 {
	return usualSpeeds[strings.TrimSuffix(highway, "_link")]
}

// speedOn returns the speed along a way of some length, in one direction.
func speedOn(tags osm.Tags, d direction, metres float64) float64 {
	if isFerry(tags) {
		crossing := parseDuration(tags.Find("duration"))
		if crossing > 0 && metres > 0 {
			return metres / 1000 / crossing.Hours()
		}
		return ferrySpeed
	}
	for _, key := range []string{"maxspeed:motorcar", "maxspeed"} {
		limit := parseLimit(directedTag(tags, key, d))
		if limit > 0 {
			return limit
		}
	}
	return usualSpeed(tags.Find("highway"))
}

// parseLimit returns 0 for a value that sets no speed, such as "none" or "signals".
func parseLimit(value string) float64 {
	// A limit may be implied by a country's rules, as in "DE:urban" or "DE:zone:30".
	value = value[strings.LastIndex(value, ":")+1:]
	value = strings.TrimPrefix(value, "zone")
	switch value {
	case "walk":
		return walkingSpeed
	case "living_street":
		return usualSpeed("living_street")
	case "urban":
		return 50
	}
	number, inMiles := strings.CutSuffix(value, "mph")
	number = strings.TrimSuffix(number, "km/h")
	limit, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	plausible := limit >= 1 && limit < 1000
	if err != nil || !plausible {
		return 0
	}
	if inMiles {
		return limit * 1.609344
	}
	return limit
}

// parseDuration reads "mm", "hh:mm", "hh:mm:ss" or the form "PT1H30M". It returns 0
// for anything else.
func parseDuration(value string) time.Duration {
	text := ""
	parts := strings.Split(value, ":")
	switch {
	case strings.HasPrefix(value, "PT"):
		text = strings.ToLower(strings.TrimPrefix(value, "PT"))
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
