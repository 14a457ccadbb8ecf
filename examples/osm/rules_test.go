package main

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A town is a map in which West leads to East by Short, or by the detour Long.
// Tags are written as "key=value key=value".
//
//	       6 ---Long--- 7
//	       |            |
//	1 West 2 - Short 3 - 4 East 5
type town struct {
	short    string // the tags of Short, if not those of a plain street
	mark     string // the attributes of Short
	node     string // the tags of the node in the middle of Short
	rule     string // the tags of a relation from West at node 2
	onto     int    // the way that the relation leads to, if not Short
	noLong   bool
	more     string // further XML
	from, to string // if not on West and East
	flags    string
}

const (
	street  = "highway=residential "
	ferry   = "route=ferry "
	byShort = "West Short East In all"
	byLong  = "West Long East In all"
)

func tagsXML(tags string) string {
	var out strings.Builder
	for _, tag := range strings.Fields(tags) {
		key, value, _ := strings.Cut(tag, "=")
		fmt.Fprintf(&out, `<tag k=%q v=%q/>`, key, value)
	}
	return out.String()
}

func wayXML(id int, attributes, tags string, nodes ...int) string {
	var refs strings.Builder
	for _, node := range nodes {
		fmt.Fprintf(&refs, `<nd ref="%d"/>`, node)
	}
	return fmt.Sprintf(`<way id="%d" %s>%s%s</way>`, id, attributes, &refs, tagsXML(tags))
}

func (w town) xml() string {
	text := `<osm>
		<node id="1" lat="50" lon="10.000"/>
		<node id="2" lat="50" lon="10.002"/>
		<node id="3" lat="50" lon="10.007">` + tagsXML(w.node) + `</node>
		<node id="4" lat="50" lon="10.012"/>
		<node id="5" lat="50" lon="10.014"/>
		<node id="6" lat="50.0005" lon="10.002"/>
		<node id="7" lat="50.0005" lon="10.012"/>`
	text += wayXML(1, "", street+"name=West", 1, 2)
	text += wayXML(2, w.mark, cmp.Or(w.short, street)+" name=Short", 2, 3, 4)
	text += wayXML(3, "", street+"name=East", 4, 5)
	if !w.noLong {
		text += wayXML(4, "", street+"name=Long", 2, 6, 7, 4)
	}
	text += fmt.Sprintf(`<relation id="1">
		<member type="way" ref="1" role="from"/>
		<member type="node" ref="2" role="via"/>
		<member type="way" ref="%d" role="to"/>
		%s</relation>`, cmp.Or(w.onto, 2), tagsXML(w.rule))
	return text + w.more + "</osm>"
}

func (w town) drive(t *testing.T) (string, error) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "town.osm")
	err := os.WriteFile(file, []byte(w.xml()), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	args := strings.Fields(w.flags)
	args = append(args, "-from", cmp.Or(w.from, "50,10.001"))
	args = append(args, "-to", cmp.Or(w.to, "50,10.013"))
	return streetsOf(t, append(args, file)...)
}

func expect(t *testing.T, want string, towns ...town) {
	t.Helper()
	for _, w := range towns {
		got, err := w.drive(t)
		if err != nil || got != want {
			t.Errorf("%+v: got %q, %v; want %q", w, got, err, want)
		}
	}
}

func expectFault(t *testing.T, want string, towns ...town) {
	t.Helper()
	for _, w := range towns {
		got, err := w.drive(t)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %q, %v; want the error %q", w, got, err, want)
		}
	}
}

func TestBarriers(t *testing.T) {
	expect(t, byLong,
		town{node: "barrier=bollard"},
		town{node: "barrier=cycle_barrier"},
		town{node: "barrier=yes"},
		town{node: "barrier=gate access=no"},
		town{node: "barrier=gate locked=yes"},
		town{node: "barrier=gate access=destination"},
		town{node: "barrier=lift_gate motor_vehicle=private"},
		town{node: "barrier=kerb kerb=raised"},
		town{node: "access=no"},
		town{node: "motor_vehicle=no"},
		town{node: "barrier=bollard bollard=rising access=no"},
	)
	expect(t, byShort,
		town{},
		town{node: "barrier=gate"},
		town{node: "barrier=cattle_grid"},
		town{node: "barrier=bollard bollard=rising"},
		town{node: "highway=crossing kerb=raised foot=no"},
		town{node: "barrier=bollard motorcar=yes"},
		town{node: "barrier=gate access=no motor_vehicle=yes"},
	)
	// Each side of a bollard can be reached from its own end.
	expect(t, "West Short In all", town{node: "barrier=bollard", to: "50,10.006"})
	expect(t, "West Long Short In all", town{node: "barrier=bollard", to: "50,10.008"})
}

