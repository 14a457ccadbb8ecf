package scene

import (
	"encoding/binary"
	"fmt"
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/astar/astar"
)

func TestStepping(t *testing.T) {
	s := New()
	p := send(s, set("Weight", "2"), seek(5), seek(1)).Panels[0]
	want := Label{At: s.layout.centre(astar.Pt(1, 0)), Left: "1", Right: "15", Middle: "31"}
	if p.Lines != nil || len(p.Labels) != 3 || p.Labels[1] != want {
		t.Errorf("after one step: %+v", p)
	}
	if p.Readout != "(0,0) is being expanded: g = 0, h = 16, f = g + 2 × h = 32." {
		t.Errorf("the readout is %q", p.Readout)
	}
	p = send(s, generate("rooms"), seek(50)).Panels[0]
	if p.Whole || p.CloseUp == nil || len(p.Labels) < 3 {
		t.Errorf("a larger map has no close-up: %+v", p)
	}
}

func TestPicturesShowTheStep(t *testing.T) {
	for _, moves := range []string{"Four", "HexOddRows", "HexEvenColumns"} {
		s := New()
		s.Do(set("Moves", moves))
		s.Do(seek(1))
		r := s.Report()
		for cell, want := range map[astar.Point]colour{
			astar.Pt(0, 0): currentColour,
			astar.Pt(1, 0): grounds[plain].colour.tinted(openColour),
			astar.Pt(3, 0): grounds[wall].colour,
		} {
			at := s.layout.centre(cell)
			pixel := int(at.Y)*r.Size.X + int(at.X)
			got := colour(binary.BigEndian.Uint32(r.Pictures[0][4*pixel:]) >> 8)
			if got != want {
				t.Errorf("%s: %v is %06x, want %06x", moves, cell, got, want)
			}
		}
		s.Do(s.at("point", "", 1, 1))
		if s.Report().Pictures != nil {
			t.Error("pointing at a cell paints the picture again")
		}
	}
}

func TestTheEstimateIsExplained(t *testing.T) {
	wantCaption(t, New().Report(), "h is the Manhattan distance to G.")
	wantCaption(t, send(New(), set("Moves", "Eight"), set("Heuristic", "Manhattan")), "h is 0.707 × the Manhattan")
	wantCaption(t, send(New(), set("Moves", "Eight"), generate("terrain")), "h is 0.5 × the Octile")
	wantCaption(t, send(New(), set("Moves", "HexOddRows")), "h is the number of steps")
}

func TestAFailingSearchExpandsAllInReach(t *testing.T) {
	for _, moves := range moveRules {
		for _, size := range []string{"1", "2"} {
			s := New()
			r := send(s, open("a.txt", "S....##..\n.....##..\n..#..##..\n.....##.G"), set("Moves", moves.String()), set("Size", size))
			inReach := len(newFlood(s.grid).fill(s.start))
			if r.Steps != inReach || !strings.Contains(r.Panels[0].Caption[0], fmt.Sprintf("no path, %d expanded", inReach)) {
				t.Errorf("%v, size %s: %d steps and %q, with %d cells in reach", moves, size, r.Steps, r.Panels[0].Caption, inReach)
			}
		}
	}
}

var costPattern = regexp.MustCompile(`(All arrive by tick \d+, at )?cost [\d.]+(, \d+ expanded)?`)

func TestEveryExhibitUnderEveryMoveRule(t *testing.T) {
	for _, show := range []string{"search", "angle", "field", "fleet"} {
		for _, moves := range moveRules {
			s := New()
			end := send(s, set("Show", show), set("Moves", moves.String()))
			result := costPattern.FindString(end.Panels[0].Caption[0])
			if result == "" || end.Steps == 0 {
				t.Fatalf("%s, %v: %q in %d steps", show, moves, end.Panels[0].Caption, end.Steps)
			}
			arrives := false
			for _, line := range end.Panels[0].Lines {
				arrives = arrives || line.Colour != cellsColour && line.Points[len(line.Points)-1] == end.Ends[1].At
			}
			if !arrives {
				t.Errorf("%s, %v: no line ends at G", show, moves)
			}
			wantCaption(t, send(New(), follow(end.Link)), result)
			if fmt.Sprint(send(s, seek(0)).Panels) == fmt.Sprint(end.Panels) {
				t.Errorf("%s, %v: the player changes nothing", show, moves)
			}
		}
	}
}

