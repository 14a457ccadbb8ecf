package main

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/image/bmp"

	"github.com/astar/astar"
)

const plainYAML = `image: floor.img
resolution: 0.05
origin: [1, 2, 0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
`

// edited returns plainYAML with each old text replaced by the new one after it.
func edited(oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(plainYAML) }

// writeMap returns the name of a YAML file, with floor.img beside it.
func writeMap(t *testing.T, yaml, img string) string {
	t.Helper()
	folder := t.TempDir()
	for name, content := range map[string]string{"map.yaml": yaml, "floor.img": img} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(folder, "map.yaml")
}

func encode(t *testing.T, encoder func(io.Writer, image.Image) error, pixels ...color.Color) string {
	t.Helper()
	img := image.NewNRGBA(image.Rect(0, 0, len(pixels), 1))
	for x, pixel := range pixels {
		img.Set(x, 0, pixel)
	}
	var encoded strings.Builder
	if err := encoder(&encoded, img); err != nil {
		t.Fatal(err)
	}
	return encoded.String()
}

// wantCosts checks the costs of a map of one row.
func wantCosts(t *testing.T, yaml, img string, want ...float64) {
	t.Helper()
	m, err := openMap(writeMap(t, yaml, img))
	if err != nil {
		t.Errorf("%q: %v", yaml, err)
		return
	}
	for x, cost := range want {
		if got := m.grid.Cost(astar.Pt(x, 0)); got != cost && !(math.Abs(got-cost) < 1e-4) {
			t.Errorf("%q: pixel %d of %.20q costs %v, want %v", yaml, x, img, got, cost)
		}
	}
}

func wantOutput(t *testing.T, want string, args ...string) {
	t.Helper()
	var out strings.Builder
	if err := run(args, &out); err != nil || !strings.Contains(out.String(), want) {
		t.Errorf("robot %q = %q, %v; want %q", args, out.String(), err, want)
	}
}

func wantFault(t *testing.T, want string, args ...string) {
	t.Helper()
	if err := run(args, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("robot %q fails with %v; want %q", args, err, want)
	}
}

func TestWaysToWriteTheYAML(t *testing.T) {
	want := settings{
		frame: frame{origin: position{1, 2}, resolution: 0.05},
		image: "floor.img", mode: "trinary", freeThresh: 0.196, occupiedThresh: 0.65,
	}
	for _, yaml := range []string{
		plainYAML,
		strings.TrimSpace(plainYAML),
		"\ufeff" + edited("\n", "\r\n"),
		"%YAML 1.1\n---\n" + edited("\n", " # a comment\n\n"),
		"{" + edited("\n", ", ") + "}",
		`{"image":"floor.img","resolution":5e-2,"origin":[1,2,0],"occupied_thresh":0.65,"free_thresh":0.196}`,
		edited("image", "Image", "free_thresh", "FREE_THRESH") + "Mode: Trinary\n",
		edited("floor.img", "'floor.img'", "0.05", `"0.05"`),
		edited("[1, 2, 0]", "\n- 1.0\n- '2'\n- -0.0"),
		"side: &side 0.05\nzero: &zero 0\n" + edited("0.05", "*side", " 0]", " *zero]"),
		plainYAML + "notes:\n  negate: 1\n  image: other.pgm\n  mode: raw\n",
		"notes:\n  negate: 1\n" + edited("negate: 0\n", ""),
		plainYAML + "notes: |\n  negate: 1\n",
	} {
		if got, err := parseSettings([]byte(yaml)); err != nil || got != want {
			t.Errorf("%q gives %+v, %v", yaml, got, err)
		}
	}
}

func TestNegate(t *testing.T) {
	const img = "P2 2 1 255 254 0"
	for _, word := range []string{"0", "false", "no", "No", "FALSE", "'0'"} {
		wantCosts(t, edited("negate: 0", "negate: "+word), img, free, wall)
	}
	for _, word := range []string{"1", "true", "yes", "YES", "True", `"1"`} {
		wantCosts(t, edited("negate: 0", "negate: "+word), img, wall, free)
	}
}

