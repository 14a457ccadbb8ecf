package main

import (
	"compress/bzip2"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/paulmach/osm"
)

// An extract is the part of a map that matters to a car.
type extract struct {
	positions    map[osm.NodeID]position
	barriers     map[osm.NodeID]barrier
	roads        []*osm.Way
	restrictions []*osm.Relation
}

func openExtract(name string) (*extract, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := readExtract(file, name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return data, nil
}

// readExtract tells the format from the end of the name.
func readExtract(r io.Reader, name string) (*extract, error) {
	data := &extract{
		positions: map[osm.NodeID]position{},
		barriers:  map[osm.NodeID]barrier{},
	}
	var err error
	switch strings.ToLower(filepath.Ext(name)) {
	case ".pbf":
		err = data.readPBF(r)
	case ".gz":
		err = data.readZippedXML(r)
	case ".bz2":
		err = data.readXML(bzip2.NewReader(r))
	default:
		err = data.readXML(r)
	}
	if err != nil {
		return nil, err
	}
	return data, nil
}

// add keeps an object if it matters. One that is not visible has been deleted.
func (e *extract) add(object osm.Object) error {
	switch object := object.(type) {
	case *osm.Node:
		if object.Visible {
			return e.addNode(object)
		}
	case *osm.Way:
		if object.Visible && isRoad(object.Tags) {
			e.roads = append(e.roads, object)
		}
	case *osm.Relation:
		if object.Visible && restrictionOf(object.Tags) != "" {
			e.restrictions = append(e.restrictions, object)
		}
	}
	return nil
}

func (e *extract) addNode(node *osm.Node) error {
	p := position{node.Lat, node.Lon}
	if !p.valid() {
		return fmt.Errorf("node %d is at %v, which is not on Earth", node.ID, p)
	}
	e.positions[node.ID] = p
	if b := barrierOf(node.Tags); b != (barrier{}) {
		e.barriers[node.ID] = b
	}
	return nil
}

// length returns the metres of a way, or of as much as the extract has of it.
func (e *extract) length(way *osm.Way) float64 {
	metres := 0.0
	for i := 1; i < len(way.Nodes); i++ {
		a, hasA := e.positions[way.Nodes[i-1].ID]
		b, hasB := e.positions[way.Nodes[i].ID]
		if hasA && hasB {
			metres += earth.Estimate(a, b)
		}
	}
	return metres
}
