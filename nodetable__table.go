package astar

import (
	"math/bits"
	"reflect"
	"slices"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/threshold"
)

// maxTableNodes keeps a node's number within an int32, with room to spare.
const maxTableNodes = 1 << 29

// probeStep clears a run of neighbours (see hashLayout), and being odd visits every slot.
const probeStep = 17

// nodeTable numbers nodes in the order they are added, so nothing depends on
// the hash. It is smaller and faster than a map, and a small search after a
// large one clears only the slots that it needs.
type nodeTable[N comparable] struct {
	nodes []N
	// A slot holds a node's number plus one in the bits that index slots, and
	// the rest of its hash above them. 0 is free.
	slots  []uint32
	room   int // the nodes that the slots are good for
	layout *hashLayout
}

func (t *nodeTable[N]) reset() {
	clear(t.nodes)
	t.nodes = t.nodes[:0]
	t.slots = t.slots[:0]
	t.room = 0
}

// keepFirst forgets all but the first so many nodes.
func (t *nodeTable[N]) keepFirst(count int) {
	clear(t.nodes[count:])
	t.nodes = t.nodes[:count]
	t.slots = t.slots[:0]
	t.grow(count + 1)
}

func (t *nodeTable[N]) clone() nodeTable[N] {
	return nodeTable[N]{slices.Clone(t.nodes), slices.Clone(t.slots), t.room, t.layout}
}

func (t *nodeTable[N]) node(id int32) N { return t.nodes[id] }

func (t *nodeTable[N]) hash(n N) uint32 {
	var hashes [1]uint32
	hashAll(t, []N{n}, hashes[:])
	return hashes[0]
}

// find returns the number of n, or none.
func (t *nodeTable[N]) find(n N) int32 {
	if len(t.slots) == 0 {
		return graph.None
	}
	id, _ := t.probe(&n, t.hash(n))
	return id
}

// intern returns the number of n, adding it if it is new.
func (t *nodeTable[N]) intern(n N) int32 {
	t.makeRoom(1)
	hash := t.hash(n)
	id, slot := t.probe(&n, hash)
	if id == graph.None {
		return t.add(&n, hash, slot)
	}
	return id
}

// probe returns the number of n, or none and the free slot where it belongs.
func (t *nodeTable[N]) probe(n *N, hash uint32) (id int32, slot uint32) {
	mask := uint32(len(t.slots) - 1)
	for slot = hash & mask; t.slots[slot] != 0; slot = (slot + probeStep) & mask {
		if number := t.slots[slot] ^ hash&^mask; number <= mask && t.nodes[number-1] == *n {
			return int32(number - 1), slot
		}
	}
	return graph.None, slot
}

// add puts a node in the slot that probe found. There must be room.
func (t *nodeTable[N]) add(n *N, hash, slot uint32) int32 {
	t.nodes = append(t.nodes, *n)
	t.slots[slot] = hash&^uint32(len(t.slots)-1) | uint32(len(t.nodes))
	return int32(len(t.nodes) - 1)
}

// MakeRoom prepares for so many more nodes.
func (t *nodeTable[N]) makeRoom(more int) {
	if len(t.nodes)+more > t.room {
		t.grow(len(t.nodes) + more)
	}
}

// roomIn returns how many nodes so many slots are good for. A small table grows early, since
// fewer collisions are worth more than the memory. Just past half spares
// a doubling at the default MaxNodes.
func roomIn(slots int) int {
	if slots < threshold.RoomyTable {
		return slots / 4
	}
	return slots/2 + slots/32
}

func (t *nodeTable[N]) grow(count int) {
	if count > roomIn(len(t.slots)) {
		size := max(2*len(t.slots), min(4*len(t.slots), threshold.FourfoldTable), 16)
		for count > roomIn(size) {
			size *= 2
		}
		t.rebuild(size)
	}
	t.nodes = container.Extend(t.nodes, count)[:len(t.nodes)]
	t.room = min(roomIn(len(t.slots)), cap(t.nodes))
}

// tableOf returns a compact table of some nodes, to which no more will be added.
func tableOf[N comparable](nodes []N) *nodeTable[N] {
	t := &nodeTable[N]{nodes: nodes}
	t.rebuild(2 << bits.Len(uint(max(len(nodes)-1, 0))))
	return t
}

// rebuild puts the nodes in a given number of slots, which is a power of two.
func (t *nodeTable[N]) rebuild(size int) {
	if t.layout == nil {
		t.layout = hashLayoutOf(reflect.TypeFor[N]())
	}
	if size > cap(t.slots) {
		t.slots = make([]uint32, size)
	} else {
		t.slots = t.slots[:size]
		clear(t.slots)
	}
	slots := t.slots
	mask := uint32(size - 1)
	var hashes [64]uint32
	for first := 0; first < len(t.nodes); first += len(hashes) {
		batch := t.nodes[first:min(first+len(hashes), len(t.nodes))]
		hashAll(t, batch, hashes[:])
		for i, hash := range hashes[:len(batch)] {
			slot := hash & mask
			for slots[slot] != 0 {
				slot = (slot + probeStep) & mask
			}
			slots[slot] = hash&^mask | uint32(first+i+1)
		}
	}
}
