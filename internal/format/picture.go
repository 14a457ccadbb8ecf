package format

import (
	"fmt"
	"image"
	"image/color"
	"math"

	"github.com/astar/astar/internal/fault"
	"github.com/astar/astar/internal/geom"
	"github.com/astar/astar/internal/graph"
	"github.com/astar/astar/internal/grid"
	"github.com/astar/astar/internal/num"
	"github.com/astar/astar/internal/task"
)

var (
	wallColor     = color.RGBA{40, 42, 54, 255}
	cheapColor    = color.RGBA{255, 255, 255, 255}
	dearColor     = color.RGBA{176, 132, 76, 255}
	exploredColor = color.RGBA{64, 144, 255, 255}
	pathColor     = color.RGBA{228, 40, 40, 255}
	startColor    = color.RGBA{0, 160, 60, 255}
	goalColor     = color.RGBA{150, 30, 200, 255}
)

// Picture draws a grid that has cells.
func Picture(g *grid.Grid, path, explored []image.Point, scale int) (image.Image, error) {
	b := g.Bounds()
	switch {
	case scale < 1:
		return nil, fmt.Errorf("astar: the scale of an image is %d; it must be 1 or more", scale)
	case scale > graph.MaxCells/(b.Dx()*b.Dy())/scale:
		return nil, fmt.Errorf("%w: at scale %d the image has more than %d pixels", fault.ErrLimit, scale, graph.MaxCells)
	}
	newCanvas := squareCanvas
	if moves := g.Terrain().Moves; moves.Hex() {
		newCanvas = layout{moves}.hexCanvas
	}
	img, paint := newCanvas(b, scale)
	_, _ = g.Settled(task.Checkpoint{}) // for speed; a bad rule shows as a wall
	costs := g.Terrain().CostRange()
	grid.EachCell(b, func(p image.Point) { paint(p, colorOfCost(g.Cost(p), costs)) })
	for _, p := range explored {
		paint(p, blend(colorOfCost(g.Cost(p), costs), exploredColor, 0.4))
	}
	for _, p := range path {
		paint(p, pathColor)
	}
	if len(path) > 0 {
		paint(path[len(path)-1], goalColor)
		paint(path[0], startColor)
	}
	drawFences(g.Terrain(), img, scale)
	return img, nil
}

// colorOfCost returns the colour of a cell, given the range of the grid's costs.
func colorOfCost(cost float64, costs num.CostRange) color.RGBA {
	switch {
	case !(cost < num.Inf):
		return wallColor
	case cost > costs.Least:
		share := (cost - costs.Least) / (costs.Most - costs.Least)
		return blend(cheapColor, dearColor, min(share, 1))
	}
	return cheapColor
}

// A cellPainter fills one cell of an image. It ignores a point off the grid.
type cellPainter func(image.Point, color.RGBA)

// squareCanvas returns a blank image for square cells, and its painter.
func squareCanvas(cells image.Rectangle, scale int) (*image.RGBA, cellPainter) {
	img := image.NewRGBA(image.Rectangle{Max: cells.Max.Mul(scale)})
	return img, func(p image.Point, c color.RGBA) {
		if !p.In(cells) {
			return
		}
		for i := range scale * scale {
			img.SetRGBA(p.X*scale+i%scale, p.Y*scale+i/scale, c)
		}
	}
}

// outlinedFrom is the scale from which cells have room for lines between them.
const outlinedFrom = 8

// hexCanvas returns a blank image for hexagons, and its painter.
func (m layout) hexCanvas(cells image.Rectangle, scale int) (*image.RGBA, cellPainter) {
	along, across := float64(cells.Dx()), float64(cells.Dy())
	if m.HexColumns() {
		along, across = across, along
	}
	right, bottom := m.pixelOf(m.Upright(along, float64((across-1.0/3)*grid.LinePitch)), scale)
	img := image.NewRGBA(image.Rect(0, 0, int(math.Ceil(right)), int(math.Ceil(bottom))))
	return img, func(p image.Point, c color.RGBA) {
		if p.In(cells) {
			m.paintHexagon(img, p, scale, c)
		}
	}
}

func (m layout) paintHexagon(img *image.RGBA, p image.Point, scale int, c color.RGBA) {
	const outlineWidth = 0.6 // in pixels
	half := float64(float64(scale) / 2)
	m.eachPixelNear(p, scale, scale*2/3+1, func(pixel image.Point, dx, dy float64) {
		offset := m.Upright(math.Abs(dx), math.Abs(dy))
		towardSlantedSide := float64(offset.X/2) + float64(offset.Y*grid.LinePitch)
		inset := half - max(offset.X, towardSlantedSide) // how far inside the nearest side
		switch {
		case inset < 0:
		case inset < outlineWidth && scale >= outlinedFrom:
			img.SetRGBA(pixel.X, pixel.Y, blend(c, wallColor, 0.3))
		default:
			img.SetRGBA(pixel.X, pixel.Y, c)
		}
	})
}

// drawFences draws a line inside each side of a cell whose step out is closed.
func drawFences(t *grid.Terrain, img *image.RGBA, scale int) {
	if scale < outlinedFrom/2 {
		return
	}
	t.EachEdge(func(from, to image.Point, cost float64) {
		if cost == num.Inf && !t.Moves.CrossesCorner(t.StepBetween(from, to)) {
			layout{t.Moves}.drawFence(img, from, to, scale)
		}
	})
}

// drawFence draws a line inside the side of p that it shares with a neighbour.
func (m layout) drawFence(img *image.RGBA, p, neighbour image.Point, scale int) {
	here, there := m.Centre(p), m.Centre(neighbour)
	normalX, normalY := there.X-here.X, there.Y-here.Y
	half := float64(float64(scale) / 2)
	thickness := max(half/6, 1)
	halfSide := float64(scale) * geom.Euclidean.Between(m.Outline()[0], m.Outline()[1]) / 2
	m.eachPixelNear(p, scale, scale, func(pixel image.Point, dx, dy float64) {
		inset := half - (float64(dx*normalX) + float64(dy*normalY))
		alongSide := math.Abs(float64(dx*normalY) - float64(dy*normalX))
		if inset >= 0 && inset <= thickness && alongSide <= halfSide {
			img.SetRGBA(pixel.X, pixel.Y, wallColor)
		}
	})
}

// eachPixelNear visits the square of pixels within reach of the centre of a cell,
// with the offset of each pixel's centre from it.
func (m layout) eachPixelNear(cell image.Point, scale, reach int, visit func(pixel image.Point, dx, dy float64)) {
	x, y := m.pixelOf(m.Centre(cell), scale)
	square := grid.CellRect(image.Pt(int(x), int(y))).Inset(-reach)
	grid.EachCell(square, func(pixel image.Point) {
		visit(pixel, float64(pixel.X)+0.5-x, float64(pixel.Y)+0.5-y)
	})
}

// pixelOf returns where a position falls on an image.
func (m layout) pixelOf(p geom.Position, scale int) (x, y float64) {
	margin := geom.Position{X: 0.5, Y: 0.5}
	if m.Hex() {
		margin = m.Upright(0.5, 2*grid.LinePitch/3)
	}
	return float64((p.X + margin.X) * float64(scale)), float64((p.Y + margin.Y) * float64(scale))
}

// blend returns the colour that is some share of the way from a to b.
func blend(a, b color.RGBA, share float64) color.RGBA {
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + float64(share*(float64(b)-float64(a)))) }
	return color.RGBA{mix(a.R, b.R), mix(a.G, b.G), mix(a.B, b.B), 255}
}

// A layout draws the cells of a move rule.
type layout struct{ grid.Moves }
