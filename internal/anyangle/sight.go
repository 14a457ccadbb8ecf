package anyangle

import (
	"image"
	"math"
	"math/bits"
	"sync/atomic"

	"github.com/astar/astar/internal/editlog"
	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/threshold"
)

// This file says what can be seen from a point of a square grid, for any-angle search.
//
// It works on a lattice of vertices and the faces between them. For a point unit the
// faces are the cells. For a body the vertices are its positions, and a face is open
// if all four of its vertices are. A shortest route bends only at corners: vertices
// where a closed face juts out between two open ones.

// A quadrant is a diagonal direction, less FirstDiagonal.
type quadrant uint8

// signs returns the way that x and y go.
func (q quadrant) signs() image.Point { return grid.Steps[4+q&3] }

func quadrantOf(dx, dy float64) quadrant {
	left, up := num.OneIf(dx < 0), num.OneIf(dy < 0)
	return quadrant(2*up + (left ^ up))
}

// mirrored returns 1 if x falls across the quadrant, else 0.
func (q quadrant) mirrored() int { return num.OneIf(q.signs().X < 0) }

// A sightTable holds the lattice, and remembers which corners see one another. It is a builder.
type sightTable struct {
	editlog.Lazy
	terrain *grid.Terrain
	built   int // rows of vertices
	pending grid.EditedAreas

	corners []uint8 // by cell number: a bit for each quadrant that holds a jutting face

	// Rows of bits, left to right and mirrored, so that a scan always goes one way.
	rowWords int
	faces    [2][]uint64 // those that are open
	tangents [4][]uint64 // by quadrant: the corners that a line going that way can graze

	// What was seen is still true if no tile within sight has a later stamp.
	clock       uint32
	stamps      []uint32
	tilesAcross int
	cache       atomic.Pointer[sightCache]
}

const tileSide = 16

// sightOf returns a terrain's table, which may need building.
func sightOf(t *grid.Terrain) *sightTable {
	return grid.Attached(t, func(t *grid.Terrain) *sightTable { return &sightTable{terrain: t} })
}

func (*sightTable) CloneFor(*grid.Terrain) grid.Attachment { return nil }

func (s *sightTable) Restart() {
	t := s.terrain
	s.built = 0
	s.pending = nil
	s.clock = 0
	s.tilesAcross = t.Width/tileSide + 1
	s.stamps = make([]uint32, s.tilesAcross*(t.Height/tileSide+1))
	s.cache.Store(nil)
	if s.corners != nil {
		return
	}
	s.corners = make([]uint8, len(t.Costs))
	s.rowWords = t.Width/64 + 2
	for i := range s.faces {
		s.faces[i] = make([]uint64, s.rowWords*(t.Height+1))
	}
	for i := range s.tangents {
		s.tangents[i] = make([]uint64, s.rowWords*(t.Height+1))
	}
}

func (s *sightTable) Follow(edits []editlog.Edit) bool {
	t := s.terrain
	for _, e := range edits {
		if e.Node == e.Detail && t.MayRelink(e) {
			s.pending.Add(t.Point(e.Node))
		}
	}
	return s.clock < math.MaxUint32/2
}

// Advance derives some rows or, once all are built, some edited areas.
func (s *sightTable) Advance() (bool, error) {
	t := s.terrain
	vertices := image.Rect(0, 0, t.Width+1, t.Height+1)
	for work := 0; work < 4*threshold.Chunk; {
		var area image.Rectangle
		switch {
		case s.built <= t.Height:
			area = image.Rect(0, s.built, t.Width+1, s.built+1)
			s.built++
		case len(s.pending) > 0:
			area = s.pending.Pop().Inset(-1).Intersect(vertices)
			s.clock++
			grid.EachCell(tilesOver(area), func(tile image.Point) { s.stamps[tile.Y*s.tilesAcross+tile.X] = s.clock })
		default:
			return true, nil
		}
		grid.EachCell(area, s.derive)
		work += grid.CellCount(area)
	}
	return false, nil
}

func tilesOver(area image.Rectangle) image.Rectangle {
	return image.Rectangle{Min: area.Min.Div(tileSide), Max: area.Max.Add(image.Pt(tileSide-1, tileSide-1)).Div(tileSide)}
}

// derive works out a vertex, and the face that has it at its top left.
func (s *sightTable) derive(v image.Point) {
	t := s.terrain
	id := t.ID(v)
	open := t.IsOpen(id)
	if t.ForBody {
		const rest = 1<<grid.East | 1<<grid.South | 1<<grid.FirstDiagonal
		open = t.Around[id]&rest == rest
	}
	set := func(rows []uint64, x int, on bool) {
		word := &rows[v.Y*s.rowWords+x/64]
		*word = *word&^(1<<(x%64)) | uint64(num.OneIf(on))<<(x%64)
	}
	if v.X < t.Width {
		set(s.faces[0], v.X, open)
		set(s.faces[1], t.Width-1-v.X, open)
	}
	corners := cornersAt(t, id)
	if corners == s.corners[id] {
		return
	}
	s.corners[id] = corners
	for q := range quadrant(4) {
		beside := uint8(0b1010) >> (q & 1)
		set(s.tangents[q], s.mirror(q, v.X), corners&beside != 0)
	}
}

