package astar

import (
	"cmp"
	"image"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRepairsMatchARebuild(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 60 {
		width, height, moves := 1+random.IntN(70), 1+random.IntN(12), Four+Moves(round%4)
		g, _ := NewGrid(width, height, moves)
		view, _ := g.With([]Rules{{}, {Size: 3}, {Radius: 1.2}}[round%3])
		for range 40 {
			for range 1 + random.IntN(5) {
				_ = g.SetCost(Pt(random.IntN(width), random.IntN(height)), []float64{infinity, 1, infinity, 0.5, 7}[random.IntN(5)])
			}
			edited, _ := view.settled(checkpoint{})
			fresh, _ := newTerrain(width, height, moves, view.Cost)
			_, _ = edited.needJumps(checkpoint{}), fresh.needJumps(checkpoint{})
			if !slices.Equal(edited.jumps.cells, fresh.jumps.cells) || !slices.Equal(edited.costRanges, fresh.costRanges) ||
				!slices.Equal(edited.around, fresh.around) || edited.texture != fresh.texture {
				t.Fatalf("round %d: the repair differs from a rebuild\n%s", round, view.Draw(nil))
			}
		}
	}
}

func TestSmallEditsDoNotForceARebuild(t *testing.T) {
	g, _ := NewGrid(200, 200, Eight)
	view, _ := g.With(Rules{Size: 2})
	for i, g := range []*Grid{g, view} {
		terrain, _ := g.settled(checkpoint{})
		_, _ = terrain.needRegions(checkpoint{}), terrain.needJumps(checkpoint{})
		corner := Pt(50+50*i, 50)
		eachCell(image.Rect(-1, -1, 3, 3), func(p Point) {
			if !p.In(image.Rect(0, 0, 2, 2)) {
				_ = g.SetCost(corner.Add(p), infinity)
			}
		})
		_ = g.SetCost(Pt(7, 7+i), 3)
		if now, _ := g.settled(checkpoint{}); now != terrain || !terrain.knowsRegions() || !repairs(terrain) ||
			terrain.regions.of(terrain.id(corner)) == terrain.regions.of(terrain.id(Pt(0, 0))) {
			t.Errorf("grid %d: walling in a pocket was not repaired in place", i)
		}
	}
}

func TestDoorThatSplitsTheMapCostsNoRebuild(t *testing.T) {
	g, _ := loadGrid(300, 300, Eight, func(p Point) float64 { return map[bool]float64{true: infinity, false: 1}[p.X == 150 && p.Y != 9] })
	_ = g.SetCost(Pt(150, 9), infinity)
	if _, err := Search(g, Pt(0, 0), Pt(20, 7), nil); err != nil || g.terrain().knowsRegions() {
		t.Errorf("a short query gave %v, or the regions were worked out for it", err)
	}
	if path, err := Search(g, Pt(0, 0), Pt(200, 7), nil); err != ErrNoPath || path.Expanded != 0 || !g.terrain().knowsRegions() {
		t.Errorf("a query through the door gave %v, %v", path, err)
	}
}

func TestBodiesAreSharedAndBounded(t *testing.T) {
	g, _ := NewGrid(40, 40, Eight)
	settled := func(r Rules) *terrain {
		view, _ := g.With(r)
		t, _ := view.settled(checkpoint{})
		return t
	}
	if first := settled(Rules{Size: 2}); settled(Rules{Size: 2}) != first || settled(Rules{Radius: 1}) != settled(Rules{Radius: 1.01}) {
		t.Error("two views of one shape do not share it")
	}
	for size := range 30 {
		settled(Rules{Size: size})
	}
	if kept := len(g.terrain().bodies.layers); kept != keptBodies {
		t.Errorf("%d shapes are kept, want %d", kept, keptBodies)
	}
}

// repairs brings the jumps up to date, and reports whether that took no new build.
func repairs(t *terrain) bool {
	for !t.jumps.current(t.log) {
		if _ = t.jumps.step(t.log, &t.jumps); !t.jumps.complete() {
			return false
		}
	}
	return true
}

// Edits come in batches, so that walls touch and pockets have several doors.
func TestRepairedRegionsMatchFreshOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	repaired := 0
	for round := range 400 {
		moves := []Moves{Four, Eight, EightCutCorners, EightSqueeze, HexOddRows}[round%5]
		g, _ := NewGrid(4+random.IntN(9), 4+random.IntN(9), moves)
		view, _ := g.With(Rules{Radius: 0.4 * float64(round%2)})
		anywhere := func() Point { return Pt(random.IntN(g.Bounds().Dx()), random.IntN(g.Bounds().Dy())) }
		for range 25 {
			for range 1 + random.IntN(6) {
				p := anywhere()
				_ = g.SetCost(p, []float64{1, 1, infinity}[random.IntN(3)])
				if q := p.Add(steps[random.IntN(8)]); round%3 == 0 {
					_, _ = g.SetEdge(p, q, infinity), g.SetEdge(q, p, infinity)
				}
			}
			edited, _ := view.settled(checkpoint{})
			fresh := edited.clone()
			fresh.regions = regions{terrain: fresh}
			repaired += oneIf(edited.knowsRegions())
			_, _ = edited.needRegions(checkpoint{}), fresh.needRegions(checkpoint{})
			there, back := map[int32]int32{}, map[int32]int32{}
			for id := range int32(len(fresh.costs)) {
				a, b := edited.regions.of(id), fresh.regions.of(id)
				there[a], back[b] = cmp.Or(there[a], b), cmp.Or(back[b], a)
				if there[a] != b || back[b] != a {
					t.Fatalf("round %d: the region of %v differs\n%s", round, fresh.point(id), view.Draw(nil))
				}
			}
		}
	}
	if repaired < 400*25/2 {
		t.Errorf("only %d batches were repaired", repaired)
	}
}
