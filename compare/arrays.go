package main

import (
	"math/bits"

	"github.com/astar/astar"
)

// These jobs tell the time that arrays cost the library from what they cost the callbacks.
// Each is written out for its type, as a generic one would pass the nodes through memory.
//
// Go builds an array element by element and then copies it whole, which stalls the
// processor. A callback avoids that if it sets the elements in place.

type (
	pair   struct{ x, y int32 }
	triple struct{ x, y, z int32 }
)

func compareArrays(maps []course) {
	two := table{title: "Nodes of two int32", slowdown: true}
	for _, c := range maps {
		two.race(c.name, c.lengths, pairJob(c).contender("struct"), pairArrayJob(c, false).contender("array"), pairArrayJob(c, true).contender("in place"))
	}
	two.finish()
	three := table{title: "Nodes of three int32", slowdown: true}
	for _, c := range maps {
		three.race(c.name, c.lengths, tripleJob(c).contender("struct"), tripleArrayJob(c, false).contender("array"), tripleArrayJob(c, true).contender("in place"))
	}
	three.finish()
}

func pairJob(c course) ownJob[pair] {
	j := mapJob(c, func(x, y int) pair { return pair{int32(x), int32(y)} }, nil)
	m, _ := newGruidMap(c.grid)
	j.h = func(a, b pair) float64 { return octile(int(a.x-b.x), int(a.y-b.y)) }
	j.edges = func(dst []astar.Edge[pair], from pair) []astar.Edge[pair] {
		for rest := m.moves[int(from.y)*m.width+int(from.x)]; rest != 0; rest &= rest - 1 {
			d := bits.TrailingZeros8(rest) & 7
			x, y := from.x+int32(gruidSteps[d].X), from.y+int32(gruidSteps[d].Y)
			dst = append(dst, astar.Edge[pair]{To: pair{x, y}, Cost: stepLengths[d]})
		}
		return dst
	}
	return j
}

func pairArrayJob(c course, inPlace bool) ownJob[[2]int32] {
	j := mapJob(c, func(x, y int) [2]int32 { return [2]int32{int32(x), int32(y)} }, nil)
	m, _ := newGruidMap(c.grid)
	j.h = func(a, b [2]int32) float64 { return octile(int(a[0]-b[0]), int(a[1]-b[1])) }
	j.edges = func(dst []astar.Edge[[2]int32], from [2]int32) []astar.Edge[[2]int32] {
		for rest := m.moves[int(from[1])*m.width+int(from[0])]; rest != 0; rest &= rest - 1 {
			d := bits.TrailingZeros8(rest) & 7
			x, y := from[0]+int32(gruidSteps[d].X), from[1]+int32(gruidSteps[d].Y)
			if !inPlace {
				dst = append(dst, astar.Edge[[2]int32]{To: [2]int32{x, y}, Cost: stepLengths[d]})
				continue
			}
			dst = append(dst, astar.Edge[[2]int32]{})
			edge := &dst[len(dst)-1]
			edge.To[0], edge.To[1] = x, y
			edge.Cost = stepLengths[d]
		}
		return dst
	}
	return j
}

func tripleJob(c course) ownJob[triple] {
	j := mapJob(c, func(x, y int) triple { return triple{int32(x), int32(y), 1} }, nil)
	m, _ := newGruidMap(c.grid)
	j.h = func(a, b triple) float64 { return octile(int(a.x-b.x), int(a.y-b.y)) }
	j.edges = func(dst []astar.Edge[triple], from triple) []astar.Edge[triple] {
		for rest := m.moves[int(from.y)*m.width+int(from.x)]; rest != 0; rest &= rest - 1 {
			d := bits.TrailingZeros8(rest) & 7
			x, y := from.x+int32(gruidSteps[d].X), from.y+int32(gruidSteps[d].Y)
			dst = append(dst, astar.Edge[triple]{To: triple{x, y, 1}, Cost: stepLengths[d]})
		}
		return dst
	}
	return j
}

func tripleArrayJob(c course, inPlace bool) ownJob[[3]int32] {
	j := mapJob(c, func(x, y int) [3]int32 { return [3]int32{int32(x), int32(y), 1} }, nil)
	m, _ := newGruidMap(c.grid)
	j.h = func(a, b [3]int32) float64 { return octile(int(a[0]-b[0]), int(a[1]-b[1])) }
	j.edges = func(dst []astar.Edge[[3]int32], from [3]int32) []astar.Edge[[3]int32] {
		for rest := m.moves[int(from[1])*m.width+int(from[0])]; rest != 0; rest &= rest - 1 {
			d := bits.TrailingZeros8(rest) & 7
			x, y := from[0]+int32(gruidSteps[d].X), from[1]+int32(gruidSteps[d].Y)
			if !inPlace {
				dst = append(dst, astar.Edge[[3]int32]{To: [3]int32{x, y, 1}, Cost: stepLengths[d]})
				continue
			}
			dst = append(dst, astar.Edge[[3]int32]{})
			edge := &dst[len(dst)-1]
			edge.To[0], edge.To[1] = x, y
			edge.To[2] = 1
			edge.Cost = stepLengths[d]
		}
		return dst
	}
	return j
}
