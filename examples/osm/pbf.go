package main

import (
	"fmt"
	"io"
	"runtime"

	"github.com/paulmach/osm"
	"github.com/qedus/osmpbf"
)

func (e *extract) readPBF(r io.Reader) error {
	decoder := osmpbf.NewDecoder(wholeBlocks{r})
	err := decoder.Start(runtime.GOMAXPROCS(0))
	if err != nil {
		return fmt.Errorf("it is not a PBF extract: %w", err)
	}
	for {
		entity, err := decoder.Decode()
		switch entity := entity.(type) {
		case *osmpbf.Node:
			err = e.add(&osm.Node{ID: osm.NodeID(entity.ID), Lat: entity.Lat, Lon: entity.Lon, Tags: tagsOf(entity.Tags), Visible: entity.Info.Visible})
		case *osmpbf.Way:
			err = e.add(wayOf(entity))
		case *osmpbf.Relation:
			err = e.add(relationOf(entity))
		}
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// wholeBlocks makes it an error for a file to end within a block, which the decoder would pass over.
type wholeBlocks struct{ io.Reader }

func (r wholeBlocks) Read(p []byte) (int, error) {
	const sizeField = 4 // bytes, with which a block begins
	n, err := io.ReadFull(r.Reader, p)
	if err == io.EOF && len(p) != sizeField {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

func tagsOf(values map[string]string) (tags osm.Tags) {
	for key, value := range values {
		tags = append(tags, osm.Tag{Key: key, Value: value})
	}
	return tags
}

func wayOf(w *osmpbf.Way) *osm.Way {
	way := &osm.Way{ID: osm.WayID(w.ID), Tags: tagsOf(w.Tags), Visible: w.Info.Visible}
	for _, id := range w.NodeIDs {
		way.Nodes = append(way.Nodes, osm.WayNode{ID: osm.NodeID(id)})
	}
	return way
}

var memberTypes = map[osmpbf.MemberType]osm.Type{
	osmpbf.NodeType:     osm.TypeNode,
	osmpbf.WayType:      osm.TypeWay,
	osmpbf.RelationType: osm.TypeRelation,
}

func relationOf(r *osmpbf.Relation) *osm.Relation {
	relation := &osm.Relation{ID: osm.RelationID(r.ID), Tags: tagsOf(r.Tags), Visible: r.Info.Visible}
	for _, m := range r.Members {
		relation.Members = append(relation.Members, osm.Member{Type: memberTypes[m.Type], Ref: m.ID, Role: m.Role})
	}
	return relation
}
