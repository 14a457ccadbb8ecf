package pebble

import (
	"slices"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/heap"
	"github.com/astar/astar/internal/num"
)

// This file finds a way for a pair of pebbles, or for one, by a best-first search. All that matters of the
// others is how many are in each part that the pair cuts off, as they can be moved freely within it. So the states are few.

// A state has the pair one step or one rotation on from where it was in another.
type state struct {
	parent  *state
	move    []Slide
	pair    pair
	surplus []int // by part: the pebbles that must leave it before that move
	depth   int   // in moves from the first state
	layout        // worked out when the state is taken
}

type pairSearch struct {
	*board
	estimate   func(pair) int // of the moves left
	partitions map[pair]*partition
	seen       map[uint64]bool
	states     []*state
	open       heap.Heap[int] // of indexes in states
}

// weight is that of the heuristic, as in weighted A*. A way need not be the shortest.
const weight = 4

func (b *board) newSearch(estimate func(pair) int) *pairSearch {
	s := &pairSearch{board: b, estimate: estimate, partitions: map[pair]*partition{}, seen: map[uint64]bool{}}
	s.open.Restart(false)
	return s
}

// run returns the first state that is an end, or nil.
func (s *pairSearch) run(occupied []bool, first pair, isEnd func(*state) bool) *state {
	at := &state{pair: first, layout: layout{occupied: slices.Clone(occupied)}}
	at.mark(first, false)
	for ; at != nil && !isEnd(at); at = s.takeBest() {
		for _, from := range at.pair.nodes() {
			for _, to := range s.neighbours[from] {
				if !s.spend(len(s.neighbours)) {
					return nil
				}
				if !at.pair.has(to) {
					s.offerStep(at, Slide{From: from, To: to})
					s.offerRotation(at, Slide{From: from, To: to})
				}
			}
		}
	}
	return at
}

// bring takes one pebble to a goal, and leaves the rest anywhere.
func (b *board) bring(occupied []bool, from, goal int32) ([]Slide, bool) {
	s := b.newSearch(func(p pair) int { return int(b.stepsFrom(goal)[p[0]]) })
	end := s.run(occupied, pairOf(from, from), func(at *state) bool { return at.pair.has(goal) })
	return end.slidesSoFar(), end != nil
}

func (s *pairSearch) partitionBy(p pair) *partition {
	if s.partitions[p] == nil {
		s.partitions[p] = s.partition(p)
		s.partitions[p].estimate = s.estimate(p)
	}
	return s.partitions[p]
}

// offerStep queues a step for each way in which the pebbles ahead of it can be shared among the parts that it leaves.
// If they fill the part behind it, the step can be part of a rotation, which makes room there for one more.
func (s *pairSearch) offerStep(at *state, step Slide) {
	move := []Slide{step}
	next := at.pair.after(move)
	before, after := s.partitionBy(at.pair), s.partitionBy(next)
	room := make([]int, after.parts)
	held := make([]int, after.parts)
	for node, part := range after.partOf {
		if before.partOf[node] == before.partOf[step.To] {
			room[part] += num.OneIf(part != 0)
			held[part] += num.OneIf(at.occupied[node])
		}
	}
	behind := after.partOf[step.From]
	surplus := slices.Clone(held)
	var share func(part, left int)
	share = func(part, left int) {
		switch {
		case part < after.parts:
			for pebbles := 0; pebbles <= min(room[part], left) && s.spend(1); pebbles++ {
				surplus[part] = held[part] - pebbles
				share(part+1, left-pebbles)
			}
		case left == 0:
			s.queue(at, move, slices.Clone(surplus))
		case left == 1 && room[behind] > 0 && held[behind]-surplus[behind] == room[behind]:
			withOneAhead := slices.Clone(surplus)
			withOneAhead[0]--
			s.queue(at, s.rotation(step, func(node int32) bool { return !at.pair.has(node) }), withOneAhead)
		}
	}
	ahead := 0
	for _, pebbles := range held {
		ahead += pebbles
	}
	share(0, ahead)
}

// offerRotation queues one of a cycle that is full as it stands, and so may take both of the pair.
func (s *pairSearch) offerRotation(at *state, step Slide) {
	if !at.occupied[step.To] {
		return
	}
	move := s.rotation(step, func(node int32) bool { return at.occupied[node] || at.pair.has(node) })
	if move != nil {
		s.queue(at, move, make([]int, s.partitionBy(at.pair.after(move)).parts))
	}
}

// rotation returns the slides round the shortest cycle that has a step and keeps to some nodes, or nil.
func (b *board) rotation(step Slide, mayUse func(node int32) bool) (slides []Slide) {
	b.near.Reset()
	b.reach(step.To, graph.None)
	for node := range b.near.All() {
		if node != step.To && slices.Contains(b.neighbours[node], step.From) {
			cycle := append(b.wayBack(node), step.From)
			for k, to := range cycle {
				slides = append(slides, Slide{From: cycle[(k+1)%len(cycle)], To: to, Together: len(cycle)})
			}
			return slides
		}
		for _, next := range b.neighbours[node] {
			if next != step.From && mayUse(next) {
				b.reach(next, node)
			}
		}
	}
	return nil
}

func (s *pairSearch) queue(at *state, move []Slide, surplus []int) {
	next := &state{parent: at, move: move, pair: at.pair.after(move), surplus: surplus, depth: at.depth + 1}
	priority := next.depth + weight*s.partitionBy(next.pair).estimate
	for _, pebbles := range surplus {
		priority += num.Abs(pebbles)
	}
	s.open.Offer(heap.Entry[int]{Priority: priority, Tie: uint32(len(s.states)), Item: int32(len(s.states))})
	s.states = append(s.states, next)
}

// takeBest returns the next state that is new, with its layout, or nil.
func (s *pairSearch) takeBest() *state {
	for s.open.Len() > 0 && s.spend(len(s.neighbours)) {
		item, _, _ := s.open.Pop()
		at := s.states[item]
		cut := s.partitionBy(at.pair)
		key := at.key(cut)
		if s.seen[key] {
			continue
		}
		s.seen[key] = true
		at.occupied = slices.Clone(at.parent.occupied)
		if s.level(&at.layout, cut.partOf, at.surplus, at.parent.pair) {
			at.slides = append(at.slides, at.move...)
			at.mark(at.parent.pair, at.isByRotation())
			at.mark(at.pair, false)
			return at
		}
	}
	return nil
}

// isByRotation reports whether other pebbles have taken the nodes that the pair has left.
func (at *state) isByRotation() bool { return at.move[0].Together > 0 }

// key is a hash of where the pair is, and of how many pebbles will be in each part.
func (at *state) key(cut *partition) uint64 {
	pebbles := cut.count(at.parent.occupied)
	for _, node := range at.parent.pair.nodes() {
		pebbles[cut.partOf[node]] += num.OneIf(at.isByRotation())
	}
	key := (uint64(at.pair[0])<<32 | uint64(at.pair[1])) * num.GoldenRatio
	for part := 1; part < cut.parts; part++ {
		key = (key + uint64(pebbles[part]-at.surplus[part])) * num.GoldenRatio
	}
	return key
}

func (at *state) slidesSoFar() []Slide {
	var parts [][]Slide
	for ; at != nil; at = at.parent {
		parts = append(parts, at.slides)
	}
	slices.Reverse(parts)
	return slices.Concat(parts...)
}
