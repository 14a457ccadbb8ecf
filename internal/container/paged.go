package container

import (
	"slices"

	"github.com/astar/astar/internal/num"
)

// A PagedTable holds a number for each node, at first 0. It takes memory only for the
// pages that have been written to.
type PagedTable struct {
	Pages   []*page
	written int // pages
}

const PageSize = 256

type page [PageSize]uint32

// blankPage stands for every page that is all 0. It is never written to.
var blankPage page

// Cover makes the nodes below size readable.
func (t *PagedTable) Cover(size int) {
	for len(t.Pages)*PageSize < size {
		t.Pages = append(t.Pages, &blankPage)
	}
}

func (t *PagedTable) At(node int32) uint32 {
	return t.Pages[uint32(node)/PageSize][uint32(node)%PageSize]
}

// AtOrZero is At for a node that may not be covered.
func (t *PagedTable) AtOrZero(node int32) uint32 {
	if p := uint32(node) / PageSize; p < uint32(len(t.Pages)) {
		return t.Pages[p][uint32(node)%PageSize]
	}
	return 0
}

func (t *PagedTable) Set(node int32, value uint32) {
	p := &t.Pages[uint32(node)/PageSize]
	if *p == &blankPage {
		*p = new(page)
		t.written++
	}
	(*p)[uint32(node)%PageSize] = value
}

// MovePages takes over the marked pages of a flat table, and clears them and their marks.
func (t *PagedTable) MovePages(flat []uint32, marked []bool) {
	for first := 0; first < len(marked); first++ {
		end := first
		for end < len(marked) && marked[end] {
			end++
		}
		run := flat[first*PageSize : end*PageSize]
		for copied := slices.Clone(run); first < end; first++ {
			t.written += num.OneIf(t.Pages[first] == &blankPage)
			t.Pages[first] = (*page)(copied)
			copied = copied[PageSize:]
		}
		clear(run)
	}
	clear(marked)
}

func (t *PagedTable) Bytes() int64 { return 8*int64(len(t.Pages)) + 4*PageSize*int64(t.written) }
