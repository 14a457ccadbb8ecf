package astar

import (
	"image"
	"math"
	"slices"

	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/num"
)

// pullIn brings a point that is absurdly far off the grid along the line to it,
// until distances to cells can be told apart.
func (t *terrain) pullIn(p Point) Point {
	const farthest = 1 << 24
	edge := t.clamp(p)
	dx, dy := float64(p.X)-float64(edge.X), float64(p.Y)-float64(edge.Y)
	if excess := max(math.Abs(dx), math.Abs(dy)) / farthest; excess > 1 {
		return edge.Add(Pt(int(dx/excess), int(dy/excess)))
	}
	return p
}

func (t *terrain) clamp(p Point) Point {
	return Pt(min(max(p.X, 0), t.width-1), min(max(p.Y, 0), t.height-1))
}

// nearestCells holds the cells of least distance among those offered.
type nearestCells struct {
	best  float64
	found []int32
}

func (n *nearestCells) add(id int32, distance float64) {
	if distance < n.best {
		n.best = distance
		n.found = n.found[:0]
	}
	if distance == n.best {
		n.found = append(n.found, id)
	}
}

// A ringScan finds the acceptable cells nearest to some points, by looking at
// ever wider rings about each.
type ringScan struct {
	nearestCells
	centres []Point // may be off the grid
	radius  int
	next    int // the centre whose ring is due
	work    int // cells looked at
}

// widen scans one more ring, and returns false once no other could matter.
func (r *ringScan) widen(t *terrain, accept func(int32) bool) bool {
	if r.next == len(r.centres) {
		r.next = 0
		r.radius++
	}
	n := r.radius
	if len(r.centres) == 0 || n >= max(t.width, t.height) {
		return false
	}
	r.work++
	centre := r.centres[r.next]
	edge := t.clamp(centre)
	// No cell of the ring is nearer than this, allowing for any stagger of hexagons.
	stagger := num.OneIf(t.moves.hex())
	off := func(cells int) float64 { return float64(max(num.Abs(cells)-stagger, 0)) }
	nearest := geom.Hypot(geom.Hypot(off(centre.X-edge.X), off(centre.Y-edge.Y)), off(n))
	if nearest > num.ClearlyAbove(r.best)+float64(stagger) {
		r.centres[r.next] = r.centres[len(r.centres)-1]
		r.centres = r.centres[:len(r.centres)-1]
		return true
	}
	from := t.moves.positionOf(centre)
	for _, side := range [4]image.Rectangle{
		image.Rect(-n, -n, n+1, 1-n), image.Rect(-n, n, n+1, n+1),
		image.Rect(-n, 1-n, 1-n, n), image.Rect(n, 1-n, n+1, n),
	} {
		eachCell(side.Add(edge).Intersect(t.bounds()), func(p Point) {
			r.work++
			id := t.id(p)
			if !t.isOpen(id) {
				return
			}
			if distance := geom.Spatial.Between(from, t.moves.positionOf(p)); distance <= r.best && accept(id) {
				r.add(id, distance)
			}
		})
	}
	r.next++
	return true
}

// nearestOpen returns the open cell nearest to p in a straight line, or false if there is none.
func (g *cellGrid) nearestOpen(p Point) (Point, bool) {
	t := g.terrain()
	scan := ringScan{centres: []Point{t.pullIn(p)}, nearestCells: nearestCells{best: num.Inf}}
	for scan.widen(t, func(id int32) bool { return g.isOpen(t.point(id)) }) {
	}
	if len(scan.found) == 0 {
		return p, false
	}
	return t.point(slices.Min(scan.found)), true
}
