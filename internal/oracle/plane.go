package oracle

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/astar/astar"
)

func apart(a, b vec) float64 { return math.Hypot(a.X-b.X, a.Y-b.Y) }

// Plane is the geometry of a model, for a point or a square. It is exact for positions in quarters.
type Plane struct {
	Model
	Size float64 // of a square; 0 for a point
}

// cuts reports whether a segment meets the inside of a rectangle.
func cuts(a, b, low, high vec) bool {
	if max(a.X, b.X) <= low.X || min(a.X, b.X) >= high.X || max(a.Y, b.Y) <= low.Y || min(a.Y, b.Y) >= high.Y {
		return false
	}
	least, most := inf, -inf
	for _, c := range []vec{low, high, {X: low.X, Y: high.Y}, {X: high.X, Y: low.Y}} {
		side := (c.X-a.X)*(b.Y-a.Y) - (c.Y-a.Y)*(b.X-a.X)
		least, most = min(least, side), max(most, side)
	}
	return a == b || least < -1e-9 && most > 1e-9
}

// pinched reports whether two walls meet at a vertex and close it.
func (p Plane) pinched(v point) bool {
	closed := func(dx, dy int) bool { return p.Cost(v.Add(pt(dx, dy))) == inf }
	meet := closed(0, 0) && closed(-1, -1) || closed(-1, 0) && closed(0, -1)
	return meet && p.Size == 0 && p.Moves&^astar.UnitDiagonals != astar.EightSqueeze
}

// Clear reports whether the unit can go straight from a to b.
func (p Plane) Clear(a, b vec) bool {
	for y := -1; y <= len(p.Costs); y++ {
		for x := -1; x <= len(p.Costs[0]); x++ {
			v := vec{X: float64(x), Y: float64(y)}
			if v != a && v != b && p.pinched(pt(x, y)) && apart(a, v)+apart(v, b) < apart(a, b)+1e-12 {
				return false
			}
			for _, span := range []point{pt(1, 1), pt(2, 1), pt(1, 2), pt(2, 2)} { // so that no line runs between walls
				solid := true
				for _, cell := range []point{pt(0, 0), pt(span.X-1, 0), pt(0, span.Y-1), span.Sub(pt(1, 1))} {
					solid = solid && p.Cost(pt(x, y).Add(cell)) == inf
				}
				low, high := v, vec{X: v.X + float64(span.X), Y: v.Y + float64(span.Y)}
				if p.Size > 0 {
					low, high = vec{X: low.X - p.Size + 0.5, Y: low.Y - p.Size + 0.5}, vec{X: high.X + 0.5, Y: high.Y + 0.5}
				}
				if solid && cuts(a, b, low, high) {
					return false
				}
			}
		}
	}
	return true
}

// leaves reports whether an end between two walls may be left towards another point.
func (p Plane) leaves(end, other vec) bool {
	own := pt(int(end.X), int(end.Y))
	cornered := end == vec{X: float64(own.X), Y: float64(own.Y)} && p.pinched(own) && p.Cost(own) < inf
	return !cornered || other.X >= end.X && other.Y >= end.Y
}

// Shortest searches the visibility graph of every vertex.
func (p Plane) Shortest(from, to vec) float64 {
	nodes := []vec{from, to}
	for y := range len(p.Costs) + 1 {
		for x := range len(p.Costs[0]) + 1 {
			if v := (vec{X: float64(x) + min(p.Size, 0.5), Y: float64(y) + min(p.Size, 0.5)}); !p.pinched(pt(x, y)) && p.Clear(v, v) {
				nodes = append(nodes, v)
			}
		}
	}
	best, done := slices.Repeat([]float64{inf}, len(nodes)), make([]bool, len(nodes))
	best[0] = 0
	for {
		i := -1
		for j := range nodes {
			if !done[j] && best[j] < inf && (i < 0 || best[j]+apart(nodes[j], to) < best[i]+apart(nodes[i], to)) {
				i = j
			}
		}
		if i < 0 || i == 1 {
			return best[1]
		}
		done[i] = true
		for j, v := range nodes {
			if d := best[i] + apart(nodes[i], v); d < best[j] && p.leaves(nodes[i], v) && p.leaves(v, nodes[i]) && p.Clear(nodes[i], v) {
				best[j] = d
			}
		}
	}
}

// RandomVec draws a position, often on the side or corner of a cell.
func (m Model) RandomVec(random *rand.Rand) vec {
	grain := Pick(random, []int{1, 1, 2, 4, 10})
	along := func(cells int) float64 { return float64(random.IntN(cells*grain+1)) / float64(grain) }
	return vec{X: along(len(m.Costs[0])), Y: along(len(m.Costs))}
}
