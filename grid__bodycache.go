package astar

import "sync"

// A bodyCache holds the layers of the shapes in use.
type bodyCache struct {
	sync.Mutex
	layers workingSet[shape, *layer]
}

// layerFor returns the layer for a view's shape.
func (c *bodyCache) layerFor(v *view) *layer {
	const bytesPerCell = 24
	c.Lock()
	defer c.Unlock()
	if l := c.layers.get(v.shape); l != nil {
		return l
	}
	l := v.newLayer(v.base, v.costed, nil, v.shape)
	for other, kept := range c.layers.entries {
		if kept.value.body.sameCosts(l.body) { // a disc of another radius may cover the same cells
			return c.layers.get(other)
		}
	}
	c.layers.makeRoom(v.shape, bytesPerCell*int64(len(v.base.costs)))
	c.layers.put(v.shape, l)
	return l
}
