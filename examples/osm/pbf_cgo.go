//go:build cgo

package main

import (
	"errors"
	"io"

	"github.com/paulmach/osm"
)

// With cgo, the PBF reader would need zlib's headers for the example to build at all.
func pbfScanner(io.Reader) (osm.Scanner, error) {
	return nil, errors.New("to read .pbf, run with CGO_ENABLED=0")
}
