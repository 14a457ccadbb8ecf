package grid

import "slices"

// An Attachment is something that another package derives from a terrain, and keeps with it.
type Attachment interface {
	// CloneFor returns a copy for a clone of the terrain, or nil if that is to start afresh.
	CloneFor(clone *Terrain) Attachment
}

// Attached returns a terrain's attachment of type T, and first creates it if there is
// none. Concurrent searches may call it. There are few, so a scan is quicker than a map.
func Attached[T Attachment](t *Terrain, create func(*Terrain) T) T {
	for {
		var known []Attachment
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

func (t *Terrain) cloneAttachments(original *Terrain) {
	list := original.attachments.Load()
	if list == nil {
		return
	}
	var clones []Attachment
	for _, a := range *list {
		if clone := a.CloneFor(t); clone != nil {
			clones = append(clones, clone)
		}
	}
	t.attachments.Store(&clones)
}
