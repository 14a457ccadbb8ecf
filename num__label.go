package astar

import "math"

// A label is the cost of a path. It carries forward what rounding left out of g,
// so g does not drift: the same steps in any order give the same g, and labels can
// be compared with no allowance.
type label struct {
	g, carry float64
	length   uint32 // of the path, where an engine breaks ties by it
	tag      uint8  // an engine's own note on the last step
}

const (
	tagBits  = 4
	untagged = 1<<tagBits - 1
)

func startLabel(cost float64) label { return label{g: cost, tag: untagged} }

// plus adds a cost, by Knuth's error-free sum.
func (l label) plus(cost float64) label {
	cost += l.carry
	g := l.g + cost
	added := g - l.g
	l.carry = (l.g - (g - added)) + (cost - added)
	l.g = g
	return l
}

// exact reports whether l is a whole number that no rounding has touched.
func (l label) exact() bool { return l.carry == 0 && l.g == math.Trunc(l.g) }

func exactSum(first float64, steps []float64) label {
	total := label{g: first}
	for _, step := range steps {
		total = total.plus(step)
	}
	return total
}