func TestEveryKindOfMap(t *testing.T) {
	for _, kind := range []string{"maze", "rooms", "terrain", "large"} {
		s := New()
		r := send(s, generate(kind), set("Moves", "HexEvenRows"))
		cost, _, _ := strings.Cut(costPattern.FindString(r.Panels[0].Caption[0]), ",")
		wantCaption(t, send(s, set("Show", "field")), "From S: "+cost)
		wantCaption(t, send(s, set("Show", "fleet")), "All arrive")
	}
}

func TestAnyAngleCutsAcrossCells(t *testing.T) {
	wantCaption(t, send(New(), open("a.txt", "S....\n.....\n.....\n....G"), set("Show", "angle")), "cost 5, 1 leg. This is the true shortest route\nFrom cell to cell: cost 7")
}

func TestAFleetIsDrawnWithoutCollisions(t *testing.T) {
	s := New()
	ticks := send(s, set("Show", "fleet"), set("Units", "30")).Steps
	for tick := range ticks + 1 {
		taken := map[astar.Vec]bool{}
		for _, mark := range send(s, seek(tick)).Panels[0].Marks {
			if !mark.Hollow {
				taken[mark.At] = true
			}
		}
		if len(taken) != 30 {
			t.Fatalf("at tick %d the units are on %d cells", tick, len(taken))
		}
	}
	if readout := s.Report().Panels[0].Readout; !strings.Contains(readout, "30 of 30") {
		t.Errorf("at the end: %q", readout)
	}
}

func TestAFleetThatCannotArriveSaysWhy(t *testing.T) {
	fleetOn := func(drawing, units string) Report {
		return send(New(), open("a.txt", drawing), set("Units", units), set("Show", "fleet"))
	}
	wantCaption(t, fleetOn("S.G", "4"), "room for only 3 units")
	wantCaption(t, fleetOn("S..#G", "2"), "no path from S to G")
	wantCaption(t, fleetOn("S.G", "2"), "no way for these units")
	wantCaption(t, fleetOn("S"+strings.Repeat(".", 200)+"G", "50"), "gave up")
}

func TestAProgramPrintsWhatThePageShows(t *testing.T) {
	for show, setting := range map[string][]Command{
		"search": {set("Moves", "EightSqueeze|UnitDiagonals"), set("Heuristic", "Euclidean"), set("Weight", "1.5")},
		"angle":  {set("Size", "2")},
		"field":  {open("a.map", "type octile\nheight 1\nwidth 5\nmap\n.TSW.")},
		"fleet":  {set("Moves", "HexOddColumns")},
	} {
		t.Run(show, func(t *testing.T) {
			t.Parallel()
			s := New()
			send(s, generate("terrain"), set("Show", show))
			r := send(s, append(setting, Command{Do: "program"})...)
			output := runProgram(t, r.Copy)
			want := costPattern.FindString(r.Panels[0].Caption[0])
			if want == "" || costPattern.FindString(output) != want {
				t.Errorf("the program printed %s; want %q", output, want)
			}
		})
	}
}

func runProgram(t *testing.T, source string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("it runs the compiler")
	}
	formatted, err := format.Source([]byte(source))
	if err != nil || string(formatted) != source {
		t.Errorf("the program is not as gofmt writes it: %v", err)
	}
	file := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(file, []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	output, err := exec.Command("go", "run", file).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return string(output)
}

func TestThePathIsAlsoPricedLikeTheRoute(t *testing.T) {
	r := send(New(), open("a.txt", "S..\n...\n..G"), set("Moves", "Eight|UnitDiagonals"), set("Show", "angle"))
	wantCaption(t, r, "cost 2.82843, 1 leg. This is the true shortest route\nFrom cell to cell: cost 2, or 2.82843 if priced like")
}
