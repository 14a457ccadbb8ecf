package astar

import (
	"slices"

	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/task"
)

// A costWatch knows whether any cost of a graph is below what it was when the
// watch began.
type costWatch struct {
	lazy
	subscriber
	log    *editLog
	judge  costJudge
	lost   bool                // the graph was replaced by a load
	before map[costKey]float64 // the original of each cost that differs now
	fallen map[costKey]bool    // the steps that cost less than they did
}

// A costJudge is a graph as a watch sees it.
type costJudge interface {
	costNow(key costKey) float64
	// hasFallen reports whether a step costs less than it did before. Parallel
	// edges make one step, so it also returns a key that they share.
	hasFallen(key costKey, before func(costKey) float64) (step costKey, fallen bool)
}

func watchCosts(log *editLog, judge costJudge) *costWatch {
	w := &costWatch{log: log, judge: judge, before: map[costKey]float64{}, fallen: map[costKey]bool{}}
	w.markCurrent(log)
	w.catchUp = func() { _ = w.need(task.Checkpoint{}, log, w) } // which cannot fail
	log.subscribe(&w.subscriber)
	return w
}

func (w *costWatch) anyFallen() bool {
	if !w.current(w.log) {
		w.catchUp()
	}
	return w.lost || len(w.fallen) > 0
}

// restart gives up for good, since the original costs cannot be found again.
func (w *costWatch) restart() {
	w.lost = true
	w.judge = nil
}

// advance has nothing to do, since follow does it all.
func (w *costWatch) advance() (bool, error) { return true, nil }

// follow notes all the original costs first, since judging one step may read
// those of others.
func (w *costWatch) follow(edits []edit) bool {
	edits = slices.DeleteFunc(slices.Clone(edits), func(e edit) bool { return e.node == graph.None })
	for _, e := range edits {
		if _, known := w.before[e.costKey]; !known {
			w.before[e.costKey] = e.old
		}
	}
	for _, e := range edits {
		if w.original(e.costKey) == w.judge.costNow(e.costKey) {
			delete(w.before, e.costKey)
		}
		if step, fallen := w.judge.hasFallen(e.costKey, w.original); fallen {
			w.fallen[step] = true
		} else {
			delete(w.fallen, step)
		}
	}
	return true
}

// original returns a cost as it was when the watch began.
func (w *costWatch) original(key costKey) float64 {
	if cost, differs := w.before[key]; differs {
		return cost
	}
	return w.judge.costNow(key)
}