func TestAccess(t *testing.T) {
	expect(t, byLong,
		town{short: street + "access=emergency"},
		town{short: street + "access=psv"},
		town{short: street + "access=delivery"},
		town{short: street + "vehicle=agricultural;forestry"},
		town{short: street + "access=yes motorcar=no"},
		town{short: "highway=service service=emergency_access maxspeed=50"},
		town{short: "highway=track access=yes maxspeed=50"},
		town{short: "highway=footway"},
		town{short: street + "smoothness=impassable motorcar=yes"},
		town{short: street + "impassable=yes"},
		town{short: street + "status=impassable"},
		town{short: street + "area=yes"},
		town{short: street + "construction=yes"},
	)
	expect(t, byShort,
		town{short: street + "access=no motor_vehicle=yes"},
		town{short: street + "access=psv;permissive"},
		town{short: street + "access=unknown"},
		town{short: street + "hgv=no"},
		town{short: street + "smoothness=bad area=no construction=minor"},
		town{short: "highway=cycleway motor_vehicle=yes maxspeed=50"},
		town{short: "highway=track motorcar=yes maxspeed=50"},
	)
}

func TestDestination(t *testing.T) {
	for _, tag := range []string{"access=destination", "motor_vehicle=customers", "access=private", "access=delivery"} {
		short := street + tag
		expect(t, byLong, town{short: short})
		expect(t, "West Short In all", town{short: short, to: "50,10.011"})
		expect(t, "Short East In all", town{short: short, from: "50,10.003"})
		expect(t, "Short In all", town{short: short, from: "50,10.003", to: "50,10.011"})
		expect(t, byShort, town{short: short, noLong: true}) // East has no other way in
	}
}

func TestDirections(t *testing.T) {
	expect(t, byLong,
		town{short: street + "motor_vehicle:forward=no"},
		town{short: street + "access:forward=destination"},
		town{short: street + "oneway=-1"},
		town{short: street + "oneway:motor_vehicle=-1"},
		town{short: street + "oneway=reversible"},
	)
	expect(t, byShort,
		town{short: street + "motor_vehicle:backward=no"},
		town{short: street + "vehicle=no vehicle:forward=yes"},
		town{short: street + "vehicle:forward=no motorcar=yes"},
		town{short: street + "oneway=-1 oneway:motorcar=no"},
		town{short: street + "oneway=yes", noLong: true},
	)
	expect(t, "East Long West In all", town{short: "highway=motorway", from: "50,10.013", to: "50,10.001"})
	for _, kind := range []string{"track", "pedestrian"} {
		short := "highway=" + kind + " motor_vehicle:forward=yes maxspeed=50"
		expect(t, byShort, town{short: short})
		expect(t, "East Long West In all", town{short: short, from: "50,10.013", to: "50,10.001"})
	}
}

func TestSpeeds(t *testing.T) {
	expect(t, byLong,
		town{short: street + "maxspeed:forward=5"},
		town{short: street + "maxspeed=walk"},
		town{short: street + "maxspeed=DE:living_street"},
		town{short: street + "maxspeed=DE:zone20"},
		town{short: street + "maxspeed=50 maxspeed:motorcar=10"},
	)
	expect(t, byShort,
		town{short: street + "maxspeed:backward=5"},
		town{short: street + "maxspeed=20mph"},
		town{short: street + "maxspeed=none"},
		town{short: street + "maxspeed=NaN"},
	)
}

