package nodetable

import (
	"fmt"
	"image"
	"math"
	"reflect"
	"strings"
	"testing"
	"unsafe"

	"github.com/astar/astar/internal/graph"
)

func hashOf[N comparable](n N) uint32 { return Of[N](nil).hash(n) }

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

// An edge starts with its node, as HashAll requires.
type edge[N comparable] struct {
	To   N
	Cost float64
}

// checkBytes changes each byte of a value in turn. The hash must change just if the value does.
func checkBytes[N comparable](t *testing.T) {
	t.Helper()
	var zero N
	if hashLayoutOf(reflect.TypeFor[N]()).masks == nil {
		t.Errorf("%T is left to the runtime", zero)
	}
	table := Of[N](nil)
	for i := range unsafe.Sizeof(zero) {
		// Copying a value may drop its padding, so it is hashed where it lies.
		edges := make([]edge[N], 2)
		unsafe.Slice((*byte)(unsafe.Pointer(&edges[1].To)), i+1)[i] = 1
		edges[1].Cost = 7
		var hashes [2]uint32
		if HashAll(table, edges, hashes[:]); (hashes[0] == hashes[1]) != (edges[0].To == edges[1].To) {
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
	checkBytes[image.Point](t)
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
	checkEqual[fmt.Stringer](t, image.Pt(1, 2), image.Pt(1, 2))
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
		var used graph.IDSet
		for i := range int64(count) {
			used.Add(int32(hashOf(key(i)) % (4 * count)))
		}
		if len(used.Members) < count/2 {
			t.Errorf("%s: %d keys fall in %d slots", name, count, len(used.Members))
		}
	}
}
