package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"strconv"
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
	cost, err := astar.Occupancy(*cmp.Or(o.freeThresh, new(0.196)), *cmp.Or(o.negate, new(false)))
	if err != nil {
		return nil, err
	}
	return astar.GridFromImage(img, moves, cost)
}

// readROS reads the image that a map's YAML file names, by that file's settings.
func (o options) readROS(file string, data []byte, moves astar.Moves) (*astar.Grid, error) {
	settings := map[string]string{}
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\ufeff")) {
		line, _, _ = strings.Cut(strings.ReplaceAll(line, "\t", " "), " #")
		key, value, _ := strings.Cut(line, ":")
		settings[strings.ToLower(strings.TrimSpace(key))] = strings.Trim(strings.TrimSpace(value), `"'`)
	}
	thresh, badThresh := strconv.ParseFloat(settings["free_thresh"], 64)
	negate, badNegate := strconv.ParseBool(cmp.Or(settings["negate"], "0"))
	switch {
	case settings["image"] == "":
		return nil, errors.New("it names no image")
	case badThresh != nil && o.freeThresh == nil:
		return nil, fmt.Errorf("free_thresh is %q; want a number", settings["free_thresh"])
	case badNegate != nil && o.negate == nil:
		return nil, fmt.Errorf("negate is %q; want 0 or 1", settings["negate"])
	case strings.EqualFold(settings["mode"], "raw"):
		return nil, errors.New("mode raw is not read; save the map as trinary or scale")
	}
	o.freeThresh, o.negate = cmp.Or(o.freeThresh, &thresh), cmp.Or(o.negate, &negate)
	picture := settings["image"]
	if !filepath.IsAbs(picture) {
		picture = filepath.Join(filepath.Dir(file), picture)
	}
	data, err := os.ReadFile(picture)
	if err != nil {
		return nil, err
	}
	return o.readOccupancy(picture, data, moves)
}
