package scene

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/astar/astar"
)

func send(t *testing.T, s *Scene, file string, commands ...Command) (r Report) {
	t.Helper()
	text, _ := json.Marshal(commands)
	report, pictures := s.Handle(text, []byte(file))
	if err := json.Unmarshal(report, &r); err != nil || len(pictures) != len(r.Panels) || len(pictures[0]) != 4*r.Size.X*r.Size.Y {
		t.Fatalf("%s: %v", report, err)
	}
	return r
}

func (s *Scene) at(do, tool string, x, y int) Command {
	pixel := s.layout.centre(astar.Pt(x, y))
	return Command{Do: do, Text: tool, X: pixel.X, Y: pixel.Y}
}

func wantResult(t *testing.T, r Report, prefix string) {
	t.Helper()
	if !strings.HasPrefix(r.Panels[0].Result, prefix) {
		t.Errorf("the result is %q, with error %q; want %q", r.Panels[0].Result, r.Error, prefix)
	}
}

func TestPaintingAndDragging(t *testing.T) {
	s := New()
	wantResult(t, send(t, s, ""), "cost 16,")
	wantResult(t, send(t, s, "", s.at("press", "wall", 1, 0), s.at("drag", "", 1, 7), Command{Do: "release"}), "astar: no path")
	wantResult(t, send(t, s, "", s.at("press", "wall", 1, 4), Command{Do: "release"}), "cost 16,")
	wantResult(t, send(t, s, "", Command{Do: "key", Text: "mud"}), "cost 19,")
	wantResult(t, send(t, s, "", s.at("press", "wall", 9, 7), s.at("drag", "", 0, 7), Command{Do: "release"}), "cost 7,")
	wantResult(t, send(t, s, "", Command{Do: "cursor", Y: -1}, Command{Do: "cursor", X: -1}, Command{Do: "key", Text: "start"}), "cost 1,")
}

func TestStepping(t *testing.T) {
	r := send(t, New(), "", Command{Do: "step", X: 1})
	if labels := r.Panels[0].Labels; r.Step != 1 || r.Panels[0].Path != nil || len(labels) != 3 || labels[1].G != "1" || labels[1].H != "15" || labels[1].F != "16" {
		t.Errorf("after one step: %+v", r)
	}
}

func TestEveryKindOfMapAndMove(t *testing.T) {
	s := New()
	for _, kind := range []string{"maze", "rooms", "terrain", "tutorial", "large"} {
		for _, moves := range []string{"Eight|UnitDiagonals", "HexEvenRows", "HexOddColumns"} {
			r := send(t, s, "", Command{Do: "generate", Text: kind}, Command{Do: "settings", Settings: Settings{moves, "default", "Zero", 1, 1}})
			wantResult(t, r, strings.Split(r.Panels[1].Result, ",")[0])
			if cell, _ := s.layout.cellAt(r.Marks["goal"].X, r.Marks["goal"].Y); r.Error != "" || r.Panels[0].Path == nil || kind != "large" && cell != s.goal {
				t.Errorf("%s, %s: %q, and the goal is drawn at %v", kind, moves, r.Error, cell)
			}
		}
	}
}

func TestBadInputChangesNothing(t *testing.T) {
	s := New()
	before := send(t, s, "").Link
	for _, c := range []struct {
		command     Command
		file, cause string
	}{
		{Command{Do: "open", Text: "a.txt"}, "S.<", "unknown letter '<'"},
		{Command{Do: "open", Text: "a.MAP"}, "height 2", "truncated"},
		{Command{Do: "open", Text: "a.pgm"}, "P5 9 9 255 x", "truncated"},
		{Command{Do: "open", Text: "a.png"}, "GIF", "unknown format"},
		{Command{Do: "open", Text: "a.txt"}, "##", "all walls"},
		{Command{Do: "open", Text: "a.txt"}, strings.Repeat(".", 9000), "too large"},
		{Command{Do: "link", Text: before[:20]}, "", "damaged"},
		{Command{Do: "settings", Settings: Settings{"HexOddRows", "default", "", 1, 2}}, "", "Size"},
		{Command{Do: "settings", Settings: Settings{"Four", "default", "", 0.5, 1}}, "", "Weight"},
		{Command{Do: "settings", Settings: Settings{"Four", "best", "", 1, 1}}, "", "unknown"},
	} {
		if r := send(t, s, c.file, c.command); !strings.Contains(r.Error, c.cause) || r.Link != before {
			t.Errorf("%+v: error %q, want %q", c.command, r.Error, c.cause)
		}
	}
	wantResult(t, send(t, s, "P2 3 1 9 9 9 9", Command{Do: "open", Text: "a.pgm"}), "cost 2,")
}

func TestLinkAndProgramGiveTheSameResult(t *testing.T) {
	r := send(t, New(), "", Command{Do: "generate", Text: "terrain"},
		Command{Do: "settings", Settings: Settings{"EightSqueeze|UnitDiagonals", "Euclidean", "", 1.5, 1}}, Command{Do: "program"})
	want := strings.Join(strings.Split(r.Panels[0].Result, ",")[:2], ",")
	wantResult(t, send(t, New(), "", Command{Do: "link", Text: r.Link}), want)
	if testing.Short() {
		return
	}
	file := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(file, []byte(r.Copy), 0o666); err != nil {
		t.Fatal(err)
	}
	if output, err := exec.Command("go", "run", file).CombinedOutput(); err != nil || !strings.HasSuffix(string(output), want+"\n") {
		t.Errorf("the program printed %s, %v; want %s", output, err, want)
	}
}
