package astar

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
	id, _, _ := t.probe(n)
	return id
}

// intern returns the number of n, adding it if it is new.
func (t *nodeTable[N]) intern(n N) int32 {
	// Growing just past half load spares a doubling at the default MaxNodes.
	if len(t.nodes) >= len(t.slots)/2+len(t.slots)/32 {
		t.reserve(max(len(t.slots), 32))
	}
	id, slot, tag := t.probe(n)
	if id == none {
		id = int32(len(t.nodes))
		t.nodes = extend(t.nodes, int(id)+1)
		t.nodes[id] = n
		t.slots[slot] = tag | uint32(id+1)
	}
	return id
}

// probe finds n, or the free slot where it belongs and the tag to put there.
func (t *nodeTable[N]) probe(n N) (id int32, slot, tag uint32) {
	hash, mask := t.hasher.hash(n), uint32(len(t.slots)-1)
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
	for id, n := range t.nodes {
		_, slot, tag := t.probe(n)
		t.slots[slot] = tag | uint32(id+1)
	}
}
