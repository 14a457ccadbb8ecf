package cch

import (
	"image"
	"slices"
	"testing"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/task"
)

func TestOneChangeIsRepairedLocally(t *testing.T) {
	n := lattice(20, 4)
	h := prepare(t, &n.Store)
	start := graph.End{ID: n.ids.Find(image.Pt(0, 0))}
	goal := graph.End{ID: n.ids.Find(image.Pt(80, 80))}
	for edge := 0; edge < len(n.Edges); edge += 97 {
		n.Reprice(int32(edge), float64(edge%9))
		if err := h.Update(task.Checkpoint{}); err != nil {
			t.Fatal(err)
		}
		if _, _, found := h.Route(new(UpwardSearcher), start, goal); !found {
			t.Fatal("there is no route")
		}
	}
	cursor := n.Log.Count
	n.Reprice(5, 77)
	if edits, _ := n.Log.Since(cursor); !h.Follow(edits) || !h.repairSome() {
		t.Error("one change took a full customization")
	}
	whole := newHierarchy(h.hierarchyShape, &n.Store)
	if _ = whole.Update(task.Checkpoint{}); !slices.Equal(h.unpackings, whole.unpackings) {
		t.Error("the repairs differ from a full customization")
	}
}

// Bends add nodes and arcs but few triangles, as on real roads.
func TestARepairOfRoadsIsNotGivenUpEarly(t *testing.T) {
	n := lattice(20, 100)
	h := prepare(t, &n.Store)
	cursor := n.Log.Count
	for edge := 0; edge < len(n.Edges); edge += len(n.Edges) / 300 {
		n.Reprice(int32(edge), 500)
	}
	if edits, _ := n.Log.Since(cursor); !h.Follow(edits) {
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
