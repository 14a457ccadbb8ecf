package astar

// A jump says how far a straight run goes from a cell, in its high bits. Its
// low bit is set if the run ends at a jump point, where a side cell opens up,
// and clear if it ends against a wall.
type jump uint16

const longestJump jump = 1<<16 - 1 // longer runs pause at a false jump point

func (j jump) steps() int        { return int(j >> 1) }
func (j jump) atJumpPoint() bool { return j&1 != 0 }

// jumpTable holds the four straight jumps from every cell; a wall's are zero.
// A jump depends only on its own row or column and the two beside it.
type jumpTable struct {
	lazy
	cells [][4]jump
}

// canJump reports whether jump point search is exact on the grid as it is now.
// Its pruning relies on a detour costing more, so cells must not be free.
func (t *terrain) canJump() bool {
	costs := t.spread.all()
	return t.jumps.cells != nil && costs.least == costs.most && costs.least > 0x1p-900 && costs.least < 0x1p900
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
		return 1<<1 | 1
	}
	return jump(min(int(t.jumps.cells[id+t.offsets[d]][d])+2, int(longestJump)))
}

// repairJumps follows a cell that has just opened or closed. It walks back
// along the three lanes that pass the cell until nothing changes.
func (t *terrain) repairJumps(changed int32) {
	if !t.jumps.ready.Load() {
		return
	}
	cells, work := t.jumps.cells, 0
	for d := east; d <= north; d++ {
		ahead, aside := t.offsets[d], t.offsets[d.turn(1)]
		for _, lane := range [3]int32{-aside, 0, aside} {
			for id, walked := changed+lane, 0; ; id, walked = id-ahead, walked+1 {
				j := t.jumpFrom(id, d)
				if j == cells[id][d] && walked > 0 {
					work += walked
					break
				}
				cells[id][d] = j
			}
		}
	}
	t.jumps.spend(work, 4*len(cells))
}
