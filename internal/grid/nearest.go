package grid

import (
	"image"
	"math"
	"slices"

	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/num"
)

// PullIn brings a point that is absurdly far off the grid along the line to it,
// until distances to cells can be told apart.
func (t *Terrain) PullIn(p image.Point) image.Point {
	const farthest = 1 << 24
	edge := t.Clamp(p)
	dx, dy := float64(p.X)-float64(edge.X), float64(p.Y)-float64(edge.Y)
	if excess := max(math.Abs(dx), math.Abs(dy)) / farthest; excess > 1 {
		return edge.Add(image.Pt(int(dx/excess), int(dy/excess)))
	}
	return p
}

func (t *Terrain) Clamp(p image.Point) image.Point {
	return image.Pt(min(max(p.X, 0), t.Width-1), min(max(p.Y, 0), t.Height-1))
}

// NearestCells holds the cells of least distance among those offered.
type NearestCells struct {
	Best  float64
	Found []int32
}

func (n *NearestCells) Add(id int32, distance float64) {
	if distance < n.Best {
		n.Best = distance
		n.Found = n.Found[:0]
	}
	if distance == n.Best {
		n.Found = append(n.Found, id)
	}
}

// A RingScan finds the acceptable cells nearest to some points, by looking at
// ever wider rings about each.
type RingScan struct {
	NearestCells
	Centres []image.Point // may be off the grid
	radius  int
	next    int // the centre whose ring is due
	Work    int // cells looked at
}

// Widen scans one more ring, and returns false once no other could matter.
func (r *RingScan) Widen(t *Terrain, accept func(int32) bool) bool {
	if r.next == len(r.Centres) {
		r.next = 0
		r.radius++
	}
	n := r.radius
	if len(r.Centres) == 0 || n >= max(t.Width, t.Height) {
		return false
	}
	r.Work++
	centre := r.Centres[r.next]
	edge := t.Clamp(centre)
	// No cell of the ring is nearer than this, allowing for any stagger of hexagons.
	stagger := num.OneIf(t.Moves.Hex())
	off := func(cells int) float64 { return float64(max(num.Abs(cells)-stagger, 0)) }
	nearest := geom.Hypot(geom.Hypot(off(centre.X-edge.X), off(centre.Y-edge.Y)), off(n))
	if nearest > num.ClearlyAbove(r.Best)+float64(stagger) {
		r.Centres[r.next] = r.Centres[len(r.Centres)-1]
		r.Centres = r.Centres[:len(r.Centres)-1]
		return true
	}
	from := t.Moves.PositionOf(centre)
	for _, side := range [4]image.Rectangle{
		image.Rect(-n, -n, n+1, 1-n), image.Rect(-n, n, n+1, n+1),
		image.Rect(-n, 1-n, 1-n, n), image.Rect(n, 1-n, n+1, n),
	} {
		EachCell(side.Add(edge).Intersect(t.Bounds()), func(p image.Point) {
			r.Work++
			id := t.ID(p)
			if !t.IsOpen(id) {
				return
			}
			if distance := geom.Spatial.Between(from, t.Moves.PositionOf(p)); distance <= r.Best && accept(id) {
				r.Add(id, distance)
			}
		})
	}
	r.next++
	return true
}

// NearestOpen returns the open cell nearest to p in a straight line, or false if there is none.
func (g *Grid) NearestOpen(p image.Point) (image.Point, bool) {
	t := g.Terrain()
	scan := RingScan{Centres: []image.Point{t.PullIn(p)}, NearestCells: NearestCells{Best: num.Inf}}
	for scan.Widen(t, func(id int32) bool { return g.IsOpen(t.Point(id)) }) {
	}
	if len(scan.Found) == 0 {
		return p, false
	}
	return t.Point(slices.Min(scan.Found)), true
}
