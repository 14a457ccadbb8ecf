package grid

import (
	"image"
	"slices"

	"github.com/astar/astar/internal/container"
	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
	"github.com/astar/astar/internal/threshold"
)

// regions labels the connected components of a grid, by its steps between
// neighbours. Two cells are in one region if their labels have the same root.
//
// An edit is repaired where that is quick. Otherwise the labels are unknown until
// a search that fails to find its goal needs them.
type regions struct {
	editlog.Lazy
	terrain *Terrain
	labels  []int32 // by cell; 0 for a wall
	sets    graph.UnionFind

	labelled   int // cells, so far
	mostLabels int // before they are worth renumbering

	changed        graph.IDSet
	cluster, flood graph.BreadthFirst
	seeds          []int32
	floods         graph.UnionFind
	waiting        []int // by flood: its cells still in the queue
}

func (r *regions) of(id int32) int32 { return r.sets.Root(r.labels[id]) }

func (t *Terrain) NeedRegions(c task.Checkpoint) error { return t.regions.Need(c, t.Log, &t.regions) }

// KnowsRegions repairs the labels if that is quick, and reports whether they can be read.
func (t *Terrain) KnowsRegions() bool {
	r := &t.regions
	if !r.Current(t.Log) && r.EverFinished() {
		_ = r.Step(t.Log, repairsOnly{r}) // which cannot fail
	}
	return r.Current(t.Log)
}

// repairsOnly follows edits, but leaves any relabelling undone.
type repairsOnly struct{ *regions }

func (r repairsOnly) Advance() (bool, error) { return r.complete(), nil }

func (r *regions) complete() bool { return r.labelled == len(r.terrain.Costs) }

func (r *regions) Restart() {
	r.labelled = 0
	r.sets = r.sets[:0]
	r.sets.Add() // for walls
}

// Advance gives the next cells the labels of the earlier ones that they are linked to.
func (r *regions) Advance() (bool, error) {
	const earlier = 1<<West | 1<<North | 1<<(4+West) | 1<<(4+North)
	t := r.terrain
	if r.complete() {
		return true, nil
	}
	r.labels = container.Extend(r.labels, len(t.Costs))
	stop := min(r.labelled+4*threshold.Chunk, len(r.labels))
	var lastMerged [2]int32
	for id := int32(r.labelled); int(id) < stop; id++ {
		var label int32
		for rest := t.links(id) & earlier; rest != 0; rest &= rest - 1 {
			other := r.labels[id+t.Offsets[FirstOf(rest)]]
			if label == 0 {
				label = other
			} else if pair := [2]int32{label, other}; label != other && pair != lastMerged {
				r.sets.Merge(label, other)
				lastMerged = pair
			}
		}
		if label == 0 && t.IsOpen(id) {
			label = r.sets.Add()
		}
		r.labels[id] = label
	}
	r.labelled = stop
	r.mostLabels = len(r.sets) + len(r.labels)/16 + 64
	return r.complete(), nil
}

// Follow first merges what the edits have joined, and then splits what they have parted.
func (r *regions) Follow(edits []editlog.Edit) bool {
	t := r.terrain
	r.changed.Reset()
	for _, e := range edits {
		if t.MayRelink(e) {
			r.changed.Add(e.Node)
		}
		if len(r.changed.Members) > threshold.Chunk {
			return false
		}
	}
	if len(r.changed.Members) == 0 {
		return true
	}
	if !r.complete() || len(r.sets) > r.mostLabels {
		return false
	}
	for _, id := range r.changed.Members {
		if !t.IsOpen(id) {
			r.labels[id] = 0
		} else if r.labels[id] == 0 {
			r.labels[id] = r.sets.Add()
		}
	}
	for _, id := range r.openAround(r.changed.Members) {
		for rest := t.links(id); rest != 0; rest &= rest - 1 {
			r.sets.Merge(r.labels[id+t.Offsets[FirstOf(rest)]], r.labels[id])
		}
	}
	firstPocket := int32(len(r.sets))
	for _, id := range r.changed.Members {
		if r.changed.Has(id) && !r.splitAround(r.takeCluster(id), firstPocket) {
			return false
		}
	}
	return true
}

// MayRelink reports whether an edit may have changed a link beside its cell.
func (t *Terrain) MayRelink(e editlog.Edit) bool {
	if e.Node == e.Detail {
		return (e.Old < num.Inf) != t.IsOpen(e.Node)
	}
	return t.StepBetween(t.Point(e.Node), t.Point(e.Detail)) != AnyDirection
}

// openAround returns the open cells among some cells and their neighbours, valid
// until the next call.
func (r *regions) openAround(cells []int32) []int32 {
	t := r.terrain
	r.flood.Reset()
	for _, id := range cells {
		for _, offset := range t.Window {
			if t.IsOpen(id + offset) {
				r.flood.Add(id + offset)
			}
		}
	}
	r.seeds = append(r.seeds[:0], r.flood.Members...)
	return r.seeds
}

// takeCluster removes the changed cells that touch one another, from a first one on.
func (r *regions) takeCluster(first int32) []int32 {
	r.cluster.Reset()
	r.cluster.Add(first)
	r.changed.Remove(first)
	for id := range r.cluster.All() {
		for _, offset := range &r.terrain.Offsets {
			if r.changed.Remove(id + offset) {
				r.cluster.Add(id + offset)
			}
		}
	}
	return r.cluster.Members
}

