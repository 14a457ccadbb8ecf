package apitest

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"github.com/astar/astar"
)

func TestParseGrid(t *testing.T) {
	for _, text := range append(asSaved(cleanDrawing), "s.#\n*.g", "S\t.\t#\n..G") {
		g, start, goal, err := astar.ParseGrid(text, astar.Four)
		if err != nil || g.Draw([]point{start, pt(0, 1), pt(9, 9), goal}) != cleanDrawing {
			t.Errorf("%q reads as %q, %v", text, g.Draw([]point{start, goal}), err)
		}
	}
	if _, start, goal := parse("..", astar.Four); start != pt(-1, -1) || goal != pt(-1, -1) {
		t.Errorf("missing ends are %v and %v", start, goal)
	}
	for text, cause := range map[string]string{
		" \n": "empty", "S.\n\n.": "line 3: ragged", "S.\n. x": "line 2, column 3: unknown letter 'x'",
		"SS": "line 1: a second S", "G\nG": "line 2: a second G", "S.\r.G": "column 3",
	} {
		_, _, _, err := astar.ParseGrid(text, astar.Four)
		wantError(t, err, nil, cause)
	}
}

func TestAMazeMayEndAtE(t *testing.T) {
	for _, text := range append(asSaved("S.#\n..E\n"), "s.#\n*.e", "S . #\n. . E", "S\t\t#\n\t\te") {
		g, start, goal, err := astar.ParseGrid(text, astar.Four)
		if err != nil || g.Draw([]point{start, pt(0, 1), goal}) != cleanDrawing {
			t.Errorf("%q reads as %q, %v", text, g.Draw([]point{start, goal}), err)
		}
	}
	for _, moves := range everyMoves {
		drawing := must(astar.NewGrid(4, 3, moves)).Draw([]point{pt(0, 0), pt(3, 1)})
		if _, _, goal := parse(strings.ReplaceAll(drawing, "G", "E"), moves); goal != pt(3, 1) {
			t.Errorf("%v: the goal is %v", moves, goal)
		}
	}
	for text, cause := range map[string]string{
		"SE\n.e": "line 2: a second E",
		"SE\n.G": "line 1, column 2: unknown letter 'E'; want one of .SG*#",
		"Sg\n.e": "line 2, column 2: unknown letter 'e'; want one of .SG*#",
	} {
		_, _, _, err := astar.ParseGrid(text, astar.Four)
		wantError(t, err, nil, cause)
	}
}

func TestSpacesAsFloor(t *testing.T) {
	for text, want := range map[string]string{
		"S    G":                 "S....G",
		"s  #/#  g":              "S..#/#..G",
		"\t\tS  #/\t\t#  G/\t":   "S..#/#..G",
		"  S  #\r/\r/  #  G\r/":  "S..#/#..G",
		"S\t\t\t#/#\t\t\tG":      "S..#/#..G",
		"S\t#\t/\t\t/\t#\tG":     "S#./.../.#G",
		"#####/#S # /#  G/#####": "#####/#S.#./#..G./#####",
		"S##/   /##G":            "S##/.../##G",
		"S#/ G":                  "S#/.G",
		"S** #/# *G#":            "S...#/#..G#",
		"S . G":                  "S.G",
		"S G":                    "SG",
		"S  .  G":                "S.G",
		"S  *  G":                "S.G",
		"S # #/* * G":            "S##/..G",
		"S\t#/#\tG":              "S#/#G",
		"S  . ./. . G":           "S../..G",
	} {
		g, start, goal := parse(text, astar.Four)
		if got := strings.NewReplacer(" ", "", "\n", "/").Replace(g.Draw([]point{start, goal})); got != want+"/" {
			t.Errorf("%q reads as %q, want %q", text, got, want)
		}
	}
	for _, text := range []string{"S.  G", "S. G\n....", "# # #\nS   G", "S\t\t.\tG", "S  # \n#### \nG    ", "\tS\t\t#\n\t#\t\tG", "S\t\t##"} {
		_, _, _, err := astar.ParseGrid(text, astar.Four)
		wantError(t, err, nil, "line", "spaces")
	}
}

func TestWhatDrawWritesReadsBack(t *testing.T) {
	for seed := range trials(1100) {
		random := seeded(seed)
		m := randomModel(random, 1+random.IntN(5), 1+random.IntN(4), everyMoves[seed%len(everyMoves)], random.Float64(), []float64{1})
		g, open := m.grid(), m.openCells()
		if back, _, _ := parse(g.Draw(open[:random.IntN(len(open)+1)]), m.moves); back.Bounds() != g.Bounds() || back.Draw(nil) != g.Draw(nil) {
			t.Fatalf("%v:\n%sreads as\n%s", m.moves, g.Draw(nil), back.Draw(nil))
		}
	}
}

