package astar

import (
	"slices"
	"sync"
	"weak"
)

// history counts the edits of a Grid or Network. Its address identifies them.
type editLog struct {
	edits    uint64
	adding   sync.Mutex
	watchers []weak.Pointer[watcher]
}

// A price names one cost of a graph: a step between two nodes or, with both the
// same, a cell.
type price [2]int32

// A watcher knows whether any cost is below what it was when watching began.
type watcher struct {
	original map[price]float64 // of the costs that differ now
	fallen   int
	replaced bool // by a load
}

// watch may be called during searches. Watching ends when the result is garbage.
func (h *editLog) watch() *watcher {
	w := &watcher{original: map[price]float64{}}
	h.adding.Lock()
	defer h.adding.Unlock()
	h.watchers = append(h.watchers, weak.Make(w))
	return w
}

// note counts an edit, and lets every watcher know of it.
func (h *editLog) note(tell func(*watcher)) {
	h.edits++
	h.watchers = slices.DeleteFunc(h.watchers, func(p weak.Pointer[watcher]) bool {
		w := p.Value()
		if w != nil {
			tell(w)
		}
		return w == nil
	})
}

// originalOf returns what a price was at first, given what it is now.
func (w *watcher) originalOf(p price, now float64) float64 {
	if cost, changed := w.original[p]; changed {
		return cost
	}
	return now
}

// change follows a price, which has fallen if it is below its original.
func (w *watcher) change(p price, old, now float64) {
	w.changeBy(p, old, now, func(cost, original float64) bool { return cost < original })
}

func (w *watcher) changeBy(p price, old, now float64, fallen func(cost, original float64) bool) {
	original := w.originalOf(p, old)
	if w.original[p] = original; now == original {
		delete(w.original, p)
	}
	if fallen(old, original) {
		w.fallen--
	}
	if fallen(now, original) {
		w.fallen++
	}
}

// historyOf returns the history of a Grid or Network, or of one that g embeds.
func logOf[N comparable](g Graph[N]) *editLog {
	if editable, ok := g.(interface{ edits() *editLog }); ok {
		return editable.edits()
	}
	return nil
}