func TestLimitsAndTheirUnits(t *testing.T) {
	for value, want := range map[string]float64{
		"30": 30, "30 kph": 30, "30km/h": 30, "30 KMH": 30, "10 knots": 18.52, "10 mph": 16.09344,
		"none": 140, "500": 150, "5000": 150, "100 mph": 150,
		"signals": 0, "0": 0, "-30": 0, "30 furlongs": 0, "": 0,
	} {
		if got := parseLimit(value); math.Abs(got-want) > 1e-9 {
			t.Errorf("parseLimit(%q) = %v, want %v", value, got, want)
		}
	}
}

func TestDeleted(t *testing.T) {
	expect(t, byLong, town{mark: `action="delete"`}, town{mark: `visible="false"`})
	expect(t, byShort,
		town{mark: `action="modify" visible="true"`},
		town{more: `<node id="3" action="delete" lat="50" lon="10.007"><tag k="barrier" v="bollard"/></node>`},
	)
}

func TestFerries(t *testing.T) {
	expect(t, byShort,
		town{short: ferry, noLong: true},
		town{short: ferry + "motorcar=yes foot=yes", noLong: true},
		town{short: ferry + "motor_vehicle=yes duration=00:01"},
		town{short: ferry + "bicycle=no duration=00:01"},
		town{short: ferry + "maxspeed=30knots"},
	)
	expect(t, byLong,
		town{short: ferry + "motorcar=yes duration=00:30"},
		town{short: ferry + "motorcar=no duration=00:01"},
		town{short: ferry + "foot=yes duration=00:01"},
	)
	for text, minutes := range map[string]float64{"90": 90, "1:30": 90, "01:30:00": 90, "PT1H30M": 90, "P1DT2H": 26 * 60, "P2D": 48 * 60, "soon": 0} {
		got := parseDuration(text)
		if got.Minutes() != minutes {
			t.Errorf("parseDuration(%q) = %v", text, got)
		}
	}
}

func TestRestrictions(t *testing.T) {
	const ban = "type=restriction restriction=no_straight_on "
	const only = "type=restriction restriction=only_left_turn"
	expect(t, byLong,
		town{rule: ban},
		town{rule: ban + "except=bicycle;psv"},
		town{rule: "type=restriction:motorcar restriction=no_straight_on"},
		town{rule: "type=restriction restriction:motor_vehicle=no_straight_on"},
		town{rule: only, onto: 4},
	)
	expect(t, byShort,
		town{rule: "type=restriction restriction=no_right_turn_on_red"},
		town{rule: ban + "except=motor_vehicle"},
		town{rule: ban + "except=psv;motorcar"},
		town{rule: "type=restriction:hgv restriction=no_straight_on"},
		town{rule: "type=restriction restriction:hgv=no_straight_on"},
		town{rule: only, onto: 99}, // not in the extract
		town{rule: only, onto: 3},  // not at the junction
	)
}

// Side meets Short in its middle, where Short is not split.
func TestARestrictionThatCouldMeanTwoTurnsIsIgnored(t *testing.T) {
	side := `<node id="8" lat="49.999" lon="10.007"/>` + wayXML(5, "", street+"name=Side", 8, 3)
	relation := func(rule string, from, onto int) string {
		return side + fmt.Sprintf(`<relation id="2">
			<member type="way" ref="%d" role="from"/><member type="node" ref="3" role="via"/><member type="way" ref="%d" role="to"/>
			%s</relation>`, from, onto, tagsXML("type=restriction restriction="+rule))
	}
	const onSide = "49.9995,10.007"
	expect(t, "Side Short East In all", town{more: relation("no_left_turn", 5, 2), from: onSide})
	expect(t, "West Short Side In all", town{more: relation("no_left_turn", 2, 5), to: onSide})
	expect(t, byShort, town{more: relation("only_left_turn", 2, 5)})
	// On a one-way street it can mean only one.
	expect(t, byLong, town{short: street + "oneway=yes", more: relation("only_right_turn", 2, 5)})
}

func TestOnlyUTurn(t *testing.T) {
	data, err := readExtract(strings.NewReader(town{rule: "type=restriction restriction=only_u_turn", onto: 1}.xml()), "")
	if err != nil {
		t.Fatal(err)
	}
	m := newRoadMap(data)
	turns := m.turnsFrom(state{segment: 0}) // along West, to the junction
	if len(turns) != 1 || m.segments[turns[0].to.segment].to != 1 {
		t.Errorf("got %+v", turns)
	}
}

