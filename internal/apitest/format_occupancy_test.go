package apitest

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/astar/astar"
)

func TestGridFromImage(t *testing.T) {
	t.Parallel()
	g := maze.Grid()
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
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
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
