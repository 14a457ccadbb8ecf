package apitest

import (
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"github.com/astar/astar"
)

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
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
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
