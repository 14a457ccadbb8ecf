package graph

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/astar/astar/internal/num"
)

func TestIDSetMatchesAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var s IDSet
	s.Reserve(200)
	want := map[int32]bool{}
	for step := range 5000 {
		id := random.Int32N(200)
		three := num.OneIf(want[id]) | num.OneIf(want[id+1])<<1 | num.OneIf(want[id+2])<<2
		if s.Has(id) != want[id] || int(s.Three(id)) != three {
			t.Fatalf("step %d: at %d, Has is %v and Three is %b", step, id, s.Has(id), s.Three(id))
		}
		switch {
		case step%700 == 0:
			s.Reset()
			clear(want)
		case step%3 == 0:
			if s.Remove(id) != want[id] {
				t.Fatalf("step %d: Remove is %v", step, !want[id])
			}
			want[id] = false
		default:
			if s.Add(id) == want[id] {
				t.Fatalf("step %d: Add is %v", step, want[id])
			}
			want[id] = true
		}
	}
}

func TestWithoutLoopsMatchesAScan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var visited IDSet
	for range 200 {
		var path, want []int32
		for range 20 {
			id := random.Int32N(15)
			path = append(path, id)
			if at := slices.Index(want, id); at >= 0 {
				want = want[:at]
			}
			want = append(want, id)
		}
		if got := WithoutLoops(slices.Clone(path), &visited); !slices.Equal(got, want) {
			t.Fatalf("%v became %v, want %v", path, got, want)
		}
	}
}
