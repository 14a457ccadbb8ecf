package pebble

import (
	"slices"

	"github.com/astar/astar/internal/heap"
	"github.com/astar/astar/internal/num"
)

// This file swaps two pebbles, and leaves the rest where they were. It brings the two to a
// junction, passes them there, and plays the way there backward.
//
// The way is found by a best-first search. All that matters of the other pebbles is how many
// are in each part that the pair cuts off, as they can be moved freely within it. So the states are few.

// A state has the pair one step on from where it was in another.
type state struct {
	parent  *state
	step    Slide
	pair    pair
	surplus []int // by part: the pebbles that must leave it before that step
	depth   int   // in steps from the first state
	layout        // worked out when the state is taken
}

type swapSearch struct {
	*board
	partitions map[pair]*partition
	seen       map[uint64]bool
	states     []*state
	open       heap.Heap[int] // of indexes in states
}

// weight is that of the heuristic, as in weighted A*. A swap need not be the shortest.
const weight = 4

func (b *board) swap(occupied []bool, x, y int32) ([]Slide, bool) {
	s := swapSearch{board: b, partitions: map[pair]*partition{}, seen: map[uint64]bool{}}
	s.open.Restart(false)
	at := &state{pair: pairOf(x, y), layout: layout{occupied: slices.Clone(occupied)}}
	at.occupied[x] = false
	at.occupied[y] = false
	for ; at != nil; at = s.takeBest() {
		if clearing, passing := s.passAtJunction(at); passing != nil {
			return thereAndBack(append(at.slidesSoFar(), clearing...), passing), true
		}
		for k, from := range at.pair {
			for _, to := range b.neighbours[from] {
				if !b.spend(len(b.neighbours)) {
					return nil, false
				}
				if other := at.pair[1-k]; to != other {
					s.offerStep(at, Slide{from, to}, pairOf(to, other))
				}
			}
		}
	}
	return nil, false
}

func pairOf(x, y int32) pair { return pair{min(x, y), max(x, y)} }

func (s *swapSearch) partitionBy(p pair) *partition {
	if s.partitions[p] == nil {
		s.partitions[p] = s.partition(p)
	}
	return s.partitions[p]
}

// offerStep queues a step for each way in which the pebbles ahead of it can be shared among the parts that it leaves.
func (s *swapSearch) offerStep(at *state, step Slide, next pair) {
	before, after := s.partitionBy(at.pair), s.partitionBy(next)
	room := make([]int, after.parts)
	surplus := make([]int, after.parts)
	ahead := 0
	for node, part := range after.partOf {
		if before.partOf[node] == before.partOf[step.To] {
			room[part] += num.OneIf(part != 0)
			surplus[part] += num.OneIf(at.occupied[node])
			ahead += num.OneIf(at.occupied[node])
		}
	}
	var share func(part, left int)
	share = func(part, left int) {
		if part == after.parts {
			if left == 0 {
				s.queue(&state{parent: at, step: step, pair: next, surplus: slices.Clone(surplus)})
			}
			return
		}
		for pebbles := 0; pebbles <= min(room[part], left) && s.spend(1); pebbles++ {
			surplus[part] -= pebbles
			share(part+1, left-pebbles)
			surplus[part] += pebbles
		}
	}
	share(0, ahead)
}

func (s *swapSearch) queue(next *state) {
	next.depth = next.parent.depth + 1
	priority := next.depth + weight*s.partitionBy(next.pair).toJunction
	for _, pebbles := range next.surplus {
		priority += num.Abs(pebbles)
	}
	s.open.Offer(heap.Entry[int]{Priority: priority, Tie: uint32(len(s.states)), Item: int32(len(s.states))})
	s.states = append(s.states, next)
}

// takeBest returns the next state that is new, with its layout, or nil.
func (s *swapSearch) takeBest() *state {
	for s.open.Len() > 0 && s.spend(len(s.neighbours)) {
		item, _, _ := s.open.Pop()
		at := s.states[item]
		cut := s.partitionBy(at.pair)
		key := (uint64(at.pair[0])<<32 | uint64(at.pair[1])) * num.GoldenRatio
		for part, pebbles := range cut.count(at.parent.occupied) {
			key = (key + uint64(pebbles-at.surplus[part])) * num.GoldenRatio
		}
		if s.seen[key] {
			continue
		}
		s.seen[key] = true
		at.occupied = slices.Clone(at.parent.occupied)
		if s.level(&at.layout, cut.partOf, at.surplus, at.parent.pair) {
			at.slides = append(at.slides, at.step)
			return at
		}
	}
	return nil
}

// passAtJunction needs one of the pair on a junction, the other next to it, and two more
// ways out that can be cleared. It returns the slides that clear them, and those of the pair; or none.
func (s *swapSearch) passAtJunction(at *state) (clearing, passing []Slide) {
	for k, junction := range at.pair {
		behind := at.pair[1-k]
		ways := s.neighbours[junction]
		if !slices.Contains(ways, behind) {
			break
		}
		for i, left := range ways {
			for _, right := range ways[:i] {
				if left == behind || right == behind {
					continue
				}
				if !s.spend(len(s.neighbours)) {
					return nil, nil
				}
				clearing, cleared := s.clear(at, left, right)
				if cleared {
					return clearing, []Slide{
						{junction, left},
						{behind, junction}, {junction, right},
						{left, junction}, {junction, behind},
						{right, junction},
					}
				}
			}
		}
	}
	return nil, nil
}

// clear moves any pebbles off some nodes.
func (s *swapSearch) clear(at *state, nodes ...int32) (slides []Slide, cleared bool) {
	cut := s.partitionBy(at.pair)
	partOf := slices.Clone(cut.partOf)
	surplus := make([]int, cut.parts)
	for _, node := range nodes {
		if at.occupied[node] {
			surplus[partOf[node]]--
			surplus[0]++
		}
		partOf[node] = 0
	}
	l := layout{occupied: slices.Clone(at.occupied)}
	cleared = s.level(&l, partOf, surplus, at.pair)
	return l.slides, cleared
}

func (at *state) slidesSoFar() []Slide {
	var parts [][]Slide
	for ; at != nil; at = at.parent {
		parts = append(parts, at.slides)
	}
	slices.Reverse(parts)
	return slices.Concat(parts...)
}

func thereAndBack(there, passing []Slide) []Slide {
	all := slices.Concat(there, passing)
	for _, s := range slices.Backward(there) {
		all = append(all, s.reversed())
	}
	return all
}
