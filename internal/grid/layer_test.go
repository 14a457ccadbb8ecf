package grid

import (
	"errors"
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

func setFence(t *testing.T, g *Grid, a, b image.Point) {
	t.Helper()
	if err := errors.Join(g.SetEdge(a, b, num.Inf), g.SetEdge(b, a, num.Inf)); err != nil {
		t.Fatal(err)
	}
}

// The fence is taken away behind the log's back, so each position that looks at it again shows.
func TestAnEditToACostLooksAtNoFence(t *testing.T) {
	for _, c := range []struct {
		moves Moves
		rules Rules
	}{{Eight, Rules{Radius: 9}}, {Eight, Rules{Size: 9}}, {HexOddRows, Rules{Radius: 9}}} {
		g := openGrid(64, 64, c.moves)
		setFence(t, g, image.Pt(30, 30), image.Pt(31, 30))
		view, _ := g.With(c.rules)
		layer, _ := view.Settled(task.Checkpoint{})
		before := layer.clone()

		base := g.Terrain()
		for _, p := range []image.Point{image.Pt(30, 30), image.Pt(31, 30)} {
			base.edges.cells[base.ID(p)].fenced = 0
			base.edges.cells[base.ID(p)].flags &^= hasOut
		}
		_ = g.SetCost(image.Pt(33, 30), 2)
		_, _ = view.Settled(task.Checkpoint{})
		looked := 0
		EachCell(g.Bounds(), func(p image.Point) {
			id := layer.ID(p)
			if layer.IsOpen(id) != before.IsOpen(id) || !slices.Equal(layer.edgesFrom(id), before.edgesFrom(id)) {
				looked++
			}
		})
		if looked > 0 {
			t.Errorf("%v, %+v: %d positions looked at the fence", c.moves, c.rules, looked)
		}
	}
}

// A wall that only the ground knows of shows each position that looks at what it sweeps.
func TestAFarFenceMakesNoDiscLookForGrazing(t *testing.T) {
	g := openGrid(64, 64, HexOddRows)
	setFence(t, g, image.Pt(55, 55), image.Pt(56, 55))
	view, _ := g.With(Rules{Radius: 2.05})
	layer, _ := view.Settled(task.Checkpoint{})
	b := view.View().top().body
	ground := g.Terrain()
	ground.Costs[ground.ID(image.Pt(20, 20))] = num.Inf
	area := image.Rect(10, 10, 30, 30)
	b.markGrazing(layer, ground, area)
	looked := 0
	wouldShow := 0
	EachCell(area, func(p image.Point) {
		looked += num.OneIf(layer.grazing(layer.ID(p)) != 0)
		wouldShow += num.OneIf(b.grazing(ground, p, AllDirections, func(cell image.Point) bool { return cell != image.Pt(20, 20) }) != 0)
	})
	if looked > 0 || wouldShow == 0 {
		t.Errorf("%d positions looked, of %d that would show it", looked, wouldShow)
	}
}

// The edits are few and close together, so that what is known of each position is used again.
func TestRepairsAmongEdgesMatchARebuild(t *testing.T) {
	const side = 28
	random := rand.New(rand.NewPCG(2, 2))
	shapes := []Rules{{Radius: 0.5}, {Radius: 2.05}, {Radius: 2.3, Margin: 2, MarginCost: 1}, {Size: 2}, {Size: 5}}
	for round := range 60 {
		g := openGrid(side, side, []Moves{Eight, EightCutCorners, HexOddRows, HexEvenColumns}[round%4])
		view, err := g.With(shapes[round%len(shapes)])
		if err != nil { // a square on hexagons
			continue
		}
		for range 40 {
			p := image.Pt(11+random.IntN(6), 11+random.IntN(6))
			next := p.Add(Steps[random.IntN(8)])
			switch random.IntN(8) {
			case 0:
				setFence(t, g, p, next)
			case 1:
				_ = g.SetEdge(p, next, []float64{num.Inf, 0.5, 4}[random.IntN(3)])
			case 2:
				for _, step := range Steps {
					_ = g.ClearEdge(p, p.Add(step))
				}
			default:
				_ = g.SetCost(p, []float64{num.Inf, 1, 1, 2, 7}[random.IntN(5)])
			}
			repaired, _ := view.Settled(task.Checkpoint{})
			fresh, _ := view.Clone().Settled(task.Checkpoint{})
			isOpen := func(p image.Point) bool { return g.Cost(p) < num.Inf }
			EachCell(g.Bounds(), func(p image.Point) {
				id := fresh.ID(p)
				grazing := view.View().top().body.grazing(g.Terrain(), p, fresh.Legal[fresh.Around[id]], isOpen)
				sameEdges := slices.Equal(repaired.edgesFrom(id), fresh.edgesFrom(id))
				if repaired.Costs[id] != fresh.Costs[id] || repaired.grazing(id) != grazing || !sameEdges {
					t.Fatalf("round %d: the repair differs from a rebuild at %v", round, p)
				}
			})
		}
	}
}
