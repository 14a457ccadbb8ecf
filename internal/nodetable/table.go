package nodetable

import (
	"math/bits"
	"reflect"
	"slices"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/threshold"
)

// MaxNodes keeps a node's number within an int32, with room to spare.
const MaxNodes = 1 << 29

// probeStep clears a run of neighbours (see hashLayout), and being odd visits every slot.
const probeStep = 17

// Table numbers nodes in the order they are added, so nothing depends on
// the hash. It is smaller and faster than a map, and a small search after a
// large one clears only the slots that it needs.
type Table[N comparable] struct {
	Nodes []N
	// A slot holds a node's number plus one in the bits that index slots, and
	// the rest of its hash above them. 0 is free.
	slots  []uint32
	Room   int // the nodes that the slots are good for
	layout *hashLayout
}

func (t *Table[N]) Reset() {
	clear(t.Nodes)
	t.Nodes = t.Nodes[:0]
	t.slots = t.slots[:0]
	t.Room = 0
}

// KeepFirst forgets all but the first so many nodes.
func (t *Table[N]) KeepFirst(count int) {
	clear(t.Nodes[count:])
	t.Nodes = t.Nodes[:count]
	t.slots = t.slots[:0]
	t.grow(count + 1)
}

func (t *Table[N]) Clone() Table[N] {
	return Table[N]{slices.Clone(t.Nodes), slices.Clone(t.slots), t.Room, t.layout}
}

func (t *Table[N]) Node(id int32) N { return t.Nodes[id] }

func (t *Table[N]) hash(n N) uint32 {
	var hashes [1]uint32
	HashAll(t, []N{n}, hashes[:])
	return hashes[0]
}

// Find returns the number of n, or none.
func (t *Table[N]) Find(n N) int32 {
	if len(t.slots) == 0 {
		return graph.None
	}
	id, _ := t.Probe(&n, t.hash(n))
	return id
}

// Intern returns the number of n, adding it if it is new.
func (t *Table[N]) Intern(n N) int32 {
	t.MakeRoom(1)
	hash := t.hash(n)
	id, slot := t.Probe(&n, hash)
	if id == graph.None {
		return t.Add(&n, hash, slot)
	}
	return id
}

// Probe returns the number of n, or none and the free slot where it belongs.
func (t *Table[N]) Probe(n *N, hash uint32) (id int32, slot uint32) {
	mask := uint32(len(t.slots) - 1)
	for slot = hash & mask; t.slots[slot] != 0; slot = (slot + probeStep) & mask {
		if number := t.slots[slot] ^ hash&^mask; number <= mask && t.Nodes[number-1] == *n {
			return int32(number - 1), slot
		}
	}
	return graph.None, slot
}

// Add puts a node in the slot that probe found. There must be room.
func (t *Table[N]) Add(n *N, hash, slot uint32) int32 {
	t.Nodes = append(t.Nodes, *n)
	t.slots[slot] = hash&^uint32(len(t.slots)-1) | uint32(len(t.Nodes))
	return int32(len(t.Nodes) - 1)
}

// MakeRoom prepares for so many more nodes.
func (t *Table[N]) MakeRoom(more int) {
	if len(t.Nodes)+more > t.Room {
		t.grow(len(t.Nodes) + more)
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

func (t *Table[N]) grow(count int) {
	if count > roomIn(len(t.slots)) {
		size := max(2*len(t.slots), min(4*len(t.slots), threshold.FourfoldTable), 16)
		for count > roomIn(size) {
			size *= 2
		}
		t.rebuild(size)
	}
	t.Nodes = container.Extend(t.Nodes, count)[:len(t.Nodes)]
	t.Room = min(roomIn(len(t.slots)), cap(t.Nodes))
}

// Of returns a compact table of some nodes, to which no more will be added.
func Of[N comparable](nodes []N) *Table[N] {
	t := &Table[N]{Nodes: nodes}
	t.rebuild(2 << bits.Len(uint(max(len(nodes)-1, 0))))
	return t
}

// rebuild puts the nodes in a given number of slots, which is a power of two.
func (t *Table[N]) rebuild(size int) {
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
	for first := 0; first < len(t.Nodes); first += len(hashes) {
		batch := t.Nodes[first:min(first+len(hashes), len(t.Nodes))]
		HashAll(t, batch, hashes[:])
		for i, hash := range hashes[:len(batch)] {
			slot := hash & mask
			for slots[slot] != 0 {
				slot = (slot + probeStep) & mask
			}
			slots[slot] = hash&^mask | uint32(first+i+1)
		}
	}
}
