package main

import (
	"bytes"
	"image/png"
	"math"
	"os"

	"github.com/astar/astar"
)

// draw writes the picture that -png asks for, if it does.
func (o options) draw(m *rosMap, waypoints []astar.Point) error {
	if o.png == "" {
		return nil
	}
	const side = 640 // pixels; a small map is enlarged to about this
	size := m.grid.Bounds().Size()
	picture, err := m.grid.Image(cellsAlong(waypoints), nil, max(side/max(size.X, size.Y), 1))
	if err != nil {
		return err
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, picture); err != nil {
		return err
	}
	return os.WriteFile(o.png, encoded.Bytes(), 0o666)
}

// cellsAlong joins waypoints with lines of cells.
func cellsAlong(waypoints []astar.Point) []astar.Point {
	var cells []astar.Point
	for i, from := range waypoints {
		cells = append(cells, from)
		if i == len(waypoints)-1 {
			break
		}
		leg := waypoints[i+1].Sub(from)
		steps := max(leg.X, -leg.X, leg.Y, -leg.Y)
		for step := 1; step < steps; step++ {
			share := float64(step) / float64(steps)
			x := math.Round(share * float64(leg.X))
			y := math.Round(share * float64(leg.Y))
			cells = append(cells, from.Add(astar.Pt(int(x), int(y))))
		}
	}
	return cells
}
