package oracle

import (
	"math"

	"github.com/astar/astar"
)

// DeepestOverlap slides a unit along a line in small steps, and returns how far
// it ever gets into a closed cell. A point counts as a very small disc.
func (m Model) DeepestOverlap(a, b point, rules astar.Rules) float64 {
	const samples = 400
	ax, ay := m.Centre(a)
	bx, by := m.Centre(b)
	deepest, size := -inf, float64(rules.Size)
	for i := range (len(m.Costs) + 2) * (len(m.Costs[0]) + 2) {
		cell := pt(i%(len(m.Costs[0])+2)-1, i/(len(m.Costs[0])+2)-1)
		for step := 0.0; step <= samples && m.Cost(cell) == inf; step++ {
			x, y := ax+(bx-ax)*step/samples, ay+(by-ay)*step/samples
			depth := rules.Radius - m.GapTo(cell, x, y)
			if rules.Size > 1 {
				cx, cy := float64(cell.X), float64(cell.Y)
				depth = min(x+size-cx, cx+1-x, y+size-cy, cy+1-y)
			}
			if deepest = max(deepest, depth); depth < -1 {
				step += 20 // far away
			}
		}
	}
	return deepest
}

// LineCost clips the segment against every cell in turn.
func (m Model) LineCost(a, b point) (cost float64) {
	if m.Cost(a) == inf || m.Cost(b) == inf {
		return inf
	}
	d := b.Sub(a)
	var touched []point // at a corner only
	for _, p := range m.Cells() {
		enter, leave := 0.0, 1.0
		for _, axis := range [][2]int{{p.X - a.X, d.X}, {p.Y - a.Y, d.Y}} {
			low, high := (float64(axis[0])-0.5)/float64(axis[1]), (float64(axis[0])+0.5)/float64(axis[1])
			enter, leave = max(enter, min(low, high)), min(leave, max(low, high))
		}
		if enter < leave && m.Cost(p) == inf {
			return inf
		} else if enter < leave {
			cost += (leave - enter) * math.Hypot(float64(d.X), float64(d.Y)) * m.Cost(p)
		} else if enter == leave {
			touched = append(touched, p)
		}
	}
	for _, p := range touched {
		across := p.Add(pt(-d.X/max(d.X, -d.X), d.Y/max(d.Y, -d.Y)))
		side := func(q point) int { return (q.X-a.X)*d.Y - (q.Y-a.Y)*d.X }
		if side(p) == -side(across) && !m.cornerOpen(p, across) {
			return inf
		}
	}
	return cost
}

// FarthestFromLine returns how far the cells of a path stray from the line between its ends.
func (m Model) FarthestFromLine(path []point) (most float64) {
	ax, ay := m.Centre(path[0])
	bx, by := m.Centre(last(path))
	for _, p := range path {
		x, y := m.Centre(p)
		most = max(most, math.Abs((x-ax)*(by-ay)-(y-ay)*(bx-ax))/math.Hypot(bx-ax, by-ay))
	}
	return most
}
