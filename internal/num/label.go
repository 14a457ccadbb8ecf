package num

import "math"

// A Label is the cost of a path. It carries forward what rounding left out of g,
// so g does not drift: the same steps in any order give the same g, and labels can
// be compared with no allowance.
type Label struct {
	G, Carry float64
	Length   uint32 // of the path, where an engine breaks ties by it
	Tag      uint8  // an engine's own note on the last step
}

const (
	TagBits  = 4
	untagged = 1<<TagBits - 1
)

func StartLabel(cost float64) Label { return Label{G: cost, Tag: untagged} }

// Plus adds a cost, by Knuth's error-free sum.
func (l Label) Plus(cost float64) Label {
	cost += l.Carry
	g := l.G + cost
	added := g - l.G
	l.Carry = (l.G - (g - added)) + (cost - added)
	l.G = g
	return l
}

// exact reports whether l is a whole number that no rounding has touched.
func (l Label) exact() bool { return l.Carry == 0 && l.G == math.Trunc(l.G) }

func ExactSum(first float64, steps []float64) Label {
	total := Label{G: first}
	for _, step := range steps {
		total = total.Plus(step)
	}
	return total
}
