package astar

// Step describes one expansion to [Searcher.Trace].
type Step[N comparable] struct {
	Node N
	G    float64 // cost from the start
	H    float64 // estimate to the goal
	F    float64 // G + Weight·H

	// Opened lists the neighbours queued for the first time, and Improved those
	// reached more cheaply than before. Both are reused after Trace returns.
	Opened, Improved []Step[N]
}

func (r *run[N]) expandAndTrace(id int32) {
	r.changes, r.opened, r.improved = r.changes[:0], r.opened[:0], r.improved[:0]
	step := r.describe(id, r.records[id].g, r.space.estimate(id))
	r.space.expand(id)
	for _, c := range r.changes {
		if c.improved {
			r.improved = append(r.improved, r.describe(c.id, c.g, c.h))
		} else {
			r.opened = append(r.opened, r.describe(c.id, c.g, c.h))
		}
	}
	step.Opened, step.Improved = r.opened, r.improved
	r.Trace(step)
}

func (r *run[N]) describe(id int32, g, h float64) Step[N] {
	return Step[N]{Node: r.space.node(id), G: g, H: h, F: g + float64(r.weight*h)}
}