func TestModes(t *testing.T) {
	const hall = "P2 5 1 255 254 254 180 254 254"
	wantCosts(t, plainYAML, hall, 1, 1, wall, 1, 1)
	wantCosts(t, edited("occupied_thresh: 0.65\n", ""), hall, 1, 1, wall, 1, 1)
	wantCosts(t, plainYAML+"mode: scale", hall, 1, 1, 1.8645, 1, 1)
	wantOutput(t, "4 free, 1 open but dearer, 0 occupied or unknown\nwaypoints:\n  1.025,2.025\n  1.225,2.025\nlength: 0.200 m\n",
		"-from", "1,2", "-to", "1.2,2", writeMap(t, plainYAML+"mode: scale", hall))

	// 204 and 102 lie exactly on the thresholds.
	scale := edited("0.196", "0.2", "0.65", "0.6") + "mode: scale"
	wantCosts(t, scale, "P2 6 1 255 204 203 153 103 102 0", 1, 1.0392, 3, 4.9608, wall, wall)
	wantCosts(t, strings.Replace(scale, "negate: 0", "negate: 1", 1), "P2 3 1 255 51 102 153", 1, 3, wall)
	wantCosts(t, edited("0.196", "0.2", "0.65", "0.2")+"mode: scale", "P2 2 1 255 204 203", 1, wall)

	const percentages = "P2 6 1 255 0 50 99 100 101 255"
	wantCosts(t, edited("negate: 0", "negate: 1")+"mode: raw", percentages, 1, 3, 4.96, wall, wall, wall)
	wantCosts(t, "{image: floor.img, resolution: 1, origin: [0, 0, 0], mode: raw}", percentages, 1, 3)
}

func TestColourAndTransparency(t *testing.T) {
	pink := color.NRGBA{255, 128, 255, 255}
	yellow := color.NRGBA{255, 255, 0, 255}
	img := encode(t, png.Encode, pink, yellow, color.NRGBA{255, 255, 255, 254}, color.NRGBA{0, 0, 0, 254})
	wantCosts(t, plainYAML, img, wall, 1, wall, wall)
	wantCosts(t, plainYAML+"mode: scale", img, 1.8489, 1, wall, wall)
	wantCosts(t, plainYAML+"mode: raw", img, wall, wall, wall, wall)
}

func TestImagesAreKnownByContent(t *testing.T) {
	encodeJPEG := func(w io.Writer, img image.Image) error { return jpeg.Encode(w, img, nil) }
	for _, img := range []string{
		"P5 3 1 255 \xfe\x00\xfe",
		"P2 3 1 255 254 0 254",
		"\ufeffP2\r\n3 1\r\n255\r\n254 0 254\r\n",
		encode(t, png.Encode, color.White, color.Black, color.White),
		encode(t, bmp.Encode, color.White, color.Black, color.White),
		encode(t, encodeJPEG, color.White, color.Black, color.White),
	} {
		wantCosts(t, plainYAML, img, free, wall, free)
	}
	elsewhere := filepath.Join(filepath.Dir(writeMap(t, "", "P2 2 1 255 0 254")), "floor.img")
	wantCosts(t, edited("floor.img", elsewhere), "", wall, free)

	wantFault(t, "floor.img is not a PGM, PNG, JPEG or BMP image", writeMap(t, plainYAML, "GIF89a"))
	wantFault(t, "more pixels than the header's 2×1", writeMap(t, plainYAML, "P2 2 1 255 0 0 0"))
}

