package anyangle

import (
	"image"
	"math"

	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
)

// This file finds the corners in sight of a point, by shadow casting over rows of bits.

// A sightScan finds what an eye sees in one quadrant, by shadow casting. It reports
// only the first corner along any line, as a route can go straight on from there.
type sightScan struct {
	table     *sightTable
	ground    float64 // on an uneven table, the cost of the patch looked into
	anyCorner bool    // list also the corners that a line runs into
	seen      []offset
	extent    image.Point // of all that it has looked at
	cones     []cone
}

// A cone is the rays that reach a row, with slopes (columns for each row) strictly
// between two. Equal fractions give equal floats, so rays meet corners exactly.
type cone struct {
	low, high float64
	row       int
}

// lookAround lists the corners that can be seen in a quadrant, along its sides too.
func (s *sightScan) lookAround(eye geom.Position, q quadrant) []offset {
	s.seen = s.seen[:0]
	s.extent = image.Point{}
	s.cast(eye, q, cone{0, num.Inf, 0}, geom.Position{Y: num.Inf})
	if s.table.uneven { // whose sides may be on other ground
		return s.seen
	}
	origin := originOf(eye, q)
	a, b := grid.Direction(4 + q).Sides()
	for _, d := range [2]grid.Direction{a, b} {
		stop, atCorner := s.table.shoot(eye, d, num.Inf)
		gap := image.Pt(num.Abs(stop.X-origin.X), num.Abs(stop.Y-origin.Y))
		s.extent = image.Pt(max(s.extent.X, gap.X), max(s.extent.Y, gap.Y))
		if atCorner {
			s.seen = append(s.seen, s.table.pack(gap))
		}
	}
	return s.seen
}

// sees reports whether the line to a target is clear, and grazes no corner.
func (s *sightScan) sees(eye, target geom.Position) bool {
	dx, dy := target.X-eye.X, target.Y-eye.Y
	if dx == 0 || dy == 0 {
		d := grid.DirectionOf(image.Pt(num.Sign(dx), num.Sign(dy)))
		stop, _ := s.table.shoot(eye, d, math.Abs(dx+dy))
		ahead := geom.PositionOfPoint(grid.Steps[d&3])
		return float64((float64(stop.X)-target.X)*ahead.X)+float64((float64(stop.Y)-target.Y)*ahead.Y) >= 0
	}
	gap := geom.Position{X: math.Abs(dx), Y: math.Abs(dy)}
	slope := num.OrderedBits(gap.X / gap.Y)
	return s.cast(eye, quadrantOf(dx, dy), cone{num.FromOrderedBits(slope - 1), num.FromOrderedBits(slope + 1), 0}, gap)
}

