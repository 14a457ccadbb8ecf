package astar

import (
	"fmt"
	"image"
	"image/color"
	"math"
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

// Image draws the grid with each cell as a square of scale pixels, or a hexagon
// that far from its neighbours, with a transparent margin. Walls are
// dark and open cells run from white to brown as their cost rises. Explored
// cells, which [Searcher.Trace] can collect, are tinted blue. The path is red,
// from a green start to a purple goal. From scale 4, a closed step is a dark
// line. Either slice may be nil.
func (g *Grid) Image(path, explored []Point, scale int) (image.Image, error) {
	b := g.Bounds()
	switch {
	case b.Empty():
		return nil, errNilGraph
	case scale < 1:
		return nil, fmt.Errorf("astar: the scale of an image is %d; it must be 1 or more", scale)
	case scale > maxCells/(b.Dx()*b.Dy())/scale:
		return nil, fmt.Errorf("%w: at scale %d the image has more than %d pixels", ErrLimit, scale, maxCells)
	}
	canvas := squareCanvas
	if g.terrain().moves.hex() {
		canvas = g.terrain().moves.hexCanvas
	}
	img, paint := canvas(b, scale)
	_, _ = g.settled(checkpoint{}) // for speed; a bad rule shows as a wall
	costs := g.terrain().costRanges.all()
	ground := func(p Point) color.RGBA {
		switch cost := g.Cost(p); {
		case !(cost < infinity):
			return wallColor
		case cost > costs.least:
			return blend(cheapColor, dearColor, min((cost-costs.least)/(costs.most-costs.least), 1))
		}
		return cheapColor
	}
	for y := range b.Dy() {
		for x := range b.Dx() {
			paint(Pt(x, y), ground(Pt(x, y)))
		}
	}
	for _, p := range explored {
		paint(p, blend(ground(p), exploredColor, 0.4))
	}
	for _, p := range path {
		paint(p, pathColor)
	}
	if len(path) > 0 {
		paint(path[len(path)-1], goalColor)
		paint(path[0], startColor)
	}
	g.drawFences(img, scale)
	return img, nil
}

func squareCanvas(cells image.Rectangle, scale int) (*image.RGBA, func(Point, color.RGBA)) {
	img := image.NewRGBA(image.Rectangle{Max: cells.Max.Mul(scale)})
	return img, func(p Point, c color.RGBA) {
		for i := 0; i < scale*scale && p.In(cells); i++ {
			img.SetRGBA(p.X*scale+i%scale, p.Y*scale+i/scale, c)
		}
	}
}

// pixelOf returns where a place falls on a picture.
func (m Moves) pixelOf(p position, scale int) (x, y float64) {
	margin := position{x: 0.5, y: 0.5}
	if m.hex() {
		margin = m.upright(0.5, 2*linePitch/3)
	}
	return float64((p.x + margin.x) * float64(scale)), float64((p.y + margin.y) * float64(scale))
}

// outlinedFrom is the scale from which cells have room for lines between them.
const outlinedFrom = 8

func (m Moves) hexCanvas(cells image.Rectangle, scale int) (*image.RGBA, func(Point, color.RGBA)) {
	along, across := float64(cells.Dx()), float64(cells.Dy())
	if m.hexColumns() {
		along, across = across, along
	}
	right, bottom := m.pixelOf(m.upright(along, float64((across-1.0/3)*linePitch)), scale)
	img := image.NewRGBA(image.Rect(0, 0, int(math.Ceil(right)), int(math.Ceil(bottom))))
	return img, func(p Point, c color.RGBA) {
		if !p.In(cells) {
			return
		}
		x, y := m.pixelOf(m.centre(p), scale)
		eachCell(cellRect(Pt(int(x), int(y))).Inset(-scale*2/3-1), func(pixel Point) {
			off := m.upright(math.Abs(float64(pixel.X)+0.5-x), math.Abs(float64(pixel.Y)+0.5-y))
			switch inset := float64(float64(scale)/2) - max(off.x, float64(off.x/2)+float64(off.y*linePitch)); {
			case inset < 0:
			case inset < 0.6 && scale >= outlinedFrom:
				img.SetRGBA(pixel.X, pixel.Y, blend(c, wallColor, 0.3))
			default:
				img.SetRGBA(pixel.X, pixel.Y, c)
			}
		})
	}
}

// drawFences marks the inside of each side of a cell that cannot be left by.
func (g *Grid) drawFences(img *image.RGBA, scale int) {
	t, m := g.terrain(), g.terrain().moves
	if !t.hasEdges() || scale < outlinedFrom/2 {
		return
	}
	for id := range t.edges.out {
		p := t.point(id)
		x, y := m.pixelOf(m.centre(p), scale)
		for rest := t.edges.cells[id].fenced; rest != 0; rest &= rest - 1 {
			if d := firstOf(rest); d < 4 || m.hex() {
				here, there := m.centre(p), m.centre(p.Add(steps[d]))
				dx, dy, half := there.x-here.x, there.y-here.y, float64(float64(scale)/2)
				halfSide := float64(scale) * Euclidean.between(m.outline()[0], m.outline()[1]) / 2
				eachCell(cellRect(Pt(int(x), int(y))).Inset(-scale), func(pixel Point) {
					u, v := float64(pixel.X)+0.5-x, float64(pixel.Y)+0.5-y
					if inset := half - (float64(u*dx) + float64(v*dy)); inset >= 0 && inset <= max(half/6, 1) && math.Abs(float64(u*dy)-float64(v*dx)) <= halfSide {
						img.SetRGBA(pixel.X, pixel.Y, wallColor)
					}
				})
			}
		}
	}
}

func blend(a, b color.RGBA, share float64) color.RGBA {
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + float64(share*(float64(b)-float64(a)))) }
	return color.RGBA{mix(a.R, b.R), mix(a.G, b.G), mix(a.B, b.B), 255}
}