const (
	cleanMap       = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n"
	cleanScenarios = "version 1\n3\tmaps/old  town 2.map\t4\t2\t0\t0\t2\t1\t2.41\n0\tC:\\maps\\b.map\t9\t9\t1\t2\t1\t2\t0\n"
	cleanDrawing   = "S . #\n* . G\n"
)

// asSaved returns a text in the forms that editors and people give it.
func asSaved(text string) []string {
	return []string{
		text, "\ufeff" + text, strings.TrimSuffix(text, "\n"), "\n \n" + text + "\n\t\n",
		strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", " \t\n"), strings.ReplaceAll(text, "\n", "\n\n"),
		strings.ReplaceAll(text, "\n", "\n  "), strings.ReplaceAll(text, "\t", " "), strings.ReplaceAll(text, "\t", " \t\t "),
	}
}

func TestReadMap(t *testing.T) {
	for _, text := range append(asSaved(cleanMap), strings.ToUpper(cleanMap), strings.ToLower(cleanMap),
		"Width\t4\nHeight   2\ntype octile\nmap\n. G S @\nO T W .") {
		if got, want := must(astar.ReadMap(strings.NewReader(text), astar.Eight)).Draw(nil), ". . . #\n# # # .\n"; got != want {
			t.Errorf("%q reads as %q, want %q", text, got, want)
		}
	}
	edit := func(old, replacement string) string { return strings.Replace(cleanMap, old, replacement, 1) }
	for text, cause := range map[string]string{
		"":                                       "line 1: truncated",
		"type octile\nheight 2\n":                "line 2: truncated",
		edit("OTW.\n", ""):                       "line 5: truncated: the file ends after 1 of 2 rows",
		edit("OTW.", "OT"):                       "line 6: ragged or truncated row: it has 2 cells",
		edit(".GS@", ".GS@."):                    "line 5: ragged",
		cleanMap + "\n....":                      "line 8: more rows",
		edit("OTW.", "OT?."):                     "line 6, column 3: unknown letter '?'",
		edit("octile", "hex"):                    `line 1: want "type octile"`,
		edit("height 2", "height two"):           `line 2: the height is "two"`,
		edit("width 4", "width -4"):              `line 3: the width is "-4"`,
		edit("width 4", "height 4"):              "line 3: the height is given twice",
		edit("width 4\n", ""):                    "line 3: the header needs a width",
		strings.ReplaceAll(cleanMap, "\n", "\r"): "line 1: want",
	} {
		wantError(t, errorOf(astar.ReadMap(strings.NewReader(text), astar.Eight)), nil, cause)
	}
	wantError(t, errorOf(astar.ReadMap(nil, astar.Eight)), nil, "truncated")
	wantError(t, errorOf(astar.ReadMap(strings.NewReader(cleanMap), 0)), nil, "move rule")
}

func TestReadErrorsAreKept(t *testing.T) {
	failing := func(text string) io.Reader {
		return io.MultiReader(strings.NewReader(text), iotest.ErrReader(io.ErrClosedPipe))
	}
	for cut := range len(cleanMap) + 1 {
		wantError(t, errorOf(astar.ReadMap(failing(cleanMap[:cut]), astar.Eight)), io.ErrClosedPipe)
	}
	for cut := range len(cleanScenarios) + 1 {
		wantError(t, errorOf(astar.ReadScenarios(failing(cleanScenarios[:cut]))), io.ErrClosedPipe)
	}
}

