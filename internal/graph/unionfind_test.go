package graph

import (
	"math/rand/v2"
	"testing"
)

func TestUnionFindMatchesRelabelling(t *testing.T) {
	const size = 50
	random := rand.New(rand.NewPCG(1, 1))
	var f UnionFind
	var labels [size]int32
	for i := range labels {
		labels[i] = f.Add()
	}
	for range size {
		a, b := random.Int32N(size), random.Int32N(size)
		f.Merge(a, b)
		kept, dropped := labels[a], labels[b]
		for i, label := range labels {
			if label == dropped {
				labels[i] = kept
			}
		}
		for i := range int32(size) {
			if joined := f.Root(i) == f.Root(a); joined != (labels[i] == labels[a]) {
				t.Fatalf("%d and %d: joined is %v", i, a, joined)
			}
		}
	}
}
