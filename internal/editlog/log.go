package editlog

import (
	"cmp"
	"slices"
	"sync"
	"weak"

	"github.com/astar/astar/internal/threshold"
)

// An Edit names one cost that has changed, and what it was before.
type Edit struct {
	CostKey
	Old float64
}

// A CostKey names a cost. On a grid it is the two cells of an edge, or one cell
// twice. On a network it is the node that an edge leaves and the edge's number,
// with none for both if no cost has changed.
type CostKey struct{ Node, Detail int32 }

// Log holds the latest edits of a Grid or Network.
type Log struct {
	Count  uint64 // of all edits ever; a cursor is such a count
	recent []Edit

	subscribing sync.Mutex
	subscribers []weak.Pointer[Subscriber]

	first *Log // that of the same grid before any load, or nil
}

// A Subscriber is a reader that cannot start afresh, and so must miss no edit.
type Subscriber struct{ CatchUp func() }

// Record notes an edit that is about to be made to a graph with so many costs. A
// reader that falls further behind than the log is long would do better to rebuild.
func (l *Log) Record(e Edit, costs int) {
	longest := costs/8 + threshold.ShortLog
	if len(l.recent) >= longest {
		l.notifySubscribers()
		l.recent = slices.Delete(l.recent, 0, longest/2)
	}
	l.recent = append(l.recent, e)
	l.Count++
}

// RecordEverything notes that any cost may have changed.
func (l *Log) RecordEverything() {
	l.recent = nil
	l.Count++
}

// Since returns the edits after a cursor, or false if some are no longer known.
func (l *Log) Since(cursor uint64) ([]Edit, bool) {
	behind := l.Count - cursor
	if behind > uint64(len(l.recent)) {
		return nil, false
	}
	return l.recent[len(l.recent)-int(behind):], true
}

// Subscribe lasts until s is garbage. It may be called during searches.
func (l *Log) Subscribe(s *Subscriber) {
	l.subscribing.Lock()
	defer l.subscribing.Unlock()
	l.subscribers = slices.DeleteFunc(l.subscribers, func(p weak.Pointer[Subscriber]) bool { return p.Value() == nil })
	l.subscribers = append(l.subscribers, weak.Make(s))
}

func (l *Log) notifySubscribers() {
	for _, p := range l.subscribers {
		if s := p.Value(); s != nil {
			s.CatchUp()
		}
	}
}

// Succeed makes l the log of a graph whose every cost has been replaced.
func (l *Log) Succeed(old *Log) {
	old.RecordEverything()
	l.first = old.Identity()
}

// Identity is the same for all the logs that one graph has had.
func (l *Log) Identity() *Log { return cmp.Or(l.first, l) }