func TestReadScenarios(t *testing.T) {
	want := []astar.Scenario{
		{Bucket: 3, Map: "old  town 2.map", Width: 4, Height: 2, Goal: pt(2, 1), Length: 2.41},
		{Map: "b.map", Width: 9, Height: 9, Start: pt(1, 2), Goal: pt(1, 2)},
	}
	edit := func(old, replacement string) string { return strings.Replace(cleanScenarios, old, replacement, 1) }
	for _, text := range slices.Concat(asSaved(cleanScenarios), asSaved(edit("version 1", "Version\t1.0")), asSaved(edit("version 1\n", ""))) {
		if diff := cmp.Diff(want, must(astar.ReadScenarios(strings.NewReader(text)))); diff != "" {
			t.Errorf("%q: %s", text, diff)
		}
	}
	if got := must(astar.ReadScenarios(strings.NewReader("version 1\n0\tlevel 2\t1\t1\t0\t0\t0\t0\t0")))[0].Map; got != "level 2" {
		t.Errorf("the map is %q, want level 2", got)
	}
	for text, cause := range map[string]string{
		"":                                   `line 1: want "version 1"`,
		edit("version 1", "version 2"):       `line 1: want "version 1"`,
		edit("\t2\t0\n", "\n"):               "line 3: truncated row: it has 7 of 9 fields",
		"version":                            `line 1: want "version 1"`,
		"\n0 a.map 9 9 1 1":                  "line 2: truncated row",
		cleanScenarios + "version 1":         "line 4: truncated row",
		edit("\t2.41", ""):                   "line 2: the width",
		edit("2.41", "2,41"):                 `line 2: the length is "2,41"`,
		edit("2.41", "NaN"):                  "line 2: the length",
		edit("\t0\t0", "\t-1\t0"):            `line 2: the start x is "-1"`,
		edit("\t2\t1\t", "\t4\t1\t"):         "off the 4×2 map",
		edit("\t2\t0\n", "\t2\t0\t0\n"):      "line 3: more than 9 fields",
		"version 1\n0 a.map 9 9 9 1 1 1 1 0": "line 2: more than 9 fields",
	} {
		wantError(t, errorOf(astar.ReadScenarios(strings.NewReader(text))), nil, cause)
	}
}

func TestHeaderAloneAllocatesLittle(t *testing.T) {
	for header, word := range map[string]string{
		"height 4000\nwidth 4000\nmap\n":         "truncated",
		"height 1\nwidth 16000000\nmap\n...":     "truncated",
		"height 100000\nwidth 100000\nmap\n":     "too large",
		"height 9\nwidth 9999999999999999999999": "too large",
	} {
		if n := bytesAllocatedBy(func() {
			wantError(t, errorOf(astar.ReadMap(strings.NewReader(header), astar.Eight)), nil, word)
		}); n > 1<<20 {
			t.Errorf("%q allocated %d bytes", header, n)
		}
	}
}

func TestReadMapWithCosts(t *testing.T) {
	read := func(costs map[rune]float64) (*astar.Grid, error) {
		return astar.ReadMapWithCosts(strings.NewReader("height 1\nwidth 6\nmap\n.sW@E~"), astar.Four, costs)
	}
	g := must(read(map[rune]float64{'S': 2, 'w': 4, '.': inf, '~': 0}))
	for x, want := range []float64{inf, 2, 4, inf, 1, 0} {
		if got := g.Cost(pt(x, 0)); got != want {
			t.Errorf("cell %d costs %v, want %v", x, got, want)
		}
	}
	wantError(t, errorOf(read(nil)), nil, "unknown letter '~'")
	wantError(t, errorOf(read(map[rune]float64{'S': -1})), astar.ErrInvalidCost, "'S'")
	wantError(t, errorOf(read(map[rune]float64{'é': 1})), nil, "'é'")
	wantError(t, errorOf(read(map[rune]float64{'S': 1, 's': 2})), nil, "one letter")
}

func TestGridFromImage(t *testing.T) {
	g := maze.grid()
	if back := must(astar.GridFromImage(must(g.Image(nil, nil, 1)), astar.Four, nil)); back.Draw(nil) != g.Draw(nil) {
		t.Error("a picture does not read back")
	}
	img := image.NewNRGBA(image.Rect(-2, 7, 3, 8))
	for i, grey := range []uint8{254, 206, 205, 0} {
		img.Set(i-2, 7, color.Gray{Y: grey})
	}
	if got, want := must(astar.GridFromImage(img, astar.Four, nil)).Draw(nil), ". . # # #\n"; got != want {
		t.Errorf("occupancy map %q, want %q", got, want)
	}
	wantError(t, errorOf(astar.GridFromImage(img, astar.Four, func(color.Color) float64 { return -1 })), astar.ErrInvalidCost, "(0,0)")
	wantError(t, errorOf(astar.GridFromImage(nil, astar.Four, nil)), nil, "nil")
	wantError(t, errorOf(astar.GridFromImage(image.White, astar.Four, nil)), astar.ErrLimit)
}

