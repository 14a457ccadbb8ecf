package nodetable_test

import (
	"errors"
	"reflect"
	"testing"

	"github.com/astar/astar"
	"github.com/astar/astar/internal/nodetable"
)

// tableOf returns the table of a network, which the public API does not show.
func tableOf(n *astar.Network[string]) *nodetable.Table[string] {
	table := reflect.ValueOf(n).Elem().FieldByName("table")
	return reflect.NewAt(table.Type(), table.Addr().UnsafePointer()).Interface().(*nodetable.Table[string])
}

func TestRepeatedEndsAreNotHashedAgain(t *testing.T) {
	var roads astar.Network[string]
	s := astar.Searcher[string]{Graph: &roads}
	q := astar.Query[string]{Starts: []string{"a"}, Goals: []string{"c", "b"}}
	if err := errors.Join(roads.AddEdge("a", "b", 1), roads.AddEdge("b", "c", 1)); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if path, err := s.Find(t.Context(), q); err != nil || path.Cost != 1 {
			t.Fatal(path, err)
		}
		tableOf(&roads).ClearSlots()
	}
}
