package landmarks

import (
	"sync"
	"sync/atomic"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/digraph"
	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/estimate"
	"github.com/astar/astar/internal/num"
)

// A Set is a table, with the watch that says whether it is safe on one graph.
type Set struct {
	Table  estimate.LandmarkTable
	watch  *costWatch
	family *family // of the network that made it; nil for a grid
	key    container.Serial
}

// Stale reports whether some cost is below what it was. A nil set is stale.
func (l *Set) Stale() bool { return l == nil || l.watch.anyFallen() }

// BelongsTo reports whether the set is for the graph that has a given log.
func (l *Set) BelongsTo(log *editlog.Log) bool {
	return log.Identity() == l.watch.log.Identity()
}

// A family is shared by a network and its clones. It has a size, so that each has its own address.
type family struct{ _ byte }

// A Kinship is what a network needs to use the landmarks of its family. The zero value is ready.
type Kinship struct {
	family  atomic.Pointer[family] // nil until it has a clone or landmarks
	mutex   sync.Mutex
	adopted container.WorkingSet[container.Serial, *Set]
}

func (k *Kinship) ownFamily() *family {
	k.family.CompareAndSwap(nil, new(family))
	return k.family.Load()
}

// Join is for a clone.
func (k *Kinship) Join(original *Kinship) { k.family.Store(original.ownFamily()) }

// Adopt returns a set as it serves a network. One from another of its family does so with
// a watch of its own, which takes one pass over the edges to set up.
func (k *Kinship) Adopt(l *Set, n *digraph.Store) *Set {
	if l.family == nil || l.family != k.family.Load() || l.watch.log == &n.Log {
		return l
	}
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if own := k.adopted.Get(l.key); own != nil {
		return own
	}
	judge := tableJudge{n, &l.Table}
	own := &Set{Table: l.Table, watch: watchCosts(&n.Log, judge)}
	for edge, record := range n.Edges {
		if key, fallen := judge.HasFallen(editlog.CostKey{Node: record.From, Detail: int32(edge)}, nil); fallen {
			own.watch.fallen[key] = true
		}
	}
	k.adopted.MakeRoom(l.key, 4*int64(l.Table.Width)*int64(l.Table.Nodes+1))
	k.adopted.Put(l.key, own)
	return own
}

// A tableJudge has no record of the costs that a table was made from. It needs none, as
// the table is safe while no edge costs less than the bound between its ends.
type tableJudge struct {
	*digraph.Store
	table *estimate.LandmarkTable
}

func (j tableJudge) HasFallen(key editlog.CostKey, _ func(editlog.CostKey) float64) (editlog.CostKey, bool) {
	from, to := key.Node, j.Edges[key.Detail].To
	least := num.Inf
	if j.table.Knows(from) && j.table.Knows(to) {
		least = j.table.Bound(from, to)
	}
	return key, j.CostNow(key) < least
}
