package main

import (
	"bytes"
	"errors"
	"image/gif"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestRoute(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"a.txt":       "S #\n. G\n",
		"bare.txt":    "...\n",
		"my a.map":    "type octile\r\nheight 2\r\nwidth 4\r\nmap\r\n.@..\r\n@@..",
		"good.scen":   "version 1\n0 x/my a.map 4 2 2 0 3 1 1.41\n0 x/my a.map 4 2 0 0 3 1 0\n",
		"wrong.scen":  "version 1\n0 my a.map 4 2 2 0 3 1 2\n",
		"size.scen":   "version 1\n0 my a.map 5 2 2 0 3 1 2\n",
		"maps/b.map":  "height 1\nwidth 3\nmap\n.W.\n",
		"scen/b.scen": "version 1\n0 maps\\b.map 3 1 0 0 2 0 5\n0\t../maps/b.map\t3\t1\t1\t0\t2\t0\t1\n",
		"spaces.txt":  "S  #\n#  G\n",
		"dark.pgm":    "P2 4 1 255 0 0 60 255",
		"dark.yaml":   "image: dark.pgm\n",
		"dark.YML":    "image: dark.pgm\n",
		"wide.pgm":    "P2 4 2 255\n254 254 0 254 254\n254 254 0 254 254\n",
		"lake.map":    "height 3\nwidth 5\nmap\nWSW.W\nW.W..\nwww..\n",
		"lake.scen":   "version 1\n0 lake.map 5 3 0 0 2 0 6\n0 lake.map 5 3 3 0 4 2 2.41\n0 lake.map 5 3 0 0 4 0 0\n0 lake.map 5 3 0 0 0 0 0\n",
		"shore.scen":  "version 1\n0 lake.map 5 3 3 0 2 0 1\n",
		"wade.scen":   "version 1\n0 lake.map 5 3 0 0 2 0 5\n",
		"fleet.scen":  "version 1\n0 lake.map 5 3 3 0 3 2 0\n0 lake.map 5 3 0 0 2 0 0.00000000\n",
		"stuck.scen":  "version 1\n0 lake.map 5 3 3 0 3 2 0\n0 lake.map 5 3 1 0 3 0 0\n",
		"two.scen":    "version 1\n0 lake.map 5 3 3 0 3 2 0\n0 my a.map 4 2 2 0 3 1 0\n",
		"lost.scen":   "version 1\n0 lost.map 4 2 2 0 3 1 2\n",
	} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ args, output, fault string }{
		{"", "cost 16, 16 steps", ""},
		{"a.txt", "S #\n* G\n", ""},
		{"-moves;eightcutcorners+unitdiagonals;-heuristic;octile;a.txt", "Octile: from (0,0) to (1,1), cost 1,", ""},
		{"-from;2,0;-to;0,0;bare.txt", "G * S", ""},
		{"my a.map", "from (2,0) to (3,1), cost 1.4142136", ""},
		{"good.scen", "2 of 2 rows match", ""},
		{"-costs;w=4, S=inf;scen/b.scen", "2 of 2 rows match", ""},
		{"-costs;W", "", "want a letter"},
		{"spaces.txt", "cost 4,", ""},
		{"-negate;dark.pgm", "S G # #", ""},
		{"-negate;-free-thresh;0.25;dark.pgm", "S * G #", ""},
		{"-free-thresh;25;dark.pgm", "", "free_thresh"},
		{"wide.pgm", "", "more pixels"},
		{"dark.yaml", "", "examples/robot"},
		{"dark.YML", "", "examples/robot"},
		{"lake.scen", "4 of 4 rows match", ""},
		{"-costs;s=2,x=3;lake.scen", "4 of 4 rows match", ""},
		{"shore.scen", "blocked", "do not match"},
		{"wade.scen", "found 6", "do not match"},
		{"-costs;W=4;wade.scen", "1 of 1 rows match", ""},
		{"-costs;w=inf;lake.scen", "blocked", "do not match"},
		{"fleet.scen", "2 of 2 rows solved, at a total cost of 8; every length is 0, so there is nothing to compare", ""},
		{"stuck.scen", "row 2, from (1,0) to (3,0): astar: no path", ""},
		{"stuck.scen", "1 of 2 rows solved, at a total cost of 2;", ""},
		{"-fleet;1;fleet.scen", "1 units take 2 ticks", ""},
		{"-fleet;2;fleet.scen", "", "start (0,0) of unit 1 is not open"},
		{"-fleet;3;fleet.scen", "", "only 2 rows"},
		{"-fleet;2;two.scen", "", "row 2 is for another map"},
		{"-fleet;1;-size;2;fleet.scen", "", "one cell"},
		{"-fleet;1;-moves;hexoddrows;fleet.scen", "", "square cells"},
		{"-fleet;1;a.txt", "", "needs a .scen"},
		{"-gif;a.gif;fleet.scen", "", "needs -fleet"},
		{"-size;2;my a.map", "cost 0,", ""},
		{"-radius;-1", "", "Radius"},
		{"-moves;hexoddrows;a.txt", "S #\n * G\n", ""},
		{"wrong.scen", "0 of 1 rows match", "do not match"},
		{"size.scen", "", "5×2"},
		{"lost.scen", "", "lost.map"},
		{"-moves;four;good.scen", "", "its own moves"},
		{"bare.txt", "", "needs an S"},
		{"-to;1,0;a.txt", "", "blocked"},
		{"-to;1,0x", "", "want x,y"},
		{"-moves;six", "", "unknown move rule"},
		{"-heuristic;best", "", "unknown heuristic"},
	} {
		var out strings.Builder
		err := run(strings.FieldsFunc(c.args, func(r rune) bool { return r == ';' }), &out)
		if !strings.Contains(out.String(), c.output) || (err == nil) != (c.fault == "") || err != nil && !strings.Contains(err.Error(), c.fault) {
			t.Errorf("route %s = %q, %v; want %q, %q", c.args, out.String(), err, c.output, c.fault)
		}
	}
}

func TestPictureOfHeuristicsIsCurrent(t *testing.T) {
	made := filepath.Join(t.TempDir(), "made.png")
	if err := run([]string{"-moves", "eight", "-heuristic", "all", "-png", made, "testdata/yard.txt"}, new(strings.Builder)); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(decodeFile(t, made, png.Decode), decodeFile(t, "../../docs/heuristics.png", png.Decode)) {
		t.Error("docs/heuristics.png is out of date; docs/heuristics.md has the command that makes it")
	}
}

func TestFleetAnimationIsCurrent(t *testing.T) {
	made := filepath.Join(t.TempDir(), "made.gif")
	if err := run([]string{"-fleet", "24", "-rounds", "200", "-gif", made, "testdata/depot.scen"}, new(strings.Builder)); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(decodeFile(t, made, gif.DecodeAll), decodeFile(t, "../../docs/fleet.gif", gif.DecodeAll)) {
		t.Error("docs/fleet.gif is out of date; docs/robots.md has the command that makes it")
	}
}

func decodeFile[T any](t *testing.T, file string, decode func(io.Reader) (T, error)) T {
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}