func TestBadYAML(t *testing.T) {
	for yaml, fault := range map[string]string{
		"":                                  "image is missing",
		"P2 1 1 255 0":                      "want a map's YAML file",
		edited("0]", "0"):                   "want a map's YAML file",
		"map:\n  " + edited("\n", "\n  "):   "image is missing",
		edited("floor.img", ""):             `line 1: image is ""`,
		edited("floor.img", "[a, b]"):       "line 1: image must be the name of a file",
		edited("floor.img", "lost.pgm"):     "lost.pgm",
		edited("resolution", "size"):        "resolution is missing",
		edited("0.05", "0,05"):              `line 2: resolution is "0,05"; want the side of a cell in metres`,
		edited("0.05", "0"):                 `resolution is "0"`,
		edited("0.05", "NaN"):               `resolution is "NaN"`,
		edited("origin", "corner"):          "origin is missing",
		edited("1, 2, 0", "1, 2"):           "line 3: origin must be [x, y, yaw]",
		edited("1, 2, 0", "1,5, 2, 0"):      "origin must be",
		edited("1, 2, 0", "1, ~, 0"):        "origin must be",
		edited("1, 2, 0", "1, 2, .inf"):     "origin must be",
		edited("negate: 0", "negate: 2"):    `negate is "2"`,
		edited("negate: 0", "negate:"):      `negate is ""`,
		edited("free_thresh", "free"):       "free_thresh is missing",
		edited("0.196", "25"):               `free_thresh is "25"; want a number from 0 to 1`,
		edited("0.65", "-1"):                `occupied_thresh is "-1"`,
		edited("0.196", "0.7"):              "above the occupied_thresh of 0.65",
		edited("occ", "") + "mode: scale\n": "occupied_thresh is missing",
		plainYAML + "mode: binary\n":        "want one of trinary, scale, raw",
		plainYAML + "Negate: 1\n":           "negate is given twice",
		plainYAML + "negate: 1\n":           `"negate" already defined`,
	} {
		wantFault(t, fault, writeMap(t, yaml, "P2 1 1 255 254"))
	}
}

// The bottom row and the right column are free.
const corner = `P2 4 3 255
	  0   0   0 254
	  0   0   0 254
	254 254 254 254`

func TestPositionsAreInMetres(t *testing.T) {
	file := writeMap(t, plainYAML, corner)
	wantOutput(t, "map: 0.2 × 0.15 m, from 1,2 to 1.2,2.15, at 0.05 m a cell\ncells: 6 free,", file)
	// The goal is on the edge of its cell, where (1.15 - 1) / 0.05 is just below 3.
	wantOutput(t, "waypoints:\n  1.025,2.025\n  1.175,2.025\n  1.175,2.125\nlength: 0.250 m\n", "-from", "1, 2", "-to", "1.15,2.1", file)
	wantOutput(t, "waypoints:\n  1.025,2.025\nlength: 0.000 m\n", "-from", "1,2", "-to", "1.01,2.01", file)
	for _, off := range []string{"0.99,2", "1,1.99", "1.2,2", "1.15,2.15", "1000000000000,2"} {
		wantFault(t, "the goal "+off+" is off the map, which is 0.2 × 0.15 m, from 1,2 to 1.2,2.15", "-from", "1,2", "-to", off, file)
	}
}

func TestYaw(t *testing.T) {
	file := writeMap(t, edited("2, 0]", "2, 1.5707963267948966]"), corner)
	wantOutput(t, "with corners at 1,2, 1,2.2, 0.85,2.2 and 0.85,2", file)
	wantOutput(t, "waypoints:\n  0.975,2.025\n  0.975,2.175\n  0.875,2.175\nlength: 0.250 m\n", "-from", "0.98,2.02", "-to", "0.88,2.18", file)
	wantFault(t, "off the map", "-from", "1.02,2.02", "-to", "0.88,2.18", file)
}

