package astar

import (
	"sync"
	"sync/atomic"

	"github.com/astar/astar/internal/task"
)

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
func (l *lazy) need(c task.Checkpoint, log *editLog, b builder) error {
	for !l.current(log) {
		if err := l.step(log, b); err != nil || l.current(log) {
			return err
		}
		if err := c.Pass(); err != nil {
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
