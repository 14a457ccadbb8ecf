package main

import (
	"compress/gzip"
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/paulmach/osm"
	"github.com/paulmach/osm/osmpbf"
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
	default:
		err = data.readXML(r)
	}
	if err != nil {
		return nil, err
	}
	return data, nil
}

func (e *extract) readPBF(r io.Reader) error {
	scanner := osmpbf.New(context.Background(), r, runtime.GOMAXPROCS(0))
	defer scanner.Close()
	for scanner.Scan() {
		err := e.add(scanner.Object())
		if err != nil {
			return err
		}
	}
	return scanner.Err()
}

func (e *extract) readZippedXML(r io.Reader) error {
	unzipped, err := gzip.NewReader(r)
	if err != nil {
		return err
	}
	return e.readXML(unzipped)
}

// readXML does without the osmxml package, which drops the mark that an editor
// leaves on what has been deleted.
func (e *extract) readXML(r io.Reader) error {
	decoder := xml.NewDecoder(r)
	for {
		token, err := decoder.Token()
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return err
		}
		element, ok := token.(xml.StartElement)
		if !ok || markedDeleted(element) {
			continue
		}
		var object osm.Object
		switch element.Name.Local {
		case "node":
			object = &osm.Node{Visible: true}
		case "way":
			object = &osm.Way{Visible: true}
		case "relation":
			object = &osm.Relation{Visible: true}
		default:
			continue
		}
		err = decoder.DecodeElement(object, &element)
		if err != nil {
			return err
		}
		err = e.add(object)
		if err != nil {
			return err
		}
	}
}

func markedDeleted(element xml.StartElement) bool {
	for _, attribute := range element.Attr {
		if attribute.Name.Local == "action" {
			return attribute.Value == "delete"
		}
	}
	return false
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
	if node.Tags.Find("barrier") != "" {
		e.barriers[node.ID] = barrierOf(node.Tags)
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
