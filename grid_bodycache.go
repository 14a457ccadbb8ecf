package astar

import (
	"slices"
	"sync"
)

// A bodyCache holds the layers of the shapes used last, newest first.
type bodyCache struct {
	sync.Mutex
	layers []*layer
}

// keptBodies is the most layers that a bodyCache holds.
const keptBodies = 8

// layerFor returns the layer for a view's shape, and makes it the newest.
func (c *bodyCache) layerFor(v *view) *layer {
	c.Lock()
	defer c.Unlock()
	var l *layer
	i := slices.IndexFunc(c.layers, func(kept *layer) bool { return kept.body.shape == v.shape })
	if i < 0 { // a disc of another radius may cover the same cells
		l = v.newLayer(v.base, v.costed, nil, v.shape)
		i = slices.IndexFunc(c.layers, func(kept *layer) bool { return kept.body.sameCosts(l.body) })
	}
	if i >= 0 {
		l = c.layers[i]
		c.layers = slices.Delete(c.layers, i, i+1)
	}
	others := c.layers[:min(len(c.layers), keptBodies-1)]
	c.layers = slices.Insert(others, 0, l)
	return l
}
