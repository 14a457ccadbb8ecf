package main

import (
	"bytes"
	"image/png"
	"path/filepath"
	"strings"

	"github.com/astar/astar"
)

func (o options) readOccupancy(file string, data []byte, moves astar.Moves) (*astar.Grid, error) {
	decode := astar.ReadPGM
	if strings.EqualFold(filepath.Ext(file), ".png") {
		decode = png.Decode
	}
	img, err := decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	cost, err := astar.Occupancy(o.freeThresh, o.negate)
	if err != nil {
		return nil, err
	}
	return astar.GridFromImage(img, moves, cost)
}
