package main

import (
	"compress/gzip"
	"encoding/xml"
	"errors"
	"io"

	"github.com/paulmach/osm"
)

var errNotXML = errors.New("it is not OpenStreetMap XML; the name of another format must end in .gz, .bz2 or .pbf, and in place of Overpass JSON ask for [out:xml]")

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
	hasBegun := false
	for {
		token, err := decoder.Token()
		var syntax *xml.SyntaxError
		switch {
		case !hasBegun && (err == io.EOF || errors.As(err, &syntax)):
			return errNotXML
		case err == io.EOF:
			return nil
		case err != nil:
			return err
		}
		element, ok := token.(xml.StartElement)
		hasBegun = hasBegun || ok && element.Name.Local == "osm"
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