// cast follows a cone row by row, and splits it at walls. Given the gap to a target,
// it reports whether that is within the cone; given +Inf rows, it lists corners.
func (s *sightScan) cast(eye geom.Position, q quadrant, first cone, target geom.Position) bool {
	table := s.table
	t := table.terrain
	origin := originOf(eye, q)
	originX := table.mirror(q, origin.X)
	eyeX := float64(originX) + math.Abs(eye.X-float64(origin.X))
	eyeY := math.Abs(eye.Y - float64(origin.Y))
	down := q.signs().Y
	lastX := float64(t.Width - 1)

	s.cones = append(s.cones[:0], first)
	for len(s.cones) > 0 {
		c := s.cones[len(s.cones)-1]
		s.cones = s.cones[:len(s.cones)-1]
		line := origin.Y + (c.row+1)*down // of the vertices at the row's far side
		if uint(line) > uint(t.Height) {
			continue
		}
		faces := faceRow{y: min(line, line-down), q: q}
		faces.bits = table.faces[q.mirrored()][faces.y*table.rowWords:]
		far := float64(c.row+1) - eyeY
		near := max(far-1, 0)

		// The cone enters the row by the faces from firstIn to lastIn, and leaves it by lastOut.
		firstIn, lastIn := originX, originX
		if c.row > 0 {
			firstIn = int(eyeX + float64(c.low*near))
			lastIn = int(min(eyeX+float64(c.high*near), lastX))
		}
		lastOut := int(min(eyeX+float64(c.high*far)+1, lastX))
		s.extent = image.Pt(max(s.extent.X, lastIn-originX), max(s.extent.Y, c.row+1))
		for left := s.nextClear(&faces, firstIn, lastIn); left <= lastIn; {
			right := min(s.endOfClear(&faces, left, lastOut), lastOut+1)
			s.extent.X = max(s.extent.X, right-originX)
			low := c.low
			if left > firstIn {
				low = max(low, (float64(left)-eyeX)/near)
			}
			if target.Y <= far {
				if slope := target.X / target.Y; low < slope && slope < c.high && eyeX+target.X <= float64(right) {
					return true
				}
			} else if high := min(c.high, (float64(right)-eyeX)/far); low < high {
				s.cones = append(s.cones, cone{low, high, c.row + 1})
			}
			for i := 0; target.Y == num.Inf && i <= num.OneIf(s.anyCorner); i++ {
				// The quadrant above or below has the other corners.
				tangents := table.tangents[q^quadrant(3*i)][line*table.rowWords:]
				for x := nextBit(tangents, left, right, 0); x <= right; x = nextBit(tangents, x+1, right, 0) {
					if slope := (float64(x) - eyeX) / far; low < slope && slope < c.high {
						s.seen = append(s.seen, table.pack(image.Pt(x-originX, c.row+1)))
					}
				}
			}
			left = s.nextClear(&faces, right, lastIn)
		}
	}
	return false
}

// shoot goes from an eye along an axis, until it meets a wall or a corner or has gone
// far enough. It returns the line of vertices that it stops on, as one of them.
func (s *sightTable) shoot(eye geom.Position, d grid.Direction, farEnough float64) (stop image.Point, atCorner bool) {
	t := s.terrain
	step := grid.Steps[d&3]
	// The faces on either side are the same ones, unless the ray runs along the lattice.
	left, right := quadrant(d+3)&3, quadrant(d)&3
	faceAt := func(q quadrant) image.Point { return originOf(eye, q).Add(q.signs().Sub(image.Pt(1, 1)).Div(2)) }
	leftFace, rightFace := faceAt(left), faceAt(right)
	onLattice := leftFace != rightFace
	stop = originOf(eye, right)
	open := 3 // a bit for each side
	for gone := -1.0; gone < farEnough; gone++ {
		before := open
		open = num.OneIf(s.isOpenFace(leftFace)) | num.OneIf(s.isOpenFace(rightFace))<<1
		if onLattice && t.ForBody { // which may just fit
			open = 3 * num.OneIf(d.In(t.Around[t.ID(stop)]))
		}
		if open&before == 0 {
			break
		}
		stop = stop.Add(step)
		if onLattice && s.corners[t.ID(stop)] != 0 {
			return stop, true
		}
		leftFace = leftFace.Add(step)
		rightFace = rightFace.Add(step)
	}
	return stop, false
}

// seenFrom is lookAround for a corner, by way of the cache. It also returns how far
// the corner sees. The list must not be changed, and is valid until the next call.
func (s *sightScan) seenFrom(cache *sightCache, corner image.Point, q quadrant) (seen []offset, extent image.Point) {
	table := s.table
	slot := cache.slot(corner, q, table.tilesAcross)
	entry := cache.entry(slot.Load())
	if entry != nil {
		extent = unpackOffset(entry[entryExtent], table.rowBits())
		held := quadrant(entry[entryLength] & 3)
		current := entry[entryStamp] == table.clock || table.unchangedSince(entry[entryStamp], corner, held, extent)
		switch {
		case current && held == q:
			return entry[entryHeader:], extent
		case current: // two quadrants share a slot, but only a body has use for both
			seen = s.lookAround(geom.PositionOfPoint(corner), q)
			return seen, s.extent
		}
	}
	seen = s.lookAround(geom.PositionOfPoint(corner), q)
	slot.Store(cache.add(table.clock, table.pack(s.extent), q, seen))
	return seen, s.extent
}
