package main

import (
	"cmp"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/astar/astar"

	"github.com/paulmach/osm"
	"github.com/paulmach/osm/osmxml"
)

type position struct{ lat, lon float64 }

var earth = astar.GreatCircle(func(p position) (lat, lon float64) { return p.lat, p.lon })

// An extract is the part of a map that matters to a car.
type extract struct {
	positions    map[osm.NodeID]position
	roads        []*osm.Way
	restrictions []*osm.Relation
}

func openExtract(name string) (*extract, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := readExtract(file, name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return data, nil
}

func readExtract(r io.Reader, name string) (_ *extract, err error) {
	var scanner osm.Scanner
	switch strings.ToLower(filepath.Ext(name)) {
	case ".pbf":
		scanner, err = pbfScanner(r)
	case ".gz":
		r, err = gzip.NewReader(r)
		fallthrough
	default:
		scanner = osmxml.New(context.Background(), r)
	}
	if err != nil {
		return nil, err
	}
	defer scanner.Close()
	data := &extract{positions: map[osm.NodeID]position{}}
	for scanner.Scan() {
		switch object := scanner.Object().(type) {
		case *osm.Node:
			data.positions[object.ID] = position{object.Lat, object.Lon}
		case *osm.Way:
			if speedOn(object) > 0 {
				data.roads = append(data.roads, object)
			}
		case *osm.Relation:
			if restrictionOf(object) != "" {
				data.restrictions = append(data.restrictions, object)
			}
		}
	}
	return data, scanner.Err()
}

// usualSpeeds are in km/h, for roads with no limit tagged.
var usualSpeeds = map[string]float64{
	"motorway": 110, "trunk": 90, "primary": 70, "secondary": 60, "tertiary": 50,
	"unclassified": 40, "road": 40, "residential": 30, "service": 15, "living_street": 7,
}

// speedOn returns metres a second, or 0 where a car may not go.
func speedOn(way *osm.Way) float64 {
	tag := way.Tags.Find
	speed := usualSpeeds[strings.TrimSuffix(tag("highway"), "_link")]
	access := cmp.Or(tag("motorcar"), tag("motor_vehicle"), tag("vehicle"), tag("access"))
	if speed == 0 || slices.Contains([]string{"no", "private", "agricultural", "forestry"}, access) {
		return 0
	}
	number, inMiles := strings.CutSuffix(tag("maxspeed"), "mph")
	if limit, err := strconv.ParseFloat(strings.TrimSpace(number), 64); err == nil && limit >= 1 && limit < 1000 {
		if speed = limit; inMiles {
			speed *= 1.609344
		}
	}
	return speed / 3.6
}

// directionsOn reports whether a car may go in the order of a way's nodes, and against it.
func directionsOn(way *osm.Way) (forward, backward bool) {
	switch tag := way.Tags.Find; tag("oneway") {
	case "yes", "true", "1":
		return true, false
	case "-1", "reverse":
		return false, true
	case "reversible":
		return false, false // it depends on the time of day
	case "":
		return true, tag("highway") != "motorway" && tag("junction") != "roundabout" && tag("junction") != "circular"
	}
	return true, true
}

// restrictionOf returns a relation's rule for cars, such as "no_left_turn", or "".
func restrictionOf(relation *osm.Relation) string {
	tag := relation.Tags.Find
	if !strings.HasPrefix(tag("type"), "restriction") || strings.Contains(tag("except"), "motorcar") {
		return ""
	}
	return cmp.Or(tag("restriction:motorcar"), tag("restriction"))
}