func TestOccupancy(t *testing.T) {
	for _, c := range []struct {
		thresh float64
		negate bool
		pixel  color.Color
		want   float64
	}{
		{0.25, false, color.Gray{Y: 205}, 1}, {0.196, false, color.Gray{Y: 205}, inf}, {0.2, false, color.Gray{Y: 204}, 1},
		{0.196, true, color.Black, 1}, {0.196, true, color.White, inf}, {0.196, true, color.Transparent, inf},
		{0.196, false, color.NRGBA{255, 255, 255, 230}, inf}, {1, false, color.NRGBA{255, 255, 255, 254}, inf},
	} {
		if got := must(astar.Occupancy(c.thresh, c.negate))(c.pixel); got != c.want {
			t.Errorf("%+v: cost %v", c, got)
		}
	}
	wantError(t, errorOf(astar.Occupancy(25, false)), nil, "free_thresh")
	wantError(t, errorOf(astar.GridFromImage((*image.Gray)(nil), astar.Four, nil)), nil, "nil")
	veiled := image.NewNRGBA(image.Rect(0, 0, 1, 1))
	if veiled.Set(0, 0, color.NRGBA{255, 255, 255, 230}); must(astar.GridFromImage(veiled, astar.Four, nil)).Cost(pt(0, 0)) != inf {
		t.Error("a half-transparent pixel is open by default")
	}
}

func TestOccupancyGoesByLuma(t *testing.T) {
	pink := color.RGBA{255, 128, 255, 255}
	yellow := color.RGBA{255, 255, 0, 255}
	img := image.NewRGBA(image.Rect(0, 0, 2, 1))
	img.Set(0, 0, pink)
	img.Set(1, 0, yellow)
	if got, want := must(astar.GridFromImage(img, astar.Four, nil)).Draw(nil), "# .\n"; got != want {
		t.Errorf("pink and yellow are %q, want %q", got, want)
	}
	for pixel, luma := range map[color.RGBA]float64{
		{255, 0, 0, 255}: 0.299,
		{0, 255, 0, 255}: 0.587,
		{0, 0, 255, 255}: 0.114,
	} {
		wantOccupancy(t, pixel, true, luma)
	}
}

func TestOccupancyOfEveryGreyIsExact(t *testing.T) {
	for grey := 1; grey < 0xffff; grey++ {
		pixel := color.Gray16{Y: uint16(grey)}
		wantOccupancy(t, pixel, false, float64(0xffff-grey)/0xffff)
		wantOccupancy(t, pixel, true, float64(grey)/0xffff)
	}
}

// wantOccupancy checks that want is the least threshold at which pixel is open.
func wantOccupancy(t *testing.T, pixel color.Color, negate bool, want float64) {
	t.Helper()
	at := must(astar.Occupancy(want, negate))(pixel)
	below := must(astar.Occupancy(math.Nextafter(want, 0), negate))(pixel)
	if at != 1 || below != inf {
		t.Fatalf("%v, negate %v: costs %v at a threshold of %v, and %v just below", pixel, negate, at, want, below)
	}
}

var samePGMs = []string{
	"P5\n3 2\n255\n\n\xff\x00#\r ",
	"P5 3 2 255\r\n\xff\x00#\r ",
	"P5\r\n# made by a robot\r\n3 2\r\n255\r\n\n\xff\x00#\r ",
	"P5\n3 2\n65535\n\n\n\xff\xff\x00\x00##\r\r  ",
	"P2\n3 2\n255\n10 255 0\n35 13 32\n",
	"\ufeff\r\np2 # text\r\n\r\n3\t2#size\r\n510\r\n20 510 0 # a row\r\n 70 26 64",
}

func TestReadPGM(t *testing.T) {
	for _, file := range samePGMs {
		img := must(astar.ReadPGM(strings.NewReader(file)))
		for i, want := range []uint8{10, 255, 0, 35, 13, 32} {
			if got := color.GrayModel.Convert(img.At(i%3, i/3)); got != (color.Gray{Y: want}) || img.Bounds().Max != pt(3, 2) {
				t.Errorf("%q: pixel %d is %v, want %d", file, i, got, want)
			}
		}
	}
	for cut := range len(samePGMs[0]) {
		wantError(t, errorOf(astar.ReadPGM(strings.NewReader(samePGMs[0][:cut]))), nil, "PGM")
	}
	for file, cause := range map[string]string{
		"P6 1 1 255 abc": "not P5 or P2", "P2 0 1 9": "width is 0", "P2 1 x 9": `height is "x"`, "P2 1 1 70000 1": "greatest grey",
		"P2 2 1 9 9 10": "pixel (1,0) is 10", "P5 4000 4000 255 abc": "truncated", "P5 99999 99999 255 ": "too large", "P5 1 99999999999 ": "too large",
	} {
		if n := bytesAllocatedBy(func() { wantError(t, errorOf(astar.ReadPGM(strings.NewReader(file))), nil, cause) }); n > 1<<20 {
			t.Errorf("%q allocated %d bytes", file, n)
		}
	}
	wantError(t, errorOf(astar.ReadPGM(nil)), nil, "truncated")
	wantError(t, errorOf(astar.ReadPGM(iotest.ErrReader(io.ErrClosedPipe))), io.ErrClosedPipe)
}

