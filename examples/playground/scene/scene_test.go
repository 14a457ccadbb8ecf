package scene

import (
	"fmt"
	"strings"
	"testing"

	"github.com/astar/astar"
)

// send leaves out the pictures, which take most of the time.
func send(s *Scene, commands ...Command) Report {
	for _, c := range commands {
		s.Do(c)
	}
	s.painted = true
	return s.Report()
}

func set(name, value string) Command { return Command{Do: "set", Name: name, Text: value} }
func generate(kind string) Command   { return Command{Do: "generate", Name: kind} }
func follow(link string) Command     { return Command{Do: "follow", Text: link} }
func seek(step int) Command          { return Command{Do: "seek", Steps: step} }

func open(name, content string) Command {
	return Command{Do: "open", Name: name, File: []byte(content)}
}

var (
	release = Command{Do: "release"}
	undo    = Command{Do: "undo"}
	reread  = Command{Do: "reread"}
)

// at returns a command of the pointer at the centre of a cell.
func (s *Scene) at(do, tool string, x, y int) Command {
	pixel := s.layout.centre(astar.Pt(x, y))
	return Command{Do: do, Name: tool, X: int(pixel.X), Y: int(pixel.Y)}
}

// stroked drags from the first cell through the others.
func stroked(s *Scene, tool string, cells ...astar.Point) Report {
	s.Do(s.at("press", tool, cells[0].X, cells[0].Y))
	for _, cell := range cells[1:] {
		s.Do(s.at("drag", "", cell.X, cell.Y))
	}
	return send(s, release)
}

func wantCaption(t *testing.T, r Report, text string) {
	t.Helper()
	caption := strings.Join(r.Panels[0].Caption, "\n")
	if r.Error != "" || !strings.Contains(caption, text) {
		t.Errorf("the caption is %q, with error %q; want %q", caption, r.Error, text)
	}
}

func wantRows(t *testing.T, s *Scene, want string) {
	t.Helper()
	got := fmt.Sprintf("%s", s.rows)
	if got != "["+want+"]" {
		t.Errorf("the map is %s, want [%s]", got, want)
	}
}

func TestPaintingAndDragging(t *testing.T) {
	s := New()
	wantCaption(t, s.Report(), "cost 16,")
	wantCaption(t, stroked(s, "wall", astar.Pt(1, 0), astar.Pt(1, 7)), "no path")
	wantCaption(t, stroked(s, "wall", astar.Pt(1, 4)), "cost 16,")
	wantCaption(t, send(s, Command{Do: "key", Name: "mud"}), "cost 19,")
	wantCaption(t, stroked(s, "wall", astar.Pt(9, 7), astar.Pt(0, 7)), "cost 7,")
	wantCaption(t, send(s, Command{Do: "cursor", Y: -1}, Command{Do: "cursor", X: -1}, Command{Do: "key", Name: "start"}), "cost 1,")
}

func TestAStrokeTouchesOnlyItsTrack(t *testing.T) {
	s := New()
	s.Do(open("a.txt", "S....\n.#...\n....G"))
	stroked(s, "wall", astar.Pt(1, 1), astar.Pt(3, 1))
	wantRows(t, s, "..... .###. .....")
	stroked(s, "mud", astar.Pt(1, 0), astar.Pt(1, -2), astar.Pt(4, -2), astar.Pt(4, 0))
	wantRows(t, s, ".m..m .###. .....")
	send(s, s.at("press", "road", 0, 2), s.at("drag", "", 3, 2), Command{Do: "cancel"}, s.at("drag", "", 0, 1))
	wantRows(t, s, ".m..m .###. .....")
	s.Do(undo)
	wantRows(t, s, "..... .###. .....")
}

func TestUndoAndRedoRetraceEveryEdit(t *testing.T) {
	s := New()
	links := []string{s.Report().Link, stroked(s, "mud", astar.Pt(1, 1), astar.Pt(8, 6)).Link}
	for _, c := range []Command{set("Size", "2"), generate("rooms"), set("Show", "field"), follow(links[0])} {
		links = append(links, send(s, c).Link)
	}
	for i := len(links) - 2; i >= 0; i-- {
		r := send(s, undo)
		if r.Link != links[i] || r.CanUndo != (i > 0) {
			t.Fatalf("undo did not lead to state %d", i)
		}
	}
	for i := 1; i < len(links); i++ {
		if send(s, Command{Do: "redo"}).Link != links[i] {
			t.Fatalf("redo did not lead to state %d", i)
		}
	}
}

