package scratch

import (
	"cmp"
	"math/rand/v2"
	"testing"
)

type memory struct{ lease Lease }

func (m *memory) Leased() *Lease { return &m.lease }

func borrow(size int) *memory {
	return Borrow((*memory)(nil), size, func() Holder { return new(memory) }).(*memory)
}

// A pool may drop anything, so this does not ask that Borrow reuse memory.
func TestMemoryHasOneUserAtATime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	sizes := map[*memory]int{}
	held := map[*memory]bool{}
	var last [8]*memory // by user
	var holds [8]bool
	for step := range 3000 {
		user := random.IntN(len(last))
		size := []int{10, 100_000}[random.IntN(2)]
		m := last[user]
		if holds[user] {
			GiveBack(m)
			held[m] = false
			holds[user] = false
			continue
		}
		suits := m != nil && !held[m] && sizes[m] == size
		if m != nil && m.lease.Reclaim(size) != suits {
			t.Fatalf("step %d: Reclaim is %v", step, !suits)
		}
		if !suits {
			m = borrow(size)
		}
		if held[m] || cmp.Or(sizes[m], size) != size {
			t.Fatalf("step %d: the memory is in use, or is of another size", step)
		}
		sizes[m] = size
		held[m] = true
		last[user] = m
		holds[user] = true
	}
}