func TestSnapsToTheMainNetwork(t *testing.T) {
	const nodes = `<node id="8" lat="49.9997" lon="10.0005"/><node id="9" lat="49.9997" lon="10.0015"/>`
	const nearby = "49.9997,10.001"
	yard := nodes + wayXML(5, "", "highway=service name=Yard", 8, 9)
	exit := nodes + wayXML(5, "", street+"oneway=yes name=Exit", 1, 8, 9)
	expect(t, byShort, town{more: yard, from: nearby})
	expect(t, "East Short West In all", town{more: yard, from: "50,10.013", to: nearby})

	// A road that only leads away will do for a goal, but not for a start.
	expect(t, "West Exit In all", town{more: exit, to: nearby})
	expect(t, byShort, town{more: exit, from: nearby})
}

func TestANodeOffTheEarthIsRefused(t *testing.T) {
	expectFault(t, "node 8", town{more: `<node id="8" lat="NaN" lon="0"/>`})
}

func TestAcrossTheDateLine(t *testing.T) {
	text := `<osm><node id="1" lat="0" lon="179.99"/><node id="2" lat="0" lon="-179.99"/>`
	text += wayXML(1, "", street, 1, 2) + "</osm>"
	data, err := readExtract(strings.NewReader(text), "")
	if err != nil {
		t.Fatal(err)
	}
	req := request{from: position{0, 179.995}, to: position{0, -179.995}, maxGap: 1}
	p, err := mustRouter(t, data).plan(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	metres, _ := p.routes[0].total()
	if math.Abs(metres-1112) > 1 {
		t.Errorf("got %v m", metres)
	}
}

func TestTolls(t *testing.T) {
	const avoid = "-avoid-tolls"
	expect(t, byLong,
		town{flags: avoid, short: street + "toll=yes"},
		town{flags: avoid, short: street + "toll:motorcar=yes"},
		town{flags: avoid, node: "barrier=toll_booth"},
		town{flags: avoid + " -alternatives 2", short: street + "toll=yes"},
	)
	expect(t, byShort,
		town{short: street + "toll=yes", node: "barrier=toll_booth"},
		town{flags: avoid, short: street + "toll:hgv=yes"},
		town{flags: avoid, short: street + "toll:backward=yes"},
		town{flags: avoid, short: street + "toll=yes toll:motorcar=no"},
	)
	expectFault(t, "every route has a toll",
		town{flags: avoid, short: street + "toll=yes", noLong: true},
		town{flags: avoid, short: street + "toll=yes", from: "50,10.011"},
		town{flags: avoid, short: street + "toll=yes", to: "50,10.003"},
	)
}

func TestAlternatives(t *testing.T) {
	expect(t, byShort+" Alternative "+byLong, town{flags: "-alternatives 1"}, town{flags: "-alternatives 5"})
	expect(t, byShort, town{flags: "-alternatives 1", noLong: true})
	expect(t, byLong, town{flags: "-alternatives 1", short: street + "access=destination"})
}

// Yard is beyond East, and every drive to it or from it must pay a penalty.
func TestAlternativesThroughAGate(t *testing.T) {
	const nodes = `<node id="8" lat="50" lon="10.015"/><node id="9" lat="50" lon="10.016"/><node id="10" lat="50" lon="10.017"/>`
	gate := `<node id="8" lat="50" lon="10.015">` + tagsXML("barrier=gate access=destination") + `</node>`
	for _, more := range []string{
		nodes + gate + wayXML(5, "", street+"name=Yard", 5, 8, 9, 10),
		nodes + wayXML(5, "", street+"name=Yard access=private", 5, 8) + wayXML(6, "", street+"name=Yard", 8, 9, 10),
	} {
		for _, inYard := range []string{"50,10.0155", "50,10.0165"} {
			expect(t, "West Short East Yard In all Alternative West Long East Yard In all", town{more: more, to: inYard, flags: "-alternatives 3"})
			expect(t, "Yard East Short West In all Alternative Yard East Long West In all", town{more: more, from: inYard, to: "50,10.001", flags: "-alternatives 3"})
			expect(t, "West Long East Yard In all", town{more: more, short: street + "access=destination", to: inYard, flags: "-alternatives 3"})
		}
	}
}
