package astar

import (
	"slices"

	"github.com/astar/astar/internal/num"
)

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
			t.written += num.OneIf(t.pages[first] == &blankPage)
			t.pages[first] = (*page)(copied)
			copied = copied[pageSize:]
		}
		clear(run)
	}
	clear(marked)
}

func (t *pagedTable) bytes() int64 { return 8*int64(len(t.pages)) + 4*pageSize*int64(t.written) }