func TestReadPGMRefusesExtraPixels(t *testing.T) {
	for file, cause := range map[string]string{
		"P2 4 2 255\n254 254 0 254 254\n254 254 0 254 254\n": `4×2: "254" follows`,
		"P2 2 1 9\n1 2\n# another row\n3 4\n":                `2×1: "3" follows`,
		"P2 2 1 9 1 2 0":                                     `2×1: "0" follows`,
		"P2 2 1 9 1 2 P8":                                    `2×1: "P8" follows`,
		"P5 2 1 255 abc":                                     `2×1: "c" follows`,
		"P5 2 1 255 ab\x00":                                  `2×1: "\x00" follows`,
		"P5 2 1 255 ab#":                                     `2×1: "#" follows`,
		"P5 2 1 255 ab\n \xfe":                               `2×1: "\xfe" follows`,
		"P5 2 1 255 abP5x":                                   `2×1: "P5x" follows`,
		"P5 2 1 255 \xfe\xfe\x00\x00":                        `2×1: "\x00\x00" follows`,
		"P5 1 1 65535 abcd":                                  `1×1: "cd" follows`,
	} {
		wantError(t, errorOf(astar.ReadPGM(strings.NewReader(file))), nil, "more pixels than the header's "+cause)
	}
}

func TestReadPGMAllowsBlanksAndLaterImages(t *testing.T) {
	const text, binary = "P2 2 1 255 97 98", "P5 2 1 255 ab"
	for _, file := range []string{
		text + " \t\r\n\r\n",
		text + "# 99",
		text + "\n# 99\n\n# 100\n",
		text + "\nP2 1 1 9 0\n",
		text + "\r\n\ufeffp2\r\n1 1 9 0",
		binary + "\n",
		binary + " \t\v\f\r\n",
		binary + "P5\n1 1 255 c",
		binary + "\nP6# in colour\n1 1 255 rgb",
	} {
		img, err := astar.ReadPGM(iotest.OneByteReader(strings.NewReader(file)))
		if err != nil {
			t.Errorf("%q: %v", file, err)
		} else if got := string(img.(*image.Gray).Pix); got != "ab" {
			t.Errorf("%q has the pixels %q, want ab", file, got)
		}
	}
	// A failed read may hide more pixels.
	for _, start := range []string{text + "\n", binary, binary + "\n"} {
		broken := io.MultiReader(strings.NewReader(start), iotest.ErrReader(io.ErrClosedPipe))
		wantError(t, errorOf(astar.ReadPGM(broken)), io.ErrClosedPipe)
	}
}

func FuzzReadPGM(f *testing.F) {
	for _, file := range samePGMs {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file string) {
		img, err := astar.ReadPGM(strings.NewReader(file))
		if err != nil {
			wantError(t, err, nil, "PGM")
		} else if size := must(astar.GridFromImage(img, astar.Four, nil)).Bounds().Size(); size.X*size.Y > len(file) {
			t.Errorf("%d bytes gave %v pixels", len(file), size)
		}
	})
}

func TestImageShowsEachKindOfCell(t *testing.T) {
	g, start, goal := parse("S.G#..../........", astar.Four)
	ok(g.SetCost(pt(4, 0), 2))
	ok(g.SetCost(pt(5, 0), 3))
	img := must(g.Image([]point{start, pt(1, 0), goal}, []point{pt(6, 0), start, pt(-1, 99)}, 3))
	if img.Bounds() != image.Rect(0, 0, 24, 6) {
		t.Fatalf("bounds %v", img.Bounds())
	}
	colours := map[color.Color]bool{}
	for x := range 8 {
		if colours[img.At(3*x, 0)] = true; img.At(3*x, 0) != img.At(3*x+2, 2) {
			t.Errorf("cell %d is not one colour", x)
		}
	}
	if len(colours) != 8 {
		t.Errorf("8 kinds of cell have %d colours", len(colours))
	}
	wantError(t, errorOf(g.Image(nil, nil, 0)), nil, "scale")
	wantError(t, errorOf(g.Image(nil, nil, math.MaxInt)), astar.ErrLimit)
}

