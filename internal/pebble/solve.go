package pebble

import (
	"iter"
	"slices"

	"github.com/astar/astar/internal/graph"
)

// A Slide takes a pebble to a neighbouring node that is empty, or that is being left in a rotation.
type Slide struct {
	From, To int32
	Together int // if not 0, it is one of so many in a row that are made at once, round a cycle
}

func (s Slide) reversed() Slide { return Slide{s.To, s.From, s.Together} }

// Moves yields each slide by itself, but those of a rotation together.
func Moves(slides []Slide) iter.Seq[[]Slide] {
	return func(yield func([]Slide) bool) {
		for len(slides) > 0 {
			count := max(slides[0].Together, 1)
			if !yield(slides[:count]) {
				return
			}
			slides = slides[count:]
		}
	}
}

// A board is the graph of one call of Solve.
type board struct {
	neighbours [][]int32
	spend      func(work int) bool
	steps      [][]int32 // by node: those to each other, or nil until they are needed

	near   graph.BreadthFirst // scratch
	parent []int32            // by node, for that search
}

// Solve returns slides that bring the first pebbles to their goals. Those that have none may end
// anywhere. It tells spend of its work, counted in nodes, and gives up once that returns false.
func Solve(neighbours [][]int32, starts, goals []int32, spend func(work int) bool) (slides []Slide, solved bool) {
	b := &board{
		neighbours: neighbours,
		spend:      spend,
		steps:      make([][]int32, len(neighbours)),
		parent:     make([]int32, len(neighbours)),
	}
	l := &layout{occupied: make([]bool, len(neighbours))}
	pebbleOn := slices.Repeat([]int{-1}, len(neighbours))
	for pebble, node := range starts {
		l.occupied[node] = true
		pebbleOn[node] = pebble
	}
	if len(goals) == 1 { // which may not be able to swap with whatever pebble would fill its goal
		return b.bring(l.occupied, starts[0], goals[0])
	}
	if !b.fill(l, goals) {
		return nil, false
	}
	for _, s := range l.slides {
		pebbleOn[s.From], pebbleOn[s.To] = pebbleOn[s.To], pebbleOn[s.From]
	}
	slides = l.slides
	for pebble, goal := range goals {
		at := int32(slices.Index(pebbleOn, pebble))
		if at == goal {
			continue
		}
		swap, found := b.swap(l.occupied, at, goal)
		if !found {
			return nil, false
		}
		slides = appendCancelling(slides, swap)
		pebbleOn[at], pebbleOn[goal] = pebbleOn[goal], pebbleOn[at]
	}
	return slides, true
}

// fill brings a pebble to each goal.
func (b *board) fill(l *layout, goals []int32) bool {
	const elsewhere, onGoal = 0, 1
	partOf := make([]int32, len(b.neighbours))
	surplus := make([]int, 2)
	for _, goal := range goals {
		partOf[goal] = onGoal
		if !l.occupied[goal] {
			surplus[onGoal]--
			surplus[elsewhere]++
		}
	}
	return b.level(l, partOf, surplus, noPair)
}

// appendCancelling leaves out each lone slide that only takes back the one before.
func appendCancelling(slides, more []Slide) []Slide {
	for _, s := range more {
		if last := len(slides) - 1; last >= 0 && s.Together == 0 && slides[last] == s.reversed() {
			slides = slides[:last]
		} else {
			slides = append(slides, s)
		}
	}
	return slides
}
