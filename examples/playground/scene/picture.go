package scene

import (
	"encoding/binary"

	"github.com/astar/astar"
)

// A colour is 0xRRGGBB.
type colour uint32

// style.css repeats these in the legend. All but the last two are tints, shown there on white.
const (
	openColour    colour = 0x8fe696
	closedColour  colour = 0x8fb8ff
	nearColour    colour = 0xd2f0be
	farColour     colour = 0x4b89ee
	currentColour colour = 0xffd040
	lineColour    colour = 0xb5b8bf
)

// tinted lets the ground show through, but not so much that dark ground hides the tint or the numbers.
func (c colour) tinted(tint colour) colour { return c.toward(tint, 0.6) }

// toward goes a share of the way, from 0 to 1, to another colour.
func (c colour) toward(other colour, share float64) colour {
	var mixed colour
	for shift := 0; shift < 24; shift += 8 {
		from, to := int(c>>shift&0xff), int(other>>shift&0xff)
		mixed |= colour(from+int(float64(to-from)*share)) << shift
	}
	return mixed
}

// A tinter returns the colour of a cell, given that of its ground.
type tinter func(cell astar.Point, ground colour) colour

func untinted(_ astar.Point, ground colour) colour { return ground }

// paint returns the RGBA pixels of a map.
func (l *layout) paint(rows [][]byte, tint tinter) []byte {
	const linedFrom = 8 // the least scale with room for lines between cells
	colours := make([]colour, 0, l.cells.Dx()*l.cells.Dy())
	for y, row := range rows {
		for x, letter := range row {
			colours = append(colours, tint(astar.Pt(x, y), grounds[letter].colour))
		}
	}
	pixels := make([]byte, 4*len(l.cellOf))
	for i, cell := range l.cellOf {
		if cell == margin {
			continue
		}
		shade := colours[cell]
		lined := l.scale >= linedFrom && i >= l.size.X
		if lined && (l.cellOf[i-1] != cell || l.cellOf[i-l.size.X] != cell) {
			shade = shade.toward(lineColour, 0.4)
		}
		binary.BigEndian.PutUint32(pixels[4*i:], uint32(shade)<<8|0xff)
	}
	return pixels
}