func TestPicturesOfHexagonsAndFences(t *testing.T) {
	const scale = 20
	for _, moves := range append(hexMoves, astar.Four) {
		m := randomModel(seeded(1), 5, 4, moves, 0.3, []float64{1})
		m.costs[0][0], m.costs[0][1] = 1, 1
		g := m.grid()
		m.link(g, pt(0, 0), pt(1, 0), inf)
		img, marginX, marginY := must(g.Image(nil, nil, scale)), 0.5, 0.5
		if moves >= astar.HexOddColumns {
			marginX = 1 / math.Sqrt(3)
		} else if m.hex() {
			marginY = 1 / math.Sqrt(3)
		}
		dark := func(x, y float64) bool {
			r, _, _, alpha := img.At(int((x+marginX)*scale), int((y+marginY)*scale)).RGBA()
			if alpha == 0 {
				t.Fatalf("%v: nothing is drawn at (%v, %v)", moves, x, y)
			}
			return r < 0x8000
		}
		for _, p := range m.cells() {
			if x, y := m.centre(p); dark(x+0.25, y+0.25) != (m.cost(p) == inf) || dark(x-0.25, y-0.25) != (m.cost(p) == inf) {
				t.Errorf("%v: %v has the wrong colour", moves, p)
			}
		}
		ax, ay := m.centre(pt(0, 0))
		bx, by := m.centre(pt(1, 0))
		if !dark(ax+0.46*(bx-ax), ay+0.46*(by-ay)) || dark(ax+0.6*(bx-ax), ay+0.6*(by-ay)) {
			t.Errorf("%v: the ledge is not drawn on its own side", moves)
		}
	}
}

func loadSaved(data []byte) (*astar.Grid, error) {
	g := new(astar.Grid)
	return g, g.UnmarshalBinary(data)
}

// resealed mends the checksum, so that what lies behind it is tested.
func resealed(data []byte) []byte {
	body := slices.Clone(data[:max(len(data)-4, 0)])
	return binary.LittleEndian.AppendUint32(body, crc32.ChecksumIEEE(body))
}

func TestSavedGridGivesTheSamePaths(t *testing.T) {
	for seed := range trials(110) {
		random := seeded(seed)
		m := randomModel(random, 1+random.IntN(30), 1+random.IntN(20), everyMoves[seed%len(everyMoves)], 0.1, []float64{1})
		g, rules := m.grid(), m.randomRules(random)
		for range random.IntN(30) {
			m.set(g, pick(random, m.cells()), pick(random, palettes[seed%len(palettes)]))
			m.linkAtRandom(random, g)
		}
		rules = astar.Rules{Size: rules.Size, Radius: rules.Radius}
		type save struct{ World *astar.Grid }
		var file bytes.Buffer
		saved, loaded := save{must(g.With(rules))}, save{}
		ok(gob.NewEncoder(&file).Encode(saved))
		ok(gob.NewDecoder(&file).Decode(&loaded))
		for range 20 {
			a, b := pick(random, m.cells()), pick(random, m.cells())
			if want, got := fmt.Sprint(astar.Search(saved.World, a, b, nil)), fmt.Sprint(astar.Search(loaded.World, a, b, nil)); got != want {
				t.Fatalf("seed %d: %s, want %s", seed, got, want)
			}
		}
	}
	if size := len(must(roomsModel(seeded(1), 256, astar.Eight).grid().MarshalBinary())); size > 256*256/4 {
		t.Errorf("a map of rooms takes %d bytes", size)
	}
}

func goldenGrid() *astar.Grid {
	g, _, _ := parse("S..#..../.#...##./...#...G", astar.HexEvenRows)
	ok(g.SetCost(pt(4, 1), 2.5))
	ok(g.SetEdge(pt(0, 0), pt(1, 0), inf))
	ok(g.SetEdge(pt(2, 2), pt(5, 2), 0.1))
	return must(g.With(astar.Rules{Radius: 0.25}))
}

// Every later release must still load this file.
func TestGoldenGrid(t *testing.T) {
	file := must(os.ReadFile("../../testdata/grid-v1.bin"))
	g := must(loadSaved(file))
	if path := must(astar.Search(g, pt(0, 0), pt(7, 2), nil)); !near(path.Cost, 6.1) || g.Cost(pt(4, 1)) != 2.5 || g.Draw(nil) != goldenGrid().Draw(nil) {
		t.Errorf("the path is %v on\n%s", path, g.Draw(nil))
	}
	if !bytes.Equal(must(goldenGrid().MarshalBinary()), file) {
		t.Error("the bytes written differ from the golden file")
	}
}