// splitAround checks that the cells around a cluster of edits are still joined
// wherever they share a region, and reports whether it could tell. Labels from
// firstPocket on are those of parts that other clusters have just cut off.
func (r *regions) splitAround(cluster []int32, firstPocket int32) bool {
	seeds := r.openAround(cluster)
	slices.SortStableFunc(seeds, func(a, b int32) int { return int(r.of(a) - r.of(b)) })
	for len(seeds) > 0 {
		region := r.of(seeds[0])
		count := 1
		for count < len(seeds) && r.of(seeds[count]) == region {
			count++
		}
		// A pocket between two clusters may have been all that joined their far sides.
		if region >= firstPocket || !r.split(seeds[:count], region) {
			return false
		}
		seeds = seeds[count:]
	}
	return true
}

// split floods from some cells of one region at once. Floods that meet merge, and
// one that dries up is a region of its own. The last one running is the rest of
// the old region, and need not go on. Meanwhile a cell's label is ^its flood.
func (r *regions) split(seeds []int32, region int32) bool {
	t := r.terrain
	r.flood.Reset()
	r.floods = r.floods[:0]
	r.waiting = r.waiting[:0]
	for _, id := range seeds {
		r.flood.Add(id)
		r.labels[id] = ^r.floods.Add()
		r.waiting = append(r.waiting, 1)
	}
	for running := len(seeds); running > 1; {
		if r.flood.Visited > len(seeds)+threshold.RegionRepair {
			return false
		}
		id, _ := r.flood.Next()
		flood := r.floods.Root(^r.labels[id])
		for rest := t.links(id); rest != 0; rest &= rest - 1 {
			next := id + t.Offsets[FirstOf(rest)]
			if r.flood.Add(next) {
				r.labels[next] = ^flood
				r.waiting[flood]++
			} else if other := r.floods.Root(^r.labels[next]); other != flood {
				both := r.waiting[flood] + r.waiting[other]
				flood = r.floods.Merge(flood, other)
				r.waiting[flood] = both
				running--
			}
		}
		r.waiting[flood]--
		if r.waiting[flood] == 0 {
			running--
		}
	}

	labelOf := make([]int32, len(seeds)) // by flood
	for _, id := range r.flood.Members {
		flood := r.floods.Root(^r.labels[id])
		if r.waiting[flood] > 0 {
			labelOf[flood] = region
		} else if labelOf[flood] == 0 {
			labelOf[flood] = r.sets.Add()
		}
		r.labels[id] = labelOf[flood]
	}
	return true
}

// copyFrom takes over labels that are up to date, for a clone.
func (r *regions) copyFrom(other *regions) {
	r.labels = slices.Clone(other.labels)
	r.sets = slices.Clone(other.sets)
	r.labelled = other.labelled
	r.mostLabels = other.mostLabels
	r.MarkCurrent(r.terrain.Log)
}

// AddReachable adds to a set of regions those that edges lead on to. The labels
// must be up to date.
func (t *Terrain) AddReachable(reached *graph.BreadthFirst, backward bool) {
	if !t.HasEdges() {
		return
	}
	links := &t.regionLinks
	_ = links.Need(task.Checkpoint{}, t.Log, links) // which cannot fail
	for region := range reached.All() {
		for _, next := range links.onward[num.OneIf(backward)][region] {
			reached.Add(next)
		}
	}
}

// regionLinks says which regions edges lead to. It is a builder.
type regionLinks struct {
	editlog.Lazy
	terrain *Terrain
	onward  [2]map[int32][]int32 // by region: along the edges, and against them
}

func (*regionLinks) Restart()                   {}
func (*regionLinks) Follow([]editlog.Edit) bool { return false }

// Advance finds all the links at once.
func (l *regionLinks) Advance() (bool, error) {
	t := l.terrain
	l.onward = [2]map[int32][]int32{{}, {}}
	linked := map[cellPair]bool{}
	for edge := range t.edges.bridges {
		from, to := t.regions.of(edge.from), t.regions.of(edge.to)
		if from == to || from == 0 || to == 0 || linked[cellPair{from, to}] {
			continue
		}
		linked[cellPair{from, to}] = true
		l.onward[0][from] = append(l.onward[0][from], to)
		l.onward[1][to] = append(l.onward[1][to], from)
	}
	return true, nil
}

// ConnectedByRegions reports whether two open cells are connected, if the regions alone can tell.
func (g *Grid) ConnectedByRegions(from, to image.Point) (connected, known bool) {
	t, err := g.Settled(task.Checkpoint{})
	if err != nil {
		return false, true
	}
	if v := g.View(); v.Dynamic() || v.RulesSteps() || t.HasEdges() || !g.HasModerateCosts() || !t.KnowsRegions() {
		return false, false
	}
	return t.RegionOf(t.ID(from)) == t.RegionOf(t.ID(to)), true
}

// HasModerateCosts reports whether no path costs too much to add up.
func (g *Grid) HasModerateCosts() bool {
	t, err := g.Settled(task.Checkpoint{})
	return err == nil && t.CostRange().Most < num.Vast
}
