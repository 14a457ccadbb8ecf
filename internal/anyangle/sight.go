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
	uneven  bool // a change of cost stops sight as a wall does; see borders.go
	built   int  // rows of vertices
	pending grid.EditedAreas

	corners []uint8 // by cell number: a bit for each quadrant that holds a jutting face

	// Rows of bits, left to right and mirrored, so that a scan always goes one way.
	rowWords int
	faces    [2][]uint64 // those that are open or, if uneven, where a run of like ones begins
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
	if s.uneven {
		s.pending.AddEdits(t, edits)
	} else {
		for _, e := range edits {
			if e.Node == e.Detail && t.MayRelink(e) {
				s.pending.Add(t.Point(e.Node))
			}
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
			area = s.pending.Pop().Inset(-1 - num.OneIf(s.uneven)).Intersect(vertices)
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
	set := func(rows []uint64, x int, on bool) {
		word := &rows[v.Y*s.rowWords+x/64]
		*word = *word&^(1<<(x%64)) | uint64(num.OneIf(on))<<(x%64)
	}
	if v.X < t.Width && v.Y < t.Height {
		rightward, leftward := s.faceBits(v)
		set(s.faces[0], v.X, rightward)
		set(s.faces[1], t.Width-1-v.X, leftward)
	}
	corners := cornersAt(t, id)
	if s.uneven {
		corners = s.kindOfVertex(v, corners)
	}
	if corners == s.corners[id] {
		return
	}
	s.corners[id] = corners
	for q := range quadrant(4) {
		beside := uint8(0b1010) >> (q & 1)
		set(s.tangents[q], s.mirror(q, v.X), corners&(beside|onBorder) != 0)
	}
}

// faceBits returns the bit of a face for a scan each way.
func (s *sightTable) faceBits(p image.Point) (rightward, leftward bool) {
	t := s.terrain
	if s.uneven {
		ground := s.groundOf(p)
		return ground != s.groundOf(p.Sub(image.Pt(1, 0))), ground != s.groundOf(p.Add(image.Pt(1, 0)))
	}
	open := t.IsOpen(t.ID(p))
	if t.ForBody {
		const rest = 1<<grid.East | 1<<grid.South | 1<<grid.FirstDiagonal
		open = t.Around[t.ID(p)]&rest == rest
	}
	return open, open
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

// vertexAt returns the one at an offset from an origin, in a quadrant.
func (s *sightTable) vertexAt(origin image.Point, q quadrant, o offset) image.Point {
	gap := unpackOffset(o, s.rowBits())
	signs := q.signs()
	return origin.Add(image.Pt(gap.X*signs.X, gap.Y*signs.Y))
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
