package astar

import (
	"cmp"
	"slices"
	"sync"
	"weak"

	"github.com/astar/astar/internal/threshold"
)

// An edit names one cost that has changed, and what it was before.
type edit struct {
	costKey
	old float64
}

// A costKey names a cost. On a grid it is the two cells of an edge, or one cell
// twice. On a network it is the node that an edge leaves and the edge's number,
// with none for both if no cost has changed.
type costKey struct{ node, detail int32 }

// editLog holds the latest edits of a Grid or Network.
type editLog struct {
	count  uint64 // of all edits ever; a cursor is such a count
	recent []edit

	subscribing sync.Mutex
	subscribers []weak.Pointer[subscriber]

	first *editLog // that of the same grid before any load, or nil
}

// A subscriber is a reader that cannot start afresh, and so must miss no edit.
type subscriber struct{ catchUp func() }

// record notes an edit that is about to be made to a graph with so many costs. A
// reader that falls further behind than the log is long would do better to rebuild.
func (l *editLog) record(e edit, costs int) {
	longest := costs/8 + threshold.ShortLog
	if len(l.recent) >= longest {
		l.notifySubscribers()
		l.recent = slices.Delete(l.recent, 0, longest/2)
	}
	l.recent = append(l.recent, e)
	l.count++
}

// recordEverything notes that any cost may have changed.
func (l *editLog) recordEverything() {
	l.recent = nil
	l.count++
}

// since returns the edits after a cursor, or false if some are no longer known.
func (l *editLog) since(cursor uint64) ([]edit, bool) {
	behind := l.count - cursor
	if behind > uint64(len(l.recent)) {
		return nil, false
	}
	return l.recent[len(l.recent)-int(behind):], true
}

// subscribe lasts until s is garbage. It may be called during searches.
func (l *editLog) subscribe(s *subscriber) {
	l.subscribing.Lock()
	defer l.subscribing.Unlock()
	l.subscribers = slices.DeleteFunc(l.subscribers, func(p weak.Pointer[subscriber]) bool { return p.Value() == nil })
	l.subscribers = append(l.subscribers, weak.Make(s))
}

func (l *editLog) notifySubscribers() {
	for _, p := range l.subscribers {
		if s := p.Value(); s != nil {
			s.catchUp()
		}
	}
}

// succeed makes l the log of a graph whose every cost has been replaced.
func (l *editLog) succeed(old *editLog) {
	old.recordEverything()
	l.first = old.identity()
}

// identity is the same for all the logs that one graph has had.
func (l *editLog) identity() *editLog { return cmp.Or(l.first, l) }
