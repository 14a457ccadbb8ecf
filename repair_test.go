package astar

import (
	"errors"
	"image"
	"math/rand/v2"
	"slices"
	"testing"
)

// Bends add nodes and arcs but few triangles, as on real roads.
func TestARepairOfRoadsIsNotGivenUpEarly(t *testing.T) {
	n := lattice(20, 100)
	if err := n.Prepare(t.Context(), PrepareOptions{}); err != nil {
		t.Fatal(err)
	}
	h := n.prepared
	for edge := 0; edge < n.EdgeCount(); edge += n.EdgeCount() / 300 {
		_ = n.SetEdgeCost(edge, 500)
	}
	if edits, _ := n.log.since(h.cursor); !h.follow(edits) {
		t.Fatal("no repair was begun")
	}
	chunks := 1
	for ; !h.repairSome(); chunks++ {
		if !h.complete() {
			t.Fatalf("the repair was given up after %d chunks", chunks)
		}
	}
	if chunks == 1 {
		t.Error("the repair is too small to tell")
	}
}

func setFence(t *testing.T, g *Grid, a, b Point) {
	t.Helper()
	if err := errors.Join(g.SetEdge(a, b, infinity), g.SetEdge(b, a, infinity)); err != nil {
		t.Fatal(err)
	}
}

// The fence is taken away behind the log's back, so each position that looks at it again shows.
func TestAnEditToACostLooksAtNoFence(t *testing.T) {
	for _, c := range []struct {
		moves Moves
		rules Rules
	}{{Eight, Rules{Radius: 9}}, {Eight, Rules{Size: 9}}, {HexOddRows, Rules{Radius: 9}}} {
		g, _ := NewGrid(64, 64, c.moves)
		setFence(t, g, Pt(30, 30), Pt(31, 30))
		view, _ := g.With(c.rules)
		layer, _ := view.settled(checkpoint{})
		before := layer.clone()

		base := g.terrain()
		for _, p := range []Point{Pt(30, 30), Pt(31, 30)} {
			base.edges.cells[base.id(p)].fenced = 0
			base.edges.cells[base.id(p)].flags &^= hasOut
		}
		_ = g.SetCost(Pt(33, 30), 2)
		_, _ = view.settled(checkpoint{})
		looked := 0
		eachCell(g.Bounds(), func(p Point) {
			id := layer.id(p)
			if layer.isOpen(id) != before.isOpen(id) || !slices.Equal(layer.edgesFrom(id), before.edgesFrom(id)) {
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
	g, _ := NewGrid(64, 64, HexOddRows)
	setFence(t, g, Pt(55, 55), Pt(56, 55))
	view, _ := g.With(Rules{Radius: 2.05})
	layer, _ := view.settled(checkpoint{})
	b := view.view().top().body
	ground := g.terrain()
	ground.costs[ground.id(Pt(20, 20))] = infinity
	area := image.Rect(10, 10, 30, 30)
	b.markGrazing(layer, ground, area)
	looked := 0
	wouldShow := 0
	eachCell(area, func(p Point) {
		looked += oneIf(layer.grazing(layer.id(p)) != 0)
		wouldShow += oneIf(b.grazing(ground, p, allDirections, func(cell Point) bool { return cell != Pt(20, 20) }) != 0)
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
		g, _ := NewGrid(side, side, []Moves{Eight, EightCutCorners, HexOddRows, HexEvenColumns}[round%4])
		view, err := g.With(shapes[round%len(shapes)])
		if err != nil { // a square on hexagons
			continue
		}
		for range 40 {
			p := Pt(11+random.IntN(6), 11+random.IntN(6))
			next := p.Add(steps[random.IntN(8)])
			switch random.IntN(8) {
			case 0:
				setFence(t, g, p, next)
			case 1:
				_ = g.SetEdge(p, next, []float64{infinity, 0.5, 4}[random.IntN(3)])
			case 2:
				for _, step := range steps {
					_ = g.ClearEdge(p, p.Add(step))
				}
			default:
				_ = g.SetCost(p, []float64{infinity, 1, 1, 2, 7}[random.IntN(5)])
			}
			repaired, _ := view.settled(checkpoint{})
			fresh, _ := view.Clone().settled(checkpoint{})
			isOpen := func(p Point) bool { return g.Cost(p) < infinity }
			eachCell(g.Bounds(), func(p Point) {
				id := fresh.id(p)
				grazing := view.view().top().body.grazing(g.terrain(), p, fresh.legal[fresh.around[id]], isOpen)
				sameEdges := slices.Equal(repaired.edgesFrom(id), fresh.edgesFrom(id))
				if repaired.costs[id] != fresh.costs[id] || repaired.grazing(id) != grazing || !sameEdges {
					t.Fatalf("round %d: the repair differs from a rebuild at %v", round, p)
				}
			})
		}
	}
}
