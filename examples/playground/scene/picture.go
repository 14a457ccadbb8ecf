package scene

import (
	"encoding/binary"

	"github.com/astar/astar"
)

// A colour is 0xRRGGBB.
type colour uint32

// style.css repeats these in the legend.
const (
	openColour    colour = 0xbeefc4
	closedColour  colour = 0xbfdbfe
	currentColour colour = 0xffd040
	nearColour    colour = 0xe4f6d8
	farColour     colour = 0x93b8f5
	lineColour    colour = 0xb5b8bf
)

// mix combines two colours channel by channel.
func mix(a, b colour, channel func(a, b int) int) colour {
	var mixed colour
	for shift := 0; shift < 24; shift += 8 {
		mixed |= colour(channel(int(a>>shift&0xff), int(b>>shift&0xff))) << shift
	}
	return mixed
}

// times tints a colour, so that mud stays brown.
func (c colour) times(tint colour) colour {
	return mix(c, tint, func(a, b int) int { return a * b / 0xff })
}

// toward goes a share of the way, from 0 to 1, to another colour.
func (c colour) toward(other colour, share float64) colour {
	return mix(c, other, func(a, b int) int { return a + int(float64(b-a)*share) })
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