func TestRadius(t *testing.T) {
	// A corridor of 0.07 m, in which 0.035 / 0.01 is just above 3.5 cells.
	file := writeMap(t, edited("0.05", "0.01"), "P2 9 7 255"+strings.Repeat(" 254", 63))
	wantOutput(t, "length: 0.020 m", "-radius", "0.035", "-from", "1.035,2.035", "-to", "1.055,2.035", file)
	wantFault(t, "the start 1.015,2.035 is too near a wall or the map's edge for a radius of 0.035 m; the robot fits at 1.035,2.035",
		"-radius", "0.035", "-from", "1.015,2.035", "-to", "1.055,2.035", file)
	wantFault(t, "fits nowhere", "-radius", "0.036", "-from", "1.035,2.035", "-to", "1.055,2.035", file)
}

func TestOffice(t *testing.T) {
	wantOutput(t, "waypoints:\n  -1.375,0.875\n")
	wantOutput(t, "  1.375,0.875\nlength: ", "-radius", "0.3")
	wantFault(t, "no route from -1.125,0.625 to 0.625,0.625 for a robot of radius 0.4 m", "-radius", "0.4", "-from", "-1.125,0.625", "-to", "0.625,0.625")
	wantFault(t, "the goal 1.3,-1.1 is in occupied or unknown space; the robot fits at 1.125,-1.125", "-from", "-1,0", "-to", "1.3,-1.1")
}

func TestBadFlags(t *testing.T) {
	wantFault(t, "both -from and -to", "-from", "0,0")
	wantFault(t, "after the flags", "office.yaml", "-radius", "1")
	wantFault(t, "-radius is -1", "-radius", "-1")
	wantFault(t, "-radius is NaN", "-radius", "NaN")
	for _, text := range []string{"1", "1,5,2,5", "1,NaN", "x,1"} {
		if err := positionFlag(new(*position))(text); err == nil {
			t.Errorf("%q is read as a position", text)
		}
	}
}

func TestPicture(t *testing.T) {
	file := filepath.Join(t.TempDir(), "route.png")
	wantOutput(t, "length", "-from", "1,2", "-to", "1.15,2.1", "-png", file, writeMap(t, plainYAML, corner))
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	scale := picture.Bounds().Dx() / 4
	for _, cell := range []astar.Point{{X: 1, Y: 2}, {X: 2, Y: 2}, {X: 3, Y: 2}, {X: 3, Y: 1}} {
		if r, g, _, _ := picture.At(cell.X*scale, cell.Y*scale).RGBA(); r < 2*g {
			t.Errorf("cell %v is on the route, but is not red", cell)
		}
	}
}

func TestNav2Maps(t *testing.T) {
	data := os.Getenv("ASTAR_DATA")
	if data == "" {
		t.Skip("ASTAR_DATA is not set")
	}
	for name, want := range map[string]string{
		"depot":       "cells: 179481 free,",
		"warehouse":   "cells: 1422292 free,",
		"100by100_10": "cells: 3586940 free,",
	} {
		wantOutput(t, want, filepath.Join(data, "robot", name+".yaml"))
	}
}

func TestWhatMapSaverWrites(t *testing.T) {
	const img = "P2 4 1 255 254 205 205 0"
	for _, yaw := range []string{"-nan", "nan", ".NaN", "-nan(ind)"} {
		wantOutput(t, "from 1,2 to 1.2,2.05,", writeMap(t, edited("2, 0]", "2, "+yaw+"]"), img))
	}
	wantFault(t, "origin", writeMap(t, edited("[1,", "[-nan,"), img))
	wantCosts(t, edited("negate: 0", "negate: off"), img, free, wall, wall, wall)
	wantCosts(t, edited("negate: 0", "negate: On"), img, wall, wall, wall, free)

	lenient := edited("0.196", "0.25")
	wantCosts(t, lenient, img, free, free, free, wall)
	wantOutput(t, "unknown that the thresholds open: 2;", writeMap(t, lenient, img))
	wantOutput(t, "open: 1;", writeMap(t, strings.Replace(lenient, "negate: 0", "negate: 1", 1), "P2 2 1 255 50 205"))
	if m, err := openMap(writeMap(t, plainYAML, img)); err != nil || m.unknownButOpen != 0 {
		t.Errorf("with the usual threshold: %+v, %v", m, err)
	}
}
