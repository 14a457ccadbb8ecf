package landmarks

import (
	"slices"

	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/task"
)

// A costWatch knows whether any cost of a graph is below what it was when the
// watch began.
type costWatch struct {
	editlog.Lazy
	editlog.Subscriber
	log    *editlog.Log
	judge  costJudge
	lost   bool                        // the graph was replaced by a load
	before map[editlog.CostKey]float64 // the original of each cost that differs now
	fallen map[editlog.CostKey]bool    // the steps that cost less than they did
}

// A costJudge is a graph as a watch sees it.
type costJudge interface {
	CostNow(key editlog.CostKey) float64
	// HasFallen reports whether a step costs less than it did before. Parallel
	// edges make one step, so it also returns a key that they share.
	HasFallen(key editlog.CostKey, before func(editlog.CostKey) float64) (step editlog.CostKey, fallen bool)
}

func watchCosts(log *editlog.Log, judge costJudge) *costWatch {
	w := &costWatch{log: log, judge: judge, before: map[editlog.CostKey]float64{}, fallen: map[editlog.CostKey]bool{}}
	w.MarkCurrent(log)
	w.CatchUp = func() { _ = w.Need(task.Checkpoint{}, log, w) } // which cannot fail
	log.Subscribe(&w.Subscriber)
	return w
}

func (w *costWatch) anyFallen() bool {
	if !w.Current(w.log) {
		w.CatchUp()
	}
	return w.lost || len(w.fallen) > 0
}

// Restart gives up for good, since the original costs cannot be found again.
func (w *costWatch) Restart() {
	w.lost = true
	w.judge = nil
}

// Advance has nothing to do, since follow does it all.
func (w *costWatch) Advance() (bool, error) { return true, nil }

// Follow notes all the original costs first, since judging one step may read
// those of others.
func (w *costWatch) Follow(edits []editlog.Edit) bool {
	edits = slices.DeleteFunc(slices.Clone(edits), func(e editlog.Edit) bool { return e.Node == graph.None })
	for _, e := range edits {
		if _, known := w.before[e.CostKey]; !known {
			w.before[e.CostKey] = e.Old
		}
	}
	for _, e := range edits {
		if w.original(e.CostKey) == w.judge.CostNow(e.CostKey) {
			delete(w.before, e.CostKey)
		}
		if step, fallen := w.judge.HasFallen(e.CostKey, w.original); fallen {
			w.fallen[step] = true
		} else {
			delete(w.fallen, step)
		}
	}
	return true
}

// original returns a cost as it was when the watch began.
func (w *costWatch) original(key editlog.CostKey) float64 {
	if cost, differs := w.before[key]; differs {
		return cost
	}
	return w.judge.CostNow(key)
}
