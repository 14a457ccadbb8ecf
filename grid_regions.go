package astar

import (
	"math/bits"
	"slices"
)

// regions labels the parts of a grid that steps between neighbours connect. Two
// cells are in one region if their labels have the same root.
type regions struct {
	lazy
	labels []int32 // by cell; 0 for a wall
	unionFind
	limit int // most labels before they are worth renumbering
}

func (r *regions) of(id int32) int32 { return r.root(r.labels[id]) }

func (t *terrain) needRegions(p checkpoint) error { return t.regions.need(p, t.labelSomeCells) }

// labelSomeCells gives the next cells the labels of those they are linked to.
func (t *terrain) labelSomeCells() (bool, error) {
	const earlier = 1<<west | 1<<north | 1<<(4+west) | 1<<(4+north)
	r := &t.regions
	if r.progress == 0 {
		r.labels, r.unionFind = extend(r.labels, len(t.costs)), append(r.unionFind[:0], -1)
	}
	stop := min(r.progress+4*chunkCells, len(r.labels))
	var joined [2]int32 // the last labels merged
	for id := int32(r.progress); int(id) < stop; id++ {
		var label int32
		for rest := t.links(id) & earlier; rest != 0; rest &= rest - 1 {
			if other := r.labels[id+t.offsets[firstOf(rest)]]; label == 0 {
				label = other
			} else if pair := [2]int32{label, other}; label != other && pair != joined {
				r.merge(label, other)
				joined = pair
			}
		}
		if label == 0 && t.isOpen(id) {
			label = r.add()
		}
		r.labels[id] = label
	}
	r.progress, r.limit = stop, len(r.unionFind)+len(r.labels)/16+64
	return stop == len(r.labels), nil
}

// repairRegions follows a cell that has just opened or closed, and had the
// given open neighbours before.
func (t *terrain) repairRegions(id int32, before directions) {
	r := &t.regions
	if !r.ready.Load() || len(r.unionFind) > r.limit {
		r.drop()
		return
	}
	if r.labels[id] = 0; t.isOpen(id) {
		r.labels[id] = r.add()
	}
	if t.nearEdge(id) {
		t.repairRegionsAround(id)
	} else if t.isOpen(id) {
		t.mergeLinks(id)
	} else if t.joining != straights || sides(before) > 1 {
		seeds := make([]int32, 0, 8)
		for rest := before & t.joining; rest != 0; rest &= rest - 1 {
			seeds = append(seeds, id+t.offsets[firstOf(rest)])
		}
		t.splitRegion(seeds)
	}
}

// sides counts the straight neighbours that no corner joins to the next.
func sides(around directions) int {
	straight := around & straights
	return bits.OnesCount8(straight &^ (around >> 4 & (straight>>1 | straight<<3)))
}

func (t *terrain) mergeLinks(id int32) {
	r := &t.regions
	for rest := t.links(id); rest != 0; rest &= rest - 1 {
		r.merge(r.labels[id+t.offsets[firstOf(rest)]], r.labels[id])
	}
}

// repairRegionsAround follows any change to the links among a cell and its neighbours.
func (t *terrain) repairRegionsAround(id int32) {
	r := &t.regions
	if !r.ready.Load() || len(r.unionFind) > r.limit {
		r.drop()
		return
	}
	var cells []int32
	for _, offset := range append(t.offsets[:8:8], 0) {
		if t.isOpen(id + offset) {
			cells = append(cells, id+offset)
			t.mergeLinks(id + offset)
		}
	}
	for len(cells) > 0 && r.ready.Load() {
		var seeds []int32
		region := r.of(cells[0])
		cells = slices.DeleteFunc(cells, func(cell int32) bool {
			if r.of(cell) == region {
				seeds = append(seeds, cell)
			}
			return r.of(cell) == region
		})
		t.splitRegion(seeds)
	}
}

// longestRepair bounds the cells that one edit floods. Past it the labels are
// dropped, and only a search that fails to find its goal has them rebuilt.
const longestRepair = 512

// splitRegion floods from some cells of one region at once, each under a new
// label. Floods that meet merge, and one that dries up is a region of its own.
// The last one running is the rest of the old region, and need not go on.
func (t *terrain) splitRegion(seeds []int32) {
	if len(seeds) < 2 {
		return
	}
	r := &t.regions
	old, first := r.labels[seeds[0]], int32(len(r.unionFind))
	queue := append(make([]int32, 0, 2*longestRepair), seeds...)
	var pending [9]int // by root label minus first: cells in the queue
	for i, id := range seeds {
		pending[i], r.labels[id] = 1, r.add()
	}
	visited := 0
	for running := len(seeds); running > 1; visited++ {
		if visited == longestRepair {
			r.drop()
			return
		}
		id := queue[visited]
		flood := r.of(id)
		for rest := t.links(id); rest != 0; rest &= rest - 1 {
			switch next := id + t.offsets[firstOf(rest)]; {
			case r.labels[next] < first:
				r.labels[next], queue = flood, append(queue, next)
				pending[flood-first]++
			case r.of(next) != flood:
				total := pending[flood-first] + pending[r.of(next)-first]
				flood = r.merge(flood, r.labels[next])
				pending[flood-first] = total
				running--
			}
		}
		if pending[flood-first]--; pending[flood-first] == 0 {
			running--
		}
	}
	if visited < len(queue) {
		r.merge(old, r.labels[queue[visited]])
	}
}

// appendReachable adds to a sorted list of regions those that edges lead on to.
func (t *terrain) appendReachable(regions []int32, backward bool) []int32 {
	if t.edges == nil {
		return regions
	}
	onward := map[int32][]int32{}
	lists := t.edges.out
	if backward {
		lists = t.edges.in
	}
	for from, arcs := range lists {
		for _, a := range arcs {
			if here, there := t.regions.of(from), t.regions.of(a.to); a.cost < infinity && here != there && there != 0 {
				onward[here] = append(onward[here], there)
			}
		}
	}
	for i := 0; i < len(regions); i++ {
		regions = append(regions, onward[regions[i]]...)
		delete(onward, regions[i])
	}
	slices.Sort(regions)
	return slices.Compact(regions)
}
