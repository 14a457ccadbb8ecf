package editlog

import (
	"sync"
	"sync/atomic"

	"github.com/astar/astar/internal/task"
)

// A Builder makes something that is derived from a graph.
type Builder interface {
	// Restart forgets what has been built, so that advance begins from nothing.
	Restart()
	// Follow takes note of edits, which may come in the midst of a build or a
	// repair. It returns false if it would rather restart.
	Follow(edits []Edit) bool
	// Advance does one chunk of the work outstanding, and reports whether that was all.
	Advance() (done bool, err error)
}

// Lazy drives a builder. The work keeps its progress, so a search can stop between
// chunks and the next one carries on. Concurrent searches may call its methods.
type Lazy struct {
	building sync.Mutex
	begun    bool
	cursor   uint64
	doneAt   atomic.Uint64 // one more than the cursor at which the work was last finished
}

// Current reports whether what is built reflects every edit.
func (l *Lazy) Current(log *Log) bool { return l.doneAt.Load() == log.Count+1 }

// EverFinished reports whether it did at some time.
func (l *Lazy) EverFinished() bool { return l.doneAt.Load() != 0 }

// Need brings what is built up to date.
func (l *Lazy) Need(c task.Checkpoint, log *Log, b Builder) error {
	for !l.Current(log) {
		if err := l.Step(log, b); err != nil || l.Current(log) {
			return err
		}
		if err := c.Pass(); err != nil {
			return err
		}
	}
	return nil
}

// Step reads the log and does one chunk.
func (l *Lazy) Step(log *Log, b Builder) error {
	l.building.Lock()
	defer l.building.Unlock()
	if l.Current(log) {
		return nil
	}
	edits, known := log.Since(l.cursor)
	if !l.begun || !known || len(edits) > 0 && !b.Follow(edits) {
		b.Restart()
	}
	l.begun = true
	l.cursor = log.Count
	done, err := b.Advance()
	if done {
		l.doneAt.Store(l.cursor + 1)
	}
	return err
}

// MarkCurrent is for a copy of something finished, on a clone of its graph.
func (l *Lazy) MarkCurrent(log *Log) {
	l.begun = true
	l.cursor = log.Count
	l.doneAt.Store(log.Count + 1)
}