func TestBadSavesAreRefused(t *testing.T) {
	file, g := must(goldenGrid().MarshalBinary()), must(astar.NewGrid(2, 2, astar.Four))
	for i := range file {
		wantError(t, g.UnmarshalBinary(file[:i]), nil, "truncated")
		damaged := slices.Clone(file)
		damaged[i] ^= 0x40
		wantError(t, g.UnmarshalBinary(damaged), nil, map[bool]string{true: "version 65", false: "damaged"}[i == 8])
		wantError(t, g.UnmarshalBinary(resealed(file[:i])), nil, "saved grid")
	}
	wantError(t, g.UnmarshalBinary(resealed(append(slices.Clone(file), 0))), nil, "left over")
	for side, cause := range map[uint64]string{4000: "damaged", 1 << 20: "too large"} {
		vast := slices.Concat(binary.AppendUvarint(binary.AppendUvarint(slices.Clone(file[:10]), side), side), file[12:])
		if n := bytesAllocatedBy(func() { wantError(t, g.UnmarshalBinary(resealed(vast)), nil, cause) }); n > 1<<20 {
			t.Errorf("a claim of %d cells a side allocated %d bytes", side, n)
		}
	}
	if g.Bounds().Max != pt(2, 2) {
		t.Error("a refused save changed the grid")
	}
	wantError(t, errorOf(must(g.With(astar.Rules{Cost: func(point, float64) float64 { return 1 }})).MarshalBinary()), nil, "Cost function")
	wantError(t, errorOf(new(astar.Grid).MarshalBinary()), nil, "nil")
	wantError(t, (*astar.Grid)(nil).UnmarshalBinary(file), nil, "nil")
}

func FuzzUnmarshalGrid(f *testing.F) {
	f.Add(must(goldenGrid().MarshalBinary()))
	f.Add(must(maze.grid().MarshalBinary()))
	f.Fuzz(func(t *testing.T, data []byte) {
		g, err := loadSaved(resealed(data))
		if err != nil {
			wantError(t, err, nil, "saved grid")
			return
		}
		corner, again := g.Bounds().Max.Sub(pt(1, 1)), must(loadSaved(must(g.MarshalBinary())))
		if want, got := fmt.Sprint(astar.Search(g, point{}, corner, nil)), fmt.Sprint(astar.Search(again, point{}, corner, nil)); got != want {
			t.Errorf("saved again, %s became %s", want, got)
		}
	})
}

func TestALoadIsAnEdit(t *testing.T) {
	dearer := func(_ point, cost float64) float64 { return 2 * cost }
	for _, next := range []string{"S.#.G/..#../...../.....", "S..G/....", "S.#......G/..#......./........../........../.........."} {
		g, start, _ := parse("S...G/...../...../.....", astar.Four)
		rules := []astar.Rules{{Size: 2}, {Radius: 0.4}, {Cost: dearer}, {Cost: dearer, Fixed: true}, {Cost: dearer, Fixed: true, Size: 2}}
		var views []*astar.Grid
		for _, r := range rules {
			views = append(views, must(g.With(r)))
			must(astar.Search(last(views), start, pt(3, 0), nil))
		}
		landmarks, paused := must(g.Landmarks(ctx, astar.LandmarkOptions{})), astar.Searcher[point]{Graph: views[0], Plain: true}
		ok(paused.Begin(astar.Query[point]{Starts: []point{start}, Goals: []point{pt(3, 2)}}))
		if _, done, err := paused.Resume(ctx, 1); done {
			t.Fatalf("done at once, with %v", err)
		}

		m, marks := modelOf(rowsOf(next), astar.Eight, 0.5)
		ok(g.UnmarshalBinary(must(m.grid().MarshalBinary())))
		if _, _, err := paused.Resume(ctx, 99); err != astar.ErrChanged || !landmarks.Stale() {
			t.Errorf("%s: Resume gives %v, and Stale %v", next, err, landmarks.Stale())
		}
		goal := marks['G'].Sub(pt(1, 0))
		for i, view := range views {
			oracle := m.under(rules[i]).oracle()
			wantCheapest(t, oracle, &astar.Searcher[point]{Graph: view, Heuristic: landmarks}, start, goal, costIn(oracle.distances(start), goal))
		}
	}
}

