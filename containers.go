package astar

import (
	"iter"
	"math/bits"
	"reflect"
	"runtime"
	"slices"

	"github.com/astar/astar/internal/threshold"
)

// This file holds the plain data structures: slices that grow, sets of node
// numbers, and the table that numbers nodes.

// extend lengthens s to at least n. What it adds is zero, unless s was once
// longer.
func extend[T comparable](s []T, n int) []T {
	if n > cap(s) {
		s = regrow(s, n)
	}
	return s[:max(n, len(s))]
}

// regrow steps through capacities of 12 and 17 times a power of two, one of
// which just holds the default MaxNodes. The smaller steps of append leave so
// much garbage that such a search nears 4 GiB.
func regrow[T comparable](s []T, n int) []T {
	step := 1
	for 17*step <= cap(s) {
		step *= 2
	}
	room := 12 * step
	if room <= cap(s) {
		room = 17 * step
	}
	return append(make([]T, 0, max(room, n)), s...)
}

// push is append, but leaves less garbage as it grows.
func push[T comparable](s []T, item T) []T {
	if len(s) == cap(s) {
		s = regrow(s, len(s)+1)
	}
	return append(s, item)
}

// wipe empties a buffer and lets go of all that it has held. A large one is
// dropped, so that later searches need not clear it again.
func wipe[S ~[]T, T any](s S) S {
	if cap(s) > threshold.KeptBuffer {
		return nil
	}
	clear(s[:cap(s)])
	return s[:0]
}

// partition reorders s in place, and returns those that pass a test and the rest.
func partition[T comparable](s []T, passes func(T) bool) (passed, rest []T) {
	count := 0
	for i := range s {
		if passes(s[i]) {
			s[i], s[count] = s[count], s[i]
			count++
		}
	}
	return s[:count], s[count:]
}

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

// A pagedTable holds a number for each node, at first 0. It takes memory only for the
// pages that have been written to.
type pagedTable struct {
	pages   []*page
	written int // pages
}

const pageSize = 256

type page [pageSize]uint32

// blankPage stands for every page that is all 0. It is never written to.
var blankPage page

// cover makes the nodes below size readable.
func (t *pagedTable) cover(size int) {
	for len(t.pages)*pageSize < size {
		t.pages = append(t.pages, &blankPage)
	}
}

func (t *pagedTable) at(node int32) uint32 {
	return t.pages[uint32(node)/pageSize][uint32(node)%pageSize]
}

func (t *pagedTable) set(node int32, value uint32) {
	p := &t.pages[uint32(node)/pageSize]
	if *p == &blankPage {
		*p = new(page)
		t.written++
	}
	(*p)[uint32(node)%pageSize] = value
}

// movePages takes over the marked pages of a flat table, and clears them and their marks.
func (t *pagedTable) movePages(flat []uint32, marked []bool) {
	for first := 0; first < len(marked); first++ {
		end := first
		for end < len(marked) && marked[end] {
			end++
		}
		run := flat[first*pageSize : end*pageSize]
		for copied := slices.Clone(run); first < end; first++ {
			t.written += oneIf(t.pages[first] == &blankPage)
			t.pages[first] = (*page)(copied)
			copied = copied[pageSize:]
		}
		clear(run)
	}
	clear(marked)
}

func (t *pagedTable) bytes() int64 { return 8*int64(len(t.pages)) + 4*pageSize*int64(t.written) }

// withoutLoops cuts out of a path, in place, what lies between two visits to a node.
// It uses visited as scratch.
func withoutLoops[N comparable](path []N, number func(N) int32, visited *idSet) []N {
	visited.reset()
	kept := path[:0]
	for _, n := range path {
		for visited.has(number(n)) {
			visited.remove(number(kept[len(kept)-1]))
			kept = kept[:len(kept)-1]
		}
		visited.add(number(n))
		kept = append(kept, n)
	}
	return kept
}

// A unionFind tracks which of some numbered things are joined. It holds
// the parent of each; at a root, minus the size of its tree.
type unionFind []int32

func (f *unionFind) add() int32 {
	*f = append(*f, -1)
	return int32(len(*f) - 1)
}

// root does not shorten paths, as concurrent searches call it.
func (f unionFind) root(i int32) int32 {
	for f[i] >= 0 {
		i = f[i]
	}
	return i
}

func (f unionFind) merge(a, b int32) int32 {
	a, b = f.root(a), f.root(b)
	if a == b {
		return a
	}
	if f[a] > f[b] { // the larger tree keeps its root
		a, b = b, a
	}
	f[a] += f[b]
	f[b] = a
	return a
}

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

func (t *nodeTable[N]) clone() nodeTable[N] {
	return nodeTable[N]{slices.Clone(t.nodes), slices.Clone(t.slots), t.room, t.layout}
}

func (t *nodeTable[N]) node(id int32) N { return t.nodes[id] }

func (t *nodeTable[N]) hash(n N) uint32 {
	var hashes [1]uint32
	hashNodes(t.layout, []N{n}, hashes[:])
	return hashes[0]
}

// find returns the number of n, or none.
func (t *nodeTable[N]) find(n N) int32 {
	if len(t.slots) == 0 {
		return none
	}
	id, _ := t.probe(&n, t.hash(n))
	return id
}

// intern returns the number of n, adding it if it is new.
func (t *nodeTable[N]) intern(n N) int32 {
	t.makeRoom(1)
	hash := t.hash(n)
	id, slot := t.probe(&n, hash)
	if id == none {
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
	return none, slot
}

// add puts a node in the slot that probe found. There must be room.
func (t *nodeTable[N]) add(n *N, hash, slot uint32) int32 {
	t.nodes = append(t.nodes, *n)
	t.slots[slot] = hash&^uint32(len(t.slots)-1) | uint32(len(t.nodes))
	return int32(len(t.nodes) - 1)
}

// makeRoom prepares for so many more nodes.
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
	t.nodes = extend(t.nodes, count)[:len(t.nodes)]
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
		hashNodes(t.layout, batch, hashes[:])
		for i, hash := range hashes[:len(batch)] {
			slot := hash & mask
			for slots[slot] != 0 {
				slot = (slot + probeStep) & mask
			}
			slots[slot] = hash&^mask | uint32(first+i+1)
		}
	}
}

// adjacencyLists is a graph with each node's neighbours side by side.
type adjacencyLists struct{ first, all []int32 }

func (g *adjacencyLists) size() int { return len(g.first) - 1 }

func (g *adjacencyLists) of(v int32) []int32 { return g.all[g.first[v]:g.first[v+1]] }

// listsOf groups the pairs that each yields by their first, keeping their order.
func listsOf(size int, each func(yield func(v, w int32))) adjacencyLists {
	g := adjacencyLists{first: make([]int32, size+2)}
	each(func(v, _ int32) { g.first[v+2]++ })
	for v := range size {
		g.first[v+2] += g.first[v+1]
	}
	g.all = make([]int32, g.first[size+1])
	each(func(v, w int32) {
		g.all[g.first[v+1]] = w
		g.first[v+1]++
	})
	g.first = g.first[:size+1]
	return g
}

func inverse(order []int32) []int32 {
	places := make([]int32, len(order))
	for i, v := range order {
		places[v] = int32(i)
	}
	return places
}

var maxCells = func() int {
	if bits.UintSize == 32 || runtime.GOARCH == "wasm" {
		return 1 << 24
	}
	return 1 << 28
}()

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

// none stands for no node.
const none int32 = -1
