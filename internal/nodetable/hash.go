package nodetable

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"reflect"
	"sync"
	"unsafe"

	"github.com/astar/astar/internal/num"
)

// This file hashes nodes, and is the only one that uses unsafe. A node made of
// plain integers is hashed by reading its bytes, which takes a fraction of the
// runtime's time. No result depends on a hash.

var (
	hashSeed = maphash.MakeSeed()
	hashKeys = [2]uint64{maphash.String(hashSeed, "a"), maphash.String(hashSeed, "b")}
)

// A hashLayout says how to read a type of node. It has no masks if that cannot be done.
type hashLayout struct {
	masks []uint64 // by word: the bits to mix, which leaves out padding

	// The lowest bits of the first two words are not mixed, but pick one of the 16
	// slots in a cache line. Neighbours on a map or a line then lie side by side.
	local [2]uint64
	mixed [2]uint64 // the rest of those two words
}

var hashLayouts sync.Map // by reflect.Type

func hashLayoutOf(t reflect.Type) *hashLayout {
	if known, ok := hashLayouts.Load(t); ok {
		return known.(*hashLayout)
	}
	layout := new(hashLayout)
	if compared := make([]byte, t.Size()); markCompared(t, compared) {
		for at := 0; at < len(compared) || at == 0; at += 16 {
			layout.masks = append(layout.masks, wordAt(compared, at), wordAt(compared, at+8))
		}
		layout.local = [2]uint64{layout.masks[0] & 15, 0}
		if t.Size() >= 16 {
			layout.local = [2]uint64{layout.masks[0] & 3, layout.masks[1] & 3}
		}
		layout.mixed = [2]uint64{layout.masks[0] &^ layout.local[0], layout.masks[1] &^ layout.local[1]}
	}
	hashLayouts.Store(t, layout)
	return layout
}

// markCompared sets the bytes of a value that == compares, and reports whether
// equal values are sure to agree on them. Floats, strings, pointers and interfaces
// are left to the runtime.
func markCompared(t reflect.Type, bytes []byte) bool {
	switch kind := t.Kind(); {
	case kind >= reflect.Bool && kind <= reflect.Uintptr:
		for i := range t.Size() {
			bytes[i] = 0xff
		}
	case kind == reflect.Array:
		for i := range uintptr(t.Len()) {
			if !markCompared(t.Elem(), bytes[i*t.Elem().Size():]) {
				return false
			}
		}
	case kind == reflect.Struct:
		for i := range t.NumField() {
			field := t.Field(i)
			if field.Name != "_" && !markCompared(field.Type, bytes[field.Offset:]) {
				return false
			}
		}
	default:
		return false
	}
	return true
}

// wordAt returns the bytes from an offset on, up to 8. Where fewer are left, it may
// read some twice.
func wordAt(b []byte, at int) uint64 {
	switch n := len(b); {
	case at >= n:
		return 0
	case n >= 8:
		return binary.LittleEndian.Uint64(b[min(at, n-8):])
	case n >= 4:
		return uint64(binary.LittleEndian.Uint32(b)) | uint64(binary.LittleEndian.Uint32(b[n-4:]))<<32
	default:
		return uint64(b[0]) | uint64(b[n/2])<<8 | uint64(b[n-1])<<16
	}
}

// HashAll hashes the node that each item starts with. The size of N is known where
// this is compiled, so most of its branches are not there at run time.
func HashAll[N, T comparable](t *Table[N], items []T, hashes []uint32) {
	layout := t.layout
	hashes = hashes[:len(items)]
	if len(layout.masks) < 2 {
		for i := range items {
			hashes[i] = uint32(maphash.Comparable(hashSeed, *(*N)(unsafe.Pointer(&items[i]))))
		}
		return
	}
	// The masks and keys stay in memory, as there are not enough registers for them.
	for i := range items {
		n := (*N)(unsafe.Pointer(&items[i]))
		b := (*[1 << 30]byte)(unsafe.Pointer(n))[:unsafe.Sizeof(*n):unsafe.Sizeof(*n)]
		first, second := wordAt(b, 0), wordAt(b, 8)
		high, low := bits.Mul64(first&layout.mixed[0]^hashKeys[0], second&layout.mixed[1]^hashKeys[1])
		for at := 16; at < len(b); at += 16 {
			masks := (*[2]uint64)(layout.masks[at/8:])
			high, low = bits.Mul64(wordAt(b, at)&masks[0]^hashKeys[0], wordAt(b, at+8)&masks[1]^high^low)
		}
		hashes[i] = uint32((high^low)*num.GoldenRatio>>32) ^ uint32(first&layout.local[0]+second&layout.local[1]*4)
	}
}
