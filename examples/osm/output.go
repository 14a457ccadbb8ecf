package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"regexp"
	"text/tabwriter"
	"time"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"
)

func duration(seconds float64) time.Duration {
	return time.Duration(math.Round(seconds)) * time.Second
}

func distance(metres float64) string {
	if metres < 10_000 {
		return fmt.Sprintf("%.0f m", metres)
	}
	return fmt.Sprintf("%.0f km", metres/1000)
}

// writeGap says so if a drive begins or ends some way from where it was asked to.
func writeGap(out io.Writer, end string, p place) {
	const worthSaying = 50 // metres
	if p.gap > worthSaying {
		fmt.Fprintf(out, "osm: the %s was moved %s, to the nearest usable road\n", end, distance(p.gap))
	}
}

// writeStreets writes a table for each route.
func writeStreets(out io.Writer, routes []route) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for i, legs := range routes {
		if i > 0 {
			fmt.Fprintf(table, "\nAlternative %d\n", i)
		}
		for _, l := range legs {
			fmt.Fprintf(table, "%s\t%.0f m\t%v\n", l.street, l.metres, duration(l.seconds))
		}
		metres, seconds := legs.total()
		fmt.Fprintf(table, "In all\t%.0f m\t%v\n", metres, duration(seconds))
	}
	return table.Flush()
}

// writeGeoJSON writes a line for each street, with the number of its route from 0.
func writeGeoJSON(out io.Writer, routes []route) error {
	collection := geojson.NewFeatureCollection()
	for i, legs := range routes {
		for _, l := range legs {
			var line orb.LineString
			for _, p := range l.line {
				line = append(line, orb.Point{p.lon, p.lat})
			}
			feature := geojson.NewFeature(line)
			feature.Properties = geojson.Properties{
				"route":   i,
				"name":    l.street,
				"metres":  math.Round(l.metres),
				"seconds": math.Round(l.seconds),
			}
			collection.Append(feature)
		}
	}
	return json.NewEncoder(out).Encode(collection)
}

// writeTable writes CSV with a row for each drive. Its figures are blank if there is no route.
func writeTable(out io.Writer, stops []stop, drives [][]drive) error {
	rows := [][]string{{"from", "to", "minutes", "kilometres"}}
	for i, from := range stops {
		for j, to := range stops {
			var minutes, kilometres string
			if d := drives[i][j]; !math.IsInf(d.cost, 1) {
				minutes = fmt.Sprintf("%.2f", d.seconds/60)
				kilometres = fmt.Sprintf("%.3f", d.metres/1000)
			}
			rows = append(rows, []string{asText(from.name), asText(to.name), minutes, kilometres})
		}
	}
	return csv.NewWriter(out).WriteAll(rows)
}

// formula matches where one would begin, even in a spreadsheet that parts fields by semicolons or tabs.
var formula = regexp.MustCompile(`(^|[;\t\n])( *[-=+@])`)

// asText keeps a spreadsheet from taking a name for a formula.
func asText(name string) string { return formula.ReplaceAllString(name, "$1'$2") }
