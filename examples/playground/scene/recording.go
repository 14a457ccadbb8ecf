package scene

import "github.com/astar/astar"

// A recording is the trace of a search, which can be replayed up to any step.
type recording struct {
	layout *layout
	events []event
	closed []astar.Point // by step, less one

	latest   []int32 // by cell: one more than the index of its last replayed event, or 0
	replayed int     // events
}

// An event is a cell being opened or closed.
type event struct {
	step   int32
	cell   int32
	closed bool
	g, h   float64
}

func (e *event) f(weight float64) float64 { return e.g + weight*e.h }

func newRecording(l *layout) recording {
	return recording{layout: l, latest: make([]int32, l.cells.Dx()*l.cells.Dy())}
}

// record is a Trace function.
func (r *recording) record(step astar.Step[astar.Point]) {
	if len(r.closed) == 0 {
		r.add(step, false) // the start is open before the first step
	}
	r.closed = append(r.closed, step.Node)
	r.add(step, true)
	for _, neighbour := range step.Opened {
		r.add(neighbour, false)
	}
	for _, neighbour := range step.Improved {
		r.add(neighbour, false)
	}
}

func (r *recording) add(n astar.Step[astar.Point], closed bool) {
	r.events = append(r.events, event{
		step:   int32(len(r.closed)),
		cell:   int32(r.layout.index(n.Node)),
		closed: closed,
		g:      n.G,
		h:      n.H,
	})
}

// replay carries on from where it was, unless that is past the step.
func (r *recording) replay(step int) {
	if r.replayed > 0 && int(r.events[r.replayed-1].step) > step {
		clear(r.latest)
		r.replayed = 0
	}
	for r.replayed < len(r.events) && int(r.events[r.replayed].step) <= step {
		cell := r.events[r.replayed].cell
		r.replayed++
		r.latest[cell] = int32(r.replayed)
	}
}

// latestAt returns the last replayed event of a cell, or nil.
func (r *recording) latestAt(cell astar.Point) *event {
	number := r.latest[r.layout.index(cell)]
	if number == 0 {
		return nil
	}
	return &r.events[number-1]
}
