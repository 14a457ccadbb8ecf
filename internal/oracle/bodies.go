package oracle

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/astar/astar"
)

// GapTo returns the distance from (x, y) to a cell, which is the points nearer
// its centre than any other's.
func (m Model) GapTo(cell point, x, y float64) float64 {
	cx, cy := m.Centre(cell)
	x, y = math.Abs(x-cx), math.Abs(y-cy)
	if !m.Hex() {
		return math.Hypot(max(x-0.5, 0), max(y-0.5, 0))
	}
	if m.Moves >= astar.HexOddColumns {
		x, y = y, x
	}
	gap, apothem, halfSide := inf, 0.5, 0.5/math.Sqrt(3)
	inside := true
	for _, angle := range []float64{0, math.Pi / 3} { // the two sides in this quadrant
		out, along := x*math.Cos(angle)+y*math.Sin(angle)-apothem, math.Abs(y*math.Cos(angle)-x*math.Sin(angle))
		gap, inside = min(gap, math.Hypot(out, max(along-halfSide, 0))), inside && out <= 0
	}
	if inside {
		return 0
	}
	return gap
}

// Clearance returns the distance from the centre of p to the nearest closed cell.
func (m Model) Clearance(p point, closed func(point) bool) float64 {
	x, y := m.Centre(p)
	least := inf
	for reach := 1; float64(reach) < 1.2*least+2; reach++ {
		for i := -reach; i <= reach; i++ {
			for _, offset := range []point{pt(i, -reach), pt(i, reach), pt(-reach, i), pt(reach, i)} {
				if cell := p.Add(offset); closed(cell) {
					least = min(least, m.GapTo(cell, x, y))
				}
			}
		}
	}
	return least
}

// Covered lists the cells under a unit, in the same order wherever it stands.
func (m Model) Covered(p point, rules astar.Rules) (cells []point) {
	x, y := m.Centre(p)
	size, reach := max(rules.Size, 1), int(rules.Radius)+2
	for i := range size * size {
		cells = append(cells, p.Add(pt(i%size, i/size)))
	}
	for i := 0; rules.Radius > 0 && i < (2*reach+1)*(2*reach+1); i++ {
		if cell := p.Add(pt(i%(2*reach+1)-reach, i/(2*reach+1)-reach)); cell != p && m.GapTo(cell, x, y) < rules.Radius-1e-9 {
			cells = append(cells, cell)
		}
	}
	slices.SortFunc(cells[1:], func(a, b point) int {
		ax, ay := m.Centre(a)
		bx, by := m.Centre(b)
		return cmp.Or(cmp.Compare(ay, by), cmp.Compare(ax, bx))
	})
	return cells
}

// swept lists the cells that a disc overlaps at some time during a step.
func (m Model) swept(from, to point, radius float64) []point {
	key := sweep{m.Moves, pt(from.X&1, from.Y&1), to.Sub(from), radius}
	sweeps.Lock()
	offsets, known := sweeps.offsets[key]
	if !known {
		offsets = m.sweptOffsets(key.parity, key.parity.Add(key.step), radius)
		sweeps.offsets[key] = offsets
	}
	sweeps.Unlock()
	cells := make([]point, len(offsets))
	for i, offset := range offsets {
		cells[i] = from.Add(offset)
	}
	return cells
}

// sweptOffsets finds the cells of swept, relative to from, by closing in on the
// moment when the disc is nearest to each.
func (m Model) sweptOffsets(from, to point, radius float64) (offsets []point) {
	ax, ay := m.Centre(from)
	bx, by := m.Centre(to)
	reach := int(radius) + 3
	for i := range (2*reach + 1) * (2*reach + 1) {
		offset := pt(i%(2*reach+1)-reach, i/(2*reach+1)-reach)
		gapAt := func(share float64) float64 { return m.GapTo(from.Add(offset), ax+share*(bx-ax), ay+share*(by-ay)) }
		early, late := 0.0, 1.0
		for range 70 {
			if a, b := (2*early+late)/3, (early+2*late)/3; gapAt(a) < gapAt(b) {
				late = b
			} else {
				early = a
			}
		}
		if gapAt(early) < radius-1e-9 {
			offsets = append(offsets, offset)
		}
	}
	return offsets
}

// A sweep is all that the offsets of the swept cells depend on.
type sweep struct {
	moves        astar.Moves
	parity, step point
	radius       float64
}

// sweeps is shared by tests that run at once, as each entry is slow to find.
var sweeps = struct {
	sync.Mutex
	offsets map[sweep][]point
}{offsets: map[sweep][]point{}}

// fenceAmong reports whether a fence parts two of some cells.
func (m Model) fenceAmong(cells []point) bool {
	for link := range m.Links {
		if a, b := link[0], link[1]; m.fenced(a, b) && m.fenced(b, a) && m.SquaredApart(a, b) == 1 && slices.Contains(cells, a) && slices.Contains(cells, b) {
			return true
		}
	}
	return false
}
