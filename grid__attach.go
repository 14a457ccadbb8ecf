package astar

import "slices"

// An attachment is something that another package derives from a terrain, and keeps with it.
type attachment interface {
	// cloneFor returns a copy for a clone of the terrain, or nil if that is to start afresh.
	cloneFor(clone *terrain) attachment
}

// attached returns a terrain's attachment of type T, and first creates it if there is
// none. Concurrent searches may call it. There are few, so a scan is quicker than a map.
func attached[T attachment](t *terrain, create func(*terrain) T) T {
	for {
		var known []attachment
		list := t.attachments.Load()
		if list != nil {
			known = *list
		}
		for _, candidate := range known {
			if found, ok := candidate.(T); ok {
				return found
			}
		}
		longer := append(slices.Clip(known), create(t))
		t.attachments.CompareAndSwap(list, &longer)
	}
}

func (t *terrain) cloneAttachments(original *terrain) {
	list := original.attachments.Load()
	if list == nil {
		return
	}
	var clones []attachment
	for _, a := range *list {
		if clone := a.cloneFor(t); clone != nil {
			clones = append(clones, clone)
		}
	}
	t.attachments.Store(&clones)
}