func TestLoadsThatDoNotSuitWhatIsUnderWay(t *testing.T) {
	g := must(astar.NewGrid(40, 40, astar.Eight))
	tank, hexagons := must(g.With(astar.Rules{Size: 2})), must(must(astar.NewGrid(2, 2, astar.HexOddRows)).MarshalBinary())
	s := astar.Searcher[point]{Graph: tank, Trace: func(astar.Step[point]) { ok(g.UnmarshalBinary(hexagons)) }}
	wantError(t, errorOf(s.Search(ctx, pt(30, 30), pt(0, 0))), astar.ErrChanged)
	if wantError(t, errorOf(astar.Search(tank, pt(0, 0), pt(0, 0), nil)), nil, "Size", "HexOddRows"); tank.Cost(pt(0, 0)) != inf {
		t.Error("a square stands on hexagons")
	}
	wantError(t, errorOf(tank.MarshalBinary()), nil, "Size", "HexOddRows")
}

// goldenNetwork is A>B, a lone C, and a small town.
func goldenNetwork() *astar.Network[string] {
	n := new(astar.Network[string])
	ok(n.AddEdge("A", "B", 1))
	ok(n.AddNode("C"))
	for i := range 20 {
		ok(n.AddTwoWay(fmt.Sprint(i), fmt.Sprint(i+5), 2))
		ok(n.AddTwoWay(fmt.Sprint(i+i/4), fmt.Sprint(i+i/4+1), 3))
	}
	return n
}

// Every later release must still load this file.
func TestGoldenPreparation(t *testing.T) {
	n, file := goldenNetwork(), must(os.ReadFile("../../testdata/prepared-v1.bin"))
	stream := bytes.NewReader(append(slices.Clone(file), "more"...))
	ok(n.ReadPrepared(stream))
	wantError(t, errorOf(astar.Search(n, "A", "C", nil)), astar.ErrNoPath)
	if must(astar.Search(n, "A", "B", nil)).Cost != 1 || must(astar.Search(n, "0", "24", nil)).Cost != 20 || !bytes.Equal(savedPreparation(n), file) || stream.Len() != 4 {
		t.Error("the golden file gives other routes, is written back differently, or is read beyond its end")
	}
}

func TestBadPreparationsAreRefused(t *testing.T) {
	file, n := savedPreparation(prepared(goldenNetwork())), goldenNetwork()
	for i := range file {
		wantError(t, n.ReadPrepared(bytes.NewReader(file[:i])), nil, "truncated")
		damaged := slices.Clone(file)
		damaged[i] ^= 0x40
		wantError(t, n.ReadPrepared(bytes.NewReader(damaged)), nil, map[bool]string{true: "version 65", false: "damaged"}[i == 8])
	}
	twice := slices.Clone(file)
	copy(twice[21:25], twice[25:])
	wantError(t, n.ReadPrepared(bytes.NewReader(resealed(twice))), nil, "each node once")
	wantError(t, street(28).ReadPrepared(bytes.NewReader(file)), nil, "another network")
	wantError(t, n.ReadPrepared(iotest.ErrReader(io.ErrClosedPipe)), io.ErrClosedPipe)
	wantError(t, n.ReadPrepared(nil), nil, "nil")
	wantError(t, (*astar.Network[int])(nil).ReadPrepared(bytes.NewReader(file)), nil, "nil")
	wantError(t, n.WritePrepared(io.Discard), nil, "not prepared")
	wantError(t, prepared(n).WritePrepared(nil), nil, "nil")
	_, closed := io.Pipe()
	ok(closed.Close())
	wantError(t, n.WritePrepared(closed), io.ErrClosedPipe)
}

// FuzzReadPrepared checks that whatever is accepted gives right routes.
func FuzzReadPrepared(f *testing.F) {
	file := savedPreparation(prepared(goldenNetwork()))
	f.Add(file, []byte{1, 9, 4, 20})
	f.Fuzz(func(t *testing.T, data, swaps []byte) {
		data = slices.Clone(data)
		for i := 1; i < len(swaps) && len(data) == len(file); i += 2 {
			a, b := 21+4*int(swaps[i-1]%28), 21+4*int(swaps[i]%28)
			data[a], data[b] = data[b], data[a]
		}
		n, plain := goldenNetwork(), goldenNetwork()
		if err := n.ReadPrepared(bytes.NewReader(resealed(data))); (err == nil) != n.Prepared() {
			t.Fatalf("error %v, but Prepared is %v", err, n.Prepared())
		}
		nodes := slices.Collect(n.Nodes())
		got, want := must((&astar.Searcher[string]{Graph: n}).Matrix(ctx, nodes, nodes)), must((&astar.Searcher[string]{Graph: plain}).Matrix(ctx, nodes, nodes))
		if !slices.EqualFunc(got, want, slices.Equal) {
			t.Error("the routes differ")
		}
	})
}
