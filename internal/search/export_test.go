package search

const GenerationStep = generationStep

// UsesRing reports whether the buckets of the queue have a width.
func (tree *Tree) UsesRing() bool { return tree.queue.perCost != 0 }
