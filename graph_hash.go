package astar

import (
	"hash/maphash"
	"math/bits"

	"golang.org/x/exp/constraints"
)

type hasher[N comparable] interface {
	hash(n N) uint32
	// hashAll hashes the end of each edge, with no call through an interface.
	hashAll(edges []Edge[N], hashes []int32)
}

var (
	hashSeed = maphash.MakeSeed()
	hashSalt = maphash.String(hashSeed, "salt")
)

type generalHasher[N comparable] struct{}

func (generalHasher[N]) hash(n N) uint32 { return uint32(maphash.Comparable(hashSeed, n)) }

func (generalHasher[N]) hashAll(edges []Edge[N], hashes []int32) {
	for i := range edges {
		hashes[i] = int32(maphash.Comparable(hashSeed, edges[i].To))
	}
}

// mix spreads every bit of x over the result.
func mix(x uint64) uint32 {
	x = (x + hashSalt) * 0x9e3779b97f4a7c15
	return uint32((x ^ x>>32) * 0xd6e8feb86659fd93 >> 32)
}

// pointHasher keeps each 4×4 tile of points in one cache line of a nodeTable,
// since a search looks up neighbours together.
type pointHasher struct{}

func (pointHasher) special() {}

func (pointHasher) hash(p Point) uint32 {
	return mix(uint64(p.X>>2)+bits.RotateLeft64(uint64(p.Y>>2), 32)) ^ uint32(p.X&3|p.Y&3<<2)
}

func (h pointHasher) hashAll(edges []Edge[Point], hashes []int32) {
	for i := range edges {
		hashes[i] = int32(h.hash(edges[i].To))
	}
}

// integerHasher does the same for each run of 16 integers.
type integerHasher[N constraints.Integer] struct{}

func (integerHasher[N]) special() {}

func (integerHasher[N]) hash(n N) uint32 { return mix(uint64(n>>4)) ^ uint32(n&15) }

func (h integerHasher[N]) hashAll(edges []Edge[N], hashes []int32) {
	for i := range edges {
		hashes[i] = int32(h.hash(edges[i].To))
	}
}

var specialHashers = [...]interface{ special() }{
	pointHasher{}, integerHasher[int]{}, integerHasher[int32]{}, integerHasher[int64]{}, integerHasher[uint32]{}, integerHasher[uint64]{},
}

func hasherFor[N comparable]() hasher[N] {
	for _, special := range specialHashers {
		if h, ok := special.(hasher[N]); ok {
			return h
		}
	}
	return generalHasher[N]{}
}
