// Osm finds the quickest drive between two positions on an OpenStreetMap extract,
// and prints the streets and the travel time, or GeoJSON. It respects one-way
// streets and turn restrictions. With no arguments it crosses a built-in village.
//
//	go run -C examples/osm . [-geojson] [-from lat,lon -to lat,lon] [/path/to/extract.osm[.gz|.pbf]]
package main

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"
)

//go:embed village.osm
var village string

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "osm:", err)
		os.Exit(1)
	}
}

func run(args []string, out io.Writer) error {
	var from, to *position
	flags := flag.NewFlagSet("osm [flags] [extract.osm | .osm.gz | .osm.pbf]", flag.ContinueOnError)
	flags.Func("from", "the start, as `lat,lon`", positionFlag(&from))
	flags.Func("to", "the goal, as `lat,lon`", positionFlag(&to))
	asJSON := flags.Bool("geojson", false, "print the route as GeoJSON")
	if err := flags.Parse(args); err != nil {
		return err
	}
	var data *extract
	var err error
	switch {
	case flags.NArg() == 0:
		from, to = cmp.Or(from, &position{50.002, 10.0005}), cmp.Or(to, &position{50.004, 10.001})
		data, err = readExtract(strings.NewReader(village), "village.osm")
	case flags.NArg() > 1:
		err = errors.New("name one extract, after the flags")
	case from == nil || to == nil:
		err = errors.New("give -from and -to")
	default:
		data, err = openExtract(flags.Arg(0))
	}
	if err != nil {
		return err
	}
	r, err := newRouter(data)
	if err != nil {
		return err
	}
	legs, err := r.route(r.snap(*from), r.snap(*to))
	if err != nil {
		return fmt.Errorf("from %v to %v: %w", *from, *to, err)
	}
	if *asJSON {
		return writeGeoJSON(out, legs)
	}
	return writeStreets(out, legs)
}

func positionFlag(p **position) func(string) error {
	return func(text string) error {
		*p = new(position)
		if _, err := fmt.Sscanf(strings.ReplaceAll(text, " ", "")+"\n", "%f,%f\n", &(*p).lat, &(*p).lon); err != nil {
			return errors.New("want lat,lon in degrees")
		} else if math.IsNaN(earth.Estimate(**p, **p)) {
			return errors.New("the latitude must be within ±90°, and the longitude finite")
		}
		return nil
	}
}

func duration(seconds float64) time.Duration { return time.Duration(math.Round(seconds)) * time.Second }

func writeStreets(out io.Writer, legs []leg) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	var total leg
	for _, l := range legs {
		fmt.Fprintf(table, "%s\t%.0f m\t%v\n", l.street, l.metres, duration(l.seconds))
		total.metres, total.seconds = total.metres+l.metres, total.seconds+l.seconds
	}
	fmt.Fprintf(table, "In all\t%.0f m\t%v\n", total.metres, duration(total.seconds))
	return table.Flush()
}

// writeGeoJSON writes a line for each street.
func writeGeoJSON(out io.Writer, legs []leg) error {
	collection := geojson.NewFeatureCollection()
	for _, l := range legs {
		var line orb.LineString
		for _, p := range l.line {
			line = append(line, orb.Point{p.lon, p.lat})
		}
		feature := geojson.NewFeature(line)
		feature.Properties = geojson.Properties{"name": l.street, "metres": math.Round(l.metres), "seconds": math.Round(l.seconds)}
		collection.Append(feature)
	}
	return json.NewEncoder(out).Encode(collection)
}
