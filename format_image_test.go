package astar_test

import (
	"image"
	"image/color"
	"io"
	"math"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/astar/astar"
)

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
