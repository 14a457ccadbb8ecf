package scene

import (
	"encoding/binary"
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
	cellOf []int32 // by pixel; -1 in the margin
}

func newLayout(cells image.Rectangle, moves astar.Moves) *layout {
	const room, largestCell = 640, 64
	l := &layout{cells: cells, moves: moves, scale: min(max(room/max(cells.Dx(), cells.Dy()), 1), largestCell)}
	right, bottom := l.place(cells.Max.Sub(astar.Pt(1, 1)))
	margin := 0.5
	if moves >= astar.HexOddRows {
		margin = 1
	}
	l.size = astar.Pt(int(right+margin*float64(l.scale)), int(bottom+margin*float64(l.scale)))
	l.cellOf = slices.Repeat([]int32{-1}, l.size.X*l.size.Y)
	// A pixel belongs to the nearest centre, which may be of a cell just off the map.
	gaps := slices.Repeat([]float32{math.MaxFloat32}, len(l.cellOf))
	reach := l.scale*3/5 + 1
	for i := range (cells.Dx() + 2) * (cells.Dy() + 2) {
		cell := astar.Pt(i%(cells.Dx()+2)-1, i/(cells.Dx()+2)-1)
		cx, cy := l.place(cell)
		for y := max(int(cy)-reach, 0); y <= min(int(cy)+reach, l.size.Y-1); y++ {
			for x := max(int(cx)-reach, 0); x <= min(int(cx)+reach, l.size.X-1); x++ {
				dx, dy, pixel := float64(x)+0.5-cx, float64(y)+0.5-cy, y*l.size.X+x
				if gap := float32(dx*dx + dy*dy); gap < gaps[pixel] {
					if gaps[pixel], l.cellOf[pixel] = gap, -1; cell.In(cells) {
						l.cellOf[pixel] = int32(cell.Y*cells.Dx() + cell.X)
					}
				}
			}
		}
	}
	return l
}

// place returns the centre of a cell, in pixels.
func (l *layout) place(cell astar.Point) (x, y float64) {
	pitch := math.Sqrt(3) / 2
	x, y = float64(cell.X)+0.5, float64(cell.Y)+0.5
	switch l.moves {
	case astar.HexOddRows, astar.HexEvenRows:
		x, y = x+float64((cell.Y+int(l.moves-astar.HexOddRows))&1)/2, (y+1.0/6)*pitch
	case astar.HexOddColumns, astar.HexEvenColumns:
		x, y = (x+1.0/6)*pitch, y+float64((cell.X+int(l.moves-astar.HexOddColumns))&1)/2
	}
	return x * float64(l.scale), y * float64(l.scale)
}

func (l *layout) centre(cell astar.Point) astar.Point {
	x, y := l.place(cell)
	return astar.Pt(int(x), int(y))
}

func (l *layout) cellAt(x, y int) (astar.Point, bool) {
	if !astar.Pt(x, y).In(image.Rectangle{Max: l.size}) {
		return astar.Point{}, false
	}
	cell := int(l.cellOf[y*l.size.X+x])
	return astar.Pt(cell%l.cells.Dx(), cell/l.cells.Dx()), cell >= 0
}

// Colours are 0xRRGGBB, and style.css repeats them in the legend.
var groundColours = [256]uint32{plain: 0xffffff, wall: 0x282a36, mud: 0xb0844c, road: 0xb9bdc7}

const openColour, closedColour, latestColour, lineColour = 0xbeefc4, 0xbfdbfe, 0xffd040, 0xd5d8df

// tinted multiplies two colours, so that mud stays brown.
func tinted(a, b uint32) uint32 {
	return (a>>16)*(b>>16)/255<<16 | (a>>8&255)*(b>>8&255)/255<<8 | (a&255)*(b&255)/255
}

func halfway(a, b uint32) uint32 { return (a&0xfefefe + b&0xfefefe) / 2 }

// paint returns the RGBA pixels of the map, tinted by what has happened to each cell.
func (l *layout) paint(rows [][]byte, latest []*event, step int) []byte {
	colours := make([]uint32, 0, len(latest))
	for _, row := range rows {
		for _, letter := range row {
			colour := groundColours[letter]
			switch e := latest[len(colours)]; {
			case e == nil:
			case !e.closed:
				colour = tinted(colour, openColour)
			case int(e.step) == step:
				colour = latestColour
			default:
				colour = tinted(colour, closedColour)
			}
			colours = append(colours, colour)
		}
	}
	const linedFrom = 8
	pixels := make([]byte, 4*len(l.cellOf))
	for i, cell := range l.cellOf {
		if cell >= 0 {
			colour := colours[cell]
			if l.scale >= linedFrom && i >= l.size.X && (l.cellOf[i-1] != cell || l.cellOf[i-l.size.X] != cell) {
				colour = halfway(colour, lineColour) - 0x101010
			}
			binary.BigEndian.PutUint32(pixels[4*i:], colour<<8|0xff)
		}
	}
	return pixels
}
