package graph

import (
	"iter"
	"math/bits"

	"github.com/astar/astar/internal/container"
)

// IDSet is a set of node numbers that is emptied in the time of its members.
type IDSet struct {
	words   []uint64
	Members []int32 // in the order added
}

func (s *IDSet) Has(id int32) bool {
	word := uint(id) / 64
	return word < uint(len(s.words)) && s.words[word]>>(uint(id)%64)&1 != 0
}

// Reserve makes room for the numbers below size.
func (s *IDSet) Reserve(size int) { s.words = container.Extend(s.words, size/64+2) }

// Three returns a bit for each of id, id+1 and id+2, which must have room.
func (s *IDSet) Three(id int32) uint8 {
	pair := s.words[uint(id)/64:][:2]
	shift := uint(id) % 64
	return uint8(pair[0]>>shift|pair[1]<<1<<(63-shift)) & 7
}

// SkipMembers returns the first number from id on that is not in the set, or the
// next multiple of 64 if that is less. There must be room for id.
func (s *IDSet) SkipMembers(id int32) int32 {
	return id + int32(bits.TrailingZeros64(^(s.words[id/64] >> (uint(id) % 64))))
}

// Add reports whether id is new.
func (s *IDSet) Add(id int32) bool {
	if s.Has(id) {
		return false
	}
	if int(id)/64 >= len(s.words) {
		s.Reserve(int(id))
	}
	s.AddNew(id)
	return true
}

// AddNew is Add for a number that is not in the set and has room. It is inlined.
func (s *IDSet) AddNew(id int32) {
	s.words[uint32(id)/64] |= 1 << (uint32(id) % 64)
	s.Members = append(s.Members, id)
}

// Remove takes id out of the set and reports whether it was in. It stays among the members.
func (s *IDSet) Remove(id int32) bool {
	if !s.Has(id) {
		return false
	}
	s.words[id/64] &^= 1 << (uint(id) % 64)
	return true
}

func (s *IDSet) Reset() {
	for _, id := range s.Members {
		s.words[id/64] = 0
	}
	s.Members = s.Members[:0]
}

// WithoutLoops cuts out of a path, in place, what lies between two visits to a node.
// It uses visited as scratch.
func WithoutLoops(path []int32, visited *IDSet) []int32 {
	visited.Reset()
	kept := path[:0]
	for _, n := range path {
		for visited.Has(n) {
			visited.Remove(kept[len(kept)-1])
			kept = kept[:len(kept)-1]
		}
		visited.Add(n)
		kept = append(kept, n)
	}
	return kept
}

// BreadthFirst is a breadth-first search over numbered nodes: the set of those
// found, which are visited in the order added. It may be left and taken up again.
type BreadthFirst struct {
	IDSet
	Visited int
}

func (b *BreadthFirst) Reset() {
	b.IDSet.Reset()
	b.Visited = 0
}

func (b *BreadthFirst) Done() bool { return b.Visited == len(b.Members) }

// Next returns the first node not yet visited, or false if there is none.
func (b *BreadthFirst) Next() (int32, bool) {
	if b.Done() {
		return None, false
	}
	b.Visited++
	return b.Members[b.Visited-1], true
}

// All yields the nodes not yet visited, and those added meanwhile.
func (b *BreadthFirst) All() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for !b.Done() {
			b.Visited++
			if !yield(b.Members[b.Visited-1]) {
				return
			}
		}
	}
}
