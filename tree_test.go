package astar

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"unsafe"
)

func TestGenerationWrapsAround(t *testing.T) {
	g, start, goal, _ := ParseGrid("S..#....\n.#.#.##.\n.#...#.G", Eight)
	var network Network[Point]
	for i := range 24 {
		for _, e := range g.AppendEdges(nil, Pt(i%8, i/8)) {
			_ = network.AddEdge(Pt(i%8, i/8), e.To, e.Cost)
		}
	}
	for _, s := range []*Searcher[Point]{{Graph: g}, {Graph: g, Plain: true}, {Graph: GraphFunc[Point](g.AppendEdges)}, {Graph: &network}} {
		_, _ = s.Search(t.Context(), start, goal)
		f := &s.last.tree
		clear(f.records)
		// Leave records in the first generation and in the last.
		for i, generation := range []uint32{0, math.MaxUint32 - 2*generationStep + 1, math.MaxUint32 - generationStep + 1, generationStep} {
			f.generation = generation
			path, err := s.Search(t.Context(), start, goal)
			if err != nil || path.Cost != 13 {
				t.Errorf("%T, search %d: %v, %v; want cost 13", s.Graph, i, path, err)
			}
			if i == 2 && f.generation != generationStep {
				t.Errorf("the generation did not wrap: it is %d", f.generation)
			}
			start, goal = goal, start
		}
	}
}

func TestTwoTreesShareOneSpace(t *testing.T) {
	g, start, goal, _ := ParseGrid("S..#....\n.#.#.##.\n.#...#.G", Four)
	var space gridSpace
	var trees [2]searchTree
	_ = space.bind(&request[Point]{}, &ends{}, g)
	ids := [2]int32{g.terrain().id(start), g.terrain().id(goal)}
	for i := range trees {
		trees[i].reset(&dijkstra, g.size())
		trees[i].open(ids[i], 0, estimate{})
	}
	engine, _ := space.engine(checkpoint{}, &plan{engine: cellByCell}, &trees[0])
	for turn := range 2 * g.size() {
		tree := &trees[turn%2]
		tree.allow(1)
		_ = tree.run(t.Context(), engine, nil)
	}
	if there, back := trees[0].distance(ids[1]), trees[1].distance(ids[0]); there != 13 || back != 13 {
		t.Errorf("costs %v and %v, want 13 each way", there, back)
	}
}

func TestQueuePopsInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	var q queue
	for round := range 60 {
		const size = 1500
		strict, rises := round%2 == 0, []int{3, 80, 1 << 20}[round%3]
		records, want := make([]record, size), map[int32]entry{}
		q.reset(false, strict)
		if perCost := []float64{0, 0, 0.1, 4, 500, 1e300}[round/10]; perCost > 0 {
			q.setWidth(perCost)
		}
		push := func(id int32, f float64) {
			want[id] = entry{orderedBits(f), random.Uint32N(50), id}
			q.push(id, f, want[id].tie)
		}
		floor := 10.0
		for id := range int32(size) {
			// Mostly ahead of the last pop, as in a search, but not always.
			push(id, max(floor+float64(random.IntN(rises)-rises/10)/4*float64(1+id/1000*999), 0))
			if other, queued := want[random.Int32N(size)]; queued && fromOrderedBits(other.priority) > 1 {
				push(other.item, fromOrderedBits(other.priority)-1)
			}
			for len(want) > 0 && (random.IntN(9) < 3 || id == size-1) {
				popped, queued := want[q.pop(records).item]
				for _, other := range want {
					if !queued || q.mustPrecede(other, popped) {
						t.Fatalf("round %d: popped %v before %v", round, popped, other)
					}
				}
				records[popped.item].mark = closed
				floor = fromOrderedBits(popped.priority)
				delete(want, popped.item)
			}
		}
	}
}

func TestLargeBucketsAreSortedByTies(t *testing.T) {
	const size = 5000
	var q queue
	q.reset(false, false)
	q.setWidth(1)
	for id := range int32(size) {
		q.push(id, 9, uint32(orderedBits(float64(id%40))>>32))
	}
	records := make([]record, size)
	for i := range size {
		if id := q.pop(records).item; int(id%40) != i/(size/40) {
			t.Fatalf("pop %d has an h of %d", i, id%40)
		}
	}
}

// The first rise in f is a poor guide here.
func TestBucketsAreResized(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	var q queue
	q.reset(false, false)
	q.push(0, 1, 0)
	q.pop(make([]record, 1))
	q.push(1, 1.000001, 0)
	for id := range int32(1000) {
		q.push(2+id, 1+random.Float64(), 0)
	}
	if q.heap.Len() > 100 {
		t.Errorf("%d entries are in the heap", q.heap.Len())
	}
}

