package scene

import (
	"image"
	"math"
	"slices"

	"github.com/astar/astar"
)

// A layout knows which cell each pixel of the picture shows.
type layout struct {
	cells  image.Rectangle
	moves  astar.Moves
	scale  int
	size   astar.Point
	cellOf []int32 // by pixel: the index of a cell, or margin
}

const margin = -1

func newLayout(cells image.Rectangle, moves astar.Moves) *layout {
	const (
		room        = 640
		largestCell = 64
	)
	l := &layout{cells: cells, moves: moves}
	l.scale = min(max(room/max(cells.Dx(), cells.Dy()), 1), largestCell)
	last := l.centre(cells.Max.Sub(astar.Pt(1, 1)))
	border := float64(l.scale) / 2
	if isHex(moves) {
		border = float64(l.scale)
	}
	l.size = astar.Pt(int(last.X+border), int(last.Y+border))
	l.assignPixels()
	return l
}

// assignPixels gives each pixel to the nearest centre. That may be of a cell just off
// the map, which gives hexagons at the edge their shape.
func (l *layout) assignPixels() {
	l.cellOf = slices.Repeat([]int32{margin}, l.size.X*l.size.Y)
	gaps := slices.Repeat([]float32{math.MaxFloat32}, len(l.cellOf))
	reach := l.scale*3/5 + 1
	claim := func(cell astar.Point) {
		owner := int32(margin)
		if cell.In(l.cells) {
			owner = int32(l.index(cell))
		}
		centre := l.centre(cell)
		for y := max(int(centre.Y)-reach, 0); y <= min(int(centre.Y)+reach, l.size.Y-1); y++ {
			for x := max(int(centre.X)-reach, 0); x <= min(int(centre.X)+reach, l.size.X-1); x++ {
				dx := float64(x) + 0.5 - centre.X
				dy := float64(y) + 0.5 - centre.Y
				gap := float32(dx*dx + dy*dy)
				pixel := y*l.size.X + x
				if gap < gaps[pixel] {
					gaps[pixel] = gap
					l.cellOf[pixel] = owner
				}
			}
		}
	}
	for cell := range cellsOf(l.cells.Inset(-1)) {
		claim(cell)
	}
}

// index numbers the cells row by row.
func (l *layout) index(cell astar.Point) int { return cell.Y*l.cells.Dx() + cell.X }

// centre returns the centre of a cell, in pixels.
func (l *layout) centre(cell astar.Point) astar.Vec {
	const (
		pitch = 0.8660254037844386 // √3/2, from one line of hexagons to the next
		tip   = 1.0 / 6            // how far the first line's points stick out, in pitches
	)
	at := positionOf(cell)
	switch l.moves {
	case astar.HexOddRows, astar.HexEvenRows:
		shifted := (cell.Y + int(l.moves-astar.HexOddRows)) & 1
		at.X += float64(shifted) / 2
		at.Y = (at.Y + tip) * pitch
	case astar.HexOddColumns, astar.HexEvenColumns:
		shifted := (cell.X + int(l.moves-astar.HexOddColumns)) & 1
		at.X = (at.X + tip) * pitch
		at.Y += float64(shifted) / 2
	}
	return l.scaled(at)
}

// corners returns the corners of a cell, in pixels from its centre.
func (l *layout) corners() []astar.Vec {
	count := 4
	radius := math.Sqrt2 / 2
	firstAngle := math.Pi / 4
	if isHex(l.moves) {
		count = 6
		radius = 1 / math.Sqrt(3)
		firstAngle = 0
	}
	if l.moves == astar.HexOddRows || l.moves == astar.HexEvenRows {
		firstAngle = math.Pi / 6
	}
	var corners []astar.Vec
	for i := range count {
		sin, cos := math.Sincos(firstAngle + 2*math.Pi*float64(i)/float64(count))
		corners = append(corners, l.scaled(astar.Vec{X: radius * cos, Y: radius * sin}))
	}
	return corners
}

// pixelOf returns where a position is drawn. On hexagons, it stands for the centre of its cell.
func (l *layout) pixelOf(position astar.Vec) astar.Vec {
	if isHex(l.moves) {
		return l.centre(astar.Pt(int(position.X), int(position.Y)))
	}
	return l.scaled(position)
}

func (l *layout) scaled(v astar.Vec) astar.Vec {
	return astar.Vec{X: v.X * float64(l.scale), Y: v.Y * float64(l.scale)}
}

func (l *layout) cellAt(pixel astar.Point) (cell astar.Point, onMap bool) {
	if !pixel.In(image.Rectangle{Max: l.size}) {
		return nowhere, false
	}
	index := int(l.cellOf[pixel.Y*l.size.X+pixel.X])
	if index == margin {
		return nowhere, false
	}
	return astar.Pt(index%l.cells.Dx(), index/l.cells.Dx()), true
}
