package anyangle

import (
	"image"
	"math"
	"sync"
	"sync/atomic"
)

// A sightCache holds lists of what corners see. Searches read it without a lock, so
// nothing in it is changed: once it is full, the next search starts a new one.
type sightCache struct {
	tiles        []atomic.Pointer[tileSlots] // a second half serves the mirrored quadrants, if uneven
	mirroredFrom uint
	pages        []atomic.Pointer[cachePage]
	full         atomic.Bool

	adding sync.Mutex
	used   int // words
}

// tileSlots holds the addresses of entries, or 0: for each vertex, one looking down and one up.
type tileSlots [2 * tileSide * tileSide]atomic.Uint32

type cachePage [1 << 12]uint32

// An entry is these words and then its list.
const (
	entryStamp = iota
	entryExtent
	entryLength // four times that in words, plus the quadrant
	entryHeader
)

// The room in a cache for each cell. Borders have many more bends than walls have.
const cacheWords, unevenCacheWords = 5, 16

// currentCache returns a cache that has room.
func (s *sightTable) currentCache() *sightCache {
	cache := s.cache.Load()
	if cache == nil || cache.full.Load() {
		cache = &sightCache{used: 1}
		words := cacheWords
		if s.uneven {
			words = unevenCacheWords
			cache.mirroredFrom = uint(len(s.stamps))
		}
		const mostPages = math.MaxInt32 / len(cachePage{})
		cache.tiles = make([]atomic.Pointer[tileSlots], len(s.stamps)+int(cache.mirroredFrom))
		cache.pages = make([]atomic.Pointer[cachePage], min(1+words*(1+len(s.corners)/len(cachePage{})), mostPages))
		s.cache.Store(cache)
	}
	return cache
}

func (c *sightCache) slot(corner image.Point, q quadrant, tilesAcross int) *atomic.Uint32 {
	x, y := uint(corner.X), uint(corner.Y)
	tile := &c.tiles[y/tileSide*uint(tilesAcross)+x/tileSide+uint(q.mirrored())*c.mirroredFrom]
	if tile.Load() == nil {
		tile.CompareAndSwap(nil, new(tileSlots))
	}
	return &tile.Load()[2*(y%tileSide*tileSide+x%tileSide)+uint(q/2&1)]
}

// entry returns nil for the address 0.
func (c *sightCache) entry(address uint32) []uint32 {
	if address == 0 {
		return nil
	}
	const size = uint32(len(cachePage{}))
	entry := c.pages[address/size].Load()[address%size:]
	return entry[:entry[entryLength]>>2]
}

// add returns the address of a new entry, or 0 if there is no room for it.
func (c *sightCache) add(stamp uint32, extent offset, q quadrant, seen []offset) uint32 {
	const size = len(cachePage{})
	length := entryHeader + len(seen)
	if length > size {
		return 0
	}
	c.adding.Lock()
	defer c.adding.Unlock()
	address := c.used
	if address%size+length > size {
		address += size - address%size
	}
	if address/size >= len(c.pages) {
		c.full.Store(true)
		return 0
	}
	page := &c.pages[address/size]
	if page.Load() == nil {
		page.Store(new(cachePage))
	}
	entry := page.Load()[address%size:]
	entry[entryStamp] = stamp
	entry[entryExtent] = extent
	entry[entryLength] = uint32(length)<<2 | uint32(q)
	copy(entry[entryHeader:], seen)
	c.used = address + length
	return uint32(address)
}
