package main

import (
	"io"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

const cleanStops = "name,lat,lon\nDepot,50.002,10.0005\nChapel,50.004,10.001\n"

func tableOf(t *testing.T, stops string, args ...string) (string, error) {
	var out strings.Builder
	err := run(t.Context(), append([]string{"-stops", writeFile(t, "stops.csv", stops)}, args...), &out, io.Discard)
	return out.String(), err
}

func TestStopsAsASpreadsheetSavesThem(t *testing.T) {
	want, err := tableOf(t, cleanStops)
	if err != nil || !strings.HasPrefix(want, "from,to,minutes,kilometres\nDepot,Depot,0.00,0.000\nDepot,Chapel,") {
		t.Fatalf("got %q, %v", want, err)
	}
	for _, stops := range []string{
		"\ufeff" + strings.ReplaceAll(cleanStops, "\n", "\r\n"),
		"\xff\xfe" + strings.Join(strings.Split(strings.ReplaceAll(cleanStops, ",", "\t"), ""), "\x00") + "\x00",
		strings.ReplaceAll(cleanStops, "\n", "\r"),
		"sep=;\nNAME;Latitude;Longitude\nDepot;50,002;10,0005\n;;\n\nChapel;50.004;10.001",
		"Monday's round\n\nID, Lng, Lat , Name,\n1, 10.0005, 50.002, \"Depot\",\n \n2,\"10,001\",50.004,Chapel\n",
	} {
		if got, err := tableOf(t, stops); err != nil || got != want {
			t.Errorf("%q: got %q, %v", stops, got, err)
		}
	}
}

func TestANameStaysText(t *testing.T) {
	for name, want := range map[string]string{"=1+1": "'=1+1", " @A1": "'@A1", "-2": "'-2", "+2": "'+2", "a;=1": "a;'=1", `"a, ""b"""`: `"a, ""b"""`} {
		got, err := tableOf(t, "name,lat,lon\n"+name+",50,10\n")
		if err != nil || !strings.Contains(got, "\n"+want+","+want+",0.00") {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestABadStopIsReportedWithItsLine(t *testing.T) {
	for stops, want := range map[string]string{
		cleanStops + "\nMill,north,10":    `line 5: "Mill" is at "north"`,
		cleanStops + "Mill,91,10":         "line 4",
		cleanStops + "Mill,50":            "line 4: it has 2 fields",
		cleanStops + "Mill,50,002,10,001": "line 4: it has 5 fields",
		cleanStops + ",50,10":             "line 4: the stop has no name",
		cleanStops + "\"Mill,50,10":       "line 4",
		cleanStops + "Mill,10,50":         `line 4: "Mill": 10,50 is too far`,
		"Depot,50,10":                     "no line is a header",
		"name,lat,lon":                    "no stops",
	} {
		got, err := tableOf(t, stops)
		if got != "" || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %q, %v; want %q", stops, got, err, want)
		}
	}
}

// checkTable compares each drive with a search of its own.
func checkTable(t *testing.T, r *router, count int) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 1))
	var stops []stop
	for range count {
		s := r.stretches[random.IntN(len(r.stretches))]
		stops = append(stops, stop{at: s.a.toward(s.b, min(1.3*random.Float64(), 1))})
	}
	places, err := r.snapStops(stops, math.Inf(1))
	if err != nil {
		t.Fatal(err)
	}
	for _, avoidTolls := range []bool{false, true} {
		drives, err := r.table(t.Context(), places, terms{avoidTolls: avoidTolls})
		if err != nil {
			t.Fatal(err)
		}
		for i, from := range places {
			for j, to := range places {
				got := drives[i][j]
				if i == j && got == (drive{}) {
					continue
				}
				routes, err := r.routes(t.Context(), request{avoidTolls: avoidTolls}, from.spots, to.spots)
				if (err != nil) != math.IsInf(got.cost, 1) {
					t.Fatalf("%v to %v: got %+v, but a search gives %v", stops[i].at, stops[j].at, got, err)
				}
				if err != nil {
					continue
				}
				if metres, seconds := routes[0].total(); math.Abs(got.metres-metres) > 1e-3 || math.Abs(got.seconds-seconds) > 1e-3 {
					t.Fatalf("%v to %v: got %+v, want %v m and %v s", stops[i].at, stops[j].at, got, metres, seconds)
				}
			}
		}
	}
}

func TestATableAgreesWithSingleRoutes(t *testing.T) {
	for _, w := range []town{{}, {short: street + "toll=yes", noLong: true}, {short: street + "access=private", noLong: true}, {short: street + "oneway=yes"}} {
		data, err := readExtract(strings.NewReader(w.xml()), "")
		if err != nil {
			t.Fatal(err)
		}
		checkTable(t, mustRouter(t, data), 20)
	}
}

func TestBayreuthTable(t *testing.T) { checkTable(t, mustRouter(t, bayreuth(t)), 40) }
