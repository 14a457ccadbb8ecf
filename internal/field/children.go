package field

import (
	"iter"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
)

// childLists holds, for each node, a linked list of those that have had it as their
// parent. It is the only way to find the far end of an edge that is gone.
type childLists struct {
	heads []int32     // by node: a link, or 0
	links []childLink // nil until the lists are wanted
}

type childLink struct{ child, next int32 }

// start empties the lists, and keeps them from now on.
func (c *childLists) start() { *c = childLists{links: make([]childLink, 1)} }

func (c *childLists) add(parent, child int32) {
	if c.links != nil && parent != graph.None {
		c.heads = container.Extend(c.heads, int(parent)+1)
		c.links = container.Push(c.links, childLink{child, c.heads[parent]})
		c.heads[parent] = int32(len(c.links) - 1)
	}
}

func (c *childLists) of(parent int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		if uint(parent) >= uint(len(c.heads)) {
			return
		}
		for at := c.heads[parent]; at != 0 && yield(c.links[at].child); {
			at = c.links[at].next
		}
	}
}

// listChildren brings the lists into use, or clears them of old entries.
func (t *Table) listChildren() {
	if c := &t.children; c.links == nil || len(c.links) > 2*len(t.Next)+1 {
		c.start()
		for i, next := range t.Next {
			if t.Costs[i] < num.Inf {
				c.add(next, int32(i))
			}
		}
	}
}
