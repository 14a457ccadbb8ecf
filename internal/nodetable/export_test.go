package nodetable

// ClearSlots makes every look-up fail, but keeps the nodes.
func (t *Table[N]) ClearSlots() { clear(t.slots) }
