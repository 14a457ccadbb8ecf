package apitest

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/oracle"
)

func TestImageShowsEachKindOfCell(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
	const scale = 20
	for _, moves := range append(oracle.HexMoves, astar.Four) {
		m := oracle.RandomModel(seeded(1), 5, 4, moves, 0.3, []float64{1})
		m.Costs[0][0], m.Costs[0][1] = 1, 1
		g := m.Grid()
		m.Link(g, pt(0, 0), pt(1, 0), inf)
		img, marginX, marginY := must(g.Image(nil, nil, scale)), 0.5, 0.5
		if moves >= astar.HexOddColumns {
			marginX = 1 / math.Sqrt(3)
		} else if m.Hex() {
			marginY = 1 / math.Sqrt(3)
		}
		dark := func(x, y float64) bool {
			r, _, _, alpha := img.At(int((x+marginX)*scale), int((y+marginY)*scale)).RGBA()
			if alpha == 0 {
				t.Fatalf("%v: nothing is drawn at (%v, %v)", moves, x, y)
			}
			return r < 0x8000
		}
		for _, p := range m.Cells() {
			if x, y := m.Centre(p); dark(x+0.25, y+0.25) != (m.Cost(p) == inf) || dark(x-0.25, y-0.25) != (m.Cost(p) == inf) {
				t.Errorf("%v: %v has the wrong colour", moves, p)
			}
		}
		ax, ay := m.Centre(pt(0, 0))
		bx, by := m.Centre(pt(1, 0))
		if !dark(ax+0.46*(bx-ax), ay+0.46*(by-ay)) || dark(ax+0.6*(bx-ax), ay+0.6*(by-ay)) {
			t.Errorf("%v: the ledge is not drawn on its own side", moves)
		}
	}
}
