package astar_test

import (
	"image"
	"image/color"
	"testing"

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
