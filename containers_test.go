package astar

import (
	"testing"
)

func TestNeighboursHashToOneCacheLine(t *testing.T) {
	const slotsInALine = 16
	points, ints, words := hasherFor[Point](), hasherFor[int](), hasherFor[uint64]()
	for i := range 100 {
		if points.hash(Pt(4*i, -8*i))^points.hash(Pt(4*i+3, 2-8*i)) >= slotsInALine ||
			ints.hash(16*i)^ints.hash(16*i+9) >= slotsInALine || words.hash(uint64(i)<<40)^words.hash(uint64(i)<<40+1) >= slotsInALine {
			t.Fatalf("neighbours near %d are scattered", i)
		}
	}
}
