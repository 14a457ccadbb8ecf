package astar

// regions labels the connected parts of a grid. Labels form a union-find
// forest: two cells are connected if their labels have the same root.
type regions struct {
	lazy
	labels  []int32 // by cell; 0 for a wall
	parents []int32 // by label; at a root, minus the size of its tree
	limit   int     // most labels before they are worth renumbering
}

func (r *regions) newLabel() int32 {
	r.parents = append(r.parents, -1)
	return int32(len(r.parents) - 1)
}

// root does not shorten paths, as concurrent searches call it.
func (r *regions) root(label int32) int32 {
	for r.parents[label] >= 0 {
		label = r.parents[label]
	}
	return label
}

func (r *regions) merge(a, b int32) int32 {
	if a, b = r.root(a), r.root(b); a != b {
		if r.parents[a] > r.parents[b] {
			a, b = b, a
		}
		r.parents[a] += r.parents[b]
		r.parents[b] = a
	}
	return a
}

func (r *regions) of(id int32) int32 { return r.root(r.labels[id]) }

func (t *terrain) needRegions() { t.regions.need(t.labelRegions) }

// labelRegions gives each run of open cells the label of the runs above it.
func (t *terrain) labelRegions() {
	r := &t.regions
	r.parents = append(r.parents[:0], -1)
	overhang := int32(len(t.joins()) / 8) // 1 if diagonals join
	for first := int32(0); int(first) < len(r.labels); first++ {
		if t.around[first] == 0 && !t.isOpen(first) {
			r.labels[first] = 0
			continue
		}
		last := first
		for east.in(t.around[last]) {
			last++
		}
		var label, previous int32
		for _, above := range r.labels[first-t.stride-overhang : last-t.stride+overhang+1] {
			if above != previous && above != 0 {
				if label == 0 {
					label = above
				}
				label, previous = r.merge(label, above), above
			}
		}
		if label == 0 {
			label = r.newLabel()
		}
		run := r.labels[first : last+1]
		for i := range run {
			run[i] = label
		}
		first = last
	}
	r.limit = len(r.parents) + len(r.labels)/16 + 64
}

// repairRegions follows a cell that has just opened or closed.
func (t *terrain) repairRegions(id int32) {
	r := &t.regions
	if !r.ready.Load() {
		return
	}
	if t.isOpen(id) {
		r.labels[id] = r.newLabel()
		for _, offset := range t.joins() {
			if beside := r.labels[id+offset]; beside != 0 {
				r.merge(beside, r.labels[id])
			}
		}
	} else {
		// A flood spends about eight times as long on a cell as a build does.
		allowance := len(r.labels)/8 + 64
		r.spend(t.splitRegion(id, r.remaining(allowance)), allowance)
	}
	if len(r.parents) > r.limit {
		r.ready.Store(false)
	}
}

// splitRegion floods from every side of a new wall at once, each side under a
// new label. Floods that meet merge, and one that dries up is a region of its
// own. The last one running is the rest of the old region, and need not go on.
// It returns the cells visited, which exceed budget if it gave up.
func (t *terrain) splitRegion(wall int32, budget int) (visited int) {
	r := &t.regions
	old, first := r.labels[wall], int32(len(r.parents))
	r.labels[wall] = 0
	queue := make([]int32, 0, 64)
	var pending [8]int // by root label minus first: cells in the queue
	for _, offset := range t.joins() {
		if id := wall + offset; r.labels[id] != 0 {
			pending[len(queue)] = 1
			r.labels[id], queue = r.newLabel(), append(queue, id)
		}
	}
	for running := len(queue); running > 1; visited++ {
		if visited > budget {
			return visited
		}
		id := queue[visited]
		flood := r.of(id)
		for _, offset := range t.joins() {
			switch label := r.labels[id+offset]; {
			case label == 0 || label == flood:
			case label < first:
				r.labels[id+offset], queue = flood, append(queue, id+offset)
				pending[flood-first]++
			case r.root(label) != flood:
				total := pending[flood-first] + pending[r.root(label)-first]
				flood = r.merge(flood, label)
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
	return visited
}
