package grid

import (
	"sync"

	"github.com/astar/astar/internal/container"
)

// A bodyCache holds the layers of the shapes in use.
type bodyCache struct {
	sync.Mutex
	layers container.WorkingSet[Shape, *layer]
}

// layerFor returns the layer for a view's shape.
func (c *bodyCache) layerFor(v *View) *layer {
	const bytesPerCell = 24
	c.Lock()
	defer c.Unlock()
	if l := c.layers.Get(v.Shape); l != nil {
		return l
	}
	l := v.newLayer(v.base, v.costed, nil, v.Shape)
	for other, kept := range c.layers.Entries {
		if kept.Value.body.sameCosts(l.body) { // a disc of another radius may cover the same cells
			return c.layers.Get(other)
		}
	}
	c.layers.MakeRoom(v.Shape, bytesPerCell*int64(len(v.base.Costs)))
	c.layers.Put(v.Shape, l)
	return l
}
