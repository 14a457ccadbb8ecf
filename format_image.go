package astar

import (
	"errors"
	"fmt"
	"image"
	"image/color"
)

// GridFromImage returns a grid with a cell for each pixel, the top left one at
// (0, 0). The function cost prices a colour; +Inf is a wall.
//
// A nil cost reads a robot's occupancy map: a pixel lighter than grey 205 of
// 255 is open at cost 1. Darker or transparent ones are walls, and so is 205
// itself, which such maps use for unknown space.
func GridFromImage(img image.Image, moves Moves, cost func(color.Color) float64) (*Grid, error) {
	if img == nil {
		return nil, errors.New("astar: image is nil")
	}
	if cost == nil {
		cost = occupancyCost
	}
	b := img.Bounds()
	return loadGrid(b.Dx(), b.Dy(), moves, func(p Point) float64 { return cost(img.At(b.Min.X+p.X, b.Min.Y+p.Y)) })
}

func occupancyCost(c color.Color) float64 {
	if color.GrayModel.Convert(c).(color.Gray).Y > 205 {
		return 1
	}
	return infinity
}

var (
	wallColor     = color.RGBA{40, 42, 54, 255}
	cheapColor    = color.RGBA{255, 255, 255, 255}
	dearColor     = color.RGBA{176, 132, 76, 255}
	exploredColor = color.RGBA{64, 144, 255, 255}
	pathColor     = color.RGBA{228, 40, 40, 255}
	startColor    = color.RGBA{0, 160, 60, 255}
	goalColor     = color.RGBA{150, 30, 200, 255}
)

// Image draws the grid with each cell as a square of scale pixels. Walls are
// dark and open cells run from white to brown as their cost rises. Explored
// cells, which [Searcher.Trace] can collect, are tinted blue. The path is red,
// from a green start to a purple goal. Either slice may be nil.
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
	img := image.NewRGBA(image.Rectangle{Max: b.Max.Mul(scale)})
	paint := func(p Point, c color.RGBA) {
		for i := 0; i < scale*scale && p.In(b); i++ {
			img.SetRGBA(p.X*scale+i%scale, p.Y*scale+i/scale, c)
		}
	}
	costs := g.terrain.costRanges.all()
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
	return img, nil
}

func blend(a, b color.RGBA, share float64) color.RGBA {
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + float64(share*(float64(b)-float64(a)))) }
	return color.RGBA{mix(a.R, b.R), mix(a.G, b.G), mix(a.B, b.B), 255}
}
