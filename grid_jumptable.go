package astar

// A jump says how far a straight run goes from a cell, in its high bits. Its
// low bit is set if the run ends at a jump point, where a side cell opens up,
// and clear if it ends against a wall.
type jump uint16

const (
	nextIsJumpPoint jump = 1<<1 | 1
	longestJump     jump = 1<<16 - 1 // longer runs pause at a false jump point
)

func (j jump) steps() int        { return int(j >> 1) }
func (j jump) atJumpPoint() bool { return j&1 != 0 }
func (j jump) extended() jump    { return min(j, longestJump-2) + 2 }

// jumpTable holds the four straight jumps from every cell; a wall's are zero.
// A jump depends only on its own row or column and the two beside it.
type jumpTable struct {
	lazy
	cells [][4]jump
}

// canJump reports whether jump point search is exact on the grid as it is now.
// Its pruning relies on a detour costing more, so cells must not be free.
func (t *terrain) canJump() bool {
	costs := t.costRanges.all()
	return t.jumps.cells != nil && costs.least == costs.most && costs.least > tiny && costs.least < vast
}

func (t *terrain) needJumps() { t.jumps.need(t.buildJumps) }

func (t *terrain) buildJumps() {
	cells := t.jumps.cells
	for id := range int32(len(cells)) {
		cells[id][west], cells[id][north] = t.jumpFrom(id, west), t.jumpFrom(id, north)
	}
	for id := int32(len(cells)) - 1; id >= 0; id-- {
		cells[id][east], cells[id][south] = t.jumpFrom(id, east), t.jumpFrom(id, south)
	}
}

// jumpFrom derives a cell's jump from that of the next cell along.
func (t *terrain) jumpFrom(id int32, d direction) jump {
	around := t.around[id]
	switch {
	case !d.in(around):
		return 0
	case (4 + d).in(around) && !d.turn(1).in(around), (4 + d.turn(3)).in(around) && !d.turn(3).in(around):
		return nextIsJumpPoint
	}
	return t.jumps.cells[id+t.offsets[d]][d].extended()
}

// repairJumps follows a cell that has just opened or closed. In each direction,
// three lanes pass the cell; only the jumps that lead up to it can change.
func (t *terrain) repairJumps(changed int32) {
	if !t.jumps.ready.Load() {
		return
	}
	cells, work := t.jumps.cells, 0
	for d := east; d <= north; d++ {
		ahead, aside := t.offsets[d], t.offsets[d.turn(1)]
		for _, id := range [3]int32{changed - aside, changed, changed + aside} {
			cells[id][d] = t.jumpFrom(id, d)
			id -= ahead
			j := t.jumpFrom(id, d)
			for cells[id][d] != j {
				cells[id][d] = j
				work++
				// Farther back, a jump either ends short of here or extends j.
				if id -= ahead; cells[id][d] == 0 || cells[id][d] == nextIsJumpPoint {
					break
				}
				j = j.extended()
			}
		}
	}
	t.jumps.spend(work, 4*len(cells))
}
