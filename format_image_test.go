package astar_test

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/astar/astar"
)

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
