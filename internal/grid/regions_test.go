package grid

import (
	"cmp"
	"image"
	"math/rand/v2"
	"testing"

	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

// Edits come in batches, so that walls touch and pockets have several doors.
func TestRepairedRegionsMatchFreshOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	repaired := 0
	for round := range 400 {
		moves := []Moves{Four, Eight, EightCutCorners, EightSqueeze, HexOddRows}[round%5]
		g := openGrid(4+random.IntN(9), 4+random.IntN(9), moves)
		view, _ := g.With(Rules{Radius: 0.4 * float64(round%2)})
		anywhere := func() image.Point { return image.Pt(random.IntN(g.Bounds().Dx()), random.IntN(g.Bounds().Dy())) }
		for range 25 {
			for range 1 + random.IntN(6) {
				p := anywhere()
				_ = g.SetCost(p, []float64{1, 1, num.Inf}[random.IntN(3)])
				if q := p.Add(Steps[random.IntN(8)]); round%3 == 0 {
					_, _ = g.SetEdge(p, q, num.Inf), g.SetEdge(q, p, num.Inf)
				}
			}
			edited, _ := view.Settled(task.Checkpoint{})
			fresh := edited.clone()
			fresh.regions = regions{terrain: fresh}
			repaired += num.OneIf(edited.KnowsRegions())
			_, _ = edited.NeedRegions(task.Checkpoint{}), fresh.NeedRegions(task.Checkpoint{})
			there, back := map[int32]int32{}, map[int32]int32{}
			for id := range int32(len(fresh.Costs)) {
				a, b := edited.regions.of(id), fresh.regions.of(id)
				there[a], back[b] = cmp.Or(there[a], b), cmp.Or(back[b], a)
				if there[a] != b || back[b] != a {
					t.Fatalf("round %d: the region of %v differs\n%s", round, fresh.Point(id), draw(view))
				}
			}
		}
	}
	if repaired < 400*25/2 {
		t.Errorf("only %d batches were repaired", repaired)
	}
}
