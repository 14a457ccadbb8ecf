package astar

import (
	"cmp"
)

// jumpEngine is jump point search: a successor rule for grids whose open cells
// all cost the same.
//
// Of the many equal paths across open ground it follows only those that sweep
// first and then run straight. A sweep is diagonal on Eight and horizontal on
// Four. From each cell of a sweep, the jump table gives the end of the two
// straight runs that branch off it, and only ends at a jump point are queued.
type jumpEngine gridSpace

const (
	jumpBuckets = 4  // queue buckets for each straight step
	sweepShare  = 16 // a sweep away from the goal goes this fraction of the query's length at a time
	maxSweep    = 64 // bounds the work of one expansion on any size of grid
)

// onward lists the directions worth taking from a cell, by move rule, the
// direction of arrival, and the cell's open neighbours.
var onward = func() (table [2][anyDirection + 1][256]directions) {
	for i, moves := range [2]Moves{Four, Eight} {
		for arrival := range anyDirection + 1 {
			for around := range 256 {
				table[i][arrival][around] = moves.legal(directions(around)) & worthTaking(moves, arrival, directions(around))
			}
		}
	}
	return table
}()

func worthTaking(moves Moves, arrival direction, around directions) directions {
	if arrival == anyDirection {
		return 255
	}
	set := arrival.bit()
	if set&sweeps(moves) != 0 {
		return set // its branches were taken when it was queued
	}
	// Turn only round the end of a wall: otherwise an earlier turn is as good.
	if behindRight := 4 + arrival.turn(1); !behindRight.in(around) {
		set |= arrival.turn(1).bit() | (4 + arrival).bit()
	}
	if behindLeft := 4 + arrival.turn(2); !behindLeft.in(around) {
		set |= arrival.turn(3).bit() | (4 + arrival.turn(3)).bit()
	}
	return set
}

func sweeps(moves Moves) directions {
	if moves == Four {
		return east.bit() | west.bit()
	}
	return diagonals
}

func (s *jumpEngine) expand(f *frontier, id int32) error {
	t, rec := s.t, f.records[id]
	p, unit := t.point(id), s.unit
	set := onward[t.moves-Four][rec.arrival()][t.around[id]]
	sweeping := set & sweeps(t.moves)
	for rest := set &^ sweeping; rest != 0; rest &= rest - 1 {
		d := firstOf(rest) & 3
		j := t.jumps.cells[id][d]
		if p.X == s.goal.X || p.Y == s.goal.Y {
			s.runToGoal(f, id, id, p, d, rec.g)
		}
		if j.atJumpPoint() {
			s.reach(f, id+int32(j.steps())*t.offsets[d], id, d, rec.g+float64(float64(j.steps())*unit))
		}
	}
	for ; sweeping != 0; sweeping &= sweeping - 1 {
		s.sweep(f, id, p, firstOf(sweeping), rec.g)
	}
	return s.request.guide.fault
}

