package astar

import (
	"iter"
	"math/bits"

	"github.com/astar/astar/internal/container"
)

// idSet is a set of node numbers that is emptied in the time of its members.
type idSet struct {
	words   []uint64
	members []int32 // in the order added
}

func (s *idSet) has(id int32) bool {
	word := uint(id) / 64
	return word < uint(len(s.words)) && s.words[word]>>(uint(id)%64)&1 != 0
}

// reserve makes room for the numbers below size.
func (s *idSet) reserve(size int) { s.words = container.Extend(s.words, size/64+2) }

// three returns a bit for each of id, id+1 and id+2, which must have room.
func (s *idSet) three(id int32) uint8 {
	pair := s.words[uint(id)/64:][:2]
	shift := uint(id) % 64
	return uint8(pair[0]>>shift|pair[1]<<1<<(63-shift)) & 7
}

// skipMembers returns the first number from id on that is not in the set, or the
// next multiple of 64 if that is less. There must be room for id.
func (s *idSet) skipMembers(id int32) int32 {
	return id + int32(bits.TrailingZeros64(^(s.words[id/64] >> (uint(id) % 64))))
}

// add reports whether id is new.
func (s *idSet) add(id int32) bool {
	if s.has(id) {
		return false
	}
	if int(id)/64 >= len(s.words) {
		s.reserve(int(id))
	}
	s.addNew(id)
	return true
}

// addNew is add for a number that is not in the set and has room. It is inlined.
func (s *idSet) addNew(id int32) {
	s.words[uint32(id)/64] |= 1 << (uint32(id) % 64)
	s.members = append(s.members, id)
}

// remove takes id out of the set and reports whether it was in. It stays among the members.
func (s *idSet) remove(id int32) bool {
	if !s.has(id) {
		return false
	}
	s.words[id/64] &^= 1 << (uint(id) % 64)
	return true
}

func (s *idSet) reset() {
	for _, id := range s.members {
		s.words[id/64] = 0
	}
	s.members = s.members[:0]
}

// withoutLoops cuts out of a path, in place, what lies between two visits to a node.
// It uses visited as scratch.
func withoutLoops(path []int32, visited *idSet) []int32 {
	visited.reset()
	kept := path[:0]
	for _, n := range path {
		for visited.has(n) {
			visited.remove(kept[len(kept)-1])
			kept = kept[:len(kept)-1]
		}
		visited.add(n)
		kept = append(kept, n)
	}
	return kept
}

// breadthFirst is a breadth-first search over numbered nodes: the set of those
// found, which are visited in the order added. It may be left and taken up again.
type breadthFirst struct {
	idSet
	visited int
}

func (b *breadthFirst) reset() {
	b.idSet.reset()
	b.visited = 0
}

func (b *breadthFirst) done() bool { return b.visited == len(b.members) }

// next returns the first node not yet visited, or false if there is none.
func (b *breadthFirst) next() (int32, bool) {
	if b.done() {
		return none, false
	}
	b.visited++
	return b.members[b.visited-1], true
}

// all yields the nodes not yet visited, and those added meanwhile.
func (b *breadthFirst) all() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for !b.done() {
			b.visited++
			if !yield(b.members[b.visited-1]) {
				return
			}
		}
	}
}
