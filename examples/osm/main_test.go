package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/osm"
)

func TestVillage(t *testing.T) {
	for _, c := range []struct{ args, output, fault string }{
		{"", "High Street East Road Chapel Row In all", ""}, // no left turn into Market Street
		{"-from 50.004,10.001 -to 50.002,10.003", "Chapel Row West Road High Street In all", ""},
		{"-from 50.001,10.002 -to 50.002,10.003", "Market Street High Street In all", ""},
		{"-from 50.001,10.002 -to 50.0025,10.004", "Market Street Mill Lane East Road In all", ""}, // not by way of High Street
		{"-from 50,10.0005 -to 50.0001,10.0015 village.osm", "Mill Lane In all", ""},
		{"-from 50,10 -to 50,10", "In all", ""},
		{"village.osm", "", "give -from"},
		{"-from 91,0", "", "latitude"},
		{"-to north", "", "lat,lon"},
		{"-from 1,1 -to 2,2 main.go", "", "main.go"},
		{"-from 1,1 -to 2,2 go.mod", "", "no roads"},
	} {
		var out strings.Builder
		err := run(strings.Fields(c.args), &out)
		streets := strings.Join(strings.Fields(regexp.MustCompile(`\d.*`).ReplaceAllString(out.String(), "")), " ")
		if streets != c.output || (err == nil) != (c.fault == "") || err != nil && !strings.Contains(err.Error(), c.fault) {
			t.Errorf("osm %s = %q, %v; want %q, %q", c.args, streets, err, c.output, c.fault)
		}
	}
}

func TestGeoJSON(t *testing.T) {
	var out bytes.Buffer
	var route struct {
		Features []struct {
			Geometry   struct{ Coordinates [][2]float64 }
			Properties struct{ Name string }
		}
	}
	if err := cmp.Or(run([]string{"-geojson"}, &out), json.Unmarshal(out.Bytes(), &route)); err != nil {
		t.Fatal(err)
	}
	if first := route.Features[0]; len(route.Features) != 3 || first.Properties.Name != "High Street" || math.Abs(first.Geometry.Coordinates[0][0]-10.0005) > 1e-9 {
		t.Errorf("got %s", &out)
	}
}

func TestPBF(t *testing.T) {
	data, err := openExtract("testdata/village.osm.pbf")
	if err != nil && strings.Contains(err.Error(), "CGO_ENABLED=0") {
		t.Skip(err)
	}
	if err != nil || len(data.roads) != 8 || len(data.restrictions) != 2 {
		t.Errorf("%v, %v", data, err)
	}
}

// A move is a step of the independent search, which works on the raw ways.
type move struct {
	way      *osm.Way
	from, to osm.NodeID
}

// quickest returns the time from the end of one move to the end of every other.
// It knows only restrictions at a node.
func quickest(data *extract, first move) map[move]float64 {
	leaving := map[osm.NodeID][]move{}
	for _, way := range data.roads {
		forward, backward := directionsOn(way)
		for i, node := range way.Nodes[1:] {
			if a, b := way.Nodes[i].ID, node.ID; forward {
				leaving[a] = append(leaving[a], move{way, a, b})
			}
			if a, b := way.Nodes[i].ID, node.ID; backward {
				leaving[b] = append(leaving[b], move{way, b, a})
			}
		}
	}
	forbidden := func(a, b move) bool {
		return b.to == a.from && slices.ContainsFunc(leaving[a.to], func(other move) bool { return other.to != a.from }) ||
			slices.ContainsFunc(data.restrictions, func(r *osm.Relation) bool {
				is := func(role string, ref int64) bool {
					return slices.ContainsFunc(r.Members, func(m osm.Member) bool { return m.Ref == ref && m.Role == role })
				}
				return is("via", int64(a.to)) && is("from", int64(a.way.ID)) && is("to", int64(b.way.ID)) != strings.HasPrefix(restrictionOf(r), "only_")
			})
	}
	times := map[move]float64{first: 0}
	for queue := []move{first}; len(queue) > 0; {
		i := slices.Index(queue, slices.MinFunc(queue, func(a, b move) int { return cmp.Compare(times[a], times[b]) }))
		a := queue[i]
		queue = slices.Delete(queue, i, i+1)
		for _, b := range leaving[a.to] {
			if _, seen := times[b]; !seen && !forbidden(a, b) {
				times[b], queue = times[a]+earth.Estimate(data.positions[b.from], data.positions[b.to])/speedOn(b.way), append(queue, b)
			}
		}
	}
	return times
}

func TestBayreuthAgainstAnIndependentSearch(t *testing.T) {
	if os.Getenv("ASTAR_DATA") == "" {
		t.Skip("set ASTAR_DATA to check the published data")
	}
	data, err := openExtract(filepath.Join(os.Getenv("ASTAR_DATA"), "roads/north-bayreuth.osm.gz"))
	if err != nil {
		t.Fatal(err)
	}
	r, err := newRouter(data)
	if err != nil || !r.network.Prepared() {
		t.Fatal(err)
	}
	random, free, restricted := rand.New(rand.NewPCG(1, 1)), *data, 0
	free.restrictions = nil
	moveOf := func(i int) move { return move{r.segments[i].way, r.segments[i].from, r.segments[i].to} }
	for range 20 {
		start := spot{random.IntN(len(r.segments)), random.Float64()}
		times, freeTimes := quickest(data, moveOf(start.segment)), quickest(&free, moveOf(start.segment))
		for range 50 {
			goal := spot{(start.segment + 1 + random.IntN(len(r.segments)-1)) % len(r.segments), random.Float64()}
			want, reachable := times[moveOf(goal.segment)]
			if want > freeTimes[moveOf(goal.segment)] {
				restricted++
			}
			want += (1-start.share)*r.segments[start.segment].seconds - (1-goal.share)*r.segments[goal.segment].seconds
			legs, err := r.route([]spot{start}, []spot{goal})
			for _, l := range legs {
				want -= l.seconds
			}
			if reachable != (err == nil) || reachable && math.Abs(want) > 1e-6 {
				t.Fatalf("%v to %v: %v, and off by %v s", start, goal, err, want)
			}
		}
	}
	if t.Logf("restrictions lengthen %d of 1,000 routes", restricted); restricted == 0 {
		t.Error("no route met a restriction")
	}
}
