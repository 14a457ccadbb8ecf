package main

import (
	"encoding/json"
	"io"
	"math"
	"regexp"
	"strings"
	"testing"
)

var figures = regexp.MustCompile(`\d.*`)

// streetsOf runs the program, and returns what it prints without the figures.
func streetsOf(t *testing.T, args ...string) (string, error) {
	var out strings.Builder
	err := run(t.Context(), args, &out, io.Discard)
	words := strings.Fields(figures.ReplaceAllString(out.String(), ""))
	return strings.Join(words, " "), err
}

func TestVillage(t *testing.T) {
	for _, c := range []struct{ args, want string }{
		{"", "High Street East Road Chapel Row In all"}, // no left turn into Market Street
		{"-from 50.004,10.001 -to 50.002,10.003", "Chapel Row West Road High Street In all"},
		{"-from 50.001,10.002 -to 50.002,10.003", "Market Street High Street In all"},
		{"-from 50.001,10.002 -to 50.0015,10.004", "Market Street Mill Lane East Road In all"}, // not by way of High Street
		{"-from 50,10.0005 -to 50.0001,10.0015 village.osm", "Mill Lane In all"},
		{"-from 50,10 -to 50,10", "In all"},
		{"-from 50.002,10.0005 -to 50.004,10.001 testdata/village.osm.pbf", "High Street East Road Chapel Row In all"},
		{"-from 49.98,10.0005 -to 50,10.0015 -max-snap 3000", "Mill Lane In all"},
	} {
		got, err := streetsOf(t, strings.Fields(c.args)...)
		if err != nil || got != c.want {
			t.Errorf("osm %s = %q, %v; want %q", c.args, got, err, c.want)
		}
	}
}

func TestFaults(t *testing.T) {
	for _, c := range []struct{ args, want string }{
		{"village.osm", "give -from"},
		{"village.osm village.osm", "one extract"},
		{"-from 91,0", "latitude"},
		{"-from NaN,0", "latitude"},
		{"-to north", "lat,lon"},
		{"-alternatives -1", "-alternatives"},
		{"-max-snap NaN", "-max-snap"},
		{"-from 1,1 -to 2,2 main.go", "main.go"},
		{"-from 1,1 -to 2,2 go.mod", "not OpenStreetMap XML"},
		{"-from 49.98,10.001", "about 2224 m away"},
		{"-to 10,50", "about 5763 km away"},
		{"-to 90,0", "km away"},
	} {
		_, err := streetsOf(t, strings.Fields(c.args)...)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("osm %s: %v; want %q", c.args, err, c.want)
		}
	}
}

func TestAMovedEndIsReported(t *testing.T) {
	var notes strings.Builder
	err := run(t.Context(), []string{"-from", "49.999,10.001"}, io.Discard, &notes)
	if err != nil || !strings.Contains(notes.String(), "start was moved 111 m") {
		t.Errorf("got %q, %v", &notes, err)
	}
}

func TestGeoJSON(t *testing.T) {
	var out strings.Builder
	err := run(t.Context(), []string{"-geojson"}, &out, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	var collection struct {
		Features []struct {
			Geometry   struct{ Coordinates [][2]float64 }
			Properties struct{ Name string }
		}
	}
	err = json.Unmarshal([]byte(out.String()), &collection)
	if err != nil || len(collection.Features) != 3 {
		t.Fatalf("got %s, %v", &out, err)
	}
	first := collection.Features[0]
	lon := first.Geometry.Coordinates[0][0]
	if first.Properties.Name != "High Street" || math.Abs(lon-10.0005) > 1e-9 {
		t.Errorf("got %s", &out)
	}
}
