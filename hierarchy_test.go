package astar

import (
	"slices"
	"testing"
)

func lattice(side, bends int) *Network[Point] {
	n := new(Network[Point])
	for line := 0; line <= side*bends; line += bends {
		for along := range side * bends {
			_ = n.AddTwoWay(Pt(along, line), Pt(along+1, line), float64(1+(along*7+line)%5))
			_ = n.AddTwoWay(Pt(line, along), Pt(line, along+1), float64(1+(along+line*3)%7))
		}
	}
	return n
}

func TestHierarchyIsSmallAndShallow(t *testing.T) {
	var line Network[Point]
	for x := range 20_000 {
		_ = line.AddTwoWay(Pt(x, 0), Pt(x+1, 0), 1)
	}
	for name, c := range map[string]struct {
		network      *Network[Point]
		arcs, height int
	}{"streets": {lattice(40, 1), 18, 150}, "bends": {lattice(20, 8), 3, 90}, "line": {&line, 3, 60}} {
		_ = c.network.Prepare(t.Context(), PrepareOptions{})
		if s := c.network.prepared; len(s.heads) > c.arcs*len(s.rankOf) || s.height > c.height {
			t.Errorf("%s: %d shortcut arcs for %d nodes, %d high", name, len(s.heads), len(s.rankOf), s.height)
		}
	}
}

func TestOneChangeIsRepairedLocally(t *testing.T) {
	n := lattice(20, 4)
	_ = n.Prepare(t.Context(), PrepareOptions{})
	h := n.prepared
	for edge := 0; edge < n.EdgeCount(); edge += 97 {
		_ = n.SetEdgeCost(edge, float64(edge%9))
		if _, err := Search(n, Pt(0, 0), Pt(80, 80), nil); err != nil {
			t.Fatal(err)
		}
	}
	_ = n.SetEdgeCost(5, 77)
	if edits, _ := n.log.since(h.cursor); !h.follow(edits) || !h.repairSome() {
		t.Error("one change took a full customization")
	}
	whole := newHierarchy(h.hierarchyShape, &n.edgeStore)
	if _ = whole.need(checkpoint{}, &n.log, whole); !slices.Equal(h.unpackings, whole.unpackings) {
		t.Error("the repairs differ from a full customization")
	}
}
