package astar

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/astar/astar/internal/threshold"
)

// An edit only records itself in its graph's log. Whatever is derived from the
// graph keeps a cursor in that log, and catches up when a search next needs it.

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

// identity is the same for all the logs that one graph has had.
func (l *editLog) identity() *editLog { return cmp.Or(l.first, l) }

// logOf returns the log of a Grid or Network, or of one that g embeds; else nil.
func logOf[N comparable](g Graph[N]) *editLog {
	if editable, ok := g.(interface{ edits() *editLog }); ok {
		return editable.edits()
	}
	return nil
}

// A builder makes something that is derived from a graph.
type builder interface {
	// restart forgets what has been built, so that advance begins from nothing.
	restart()
	// follow takes note of edits, which may come in the midst of a build or a
	// repair. It returns false if it would rather restart.
	follow(edits []edit) bool
	// advance does one chunk of the work outstanding, and reports whether that was all.
	advance() (done bool, err error)
}

// lazy drives a builder. The work keeps its progress, so a search can stop between
// chunks and the next one carries on. Concurrent searches may call its methods.
type lazy struct {
	building sync.Mutex
	begun    bool
	cursor   uint64
	doneAt   atomic.Uint64 // one more than the cursor at which the work was last finished
}

// current reports whether what is built reflects every edit.
func (l *lazy) current(log *editLog) bool { return l.doneAt.Load() == log.count+1 }

// everFinished reports whether it did at some time.
func (l *lazy) everFinished() bool { return l.doneAt.Load() != 0 }

// need brings what is built up to date.
func (l *lazy) need(c checkpoint, log *editLog, b builder) error {
	for !l.current(log) {
		if err := l.step(log, b); err != nil || l.current(log) {
			return err
		}
		if err := c.pass(); err != nil {
			return err
		}
	}
	return nil
}

// step reads the log and does one chunk.
func (l *lazy) step(log *editLog, b builder) error {
	l.building.Lock()
	defer l.building.Unlock()
	if l.current(log) {
		return nil
	}
	edits, known := log.since(l.cursor)
	if !l.begun || !known || len(edits) > 0 && !b.follow(edits) {
		b.restart()
	}
	l.begun = true
	l.cursor = log.count
	done, err := b.advance()
	if done {
		l.doneAt.Store(l.cursor + 1)
	}
	return err
}

// markCurrent is for a copy of something finished, on a clone of its graph.
func (l *lazy) markCurrent(log *editLog) {
	l.begun = true
	l.cursor = log.count
	l.doneAt.Store(log.count + 1)
}
