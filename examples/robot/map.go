package main

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	_ "image/jpeg"
	_ "image/png"
	"math"
	"os"
	"path/filepath"

	_ "golang.org/x/image/bmp"

	"github.com/astar/astar"
)

func init() {
	// An editor may put a byte order mark before a text PGM.
	for _, magic := range []string{"P5", "P2", "\ufeffP2"} {
		image.RegisterFormat("pgm", magic, astar.ReadPGM, nil) // nothing here calls DecodeConfig
	}
}

// A rosMap is a grid with a place in the world.
type rosMap struct {
	frame
	grid           *astar.Grid
	unknownButOpen int // cells
}

// openMap reads a map's YAML file, and the image that it names.
func openMap(file string) (*rosMap, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	s, err := parseSettings(data)
	if err != nil {
		return nil, err
	}
	if !filepath.IsAbs(s.image) {
		s.image = filepath.Join(filepath.Dir(file), s.image)
	}
	encoded, err := os.ReadFile(s.image)
	if err != nil {
		return nil, fmt.Errorf("its image: %w", err)
	}
	return newMap(s, encoded)
}

func newMap(s settings, encoded []byte) (*rosMap, error) {
	img, _, err := image.Decode(bytes.NewReader(encoded))
	if errors.Is(err, image.ErrFormat) {
		return nil, fmt.Errorf("%s is not a PGM, PNG, JPEG or BMP image", s.image)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.image, err)
	}
	cost, err := s.pixelCost()
	if err != nil {
		return nil, err
	}
	grid, err := astar.GridFromImage(img, astar.Eight, cost)
	if err != nil {
		return nil, err
	}
	return &rosMap{frame: s.frame, grid: grid, unknownButOpen: s.countUnknownButOpen(img, cost)}, nil
}

// countUnknownButOpen finds the pixels that a robot has not seen, and that a high free_thresh has opened.
func (s settings) countUnknownButOpen(img image.Image, cost func(color.Color) float64) (count int) {
	unknown := color.Gray{Y: 205} // as map_saver draws it
	if s.negate {
		unknown.Y = 255 - unknown.Y
	}
	if s.mode == "raw" || cost(unknown) == wall {
		return 0
	}
	box := img.Bounds()
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			if pixel := img.At(x, y); opaque(pixel) && color.GrayModel.Convert(pixel) == unknown {
				count++
			}
		}
	}
	return count
}

// A cell costs from free to dearest as it goes from free to occupied.
const (
	free    = 1
	dearest = 5
)

var wall = math.Inf(1)

// pixelCost returns what a pixel costs in the map's mode.
func (s settings) pixelCost() (func(color.Color) float64, error) {
	switch s.mode {
	case "scale":
		return s.scaleCost, nil
	case "raw":
		return rawCost, nil
	}
	return astar.Occupancy(s.freeThresh, s.negate)
}

func (s settings) scaleCost(c color.Color) float64 {
	const white = 0xffff
	grey := color.Gray16Model.Convert(c).(color.Gray16).Y // by Rec. 601 luma
	occupancy := float64(white-grey) / white
	if s.negate {
		occupancy = float64(grey) / white
	}
	switch {
	case !opaque(c):
		return wall
	case occupancy <= s.freeThresh:
		return free
	case occupancy >= s.occupiedThresh:
		return wall
	}
	return partlyOccupied((occupancy - s.freeThresh) / (s.occupiedThresh - s.freeThresh))
}

// rawCost takes the grey as a percentage. 100 is occupied, and more is unknown.
func rawCost(c color.Color) float64 {
	percent := color.GrayModel.Convert(c).(color.Gray).Y
	if !opaque(c) || percent >= 100 {
		return wall
	}
	return partlyOccupied(float64(percent) / 100)
}

func partlyOccupied(share float64) float64 { return free + float64(share*(dearest-free)) }

func opaque(c color.Color) bool {
	_, _, _, alpha := c.RGBA()
	return alpha == 0xffff
}

// census says how many cells there are of each kind.
func (m *rosMap) census() string {
	var freeCells, dearCells, walls int
	for y := range m.grid.Bounds().Dy() {
		for x := range m.grid.Bounds().Dx() {
			switch m.grid.Cost(astar.Pt(x, y)) {
			case free:
				freeCells++
			case wall:
				walls++
			default:
				dearCells++
			}
		}
	}
	return fmt.Sprintf("%d free, %d open but dearer, %d occupied or unknown", freeCells, dearCells, walls)
}