func TestBadInputChangesNothing(t *testing.T) {
	for _, c := range []struct {
		setUp, command Command
		cause          string
	}{
		{release, open("a.txt", "S.<"), "line 1, column 3: unknown letter '<'"},
		{release, open("a.MAP", "height 2"), "truncated"},
		{release, open("a.map", "type octile\nheight 99999999999\nwidth 1\nmap\n"), "too large for this page"},
		{release, open("a.pgm", "P5 9 9 255 x"), "truncated"},
		{release, open("a.png", "\x89PN"), "nor a PNG"},
		{release, open("a.txt", strings.Repeat(".", 9000)), "too large for this page"},
		{release, follow("nonsense"), "damaged"},
		{release, set("Weight", "0.5"), "1 or more"},
		{release, set("Weight", ""), "1 or more"},
		{release, set("Weight", "NaN"), "1 or more"},
		{release, set("Size", "1.5"), "whole number"},
		{release, set("Units", "101"), "from 1 to 100"},
		{release, set("Heuristic", "best"), "no heuristic"},
		{release, Command{Do: "key", Name: "goal"}, "share a cell"},
		{release, Command{Do: "key", Name: "wall"}, "cannot go on S"},
		{set("Size", "2"), set("Moves", "HexOddRows"), "On hexagons"},
		{set("Size", "2"), set("Show", "fleet"), "In a fleet"},
	} {
		s := New()
		before := send(s, c.setUp)
		r := send(s, c.command)
		if !strings.Contains(r.Error, c.cause) || strings.Contains(r.Error, "astar:") {
			t.Errorf("%s %s: the error is %q, want %q", c.command.Do, c.command.Name, r.Error, c.cause)
		}
		if r.Link != before.Link || r.CanUndo != before.CanUndo {
			t.Errorf("%s %s changed the scene", c.command.Do, c.command.Name)
		}
	}
}

func TestALargeUnitGetsEndsWhereItFits(t *testing.T) {
	for _, size := range []string{"2", "3"} {
		for _, kind := range []string{"tutorial", "rooms", "terrain"} {
			for _, commands := range [][]Command{{generate(kind), set("Size", size)}, {set("Size", size), generate(kind)}} {
				s := New()
				wantCaption(t, send(s, commands...), " expanded")
				if !isOpen(s.grid, s.start) || !isOpen(s.grid, s.goal) || s.start == s.goal {
					t.Errorf("%s, size %s: the ends are %v and %v", kind, size, s.start, s.goal)
				}
			}
		}
	}
	wantCaption(t, send(New(), set("Size", "2"), generate("maze")), "2×2 cells fits nowhere")
	wantCaption(t, send(New(), open("closets.txt", "S#...#.\n.#...#G"), set("Size", "2")), "cost 1,")

	s := New()
	send(s, open("a.txt", "S......\n.......\n......G"), set("Size", "2"))
	wantCaption(t, stroked(s, "wall", astar.Pt(1, 1), astar.Pt(2, 2)), "cost 4,") // held by its far corner
}

func TestAMissingEndIsPlacedApart(t *testing.T) {
	for _, drawing := range []string{"...\n..S", "G..\n...", "..G\n...", "S#.", ".#.", "..\n##\n#S"} {
		s := New()
		r := send(s, open("a.txt", drawing))
		if r.Error != "" || s.start == s.goal || !isOpen(s.grid, s.start) || !isOpen(s.grid, s.goal) {
			t.Errorf("%q: the ends are %v and %v, with error %q", drawing, s.start, s.goal, r.Error)
		}
	}
	wantCaption(t, send(New(), open("a.txt", "##")), "all walls")
}

func TestFilesThatReadTwoWays(t *testing.T) {
	const header = "\ufefftype octile\r\nheight 1\r\nwidth 5\r\nmap\r\n"
	s := New()
	wantCaption(t, send(s, open("a.map", header+".TSW.\r\n")), "cost 8.5,")
	s.Do(reread)
	wantRows(t, s, ".#.#.")
	s.Do(open("a.map", header+"..T..\r\n"))
	wantRows(t, s, "..#..")
	s.Do(reread)
	wantRows(t, s, "..t..")
	s.Do(open("a.pgm", "P2 5 1 9 9 9 0 0 0"))
	wantRows(t, s, "..###")
	s.Do(reread)
	wantRows(t, s, "##...")
	if offer := send(s, generate("maze")).Reread; offer != "" {
		t.Errorf("a maze offers to %q", offer)
	}
}
