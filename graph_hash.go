package astar

import (
	"hash/maphash"
	"math/bits"
)

type hasher[N comparable] interface{ hash(n N) uint32 }

var (
	hashSeed  = maphash.MakeSeed()
	pointSalt = maphash.String(hashSeed, "")
)

type generalHasher[N comparable] struct{}

func (generalHasher[N]) hash(n N) uint32 { return uint32(maphash.Comparable(hashSeed, n)) }

// pointHasher keeps each 4×4 tile of points in one cache line of a nodeTable,
// since a search looks up neighbours together.
type pointHasher struct{}

func (pointHasher) forPoints() {}

func (pointHasher) hash(p Point) uint32 {
	h := (uint64(p.X>>2) + bits.RotateLeft64(uint64(p.Y>>2), 32) + pointSalt) * 0x9e3779b97f4a7c15
	return uint32((h^h>>32)*0xd6e8feb86659fd93>>32) ^ uint32(p.X&3|p.Y&3<<2)
}

func hasherFor[N comparable]() hasher[N] {
	var special interface{ forPoints() } = pointHasher{}
	if h, ok := special.(hasher[N]); ok {
		return h
	}
	return generalHasher[N]{}
}