func TestTheRingIsUsed(t *testing.T) {
	g, _ := NewGrid(99, 99, Eight)
	_ = g.SetCost(Pt(51, 49), infinity)
	for _, s := range []*Searcher[Point]{{Graph: g}, {Graph: g, Plain: true}, {Graph: GraphFunc[Point](g.AppendEdges)}} {
		if _, err := s.Search(t.Context(), Pt(50, 50), Pt(90, 20)); err != nil || s.last.tree.queue.perCost == 0 {
			t.Errorf("%T, Plain %v: the ring is off, error %v", s.Graph, s.Plain, err)
		}
	}
}

func hashOf[N comparable](n N) uint32 { return tableOf[N](nil).hash(n) }

func TestNeighboursHashToOneCacheLine(t *testing.T) {
	const slotsInALine = 16
	type tile struct{ x, y, floor int64 }
	for i := range int64(100) {
		if hashOf(tile{4 * i, -8 * i, 1})^hashOf(tile{4*i + 3, 2 - 8*i, 1}) >= slotsInALine ||
			hashOf(16*i)^hashOf(16*i+9) >= slotsInALine || hashOf(uint16(i)<<8)^hashOf(uint16(i)<<8+1) >= slotsInALine {
			t.Fatalf("neighbours near %d are scattered", i)
		}
	}
}

// checkBytes changes each byte of a value in turn. The hash must change just if the value does.
func checkBytes[N comparable](t *testing.T) {
	t.Helper()
	var zero N
	if hashLayoutOf(reflect.TypeFor[N]()).masks == nil {
		t.Errorf("%T is left to the runtime", zero)
	}
	layout := hashLayoutOf(reflect.TypeFor[N]())
	for i := range unsafe.Sizeof(zero) {
		// Copying a value may drop its padding, so it is hashed where it lies.
		edges := make([]Edge[N], 2)
		unsafe.Slice((*byte)(unsafe.Pointer(&edges[1].To)), i+1)[i] = 1
		edges[1].Cost = 7
		var hashes [2]uint32
		if hashEnds(layout, edges, hashes[:]); (hashes[0] == hashes[1]) != (edges[0].To == edges[1].To) {
			t.Errorf("%T: byte %d changes the hash from %x to %x", zero, i, hashes[0], hashes[1])
		}
	}
}

func TestPlainIntegersHashByTheirBytes(t *testing.T) {
	type padded struct {
		A bool
		B int64
		_ int16
		C [3]uint8
	}
	checkBytes[struct{}](t)
	checkBytes[uint8](t)
	checkBytes[[2]int8](t)
	checkBytes[[3]byte](t)
	checkBytes[int32](t)
	checkBytes[[7]byte](t)
	checkBytes[[9]byte](t)
	checkBytes[Point](t)
	checkBytes[[17]byte](t)
	checkBytes[padded](t)
	checkBytes[[3]padded](t)
	checkBytes[[81]byte](t)
}

func checkEqual[N comparable](t *testing.T, a, b N) {
	t.Helper()
	if a != b || hashOf(a) != hashOf(b) || hashLayoutOf(reflect.TypeFor[N]()).masks != nil {
		t.Errorf("%#v and %#v hash apart, or by their bytes", a, b)
	}
}

func TestEqualValuesWithOtherBytesHashAlike(t *testing.T) {
	type named struct {
		floor int
		name  [1]string
	}
	minusZero := math.Copysign(0, -1)
	checkEqual(t, [2]float64{0, 1}, [2]float64{minusZero, 1})
	checkEqual(t, complex(0, 1), complex(minusZero, 1))
	checkEqual(t, named{1, [1]string{"ab"}}, named{1, [1]string{strings.Clone("ab")}})
	checkEqual[fmt.Stringer](t, Pt(1, 2), Pt(1, 2))
	checkEqual(t, t, t)
}

// Keys on a regular pattern must not pile up in a few slots.
func TestPatternsSpreadOverTheTable(t *testing.T) {
	const count = 1 << 14
	for name, key := range map[string]func(i int64) [4]int64{
		"first": func(i int64) [4]int64 { return [4]int64{i << 20} },
		"equal": func(i int64) [4]int64 { return [4]int64{i << 4, i << 4, i, i} },
		"high":  func(i int64) [4]int64 { return [4]int64{0, i << 48} },
		"last":  func(i int64) [4]int64 { return [4]int64{3: i} },
	} {
		var used idSet
		for i := range int64(count) {
			used.add(int32(hashOf(key(i)) % (4 * count)))
		}
		if len(used.members) < count/2 {
			t.Errorf("%s: %d keys fall in %d slots", name, count, len(used.members))
		}
	}
}

func TestAllocationOutlivesACallerThatGivesUp(t *testing.T) {
	if runtime.GOARCH == "wasm" {
		t.Skip("one thread")
	}
	var e backgroundAllocation[int]
	release := make(chan int)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := e.await(checkpoint{ctx: ended}, backgroundFrom, func() int { return <-release }); err != context.Canceled {
		t.Fatalf("error %v while the work is under way", err)
	}
	release <- 7
	if got, err := e.await(checkpoint{ctx: t.Context()}, backgroundFrom, func() int { return 0 }); got != 7 || err != nil {
		t.Errorf("the next caller got %v, %v", got, err)
	}
}