// sweep walks from a node in direction d and takes the branches of each cell.
func (s *jumpEngine) sweep(f *frontier, from int32, p Point, d direction, base float64) {
	t, unit := s.t, s.unit
	// The branches run along a and b. A step needs sideA and sideB open.
	a, b := d.sides()
	sideA, sideB := a, b
	level := (s.goal.X - p.X) * steps[d].X // steps to draw level with the goal
	if d < 4 {
		a, b, sideA, sideB = south, north, d&3, d&3
	} else {
		level = min(level, (s.goal.Y-p.Y)*steps[d].Y)
	}
	// A sweep that leads away from the goal may never be needed, so it goes
	// only as far as suits the size of the query and is then queued.
	limit := min(level, maxSweep)
	if level <= 0 {
		limit = min(1+(int(base/unit)+abs(s.goal.X-p.X)+abs(s.goal.Y-p.Y))/sweepShare, maxSweep)
	}

	table, offset, step := t.jumps.cells, t.offsets[d], float64(t.lengths[d]*unit)
	n := 0
	for id, g := from+offset, base+step; table[id] != [4]jump{}; id, g = id+offset, g+step {
		jumps := &table[id]
		// Stop where another way is as good. Looking costs a cache miss on a
		// diagonal, so there it waits for a cell that has a branch to queue.
		if (d < 4 || (jumps[a] | jumps[b]).atJumpPoint()) && !f.improves(id, g) {
			break
		}
		n++
		if j := jumps[a]; j.atJumpPoint() {
			s.reach(f, id+int32(j.steps())*t.offsets[a], from, a, g+float64(float64(j.steps())*unit))
		}
		if j := jumps[b]; j.atJumpPoint() {
			s.reach(f, id+int32(j.steps())*t.offsets[b], from, b, g+float64(float64(j.steps())*unit))
		}
		if d < 4 && n < limit {
			f.passThrough(id, from, g) // many nodes share a row: sweep it once
		}
		if jumps[sideA] == 0 || jumps[sideB] == 0 {
			break
		}
		if n == limit {
			s.reach(f, id, from, d, g)
			break
		}
	}
	if level > 0 && level == n {
		id, p, g := from+int32(n)*offset, p.Add(steps[d].Mul(n)), base+float64(float64(n)*step)
		s.runToGoal(f, from, id, p, a, g)
		s.runToGoal(f, from, id, p, b, g)
	}
}

// runToGoal reaches the goal if it lies on the straight run from a cell.
func (s *jumpEngine) runToGoal(f *frontier, from, id int32, p Point, d direction, g float64) {
	n := abs(s.goal.X-p.X) + abs(s.goal.Y-p.Y)
	if n <= s.t.jumps.cells[id][d].steps() && p.Add(steps[d].Mul(n)) == s.goal {
		s.reach(f, s.goalID, from, d, g+float64(float64(n)*s.unit))
	}
}

func (s *jumpEngine) reach(f *frontier, id, from int32, arrival direction, g float64) {
	if f.improves(id, g) {
		f.relax(id, from, arrival, g, (*gridSpace)(s).estimateAt(id, s.t.point(id)))
	}
}

// path fills in the cells between jump points.
func (s *jumpEngine) path(f *frontier, trail []int32) ([]Point, float64) {
	t := s.t
	start := t.point(trail[0])
	count, p := 1, start
	for _, id := range trail[1:] {
		_, swept, _, ran := s.legs(p, t.point(id))
		count, p = count+swept+ran, t.point(id)
	}
	cells, cost := make([]Point, count), 0.0
	unit := s.unit
	sweepCost := unit
	if t.moves == Eight {
		sweepCost = float64(t.moves.diagonal() * unit)
	}
	p, cells[0] = start, start
	rest := cells[1:]
	for _, id := range trail[1:] {
		sweep, swept, run, ran := s.legs(p, t.point(id))
		for i := range rest[:swept] {
			p, cost = p.Add(sweep), cost+sweepCost
			rest[i] = p
		}
		rest = rest[swept:]
		for i := range rest[:ran] {
			p, cost = p.Add(run), cost+unit
			rest[i] = p
		}
		rest = rest[ran:]
	}
	if s.custom {
		for _, p := range cells {
			f.anyPruned = f.anyPruned || s.request.guide.ask(p) == infinity
		}
	}
	return cells, cost
}

// legs splits the way between two jump points into its sweep and its run.
func (s *jumpEngine) legs(from, to Point) (sweep Point, swept int, run Point, ran int) {
	dx, dy := abs(to.X-from.X), abs(to.Y-from.Y)
	sign := Pt(cmp.Compare(to.X, from.X), cmp.Compare(to.Y, from.Y))
	switch {
	case s.t.moves == Four:
		return Pt(sign.X, 0), dx, Pt(0, sign.Y), dy
	case dx > dy:
		return sign, dy, Pt(sign.X, 0), dx - dy
	}
	return sign, dx, Pt(0, sign.Y), dy - dx
}
