package apitest

import (
	"image"
	"image/color"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/astar/astar"
)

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
	t.Parallel()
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
	t.Parallel()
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
