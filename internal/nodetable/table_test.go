package nodetable

import (
	"fmt"
	"image"
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/astar/astar/internal/graph"
)

func checkTable[N comparable](t *testing.T, node func(i int) N) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 1))
	var table Table[N]
	want := map[N]int32{}
	for step := range 6000 {
		if step == 3000 {
			table.KeepFirst(100)
			maps.DeleteFunc(want, func(_ N, id int32) bool { return id >= 100 })
		}
		n := node(random.IntN(2000))
		id, known := want[n]
		if !known {
			id = graph.None
		}
		if got := table.Find(n); got != id {
			t.Fatalf("step %d: %v is found as %d, want %d", step, n, got, id)
		}
		if !known {
			want[n] = int32(len(want))
		}
		if got := table.Intern(n); got != want[n] || table.Node(got) != n {
			t.Fatalf("step %d: %v is numbered %d, want %d", step, n, got, want[n])
		}
	}
}

func TestTableMatchesAMap(t *testing.T) {
	checkTable(t, func(i int) image.Point { return image.Pt(i%50, i/50) })
	checkTable(t, func(i int) string { return fmt.Sprint(i) })
}
