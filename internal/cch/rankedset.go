package cch

import (
	"iter"
	"math/bits"

	"github.com/astar/astar/internal/container"
)

// A rankedSet is a bit set that can number its members in order.
type rankedSet struct {
	words  []uint64
	before []uint32 // by word: how many members the earlier ones have
}

func (s *rankedSet) reset(size int) {
	count := size/64 + 1
	s.words = container.Extend(s.words, count)[:count]
	s.before = container.Extend(s.before, count)
	clear(s.words)
}

// add returns 1 if the member is new, and else 0.
func (s *rankedSet) add(member uint32) int {
	word := s.words[member/64]
	s.words[member/64] = word | 1<<(member%64)
	return int(^word >> (member % 64) & 1)
}

// ranked yields the rank of each member and the member, least first.
func (s *rankedSet) ranked() iter.Seq2[uint32, uint32] {
	return func(yield func(rank, member uint32) bool) {
		var rank uint32
		for i, word := range s.words {
			s.before[i] = rank
			for ; word != 0; word &= word - 1 {
				if !yield(rank, uint32(64*i+bits.TrailingZeros64(word))) {
					return
				}
				rank++
			}
		}
	}
}

// rankOf is for a member that ranked has yielded.
func (s *rankedSet) rankOf(member uint32) uint32 {
	lower := s.words[member/64] & (1<<(member%64) - 1)
	return s.before[member/64] + uint32(bits.OnesCount64(lower))
}
