package astar

// Step describes one expansion to [Searcher.Trace].
type Step[N comparable] struct {
	Node N
	G    float64 // cost from the start
	H    float64 // estimate to the goal
	F    float64 // G + Weight·H

	// Opened lists the neighbours queued for the first time, and Improved those
	// reached by a better way than before. Both are reused after Trace returns.
	Opened, Improved []Step[N]
}

// tracer is an engine that reports what another one does.
type tracer[N comparable] struct {
	engine[N]
	space            space[N]
	trace            func(Step[N])
	opened, improved []Step[N]
}

func (t *tracer[N]) wrap(e engine[N], s space[N], trace func(Step[N])) engine[N] {
	t.engine, t.space, t.trace = e, s, trace
	return t
}

func (t *tracer[N]) release() {
	*t = tracer[N]{opened: wipe(t.opened), improved: wipe(t.improved)}
}

func (t *tracer[N]) expand(f *frontier, id int32) error {
	describe := func(id int32, g, h float64) Step[N] {
		return Step[N]{Node: t.space.node(id), G: g, H: h, F: g + float64(f.weight*h)}
	}
	f.changes, t.opened, t.improved = f.changes[:0], t.opened[:0], t.improved[:0]
	step := describe(id, f.records[id].g, t.space.estimate(id).cost)
	err := t.engine.expand(f, id)
	for _, c := range f.changes {
		if c.improved {
			t.improved = append(t.improved, describe(c.id, c.g, c.h))
		} else {
			t.opened = append(t.opened, describe(c.id, c.g, c.h))
		}
	}
	step.Opened, step.Improved = t.opened, t.improved
	t.trace(step)
	return err
}
