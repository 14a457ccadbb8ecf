package astar

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"reflect"
)

// GridFromImage returns a grid with a cell for each pixel, the top left one at
// (0, 0). The function cost prices a colour; +Inf is a wall.
//
// A nil cost reads a robot's occupancy map, as Occupancy(0.196, false) does: a
// pixel lighter than grey 205 of 255 is open, and 205 itself is unknown space.
func GridFromImage(img image.Image, moves Moves, cost func(color.Color) float64) (*Grid, error) {
	if v := reflect.ValueOf(img); img == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return nil, errors.New("astar: image is nil")
	}
	if cost == nil {
		cost, _ = Occupancy(0.196, false)
	}
	b := img.Bounds()
	return loadGrid(b.Dx(), b.Dy(), moves, func(p Point) float64 { return cost(img.At(b.Min.X+p.X, b.Min.Y+p.Y)) })
}

// Occupancy returns a cost for [GridFromImage] from the free_thresh and negate
// of a ROS map's YAML file. A pixel's occupancy runs from 0 for white to 1 for
// black, or the other way with negate. It is open, at cost 1, if it is fully
// opaque and its occupancy is at most freeThresh; all else is a wall. A colour
// counts as the grey of its Rec. 601 luma, as in Nav2.
//
// ROS counts rows from the bottom, and a grid from the top.
func Occupancy(freeThresh float64, negate bool) (func(color.Color) float64, error) {
	if !(freeThresh >= 0 && freeThresh <= 1) {
		return nil, fmt.Errorf("astar: free_thresh is %v; it must be from 0 to 1", freeThresh)
	}
	return func(c color.Color) float64 {
		// Whole-number weights keep greys exact, on every platform.
		const white = 1000 * 0xffff
		r, g, b, alpha := c.RGBA()
		luma := 299*r + 587*g + 114*b
		occupied := white - luma
		if negate {
			occupied = luma
		}
		if alpha == 0xffff && float64(occupied)/white <= freeThresh {
			return 1
		}
		return infinity
	}, nil
}
