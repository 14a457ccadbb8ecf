package fleet

import (
	"math/bits"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

// A signpost tells one unit where to go from a node, and how far it then has to go in all.
type signpost struct {
	node     int32
	next     int32 // none at the end
	distance distance
}

// signposts is a hash table of them, by node. Its size follows their number and not the map's.
type signposts struct {
	slots []signpost // an empty one has no node
	count int
}

// reset empties the table, and gives it room for so many.
func (s *signposts) reset(room int) {
	size := 2 << bits.Len(uint(room))
	if size > cap(s.slots) || 4*size < cap(s.slots) {
		s.slots = make([]signpost, size)
	}
	s.slots = s.slots[:size]
	for i := range s.slots {
		s.slots[i].node = graph.None
	}
	s.count = 0
}

// slotOf returns the slot that holds a node, or else the empty one that would.
func (s *signposts) slotOf(node int32) *signpost {
	mask := uint32(len(s.slots) - 1)
	for i := uint32(uint64(node) * num.GoldenRatio >> 32); ; i++ {
		if p := &s.slots[i&mask]; p.node == node || p.node == graph.None {
			return p
		}
	}
}

func (s *signposts) at(node int32) (signpost, bool) {
	p := s.slotOf(node)
	return *p, p.node == node
}

func (s *signposts) set(post signpost) {
	if 4*s.count >= 3*len(s.slots) {
		s.grow()
	}
	p := s.slotOf(post.node)
	s.count += num.OneIf(p.node == graph.None)
	*p = post
}

func (s *signposts) grow() {
	old := *s
	*s = signposts{}
	s.reset(old.count)
	for _, post := range old.slots {
		if post.node != graph.None {
			s.set(post)
		}
	}
}
