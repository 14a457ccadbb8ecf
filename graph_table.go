package astar

import "slices"

// maxTableNodes keeps a node's number within an int32, with room to spare.
const maxTableNodes = 1 << 29

// probeStep clears a tile of points (see pointHasher), and being odd visits
// every slot.
const probeStep = 17

// nodeTable numbers nodes in the order they are added, so nothing depends on
// the hash. It is smaller and faster than a map, and a small search after a
// large one clears only the slots that it needs.
type nodeTable[N comparable] struct {
	nodes []N
	// A slot holds a node's number plus one in the bits that index slots, and
	// the rest of its hash above them. 0 is free.
	slots  []uint32
	hasher hasher[N]
}

func (t *nodeTable[N]) reset() {
	clear(t.nodes)
	t.nodes, t.slots = t.nodes[:0], t.slots[:0]
}

// find returns the number of n, or none.
func (t *nodeTable[N]) find(n N) int32 {
	if len(t.slots) == 0 {
		return none
	}
	id, _, _ := t.probe(n, t.hasher.hash(n))
	return id
}

// intern returns the number of n, adding it if it is new.
func (t *nodeTable[N]) intern(n N) int32 {
	t.makeRoom(1)
	id, slot, tag := t.probe(n, t.hasher.hash(n))
	if id == none {
		id = t.add(n, slot, tag)
	}
	return id
}

// internAll interns the end of each edge into ids, and returns how many it did:
// it stops at a node that does not equal itself.
func (t *nodeTable[N]) internAll(edges []Edge[N], ids []int32) int {
	t.makeRoom(len(edges))
	t.hasher.hashAll(edges, ids)
	slots, mask := t.slots, uint32(len(t.slots)-1)
	for i := range edges {
		n, hash := &edges[i].To, uint32(ids[i])
		if number := slots[hash&mask] ^ hash&^mask; number-1 < mask && t.nodes[number-1] == *n {
			ids[i] = int32(number - 1)
			continue
		}
		id, slot, tag := t.probe(*n, hash)
		if id == none {
			if *n != edges[i].To {
				return i
			}
			id = t.add(*n, slot, tag)
		}
		ids[i] = id
	}
	return len(edges)
}

func (t *nodeTable[N]) add(n N, slot, tag uint32) int32 {
	id := int32(len(t.nodes))
	t.nodes = extend(t.nodes, int(id)+1)
	t.nodes[id], t.slots[slot] = n, tag|uint32(id+1)
	return id
}

// Up to these numbers of slots a table grows early, and fourfold, since fewer
// collisions and rebuilds are worth more than the memory.
const roomyBelow, fourfoldBelow = 1 << 19, 1 << 17

func (t *nodeTable[N]) makeRoom(more int) {
	count, size := len(t.nodes)+more, len(t.slots)
	if size < roomyBelow && count > size/4 {
		t.reserve(max(count, size, min(max(2*size, 64), fourfoldBelow/2)))
	} else if count > size/2+size/32 { // just past half spares a doubling at the default MaxNodes
		t.reserve(count)
	}
}

func (t *nodeTable[N]) clone() nodeTable[N] {
	return nodeTable[N]{slices.Clone(t.nodes), slices.Clone(t.slots), t.hasher}
}

// probe finds n, or the free slot where it belongs and the tag to put there.
func (t *nodeTable[N]) probe(n N, hash uint32) (id int32, slot, tag uint32) {
	mask := uint32(len(t.slots) - 1)
	tag = hash &^ mask
	for slot = hash & mask; t.slots[slot] != 0; slot = (slot + probeStep) & mask {
		if number := t.slots[slot] ^ tag; number <= mask && t.nodes[number-1] == n {
			return int32(number - 1), slot, tag
		}
	}
	return none, slot, tag
}

// reserve rebuilds the slots with room for count nodes at half load.
func (t *nodeTable[N]) reserve(count int) {
	t.hasher = hasherFor[N]()
	size := 2
	for size < 2*count {
		size *= 2
	}
	if size > cap(t.slots) {
		t.slots = make([]uint32, size)
	} else {
		t.slots = t.slots[:size]
		clear(t.slots)
	}
	mask := uint32(size - 1)
	for id, n := range t.nodes {
		hash := t.hasher.hash(n)
		slot := hash & mask
		for t.slots[slot] != 0 {
			slot = (slot + probeStep) & mask
		}
		t.slots[slot] = hash&^mask | uint32(id+1)
	}
}

func (t *nodeTable[N]) node(id int32) N { return t.nodes[id] }
