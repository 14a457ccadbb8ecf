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

// add reports whether id is new.
func (s *idSet) add(id int32) bool {
	if s.has(id) {
		return false
	}
	s.words = extend(s.words, int(id)/64+1)
	s.words[id/64] |= 1 << (uint(id) % 64)
	s.members = append(s.members, id)
	return true
}

func (s *idSet) reset() {
	for _, id := range s.members {
		s.words[id/64] = 0
	}
	s.members = s.members[:0]
}
