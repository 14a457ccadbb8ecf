package main

import (
	"bytes"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"image/gif"
	"math"
	"os"

	"github.com/astar/astar"
)

var unitColors = []color.Color{
	color.RGBA{204, 0, 0, 255}, color.RGBA{0, 102, 204, 255}, color.RGBA{0, 153, 51, 255}, color.RGBA{255, 153, 0, 255},
	color.RGBA{153, 51, 204, 255}, color.RGBA{0, 153, 153, 255}, color.RGBA{255, 51, 153, 255}, color.RGBA{153, 102, 0, 255},
}

// writeAnimation draws each unit as a disc that glides to a square of its own colour.
func writeAnimation(file string, grid *astar.Grid, paths []astar.Path[astar.Point], ticks int) error {
	const (
		side, largestCell         = 720, 40 // pixels
		framesPerTick, mostFrames = 4, 400
		delay, pause              = 5, 100 // hundredths of a second
	)
	scale := min(max(side/max(grid.Bounds().Dx(), grid.Bounds().Dy()), 1), largestCell)
	ground, err := grid.Image(nil, nil, scale)
	if err != nil {
		return err
	}
	backdrop := image.NewPaletted(ground.Bounds(), append(color.Palette{color.Transparent}, palette.WebSafe...))
	draw.Draw(backdrop, backdrop.Rect, ground, image.Point{}, draw.Src)
	inks := make([]uint8, len(paths))
	for i, path := range paths {
		inks[i] = uint8(backdrop.Palette.Index(unitColors[i%len(unitColors)]))
		outline(backdrop, path.Nodes[len(path.Nodes)-1], scale, inks[i])
	}

	var animation gif.GIF
	frames := min(max(framesPerTick*ticks, 1), mostFrames)
	for frame := range frames + 1 {
		img := *backdrop
		img.Pix = bytes.Clone(backdrop.Pix)
		for i, path := range paths {
			x, y := positionAt(path.Nodes, float64(frame*ticks)/float64(frames))
			drawDisc(&img, x*float64(scale), y*float64(scale), max(0.35*float64(scale), 0.75), inks[i])
		}
		animation.Image = append(animation.Image, &img)
		animation.Delay = append(animation.Delay, delay)
	}
	keepOnlyChanges(animation.Image)
	animation.Delay[0] = pause
	animation.Delay[frames] = pause
	var encoded bytes.Buffer
	if err := gif.EncodeAll(&encoded, &animation); err != nil {
		return err
	}
	return os.WriteFile(file, encoded.Bytes(), 0o666)
}

// keepOnlyChanges makes a pixel transparent if the frame before has it too, which makes the file far smaller.
func keepOnlyChanges(frames []*image.Paletted) {
	for i := len(frames) - 1; i > 0; i-- {
		for k, ink := range frames[i-1].Pix {
			if frames[i].Pix[k] == ink {
				frames[i].Pix[k] = 0
			}
		}
	}
}

// positionAt returns where a unit's centre is at a time that may lie between two ticks.
func positionAt(cells []astar.Point, time float64) (x, y float64) {
	tick, share := math.Modf(time)
	from := cells[min(int(tick), len(cells)-1)]
	step := cells[min(int(tick)+1, len(cells)-1)].Sub(from)
	return float64(from.X) + share*float64(step.X) + 0.5, float64(from.Y) + share*float64(step.Y) + 0.5
}

func drawDisc(img *image.Paletted, centreX, centreY, radius float64, ink uint8) {
	for y := int(centreY - radius); y <= int(centreY+radius); y++ {
		for x := int(centreX - radius); x <= int(centreX+radius); x++ {
			if math.Hypot(float64(x)+0.5-centreX, float64(y)+0.5-centreY) <= radius {
				img.SetColorIndex(x, y, ink)
			}
		}
	}
}

// outline marks a cell, unless that is so small that the mark would pass for a unit.
func outline(img *image.Paletted, cell astar.Point, scale int, ink uint8) {
	const smallest = 8
	if scale < smallest {
		return
	}
	box := image.Rect(0, 0, scale, scale).Add(cell.Mul(scale)).Inset(1)
	for i := range box.Dx() {
		img.SetColorIndex(box.Min.X+i, box.Min.Y, ink)
		img.SetColorIndex(box.Min.X+i, box.Max.Y-1, ink)
		img.SetColorIndex(box.Min.X, box.Min.Y+i, ink)
		img.SetColorIndex(box.Max.X-1, box.Min.Y+i, ink)
	}
}
