package astar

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
func (s *idSet) reserve(size int) { s.words = extend(s.words, size/64+2) }

// three returns a bit for each of id, id+1 and id+2, which must have room.
func (s *idSet) three(id int32) uint8 {
	pair, shift := s.words[uint(id)/64:][:2], uint(id)%64
	return uint8(pair[0]>>shift|pair[1]<<1<<(63-shift)) & 7
}

// add reports whether id is new.
func (s *idSet) add(id int32) bool {
	if s.has(id) {
		return false
	}
	if int(id)/64 >= len(s.words) {
		s.reserve(int(id))
	}
	s.words[id/64] |= 1 << (uint(id) % 64)
	s.members = append(s.members, id)
	return true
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
