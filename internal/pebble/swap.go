package pebble

import "slices"

// This file swaps two pebbles, and leaves the rest where they were. It brings the two to a
// junction, passes them there, and plays the way there backward.

func (b *board) swap(occupied []bool, x, y int32) ([]Slide, bool) {
	s := b.newSearch(b.stepsToJunction)
	var clearing, passing []Slide
	end := s.run(occupied, pairOf(x, y), func(at *state) bool {
		clearing, passing = s.passAtJunction(at)
		return passing != nil
	})
	if end == nil {
		return nil, false
	}
	return thereAndBack(append(end.slidesSoFar(), clearing...), passing), true
}

// stepsToJunction returns the fewest steps in which both of a pair could reach the same one, if they were alone.
func (b *board) stepsToJunction(p pair) int {
	first, second := b.stepsFrom(p[0]), b.stepsFrom(p[1])
	fewest := 2 * len(b.neighbours)
	for node, ways := range b.neighbours {
		if len(ways) > 2 {
			fewest = min(fewest, int(first[node]+second[node]))
		}
	}
	return fewest
}

// passAtJunction needs one of the pair on a junction, the other next to it, and two more
// ways out that can be cleared. It returns the slides that clear them, and those of the pair; or none.
func (s *pairSearch) passAtJunction(at *state) (clearing, passing []Slide) {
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
						{From: junction, To: left},
						{From: behind, To: junction}, {From: junction, To: right},
						{From: left, To: junction}, {From: junction, To: behind},
						{From: right, To: junction},
					}
				}
			}
		}
	}
	return nil, nil
}

// clear moves any pebbles off some nodes.
func (s *pairSearch) clear(at *state, nodes ...int32) (slides []Slide, cleared bool) {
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

func thereAndBack(there, passing []Slide) []Slide {
	all := slices.Concat(there, passing)
	for _, s := range slices.Backward(there) {
		all = append(all, s.reversed())
	}
	return all
}