// cornersAt returns a bit for each quadrant of a vertex that holds a jutting face.
func cornersAt(t *grid.Terrain, id int32) uint8 {
	turned := func(set uint8, quarters int) uint8 { return (set>>quarters | set<<(4-quarters)) & 15 }
	if t.ForBody {
		sides := t.Around[id] & grid.Straights
		return sides & turned(sides, 1) &^ (t.Around[id] >> 4)
	}
	bit := func(cell int32) uint8 { return uint8(num.OneIf(t.IsOpen(cell))) }
	open := bit(id) | bit(id-1)<<1 | bit(id-t.Stride-1)<<2 | bit(id-t.Stride)<<3
	corners := turned(open, 1) & turned(open, 3) &^ open
	if !t.Moves.Passes(false, false) {
		corners &= turned(open, 2)
	}
	return corners
}

// mirror returns the x of a vertex as a scan of some quadrant counts it.
func (s *sightTable) mirror(q quadrant, x int) int {
	if q.mirrored() == 1 {
		return s.terrain.Width - x
	}
	return x
}

func (s *sightTable) isOpenFace(p image.Point) bool {
	return p.In(s.terrain.Bounds()) && s.faces[0][p.Y*s.rowWords+p.X/64]>>(p.X%64)&1 != 0
}

// nextBit returns the first x from some on whose bit differs from a word's, which is all
// zeros or all ones. If there is none up to last, it returns more than last.
func nextBit(row []uint64, x, last int, unlike uint64) int {
	for ; x <= last; x = (x | 63) + 1 {
		if rest := (row[uint(x)/64] ^ unlike) >> (uint(x) % 64); rest != 0 {
			return x + bits.TrailingZeros64(rest)
		}
	}
	return x
}

// originOf returns the vertex that what is seen in a quadrant is measured from: the
// nearest that is not ahead of the eye.
func originOf(eye geom.Position, q quadrant) image.Point {
	behind := func(x float64, sign int) int {
		if sign < 0 {
			return int(math.Ceil(x))
		}
		return int(x)
	}
	return image.Pt(behind(eye.X, q.signs().X), behind(eye.Y, q.signs().Y))
}

// An offset is the columns and rows from an origin to a vertex, packed. As a grid
// has at most 2^28 cells, both fit.
type offset = uint32

func (s *sightTable) rowBits() uint { return uint(bits.Len(uint(s.terrain.Height + 1))) }

func (s *sightTable) pack(gap image.Point) offset { return offset(gap.X<<s.rowBits() | gap.Y) }

func unpackOffset(o offset, rowBits uint) image.Point {
	return image.Pt(int(o>>(rowBits&31)), int(o&(1<<(rowBits&31)-1)))
}

// A sightScan finds what an eye sees in one quadrant, by shadow casting. It reports
// only the first corner along any line, as a route can go straight on from there.
type sightScan struct {
	table  *sightTable
	seen   []offset
	extent image.Point // of all that it has looked at
	cones  []cone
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
		d := grid.DirectionOf(image.Pt(num.OneIf(dx > 0)-num.OneIf(dx < 0), num.OneIf(dy > 0)-num.OneIf(dy < 0)))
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
		faces := table.faces[q.mirrored()][min(line, line-down)*table.rowWords:]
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
		for left := nextBit(faces, firstIn, lastIn, 0); left <= lastIn; {
			right := min(nextBit(faces, left, lastOut, math.MaxUint64), lastOut+1)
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
			if target.Y == num.Inf {
				tangents := table.tangents[q][line*table.rowWords:]
				for x := nextBit(tangents, left, right, 0); x <= right; x = nextBit(tangents, x+1, right, 0) {
					if slope := (float64(x) - eyeX) / far; low < slope && slope < c.high {
						s.seen = append(s.seen, table.pack(image.Pt(x-originX, c.row+1)))
					}
				}
			}
			left = nextBit(faces, right, lastIn, 0)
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

func (s *sightTable) unchangedSince(stamp uint32, corner image.Point, q quadrant, extent image.Point) bool {
	t := s.terrain
	far := corner.Add(image.Pt(extent.X*q.signs().X, extent.Y*q.signs().Y))
	tiles := tilesOver(grid.CellRect(corner).Union(grid.CellRect(far)).Intersect(image.Rect(0, 0, t.Width+1, t.Height+1)))
	for y := tiles.Min.Y; y < tiles.Max.Y; y++ {
		for _, edited := range s.stamps[y*s.tilesAcross:][tiles.Min.X:tiles.Max.X] {
			if edited > stamp {
				return false
			}
		}
	}
	return true
}
