// Osm finds the quickest drive between two positions on an OpenStreetMap extract,
// and prints the streets and the travel time, or GeoJSON. It respects access tags,
// barriers, one-way streets and turn restrictions, and takes car ferries. With no
// arguments it crosses a built-in village.
//
//	go run -C examples/osm . [flags] [-from lat,lon -to lat,lon] [/path/to/extract.osm[.gz|.bz2|.pbf]]
//	go run -C examples/osm . [flags] -stops /path/to/stops.csv [/path/to/extract.osm]
//
// With -stops, it writes the minutes and kilometres between every two as CSV.
// The other flags are -alternatives N, -avoid-tolls, -geojson and -max-snap metres.
//
// To see how it uses the library, begin with router.go, search.go and table.go.
package main

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
)

//go:embed village.osm
var village string

// defaultMaxGap, in metres, allows for a position in a wood or at the edge of an extract.
const defaultMaxGap = 2000

func main() {
	err := run(context.Background(), os.Args[1:], os.Stdout, os.Stderr)
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "osm:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out, notes io.Writer) error {
	opts, err := parseOptions(args, notes)
	if err != nil {
		return err
	}
	var stops []stop
	if opts.stops != "" { // before the extract, which is slow to read
		stops, err = openStops(opts.stops)
		if err != nil {
			return fmt.Errorf("%s: %w", opts.stops, err)
		}
	}
	var data *extract
	if opts.file == "" {
		data, err = readExtract(strings.NewReader(village), "village.osm")
	} else {
		data, err = openExtract(opts.file)
	}
	if err != nil {
		return err
	}
	r, err := newRouter(ctx, data)
	if err != nil {
		return err
	}
	if stops != nil {
		return r.tabulate(ctx, opts, stops, out, notes)
	}
	p, err := r.plan(ctx, opts.request)
	if err != nil {
		return err
	}
	writeGap(notes, "start", p.start)
	writeGap(notes, "goal", p.goal)
	if opts.geoJSON {
		return writeGeoJSON(out, p.routes)
	}
	return writeStreets(out, p.routes)
}

func (r *router) tabulate(ctx context.Context, opts options, stops []stop, out, notes io.Writer) error {
	places, err := r.snapStops(stops, opts.maxGap)
	if err != nil {
		return fmt.Errorf("%s: %w", opts.stops, err)
	}
	for i, s := range stops {
		writeGap(notes, fmt.Sprintf("stop on line %d", s.line), places[i])
	}
	drives, err := r.table(ctx, places, terms{avoidTolls: opts.avoidTolls})
	if err != nil {
		return err
	}
	return writeTable(out, stops, drives)
}

type options struct {
	request
	file    string // "" for the village
	stops   string // the name of a file, or ""
	geoJSON bool
}

func parseOptions(args []string, usage io.Writer) (options, error) {
	var opts options
	// These two are in the village.
	opts.from = position{50.002, 10.0005}
	opts.to = position{50.004, 10.001}

	flags := flag.NewFlagSet("osm [flags] [extract.osm | .osm.gz | .osm.bz2 | .osm.pbf]", flag.ContinueOnError)
	flags.SetOutput(usage)
	flags.Func("from", "the start, as `lat,lon`", positionFlag(&opts.from))
	flags.Func("to", "the goal, as `lat,lon`", positionFlag(&opts.to))
	flags.IntVar(&opts.alternatives, "alternatives", 0, "offer up to `N` routes besides the quickest")
	flags.BoolVar(&opts.avoidTolls, "avoid-tolls", false, "use no toll road or toll booth")
	flags.Float64Var(&opts.maxGap, "max-snap", defaultMaxGap, "refuse a position more than so many `metres` from a road")
	flags.BoolVar(&opts.geoJSON, "geojson", false, "print the routes as GeoJSON")
	flags.StringVar(&opts.stops, "stops", "", "write the table of drives between the stops in this CSV `file`")
	err := flags.Parse(args)
	if err != nil {
		return options{}, err
	}
	opts.file = flags.Arg(0)

	given := map[string]bool{}
	flags.Visit(func(f *flag.Flag) { given[f.Name] = true })
	hasEnds := given["from"] && given["to"]
	switch {
	case flags.NArg() > 1:
		return options{}, errors.New("name one extract, after the flags")
	case opts.stops != "" && (given["from"] || given["to"] || given["alternatives"] || given["geojson"]):
		return options{}, errors.New("-stops does not go with -from, -to, -alternatives or -geojson")
	case flags.NArg() == 1 && !hasEnds && opts.stops == "":
		return options{}, errors.New("give -from and -to, or -stops")
	case opts.alternatives < 0:
		return options{}, errors.New("-alternatives must be 0 or more")
	case !(opts.maxGap > 0): // NaN too
		return options{}, errors.New("-max-snap must be more than 0")
	}
	return opts, nil
}

func positionFlag(p *position) func(string) error {
	return func(text string) error {
		parsed, err := parsePosition(text)
		*p = parsed
		return err
	}
}
